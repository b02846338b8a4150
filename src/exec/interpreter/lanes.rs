//! Runs the steps of vector code that no scalar operation covers.

use super::cell::Cell;
use super::code::{LaneOp, Reg};
use super::memory::Memory;
use super::trap::{Trap, Use};
use crate::ir::ReduceOp;

#[inline(never)]
pub(super) fn run(op: &LaneOp, regs: &mut [Cell], memory: &mut Memory) -> Result<(), Trap> {
    let get = |reg: Reg| regs[reg as usize];
    let (to, result) = match *op {
        LaneOp::Load { is_on, .. } | LaneOp::Store { is_on, .. }
            if Use::Mask.check(get(is_on), memory.checks)? == 0 =>
        {
            return Ok(());
        }
        LaneOp::Load { size, to, address, .. } => (to, memory.load(get(address), size)?),
        LaneOp::Store { size, value, address, .. } => {
            return memory.store(get(address), size, get(value));
        }
        LaneOp::Move { to, from, index, lane } => match get(index) {
            unset if unset.is_unset() && memory.checks => (to, unset),
            index if index.bits == u64::from(lane) => (to, get(from)),
            _ => return Ok(()),
        },
        LaneOp::Logic { to, lhs, rhs, decisive } => {
            let (a, b) = (get(lhs), get(rhs));
            let decides = |cell: &Cell| !cell.is_unset() && cell.bits == u64::from(decisive);
            let bits = if decisive { a.bits | b.bits } else { a.bits & b.bits };
            (to, [a, b].into_iter().find(decides).unwrap_or(a.with(b, bits)))
        }
        LaneOp::Combine(op, to, a, b) => (
            to,
            get(a).with(get(b), combine(op, get(a).bits as i32, get(b).bits as i32) as u32 as u64),
        ),
        LaneOp::CheckDivisor(reg) => return Use::Divisor.check(get(reg), memory.checks).map(drop),
        LaneOp::Freeze(to, from) if get(from).is_unset() => (to, Cell::number(get(from).bits)),
        LaneOp::Freeze(to, from) => (to, get(from)),
        LaneOp::Math(op, ty, to, from) => {
            (to, get(from).with(get(from), op.apply(ty, get(from).bits)))
        }
        LaneOp::TrailingZeros(to, from) => {
            (to, Cell { bits: (get(from).bits as u32).trailing_zeros().into(), ..get(from) })
        }
    };
    regs[to as usize] = result;
    Ok(())
}

fn combine(op: ReduceOp, a: i32, b: i32) -> i32 {
    match op {
        ReduceOp::Add => a.wrapping_add(b),
        ReduceOp::Mul => a.wrapping_mul(b),
        ReduceOp::And => a & b,
        ReduceOp::Or => a | b,
        ReduceOp::Xor => a ^ b,
        ReduceOp::SMin => a.min(b),
        ReduceOp::SMax => a.max(b),
    }
}
