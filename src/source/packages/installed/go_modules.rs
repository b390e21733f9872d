//! The modules of a `go.mod`: its own, and those that it requires and that are vendored or in Go's cache.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::{Distribution, Installed, Nature, Serves};
use crate::base::error::Result;
use crate::base::real_path::RealPath;
use crate::base::regex;
use crate::base::text::Document;
use crate::source::manifest::{Ecosystem, Manifest};
use crate::source::tree::Forest;

/// A path with its version, or a folder.
type Module<'a> = (&'a str, Option<&'a str>);

/// `None` if `folder` has no `go.mod`. No folder outside `bounds`, if given, stands in for a module.
pub(super) fn open(folder: &Path, bounds: Option<&Path>, forest: &Forest) -> Result<Option<Vec<Installed>>> {
    let file = folder.join("go.mod");
    if !file.is_file() {
        return Ok(None);
    }
    let (document, cache) = (Document::read(&file)?, module_cache());
    let place = |(path, version): Module<'_>, nature, top: &Path| Installed {
        only: Some(Distribution { name: path.to_owned(), version: version.map(str::to_owned) }),
        serves: Serves::Only(path.to_owned()),
        ..Installed::new(Ecosystem::Go, nature, forest.folder(top))
    };
    let own = Manifest::read(Ecosystem::Go, &forest.folder(folder), "").and_then(|manifest| manifest.name);
    let mut found = Vec::from_iter(own.map(|path| place((&path, None), Nature::Checkout, folder)));
    let replacements: Vec<_> = directives(document.text.as_str(), "replace").filter_map(replacement).collect();
    for required @ (path, version) in directives(document.text.as_str(), "require").filter_map(module) {
        let replaced =
            replacements.iter().filter(|(old, _)| old.0 == path && old.1.is_none_or(|it| Some(it) == version));
        let (other, version) = replaced.max_by_key(|(old, _)| old.1).map_or(required, |(_, new)| *new);
        let vendored = Some(folder.join("vendor").join(path)).filter(|_| is_module_path(path));
        let vendored = vendored.filter(|top| top.real_path().is_ok_and(|real| real == *top));
        let is_allowed = |top: &PathBuf| bounds.is_none_or(|bounds| top.starts_with(bounds));
        let (original, nature) = match version {
            Some(version) => (cache.as_ref().and_then(|it| cached(it, other, version)), Nature::Environment),
            None => (folder.join(other).real_path().ok().filter(is_allowed), Nature::Checkout),
        };
        // Only the packages that the project imports are vendored, so the cache may have more.
        found.extend(vendored.into_iter().chain(original).map(|top| place((path, version), nature, &top)));
    }
    // A module may lie inside the path of another.
    found.sort_by_key(|module| std::cmp::Reverse(module.only.as_ref().map(|only| only.name.len())));
    Ok(Some(found))
}

/// What follows each `verb`, on its own line or in its block, without comments.
fn directives<'a>(go_mod: &'a str, verb: &'a str) -> impl Iterator<Item = &'a str> {
    let mut is_in_block = false;
    go_mod.lines().filter_map(move |line| {
        let line = line.split("//").next()?.trim();
        match line.strip_prefix(verb).filter(|_| !is_in_block).map(str::trim) {
            Some("(") => is_in_block = true,
            Some(rest) => return Some(rest),
            None => is_in_block &= line != ")",
        }
        Some(line).filter(|line| is_in_block && !line.ends_with('('))
    })
}

fn module(text: &str) -> Option<Module<'_>> {
    let mut words = text.split_whitespace().map(|word| word.trim_matches('"'));
    Some((words.next()?, words.next()))
}

fn replacement(text: &str) -> Option<(Module<'_>, Module<'_>)> {
    let (old, new) = text.split_once("=>")?;
    module(old).zip(module(new))
}

/// It becomes part of a path.
fn is_module_path(text: &str) -> bool {
    regex!(r"^[A-Za-z0-9][\w.~-]*(/[\w~-][\w.~-]*)*$").is_match(text)
}

fn cached(cache: &Path, path: &str, version: &str) -> Option<PathBuf> {
    let is_sound = is_module_path(path) && regex!(r"^v[\w.+-]+$").is_match(version);
    // The cache spells a capital so, for file systems that ignore case.
    let name = format!("{path}@{version}");
    let escaped =
        regex!("[A-Z]").replace_all(&name, |capital: &regex::Captures<'_>| format!("!{}", capital[0].to_lowercase()));
    is_sound.then(|| cache.join(&*escaped).real_path().ok())?
}

/// By the environment, or else by what `go env -w` has stored.
fn module_cache() -> Option<PathBuf> {
    let strategy = etcetera::base_strategy::choose_native_strategy().ok();
    let stored =
        strategy.map(|it| if cfg!(target_os = "macos") { it.data_dir() } else { it.config_dir() }.join("go/env"));
    let stored = std::env::var_os("GOENV").map(PathBuf::from).or(stored).and_then(|file| Document::read(&file).ok());
    let setting = |name: &str| {
        let mut lines = stored.iter().flat_map(|file| file.text.as_str().lines());
        let in_file = || lines.find_map(|line| line.strip_prefix(name)?.strip_prefix('=')).map(Into::into);
        std::env::var_os(name).filter(|value| !value.is_empty()).or_else(in_file)
    };
    let go_path = || setting("GOPATH").and_then(|all| std::env::split_paths(&all).next());
    let by_go_path = || Some(go_path().or_else(|| Some(std::env::home_dir()?.join("go")))?.join("pkg/mod"));
    setting("GOMODCACHE").map(PathBuf::from).or_else(by_go_path)
}
