//! A crate as one sees it who depends on it: only what is public.

use super::{macros, modules};
use crate::base::limits;
use crate::semantic::answer::Answer;
use crate::semantic::examples::libraries::{Home, Imported, Libraries, Release};
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::value::Module;
use crate::source::{Ecosystem, Installed, path};
use crate::syntax::{Kind, Language};

pub(super) fn import<'t>(libraries: &Libraries<'t>, name: &str) -> Imported<'t> {
    // A capital starts the name of a type, whose variants may be imported.
    if matches!(name, "std" | "core" | "alloc" | "crate" | "self" | "super") || name.starts_with(char::is_uppercase) {
        return Imported::NoLibrary;
    }
    let (model, environment) = (libraries.model, &libraries.model.environment);
    let look = |place: Option<&'t Installed>| {
        let packages = match place {
            Some(place) => Vec::from_iter(environment.package_at(Ecosystem::Cargo, &place.tree, &place.folder)),
            None => environment.own_packages(Ecosystem::Cargo),
        };
        let is_renamed = place.is_some_and(|place| place.maps(name));
        let mut named = packages.iter().filter(|package| is_renamed || package.import_name() == Some(name)).peekable();
        let is_likely = |place: &&Installed| named.peek().is_some() || is_renamed || place.resembles(name);
        if let Some(reason) = place.filter(is_likely).and_then(|place| unread(model, place)) {
            return Some(Imported::Unavailable(reason));
        }
        let (package, root) =
            named.find_map(|package| Some((package, modules::library(model, package.tree, &package.folder)?)))?;
        let published = place.and_then(|place| place.only.as_ref()).map(|only| only.name.as_str());
        let release = Release::new(published.or(package.name()).unwrap_or(name), package.version(), place);
        Some(Imported::Library(release.imported_as(name), Module::File(root).into()))
    };
    libraries.search(Ecosystem::Cargo, name, look).unwrap_or_else(|| Imported::NotAtHand(name.to_owned()))
}

pub(super) fn homes<'t>(libraries: &Libraries<'t>, name_of_crate: &str, name: &str) -> Vec<Home<'t>> {
    let Imported::Library(release, root) = libraries.import(Language::Rust, name_of_crate) else { return Vec::new() };
    let (model, mut modules, mut homes) = (libraries.model, vec![(name_of_crate.to_owned(), root)], Vec::new());
    for next in 0..limits::HOMES {
        let Some((module, owner)) = modules.get(next).cloned() else { break };
        let inside: Vec<_> = match owner.module() {
            Some(Module::File(file)) => file.outline().into_iter().flat_map(|outline| outline.members("")).collect(),
            Some(Module::Inline(inline)) => inline.children().map(|child| child.definition).collect(),
            _ => Vec::new(),
        };
        for public in inside.iter().filter(|it| it.kind == Kind::Namespace && it.exported && !it.is_hidden) {
            modules.push((format!("{module}::{}", public.name), member(model, &owner, &public.name)));
        }
        homes.push(Home { found: member(model, &owner, name), module, release: release.clone() });
    }
    homes
}

/// Why an installed crate cannot be read.
fn unread<'t>(model: &'t Model<'t>, place: &'t Installed) -> Option<Reason> {
    let package = model.environment.package_at(Ecosystem::Cargo, &place.tree, &place.folder);
    let root = package.as_ref().and_then(|package| package.entry()).unwrap_or("src/lib.rs");
    let [manifest, root] = ["Cargo.toml", root].map(|file| path::join(&place.folder, file).unwrap_or_default());
    let obstacle =
        [&manifest, &root].into_iter().find_map(|file| Some(Reason::Unread(file.clone(), place.tree.obstacle(file)?)));
    obstacle.or_else(|| (package.is_none() && place.tree.has(&manifest)).then_some(Reason::Malformed(manifest)))
}

pub(super) fn member<'t>(model: &'t Model<'t>, owner: &Answer<'t>, name: &str) -> Answer<'t> {
    let Some(file) = owner.module().and_then(Module::file) else {
        let is_variant = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        return if is_variant { model.variant(owner, name) } else { model.member(owner, name) };
    };
    let own = Symbol::all_named(file, "", name);
    let has_no_other = file.outline().is_ok_and(|outline| {
        !(outline.dynamic && macros::may_declare(file, name)) && outline.stars.iter().all(|star| !star.exported)
    });
    let is_private = !own.is_empty() && own.iter().all(|symbol| !symbol.definition.exported) && has_no_other;
    let found = if is_private && owner.values().len() == 1 { Answer::Absent } else { model.member(owner, name) };
    found.or_else(|| match macros::possible_exporter(model, file, name) {
        Some(definer) => Answer::Unknown(Reason::Spelled(definer.path.clone())),
        None => Answer::Absent,
    })
}
