//! A type as what its names stand for, so that two commits can be compared by meaning and not by spelling.

use std::borrow::Cow;

use super::parse::{Role, parameters};
use super::site::{Site, TypeParameter, TypeVariable};
use super::type_parse::Type;
use crate::base::regex;
use crate::base::text::mentions;
use crate::semantic::model::{Answer, Symbol};
use crate::syntax::tokens::one_line;
use crate::syntax::{Code, Kind};

/// The aliases that are opened for one type. They can refer to themselves.
const FUEL: usize = 48;
/// The words or bytes past which no alias is opened.
const LONGEST: usize = 4096;

/// One word of a type, in a language where a type is its name.
#[derive(Clone)]
pub(super) enum Word<'t> {
    /// Punctuation, a keyword, or a type that is surely no alias.
    Plain(String),
    /// A name from outside the source, with its module where that is sure.
    Foreign {
        name: String,
        module: Option<String>,
        may_be_alias: bool,
    },
    Declared(Symbol<'t>),
    Variable(TypeVariable, String),
}

impl Word<'_> {
    pub(super) fn text(&self) -> &str {
        match self {
            Self::Plain(name) | Self::Foreign { name, .. } | Self::Variable(_, name) => name,
            Self::Declared(symbol) => symbol.name(),
        }
    }

    pub(super) fn may_be_alias(&self) -> bool {
        matches!(self, Self::Foreign { may_be_alias: true, .. })
    }
}

/// The arguments that an alias was given, by the names of its parameters.
type Arguments<'t> = [(&'t str, Vec<Word<'t>>)];

/// The words of a type, without lifetimes and labels, and with its aliases opened.
pub(super) fn words<'t>(written: &str, site: Site<'t>) -> Vec<Word<'t>> {
    let mut resolver = Resolver { words: Vec::new(), fuel: FUEL };
    resolver.text(written, site, &[]);
    resolver.words
}

struct Resolver<'t> {
    words: Vec<Word<'t>>,
    fuel: usize,
}

fn is_lifetime(word: &str) -> bool {
    word.starts_with('\'') && !word.ends_with('\'')
}

fn without_lifetimes<'a, 'c>(list: Code<'a, 'c>) -> Vec<Code<'a, 'c>> {
    list.split(",").into_iter().filter(|item| !is_lifetime(item.word(0))).collect()
}

impl<'t> Resolver<'t> {
    fn plain(&mut self, text: &str) {
        self.words.push(Word::Plain(text.to_owned()));
    }

    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0 && self.words.len() < LONGEST
    }

    fn text(&mut self, written: &str, site: Site<'t>, given: &Arguments<'t>) {
        Code::read(site.language, written, |code| self.code(code, site, given));
    }

    fn code(&mut self, mut code: Code<'_, '_>, site: Site<'t>, given: &Arguments<'t>) {
        while code.len() > 0 {
            let read = match (code.word(0), code.word(1)) {
                ("dyn" | "for" | ";", _) => 1,
                (word, _) if is_lifetime(word) => 1,
                ("+", word) if is_lifetime(word) => 2,
                ("interface", "{") if code.word(2) == "}" => {
                    self.plain("any");
                    3
                }
                (_, ":") if code.is_word(0) => 2,
                ("::", _) if code.is_word(1) => 1,
                _ if code.is_word(0) => self.path(code, site, given),
                (word, _) => match code.closing(0) {
                    Some(close) => {
                        self.group(code.part(0, close + 1), site, given);
                        close + 1
                    }
                    None => {
                        self.plain(word);
                        1
                    }
                },
            };
            code = code.after(read);
        }
    }

    fn group(&mut self, group: Code<'_, '_>, site: Site<'t>, given: &Arguments<'t>) {
        let (open, inner) = (group.word(0), group.part(1, group.len() - 1));
        if let Some(cast) = inner.find("as").filter(|_| open == "<") {
            return self.code(inner.part(0, cast), site, given);
        } else if open == "(" && site.dialect().has_result_lists {
            return self.labelled_list(inner.text().unwrap_or_default(), site, given);
        }
        let items = without_lifetimes(inner);
        if open == "<" && items.is_empty() {
            return;
        }
        self.plain(open);
        for (index, item) in items.into_iter().enumerate() {
            self.words.extend((index > 0).then(|| Word::Plain(",".into())));
            self.code(item, site, given);
        }
        self.plain(group.word(group.len() - 1));
    }

    /// Parameters or results, which may have names and share a type. One alone needs no brackets.
    fn labelled_list(&mut self, written: &str, site: Site<'t>, given: &Arguments<'t>) {
        let list = parameters(site.language, written);
        self.words.extend((list.len() != 1).then(|| Word::Plain("(".into())));
        for (index, item) in list.iter().enumerate() {
            self.words.extend((index > 0).then(|| Word::Plain(",".into())));
            self.words.extend((item.role == Role::Rest).then(|| Word::Plain("...".into())));
            match item.annotation {
                Some(annotation) => self.text(annotation, site, given),
                None => self.plain(item.text),
            }
        }
        self.words.extend((list.len() != 1).then(|| Word::Plain(")".into())));
    }

    /// Reads the path that starts `code`, and gives the number of tokens that it took.
    fn path(&mut self, code: Code<'_, '_>, site: Site<'t>, given: &Arguments<'t>) -> usize {
        let first = code.word(0);
        if self.stand_in(first, site, given) {
            return 1;
        }
        let continues = |index: usize| matches!(code.word(index), "." | "::") && code.is_word(index + 1);
        let end = (1..).step_by(2).find(|&index| !continues(index)).unwrap_or(1);
        let (path, name) = (code.part(0, end).text().unwrap_or_default(), code.word(end - 1));
        let answer = site.name(path);
        let is_meant = |symbol: &Symbol<'t>| symbol.definition.kind.is_type() || symbol.value().is_some();
        let Some(symbol) = answer.declarations().find(is_meant).filter(|_| answer.doubt().is_none()) else {
            self.words.push(undeclared(name, &answer, site));
            return end;
        };
        let Some(value) = symbol.value().filter(|_| is_transparent(symbol, site) && self.spend()) else {
            self.words.push(Word::Declared(symbol));
            return end;
        };
        let (inner, declared) = (Site::of(site.model, symbol), TypeParameter::all_of(symbol));
        let close = code.closing(end).filter(|_| matches!(code.word(end), "<" | "[") && !declared.is_empty());
        let mut written = close.map(|close| without_lifetimes(code.part(end + 1, close))).into_iter().flatten();
        let mut arguments = Vec::new();
        for parameter in declared.iter().filter(|parameter| !parameter.is_lifetime()) {
            let start = self.words.len();
            match written.next() {
                Some(argument) => self.code(argument, site, given),
                None => self.text(parameter.default.unwrap_or_default(), inner, &arguments),
            }
            arguments.push((parameter.name, self.words.split_off(start)));
        }
        self.text(value, inner, &arguments);
        close.map_or(end, |close| close + 1)
    }

    /// Adds what a type variable or `Self` stands for, if `name` is one.
    fn stand_in(&mut self, name: &str, site: Site<'t>, given: &Arguments<'t>) -> bool {
        if let Some((_, argument)) = given.iter().find(|(parameter, _)| *parameter == name) {
            self.words.extend(argument.iter().take(LONGEST.saturating_sub(self.words.len())).cloned());
        } else if let Some(variable) = site.type_variable(name) {
            self.words.push(Word::Variable(variable, name.to_owned()));
        } else if name == "Self" {
            match site.block().filter(|_| self.spend()) {
                Some(block) => self.text(site.file.slice(&block.written), site, &[]),
                None => self.plain(name),
            }
        } else {
            return false;
        }
        true
    }
}

/// An alias or a constant, or a private type that shows its users nothing but what it is defined as.
fn is_transparent<'t>(symbol: Symbol<'t>, site: Site<'t>) -> bool {
    let has_methods = || site.model.own_members(&symbol.into()).iter().any(|member| member.definition.exported);
    symbol.definition.kind != Kind::Class || !symbol.definition.exported && !has_methods()
}

fn undeclared<'t>(name: &str, answer: &Answer<'t>, site: Site<'t>) -> Word<'t> {
    let (dialect, origin) = (site.dialect(), answer.origin());
    let name = origin.and_then(|origin| origin.name.as_deref()).unwrap_or(name);
    let is_builtin = origin.is_none_or(|origin| dialect.builtin_packages.contains(&origin.package()));
    if let Some(builtin) = dialect.builtin(name).filter(|_| is_builtin) {
        return Word::Plain(builtin.to_owned());
    }
    let is_standard = origin.is_some_and(|origin| site.semantics().is_standard_type(&origin.module, name));
    // Only a path from the top names its module for sure.
    let module = origin.filter(|_| !dialect.imports_see_scope).map(|origin| origin.module.clone());
    let may_be_alias = !is_standard && (origin.is_some() || name.starts_with(char::is_uppercase));
    Word::Foreign { name: name.to_owned(), module, may_be_alias }
}

/// The text of a type with its aliases opened, in a language where one type may stand for another.
pub(super) fn without_aliases<'a>(written: &'a str, site: Site<'_>) -> Cow<'a, str> {
    let mut fuel = FUEL;
    open_aliases(written, site, &mut fuel)
}

fn open_aliases<'a>(written: &'a str, site: Site<'_>, fuel: &mut usize) -> Cow<'a, str> {
    Code::read(site.language, written, |code| {
        let (mut opened, mut copied) = (String::new(), 0);
        for (index, token) in code.tokens.iter().enumerate() {
            let (before, after) = (code.word(index.wrapping_sub(1)), code.word(index + 1));
            let is_name = code.is_word(index) && before != "." && !matches!(after, "." | ":" | "?" | "<");
            let Some((alias, value)) = (is_name && *fuel > 0).then(|| plain_alias(token.text, site)).flatten() else {
                continue;
            };
            *fuel -= 1;
            let value = open_aliases(value, Site::of(site.model, alias), fuel);
            let (open, close) = if after == "[" { ("(", ")") } else { ("", "") };
            opened.extend([&written[copied..token.start], open, value.trim_start_matches('|').trim(), close]);
            copied = token.end();
        }
        if copied == 0 { written.into() } else { (opened + &written[copied..]).into() }
    })
}

/// An alias without parameters, and its value. One that spells out members is compared as a type of its own.
fn plain_alias<'t>(name: &str, site: Site<'t>) -> Option<(Symbol<'t>, &'t str)> {
    if !name.trim_start_matches('_').starts_with(char::is_uppercase) || site.has_type_parameter(name) {
        return None;
    }
    let answer = site.name(name);
    let [only] = answer.values() else { return None };
    let (alias, value) = only.declaration().and_then(|alias| Some((alias, alias.value()?)))?;
    let is_alias = match alias.definition.kind {
        Kind::Variable => site.dialect().types_are_values,
        kind => kind == Kind::TypeAlias,
    };
    let is_plain = || {
        let is_recursive = mentions(value, alias.name());
        !is_recursive
            && !value.contains('{')
            && matches!(Type::parse(site.language, value), Type::Named(..) | Type::Union(_) | Type::Literal(_))
    };
    (is_alias && alias.definition.generics.is_none() && value.len() < LONGEST && is_plain()).then_some((alias, value))
}

/// What a type stands for, for people.
pub(super) fn meaning(written: &str, site: Site<'_>) -> String {
    if !site.dialect().is_fully_typed() {
        return one_line(site.language, &without_aliases(written, site));
    }
    let spaced = words(written, site).iter().map(Word::text).collect::<Vec<_>>().join(" ");
    regex!(r" ?([<(\[&*]) | ([>)\],])").replace_all(&spaced, "$1$2").into_owned()
}
