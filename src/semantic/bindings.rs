//! The lines of one file at which a name may rightly be cited.

use super::answer::Answer;
use super::model::Model;
use super::name::{Name, declared_as};
use super::symbol::Symbol;
use crate::base::limits;
use crate::base::text::{is_identifier, is_word_char, mentions};
use crate::source::SourceFile;
use crate::syntax::{Definition, Kind, Outline, Target};

/// The places in one file that bind a name.
pub(crate) struct Bindings<'t> {
    pub(crate) file: &'t SourceFile,
    /// Declarations, imports and export-list items, and the declarations that those rename.
    pub(crate) definitions: Vec<&'t Definition>,
    /// The star imports that supply the name, where nothing else binds it.
    star_lines: Vec<u32>,
    /// Right too, but never where a fix goes.
    tolerated: Vec<&'t Definition>,
    kinds: &'static [Kind],
}

impl<'t> Bindings<'t> {
    pub(crate) fn find(model: &'t Model<'t>, file: &'t SourceFile, outline: &'t Outline, name: &Name<'_>) -> Self {
        let mut found = Self::of(file, name.definitions(file, outline), name);
        let in_file = |answer: Answer<'t>| -> Vec<_> {
            answer
                .declarations()
                .filter(|symbol| std::ptr::eq(symbol.file, file))
                .map(|symbol| symbol.definition)
                .collect()
        };
        if let (true, Some(owner)) = (found.definitions.is_empty(), name.qualifier.last()) {
            found.definitions = in_file(model.member(&declared_as(model, file, outline, owner), name.last));
        }
        for definition in found.definitions.clone() {
            // Only a local name or an alias can lead back into this file, so no other file is read for this.
            let is_local = matches!(definition.target, Some(Target::Local(_)));
            if is_local || definition.kind == Kind::Variable && definition.target.is_none() {
                let followed = in_file(model.follow([Symbol { file, definition }]));
                let renamed = followed.into_iter().filter(|original| original.name != name.last);
                if is_local { found.definitions.extend(renamed) } else { found.tolerated.extend(renamed) }
            }
        }
        found.definitions.sort_by_key(|definition| definition.line);
        if found.definitions.iter().all(|definition| !definition.kind.is_declaration()) || !name.qualifier.is_empty() {
            found.tolerated.extend(name.members(outline).into_iter().chain(name.top_level(file, outline)));
        }
        let namesakes = outline.named(name.last).take(limits::NAMESAKES).chain(name.on_claimed_line(outline));
        let goes_by_name = |&definition: &&'t Definition| {
            let symbol = Symbol { file, definition };
            symbol.semantics().goes_by(symbol, name)
        };
        found.tolerated.extend(namesakes.filter(goes_by_name));
        if found.definitions.is_empty() && name.fits_module(file) {
            let stars = model.stars_for(file, outline, name.last).into_iter().filter(|star| star.exported);
            let supplies = |star: &&'t _| {
                let brought = model.lookup().through_star(file, star, name.last);
                brought.declaration().is_some() || brought.origin().is_some()
            };
            found.star_lines = stars.filter(supplies).map(|star| star.line).collect();
        }
        found
    }

    pub(crate) fn of(file: &'t SourceFile, definitions: Vec<&'t Definition>, name: &Name<'_>) -> Self {
        Self { file, definitions, star_lines: Vec::new(), tolerated: Vec::new(), kinds: name.export_type.kinds() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.definitions.is_empty() && self.star_lines.is_empty()
    }

    pub(crate) fn lines(&self) -> Vec<u32> {
        let mut lines: Vec<_> =
            self.definitions.iter().map(|definition| definition.line).chain(self.star_lines.iter().copied()).collect();
        lines.dedup();
        lines
    }

    pub(crate) fn at(&self, line: u32) -> impl Iterator<Item = &'t Definition> {
        self.definitions.iter().chain(&self.tolerated).copied().filter(move |definition| definition.line == line)
    }

    pub(crate) fn accepts(&self, name: &Name<'_>, line: u32) -> bool {
        self.at(line).next().is_some()
            || self.star_lines.contains(&line)
            || self.assigns_attribute(name, line)
            || self.is_passed_on(name, line)
    }

    /// Whether `line` exports the name in a way that binds nothing, or declares what an assignment passes on.
    fn is_passed_on(&self, name: &Name<'_>, line: u32) -> bool {
        let code = self.file.text().line(line).trim_start();
        let openers = ["export default ", "export = ", "module.exports = "];
        let is_export =
            openers.iter().any(|opener| code.starts_with(opener)) && !code.contains("function") && !code.contains("=>");
        // The declaration may be in a wrapper's body, where the outline does not reach.
        let passes_on = |symbol: Symbol<'_>| match symbol.value() {
            Some(value) if is_identifier(value) => declares(code, value),
            Some(value) if symbol.name() == "default" => {
                value.trim_end_matches(')').rsplit('(').next().is_some_and(|inner| declares(code, inner))
            }
            Some(value) => {
                value.starts_with('(') && value.ends_with(')') && self.encloses(line) && declares(code, symbol.name())
            }
            None => {
                symbol.definition.kind == Kind::Variable
                    && symbol.definition.exported
                    && symbol.semantics().may_wrap_exports(self.file)
                    && declares(code, symbol.name())
            }
        };
        is_export && !self.is_empty() && mentions(code, name.last) || self.symbols().any(passes_on)
    }

    fn symbols(&self) -> impl Iterator<Item = Symbol<'t>> {
        self.definitions.iter().map(|definition| Symbol { file: self.file, definition })
    }

    /// `self.name = …`, `this.name = …` or a constructor's `public name`, inside the owner.
    fn assigns_attribute(&self, name: &Name<'_>, line: u32) -> bool {
        let (Some(owner), Ok(outline)) = (name.qualifier.last(), self.file.outline()) else { return false };
        let (text, span) = (self.file.text(), self.file.text().line_span(line));
        let assigns = |at: usize| {
            let (before, after) =
                (text.slice(&(span.start..at)), text.slice(&(at + name.last.len()..span.end)).trim_start());
            let is_attribute = matches!(before.trim_start(), "self." | "this.")
                || ["public ", "readonly "].iter().any(|modifier| before.ends_with(modifier));
            is_attribute && after.starts_with([':', '=']) && !after.starts_with("==")
        };
        text.find_word(name.last, span.clone()).any(assigns)
            && outline.named(owner).any(|class| class.span.contains(&span.start))
    }

    /// Whether `line` lies in one of the definitions.
    pub(crate) fn encloses(&self, line: u32) -> bool {
        let span = self.file.text().line_span(line);
        self.definitions
            .iter()
            .chain(&self.tolerated)
            .any(|definition| definition.span.start < span.end && span.start < definition.span.end)
    }

    /// The one line that a fix takes: a declaration, then the claimed kind, then the first overload.
    pub(crate) fn best_line(&self) -> Option<u32> {
        let is_of_sole_class = |member: &Definition| {
            member.owner_kind == Some(Kind::Class) && self.definitions.iter().all(|other| other.owner == member.owner)
        };
        let preferences: [&dyn Fn(&Definition) -> bool; 4] = [
            &|definition| !definition.is_file_module(),
            &|definition| definition.kind.is_declaration(),
            &|definition| self.kinds.contains(&definition.kind),
            &is_of_sole_class,
        ];
        let mut left = self.definitions.clone();
        for prefers in preferences {
            if left.iter().any(|definition| prefers(definition)) {
                left.retain(|definition| prefers(definition));
            }
        }
        let Some((last, earlier)) = left.split_last() else {
            return Some(*self.star_lines.first()?).filter(|_| self.star_lines.len() == 1);
        };
        let is_overload =
            |earlier: &&Definition| earlier.is_stub && last.kind == Kind::Function && earlier.owner == last.owner;
        (earlier.iter().all(is_overload) || left[0].line == last.line).then(|| left[0].line)
    }

    /// What the name stands for, with imports and aliases followed.
    pub(crate) fn answer(&self, model: &'t Model<'t>, name: &Name<'_>, cited_line: Option<u32>) -> Answer<'t> {
        let symbol = |definition| Symbol { file: self.file, definition };
        // A bare name may be a member of several types; the cited line tells which.
        let cited = cited_line.and_then(|line| self.at(line).next());
        // Where a field or a macro may share a function's name, it is not that function.
        let stands_alone = |cited: &'t Definition| {
            symbol(cited).dialect().kinds_share_names && matches!(cited.kind, Kind::Variable | Kind::Macro)
        };
        let answer = match (cited, self.file.outline()) {
            (Some(cited), _) if stands_alone(cited) => model.follow([symbol(cited)]),
            (Some(cited), Ok(outline)) => {
                // An entry that cites a function describes it, whatever else may take its name.
                let is_meant = |other: &&Definition| cited.kind != Kind::Function || other.kind == Kind::Function;
                let overloads = outline.member(&cited.owner, &cited.name).filter(is_meant);
                // Only so many namesakes are followed, and the cited one must be among them.
                let is_late = overloads.clone().nth(limits::NAMESAKES - 1).is_some_and(|last| last.line < cited.line);
                model.follow(is_late.then_some(cited).into_iter().chain(overloads).map(symbol))
            }
            _ if self.definitions.is_empty() => model.export(self.file, name.last),
            _ => model.follow(self.symbols()),
        };
        answer.preferring_functions()
    }
}

/// Whether a line of code opens a declaration of `name`.
fn declares(code: &str, name: &str) -> bool {
    let (keyword, rest) = code.trim_start_matches("async ").split_once(' ').unwrap_or_default();
    matches!(keyword, "function" | "class" | "const" | "var" | "def")
        && is_identifier(name)
        && rest.strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_word_char))
}
