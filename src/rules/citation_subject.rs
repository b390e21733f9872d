//! Whether a cited place bears out what the citation is about. A line that merely exists proves nothing.

use std::ops::RangeInclusive;

use super::context::Context;
use super::placement::Placement;
use crate::base::text::{Span, mentions};
use crate::semantic::{Bindings, Name, Sightings, Symbol};
use crate::skill::Citation;
use crate::skill::citation::{Heading, Lines, Purpose};
use crate::source::SourceFile;
use crate::syntax::{Definition, Kind, Target};

pub(super) enum Bearing<'a> {
    /// It is on or inside the subject, or spells what the sentence is about.
    BearsOut,
    /// It is cited for a declaration, and defines this other name.
    Defines(&'a Definition),
    /// Nothing ties it to the sentence.
    Exists,
}

/// What one citation is about, as its file has it.
pub(super) struct Subject<'s, 'a> {
    citation: &'a Citation,
    file: &'a SourceFile,
    names: Vec<Name<'a>>,
    /// Where the file binds those names.
    pub(super) bindings: Vec<Bindings<'a>>,
    /// The entries in this file that the citation names.
    entries: &'s [&'s Placement<'a>],
    code_words: Vec<&'a str>,
}

impl<'s, 'a> Subject<'s, 'a> {
    pub(super) fn new(
        context: &'a Context<'a>,
        citation: &'a Citation,
        file: &'a SourceFile,
        entries: &'s [&'s Placement<'a>],
        code_words: &[&'a str],
    ) -> Self {
        let (mut names, mut bindings) = (Vec::new(), Vec::new());
        for name in citation.about().iter().filter_map(|name| Name::parse(name)) {
            let name = name.in_library(&context.libraries);
            let found = file.outline().ok().map(|outline| Bindings::find(&context.model, file, outline, &name));
            let found = found.filter(|found| !found.is_empty());
            // A heading such as "Overview" looks like a name too.
            if found.is_some() || citation.heading != Heading::Plain {
                names.push(name);
            }
            bindings.extend(found);
        }
        // Every import spells the library's name.
        let code_words = code_words.iter().copied().filter(|word| !context.libraries.contains(word)).collect();
        Self { citation, file, names, bindings, entries, code_words }
    }

    /// `is_export` tells whether the skill's map has the subject, and `elsewhere` is what other files bind to its name.
    pub(super) fn bearing(&self, lines: Option<&Lines>, is_export: bool, elsewhere: &[&Sightings<'a>]) -> Bearing<'a> {
        let whole_file = 0..self.file.text().as_str().len();
        let Some(lines) = lines else { return self.by_words(&whole_file) };
        let cited = lines.first.value..=lines.end().max(lines.first.value);
        let span = self.file.text().line_span(*cited.start()).start..self.file.text().line_span(*cited.end()).end;
        let is_declared =
            is_export || self.citation.heading == Heading::Signature || self.declarations().next().is_some();
        let purpose = if is_declared { self.citation.purpose } else { Purpose::Behaviour };
        if self.is_on_subject(&cited, &span) || purpose != Purpose::Declaration && self.spells_a_code_word(&span) {
            return Bearing::BearsOut;
        }
        let rival = self.rival(*cited.start(), purpose).filter(|rival| !self.may_stand_for_subject(rival, elsewhere));
        match rival {
            // `:L1` may mean a file that passes the name on.
            Some(_) if cited == (1..=1) && self.declarations().next().is_none() && self.spells_a_name(&whole_file) => {
                Bearing::BearsOut
            }
            Some(rival) => Bearing::Defines(rival),
            None if cited == (1..=1) => self.by_words(&whole_file),
            None => Bearing::Exists,
        }
    }

    /// Whether `other` is a type that the subject is declared with, as a component is with its props.
    pub(super) fn is_declared_with(&self, other: &Definition) -> bool {
        let is_named_after = |name: &Name<'_>| other.name.starts_with(name.last);
        matches!(other.kind, Kind::Interface | Kind::TypeAlias)
            && (self.declarations().any(|own| mentions(own.code(), &other.name))
                || self.names.iter().any(is_named_after))
    }

    /// Whether the sentence writes code that its subject's definition lacks, so that the definition is no evidence.
    pub(super) fn says_more_than_its_definition(&self) -> bool {
        let is_there = |word: &&str| {
            self.names.iter().any(|name| name.qualifier.contains(word))
                || self.declarations().any(|symbol| mentions(symbol.code(), word))
        };
        self.citation.purpose != Purpose::Declaration && !self.code_words.iter().all(is_there)
    }

    fn all_bindings(&self) -> impl Iterator<Item = &Bindings<'a>> {
        self.bindings.iter().chain(self.entries.iter().filter_map(|placement| placement.bindings.as_ref()))
    }

    fn declarations(&self) -> impl Iterator<Item = Symbol<'a>> {
        let definitions = self.all_bindings().flat_map(|bindings| bindings.definitions.iter().copied());
        definitions
            .filter(|definition| definition.kind.is_declaration())
            .map(|definition| Symbol { file: self.file, definition })
    }

    fn by_words(&self, span: &Span) -> Bearing<'a> {
        let is_bound = self.all_bindings().next().is_some();
        if is_bound || self.spells_a_name(span) || self.spells_a_code_word(span) {
            Bearing::BearsOut
        } else {
            Bearing::Exists
        }
    }

    fn spells_a_name(&self, span: &Span) -> bool {
        self.names.iter().any(|name| self.file.text().spells_in(name.last, span.clone()))
    }

    fn spells_a_code_word(&self, span: &Span) -> bool {
        self.code_words.iter().any(|word| self.file.text().spells_in(word, span.clone()))
    }

    fn is_on_subject(&self, cited: &RangeInclusive<u32>, span: &Span) -> bool {
        let touches = |bindings: &Bindings<'_>| {
            bindings.encloses(*cited.start()) || bindings.lines().iter().any(|line| cited.contains(line))
        };
        // A type's methods may lie outside its own braces.
        let is_in_member = |name: &Name<'_>| {
            let mut members = self.file.outline().into_iter().flat_map(|outline| outline.members(name.last));
            members.any(|member| member.span.start < span.end && span.start < member.span.end)
        };
        self.spells_a_name(span) || self.all_bindings().any(touches) || self.names.iter().any(is_in_member)
    }

    /// The other name that `line` defines, where that contradicts the citation.
    fn rival(&self, line: u32, purpose: Purpose) -> Option<&'a Definition> {
        let ([name], [_]) = (self.names.as_slice(), self.citation.about()) else { return None };
        let outline = self.file.outline().ok().filter(|outline| !outline.damaged && purpose != Purpose::Behaviour)?;
        let rival = outline.on_line(line).iter().find(|definition| definition.kind.is_declaration())?;
        let is_module = self.declarations().next().is_none() && mentions(&self.file.path, name.last);
        let is_used =
            purpose == Purpose::Description && self.declarations().any(|own| mentions(own.code(), &rival.name));
        // A row of a table of props may cite the interface that has them all.
        let has_member = matches!(rival.kind, Kind::Interface | Kind::TypeAlias)
            && outline.member(&rival.name, name.last).next().is_some();
        let is_owner = has_member || name.qualifier.contains(&rival.name.as_str());
        (!is_module && !is_used && !is_owner && !outline.is_in_macro(&rival.span)).then_some(rival)
    }

    /// Whether the subject may be this definition under another name, or be held by it.
    fn may_stand_for_subject(&self, rival: &'a Definition, elsewhere: &[&Sightings<'a>]) -> bool {
        let code = Symbol { file: self.file, definition: rival }.code();
        let is_holder = rival.kind != Kind::Function
            && self.declarations().next().is_none()
            && self.names.iter().any(|name| mentions(code, name.last));
        let is_listed = rival.kind == Kind::Variable && self.names.iter().any(|name| mentions(code, name.last));
        let is_default = self.declarations().next().is_none()
            && self.file.outline().is_ok_and(|outline| {
                outline
                    .named("default")
                    .any(|default| mentions(self.file.slice(&default.span), &rival.name) || default.line == rival.line)
            });
        let here = self.all_bindings().flat_map(|bindings| &bindings.definitions);
        let here = here.map(|definition| Symbol { file: self.file, definition });
        let mut bound = here.chain(elsewhere.iter().flat_map(|sightings| sightings.symbols.iter().copied()));
        is_holder || is_listed || is_default || bound.any(|symbol| is_made_from(symbol, &rival.name))
    }
}

/// `fire = wrap(_fire)`, or `_fire as fire`.
fn is_made_from(symbol: Symbol<'_>, original: &str) -> bool {
    match &symbol.definition.target {
        Some(Target::Item { name, .. } | Target::Local(name)) => name == original,
        _ => symbol.definition.kind == Kind::Variable && symbol.value().is_some_and(|value| mentions(value, original)),
    }
}
