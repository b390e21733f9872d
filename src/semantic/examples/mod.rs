//! Runs a skill's examples over the model, and says of each use of a library whether it holds.

mod arguments;
mod awaiting;
mod calls;
mod evaluation;
mod libraries;
mod members;
mod suggestions;
mod variables;

use std::sync::Arc;

pub(crate) use self::awaiting::{Awaiting, Handling};
pub(crate) use self::evaluation::{Evaluation, Surroundings};
pub(in crate::semantic) use self::libraries::Imported;
pub(crate) use self::libraries::{Libraries, Release};
pub(crate) use self::suggestions::{Sought, Suggestion};
pub(crate) use self::variables::Imports;
use super::model::{Answer, Symbol};

/// An import, an attribute or a call that leads into a library at hand. `'a` is the life of the example's code.
pub(crate) struct Use<'a, 't> {
    /// The word that it stands at.
    pub(crate) at: &'a str,
    /// Its name in the library, without the module that was imported.
    pub(crate) export: String,
    pub(crate) is_call: bool,
    /// Only for a call into the skill's own source.
    pub(crate) awaiting: Option<Awaiting>,
    pub(crate) release: Arc<Release>,
    /// What it was checked against.
    pub(crate) declaration: Option<Symbol<'t>>,
    pub(crate) ending: Ending<'t>,
}

pub(crate) enum Ending<'t> {
    Holds,
    /// It holds, but what it uses is marked as deprecated.
    Deprecated,
    Unverifiable(String),
    Fails(Fault<'t>),
}

pub(crate) struct Fault<'t> {
    pub(crate) kind: FaultKind,
    pub(crate) explanation: String,
    /// Where its name was looked for, if a name is at fault.
    pub(crate) sought: Option<Sought<'t>>,
}

pub(crate) enum FaultKind {
    Import,
    Member,
    /// With the signature that the library declares.
    Arguments(Option<String>),
}

/// Something of a library that an expression stands for.
#[derive(Clone)]
struct Held<'t> {
    values: Answer<'t>,
    /// What it is a member of; absent if it is none.
    owner: Answer<'t>,
    /// It gives `values` only when it is awaited.
    is_pending: bool,
    /// How a message names it.
    label: String,
    /// How much of the label is a module that was imported.
    module_length: usize,
    release: Arc<Release>,
    /// Why the code that it comes from need not work. It may then be something else.
    excuse: Option<String>,
}

impl<'t> Held<'t> {
    fn named(name: &str, values: Answer<'t>, release: &Arc<Release>) -> Self {
        let (label, release) = (name.to_owned(), Arc::clone(release));
        Self { values, owner: Answer::Absent, is_pending: false, label, module_length: 0, release, excuse: None }
    }

    fn module(name: &str, values: Answer<'t>, release: &Arc<Release>) -> Self {
        Self { module_length: name.len(), ..Self::named(name, values, release) }
    }

    /// Something that is reached through it.
    fn leading_to(&self, name: &str, values: Answer<'t>) -> Self {
        Self { excuse: self.excuse.clone(), ..Self::named(name, values, &self.release) }
    }

    /// Other values that go by its name.
    fn giving(&self, values: Answer<'t>) -> Self {
        Self { module_length: self.module_length, ..self.leading_to(&self.label, values) }
    }

    fn export(&self) -> &str {
        let inside = self.label[self.module_length..].trim_start_matches(['.', ':']);
        if inside.is_empty() { &self.label } else { inside }
    }
}
