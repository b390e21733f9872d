//! The traits that a type implements, by hand or by a derive.

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::members::{blocks_of, may_implement, trait_name};
use super::super::surface::is_reachable;
use crate::base::regex;
use crate::base::text::{collapse, listed, mentions, words};
use crate::semantic::answer::Answer;
use crate::semantic::changes::type_change::{Direction, TypeChange, is_same_type, type_change};
use crate::semantic::changes::versions::{Shift, Shifts, Versions};
use crate::semantic::model::Model;
use crate::semantic::site::Site;
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;
use crate::syntax::rust::{hides, is_inert};

pub(super) struct Implemented<'t> {
    pub(super) name: &'t str,
    /// With its arguments, and where it is written. `None` for a derive.
    written: Option<(&'t str, Site<'t>)>,
}

fn derived<'t>(class: Symbol<'t>) -> impl Iterator<Item = &'t str> {
    let lists = class.decorators().filter(|attribute| !attribute.starts_with("#[cfg_attr(test"));
    let lists = lists.flat_map(|attribute| regex!(r"\bderive\s*\(([^()]*)\)").captures_iter(attribute));
    let names = lists.filter_map(|list| list.get(1)).flat_map(|list| list.as_str().split(','));
    names.map(trait_name).filter(|name| !name.is_empty())
}

/// Those that users can see.
pub(super) fn all<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<Implemented<'t>> {
    let by_hand = blocks_of(model, class).into_iter().filter_map(|(file, block)| {
        let written = file.slice(block.interface.as_ref()?);
        let site = Site::of(model, Symbol { file, definition: &block.place });
        let path = written.split('<').next().unwrap_or(written);
        // In the edition of 2015 a `use` starts at the root.
        let named = Some(site.name(path))
            .filter(Answer::is_found)
            .unwrap_or_else(|| model.language_of(class).at_root(model, file, trait_name(path)));
        let given = site.resolve_text(written).0.arguments().iter().filter_map(|ty| Some(ty.0.class_type()?.class));
        let is_private = named.declarations().chain(given).any(|own| !is_reachable(model, own));
        let is_hidden = block.attributes.iter().any(|attribute| hides(file.slice(attribute)));
        (!is_private && !is_hidden).then(|| Implemented { name: trait_name(written), written: Some((written, site)) })
    });
    derived(class).map(|name| Implemented { name, written: None }).chain(by_hand).collect()
}

/// Whether a derive gives `class` the trait as it is `written`: without arguments, or with the type itself.
fn is_derived(class: Symbol<'_>, written: &str) -> bool {
    let is_for_itself = written.split_once('<').is_none_or(|(_, arguments)| {
        arguments.starts_with('\'') || mentions(arguments, "Self") || mentions(arguments, class.name())
    });
    let name = trait_name(written);
    // thiserror writes these as well.
    derived(class).any(|own| {
        own == name && (is_for_itself || own == "From") || own == "Error" && matches!(name, "Display" | "From")
    })
}

pub(in super::super) fn derives(class: Symbol<'_>, member: Symbol<'_>) -> bool {
    member.implemented_trait().is_some_and(|written| is_derived(class, written))
}

pub(super) fn note<'t>(versions: Versions<'t>, shifts: &mut Shifts) {
    let [before, after] = versions.both(all);
    note_associated_types(versions, &before, shifts);
    let spelled: FxHashSet<_> = after.iter().filter_map(|new| Some(new.written?.0)).collect();
    let is_kept = |old: &Implemented<'t>| match old.written {
        Some((written, _)) if spelled.contains(written) => true,
        Some((written, _)) if is_derived(versions.new, written) => true,
        Some((written, site)) => after.iter().filter_map(|new| new.written).any(|(now, new_site)| {
            is_same_type(written, now, [site, new_site])
                || trait_name(now) == old.name && is_no_narrower([written, now], [site, new_site])
        }),
        None => after.iter().any(|new| new.name == old.name),
    };
    // No user names these, or the compiler or another type's `impl` may give them.
    let is_implied =
        |name: &str| regex!("^(Drop|Into|TryInto|ToString|Sealed|Send|Sync|Unpin|(Ref)?UnwindSafe)$").is_match(name);
    let has_new_macro =
        versions.new.decorators().any(|own| !is_inert(own) && versions.old.decorators().all(|old| old != own));
    let (mut lost, mut unproved) = (Vec::new(), Vec::new());
    for old in before.iter().filter(|old| !is_implied(old.name) && !is_kept(old)) {
        // A derive that is not known may be named unlike what it makes.
        let is_unknown = old.written.is_none() && !is_inert(&format!("#[derive({})]", old.name));
        let is_unsure = is_unknown || has_new_macro || may_implement(versions.models[1], versions.new, old.name);
        if is_unsure { &mut unproved } else { &mut lost }.push(collapse(old.written.map_or(old.name, |(all, _)| all)));
    }
    for (shift, verb, names) in [(Shift::Inheritance, "implements", lost), (Shift::Unproved, "spells out", unproved)] {
        // A trait may be implemented for the type and for references to it.
        let mut seen = FxHashSet::default();
        let names: Vec<_> = names.iter().map(String::as_str).filter(|name| seen.insert(*name)).collect();
        shifts.note_if(!names.is_empty(), shift, format!("it no longer {verb} {}", listed(&names)));
    }
}

/// Such as the `Item` of an iterator.
fn note_associated_types<'t>(versions: Versions<'t>, seen: &[Implemented<'t>], shifts: &mut Shifts) {
    let [before, after] = versions.both(|model, class| -> Vec<_> {
        let aliases =
            model.own_members(&class.into()).into_iter().filter(|item| item.definition.kind == Kind::TypeAlias);
        aliases
            .filter_map(|item| Some(((item.implemented_for()?, item.implemented_trait()?, item.name()), item)))
            .collect()
    });
    let mut namesakes: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (key, item) in after {
        namesakes.entry(key).or_default().push(item);
    }
    let seen = FxHashSet::from_iter(seen.iter().map(|own| own.name));
    for (key @ (subject, written, name), old) in
        before.into_iter().filter(|((_, written, _), _)| seen.contains(trait_name(written)))
    {
        // Two traits may have one name, and then nothing says which `impl` continues which.
        let Some(&[new]) = namesakes.get(&key).map(Vec::as_slice) else { continue };
        let pair = Versions { old, new, ..versions };
        if let [Some(from), Some(to)] = pair.both(|_, item| item.value()) {
            let of_reference = if subject.starts_with('&') { format!("for `{subject}` ") } else { String::new() };
            shifts.note_type(
                Shift::Interface,
                &format!("{of_reference}as `{written}`, its `{name}` is"),
                [from, to],
                pair.sites(),
                Direction::Both,
            );
        }
    }
}

/// Whether the new arguments of one trait may cover the old ones, as a type variable does.
fn is_no_narrower<'t>(written: [&'t str; 2], sites: [Site<'t>; 2]) -> bool {
    let [old, new] =
        written.map(|all| all.split_once('<').map_or("Self", |(_, rest)| rest.strip_suffix('>').unwrap_or(rest)));
    let is_generic = words(new).any(|word| sites[1].scope.argument(word).is_some());
    is_generic || type_change([old.into(), new.into()], sites, Direction::Both) != TypeChange::Breaking
}
