//! Disjoint sets of ids.

use crate::support::id::{EntityRef, PrimaryMap};

pub(crate) struct UnionFind<K: EntityRef> {
    parents: PrimaryMap<K, K>,
}

impl<K: EntityRef> UnionFind<K> {
    /// Puts each of the first `len` ids in a set of its own.
    pub fn new(len: usize) -> Self {
        UnionFind { parents: (0..len).map(K::new).collect() }
    }

    /// The representative of `key`'s set.
    pub fn find(&mut self, mut key: K) -> K {
        while self.parents[key] != key {
            self.parents[key] = self.parents[self.parents[key]];
            key = self.parents[key];
        }
        key
    }

    /// Joins two sets, given their representatives. `into` represents the result.
    pub fn merge(&mut self, from: K, into: K) {
        self.parents[from] = into;
    }
}
