//! Appends machine instructions, and bends operands to the encodings' rules.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir;
use crate::mir::{Block, BlockId, Function, Inst, Opcode, Operand, Reg};
use crate::support::source::Span;

pub(super) struct Builder {
    pub function: Function,
    pub block: BlockId,
    pub span: Span,
    /// Constants and scalar registers that have been copied to a VGPR, and in which block.
    copies: FxHashMap<Operand, (BlockId, Operand)>,
    /// The comparison whose result is in VCC.
    in_vcc: Option<(BlockId, Opcode, [Operand; 2])>,
}

impl Builder {
    /// Starts with an empty block for each block of `function`, under the same id.
    pub fn new(function: &ir::Function) -> Builder {
        let blocks = function.blocks.keys().map(|_| Block::default()).collect();
        Builder {
            function: Function { name: function.name.clone(), blocks, ..Function::default() },
            block: BlockId::ENTRY,
            span: function.span,
            copies: FxHashMap::default(),
            in_vcc: None,
        }
    }

    pub fn push(&mut self, inst: Inst) {
        if inst.opcode.is_call() || inst.defs().any(|(reg, _)| reg == Reg::Vcc) {
            self.in_vcc = None;
        }
        self.function.blocks[self.block].insts.push(inst);
    }

    pub fn emit(&mut self, opcode: Opcode, operands: &[Operand]) {
        self.push(Inst::new(opcode, operands, self.span));
    }

    /// Emits an instruction whose first operand is a new register, and returns that.
    pub fn compute(&mut self, opcode: Opcode, rest: &[Operand]) -> Operand {
        let result = self.function.new_virt_reg().into();
        let operands: SmallVec<[Operand; 6]> =
            [result].into_iter().chain(rest.iter().copied()).collect();
        self.emit(opcode, &operands);
        result
    }

    pub fn last_inst(&mut self) -> &mut Inst {
        self.function.blocks[self.block].insts.last_mut().expect("an instruction was just emitted")
    }

    /// Puts `operand` in a VGPR, unless it is in one.
    pub fn vgpr(&mut self, operand: Operand) -> Operand {
        if operand.is_vgpr() {
            return operand;
        }
        if let Some(&(block, copy)) = self.copies.get(&operand)
            && block == self.block
        {
            return copy;
        }
        let copy = self.compute(Opcode::V_MOV_B32_e32, &[operand]);
        self.copies.insert(operand, (self.block, copy));
        copy
    }

    /// A two-source instruction in the short encoding, whose second source must be a VGPR.
    pub fn short(&mut self, opcode: Opcode, first: Operand, second: Operand) -> Operand {
        let (opcode, [first, second]) = self.order_sources(opcode, first, second);
        self.compute(opcode, &[first, second])
    }

    /// Sets VCC to the result of a comparison, which has the same rule.
    pub fn compare(&mut self, opcode: Opcode, first: Operand, second: Operand) {
        let (opcode, sources) = self.order_sources(opcode, first, second);
        let comparison = Some((self.block, opcode, sources));
        if self.in_vcc != comparison {
            self.emit(opcode, &sources);
            self.in_vcc = comparison;
        }
    }

    fn order_sources(
        &mut self,
        opcode: Opcode,
        first: Operand,
        second: Operand,
    ) -> (Opcode, [Operand; 2]) {
        match swapped(opcode) {
            Some(swapped) if first.is_vgpr() && !second.is_vgpr() => (swapped, [second, first]),
            _ => (opcode, [first, self.vgpr(second)]),
        }
    }

    /// An instruction in the long encoding, which takes constants anywhere but has room for only
    /// one literal.
    pub fn long<const N: usize>(&mut self, opcode: Opcode, sources: [Operand; N]) -> Operand {
        let mut literal = None;
        let sources = sources.map(|source| {
            let fits = !source.is_literal() || *literal.get_or_insert(source) == source;
            if fits { source } else { self.vgpr(source) }
        });
        self.compute(opcode, &sources)
    }

    /// `if_true` where VCC is set, else `if_false`.
    pub fn select(&mut self, if_true: Operand, if_false: Operand) -> Operand {
        self.long(Opcode::V_CNDMASK_B32_e64, [if_false, if_true, Reg::Vcc.into()])
    }

    pub fn add(&mut self, a: Operand, b: Operand) -> Operand {
        self.short(Opcode::V_ADD_U32_e32, a, b)
    }

    pub fn sub(&mut self, a: Operand, b: Operand) -> Operand {
        self.short(Opcode::V_SUB_U32_e32, a, b)
    }

    pub fn xor(&mut self, a: Operand, b: Operand) -> Operand {
        self.short(Opcode::V_XOR_B32_e32, a, b)
    }

    /// The shift opcodes are "reversed": the count comes first.
    pub fn shift(&mut self, opcode: Opcode, value: Operand, count: u32) -> Operand {
        if count == 0 { value } else { self.short(opcode, Operand::Imm(count as i32), value) }
    }

    pub fn multiply(&mut self, a: Operand, b: Operand) -> Operand {
        match (a, b) {
            (value, Operand::Imm(factor)) | (Operand::Imm(factor), value)
                if factor.count_ones() == 1 =>
            {
                self.shift(Opcode::V_LSHLREV_B32_e32, value, factor.trailing_zeros())
            }
            // As many instructions, but the result comes sooner.
            (value, Operand::Imm(factor @ 3..)) if (factor - 1).count_ones() == 1 => self.long(
                Opcode::V_LSHL_ADD_U32_e64,
                [value, Operand::Imm(factor.ilog2() as i32), value],
            ),
            _ => self.long(Opcode::V_MUL_LO_U32_e64, [a, b]),
        }
    }
}

/// The opcode that gives the same result with its sources swapped.
fn swapped(opcode: Opcode) -> Option<Opcode> {
    use Opcode::*;
    Some(match opcode {
        V_ADD_U32_e32 | V_MIN_I32_e32 | V_MAX_I32_e32 | V_AND_B32_e32 | V_OR_B32_e32
        | V_XOR_B32_e32 | V_ADD_F32_e32 | V_MUL_F32_e32 => opcode,
        V_CMP_EQ_U32_e32 | V_CMP_NE_U32_e32 | V_CMP_EQ_F32_e32 | V_CMP_NEQ_F32_e32 => opcode,
        V_CMP_LG_F32_e32 | V_CMP_O_F32_e32 => opcode,
        V_SUB_U32_e32 => V_SUBREV_U32_e32,
        V_SUB_F32_e32 => V_SUBREV_F32_e32,
        V_CMP_LT_I32_e32 => V_CMP_GT_I32_e32,
        V_CMP_LE_I32_e32 => V_CMP_GE_I32_e32,
        V_CMP_GT_I32_e32 => V_CMP_LT_I32_e32,
        V_CMP_GE_I32_e32 => V_CMP_LE_I32_e32,
        V_CMP_LT_F32_e32 => V_CMP_GT_F32_e32,
        V_CMP_LE_F32_e32 => V_CMP_GE_F32_e32,
        V_CMP_GT_F32_e32 => V_CMP_LT_F32_e32,
        V_CMP_GE_F32_e32 => V_CMP_LE_F32_e32,
        _ => return None,
    })
}
