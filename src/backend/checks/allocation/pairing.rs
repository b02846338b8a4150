//! Lines up a function before allocation with the same after it, into one list of steps.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::analysis::cfg::Cfg;
use crate::mir::{
    BlockId, FrameIndex, FuncId, Function, FunctionPrinter, Inst, Opcode, Operand, Reg, RegFlags,
    VgprSet, VirtReg,
};
use crate::support::id::SecondaryMap;
use crate::support::rule::{Check, Violation, require};

/// What a move can read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Place {
    Constant(i32),
    /// Constant within a function: it is moved only for the length of a call.
    ArrayPointer,
    Vgpr(u8),
    Slot(FrameIndex),
    Virtual(VirtReg),
}

impl Place {
    fn of(operand: Operand) -> Option<Place> {
        Some(match operand {
            Operand::Imm(value) => Place::Constant(value),
            Operand::Reg(Reg::ARRAY_POINTER, _) => Place::ArrayPointer,
            Operand::Reg(Reg::Vgpr(number), _) => Place::Vgpr(number),
            Operand::Reg(Reg::Virtual(reg), _) => Place::Virtual(reg),
            Operand::Frame(slot) => Place::Slot(slot),
            _ => return None,
        })
    }

    pub fn is_constant(self) -> bool {
        self <= Place::ArrayPointer
    }
}

/// What each step writes is in the [`Pairing`]'s tables.
pub(super) enum Step<'a> {
    Operation { before: &'a Inst, after: &'a Inst },
    MoveBefore { from: Place },
    MoveAfter { from: Place },
    Swap(Place, Place),
    LastUse,
}

/// Its blocks are those of the function after allocation.
#[derive(Default)]
pub(super) struct Pairing<'a> {
    pub steps: Vec<Step<'a>>,
    pub blocks: SecondaryMap<BlockId, Range<usize>>,
    /// For each place, the steps that write it in either version.
    writes_before: FxHashMap<Place, Vec<usize>>,
    writes_after: FxHashMap<Place, Vec<usize>>,
    /// For each block's phis, the value that comes from each predecessor.
    phis: FxHashMap<(Place, BlockId), Vec<(Place, BlockId)>>,
}

impl<'a> Pairing<'a> {
    pub fn new(
        before: &'a Function,
        at: FunctionPrinter<'a>,
        overwritten: &SecondaryMap<FuncId, VgprSet>,
    ) -> Result<Self, Violation> {
        let after = at.function;
        let mut blocks = BlockPairs::default();
        let verdict = blocks.find(&before.cfg(), before, after);
        at.check_blocks(|_| verdict)?;

        let used: VgprSet =
            after.insts().flat_map(Inst::uses).flat_map(|(reg, _)| reg.vgprs()).collect();
        let lost_in = |call: &Inst| match (call.callee(), call.reg_mask()) {
            (Some(callee), Some(mask)) => used - (after.masks[mask] - overwritten[callee]),
            _ => VgprSet::default(),
        };
        let mut pairing = Pairing::default();
        for &(old, new) in &blocks.pairs {
            let start = pairing.steps.len();
            let old_insts = old.map_or(&[][..], |old| &before.blocks[old].insts);
            let verdict = pairing.add_block(old_insts, &after.blocks[new].insts, lost_in);
            verdict.or_else(|complaint| at.check_blocks(|id| require(id != new, complaint)))?;
            pairing.blocks[new] = start..pairing.steps.len();

            let Some(old) = old else { continue };
            for phi in before.blocks[old].phis() {
                let input =
                    |(value, from)| Some((Place::Virtual(value), *blocks.edges.get(&(from, old))?));
                let inputs = phi.phi_inputs().filter_map(input).collect();
                pairing
                    .phis
                    .extend(Place::of(phi.operands[0]).map(|result| ((result, new), inputs)));
            }
        }
        Ok(pairing)
    }

    fn add_block(
        &mut self,
        before: &'a [Inst],
        mut after: &'a [Inst],
        lost_in: impl Fn(&Inst) -> VgprSet,
    ) -> Check {
        for old in
            before.iter().filter(|inst| !matches!(inst.opcode, Opcode::PHI | Opcode::S_BRANCH))
        {
            if let Some((to, from)) = as_move(old) {
                self.push(Step::MoveBefore { from }, [to], []);
                continue;
            }
            self.add_moves(&mut after, old.opcode.is_terminator());
            let new = after.split_off_first().filter(|new| is_same_operation(old, new));
            let new = new.ok_or("an operation has been changed or left out")?;
            let results = || operand_pairs(old, new, |flags| flags.contains(RegFlags::DEF));
            let holders =
                results().map(|(_, holder)| holder).chain(lost_in(new).iter().map(Place::Vgpr));
            self.push(
                Step::Operation { before: old, after: new },
                results().map(|(value, _)| value),
                holders,
            );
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
            if let Some((to, from)) = insts.first().and_then(as_move) {
                self.push(Step::MoveAfter { from }, [], [to]);
                if insts[0].memory.is_some_and(|memory| memory.is_last_use) {
                    self.push(Step::LastUse, [], [from]);
                }
                *insts = &insts[1..];
            } else if let Some((a, b)) = as_swap(insts).filter(|_| allows_swaps) {
                self.push(Step::Swap(a, b), [], [a, b]);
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
    /// Walks both graphs together. An edge from a fork to a join or a phi has gained a block.
    fn find(&mut self, cfg: &Cfg, before: &Function, after: &Function) -> Check {
        const COMPLAINT: &str = "the control flow has been changed";
        let mut entering: SecondaryMap<BlockId, usize> = SecondaryMap::new();
        cfg.reverse_postorder()
            .iter()
            .flat_map(|&block| &cfg.successors[block])
            .for_each(|&to| entering[to] += 1);
        let mut partners: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
        let mut pending = vec![(BlockId::ENTRY, BlockId::ENTRY)];
        while let Some((old, new)) = pending.pop() {
            if let Some(partner) = partners[old].replace(new) {
                require(partner == new, COMPLAINT)?;
                continue;
            }
            self.pairs.push((Some(old), new));
            let (olds, news) = (&cfg.successors[old], &after.blocks[new].successors);
            require(
                olds.len() == news.len() && taken_edge(before, old) == taken_edge(after, new),
                COMPLAINT,
            )?;
            for (&old_target, &(mut target)) in olds.iter().zip(news) {
                let mut source = new;
                if olds.len() > 1
                    && (entering[old_target] > 1 || !before.blocks[old_target].phis().is_empty())
                {
                    let [only] = after.blocks[target].successors[..] else { return Err(COMPLAINT) };
                    self.pairs.push((None, target));
                    (source, target) = (target, only);
                }
                self.edges.insert((old, old_target), source);
                pending.push((old_target, target));
            }
        }
        require(self.pairs.len() == after.blocks.len(), COMPLAINT)
    }
}

/// Which of the block's successors its conditional branch goes to.
fn taken_edge(function: &Function, block: BlockId) -> Option<usize> {
    let block = &function.blocks[block];
    let target =
        block.insts.iter().find(|inst| inst.opcode.opposite_branch().is_some())?.branch_target()?;
    block.successors.iter().position(|&successor| successor == target)
}

/// The destination and the source, if the instruction only moves a value.
fn as_move(inst: &Inst) -> Option<(Place, Place)> {
    let [first, second, ..] = inst.operands[..] else { return None };
    let is_defined =
        |operand| !matches!(operand, Operand::Reg(_, flags) if flags.contains(RegFlags::UNDEF));
    let places =
        Place::of(first).zip(Place::of(second)).filter(|_| is_defined(first) && is_defined(second));
    match inst.opcode {
        Opcode::COPY | Opcode::V_MOV_B32_e32 => places,
        _ if inst.stack_slot().is_none() => None,
        opcode if opcode.is_load() => places,
        _ => places.map(|(value, slot)| (slot, value)),
    }
}

/// `a ^= b; b ^= a; a ^= b`
fn as_swap(insts: &[Inst]) -> Option<(Place, Place)> {
    let xor = |inst: &Inst| match inst.operands[..] {
        [to, a, b, ..] if inst.opcode == Opcode::V_XOR_B32_e32 && to.reg() == a.reg() => {
            Place::of(a).zip(Place::of(b))
        }
        _ => None,
    };
    let (a, b) = xor(insts.first()?)?;
    (a != b && xor(insts.get(1)?)? == (b, a) && xor(insts.get(2)?)? == (a, b)).then_some((a, b))
}

/// Only virtual registers and the numbers of blocks and slots may differ.
fn is_same_operation(old: &Inst, new: &Inst) -> bool {
    let is_same = |(&old, &new): (&Operand, &Operand)| match (old, new) {
        (Operand::Reg(Reg::Virtual(_), _), Operand::Reg(Reg::Vgpr(_), _)) => true,
        (Operand::Reg(old, _), Operand::Reg(new, _)) => old == new,
        (Operand::Block(_), Operand::Block(_)) | (Operand::Frame(_), Operand::Frame(_)) => true,
        _ => old == new,
    };
    old.opcode == new.opcode
        && old.operands.len() == new.operands.len()
        && old.operands.iter().zip(&new.operands).all(is_same)
}

/// The VGPR operands whose flags are `wanted`, as they were and as they are.
pub(super) fn operand_pairs<'i>(
    before: &'i Inst,
    after: &'i Inst,
    wanted: fn(RegFlags) -> bool,
) -> impl Iterator<Item = (Place, Place)> + 'i {
    before.operands.iter().zip(&after.operands).filter_map(move |(&old, &new)| match old {
        Operand::Reg(_, flags) if old.is_vgpr() && wanted(flags) => {
            Place::of(old).zip(Place::of(new))
        }
        _ => None,
    })
}
