//! What one heading, paragraph or comment says of the code that it stands at.

use std::ops::Range;

use super::mark::{Kind, Mark, Versions, numbers};
use super::phrases::{self as list, Phrases};
use super::tokens::Sentence;
use crate::base::regex;
use crate::base::text::words;

/// Where some words stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// As the title or the name of a page.
    Title,
    /// Over a section or a column.
    Heading,
    /// In a paragraph that leads to the code.
    Lead,
    /// In a comment on its own line.
    Comment,
    /// On the code's own line.
    Beside,
}

impl Place {
    fn is_heading(self) -> bool {
        matches!(self, Self::Title | Self::Heading)
    }
}

/// How it is said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// `Wrong:`, `❌` or `v1`, which holds until another label.
    Label,
    /// "This no longer works."
    Statement,
    /// A statement about a name, which may not be all that the code shows.
    StatementOfName,
    /// The error that the code above gives.
    Output,
    /// "Never log the token."
    Advice,
    #[default]
    Topic,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Remark {
    pub(super) mark: Option<Mark>,
    pub(super) form: Form,
    /// What it warns of by name, whatever it says of the rest.
    pub(super) names: Vec<(String, Mark)>,
}

/// What one sentence says.
#[derive(Default)]
struct Reading<'a> {
    kind: Option<Kind>,
    form: Form,
    names: Vec<&'a str>,
    /// It says what to write in the place of something.
    has_cure: bool,
}

impl Remark {
    pub(super) fn read(text: &str, place: Place) -> Self {
        let sentences = Sentence::all_in(text);
        let mut owner = sentences.iter().find_map(owner_of_number);
        let (mut kind, mut form, mut names) = (None, Form::Topic, Vec::new());
        for (index, sentence) in sentences.iter().enumerate() {
            let reading = Reading::of(sentence, place);
            names.extend(reading.names);
            let is_last = index + 1 == sentences.len();
            // In "`bake` is gone. Use `fire`:" the code to come is the cure.
            let leads_to_cure = place == Place::Lead && is_last && reading.has_cure && ends_with_colon(sentence);
            let is_of_another_name = reading.form == Form::StatementOfName && (reading.has_cure || !is_last);
            let is_labelled = form == Form::Label && kind.as_ref().is_some_and(is_verdict);
            match reading.kind {
                Some(Kind::Wrong) if reading.form == Form::Label => (kind, form) = (reading.kind, reading.form),
                _ if is_labelled && kind == Some(Kind::Wrong) && index == 1 && sentences[0].tokens.len() < 4 => {}
                _ if leads_to_cure && (kind.is_some() || reading.kind.is_some()) => {
                    (kind, form) = (Some(Kind::Right), Form::Statement);
                }
                // Only in a paragraph does a later label open something new.
                Some(_) if is_labelled && (place != Place::Lead || reading.form != Form::Label) => {}
                Some(Kind::For(Versions::Since(_))) if kind.is_some() => {}
                Some(_) if !is_of_another_name => (kind, form) = (reading.kind, reading.form),
                _ if kind.is_none() && reading.form == Form::Advice => form = Form::Advice,
                _ => {}
            }
        }
        if let Some(bound) = mark_of_requirement(text).filter(|_| !kind.as_ref().is_some_and(is_verdict)) {
            (kind, owner, form) = (Some(bound.kind), bound.owner, Form::Statement);
        }
        let named = |name: &str| (name.to_owned(), Mark::new(Kind::Named, text));
        let owner = owner.filter(|_| matches!(kind, Some(Kind::For(_))));
        let mark = kind.map(|kind| Mark::new(kind, text).about(owner));
        let mark = mark.map(|mark| if place == Place::Title { mark.of_whole_page() } else { mark });
        Self { mark, form, names: names.into_iter().map(named).collect() }
    }

    pub(super) fn kind(&self) -> Option<&Kind> {
        self.mark.as_ref().map(|mark| &mark.kind)
    }
}

fn is_verdict(kind: &Kind) -> bool {
    matches!(kind, Kind::Right | Kind::Wrong | Kind::Old)
}

fn ends_with_colon(sentence: &Sentence<'_>) -> bool {
    sentence.spelling.ends_with(" :") && !sentence.spelling.ends_with(") :")
}

/// After `pip install 'kiln<2'` or "if you pin `kiln==1.8`", code is for those versions.
pub(super) fn mark_of_requirement(text: &str) -> Option<Mark> {
    if !text.contains(['<', '=']) {
        return None;
    }
    let bound = regex!(
        r"(?i-u)\b(?:install|add|pins?|pinned)\b[ -~]*?([a-z][\w.-]*)(?:\[[\w,-]*\])?(?:[>=~]=?[0-9.]+,)?<=?([0-9][0-9.]*)"
    );
    let pin = regex!(r"(?i-u)\bif [ -~]*\bpin(?:s|ned)? [ -~]*?([a-z][\w.-]*)==([0-9][0-9.]*)");
    let below = bound.captures(text).map(|found| (Versions::Below(numbers(&found[2])), found));
    let (versions, found) =
        below.or_else(|| pin.captures(text).map(|found| (Versions::Only(numbers(&found[2])), found)))?;
    Some(Mark::new(Kind::For(versions), text).about(Some(found[1].to_lowercase().replace('_', "-"))))
}

/// The `temperature` of "temperature 0.7", and the `kiln` of "kiln 1.4".
fn owner_of_number(sentence: &Sentence<'_>) -> Option<String> {
    let start = sentence.spelling.find(" NUMBER").filter(|_| !sentence.spelling.contains("VERSION"))?;
    let (token, spelling) = sentence.tokens_in(0..start).last()?;
    let is_name = spelling.starts_with(char::is_alphabetic) && !list::BEFORE_A_VERSION.occur_in(spelling);
    is_name.then(|| words(token.written).next().map(str::to_lowercase))?
}

impl<'a> Reading<'a> {
    fn of(sentence: &Sentence<'a>, place: Place) -> Self {
        let spelling = sentence.spelling.as_str();
        if place == Place::Beside && list::PREDECESSOR.occur_in(spelling) {
            return Self::default();
        }
        let version = versions(sentence, place).map(Kind::For);
        let is_note = matches!(version, Some(Kind::For(Versions::Since(_))));
        let label = match label(spelling, place) {
            // "After (v3)" is right only for that version, and "Before v2" is right below it.
            Some(Kind::Right) if version.is_some() && !is_note => version.clone(),
            None if place.is_heading() && is_history(spelling, place) => Some(Kind::History),
            other => other,
        };
        let said = match label {
            _ if !place.is_heading() && list::ERROR_OUTPUT.occur_in(spelling) && !is_conditional(spelling) => {
                Self { kind: Some(Kind::Wrong), form: Form::Output, ..Self::default() }
            }
            Some(kind) => Self { kind: Some(kind), form: Form::Label, ..Self::default() },
            None => statement(sentence).or_else(|| advice(sentence)).unwrap_or_default(),
        };
        let has_cure = said.has_cure || said.form == Form::Label && list::CURE.occur_in(spelling);
        match version {
            Some(version) if said.kind.is_none() => Self { kind: Some(version), form: Form::Label, ..said },
            _ if said.form == Form::Topic && said.names.is_empty() && place == Place::Lead => {
                Self { has_cure: list::CURE.occur_in(spelling), ..said }
            }
            _ => Self { has_cure, ..said },
        }
    }
}

fn label(spelling: &str, place: Place) -> Option<Kind> {
    if !place.is_heading() && list::TROUBLE_LABEL.occur_in(spelling) {
        return Some(Kind::Wrong);
    }
    let lists = [(&list::WRONG_LABEL, Kind::Wrong), (&list::OLD_LABEL, Kind::Old), (&list::RIGHT_LABEL, Kind::Right)];
    let found = lists.into_iter().filter_map(|(phrases, kind)| Some((phrases.first_in(spelling)?.start, kind)));
    // The first counts: "Correct (not ❌)".
    found.min_by_key(|(start, _)| *start).map(|(_, kind)| kind)
}

fn is_history(spelling: &str, place: Place) -> bool {
    let has_words = list::HISTORY.occur_in(spelling) || place == Place::Heading && list::MISTAKES.occur_in(spelling);
    has_words && (spelling.contains("VERSION") || !list::NO_HISTORY.occur_in(spelling))
}

fn is_conditional(spelling: &str) -> bool {
    let exceptions: Vec<_> = list::NO_CONDITION.all_in(spelling).collect();
    let is_excepted = |found: &Range<usize>| exceptions.iter().any(|other| other.contains(&(found.start + 1)));
    list::CONDITION.all_in(spelling).any(|found| !is_excepted(&found))
}

/// That something fails, or is gone.
fn statement<'a>(sentence: &Sentence<'a>) -> Option<Reading<'a>> {
    let spelling = sentence.spelling.as_str();
    let lists: [(&Phrases, _, _); 4] = [
        (&list::SURELY_GONE, Kind::Old, true),
        (&list::SURELY_FAILS, Kind::Wrong, true),
        (&list::IS_GONE, Kind::Old, false),
        (&list::FAILS, Kind::Wrong, false),
    ];
    let (found, kind, is_sure) =
        lists.into_iter().find_map(|(phrases, kind, is_sure)| Some((phrases.first_in(spelling)?, kind, is_sure)))?;
    let subject = &spelling[..found.start];
    let cure = list::CURE.all_in(spelling).find(|cure| cure.start >= found.start && cure.end > found.end);
    let end = cure.as_ref().map_or(spelling.len(), |cure| cure.start.max(found.end));
    // A reason is no condition, and what has gone is gone on any.
    let clause = subject.rfind(" ; ").unwrap_or(0);
    let claim = spelling[clause..end].split(" because ").next().unwrap_or_default();
    if list::CONTRAST.occur_in(subject) {
        return None;
    } else if !(is_sure && kind == Kind::Old) && is_conditional(claim) {
        return Some(Reading { names: objects(sentence, 0..end).collect(), ..Reading::default() });
    }
    let last_word = sentence.tokens_in(0..found.start).map(|(token, _)| token.written);
    let mut names: Vec<_> = code_names(sentence, 0..end).chain(objects(sentence, 0..end)).collect();
    let form = if subject.contains("CODE") { Form::StatementOfName } else { Form::Statement };
    names.extend(last_word.filter(|word| !matches!(*word, "is" | "are" | "was" | "has" | "will")).last());
    let is_about_code = is_sure || list::ABOUT_CODE.occur_in(subject);
    let form = if is_about_code { form } else { Form::Topic };
    Some(Reading { kind: is_about_code.then_some(kind), form, names, has_cure: cure.is_some() })
}

fn advice<'a>(sentence: &Sentence<'a>) -> Option<Reading<'a>> {
    let spelling = sentence.spelling.as_str();
    let found = list::ADVICE.first_in(spelling).filter(|_| !list::NO_ADVICE.occur_in(spelling))?;
    let cure = list::CURE.all_in(spelling).find(|cure| cure.start >= found.end);
    let warning = found.start..cure.as_ref().map_or(spelling.len(), |cure| cure.start);
    let names = code_names(sentence, warning.clone()).chain(objects(sentence, warning)).collect();
    // With its cure, it is no label for code that a good mark follows.
    let form = if found.start == 0 && cure.is_none() { Form::Advice } else { Form::Topic };
    Some(Reading { kind: None, form, names, has_cure: cure.is_some() })
}

/// The names in what is written as code.
fn code_names<'a>(sentence: &Sentence<'a>, part: Range<usize>) -> impl Iterator<Item = &'a str> {
    sentence.tokens_in(part).filter(|(_, spelling)| *spelling == "CODE").flat_map(|(token, _)| words(token.written))
}

/// The `heat` of "pass heat".
fn objects<'a>(sentence: &Sentence<'a>, part: Range<usize>) -> impl Iterator<Item = &'a str> {
    let follows_verb = |start: usize| list::BEFORE_A_NAME.occur_in(sentence.spelling[..start].trim_end());
    let objects = sentence.tokens_in(part).filter(move |(token, _)| follows_verb(token.place.start));
    objects.flat_map(|(token, _)| words(token.written))
}

fn versions(sentence: &Sentence<'_>, place: Place) -> Option<Versions> {
    let spelling = sentence.spelling.as_str();
    // A number beside a line is more often its result than a version.
    let has_version = spelling.contains("VERSION")
        || spelling.contains("NUMBER") && sentence.tokens.len() > 1
        || spelling.contains("DIGITS only");
    if !(has_version || spelling == "NUMBER" && place.is_heading()) || list::OTHER_VERSION.occur_in(spelling) {
        return None;
    }
    let first = |phrases: &Phrases| {
        let mut tokens = sentence.tokens_in(phrases.first_in(spelling)?);
        tokens
            .find(|(_, spelling)| matches!(*spelling, "VERSION" | "NUMBER" | "DIGITS"))
            .map(|(token, _)| token.written)
    };
    let in_aside = |written: &str| match numbers(written) {
        release if release.len() > 1 && !written.ends_with('x') => Versions::Since(release),
        series => Versions::Only(series),
    };
    // In a comment, `0.7 - balanced` is a value.
    let is_value = !place.is_heading()
        && ["NUMBER -", "NUMBER :", "NUMBER ,", "NUMBER ("].iter().any(|start| spelling.starts_with(start));
    let is_plain = place != Place::Beside && !is_value || spelling.contains("VERSION") || spelling.contains("only");
    (first(&list::BELOW_VERSION).map(numbers).map(Versions::Below))
        .or_else(|| first(&list::SINCE_VERSION).map(numbers).map(Versions::Since))
        .or_else(|| first(&list::VERSION_ASIDE).map(in_aside))
        .or_else(|| first(&list::ONLY_VERSION).filter(|_| is_plain).map(numbers).map(Versions::Only))
}

/// Whether the version that follows these words tells when something happened.
pub(crate) fn leads_to_date(words: &str) -> bool {
    let near = &words[words.ceil_char_boundary(words.len().saturating_sub(64))..];
    Sentence::all_in(near.trim_end_matches(['`', '*']))
        .last()
        .is_some_and(|last| list::BEFORE_A_DATE.occur_in(&last.spelling))
}

/// Whether an install line, or the comment over it, may be about an old version.
pub(crate) fn hints_at_old_version(line: &str) -> bool {
    let line = line.replace("--legacy", "").replace('`', "");
    Sentence::all_in(&line).iter().any(|sentence| list::HINT_OF_OLD.occur_in(&sentence.spelling))
}
