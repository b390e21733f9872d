//! Text with lines, and text files as users save them.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::error::{Error, Result};
use super::limits;

/// The bytes that are percent-encoded when a file's path goes into a URL.
pub(crate) const ESCAPED_IN_URL_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// A range of bytes in a [`Text`].
pub(crate) type Span = Range<usize>;

/// A place in a text file. Both numbers start at 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// Decoded text without its byte-order mark. LF, CRLF and a lone CR each end a line, as in SKF.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    content: String,
    line_starts: Vec<u32>,
    /// The characters before each block of bytes, so that columns stay cheap in a file of one long line.
    block_characters: OnceLock<Vec<usize>>,
    /// Every word, by spelling and then by place, so that many names can be sought in a long text.
    words: OnceLock<Vec<Range<u32>>>,
    /// How often a long stretch was searched for a word.
    searches: Arc<AtomicUsize>,
}

const BLOCK: usize = 256;
/// The longest stretch that is scanned for a word, and not looked up.
const SCAN: usize = 32 << 10;
/// Building the index costs about as much as this many scans.
const SCANS_BEFORE_INDEX: usize = 256;

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl Text {
    pub(crate) fn decode(bytes: &[u8]) -> Self {
        Self::new(encoding_rs::UTF_8.decode(bytes).0.into_owned())
    }

    pub(crate) fn new(content: String) -> Self {
        let bytes = content.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let line_starts = std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect();
        Self {
            content,
            line_starts,
            block_characters: OnceLock::new(),
            words: OnceLock::new(),
            searches: Arc::default(),
        }
    }

    /// Whether bytes that did not decode may stand for `word`.
    pub(crate) fn may_garble(&self, word: &str) -> bool {
        !word.is_ascii() && has_lost_bytes(&self.content)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.content
    }

    /// The text of `span`; empty if the span does not fit.
    pub(crate) fn slice(&self, span: &Span) -> &str {
        self.content.get(span.clone()).unwrap_or_default()
    }

    /// The span of `part`, which must be borrowed from this text.
    pub(crate) fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.content.as_ptr().addr();
        start..start + part.len()
    }

    pub(crate) fn line_count(&self) -> u32 {
        let ends_open = self.line_starts.last().is_some_and(|&start| (start as usize) < self.content.len());
        self.line_starts.len() as u32 - u32::from(!ends_open)
    }

    pub(crate) fn line_of(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start as usize <= offset) as u32
    }

    /// A line without its ending; empty past the end.
    pub(crate) fn line(&self, line: u32) -> &str {
        let start_of = |index: usize| self.line_starts.get(index).map_or(self.content.len(), |&start| start as usize);
        let line = line as usize;
        self.content[start_of(line.saturating_sub(1))..start_of(line)].trim_end_matches(['\n', '\r'])
    }

    pub(crate) fn line_span(&self, line: u32) -> Span {
        self.span_of(self.line(line))
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = (u32, &str)> {
        (1..=self.line_count()).map(|number| (number, self.line(number)))
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let start = self.line_starts[line as usize - 1] as usize;
        Position { line, column: (self.characters_before(offset) - self.characters_before(start)) as u32 + 1 }
    }

    /// The offsets in `span` at which `word` stands as a whole identifier.
    pub(crate) fn find_word<'a>(&'a self, word: &'a str, span: Span) -> impl Iterator<Item = usize> + 'a {
        let is_indexed = span.len() > SCAN
            && word.chars().all(is_word_char)
            && self.searches.fetch_add(1, Ordering::Relaxed) > SCANS_BEFORE_INDEX;
        let (scanned, indexed) =
            if is_indexed { ("", self.indexed(word, &span)) } else { (self.slice(&span), &[][..]) };
        word_offsets(scanned, word)
            .map(move |at| span.start + at)
            .chain(indexed.iter().map(|place| place.start as usize))
    }

    pub(crate) fn spells(&self, word: &str) -> bool {
        self.spells_in(word, 0..self.content.len())
    }

    pub(crate) fn spells_in(&self, word: &str, span: Span) -> bool {
        self.find_word(word, span).next().is_some()
    }

    fn indexed(&self, word: &str, span: &Span) -> &[Range<u32>] {
        let key = |place: &Range<u32>| (&self.content[place.start as usize..place.end as usize], place.start as usize);
        let index = self.words.get_or_init(|| {
            let spans = words(&self.content).map(|word| self.span_of(word));
            let mut words: Vec<_> = spans.map(|span| span.start as u32..span.end as u32).collect();
            words.sort_unstable_by_key(key);
            words
        });
        let [first, last] = [span.start, span.end].map(|at| index.partition_point(|place| key(place) < (word, at)));
        &index[first..last]
    }

    fn characters_before(&self, offset: usize) -> usize {
        let bytes = self.content.as_bytes();
        let blocks = self.block_characters.get_or_init(|| {
            let mut total = 0;
            let running = bytes.chunks(BLOCK).map(|block| {
                total += characters(block);
                total
            });
            std::iter::once(0).chain(running).collect()
        });
        let offset = offset.min(bytes.len());
        blocks[offset / BLOCK] + characters(&bytes[offset / BLOCK * BLOCK..offset])
    }
}

/// A JSON, YAML, TOML or Markdown file, read whole.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub(crate) path: PathBuf,
    pub(crate) text: Text,
}

impl Document {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), text: Text::decode(&read_bytes(path)?) })
    }

    /// A complaint about the text at `offset`.
    pub(crate) fn invalid(&self, offset: usize, problem: impl Into<String>, cure: impl Into<String>) -> Error {
        Error::invalid(problem, cure).in_file(&self.path).at(self.text.position(offset))
    }

    pub(crate) fn parse_toml<T: serde::de::DeserializeOwned>(&self, cure: &str) -> Result<T> {
        toml::from_str(self.text.as_str())
            .map_err(|cause| self.invalid(cause.span().map_or(0, |span| span.start), cause.message().trim(), cure))
    }
}

/// Reads a regular file within the size limit. Opening a named pipe would wait for ever.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(|cause| Error::reading(path, &cause))?;
    if !metadata.is_file() {
        return Err(Error::invalid("is not a regular file", "put a plain file in its place").in_file(path));
    }
    if metadata.len() > limits::DOCUMENT_BYTES {
        let problem = format!("is larger than the limit of {} MiB", limits::DOCUMENT_BYTES >> 20);
        return Err(Error::invalid(problem, "split it into smaller files").in_file(path));
    }
    fs::read(path).map_err(|cause| Error::reading(path, &cause))
}

pub(crate) fn sha256_hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `text` without the characters that steer a terminal or reorder a line.
pub(crate) fn visible(text: &str) -> String {
    super::regex!(r"[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\x{fffe}\x{ffff}]").replace_all(text, "\u{fffd}").into_owned()
}

/// Whether some of its bytes did not decode.
pub(crate) fn has_lost_bytes(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// What `--dry-run`, `dry_run` and `dryRun` have in common.
pub(crate) fn folded(word: &str) -> String {
    word.chars().filter(|c| !matches!(c, '-' | '_')).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether two words differ only in their case style. A mark at either end, as in `coef_`, makes another name.
pub(crate) fn is_restyled(one: &str, other: &str) -> bool {
    let marks = |word: &str| {
        let is_mark = |c: &char| matches!(c, '-' | '_');
        (word.chars().take_while(is_mark).count(), word.chars().rev().take_while(is_mark).count())
    };
    one != other && marks(one) == marks(other) && folded(one) == folded(other)
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.chars().all(is_word_char) && text.starts_with(|c: char| !c.is_ascii_digit())
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

/// Whether `span` of `text` has no identifier character on either side.
pub(crate) fn is_whole_word(text: &str, span: Span) -> bool {
    !text[..span.start].ends_with(is_word_char) && !text[span.end..].starts_with(is_word_char)
}

/// The offsets at which `word` stands as a whole identifier.
pub(crate) fn word_offsets<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    memchr::memmem::find_iter(text.as_bytes(), word)
        .filter(move |&at| !word.is_empty() && is_whole_word(text, at..at + word.len()))
}

pub(crate) fn mentions(text: &str, word: &str) -> bool {
    word_offsets(text, word).next().is_some()
}

/// Whether `word` is in a list of words with spaces between them.
pub(crate) fn is_among(list: &str, word: &str) -> bool {
    !word.is_empty() && list.as_bytes().split(u8::is_ascii_whitespace).any(|listed| listed == word.as_bytes())
}

/// Runs of whitespace become one space, and the ends are trimmed.
pub(crate) fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Some names in code spans, as in "`a`, `b` and `c`". Of many, only the first few.
pub(crate) fn listed(names: &[&str]) -> String {
    const SHOWN: usize = 6;
    let mut items: Vec<_> = names.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
    items.extend((names.len() > SHOWN).then(|| format!("{} more", names.len() - SHOWN)));
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// `1 line`, `2 lines`, `3 entries`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        (_, None) if noun.ends_with('x') => format!("{count} {noun}es"),
        (_, None) => format!("{count} {noun}s"),
    }
}

/// The names most like `wanted`, best first.
pub(crate) fn near_names<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    ranked_names(wanted, names).into_iter().take(5).collect()
}

/// How alike two names are that have the same words in another order, as `decodeSafe` and `safeDecode` do.
const REORDERED: f64 = 0.99;

/// All the names that are like `wanted`, best first.
pub(crate) fn ranked_names<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let parts = |name: &str| {
        let mut all =
            Vec::from_iter(super::regex!("[A-Z]*[^A-Z_-]*").find_iter(name).map(|part| folded(part.as_str())));
        all.retain(|part| !part.is_empty());
        all.sort_unstable();
        all
    };
    let (own_parts, wanted) = (parts(wanted), folded(wanted));
    let likeness = |name: &str| {
        let other = folded(name);
        let by_letters = strsim::jaro_winkler(&wanted, &other);
        if other.len() == wanted.len() && parts(name) == own_parts { by_letters.max(REORDERED) } else { by_letters }
    };
    let mut scored: Vec<_> = (names.into_iter())
        .map(|name| (likeness(name), name))
        .filter(|(likeness, name)| *likeness > 0.8 || folded(name).contains(&wanted))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    scored.into_iter().map(|(_, name)| name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_ends_a_line() {
        let text = Text::decode("\u{feff}a\r\nb\rc\n\né".as_bytes());
        assert_eq!(text.lines().map(|(_, line)| line).collect::<Vec<_>>(), ["a", "b", "c", "", "é"]);
        assert_eq!(text.position(text.as_str().len()), Position { line: 5, column: 2 });
        assert_eq!((text.line(0), text.line(6)), ("", ""));
    }

    #[test]
    fn a_long_text_gives_the_same_words_as_a_scan() {
        let text = Text::new("a ab é.a $a #a\n".repeat(SCAN / 4));
        let span = text.line_span(2).start..text.line_span(text.line_count()).start;
        for word in ["a", "ab", "é", "$a", "#a", "b", ""] {
            let scanned = word_offsets(text.slice(&span), word).map(|at| span.start + at);
            assert!(text.find_word(word, span.clone()).eq(scanned), "{word}");
        }
    }

    #[test]
    fn a_final_newline_opens_no_line() {
        assert_eq!(["", "a", "a\n", "a\n\n"].map(|text| Text::new(text.into()).line_count()), [0, 1, 1, 2]);
    }
}
