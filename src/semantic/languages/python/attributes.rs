//! The attributes that methods set: by name, with their types, and by a computed name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::blocks::{Block, Usage, body_of, parameter_name};
use super::constants::Constants;
use crate::base::regex;
use crate::base::text::{is_among, is_word_char};
use crate::semantic::model::{Inference, Model, Query, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, Type};
use crate::semantic::types::flow::{Bound, own_expressions};
use crate::source::SourceFile;
use crate::syntax::Kind;
use crate::syntax::ast::{Call, Expr, ExprKind, Node, Operator, Stmt, StmtKind, Store, walk};

/// What the methods of `class` assign to `self.name`.
pub(super) fn assigned<'t>(solver: &Solver<'t>, class: Symbol<'t>, receiver: Type<'t>, name: &str) -> Option<Type<'t>> {
    let places = Stores::of(class.file);
    let (inside, outside): (Vec<usize>, Vec<_>) =
        places.0.get(name)?.iter().partition(|at| class.definition.span.contains(*at));
    let holds_one =
        |method: &Symbol<'t>| is_on_instance(*method) && inside.iter().any(|at| method.definition.span.contains(at));
    let methods: Vec<_> = if inside.is_empty() { Vec::new() } else { class.children().filter(holds_one).collect() };
    let all = |solver: &Solver<'t>| {
        solver.union(methods.iter().flat_map(|method| assigned_in(solver, *method, receiver, name)))
    };
    let is_it =
        |target: &Expr| matches!(target.attribute(), Some((owner, own)) if own == name && owner.name() == Some("self"));
    let stores =
        |method: &Symbol<'t>| Block::all_of(*method).is_none_or(|all| all.iter().flat_map(Block::targets).any(is_it));
    if solver.inference == Inference::Declarations || methods.is_empty() {
        return methods.iter().any(stores).then(|| solver.unknown(Reason::Value(name.to_owned())));
    }
    let ty = solver.remembered(Query::Assigned(class, receiver, name.into()), all);
    // Code outside the class may put anything else there.
    let is_replaced = outside.iter().any(|&at| !class.source()[..at].ends_with("self"));
    (ty != solver.never()).then(|| if is_replaced { solver.or_unknown(ty, Reason::Value(name.to_owned())) } else { ty })
}

/// The names that the text of `class` may store to on `self`.
pub(super) fn assigned_names(class: Symbol<'_>) -> Vec<&str> {
    let is_own = |at: &&usize| class.definition.span.contains(*at) && class.source()[..**at].ends_with("self");
    let spelled =
        |(name, places): (&String, &Vec<usize>)| Some(&class.source()[places.iter().find(is_own)? + 1..][..name.len()]);
    Stores::of(class.file).0.iter().filter_map(spelled).collect()
}

fn is_on_instance(method: Symbol<'_>) -> bool {
    let definition = method.definition;
    definition.kind == Kind::Function
        && !definition.is_static
        && !matches!(method.name(), "__init_subclass__" | "__new__")
}

/// The places where a file may store to each attribute. They only tell which methods to parse.
struct Stores(FxHashMap<String, Vec<usize>>);

impl Stores {
    fn of(file: &SourceFile) -> Arc<Self> {
        file.note(|| {
            let (mut places, source) = (FxHashMap::<_, Vec<_>>::default(), file.text().as_str());
            for targets in regex!(r"(?-u)\.\w+(?:, *[\w.]+)*\)?(?: *:[ -<>-~]+)? = ").find_iter(source) {
                for (dot, _) in targets.as_str().match_indices('.') {
                    let name = targets.as_str()[dot + 1..].split(|c| !is_word_char(c)).next().unwrap_or_default();
                    places.entry(name.to_owned()).or_default().push(targets.start() + dot);
                }
            }
            Self(places)
        })
    }
}

fn assigned_in<'t>(solver: &Solver<'t>, method: Symbol<'t>, receiver: Type<'t>, name: &str) -> Vec<Type<'t>> {
    let unknown = solver.unknown(Reason::Value(name.to_owned()));
    let Some(function) = method.function() else { return vec![unknown] };
    let frame = solver.frame(function, solver.closed(solver.member_scope(method, receiver)), &[]);
    let is_it = |target: &Expr| matches!(target.attribute(), Some((owner, own)) if own == name && owner.name() == parameter_name(function, 0));
    let is_exact = receiver.class_type().is_some_and(ClassType::is_exact);
    let mut types = Vec::new();
    walk(body_of(function), &mut |node| {
        match node {
            _ if !node.targets().into_iter().any(is_it) => {}
            Node::Stmt(Stmt { kind: StmtKind::Variable(it), .. }) if let Some(annotation) = &it.annotation => {
                types.push(solver.resolve(annotation, frame.scope))
            }
            Node::Stmt(own @ Stmt { kind: StmtKind::Variable(it), .. })
                if let Some(value) =
                    it.value.as_ref().filter(|_| it.store == Store::Bind && it.targets.iter().any(is_it))
                    && frame.flow.statements.iter().any(|reached| std::ptr::eq(reached.statement, own)) =>
            {
                types.push(solver.loosened(solver.infer(value, &frame)));
                // So may a subclass.
                types.extend((!is_exact).then_some(unknown));
            }
            _ => types.push(unknown),
        }
        true
    });
    types
}

/// The names that `setattr` and `__dict__` in `blocks` may add to `class` or its instances; `None` for any.
pub(super) fn set_names<'t>(model: &'t Model<'t>, blocks: &[Block<'t>], class: &str) -> Option<Vec<String>> {
    let calls_restore = || {
        blocks
            .iter()
            .flat_map(Block::calls)
            .any(|call| call.callee.path().is_some_and(|path| path == ["self", "__setstate__"]))
    };
    let mut names = Vec::new();
    for block in blocks {
        for (object, key) in writes(block) {
            let is_restored = match block.context.function().and_then(|method| Some((method, method.name.as_deref()?)))
            {
                // These only set what an instance already had, or what their caller assigns.
                Some((_, "__setstate__")) => !calls_restore(),
                Some((method, "__setattr__")) => {
                    key.and_then(Expr::name).is_some_and(|key| Some(key) == parameter_name(method, 1))
                }
                Some((_, "set_params" | "_set_params")) => refuses_others(block),
                _ => false,
            };
            let is_harmless = |object: &'t Expr| {
                is_other_object(block, object, class) || key.is_some_and(|key| replaces(block, object, key))
            };
            if !is_restored && !object.is_some_and(is_harmless) {
                names.extend(Constants::new(model).names(key?, block.at())?);
            }
        }
    }
    Some(names)
}

/// The object and the key of each write. Either is `None` if it cannot be told.
fn writes<'t>(block: &Block<'t>) -> Vec<(Option<&'t Expr>, Option<&'t Expr>)> {
    let of_call = |call: &'t Call| match (call.callee.last_name()?, &Vec::from_iter(call.positional())[..]) {
        ("setattr" | "__setattr__", &[object, key, _]) => Some((Some(object), Some(key))),
        ("__setattr__", &[key, _]) => Some((None, Some(key))),
        ("setattr" | "__setattr__", _) => Some((None, None)),
        _ => None,
    };
    let is_table = |expr: &Expr| match expr.call().map(|call| (call.callee.name(), call.arguments.len())) {
        Some((Some("vars"), 1)) => true,
        Some((Some("locals" | "vars"), 0)) => block.context.is_class_body,
        _ => matches!(expr.attribute(), Some((_, "__dict__"))),
    };
    let of_usage = |usage: Usage<'t>| match usage {
        Usage::SetItem(key) => Some((None, Some(key))),
        Usage::Method("setdefault" | "__setitem__", call) => Some((None, call.positional().next())),
        Usage::Method("update", _) | Usage::Rebound => Some((None, None)),
        _ => None,
    };
    block.calls().filter_map(of_call).chain(block.usages(&is_table).into_iter().filter_map(of_usage)).collect()
}

/// It refuses a name that is no parameter, or leaves that to its ancestor.
fn refuses_others(block: &Block<'_>) -> bool {
    let raises = block.statements().any(|statement| matches!(statement.kind, StmtKind::Raise(_)));
    let is_inherited =
        |call: &Call| matches!(call.callee.attribute(), Some((owner, "set_params")) if owner.call().is_some());
    raises && block.flow.expressions().any(|expr| matches!(expr.kind, ExprKind::Operation(Operator::In, _)))
        || block.calls().any(is_inherited)
}

/// Whether `object` is a variable that only holds what other classes and functions make.
fn is_other_object<'t>(block: &Block<'t>, object: &Expr, class: &str) -> bool {
    let is_local = |name: &str| {
        let is_parameter =
            block.context.functions.iter().any(|it| it.parameters.iter().any(|own| own.pattern.name() == Some(name)));
        is_parameter || !block.flow.bindings(name).is_empty()
    };
    let is_other = |bound: &Bound<'t>| match bound {
        Bound::Value(value) if let Some(callee) = value.call().and_then(|call| call.callee.name()) => {
            !is_local(callee)
                && ![class, "cls", "type"].iter().any(|own| value.mentions(own))
                && !is_among("cast clone copy deepcopy getattr super", callee)
        }
        _ => false,
    };
    let (bindings, may_be_given) = block.flow.reaching(object.name().unwrap_or_default(), object.span.start);
    !bindings.is_empty()
        && bindings.iter().all(is_other)
        && (!may_be_given
            || block
                .context
                .function()
                .is_some_and(|it| it.parameters.iter().all(|own| own.pattern.name() != object.name())))
}

/// Whether `object` is sure to have `key` already, since it was read on the way here.
fn replaces<'t>(block: &Block<'t>, object: &'t Expr, key: &'t Expr) -> bool {
    let (Some(own), Some(name)) = (object.name(), key.name()) else { return false };
    let asks = |expr: &Expr, function: &str| {
        expr.call().is_some_and(|call| {
            call.callee.name() == Some(function) && call.positional().map(Expr::name).eq([Some(own), Some(name)])
        })
    };
    let lists_members = |items: &Expr| {
        let lists = |node: Node<'_>| match node.expr().map(|expr| (expr.attribute(), expr.call())) {
            Some((Some((listed, "__dict__")), _)) => listed.name() == Some(own),
            Some((_, Some(call))) => {
                matches!(call.callee.last_name(), Some("dir" | "vars" | "getmembers"))
                    && call.positional().next().and_then(Expr::name) == Some(own)
            }
            _ => false,
        };
        let mut is_found = false;
        Node::Expr(items).walk(&mut |node| {
            is_found |= lists(node);
            matches!(node.expr().map(|expr| &expr.kind), Some(ExprKind::Call(_) | ExprKind::Attribute(..)))
        });
        is_found
    };
    let holds = |body: &[Stmt]| body.iter().any(|inner| inner.span.contains(&key.span.start));
    block.flow.statements.iter().any(|reached| match &reached.statement.kind {
        StmtKind::Loop(it) => {
            holds(&it.body)
                && it.target.as_ref().is_some_and(|it| it.items().first().and_then(Expr::name) == Some(name))
                && lists_members(&it.head)
        }
        StmtKind::If(branches) => {
            branches.iter().any(|it| holds(&it.body) && it.test.as_ref().is_some_and(|test| asks(test, "hasattr")))
        }
        _ => {
            reached.has_run_before(key.span.start)
                && own_expressions(reached.statement).iter().any(|expr| asks(expr, "getattr"))
        }
    })
}
