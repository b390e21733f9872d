//! Follows imports, re-exports, aliases and base classes to the declarations that a name stands for.

mod go;
mod rust;
mod stars;

pub(super) use stars::stars_for;

use super::modules;
use crate::base::limits;
use crate::base::text::{Span, is_identifier, mentions};
use crate::source::{SourceFile, Tree};
use crate::syntax::{Definition, Kind, Language, Star, Target};

/// The lookups that one question may take. Star imports that fan out and join again would otherwise multiply.
const STEPS: usize = 20_000;

/// A definition in its file.
#[derive(Clone, Copy)]
pub(crate) struct Symbol<'t> {
    pub(crate) file: &'t SourceFile,
    pub(crate) definition: &'t Definition,
}

impl<'t> Symbol<'t> {
    pub(crate) fn text(&self, span: Option<&Span>) -> Option<&'t str> {
        span.map(|span| self.file.slice(span))
    }

    pub(crate) fn has_decorator(&self, name: &str) -> bool {
        self.definition.decorators.iter().any(|it| mentions(self.file.slice(it), name))
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.definition, other.definition)
    }
}

/// What a name stands for. With nothing in it and no doubt, the name provably does not exist.
#[derive(Clone, Default)]
pub(crate) struct Meaning<'t> {
    pub(crate) symbols: Vec<Symbol<'t>>,
    pub(crate) module: Option<&'t SourceFile>,
    /// The module outside the tree that the name comes from.
    pub(crate) external: Option<&'t str>,
    /// It may also be something that cannot be seen.
    pub(crate) uncertain: bool,
}

impl<'t> Meaning<'t> {
    fn unknown() -> Self {
        Self { uncertain: true, ..Self::default() }
    }

    fn outside(module: &'t str) -> Self {
        Self { external: Some(module), ..Self::unknown() }
    }

    pub(crate) fn is_found(&self) -> bool {
        !self.symbols.is_empty() || self.module.is_some() || self.external.is_some()
    }

    pub(crate) fn is_absent(&self) -> bool {
        !self.is_found() && !self.uncertain
    }

    fn join(mut self, other: Self) -> Self {
        self.symbols.extend(other.symbols);
        Self {
            symbols: self.symbols,
            module: self.module.or(other.module),
            external: self.external.or(other.external),
            uncertain: self.uncertain || other.uncertain,
        }
    }
}

/// Answers one question; make a new one for the next.
pub(crate) struct Resolver<'t> {
    tree: &'t Tree,
    /// The definitions and stars being followed, by address.
    chain: Vec<usize>,
    steps: usize,
}

impl<'t> Resolver<'t> {
    pub(crate) fn new(tree: &'t Tree) -> Self {
        Self { tree, chain: Vec::new(), steps: 0 }
    }

    /// Takes one step. A cycle adds nothing new, and a chain past the limit is unknown.
    fn step<T>(&mut self, through: &T, go: impl FnOnce(&mut Self) -> Meaning<'t>) -> Meaning<'t> {
        let address = std::ptr::from_ref(through).addr();
        self.steps += 1;
        if self.chain.contains(&address) {
            return Meaning::default();
        } else if self.chain.len() >= limits::CHAIN || self.steps > STEPS {
            return Meaning::unknown();
        }
        self.chain.push(address);
        let meaning = go(self);
        self.chain.pop();
        meaning
    }

    /// A possibly dotted name, as written in `file` inside the definition `owner`.
    pub(crate) fn name(&mut self, file: &'t SourceFile, owner: &str, dotted: &str) -> Meaning<'t> {
        let mut parts = dotted.split(['.', ':']).map(str::trim).filter(|part| !part.is_empty());
        let (Some(first), Ok(outline)) = (parts.next(), file.outline()) else { return Meaning::unknown() };
        if file.language == Some(Language::Rust) {
            return self.rust_path(file, owner, dotted);
        }
        // Namespaces nest their scopes. Of classes, only Python's is one, and only for what stands right in it.
        let is_class_alias = |it: &Definition| {
            let is_alias = it.kind.is_type() || it.value.is_some() && it.annotation.is_none();
            file.language == Some(Language::Python) && it.owner == owner && is_alias
        };
        let binds = |scope: &&str| {
            outline.member(scope, first).any(|it| it.owner_kind == Some(Kind::Namespace) || is_class_alias(it))
        };
        let mut scopes = std::iter::successors(Some(owner), |scope| Some(scope.rsplit_once('.')?.0));
        let scope = scopes.find(binds).unwrap_or_default();
        let head = match file.language {
            Some(Language::Go) => self.go_name(file, first),
            _ => self.bound(file, scope, first, |it| it.kind != Kind::Reexport),
        };
        parts.fold(head, |owner, part| self.member(&owner, part))
    }

    /// What an importer of `file` gets for `name`.
    pub(crate) fn export(&mut self, file: &'t SourceFile, name: &str) -> Meaning<'t> {
        if file.language == Some(Language::Go) {
            return self.go_declared(file, "", name);
        }
        let is_ecma = file.language.is_some_and(Language::is_ecma);
        let ambient = file.path.ends_with(".d.ts");
        let meaning = self.bound(file, "", name, |it| it.exported || !is_ecma || ambient);
        match modules::python::submodule(self.tree, file, name) {
            Some(module) if !meaning.is_found() => Meaning { module: Some(module), ..Meaning::default() },
            _ => meaning,
        }
    }

    fn bound(
        &mut self,
        file: &'t SourceFile,
        owner: &str,
        name: &str,
        counts: impl Fn(&Definition) -> bool,
    ) -> Meaning<'t> {
        let Ok(outline) = file.outline() else { return Meaning::unknown() };
        let definitions = outline.member(owner, name).filter(|it| counts(it));
        let meaning = self.follow_all(file, definitions);
        if meaning.is_found() {
            return meaning;
        }
        let hidden = outline.dynamic || outline.damaged && file.text().spells(name);
        let stars = stars_for(self.tree, file, outline, name).into_iter().filter(|star| star.owner == owner);
        let supplied = stars.fold(meaning, |all, star| all.join(self.through_star(file, star, name)));
        Meaning {
            uncertain: !supplied.is_found() && (supplied.uncertain || hidden) || supplied.external.is_some(),
            ..supplied
        }
    }

    pub(crate) fn through_star(&mut self, file: &'t SourceFile, star: &'t Star, name: &str) -> Meaning<'t> {
        if file.language == Some(Language::Rust) {
            return self.rust_glob(file, star, name);
        } else if name == "default" {
            return Meaning::default();
        }
        match modules::find(self.tree, file, &star.module) {
            Some(module) => self.step(star, |this| this.export(module, name)),
            None => Meaning::unknown(),
        }
    }

    pub(crate) fn follow_all(
        &mut self,
        file: &'t SourceFile,
        mut definitions: impl Iterator<Item = &'t Definition>,
    ) -> Meaning<'t> {
        let followed =
            definitions.by_ref().take(limits::NAMESAKES).map(|it| self.follow(Symbol { file, definition: it }));
        let mut meaning = followed.fold(Meaning::default(), Meaning::join);
        meaning.uncertain |= definitions.next().is_some();
        meaning.symbols.dedup_by(|a, b| a.is(b));
        meaning
    }

    /// The declarations behind one definition.
    pub(crate) fn follow(&mut self, symbol: Symbol<'t>) -> Meaning<'t> {
        let Symbol { file, definition } = symbol;
        let itself = || Meaning { symbols: vec![symbol], ..Meaning::default() };
        let alias = symbol.text(definition.value.as_ref()).filter(|value| {
            definition.kind == Kind::Variable && definition.annotation.is_none() && value.split('.').all(is_identifier)
        });
        if definition.target.is_none() && alias.is_none() {
            return itself();
        }
        self.step(definition, |this| match &definition.target {
            Some(_) if file.language == Some(Language::Rust) => this.rust_target(symbol),
            Some(Target::Local(name)) => this.name(file, &definition.owner, name),
            Some(Target::Module(module)) => match modules::find(this.tree, file, module) {
                Some(module) => Meaning { module: Some(module), ..Meaning::default() },
                None => Meaning::outside(module),
            },
            Some(Target::Item { module, name }) => match modules::find(this.tree, file, module) {
                Some(module) => {
                    Some(this.export(module, name)).filter(Meaning::is_found).unwrap_or_else(Meaning::unknown)
                }
                None => Meaning::outside(module),
            },
            None => {
                let aliased = this.name(file, &definition.owner, alias.unwrap_or_default());
                // `run = oven.run` is a bound method, which is not the function that the class declares.
                let is_plain = |it: &Symbol<'_>| it.definition.owner_kind.is_none_or(|kind| kind == Kind::Namespace);
                let follows = !aliased.uncertain && aliased.is_found() && aliased.symbols.iter().all(is_plain);
                if follows { aliased } else { itself() }
            }
        })
    }

    /// The member `name` of a module, namespace or type, inherited too.
    pub(crate) fn member(&mut self, owner: &Meaning<'t>, name: &str) -> Meaning<'t> {
        let start = match owner.module {
            Some(module) => self.export(module, name),
            None => Meaning { external: owner.external, uncertain: owner.uncertain, ..Meaning::default() },
        };
        let meaning = owner.symbols.iter().fold(start, |all, symbol| all.join(self.member_of(*symbol, name)));
        Meaning { uncertain: meaning.uncertain && (owner.uncertain || meaning.symbols.is_empty()), ..meaning }
    }

    fn member_of(&mut self, owner: Symbol<'t>, name: &str) -> Meaning<'t> {
        match owner.file.language {
            Some(Language::Rust) => self.rust_member(owner, name),
            Some(Language::Go) => self.go_member(owner, name),
            _ => self.member_in_body(owner, name),
        }
    }

    fn member_in_body(&mut self, owner: Symbol<'t>, name: &str) -> Meaning<'t> {
        let Ok(outline) = owner.file.outline() else { return Meaning::unknown() };
        let path = owner.definition.path();
        let own = self.follow_all(owner.file, outline.member(&path, name));
        if own.is_found() {
            return own;
        }
        let (text, body) = (owner.file.text(), owner.definition.body.clone().unwrap_or_default());
        let is_open = outline.damaged
            || !matches!(owner.definition.kind, Kind::Class | Kind::Interface | Kind::Enum | Kind::Namespace)
            || !owner.definition.decorators.is_empty() && !owner.has_decorator("dataclass")
            || name.starts_with("__")
            || is_patched(owner)
            || outline.makes_members(text, &body)
            || text.spells_in(name, body);
        let inherited = self.inherited(owner, name);
        Meaning { uncertain: inherited.uncertain || is_open && !inherited.is_found(), ..inherited }
    }

    fn inherited(&mut self, owner: Symbol<'t>, name: &str) -> Meaning<'t> {
        self.step(&owner.definition.bases, |this| {
            let bases = this.bases(owner);
            bases.iter().map(|base| this.member(base, name)).find(|it| !it.is_absent()).unwrap_or_default()
        })
    }

    /// What a type extends, without the bases that add no member.
    pub(crate) fn bases(&mut self, class: Symbol<'t>) -> Vec<Meaning<'t>> {
        let written = class.definition.bases.iter().map(|base| class.file.slice(base));
        let named = written.map(|base| base.split(['[', '<']).next().unwrap_or(base).trim());
        let adds_members = |base: &&str| {
            !matches!(base.rsplit('.').next(), Some("object" | "ABC" | "Generic" | "Send" | "Sync" | "Sized"))
        };
        let resolve = |base| {
            Some(self.name(class.file, &class.definition.owner, base))
                .filter(Meaning::is_found)
                .unwrap_or_else(Meaning::unknown)
        };
        named.filter(adds_members).map(resolve).collect()
    }
}

/// Whether the file passes a class to something that adds members, as `setattr` and `Object.assign` do.
fn is_patched(class: Symbol<'_>) -> bool {
    let (text, name) = (class.file.text().as_str(), &class.definition.name);
    class.file.text().find_word(name, 0..text.len()).any(|at| {
        let callee = text[..at].strip_suffix('(').unwrap_or_default();
        ["setattr", "assign", "ixin", "ixins", "inherits"].iter().any(|it| callee.ends_with(it))
            || text[at + name.len()..].starts_with(".prototype")
    })
}
