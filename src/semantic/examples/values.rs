//! What an expression of an example stands for.

use std::sync::Arc;

use compact_str::CompactString;

use super::libraries::Release;
use crate::semantic::answer::Answer;
use crate::semantic::ty::Type;

#[derive(Clone)]
pub(super) struct Evaluated<'t> {
    pub(super) ty: Type<'t>,
    /// `None` for all that is the reader's own. With one, each use counts, even once its type is lost.
    pub(super) trail: Option<Arc<Trail<'t>>>,
}

/// How a value was reached from a library.
#[derive(Clone)]
pub(super) struct Trail<'t> {
    /// How a message names it.
    pub(super) label: String,
    /// The names that lead to it from its package, whatever the example calls it. A call or a subscript ends them.
    pub(super) path: Option<Arc<str>>,
    /// How much of the label is a module that was imported.
    pub(super) module_length: usize,
    pub(super) release: Arc<Release>,
    /// Why the code that it comes from need not work. It may then be something else.
    pub(super) excuse: Option<String>,
    /// What its name stands for, which may also be a type; absent if it has no name.
    pub(super) declarations: Answer<'t>,
    /// What it is a member of.
    pub(super) owner: Option<Type<'t>>,
    /// It is a member of something built in, which no library answers for.
    pub(super) is_foreign: bool,
    /// It was reached through a member that is missing.
    pub(super) follows_fault: bool,
    pub(super) premises: Premises,
    /// The export whose call gave it, or gave what it is a member of.
    pub(super) giver: Option<Arc<str>>,
}

/// A guess at what a name stands for, where its own fence does not say.
#[derive(Clone, PartialEq)]
pub(super) struct Premise {
    pub(super) name: CompactString,
    /// The line of the page from which it needs more support.
    pub(super) holds_until: u32,
}

impl Premise {
    /// In the place of a line, for one that needs support everywhere.
    pub(super) const OF_ANOTHER_PAGE: u32 = 0;
}

/// Those that a value rests on.
#[derive(Clone, Default)]
pub(super) struct Premises(Option<Arc<[Premise]>>);

impl Premises {
    pub(super) fn all(&self) -> &[Premise] {
        self.0.as_deref().unwrap_or_default()
    }

    pub(super) fn add(&mut self, name: &str, holds_until: u32) {
        let others = self.all().iter().filter(|premise| premise.name != name).cloned();
        self.0 = Some(others.chain([Premise { name: name.into(), holds_until }]).collect());
    }
}

impl<'t> Trail<'t> {
    pub(super) fn named(name: &str, declarations: Answer<'t>, release: &Arc<Release>) -> Self {
        let (label, release) = (name.to_owned(), Arc::clone(release));
        let premises = Premises::default();
        let (path, excuse, owner, giver) = (None, None, None, None);
        Self {
            label,
            path,
            module_length: 0,
            release,
            excuse,
            declarations,
            owner,
            is_foreign: false,
            follows_fault: false,
            premises,
            giver,
        }
    }

    pub(super) fn module(name: &str, declarations: Answer<'t>, release: &Arc<Release>) -> Self {
        Self { path: Some(name.into()), module_length: name.len(), ..Self::named(name, declarations, release) }
    }

    /// Of something that is reached through it.
    pub(super) fn leading_to(&self, name: &str, declarations: Answer<'t>) -> Self {
        Self {
            excuse: self.excuse.clone(),
            follows_fault: self.follows_fault,
            premises: self.premises.clone(),
            ..Self::named(name, declarations, &self.release)
        }
    }

    /// Its name in the library, without the module that was imported.
    pub(super) fn export(&self) -> &str {
        let inside = self.label[self.module_length..].trim_start_matches(['.', ':']);
        if inside.is_empty() { &self.label } else { inside }
    }

    pub(super) fn to(self, ty: Type<'t>) -> Evaluated<'t> {
        Evaluated { ty, trail: Some(Arc::new(self)) }
    }
}

impl<'t> Evaluated<'t> {
    /// Another value, which is made from this one and has no name.
    pub(super) fn giving(&self, ty: Type<'t>, suffix: &str) -> Self {
        let derived = |own: &Arc<Trail<'t>>| {
            // A long chain would make ever longer labels.
            let label = if own.label.len() < 200 {
                format!("{}{suffix}", own.label)
            } else {
                own.export().chars().take(40).collect()
            };
            Arc::new(Trail {
                module_length: if own.label.len() < 200 { own.module_length } else { 0 },
                ..own.leading_to(&label, Answer::Absent)
            })
        };
        Self { ty, trail: self.trail.as_ref().map(derived) }
    }

    pub(super) fn with(self, change: impl FnOnce(&mut Trail<'t>)) -> Self {
        let changed = self.trail.map(|mut trail| {
            change(Arc::make_mut(&mut trail));
            trail
        });
        Self { trail: changed, ..self }
    }

    /// How many it rests on.
    pub(super) fn premises(&self) -> usize {
        self.trail.as_ref().map_or(0, |trail| trail.premises.all().len())
    }

    pub(super) fn excuse(&self) -> Option<&String> {
        self.trail.as_ref()?.excuse.as_ref()
    }
}
