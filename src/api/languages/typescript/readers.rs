//! A package as one sees it who imports it: its name, and the sub-paths that it exports.

use super::files::is_declaration;
use super::manifest::Manifest;
use super::modules::{entry, installed, split_package};
use crate::api::examples::{Imported, Libraries, Release};
use crate::api::languages::Semantics;
use crate::api::model::{Answer, Model, Module, Reason};
use crate::base::regex;
use crate::source::{Ecosystem, Installed, SourceFile, path};
use crate::syntax::Language;

const STANDARD: &str = "assert async_hooks buffer bun child_process cluster crypto dgram dns events fs http http2 https \
    module net os path perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm \
    worker_threads zlib";

/// A file of JavaScript behind the declarations in `file` that spells all these words.
pub(super) fn code_that_spells<'t>(model: &'t Model<'t>, file: &'t SourceFile, words: &[&str]) -> Option<&'t str> {
    if !is_declaration(file) {
        return None;
    }
    let (tree, declared) = (model.tree_of(file), super::TypeScript.package_folder(model, file));
    // `@types/kiln` describes the package beside `@types`.
    let folder =
        declared.rsplit_once("@types/").map_or(declared.to_owned(), |(modules, package)| format!("{modules}{package}"));
    let spells_all = |path: &&str| {
        Language::of(path) == Some(Language::JavaScript)
            && tree.file(path).is_ok_and(|code| words.iter().all(|word| code.text().spells(word)))
    };
    tree.listing_below(&folder).paths.into_iter().find(spells_all)
}

pub(super) fn import<'t>(libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
    let (model, (name, _)) = (libraries.model, split_package(module));
    let is_package = regex!(r"^(@[\w-][\w.-]*/)?[\w-][\w.-]*$").is_match(name)
        && !module.split(['/', '\\']).any(|part| part == "..");
    if !is_package || STANDARD.split_whitespace().any(|standard| standard == name) {
        return Imported::NoLibrary;
    }
    let look = |place: Option<&'t Installed>| {
        let manifest = match place {
            Some(place) => match installed(model, &place.tree, &place.folder, name) {
                Some(manifest) => manifest,
                None => return unread_manifest(place, name).map(Imported::Unavailable),
            },
            None => {
                let packages = model.environment.own_packages(Ecosystem::Npm);
                let mut own = packages.iter().filter(|package| package.name() == Some(name));
                own.find_map(|package| Manifest::read(model, package.tree, &package.folder))?
            }
        };
        let release = Release::new(name, manifest.json["version"].as_str().map(str::to_owned), place);
        Some(Imported::Library(release, module_of(model, &manifest, module)))
    };
    libraries.search(Ecosystem::Npm, name, look).unwrap_or_else(|| Imported::NotAtHand(name.to_owned()))
}

/// Why the package `name`, which is installed, has no manifest that can be read.
fn unread_manifest(place: &Installed, name: &str) -> Option<Reason> {
    let mut folders = [place.folder.as_str()].into_iter().chain(path::ancestors(&place.folder));
    folders.find_map(|folder| {
        let file = path::join(folder, &format!("node_modules/{name}/package.json"))?;
        match place.tree.obstacle(&file) {
            Some(why) => Some(Reason::Unread(file, why)),
            None => place.tree.has(&file).then_some(Reason::Malformed(file)),
        }
    })
}

fn module_of<'t>(model: &'t Model<'t>, manifest: &Manifest<'t>, module: &str) -> Answer<'t> {
    let (name, subpath) = split_package(module);
    // Such a file may declare the module apart from its own exports.
    let is_ambient =
        |text: &str| ['"', '\''].iter().any(|quote| text.contains(&format!("declare module {quote}{module}{quote}")));
    let entry = entry(model, manifest, name, &subpath);
    // JavaScript does not stand in for declarations that cannot be read, since it has no types.
    let is_settled = entry.is_some_and(|file| file.language != Some(Language::JavaScript));
    if let Some((file, why)) = (!is_settled).then(|| manifest.obstacle(&subpath)).flatten() {
        return Answer::Unknown(Reason::Unread(file, why));
    }
    match entry {
        Some(file) if is_ambient(file.text().as_str()) => Answer::Unknown(Reason::Computed(file.path.clone())),
        Some(file) => Module::File(file).into(),
        None if manifest.lacks(&subpath) => Answer::Absent,
        None => Answer::Unknown(Reason::Submodule(name.to_owned())),
    }
}
