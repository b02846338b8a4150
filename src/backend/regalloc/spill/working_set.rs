//! The values that are in registers at the current point of the spiller's walk.

use smallvec::SmallVec;

use super::next_use::NextUse;
use crate::mir::VirtReg;
use crate::support::id::SecondaryMap;

#[derive(Clone, Copy)]
pub(super) struct Resident {
    pub reg: VirtReg,
    pub width: u8,
    /// Whether the value can be evicted without a store.
    pub is_saved: bool,
}

#[derive(Default)]
pub(super) struct WorkingSet {
    /// Each value with its next use, which is looked up only when an eviction needs it.
    members: Vec<(Resident, Option<NextUse>)>,
    positions: SecondaryMap<VirtReg, Option<u8>>,
    /// How many registers they take.
    words: usize,
}

impl WorkingSet {
    pub fn reset(&mut self, residents: &[Resident]) {
        self.members.drain(..).for_each(|(resident, _)| self.positions[resident.reg] = None);
        self.words = 0;
        residents.iter().for_each(|&resident| self.insert(resident));
    }

    pub fn words(&self) -> usize {
        self.words
    }

    pub fn contains(&self, reg: VirtReg) -> bool {
        self.positions[reg].is_some()
    }

    pub fn residents(&self) -> impl Iterator<Item = Resident> {
        self.members.iter().map(|&(resident, _)| resident)
    }

    pub fn insert(&mut self, resident: Resident) {
        self.positions[resident.reg] = Some(self.members.len() as u8);
        self.members.push((resident, None));
        self.words += usize::from(resident.width);
    }

    pub fn note_use(&mut self, reg: VirtReg, is_last: bool) {
        match self.positions[reg].map(usize::from) {
            Some(position) if is_last => _ = self.remove(position),
            Some(position) => self.members[position].1 = None,
            None => {}
        }
    }

    /// Removes and returns the values whose next uses are furthest away, until the rest fit in
    /// `count` registers.
    pub fn evict_down_to(
        &mut self,
        count: usize,
        next_use: impl Fn(VirtReg) -> NextUse,
        must_stay: impl Fn(VirtReg) -> bool,
    ) -> SmallVec<[Resident; 4]> {
        let mut evicted = SmallVec::new();
        while self.words > count {
            let mut furthest = None;
            for (position, (resident, next)) in self.members.iter_mut().enumerate() {
                let candidate =
                    Some((*next.get_or_insert_with(|| next_use(resident.reg)), position));
                if candidate > furthest && !must_stay(resident.reg) {
                    furthest = candidate;
                }
            }
            let (_, position) = furthest.expect("an instruction needs fewer than 8 registers");
            evicted.push(self.remove(position));
        }
        evicted
    }

    fn remove(&mut self, position: usize) -> Resident {
        let (removed, _) = self.members.swap_remove(position);
        if let Some((moved, _)) = self.members.get(position) {
            self.positions[moved.reg] = Some(position as u8);
        }
        self.positions[removed.reg] = None;
        self.words -= usize::from(removed.width);
        removed
    }
}
