//! A module as one sees it who imports its packages.

use super::modules;
use crate::base::regex;
use crate::semantic::answer::Answer;
use crate::semantic::examples::libraries::{Imported, Libraries, Release};
use crate::semantic::reason::Reason;
use crate::semantic::value::Module;
use crate::source::{Ecosystem, Unread, path};

pub(super) fn import<'t>(libraries: &Libraries<'t>, import_path: &str) -> Imported<'t> {
    let own = libraries.model.environment.own_packages(Ecosystem::Go);
    let holding = own.iter().filter_map(|module| match module.name()? {
        name if name == import_path => Some((module, "")),
        name => Some((module, path::below(name, import_path)?)),
    });
    // Another major version is another module.
    let found = holding
        .filter(|(_, inside)| !regex!("^v([2-9]|[1-9][0-9]+)(/|$)").is_match(inside))
        .min_by_key(|(_, inside)| inside.len());
    let Some((module, folder)) = found.and_then(|(module, inside)| Some((module, path::join(&module.folder, inside)?)))
    else {
        let has_host = import_path.split('/').next().is_some_and(|first| first.contains('.'));
        return if has_host { Imported::NotAtHand(import_path.to_owned()) } else { Imported::NoLibrary };
    };
    let name = module.name().unwrap_or_default().to_owned();
    let answer = match modules::importable(module.tree, &folder).next() {
        Some(file) => Module::File(file).into(),
        None if module.tree.file(&folder).is_err_and(|why| why == Unread::Missing) => Answer::Absent,
        None => Answer::Unknown(Reason::Submodule(name.clone())),
    };
    Imported::Library(Release::new(&name, None, None), answer)
}
