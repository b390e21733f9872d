//! Looks through a whole tree for the names that their cited files do not define, in one pass for all of them.

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::resolve::Symbol;
use crate::base::regex;
use crate::base::text::{Text, is_whole_word, word_offsets};
use crate::source::{Listing, Tree, Unread};
use crate::syntax::Language;

/// Where a tree binds one name.
#[derive(Default)]
pub(crate) struct Sightings<'t> {
    pub(crate) symbols: Vec<Symbol<'t>>,
    /// Why it may be defined somewhere else too.
    pub(crate) doubt: Option<String>,
    /// The doubt that comes from a file which could not be read or parsed.
    pub(crate) blind_spot: Option<String>,
}

pub(crate) fn search<'t, 'n>(tree: &'t Tree, names: &[&'n str]) -> FxHashMap<&'n str, Sightings<'t>> {
    if names.is_empty() { FxHashMap::default() } else { search_among(tree, &tree.listing(), names) }
}

/// Like [`search`], in some of the files only.
pub(crate) fn search_among<'t, 'n>(
    tree: &'t Tree,
    listing: &Listing<'_>,
    names: &[&'n str],
) -> FxHashMap<&'n str, Sightings<'t>> {
    let mut sightings: FxHashMap<_, Sightings<'t>> = FxHashMap::default();
    let (false, Ok(finder)) = (names.is_empty(), AhoCorasick::new(names)) else { return sightings };
    let code = listing.paths.par_iter().filter(|path| Language::of(path).is_some() || Language::is_other_code(path));
    let scanned: Vec<_> = code.map(|path| (*path, scan(tree, path, &finder, names))).collect();

    let mut blind_spot =
        (!listing.complete).then(|| "part of the source is a submodule, or absent from this clone".to_owned());
    for (path, found) in scanned {
        match found {
            Err(Unread::Binary) => {}
            Err(why) => blind_spot = blind_spot.or_else(|| Some(format!("{path} cannot be searched: {why}"))),
            Ok(found) => {
                for (name, here) in found {
                    let all = sightings.entry(name).or_default();
                    all.symbols.extend(here.symbols);
                    all.doubt = all.doubt.take().or(here.doubt);
                    all.blind_spot = all.blind_spot.take().or(here.blind_spot);
                }
            }
        }
    }
    for name in names {
        let all = sightings.entry(name).or_default();
        all.doubt = all.doubt.take().or_else(|| blind_spot.clone());
        all.blind_spot = all.blind_spot.take().or_else(|| blind_spot.clone());
    }
    sightings
}

fn scan<'t, 'n>(
    tree: &'t Tree,
    path: &str,
    finder: &AhoCorasick,
    names: &[&'n str],
) -> Result<Vec<(&'n str, Sightings<'t>)>, Unread> {
    // Most files spell none of the names, and are neither kept nor parsed.
    let text = Text::decode(&tree.bytes(path)?);
    let words = finder.find_overlapping_iter(text.as_str()).filter(|it| is_whole_word(text.as_str(), it.range()));
    let mut spelled: Vec<_> = words.map(|it| (it.pattern().as_usize(), text.line_of(it.start()))).collect();
    spelled.sort_unstable();
    spelled.dedup();
    let sight = |lines: &[(usize, u32)]| {
        let (name, file) = (names[lines[0].0], tree.file(path)?);
        let outline = file.outline().ok();
        let symbols: Vec<_> =
            outline.iter().flat_map(|it| it.named(name)).map(|definition| Symbol { file, definition }).collect();
        let hides = |&(_, line): &(usize, u32)| {
            symbols.iter().all(|it| it.definition.line != line) && looks_like_binding(text.line(line), name)
        };
        let is_unread = outline.is_none_or(|it| it.damaged);
        let doubt = (is_unread || lines.iter().any(hides)).then(|| format!("{path} may define it"));
        Ok((name, Sightings { blind_spot: doubt.clone().filter(|_| is_unread), doubt, symbols }))
    };
    spelled.chunk_by(|a, b| a.0 == b.0).map(sight).collect()
}

/// Whether a line may bind `name` in a way that no outline shows: in a body, as an attribute, or in a table of names.
pub(crate) fn looks_like_binding(line: &str, name: &str) -> bool {
    let keywords =
        regex!(r"(^|[^A-Za-z0-9_])(def|class|function\*?|const|let|var|fn|func|type|struct|enum|static|as) +$");
    if ["#", "//", "* "].iter().any(|comment| line.trim_start().starts_with(comment)) {
        return false;
    }
    word_offsets(line, name).any(|at| {
        let (before, after) = (&line[..at], line[at + name.len()..].trim_start());
        let near = &before[before.floor_char_boundary(before.len().saturating_sub(32))..];
        let is_argument = near.ends_with('(') || near.ends_with(", ") && line[at + name.len()..].starts_with('=');
        after.starts_with([':', '=']) && !after.starts_with("==") && !is_argument
            || before.ends_with(['"', '\'']) && after.starts_with(['"', '\''])
            || keywords.is_match(near)
    })
}
