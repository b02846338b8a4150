//! Inserts the waits that GFX12 needs between writing a scalar register and reading it.
//!
//! ```text
//! v_cmp_lt_i32 vcc_lo, v0, v1             v_cmp_lt_i32 vcc_lo, v0, v1
//! v_cndmask_b32 v2, 0, 1, vcc_lo    =>    s_wait_alu depctr_va_vcc(0)
//!                                         v_cndmask_b32 v2, 0, 1, vcc_lo
//! ```
//!
//! | Written by      | Then read by          | Waits for |
//! |-----------------|-----------------------|-----------|
//! | the scalar unit | either unit           | `sa_sdst` |
//! | the vector unit | the vector unit (VCC) | `va_vcc`  |
//! | the vector unit | the vector unit       | `va_sdst` |
//!
//! The rule (RDNA4 ISA, 5.7) applies to a register pair once the vector unit has read it. Since a
//! caller may have, this pass assumes it of all. No write stays pending into a call or past the end
//! of its block. Running the pass again adds nothing.

use crate::mir::{Block, BlockId, Function, Inst, Opcode, Operand, Reg, RegFlags, Unit};
use crate::support::source::Span;

/// The operand of `s_wait_alu` that waits for nothing. Clearing a field waits for its counter.
const NO_WAIT: i32 = 0xff9f;
const SA_SDST: i32 = 0x0001;
const VA_VCC: i32 = 0x0002;
const VA_SDST: i32 = 0x0e00;

/// A set of SGPRs, with VCC under its hardware number.
type Sgprs = u128;
const VCC: Sgprs = Reg::Vcc.scalar_bits();

pub(crate) fn run(function: &mut Function) {
    // The call to this function has just written the return address. If there are further calls,
    // the vector unit is about to read it.
    let saves_return_address =
        !function.is_kernel && function.insts().any(|inst| inst.opcode.is_call());
    for (id, block) in &mut function.blocks {
        let is_fresh = saves_return_address && id == BlockId::ENTRY;
        let from_scalar = if is_fresh { Reg::RETURN_ADDRESS.scalar_bits() } else { 0 };
        insert_waits(block, Pending { from_scalar, from_vector: 0 });
    }
}

/// The registers whose latest write may still be under way.
struct Pending {
    from_scalar: Sgprs,
    from_vector: Sgprs,
}

impl Pending {
    /// The fields to wait for before `by_scalar` and `by_vector` are read by those units.
    fn fields(&self, by_scalar: Sgprs, by_vector: Sgprs) -> i32 {
        let field = |pending: Sgprs, field| if pending != 0 { field } else { 0 };
        field(self.from_scalar & (by_scalar | by_vector), SA_SDST)
            | field(self.from_vector & by_vector & VCC, VA_VCC)
            | field(self.from_vector & by_vector & !VCC, VA_SDST)
    }

    fn finish(&mut self, fields: i32) {
        for (field, from_scalar, from_vector) in
            [(SA_SDST, Sgprs::MAX, 0), (VA_VCC, 0, VCC), (VA_SDST, 0, !VCC)]
        {
            if fields & field != 0 {
                self.from_scalar &= !from_scalar;
                self.from_vector &= !from_vector;
            }
        }
    }

    fn wait(&mut self, fields: i32, span: Span, out: &mut Vec<Inst>) {
        if fields != 0 {
            out.push(Inst::new(Opcode::S_WAITCNT_DEPCTR, &[Operand::Imm(NO_WAIT & !fields)], span));
            self.finish(fields);
        }
    }
}

fn insert_waits(block: &mut Block, mut pending: Pending) {
    block.rewrite(|inst, out| {
        let (unit, reads) = (inst.opcode.form().unit, sgprs(inst.uses()));
        if let (Opcode::S_WAITCNT_DEPCTR, Some(&Operand::Imm(mask))) =
            (inst.opcode, inst.operands.first())
        {
            pending.finish(!mask);
        }
        if unit == Unit::Scalar {
            // The scalar unit waits for a comparison by itself.
            pending.from_vector &= !(reads & VCC);
        }
        let fields = match unit {
            _ if inst.opcode.is_call() || inst.opcode.is_terminator() => {
                pending.fields(0, Sgprs::MAX)
            }
            Unit::Scalar => pending.fields(reads, 0),
            Unit::Vector => pending.fields(0, reads),
            Unit::Memory | Unit::Pseudo => 0,
        };
        pending.wait(fields, inst.span, out);
        match unit {
            Unit::Scalar => pending.from_scalar |= sgprs(inst.defs()),
            Unit::Vector => pending.from_vector |= sgprs(inst.defs()),
            _ => {}
        }
        out.push(inst);
    });
    let span = block.end_span();
    pending.wait(pending.fields(0, Sgprs::MAX), span, &mut block.insts);
}

fn sgprs(regs: impl Iterator<Item = (Reg, RegFlags)>) -> Sgprs {
    regs.fold(0, |set, (reg, _)| set | reg.scalar_bits())
}
