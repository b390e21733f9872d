//! The special forms of `typing`, and type variables.

use std::sync::LazyLock;

use super::resolution::{head_arguments, original_name, resolve};
use crate::base::text::is_among;
use crate::semantic::model::{Model, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Scope, Spelling, Type, TypeKind};
use crate::source::SourceFile;
use crate::syntax::ast::{Expr, ExprKind, Node};
use crate::syntax::signature::{Annotation, TypeParameter};

pub(super) static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| SourceFile::detached("builtins.pyi", include_str!("builtins.pyi")));

pub(super) fn special_form<'t>(
    solver: &Solver<'t>,
    name: &str,
    arguments: &'t [Expr],
    scope: Scope<'t>,
) -> Option<Type<'t>> {
    let all = || solver.resolve_all(arguments, scope);
    let value = |written: &'t Expr| match written.literal() {
        Some(literal) => solver.literal(literal, Spelling::Declared),
        None if matches!(written.kind, ExprKind::Subscript(..)) => solver.resolve(written, scope),
        // A variant of an enum, a negative number, or an alias of more literals.
        None => match solver.resolve(written, scope) {
            alias if matches!(alias.0, TypeKind::Alias(..)) => alias,
            _ => solver.unknown(Reason::Unsolved),
        },
    };
    Some(match (name, arguments.first()) {
        ("Never" | "NoReturn", _) => solver.never(),
        ("LiteralString", _) => solver.builtin("str", []),
        (_, None) => return None,
        ("Union", _) => solver.union(all()),
        ("Optional", _) => solver.union(all().into_iter().chain([solver.builtin("None", [])])),
        ("Literal", _) => solver.union(arguments.iter().map(value)),
        ("Type", _) => solver.builtin("type", all()),
        ("Annotated" | "ClassVar" | "Final" | "InitVar" | "NotRequired" | "ReadOnly" | "Required", Some(inner)) => {
            solver.resolve(inner, scope)
        }
        _ => return None,
    })
}

pub(super) fn type_variable<'t>(model: &'t Model<'t>, variable: Symbol<'t>) -> Option<TypeParameter<'t>> {
    let call = variable.value().filter(|value| value.ends_with(')')).and_then(|_| variable.initialiser()?.call())?;
    let is_maker = is_among("TypeVar ParamSpec TypeVarTuple", &original_name(model, variable, &call.callee));
    let bound = call.keyword("bound").map(|tree| Annotation::of(tree, variable.source()));
    // Its default is written in its own file, and so is left out.
    is_maker.then(|| TypeParameter { name: variable.name(), bound, default: None, is_constant: false })
}

/// Those that `Generic[…]` or `Protocol[…]` lists, or else those of its bases or its value in the order written.
pub(super) fn implicit_type_parameters<'t>(model: &'t Model<'t>, generic: Symbol<'t>) -> Vec<TypeParameter<'t>> {
    let bases = head_arguments(generic).iter().map(|base| &base.value).filter(|base| !base.applied().1.is_empty());
    let listing =
        bases.clone().find(|base| matches!(&*original_name(model, generic, base.applied().0), "Generic" | "Protocol"));
    let mut found = Vec::<TypeParameter<'t>>::new();
    for written in listing.map_or_else(|| bases.chain(generic.initialiser()).collect(), |only| vec![only]) {
        Node::Expr(written).walk(&mut |node| {
            let path = node.expr().filter(|expr| expr.path().is_some());
            let named = path.and_then(|path| resolve(model, generic, path).declaration());
            let new = named
                .and_then(|it| type_variable(model, it))
                .filter(|new| found.iter().all(|old| old.name != new.name));
            found.extend(new.map(|own| TypeParameter { bound: None, ..own }));
            path.is_none()
        });
    }
    found
}
