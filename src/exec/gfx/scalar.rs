//! The scalar unit, which computes once for the whole wave.

use super::isa::{Inst, ScalarOp};
use super::registers::{EXEC, Registers};

impl Registers {
    /// `address` gives the instruction's own.
    #[inline(always)]
    pub fn scalar(&mut self, op: ScalarOp, inst: &Inst, address: impl Fn() -> u64) {
        let (a, b) = (self.get(0, inst.src[0]), self.get(0, inst.src[1]));
        let signed = |(value, overflowed): (i32, bool)| (value as u32, overflowed);
        let logical = |value: u32| (value, value != 0);
        let (result, scc) = match op {
            ScalarOp::Mov => (a, self.scc),
            ScalarOp::Sext16 => (a as i16 as u32, self.scc),
            ScalarOp::AddI32 => signed((a as i32).overflowing_add(b as i32)),
            ScalarOp::SubI32 => signed((a as i32).overflowing_sub(b as i32)),
            ScalarOp::AddU32 => a.overflowing_add(b),
            ScalarOp::AddCarry => a.carrying_add(b, self.scc),
            ScalarOp::Mul => (a.wrapping_mul(b), self.scc),
            ScalarOp::And => logical(a & b),
            ScalarOp::Or => logical(a | b),
            ScalarOp::Xor => logical(a ^ b),
            ScalarOp::Cselect => (if self.scc { a } else { b }, self.scc),
            ScalarOp::CmpI32 => (0, inst.holds_for(a as i32, b as i32)),
            ScalarOp::CmpU32 => (0, inst.holds_for(a, b)),
            ScalarOp::AndSaveExec => self.replace_exec(a & self.exec()),
            ScalarOp::OrSaveExec => self.replace_exec(a | self.exec()),
            ScalarOp::Mov64 => return self.set_scalar_pair(inst.dst, self.pair(0, inst.src[0])),
            ScalarOp::GetPc => return self.set_scalar_pair(inst.dst, address() + 4),
        };
        self.set(0, inst.dst, result);
        self.scc = scc;
    }

    fn replace_exec(&mut self, new: u32) -> (u32, bool) {
        let old = self.exec();
        self.set(0, EXEC, new);
        (old, new != 0)
    }
}
