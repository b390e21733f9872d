//! Finds an outline's definitions by a key, without a copy of the keys.

use std::cmp::Ordering;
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

/// Byte by byte: many owners are empty, and on some processors `memcmp` takes far longer for those than for a name.
fn compare(a: Key<'_>, b: Key<'_>) -> Ordering {
    a.0.bytes().cmp(b.0.bytes()).then_with(|| a.1.bytes().cmp(b.1.bytes()))
}

impl Index {
    pub(super) fn new(definitions: &[Definition], key_of: KeyOf) -> Self {
        let key_at = |place: u32| key_of(&definitions[place as usize]);
        let mut hashed: Vec<_> = (0..definitions.len() as u32).map(|place| (hash(key_at(place)), place)).collect();
        hashed.sort_unstable();
        for alike in hashed.chunk_by_mut(|a, b| a.0 == b.0) {
            alike.sort_by(|a, b| compare(key_at(a.1), key_at(b.1)));
        }
        let (hashes, places) = hashed.into_iter().unzip();
        Self { key_of, hashes, places }
    }

    /// The places of those of `definitions`, from which the index was made, that have `key`.
    pub(super) fn find(&self, definitions: &[Definition], key: Key<'_>) -> &[u32] {
        let wanted = hash(key);
        let start = self.hashes.partition_point(|&hash| hash < wanted);
        let alike = &self.places[start..][..self.hashes[start..].partition_point(|&hash| hash == wanted)];
        let order = |&place: &u32| compare((self.key_of)(&definitions[place as usize]), key);
        let rest = &alike[alike.partition_point(|place| order(place).is_lt())..];
        &rest[..rest.partition_point(|place| order(place).is_eq())]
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
