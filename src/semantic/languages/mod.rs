//! A home for each language, behind one trait. Above `syntax/`, nothing else names a language.

mod dialect;
mod go;
mod python;
mod rust;
mod typescript;

pub(crate) use dialect::{Arguments, Asynchrony, Dialect, Inheritance, Typing};

use super::examples::{Imported, Libraries};
use super::model::{Answer, Body, Lookup, Model, Reach, Reason, Shape, Symbol};
use super::name::Name;
use super::signature::{
    Callable, Key, Likeness, ObjectType, Parameter, Props, Shifts, Signature, Site, Type, Usage, Versions, Wrapper,
};
use super::surface::{Library, Surface};
use crate::source::{SourceFile, path};
use crate::syntax::{Code, Language, Star};

pub(crate) fn semantics(language: Language) -> &'static dyn Semantics {
    match language {
        Language::Python => &python::Python,
        Language::TypeScript | Language::Tsx | Language::JavaScript => &typescript::TypeScript,
        Language::Rust => &rust::Rust,
        Language::Go => &go::Go,
    }
}

/// What a language means by its outlines. A method with a body is for a feature that not every language has.
pub(crate) trait Semantics: Sync {
    fn dialect(&self) -> &'static Dialect;

    // Modules and names.

    /// The module that `importer` means by `module`; absent if that is not at hand.
    fn find_module<'t>(&self, model: &'t Model<'t>, importer: &'t SourceFile, module: &str) -> Answer<'t>;

    /// What an importer of `file` gets for `name`.
    fn export<'t>(&self, lookup: &mut Lookup<'t>, file: &'t SourceFile, name: &str) -> Answer<'t>;

    /// The path of `first` and `rest`, as written in `file` inside the definition `owner`.
    fn name<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        file: &'t SourceFile,
        owner: &str,
        first: &str,
        rest: &[&str],
    ) -> Answer<'t>;

    /// What `import` leads to: `module`, or one `name` of it.
    fn follow_import<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        import: Symbol<'t>,
        module: &str,
        name: Option<&str>,
    ) -> Answer<'t> {
        let module = lookup.model.import(import.file, module);
        lookup.descend(module, name.as_slice())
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

    /// Why the scope `owner` of `file` may have this very name, though no definition or star gives it.
    fn may_make(&self, _file: &SourceFile, _owner: &str, _name: &str) -> Option<Reason> {
        None
    }

    /// The same function, where a stub declares it again.
    fn twins<'t>(&self, _model: &'t Model<'t>, _symbol: Symbol<'t>) -> Vec<Symbol<'t>> {
        Vec::new()
    }

    /// Whether `symbol` is a macro, whose name neither hides another item's nor stands for it.
    fn is_macro(&self, _symbol: Symbol<'_>) -> bool {
        false
    }

    /// Whether docs use `name` for `symbol`, though it does not spell the owner.
    fn goes_by(&self, _symbol: Symbol<'_>, _name: &Name<'_>) -> bool {
        false
    }

    /// Whether `file` may declare its exports inside a wrapper function, where no outline reaches.
    fn may_wrap_exports(&self, _file: &SourceFile) -> bool {
        false
    }

    /// Whether a trimmed line opens a group of declarations.
    fn opens_group(&self, _line: &str) -> bool {
        false
    }

    // Types and their members.

    /// What a type says itself. It may only use a [`Lookup::shallow`].
    fn body<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Body<'t>;

    /// Why `body` may give its type this very name, though it declares no such member.
    fn may_supply<'t>(&self, model: &'t Model<'t>, body: &Body<'t>, name: &str) -> Option<Reason>;

    /// The overloads that make an instance; none where a type is not called.
    fn constructor<'t>(&self, model: &'t Model<'t>, shape: &Shape<'t>) -> Result<Vec<Callable<'t>>, Reason>;

    /// Whether a call of the class surely gives an instance of it.
    fn makes_its_own_instances(&self, _shape: &Shape<'_>) -> bool {
        true
    }

    /// The bases that a type is written with, less those that say nothing.
    fn written_bases<'t>(&self, class: Symbol<'t>) -> Vec<&'t str> {
        class.heritage().collect()
    }

    /// One spelling for the bases that mean the same whatever their arguments.
    fn plain_base(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// What a type has besides named members, if it spells its members out.
    fn object_type<'t>(&self, _class: Symbol<'t>) -> Option<ObjectType<'t>> {
        None
    }

    // Signatures. A skill's text and the source both go through these.

    fn parameter<'a>(&self, written: Code<'a, '_>) -> Parameter<'a>;

    /// Completes the parameters that take something from their neighbours.
    fn complete_list(&self, _list: &mut [Parameter<'_>]) {}

    /// Settles what only a list from the source can be trusted with.
    fn complete_declared_list(&self, _list: &mut [Parameter<'_>]) {}

    /// `None` for a type that has no form in [`Type`].
    fn parse_type<'a>(&self, written: Code<'a, '_>, depth: usize) -> Option<Type<'a>>;

    /// The signatures of a variable that holds a function.
    fn variable_signatures<'t>(&self, _model: &'t Model<'t>, _variable: Symbol<'t>) -> Vec<Callable<'t>> {
        Vec::new()
    }

    /// The decorators that may make it take other arguments than it declares.
    fn wrappers<'t>(&self, _model: &'t Model<'t>, _callable: &Callable<'t>) -> Vec<Wrapper<'t>> {
        Vec::new()
    }

    /// Whether a function with this decorator surely returns what it declares.
    fn keeps_result(&self, _decorator: &str) -> bool {
        false
    }

    /// Whether it reads arguments that it does not declare.
    fn takes_more(&self, _callable: &Callable<'_>) -> bool {
        false
    }

    /// How a written receiver contradicts the declared one.
    fn contradicts_receiver(&self, _written: &str, _declared: Option<&str>) -> Option<String> {
        None
    }

    /// Whether `written` is the type of a rest parameter as the language writes it. Docs also give the other form.
    fn is_rest_type(&self, _written: &str) -> bool {
        true
    }

    /// The keys that `parameter` takes, where it is an object.
    fn props<'t>(&self, _parameter: &Parameter<'t>, _site: Site<'t>) -> Props<'t> {
        Props::default()
    }

    /// The built-in types that may stand for a standard interface, with spaces between them.
    fn implementers(&self, _interface: &str) -> Option<&'static str> {
        None
    }

    /// Whether a name from `module` is a type of the standard library, and no alias of a primitive.
    fn is_standard_type(&self, _module: &str, _name: &str) -> bool {
        false
    }

    /// Whether `symbol` declares a type variable outside any list of type parameters.
    fn is_type_variable(&self, _symbol: Symbol<'_>) -> bool {
        false
    }

    /// What a word of a type becomes, if it only labels a callback's parameter. `after` is the rest of the type.
    fn unlabelled(&self, _starts_item: bool, _word: &str, _after: &str) -> Option<&'static str> {
        None
    }

    // Drift.

    /// Notes what differs by this language's own rules. Parameters, results, members and bases are compared for all.
    fn note_shifts(&self, versions: Versions<'_>, shifts: &mut Shifts);

    fn usage<'t>(&self, _model: &'t Model<'t>, _function: Symbol<'t>) -> Usage {
        Usage::Called
    }

    /// Whether `written` names a type whose values users write out as object literals.
    fn is_options_type(&self, _site: Site<'_>, _written: &str) -> bool {
        false
    }

    /// Whether a member of this name is used through an operator or a statement, and not by its name.
    fn is_protocol_member(&self, _name: &str) -> bool {
        false
    }

    /// Its signature in the one form that callers see, where it can be written in several.
    fn as_called<'t>(&self, callable: &Callable<'t>) -> Signature<'t> {
        callable.signature.clone()
    }

    /// Whether a value of one type is taken where another is asked for. Both have a space between their words.
    fn accepts(&self, _wide: &str, _narrow: &str) -> Likeness {
        Likeness::Different
    }

    /// What the root of `file`'s package gives as `name`.
    fn at_root<'t>(&self, _model: &'t Model<'t>, _file: &'t SourceFile, _name: &str) -> Answer<'t> {
        Answer::Absent
    }

    /// Whether `class` now has from a derive what `member` was written by hand for.
    fn derives(&self, _class: Symbol<'_>, _member: Symbol<'_>) -> bool {
        false
    }

    // Examples, which see a library from outside.

    fn import_for_reader<'t>(&self, libraries: &Libraries<'t>, module: &str) -> Imported<'t>;

    /// The member `name` of `owner`, as far as the reader's code can reach it.
    fn member_for_reader<'t>(&self, model: &'t Model<'t>, owner: &Answer<'t>, name: &str) -> Answer<'t> {
        model.member(owner, name)
    }

    /// A file whose code may give an example in `language` the member `name`, though the declarations of `owner` lack it.
    fn undeclared_in<'t>(
        &self,
        _model: &'t Model<'t>,
        _language: Language,
        _owner: &Answer<'t>,
        _name: &str,
    ) -> Option<&'t str> {
        None
    }

    /// A file whose code may take `key` from an example in `language`, though the declaration of `callee` lacks it.
    fn may_take_undeclared<'t>(
        &self,
        _model: &'t Model<'t>,
        _language: Language,
        _callee: Symbol<'t>,
        _key: &str,
    ) -> Option<&'t str> {
        None
    }

    /// Why importing `module` may give `name` to a `class` of another package.
    fn may_extend<'t>(
        &self,
        _model: &'t Model<'t>,
        _module: &'t SourceFile,
        _class: Symbol<'t>,
        _name: &str,
    ) -> Option<Reason> {
        None
    }

    /// Whether examples name this package without importing it.
    fn needs_no_import(&self, _libraries: &Libraries<'_>, _package: &str) -> bool {
        false
    }

    /// Whether an import of all that `module` has brings its member `name`.
    fn is_given_by_star<'t>(&self, _model: &'t Model<'t>, _module: &Answer<'t>, _name: &str) -> bool {
        false
    }

    /// The folder of the package that `file` is in.
    fn package_folder<'t>(&self, _model: &'t Model<'t>, file: &'t SourceFile) -> &'t str {
        path::parent(&file.path)
    }

    /// Whether a value that is declared with this type is an instance of it, or of a type that names it as a base.
    fn describes_instances(&self, _shape: &Shape<'_>) -> bool {
        true
    }

    /// Whether a call gives what the function's own head and body say.
    fn declares_result<'t>(&self, _model: &'t Model<'t>, callable: &Callable<'t>) -> bool {
        callable.keeps_result()
    }

    fn returns_its_receiver(&self, _callable: &Callable<'_>) -> bool {
        false
    }

    /// The overloads with which an instance of `class` is itself called.
    fn instance_signatures<'t>(&self, _model: &'t Model<'t>, _class: Symbol<'t>) -> Vec<Callable<'t>> {
        Vec::new()
    }

    /// The keys that an object literal of any of these types may have; `None` if it may have others.
    fn keys<'t>(&self, _types: &[(Site<'t>, &'t str)]) -> Option<Vec<Key<'t>>> {
        None
    }

    // The public surface.

    /// Finds the entry points of `library`, and adds each.
    fn add_package<'t>(&self, surface: &mut Surface<'t>, library: &Library<'_, 't>);

    /// Adds what one entry point exports.
    fn add_file<'t>(&self, surface: &mut Surface<'t>, file: &'t SourceFile);
}
