//! Moves values between physical registers.

use crate::backend::regalloc::parallel_copy::{Step, rotate_through, sequentialize};
use crate::mir::{Bank, Inst, Opcode, Operand, Reg, RegClass, RegFlags, RegSet};
use crate::support::source::Span;

/// The copies of single words that make up `copy`, whose registers are physical. To LLVM, a `COPY`
/// cannot go from a VGPR to an SGPR.
pub(super) fn split_copy(copy: Inst, out: &mut Vec<Inst>) {
    let [Operand::Reg(to, to_flags), Operand::Reg(from, from_flags), ..] = copy.operands[..] else {
        return out.push(copy);
    };
    match (to, from) {
        _ if to == from => {}
        (Reg::Vgpr(_), _) | (Reg::Sgpr(_), Reg::Sgpr(_)) | (Reg::SgprPair(_), Reg::SgprPair(_)) => {
            out.push(copy)
        }
        _ => out.extend(to.words().zip(from.words()).map(|(to, from)| {
            let opcode =
                if to.vgpr().is_some() { Opcode::COPY } else { Opcode::V_READFIRSTLANE_B32 };
            Inst::new(
                opcode,
                &[Operand::Reg(to, to_flags), Operand::Reg(from, from_flags)],
                copy.span,
            )
        })),
    }
}

fn word(bank: Bank, number: u8) -> Operand {
    Operand::Reg(RegClass { bank, width: 1 }.reg(number), RegFlags::RENAMABLE)
}

pub(super) fn copy(bank: Bank, to: u8, from: u8, span: Span) -> Inst {
    Inst::copy(word(bank, to), word(bank, from), span)
}

/// Performs `copies`, which name every live word of the bank, as if at once.
pub(super) fn shuffle(copies: &[(u8, u8)], bank: Bank, registers: RegSet, span: Span) -> Vec<Inst> {
    if copies.iter().all(|(to, from)| to == from) {
        return Vec::new();
    }
    // Cycles come last, when only the destinations still matter.
    let spare = (registers - copies.iter().map(|&(to, _)| to).collect()).lowest();
    let opcode = if bank == Bank::Vector { Opcode::V_XOR_B32_e32 } else { Opcode::S_XOR_B32 };
    let xor = |a, b| Inst::new(opcode, &[a, a, b].map(|number| word(bank, number)), span);
    let mut insts = Vec::new();
    for step in sequentialize(copies) {
        match (step, spare) {
            (Step::Copy { to, from }, _) => insts.push(copy(bank, to, from, span)),
            (Step::Rotate(cycle), Some(spare)) => {
                insts.extend(
                    rotate_through(&cycle, spare).map(|(to, from)| copy(bank, to, from, span)),
                );
            }
            // Three exclusive ors swap two registers without a third.
            (Step::Rotate(cycle), None) => {
                for (&a, &b) in cycle.iter().zip(&cycle[1..]) {
                    insts.extend([xor(a, b), xor(b, a), xor(a, b)]);
                }
            }
        }
    }
    insts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_permutation_works_with_or_without_a_spare_register() {
        let mut rng = fastrand::Rng::with_seed(6);
        for register_count in [8, 9].repeat(200) {
            let mut sources: Vec<u8> = (0..8).collect();
            rng.shuffle(&mut sources);
            let copies: Vec<(u8, u8)> = (0..).zip(sources.iter().copied()).collect();
            let mut values: Vec<u8> = (0..register_count).collect();
            for inst in shuffle(
                &copies,
                Bank::Vector,
                RegSet::first(register_count.into()),
                Span::default(),
            ) {
                let regs: Vec<usize> =
                    inst.regs().filter_map(|(reg, _)| reg.vgpr()).map(usize::from).collect();
                // A copy is the exclusive or of its one source.
                values[regs[0]] =
                    regs[1..].iter().fold(0, |result, &source| result ^ values[source]);
            }
            assert_eq!(values[..8], sources);
        }
    }
}
