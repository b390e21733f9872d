//! The lines of one file at which a name may rightly be cited.

use std::collections::BTreeSet;

use super::modules::rust::is_file_module;
use super::resolve::{Meaning, Resolver, Symbol, stars_for};
use crate::base::limits;
use crate::base::text::{is_identifier, is_word_char, mentions};
use crate::source::{SourceFile, Tree, path};
use crate::syntax::{Definition, Kind, Language, Outline, Target};

/// An export's name, taken apart: `App.update`, `Kiln::fire`, `(*Kiln).Fire`.
#[derive(Clone, Debug)]
pub(crate) struct Name<'a> {
    pub(crate) qualifier: Vec<&'a str>,
    pub(crate) last: &'a str,
    /// The kinds that the claimed `export_type` stands for.
    kinds: &'static [Kind],
    is_member: bool,
    /// Names of the library, which may qualify any of its exports.
    libraries: &'a [&'a str],
    /// The line that is said to define it.
    line: Option<u32>,
}

impl<'a> Name<'a> {
    /// `None` for a label that no code could bind, such as `8-step-activation`.
    pub(crate) fn parse(spelling: &'a str) -> Option<Self> {
        let parts = spelling.trim().trim_end_matches("()").split(['.', ':']).filter(|part| !part.is_empty());
        let bare = |part: &'a str| {
            let name = part.split(['<', '[']).next().unwrap_or(part).trim_matches(['(', ')', '*', '!', '@']);
            name.trim_start_matches("r#")
        };
        let mut qualifier: Vec<_> = parts.map(bare).filter(|part| *part != "prototype").collect();
        let last = qualifier.pop().filter(|last| is_identifier(last.trim_start_matches('#')))?;
        Some(Self { qualifier, last, kinds: &[], is_member: false, libraries: &[], line: None })
    }

    pub(crate) fn of_type(self, export_type: Option<&str>) -> Self {
        let export_type = export_type.unwrap_or_default().to_ascii_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| export_type.contains(word));
        let kinds: &[Kind] = match () {
            () if has(&["function", "method", "decorator", "hook", "fn"]) => &[Kind::Function],
            () if has(&["class", "enum", "struct"]) => &[Kind::Class, Kind::Enum],
            () if has(&["interface", "trait"]) => &[Kind::Interface],
            () if has(&["type"]) => &[Kind::TypeAlias],
            () if has(&["const", "var", "static"]) => &[Kind::Variable],
            () if has(&["macro"]) => &[Kind::Macro],
            () if has(&["namespace"]) => &[Kind::Namespace],
            () => &[],
        };
        Self { kinds, is_member: has(&["method", "property", "field", "attribute"]), ..self }
    }

    pub(crate) fn in_library(self, libraries: &'a [&'a str]) -> Self {
        Self { libraries, ..self }
    }

    pub(crate) fn on_line(self, line: Option<u32>) -> Self {
        Self { line, ..self }
    }

    pub(crate) fn renamed(&self, last: &'a str) -> Self {
        Self { last, ..self.clone() }
    }

    /// The name that a bookkeeping twin stands for: `X` for `X_def`, `X_exact` and `a11y_X`.
    pub(crate) fn twin_base(name: &str) -> Option<&str> {
        (name.strip_suffix("_def").or_else(|| name.strip_suffix("_exact")).or_else(|| name.strip_prefix("a11y_")))
            .filter(|base| !base.is_empty())
    }

    /// Whether the qualifier names the owner of `definition`, for as far as both go.
    fn fits_owner(&self, definition: &Definition) -> bool {
        !definition.owner.is_empty()
            && self.qualifier.iter().rev().zip(definition.owner.rsplit('.')).all(|(a, b)| *a == b)
    }

    /// Whether the qualifier, if any, is a module path of `file` or the library itself.
    fn fits_module(&self, file: &SourceFile) -> bool {
        let same = |a: &str, b: &str| a.replace('-', "_") == b.replace('-', "_");
        let package = file.outline().ok().and_then(|it| it.package.as_deref());
        self.qualifier.last().is_none_or(|module| {
            file.path
                .split(['/', '.'])
                .chain(self.libraries.iter().copied())
                .chain(["crate", "exports"])
                .chain(package)
                .any(|part| same(part, module))
        })
    }

    /// The definitions of this name in `outline`, the outline of `file`.
    pub(crate) fn definitions<'t>(&self, file: &SourceFile, outline: &'t Outline) -> Vec<&'t Definition> {
        let (members, top) = (|| self.members(outline), || self.top_level(file, outline));
        let wants_member = self.is_member || !self.qualifier.is_empty();
        let first = if wants_member { members() } else { top() };
        if !first.is_empty() {
            first
        } else if wants_member {
            top()
        } else {
            members()
        }
    }

    fn members<'t>(&self, outline: &'t Outline) -> Vec<&'t Definition> {
        match self.qualifier.last() {
            Some(owner) => self.among(outline, outline.named_in(owner, self.last), |it| self.fits_owner(it)),
            None => self.among(outline, outline.named(self.last), |it| self.fits_owner(it)),
        }
    }

    fn top_level<'t>(&self, file: &SourceFile, outline: &'t Outline) -> Vec<&'t Definition> {
        self.among(outline, outline.member("", self.last), |it| it.owner.is_empty() && self.fits_module(file))
    }

    /// The `namesakes` that fit. Of a crowd, it is the first ones and the one on the claimed line.
    fn among<'t>(
        &self,
        outline: &'t Outline,
        namesakes: impl Iterator<Item = &'t Definition>,
        fits: impl Fn(&Definition) -> bool,
    ) -> Vec<&'t Definition> {
        let mut found: Vec<_> = namesakes.filter(|it| fits(it)).take(limits::NAMESAKES).collect();
        let last_of_crowd = found.get(limits::NAMESAKES - 1);
        if last_of_crowd.is_some_and(|last| Some(last.line) < self.line) {
            found.extend(self.on_claimed_line(outline).find(|it| fits(it)));
        }
        found
    }

    fn on_claimed_line<'t>(&self, outline: &'t Outline) -> impl Iterator<Item = &'t Definition> {
        self.line.into_iter().flat_map(|line| outline.on_line(line)).filter(|it| it.name == self.last)
    }

    /// Whether this is a name that Rust's docs use for `definition`, though it does not spell its owner.
    fn may_mean_in_rust(&self, file: &SourceFile, outline: &Outline, definition: &Definition) -> bool {
        let implements = |interface: &str| {
            let block = outline.implementation_at(definition.span.start);
            block.and_then(|it| it.interface.as_ref()).is_some_and(|it| mentions(file.slice(it), interface))
        };
        let is_overshadowed = || outline.member("", self.last).all(|it| it.target.is_some());
        definition.owner_kind == Some(Kind::Namespace) && definition.exported && self.fits_module(file)
            || self.qualifier.last().map_or_else(is_overshadowed, |owner| implements(owner))
    }

    /// Whether `file` declares the type that qualifies this name.
    pub(crate) fn has_owner_in(&self, file: &SourceFile) -> bool {
        let Some((owner, outline)) = self.qualifier.last().zip(file.outline().ok()) else { return false };
        let has_methods =
            || file.language.is_some_and(Language::is_compiled) && outline.members(owner).next().is_some();
        outline.named(owner).any(|it| it.kind.is_type()) || has_methods()
    }

    /// [`Self::may_be_supplied`] in Rust and Go, where a name that another file of the package declares is that file's.
    fn may_be_generated_or_promoted<'t>(&self, tree: &'t Tree, file: &'t SourceFile, outline: &'t Outline) -> bool {
        let owners = match self.qualifier.last() {
            Some(&owner) => BTreeSet::from([owner]),
            None if self.is_member => {
                let types = outline.definitions.iter().filter(|it| it.kind.is_type()).map(|it| it.name.as_str());
                let methods = outline.definitions.iter().filter(|it| it.owner_kind == Some(Kind::Class));
                types.chain(methods.map(|it| it.owner.as_str())).collect()
            }
            None => BTreeSet::new(),
        };
        owners.into_iter().any(|owner| self.may_be_promoted(tree, file, owner))
            || file.language == Some(Language::Rust) && Resolver::new(tree).rust_may_supply(file, outline, self.last)
    }

    /// Whether the type that `file` calls `owner` may have this member without declaring it.
    fn may_be_promoted<'t>(&self, tree: &'t Tree, file: &'t SourceFile, owner: &str) -> bool {
        let mut resolver = Resolver::new(tree);
        let declared = resolver.name(file, "", owner);
        if !declared.is_found() {
            let is_module = !self.qualifier.is_empty() && self.fits_module(file);
            return !is_module && file.text().spells(owner);
        }
        let member = resolver.member(&declared, self.last);
        let is_anothers =
            |it: &Symbol<'_>| it.definition.owner_kind.is_some() && !mentions(&it.definition.owner, owner);
        member.uncertain || member.symbols.iter().any(is_anothers)
    }

    /// Whether `file` could give this name without defining it: by a star import, a base class, `__getattr__`…
    pub(crate) fn may_be_supplied<'t>(&self, tree: &'t Tree, file: &'t SourceFile) -> bool {
        let Ok(outline) = file.outline() else { return true };
        if file.language.is_some_and(Language::is_compiled) {
            return self.may_be_generated_or_promoted(tree, file, outline);
        }
        let mut resolver = Resolver::new(tree);
        let owner = match self.qualifier.last() {
            Some(owner) => resolver.follow_all(file, outline.named(owner)),
            None if self.is_member => {
                resolver.follow_all(file, outline.definitions.iter().filter(|it| it.kind.is_type()))
            }
            None => Meaning::default(),
        };
        // Whoever imports a default export names it, most often after the file.
        let plain = |text: &str| text.replace(['-', '_'], "").to_lowercase();
        let is_own_name = [path::stem(&file.path), path::file_name(path::parent(&file.path))]
            .iter()
            .chain(self.libraries)
            .any(|part| plain(part) == plain(self.last));
        is_own_name
            || !resolver.export(file, self.last).is_absent()
            || !resolver.member(&owner, self.last).is_absent()
            || !owner.is_found()
                && self.qualifier.last().is_some_and(|it| !self.fits_module(file) && file.text().spells(it))
    }
}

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
    pub(crate) fn find(tree: &'t Tree, file: &'t SourceFile, outline: &'t Outline, name: &Name<'_>) -> Self {
        let mut resolver = Resolver::new(tree);
        let mut found = Self::of(file, name.definitions(file, outline), name);
        let in_file = |meaning: Meaning<'t>| {
            meaning.symbols.into_iter().filter(|it| std::ptr::eq(it.file, file)).map(|it| it.definition)
        };
        if let (true, Some(owner)) = (found.definitions.is_empty(), name.qualifier.last()) {
            let owner = resolver.follow_all(file, outline.named(owner));
            found.definitions.extend(in_file(resolver.member(&owner, name.last)));
        }
        for definition in found.definitions.clone() {
            // Only a local name or an alias can lead back into this file, so no other file is read for this.
            let is_local = matches!(definition.target, Some(Target::Local(_)));
            if is_local || definition.kind == Kind::Variable && definition.target.is_none() {
                let renamed = in_file(resolver.follow(Symbol { file, definition })).filter(|it| it.name != name.last);
                if is_local { found.definitions.extend(renamed) } else { found.tolerated.extend(renamed) }
            }
        }
        found.definitions.sort_by_key(|it| it.line);
        if found.definitions.iter().all(|it| !it.kind.is_declaration()) || !name.qualifier.is_empty() {
            found.tolerated.extend(name.members(outline).into_iter().chain(name.top_level(file, outline)));
        }
        if file.language == Some(Language::Rust) {
            let namesakes = outline.named(name.last).take(limits::NAMESAKES).chain(name.on_claimed_line(outline));
            found.tolerated.extend(namesakes.filter(|it| name.may_mean_in_rust(file, outline, it)));
        }
        if found.definitions.is_empty() && name.fits_module(file) {
            let is_compiled = file.language.is_some_and(Language::is_compiled);
            let stars =
                stars_for(tree, file, outline, name.last).into_iter().filter(|star| star.exported || !is_compiled);
            let supplies = |star: &&'t _| {
                let meaning = resolver.through_star(file, star, name.last);
                !meaning.symbols.is_empty() || meaning.external.is_some()
            };
            found.star_lines = stars.filter(supplies).map(|star| star.line).collect();
        }
        found
    }

    pub(crate) fn of(file: &'t SourceFile, definitions: Vec<&'t Definition>, name: &Name<'_>) -> Self {
        Self { file, definitions, star_lines: Vec::new(), tolerated: Vec::new(), kinds: name.kinds }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.definitions.is_empty() && self.star_lines.is_empty()
    }

    pub(crate) fn lines(&self) -> Vec<u32> {
        let mut lines: Vec<_> =
            self.definitions.iter().map(|it| it.line).chain(self.star_lines.iter().copied()).collect();
        lines.dedup();
        lines
    }

    pub(crate) fn at(&self, line: u32) -> impl Iterator<Item = &'t Definition> {
        self.definitions.iter().chain(&self.tolerated).copied().filter(move |it| it.line == line)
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
        let exports = ["export default ", "export = ", "module.exports = "];
        let is_export =
            exports.iter().any(|it| code.starts_with(it)) && !code.contains("function") && !code.contains("=>");
        // The declaration may be in a wrapper's body, where the outline does not reach.
        let passes_on = |it: &Definition| match it.value.as_ref().map(|span| self.file.slice(span)) {
            Some(value) if is_identifier(value) => declares(code, value),
            Some(value) if it.name == "default" => {
                value.trim_end_matches(')').rsplit('(').next().is_some_and(|inner| declares(code, inner))
            }
            Some(value) => {
                value.starts_with('(') && value.ends_with(')') && self.encloses(line) && declares(code, &it.name)
            }
            None => {
                it.kind == Kind::Variable
                    && it.exported
                    && self.file.language == Some(Language::JavaScript)
                    && declares(code, &it.name)
            }
        };
        is_export && !self.is_empty() && mentions(code, name.last) || self.definitions.iter().any(|it| passes_on(it))
    }

    /// `self.name = …`, `this.name = …` or a constructor's `public name`, inside the owner.
    fn assigns_attribute(&self, name: &Name<'_>, line: u32) -> bool {
        let (Some(owner), Ok(outline)) = (name.qualifier.last(), self.file.outline()) else { return false };
        let (text, span) = (self.file.text(), self.file.text().line_span(line));
        let assigns = |at: usize| {
            let (before, after) =
                (text.slice(&(span.start..at)), text.slice(&(at + name.last.len()..span.end)).trim_start());
            let is_attribute = matches!(before.trim_start(), "self." | "this.")
                || ["public ", "readonly "].iter().any(|it| before.ends_with(it));
            is_attribute && after.starts_with([':', '=']) && !after.starts_with("==")
        };
        text.find_word(name.last, span.clone()).any(assigns)
            && outline.named(owner).any(|it| it.span.contains(&span.start))
    }

    /// Whether `line` lies in one of the definitions.
    pub(crate) fn encloses(&self, line: u32) -> bool {
        let span = self.file.text().line_span(line);
        self.definitions.iter().chain(&self.tolerated).any(|it| it.span.start < span.end && span.start < it.span.end)
    }

    /// The one line that a fix takes: a declaration, then the claimed kind, then the first overload.
    pub(crate) fn best_line(&self) -> Option<u32> {
        let mut left = self.definitions.clone();
        let preferences: [&dyn Fn(&Definition) -> bool; 4] =
            [&|it| !is_file_module(it), &|it| it.kind.is_declaration(), &|it| self.kinds.contains(&it.kind), &|it| {
                it.owner_kind == Some(Kind::Class) && self.definitions.iter().all(|other| other.owner == it.owner)
            }];
        for prefers in preferences {
            if left.iter().any(|it| prefers(it)) {
                left.retain(|it| prefers(it));
            }
        }
        let Some((last, earlier)) = left.split_last() else {
            return Some(*self.star_lines.first()?).filter(|_| self.star_lines.len() == 1);
        };
        let is_overload = |it: &&Definition| it.is_stub && last.kind == Kind::Function && it.owner == last.owner;
        (earlier.iter().all(is_overload) || left[0].line == last.line).then(|| left[0].line)
    }

    /// What the name stands for, with imports and aliases followed.
    pub(crate) fn meaning(&self, tree: &'t Tree, name: &Name<'_>, cited_line: Option<u32>) -> Meaning<'t> {
        let mut resolver = Resolver::new(tree);
        // A bare name may be a member of several types; the cited line tells which.
        let cited = cited_line.and_then(|line| self.at(line).next());
        let is_rust = self.file.language == Some(Language::Rust);
        let meaning = match (cited, self.file.outline()) {
            // A Rust field or macro is not the function that shares its name.
            (Some(definition), _) if is_rust && matches!(definition.kind, Kind::Variable | Kind::Macro) => {
                resolver.follow(Symbol { file: self.file, definition })
            }
            (Some(cited), Ok(outline)) => {
                // An entry that cites a function describes it, whatever else may take its name.
                let is_meant = |it: &&Definition| cited.kind != Kind::Function || it.kind == Kind::Function;
                let overloads = outline.member(&cited.owner, &cited.name).filter(is_meant);
                // In a crowd, the cited one must not be among those that are left out.
                let is_late = overloads.clone().nth(limits::NAMESAKES - 1).is_some_and(|last| last.line < cited.line);
                resolver.follow_all(self.file, is_late.then_some(cited).into_iter().chain(overloads))
            }
            _ if self.definitions.is_empty() => resolver.export(self.file, name.last),
            _ => resolver.follow_all(self.file, self.definitions.iter().copied()),
        };
        if is_rust { meaning.preferring_functions() } else { meaning }
    }
}

/// Whether a line of code opens a declaration of `name`.
fn declares(code: &str, name: &str) -> bool {
    let (keyword, rest) = code.trim_start_matches("async ").split_once(' ').unwrap_or_default();
    matches!(keyword, "function" | "class" | "const" | "var" | "def")
        && is_identifier(name)
        && rest.strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_word_char))
}
