//! The nodes of the tree. Docstrings and comments are left out, so nothing can take them for code.

use std::ops::Deref;
use std::sync::Arc;

use compact_str::CompactString;

use crate::base::text::Span;

/// What one parse gives.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ast {
    pub(crate) body: Vec<Stmt>,
    /// What does not parse, in source order.
    pub(crate) errors: Vec<Span>,
    /// Some of it is nested deeper than the limit, and was left out.
    pub(crate) is_cut: bool,
    /// Those outside the bodies of functions, by the offsets of their names.
    pub(in crate::syntax) declarations: Vec<(usize, Declaration)>,
}

impl Ast {
    /// For a text that nests too deeply to be parsed.
    pub(in crate::syntax) fn cut() -> Self {
        Self { is_cut: true, ..Self::default() }
    }

    pub(in crate::syntax) fn broken(body: Vec<Stmt>, error: Span) -> Self {
        Self { body, errors: Vec::from([error]), ..Self::default() }
    }

    /// Whether it has all the code that its text has.
    pub(crate) fn is_whole(&self) -> bool {
        self.errors.is_empty() && !self.is_cut
    }

    pub(in crate::syntax) fn declaration_at(&self, offset: usize) -> Option<&Declaration> {
        let index = self.declarations.binary_search_by_key(&offset, |(start, _)| *start).ok()?;
        Some(&self.declarations[index].1)
    }
}

/// What stands behind a name.
#[derive(Clone, Debug)]
pub(crate) enum Declaration {
    Function(Arc<Function>),
    Class(Arc<Class>),
    Variable(Arc<Variable>),
    Alias(Arc<Alias>),
    /// The value of a key in an object literal.
    Entry(Arc<Expr>),
}

impl Declaration {
    /// The function that it is, or holds.
    pub(crate) fn function(&self) -> Option<&Function> {
        match (self, self.value().map(|value| &value.kind)) {
            (Self::Function(function), _) | (_, Some(ExprKind::Function(function))) => Some(function),
            _ => None,
        }
    }

    /// The class that it is, or holds.
    pub(crate) fn class(&self) -> Option<&Class> {
        match (self, self.value().map(|value| &value.kind)) {
            (Self::Class(class), _) | (_, Some(ExprKind::Class(class))) => Some(class),
            _ => None,
        }
    }

    pub(crate) fn value(&self) -> Option<&Expr> {
        match self {
            Self::Variable(variable) => variable.value.as_ref(),
            Self::Alias(alias) => Some(&alias.value),
            Self::Entry(value) => Some(value),
            Self::Function(_) | Self::Class(_) => None,
        }
    }

    /// A function's return type, or a variable's type.
    pub(crate) fn annotation(&self) -> Option<&Expr> {
        match self {
            Self::Variable(variable) => variable.annotation.as_ref(),
            _ => self.function()?.returns.as_ref(),
        }
    }

    pub(crate) fn decorators(&self) -> &[Expr] {
        match self {
            Self::Function(function) => &function.decorators,
            Self::Class(class) => &class.decorators,
            _ => &[],
        }
    }

    pub(crate) fn type_parameters(&self) -> &[TypeParameter] {
        match self {
            Self::Function(function) => &function.type_parameters,
            Self::Class(class) => &class.type_parameters,
            Self::Alias(alias) => &alias.type_parameters,
            Self::Variable(_) | Self::Entry(_) => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Ident {
    pub(crate) text: CompactString,
    pub(crate) span: Span,
}

impl Deref for Ident {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub(crate) span: Span,
    pub(crate) kind: StmtKind,
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind {
    Expr(Expr),
    Variable(Arc<Variable>),
    Function(Arc<Function>),
    /// A class, an interface or an enum.
    Class(Arc<Class>),
    Alias(Arc<Alias>),
    Import(Vec<Import>),
    Return(Option<Expr>),
    /// A value that the block around it may give, as the last expression of a Rust block or an arm of a `match`.
    Tail(Expr),
    Raise(Vec<Expr>),
    /// `break` or `continue`.
    Jump,
    If(Vec<Branch>),
    /// `match` or `switch`, with the statements of each case.
    Match(Expr, Vec<Vec<Stmt>>),
    Loop(Box<Loop>),
    /// Each context manager, with the target that takes its value.
    With(Vec<(Expr, Option<Expr>)>, Vec<Stmt>),
    Try(Box<Try>),
    /// Statements with names of their own.
    Block(Vec<Stmt>),
    /// `declare module "kiln" { … }` or `declare global { … }`.
    Augmentation(Vec<Stmt>),
    /// `global` or `nonlocal`.
    Global(Vec<Ident>),
    Delete(Vec<Expr>),
    Assert(Vec<Expr>),
}

/// An assignment, or the declaration of a variable or a field.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) targets: Vec<Expr>,
    pub(crate) annotation: Option<Expr>,
    pub(crate) value: Option<Expr>,
    pub(crate) store: Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Store {
    /// It binds its names in the scope that it stands in.
    Bind,
    /// It writes to names that any scope around it may hold.
    Overwrite,
    /// It writes to places that keep the types which they were declared with.
    Typed,
    /// `+=` and its like.
    Update(Operator),
}

#[derive(Clone, Debug)]
pub(crate) struct Branch {
    /// `None` for `else`.
    pub(crate) test: Option<Expr>,
    pub(crate) body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    /// What takes each item of `head`; `None` where `head` is a condition.
    pub(crate) target: Option<Expr>,
    pub(crate) head: Expr,
    pub(crate) body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub(crate) struct Try {
    pub(crate) body: Vec<Stmt>,
    pub(crate) handlers: Vec<Handler>,
    /// What runs if nothing was raised.
    pub(crate) otherwise: Vec<Stmt>,
    pub(crate) finally: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub(crate) struct Handler {
    pub(crate) caught: Option<Expr>,
    pub(crate) target: Option<Expr>,
    pub(crate) body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub(crate) struct Import {
    pub(crate) module: Ident,
    /// Each is taken from the one before, and the first from the module.
    pub(crate) names: Vec<Ident>,
    pub(crate) binding: ImportBinding,
    pub(crate) loader: Loader,
}

/// What an import puts in scope.
#[derive(Clone, Debug)]
pub(crate) enum ImportBinding {
    Nothing,
    /// What it leads to.
    As(Ident),
    /// The module's default export.
    Default(Ident),
    /// The package that the module is in, under its own name.
    Package(Ident),
    /// The module, if this is the name that it gives itself.
    Own(Ident),
    /// Every name of what it leads to.
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loader {
    Import,
    /// It may give the module's default export in the place of the module.
    Require,
}

impl Stmt {
    pub(crate) fn imports(&self) -> &[Import] {
        if let StmtKind::Import(imports) = &self.kind { imports } else { &[] }
    }
}

impl Import {
    pub(in crate::syntax) fn new(module: Ident, names: Vec<Ident>, binding: ImportBinding) -> Self {
        Self { module, names, binding, loader: Loader::Import }
    }

    pub(crate) fn bound_name(&self) -> Option<&Ident> {
        use ImportBinding::{All, As, Default, Nothing, Own, Package};
        match &self.binding {
            As(name) | Default(name) | Own(name) | Package(name) => Some(name),
            Nothing | All => None,
        }
    }
}

/// A function, a lambda, or the type of one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub(crate) name: Option<Ident>,
    pub(crate) decorators: Vec<Expr>,
    pub(crate) type_parameters: Vec<TypeParameter>,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) returns: Option<Expr>,
    pub(crate) is_async: bool,
    pub(crate) body: Option<Vec<Stmt>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) span: Span,
    pub(crate) pattern: Expr,
    pub(crate) kind: ParameterKind,
    pub(crate) annotation: Option<Expr>,
    pub(crate) default: Option<Expr>,
    /// It has a `?`.
    pub(crate) is_optional: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ParameterKind {
    PositionalOnly,
    #[default]
    Plain,
    KeywordOnly,
    /// `*args`, `...rest`.
    Variadic,
    /// `**kwargs`.
    KeywordVariadic,
    /// `self` in Rust, `this` in TypeScript.
    Receiver,
    /// In a skill's text: `...`, or anything else that is no parameter, such as a value or prose.
    Unreadable,
}

#[derive(Clone, Debug)]
pub(crate) struct TypeParameter {
    pub(crate) name: Ident,
    pub(crate) bound: Option<Expr>,
    pub(crate) default: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Class {
    pub(crate) name: Option<Ident>,
    pub(crate) decorators: Vec<Expr>,
    pub(crate) type_parameters: Vec<TypeParameter>,
    /// With keywords such as `metaclass`.
    pub(crate) bases: Vec<Argument>,
    /// The path of the trait of an `impl` block. With its arguments, the trait also starts `body`.
    pub(crate) implements: Option<Expr>,
    /// Where a class is a list of members.
    pub(crate) members: Vec<Member>,
    /// Where it is a block that runs.
    pub(crate) body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub(crate) struct Alias {
    pub(crate) name: Ident,
    pub(crate) type_parameters: Vec<TypeParameter>,
    pub(crate) value: Expr,
}

/// A member of a class, an interface or an object type.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) span: Span,
    pub(crate) key: MemberKey,
    pub(crate) value: MemberValue,
    pub(crate) is_optional: bool,
    pub(crate) is_static: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum MemberKey {
    /// A well-known symbol is named as it is written, as in `[Symbol.iterator]`.
    Named(Ident),
    /// `[key]`, where an expression gives the name.
    Computed(Expr),
    /// `[key: string]`, with the type of its keys.
    Index(Expr),
    Call,
    Construct,
    /// `static { .. }`, which is code and names no member.
    StaticBlock,
}

#[derive(Clone, Debug)]
pub(crate) enum MemberValue {
    Field(Arc<Variable>),
    Method(Arc<Function>),
    Getter(Arc<Function>),
    Setter(Arc<Function>),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) span: Span,
    pub(crate) kind: ExprKind,
}

/// An expression, a pattern or a type. In Python the three are one.
#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Name(CompactString),
    Literal(Literal),
    /// A string with holes, piece by piece.
    Template(Vec<Expr>),
    Attribute(Box<Expr>, Box<Ident>),
    Subscript(Box<Expr>, Box<Expr>),
    Call(Box<Call>),
    /// The operands of one operator, from left to right.
    Operation(Operator, Vec<Expr>),
    /// The test, and the value where it holds and where it does not.
    Conditional(Box<[Expr; 3]>),
    Sequence(Collection, Vec<Expr>),
    /// A dictionary or an object.
    Object(Vec<Entry>),
    Comprehension(Box<Comprehension>),
    Function(Arc<Function>),
    Class(Arc<Class>),
    /// The target and its value. In a pattern, the value is a default.
    Assign(Box<[Expr; 2]>),
    /// The value, and the type that it is said to have.
    Cast(Box<[Expr; 2]>),
    /// `require("kiln")`, or `import("kiln")` as a type or when it is awaited.
    Module(Box<Ident>),
    /// Statements where a value may stand.
    Block(Vec<Stmt>),
    Type(Box<TypeForm>),
    /// Anything else, with its parts in the order in which they run.
    Other(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Literal {
    Text(CompactString),
    /// As it is written.
    Number(CompactString),
    Boolean(bool),
    /// `None` or `null`.
    Null,
    Ellipsis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Collection {
    List,
    Tuple,
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    And,
    /// Also `??`.
    Or,
    Not,
    /// `==`, `===` or `is`. Their opposites are these inside a `Not`.
    Equal,
    In,
    InstanceOf,
    TypeOf,
    /// `+` and `|` also join lists, strings and types.
    Add,
    BitOr,
    /// Any other that a class can define, by the middle of the name of its method: `mul` for `__mul__`.
    Overloadable(&'static str),
    Spread,
    Await,
    Yield,
    /// What one round of a loop over its operand is given.
    Next,
    /// Rust's `*`.
    Deref,
    /// Rust's `?`.
    Try,
    /// Rust's `name!(..)`. Its operands are the name, and the arguments that are known to be expressions.
    Macro,
    /// The keyword of a Rust `match` with no arm for the rest. Its operands are the variants that it names.
    Cases,
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) callee: Expr,
    pub(crate) type_arguments: Vec<Expr>,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) form: CallForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CallForm {
    Plain,
    /// `f?.()`, which allows for `f` to be missing.
    Optional,
    New,
    /// A JSX element. Its one argument is the object of its props.
    Element,
    /// A struct literal. Its arguments are its fields.
    Struct,
    /// `Some(pot)` or `Load { pot }` as a pattern. Its arguments are the patterns of its fields.
    Pattern,
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub(crate) span: Span,
    pub(crate) kind: ArgumentKind,
    pub(crate) value: Expr,
}

#[derive(Clone, Debug)]
pub(crate) enum ArgumentKind {
    Positional,
    Keyword(Ident),
    /// `*args`, `...rest`.
    Spread,
    /// `**kwargs`.
    KeywordSpread,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// `None` for a spread. A plain name is a text.
    pub(crate) key: Option<Expr>,
    pub(crate) value: Arc<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Comprehension {
    pub(crate) clauses: Vec<Clause>,
    /// The item, or the key and the value.
    pub(crate) results: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub(crate) target: Expr,
    pub(crate) items: Expr,
    pub(crate) conditions: Vec<Expr>,
}

/// The forms that only a type has.
#[derive(Clone, Debug)]
pub(crate) enum TypeForm {
    /// `Shelf<Pot>`.
    Generic(Expr, Vec<Expr>),
    /// `Oven<'a, Gas>`, as `Oven<Gas>` and the number of its lifetimes.
    WithLifetimes(Expr, usize),
    /// One that the language spells with a keyword or a sign, such as `string`, `&` or `map`, and its parts.
    Builtin(&'static str, Vec<Expr>),
    Union(Vec<Expr>),
    Intersection(Vec<Expr>),
    Object(Vec<Member>),
    KeyOf(Expr),
    TypeOf(Expr),
    /// `A extends B ? C : D`.
    Conditional([Expr; 4]),
    Infer(Ident),
    Mapped(Mapped),
    /// `pot is Bowl`.
    Predicate(Expr),
}

/// `{ [Key in keys as rename]?: value }`.
#[derive(Clone, Debug)]
pub(crate) struct Mapped {
    pub(crate) key: Ident,
    pub(crate) keys: Expr,
    pub(crate) rename: Option<Expr>,
    pub(crate) value: Option<Expr>,
    /// `None` where each member stays as it was.
    pub(crate) is_optional: Option<bool>,
}

impl Argument {
    pub(in crate::syntax) fn positional(value: Expr) -> Self {
        Self { span: value.span.clone(), kind: ArgumentKind::Positional, value }
    }

    pub(crate) fn keyword(&self) -> Option<&Ident> {
        if let ArgumentKind::Keyword(keyword) = &self.kind { Some(keyword) } else { None }
    }
}

impl Call {
    /// The values of the arguments without a keyword, up to the first spread.
    pub(crate) fn positional(&self) -> impl Iterator<Item = &Expr> {
        let plain = self.arguments.iter().take_while(|argument| matches!(argument.kind, ArgumentKind::Positional));
        plain.map(|argument| &argument.value)
    }

    pub(crate) fn keyword(&self, wanted: &str) -> Option<&Expr> {
        keyword_among(&self.arguments, wanted)
    }
}

pub(crate) fn keyword_among<'a>(arguments: &'a [Argument], wanted: &str) -> Option<&'a Expr> {
    let found = arguments.iter().find(|argument| argument.keyword().is_some_and(|keyword| **keyword == *wanted));
    found.map(|argument| &argument.value)
}

impl Entry {
    pub(crate) fn name(&self) -> Option<&str> {
        self.key.as_ref()?.text()
    }
}

impl Variable {
    /// One that binds the names in `pattern` to something that is not known.
    pub(in crate::syntax) fn unknown(pattern: Expr) -> Stmt {
        let span = pattern.span.clone();
        let variable = Self { targets: vec![pattern], annotation: None, value: None, store: Store::Bind };
        Stmt { span, kind: StmtKind::Variable(Arc::new(variable)) }
    }
}

impl From<Ident> for Expr {
    fn from(name: Ident) -> Self {
        Self { span: name.span, kind: ExprKind::Name(name.text) }
    }
}

impl From<Expr> for Stmt {
    fn from(expr: Expr) -> Self {
        Self { span: expr.span.clone(), kind: StmtKind::Expr(expr) }
    }
}

impl From<TypeForm> for ExprKind {
    fn from(form: TypeForm) -> Self {
        Self::Type(Box::new(form))
    }
}

impl Expr {
    pub(in crate::syntax) fn unknown(span: Span) -> Self {
        Self { span, kind: ExprKind::Other(Vec::new()) }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }

    pub(crate) fn literal(&self) -> Option<&Literal> {
        if let ExprKind::Literal(literal) = &self.kind { Some(literal) } else { None }
    }

    /// What it holds, if it is a plain string.
    pub(crate) fn text(&self) -> Option<&str> {
        if let Some(Literal::Text(text)) = self.literal() { Some(text) } else { None }
    }

    pub(crate) fn boolean(&self) -> Option<bool> {
        if let Some(Literal::Boolean(value)) = self.literal() { Some(*value) } else { None }
    }

    pub(crate) fn call(&self) -> Option<&Call> {
        if let ExprKind::Call(call) = &self.kind { Some(call) } else { None }
    }

    /// `oven` and `heat` in `oven.heat`.
    pub(crate) fn attribute(&self) -> Option<(&Self, &str)> {
        if let ExprKind::Attribute(owner, name) = &self.kind { Some((owner, name)) } else { None }
    }

    /// `heat` in `heat` and in `oven().heat`.
    pub(crate) fn last_name(&self) -> Option<&str> {
        self.name().or_else(|| Some(self.attribute()?.1))
    }

    /// Its segments, if it is only a dotted name.
    pub(crate) fn path(&self) -> Option<Vec<&str>> {
        let (mut segments, mut rest) = (Vec::new(), self);
        while let Some((owner, name)) = rest.attribute() {
            segments.push(name);
            rest = owner;
        }
        segments.push(rest.name()?);
        segments.reverse();
        Some(segments)
    }

    /// The name that a chain of attributes and subscripts starts at.
    pub(crate) fn root_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Attribute(owner, _) | ExprKind::Subscript(owner, _) => owner.root_name(),
            _ => self.name(),
        }
    }

    /// The items of a tuple, or else itself.
    pub(crate) fn items(&self) -> &[Self] {
        match &self.kind {
            ExprKind::Sequence(Collection::Tuple, items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// As a type: `Shelf` and `Pot` in `Shelf[Pot]` or `Shelf<Pot>`. Any other has no arguments.
    pub(crate) fn applied(&self) -> (&Self, &[Self]) {
        match &self.kind {
            ExprKind::Subscript(generic, arguments) => (generic, arguments.items()),
            ExprKind::Type(form) if let TypeForm::Generic(generic, arguments) = &**form => (generic, arguments),
            ExprKind::Type(form) if let TypeForm::WithLifetimes(ty, _) = &**form => ty.applied(),
            _ => (self, &[]),
        }
    }

    /// As a type: how many lifetimes it is given.
    pub(crate) fn lifetimes(&self) -> usize {
        match &self.kind {
            ExprKind::Type(form) if let TypeForm::WithLifetimes(_, count) = **form => count,
            _ => 0,
        }
    }

    /// As a pattern: the names, attributes and subscripts that it stores to.
    pub(crate) fn targets(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Sequence(_, parts) | ExprKind::Operation(Operator::Spread, parts) => {
                parts.iter().flat_map(Self::targets).collect()
            }
            ExprKind::Object(entries) => entries.iter().flat_map(|entry| entry.value.targets()).collect(),
            ExprKind::Assign(parts) => parts[0].targets(),
            ExprKind::Call(call) if call.form == CallForm::Pattern => {
                call.arguments.iter().flat_map(|field| field.value.targets()).collect()
            }
            _ => vec![self],
        }
    }
}
