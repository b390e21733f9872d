//! What all the examples of a skill say together.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::idioms;
use super::libraries::{Imported, Libraries};
use super::variables::{imports_of, local_names};
use crate::base::limits;
use crate::base::memo::address;
use crate::semantic::answer::Answer;
use crate::semantic::model::Model;
use crate::semantic::symbol::SymbolId;
use crate::semantic::value::Module;
use crate::syntax::Language;
use crate::syntax::ast::{Expr, ExprKind, Import, ImportBinding, Node, walk};
use crate::syntax::example::Example;

#[derive(Default)]
pub(crate) struct Surroundings<'a> {
    /// The members that some example makes, or tests for.
    pub(super) supplied: FxHashSet<&'a str>,
    /// The names that some example defines or assigns.
    pub(super) assigned: FxHashSet<&'a str>,
    /// Those of them that are classes, or in Rust any items but functions.
    pub(super) items: FxHashSet<&'a str>,
    pub(super) modules: BTreeSet<&'a str>,
    /// For each name, the modules that examples take it from, and what it is called there.
    origins: FxHashMap<&'a str, BTreeSet<(&'a str, Vec<&'a str>)>>,
    /// For each name, one of each import that binds it.
    pub(super) imports: FxHashMap<&'a str, Vec<(Language, &'a Import)>>,
    /// The modules that are imported, each with its language.
    pub(super) modules_by_language: BTreeSet<(Language, &'a str)>,
    /// One for each family.
    pub(super) languages: BTreeSet<Language>,
    /// The names that some example calls as a method.
    pub(super) methods: FxHashSet<&'a str>,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn add(&mut self, example: &'a Example<'_>) {
        let language = example.language.family();
        self.languages.insert(language);
        walk(&example.ast.body, &mut |node| {
            self.methods.extend(node.expr().and_then(|expr| Some(expr.call()?.callee.attribute()?.1)));
            self.supplied.extend(idioms::supplied_by(node, example));
            self.assigned.extend(node.bound_names().into_iter().chain(local_names(node)));
            if let Node::Class(class) = node {
                self.items.extend(class.name.as_deref());
            }
            if let Some(Expr { kind: ExprKind::Module(required), .. }) = node.expr() {
                self.add_module(required);
            }
            for import in imports_of(node) {
                self.add_module(&import.module);
                self.add_import(language, import);
                if let ImportBinding::As(name) = &import.binding {
                    let origins = self.origins.entry(name).or_default();
                    origins.extend(
                        (origins.len() < limits::CHAIN)
                            .then(|| (&*import.module, import.names.iter().map(|it| &**it).collect())),
                    );
                }
            }
            true
        });
    }

    fn add_module(&mut self, module: &'a str) {
        self.modules.extend((self.modules.len() < limits::MODULES).then_some(module));
    }

    fn add_import(&mut self, language: Language, import: &'a Import) {
        self.modules_by_language.extend(self.modules.contains(&*import.module).then_some((language, &*import.module)));
        let Some(name) = import.bound_name() else { return };
        let path = |import: &'a Import| [&import.module].into_iter().chain(&import.names).map(|name| &**name);
        let known = self.imports.entry(name).or_default();
        if known.len() < limits::CHAIN && !known.iter().any(|it| it.0 == language && path(it.1).eq(path(import))) {
            known.push((language, import));
        }
    }

    pub(crate) fn has_rival_imports(&self, name: &str) -> bool {
        self.origins.get(name).is_some_and(|origins| origins.len() > 1)
    }

    /// Whether examples import different things as `name`, as for a library's client and its server.
    pub(super) fn is_ambiguous(&self, libraries: &Libraries<'_>, language: Language, name: &str) -> bool {
        let Some(origins) = self.origins.get(name).filter(|origins| origins.len() > 1) else { return false };
        let meaning = |(module, names): &(&str, Vec<&str>)| match libraries.import(language, module) {
            Imported::Library(_, module) => Target::of(libraries.model, module, names, name),
            Imported::NotAtHand(_) | Imported::Unavailable(_) | Imported::NoLibrary => Some(Target::Unknown),
        };
        let meanings = origins.iter().filter_map(meaning);
        meanings.collect::<FxHashSet<_>>().len() > 1
    }

    /// The names that some example imports.
    pub(super) fn imported(&self) -> impl Iterator<Item = &'a str> {
        self.origins.keys().copied()
    }

    /// Whether some example imports `name` from what is no library at hand.
    pub(super) fn is_imported_from_elsewhere(&self, libraries: &Libraries<'_>, language: Language, name: &str) -> bool {
        let mut modules =
            self.origins.get(name).into_iter().flatten().map(|(module, _)| libraries.import(language, module));
        modules.any(|module| !matches!(module, Imported::Library(..)))
    }

    /// An imported package that may add `member` to the interfaces of `package`. Plugins are in its scope or say that
    /// they are plugins, and others that extend it are named after what they add.
    pub(super) fn plugin_of(&self, package: &str, member: &str) -> Option<&'a str> {
        let (short, member) = (package.rsplit('/').next().unwrap_or(package), member.to_lowercase());
        let may_add = |module: &&str| {
            let parts: Vec<_> = module.split(['@', '/', '-', '.']).collect();
            let is_own = module.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            let is_like_member = |part: &&str| part.len() > 2 && (member.contains(*part) || part.contains(&member));
            let is_plugin = module.starts_with(&format!("@{short}/")) || module.contains("plugin");
            !is_own && parts.contains(&short) && (is_plugin || parts.iter().any(is_like_member))
        };
        self.modules.iter().copied().filter(|module| module.contains(short)).find(may_add)
    }
}

/// What an import gives, so that two imports can be compared.
#[derive(PartialEq, Eq, Hash)]
enum Target {
    Declaration(SymbolId),
    /// By the address of its file.
    Module(usize),
    Unknown,
}

impl Target {
    /// Of `names` in `module`, imported as `local`. `None` if there is no such thing.
    fn of<'t>(model: &'t Model<'t>, module: Answer<'t>, names: &[&str], local: &str) -> Option<Self> {
        let mut found = names.iter().fold(module, |owner, name| model.member(&owner, name));
        // A module may also export itself by name, so that `import * as z` and `import { z }` mean the same.
        if names.is_empty() {
            let namesake = model.member(&found, local);
            found = if namesake.module().is_some() { namesake } else { found };
        }
        match (found.declaration(), found.module().and_then(Module::file)) {
            (Some(symbol), _) => Some(Self::Declaration(symbol.id())),
            (None, Some(file)) => Some(Self::Module(address(file))),
            (None, None) => (!found.is_absent()).then_some(Self::Unknown),
        }
    }
}
