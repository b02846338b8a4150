//! Chooses the integer arithmetic that runs on the scalar unit.
//!
//! ```text
//! loop:  %i = phi 0, %next                loop:  %0:sgpr_32 = PHI ...
//!        %next = add %i, 1          =>           %1:sgpr_32 = S_ADD_I32 %0, 1
//!        br (%next < %n), loop                   S_CMP_LT_I32 %1, %2
//!                                                S_CBRANCH_SCC1 loop
//! ```
//!
//! Every scalar of the IR is uniform, so any of it could. The scalar unit has its results after 2
//! cycles, and the vector unit after 5 or 8. But loads deliver to VGPRs, stores and calls take from
//! them, and each crossing costs an instruction. So the candidates are what a call-free loop
//! computes from constants, from its own counters, and from values that are fixed while it runs.
//! Candidates that feed each other form a group, which moves if it gains more than it costs.

use super::Selector;
use crate::analysis::loops::Loops;
use crate::analysis::union_find::UnionFind;
use crate::ir::{BinaryOp, BlockId, CastOp, Function, Inst, InstId, InstKind, Module, Type, Value};
use crate::support::id::{SecondaryMap, table_for};

/// How many instructions must get faster to pay for one more.
const PRICE_OF_AN_INSTRUCTION: u64 = 12;
/// What a division expands to, at the least.
const DIVISION_LENGTH: u64 = 4;

/// `order` has no loop interrupted.
pub(super) fn choose(
    module: &Module,
    function: &Function,
    loops: &Loops,
    order: &[BlockId],
) -> SecondaryMap<InstId, bool> {
    if order.iter().all(|&block| loops.depth(block) == 0) {
        return SecondaryMap::new();
    }
    let mut positions = SecondaryMap::new();
    order.iter().zip(0..).for_each(|(&block, position)| positions[block] = position);
    let chooser = Chooser { module, function, loops, order, homes: function.homes(), positions };
    let mut chosen = chooser.candidates();
    chooser.drop_losing_groups(&mut chosen);
    chosen
}

impl Selector<'_> {
    /// Beyond what was chosen, an operation whose operands are all on the scalar unit stays there.
    pub(super) fn suits_scalar_unit(&self, id: InstId) -> bool {
        let is_there = |value: Value| match value.inst().and_then(|id| self.results[id]) {
            Some(operand) => !self.out.is_vgpr(operand),
            None => matches!(value, Value::Int(_)),
        };
        self.plan.on_scalar_unit[id]
            || self.out.allocates_conditions
                && matches!(self.function.insts[id].kind,
                    InstKind::Binary { lhs, rhs, .. } | InstKind::Compare { lhs, rhs, .. }
                    if is_there(lhs) && is_there(rhs) && self.lane_type(lhs).is_none())
    }
}

struct Chooser<'a> {
    module: &'a Module,
    function: &'a Function,
    loops: &'a Loops,
    order: &'a [BlockId],
    homes: SecondaryMap<InstId, BlockId>,
    positions: SecondaryMap<BlockId, u32>,
}

impl Chooser<'_> {
    /// Starts from all that the unit can do, and strikes out whatever waits for a VGPR in its loop.
    fn candidates(&self) -> SecondaryMap<InstId, bool> {
        let has_calls = self.loops.max_over_loops(|block| self.function.has_call_in(block));
        let mut is_candidate = table_for(&self.function.insts);
        // Each operand that changes in its user's loop, with that user.
        let mut uses = Vec::new();
        for &block in self.order {
            let Some(header) = self.loops.innermost(block).filter(|&header| !has_calls[header])
            else {
                continue;
            };
            for (id, inst) in
                self.function.insts_of(block).filter(|(_, inst)| self.is_possible(inst))
            {
                is_candidate[id] = true;
                inst.kind.for_each_operand(|value| {
                    let changes = |&operand: &InstId| {
                        self.positions[self.homes[operand]] >= self.positions[header]
                    };
                    let operand =
                        value.inst().filter(changes).filter(|_| !self.is_born_scalar(value));
                    uses.extend(operand.map(|operand| (operand, id)));
                });
            }
        }
        uses.sort_unstable();
        let mut pending = Vec::from_iter(
            uses.iter().filter(|&&(operand, _)| !is_candidate[operand]).map(|&(_, user)| user),
        );
        while let Some(id) = pending.pop() {
            if std::mem::take(&mut is_candidate[id]) {
                let own = uses[uses.partition_point(|&(operand, _)| operand < id)..].iter();
                pending
                    .extend(own.take_while(|&&(operand, _)| operand == id).map(|&(_, user)| user));
            }
        }
        is_candidate
    }

    fn is_possible(&self, inst: &Inst) -> bool {
        let is_integer = |ty| ty == Type::I32 || ty == Type::I1;
        is_integer(inst.ty)
            && match inst.kind {
                InstKind::Compare { lhs: value, .. } | InstKind::Cast { value, .. } => {
                    is_integer(self.module.type_of(self.function, value))
                }
                ref kind => matches!(
                    kind,
                    InstKind::Phi(_)
                        | InstKind::Binary { .. }
                        | InstKind::Select { .. }
                        | InstKind::Freeze(_)
                ),
            }
    }

    /// Whether selection leaves `value` in an SGPR in any case.
    fn is_born_scalar(&self, value: Value) -> bool {
        match self.function.definition(value) {
            Some(&InstKind::Cast { op: CastOp::BitCast, value }) => {
                self.module.types.lane(self.module.type_of(self.function, value)).is_some()
            }
            kind => {
                matches!(kind, Some(InstKind::TrailingZeros(_) | InstKind::ExtractElement { .. }))
            }
        }
    }

    fn drop_losing_groups(&self, chosen: &mut SecondaryMap<InstId, bool>) {
        let mut groups = UnionFind::new(self.function.insts.len());
        // Gains and costs, each by the instruction whose group it counts for.
        let mut entries: Vec<(InstId, u64, u64)> = Vec::new();
        for &block in self.order {
            let here = frequency(self.loops.depth(block));
            for (id, inst) in self.function.insts_of(block) {
                let mut extra = if loses_fusion(&inst.kind) { here } else { 0 };
                if let InstKind::Phi(incoming) = &inst.kind
                    && !chosen[id]
                {
                    for &(value, from) in incoming {
                        let operand = value.inst().filter(|&operand| chosen[operand]);
                        entries.extend(
                            operand.map(|operand| (operand, 0, frequency(self.loops.depth(from)))),
                        );
                    }
                }
                inst.kind.for_each_operand(|value| {
                    match (value.inst().filter(|&operand| chosen[operand]), chosen[id]) {
                        (Some(operand), true) => {
                            let (from, into) = (groups.find(operand), groups.find(id));
                            groups.merge(from, into);
                        }
                        (Some(operand), false) if needs_vgpr(&inst.kind) => {
                            entries.push((operand, 0, here))
                        }
                        (None, true) if !value.is_constant() && !self.is_born_scalar(value) => {
                            extra += frequency(self.loops.depth(block) - 1)
                        }
                        _ => {}
                    }
                });
                if chosen[id] {
                    entries.push((id, here * length(&inst.kind), extra));
                }
            }
        }
        let mut totals: SecondaryMap<InstId, (u64, u64)> = SecondaryMap::new();
        for &(id, gain, cost) in &entries {
            let total = &mut totals[groups.find(id)];
            *total = (total.0 + gain, total.1 + cost);
        }
        for (id, ..) in entries {
            let (gain, cost) = totals[groups.find(id)];
            chosen[id] = gain > PRICE_OF_AN_INSTRUCTION * cost;
        }
    }
}

/// A guess at how often a block runs.
fn frequency(depth: u32) -> u64 {
    10u64.pow(depth.min(6))
}

fn length(kind: &InstKind) -> u64 {
    match *kind {
        InstKind::Binary { op, .. } if op.is_division() => DIVISION_LENGTH,
        InstKind::Phi(_) | InstKind::Freeze(_) | InstKind::Cast { op: CastOp::ZExt, .. } => 0,
        _ => 1,
    }
}

/// Rounding toward zero takes a multiplication and an addition, which the vector unit does at once.
fn loses_fusion(kind: &InstKind) -> bool {
    matches!(*kind, InstKind::Binary { op: BinaryOp::SDiv | BinaryOp::SRem, rhs: Value::Int(divisor @ 4..), .. }
        if divisor.count_ones() == 1)
}

/// Most vector instructions can read an SGPR as it is.
fn needs_vgpr(kind: &InstKind) -> bool {
    matches!(
        kind,
        InstKind::Store { .. }
            | InstKind::Binary { op: BinaryOp::Shl | BinaryOp::AShr | BinaryOp::LShr, .. }
    )
}
