//! Go's scopes: a package's files share one, and each file has its own imports.

use super::{Meaning, Resolver, Symbol};
use crate::api::modules;
use crate::source::SourceFile;
use crate::syntax::Kind;

impl<'t> Resolver<'t> {
    /// What the package of `file` declares as `name` in `owner`. Build tags may give it several declarations.
    pub(super) fn go_declared(&mut self, file: &'t SourceFile, owner: &str, name: &str) -> Meaning<'t> {
        modules::go::package_files(self.tree, file).fold(Meaning::default(), |all, peer| {
            let Ok(outline) = peer.outline() else { return all.join(Meaning::unknown()) };
            let declared = outline.member(owner, name).filter(|it| it.kind != Kind::Import);
            let found = self.follow_all(peer, declared);
            let may_hide = !found.is_found() && outline.damaged && peer.text().spells(name);
            all.join(if may_hide { Meaning::unknown() } else { found })
        })
    }

    pub(super) fn go_name(&mut self, file: &'t SourceFile, name: &str) -> Meaning<'t> {
        let declared = self.go_declared(file, "", name);
        if declared.is_absent() { self.bound(file, "", name, |it| it.kind == Kind::Import) } else { declared }
    }

    /// A field or method, or one that an embedded type promotes.
    pub(super) fn go_member(&mut self, owner: Symbol<'t>, name: &str) -> Meaning<'t> {
        let own = self.go_declared(owner.file, &owner.definition.name, name);
        match owner.definition.kind {
            _ if !own.is_absent() => own,
            Kind::Class | Kind::Interface => self.inherited(owner, name),
            _ => Meaning::unknown(),
        }
    }
}
