//! The ways in which an example says that a member may be missing, that a type has changed, or that it adds a member.

use crate::base::regex;
use crate::base::text::{Span, is_among};
use crate::semantic::languages::dialect::{Dialect, dialect};
use crate::syntax::ast::{
    Call, CallForm, Expr, ExprKind, Ident, MemberKey, Node, Operator, Stmt, StmtKind, Try, TypeForm, walk,
};
use crate::syntax::example::Example;

fn expressions_in<'e>(root: Node<'e>) -> Vec<&'e Expr> {
    let mut all = Vec::new();
    root.walk(&mut |node| {
        all.extend(node.expr());
        true
    });
    all
}

/// Whether a condition asks which release is there.
pub(super) fn tests_release(test: &Expr) -> bool {
    let asks = |name: &str| name == "hasattr" || name.to_lowercase().contains("version");
    expressions_in(Node::Expr(test)).into_iter().filter_map(Expr::last_name).any(asks)
}

/// Whether a `try` catches what a missing name or a wrong argument raises.
pub(super) fn is_guard(tried: &Try) -> bool {
    let errors = "ImportError ModuleNotFoundError AttributeError TypeError ValidationError";
    let mut caught = tried.handlers.iter().flat_map(|handler| &handler.caught).flat_map(Expr::items);
    // Whatever a `try` that starts with an import catches, it is there for a missing one.
    matches!(tried.body.first().map(|first| &first.kind), Some(StmtKind::Import(_)))
        || caught.any(|class| class.last_name().is_some_and(|name| is_among(errors, name)))
}

/// `pytest.raises(…)` in a `with`.
pub(super) fn expects_failure(manager: &Expr) -> bool {
    let name = manager.call().and_then(|call| call.callee.last_name()).unwrap_or_default();
    name == "suppress" || name.to_lowercase().contains("raises")
}

pub(super) fn may_fail(call: &Call) -> bool {
    call.form == CallForm::Optional || call.callee.last_name().is_some_and(|name| name.starts_with("toThrow"))
}

/// The variable whose type a call tests or changes.
pub(super) fn narrowed_by(call: &Call) -> Option<&str> {
    let name = call.callee.last_name()?;
    let is_assertion = name.strip_prefix("assert").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let changes = name.starts_with("definePropert") || is_among("assign invariant isinstance type", name);
    call.positional().next()?.root_name().filter(|_| is_assertion || changes)
}

/// The variables that a condition gives to a function, which may be a type guard.
pub(super) fn narrowed_in<'e>(test: &'e Expr, dialect: &Dialect) -> Vec<&'e str> {
    let may_guard =
        |call: &&Call| dialect.is_structural() || call.callee.last_name().is_some_and(|name| name.starts_with("is"));
    let calls = expressions_in(Node::Expr(test)).into_iter().filter_map(Expr::call).filter(may_guard);
    calls.flat_map(Call::positional).filter_map(Expr::root_name).collect()
}

/// `oven.__dict__` or `vars(oven)`.
fn is_attribute_table(expr: &Expr) -> bool {
    expr.last_name() == Some("__dict__") || expr.call().is_some_and(|call| call.callee.name() == Some("vars"))
}

fn strings_in(root: &Expr) -> impl Iterator<Item = &str> {
    expressions_in(Node::Expr(root)).into_iter().filter_map(Expr::text)
}

/// The members that `node` makes, or tests for.
pub(super) fn supplied_by<'e>(node: Node<'e>, example: &Example<'_>) -> Vec<&'e str> {
    let of_target = |target: &'e Expr| match &target.kind {
        // What the reader's own class sets on itself is no member of the library's.
        ExprKind::Attribute(owner, name) => Some(&***name).filter(|_| !matches!(owner.name(), Some("self" | "this"))),
        ExprKind::Subscript(table, key) => key.text().filter(|_| is_attribute_table(table)),
        _ => None,
    };
    // A decorator may register what it is given, under a string or under its own name.
    let registered = |name: &'e Option<Ident>, decorators: &'e [Expr]| {
        let is_item = !decorators.is_empty() || dialect(example.language).is_fully_typed();
        decorators.iter().flat_map(strings_in).chain(name.as_deref().filter(|_| is_item)).collect()
    };
    // `if (oven.vent) oven.vent()` asks whether there is such a member.
    let asked = |test: &'e Expr, whole: &Span| {
        let is_called = |name: &&str| {
            dialect(example.language).is_structural() && example.slice(whole).contains(&format!(".{name}("))
        };
        Vec::from_iter(test.attribute().map(|(_, name)| name).filter(is_called))
    };
    let mut names: Vec<&str> = match node {
        Node::Function(function) => registered(&function.name, &function.decorators),
        Node::Class(class) => registered(&class.name, &class.decorators),
        Node::Stmt(Stmt { kind: StmtKind::Augmentation(body), .. }) => declared_in(body),
        Node::Stmt(Stmt { kind: StmtKind::If(branches), span }) => {
            branches.iter().flat_map(|it| &it.test).flat_map(|test| asked(test, span)).collect()
        }
        Node::Expr(Expr { kind: ExprKind::Conditional(parts), span }) => asked(&parts[0], span),
        Node::Expr(Expr { kind: ExprKind::Operation(Operator::And | Operator::Or, parts), span }) => {
            parts.iter().take(1).flat_map(|test| asked(test, span)).collect()
        }
        Node::Expr(Expr { kind: ExprKind::Call(call), .. }) => {
            match (call.callee.name(), call.callee.attribute(), &call.arguments[..]) {
                (Some("hasattr" | "setattr"), _, [_, name, ..]) | (Some("getattr"), _, [_, name, _]) => {
                    Vec::from_iter(name.value.text())
                }
                (_, Some((table, "update")), given) if is_attribute_table(table) => given
                    .iter()
                    .flat_map(|it| strings_in(&it.value).chain(it.keyword().map(|keyword| &**keyword)))
                    .collect(),
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    };
    // Where all types are declared, an assignment makes no member.
    names.extend(
        node.targets().into_iter().filter(|_| !dialect(example.language).is_fully_typed()).filter_map(of_target),
    );
    names
}

/// All that `declare module "kiln" { … }` adds to the library's types.
fn declared_in(body: &[Stmt]) -> Vec<&str> {
    let mut names = Vec::new();
    walk(body, &mut |node| {
        let members = match node {
            Node::Class(class) => &class.members[..],
            Node::Expr(Expr { kind: ExprKind::Type(form), .. }) if let TypeForm::Object(members) = &**form => members,
            _ => &[],
        };
        names.extend(
            members.iter().filter_map(|it| if let MemberKey::Named(name) = &it.key { Some(&**name) } else { None }),
        );
        names.extend(node.bound_names());
        true
    });
    names
}

/// Whether a name, or a part of a module's, is one that authors write for the reader to replace.
pub(super) fn is_placeholder(name: &str) -> bool {
    regex!(
        "[…<]|(^|[./])(([Mm]y|[Yy]our|[Ss]ome)[A-Z_-]|([Ff]oo|[Xx]xx|XXX|[Xx]yz)($|[./])|(?i:(attribute|class|component|feature\
         |function|icon|method|module|package|plugin|provider)[_-]?name)$)"
    )
    .is_match(name)
}

pub(super) fn is_main(statement: &Stmt) -> bool {
    matches!(&statement.kind, StmtKind::Function(function) if function.name.as_deref() == Some("main"))
}
