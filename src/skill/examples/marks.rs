//! The marks by which an author says that code is wrong on purpose, or is for another version.

use crate::base::regex;
use crate::base::text::Span;
use crate::skill::markdown::{Block, Fence, Page};
use crate::syntax::Language;

/// Some lines of a fence that make no claim.
#[derive(Clone, Debug)]
struct Disclaimer<'a> {
    /// In the fence's code.
    span: Span,
    /// They are a claim after all where the library has such a version.
    unless_version: Option<Versions<'a>>,
}

/// The versions that some code is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Versions<'a> {
    StartingWith(&'a str),
    Below(&'a str),
}

impl Versions<'_> {
    fn include(self, version: &str) -> bool {
        let numbers = |text: &str| -> Vec<u64> { text.split('.').map_while(|part| part.parse().ok()).collect() };
        match self {
            Self::StartingWith(start) => {
                version.strip_prefix(start).is_some_and(|rest| !rest.starts_with(char::is_numeric))
            }
            Self::Below(bound) => !numbers(version).is_empty() && numbers(version) < numbers(bound),
        }
    }
}

/// What a comment, a heading or the line before a fence says of the code after it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark<'a> {
    Good,
    Bad,
    Version(Versions<'a>),
}

impl<'a> Mark<'a> {
    /// The mark that `text` starts with.
    fn opening(text: &'a str) -> Option<Self> {
        let text = text.trim_start_matches(|c: char| c.is_ascii_punctuation() && c != '<' || c.is_whitespace());
        if text.is_empty() {
            return None;
        }
        let good = regex!(
            r"(?i)^(✅|✓|✔|👍|(good|correct|right|better|best|preferred|recommended|fix(ed)?|solution|instead|modern|current)(?-u:\b)|(after|new|now|do|use)[^a-zA-Z0-9]*($|[:(,—–-]|api|way|style|syntax|this|instead|v?[0-9]))"
        );
        let bad = regex!(
            r"(?i)^(❌|✗|✘|✖|🚫|⛔|👎|(⚠[^a-zA-Z0-9]*)?(bad|wrong|incorrect|invalid|broken|don['’]?t|do not|never|avoid|anti-?pattern|deprecated|legacy|removed|outdated|obsolete|previously|old|instead of|hypothetical|pseudo-?code|mistake|problem|(this )?(will |would )?(fails?|won['’]t|does ?n['’o]t (work|exist)))(?-u:\b)|(before|was|error|not)[^a-zA-Z0-9]*($|[:(,—–-]|api|this|v?[0-9]))"
        );
        let version = regex!(
            r"(?i)^(?:(?:in|for|with|pre)[ -])?(?:[a-z][a-z0-9_.@/-]*[ @])?(?:([<≤]=? *v?)[0-9]|(?:v|version )([0-9]+(?:\.[0-9]+)*)|([0-9]+(?:\.[0-9]+)*)\.x|([0-9]+\.[0-9]+)(?:\.[0-9]+)? *(?:$|[:(*]|and (?:earlier|below|older)))(\+| *(?:and|or) (?:later|newer|above))?"
        );
        if regex!(r"(?i)^(don['’]?t forget|do not forget|(step|python|node|go|rust) v?[0-9])").is_match(text) {
            None
        } else if bad.is_match(text) {
            Some(Self::Bad)
        } else if let Some(aside) = regex!(r"(?i)\((?:[a-z]+ )?v([0-9]+(?:\.[0-9]+)*)(?:\.x)?(?: only)?\)").captures(text) {
            Some(Self::Version(Versions::StartingWith(aside.get(1)?.as_str())))
        } else if good.is_match(text) {
            Some(Self::Good)
        } else if regex!(r"(?i)❌|✗|\((old|deprecated|legacy|removed|wrong|bad|incorrect|before)(?-u:\b)|^[a-z0-9.-]+ equivalent[^a-z]*$")
            .is_match(text)
        {
            Some(Self::Bad)
        } else {
            let found = version.captures(text)?;
            Some(match found.get(2).or(found.get(3)).or(found.get(4)) {
                Some(_) if found.get(5).is_some() => Self::Good,
                Some(number) => Self::Version(Versions::StartingWith(number.as_str())),
                None => Self::Bad,
            })
        }
    }
}

/// How a line of prose, or of an install command, may mean the next example for an earlier version.
fn mark_of_the_past(line: &str) -> Option<Mark<'_>> {
    match regex!(r"(?i-u)\b(?:install|add) [ -~]*[0-9a-z\],]<=?([0-9][0-9.]*)").captures(line) {
        Some(found) => Some(Mark::Version(Versions::Below(found.get(1)?.as_str()))),
        None => regex!(r"(?i-u)\b(deprecated|legacy|(was|were|been|be) removed)\b").is_match(line).then_some(Mark::Bad),
    }
}

/// What the page says of one fence.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surroundings<'a> {
    mark: Option<Mark<'a>>,
    /// No mark in its code makes any of it a claim.
    is_ignored: bool,
}

/// Whether a heading or a page's name announces code of other versions.
fn is_history(title: &str) -> bool {
    regex!(r"(?i)migrat(e|ing|ion)($|[^s])|upgrad|changelog|breaking.change|deprecat|legacy|removed|release.notes|(previous|old|earlier).versions?").is_match(title)
}

impl<'a> Surroundings<'a> {
    /// Whether the page shows the fence as wrong or old.
    pub(crate) fn disowns_code(self) -> bool {
        self.mark == Some(Mark::Bad)
    }

    pub(crate) fn of_each_fence(page: &'a Page) -> Vec<Self> {
        if page.fences().is_empty() {
            return Vec::new();
        }
        let mut sections = page.sections().peekable();
        // The sections around the present line, each with its end and the mark that holds in it.
        let mut open = vec![(u32::MAX, is_history(&page.name).then_some(Mark::Bad))];
        let (mut found, mut lead, mut is_opening) = (Vec::new(), Self::default(), false);
        for line in page.lines() {
            open.retain(|&(end, _)| line.number < end);
            let inherited = open.last().and_then(|&(_, mark)| mark);
            if let Some(section) = sections.next_if(|section| section.lines.start == line.number) {
                // A title is more often a topic than a verdict, so only a short one counts as a mark.
                let is_label = section.title.split_whitespace().count() <= 3 || !section.title.is_ascii();
                let own = Mark::opening(section.title).filter(|_| is_label);
                open.push((section.lines.end, own.or(is_history(section.title).then_some(Mark::Bad)).or(inherited)));
                (lead, is_opening) = (Self::default(), true);
            } else if page.fences().get(found.len()).is_some_and(|fence| fence.opening == line.number) {
                found.push(Self { mark: lead.mark.or(inherited), ..std::mem::take(&mut lead) });
            } else if matches!(line.block, Block::Prose | Block::Comment) && !line.content.is_empty() {
                let is_ignored = regex!(r"(?i)<!-- *skf-audit: *ignore(?-u:\b)").is_match(line.content);
                // A label may have a sentence between it and its fence.
                let is_label = line.content.starts_with(['*', '_']) || !line.content.is_ascii();
                let mark = Mark::opening(line.content)
                    .filter(|mark| *mark != Mark::Good || is_label || line.content.len() < 40);
                let past = mark_of_the_past(line.content);
                // What opens a section below the page's title speaks for all of it.
                if std::mem::take(&mut is_opening)
                    && let [_, _, .., (_, of_section)] = &mut open[..]
                {
                    *of_section = past.or(*of_section);
                }
                lead = Self { mark: mark.or(past).or(lead.mark), is_ignored };
            } else if line.block == Block::Code && line.content.contains("install ") {
                lead.mark = mark_of_the_past(line.content).or(lead.mark);
            }
        }
        found
    }
}

/// The code of a line, and its comment.
fn split_comment(line: &str, language: Language) -> (&str, &str) {
    let opener =
        if language.has_indented_blocks() { regex!(r"(^|\s)#") } else { regex!(r"(^|[\s;{])/[/*]|^\s*\*( |$)") };
    opener.find(line).map_or((line, ""), |opener| (&line[..opener.start()], &line[opener.end()..]))
}

/// Whether a comment beside or under some code says that it fails.
fn disowns(comment: &str) -> bool {
    regex!(
        r"[A-Z][a-z]+(Error|Exception)(?-u:\b)|❌|✗|type: *ignore|(?i:^[^a-zA-Z0-9]*(error|wrong|bad|invalid|incorrect|old|fails?|raises|throws)(?-u:\b)|(?-u:\b)(not (a )?(real|valid|supported|available|exported|allowed)|(does ?n['’o]t|won['’]t|will not) (exist|work|compile)|v[0-9]+:.* instead of|no such|no longer|removed|deprecated|hypothetical|unsupported|(type|compile|compiler|ts|runtime) error|will (fail|error|throw|raise))(?-u:\b))"
    )
    .is_match(comment)
}

/// The parts of a fence's code that are not meant to work.
pub(crate) struct Disclaimers<'a> {
    code: &'a str,
    /// In order and apart.
    list: Vec<Disclaimer<'a>>,
}

impl<'a> Disclaimers<'a> {
    pub(crate) fn of(fence: &'a Fence, language: Language, page: Surroundings<'a>) -> Self {
        Self { code: fence.code(), list: disclaimers(fence, language, page) }
    }

    /// Whether some of `part`, which is borrowed from the code, is not meant to work with a library of this version.
    pub(crate) fn cover(&self, part: &str, version: Option<&str>) -> bool {
        let start = part.as_ptr().addr().wrapping_sub(self.code.as_ptr().addr());
        let is_read = |meant: Versions<'_>| version.is_some_and(|version| meant.include(version));
        let from_here = &self.list[self.list.partition_point(|earlier| earlier.span.end <= start)..];
        let mut touching = from_here.iter().take_while(|disclaimer| disclaimer.span.start < start + part.len());
        touching.any(|disclaimer| !disclaimer.unless_version.is_some_and(is_read))
    }
}

fn disclaimers<'a>(fence: &'a Fence, language: Language, page: Surroundings<'a>) -> Vec<Disclaimer<'a>> {
    let code = fence.code();
    if page.is_ignored
        || regex!(r"compile_fail|should_panic|(?-u:\b)(bad|wrong|incorrect)(?-u:\b)").is_match(&fence.info)
    {
        return vec![Disclaimer { span: 0..code.len(), unless_version: None }];
    }
    let (mut disclaimers, mut mark) = (Vec::new(), page.mark);
    // Where the present paragraph of code starts, and whether a comment has disowned the line to come.
    let (mut start, mut statement, mut disowns_next) = (0, 0, false);
    for line in code.split_inclusive('\n') {
        let (span, (before, comment)) = (start..start + line.len(), split_comment(line.trim_end(), language));
        let is_comment = before.trim().is_empty() && !line.trim().is_empty();
        let mut disclaim = |span: Span, unless_version| {
            disclaimers
                .truncate(disclaimers.partition_point(|earlier: &Disclaimer<'_>| earlier.span.end <= span.start));
            disclaimers.push(Disclaimer { span, unless_version });
        };
        start = span.end;
        if is_comment || line.starts_with("Traceback") {
            mark = Mark::opening(comment).or(mark);
            let names_error = regex!(
                r"^[^a-zA-Z0-9]*([A-Z][a-z]+)*(Error|Exception)(?-u:\b)|(?i:^[^a-zA-Z0-9]*(raises|throws)(?-u:\b))"
            )
            .is_match(comment);
            if names_error || !is_comment {
                disclaim(statement..span.start, None);
            }
            disowns_next |= disowns(comment) || regex!("@ts-(expect-error|ignore)").is_match(comment);
            continue;
        }
        if line.trim().is_empty() || regex!(r"^(>>> )?[[:word:]]").is_match(line) {
            statement = span.start;
        }
        let beside = Mark::opening(comment);
        let is_praised = beside == Some(Mark::Good);
        // A number beside a line is more often its result than a version.
        let version = beside.filter(|mark| matches!(mark, Mark::Version(_)) && comment.contains(['v', 'V']));
        match version.or(mark) {
            _ if std::mem::take(&mut disowns_next) || disowns(comment) && !is_praised => disclaim(span, None),
            Some(Mark::Bad) => disclaim(span, None),
            Some(Mark::Version(version)) => disclaim(span, Some(version)),
            Some(Mark::Good) | None => {}
        }
    }
    disclaimers
}
