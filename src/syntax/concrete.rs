//! From tree-sitter's tree to ours, for the languages that have no other parser here.

use std::sync::Arc;

use tree_sitter::Node as Syntax;

use super::ast::{
    Argument, ArgumentKind, Ast, Call, CallForm, Class, Expr, ExprKind, Function, Ident, Literal, Operator, Parameter,
    ParameterKind, Stmt, StmtKind, Store, TypeForm, TypeParameter, Variable,
};
use super::lowering::{Lower, Progress};
use super::{Language, reader};
use crate::base::limits;
use crate::base::text::Span;

/// A language's own cases. For `None`, the parts of the node are lowered one by one.
#[derive(Clone, Copy)]
pub(super) struct Cases {
    pub(super) language: Language,
    pub(super) expr: fn(&mut Concrete<'_>, Syntax<'_>) -> Option<ExprKind>,
    pub(super) stmt: fn(&mut Concrete<'_>, Syntax<'_>) -> Option<Vec<StmtKind>>,
}

pub(super) struct Concrete<'s> {
    source: &'s str,
    cases: Cases,
    progress: Progress,
    /// How many macros stand around the present node.
    macros: usize,
}

impl Lower for Concrete<'_> {
    fn progress(&mut self) -> &mut Progress {
        &mut self.progress
    }
}

/// Its named children, without comments.
pub(super) fn parts(syntax: Syntax<'_>) -> Vec<Syntax<'_>> {
    syntax.named_children(&mut syntax.walk()).filter(|part| !part.kind().ends_with("comment")).collect()
}

pub(super) fn fields<'s>(syntax: Syntax<'s>, field: &str) -> Vec<Syntax<'s>> {
    syntax.children_by_field_name(field, &mut syntax.walk()).filter(Syntax::is_named).collect()
}

/// It and all below it, in no order, without what lies below the nodes that `enters` refuses.
pub(super) fn descendants<'s>(syntax: Syntax<'s>, enters: impl Fn(Syntax<'s>) -> bool) -> Vec<Syntax<'s>> {
    let (mut found, mut next) = (vec![syntax], 0);
    while let Some(&parent) = found.get(next) {
        next += 1;
        if enters(parent) {
            found.extend(parent.named_children(&mut parent.walk()));
        }
    }
    found
}

impl Cases {
    /// The statements of `source`, and the places of its comments; `None` if that takes longer than the limit.
    pub(super) fn parse(self, source: &str) -> Option<(Ast, Vec<Span>)> {
        let tree = reader::parse_text(&self.language.grammar(), source)?;
        let all = descendants(tree.root_node(), |part| !part.is_error());
        let places = |is_wanted: fn(&Syntax<'_>) -> bool| {
            let mut spans: Vec<_> = all.iter().filter(|part| is_wanted(part)).map(Syntax::byte_range).collect();
            spans.sort_by_key(|span| span.start);
            spans
        };
        let mut lowering = Concrete { source, cases: self, progress: Progress::default(), macros: 0 };
        let body = lowering.block(tree.root_node());
        // A semicolon that is left out breaks nothing, and is no error node.
        let errors = places(|part| part.is_error());
        Some((lowering.progress.finish(body, errors), places(|part| part.kind().ends_with("comment"))))
    }

    /// The result of the one function that `source` declares.
    pub(super) fn parse_result(self, source: String) -> Option<(String, Expr)> {
        let (ast, _) = self.parse(&source).filter(|(ast, _)| ast.is_whole())?;
        let [Stmt { kind: StmtKind::Function(function), .. }] = &ast.body[..] else { return None };
        Some((source, function.returns.clone()?))
    }
}

pub(super) fn builtin(name: &'static str, parts: Vec<Expr>) -> ExprKind {
    TypeForm::Builtin(name, parts).into()
}

pub(super) fn node(syntax: Syntax<'_>, kind: impl Into<ExprKind>) -> Expr {
    Expr { span: syntax.byte_range(), kind: kind.into() }
}

pub(super) fn variable(target: Expr, annotation: Option<Expr>, value: Option<Expr>) -> StmtKind {
    StmtKind::Variable(Arc::new(Variable { targets: vec![target], annotation, value, store: Store::Bind }))
}

pub(super) fn assignment(target: Expr, value: Expr) -> StmtKind {
    let variable = Variable { targets: vec![target], annotation: None, value: Some(value), store: Store::Typed };
    StmtKind::Variable(Arc::new(variable))
}

pub(super) fn parameter(syntax: Syntax<'_>, pattern: Expr, annotation: Option<Expr>) -> Parameter {
    let (span, kind) = (syntax.byte_range(), ParameterKind::Plain);
    Parameter { span, pattern, kind, annotation, default: None, is_optional: false }
}

impl<'s> Concrete<'s> {
    pub(super) fn text(&self, syntax: Syntax<'_>) -> &'s str {
        self.source.get(syntax.byte_range()).unwrap_or_default()
    }

    pub(super) fn ident(&self, syntax: Syntax<'_>) -> Ident {
        Ident { text: self.text(syntax).trim_start_matches("r#").into(), span: syntax.byte_range() }
    }

    /// A name as a part of a type, such as that of a field.
    pub(super) fn label(&self, syntax: Syntax<'_>) -> Expr {
        node(syntax, ExprKind::Literal(Literal::Text(self.text(syntax).into())))
    }

    pub(super) fn expr(&mut self, syntax: Syntax<'_>) -> Expr {
        let kind =
            self.nested(|this| (this.cases.expr)(this, syntax).unwrap_or_else(|| ExprKind::Block(this.block(syntax))));
        node(syntax, kind.unwrap_or(ExprKind::Other(Vec::new())))
    }

    pub(super) fn field(&mut self, syntax: Syntax<'_>, field: &str) -> Option<Expr> {
        syntax.child_by_field_name(field).map(|child| self.expr(child))
    }

    pub(super) fn all(&mut self, list: Vec<Syntax<'_>>) -> Vec<Expr> {
        list.into_iter().map(|part| self.expr(part)).collect()
    }

    /// Lowers the tokens in a macro's brackets as an expression; `None` if they are none.
    pub(super) fn reparsed<T>(
        &mut self,
        tokens: Syntax<'_>,
        lower: impl FnOnce(&mut Self, Syntax<'_>) -> T,
    ) -> Option<T> {
        if self.macros == limits::MACRO_NESTING {
            self.progress.cut();
            return None;
        }
        let tree = reader::parse_as_statement(tokens, self.source).filter(|tree| !tree.root_node().has_error())?;
        let expression = parts(tree.root_node()).pop().and_then(|statement| parts(statement).pop())?;
        self.macros += 1;
        let lowered = lower(self, expression);
        self.macros -= 1;
        Some(lowered)
    }

    /// Whether the text itself defines a macro of this name.
    pub(super) fn defines_macro(&self, name: &str) -> bool {
        self.source.contains(&format!("macro_rules! {name}"))
    }

    /// The one node inside brackets or behind a keyword.
    pub(super) fn inner(&mut self, syntax: Syntax<'_>) -> Option<Expr> {
        parts(syntax).pop().map(|inner| self.expr(inner))
    }

    /// Each part of `syntax` as a statement.
    pub(super) fn block(&mut self, syntax: Syntax<'_>) -> Vec<Stmt> {
        if !syntax.is_error() {
            return self.block_of(parts(syntax));
        }
        // A lone name in code that does not parse may be a parameter, or the target of an assignment.
        let lower = |part: Syntax<'_>| match part.kind() {
            "identifier" => vec![Variable::unknown(self.expr(part))],
            _ => self.block_of([part]),
        };
        parts(syntax).into_iter().flat_map(lower).collect()
    }

    pub(super) fn block_of<'p>(&mut self, parts: impl IntoIterator<Item = Syntax<'p>>) -> Vec<Stmt> {
        let mut body = Vec::new();
        for part in parts {
            let kinds = match self.nested(|this| (this.cases.stmt)(this, part)).flatten() {
                Some(kinds) => kinds,
                None => vec![StmtKind::Expr(node(part, ExprKind::Other(vec![self.expr(part)])))],
            };
            body.extend(kinds.into_iter().map(|kind| Stmt { span: part.byte_range(), kind }));
        }
        body
    }

    /// A pattern that binds each of `names` to something unknown.
    pub(super) fn unknowns(&self, whole: Syntax<'_>, names: impl IntoIterator<Item = Ident>) -> Expr {
        node(whole, ExprKind::Operation(Operator::Spread, names.into_iter().map(Expr::from).collect()))
    }

    /// The member in the field `name` of the node in the field `owner`.
    pub(super) fn attribute(&mut self, syntax: Syntax<'_>, owner: &str, name: &str) -> Option<ExprKind> {
        let name = self.ident(syntax.child_by_field_name(name)?);
        Some(match self.field(syntax, owner) {
            Some(owner) => ExprKind::Attribute(Box::new(owner), Box::new(name)),
            None => ExprKind::Name(name.text),
        })
    }

    /// A part of `owner`, such as `pots[1..]`, where `bounds` say which.
    pub(super) fn slice(&mut self, whole: Syntax<'_>, owner: Expr, bounds: Vec<Syntax<'_>>) -> ExprKind {
        let key = node(whole, ExprKind::Operation(Operator::Overloadable("slice"), self.all(bounds)));
        ExprKind::Subscript(owner.into(), key.into())
    }

    /// A call whose arguments are in the field `arguments`. `spreads` are the kinds that stand for any number.
    pub(super) fn call(&mut self, syntax: Syntax<'_>, callee: Expr, spreads: &[&str]) -> Call {
        let lower = |part: Syntax<'_>| {
            let kind = if spreads.contains(&part.kind()) { ArgumentKind::Spread } else { ArgumentKind::Positional };
            Argument { span: part.byte_range(), kind, value: self.expr(part) }
        };
        let arguments = syntax.child_by_field_name("arguments").into_iter().flat_map(parts).map(lower).collect();
        Call { callee, type_arguments: Vec::new(), arguments, form: CallForm::Plain }
    }

    fn type_parameters(&self, syntax: Syntax<'_>) -> Vec<TypeParameter> {
        let declared = syntax.child_by_field_name("type_parameters").into_iter().flat_map(parts);
        let names = declared.flat_map(|parameter| fields(parameter, "name"));
        names.map(|name| TypeParameter { name: self.ident(name), bound: None, default: None }).collect()
    }

    pub(super) fn function(&mut self, syntax: Syntax<'_>, parameters: Vec<Parameter>, result: &str) -> Arc<Function> {
        Arc::new(Function {
            name: syntax.child_by_field_name("name").map(|name| self.ident(name)),
            type_parameters: self.type_parameters(syntax),
            parameters,
            returns: self.field(syntax, result),
            body: self.field(syntax, "body").map(|body| vec![body.into()]),
            ..Function::default()
        })
    }

    /// Any item that has names of its own inside.
    pub(super) fn item(&mut self, syntax: Syntax<'_>) -> StmtKind {
        let name = syntax.child_by_field_name("name");
        let mut body = Vec::new();
        for part in parts(syntax).into_iter().filter(|part| Some(*part) != name && !part.kind().contains("parameter")) {
            match part.kind() {
                "declaration_list" => body.extend(self.block(part)),
                _ => body.push(self.expr(part).into()),
            }
        }
        let (name, type_parameters) = (name.map(|name| self.ident(name)), self.type_parameters(syntax));
        let implements =
            syntax.child_by_field_name("trait").map(|written| written.child_by_field_name("type").unwrap_or(written));
        let implements = implements.filter(|path| !self.text(*path).contains('<')).map(|path| self.expr(path));
        StmtKind::Class(Arc::new(Class { name, type_parameters, implements, body, ..Class::default() }))
    }
}
