//! Moves values between physical registers.

use super::parallel_copy::{Step, rotate_through, sequentialize};
use crate::mir::{Inst, Opcode, Operand, Reg, RegFlags, VgprSet};
use crate::support::source::Span;

fn renamable(vgpr: u8) -> Operand {
    Operand::Reg(Reg::Vgpr(vgpr), RegFlags::RENAMABLE)
}

pub(super) fn copy(to: u8, from: u8, span: Span) -> Inst {
    Inst::copy(renamable(to), renamable(from), span)
}

/// Performs `copies`, which name every live value, as if at once.
pub(super) fn shuffle(copies: &[(u8, u8)], registers: VgprSet, span: Span) -> Vec<Inst> {
    if copies.iter().all(|(to, from)| to == from) {
        return Vec::new();
    }
    // Cycles come last, when only the destinations still matter.
    let spare = (registers - copies.iter().map(|&(to, _)| to).collect()).lowest();
    let xor = |a, b| Inst::new(Opcode::V_XOR_B32_e32, &[a, a, b].map(renamable), span);
    let mut insts = Vec::new();
    for step in sequentialize(copies) {
        match (step, spare) {
            (Step::Copy { to, from }, _) => insts.push(copy(to, from, span)),
            (Step::Rotate(cycle), Some(spare)) => {
                insts.extend(rotate_through(&cycle, spare).map(|(to, from)| copy(to, from, span)));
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
            for inst in shuffle(&copies, VgprSet::first(register_count.into()), Span::default()) {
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
