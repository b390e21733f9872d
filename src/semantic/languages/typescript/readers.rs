//! A package as one sees it who imports it: its name, and the sub-paths that it exports.

use super::files::{self, Prefer, is_declaration};
use super::manifest::Manifest;
use super::modules::{entry, installed, package_folder};
use super::specifier::split_package;
use crate::base::text::is_among;
use crate::base::{limits, regex};
use crate::semantic::answer::Answer;
use crate::semantic::examples::libraries::{Home, Imported, Libraries, Release};
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::value::Module;
use crate::source::{Ecosystem, Installed, Provider, SourceFile, path};
use crate::syntax::Language;

pub(super) const STANDARD: &str = "assert async_hooks buffer bun child_process cluster crypto dgram dns events fs http http2 https \
    module net os path perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm \
    worker_threads zlib";

/// A file of JavaScript behind the declarations in `file` that spells all these words, if an example in `language` may
/// rely on it: no compiler holds JavaScript to declarations, and those of `@types` may be for another release.
pub(super) fn code_that_spells<'t>(
    model: &'t Model<'t>,
    language: Language,
    file: &'t SourceFile,
    words: &[&str],
) -> Option<&'t str> {
    if !is_declaration(file) {
        return None;
    }
    let (tree, declared) = (model.tree_of(file), package_folder(model, file));
    let described = Manifest::read(model, tree, declared).and_then(|types| Some((described_by(model, &types)?, types)));
    let is_for_another = described.as_ref().is_some_and(|(code, types)| {
        let [code, types] = [code, types].map(minor_version);
        types < code || types.map(|(major, _)| major) != code.map(|(major, _)| major)
    });
    if language != Language::JavaScript && !is_for_another {
        return None;
    }
    let (tree, folder) = described.map_or((tree, declared), |(code, _)| (code.tree, code.folder));
    let spells_all = |path: &&str| {
        Language::of(path) == Some(Language::JavaScript)
            && tree.file(path).is_ok_and(|code| words.iter().all(|word| code.text().spells(word)))
    };
    tree.listing_below(folder).paths.into_iter().find(spells_all)
}

/// A file of the package that may give `name` to a class or a CommonJS module in `file`, which is JavaScript.
pub(super) fn code_that_patches<'t>(
    model: &'t Model<'t>,
    (file, class): (&'t SourceFile, Option<&str>),
    name: &str,
) -> Option<&'t str> {
    // Nothing can add to an ES module.
    if file.language != Some(Language::JavaScript) || class.is_none() && !file.text().spells("exports") {
        return None;
    }
    let tree = model.tree_of(file);
    let patches = |path: &&str| {
        Language::of(path) == Some(Language::JavaScript) && tree.file(path).is_ok_and(|code| may_write(code, name))
    };
    tree.listing_below(package_folder(model, file)).paths.into_iter().find(patches)
}

/// Whether `file` assigns a member `name` to another than `this`, has it as a string, or has it and copies members.
fn may_write(file: &SourceFile, name: &str) -> bool {
    let text = file.text().as_str();
    let writes = |at: usize| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_assigned = before.ends_with('.') && !before.ends_with("this.") && regex!(r"^ *=[^=]").is_match(after);
        is_assigned || before.ends_with(['"', '\'']) && after.starts_with(['"', '\''])
    };
    let copies_members = || regex!(r"(?-u)\b(assign|defineProperties|extend|mixin)\(|= *class +extends").is_match(text);
    file.text().spells(name) && (file.text().find_word(name, 0..text.len()).any(writes) || copies_members())
}

/// Whether the package of `file` has no CommonJS. A bundler makes a default of what that exports.
pub(super) fn is_only_esm<'t>(model: &'t Model<'t>, file: &'t SourceFile) -> bool {
    let nearest = path::ancestors(&file.path).find_map(|folder| Manifest::read(model, model.tree_of(file), folder));
    let has_commonjs = |field: &serde_json::Value| regex!(r#""require"|\.cjs""#).is_match(&field.to_string());
    nearest.is_some_and(|it| {
        it.json["type"] == "module" && !has_commonjs(&it.json["exports"]) && !has_commonjs(&it.json["main"])
    })
}

/// Whether `file`, and the code that it declares, is an ES module that has no default export.
pub(super) fn lacks_default<'t>(model: &'t Model<'t>, file: &'t SourceFile) -> bool {
    let tree = model.tree_of(file);
    let stem = regex!(r"\.d\.m?ts$").replace(&file.path, "");
    let code = if is_declaration(file) {
        files::at(tree, "", &stem, Prefer::JavaScript).filter(|it| !is_declaration(it))
    } else {
        Some(file)
    };
    is_only_esm(model, file)
        && code.is_some_and(|code| !code.path.ends_with(".cjs") && model.export(code, "default").is_absent())
}

/// The package that one of `@types` is for, as an example gets it.
fn described_by<'t>(model: &'t Model<'t>, types: &Manifest<'t>) -> Option<Manifest<'t>> {
    let own_name = types.folder.rsplit_once("@types/")?.1;
    let name = own_name.split_once("__").map_or(own_name.to_owned(), |(scope, name)| format!("@{scope}/{name}"));
    model.environment.providers(Ecosystem::Npm, &name).find_map(|provider| match provider {
        Provider::Installed(place) => installed(model, &place.tree, &place.folder, &name),
        Provider::Source | Provider::Unavailable(_) => None,
    })
}

/// A package of `@types` shares these two numbers with the release that it describes.
fn minor_version(package: &Manifest<'_>) -> Option<(u64, u64)> {
    let version: nodejs_semver::Version = package.json["version"].as_str()?.parse().ok()?;
    Some((version.major(), version.minor()))
}

pub(super) fn import<'t>(libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
    let (model, (name, _)) = (libraries.model, split_package(module));
    let is_package = regex!(r"^(@[\w-][\w.-]*/)?[\w-][\w.-]*$").is_match(name)
        && !module.split(['/', '\\']).any(|part| part == "..");
    if !is_package || is_among(STANDARD, name) {
        return Imported::NoLibrary;
    }
    let look = |place: Option<&'t Installed>| {
        let manifest = match place {
            Some(place) => match installed(model, &place.tree, &place.folder, name) {
                Some(manifest) => manifest,
                None => return unread_manifest(place, name).map(Imported::Unavailable),
            },
            None => own_manifest(model, name)?,
        };
        let release = Release::new(name, manifest.json["version"].as_str().map(str::to_owned), place);
        Some(Imported::Library(release.imported_as(name), module_of(model, &manifest, module)))
    };
    libraries.search(Ecosystem::Npm, name, look).unwrap_or_else(|| Imported::NotAtHand(name.to_owned()))
}

/// What users may import of the package that `module` is in.
pub(super) fn entry_points(libraries: &Libraries<'_>, module: &str) -> Vec<String> {
    let (model, (name, _)) = (libraries.model, split_package(module));
    let listed = |manifest: Manifest<'_>| {
        manifest.subpaths().iter().map(|subpath| format!("{name}{}", subpath.trim_start_matches('.'))).collect()
    };
    let manifest = model.environment.providers(Ecosystem::Npm, name).find_map(|provider| match provider {
        Provider::Installed(place) => installed(model, &place.tree, &place.folder, name),
        Provider::Source => own_manifest(model, name),
        Provider::Unavailable(_) => None,
    });
    manifest.map(listed).unwrap_or_default()
}

pub(super) fn homes<'t>(libraries: &Libraries<'t>, module: &str, name: &str) -> Vec<Home<'t>> {
    let home = |module: String| {
        let Imported::Library(release, owner) = libraries.import(Language::TypeScript, &module) else { return None };
        // Some packages have hundreds of entry points, so those that cannot have the name are not outlined.
        let text = owner.module()?.file()?.text();
        let may_have_it = text.spells(name) || regex!(r"export +(type +)?\*").is_match(text.as_str());
        may_have_it.then(|| Home { found: libraries.model.member(&owner, name), module, release })
    };
    entry_points(libraries, module).into_iter().take(limits::HOMES).filter_map(home).collect()
}

fn own_manifest<'t>(model: &'t Model<'t>, name: &str) -> Option<Manifest<'t>> {
    let packages = model.environment.own_packages(Ecosystem::Npm);
    let mut own = packages.iter().filter(|package| package.name() == Some(name));
    own.find_map(|package| Manifest::read(model, package.tree, &package.folder))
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
    let entry = entry(model, manifest, name, &subpath);
    // JavaScript does not stand in for declarations that cannot be read, since it has no types.
    let is_settled = entry.is_some_and(|file| file.language != Some(Language::JavaScript));
    if let Some((file, why)) = (!is_settled).then(|| manifest.obstacle(&subpath)).flatten() {
        return Answer::Unknown(Reason::Unread(file, why));
    }
    match entry {
        Some(file) => [file].into_iter().chain(manifest.alternatives(&subpath, file)).map(Module::File).collect(),
        None if manifest.lacks(&subpath) => Answer::Absent,
        None if manifest.has_no_trace_of(&subpath) => Answer::Unknown(Reason::Unbuilt(name.to_owned())),
        None => Answer::Unknown(Reason::Submodule(name.to_owned())),
    }
}
