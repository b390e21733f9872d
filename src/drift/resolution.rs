//! Where a name that a file bound at the pin is at the later commit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Commits;
use super::code::{code, has_same_code};
use super::declarations::Declarations;
use crate::base::regex;
use crate::rules::placement::Placement;
use crate::semantic::{Answer, Bindings, Model, Name, Sightings, Symbol, dialect};
use crate::source::{SourceFile, Tree, Unread, path};
use crate::syntax::fingerprint::Mark;
use crate::syntax::{Definition, Kind, Target};

/// A name as one file binds it.
pub(super) struct Binding<'t> {
    pub(super) file: &'t SourceFile,
    pub(super) owner: &'t str,
    pub(super) name: &'t str,
    /// The line that an entry cites for it.
    pub(super) line: u32,
    /// What stands on that line; `None` for a star import.
    pub(super) definition: Option<&'t Definition>,
    pub(super) answer: Answer<'t>,
}

pub(super) enum Resolution<'t> {
    Found(Binding<'t>),
    Renamed(Symbol<'t>),
    Gone(&'static str),
    Unknown(String),
}

fn definitions<'t>(file: &'t SourceFile, owner: &str, name: &str) -> Vec<&'t Definition> {
    file.outline().into_iter().flat_map(|outline| outline.member(owner, name)).collect()
}

/// The declarations that are new where a name was lost, by file, owner and code.
pub(super) struct Newcomers<'t>(FxHashMap<(&'t str, &'t str, Vec<Mark<'t>>), Vec<Symbol<'t>>>);

impl<'t> Newcomers<'t> {
    pub(super) fn beside(lost: &[&Binding<'t>], new_tree: &'t Tree) -> Self {
        let (mut seen, mut by_code) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
        for old in lost.iter().filter(|binding| seen.insert((&binding.file.path, binding.owner))) {
            let Ok(file) = new_tree.file(&old.file.path) else { continue };
            let members = file.outline().into_iter().flat_map(|outline| outline.members(old.owner));
            for definition in members.filter(|definition| definitions(old.file, old.owner, &definition.name).is_empty())
            {
                let symbol = Symbol { file, definition };
                by_code.entry((old.file.path.as_str(), old.owner, code(&symbol))).or_default().push(symbol);
            }
        }
        Self(by_code)
    }

    /// The one that has the code of `lost`.
    fn twin_of(&self, lost: &Binding<'t>) -> Option<Symbol<'t>> {
        // Any two flags or counters have the same code.
        let is_plain = |own: &Symbol<'t>| {
            own.definition.kind == Kind::Variable
                && own.value().is_none()
                && own.annotation().is_some_and(|written| own.dialect().is_scalar(written.text))
        };
        let old = &lost.answer.declaration().filter(|own| !is_plain(own))?;
        let alike = self.0.get(&(lost.file.path.as_str(), lost.owner, code(old)))?;
        let mut twins = alike.iter().copied().filter(|twin| twin.definition.kind == old.definition.kind);
        twins.next().filter(|_| twins.next().is_none())
    }
}

/// What `file` gives for the name: its own, or one that it imports or inherits.
fn look_up<'t>(model: &'t Model<'t>, file: &'t SourceFile, owner: &str, name: &str) -> Answer<'t> {
    let own = Symbol::all_named(file, owner, name);
    match (!own.is_empty()).then(|| model.follow(own)) {
        Some(own) if !own.has_only_macros() => own,
        _ if owner.is_empty() => model.export(file, name),
        _ => model.member(&owner_in(model, file, owner), name),
    }
}

/// What `file` gives for the dotted path of an owner, or only has in scope.
pub(super) fn owner_in<'t>(model: &'t Model<'t>, file: &'t SourceFile, owner: &str) -> Answer<'t> {
    let (outer, last) = owner.rsplit_once('.').unwrap_or(("", owner));
    look_up(model, file, outer, last).or_else(|| model.name(file, outer, last))
}

fn is_test(path: &str) -> bool {
    regex!(r"(^|/)(tests?|__tests__|examples?|fixtures|docs?)/|(^|/)test_|[._](test|spec)\.").is_match(path)
}

impl<'t> Binding<'t> {
    /// What an entry is about at the pin. A wrong line in the map makes no difference.
    pub(super) fn of_entry(commits: &'t Commits<'t>, placement: &Placement<'t>) -> Option<Self> {
        let ((.., file), name, bindings) = (placement.file()?, placement.name.as_ref()?, placement.bindings.as_ref()?);
        let at = |line: u32| Some((line, bindings.at(line).next()?));
        let cited = placement.true_line().and_then(at).or_else(|| at(*bindings.lines().first()?));
        let Some((line, definition)) = cited else {
            let (line, answer) = (*bindings.lines().first()?, look_up(&commits.old_model, file, "", name.last));
            return Some(Self { file, owner: "", name: name.last, line, definition: None, answer });
        };
        // An export may be cited at the declaration that it renames.
        let is_bound_here = !definitions(file, &definition.owner, name.last).is_empty();
        let name = if is_bound_here { name.last } else { &definition.name };
        let meant = commits.old_model.follow([Symbol { file, definition }]);
        let answer = look_up(&commits.old_model, file, &definition.owner, name).in_namespace_of(&meant);
        Some(Self { file, owner: &definition.owner, name, line, definition: Some(definition), answer })
    }

    pub(super) fn at(symbol: Symbol<'t>, answer: Answer<'t>) -> Self {
        let Symbol { file, definition } = symbol;
        let (owner, name, line) = (&*definition.owner, &*definition.name, definition.line);
        Self { file, owner, name, line, definition: Some(definition), answer }
    }

    /// What `file` gives at the later commit for `name`, less the namesakes that cannot stand for this.
    fn now_in(&self, commits: &'t Commits<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
        look_up(&commits.new_model, file, self.owner_in_later(file), name).in_namespace_of(&self.answer)
    }

    /// Users never write the namespace of `export = kiln`, so a later file may have its members at its top.
    fn owner_in_later(&self, file: &SourceFile) -> &'t str {
        let (outermost, rest) = self.owner.split_once('.').unwrap_or((self.owner, ""));
        let was_assigned = self.file.outline().is_ok_and(|it| it.export_assignment.as_deref() == Some(outermost));
        let is_kept = definitions(file, "", outermost).iter().any(|definition| definition.kind == Kind::Namespace);
        let is_of_class = rest.is_empty() && self.definition.is_some_and(|it| it.owner_kind != Some(Kind::Namespace));
        if was_assigned && !is_kept && !is_of_class { rest } else { self.owner }
    }

    /// Whether `new` leads to nothing but such namesakes.
    fn is_mere_namesake(&self, commits: &'t Commits<'t>, new: Symbol<'t>) -> bool {
        let followed = commits.new_model.follow([new]);
        followed.is_found() && !followed.in_namespace_of(&self.answer).is_bound()
    }

    /// Looks in the file that held it. `None` if the other files must be searched.
    pub(super) fn in_same_file(&self, commits: &'t Commits<'t>) -> Option<Resolution<'t>> {
        let unread = |why| Some(Resolution::Unknown(format!("its file cannot be read at the later commit: {why}")));
        let file = match commits.new_tree.file(&self.file.path).and_then(|file| file.outline().map(|_| file)) {
            Ok(file) => file,
            Err(Unread::Missing) => return None,
            Err(why) => return unread(why),
        };
        let answer = self.now_in(commits, file, self.name);
        let mut own = definitions(file, self.owner, self.name);
        own.retain(|&definition| !self.is_mere_namesake(commits, Symbol { file, definition }));
        if own.is_empty() && !answer.is_bound() {
            return None;
        } else if self.is_withheld_in(file, &own) {
            // If it is exported under a new name, an entry point may still pass it on under the old one.
            let is_same_kind = self.definition.is_none_or(|old| own.iter().any(|new| new.kind == old.kind));
            let detail = if is_same_kind { "it is no longer exported" } else { "it is gone" };
            return self.exporting_definitions(file).is_empty().then_some(Resolution::Gone(detail));
        }
        let cites_declaration =
            self.definition.is_some_and(|cited| self.answer.holds(&Symbol { file: self.file, definition: cited }));
        let found = match (self.counterpart(&answer).filter(|_| cites_declaration), self.passed_on_by(file, &own)) {
            // A declaration that now has another name, here or elsewhere, is cited where the old name is bound.
            (Some(symbol), _) if self.definition.is_some_and(|cited| cited.name == symbol.definition.name) => {
                Self::at(symbol, answer)
            }
            (_, Some(definition)) => Self::at(Symbol { file, definition }, answer),
            (_, None) => match (self.star_line(&commits.new_model, file), answer.declaration()) {
                (Some(line), _) => Self { file, line, definition: None, answer, ..*self },
                (None, Some(symbol)) => Self::at(symbol, answer),
                (None, None) => return Some(Resolution::Unknown("it now comes from outside the source".into())),
            },
        };
        Some(Resolution::Found(found))
    }

    /// The new declaration that takes the cited one's place among overloads.
    fn counterpart(&self, new: &Answer<'t>) -> Option<Symbol<'t>> {
        let index = self.answer.declarations().position(|old| old.definition.line == self.line);
        let are_as_many = new.declarations().count() == self.answer.declarations().count();
        new.declarations().nth(index.filter(|_| are_as_many).unwrap_or(0))
    }

    /// The import, alias or export-list item among `own` that takes the cited one's place.
    fn passed_on_by(&self, file: &'t SourceFile, own: &[&'t Definition]) -> Option<&'t Definition> {
        let Some(cited) = self.definition else { return own.first().copied() };
        let (before, after) =
            (definitions(self.file, &cited.owner, &cited.name), definitions(file, &cited.owner, &cited.name));
        let index = before
            .iter()
            .position(|definition| std::ptr::eq(*definition, cited))
            .filter(|_| before.len() == after.len());
        index.map(|index| after[index]).or(own.first().copied())
    }

    fn star_line(&self, model: &'t Model<'t>, file: &'t SourceFile) -> Option<u32> {
        let name = Name::parse(self.name).filter(|_| self.owner.is_empty())?;
        Bindings::find(model, file, file.outline().ok()?, &name).best_line()
    }

    /// The definitions by which `file` lets it out, under whatever name.
    fn exporting_definitions(&self, file: &'t SourceFile) -> Vec<&'t Definition> {
        let exports_it = |definition: &&Definition| {
            definition.owner == self.owner && definition.name == self.name
                || matches!(&definition.target, Some(Target::Local(local)) if local == self.name)
        };
        file.outline()
            .into_iter()
            .flat_map(|outline| &outline.definitions)
            .filter(exports_it)
            .filter(|definition| definition.exported)
            .collect()
    }

    /// Whether `file` still declares it, but lets it out under none of its old names.
    fn is_withheld_in(&self, file: &'t SourceFile, own: &[&Definition]) -> bool {
        let has_lost_its_names = || {
            let (before, after) = (self.exporting_definitions(self.file), self.exporting_definitions(file));
            !before.is_empty() && before.iter().all(|old| after.iter().all(|new| new.name != old.name))
        };
        let is_plain = file.language.is_some_and(|language| dialect(language).enforces_privacy)
            && file.outline().is_ok_and(|outline| !outline.dynamic && !outline.damaged);
        is_plain && !own.is_empty() && own.iter().all(|definition| !definition.exported) && has_lost_its_names()
    }

    /// Settles a name that its file no longer gives, with what the changed files hold.
    pub(super) fn elsewhere(
        &self,
        commits: &'t Commits<'t>,
        entry_points: &[&'t SourceFile],
        sightings: &Sightings<'t>,
        newcomers: &Newcomers<'t>,
    ) -> Resolution<'t> {
        let is_barrel = |symbol: &&Symbol<'t>| {
            symbol.dialect().folder_module == Some(path::stem(&symbol.file.path)) && !is_test(&symbol.file.path)
        };
        let mut barrels =
            entry_points.iter().copied().chain(sightings.symbols.iter().filter(is_barrel).map(|symbol| symbol.file));
        if let Some(found) = barrels.clone().find_map(|barrel| self.behind(commits, barrel)) {
            return found;
        }
        match self.arrivals(commits, sightings).as_slice() {
            [] => {}
            [only] => {
                let answer = self.now_in(commits, only.file, &only.definition.name);
                return Resolution::Found(Self::at(self.counterpart(&answer).unwrap_or(*only), answer));
            }
            [first, second, ..] => {
                let (first, second) = (&first.file.path, &second.file.path);
                return Resolution::Unknown(format!("it has left its file, and may now be in {first} or {second}"));
            }
        }
        let file = commits.new_tree.file(&self.file.path).ok();
        if let Some(renamed) = file.and_then(|file| self.exported_as(file)) {
            match renamed.definition.name.as_str() {
                "default" => Resolution::Gone("it is now only the default export"),
                _ => Resolution::Renamed(renamed),
            }
        } else if file.is_some_and(|file| self.may_be_supplied(commits, file, sightings)) {
            Resolution::Unknown("its file no longer declares it, but may still supply it".into())
        } else if let Some(renamed) = newcomers.twin_of(self) {
            self.still_default(commits, renamed).map_or(Resolution::Renamed(renamed), Resolution::Found)
        } else if let Some(barrel) = barrels.find(|barrel| self.may_be_made_by(commits, barrel)) {
            Resolution::Unknown(format!("it has left its file, but {} may still supply it", barrel.path))
        } else if let Some(blind_spot) = &sightings.blind_spot {
            Resolution::Unknown(format!("it has left its file, but {blind_spot}"))
        } else {
            Resolution::Gone("it is gone")
        }
    }

    /// What `barrel` now gives for the name, if it gave this declaration at the pin.
    fn given_by(&self, commits: &'t Commits<'t>, barrel: &'t SourceFile) -> Option<Answer<'t>> {
        let given = |model: &'t Model<'t>, file| match self.owner {
            "" => model.export(file, self.name),
            owner => look_up(model, file, owner, self.name),
        };
        let before = given(&commits.old_model, commits.old_tree.file(&barrel.path).ok()?);
        let was_ours = before.declarations().any(|symbol| self.answer.holds(&symbol));
        (was_ours && barrel.path != self.file.path)
            .then(|| given(&commits.new_model, barrel).in_namespace_of(&self.answer))
    }

    /// Whether `barrel` passed it on, and may now make it: it makes names, and is new to that or spells this one.
    fn may_be_made_by(&self, commits: &'t Commits<'t>, barrel: &'t SourceFile) -> bool {
        let made_them = |old| commits.old_model.makes_names(old);
        commits.new_model.makes_names(barrel)
            && (barrel.text().spells(self.name) || !commits.old_tree.file(&barrel.path).is_ok_and(made_them))
            && self.given_by(commits, barrel).is_some_and(|answer| answer.doubt().is_some())
    }

    /// Where `barrel` now leads for the name.
    fn behind(&self, commits: &'t Commits<'t>, barrel: &'t SourceFile) -> Option<Resolution<'t>> {
        let answer = self.given_by(commits, barrel)?;
        let Some(symbol) = self.counterpart(&answer) else {
            let is_foreign = self.owner.is_empty() && answer.origin().is_some();
            return is_foreign.then(|| Resolution::Unknown("it now comes from outside the source".into()));
        };
        // A declaration with another name is cited where the old name is bound.
        let alias = definitions(barrel, self.owner, self.name).pop().filter(|_| symbol.definition.name != self.name);
        let cited = alias.map_or(symbol, |definition| Symbol { file: barrel, definition });
        Some(Resolution::Found(Self::at(cited, answer)))
    }

    /// The export under another name, where `file` has no other way to it.
    fn exported_as(&self, file: &'t SourceFile) -> Option<Symbol<'t>> {
        let is_withheld = self.is_withheld_in(file, &definitions(file, self.owner, self.name));
        self.exporting_definitions(file).pop().filter(|_| is_withheld).map(|definition| Symbol { file, definition })
    }

    /// Importers choose their own name for a default export, so its declaration may take another.
    fn still_default(&self, commits: &'t Commits<'t>, renamed: Symbol<'t>) -> Option<Self> {
        let was_default =
            commits.old_model.export(self.file, "default").declarations().any(|it| self.answer.holds(&it));
        let had_no_other_name = self.exporting_definitions(self.file).iter().all(|it| it.name == "default");
        let answer = commits.new_model.export(renamed.file, "default");
        (was_default && had_no_other_name && answer.holds(&renamed)).then(|| Self::at(renamed, answer))
    }

    /// Whether `new` could be used as this was: a value as a value, and a type as a type.
    fn may_become(&self, new: &Symbol<'t>) -> bool {
        let is_only_type = |kind| matches!(kind, Kind::Interface | Kind::TypeAlias);
        let (kind, target) = (new.definition.kind, &new.definition.target);
        let renames = matches!(target, Some(Target::Item { name, .. } | Target::Local(name)) if name != self.name);
        let fits = |old: &Symbol<'t>| match kind {
            Kind::Import => false,
            Kind::Reexport => renames,
            _ => is_only_type(old.definition.kind) == is_only_type(kind),
        };
        self.answer.declarations().any(|old| old.language().family() == new.language().family() && fits(&old))
    }

    /// The declarations that it may have become, one for each file. A namesake that was there at the pin is none.
    fn arrivals(&self, commits: &'t Commits<'t>, sightings: &Sightings<'t>) -> Vec<Symbol<'t>> {
        let is_ours = |file: &SourceFile| self.answer.declarations().any(|own| own.file.path == file.path);
        let was_there = |candidate: &Symbol<'t>| {
            let before =
                commits.old_tree.file(&candidate.file.path).map(|file| definitions(file, self.owner, self.name));
            before.is_ok_and(|all| all.iter().any(|definition| definition.kind.is_declaration()))
        };
        let was_exported = self.definition.is_some_and(|cited| cited.exported);
        let is_twin = |candidate: &Symbol<'t>| self.answer.declarations().any(|old| has_same_code(&old, candidate));
        // Go's packages each have their own `New` and `Connect`.
        let package = |file: &'t SourceFile| file.outline().ok()?.package.as_deref();
        let fits = |candidate: &&Symbol<'t>| {
            (package(candidate.file) == package(self.file) || is_twin(candidate))
                && candidate.definition.owner == self.owner_in_later(candidate.file)
                && (candidate.definition.exported || !was_exported)
                && self.may_become(candidate)
                && !self.is_mere_namesake(commits, **candidate)
                && (is_test(&self.file.path) || !is_test(&candidate.file.path))
                && !is_ours(candidate.file)
                && !was_there(candidate)
        };
        let mut found: Vec<_> = sightings.symbols.iter().filter(fits).copied().collect();
        let is_akin = |candidate: &Symbol<'t>| {
            self.answer.declarations().any(|old| old.definition.kind == candidate.definition.kind)
        };
        let likeness = |candidate: &Symbol<'t>| {
            (is_twin(candidate), is_akin(candidate), candidate.definition.kind.is_declaration())
        };
        let best = found.iter().map(likeness).max();
        found.retain(|candidate| Some(likeness(candidate)) == best);
        found.dedup_by_key(|candidate| &candidate.file.path);
        found
    }

    /// Whether a star import, a base class, a macro or the like could give the name to `file`.
    fn may_be_supplied(&self, commits: &'t Commits<'t>, file: &'t SourceFile, sightings: &Sightings<'t>) -> bool {
        // A hook did not make this name at the pin. It may now only if it is new, or the code spells the name.
        let is_spelled = file.text().spells(self.name) || !sightings.symbols.is_empty() || sightings.doubt.is_some();
        let may_be_made = || {
            is_spelled || self.name_makers(&commits.new_model, file) != self.name_makers(&commits.old_model, self.file)
        };
        match self.definition.filter(|definition| !self.owner.is_empty() && definition.name == self.name) {
            Some(definition) => {
                let (old, new) = (
                    owner_in(&commits.old_model, self.file, self.owner),
                    owner_in(&commits.new_model, file, self.owner),
                );
                let owners = Declarations { models: commits.models(), old, new };
                owners.may_keep(Symbol { file: self.file, definition }, may_be_made)
            }
            None => self.now_in(commits, file, self.name).doubt().is_some_and(|why| why.is_supplier() || may_be_made()),
        }
    }

    /// Whether `file` computes names, and the decorators that it puts on the owner.
    fn name_makers(&self, model: &'t Model<'t>, file: &'t SourceFile) -> (bool, Vec<&'t str>) {
        let (outer, owner) = self.owner.rsplit_once('.').unwrap_or(("", self.owner));
        let decorators = Symbol::all_named(file, outer, owner).into_iter().flat_map(|owner| owner.decorators());
        (model.makes_names(file), decorators.collect())
    }
}
