//! Where a name that a file bound at the pin is at the later commit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Commits;
use super::bases;
use super::declarations::{code, has_same_code};
use crate::api::{Bindings, Meaning, Name, Resolver, Sightings, Symbol};
use crate::base::regex;
use crate::rules::placement::Placement;
use crate::source::{SourceFile, Tree, Unread, path};
use crate::syntax::fingerprint::Mark;
use crate::syntax::{Definition, Kind, Language, Target};

/// A name as one file binds it.
pub(super) struct Binding<'t> {
    pub(super) file: &'t SourceFile,
    pub(super) owner: &'t str,
    pub(super) name: &'t str,
    /// The line that an entry cites for it.
    pub(super) line: u32,
    /// What stands on that line; `None` for a star import.
    pub(super) definition: Option<&'t Definition>,
    pub(super) meaning: Meaning<'t>,
}

pub(super) enum Whereabouts<'t> {
    Found(Binding<'t>),
    Renamed(Symbol<'t>),
    Gone(&'static str),
    Unknown(String),
}

fn definitions<'t>(file: &'t SourceFile, owner: &str, name: &str) -> Vec<&'t Definition> {
    file.outline().into_iter().flat_map(|it| it.member(owner, name)).collect()
}

/// The declarations that are new where a name was lost, by file, owner and code.
pub(super) struct Newcomers<'t>(FxHashMap<(&'t str, &'t str, Vec<Mark<'t>>), Vec<Symbol<'t>>>);

impl<'t> Newcomers<'t> {
    pub(super) fn beside(lost: &[&Binding<'t>], new_tree: &'t Tree) -> Self {
        let (mut seen, mut by_code) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
        for old in lost.iter().filter(|it| seen.insert((&it.file.path, it.owner))) {
            let Ok(file) = new_tree.file(&old.file.path) else { continue };
            let members = file.outline().into_iter().flat_map(|it| it.members(old.owner));
            for definition in members.filter(|it| definitions(old.file, old.owner, &it.name).is_empty()) {
                let symbol = Symbol { file, definition };
                by_code.entry((old.file.path.as_str(), old.owner, code(&symbol))).or_default().push(symbol);
            }
        }
        Self(by_code)
    }

    /// The one that has the code of `lost`.
    fn twin_of(&self, lost: &Binding<'t>) -> Option<Symbol<'t>> {
        let old = lost.meaning.symbols.first()?;
        let alike = self.0.get(&(lost.file.path.as_str(), lost.owner, code(old)))?;
        let mut twins = alike.iter().copied().filter(|it| it.definition.kind == old.definition.kind);
        twins.next().filter(|_| twins.next().is_none())
    }
}

/// What `file` gives for the name: its own, or one that it imports or inherits.
fn look_up<'t>(tree: &'t Tree, file: &'t SourceFile, owner: &str, name: &str) -> Meaning<'t> {
    let (mut resolver, own) = (Resolver::new(tree), definitions(file, owner, name));
    if !own.is_empty() {
        resolver.follow_all(file, own.into_iter())
    } else if owner.is_empty() {
        resolver.export(file, name)
    } else {
        let (outer, last) = owner.rsplit_once('.').unwrap_or(("", owner));
        resolver.member(&look_up(tree, file, outer, last), name)
    }
}

fn is_test(path: &str) -> bool {
    regex!(r"(^|/)(tests?|__tests__|examples?|fixtures|docs?)/|(^|/)test_|[._](test|spec)\.").is_match(path)
}

impl<'t> Binding<'t> {
    /// What an entry is about at the pin. A wrong line in the map makes no difference.
    pub(super) fn of_entry(placement: &Placement<'t>) -> Option<Self> {
        let ((_, tree, file), name, bindings) =
            (placement.file()?, placement.name.as_ref()?, placement.bindings.as_ref()?);
        let at = |line: u32| Some((line, bindings.at(line).next()?));
        let cited = placement.true_line().and_then(at).or_else(|| at(*bindings.lines().first()?));
        let Some((line, definition)) = cited else {
            let (line, meaning) = (*bindings.lines().first()?, look_up(tree, file, "", name.last));
            return Some(Self { file, owner: "", name: name.last, line, definition: None, meaning });
        };
        // An export may be cited at the declaration that it renames.
        let is_bound_here = !definitions(file, &definition.owner, name.last).is_empty();
        let name = if is_bound_here { name.last } else { &definition.name };
        let meaning = look_up(tree, file, &definition.owner, name);
        Some(Self { file, owner: &definition.owner, name, line, definition: Some(definition), meaning })
    }

    fn at(symbol: Symbol<'t>, meaning: Meaning<'t>) -> Self {
        let Symbol { file, definition } = symbol;
        let (owner, name, line) = (&*definition.owner, &*definition.name, definition.line);
        Self { file, owner, name, line, definition: Some(definition), meaning }
    }

    /// Looks in the file that held it. `None` if the other files must be searched.
    pub(super) fn in_same_file(&self, commits: Commits<'t>) -> Option<Whereabouts<'t>> {
        let unread = |why| Some(Whereabouts::Unknown(format!("its file cannot be read at the later commit: {why}")));
        let file = match commits.new_tree.file(&self.file.path).and_then(|file| file.outline().map(|_| file)) {
            Ok(file) => file,
            Err(Unread::Missing) => return None,
            Err(why) => return unread(why),
        };
        let meaning = look_up(commits.new_tree, file, self.owner, self.name);
        let own = definitions(file, self.owner, self.name);
        if own.is_empty() && !meaning.is_found() {
            return None;
        } else if self.is_withheld_in(file, &own) {
            // An entry point may give the old name back to what has got another.
            return self.outlets(file).is_empty().then_some(Whereabouts::Gone("it is no longer exported"));
        }
        let cites_declaration = self
            .definition
            .is_some_and(|cited| self.meaning.symbols.iter().any(|it| std::ptr::eq(it.definition, cited)));
        let found =
            match (self.counterpart(&meaning.symbols).filter(|_| cites_declaration), self.passed_on_by(file, &own)) {
                // A declaration that now has another name, here or elsewhere, is cited where the old name is bound.
                (Some(symbol), _) if self.definition.is_some_and(|it| it.name == symbol.definition.name) => {
                    Self::at(symbol, meaning)
                }
                (_, Some(definition)) => Self::at(Symbol { file, definition }, meaning),
                (_, None) => match (self.star_line(commits.new_tree, file), meaning.symbols.first()) {
                    (Some(line), _) => Self { file, line, definition: None, meaning, ..*self },
                    (None, Some(&symbol)) => Self::at(symbol, meaning),
                    (None, None) => return Some(Whereabouts::Unknown("it now comes from outside the source".into())),
                },
            };
        Some(Whereabouts::Found(found))
    }

    /// The new declaration that takes the cited one's place among overloads.
    fn counterpart(&self, symbols: &[Symbol<'t>]) -> Option<Symbol<'t>> {
        let index = self.meaning.symbols.iter().position(|it| it.definition.line == self.line);
        symbols.get(index.filter(|_| symbols.len() == self.meaning.symbols.len()).unwrap_or(0)).copied()
    }

    /// The import, alias or export-list item among `own` that takes the cited one's place.
    fn passed_on_by(&self, file: &'t SourceFile, own: &[&'t Definition]) -> Option<&'t Definition> {
        let Some(cited) = self.definition else { return own.first().copied() };
        let (before, after) =
            (definitions(self.file, &cited.owner, &cited.name), definitions(file, &cited.owner, &cited.name));
        let index = before.iter().position(|it| std::ptr::eq(*it, cited)).filter(|_| before.len() == after.len());
        index.map(|index| after[index]).or(own.first().copied())
    }

    fn star_line(&self, tree: &'t Tree, file: &'t SourceFile) -> Option<u32> {
        let name = Name::parse(self.name).filter(|_| self.owner.is_empty())?;
        Bindings::find(tree, file, file.outline().ok()?, &name).best_line()
    }

    /// The definitions by which `file` lets it out, under whatever name.
    fn outlets(&self, file: &'t SourceFile) -> Vec<&'t Definition> {
        let is_it = |it: &&Definition| {
            it.owner == self.owner && it.name == self.name
                || matches!(&it.target, Some(Target::Local(local)) if local == self.name)
        };
        file.outline().into_iter().flat_map(|it| &it.definitions).filter(is_it).filter(|it| it.exported).collect()
    }

    /// Whether `file` still declares it, but lets it out under none of its old names. Python lets out every name.
    fn is_withheld_in(&self, file: &'t SourceFile, own: &[&Definition]) -> bool {
        let has_lost_its_names = || {
            let (before, after) = (self.outlets(self.file), self.outlets(file));
            !before.is_empty() && before.iter().all(|old| after.iter().all(|new| new.name != old.name))
        };
        let is_plain =
            file.language != Some(Language::Python) && file.outline().is_ok_and(|it| !it.dynamic && !it.damaged);
        is_plain && !own.is_empty() && own.iter().all(|it| !it.exported) && has_lost_its_names()
    }

    /// Settles a name that its file no longer gives, with what the changed files hold.
    pub(super) fn elsewhere(
        &self,
        commits: Commits<'t>,
        entry_points: &[&'t SourceFile],
        sightings: &Sightings<'t>,
        newcomers: &Newcomers<'t>,
    ) -> Whereabouts<'t> {
        let is_barrel =
            |file: &&SourceFile| matches!(path::stem(&file.path), "__init__" | "index") && !is_test(&file.path);
        let mut barrels =
            entry_points.iter().copied().chain(sightings.symbols.iter().map(|it| it.file).filter(is_barrel));
        if let Some(found) = barrels.find_map(|barrel| self.behind(commits, barrel)) {
            return found;
        }
        match self.arrivals(commits, sightings).as_slice() {
            [] => {}
            [only] => {
                let meaning = look_up(commits.new_tree, only.file, self.owner, &only.definition.name);
                return Whereabouts::Found(Self::at(self.counterpart(&meaning.symbols).unwrap_or(*only), meaning));
            }
            [first, second, ..] => {
                let (first, second) = (&first.file.path, &second.file.path);
                return Whereabouts::Unknown(format!("it has left its file, and may now be in {first} or {second}"));
            }
        }
        let file = commits.new_tree.file(&self.file.path).ok();
        if let Some(renamed) = file.and_then(|file| self.exported_as(file)) {
            match renamed.definition.name.as_str() {
                "default" => Whereabouts::Gone("it is now only the default export"),
                _ => Whereabouts::Renamed(renamed),
            }
        } else if file.is_some_and(|file| self.may_be_supplied(commits.new_tree, file, sightings)) {
            Whereabouts::Unknown("its file no longer declares it, but may still supply it".into())
        } else if let Some(renamed) = newcomers.twin_of(self) {
            self.still_default(commits.new_tree, renamed).map_or(Whereabouts::Renamed(renamed), Whereabouts::Found)
        } else if let Some(blind_spot) = &sightings.blind_spot {
            Whereabouts::Unknown(format!("it has left its file, but {blind_spot}"))
        } else {
            Whereabouts::Gone("it is gone")
        }
    }

    /// What `barrel` now gives for the name, if it gave this declaration at the pin.
    fn behind(&self, commits: Commits<'t>, barrel: &'t SourceFile) -> Option<Whereabouts<'t>> {
        let given = |tree, file| match self.owner {
            "" => Resolver::new(tree).export(file, self.name),
            owner => look_up(tree, file, owner, self.name),
        };
        let before = given(commits.old_tree, commits.old_tree.file(&barrel.path).ok()?);
        let was_ours = before.symbols.iter().any(|it| self.meaning.symbols.iter().any(|own| own.is(it)));
        if !was_ours || barrel.path == self.file.path {
            return None;
        }
        let meaning = given(commits.new_tree, barrel);
        let Some(symbol) = self.counterpart(&meaning.symbols) else {
            let is_foreign = self.owner.is_empty() && meaning.external.is_some();
            return is_foreign.then(|| Whereabouts::Unknown("it now comes from outside the source".into()));
        };
        // A declaration with another name is cited where the old name is bound.
        let alias = definitions(barrel, self.owner, self.name).pop().filter(|_| symbol.definition.name != self.name);
        let cited = alias.map_or(symbol, |definition| Symbol { file: barrel, definition });
        Some(Whereabouts::Found(Self::at(cited, meaning)))
    }

    /// The export under another name, where `file` has no other way to it.
    fn exported_as(&self, file: &'t SourceFile) -> Option<Symbol<'t>> {
        let is_withheld = self.is_withheld_in(file, &definitions(file, self.owner, self.name));
        self.outlets(file).pop().filter(|_| is_withheld).map(|definition| Symbol { file, definition })
    }

    /// Importers choose their own name for a default export, so its declaration may take another.
    fn still_default(&self, tree: &'t Tree, renamed: Symbol<'t>) -> Option<Self> {
        let was_default = self.outlets(self.file).iter().map(|it| it.name.as_str()).eq(["default"]);
        let meaning = Resolver::new(tree).export(renamed.file, "default");
        (was_default && meaning.symbols.iter().any(|it| it.is(&renamed))).then(|| Self::at(renamed, meaning))
    }

    /// Whether `new` could be used as this was: a value as a value, and a type as a type.
    fn may_become(&self, new: &Symbol<'t>) -> bool {
        let is_only_type = |kind| matches!(kind, Kind::Interface | Kind::TypeAlias);
        let family = |it: &Symbol<'t>| it.file.language.map(|it| if it.is_ecma() { Language::TypeScript } else { it });
        let (kind, target) = (new.definition.kind, &new.definition.target);
        let renames = matches!(target, Some(Target::Item { name, .. } | Target::Local(name)) if name != self.name);
        let fits = |old: &Symbol<'t>| match kind {
            Kind::Import => false,
            Kind::Reexport => renames,
            _ => is_only_type(old.definition.kind) == is_only_type(kind),
        };
        self.meaning.symbols.iter().any(|old| family(old) == family(new) && fits(old))
    }

    /// The declarations that it may have become, one for each file. A namesake that was there at the pin is none.
    fn arrivals(&self, commits: Commits<'t>, sightings: &Sightings<'t>) -> Vec<Symbol<'t>> {
        let is_ours = |file: &SourceFile| self.meaning.symbols.iter().any(|it| it.file.path == file.path);
        let was_there = |it: &Symbol<'t>| {
            let before = commits.old_tree.file(&it.file.path).map(|file| definitions(file, self.owner, self.name));
            before.is_ok_and(|all| all.iter().any(|it| it.kind.is_declaration()))
        };
        let was_exported = self.definition.is_some_and(|it| it.exported);
        let fits = |it: &&Symbol<'t>| {
            it.definition.owner == self.owner
                && (it.definition.exported || !was_exported)
                && self.may_become(it)
                && (is_test(&self.file.path) || !is_test(&it.file.path))
                && !is_ours(it.file)
                && !was_there(it)
        };
        let mut found: Vec<_> = sightings.symbols.iter().filter(fits).copied().collect();
        let is_twin = |it: &Symbol<'t>| self.meaning.symbols.iter().any(|old| has_same_code(old, it));
        let is_akin =
            |it: &Symbol<'t>| self.meaning.symbols.iter().any(|old| old.definition.kind == it.definition.kind);
        let likeness = |it: &Symbol<'t>| (is_twin(it), is_akin(it), it.definition.kind.is_declaration());
        let best = found.iter().map(likeness).max();
        found.retain(|it| Some(likeness(it)) == best);
        found.dedup_by_key(|it| &it.file.path);
        found
    }

    /// Whether a star import, a base class, a macro or the like could give the name to `file`.
    fn may_be_supplied(&self, tree: &'t Tree, file: &'t SourceFile, sightings: &Sightings<'t>) -> bool {
        let (Ok(before), Ok(after)) = (self.file.outline(), file.outline()) else { return true };
        let (outer, owner) = self.owner.rsplit_once('.').unwrap_or(("", self.owner));
        let is_lacking = || !owner.is_empty() && bases::lacks(tree, &look_up(tree, file, outer, owner), self.name);
        if !look_up(tree, file, self.owner, self.name).uncertain || is_lacking() {
            return false;
        }
        let owners = definitions(file, "", self.owner);
        let has_hidden_source = match self.owner {
            "" => !after.stars.is_empty() || after.dynamic && !before.dynamic,
            _ => owners.iter().any(|it| !it.bases.is_empty() || file.language == Some(Language::Python)),
        };
        has_hidden_source || file.text().spells(self.name) || !sightings.symbols.is_empty() || sightings.doubt.is_some()
    }
}
