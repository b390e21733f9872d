//! Python's `site-packages`, in a virtual environment or alone, with the work trees that editable installs add.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Distribution, Installed, Nature, Serves};
use crate::base::real_path::RealPath;
use crate::base::regex;
use crate::base::text::Document;
use crate::source::manifest::{Ecosystem, normalised};
use crate::source::path;
use crate::source::tree::{Forest, Tree};

pub(super) fn open(folder: &Path, bounds: Option<&Path>, forest: &Forest) -> Vec<Installed> {
    let is_allowed = |place: &PathBuf| bounds.is_none_or(|bounds| place.starts_with(bounds));
    let mut sites: Vec<_> =
        site_folders(folder).iter().filter_map(|site| site.real_path().ok()).filter(is_allowed).collect();
    // `lib64` is often a link to `lib`.
    sites.dedup();
    let mut found = Vec::new();
    for site in &sites {
        let tree = forest.folder(site);
        found.push(Installed::new(Ecosystem::Pypi, Nature::Environment, tree.clone()));
        for file in tree.entries("") {
            for (written, serves) in work_trees(&tree, file) {
                let Some(top) = site.join(written).real_path().ok().filter(is_allowed) else { continue };
                let checkout = Installed::new(Ecosystem::Pypi, Nature::Checkout, forest.folder(&top));
                found.push(Installed { only: owner(&tree, file), serves, ..checkout });
            }
        }
    }
    found
}

/// `folder` itself if Python packages were installed into it, or else those of a virtual environment.
fn site_folders(folder: &Path) -> Vec<PathBuf> {
    let inside = |folder: &Path| {
        let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter().flatten();
        entries.map(walkdir::DirEntry::into_path).collect::<Vec<_>>()
    };
    // A project's own folder may have an `.egg-info`, so that proves nothing.
    let is_distribution = |entry: &PathBuf| entry.extension().is_some_and(|extension| extension == "dist-info");
    if folder.ends_with("site-packages") || inside(folder).iter().any(is_distribution) {
        return vec![folder.to_owned()];
    }
    let mut homes: Vec<_> = ["lib", "lib64"].into_iter().flat_map(|lib| inside(&folder.join(lib))).collect();
    homes.retain(|home| home.join("site-packages").is_dir());
    // An environment that was made again with a newer Python keeps the folder of the old one.
    let python_of = |home: &PathBuf| minor_version(&home.file_name()?.to_string_lossy());
    let python = configured_python(folder).or_else(|| homes.iter().filter_map(python_of).max());
    homes.retain(|home| python_of(home) == python);
    let sites = homes.into_iter().chain([folder.join("Lib")]).map(|home| home.join("site-packages"));
    sites.filter(|site| site.is_dir()).collect()
}

/// `venv` writes `version`, and uv and virtualenv write `version_info`.
fn configured_python(venv: &Path) -> Option<(u32, u32)> {
    let config = Document::read(&venv.join("pyvenv.cfg")).ok()?;
    minor_version(regex!(r"(?mi)^\s*version(?:_info)?\s*=.*").find(config.text.as_str())?.as_str())
}

/// The first two numbers of `python3.12` or `3.12.1`.
fn minor_version(text: &str) -> Option<(u32, u32)> {
    let numbers = regex!(r"([0-9]+)\.([0-9]+)").captures(text)?;
    Some((numbers[1].parse().ok()?, numbers[2].parse().ok()?))
}

/// The folders that `file` puts on Python's path, each with what it serves from there.
fn work_trees(site: &Tree, file: &str) -> Vec<(String, Serves)> {
    let text = || site.file(file).map(|file| file.text().as_str()).unwrap_or_default();
    if file.ends_with(".pth") {
        let is_path = |line: &&str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("import ");
        return text().lines().map(str::trim).filter(is_path).map(|line| (line.to_owned(), Serves::Likely)).collect();
    }
    // The import hooks of setuptools and of `editables` are programs, but keep their paths in plain strings.
    if !regex!(r"^(__editable__.*_finder|_editable_impl_.*)\.py$").is_match(file) {
        return Vec::new();
    }
    let home = |pair: regex::Captures<'_>| {
        let (module, target) = (&pair[1], pair[2].replace(r"\\", "/"));
        let stem = target.trim_end_matches(".py").trim_end_matches("/__init__");
        // A folder that is named unlike its module is not read, but still shows that the module exists.
        let top = stem.strip_suffix(&format!("/{}", module.replace('.', "/"))).unwrap_or(&target);
        (top.to_owned(), Serves::Only(module.to_owned()))
    };
    regex!(r"'([\w.]+)'[:,] *'([^']*[/\\][^']*)'").captures_iter(text()).map(home).collect()
}

/// The folders of metadata in a site.
pub(in crate::source::packages) fn distributions(site: &Tree) -> impl Iterator<Item = &str> {
    site.entries("").filter(|entry| entry.ends_with(".dist-info") || entry.ends_with(".egg-info"))
}

/// What a folder of metadata says, in its file or else in its name.
pub(in crate::source::packages) fn described(site: &Tree, folder: &str) -> Option<Distribution> {
    let mut in_name = folder.rsplit_once('.')?.0.split('-');
    let metadata = ["METADATA", "PKG-INFO"].iter().find_map(|name| site.file_in(folder, name));
    let field = |key: &str| {
        let mut headers = metadata?.text().lines().filter_map(|(_, line)| line.split_once(':'));
        Some(headers.find(|(name, _)| name.eq_ignore_ascii_case(key))?.1.trim())
    };
    let name = normalised(field("Name").or(in_name.next())?);
    Some(Distribution { name, version: field("Version").or(in_name.next()).map(str::to_owned) })
}

/// The name and the entry of each program that a folder of metadata declares.
pub(in crate::source::packages) fn scripts(site: &Tree, folder: &str) -> Vec<(String, String)> {
    let text = site.file_in(folder, "entry_points.txt").map_or("", |file| file.text().as_str());
    let section = text.lines().map(str::trim).skip_while(|line| *line != "[console_scripts]").skip(1);
    let pairs = section.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    let record = site.file_in(folder, "RECORD").map_or("", |file| file.text().as_str());
    // A program that is shipped as a file has its path for an entry. Installers also list the declared ones so.
    let files = regex!(r"(?m)^(?:\.\./)+(?:bin|Scripts)/([^/,]+)").captures_iter(record);
    let files =
        files.filter_map(|found| Some((found.get(1)?.as_str().trim_end_matches(".exe"), found.get(0)?.as_str())));
    let mut all: Vec<_> =
        pairs.chain(files).map(|(name, entry)| (name.trim().to_owned(), entry.trim().to_owned())).collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all.dedup_by(|a, b| a.0 == b.0);
    all
}

pub(super) fn version_of(site: &Tree, name: &str) -> Option<String> {
    let name = normalised(name);
    let may_be = |folder: &&str| normalised(folder).starts_with(&name);
    let mut found = distributions(site).filter(may_be).filter_map(|folder| described(site, folder));
    found.find(|distribution| distribution.name == name)?.version
}

/// The distribution that put `file` into a site.
pub(super) fn owner(site: &Tree, file: &str) -> Option<Distribution> {
    let top = path::stem(file.split('/').next()?);
    let mut folders: Vec<_> = distributions(site).collect();
    folders.sort_by_key(|folder| !folder.split('-').next().is_some_and(|name| name.eq_ignore_ascii_case(top)));
    let supplies = |folder: &&str| match site.file_in(folder, "RECORD") {
        Some(record) => {
            record.text().lines().any(|(_, row)| row.strip_prefix(file).is_some_and(|rest| rest.starts_with(',')))
        }
        None => site
            .file_in(folder, "top_level.txt")
            .is_some_and(|list| list.text().lines().any(|(_, name)| name.trim() == top)),
    };
    described(site, folders.into_iter().find(supplies)?)
}

/// The lines that say what the distributions in a site require, with their extras.
pub(in crate::source::packages) fn requirements(site: &Tree) -> impl Iterator<Item = &str> {
    let files = distributions(site).filter_map(|folder| site.file_in(folder, "METADATA"));
    files.flat_map(|file| file.text().lines()).filter_map(|(_, line)| line.strip_prefix("Requires-Dist:"))
}
