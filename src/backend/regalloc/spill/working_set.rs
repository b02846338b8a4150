//! The values that are in registers at the current point of the spiller's walk.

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
        match self.positions[reg] {
            Some(_) if is_last => self.remove(reg),
            Some(position) => self.members[usize::from(position)].1 = None,
            None => {}
        }
    }

    /// `next_use` is asked only about the values that have been used since it last was.
    pub fn with_next_uses(
        &mut self,
        next_use: impl Fn(VirtReg) -> NextUse,
    ) -> impl Iterator<Item = (Resident, NextUse)> {
        let members = self.members.iter_mut();
        members.map(move |(resident, next)| {
            (*resident, *next.get_or_insert_with(|| next_use(resident.reg)))
        })
    }

    pub fn remove(&mut self, reg: VirtReg) {
        let position = self.positions[reg].take().expect("the value is in a register");
        let (removed, _) = self.members.swap_remove(position.into());
        if let Some((moved, _)) = self.members.get(usize::from(position)) {
            self.positions[moved.reg] = Some(position);
        }
        self.words -= usize::from(removed.width);
    }
}
