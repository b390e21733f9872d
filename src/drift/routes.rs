//! What the paths by which users reach an export have become.

use rustc_hash::FxHashMap;

use super::Commits;
use super::change::{ChangeCategory, ChangeType, Difference};
use super::members::member_now;
use super::resolution::{Binding, owner_in};
use crate::semantic::{Answer, Reason, Route, Symbol, SymbolId};
use crate::source::{SourceFile, path};
use crate::syntax::Kind;

impl<'t> Binding<'t> {
    /// The type that it is a member of.
    fn owning_type(&self, commits: &'t Commits<'t>) -> Option<Symbol<'t>> {
        let owner = (!self.owner.is_empty()).then(|| owner_in(&commits.old_model, self.file, self.owner))?;
        owner.declarations().find(|owner| owner.definition.kind.is_type())
    }

    /// Whether it is a member of a type that neither its file nor the package has any more.
    pub(super) fn has_lost_its_type(&self, commits: &'t Commits<'t>) -> bool {
        let is_in_file = |file| owner_in(&commits.new_model, file, self.owner).is_bound();
        self.owning_type(commits).is_some_and(|owner| commits.surfaces()[1].get(owner.name()).is_none())
            && !commits.new_tree.file(&self.file.path).is_ok_and(is_in_file)
    }

    /// The same member of its type, where that has taken another name.
    pub(super) fn in_renamed_type(
        &self,
        commits: &'t Commits<'t>,
        renamed: &FxHashMap<SymbolId, Symbol<'t>>,
    ) -> Option<Self> {
        let owner = *renamed.get(&self.owning_type(commits)?.id())?;
        let member = member_now(commits.models(), self.answer.declaration()?, &owner.into());
        Some(Self::at(member.declaration()?, member))
    }

    /// What users import to get it: itself, or its type.
    pub(super) fn imported(&self, commits: &'t Commits<'t>) -> Option<Symbol<'t>> {
        self.owning_type(commits).or(self.answer.declaration())
    }

    /// Whether the pin keeps it from the docs: by itself, by its type, or by every path to it.
    pub(super) fn is_hidden(&self, commits: &'t Commits<'t>) -> bool {
        let Some(imported) = self.imported(commits) else { return false };
        let mut routes = commits.surfaces()[0].routes.to(imported).peekable();
        imported.definition.is_hidden && self.owning_type(commits).is_some()
            || self.definition.is_some_and(|cited| cited.is_hidden && cited.name == self.name)
            || routes.peek().is_some() && routes.all(|route| route.is_hidden)
    }

    /// A file by which users reached it, and that now takes the name from somewhere out of sight.
    pub(super) fn unseen_route(&self, commits: &'t Commits<'t>) -> Option<&'t SourceFile> {
        let ([old, new], declared) = (commits.surfaces(), self.answer.declaration()?);
        let is_unseen = |route: &&Route<'t>| {
            let file = commits.new_tree.file(&route.file.path).ok().filter(|_| route.scope.is_empty());
            let now = file.map(|file| commits.new_model.export(file, &route.name));
            new.routes.like(route).any(|now| !now.answer.is_found())
                || now.is_some_and(|now| matches!(now.doubt(), Some(Reason::Star(_))))
        };
        old.routes.to(declared).find(is_unseen).map(|route| route.file)
    }

    /// What users now get where they wrote it, whatever has become of its file and its own name.
    pub(super) fn by_route(&self, commits: &'t Commits<'t>) -> Option<Self> {
        let ([old, new], imported) = (commits.surfaces(), self.imported(commits)?);
        let is_alike = |symbol: Symbol<'t>| {
            symbol.definition.kind.is_type() == imported.definition.kind.is_type()
                && symbol.definition.is_macro == imported.definition.is_macro
        };
        let mut later = old.routes.to(imported).flat_map(|route| new.routes.like(route));
        let route = later.find(|route| route.answer.declarations().any(is_alike))?;
        let answer = route.answer.clone().filter(|value| value.declaration().is_some_and(is_alike));
        if self.owning_type(commits).is_some() {
            let member = member_now(commits.models(), self.answer.declaration()?, &commits.new_model.unaliased(answer));
            let reachable =
                member.declarations().find(|own| own.definition.exported || !own.dialect().enforces_privacy)?;
            return Some(Self::at(reachable, member));
        }
        // A declaration with another name is cited where the old name is bound.
        let bound =
            route.file.outline().ok()?.on_line(route.line).iter().find(|definition| definition.name == route.name);
        let declared = answer.declaration().filter(|declared| declared.name() == self.name);
        Some(Self::at(declared.or(bound.map(|definition| Symbol { file: route.file, definition }))?, answer))
    }
}

fn is_value(answer: &Answer<'_>) -> bool {
    answer.declarations().any(|symbol| !matches!(symbol.definition.kind, Kind::Interface | Kind::TypeAlias))
}

/// A declaration that stays is still lost to users who can no longer reach it as they did.
pub(super) fn lost<'t>(commits: &'t Commits<'t>, imported: Symbol<'t>) -> Option<Difference> {
    let [old, new] = commits.surfaces();
    let mut visible = old.routes.to(imported).filter(|route| !route.is_hidden && !new.entry_points.is_empty());
    let all_now = |route: &Route<'t>, is_so: fn(&Route<'t>) -> bool| {
        let mut later = new.routes.like(route);
        later.clone().next().is_some() && later.all(is_so)
    };
    if let Some(route) = visible.clone().find(|route| new.lacks_route(route)) {
        let detail = match route.scope.as_str() {
            "" => format!("{} no longer exports `{}`", commits.old.cited_path(&route.file.path), route.name),
            _ => {
                let place = route.import.as_ref().map(|import| format!(" in {import}")).unwrap_or_default();
                format!("there is no `{}`{place} any more", path::file_name(&route.path()))
            }
        };
        return Some(Difference::new(ChangeType::Removed, ChangeCategory::Export, detail));
    }
    let is_in_doubt = |route: &&Route<'t>| {
        let now = commits.new_tree.file(&route.file.path).map(|file| commits.new_model.export(file, &route.name));
        new.routes.like(route).next().is_none() && now.is_ok_and(|now| !now.is_bound() && now.doubt().is_some())
    };
    if let Some(route) = visible.clone().find(is_in_doubt) {
        let file = commits.old.cited_path(&route.file.path);
        let detail = format!("{file} no longer declares `{}`, but may still supply it", route.name);
        return Some(Difference { is_unproved: true, ..Difference::changed(ChangeCategory::Implementation, detail) });
    }
    let gave_value = |route: &&Route<'t>| !route.is_type_only && is_value(&route.answer);
    if visible.clone().filter(gave_value).any(|route| all_now(route, |now| now.is_type_only)) {
        return Some(Difference::changed(ChangeCategory::Signature, "it is now only a type, and no value"));
    }
    let route = visible.clone().next().filter(|_| visible.all(|route| all_now(route, |now| now.is_hidden)))?;
    // If the declaration itself is hidden, that is reported already.
    let is_itself_hidden =
        new.routes.like(route).flat_map(|now| now.answer.declarations()).any(|own| own.definition.is_hidden);
    let detail = format!("the path `{}` is now hidden from the docs", route.path());
    (!is_itself_hidden).then(|| Difference::new(ChangeType::Deprecated, ChangeCategory::Export, detail))
}
