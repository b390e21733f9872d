//! Whether two written signatures of one export can both be true, with no source to ask.

use super::builtins::are_distinct_builtins;
use super::compare::{Claim, Form};
use super::literal::Literal;
use super::parse::{Parameter, Role, parameters_in};
use crate::syntax::Language;

/// Pairing takes quadratic time.
const LONGEST_LIST: usize = 256;

pub(crate) fn contradiction(language: Language, a: &Claim<'_>, b: &Claim<'_>) -> Option<String> {
    let named = |claim| {
        let claim: &Claim<'_> = claim;
        let mut list = parameters_in(language, &claim.parameters);
        list.retain(|it| it.role == Role::Plain && !matches!(it.name, None | Some("self" | "cls")));
        list.truncate(LONGEST_LIST);
        list
    };
    let (ours, theirs) = (named(a), named(b));
    let pairs: Vec<_> =
        ours.iter().filter_map(|it| Some((it, theirs.iter().position(|other| other.name == it.name)?))).collect();
    let differ =
        |a: Option<&str>, b: Option<&str>| a.zip(b).is_some_and(|(a, b)| are_distinct_builtins(language, a, b));
    let are_whole = a.form == Form::Whole && b.form == Form::Whole;
    let is_positional = |it: &Parameter<'_>| !it.keyword_only && !it.optional;
    let positions = pairs.iter().filter(|(it, at)| is_positional(it) && is_positional(&theirs[*at])).map(|(_, at)| at);

    if a.form != Form::Names && b.form != Form::Names && !positions.is_sorted() {
        return Some("they order the parameters differently".into());
    } else if differ(a.returns, b.returns) {
        return Some("they give different return types".into());
    } else if a.is_async.zip(b.is_async).is_some_and(|(a, b)| a != b) {
        return Some("one is async and the other is not".into());
    } else if are_whole
        && language == Language::Python
        && pairs.len() < ours.len()
        && ours.len() == theirs.len()
        && ours.iter().chain(&theirs).all(is_positional)
    {
        return Some("they name different parameters".into());
    }
    pairs.iter().find_map(|(it, at)| {
        let [ours, other] = [it.default, theirs[*at].default].map(|default| Literal::parse(language, default?));
        let what = if differ(it.annotation, theirs[*at].annotation) {
            "types"
        } else {
            ours.zip(other).filter(|(a, b)| a != b).map(|_| "defaults")?
        };
        Some(format!("they give `{}` different {what}", it.label()))
    })
}
