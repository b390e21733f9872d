//! The one model of a library, which every rule and all of drift ask, and what it asks of each language.
//!
//! This file has only its state. The questions are in `names/`, `types/` and `calls/`, a file each.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::sync::Arc;

use compact_str::CompactString;
use elsa::sync::FrozenVec;
use rustc_hash::FxHashMap;

use super::answer::Answer;
use super::callable::{Callable, Fate, Wrapper};
use super::class::{ClassBody, Mro};
use super::object::ObjectType;
use super::reason::Reason;
use super::symbol::Symbol;
use super::ty::{ClassType, Overload, Scope, ScopeData, Type, TypeKind};
use crate::base::interner::Interner;
use crate::base::memo::{Memo, address};
use crate::source::{Contents, Environment, Sought, SourceFile, Tree, path};
use crate::syntax::ast::{Expr, Operator};
use crate::syntax::signature::TypeParameter;
use crate::syntax::{Language, Star};

/// A type that was parsed from text, with the source that its spans are for.
pub(super) type ParsedType = (String, Expr);

/// From a type's name to those that may extend it, each with its file.
#[derive(Default)]
pub(super) struct SubclassIndex<'t> {
    pub(super) of_name: FxHashMap<&'t str, Vec<(&'t str, &'t SourceFile)>>,
    /// Some file could not be read.
    pub(super) is_partial: bool,
}

/// A question whose answer is a type, and is worth keeping.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Query<'t> {
    /// What a variable holds.
    Value(Scope<'t>),
    /// What a function returns for these arguments.
    Result(Overload<'t>, Vec<Option<Type<'t>>>),
    /// What an alias or a type operator stands for.
    Expansion(Type<'t>),
    /// What an operator is declared to give for these operands.
    Operation(Operator, Vec<Type<'t>>),
    /// What the methods of a class assign to an attribute of this receiver.
    Assigned(Symbol<'t>, Type<'t>, CompactString),
}

/// What is kept depends on no order: it is worked out by whichever thread asks first, from its key alone.
pub(crate) struct Model<'t> {
    pub(crate) environment: Environment<'t>,
    languages: fn(Language) -> &'static dyn Semantics,
    pub(super) types: Interner<'t, TypeKind<'t>>,
    pub(super) scopes: Interner<'t, ScopeData<'t>>,
    pub(super) parsed_types: FrozenVec<Box<ParsedType>>,
    pub(super) memos: Memos<'t>,
}

#[derive(Default)]
pub(super) struct Memos<'t> {
    /// By the importer's address and the module's name.
    pub(super) imports: Memo<(usize, String), Answer<'t>>,
    /// By the module's address, the name, and how hard it was looked for.
    pub(super) exports: Memo<(usize, String, Effort), Answer<'t>>,
    /// What a name in a tree stands for, by the addresses of its file and its node.
    pub(super) names: Memo<(Symbol<'t>, usize), Answer<'t>>,
    pub(super) merged: Memo<Symbol<'t>, Arc<[Symbol<'t>]>>,
    pub(super) bodies: Memo<Symbol<'t>, Arc<ClassBody<'t>>>,
    pub(super) mros: Memo<Symbol<'t>, Arc<Mro<'t>>>,
    pub(super) constructors: Memo<Symbol<'t>, Result<Vec<Callable<'t>>, Reason>>,
    pub(super) wrappers: Memo<Symbol<'t>, Arc<[Wrapper<'t>]>>,
    pub(super) type_parameters: Memo<Symbol<'t>, Arc<[TypeParameter<'t>]>>,
    /// By a tree's address, a package's folder in it, and the extension of the files that count.
    pub(super) subclasses: Memo<(usize, String, &'t str), Arc<SubclassIndex<'t>>>,
    pub(super) parsed_types: Memo<(Language, String), Option<&'t ParsedType>>,
    pub(super) objects: Memo<Type<'t>, Arc<ObjectType<'t>>>,
    pub(super) queries: Memo<Query<'t>, Type<'t>>,
    /// What a language has worked out about a file, by the file's address and the type of the result.
    notes: Memo<(usize, TypeId), Arc<dyn Any + Send + Sync>>,
}

/// From where a scope is looked into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// By the library's own code, which also sees what the scope imports for itself.
    Inside,
    Outside,
}

/// Answers one question about a name; make a new one for the next.
pub(crate) struct Lookup<'t> {
    pub(super) model: &'t Model<'t>,
    /// The definitions and stars being followed, by their files' addresses and their own.
    pub(super) chain: Vec<(usize, usize)>,
    pub(super) steps: usize,
    pub(super) effort: Effort,
}

/// What a lookup may ask for. It must not ask for what may be waiting for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Effort {
    /// Only outlines and imports.
    Shallow,
    /// Also ancestors, and what modules export when they run.
    Names,
    /// Also types, as for a name that a skill writes.
    Types,
}

/// Answers one question about a type, within the limits; make a new one for the next.
pub(crate) struct Solver<'t> {
    pub(super) model: &'t Model<'t>,
    /// The family of languages whose built-in types it makes.
    pub(super) language: Language,
    pub(super) inference: Inference,
    pub(super) depth: Cell<usize>,
    pub(super) steps: Cell<usize>,
    /// What was worked out on the way. A cycle or a limit may have cut it short, so it is not shared.
    pub(super) objects: RefCell<FxHashMap<Type<'t>, Arc<ObjectType<'t>>>>,
    pub(super) queries: RefCell<FxHashMap<Query<'t>, Type<'t>>>,
}

/// What a solver reads to find a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inference {
    Declarations,
    /// Also the code of functions. That is dear, and pays only for a value whose members are used.
    Bodies,
}

impl<'t> Model<'t> {
    pub(super) fn of(environment: Environment<'t>, languages: fn(Language) -> &'static dyn Semantics) -> Self {
        let (types, scopes, parsed_types, memos) = Default::default();
        Self { environment, languages, types, scopes, parsed_types, memos }
    }

    pub(super) fn language(&self, language: Language) -> &'static dyn Semantics {
        (self.languages)(language)
    }

    pub(super) fn language_of(&self, symbol: Symbol<'_>) -> &'static dyn Semantics {
        self.language(symbol.language())
    }

    /// The first package at hand that is `sought`, or why the one that is meant could not be had.
    pub(crate) fn contents(&self, sought: Sought<'_>) -> Option<Result<Contents<'t>, String>> {
        self.environment.contents(sought)
    }

    pub(crate) fn tree_of(&self, file: &SourceFile) -> &'t Tree {
        self.environment.tree_of(file)
    }

    pub(super) fn lookup(&'t self) -> Lookup<'t> {
        Lookup { model: self, chain: Vec::new(), steps: 0, effort: Effort::Names }
    }

    /// A lookup for what the model keeps, such as a class's bases.
    pub(super) fn shallow_lookup(&'t self) -> Lookup<'t> {
        Lookup { effort: Effort::Shallow, ..self.lookup() }
    }

    pub(super) fn typed_lookup(&'t self) -> Lookup<'t> {
        Lookup { effort: Effort::Types, ..self.lookup() }
    }

    pub(super) fn solver(&'t self, language: Language) -> Solver<'t> {
        let (depth, steps, objects, queries) = Default::default();
        Solver {
            model: self,
            language: language.family(),
            inference: Inference::Bodies,
            depth,
            steps,
            objects,
            queries,
        }
    }

    /// Works something out about `file` once. Each type of result stands for one question. Unlike with
    /// [`SourceFile::note`], `work` may ask the model, so its result is kept for this model alone.
    pub(super) fn note<T: Any + Send + Sync>(&self, file: &SourceFile, work: impl FnOnce() -> T) -> Arc<T> {
        let note = self.memos.notes.get_or((address(file), TypeId::of::<T>()), || Arc::new(work()));
        note.downcast().expect("a note is kept under its own type")
    }
}

/// What the model asks of a language. A method with a body is for a feature that not every language has.
pub(crate) trait Semantics: Modules + Members + TypeForms + Calls + Sync {}

impl<T: Modules + Members + TypeForms + Calls + Sync> Semantics for T {}

pub(crate) trait Modules {
    /// The module that `importer` means by `module`; absent if that is not at hand.
    fn find_module<'t>(&self, model: &'t Model<'t>, importer: &'t SourceFile, module: &str) -> Answer<'t>;

    /// What an importer of `file` gets for `name`.
    fn export<'t>(&self, lookup: &mut Lookup<'t>, file: &'t SourceFile, name: &str) -> Answer<'t>;

    /// A path of one or more segments, as written in `file` inside the definition `owner`.
    fn name<'t>(&self, lookup: &mut Lookup<'t>, file: &'t SourceFile, owner: &str, path: (&str, &[&str]))
    -> Answer<'t>;

    /// What `import` leads to: `module`, or one `name` of it.
    fn follow_import<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        import: Symbol<'t>,
        module: &str,
        name: Option<&str>,
    ) -> Answer<'t> {
        lookup.imported(import.file, module, name)
    }

    /// What a star import of `file` brings as `name`.
    fn through_star<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        file: &'t SourceFile,
        star: &'t Star,
        name: &str,
    ) -> Answer<'t> {
        lookup.starred(&lookup.model.import(file, &star.module), star, name, Reach::Outside)
    }

    /// The one file that a star import takes all of its names from.
    fn sole_source<'t>(&self, _model: &'t Model<'t>, _file: &'t SourceFile, _star: &Star) -> Option<&'t SourceFile> {
        None
    }

    /// What a scope, which is a file and an owner in it, may have as `name`, though no definition or star gives it.
    fn undeclared<'t>(
        &self,
        _lookup: &mut Lookup<'t>,
        _scope: (&'t SourceFile, &str),
        _name: &str,
        _reach: Reach,
    ) -> Answer<'t> {
        Answer::Absent
    }

    /// Whether `name` may be among those that a file computes.
    fn may_compute(&self, _file: &SourceFile, _name: &str) -> bool {
        true
    }

    /// Whether `file` may have names that it does not define.
    fn makes_names<'t>(&self, _model: &'t Model<'t>, file: &'t SourceFile) -> bool {
        file.outline().is_ok_and(|outline| outline.dynamic)
    }

    /// What the root of `file`'s package gives as `name`.
    fn at_root<'t>(&self, _model: &'t Model<'t>, _file: &'t SourceFile, _name: &str) -> Answer<'t> {
        Answer::Absent
    }

    /// The folder of the package that `file` is in.
    fn package_folder<'t>(&self, _model: &'t Model<'t>, file: &'t SourceFile) -> &'t str {
        path::parent(&file.path)
    }
}

pub(crate) trait Members {
    /// What a type says itself. It may only use a shallow lookup.
    fn body<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> ClassBody<'t>;

    /// Why `class`, or a function, may have this very member, though it declares none.
    fn may_supply<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<Reason>;

    /// Whether the standard library may give a member of this name to any type, pointers included.
    fn is_of_any_type(&self, _name: &str) -> bool {
        false
    }

    /// Whether a macro may give `class` a member of this name. `None` in a language without macros.
    fn may_expand_to<'t>(&self, _model: &'t Model<'t>, _class: Symbol<'t>, _name: &str) -> Option<bool> {
        None
    }

    /// What the methods of `class` assign to the attribute `name` of `receiver`; `None` if they do not.
    fn assigned<'t>(
        &self,
        _solver: &Solver<'t>,
        _class: Symbol<'t>,
        _receiver: Type<'t>,
        _name: &str,
    ) -> Option<Type<'t>> {
        None
    }

    /// All the declarations that make one type with `class`, in order.
    fn merged<'t>(&self, _model: &'t Model<'t>, class: Symbol<'t>) -> Vec<Symbol<'t>> {
        vec![class]
    }

    /// Whether a value that is declared with this type is an instance of it, or of a type that names it as a base.
    fn describes_instances(&self, _mro: &Mro<'_>) -> bool {
        true
    }
}

pub(crate) trait TypeForms {
    /// The built-in types and functions whose results are followed.
    fn prelude(&self) -> Option<&'static SourceFile> {
        None
    }

    /// What a built-in name with these arguments means, where it is no type of its own.
    fn special_form<'t>(
        &self,
        _solver: &Solver<'t>,
        _name: &str,
        _arguments: &'t [Expr],
        _scope: Scope<'t>,
    ) -> Option<Type<'t>> {
        None
    }

    /// The type variable that `variable` declares outside any list of type parameters.
    fn type_variable<'t>(&self, _model: &'t Model<'t>, _variable: Symbol<'t>) -> Option<TypeParameter<'t>> {
        None
    }

    /// The type parameters of a class or an alias that has no list of them.
    fn implicit_type_parameters<'t>(&self, _model: &'t Model<'t>, _generic: Symbol<'t>) -> Vec<TypeParameter<'t>> {
        Vec::new()
    }

    /// What one round of a loop over `items` is given, where the language has rules of its own for that.
    fn item_of<'t>(&self, _solver: &Solver<'t>, _items: Type<'t>) -> Option<Type<'t>> {
        None
    }

    /// The written type of the field with this number, where `owner` has its fields in a tuple.
    fn tuple_field<'t>(&self, _owner: Symbol<'t>, _index: usize) -> Option<&'t str> {
        None
    }

    /// The variants that a `match` must have arms for; `None` if it needs one for the rest.
    fn variants_to_match<'t>(&self, _owner: Symbol<'t>) -> Option<Vec<&'t str>> {
        None
    }

    /// Whether a variant has its fields in parentheses.
    fn is_tuple(&self, _variant: Symbol<'_>) -> bool {
        false
    }

    /// Whether `file` only declares what is implemented elsewhere.
    fn is_stub(&self, _file: &SourceFile) -> bool {
        false
    }

    /// Whether a call of what is named so, and is not at hand, gives back its first argument as callers see it.
    fn passes_through(&self, _callee: &str) -> bool {
        false
    }
}

pub(crate) trait Calls {
    /// The overloads that make an instance; none where a type is not called.
    fn constructor<'t>(&self, _model: &'t Model<'t>, _mro: &Mro<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        Ok(Vec::new())
    }

    /// What a call of a class gives, where that may be something else than `instance`.
    fn made_by<'t>(&self, _solver: &Solver<'t>, _class: &ClassType<'t>, instance: Type<'t>) -> Type<'t> {
        instance
    }

    /// The type that a comment declares as the result of a function.
    fn commented_result<'t>(&self, _function: Symbol<'t>) -> Option<&'t str> {
        None
    }

    /// The same function, where a stub declares it again.
    fn twins<'t>(&self, _model: &'t Model<'t>, _function: Symbol<'t>) -> Vec<Symbol<'t>> {
        Vec::new()
    }

    /// Adds to the signatures of a variable what its declaration says besides its type.
    fn complete_variable<'t>(&self, _solver: &Solver<'t>, _variable: Symbol<'t>, _signatures: &mut Vec<Callable<'t>>) {}

    /// The decorators of a function or a class that may change something of a call.
    fn wrappers<'t>(&self, _model: &'t Model<'t>, symbol: Symbol<'t>) -> Vec<Wrapper<'t>> {
        symbol.decorators().map(Wrapper::of_result).collect()
    }

    /// Whether it reads arguments that it does not declare.
    fn takes_more(&self, _callable: &Callable<'_>) -> bool {
        false
    }

    fn collected_keyword<'t>(&self, _solver: &Solver<'t>, callable: &Callable<'t>, _keyword: &str) -> Fate {
        Fate::Unknown(Reason::AnyKeyword(callable.name().to_owned()))
    }

    /// Why other code may have changed a function since its definition.
    fn may_be_replaced<'t>(&self, _model: &'t Model<'t>, _callable: &Callable<'t>) -> Option<Reason> {
        None
    }
}
