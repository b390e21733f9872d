//! The marks by which an author says that code is wrong on purpose, or is for another version.

use crate::base::regex;
use crate::base::text::Span;
use crate::skill::markdown::{Block, Fence, Page};
use crate::syntax::Language;

/// Some lines of a fence that make no claim.
#[derive(Clone, Debug)]
pub(super) struct Disclaimer<'a> {
    /// In the fence's code.
    pub(super) span: Span,
    /// They are a claim after all where the library has this version.
    pub(super) unless_version: Option<&'a str>,
}

/// What a comment, a heading or the line before a fence says of the code after it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark<'a> {
    Good,
    Bad,
    Version(&'a str),
}

impl<'a> Mark<'a> {
    /// The mark that `text` starts with.
    fn opening(text: &'a str) -> Option<Self> {
        let text = text.trim_start_matches(|c: char| c.is_ascii_punctuation() && c != '<' || c.is_whitespace());
        let good = regex!(
            r"(?i)^(✅|✓|✔|👍|(good|correct|right|better|best|preferred|recommended|fix(ed)?|solution|instead|modern|current)\b|(after|new|now|do|use)\W*($|[:(,—–-]|api|way|style|syntax|this|instead|v?[0-9]))"
        );
        let bad = regex!(
            r"(?i)^(❌|✗|✘|✖|🚫|⛔|👎|(⚠\W*)?(bad|wrong|incorrect|invalid|broken|don['’]?t|do not|never|avoid|anti-?pattern|deprecated|legacy|removed|outdated|obsolete|previously|old|instead of|hypothetical|pseudo-?code|mistake|problem|(this )?(will |would )?(fails?|won['’]t|does ?n['’o]t (work|exist)))\b|(before|was|error|not)\W*($|[:(,—–-]|api|this|v?[0-9]))"
        );
        let version = regex!(
            r"(?i)^(?:(?:in|for|with|pre)[ -])?(?:[a-z][\w.@/-]*[ @])?(?:([<≤]=? *v?)[0-9]|(?:v|version )([0-9]+(?:\.[0-9]+)*)|([0-9]+(?:\.[0-9]+)*)\.x|([0-9]+\.[0-9]+)(?:\.[0-9]+)? *(?:$|[:(*]|and (?:earlier|below|older)))(\+| *(?:and|or) (?:later|newer|above))?"
        );
        if bad.is_match(text) {
            Some(Self::Bad)
        } else if good.is_match(text) {
            Some(Self::Good)
        } else if regex!(r"(?i)❌|✗|\((old|deprecated|legacy|removed|wrong|bad|incorrect|before)\b").is_match(text) {
            Some(Self::Bad)
        } else {
            let found = version.captures(text)?;
            Some(match found.get(2).or(found.get(3)).or(found.get(4)) {
                Some(_) if found.get(5).is_some() => Self::Good,
                Some(number) => Self::Version(number.as_str()),
                None => Self::Bad,
            })
        }
    }
}

/// What the page says of one fence.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings<'a> {
    mark: Option<Mark<'a>>,
    /// No mark in its code makes any of it a claim.
    is_ignored: bool,
}

/// Whether a heading or a page's name announces code of other versions.
fn is_history(title: &str) -> bool {
    regex!(r"(?i)migrat|upgrad|changelog|breaking.change|deprecat|legacy|removed|release.notes").is_match(title)
}

impl<'a> Surroundings<'a> {
    pub(super) fn of_each_fence(page: &'a Page) -> Vec<Self> {
        let mut sections = page.sections().peekable();
        // The sections around the present line, each with its end and the mark that holds in it.
        let mut open = vec![(u32::MAX, is_history(&page.name).then_some(Mark::Bad))];
        let (mut found, mut lead) = (Vec::new(), Self::default());
        for line in page.lines() {
            open.retain(|&(end, _)| line.number < end);
            let inherited = open.last().and_then(|&(_, mark)| mark);
            if let Some(section) = sections.next_if(|section| section.lines.start == line.number) {
                // A title is more often a topic than a verdict, so only a short one counts as a mark.
                let is_label = section.title.split_whitespace().count() <= 3 || !section.title.is_ascii();
                let own = Mark::opening(section.title).filter(|_| is_label);
                open.push((section.lines.end, own.or(is_history(section.title).then_some(Mark::Bad)).or(inherited)));
                lead = Self::default();
            } else if page.fences().get(found.len()).is_some_and(|fence| fence.opening == line.number) {
                found.push(Self { mark: lead.mark.or(inherited), ..std::mem::take(&mut lead) });
            } else if matches!(line.block, Block::Prose | Block::Comment) && !line.content.is_empty() {
                let is_ignored = regex!(r"(?i)<!-- *skf-audit: *ignore\b").is_match(line.content);
                // A label may have a sentence between it and its fence.
                let is_label = line.content.starts_with(['*', '_']) || !line.content.is_ascii();
                let mark = Mark::opening(line.content)
                    .filter(|mark| *mark != Mark::Good || is_label || line.content.len() < 40);
                lead = Self { mark: mark.or(lead.mark), is_ignored };
            }
        }
        found
    }
}

/// The code of a line, and its comment.
fn split_comment(line: &str, language: Language) -> (&str, &str) {
    let opener = if language.has_indented_blocks() { regex!(r"(^|\s)#") } else { regex!(r"(^|[\s;{])/[/*]") };
    opener.find(line).map_or((line, ""), |opener| (&line[..opener.start()], &line[opener.end()..]))
}

/// Whether a comment beside or under some code says that it fails.
fn disowns(comment: &str) -> bool {
    regex!(
        r"[A-Z][a-z]+(Error|Exception)\b|❌|✗|type: *ignore|(?i:^\W*(error|wrong|bad|invalid|incorrect|old|fails?|raises|throws)\b|\b(not (a )?(real|valid|supported|available|exported|allowed)|(does ?n['’o]t|won['’]t|will not) (exist|work|compile)|no such|no longer|removed|deprecated|hypothetical|unsupported|(type|compile|compiler|ts|runtime) error|will (fail|error|throw|raise))\b)"
    )
    .is_match(comment)
}

pub(super) fn disclaimers<'a>(fence: &'a Fence, language: Language, page: Surroundings<'a>) -> Vec<Disclaimer<'a>> {
    let code = fence.code();
    if page.is_ignored || regex!(r"compile_fail|should_panic|\b(bad|wrong|incorrect)\b").is_match(&fence.info) {
        return vec![Disclaimer { span: 0..code.len(), unless_version: None }];
    }
    let (mut disclaimers, mut mark) = (Vec::new(), page.mark);
    // Where the present paragraph of code starts, and whether a comment has disowned the line to come.
    let (mut start, mut statement, mut disowns_next) = (0, 0, false);
    for line in code.split_inclusive('\n') {
        let (span, (before, comment)) = (start..start + line.len(), split_comment(line.trim_end(), language));
        let is_comment = before.trim().is_empty() && !comment.is_empty();
        let mut disclaim = |span: Span, unless_version| {
            disclaimers
                .truncate(disclaimers.partition_point(|earlier: &Disclaimer<'_>| earlier.span.end <= span.start));
            disclaimers.push(Disclaimer { span, unless_version });
        };
        start = span.end;
        if is_comment || line.starts_with("Traceback") {
            mark = Mark::opening(comment).or(mark);
            let names_error =
                regex!(r"^\W*([A-Z][a-z]+)*(Error|Exception)\b|(?i:^\W*(raises|throws)\b)").is_match(comment);
            if names_error || !is_comment {
                disclaim(statement..span.start, None);
            }
            disowns_next |= disowns(comment) || regex!("@ts-(expect-error|ignore)").is_match(comment);
            continue;
        }
        if line.trim().is_empty() || regex!(r"^(>>> )?\w").is_match(line) {
            statement = span.start;
        }
        let is_praised = Mark::opening(comment) == Some(Mark::Good);
        match mark {
            _ if std::mem::take(&mut disowns_next) || disowns(comment) && !is_praised => disclaim(span, None),
            Some(Mark::Bad) => disclaim(span, None),
            Some(Mark::Version(version)) => disclaim(span, Some(version)),
            Some(Mark::Good) | None => {}
        }
    }
    disclaimers
}
