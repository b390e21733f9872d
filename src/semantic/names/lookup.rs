//! Follows imports, re-exports and aliases to the declarations that a name stands for.

use crate::base::limits;
use crate::base::memo::address;
use crate::base::text::is_identifier;
use crate::semantic::answer::Answer;
use crate::semantic::model::{Lookup, Model, Reach};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::value::Value;
use crate::source::SourceFile;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::{Definition, Kind, Star, Target};

/// The steps that one question may take. Star imports that fan out and join again would otherwise multiply.
const STEPS: usize = 20_000;

impl<'t> Model<'t> {
    /// The module that `importer` means by `module`.
    pub(in crate::semantic) fn import(&'t self, importer: &'t SourceFile, module: &str) -> Answer<'t> {
        let Some(language) = importer.language else { return Answer::imported(module, None) };
        self.memos.imports.get_or((address(importer), module.to_owned()), || {
            self.language(language).find_module(self, importer, module).or_else(|| Answer::imported(module, None))
        })
    }

    /// What an importer of `file` gets for `name`.
    pub(crate) fn export(&'t self, file: &'t SourceFile, name: &str) -> Answer<'t> {
        self.typed_lookup().export(file, name)
    }

    /// Whether `file` may have names that it does not define.
    pub(crate) fn makes_names(&'t self, file: &'t SourceFile) -> bool {
        file.language.is_some_and(|language| self.language(language).makes_names(self, file))
    }

    /// A possibly qualified name, as written in `file` inside the definition `owner`.
    pub(crate) fn name(&'t self, file: &'t SourceFile, owner: &str, path: &str) -> Answer<'t> {
        self.typed_lookup().name(file, owner, path)
    }

    /// What a name or a path stands for, in the declaration of `symbol`.
    pub(in crate::semantic) fn resolve_name(&'t self, symbol: Symbol<'t>, path: &'t Expr) -> Answer<'t> {
        if symbol.file.is_detached() {
            return Answer::Absent;
        }
        let work = || self.lookup().expr(symbol.file, &symbol.definition.owner, path);
        self.memos.names.get_or((symbol, address(path)), work)
    }

    /// The declarations behind some definitions of one name, with imports and aliases followed.
    pub(crate) fn follow(&'t self, symbols: impl IntoIterator<Item = Symbol<'t>>) -> Answer<'t> {
        self.lookup().follow_all(symbols)
    }
}

impl<'t> Lookup<'t> {
    /// Takes one step. A cycle adds nothing new, and a chain past the limit is unknown.
    pub(in crate::semantic) fn step<T>(
        &mut self,
        file: &SourceFile,
        through: &T,
        go: impl FnOnce(&mut Self) -> Answer<'t>,
    ) -> Answer<'t> {
        let link = (address(file), address(through));
        self.steps += 1;
        if self.chain.contains(&link) {
            return Answer::Absent;
        } else if self.chain.len() >= limits::CHAIN || self.steps > STEPS {
            return Answer::Unknown(Reason::Limit);
        }
        self.chain.push(link);
        let answer = go(self);
        self.chain.pop();
        answer
    }

    pub(in crate::semantic) fn export(&mut self, file: &'t SourceFile, name: &str) -> Answer<'t> {
        let Some(language) = file.language.map(|language| self.model.language(language)) else {
            return unreadable(file);
        };
        // Inside a chain, a cycle may cut the answer short.
        if !self.chain.is_empty() {
            return language.export(self, file, name);
        }
        let mut fresh = Lookup { effort: self.effort, ..self.model.lookup() };
        let key = (address(file), name.to_owned(), self.effort);
        self.model.memos.exports.get_or(key, || language.export(&mut fresh, file, name))
    }

    pub(in crate::semantic) fn name(&mut self, file: &'t SourceFile, owner: &str, path: &str) -> Answer<'t> {
        let segments: Vec<_> = path.split(['.', ':']).map(str::trim).filter(|segment| !segment.is_empty()).collect();
        match (file.language, segments.split_first()) {
            (Some(language), Some((first, rest))) => {
                self.model.language(language).name(self, file, owner, (first, rest))
            }
            (Some(_), None) => Answer::Unknown(Reason::Value(path.to_owned())),
            (None, _) => unreadable(file),
        }
    }

    /// Like [`Self::name`], for a tree. Anything but a path is unknown.
    pub(in crate::semantic) fn expr(&mut self, file: &'t SourceFile, owner: &str, path: &Expr) -> Answer<'t> {
        match (&path.kind, file.language, path.path().as_deref()) {
            (_, Some(language), Some([first, rest @ ..])) => {
                self.model.language(language).name(self, file, owner, (first, rest))
            }
            (ExprKind::Module(module), ..) => self.model.import(file, module),
            (ExprKind::Attribute(inner, name), ..) => {
                let inner = self.expr(file, owner, inner);
                self.descend(inner, &[name])
            }
            _ => Answer::Unknown(Reason::UnnamedType),
        }
    }

    /// `module` as `importer` means it, or one `name` of it.
    pub(in crate::semantic) fn imported(
        &mut self,
        importer: &'t SourceFile,
        module: &str,
        name: Option<&str>,
    ) -> Answer<'t> {
        self.descend(self.model.import(importer, module), name.as_slice())
    }

    /// Each name in turn as a member of the one before.
    pub(in crate::semantic) fn descend(&mut self, head: Answer<'t>, names: &[&str]) -> Answer<'t> {
        names.iter().fold(head, |owner, name| self.member(&owner, name, Reach::Outside))
    }

    /// What the scope `owner` of `file` has as `name`: the definitions that `counts` takes, or else what its stars bring.
    /// A macro hides only other macros.
    pub(in crate::semantic) fn in_scope(
        &mut self,
        (file, owner): (&'t SourceFile, &str),
        name: &str,
        reach: Reach,
        counts: impl Fn(&Definition) -> bool,
    ) -> Answer<'t> {
        let (Some(language), Ok(outline)) = (file.language, file.outline()) else { return unreadable(file) };
        let definitions = outline.member(owner, name).filter(|definition| counts(definition));
        let own = self.follow_all(definitions.map(|definition| Symbol { file, definition }));
        // A crate that declares a procedural macro exports nothing else.
        let is_procedural =
            |symbol: Symbol<'t>| symbol.definition.kind == Kind::Function && std::ptr::eq(symbol.file, file);
        let leaves_room = own.has_only_macros() && !own.declarations().any(is_procedural);
        if own.is_bound() && !leaves_room {
            return own;
        }
        let stars = self.model.stars_for(file, outline, name).into_iter();
        let stars = stars.filter(|star| star.owner == owner && (star.exported || reach == Reach::Inside));
        let brought: Vec<_> = stars.map(|star| self.through_star(file, star, name)).collect();
        let mut unseen = || {
            if outline.damaged && file.text().spells(name) || file.text().may_garble(name) {
                unreadable(file)
            } else if outline.dynamic && self.model.language(language).may_compute(file, name) {
                Answer::Unknown(Reason::Computed(file.path.clone()))
            } else {
                self.model.language(language).undeclared(self, (file, owner), name, reach)
            }
        };
        if leaves_room {
            let items = brought.into_iter().map(|answer| answer.filter(|value| value.is_macro() != Some(true)));
            return [Answer::of_suppliers(items).or_else(&mut unseen), own].into_iter().collect();
        }
        Answer::of_suppliers(std::iter::once(own).chain(brought)).or_else(unseen)
    }

    pub(in crate::semantic) fn through_star(&mut self, file: &'t SourceFile, star: &'t Star, name: &str) -> Answer<'t> {
        let Some(language) = file.language else { return unreadable(file) };
        self.step(file, star, |this| this.model.language(language).through_star(this, file, star, name))
    }

    /// The member `name` of the module that a star takes all names from.
    pub(in crate::semantic) fn starred(
        &mut self,
        module: &Answer<'t>,
        star: &Star,
        name: &str,
        reach: Reach,
    ) -> Answer<'t> {
        if module.is_found() {
            self.member(module, name, reach)
        } else if let Some(why) = module.origin().and_then(|origin| origin.obstacle) {
            Answer::Unknown(Reason::Unread(star.module.clone(), why))
        } else {
            Answer::Unknown(Reason::Star(star.module.clone()))
        }
    }

    pub(in crate::semantic) fn follow_all(&mut self, symbols: impl IntoIterator<Item = Symbol<'t>>) -> Answer<'t> {
        let follow = |(count, symbol)| match count {
            limits::NAMESAKES => Answer::Unknown(Reason::Limit),
            _ => self.follow(symbol),
        };
        symbols.into_iter().take(limits::NAMESAKES + 1).enumerate().map(follow).collect()
    }

    fn follow(&mut self, symbol: Symbol<'t>) -> Answer<'t> {
        let Symbol { file, definition } = symbol;
        let is_alias = |value: &&str| {
            definition.kind == Kind::Variable && definition.annotation.is_none() && value.split('.').all(is_identifier)
        };
        match (&definition.target, symbol.value().filter(is_alias)) {
            (None, None) => symbol.into(),
            (None, Some(alias)) => self.step(file, definition, |this| this.follow_alias(symbol, alias)),
            (Some(Target::Local(name)), _) => {
                self.step(file, definition, |this| this.name(file, &definition.owner, name))
            }
            (Some(Target::Module(module)), _) => self.follow_import(symbol, module, None),
            (Some(Target::Item { module, name }), _) => self.follow_import(symbol, module, Some(name)),
        }
    }

    /// An import binds its name, even where it leads to nothing that can be seen.
    fn follow_import(&mut self, import: Symbol<'t>, module: &str, name: Option<&str>) -> Answer<'t> {
        self.step(import.file, import.definition, |this| {
            match this.model.language_of(import).follow_import(this, import, module, name) {
                limit @ Answer::Unknown(Reason::Limit) => limit,
                followed if followed.is_bound() => followed,
                _ => Answer::imported(module, name),
            }
        })
    }

    fn follow_alias(&mut self, variable: Symbol<'t>, alias: &str) -> Answer<'t> {
        let aliased = self.name(variable.file, &variable.definition.owner, alias);
        // `run = oven.run` is a bound method, which is not the function that the class declares.
        // Nor is a function the same once a class holds it, and gives it the instance.
        let is_plain = |value: &Value<'_>| match value.declaration() {
            Some(symbol) if symbol.definition.kind == Kind::Function && variable.definition.takes_receiver => false,
            // Where a variable has a fixed type, it is a copy of its initialiser.
            Some(symbol) if symbol.definition.kind == Kind::Variable && variable.dialect().is_fully_typed() => false,
            Some(symbol) => symbol.definition.owner_kind.is_none_or(|kind| kind == Kind::Namespace),
            None => matches!(value, Value::Module(_)),
        };
        if aliased.is_found() && aliased.values().iter().all(is_plain) { aliased } else { variable.into() }
    }
}

fn unreadable<'t>(file: &SourceFile) -> Answer<'t> {
    Answer::Unknown(Reason::Unreadable(file.path.clone()))
}
