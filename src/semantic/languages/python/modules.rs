//! Python's modules and packages, with namespace packages and the stubs of PEP 561.

use crate::base::text::word_offsets;
use crate::semantic::answer::Answer;
use crate::semantic::model::{Lookup, Model};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::value::Module;
use crate::source::{Ecosystem, SourceFile, Supply, Tree, Unread, path};

/// Where a project keeps its packages, from the folder of its manifest.
pub(super) const HOMES: [&str; 4] = ["", "src", "python", "lib"];

/// The suffix of a package that holds only the stubs of another.
const STUBS: &str = "-stubs";

pub(super) fn is_stub(file: &SourceFile) -> bool {
    file.path.ends_with(".pyi")
}

pub(super) fn is_package(file: &SourceFile) -> bool {
    path::stem(&file.path) == "__init__"
}

/// Whether a package lets other distributions add modules to it, as `pkgutil` and `pkg_resources` do.
pub(super) fn is_shared(package: &SourceFile) -> bool {
    is_package(package) && ["extend_path", "declare_namespace"].iter().any(|call| package.text().spells(call))
}

pub(super) fn package_at<'t>(tree: &'t Tree, folder: &str) -> Option<&'t SourceFile> {
    ["__init__.py", "__init__.pyi"].into_iter().find_map(|init| tree.file_in(folder, init))
}

/// The package or module at `stem`. A stub imports stubs, and source imports source, wherever both are there.
fn at<'t>(tree: &'t Tree, stem: &str, importer: &SourceFile) -> Option<&'t SourceFile> {
    let extensions = if is_stub(importer) { ["pyi", "py"] } else { ["py", "pyi"] };
    let package = extensions.iter().find_map(|extension| tree.file_in(stem, &format!("__init__.{extension}")));
    package.or_else(|| extensions.iter().find_map(|extension| tree.file(&format!("{stem}.{extension}")).ok()))
}

/// The file of the package or module at `stem` that is there and cannot be read, and why.
pub(super) fn obstacle_at(tree: &Tree, stem: &str) -> Option<(String, Unread)> {
    let files = ["/__init__.py", "/__init__.pyi", ".py", ".pyi"].map(|ending| format!("{stem}{ending}"));
    files.into_iter().find_map(|file| tree.obstacle(&file).map(|why| (file, why)))
}

fn holds_code(tree: &Tree, folder: &str) -> bool {
    tree.entries(folder)
        .any(|entry| entry.ends_with(".py") || entry.ends_with(".pyi") || package_at(tree, entry).is_some())
}

/// The places at which `module` may be, each a tree and a path without an extension.
fn own_places<'t>(tree: &'t Tree, importer: &SourceFile, module: &str) -> Vec<(&'t Tree, String)> {
    let name = module.trim_start_matches('.');
    let relative = name.replace('.', "/");
    if let Some(levels) = (module.len() - name.len()).checked_sub(1) {
        let stem = path::ancestors(&importer.path).nth(levels).and_then(|package| path::join(package, &relative));
        return stem.map(|stem| (tree, stem)).into_iter().collect();
    }
    // Inside a package, `import types` is not the sibling `types.py`.
    let roots = path::ancestors(&importer.path).chain(["src"]).filter(|folder| package_at(tree, folder).is_none());
    let mut stems: Vec<_> = roots.flat_map(|root| with_stubs(root, &relative)).collect();
    // A plain folder may itself be the package.
    let inside = tree.folder_name().and_then(|top| relative.strip_prefix(top));
    stems.extend(
        inside
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))
            .map(|rest| rest.trim_start_matches('/').to_owned()),
    );
    stems.into_iter().map(|stem| (tree, stem)).collect()
}

/// The path of a module below `root`, and its path in a package of stubs.
fn with_stubs(root: &str, relative: &str) -> impl Iterator<Item = String> + use<> {
    let (top, rest) = relative.split_once('/').unwrap_or((relative, ""));
    [path::join(root, relative), path::join(root, &format!("{top}{STUBS}/{rest}"))].into_iter().flatten()
}

/// The same in the other distributions that are at hand.
fn other_places<'t>(model: &Model<'t>, importer: &SourceFile, module: &str) -> Vec<(&'t Tree, String)> {
    let (top, relative) = (module.split('.').next().unwrap_or_default(), module.replace('.', "/"));
    let mut places = Vec::new();
    for dependency in model.environment.dependencies(Ecosystem::Pypi, importer).iter().filter(|_| !top.is_empty()) {
        let tree = dependency.package.tree;
        let is_named = dependency.name.replace('-', "_").eq_ignore_ascii_case(top);
        for root in HOMES.iter().filter_map(|home| path::join(&dependency.package.folder, home)) {
            // A lone file beside a manifest is most often a script.
            if is_named || with_stubs(&root, top).any(|folder| tree.has_folder(&folder)) {
                places.extend(with_stubs(&root, &relative).map(|stem| (tree, stem)));
            }
        }
    }
    if !top.is_empty() && !is_known(importer, module) {
        let sites = model.environment.installed_for(Ecosystem::Pypi, importer, module).into_iter();
        places.extend(sites.flat_map(|site| with_stubs("", &relative).map(move |stem| (&*site.tree, stem))));
    }
    places
}

fn file_among<'t>(places: &[(&'t Tree, String)], importer: &SourceFile) -> Option<&'t SourceFile> {
    let mut files = places.iter().filter_map(|(tree, stem)| at(tree, stem, importer));
    files.find(|file| !std::ptr::eq(*file, importer) || is_package(file))
}

/// Whether `module` is part of the importer's own project.
pub(super) fn is_own(model: &Model<'_>, importer: &SourceFile, module: &str) -> bool {
    module.starts_with('.') || file_among(&own_places(model.tree_of(importer), importer, module), importer).is_some()
}

/// What these packages make is known, and their source would only show that they make it at run time.
fn is_known(importer: &SourceFile, module: &str) -> bool {
    let top = module.split('.').next().unwrap_or_default();
    matches!(top, "attr" | "attrs" | "pydantic" | "typing_extensions") && !importer.path.starts_with(&format!("{top}/"))
}

pub(super) fn find<'t>(model: &Model<'t>, importer: &'t SourceFile, module: &str) -> Answer<'t> {
    let mut places = own_places(model.tree_of(importer), importer, module);
    let file = file_among(&places, importer).or_else(|| {
        places.extend(other_places(model, importer, module));
        file_among(&places, importer)
    });
    if is_known(importer, module) && file.is_some_and(|file| model.environment.is_installed(model.tree_of(file))) {
        return Answer::Absent;
    }
    if let Some((_, why)) = places.iter().filter(|_| file.is_none()).find_map(|(tree, stem)| obstacle_at(tree, stem)) {
        return Answer::unread(module, why);
    }
    let is_namespace = file.map_or_else(|| places.iter().any(|(tree, folder)| holds_code(tree, folder)), is_shared);
    let prefix = if module.ends_with('.') { module.to_owned() } else { format!("{module}.") };
    let namespace = is_namespace.then_some(Module::Namespace { importer, prefix });
    file.map(Module::File).into_iter().chain(namespace).collect()
}

/// The module `name` inside the package whose `__init__` is `file`.
pub(super) fn submodule<'t>(model: &'t Model<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
    if !is_package(file) {
        return Answer::Absent;
    }
    let (tree, folder) = (model.tree_of(file), path::parent(&file.path));
    // It may be compiled, or unreadable.
    let holds = |tree: &Tree| {
        let mut entries = tree.entries_from(folder, name);
        entries.any(|entry| path::stem(entry) == name && may_be_module(tree, entry))
    };
    let is_added =
        |supply: &Supply| supply.may_add_module(tree, &format!("{}.{name}", folder.replace('/', ".")), holds);
    let is_there = || holds(tree) || model.environment.supply().is_some_and(is_added);
    match path::join(folder, name).map(|stem| (at(tree, &stem, file), stem)) {
        Some((Some(module), _)) => Module::File(module).into(),
        Some((None, stem)) if let Some((file, why)) = obstacle_at(tree, &stem) => {
            Answer::Unknown(Reason::Unread(file, why))
        }
        Some((None, stem)) if holds_code(tree, &stem) => {
            Module::Namespace { importer: file, prefix: format!(".{name}.") }.into()
        }
        _ if is_shared(file) || is_there() => Answer::Unknown(Reason::Submodule(path::file_name(folder).to_owned())),
        _ => Answer::Absent,
    }
}

fn may_be_module(tree: &Tree, entry: &str) -> bool {
    let extensions = [".py", ".pyi", ".pyc", ".pyx", ".pyd", ".so"];
    extensions.iter().any(|extension| entry.ends_with(extension))
        || !path::file_name(entry).contains('.') && tree.file(entry).is_err()
}

/// The path of a file's stub, or of a stub's source.
struct Twin(Option<String>);

/// The stub of a source file, or the source of a stub.
pub(super) fn twin<'t>(model: &Model<'t>, file: &SourceFile) -> Option<&'t SourceFile> {
    let tree = model.tree_of(file);
    let twin = model.note(file, || {
        let beside =
            if is_stub(file) { file.path[..file.path.len() - 1].to_owned() } else { format!("{}i", file.path) };
        let in_other_package = |folder: &str| {
            let other = folder.strip_suffix(STUBS).map_or_else(|| format!("{folder}{STUBS}"), str::to_owned);
            tree.has_folder(&other).then(|| path::join(&other, path::below(folder, &beside)?))?
        };
        let mut paths = std::iter::once(beside.clone()).chain(path::ancestors(&file.path).filter_map(in_other_package));
        Twin(paths.find(|path| tree.has(path)))
    });
    tree.file(twin.0.as_deref()?).ok()
}

/// The Cython that a stub's compiled module may be built from: its own, and what that may include.
pub(super) fn cython_sources<'t>(model: &Model<'t>, stub: &'t SourceFile) -> impl Iterator<Item = &'t SourceFile> {
    let tree = model.tree_of(stub);
    let is_part = |entry: &&str| match entry.rsplit_once('.') {
        Some((_, "pyx" | "pxd")) => path::stem(entry) == path::stem(&stub.path),
        other => other.is_some_and(|(_, extension)| extension == "pxi"),
    };
    let beside = is_stub(stub).then(|| tree.entries(path::parent(&stub.path))).into_iter().flatten();
    beside.filter(is_part).filter_map(|entry| tree.file(entry).ok())
}

/// The definitions of the same name in the twin of its file.
pub(super) fn twins_of<'t>(model: &Model<'t>, symbol: Symbol<'t>) -> Vec<Symbol<'t>> {
    let named = |twin| Symbol::all_named(twin, &symbol.definition.owner, symbol.name());
    twin(model, symbol.file).map(named).unwrap_or_default()
}

/// What the star imports below a file's own `name` put in its place, as where a faster module is tried last.
pub(super) fn replacements<'t>(lookup: &mut Lookup<'t>, file: &'t SourceFile, name: &str) -> Vec<Answer<'t>> {
    let Ok(outline) = file.outline() else { return Vec::new() };
    let Some(last) = outline.member("", name).map(|definition| definition.line).max() else { return Vec::new() };
    let later = lookup.model.stars_for(file, outline, name).into_iter().filter(|star| star.line > last);
    later.map(|star| lookup.through_star(file, star, name)).filter(Answer::is_found).collect()
}

/// Parses the `__all__` of each module that `package` takes all names from. Every lookup through it will ask for those,
/// one after the other, and a barrel such as that of transformers has hundreds of such packages.
pub(super) fn read_ahead<'t>(model: &'t Model<'t>, package: &'t SourceFile) {
    let stars = package.outline().into_iter().flat_map(|outline| &outline.stars);
    let modules = stars.filter(|star| star.module.starts_with('.')).map(|star| model.import(package, &star.module));
    for trees in modules.filter_map(|module| module.module()?.file()?.trees()) {
        trees.at(word_offsets(trees.text.as_str(), "__all__"));
    }
}
