//! A module as one sees it who imports its packages.

use super::modules;
use crate::base::regex;
use crate::semantic::answer::Answer;
use crate::semantic::examples::libraries::{Imported, Libraries, Release};
use crate::semantic::languages::dialect::dialect;
use crate::semantic::reason::Reason;
use crate::semantic::value::Module;
use crate::source::{Ecosystem, Installed, Unread, path};
use crate::syntax::Language;

pub(super) fn import<'t>(libraries: &Libraries<'t>, import_path: &str) -> Imported<'t> {
    let look = |place: Option<&'t Installed>| match place {
        Some(place) => {
            // A folder that it lacks may be another module, or merely not vendored.
            let (file, only) = (modules::installed(place, import_path)?, place.only.as_ref()?);
            let release = Release::new(&only.name, only.version.clone(), Some(place));
            Some(Imported::Library(release.imported_as(import_path), Module::File(file).into()))
        }
        None => in_source(libraries, import_path),
    };
    let has_host = import_path.split('/').next().is_some_and(|first| first.contains('.'));
    let elsewhere = || if has_host { Imported::NotAtHand(import_path.to_owned()) } else { Imported::NoLibrary };
    libraries.search(Ecosystem::Go, import_path, look).unwrap_or_else(elsewhere)
}

/// The one module of the skill's own source whose top package is `name`, unless the standard library has such a one.
pub(super) fn own_module_named(libraries: &Libraries<'_>, name: &str) -> Option<String> {
    let own = libraries.model.environment.own_packages(Ecosystem::Go);
    let named = own.iter().filter(|module| {
        let first = modules::importable(module.tree, &module.folder).next();
        first.filter(|file| file.text().spells(name)).and_then(|file| file.outline().ok()?.package.as_deref())
            == Some(name)
    });
    let mut paths = named.filter_map(|module| libraries.model.environment.path_for_skills(module));
    let first = paths.next().filter(|_| !dialect(Language::Go).is_global(name))?;
    paths.all(|other| other == first).then(|| first.to_owned())
}

fn in_source<'t>(libraries: &Libraries<'t>, import_path: &str) -> Option<Imported<'t>> {
    let environment = &libraries.model.environment;
    let own = environment.own_packages(Ecosystem::Go);
    let holding = own
        .iter()
        .filter_map(|module| Some((module, modules::inside(environment.path_for_skills(module)?, import_path)?)));
    // Another major version is another module.
    let (module, inside) = holding
        .filter(|(_, inside)| !regex!("^v([2-9]|[1-9][0-9]+)(/|$)").is_match(inside))
        .min_by_key(|(_, inside)| inside.len())?;
    let (name, folder) = (environment.path_for_skills(module)?, path::join(&module.folder, inside)?);
    let answer = match modules::importable(module.tree, &folder).next() {
        Some(file) => Module::File(file).into(),
        None if module.tree.file(&folder).is_err_and(|why| why == Unread::Missing) => Answer::Absent,
        None => Answer::Unknown(Reason::Submodule(name.to_owned())),
    };
    let package = if answer.is_found() { import_path } else { name };
    Some(Imported::Library(Release::new(module.name()?, None, None).imported_as(package), answer))
}
