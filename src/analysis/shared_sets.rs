//! Sets of small integers that share their common parts.
//!
//! Liveness needs a set per block. With a bit vector each, 50,000 blocks and 50,000 variables
//! cost 300 MB, although neighbouring blocks differ in a variable or two. Here a set is a binary
//! tree with 64-bit leaves, and equal subtrees are stored once ("hash consing"). So comparing two
//! sets is comparing two ids, and the other operations cost only as much as the sets differ.

use rustc_hash::FxHashMap;

/// A set in a [`SharedSets`]: the index of its root, which is a leaf if the trees have height 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Set(u32);

const EMPTY: Set = Set(0);

/// A number, and whether it is to be a member.
pub(super) type Change = (u32, bool);

#[derive(Clone, Copy, Default)]
struct Branch {
    halves: [Set; 2],
    len: u32,
}

pub(super) struct SharedSets {
    height: u32,
    leaves: Vec<u64>,
    branches: Vec<Branch>,
    leaf_ids: FxHashMap<u64, Set>,
    branch_ids: FxHashMap<([Set; 2], u32), Set>,
}

/// The number of possible members under each half of a branch at `height`.
fn half_width(height: u32) -> u32 {
    32 << height
}

impl SharedSets {
    /// Room for sets with members below `limit`.
    pub fn new(limit: usize) -> SharedSets {
        SharedSets {
            height: limit.div_ceil(64).next_power_of_two().ilog2(),
            leaves: vec![0],
            branches: vec![Branch::default()],
            leaf_ids: FxHashMap::default(),
            branch_ids: FxHashMap::default(),
        }
    }

    /// `set` after `changes`, which are sorted.
    pub fn change(&mut self, set: Set, changes: &[Change]) -> Set {
        self.change_at(set, changes, self.height)
    }

    pub fn union(&mut self, a: Set, b: Set) -> Set {
        self.union_at(a, b, self.height)
    }

    pub fn len(&self, set: Set) -> usize {
        self.len_at(set, self.height) as usize
    }

    pub fn contains(&self, set: Set, member: u32) -> bool {
        let leaf = (1..=self.height).rev().fold(set, |set, height| {
            self.halves(set)[usize::from(member & half_width(height) != 0)]
        });
        self.bits(leaf) >> (member % 64) & 1 == 1
    }

    /// Visits the members of `a` that `b` lacks, in increasing order.
    pub fn for_each_missing(&self, a: Set, b: Set, visit: &mut impl FnMut(u32)) {
        self.visit_missing(a, b, self.height, 0, visit);
    }

    fn change_at(&mut self, set: Set, changes: &[Change], height: u32) -> Set {
        if changes.is_empty() {
            set
        } else if height == 0 {
            self.leaf(changes.iter().fold(self.bits(set), |bits, &(number, is_member)| {
                bits & !(1 << (number % 64)) | u64::from(is_member) << (number % 64)
            }))
        } else {
            let middle = changes.partition_point(|(number, _)| number & half_width(height) == 0);
            let parts = [&changes[..middle], &changes[middle..]];
            let halves = [0, 1].map(|i| self.change_at(self.halves(set)[i], parts[i], height - 1));
            self.combined(halves, &[set], height)
        }
    }

    fn union_at(&mut self, a: Set, b: Set, height: u32) -> Set {
        if a == b || b == EMPTY {
            a
        } else if a == EMPTY {
            b
        } else if height == 0 {
            self.leaf(self.bits(a) | self.bits(b))
        } else {
            let halves =
                [0, 1].map(|i| self.union_at(self.halves(a)[i], self.halves(b)[i], height - 1));
            self.combined(halves, &[a, b], height)
        }
    }

    /// Most results equal an operand, and then the table need not be searched.
    fn combined(&mut self, halves: [Set; 2], operands: &[Set], height: u32) -> Set {
        let same = operands.iter().copied().find(|&operand| self.halves(operand) == halves);
        same.unwrap_or_else(|| self.branch(halves, height))
    }

    fn visit_missing(&self, a: Set, b: Set, height: u32, base: u32, visit: &mut impl FnMut(u32)) {
        if a == b || a == EMPTY {
            return;
        }
        if height == 0 {
            let mut bits = self.bits(a) & !self.bits(b);
            while bits != 0 {
                visit(base + bits.trailing_zeros());
                bits &= bits - 1;
            }
        } else {
            let (a, b) = (self.halves(a), self.halves(b));
            self.visit_missing(a[0], b[0], height - 1, base, visit);
            self.visit_missing(a[1], b[1], height - 1, base + half_width(height), visit);
        }
    }

    fn len_at(&self, set: Set, height: u32) -> u32 {
        if height == 0 { self.bits(set).count_ones() } else { self.branches[set.0 as usize].len }
    }

    fn bits(&self, leaf: Set) -> u64 {
        self.leaves[leaf.0 as usize]
    }

    fn halves(&self, branch: Set) -> [Set; 2] {
        self.branches[branch.0 as usize].halves
    }

    fn leaf(&mut self, bits: u64) -> Set {
        if bits == 0 {
            return EMPTY;
        }
        *self.leaf_ids.entry(bits).or_insert_with(|| {
            self.leaves.push(bits);
            Set(self.leaves.len() as u32 - 1)
        })
    }

    fn branch(&mut self, halves: [Set; 2], height: u32) -> Set {
        let len = self.len_at(halves[0], height - 1) + self.len_at(halves[1], height - 1);
        if len == 0 {
            return EMPTY;
        }
        *self.branch_ids.entry((halves, height)).or_insert_with(|| {
            self.branches.push(Branch { halves, len });
            Set(self.branches.len() as u32 - 1)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn agrees_with_ordinary_sets() {
        let mut rng = fastrand::Rng::with_seed(4);
        for limit in [1, 64, 65, 1000] {
            let mut sets = SharedSets::new(limit as usize);
            for _ in 0..100 {
                let [a, b]: [BTreeSet<u32>; 2] =
                    [(); 2].map(|()| (0..rng.u32(0..80)).map(|_| rng.u32(0..limit)).collect());
                let changes = |set: &BTreeSet<u32>, is_member| {
                    Vec::from_iter(set.iter().map(|&number| (number, is_member)))
                };
                let [x, y, union, difference] = [&a, &b, &(&a | &b), &(&a - &b)]
                    .map(|set| sets.change(EMPTY, &changes(set, true)));
                assert!(sets.union(x, y) == union && sets.change(x, &changes(&b, true)) == union);
                assert!(sets.change(x, &changes(&b, false)) == difference);
                assert_eq!(sets.len(x), a.len());
                assert!((0..limit).all(|member| sets.contains(x, member) == a.contains(&member)));
                let mut missing = Vec::new();
                sets.for_each_missing(x, y, &mut |member| missing.push(member));
                assert_eq!(missing, Vec::from_iter(&a - &b));
            }
        }
    }
}
