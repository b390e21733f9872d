//! Rust's paths, and the members that `impl` blocks anywhere in a crate give a type.

use super::{Meaning, Resolver, Symbol};
use crate::api::modules::rust as modules;
use crate::base::regex;
use crate::base::text::mentions;
use crate::source::SourceFile;
use crate::syntax::rust::{adds_no_names, is_inert};
use crate::syntax::{Definition, Implementation, Kind, Outline, Star, Target};

/// Whether nearly any type may have this method, from a derive or a blanket `impl` of the standard library.
fn is_standard_method(name: &str) -> bool {
    let methods = regex!(
        "^(borrow|borrow_mut|cause|clamp|clone|clone_from|clone_into|cmp|default|description|deserialize|eq|fmt|from|ge\
         |gt|hash|hash_slice|into|le|lt|max|min|ne|partial_cmp|serialize|source|to_owned|to_string|try_from|try_into\
         |type_id)$"
    );
    methods.is_match(name)
}

/// Whether a trait from outside the tree is known to provide no other methods than those.
fn is_plain_trait(name: &str) -> bool {
    let traits = regex!(
        "^(AsMut|AsRef|Borrow|Clone|Copy|Debug|Default|Deserialize|Display|Drop|Eq|Error|From|FromStr|Hash|Into|Ord\
         |PartialEq|PartialOrd|RefUnwindSafe|Send|Serialize|Sync|TryFrom|Unpin|UnwindSafe)$"
    );
    traits.is_match(name)
}

/// The innermost inline module that `path` is or lies in.
fn inline_module<'t>(outline: &'t Outline, path: &str) -> Option<&'t Definition> {
    let mut prefixes = std::iter::successors(Some(path), |it| Some(it.rsplit_once('.')?.0));
    prefixes.find_map(|prefix| {
        let (owner, name) = prefix.rsplit_once('.').unwrap_or(("", prefix));
        outline.member(owner, name).find(|it| it.kind == Kind::Namespace && it.body.is_some())
    })
}

/// Whether a derive or an attribute macro may make `name`, as `KilnBuilder` is made from `Kiln`.
fn may_be_derived(file: &SourceFile, outline: &Outline, name: &str) -> bool {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let name = plain(name);
    let expands = |item: &Definition| item.decorators.iter().any(|it| !adds_no_names(file.slice(it)));
    let items = outline.members("").filter(|it| !it.decorators.is_empty());
    items.filter(|it| name.contains(&plain(&it.name))).any(expands)
}

impl<'t> Meaning<'t> {
    fn of_file(module: Option<&'t SourceFile>) -> Self {
        Self { module, uncertain: module.is_none(), ..Self::default() }
    }

    /// A function may share its name with a field or a macro, and it is what a signature is written for.
    pub(in crate::api) fn preferring_functions(mut self) -> Self {
        if self.symbols.iter().any(|it| it.definition.kind == Kind::Function) {
            self.symbols.retain(|it| it.definition.kind == Kind::Function);
        }
        self
    }

    /// What may stand before a `::`.
    fn without_values(mut self) -> Self {
        self.symbols.retain(|it| !matches!(it.definition.kind, Kind::Function | Kind::Macro));
        self
    }
}

impl<'t> Resolver<'t> {
    /// A path as written in `file`, inside the definition `owner`.
    pub(super) fn rust_path(&mut self, file: &'t SourceFile, owner: &str, path: &str) -> Meaning<'t> {
        let mut segments = path.split([':', '.']).map(str::trim).filter(|it| !it.is_empty()).peekable();
        let (Some(first), Ok(outline)) = (segments.next(), file.outline()) else { return Meaning::unknown() };
        let here = inline_module(outline, owner);
        let head = match first {
            _ if path.starts_with("::") => self.other_crate(file, first),
            "crate" => Meaning::of_file(modules::crate_root(self.tree, file)),
            "self" => Self::module_at(file, here),
            "super" => self.parent(&Self::module_at(file, here)),
            _ => {
                let local = self.bound(file, &here.map(Definition::path).unwrap_or_default(), first, |_| true);
                let local = if segments.peek().is_some() { local.without_values() } else { local };
                if local.is_found() || segments.peek().is_none() { local } else { self.other_crate(file, first) }
            }
        };
        segments.fold(head, |owner, segment| match segment {
            "self" => owner.without_values(),
            "super" => self.parent(&owner),
            _ => self.member(&owner.without_values(), segment),
        })
    }

    fn other_crate(&self, file: &SourceFile, name: &str) -> Meaning<'t> {
        match ["std", "core", "alloc"].into_iter().find(|it| *it == name) {
            Some(standard) => Meaning::outside(standard),
            None => Meaning::of_file(modules::sibling_crate(self.tree, file, name)),
        }
    }

    fn module_at(file: &'t SourceFile, inline: Option<&'t Definition>) -> Meaning<'t> {
        match inline {
            Some(definition) => Meaning { symbols: vec![Symbol { file, definition }], ..Meaning::default() },
            None => Meaning::of_file(Some(file)),
        }
    }

    fn parent(&self, module: &Meaning<'t>) -> Meaning<'t> {
        match module.symbols.first() {
            Some(&Symbol { file, definition }) => {
                Self::module_at(file, file.outline().ok().and_then(|it| inline_module(it, &definition.owner)))
            }
            None => Meaning::of_file(module.module.and_then(|file| modules::parent(self.tree, file))),
        }
    }

    /// What a `use`, an `extern crate` or a `mod name;` leads to.
    pub(super) fn rust_target(&mut self, Symbol { file, definition }: Symbol<'t>) -> Meaning<'t> {
        let Some(Target::Item { module, name }) = &definition.target else {
            return Meaning::of_file(modules::child(self.tree, file, definition));
        };
        let path = if module.is_empty() { name.clone() } else { format!("{module}::{name}") };
        let mut found = self.rust_path(file, &definition.owner, &path);
        if module.is_empty() && !found.is_found() {
            found = self.other_crate(file, name);
        }
        if found.is_found() { found } else { Meaning::outside(if module.is_empty() { name } else { module }) }
    }

    pub(super) fn rust_glob(&mut self, file: &'t SourceFile, star: &'t Star, name: &str) -> Meaning<'t> {
        self.step(star, |this| {
            let mut source = this.rust_path(file, &star.owner, &format!("{}::self", star.module));
            // Of an enum only the variants come along.
            let variants = source.symbols.extract_if(.., |it| it.definition.kind == Kind::Enum);
            let variants: Vec<_> = variants.flat_map(|it| own_members(it, name)).collect();
            let found = if source.external.is_some() { Meaning::unknown() } else { this.member(&source, name) };
            found.join(Meaning { symbols: variants, ..Meaning::default() })
        })
    }

    /// Whether `file` may make or pass on a `name` that it does not spell.
    pub(in crate::api) fn rust_may_supply(&mut self, file: &'t SourceFile, outline: &'t Outline, name: &str) -> bool {
        outline.dynamic
            || may_be_derived(file, outline, name)
            || outline.stars.iter().any(|star| star.exported && !self.rust_glob(file, star, name).is_absent())
    }

    pub(super) fn rust_member(&mut self, owner: Symbol<'t>, name: &str) -> Meaning<'t> {
        if owner.definition.kind == Kind::Namespace {
            return self.bound(owner.file, &owner.definition.path(), name, |_| true);
        }
        let own = Meaning { symbols: own_members(owner, name).collect(), ..Meaning::default() };
        // A field leaves room for a method of its name, and a variant does not.
        let is_settled = |it: &Symbol<'_>| it.definition.kind != Kind::Variable || name.starts_with(char::is_uppercase);
        if own.symbols.iter().any(is_settled) {
            return own.preferring_functions();
        }
        let mut found = own.join(self.step(&owner.definition.body, |this| this.implemented(owner, name)));
        if !found.is_found() {
            found = found.join(self.inherited(owner, name));
        }
        let is_open = !matches!(owner.definition.kind, Kind::Class | Kind::Enum | Kind::Interface)
            || is_standard_method(name)
            || owner.definition.decorators.iter().any(|it| !is_inert(owner.file.slice(it)));
        found.uncertain = !found.is_found() && (found.uncertain || is_open);
        found.preferring_functions()
    }

    /// What the crate's `impl` blocks give `owner` as `name`, or else their traits.
    fn implemented(&mut self, owner: Symbol<'t>, name: &str) -> Meaning<'t> {
        let (mut written, mut provided) = (Meaning::default(), Meaning::default());
        let type_name = owner.definition.name.as_str();
        for file in modules::crate_files(self.tree, owner.file) {
            if !file.text().spells(type_name) && !file.text().spells(name) {
                continue;
            }
            let Ok(outline) = file.outline() else { return Meaning::unknown() };
            // A blanket `impl` or a macro can give a trait's methods to a type that it never names.
            provided.uncertain |= outline.damaged
                || outline.named(name).any(|it| it.owner_kind == Some(Kind::Interface))
                || outline.macro_code.iter().any(|code| mentions(file.slice(code), type_name));
            for block in &outline.implementations {
                let items = outline.member(&block.owner, name).filter(|it| block.span.contains(&it.span.start));
                let is_candidate = mentions(&block.owner, type_name) || items.clone().next().is_some();
                if is_candidate && self.is_for(file, block, owner) {
                    written.symbols.extend(items.map(|definition| Symbol { file, definition }));
                    provided.uncertain |= outline.is_in_macro(&block.span);
                    provided = provided.join(self.provided(file, block, name));
                }
            }
        }
        if written.is_found() { written } else { provided }
    }

    fn is_for(&mut self, file: &'t SourceFile, block: &Implementation, owner: Symbol<'t>) -> bool {
        let subject = self.rust_path(file, &block.owner, file.slice(&block.subject));
        let name = &owner.definition.name;
        let is_alias = |it: &Symbol<'_>| it.text(it.definition.value.as_ref()).is_some_and(|it| mentions(it, name));
        subject.symbols.iter().any(|it| it.is(&owner) || is_alias(it))
            || subject.symbols.is_empty() && mentions(&block.owner, name)
    }

    /// What the trait of `block` has as `name`. One that is out of sight, such as `Deref`, may bring any name.
    fn provided(&mut self, file: &'t SourceFile, block: &Implementation, name: &str) -> Meaning<'t> {
        let Some(written) = &block.interface else { return Meaning::default() };
        let path = file.slice(written).split('<').next().unwrap_or_default().trim();
        let interface = self.rust_path(file, &block.owner, path);
        let symbols = interface.symbols.iter().flat_map(|it| own_members(*it, name)).collect();
        let is_unseen = interface.symbols.is_empty() && !path.rsplit(':').next().is_some_and(is_plain_trait);
        Meaning { symbols, uncertain: is_unseen, ..Meaning::default() }
    }
}

/// The members called `name` in the file of `owner`.
fn own_members<'t>(owner: Symbol<'t>, name: &str) -> impl Iterator<Item = Symbol<'t>> {
    let (file, path) = (owner.file, owner.definition.path());
    let members = Vec::from_iter(file.outline().into_iter().flat_map(|it| it.member(&path, name)));
    members.into_iter().map(move |definition| Symbol { file, definition })
}
