//! The code of a module, a class or a function on its own, and the ways in which it uses a value.

use rustc_hash::FxHashSet;

use crate::base::memo::address;
use crate::base::text::is_among;
use crate::semantic::symbol::Symbol;
use crate::semantic::types::flow::{Flow, own_expressions};
use crate::source::SourceFile;
use crate::syntax::Kind;
use crate::syntax::ast::{self, Call, Expr, ExprKind, Function, Node, Operator, Stmt, StmtKind, walk};

pub(super) struct Block<'t> {
    pub(super) context: Context<'t>,
    pub(super) flow: Flow<'t>,
}

/// Where some code stands.
#[derive(Clone)]
pub(super) struct Context<'t> {
    pub(super) file: &'t SourceFile,
    /// The class whose `self` it may use.
    pub(super) class: Option<Symbol<'t>>,
    /// The functions that it is in, the innermost last.
    pub(super) functions: Vec<&'t Function>,
    /// Some class stands around it.
    pub(super) is_in_class: bool,
    /// It stands right in a class.
    pub(super) is_class_body: bool,
}

/// What one expression does with a value.
#[derive(Clone, Copy)]
pub(super) enum Usage<'t> {
    GetItem(&'t Expr),
    SetItem(&'t Expr),
    Contains(&'t Expr),
    GetAttribute(&'t str),
    SetAttribute(&'t str),
    Method(&'t str, &'t Call),
    Called,
    Passed(&'t Call, &'t ast::Argument),
    /// It is tested, formatted or looped over.
    Read,
    Returned,
    /// Its variable is given another value.
    Rebound,
    Escapes,
}

impl<'t> Context<'t> {
    pub(super) fn of_file(file: &'t SourceFile) -> Self {
        Self { file, class: None, functions: Vec::new(), is_in_class: false, is_class_body: false }
    }

    pub(super) fn of(symbol: Symbol<'t>) -> Self {
        let class = Some(symbol).filter(|own| own.definition.kind == Kind::Class).or_else(|| symbol.owner());
        Self { class, is_in_class: class.is_some(), ..Self::of_file(symbol.file) }
    }

    pub(super) fn inside(&self, function: &'t Function) -> Self {
        Self { functions: [&self.functions[..], &[function]].concat(), is_class_body: false, ..self.clone() }
    }

    pub(super) fn function(&self) -> Option<&'t Function> {
        self.functions.last().copied()
    }

    pub(super) fn is_module(&self) -> bool {
        self.functions.is_empty() && !self.is_class_body
    }
}

pub(super) fn parameter_name(function: &Function, index: usize) -> Option<&str> {
    function.parameters.get(index)?.pattern.name()
}

pub(super) fn body_of(function: &Function) -> &[Stmt] {
    function.body.as_deref().unwrap_or_default()
}

impl<'t> Block<'t> {
    /// That of `body`, and then those of the functions and classes in it.
    fn all_in(context: Context<'t>, body: &'t [Stmt]) -> Vec<Self> {
        let (mut blocks, mut pending) = (Vec::new(), vec![(context, body)]);
        while let Some((context, body)) = pending.pop() {
            walk(body, &mut |node| {
                pending.extend(match node {
                    Node::Function(function) => Some((context.inside(function), body_of(function))),
                    Node::Class(class) => {
                        Some((Context { is_in_class: true, is_class_body: true, ..context.clone() }, &class.body[..]))
                    }
                    _ => None,
                });
                !node.is_scope()
            });
            blocks.push(Self { flow: Flow::of(body, &()), context });
        }
        blocks
    }

    pub(super) fn all_of_function(context: &Context<'t>, function: &'t Function) -> Vec<Self> {
        Self::all_in(context.inside(function), body_of(function))
    }

    /// Of a function or a class, its own first; `None` if it does not parse.
    pub(super) fn all_of(symbol: Symbol<'t>) -> Option<Vec<Self>> {
        let (context, tree) = (Context::of(symbol), symbol.whole()?);
        match tree.class() {
            Some(class) => Some(Self::all_in(Context { is_class_body: true, ..context }, &class.body)),
            None => Some(Self::all_of_function(&context, tree.function()?)),
        }
    }

    /// Of the top-level statements that hold these places; `None` if one does not parse.
    pub(super) fn all_at(file: &'t SourceFile, offsets: impl IntoIterator<Item = usize>) -> Option<Vec<Self>> {
        let trees = file.trees()?.at(offsets);
        let blocks = trees.iter().flat_map(|tree| Self::all_in(Context::of_file(file), &tree.body));
        trees.iter().all(|tree| tree.is_whole()).then(|| blocks.collect())
    }

    pub(super) fn all_spelling(file: &'t SourceFile, word: &str) -> Option<Vec<Self>> {
        Self::all_at(file, file.text().find_word(word, 0..file.text().as_str().len()))
    }

    pub(super) fn statements(&self) -> impl Iterator<Item = &'t Stmt> {
        self.flow.statements.iter().map(|reached| reached.statement)
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = &'t Call> {
        self.flow.expressions().filter_map(Expr::call)
    }

    /// The attributes and subscripts that it stores to, and the names.
    pub(super) fn targets(&self) -> impl Iterator<Item = &'t Expr> {
        self.statements().flat_map(|statement| Node::Stmt(statement).targets())
    }

    pub(super) fn usages_of(&self, variable: &str) -> Vec<Usage<'t>> {
        self.usages(&|expr| expr.name() == Some(variable))
    }

    /// Of each expression that `is_it`, and of the local variables that are given one.
    pub(super) fn usages(&self, is_it: &dyn Fn(&Expr) -> bool) -> Vec<Usage<'t>> {
        let alias = |statement: &'t Stmt| match &statement.kind {
            StmtKind::Variable(it) if self.context.function().is_some() && it.value.as_ref().is_some_and(is_it) => {
                if let [only] = &it.targets[..] {
                    only.name()
                } else {
                    None
                }
            }
            _ => None,
        };
        let aliases: Vec<_> = self.statements().filter_map(alias).collect();
        let is_any = |expr: &Expr| is_it(expr) || expr.name().is_some_and(|name| aliases.contains(&name));
        self.statements().filter(|it| alias(it).is_none()).flat_map(|it| usages_in(it, &is_any)).collect()
    }
}

pub(super) fn usages_in<'t>(statement: &'t Stmt, is_it: &dyn Fn(&Expr) -> bool) -> Vec<Usage<'t>> {
    let targets = Node::Stmt(statement).targets();
    let is_target = |expr: &Expr| targets.iter().any(|target| std::ptr::eq(*target, expr));
    let (mut found, mut explained) = (Vec::new(), FxHashSet::default());
    // An expression comes before its parts.
    for expr in own_expressions(statement) {
        if explained.contains(&address(expr)) {
            continue;
        } else if is_it(expr) {
            found.push(if is_target(expr) { Usage::Rebound } else { usage_by(statement, expr) });
            continue;
        }
        let mut note = |part: &'t Expr, usage: Usage<'t>| {
            let is_meant = is_it(part) && explained.insert(address(part));
            found.extend(is_meant.then_some(usage));
            is_meant
        };
        match &expr.kind {
            ExprKind::Call(call) => {
                note(&call.callee, Usage::Called);
                call.arguments.iter().for_each(|argument| _ = note(&argument.value, Usage::Passed(call, argument)));
                if call.callee.attribute().is_some_and(|(owner, method)| note(owner, Usage::Method(method, call))) {
                    explained.insert(address(&call.callee));
                }
            }
            ExprKind::Attribute(owner, name) => {
                _ = note(owner, if is_target(expr) { Usage::SetAttribute(name) } else { Usage::GetAttribute(name) })
            }
            ExprKind::Subscript(owner, key) => {
                _ = note(owner, if is_target(expr) { Usage::SetItem(key) } else { Usage::GetItem(key) })
            }
            ExprKind::Operation(Operator::In, parts) if let [key, whole] = &parts[..] => {
                _ = note(whole, Usage::Contains(key))
            }
            ExprKind::Operation(
                Operator::Not | Operator::Equal | Operator::And | Operator::Overloadable("mod"),
                parts,
            ) => {
                parts.iter().for_each(|part| _ = note(part, Usage::Read));
            }
            ExprKind::Comprehension(it) => it.clauses.iter().for_each(|clause| _ = note(&clause.items, Usage::Read)),
            _ => {}
        }
    }
    found
}

/// Of an expression that is no operand of anything known.
fn usage_by<'t>(statement: &Stmt, expr: &Expr) -> Usage<'t> {
    let is_it = |own: Option<&Expr>| own.is_some_and(|own| std::ptr::eq(own, expr));
    match &statement.kind {
        StmtKind::Return(value) if is_it(value.as_ref()) => Usage::Returned,
        StmtKind::If(branches) if branches.iter().any(|branch| is_it(branch.test.as_ref())) => Usage::Read,
        StmtKind::Loop(repeated) if is_it(Some(&repeated.head)) => Usage::Read,
        _ => Usage::Escapes,
    }
}

/// Whether a call leaves the namespace or the class that it is given as it is.
pub(super) fn only_reads(call: &Call) -> bool {
    let readers = "__import__ dict dir eval format_map frozenset get_type_hints getattr getmembers hasattr isclass isinstance \
                   issubclass len list set sorted tuple";
    call.callee.last_name().is_some_and(|name| is_among(readers, name))
}
