//! The paths by which users reach a package's declarations. One declaration may have several.

use rustc_hash::FxHashMap;

use crate::semantic::answer::Answer;
use crate::semantic::symbol::{Symbol, SymbolId};
use crate::source::SourceFile;

pub(crate) struct Route<'t> {
    /// What users write before the name, with its separator. Empty where the package is all that they write.
    pub(crate) scope: String,
    pub(crate) name: String,
    /// What users import to get that scope, where the source says so.
    pub(crate) import: Option<String>,
    /// Where the name is made public.
    pub(crate) file: &'t SourceFile,
    pub(crate) line: u32,
    pub(crate) answer: Answer<'t>,
    /// Something on the way is kept from the docs.
    pub(crate) is_hidden: bool,
    /// It gives the type of that name, and not the value.
    pub(crate) is_type_only: bool,
}

impl<'t> Route<'t> {
    pub(in crate::semantic) fn new(name: &str, file: &'t SourceFile, line: u32, answer: Answer<'t>) -> Self {
        Self {
            scope: String::new(),
            name: name.to_owned(),
            import: None,
            file,
            line,
            answer,
            is_hidden: false,
            is_type_only: false,
        }
    }

    pub(crate) fn path(&self) -> String {
        format!("{}{}", self.scope, self.name)
    }
}

#[derive(Default)]
pub(crate) struct Routes<'t> {
    all: Vec<Route<'t>>,
    by_path: FxHashMap<String, Vec<usize>>,
    by_declaration: FxHashMap<SymbolId, Vec<usize>>,
    /// Where modules are listed one by one: each, and whether all its names are known.
    scopes: FxHashMap<String, bool>,
}

impl<'t> Routes<'t> {
    pub(in crate::semantic) fn add(&mut self, route: Route<'t>) {
        self.by_path.entry(route.path()).or_default().push(self.all.len());
        for declaration in route.answer.declarations() {
            self.by_declaration.entry(declaration.id()).or_default().push(self.all.len());
        }
        self.all.push(route);
    }

    pub(in crate::semantic) fn note_scope(&mut self, scope: &str, is_known: bool) {
        *self.scopes.entry(scope.to_owned()).or_insert(true) &= is_known;
    }

    /// Whether all that could make this scope, or give it a name, is known. `None` where modules are not listed.
    pub(in crate::semantic) fn knows(&self, scope: &str) -> Option<bool> {
        (0..=scope.len()).rev().find_map(|end| self.scopes.get(scope.get(..end)?).copied())
    }

    pub(in crate::semantic) fn visible(&self) -> impl Iterator<Item = &Route<'t>> {
        self.all.iter().filter(|route| !route.is_hidden)
    }

    pub(crate) fn to(&self, declaration: Symbol<'_>) -> impl Iterator<Item = &Route<'t>> + Clone {
        self.by_declaration.get(&declaration.id()).into_iter().flatten().map(|&index| &self.all[index])
    }

    /// Those that users write as they write `other`.
    pub(crate) fn like(&self, other: &Route<'_>) -> impl Iterator<Item = &Route<'t>> + Clone + use<'_, 't> {
        let import = other.import.clone();
        let all = self.by_path.get(&other.path()).into_iter().flatten().map(|&index| &self.all[index]);
        all.filter(move |route| route.import.as_ref().zip(import.as_ref()).is_none_or(|(own, other)| own == other))
    }
}
