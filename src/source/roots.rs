//! The folder of a tree at which a skill's paths start. Its map and its citations may each have their own.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::path;
use super::tree::Tree;

/// The source's own `folder`, the top, and the longest tail of `source_root` that the tree has.
pub(super) fn candidates(tree: &Tree, folder: String, source_root: &str) -> Vec<String> {
    let recorded = source_root.replace('\\', "/");
    let tails = std::iter::once(0).chain(recorded.match_indices('/').map(|(slash, _)| slash + 1));
    let recorded = tails.filter_map(|from| path::normalize(&recorded[from..])).find(|tail| tree.has_folder(tail));
    let mut roots = vec![folder, String::new()];
    roots.extend(recorded);
    roots.dedup();
    roots
}

/// The one of `roots` that holds most of `cited`, and how the paths that start at another read from it.
pub(super) fn choose(tree: &Tree, mut roots: Vec<String>, cited: &[&str]) -> (String, FxHashMap<String, String>) {
    if roots.len() == 1 {
        return (roots.remove(0), FxHashMap::default());
    }
    let find = |root: &str, cited: &str| path::join(root, cited).filter(|file| tree.has(file));
    let held = |root: &&String| cited.iter().filter(|cited| find(root, cited).is_some()).count();
    let best = roots.iter().rev().max_by_key(held).cloned().unwrap_or_default();
    let strays: Vec<_> = cited.iter().filter(|cited| find(&best, cited).is_none()).collect();
    roots.retain(|root| *root == best || strays.iter().any(|stray| find(root, stray).is_some()));
    // Where two have a `README.md`, a skill that writes paths from the inner one means that.
    roots.sort_by_key(|root| Reverse(root.len()));
    let located = |cited: &&str| Some(((*cited).to_owned(), roots.iter().find_map(|root| find(root, cited))?));
    let files: Vec<_> = cited.iter().filter_map(located).collect();
    let from_root = |root: &str, file: &str| {
        if file == root { Some(String::new()) } else { path::below(root, file).map(str::to_owned) }
    };
    let root = if files.iter().all(|(_, file)| from_root(&best, file).is_some()) { best } else { String::new() };
    let respelled = files.into_iter().filter_map(|(cited, file)| Some((cited, from_root(&root, &file)?)));
    let respelled = respelled.filter(|(cited, from_root)| cited != from_root).collect();
    (root, respelled)
}

/// The paths that two of `roots` hold, in a skill that starts others at the top. It may mean the top or `source_root`.
pub(super) fn ambiguous(tree: &Tree, roots: &[String], cited: &[&str]) -> FxHashSet<String> {
    let inner = || roots.iter().filter(|root| !root.is_empty());
    let is_inner = |cited: &str| inner().filter_map(|root| path::join(root, cited)).any(|file| tree.has(&file));
    if inner().next().is_none() || !cited.iter().any(|cited| tree.has(cited) && !is_inner(cited)) {
        return FxHashSet::default();
    }
    cited.iter().filter(|cited| tree.has(cited) && is_inner(cited)).map(|cited| (*cited).to_owned()).collect()
}
