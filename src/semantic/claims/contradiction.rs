//! Whether two written signatures of one export can both be true, with no source to ask.

use super::comparison::{Claim, Form};
use super::constant::Constant;
use crate::semantic::languages::dialect::{ArgumentStyle, dialect};
use crate::syntax::ast::{ExprKind, Literal, TypeForm};
use crate::syntax::signature::{Parameter, written_parameters};
use crate::syntax::{self, Language};

/// Pairing takes quadratic time.
const LONGEST_LIST: usize = 256;

pub(crate) fn contradiction(language: Language, a: &Claim<'_>, b: &Claim<'_>) -> Option<String> {
    let named = |claim| {
        let claim: &Claim<'_> = claim;
        let mut list = written_parameters(language, &claim.parameters);
        list.retain(|parameter| parameter.is_single() && !matches!(parameter.name, None | Some("self" | "cls")));
        list.truncate(LONGEST_LIST);
        list
    };
    let (ours, theirs) = (named(a), named(b));
    let pairs: Vec<_> =
        ours.iter().filter_map(|own| Some((own, theirs.iter().position(|other| other.name == own.name)?))).collect();
    let differ =
        |a: Option<&str>, b: Option<&str>| a.zip(b).is_some_and(|(a, b)| are_distinct_builtins(language, a, b));
    let are_whole = a.form == Form::Whole && b.form == Form::Whole;
    let is_positional = |parameter: &Parameter<'_>| parameter.is_positional() && !parameter.optional;
    let positions =
        pairs.iter().filter(|(own, at)| is_positional(own) && is_positional(&theirs[*at])).map(|(_, at)| at);

    if a.form != Form::Names && b.form != Form::Names && !positions.is_sorted() {
        return Some("they order the parameters differently".into());
    } else if differ(a.returns, b.returns) {
        return Some("they give different return types".into());
    } else if a.is_async.zip(b.is_async).is_some_and(|(a, b)| a != b) {
        return Some("one is async and the other is not".into());
    } else if are_whole
        && dialect(language).arguments == ArgumentStyle::ByName
        && pairs.len() < ours.len()
        && ours.len() == theirs.len()
        && ours.iter().chain(&theirs).all(is_positional)
    {
        return Some("they name different parameters".into());
    }
    pairs.iter().find_map(|(own, at)| {
        let [ours, other] = [own.default, theirs[*at].default].map(|default| Constant::parse(language, default?));
        let what = if differ(own.written_type(), theirs[*at].written_type()) {
            "types"
        } else {
            ours.zip(other).filter(|(a, b)| a != b).map(|_| "defaults")?
        };
        Some(format!("they give `{}` different {what}", own.label()))
    })
}

/// Whether two types are different built-in ones, whatever file they are written in.
fn are_distinct_builtins(language: Language, a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|written| {
        let (_, tree) = syntax::parse_type(language, written)?;
        dialect(language).builtin(match &tree.applied().0.kind {
            ExprKind::Name(name) => name,
            ExprKind::Literal(Literal::Null) => dialect(language).nothing?,
            ExprKind::Type(form) if let TypeForm::Builtin(name, _) = **form => name,
            _ => return None,
        })
    });
    a.zip(b).is_some_and(|(a, b)| a != b)
}
