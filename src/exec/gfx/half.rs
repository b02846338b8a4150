//! Arithmetic on integers of 16 bits, which LLVM writes for `char` and `short`. toyc does not.
//!
//! Such an instruction reads one half of each source, and leaves the other half of its destination
//! alone. A *packed* one computes both halves at once.

use super::isa::{HalfOp, Inst};
use super::registers::{Registers, active_lanes};

/// In `imm`, a bit for each source says which half it gives to the result or, from
/// [`UPPER_CHOICES`] on, to the upper half of a packed result.
pub(super) const UPPER_CHOICES: u32 = 4;
/// The result goes to the upper half of the destination.
const TO_UPPER: i32 = 1 << 3;
/// A result that does not fit saturates.
pub(super) const CLAMPS: i32 = 1 << 7;
pub(super) const SIGNED: i32 = 1 << 8;
pub(super) const PACKED: i32 = 1 << 9;

impl Registers {
    pub fn half(&mut self, op: HalfOp, inst: &Inst) {
        let [is_signed, is_packed] = [SIGNED, PACKED].map(|flag| inst.imm & flag != 0);
        let mut mask = 0;
        for lane in active_lanes(self.exec()) {
            let words = inst.src.map(|reg| self.get(lane, reg));
            let halves = |choices: i32| {
                [0, 1, 2].map(|index| {
                    let half = (words[index] >> (16 * (choices >> index & 1))) as u16;
                    if is_signed { i64::from(half as i16) } else { half.into() }
                })
            };
            let result = |choices| {
                let [least, most] = if is_signed { [-0x8000, 0x7fff] } else { [0, 0xffff] };
                let exact = compute(op, halves(choices));
                u32::from(
                    if inst.imm & CLAMPS != 0 { exact.clamp(least, most) } else { exact } as u16
                )
            };
            let old = self.get(lane, inst.dst);
            let word = match op {
                HalfOp::Compare => {
                    let [a, b, _] = halves(0);
                    mask |= u32::from(inst.holds_for(a, b)) << lane;
                    continue;
                }
                HalfOp::MadToWord => {
                    let [a, b, _] = halves(inst.imm);
                    ((a * b) as u32).wrapping_add(words[2])
                }
                _ if is_packed => result(inst.imm >> UPPER_CHOICES) << 16 | result(inst.imm),
                _ if inst.imm & TO_UPPER != 0 => result(inst.imm) << 16 | old & 0xffff,
                _ => old & !0xffff | result(inst.imm),
            };
            self.set(lane, inst.dst, word);
        }
        self.set(0, inst.mask_dst, mask);
    }
}

fn compute(op: HalfOp, [a, b, c]: [i64; 3]) -> i64 {
    match op {
        HalfOp::Add => a + b,
        HalfOp::Sub => a - b,
        HalfOp::Mul => a * b,
        HalfOp::Mad => a * b + c,
        HalfOp::Shl => b << (a & 15),
        HalfOp::Shr => b >> (a & 15),
        HalfOp::Min => a.min(b),
        HalfOp::Max => a.max(b),
        HalfOp::Min3 => a.min(b).min(c),
        HalfOp::Max3 => a.max(b).max(c),
        HalfOp::Median => a.min(b).max(a.max(b).min(c)),
        HalfOp::Compare | HalfOp::MadToWord => unreachable!("these give no half of a word"),
    }
}
