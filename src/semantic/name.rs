//! The name that a skill gives an export, and the definitions that it may mean.

use std::collections::BTreeSet;

use super::answer::Answer;
use super::export_type::ExportType;
use super::languages::dialect::dialect;
use super::model::Model;
use super::symbol::Symbol;
use crate::base::limits;
use crate::base::text::is_identifier;
use crate::source::{SourceFile, path};
use crate::syntax::{Definition, Kind, Outline};

/// An export's name, taken apart: `App.update`, `Kiln::fire`, `(*Kiln).Fire`.
#[derive(Clone, Debug)]
pub(crate) struct Name<'a> {
    pub(crate) qualifier: Vec<&'a str>,
    pub(crate) last: &'a str,
    pub(super) export_type: ExportType,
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
        Some(Self { qualifier, last, export_type: ExportType::Other, libraries: &[], line: None })
    }

    pub(crate) fn of_type(self, export_type: ExportType) -> Self {
        Self { export_type, ..self }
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
    pub(super) fn fits_module(&self, file: &SourceFile) -> bool {
        let same = |a: &str, b: &str| a.replace('-', "_") == b.replace('-', "_");
        let package = file.outline().ok().and_then(|outline| outline.package.as_deref());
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
        let wants_member = self.export_type.is_member() || !self.qualifier.is_empty();
        let first = if wants_member { members() } else { top() };
        if !first.is_empty() {
            first
        } else if wants_member {
            top()
        } else {
            members()
        }
    }

    pub(super) fn members<'t>(&self, outline: &'t Outline) -> Vec<&'t Definition> {
        match self.qualifier.last() {
            Some(owner) => self.among(outline, outline.named_in(owner, self.last), |member| self.fits_owner(member)),
            None => self.among(outline, outline.named(self.last), |member| self.fits_owner(member)),
        }
    }

    pub(super) fn top_level<'t>(&self, file: &SourceFile, outline: &'t Outline) -> Vec<&'t Definition> {
        self.among(outline, outline.member("", self.last), |definition| {
            definition.owner.is_empty() && self.fits_module(file)
        })
    }

    /// The `namesakes` that fit. Of a crowd, it is the first ones and the one on the claimed line.
    fn among<'t>(
        &self,
        outline: &'t Outline,
        namesakes: impl Iterator<Item = &'t Definition>,
        fits: impl Fn(&Definition) -> bool,
    ) -> Vec<&'t Definition> {
        let mut found: Vec<_> = namesakes.filter(|namesake| fits(namesake)).take(limits::NAMESAKES).collect();
        let last_of_crowd = found.get(limits::NAMESAKES - 1);
        if last_of_crowd.is_some_and(|last| Some(last.line) < self.line) {
            found.extend(self.on_claimed_line(outline).find(|namesake| fits(namesake)));
        }
        found
    }

    pub(super) fn on_claimed_line<'t>(&self, outline: &'t Outline) -> impl Iterator<Item = &'t Definition> {
        self.line.into_iter().flat_map(|line| outline.on_line(line)).filter(|definition| definition.name == self.last)
    }

    /// Whether `file` declares the type that qualifies this name.
    pub(crate) fn has_owner_in(&self, file: &SourceFile) -> bool {
        let Some((owner, outline)) = self.qualifier.last().zip(file.outline().ok()) else { return false };
        let has_methods = || spreads_over_files(file) && outline.members(owner).next().is_some();
        outline.named(owner).any(|definition| definition.kind.is_type()) || has_methods()
    }

    /// Whether `file` could give this name without defining it: by a star import, a base class, `__getattr__`…
    pub(crate) fn may_be_supplied<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile) -> bool {
        let Ok(outline) = file.outline() else { return true };
        let owners = match self.qualifier.last() {
            Some(&owner) => BTreeSet::from([owner]),
            None if self.export_type.is_member() => {
                let types = outline.definitions.iter().filter(|definition| definition.kind.is_type());
                let methods = outline.definitions.iter().filter(|member| member.owner_kind == Some(Kind::Class));
                types.map(|class| class.name.as_str()).chain(methods.map(|method| method.owner.as_str())).collect()
            }
            None => BTreeSet::new(),
        };
        self.may_be_exported(model, file, outline)
            || owners.into_iter().any(|owner| self.may_be_member_of(model, file, outline, owner))
    }

    fn may_be_exported<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile, outline: &Outline) -> bool {
        let exported = model.export(file, self.last);
        if spreads_over_files(file) {
            // What another file of the package declares is that file's, unless this one passes it on.
            return exported.doubt().is_some() || exported.is_found() && outline.stars.iter().any(|star| star.exported);
        }
        // Whoever imports a default export names it, most often after the file.
        let plain = |text: &str| text.replace(['-', '_'], "").to_lowercase();
        let own_names = [path::stem(&file.path), path::file_name(path::parent(&file.path))];
        !exported.is_absent() || own_names.iter().chain(self.libraries).any(|own| plain(own) == plain(self.last))
    }

    /// Whether what `file` calls `owner` may have this member, though `file` does not declare that.
    fn may_be_member_of<'t>(
        &self,
        model: &'t Model<'t>,
        file: &'t SourceFile,
        outline: &'t Outline,
        owner: &str,
    ) -> bool {
        let declared = declared_as(model, file, outline, owner);
        if !declared.is_bound() {
            let is_module = !self.qualifier.is_empty() && self.fits_module(file);
            return !is_module && file.text().spells(owner);
        }
        let member = model.member(&declared, self.last);
        // A method that its type declares in another file is cited in the wrong file.
        let is_inherited = |found: Symbol<'_>| {
            let its_owner = found.definition.owner.rsplit('.').next();
            found.definition.owner_kind.is_some() && its_owner != Some(owner)
        };
        member.doubt().is_some()
            || member.declarations().any(is_inherited)
            || member.is_found() && !spreads_over_files(file)
    }
}

fn spreads_over_files(file: &SourceFile) -> bool {
    file.language.is_some_and(|language| dialect(language).spreads_over_files)
}

/// What `file` calls `owner`: its definitions of that name at any depth, or else what is in scope.
pub(super) fn declared_as<'t>(
    model: &'t Model<'t>,
    file: &'t SourceFile,
    outline: &'t Outline,
    owner: &str,
) -> Answer<'t> {
    let defined = model.follow(outline.named(owner).map(|definition| Symbol { file, definition }));
    if defined.is_absent() && spreads_over_files(file) { model.name(file, "", owner) } else { defined }
}

/// What the checks of citations ask of a language.
pub(crate) trait Citations {
    /// Whether docs use `name` for `symbol`, though it does not spell the owner.
    fn goes_by(&self, _symbol: Symbol<'_>, _name: &Name<'_>) -> bool {
        false
    }

    /// Whether `file` may declare its exports inside a wrapper function, where no outline reaches.
    fn may_wrap_exports(&self, _file: &SourceFile) -> bool {
        false
    }

    /// Whether a trimmed line opens a group of declarations.
    fn opens_group(&self, _line: &str) -> bool {
        false
    }
}
