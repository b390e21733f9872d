//! Types that spell out their members, and the keys of a parameter that has such a type.

use rustc_hash::FxHashMap;

use super::callable::Callable;
use super::parse::Parameter;
use super::site::Site;

/// What an interface or an alias of an object type has besides its named members.
#[derive(Default)]
pub(crate) struct ObjectType<'t> {
    /// What it extends, or is intersected with.
    pub(crate) bases: Vec<&'t str>,
    pub(crate) calls: Vec<Callable<'t>>,
    /// Index signatures and mapped keys.
    pub(crate) indexes: Vec<&'t str>,
}

/// A key that an object literal may have.
pub(crate) struct Key<'t> {
    pub(in crate::semantic) name: &'t str,
    /// Its type, and where that is written.
    pub(in crate::semantic) written: Option<&'t str>,
    pub(in crate::semantic) site: Site<'t>,
}

/// The named members that a parameter takes: a component's props, or the keys of an options object.
#[derive(Default)]
pub(crate) struct Props<'t> {
    /// Each with the place where its type is written.
    pub(in crate::semantic) members: Vec<(Parameter<'t>, Site<'t>)>,
    /// The first member of each name.
    by_name: FxHashMap<&'t str, usize>,
    /// There is no other.
    pub(in crate::semantic) is_complete: bool,
}

impl<'t> Props<'t> {
    pub(super) fn of(parameter: &Parameter<'t>, site: Site<'t>) -> Self {
        site.semantics().props(parameter, site)
    }

    pub(in crate::semantic) fn push(&mut self, member: Parameter<'t>, site: Site<'t>) {
        self.by_name.entry(member.name.unwrap_or_default()).or_insert(self.members.len());
        self.members.push((member, site));
    }

    pub(super) fn get(&self, name: Option<&str>) -> Option<&(Parameter<'t>, Site<'t>)> {
        self.members.get(*self.by_name.get(name?)?)
    }

    pub(in crate::semantic) fn get_mut(&mut self, name: Option<&str>) -> Option<&mut Parameter<'t>> {
        self.members.get_mut(*self.by_name.get(name?)?).map(|(member, _)| member)
    }
}
