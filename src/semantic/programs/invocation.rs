//! Follows the words of a command line through a parser.

use super::parser::{Arity, Command, CommandId, Flag, Parser, Takes};
use crate::base::regex;
use crate::base::text::folded;
use crate::base::text::{Span, is_among, listed, near_names};
use crate::syntax::shell::{HOLE, Word};

/// One command, flag or value of a command line.
pub(crate) struct Step {
    pub(crate) at: Span,
    /// With the program and the commands before it.
    pub(crate) name: String,
    pub(crate) ending: Ending,
}

pub(crate) enum Ending {
    Holds,
    Unverifiable(String),
    /// With what is wrong, and what may be meant.
    Fails(Fault, String, Hint),
}

/// What may be meant by a word that is at fault.
#[derive(Default)]
pub(crate) struct Hint {
    pub(crate) note: Option<String>,
    /// The words that may stand in its place, the likeliest first.
    pub(crate) candidates: Vec<String>,
}

impl Hint {
    pub(crate) fn note(note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), candidates: Vec::new() }
    }

    /// Those of `names` that are like `word`.
    pub(crate) fn near<'n>(word: &str, names: impl Iterator<Item = &'n String>) -> Self {
        let near = near_names(word, names.map(String::as_str).filter(|_| word.len() > 2));
        Self { note: None, candidates: near.into_iter().take(3).map(str::to_owned).collect() }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Command,
    Flag,
    Value,
}

struct Walk<'p> {
    parser: &'p Parser,
    /// The commands so far, the present one last.
    path: Vec<&'p Command>,
    /// Their words.
    label: String,
    /// The positional arguments so far; `None` once they cannot be counted.
    place: Option<usize>,
    steps: Vec<Step>,
}

pub(super) fn follow(parser: &Parser, root: CommandId, program: &str, mut words: &[Word]) -> Vec<Step> {
    let mut walk =
        Walk { parser, path: vec![&parser[root]], label: program.to_owned(), place: Some(0), steps: Vec::new() };
    while let Some((word, rest)) = words.split_first().filter(|(word, _)| word.text != "--") {
        let taken = if is_flag(word) { walk.flag(word, rest) } else { walk.positional(word).then_some(0) };
        let Some(taken) = taken else { break };
        words = &rest[taken.min(rest.len())..];
    }
    walk.steps
}

pub(super) fn is_flag(word: &Word) -> bool {
    regex!(r"^--?[A-Za-z…][^ ]*($|=)|^--?[A-Za-z][\w-]*=").is_match(&word.text)
}

/// Whether it only stands for what the reader is to write.
pub(super) fn is_placeholder(text: &str) -> bool {
    let made_up = regex!(
        r"^-*(?i-u:your|my|some|example|xxx+|foo|bar|(sub-?)?command|cmd|flags?|options?|args?|value|name|other|action|operation|mode)([-_0-9].*)?$"
    );
    // `@file` may hold more arguments.
    text.contains(HOLE)
        || text.starts_with('@')
        || text.len() > 2 && !text.contains(char::is_lowercase)
        || made_up.is_match(text)
}

/// As in "kiln is ready" and "kiln failed".
fn is_prose(word: &str) -> bool {
    is_among("and are can does for has in is of on or the to was will with", word)
        || regex!("^[a-z]{3,}[^eb]ed$").is_match(word)
}

impl<'p> Walk<'p> {
    fn command(&self) -> &'p Command {
        self.path[self.path.len() - 1]
    }

    fn note(&mut self, at: &Span, word: &str, ending: Ending) {
        self.steps.push(Step { at: at.clone(), name: format!("{} {word}", self.label), ending });
    }

    /// `opening` is why the present command may take a word that it does not declare.
    fn refuse(&mut self, (at, word): (&Span, &str), opening: Option<&str>, fault: Ending) {
        let ending = match self.parser.opening.or(opening) {
            _ if is_placeholder(word) => Ending::Unverifiable("it may stand for another word".into()),
            Some(why) => Ending::Unverifiable(format!("`{}` does not declare it, but {why}", self.label)),
            None if self.parser.unseen.contains(&folded(word)) => {
                Ending::Unverifiable("the program spells it in code that was not followed".into())
            }
            None => fault,
        };
        self.note(at, word, ending);
    }

    /// Tells whether the words behind it can be followed.
    fn positional(&mut self, word: &Word) -> bool {
        let (command, parser) = (self.command(), self.parser);
        let mut below = command.commands.iter().map(|&id| &parser[id]);
        if let Some(found) = below.clone().find(|own| own.names.contains(&word.text)) {
            self.note(&word.span, &word.text, Ending::Holds);
            self.path.push(found);
            (self.label, self.place) = (format!("{} {}", self.label, word.text), Some(0));
            return true;
        } else if command.commands.is_empty() && command.other_commands.is_none() || !command.positionals.is_empty() {
            return self.argument(word) && (command.commands.is_empty() || word.known().is_some());
        } else if word.known().is_some() && below.next().is_some() {
            let names = command.commands.iter().filter_map(|&id| parser[id].names.first());
            let explanation = format!("`{}` has no command `{}`", self.label, word.text);
            let fault = Ending::Fails(Fault::Command, explanation, Hint::near(&word.text, names));
            // A path or a sentence is an argument at most, and may be no part of the command at all.
            let is_word = regex!(r"^[A-Za-z][\w:-]*$").is_match(&word.text) && !is_prose(&word.text);
            self.refuse(
                (&word.span, &word.text),
                command.other_commands.or((!is_word).then_some("it may be part of a path or of a sentence")),
                fault,
            );
        }
        false
    }

    fn argument(&mut self, word: &Word) -> bool {
        let positionals = &self.command().positionals;
        let Some(takes) = self.place.and_then(|place| positionals.get(place)) else {
            self.place = None;
            return positionals.iter().all(|own| own.arity != Arity::Rest);
        };
        let is_single = takes.arity == Arity::Exactly(1) && word.known().is_some();
        if is_single {
            self.value(word, &word.text, takes);
        }
        self.place = self.place.map(|place| place + 1).filter(|_| is_single);
        // An argument that may be left out leaves open which of these words the rest starts at.
        let mut from_here = positionals.iter().skip(self.place.unwrap_or(0));
        from_here.next().is_none_or(|next| next.arity != Arity::Rest)
            && (is_single || from_here.all(|it| it.arity != Arity::Rest))
    }

    fn value(&mut self, word: &Word, text: &str, takes: &Takes) {
        let Some(choices) = takes.choices.as_ref().filter(|_| !text.contains(HOLE)) else {
            return;
        };
        let is_choice = |part: &str| choices.iter().any(|choice| choice.eq_ignore_ascii_case(part));
        if choices.iter().any(|choice| choice == text) {
            return self.note(&word.span, text, Ending::Holds);
        } else if choices.is_empty() {
            return self.note(&word.span, text, Ending::Unverifiable("its choices are only known when it runs".into()));
        }
        let shown = Vec::from_iter(choices.iter().map(String::as_str));
        let explanation = format!("`{}` does not take `{text}` there, but {}", self.label, listed(&shown));
        let doubt = match () {
            () if is_choice(text) => Some("it may ignore the case of letters"),
            () if text.split([',', '/', '|', ' ']).all(is_choice) => Some("it may list several choices"),
            () => is_among("format type kind level method choice target style file", text)
                .then_some("it may only name the choice"),
        };
        self.refuse(
            (&word.span, text),
            doubt,
            Ending::Fails(Fault::Value, explanation, Hint::near(text, choices.iter())),
        );
    }

    fn flags(&self) -> impl Iterator<Item = &'p Flag> + Clone {
        let inherited = self.path.iter().rev().skip(1).flat_map(|above| &above.flags).filter(|flag| flag.is_inherited);
        self.command().flags.iter().chain(inherited)
    }

    /// With the value that its own word holds.
    fn find<'w>(&self, word: &'w str) -> Option<(&'p Flag, Option<&'w str>)> {
        let named = |name: &str| self.flags().find(|flag| flag.names.iter().any(|own| own == name));
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let abbreviated = || self.flags().find(|flag| flag.names.iter().any(|own| own.starts_with(name)));
        if let Some(flag) = named(name).or_else(|| self.command().takes_abbreviations.then(abbreviated)?) {
            return Some((flag, value));
        }
        // `-vv`, or `-n5`.
        let mut letters = word.strip_prefix('-').filter(|letters| !letters.starts_with('-'))?.chars();
        loop {
            let flag = named(&format!("-{}", letters.next()?))?;
            if flag.takes.arity != Arity::Exactly(0) || letters.as_str().is_empty() {
                return Some((flag, Some(letters.as_str()).filter(|value| !value.is_empty())));
            }
        }
    }

    /// How many of the following words it takes; `None` if these cannot be followed.
    fn flag(&mut self, word: &Word, following: &[Word]) -> Option<usize> {
        let (command, name) = (self.command(), word.text.split('=').next()?);
        let at = word.span.start..word.span.end.min(word.span.start + name.len());
        let Some((flag, value)) = self.find(&word.text) else {
            if !name.contains(HOLE) {
                self.unknown_flag(&at, name);
            }
            self.place = None;
            return command.commands.is_empty().then_some(0);
        };
        self.note(&at, name, Ending::Holds);
        let available = following.iter().take_while(|next| !is_flag(next)).count();
        match (value, flag.takes.arity) {
            (Some(value), _) => {
                self.value(word, value, &flag.takes);
                Some(0)
            }
            (None, Arity::Exactly(count)) => {
                following.iter().take(count.min(available)).for_each(|next| self.value(next, &next.text, &flag.takes));
                Some(count)
            }
            (None, Arity::Any) if command.commands.is_empty() || available == 0 => {
                self.place = self.place.filter(|_| available == 0);
                Some(0)
            }
            (None, _) => None,
        }
    }

    fn unknown_flag(&mut self, at: &Span, name: &str) {
        let command = self.command();
        let is_above =
            self.path.iter().flat_map(|above| &above.flags).any(|flag| flag.names.iter().any(|it| it == name));
        let hint = match is_above {
            true => Hint::note("it belongs before the command"),
            false => Hint::near(name, self.flags().flat_map(|flag| &flag.names)),
        };
        let takes_rest = command.positionals.iter().any(|own| own.arity == Arity::Rest);
        // What a command above adds when it runs may be inherited, or taken out before this one sees it.
        let is_inherited = |above: &&&Command| above.flags.iter().any(|flag| flag.is_inherited);
        let opening = (command.other_flags)
            .or_else(|| self.path.iter().filter(is_inherited).find_map(|above| above.other_flags))
            .or(takes_rest.then_some(super::parser::PASSES_ON))
            .or((name == "--help").then_some("it shows its usage all the same"));
        let explanation = format!("`{}` has no flag `{name}`", self.label);
        self.refuse((at, name), opening, Ending::Fails(Fault::Flag, explanation, hint));
    }
}
