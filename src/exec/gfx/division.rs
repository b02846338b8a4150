//! Notices an integer division by zero, though the machine has no instruction that divides.
//!
//! A division of 32 bits starts with the divisor's reciprocal, by `v_rcp_iflag_f32`. That is the
//! instruction at which the hardware can raise an exception. But the optimiser may compute the
//! reciprocal before a loop that then never divides, so the simulator only takes note of the source
//! line. The division ends with `min(remainder, remainder - divisor)`, which stays in its place. If
//! those two are equal on such a line, the program has divided by zero.
//!
//! A division of 64 bits divides a `double` that is just under 1 by the divisor. That never moves.

use super::isa::{DoubleOp, Inst, Op, ScalarOp, VectorOp};
use super::machine::{Machine, Stop, fault};
use super::registers::active_lanes;
use crate::exec::fault::DIVISION_BY_ZERO;
use crate::runtime::LONG_DIVISION_NUMERATOR;

/// Whether `op` may be part of a division by zero, in a lane where its sources are `a` and `b`.
#[inline(always)]
pub(super) fn is_suspect(op: VectorOp, a: u32, b: u32) -> bool {
    op == VectorOp::RcpOfInteger && a == 0 || op == VectorOp::MinU32 && a == b
}

impl Machine<'_> {
    pub fn check_division(&mut self, inst: &Inst) -> Result<(), Stop> {
        let (regs, [a, b, c]) = (&self.regs, inst.src);
        let is_zero = |lane| match inst.op {
            Op::Vector(op) => is_suspect(op, regs.get(lane, a), regs.get(lane, b)),
            Op::Scalar(ScalarOp::MinU32) => regs.get(0, a) == regs.get(0, b),
            Op::Double(DoubleOp::DivFixup) => {
                regs.pair(lane, b) == 0 && regs.pair(lane, c) == LONG_DIVISION_NUMERATOR.to_bits()
            }
            _ => false,
        };
        if !self.checks || !active_lanes(regs.exec()).any(is_zero) {
            return Ok(());
        }
        let line = self.program.origins[self.pc].source_line;
        match inst.op {
            Op::Vector(VectorOp::RcpOfInteger) => _ = self.lines_with_zero_divisor.insert(line),
            Op::Vector(_) | Op::Scalar(_) if !self.lines_with_zero_divisor.contains(&line) => {}
            _ => return Err(fault(DIVISION_BY_ZERO.into())),
        }
        Ok(())
    }
}
