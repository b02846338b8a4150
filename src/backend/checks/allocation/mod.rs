//! The allocation checker: proves that the code after register allocation computes what the code
//! before it did, without running either and without trusting the allocator.
//!
//! Both versions consist of the same *operations*, with different *moves* in between: copies,
//! phis, constants, and loads and stores of slots. Each operand of an operation makes a *claim*,
//! "what `%5` held is in `v1`". A claim is followed backwards along every path. A move changes one
//! side of it, and it ends well at the operation that writes both sides.
//!
//! ```text
//! before                 after                      the claim, above each line
//! %5 = ADD ...           v0 = ADD ...               (proved)
//!                        SAVE v0, %stack.0          %5 is in v0
//!                        v1 = RESTORE %stack.0      %5 is in %stack.0
//! ... = MUL %5           ... = MUL v1               %5 is in v1
//! ```
//!
//! It fails at whatever writes only one side: another operation, a call that overwrites the
//! register, or a last-use load, which empties its slot. The claim of an operation on all lanes also
//! fails at a move with lanes off.
//! (Rideau and Leroy, "Validating Register
//! Allocation and Spilling", CC 2010.) It takes time for each block that each value lives through.

mod counterexample;
mod moves;
mod pairing;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

pub(crate) use self::counterexample::{Action, counterexample};
pub(crate) use self::moves::Place;
use self::moves::operand_pairs;
use self::pairing::{Pairing, Step};
use super::lanes::reads_each_lane;
use crate::analysis::cfg::Cfg;
use crate::backend::analysis::exec::Lanes;
use crate::mir::{
    ALL_LANES, BlockId, FrameRole, FuncId, Function, FunctionPrinter, Inst, Module, RegClasses,
    RegFlags, RegMask, Target,
};
use crate::support::id::SecondaryMap;
use crate::support::rule::{Check, Violation, require};

/// `after` may also have been through marking and slot sharing.
pub(crate) fn check(before: &Module, after: &Module) -> Result<(), Violation> {
    let overwritten = overwritten_by_calls(after);
    for (id, function) in
        before.functions.iter().filter(|(_, function)| function.virt_reg_count > 0)
    {
        let at = FunctionPrinter { module: after, function: &after.functions[id] };
        let pairing = Pairing::new(function, at, &overwritten)?;
        let mut prover = Prover::new(function, at.function, &pairing);
        prover.prove_all().map_err(|(complaint, user)| at.violation(complaint, user))?;
    }
    Ok(())
}

/// Makes each call's mask say all that its callee leaves alone, as toyc's allocator does itself.
pub(crate) fn widen_masks(module: &mut Module) {
    let overwritten = overwritten_by_calls(module);
    let registers = RegMask::allocatable(module.target.max_vgprs);
    for Function { blocks, masks, .. } in module.definitions_mut() {
        for call in blocks.values().flat_map(|block| &block.insts) {
            if let Some((callee, mask)) = call.callee().zip(call.reg_mask()) {
                let named: RegMask = call.regs().map(|(reg, _)| reg).collect();
                masks[mask] = masks[mask] | (registers - (overwritten[callee] | named));
            }
        }
    }
}

/// What a call to each function really writes, whatever its mask says.
fn overwritten_by_calls(module: &Module) -> SecondaryMap<FuncId, RegMask> {
    let mut written = SecondaryMap::new();
    for (id, function) in &module.functions {
        written[id] = match function.is_declaration() {
            true => RegMask::allocatable(Target::ALL_VGPRS) - RegMask::CSR_AMDGPU,
            false => function.insts().flat_map(Inst::defs).map(|(reg, _)| reg).collect(),
        };
    }
    let graph = module.call_graph();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &id in &graph.bottom_up {
            let all =
                graph.callees[id].iter().fold(written[id], |all, &callee| all | written[callee]);
            has_changed |= std::mem::replace(&mut written[id], all) != all;
        }
    }
    written
}

/// What `value` holds in the code before allocation, `holder` holds in the code after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Claim {
    value: Place,
    holder: Place,
    /// Otherwise only lane 0 matters.
    in_all_lanes: bool,
}

/// Just before the step of this index, or at the end of the block.
type Point = (BlockId, usize);

struct Prover<'a> {
    before: &'a Function,
    after: &'a Function,
    cfg: Cfg,
    pairing: &'a Pairing<'a>,
    /// Where each claim has yet to be proved, and for which instruction.
    open: BTreeMap<Claim, Vec<(Point, &'a Inst)>>,
    /// A claim that comes up again, around a loop or for a second use, needs no second proof.
    seen: FxHashSet<(Claim, Point)>,
    followed_from_end: SecondaryMap<BlockId, Option<Claim>>,
}

impl<'a> Prover<'a> {
    fn new(before: &'a Function, after: &'a Function, pairing: &'a Pairing<'a>) -> Self {
        let (open, seen, followed_from_end) = Default::default();
        Prover { before, after, cfg: after.cfg(), pairing, open, seen, followed_from_end }
    }

    fn prove_all(&mut self) -> Result<(), (&'static str, &'a Inst)> {
        for (block, steps) in self.pairing.blocks.iter() {
            for index in steps.clone() {
                if let Step::Operation { before, after, lanes } = self.pairing.steps[index] {
                    for (value, holder) in
                        operand_pairs(&self.pairing.classes, before, after, |flags| flags.reads())
                    {
                        let in_all_lanes = lanes == Some(ALL_LANES)
                            && reads_each_lane(after)
                            && holder.has_lanes();
                        self.add(Claim { value, holder, in_all_lanes }, (block, index), after);
                    }
                }
            }
        }
        while let Some((claim, points)) = self.open.pop_last() {
            for (point, user) in points {
                self.follow(claim, point, user).map_err(|complaint| (complaint, user))?;
            }
        }
        Ok(())
    }

    fn add(&mut self, claim: Claim, point: Point, user: &'a Inst) {
        if self.seen.insert((claim, point)) {
            self.open.entry(claim).or_default().push((point, user));
        }
    }

    /// Follows `claim` back from `start` on every path, as far as it stays the same.
    fn follow(&mut self, claim: Claim, start: Point, user: &'a Inst) -> Check {
        if claim.value.is_constant() && claim.holder.is_constant() {
            return require(claim.value == claim.holder, "an operand is the wrong constant");
        }
        let pairing = self.pairing;
        let mut points = vec![start];
        while let Some((block, end)) = points.pop() {
            let end_of = |block| (block, pairing.blocks[block].end);
            if let Some(index) =
                pairing.last_write(claim.value, claim.holder, pairing.blocks[block].start..end)
            {
                let earlier = claim_before(&pairing.classes, &pairing.steps[index], claim)?;
                earlier.into_iter().for_each(|earlier| self.add(earlier, (block, index), user));
            } else if let Some(inputs) = pairing.phi_inputs(claim.value, block) {
                inputs.iter().for_each(|&(value, from)| {
                    self.add(Claim { value, ..claim }, end_of(from), user)
                });
            } else if block == BlockId::ENTRY {
                require(
                    self.holds_on_entry(claim),
                    "on some path, an operand never gets its value",
                )?;
            } else {
                let predecessors = self.cfg.predecessors[block].iter().copied();
                let is_new =
                    |&block: &BlockId| self.followed_from_end[block].replace(claim) != Some(claim);
                points.extend(predecessors.filter(is_new).map(end_of));
            }
        }
        Ok(())
    }

    fn holds_on_entry(&self, claim: Claim) -> bool {
        let argument = |function: &Function, slot| {
            let object = &function.frame[slot];
            object.offset.filter(|_| object.role == FrameRole::Argument)
        };
        match (claim.value, claim.holder) {
            (Place::Register(..), _) => claim.value == claim.holder,
            // A variable that has not been set may hold anything.
            (Place::Slot(slot, _), _) if argument(self.before, slot).is_none() => true,
            (Place::Slot(old, word), Place::Slot(new, same)) if word == same => {
                argument(self.before, old) == argument(self.after, new)
            }
            _ => false,
        }
    }
}

/// What must hold before `step`, which writes a side of `claim`, for that to hold after it.
fn claim_before(
    classes: &RegClasses,
    step: &Step<'_>,
    claim: Claim,
) -> Result<Option<Claim>, &'static str> {
    let moved = |holder: Place, lanes: Lanes| {
        require(
            !claim.in_all_lanes || lanes == Some(ALL_LANES),
            "a vector is moved while lanes are off",
        )?;
        Ok(Some(Claim { holder, in_all_lanes: claim.in_all_lanes && holder.has_lanes(), ..claim }))
    };
    match *step {
        Step::MoveBefore { from } => Ok(Some(Claim { value: from, ..claim })),
        Step::MoveAfter { from, lanes } => moved(from, lanes),
        Step::Swap(a, b, lanes) => moved(if claim.holder == a { b } else { a }, lanes),
        Step::LastUse => Err("an operand comes from a slot that a last-use load has emptied"),
        Step::Operation { before, after, .. } => {
            let results =
                operand_pairs(classes, before, after, |flags| flags.contains(RegFlags::DEF));
            match results.contains(&(claim.value, claim.holder)) {
                true => Ok(None),
                false if after.opcode.is_call() => {
                    Err("an operand does not survive a call on the way")
                }
                false => Err("on some path, an operand holds another value"),
            }
        }
    }
}
