//! Replaces the remaining pseudo instructions by real ones.
//!
//! ```text
//! $vgpr1 = COPY $vgpr0                    v_mov_b32 v1, v0
//! $sgpr0_sgpr1 =                    =>    s_getpc_b64 s[0:1]
//!     SI_PC_ADD_REL_OFFSET @f             ... add the distance to f ...
//! SI_RETURN                               s_setpc_b64 s[30:31]
//! ```

use crate::mir::{Function, Inst, Opcode, Operand, Reg};

pub(crate) fn run(function: &mut Function) {
    function.blocks.values_mut().for_each(|block| block.rewrite(expand));
}

pub(in crate::backend) fn expand(inst: Inst, out: &mut Vec<Inst>) {
    let mut emit = |opcode, operands: &[Operand]| out.push(inst.replaced_by(opcode, operands));
    match (inst.opcode, &inst.operands[..]) {
        (Opcode::COPY, operands) => match (operands[0].reg(), operands[1].reg()) {
            (Some(Reg::SgprPair(_)), Some(Reg::SgprPair(_))) => emit(Opcode::S_MOV_B64, operands),
            (Some(to @ (Reg::SgprPair(_) | Reg::VgprTuple(..))), Some(from)) => {
                // If the two overlap, a word must be read before it is overwritten.
                let mut words = Vec::from_iter(to.words().zip(from.words()));
                if words.first().map(|word| word.0) == words.last().map(|word| word.1) {
                    words.reverse();
                }
                words
                    .into_iter()
                    .for_each(|(to, from)| expand(Inst::copy(to, from, inst.span), out));
            }
            (Some(Reg::Sgpr(_)), Some(Reg::Vgpr(_))) => emit(Opcode::V_READFIRSTLANE_B32, operands),
            (Some(Reg::Sgpr(_)), _) => emit(Opcode::S_MOV_B32, operands),
            _ => emit(Opcode::V_MOV_B32_e32, operands),
        },
        (Opcode::V_MOV_B64_PSEUDO, &[Operand::Reg(pair, _), Operand::WideImm(words), ..]) => {
            for (reg, word) in pair.words().zip(words) {
                emit(Opcode::V_MOV_B32_e32, &[reg.into(), Operand::Imm(word)]);
            }
        }
        (Opcode::SI_RETURN, uses) => {
            let result =
                uses.iter().copied().filter(|operand| operand.reg() != Some(Reg::RETURN_ADDRESS));
            let operands: Vec<Operand> =
                [Reg::RETURN_ADDRESS.into()].into_iter().chain(result).collect();
            emit(Opcode::S_SETPC_B64_return, &operands);
        }
        (
            Opcode::SI_PC_ADD_REL_OFFSET,
            &[Operand::Reg(pair, _), low_distance, high_distance, ..],
        ) => {
            let [low, high] = pair.halves().map(Operand::from);
            emit(Opcode::S_GETPC_B64, &[pair.into()]);
            // GFX12 gives the 48-bit program counter zero-extended, and addresses are signed.
            emit(Opcode::S_SEXT_I32_I16, &[high, high]);
            emit(Opcode::S_ADD_U32, &[low, low, low_distance]);
            emit(Opcode::S_ADDC_U32, &[high, high, high_distance]);
        }
        _ => out.push(inst),
    }
}
