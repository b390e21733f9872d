//! Python as one sees it who imports a library: its top-level packages, and the modules below them.

use super::modules::{self, HOMES};
use super::namespace;
use crate::base::regex;
use crate::base::text::is_among;
use crate::semantic::answer::Answer;
use crate::semantic::examples::libraries::{Imported, Libraries, Release};
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::value::Module;
use crate::source::{Ecosystem, Installed, Nature, SourceFile, Tree, path};

pub(super) const STANDARD: &str = "__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar \
    cmath cmd codecs collections colorsys concurrent configparser contextlib contextvars copy copyreg cProfile csv ctypes \
    curses dataclasses datetime dbm decimal difflib dis doctest email enum errno faulthandler fcntl filecmp fileinput \
    fnmatch fractions ftplib functools gc getopt getpass gettext glob graphlib gzip hashlib heapq hmac html http imaplib \
    importlib inspect io ipaddress itertools json keyword linecache locale logging lzma marshal math mimetypes mmap \
    multiprocessing numbers operator optparse os pathlib pdb pickle pkgutil platform plistlib pprint profile pstats pty \
    pwd queue random re readline resource runpy sched secrets select selectors shelve shlex shutil signal site smtplib \
    socket socketserver sqlite3 ssl stat statistics string struct subprocess sys sysconfig tarfile tempfile textwrap \
    threading time timeit tkinter token tokenize tomllib traceback tracemalloc types typing unicodedata unittest urllib \
    uuid venv warnings wave weakref webbrowser wsgiref xml xmlrpc zipfile zlib zoneinfo";

/// What readers call their own modules. A stray folder of such a name in a library is not what they mean.
const USUAL: &str = "app apps config conftest core docs example examples helpers lib main models myapp scripts settings \
    src test tests tools utils";

/// The folders of a namespace package that are searched for a module.
const NAMESPACE_FOLDERS: usize = 64;

pub(super) fn import<'t>(libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
    let (model, segments) = (libraries.model, module.split('.').map(str::trim).collect::<Vec<_>>());
    let top = segments[0];
    if !is_library(libraries, top) {
        return Imported::NoLibrary;
    }
    let look = |place: Option<&'t Installed>| {
        let stems = match place {
            Some(_) if is_among(STANDARD, top) => Vec::new(),
            Some(place) => vec![(&*place.tree, top.to_owned())],
            None => own_places(libraries, top),
        };
        let mut unread = stems.iter().filter(|(tree, stem)| file_at(tree, stem).is_none());
        if let Some((file, why)) = unread.find_map(|(tree, stem)| modules::obstacle_at(tree, stem)) {
            return Some(Imported::Unavailable(Reason::Unread(file, why)));
        }
        let (file, answer) = stems.iter().find_map(|(tree, stem)| enter(model, tree, stem, &segments))?;
        let release = match place.and_then(|place| place.distribution_of(file)) {
            Some(distribution) => Release::new(&distribution.name, distribution.version, place),
            None => {
                let name = top.replace('_', "-");
                Release::new(&name, place.map_or_else(|| model.version_of(&[&name]), |_| None), place)
            }
        };
        Some(Imported::Library(release.imported_as(top), answer))
    };
    libraries.search(Ecosystem::Pypi, &segments.join("."), look).unwrap_or_else(|| Imported::NotAtHand(top.to_owned()))
}

fn is_library(libraries: &Libraries<'_>, top: &str) -> bool {
    let is_taken = is_among(STANDARD, top) || is_among(USUAL, top) || libraries.is_bundled(top);
    !top.is_empty() && (!is_taken || libraries.is_named(Ecosystem::Pypi, top))
}

/// Whether the skill's own source has the package `top`.
pub(super) fn is_own(libraries: &Libraries<'_>, top: &str) -> bool {
    own_places(libraries, top).iter().any(|(tree, stem)| enter(libraries.model, tree, stem, &[top]).is_some())
}

fn is_spelling_of(distribution: &str, module: &str) -> bool {
    distribution.replace('-', "_").eq_ignore_ascii_case(module)
}

/// Where the skill's own source may have the package `top`: on the way to a cited file, or under a manifest's name.
fn own_places<'t>(libraries: &Libraries<'t>, top: &str) -> Vec<(&'t Tree, String)> {
    let environment = &libraries.model.environment;
    let cited = libraries.cited_paths_named(top).iter().chain(libraries.cited_paths_named(&format!("{top}.py")));
    let tops = cited.filter(|(tree, cited)| modules::package_at(tree, path::parent(cited)).is_none());
    let mut places: Vec<_> = tops.map(|&(tree, cited)| (tree, cited.trim_end_matches(".py").to_owned())).collect();
    let packages = environment.own_packages(Ecosystem::Pypi);
    let namesakes = packages.iter().filter(|package| package.name().is_some_and(|name| is_spelling_of(name, top)));
    // Without citations, nothing shows which of the source's packages the skill is about.
    let is_meant = libraries.cited.is_empty() || libraries.names.iter().any(|name| is_spelling_of(name, top));
    let roots = environment.roots().flat_map(|(tree, root)| [(tree, root), (tree, "")]).filter(|_| is_meant);
    for (tree, folder) in namesakes.map(|package| (package.tree, package.folder.as_str())).chain(roots) {
        let stems = HOMES.iter().filter_map(|home| path::join(&path::join(folder, home)?, top));
        places.extend(stems.map(|stem| (tree, stem)));
    }
    // A plain folder may itself be the package.
    let trees = environment.roots().map(|(tree, _)| tree);
    places.extend(trees.filter(|tree| tree.folder_name() == Some(top)).map(|tree| (tree, String::new())));
    places.dedup_by(|a, b| std::ptr::eq(a.0, b.0) && a.1 == b.1);
    // The folder of a distribution is often named like the package inside it.
    places.sort_by_key(|(tree, stem)| file_at(tree, stem).is_none());
    places
}

fn file_at<'t>(tree: &'t Tree, stem: &str) -> Option<&'t SourceFile> {
    let module = || ["py", "pyi"].into_iter().find_map(|extension| tree.file(&format!("{stem}.{extension}")).ok());
    modules::package_at(tree, stem).or_else(module)
}

/// The module `segments`, whose first is at `stem`, with a file of its distribution. `None` if that is not here.
fn enter<'t>(
    model: &'t Model<'t>,
    tree: &'t Tree,
    stem: &str,
    segments: &[&str],
) -> Option<(&'t SourceFile, Answer<'t>)> {
    let mut stem = stem.to_owned();
    for (depth, next) in (1..).zip(segments[1..].iter().map(Some).chain([None])) {
        match (file_at(tree, &stem), next) {
            (Some(package), _) if !modules::is_shared(package) || next.is_none() => {
                let below = |owner: Answer<'t>, name: &&str| match owner.module() {
                    Some(Module::File(file)) => submodule(model, file, name),
                    Some(_) => model.member(&owner, name),
                    None => owner,
                };
                return Some((package, segments[depth..].iter().fold(Module::File(package).into(), below)));
            }
            (_, Some(name)) => stem = path::join(&stem, name)?,
            (_, None) => {}
        }
    }
    let importer = some_module(tree, &stem)?;
    Some((importer, Module::Namespace { importer, prefix: format!("{}.", segments.join(".")) }.into()))
}

fn some_module<'t>(tree: &'t Tree, namespace: &str) -> Option<&'t SourceFile> {
    let mut entries: Vec<_> = tree.entries(namespace).collect();
    for next in 0..NAMESPACE_FOLDERS {
        let entry = *entries.get(next)?;
        match file_at(tree, entry.trim_end_matches(".py")) {
            Some(module) => return Some(module),
            None => entries.extend(tree.entries(entry)),
        }
    }
    None
}

fn submodule<'t>(model: &'t Model<'t>, package: &'t SourceFile, name: &str) -> Answer<'t> {
    let installs_modules = || {
        regex!(r"sys\.modules\[[^\]]+\] *=|sys\.modules\.(update|setdefault)|meta_path|__path__ *(=|\+=|\.)")
            .is_match(package.text().as_str())
    };
    // A checkout lacks what its build compiles or generates.
    let is_checkout = || {
        let place =
            model.environment.supply().and_then(|supply| supply.place_of(Ecosystem::Pypi, model.tree_of(package)));
        place.is_none_or(|place| place.nature == Nature::Checkout)
    };
    let may_be_built = (name.starts_with('_') || name.contains("_pb2")) && is_checkout();
    modules::submodule(model, package, name).or_else(|| {
        let attribute = model.export(package, name);
        let may_be_module = attribute.module().is_some() || attribute.origin().is_some();
        // An import hook is told the whole name of what it serves.
        let is_registered =
            ['"', '\''].iter().any(|quote| package.text().as_str().contains(&format!(".{name}{quote}")));
        if may_be_module
            || may_be_built
            || is_registered
            || installs_modules()
            || namespace::is_handed_on(model, package)
        {
            return Answer::Unknown(Reason::Computed(package.path.clone()));
        }
        Answer::Absent
    })
}
