//! From ruff's tree of Python to ours.

use std::sync::Arc;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as py, CmpOp, Operator as Binary, UnaryOp};
use ruff_python_parser::{Mode, ParseError, ParseErrorType, parse_cells_unchecked};
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::base::text::Span;
use crate::syntax::ast::{
    Alias, Argument, ArgumentKind, Ast, Branch, Call, CallForm, Class, Clause, Collection, Comprehension, Declaration,
    Entry, Expr, ExprKind, Function, Handler, Ident, Import, ImportBinding, Literal, Loop, Operator, Parameter,
    ParameterKind, Stmt, StmtKind, Store, Try, TypeParameter, Variable,
};
use crate::syntax::lowering::{Lower, Progress};

/// The statements in `part` of `source`, and the places of its comments.
pub(in crate::syntax) fn parse(source: &str, part: Span) -> (Ast, Vec<Span>) {
    let range = TextRange::new(TextSize::new(part.start as u32), TextSize::new(part.end as u32));
    let parsed = parse_cells_unchecked(source, [range], &Mode::Module.into());
    let comments = parsed.tokens().iter().filter(|token| token.kind() == TokenKind::Comment).map(span).collect();
    let errors = parsed.errors().iter().filter(|error| loses_code(source, error)).map(|error| span(&error.location));
    let mut lowering = Lowering { source, progress: Progress::default() };
    let body = lowering.block(parsed.suite());
    let ast = lowering.progress.finish(body, errors.collect());
    if ast.is_cut {
        // Freeing it would recurse as deep as it nests.
        std::mem::forget(parsed);
    }
    (ast, comments)
}

/// A piece of a file starts indented and may end at a colon, and examples write `...` after a keyword argument.
fn loses_code(source: &str, error: &ParseError) -> bool {
    match &error.error {
        ParseErrorType::UnexpectedIndentation | ParseErrorType::PositionalAfterKeywordArgument => false,
        ParseErrorType::OtherError(message) if message.starts_with("Expected an indented block") => false,
        ParseErrorType::OtherError(message) if message == "Expected a statement" => {
            !source[span(&error.location)].trim().is_empty()
        }
        _ => true,
    }
}

fn span(node: &impl Ranged) -> Span {
    node.start().to_usize()..node.end().to_usize()
}

fn ident(name: &py::Identifier) -> Ident {
    Ident { text: name.as_str().into(), span: span(name) }
}

struct Lowering<'s> {
    source: &'s str,
    progress: Progress,
}

impl Lower for Lowering<'_> {
    fn progress(&mut self) -> &mut Progress {
        &mut self.progress
    }
}

impl Lowering<'_> {
    fn block(&mut self, body: &[py::Stmt]) -> Vec<Stmt> {
        let lower = |statement| Some(Stmt { span: span(statement), kind: self.nested(|this| this.stmt(statement))?? });
        body.iter().filter_map(lower).collect()
    }

    /// `None` for one that does nothing.
    fn stmt(&mut self, statement: &py::Stmt) -> Option<StmtKind> {
        Some(match statement {
            py::Stmt::Pass(_) | py::Stmt::IpyEscapeCommand(_) => return None,
            py::Stmt::Expr(docstring) if docstring.value.is_string_literal_expr() => return None,
            py::Stmt::Expr(statement) => StmtKind::Expr(self.expr(&statement.value)),
            py::Stmt::FunctionDef(function) => StmtKind::Function(self.function(function)),
            py::Stmt::ClassDef(class) => StmtKind::Class(self.class(class)),
            py::Stmt::TypeAlias(alias) => StmtKind::Alias(self.alias(alias)?),
            py::Stmt::Assign(it) => self.variable(&it.targets, None, Some(&it.value), Store::Bind),
            py::Stmt::AnnAssign(it) => {
                self.variable([&*it.target], Some(&it.annotation), it.value.as_deref(), Store::Bind)
            }
            py::Stmt::AugAssign(it) => {
                self.variable([&*it.target], None, Some(&it.value), Store::Update(binary(it.op)))
            }
            py::Stmt::Import(import) => StmtKind::Import(import.names.iter().map(import_of_module).collect()),
            py::Stmt::ImportFrom(import) => StmtKind::Import(imports_from(import)),
            py::Stmt::Return(exit) => StmtKind::Return(self.optional(exit.value.as_deref())),
            py::Stmt::Raise(raise) => StmtKind::Raise(self.all(raise.exc.iter().chain(&raise.cause).map(|it| &**it))),
            py::Stmt::Assert(it) => StmtKind::Assert(self.all([&*it.test].into_iter().chain(it.msg.as_deref()))),
            py::Stmt::Delete(delete) => StmtKind::Delete(self.all(&delete.targets)),
            py::Stmt::Global(global) => StmtKind::Global(global.names.iter().map(ident).collect()),
            py::Stmt::Nonlocal(outer) => StmtKind::Global(outer.names.iter().map(ident).collect()),
            py::Stmt::Break(_) | py::Stmt::Continue(_) => StmtKind::Jump,
            py::Stmt::For(it) => self.repeated(Some(&it.target), &it.iter, &it.body, &it.orelse),
            py::Stmt::While(it) => self.repeated(None, &it.test, &it.body, &it.orelse),
            py::Stmt::Try(tried) => StmtKind::Try(Box::new(self.tried(tried))),
            py::Stmt::If(it) => {
                let later = it.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body));
                let branches = [(Some(&*it.test), &it.body)].into_iter().chain(later);
                StmtKind::If(
                    branches.map(|(test, body)| Branch { test: self.optional(test), body: self.block(body) }).collect(),
                )
            }
            py::Stmt::With(with) => {
                let item =
                    |it: &py::WithItem| (self.expr(&it.context_expr), self.optional(it.optional_vars.as_deref()));
                StmtKind::With(with.items.iter().map(item).collect(), self.block(&with.body))
            }
            py::Stmt::Match(it) => {
                StmtKind::Match(self.expr(&it.subject), it.cases.iter().map(|case| self.case(case)).collect())
            }
        })
    }

    fn variable<'p>(
        &mut self,
        targets: impl IntoIterator<Item = &'p py::Expr>,
        annotation: Option<&py::Expr>,
        value: Option<&py::Expr>,
        store: Store,
    ) -> StmtKind {
        let (targets, annotation, value) = (self.all(targets), self.optional(annotation), self.optional(value));
        let variable = Arc::new(Variable { targets, annotation, value, store });
        for target in &variable.targets {
            let name = if let ExprKind::Attribute(_, name) = &target.kind { &name.span } else { &target.span };
            if target.last_name().is_some() {
                self.progress.declare(name, || Declaration::Variable(Arc::clone(&variable)));
            }
        }
        StmtKind::Variable(variable)
    }

    /// Its `else` may not run either, and so counts as a part of it.
    fn repeated(
        &mut self,
        target: Option<&py::Expr>,
        head: &py::Expr,
        body: &[py::Stmt],
        last: &[py::Stmt],
    ) -> StmtKind {
        let (target, head, mut body) = (self.optional(target), self.expr(head), self.block(body));
        if let Some(first) = last.first() {
            let cases = vec![std::mem::take(&mut body), self.block(last)];
            body.push(Stmt { span: span(first), kind: StmtKind::Match(Expr::unknown(span(first)), cases) });
        }
        StmtKind::Loop(Box::new(Loop { target, head, body }))
    }

    fn tried(&mut self, tried: &py::StmtTry) -> Try {
        let body = self.block(&tried.body);
        let handler = |py::ExceptHandler::ExceptHandler(handler): &py::ExceptHandler| Handler {
            caught: self.optional(handler.type_.as_deref()),
            target: handler.name.as_ref().map(|name| ident(name).into()),
            body: self.block(&handler.body),
        };
        let handlers = tried.handlers.iter().map(handler).collect();
        Try { body, handlers, otherwise: self.block(&tried.orelse), finally: self.block(&tried.finalbody) }
    }

    fn case(&mut self, case: &py::MatchCase) -> Vec<Stmt> {
        let mut body = Vec::new();
        self.pattern(&case.pattern, &mut body);
        body.extend(self.optional(case.guard.as_deref()).map(Stmt::from));
        body.extend(self.block(&case.body));
        body
    }

    /// Adds what a pattern of `match` reads and binds.
    fn pattern(&mut self, pattern: &py::Pattern, steps: &mut Vec<Stmt>) {
        let (read, bound, parts): (_, _, Vec<_>) = match pattern {
            py::Pattern::MatchValue(it) => (Some(&*it.value), None, Vec::new()),
            py::Pattern::MatchSingleton(_) => (None, None, Vec::new()),
            py::Pattern::MatchSequence(it) => (None, None, it.patterns.iter().collect()),
            py::Pattern::MatchOr(it) => (None, None, it.patterns.iter().collect()),
            py::Pattern::MatchMapping(it) => (None, it.rest.as_ref(), it.patterns.iter().collect()),
            py::Pattern::MatchStar(it) => (None, it.name.as_ref(), Vec::new()),
            py::Pattern::MatchAs(it) => (None, it.name.as_ref(), it.pattern.as_deref().into_iter().collect()),
            py::Pattern::MatchClass(it) => {
                let keywords = it.arguments.keywords.iter().map(|keyword| &keyword.pattern);
                (Some(&*it.cls), None, it.arguments.patterns.iter().chain(keywords).collect())
            }
        };
        steps.extend(self.optional(read).map(Stmt::from));
        steps.extend(bound.map(|name| Variable::unknown(ident(name).into())));
        self.nested(|this| parts.into_iter().for_each(|part| this.pattern(part, steps)));
    }

    fn function(&mut self, function: &py::StmtFunctionDef) -> Arc<Function> {
        let lowered = Arc::new(Function {
            name: Some(ident(&function.name)),
            decorators: self.all(function.decorator_list.iter().map(|decorator| &decorator.expression)),
            type_parameters: self.type_parameters(function.type_params.as_deref()),
            parameters: self.parameters(&function.parameters),
            returns: self.optional(function.returns.as_deref()),
            is_async: function.is_async,
            body: Some(self.in_function(|this| this.block(&function.body))),
        });
        self.progress.declare(&span(&function.name), || Declaration::Function(Arc::clone(&lowered)));
        lowered
    }

    fn parameters(&mut self, list: &py::Parameters) -> Vec<Parameter> {
        let mut lowered = Vec::with_capacity(list.len());
        let mut add = |whole: Span, parameter: &py::Parameter, default: Option<&py::Expr>, kind| {
            let (annotation, default) = (self.optional(parameter.annotation.as_deref()), self.optional(default));
            let pattern = ident(&parameter.name).into();
            lowered.push(Parameter { span: whole, pattern, kind, annotation, default, is_optional: false });
        };
        let groups = [
            (&list.posonlyargs, ParameterKind::PositionalOnly, None),
            (&list.args, ParameterKind::Plain, list.vararg.as_deref().zip(Some(ParameterKind::Variadic))),
            (
                &list.kwonlyargs,
                ParameterKind::KeywordOnly,
                list.kwarg.as_deref().zip(Some(ParameterKind::KeywordVariadic)),
            ),
        ];
        for (named, kind, rest) in groups {
            named.iter().for_each(|own| add(span(own), &own.parameter, own.default.as_deref(), kind));
            rest.into_iter().for_each(|(rest, kind)| add(span(rest), rest, None, kind));
        }
        lowered
    }

    fn type_parameters(&mut self, list: Option<&py::TypeParams>) -> Vec<TypeParameter> {
        let lower = |parameter: &py::TypeParam| TypeParameter {
            name: ident(parameter.name()),
            bound: self.optional(parameter.as_type_var().and_then(|variable| variable.bound.as_deref())),
            default: self.optional(parameter.default()),
        };
        list.iter().flat_map(|list| list.iter()).map(lower).collect()
    }

    fn class(&mut self, class: &py::StmtClassDef) -> Arc<Class> {
        let lowered = Arc::new(Class {
            implements: None,
            name: Some(ident(&class.name)),
            decorators: self.all(class.decorator_list.iter().map(|decorator| &decorator.expression)),
            type_parameters: self.type_parameters(class.type_params.as_deref()),
            bases: class.arguments.as_deref().map(|list| self.arguments(list)).unwrap_or_default(),
            members: Vec::new(),
            body: self.block(&class.body),
        });
        self.progress.declare(&span(&class.name), || Declaration::Class(Arc::clone(&lowered)));
        lowered
    }

    fn alias(&mut self, alias: &py::StmtTypeAlias) -> Option<Arc<Alias>> {
        let name = Ident { text: alias.name.as_name_expr()?.id.as_str().into(), span: span(&*alias.name) };
        let (type_parameters, value) = (self.type_parameters(alias.type_params.as_deref()), self.expr(&alias.value));
        let lowered = Arc::new(Alias { name, type_parameters, value });
        self.progress.declare(&lowered.name.span, || Declaration::Alias(Arc::clone(&lowered)));
        Some(lowered)
    }

    fn arguments(&mut self, list: &py::Arguments) -> Vec<Argument> {
        let lower = |argument| {
            let (kind, value) = match argument {
                py::ArgOrKeyword::Arg(py::Expr::Starred(starred)) => (ArgumentKind::Spread, &*starred.value),
                py::ArgOrKeyword::Arg(value) => (ArgumentKind::Positional, value),
                py::ArgOrKeyword::Keyword(keyword) => match &keyword.arg {
                    Some(name) => (ArgumentKind::Keyword(ident(name)), &keyword.value),
                    None => (ArgumentKind::KeywordSpread, &keyword.value),
                },
            };
            Argument { span: span(&argument), kind, value: self.expr(value) }
        };
        list.iter_source_order().map(lower).collect()
    }

    fn all<'p>(&mut self, exprs: impl IntoIterator<Item = &'p py::Expr>) -> Vec<Expr> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn optional(&mut self, expr: Option<&py::Expr>) -> Option<Expr> {
        expr.map(|expr| self.expr(expr))
    }

    fn expr(&mut self, expr: &py::Expr) -> Expr {
        let kind = self.nested(|this| this.expr_kind(expr)).unwrap_or(ExprKind::Other(Vec::new()));
        Expr { span: span(expr), kind }
    }

    fn expr_kind(&mut self, expr: &py::Expr) -> ExprKind {
        match expr {
            py::Expr::Name(name) if !name.id.is_empty() => ExprKind::Name(name.id.as_str().into()),
            py::Expr::Name(_) | py::Expr::BytesLiteral(_) | py::Expr::IpyEscapeCommand(_) => {
                ExprKind::Other(Vec::new())
            }
            py::Expr::StringLiteral(text) => ExprKind::Literal(Literal::Text(text.value.to_str().into())),
            py::Expr::NumberLiteral(number) => ExprKind::Literal(Literal::Number(self.source[span(number)].into())),
            py::Expr::BooleanLiteral(boolean) => ExprKind::Literal(Literal::Boolean(boolean.value)),
            py::Expr::NoneLiteral(_) => ExprKind::Literal(Literal::Null),
            py::Expr::EllipsisLiteral(_) => ExprKind::Literal(Literal::Ellipsis),
            py::Expr::FString(text) if text.value.is_implicit_concatenated() => {
                ExprKind::Other(self.pieces(text.value.elements()))
            }
            py::Expr::FString(text) => ExprKind::Template(self.pieces(text.value.elements())),
            py::Expr::TString(text) => ExprKind::Other(self.pieces(text.value.elements())),
            py::Expr::Attribute(it) => ExprKind::Attribute(Box::new(self.expr(&it.value)), Box::new(ident(&it.attr))),
            py::Expr::Subscript(it) => {
                ExprKind::Subscript(Box::new(self.expr(&it.value)), Box::new(self.expr(&it.slice)))
            }
            py::Expr::Slice(it) => {
                let bounds = self.all([&it.lower, &it.upper, &it.step].into_iter().filter_map(|it| it.as_deref()));
                ExprKind::Operation(Operator::Overloadable("slice"), bounds)
            }
            py::Expr::Call(call) => ExprKind::Call(Box::new(Call {
                callee: self.expr(&call.func),
                type_arguments: Vec::new(),
                arguments: self.arguments(&call.arguments),
                form: CallForm::Plain,
            })),
            py::Expr::BoolOp(it) => {
                ExprKind::Operation(if it.op.is_and() { Operator::And } else { Operator::Or }, self.all(&it.values))
            }
            py::Expr::BinOp(it) => self.chain(it),
            py::Expr::UnaryOp(it) => ExprKind::Operation(unary(it.op), self.all([&*it.operand])),
            py::Expr::Compare(it) => self.comparison(it),
            py::Expr::Starred(it) => ExprKind::Operation(Operator::Spread, self.all([&*it.value])),
            py::Expr::Await(it) => ExprKind::Operation(Operator::Await, self.all([&*it.value])),
            py::Expr::Yield(it) => ExprKind::Operation(Operator::Yield, self.all(it.value.as_deref())),
            py::Expr::YieldFrom(it) => ExprKind::Operation(Operator::Yield, self.all([&*it.value])),
            py::Expr::Named(it) => ExprKind::Assign(Box::new([self.expr(&it.target), self.expr(&it.value)])),
            py::Expr::If(it) => {
                ExprKind::Conditional(Box::new([&it.test, &it.body, &it.orelse].map(|it| self.expr(it))))
            }
            py::Expr::List(it) => ExprKind::Sequence(Collection::List, self.all(&it.elts)),
            py::Expr::Tuple(it) => ExprKind::Sequence(Collection::Tuple, self.all(&it.elts)),
            py::Expr::Set(it) => ExprKind::Sequence(Collection::Set, self.all(&it.elts)),
            py::Expr::Dict(dict) => {
                let entry = |it: &py::DictItem| Entry {
                    key: self.optional(it.key.as_ref()),
                    value: self.expr(&it.value).into(),
                };
                ExprKind::Object(dict.items.iter().map(entry).collect())
            }
            py::Expr::ListComp(it) => self.comprehension(&it.generators, [&*it.elt]),
            py::Expr::SetComp(it) => self.comprehension(&it.generators, [&*it.elt]),
            py::Expr::Generator(it) => self.comprehension(&it.generators, [&*it.elt]),
            py::Expr::DictComp(it) => {
                self.comprehension(&it.generators, it.key.as_deref().into_iter().chain([&*it.value]))
            }
            py::Expr::Lambda(lambda) => {
                let parameters = lambda.parameters.as_deref().map(|list| self.parameters(list)).unwrap_or_default();
                let result = Stmt { span: span(&*lambda.body), kind: StmtKind::Return(Some(self.expr(&lambda.body))) };
                ExprKind::Function(Arc::new(Function { parameters, body: Some(vec![result]), ..Function::default() }))
            }
        }
    }

    /// `a | b | c` as one operation, however long it is.
    fn chain(&mut self, last: &py::ExprBinOp) -> ExprKind {
        let links = std::iter::successors(Some(last), |link| link.left.as_bin_op_expr().filter(|it| it.op == last.op));
        let links: Vec<_> = links.collect();
        let first = links.last().map(|link| &*link.left);
        let operands = self.all(first.into_iter().chain(links.iter().rev().map(|link| &*link.right)));
        ExprKind::Operation(binary(last.op), operands)
    }

    fn comparison(&mut self, comparison: &py::ExprCompare) -> ExprKind {
        let operands = self.all([&*comparison.left].into_iter().chain(&comparison.comparators));
        let [operator] = *comparison.ops else { return ExprKind::Other(operands) };
        let plain = match operator {
            CmpOp::Eq | CmpOp::NotEq | CmpOp::Is | CmpOp::IsNot => Operator::Equal,
            CmpOp::In | CmpOp::NotIn => Operator::In,
            CmpOp::Lt => Operator::Overloadable("lt"),
            CmpOp::LtE => Operator::Overloadable("le"),
            CmpOp::Gt => Operator::Overloadable("gt"),
            CmpOp::GtE => Operator::Overloadable("ge"),
        };
        let kind = ExprKind::Operation(plain, operands);
        match operator {
            CmpOp::NotEq | CmpOp::IsNot | CmpOp::NotIn => {
                ExprKind::Operation(Operator::Not, vec![Expr { span: span(comparison), kind }])
            }
            _ => kind,
        }
    }

    fn comprehension<'p>(
        &mut self,
        clauses: &[py::Comprehension],
        results: impl IntoIterator<Item = &'p py::Expr>,
    ) -> ExprKind {
        let clause = |it: &py::Comprehension| Clause {
            target: self.expr(&it.target),
            items: self.expr(&it.iter),
            conditions: self.all(&it.ifs),
        };
        let clauses = clauses.iter().map(clause).collect();
        ExprKind::Comprehension(Box::new(Comprehension { clauses, results: self.all(results) }))
    }

    fn pieces<'p>(&mut self, elements: impl Iterator<Item = &'p py::InterpolatedStringElement>) -> Vec<Expr> {
        let piece = |element: &py::InterpolatedStringElement| match element {
            py::InterpolatedStringElement::Literal(text) => {
                Expr { span: span(text), kind: ExprKind::Literal(Literal::Text((*text.value).into())) }
            }
            py::InterpolatedStringElement::Interpolation(hole) => {
                let format = hole.format_spec.iter().flat_map(|format| format.elements.iter());
                let mut parts =
                    self.nested(|this| this.pieces(format.collect::<Vec<_>>().into_iter())).unwrap_or_default();
                parts.insert(0, self.expr(&hole.expression));
                Expr { span: span(hole), kind: ExprKind::Other(parts) }
            }
        };
        elements.map(piece).collect()
    }
}

fn binary(operator: Binary) -> Operator {
    match operator {
        Binary::Add => Operator::Add,
        Binary::BitOr => Operator::BitOr,
        other => Operator::Overloadable(other.dunder().trim_matches('_')),
    }
}

fn unary(operator: UnaryOp) -> Operator {
    match operator {
        UnaryOp::Not => Operator::Not,
        UnaryOp::Invert => Operator::Overloadable("invert"),
        UnaryOp::UAdd => Operator::Overloadable("pos"),
        UnaryOp::USub => Operator::Overloadable("neg"),
    }
}

fn import_of_module(item: &py::Alias) -> Import {
    let module = ident(&item.name);
    let package = module.split('.').next().unwrap_or_default();
    let package = Ident { text: package.into(), span: module.span.start..module.span.start + package.len() };
    let binding = item.asname.as_ref().map_or(ImportBinding::Package(package), |alias| ImportBinding::As(ident(alias)));
    Import::new(module, Vec::new(), binding)
}

fn imports_from(import: &py::StmtImportFrom) -> Vec<Import> {
    let mut module = import.module.as_ref().map_or(Ident { text: "".into(), span: span(import) }, ident);
    module.text.insert_str(0, &".".repeat(import.level as usize));
    let lower = |item: &py::Alias| match item.name.as_str() {
        "*" => Import::new(module.clone(), Vec::new(), ImportBinding::All),
        _ => {
            let local = ident(item.asname.as_ref().unwrap_or(&item.name));
            Import::new(module.clone(), vec![ident(&item.name)], ImportBinding::As(local))
        }
    };
    import.names.iter().map(lower).collect()
}

/// The one expression that `text` is.
pub(in crate::syntax) fn parse_type(text: &str) -> Option<(String, Expr)> {
    // In brackets, it may take several lines.
    let source = format!("({text}\n)");
    let (mut ast, _) = parse(&source, 0..source.len());
    let statement = ast.body.pop().filter(|_| ast.is_whole() && ast.body.is_empty());
    match statement?.kind {
        StmtKind::Expr(expr) => Some((source, expr)),
        _ => None,
    }
}
