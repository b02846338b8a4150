//! The spiller at block boundaries: which values a block starts with in registers, and the stores
//! and reloads that make each predecessor deliver that.

use rustc_hash::FxHashMap;

use super::Spiller;
use super::working_set::Resident;
use crate::backend::events::Spilling;
use crate::mir::{BlockId, Inst, VirtReg};
use crate::support::id::EntityRef;

/// How far into a loop to look for values worth loading before it.
const LOOKAHEAD: usize = 1024;

/// A live value that some predecessor has in a register.
#[derive(Clone, Copy)]
struct Candidate {
    resident: Resident,
    /// How many predecessors do.
    votes: usize,
}

impl Spiller<'_> {
    pub(super) fn choose_entry(&self, block: BlockId) -> Vec<Resident> {
        match self.cfg.predecessors[block][..] {
            [only] => self.exits[only]
                .iter()
                .copied()
                .filter(|resident| self.is_live_in(block, resident.reg))
                .collect(),
            _ if self.loops.is_header(block) => self.choose_at_loop_header(block),
            _ => self.choose_at_join(block),
        }
    }

    /// Values that every predecessor has cost nothing. The others fill up, soonest needed first.
    fn choose_at_join(&self, block: BlockId) -> Vec<Resident> {
        let mut candidates = self.candidates(block);
        let words = candidates.iter().map(|candidate| usize::from(candidate.resident.width));
        if words.sum::<usize>() > self.all_room() {
            let everyone = self.cfg.predecessors[block].len();
            candidates.sort_by_cached_key(|Candidate { resident, votes }| {
                (*votes < everyone, self.next_uses.after(resident.reg, block, 0))
            });
        }
        first_that_fit(candidates.iter().map(|candidate| candidate.resident), self.all_room())
    }

    fn all_room(&self) -> usize {
        self.limits.room_in(self.limits.registers)
    }

    /// What the loop uses is loaded before it. What only passes through stays in a register if it
    /// can for the whole loop, since evicting it inside would mean reloading it on every trip.
    fn choose_at_loop_header(&self, header: BlockId) -> Vec<Resident> {
        let mut residents: Vec<Resident> =
            self.candidates(header).iter().map(|candidate| candidate.resident).collect();
        let blocks = header.index()..=self.next_uses.last_block_of_loop(header).index();
        let insts = blocks.flat_map(|block| &self.function.blocks[BlockId::new(block)].insts);
        let used = insts.take(LOOKAHEAD).flat_map(Inst::virt_uses).map(|(reg, _)| reg);
        residents.extend(
            used.filter(|&reg| self.is_live_in(header, reg)).map(|reg| self.resident(reg, true)),
        );
        residents.sort_by_key(|resident| resident.reg);
        residents.dedup_by_key(|resident| resident.reg);

        let next_use = |resident: &Resident| self.next_uses.after(resident.reg, header, 0);
        residents.sort_by_cached_key(next_use);
        let used_count = residents.partition_point(|resident| next_use(resident).loops_left == 0);
        let used_words: usize =
            residents[..used_count].iter().map(|resident| usize::from(resident.width)).sum();
        let excess = self.excess.in_loop[header];
        let fitting =
            self.limits.words(self.liveness, self.liveness.live_in[header]).saturating_sub(excess);
        let mut residents =
            first_that_fit(residents.into_iter(), used_words.max(fitting).min(self.all_room()));

        // If the loop will evict, an invariant value is better stored once before it.
        for resident in &mut residents {
            let is_invariant = !self.next_uses.is_written_in_loop(resident.reg, header);
            resident.is_saved = self.recipes.contains(resident.reg)
                || is_invariant && (resident.is_saved || excess > 0);
        }
        residents
    }

    /// A value counts as saved if any predecessor has saved it; the others then do too.
    fn candidates(&self, block: BlockId) -> Vec<Candidate> {
        let earlier =
            self.cfg.predecessors[block].iter().filter(|&&predecessor| predecessor < block);
        let mut all: Vec<Resident> = earlier
            .clone()
            .flat_map(|&predecessor| self.exits[predecessor].iter().copied())
            .collect();
        all.sort_by_key(|resident| resident.reg);
        let everyone = earlier.count();
        let groups = all
            .chunk_by(|a, b| a.reg == b.reg)
            .filter(|group| self.is_live_in(block, group[0].reg));
        let candidate = |group: &[Resident]| {
            let is_saved = group.len() < everyone || group.iter().any(|resident| resident.is_saved);
            Candidate { resident: Resident { is_saved, ..group[0] }, votes: group.len() }
        };
        groups.map(candidate).collect()
    }

    /// Ends each predecessor of a join with what the join expects: stores first, to make room.
    pub(super) fn reconcile_edges(&mut self) {
        let cfg = self.cfg;
        for (join, predecessors) in
            cfg.predecessors.iter().filter(|(_, predecessors)| predecessors.len() > 1)
        {
            let entry = std::mem::take(&mut self.entries[join]);
            let expected: FxHashMap<VirtReg, bool> =
                entry.iter().map(|resident| (resident.reg, resident.is_saved)).collect();
            for &predecessor in predecessors {
                let exit = std::mem::take(&mut self.exits[predecessor]);
                let span = self.function.blocks[predecessor].end_span();
                let mut insts = Vec::new();
                for &Resident { reg, is_saved, .. } in &exit {
                    if !is_saved && expected.get(&reg) != Some(&false) && self.is_live_in(join, reg)
                    {
                        let stays = expected.contains_key(&reg);
                        self.events.record(|| Spilling::EdgeStore { reg, join, stays });
                        insts.push(self.store(reg, span));
                    }
                }
                self.working_set.reset(&exit);
                for &Resident { reg, .. } in &entry {
                    if !self.working_set.contains(reg) {
                        insts.push(self.reload(reg, span));
                    }
                }
                self.function.blocks[predecessor].insert_before_terminators(insts);
            }
        }
    }

    fn is_live_in(&self, block: BlockId, reg: VirtReg) -> bool {
        self.liveness.contains(self.liveness.live_in[block], reg.into())
    }
}

fn first_that_fit(residents: impl Iterator<Item = Resident>, room: usize) -> Vec<Resident> {
    let mut words = 0;
    let fits = |resident: &Resident| {
        words += usize::from(resident.width);
        words <= room
    };
    residents.take_while(fits).collect()
}
