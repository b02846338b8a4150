//! Selects phis. They get their registers before anything else is selected, and their operands at
//! the end of each predecessor.

use super::selector::{Selected, Selector};
use crate::ir::{BinaryOp, BlockId, InstId, InstKind, Type, Value};
use crate::mir::{Opcode, Operand, RegClass};
use crate::support::id::SecondaryMap;

/// For each block, what it hands to the phis of its successors.
type PhiInputs = SecondaryMap<BlockId, Vec<PhiInput>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct PhiInput {
    phi: InstId,
    /// Where the machine's phi is.
    block: BlockId,
    position: usize,
    value: Value,
}

impl Selector<'_> {
    pub(super) fn declare_phis(&mut self) -> PhiInputs {
        let (plan, mut inputs) = (self.plan, PhiInputs::new());
        for &block in &plan.order {
            self.out.block = block;
            let needed = self.function.insts_of(block).filter(|&(id, _)| plan.is_needed[id]);
            for (position, (phi, inst)) in needed.enumerate() {
                let InstKind::Phi(incoming) = &inst.kind else { break };
                self.out.span = inst.span;
                let is_mask = self.lane_type(Value::Inst(phi)) == Some(Type::I1);
                let class = if is_mask || plan.on_scalar_unit[phi] {
                    RegClass::SGPR
                } else if inst.ty == Type::DOUBLE {
                    super::wide::PAIR
                } else {
                    RegClass::VGPR
                };
                let result = self.out.compute_in(class, Opcode::PHI, &[]);
                self.selected[phi] =
                    Some(if is_mask { Selected::Mask(result) } else { Selected::Operand(result) });
                for &(value, from) in incoming {
                    inputs[from].push(PhiInput { phi, block, position, value });
                    if let Some(next) = value.inst().filter(|_| self.is_step(phi, value)) {
                        self.selected[next] = Some(Selected::Postponed);
                    }
                }
            }
        }
        inputs
    }

    /// Whether `value` is `phi` plus a constant.
    fn is_step(&self, phi: InstId, value: Value) -> bool {
        let operands = self.function.operands_of(BinaryOp::Add, value);
        operands.is_some_and(|(own, step)| {
            own == Value::Inst(phi) && matches!(self.uniform(step), Value::Int(_))
        })
    }

    pub(super) fn pass_to_phis(&mut self, inputs: &mut PhiInputs) {
        let from = self.out.block;
        let mut inputs = std::mem::take(&mut inputs[from]);
        // A branch with the same target twice gives a phi the same entry twice.
        inputs.dedup();
        for PhiInput { phi, block, position, value } in inputs {
            let lane = self.lane_type(value);
            let is_scalar = self.plan.on_scalar_unit[phi];
            let operand = match lane {
                Some(Type::I1) => self.mask(value),
                None if is_scalar || !self.plan.regions.has_whole_phis(block) => {
                    self.first_lane(value)
                }
                _ => self.operand(value),
            };
            let register = match is_scalar || lane == Some(Type::I1) {
                true => self.out.sgpr(operand),
                false => self.out.vgpr(operand),
            };
            let phi = &mut self.out.function.blocks[block].insts[position];
            phi.operands.extend([register, Operand::Block(from)]);
        }
    }
}
