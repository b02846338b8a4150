//! A model of a write-back cache for scratch, to show what a last-use mark can save.
//!
//! It is not a description of any GPU. Its assumptions:
//!
//! - A line is one dword of scratch for all 32 lanes: 128 bytes, which lie together in memory.
//! - The cache holds scratch and nothing else, for one wave. Any line can go anywhere, and the
//!   least recently used one is evicted.
//! - A load or store that misses takes a line. A store makes its line *dirty*.
//! - A dirty line is written back when it is evicted, or when the program ends.
//! - A last-use load frees its line without a write-back, and harms no neighbour.

use serde::Serialize;

pub(crate) const LINE_BYTES: u64 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Store,
    Load,
    LastUse,
}

/// What the model has counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct CacheCounts {
    /// In lines.
    pub write_backs: u64,
    pub peak_dirty_bytes: u64,
}

/// The lines in the cache form a ring, from the most recently used to the least.
#[derive(Clone, Copy, Default)]
struct Line {
    is_cached: bool,
    is_dirty: bool,
    newer: usize,
    older: usize,
}

/// The entry that closes the ring. Dword `n` has entry `n + 1`.
const ENDS: usize = 0;

pub(super) struct ScratchCache {
    lines: Vec<Line>,
    free: u64,
    dirty: u64,
    counts: CacheCounts,
}

impl ScratchCache {
    /// There is always room for one line.
    pub fn new(bytes: u64) -> ScratchCache {
        let free = (bytes / LINE_BYTES).max(1);
        ScratchCache { lines: vec![Line::default()], free, dirty: 0, counts: Default::default() }
    }

    /// A lane touches the dword at `address`, which is within scratch.
    pub fn access(&mut self, address: i64, access: Access) {
        let index = address as usize / 4 + 1;
        if index >= self.lines.len() {
            self.lines.resize(index + 1, Line::default());
        }
        let is_dirty = self.remove(index);
        match access {
            Access::Store => self.insert(index, true),
            Access::Load => self.insert(index, is_dirty),
            Access::LastUse => {}
        }
    }

    pub fn finish(&self) -> CacheCounts {
        CacheCounts { write_backs: self.counts.write_backs + self.dirty, ..self.counts }
    }

    /// Takes the line out if it is in, and returns whether it was dirty.
    fn remove(&mut self, index: usize) -> bool {
        let Line { is_cached, is_dirty, newer, older } = std::mem::take(&mut self.lines[index]);
        if is_cached {
            self.lines[newer].older = older;
            self.lines[older].newer = newer;
            self.free += 1;
            self.dirty -= u64::from(is_dirty);
        }
        is_dirty
    }

    fn insert(&mut self, index: usize, is_dirty: bool) {
        if self.free == 0 && self.remove(self.lines[ENDS].newer) {
            self.counts.write_backs += 1;
        }
        let older = std::mem::replace(&mut self.lines[ENDS].older, index);
        self.lines[older].newer = index;
        self.lines[index] = Line { is_cached: true, is_dirty, newer: ENDS, older };
        self.free -= 1;
        self.dirty += u64::from(is_dirty);
        self.counts.peak_dirty_bytes = self.counts.peak_dirty_bytes.max(self.dirty * LINE_BYTES);
    }
}

#[cfg(test)]
mod tests {
    use super::Access::{LastUse, Load, Store};
    use super::*;

    /// Write-backs and the peak of dirty lines, for accesses to these dwords.
    fn counts(lines: u64, accesses: &[(Access, i64)]) -> (u64, u64) {
        let mut cache = ScratchCache::new(lines * LINE_BYTES);
        accesses.iter().for_each(|&(access, dword)| cache.access(4 * dword, access));
        let counts = cache.finish();
        (counts.write_backs, counts.peak_dirty_bytes / LINE_BYTES)
    }

    #[test]
    fn a_last_use_saves_the_write_back() {
        assert_eq!(counts(2, &[(Store, 0), (Load, 0), (Store, 1), (Load, 1)]), (2, 2));
        assert_eq!(counts(2, &[(Store, 0), (LastUse, 0), (Store, 1), (LastUse, 1)]), (0, 1));
    }

    #[test]
    fn a_last_use_after_the_eviction_is_too_late() {
        assert_eq!(counts(1, &[(Store, 0), (Store, 1), (LastUse, 0), (LastUse, 1)]), (1, 1));
    }

    #[test]
    fn the_least_recently_used_line_goes_and_a_clean_one_costs_nothing() {
        assert_eq!(counts(2, &[(Store, 0), (Load, 1), (Load, 0), (Load, 2), (LastUse, 0)]), (0, 1));
        assert_eq!(counts(2, &[(Store, 0), (Load, 1), (Load, 2), (LastUse, 0)]), (1, 1));
    }
}
