//! Finds an outline's definitions by a key, without a copy of the keys.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::outline::Definition;

type Key<'a> = (&'a str, &'a str);
type KeyOf = fn(&Definition) -> Key<'_>;

/// The places of the definitions, sorted by the hash of their key, then by the key, then in source order.
/// A search compares numbers, and texts only at its end.
#[derive(Debug)]
pub(super) struct Index {
    key_of: KeyOf,
    hashes: Vec<u32>,
    places: Vec<u32>,
}

impl Default for Index {
    fn default() -> Self {
        Self::new(&[], |_| ("", ""))
    }
}

fn hash(key: Key<'_>) -> u32 {
    FxBuildHasher.hash_one(key) as u32
}

impl Index {
    pub(super) fn new(definitions: &[Definition], key_of: KeyOf) -> Self {
        let mut keyed: Vec<_> = definitions.iter().map(key_of).zip(0..).map(|(key, at)| (hash(key), key, at)).collect();
        keyed.sort_unstable();
        let (hashes, places) = keyed.into_iter().map(|(hash, _, place)| (hash, place)).unzip();
        Self { key_of, hashes, places }
    }

    /// The places of those of `definitions`, from which the index was made, that have `key`.
    pub(super) fn find(&self, definitions: &[Definition], key: Key<'_>) -> &[u32] {
        let wanted = hash(key);
        let start = self.hashes.partition_point(|&hash| hash < wanted);
        let alike = &self.places[start..][..self.hashes[start..].partition_point(|&hash| hash == wanted)];
        let key_at = |&place: &u32| (self.key_of)(&definitions[place as usize]);
        let rest = &alike[alike.partition_point(|place| key_at(place) < key)..];
        &rest[..rest.partition_point(|place| key_at(place) == key)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_with_one_hash_stay_apart() {
        let mut random = fastrand::Rng::with_seed(1);
        let named = |_| Definition { name: random.u64(..).to_string(), ..Definition::default() };
        let definitions: Vec<_> = (0..200_000).map(named).collect();
        let index = Index::new(&definitions, |definition| (&definition.name, ""));

        let clashes: Vec<_> = (1..definitions.len()).filter(|&at| index.hashes[at - 1] == index.hashes[at]).collect();
        assert!(!clashes.is_empty());
        for place in clashes.into_iter().flat_map(|at| [index.places[at - 1], index.places[at]]) {
            assert_eq!(index.find(&definitions, (&definitions[place as usize].name, "")), [place]);
        }
    }
}
