//! The parts of an import's specifier, and the patterns that it fits.

/// `@kiln/core` and `./racks` in `@kiln/core/racks`.
pub(super) fn split_package(module: &str) -> (&str, String) {
    let slash = module.match_indices('/').nth(usize::from(module.starts_with('@')));
    let (name, rest) = module.split_at(slash.map_or(module.len(), |(at, _)| at));
    (name, format!(".{rest}"))
}

/// The key that is `name`, or else the pattern with the longest start that fits it, and what its `*` stands for.
pub(super) fn best_match<'k, 'n>(keys: impl Iterator<Item = &'k str>, name: &'n str) -> Option<(&'k str, &'n str)> {
    let fit = |key: &'k str| match key.split_once('*') {
        Some((start, end)) => Some(((start.len(), key.len()), key, name.strip_prefix(start)?.strip_suffix(end)?)),
        None => (key == name).then_some(((usize::MAX, 0), key, "")),
    };
    keys.filter_map(fit).max_by_key(|(rank, ..)| *rank).map(|(_, key, star)| (key, star))
}
