//! What it takes to implement a trait, and what it promises.

use super::super::members::trait_name;
use super::super::surface::is_reachable;
use crate::base::regex;
use crate::base::text::{listed, mentions, words};
use crate::semantic::callable::Callable;
use crate::semantic::changes::versions::{Shift, Shifts, Usage, Versions};
use crate::semantic::languages::rust::modifiers::has_modifier;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::syntax::rust::is_inert;
use crate::syntax::signature::Parameter;
use crate::syntax::{Code, Kind};

fn items(declared: Symbol<'_>) -> impl Iterator<Item = Symbol<'_>> {
    declared.children().filter(move |item| declared.definition.span.contains(&item.definition.span.start))
}

/// Its supertraits, after the colon or in a `where Self:`.
pub(in super::super) fn supertraits(declared: Symbol<'_>) -> Vec<&str> {
    let definition = declared.definition;
    let head = definition.span.start..definition.body.as_ref().map_or(definition.span.end, |body| body.start);
    let mut all: Vec<_> = declared.bases().collect();
    Code::read(declared.language(), declared.file.slice(&head), |code| {
        let clauses = code.find("where").map(|start| code.after(start + 1).split(",")).unwrap_or_default();
        for clause in clauses.iter().filter(|clause| (clause.word(0), clause.word(1)) == ("Self", ":")) {
            all.extend(
                clause.after(2).split("+").iter().filter_map(Code::text).filter(|bound| !bound.starts_with('\'')),
            );
        }
    });
    all
}

/// The items that an implementation must have. `None` if it is sealed, so that users can write none.
pub(in super::super) fn demands<'t>(model: &'t Model<'t>, declared: Symbol<'t>) -> Option<Vec<&'t str>> {
    let is_required =
        |item: &Symbol<'t>| item.definition.body.is_none() && item.value().is_none() && !has_default(*item);
    let names_a_secret = |item: &Symbol<'t>| {
        let paths = regex!(r"(\w+::)*[A-Z]\w*").find_iter(item.code());
        let mut named =
            paths.flat_map(|path| model.name(item.file, &declared.definition.owner, path.as_str()).declaration());
        named.any(|own| {
            own.definition.kind.is_type() && own.definition.kind != Kind::TypeAlias && !is_reachable(model, own)
        })
    };
    let is_sealed = |own: Symbol<'t>| {
        items(own)
            .filter(is_required)
            .any(|item| item.definition.is_hidden || item.definition.kind == Kind::Function && names_a_secret(&item))
    };
    let (ancestors, _) = model.ancestors(declared);
    let has_secret_base =
        ancestors.iter().any(|&base| !is_reachable(model, base) || base.definition.is_hidden || is_sealed(base));
    (!has_secret_base && !is_sealed(declared))
        .then(|| items(declared).filter(is_required).map(|item| item.name()).collect())
}

pub(in super::super) fn usage<'t>(model: &'t Model<'t>, function: Symbol<'t>) -> Usage {
    let declared = function.owner().filter(|owner| owner.definition.kind == Kind::Interface);
    declared.and_then(|declared| demands(model, declared)).map_or(Usage::Called, |_| Usage::Both)
}

/// A standard trait, and those that every type with it has.
fn with_implied(name: &str) -> Vec<&str> {
    let implied: &[&str] = match name {
        "Copy" => &["Clone", "Sized"],
        "Clone" | "Default" => &["Sized"],
        "Error" => &["Debug", "Display"],
        "Eq" | "PartialOrd" => &["PartialEq"],
        "Ord" => &["Eq", "PartialEq", "PartialOrd"],
        _ => &[],
    };
    [&[name], implied].concat()
}

/// `type Output = ();`, which only a nightly compiler takes.
fn has_default(item: Symbol<'_>) -> bool {
    item.definition.kind == Kind::TypeAlias && Code::read(item.language(), item.code(), |code| code.find("=").is_some())
}

/// Whether nothing in its own items keeps it from being a `dyn` type.
fn may_be_object<'t>(model: &'t Model<'t>, declared: Symbol<'t>) -> bool {
    let fits = |item: Symbol<'t>| {
        let is_for_sized = regex!(r"\bSelf\s*:[^,{;]*\bSized\b").is_match(item.code());
        let has_variables = model.type_parameters(item).iter().any(|parameter| !parameter.is_lifetime());
        let is_dispatched = |method: Callable<'_>| {
            let types = method.signature.parameters.iter().filter_map(Parameter::written_type);
            let names_self =
                |written: &str| regex!(r"\bSelf\s*($|[^:\s]|as\b)").is_match(written) || mentions(written, "impl");
            method.receiver.is_some()
                && !method.signature.is_async
                && !types.chain(method.signature.written_result()).any(names_self)
        };
        let is_plain = item.definition.kind != Kind::Variable && !has_variables;
        is_for_sized || is_plain && model.solver(item.language()).declared_callable(item).is_none_or(is_dispatched)
    };
    let needs_size = |base: &&str| {
        words(base).any(|word| regex!("^(Sized|Clone|Copy|Default|Eq|Ord|PartialEq|Hash|Self)$").is_match(word))
    };
    items(declared).all(fits) && !supertraits(declared).iter().any(needs_size)
}

pub(super) fn note(versions: Versions<'_>, shifts: &mut Shifts) {
    let demanded = versions.both(demands);
    if demanded[0].is_some() {
        match versions.both(|_, declared| has_modifier(declared, "unsafe")) {
            [false, true] => shifts.note(Shift::Interface, "it is now unsafe to implement"),
            [true, false] => shifts.note(Shift::Interface, "it is no longer unsafe to implement"),
            _ => {}
        }
        let [before, mut after] = versions.both(|_, declared| supertraits(declared));
        let (inherited, _) = versions.models[0].ancestors(versions.old);
        let all_before = before.into_iter().chain(inherited.into_iter().flat_map(supertraits));
        let old_names: Vec<_> = all_before.map(trait_name).flat_map(with_implied).collect();
        after.retain(|base| !old_names.contains(&trait_name(base)));
        let what = format!("to implement it, users must now implement {}", listed(&after));
        shifts.note_if(!after.is_empty() && demanded[1].is_some(), Shift::Inheritance, what);
    }
    versions.note_demands(shifts, "implement", demanded);
    let is_object = versions.both(may_be_object);
    // An attribute such as `async_trait` rewrites the items.
    let is_as_written = versions.new.decorators().all(is_inert);
    shifts.note_if(is_object == [true, false] && is_as_written, Shift::Interface, "it can no longer be a `dyn` type");
}
