//! From the specifier of an import to a file: relative paths, `#` imports, `tsconfig.json`, and packages at hand.

use super::files::{self, Prefer, is_declaration};
use super::manifest::Manifest;
use super::specifier::split_package;
use super::tsconfig::Tsconfig;
use crate::base::regex;
use crate::semantic::model::Model;
use crate::source::{Ecosystem, Nature, SourceFile, Tree, path};
use crate::syntax::{Kind, Language};

pub(super) fn find<'t>(model: &'t Model<'t>, importer: &'t SourceFile, module: &str) -> Option<&'t SourceFile> {
    let (tree, prefer) = (model.tree_of(importer), Prefer::like(importer));
    if matches!(module.split('/').next(), Some("." | "..")) {
        return in_tree(model, tree, path::parent(&importer.path), module, prefer);
    }
    // The user's own `tsconfig.json` says nothing of the packages that are installed beside it.
    let config = (!model.environment.is_installed(tree)).then(|| Tsconfig::around(model, importer)).flatten();
    let places = config.map(|config| config.places(module)).unwrap_or_default();
    // `import "react"` in `react.ts` is not that file, whatever `baseUrl` is.
    let configured = places
        .iter()
        .filter_map(|place| in_tree(model, tree, "", place, prefer))
        .find(|file| !std::ptr::eq(*file, importer));
    configured.or_else(|| {
        if module.starts_with('#') {
            in_own_package(model, importer, module)
        } else {
            in_package(model, importer, module)
        }
    })
}

/// A file, a folder's index, or the main entry of the package in that folder.
fn in_tree<'t>(
    model: &'t Model<'t>,
    tree: &'t Tree,
    folder: &str,
    target: &str,
    prefer: Prefer,
) -> Option<&'t SourceFile> {
    let package = || Manifest::read(model, tree, &path::join(folder, target)?)?.source(".");
    files::at(tree, folder, target, prefer).or_else(package)
}

fn in_own_package<'t>(model: &'t Model<'t>, importer: &'t SourceFile, name: &str) -> Option<&'t SourceFile> {
    let tree = model.tree_of(importer);
    let mut manifests = path::ancestors(&importer.path).filter_map(|folder| Manifest::read(model, tree, folder));
    let manifest =
        manifests.find(|manifest| manifest.json["imports"].is_object() || manifest.json["name"].is_string())?;
    let (own, other): (Vec<_>, Vec<_>) =
        manifest.imported(name).into_iter().partition(|target| target.starts_with("./"));
    manifest.source_among(&own).or_else(|| in_package(model, importer, other.first()?))
}

fn in_package<'t>(model: &'t Model<'t>, importer: &SourceFile, module: &str) -> Option<&'t SourceFile> {
    let (name, subpath) = split_package(module);
    let (environment, tree) = (&model.environment, model.tree_of(importer));
    let is_installed = environment.is_installed(tree);
    let nearby = if is_installed {
        installed(model, tree, path::parent(&importer.path), name)
    } else {
        let own = environment.package(Ecosystem::Npm, importer, name);
        own.and_then(|package| Manifest::read(model, package.tree, &package.folder))
    };
    let manifest = nearby.or_else(|| {
        let places = environment.installed_for(Ecosystem::Npm, importer, name);
        // A package in one environment cannot import from another.
        let mut places = places.into_iter().filter(|place| !is_installed || place.nature == Nature::Download);
        places.find_map(|place| installed(model, &place.tree, &place.folder, name))
    });
    entry(model, &manifest.filter(|_| !name.is_empty())?, name, &subpath)
}

/// The package `name` in the nearest `node_modules` from `folder`.
pub(super) fn installed<'t>(model: &'t Model<'t>, tree: &'t Tree, folder: &str, name: &str) -> Option<Manifest<'t>> {
    let mut folders = [folder].into_iter().chain(path::ancestors(folder));
    folders.find_map(|folder| Manifest::read(model, tree, &path::join(folder, &format!("node_modules/{name}"))?))
}

/// The file behind a sub-path. For installed JavaScript without declarations it is the one in `@types`.
pub(super) fn entry<'t>(
    model: &'t Model<'t>,
    package: &Manifest<'t>,
    name: &str,
    subpath: &str,
) -> Option<&'t SourceFile> {
    let own = package.source(subpath);
    if !package.is_installed || own.is_some_and(|file| file.language != Some(Language::JavaScript)) {
        return own;
    }
    let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
    let downloaded =
        || installed(model, &model.environment.supply()?.types_for(package.tree, &types)?.tree, "", &types);
    let declarations = installed(model, package.tree, package.folder, &types).or_else(downloaded);
    declarations.and_then(|types| types.source(subpath)).or(own)
}

struct ExportsEverything(bool);

/// A file of declarations exports even those without `export`, unless it has a list of exports.
pub(super) fn exports_everything(model: &Model<'_>, file: &SourceFile) -> bool {
    let has_list = || {
        let mut definitions = file.outline().into_iter().flat_map(|outline| outline.members(""));
        definitions.any(|definition| definition.kind == Kind::Reexport && definition.name != "default")
            || regex!(r"(?m)^export *\{ *\}").is_match(file.text().as_str())
    };
    is_declaration(file) && model.note(file, || ExportsEverything(!has_list())).0
}

/// A `package.json` without a name only says how the files around it are loaded.
pub(super) fn package_folder<'t>(model: &'t Model<'t>, file: &'t SourceFile) -> &'t str {
    let is_package = |folder: &&str| {
        Manifest::read(model, model.tree_of(file), folder).is_some_and(|own| own.json["name"].is_string())
    };
    path::ancestors(&file.path).find(is_package).unwrap_or_default()
}
