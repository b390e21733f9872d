//! Whether one declaration of a library can take the place of another, with no change but its name.

use super::evolution::evolution;
use super::type_change::{Direction, TypeChange, type_change};
use super::versions::Shift;
use crate::semantic::callable::Callable;
use crate::semantic::model::Model;
use crate::semantic::site::Site;
use crate::semantic::symbol::Symbol;
use crate::syntax::ast::ParameterKind;

/// That is so if drift would find nothing that breaks a user, had `old` become `new`.
pub(in crate::semantic) fn is_drop_in<'t>(model: &'t Model<'t>, old: Symbol<'t>, new: Symbol<'t>) -> bool {
    let form = |symbol: Symbol<'t>| (symbol.definition.is_property, symbol.definition.is_static);
    let [before, after] = [old, new].map(|symbol| model.call(&symbol.into()).unwrap_or_default());
    if form(old) != form(new) || before.is_empty() != after.is_empty() {
        return false;
    } else if before.is_empty() {
        let types = old.annotation().zip(new.annotation());
        let sites = [old, new].map(|symbol| Site::of(model, symbol));
        let is_kept = |(old, new)| type_change([old, new], sites, Direction::Both) == TypeChange::Same;
        return old.definition.kind == new.definition.kind && types.is_none_or(is_kept);
    }
    let hands_all_on = |callable: &Callable<'t>| {
        let is_rest = |kind| matches!(kind, ParameterKind::Variadic | ParameterKind::KeywordVariadic);
        let parameters = &callable.signature.parameters;
        !parameters.is_empty()
            && parameters.iter().all(|parameter| is_rest(parameter.kind))
            && callable.signature.is_async == after[0].signature.is_async
    };
    before.iter().all(hands_all_on)
        || evolution([model; 2], &before, &after).is_some_and(|changed| {
            changed.doubt.is_none() && changed.shifts.0.iter().all(|note| note.shift <= Shift::OptionalParameter)
        })
}
