//! How a written type changed from one commit to another.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::renaming::without_free_names;
use super::resolved::{Word, without_aliases, words};
use super::site::Site;
use super::type_match::{Likeness, Position, compare_types};
use crate::base::text::{is_identifier, mentions};
use crate::semantic::languages::Typing;
use crate::semantic::model::{Answer, Symbol};
use crate::syntax::tokens::tokenize;
use crate::syntax::{Kind, fingerprint};

/// Which way the values of a type go, which decides what may take its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    /// From the user, so it may grow wider.
    In,
    /// The same, where the user may also give nothing.
    OptionalIn,
    /// To the user, so it may grow narrower.
    Out,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypeChange {
    Same,
    Harmless,
    Unproved,
    Breaking,
}

/// Each type is read at its own site.
pub(crate) fn type_change([old, new]: [&str; 2], sites: [Site<'_>; 2], flow: Flow) -> TypeChange {
    let change = match sites[1].dialect().is_fully_typed() {
        true => by_identity([old, new], sites, flow),
        false => by_subtyping([without_aliases(old, sites[0]), without_aliases(new, sites[1])], sites, flow),
    };
    // Where no word was touched, only a proof counts.
    let is_untouched = change != TypeChange::Breaking && fingerprint::is_same_code(sites[1].language, old, new);
    if is_untouched { TypeChange::Same } else { change }
}

pub(crate) fn is_same_type(old: &str, new: &str, sites: [Site<'_>; 2]) -> bool {
    type_change([old, new], sites, Flow::Both) == TypeChange::Same
}

fn by_identity<'t>([old, new]: [&str; 2], sites: [Site<'t>; 2], flow: Flow) -> TypeChange {
    let (before, after) = (words(old, sites[0]), words(new, sites[1]));
    let same = before.iter().zip(&after).take_while(|(old, new)| is_same_word(old, new, sites[1])).count();
    let sorted = |words: &[Word<'t>]| BTreeSet::from_iter(words.iter().map(|word| word.text().to_owned()));
    let has_bounds_reordered =
        || before.len() == after.len() && sorted(&before).contains("+") && sorted(&before) == sorted(&after);
    if same == before.len() && same == after.len() || same < before.len() && has_bounds_reordered() {
        return TypeChange::Same;
    }
    let accepted = match flow {
        Flow::In | Flow::OptionalIn => accepts(&after, &before, sites[1]),
        Flow::Out => accepts(&before, &after, sites[1]),
        Flow::Both => Likeness::Different,
    };
    let may_hide = |own: &[Word<'t>], other: &[Word<'t>]| {
        own.get(same).is_some_and(|word| word.may_be_alias() && other.iter().all(|known| known.text() != word.text()))
    };
    let is_private =
        |words: &[Word<'t>]| matches!(words.get(same), Some(Word::Declared(own)) if !own.definition.exported);
    // What is left out may be a default, or be filled in by an alias that is not in the source.
    let next = [&before, &after].map(|words| words.get(same).map_or("", Word::text));
    let omits_arguments = matches!(next, [",", ">"] | [">", ","]) || next.contains(&"<") && same > 0;
    let is_generalised = flow != Flow::Both && variables(&after) > variables(&before);
    match accepted {
        Likeness::Same => TypeChange::Harmless,
        Likeness::Unknown => TypeChange::Unproved,
        _ if omits_arguments || is_generalised => TypeChange::Unproved,
        _ if may_hide(&before, &after) || may_hide(&after, &before) || is_private(&before) => TypeChange::Unproved,
        Likeness::Different => TypeChange::Breaking,
    }
}

/// How many of a function's own type variables stand in a type.
fn variables(words: &[Word<'_>]) -> usize {
    words.iter().filter(|word| matches!(word, Word::Variable(variable, _) if variable.is_own())).count()
}

/// Whether what has the type `narrow` can be given where `wide` is asked for.
fn accepts<'t>(wide: &[Word<'t>], narrow: &[Word<'t>], site: Site<'t>) -> Likeness {
    let spelled = |words: &[Word<'t>]| words.iter().map(Word::text).collect::<Vec<_>>().join(" ");
    let is_interface = matches!(wide, [Word::Declared(only)] if only.definition.kind == Kind::Interface);
    match site.semantics().accepts(&spelled(wide), &spelled(narrow)) {
        Likeness::Different if is_interface => Likeness::Unknown,
        known => known,
    }
}

fn is_same_word<'t>(old: &Word<'t>, new: &Word<'t>, site: Site<'t>) -> bool {
    match (old, new) {
        (Word::Declared(old), Word::Declared(new)) => has_become(*old, *new, site),
        // The variables of a type may be listed in another order by each block that adds to it.
        (Word::Variable(old, before), Word::Variable(new, after)) => {
            old == new || !old.is_own() && !new.is_own() && before == after
        }
        (Word::Variable(..), _) | (_, Word::Variable(..)) => false,
        (Word::Foreign { module: Some(before), .. }, Word::Foreign { module: Some(after), .. }) if before != after => {
            false
        }
        _ => old.text() == new.text(),
    }
}

/// Whether code that names `old` gets `new` at the later commit, of which `site` is a place.
fn has_become<'t>(old: Symbol<'t>, new: Symbol<'t>, site: Site<'t>) -> bool {
    let model = site.model;
    let types = |answer: Answer<'t>| model.unaliased(answer).filter(|value| value.class().is_some());
    let old_file = model.tree_of(site.file).file(&old.file.path).ok();
    let in_place = types(old_file.map_or(Answer::Absent, |file| model.name(file, &old.definition.owner, old.name())));
    if in_place.is_found() {
        return in_place.holds(&new);
    }
    let elsewhere = || [site.name(old.name()), new.semantics().at_root(model, new.file, old.name())];
    old.name() == new.name() || elsewhere().into_iter().any(|answer| types(answer).holds(&new))
}

fn by_subtyping(opened: [Cow<'_, str>; 2], sites: [Site<'_>; 2], flow: Flow) -> TypeChange {
    // The names inside an alias may mean something that these sites do not import.
    let are_at_home = opened.iter().all(|written| matches!(written, Cow::Borrowed(_)));
    let [old, new] = opened.each_ref().map(|written| &**written);
    let position = if flow == Flow::OptionalIn { Position::OptionalParameter } else { Position::Return };
    if is_equivalent(position, old, new, sites) {
        return TypeChange::Same;
    }
    let [old, new] = &without_free_names([old, new], sites);
    let fits = |narrow: &str, wide: &str| {
        sites.iter().any(|&site| compare_types(narrow, wide, site, Position::Subtype) == Likeness::Same)
    };
    let (is_wider, is_narrower) = (fits(old, new), fits(new, old));
    let is_unchecked = |written: &str| matches!(written.rsplit('.').next(), Some("Any" | "any"));
    let has_any = |written: &str| mentions(written, "Any") || mentions(written, "any");
    let is_different = || {
        sites.iter().any(|&site| compare_types(old, new, site, Position::Return) == Likeness::Different)
            || are_at_home && swaps_plain_names([old, new], sites)
    };
    match flow {
        _ if is_equivalent(position, old, new, sites) => TypeChange::Same,
        _ if is_unchecked(old) || is_unchecked(new) || is_wider && is_narrower => TypeChange::Harmless,
        Flow::In | Flow::OptionalIn if is_wider => TypeChange::Harmless,
        Flow::Out if is_narrower => TypeChange::Harmless,
        // Users may only read it, or only set it.
        Flow::Both if is_wider || is_narrower => TypeChange::Unproved,
        // `Any` inside a type is as wide or as narrow as a use needs.
        _ if (is_wider || is_narrower) && has_any(old) != has_any(new) => TypeChange::Unproved,
        _ if is_wider || is_narrower || is_different() => TypeChange::Breaking,
        _ => TypeChange::Unproved,
    }
}

fn is_equivalent(position: Position, old: &str, new: &str, [old_site, new_site]: [Site<'_>; 2]) -> bool {
    let fits = |claimed, declared, site| compare_types(claimed, declared, site, position) == Likeness::Same;
    old == new
        || fingerprint::is_same_code(new_site.language, old, new)
        || [old_site, new_site].into_iter().any(|site| fits(old, new, site) && fits(new, old, site))
}

/// Whether the two have one form, and differ only in names that can hide no other type.
fn swaps_plain_names([old, new]: [&str; 2], [old_site, new_site]: [Site<'_>; 2]) -> bool {
    let is_plain = |name: &str, site: Site<'_>| {
        let answer = site.name(name);
        let is_nominal = |class: Symbol<'_>| site.dialect().typing == Typing::Subclasses && class.value().is_none();
        let is_loose = matches!(name, "Any" | "any" | "unknown" | "object" | "never" | "void");
        is_identifier(name) && !is_loose && (answer.is_absent() || answer.declaration().is_some_and(is_nominal))
    };
    let (before, after) = (tokenize(old_site.language, old), tokenize(new_site.language, new));
    let mut swapped = before.iter().zip(&after).filter(|(old, new)| old.text != new.text);
    before.len() == after.len()
        && swapped.all(|(old, new)| {
            is_plain(old.text, old_site) && is_plain(new.text, new_site) && !new.text.starts_with("__")
        })
}
