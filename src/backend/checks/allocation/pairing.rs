//! Lines up a function before allocation with the same after it, into one list of steps.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::moves::{Place, as_move, as_swap, operand_pairs};
use crate::analysis::cfg::BlockList;
use crate::backend::analysis::exec::{KnownLanes, Lanes, lanes_after};
use crate::backend::checks::registers::allocatable_in_use;
use crate::mir::{
    ALL_LANES, BlockId, FIRST_LANE, FuncId, Function, FunctionPrinter, Inst, Opcode, Operand, Reg,
    RegClasses, RegFlags, RegMask,
};
use crate::support::id::SecondaryMap;
use crate::support::rule::{Check, Violation, require};

/// What each step writes is in the [`Pairing`]'s tables.
pub(super) enum Step<'a> {
    Operation { before: &'a Inst, after: &'a Inst, lanes: Lanes },
    MoveBefore { from: Place },
    MoveAfter { from: Place, lanes: Lanes },
    Swap(Place, Place, Lanes),
    LastUse,
}

/// Its blocks are those of the function after allocation.
#[derive(Default)]
pub(super) struct Pairing<'a> {
    pub steps: Vec<Step<'a>>,
    /// Those of the function before allocation.
    pub classes: RegClasses,
    /// The lanes that are on behind the last step.
    lanes: Lanes,
    /// How many more writes to EXEC the rest of the block has after allocation than before.
    added_exec_writes: isize,
    pub blocks: SecondaryMap<BlockId, Range<usize>>,
    /// For each place, the steps that write it in either version.
    pub writes_before: FxHashMap<Place, Vec<usize>>,
    pub writes_after: FxHashMap<Place, Vec<usize>>,
    /// For each block's phis, the value that comes from each predecessor.
    pub phis: FxHashMap<(Place, BlockId), Vec<(Place, BlockId)>>,
}

impl<'a> Pairing<'a> {
    pub fn new(
        before: &'a Function,
        at: FunctionPrinter<'a>,
        overwritten: &SecondaryMap<FuncId, RegMask>,
    ) -> Result<Self, Violation> {
        let after = at.function;
        let mut blocks = BlockPairs::default();
        let verdict = blocks.find(before, after);
        at.check_blocks(|_| verdict)?;

        let (used, known) = (allocatable_in_use(after), KnownLanes::compute(after));
        let lost_in = |call: &Inst| match (call.callee(), call.reg_mask()) {
            (Some(callee), Some(mask)) => used - (after.masks[mask] - overwritten[callee]),
            _ => RegMask::default(),
        };
        let mut pairing = Pairing { classes: before.classes.clone(), ..Pairing::default() };
        for &(old, new) in &blocks.pairs {
            let start = pairing.steps.len();
            pairing.lanes = known.on_entry(new);
            let old_insts = old.map_or(&[][..], |old| &before.blocks[old].insts);
            let verdict = pairing.add_block(old_insts, &after.blocks[new].insts, lost_in);
            verdict.or_else(|complaint| at.check_blocks(|id| require(id != new, complaint)))?;
            pairing.blocks[new] = start..pairing.steps.len();

            let Some(old) = old else { continue };
            for phi in before.blocks[old].phis() {
                let (result, _) = phi.virt_defs().next().expect("a phi has a result");
                for word in 0..before.classes[result].width {
                    let input = |(value, from)| {
                        Some((Place::Virtual(value, word), *blocks.edges.get(&(from, old))?))
                    };
                    let inputs = phi.phi_inputs().filter_map(input).collect();
                    pairing.phis.insert((Place::Virtual(result, word), new), inputs);
                }
            }
        }
        Ok(pairing)
    }

    fn add_block(
        &mut self,
        before: &'a [Inst],
        mut after: &'a [Inst],
        lost_in: impl Fn(&Inst) -> RegMask,
    ) -> Check {
        let exec_writes =
            |insts: &[Inst]| insts.iter().filter(|inst| inst.writes(Reg::Exec)).count() as isize;
        self.added_exec_writes = exec_writes(after) - exec_writes(before);
        for old in
            before.iter().filter(|inst| !matches!(inst.opcode, Opcode::PHI | Opcode::S_BRANCH))
        {
            if let Some(words) = as_move(&self.classes, old) {
                words
                    .into_iter()
                    .for_each(|(to, from)| self.push(Step::MoveBefore { from }, [to], []));
                continue;
            }
            let is_xor = matches!(old.opcode, Opcode::V_XOR_B32_e32 | Opcode::S_XOR_B32);
            self.add_moves(&mut after, !is_xor);
            let new = after.split_off_first().filter(|new| is_same_operation(old, new));
            let new = new.ok_or("an operation has been changed or left out")?;
            let results =
                operand_pairs(&self.classes, old, new, |flags| flags.contains(RegFlags::DEF));
            let lost = lost_in(new).iter().filter_map(|reg| Place::of(reg.into(), 0));
            self.push(
                Step::Operation { before: old, after: new, lanes: self.lanes },
                results.iter().map(|&(value, _)| value),
                results.iter().map(|&(_, holder)| holder).chain(lost),
            );
            self.lanes = lanes_after(new, self.lanes);
        }
        self.add_moves(&mut after, true);
        require(
            after.iter().all(|inst| inst.opcode == Opcode::S_BRANCH),
            "an operation has been added",
        )
    }

    /// Takes the moves at the start of `insts`. Where no exclusive or is due, three are a swap.
    fn add_moves(&mut self, insts: &mut &'a [Inst], allows_swaps: bool) {
        loop {
            let lanes = self.lanes;
            if let Some(words) = insts.first().and_then(|inst| as_move(&self.classes, inst)) {
                for (to, from) in words {
                    self.push(Step::MoveAfter { from, lanes }, [], [to]);
                    if insts[0].memory.is_some_and(|memory| memory.is_last_use) {
                        self.push(Step::LastUse, [], [from]);
                    }
                }
                *insts = &insts[1..];
            } else if let Some((a, b)) = as_swap(insts).filter(|_| allows_swaps) {
                self.push(Step::Swap(a, b, lanes), [], [a, b]);
                *insts = &insts[3..];
            } else if self.added_exec_writes > 0 && is_widened_store(insts, lanes) {
                self.added_exec_writes -= 2;
                self.add_moves(&mut &insts[1..2], false);
                *insts = &insts[3..];
            } else {
                return;
            }
        }
    }

    fn push(
        &mut self,
        step: Step<'a>,
        values: impl IntoIterator<Item = Place>,
        holders: impl IntoIterator<Item = Place>,
    ) {
        let index = self.steps.len();
        values
            .into_iter()
            .for_each(|place| self.writes_before.entry(place).or_default().push(index));
        holders
            .into_iter()
            .for_each(|place| self.writes_after.entry(place).or_default().push(index));
        self.steps.push(step);
    }

    /// The last of `steps` that writes `value` before allocation, or `holder` after it.
    pub fn last_write(&self, value: Place, holder: Place, steps: Range<usize>) -> Option<usize> {
        let last = |writes: Option<&Vec<usize>>| {
            writes.and_then(|writes| {
                writes[..writes.partition_point(|&index| index < steps.end)].last().copied()
            })
        };
        let latest = last(self.writes_before.get(&value)).max(last(self.writes_after.get(&holder)));
        latest.filter(|&index| index >= steps.start)
    }

    /// `None` unless `value` is the result of a phi in `block`.
    pub fn phi_inputs(&self, value: Place, block: BlockId) -> Option<&[(Place, BlockId)]> {
        self.phis.get(&(value, block)).map(Vec::as_slice)
    }
}

#[derive(Default)]
struct BlockPairs {
    /// Each block after allocation, with the block that it was, unless it is new.
    pairs: Vec<(Option<BlockId>, BlockId)>,
    /// For each edge before allocation, the block from which it now enters its target.
    edges: FxHashMap<(BlockId, BlockId), BlockId>,
}

impl BlockPairs {
    /// Walks both graphs together. Any edge may have gained blocks, which have only moves.
    fn find(&mut self, before: &Function, after: &Function) -> Check {
        const COMPLAINT: &str = "the control flow has been changed";
        let (old_runs, new_runs) = (straight_runs(before), straight_runs(after));
        let mut partners: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
        let mut pending = vec![(BlockId::ENTRY, BlockId::ENTRY)];
        while let Some((old, new)) = pending.pop() {
            if let Some(partner) = partners[old].replace(new) {
                require(partner == new, COMPLAINT)?;
                continue;
            }
            self.pairs.push((Some(old), new));
            let (olds, news) = (exits(before, old), exits(after, new));
            require(olds.len() == news.len(), COMPLAINT)?;
            for (old_target, mut target) in olds.into_iter().zip(news) {
                let mut source = new;
                while new_runs[target] > old_runs[old_target]
                    && (old_runs[old_target] == 0
                        || has_only_moves(&before.classes, &after.blocks[target].insts))
                {
                    self.pairs.push((None, target));
                    (source, target) = (target, after.blocks[target].successors[0]);
                }
                self.edges.insert((old, old_target), source);
                pending.push((old_target, target));
            }
        }
        require(self.pairs.len() == after.cfg().reverse_postorder().len(), COMPLAINT)
    }
}

/// For each block, how many in a row from it on have one way in and one way out.
fn straight_runs(function: &Function) -> SecondaryMap<BlockId, usize> {
    let cfg = function.cfg();
    let order = cfg.reverse_postorder();
    let mut entering: SecondaryMap<BlockId, usize> = SecondaryMap::new();
    order.iter().flat_map(|&block| &cfg.successors[block]).for_each(|&to| entering[to] += 1);
    let mut runs: SecondaryMap<BlockId, usize> = SecondaryMap::new();
    for &block in order.iter().rev() {
        if let (1, &[next]) = (entering[block], &cfg.successors[block][..]) {
            runs[block] = runs[next] + 1;
        }
    }
    runs
}

/// The block's successors, that of its conditional branch last.
fn exits(function: &Function, block: BlockId) -> BlockList {
    let block = &function.blocks[block];
    let branch = block.insts.iter().rfind(|inst| inst.opcode.opposite_branch().is_some());
    let mut exits = block.successors.clone();
    exits.sort_by_key(|&to| Some(to) == branch.and_then(Inst::branch_target));
    exits
}

fn has_only_moves(classes: &RegClasses, mut insts: &[Inst]) -> bool {
    while let Some(first) = insts.first() {
        let is_move = first.opcode == Opcode::S_BRANCH || as_move(classes, first).is_some();
        let is_triple = || as_swap(insts).is_some() || is_widened_store(insts, Some(FIRST_LANE));
        insts = match () {
            () if is_move => &insts[1..],
            () if is_triple() => &insts[3..],
            () => return false,
        };
    }
    true
}

/// Whether `insts` start with a spill for which all lanes are turned on, and off again.
fn is_widened_store(insts: &[Inst], lanes: Lanes) -> bool {
    let [on, store, off, ..] = insts else { return false };
    [lanes, lanes_after(on, None), lanes_after(off, None)]
        == [FIRST_LANE, ALL_LANES, FIRST_LANE].map(Some)
        && store.slot_access().is_some_and(|access| !access.is_load)
}

/// Only virtual registers, those whose values do not matter, and the numbers of blocks, slots
/// and masks may differ.
fn is_same_operation(old: &Inst, new: &Inst) -> bool {
    let is_same = |(&old, &new): (&Operand, &Operand)| match (old, new) {
        (Operand::Reg(Reg::Virtual(_), _), Operand::Reg(new, _)) => new.physical().is_some(),
        (Operand::Reg(old, flags), Operand::Reg(new, _)) => {
            old == new || flags.contains(RegFlags::UNDEF)
        }
        (Operand::Block(_), Operand::Block(_)) | (Operand::Frame(_), Operand::Frame(_)) => true,
        (Operand::RegMask(_), Operand::RegMask(_)) => true,
        _ => old == new,
    };
    old.opcode == new.opcode
        && old.operands.len() == new.operands.len()
        && old.operands.iter().zip(&new.operands).all(is_same)
}
