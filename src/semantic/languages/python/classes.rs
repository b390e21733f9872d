//! What a Python class says itself: its bases, its members, and whether it may have others.

use super::blocks::Block;
use super::patches::Patched;
use super::resolution::{head_arguments, original_name, outside, resolve};
use super::{known, modules, openness, patches};
use crate::base::text::is_among;
use crate::semantic::class::{Ancestor, Base, ClassBody, Mro};
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;
use crate::syntax::ast::{Expr, ExprKind};

fn bases<'t>(model: &'t Model<'t>, class: Symbol<'t>, written: &'t Expr) -> Vec<Base<'t>> {
    // The fields of `namedtuple("Pot", "clay glaze")` are spelled in the head of the class.
    if written.call().is_some_and(|call| {
        original_name(model, class, &call.callee) == "namedtuple"
            && call.arguments.iter().all(|it| is_spelled(&it.value))
    }) {
        return vec![Base::Known("namedtuple".into(), &known::NAMED_TUPLE)];
    }
    let (path, _) = written.applied();
    let (answer, unknown) = (resolve(model, class, path), || Base::unknown(class.file.slice(&path.span)));
    if let Some((package, name)) = outside(&answer, path)
        && let Some(classes) = known::classes(package, name)
    {
        return classes.into_iter().map(|known| Base::Known(name.to_owned(), known)).collect();
    }
    // Classes of one name in one file share their members. Any other alternative may be the one that is meant.
    let first = answer.declaration().filter(|first| first.definition.kind == Kind::Class);
    let is_alike = |other: Symbol<'t>| {
        first.is_some_and(|first| std::ptr::eq(first.file, other.file) && first.name() == other.name())
    };
    match first.filter(|_| answer.values().iter().all(|value| value.class().is_some_and(is_alike))) {
        Some(base) if answer.values().len() == 1 => vec![Base::Declared(base)],
        Some(base) => vec![Base::Declared(base), unknown()],
        // A stand-in for an enum that older versions of Python lack.
        None if path.last_name().is_some_and(|name| name.ends_with("Enum")) => {
            vec![unknown(), Base::Known("Enum".into(), &known::ENUM)]
        }
        None => vec![unknown()],
    }
}

fn is_spelled(value: &Expr) -> bool {
    value.literal().is_some() || matches!(&value.kind, ExprKind::Sequence(_, items) if items.iter().all(is_spelled))
}

pub(super) fn body<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> ClassBody<'t> {
    let written = head_arguments(class).iter().filter(|argument| argument.keyword().is_none());
    let mut bases: Vec<_> = written.flat_map(|base| bases(model, class, &base.value)).collect();
    let unreadable = || Reason::Unreadable(class.file.path.clone());
    bases.extend(
        (head_arguments(class).is_empty() && !class.definition.bases.is_empty()).then(|| Base::Unknown(unreadable())),
    );
    let opening = match class.definition.kind {
        _ if class.file.outline().is_ok_and(|outline| outline.damaged) => Some(unreadable()),
        Kind::Class => openness::metaclasses(model, class).is_none().then(|| Reason::Open(class.name().to_owned())),
        _ => Some(Reason::Value(class.name().to_owned())),
    };
    ClassBody::new(class, bases, class.children().collect(), opening)
}

/// A protocol says what a value has at least, and a class without members only stands for another.
pub(super) fn describes_instances(mro: &Mro<'_>) -> bool {
    let says_something = |member: &Symbol<'_>| !matches!(member.name(), "__class_getitem__" | "__slots__");
    // A class that only demands methods is an interface, whose instances often come from another package.
    let is_demand = |member: &Symbol<'_>| member.decorators().any(|decorator| decorator.ends_with("abstractmethod"));
    mro.bodies().any(|body| body.members.iter().any(|member| says_something(member) && !is_demand(member)))
        && !mro.bodies().next().is_some_and(|body| body.has_known_base("Protocol"))
        && !mro.extends_known("TypedDict")
        && mro.bodies().all(|body| body.named("__get__").is_empty())
}

/// Whether the code of `class` has `name` as an attribute of its own, or as a string, which helpers make one of.
fn spells(class: Symbol<'_>, name: &str) -> bool {
    let is_own = |owner: &Expr| {
        owner.call().is_some()
            || owner.last_name().is_some_and(|it| matches!(it, "self" | "cls" | "__class__") || it == class.name())
    };
    let spells = |block: &Block<'_>| {
        // A hook also spells the names that it refuses.
        let is_hook = block.context.function().is_some_and(|it| it.name.as_deref() == Some("__getattr__"));
        // `mode="append"` is an option, and `name="append"` may make a member.
        let is_option = |expr: &Expr| {
            let mut options = block.calls().flat_map(|call| &call.arguments).filter(|it| std::ptr::eq(&it.value, expr));
            options.any(|it| it.keyword().is_some_and(|keyword| is_among("how kind method mode", keyword)))
        };
        let is_spelling = |expr: &Expr| match (expr.attribute(), expr.text()) {
            (Some((owner, own)), _) => own == name && is_own(owner),
            (_, Some(text)) => {
                !is_hook && text == name && !is_option(expr)
                    || block.context.is_class_body && text.split([' ', ',']).any(|word| word == name)
            }
            _ => false,
        };
        block.flow.expressions().any(is_spelling)
            || block.targets().any(|target| target.attribute().is_some_and(|it| it.1 == name))
    };
    let is_in_head = || {
        head_arguments(class)
            .iter()
            .any(|base| base.value.call().is_some() && class.file.text().spells_in(name, base.span.clone()))
    };
    class.file.text().spells_in(name, class.definition.span.clone())
        && (is_in_head() || Block::all_of(class).is_none_or(|all| all.iter().any(spells)))
}

/// Whether `class` has this special method only if its code gives it one. A well-known base may have any but `__call__`.
fn must_be_declared<'t>(model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> bool {
    let has_known_base = || model.mro(class).ancestors.iter().any(|it| matches!(it, Ancestor::Known(..)));
    name == "__call__" || class.semantics().is_protocol_member(name) && !has_known_base()
}

pub(super) fn may_supply<'t>(model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<Reason> {
    // `_Kiln__heat` is how `__heat` is kept, and a stub leaves out what is private.
    let is_private = name.starts_with('_')
        && (name.contains("__") || modules::is_stub(class.file))
        && !must_be_declared(model, class, name);
    if is_private || matches!(name, "mro" | "_abc_impl" | "_is_protocol" | "_is_runtime_protocol") {
        return Some(Reason::Implicit);
    }
    let by_twin = || {
        let has_it = |twin: &Symbol<'t>| {
            twin.definition.kind == Kind::Class && twin.file.text().spells_in(name, twin.definition.span.clone())
        };
        let path = modules::twins_of(model, class).into_iter().find(has_it)?.file.path.clone();
        Some(if modules::is_stub(class.file) { Reason::Spelled(path) } else { Reason::Stub(path) })
    };
    let by_name = || {
        let own = spells(class, name).then(|| Reason::Spelled(class.file.path.clone()));
        own.or_else(by_twin).or_else(|| patches::may_assign(model, class.file, Patched::Class(class.name()), name))
    };
    match openness::may_have(model, class, name) {
        weak @ (None | Some(Reason::Item(_))) => by_name().or(weak),
        open => open,
    }
}
