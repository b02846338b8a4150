//! The vector unit, which computes in each lane that EXEC enables.

use std::hint::select_unpredictable;

use super::float;
use super::isa::{Inst, Op, VectorOp};
use super::registers::{LANES, M0, Reg, Registers, active_lanes, is_vgpr};
use super::shuffle::Shuffle;

impl Registers {
    /// An inactive lane keeps its registers, and its bit in a mask is zero.
    pub fn vector(&mut self, op: VectorOp, inst: &Inst) {
        let mut mask = 0;
        for lane in active_lanes(self.exec()) {
            let (result, bit) = compute(op, inst, lane, |index| self.get(lane, inst.source(index)));
            self.set(lane, inst.dst, result);
            mask |= u32::from(bit) << lane;
        }
        self.set(0, inst.mask_dst, mask);
    }

    /// The same, with the first source fetched from other lanes.
    pub fn shuffled(&mut self, op: VectorOp, inst: &Inst, shuffle: &Shuffle) {
        let first = std::array::from_fn(|lane| self.get(lane, inst.src[0]));
        let (fetched, lanes) = shuffle.apply(&first, self.exec());
        for lane in active_lanes(lanes) {
            let source =
                |index| if index == 0 { fetched[lane] } else { self.get(lane, inst.source(index)) };
            self.set(lane, inst.dst, compute(op, inst, lane, source).0);
        }
    }

    pub fn permute(&mut self, inst: &Inst, crosses: bool) {
        let [low, high] = [1, 2].map(|index| u64::from(self.get(0, inst.src[index])));
        let shuffle = Shuffle::of_permlane(high << 32 | low, crosses, inst.imm);
        self.shuffled(VectorOp::Mov, inst, &shuffle);
    }

    /// Returns `None` if the index leads beyond the registers.
    pub fn move_indexed(&mut self, inst: &Inst) -> Option<()> {
        let indexed = |reg: Reg| reg.checked_add(self.get(0, M0)).filter(|&reg| is_vgpr(reg));
        let (to, from) = if inst.op == Op::MoveToIndexed {
            (indexed(inst.dst)?, inst.src[0])
        } else {
            (inst.dst, indexed(inst.src[0])?)
        };
        active_lanes(self.exec()).for_each(|lane| self.set(lane, to, self.get(lane, from)));
        Some(())
    }

    pub fn swap(&mut self, inst: &Inst) {
        for lane in active_lanes(self.exec()) {
            let [first, second] = [inst.dst, inst.src[0]].map(|reg| self.get(lane, reg));
            self.set(lane, inst.dst, second);
            self.set(lane, inst.src[0], first);
        }
    }

    /// These ignore EXEC, except to find its first lane.
    #[inline(always)]
    pub fn move_across_lanes(&mut self, inst: &Inst) {
        let chosen = self.get(0, inst.src[1]) as usize % LANES;
        let (from, to) = match inst.op {
            Op::ReadFirstLane => (self.exec().trailing_zeros() as usize % LANES, 0),
            Op::ReadLane => (chosen, 0),
            _ => (0, chosen),
        };
        self.set(to, inst.dst, self.get(from, inst.src[0]));
    }
}

/// One lane's result, and its bit for the instruction's mask. `source` reads that lane's
/// operands, as [`Inst::source`] numbers them.
///
/// The fast paths give a constant `op`, so that inlining leaves one arm. A build without
/// optimisation would keep all arms in each copy, and need megabytes of stack for them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn compute(
    op: VectorOp,
    inst: &Inst,
    lane: usize,
    source: impl Fn(usize) -> u32,
) -> (u32, bool) {
    let (a, b) = (source(0), source(1));
    let bit_of = |mask: u32| mask & 1 << lane != 0;
    let f = |index: usize| {
        let sign_bit = |modifiers: u8| u32::from(modifiers >> index) << 31;
        f32::from_bits(source(index) & !sign_bit(inst.abs) ^ sign_bit(inst.neg))
    };
    let signed = |index: usize| source(index) as i32;
    let result = match op {
        VectorOp::Mov => a,
        VectorOp::Add => a.wrapping_add(b),
        VectorOp::Sub => a.wrapping_sub(b),
        VectorOp::SubRev => b.wrapping_sub(a),
        VectorOp::MinI32 => (a as i32).min(b as i32) as u32,
        VectorOp::MaxI32 => (a as i32).max(b as i32) as u32,
        VectorOp::And => a & b,
        VectorOp::Or => a | b,
        VectorOp::Xor => a ^ b,
        VectorOp::Shl => b.wrapping_shl(a),
        VectorOp::Lshr => b.wrapping_shr(a),
        VectorOp::Ashr => (b as i32).wrapping_shr(a) as u32,
        VectorOp::MulLo => a.wrapping_mul(b),
        VectorOp::MulHiU32 => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        VectorOp::MulHiI32 => ((i64::from(a as i32) * i64::from(b as i32)) >> 32) as u32,
        VectorOp::ShlAdd => a.wrapping_shl(b).wrapping_add(source(2)),
        VectorOp::MinU32 => a.min(b),
        VectorOp::MaxU32 => a.max(b),
        VectorOp::Not => !a,
        VectorOp::Reverse => a.reverse_bits(),
        VectorOp::Add3 => a.wrapping_add(b).wrapping_add(source(2)),
        VectorOp::AddShl => a.wrapping_add(b).wrapping_shl(source(2)),
        VectorOp::XorAdd => (a ^ b).wrapping_add(source(2)),
        VectorOp::ShlOr => a.wrapping_shl(b) | source(2),
        VectorOp::AndOr => a & b | source(2),
        VectorOp::Or3 => a | b | source(2),
        VectorOp::Xor3 => a ^ b ^ source(2),
        VectorOp::BfeU32 => field(a, b, source(2) % 32, false),
        VectorOp::BfeI32 => field(a, b, source(2) % 32, true),
        VectorOp::MadI24 => {
            field(a, 0, 24, true).wrapping_mul(field(b, 0, 24, true)).wrapping_add(source(2))
        }
        VectorOp::MadU24 => {
            field(a, 0, 24, false).wrapping_mul(field(b, 0, 24, false)).wrapping_add(source(2))
        }
        VectorOp::Trunc => f(0).trunc().to_bits(),
        VectorOp::Floor => f(0).floor().to_bits(),
        VectorOp::Ceil => f(0).ceil().to_bits(),
        VectorOp::RoundEven => f(0).round_ties_even().to_bits(),
        VectorOp::MinF32 => float::minimum(f(0), f(1)).to_bits(),
        VectorOp::MaxF32 => float::maximum(f(0), f(1)).to_bits(),
        VectorOp::Min3 => signed(0).min(signed(1)).min(signed(2)) as u32,
        VectorOp::Median => median(signed(0), signed(1), signed(2)) as u32,
        VectorOp::Max3 => signed(0).max(signed(1)).max(signed(2)) as u32,
        VectorOp::Min3U32 => a.min(b).min(source(2)),
        VectorOp::MedianU32 => median(a, b, source(2)),
        VectorOp::Max3U32 => a.max(b).max(source(2)),
        VectorOp::MaxMinI32 => signed(0).max(signed(1)).min(signed(2)) as u32,
        VectorOp::MinMaxI32 => signed(0).min(signed(1)).max(signed(2)) as u32,
        VectorOp::MaxMinU32 => a.max(b).min(source(2)),
        VectorOp::MinMaxU32 => a.min(b).max(source(2)),
        VectorOp::Min3F32 => float::minimum(float::minimum(f(0), f(1)), f(2)).to_bits(),
        VectorOp::Max3F32 => float::maximum(float::maximum(f(0), f(1)), f(2)).to_bits(),
        VectorOp::MaxMinF32 => float::minimum(float::maximum(f(0), f(1)), f(2)).to_bits(),
        VectorOp::MinMaxF32 => float::maximum(float::minimum(f(0), f(1)), f(2)).to_bits(),
        VectorOp::Sad => a.abs_diff(b).wrapping_add(source(2)),
        VectorOp::AddSatU32 => a.saturating_add(b),
        VectorOp::SubSatU32 => a.saturating_sub(b),
        VectorOp::AddSatI32 => signed(0).saturating_add(signed(1)) as u32,
        VectorOp::SubSatI32 => signed(0).saturating_sub(signed(1)) as u32,
        VectorOp::AlignBit => (joined(a, b) >> (source(2) % 32)) as u32,
        VectorOp::AlignByte => (joined(a, b) >> (source(2) % 4 * 8)) as u32,
        VectorOp::PickBytes => {
            u32::from_le_bytes(source(2).to_le_bytes().map(|choice| pick(joined(a, b), choice)))
        }
        VectorOp::Cls if a == 0 || a == u32::MAX => u32::MAX,
        VectorOp::Cls => a.leading_zeros().max(a.leading_ones()),
        VectorOp::CvtF32Byte => f32::from((a >> (8 * inst.imm)) as u8).to_bits(),
        VectorOp::Ldexp => libm::ldexpf(f(0), b as i32).to_bits(),
        VectorOp::Sqrt => float::flush_denormal(f(0)).sqrt().to_bits(),
        VectorOp::Rsq => float::reciprocal(float::flush_denormal(f(0)).sqrt()).to_bits(),
        VectorOp::Class => {
            let (value, is_quiet) = (f(0), a >> 22 & 1 == 1);
            return (
                0,
                float::is_in_class(value.classify(), value.is_sign_negative(), is_quiet, b),
            );
        }
        VectorOp::Xnor => !(a ^ b),
        VectorOp::Ctz | VectorOp::Clz if a == 0 => u32::MAX,
        VectorOp::Ctz => a.trailing_zeros(),
        VectorOp::Clz => a.leading_zeros(),
        VectorOp::CountOnes => a.count_ones().wrapping_add(b),
        VectorOp::Bfm => (1u32.wrapping_shl(a) - 1).wrapping_shl(b),
        VectorOp::Bfi => a & b | !a & source(2),
        VectorOp::MulHiI24 => {
            let [a, b] = [a, b].map(|factor| i64::from(field(factor, 0, 24, true) as i32));
            ((a * b) >> 32) as u32
        }
        VectorOp::MulHiU24 => ((u64::from(a & 0xff_ffff) * u64::from(b & 0xff_ffff)) >> 32) as u32,
        // It counts among lanes 32 to 63, which this wave does not have.
        VectorOp::MbcntHi => b,
        VectorOp::SubBorrow => return a.borrowing_sub(b, bit_of(source(2))),
        VectorOp::SubRevBorrow => return b.borrowing_sub(a, bit_of(source(2))),
        VectorOp::AddCarry => return a.carrying_add(b, bit_of(source(2))),
        VectorOp::CndMask => select_unpredictable(bit_of(source(2)), f(1), f(0)).to_bits(),
        VectorOp::MbcntLo => (a & ((1 << lane) - 1)).count_ones().wrapping_add(b),
        VectorOp::CmpI32 => return (0, inst.holds_for(a as i32, b as i32)),
        VectorOp::CmpU32 => return (0, inst.holds_for(a, b)),
        VectorOp::CmpF32 => return (0, inst.holds_for(f(0), f(1))),
        VectorOp::AddF32 => (f(0) + f(1)).to_bits(),
        VectorOp::SubF32 => (f(0) - f(1)).to_bits(),
        VectorOp::SubRevF32 => (f(1) - f(0)).to_bits(),
        VectorOp::MulF32 => (f(0) * f(1)).to_bits(),
        VectorOp::Fma => f(0).mul_add(f(1), f(2)).to_bits(),
        VectorOp::Rcp | VectorOp::RcpOfInteger => float::reciprocal(f(0)).to_bits(),
        VectorOp::DivScale => {
            let (scaled, must_rescale) = float::div_scale(f(0), f(1), f(2));
            return (scaled.to_bits(), must_rescale);
        }
        VectorOp::DivFmas => float::div_fmas(f(0), f(1), f(2), bit_of(source(3))).to_bits(),
        VectorOp::DivFixup => float::div_fixup(f(0), f(1), f(2)).to_bits(),
        VectorOp::CvtF32I32 => (a as i32 as f32).to_bits(),
        VectorOp::CvtF32U32 => (a as f32).to_bits(),
        VectorOp::CvtI32F32 => float::to_signed(f(0)) as u32,
        VectorOp::CvtU32F32 => float::to_unsigned(f(0)),
    };
    (result, false)
}

#[inline(always)]
fn joined(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// A byte of `v_perm_b32`: one of `bytes`, the sign of one of its four halves, or a constant.
fn pick(bytes: u64, choice: u8) -> u8 {
    match choice {
        0..8 => bytes.to_le_bytes()[usize::from(choice)],
        8..12 => (bytes.to_le_bytes()[usize::from(2 * choice - 15)] as i8 >> 7) as u8,
        12 => 0,
        _ => 0xff,
    }
}

#[inline(always)]
fn median<T: Ord + Copy>(a: T, b: T, c: T) -> T {
    a.min(b).max(a.max(b).min(c))
}

/// `width` bits of `value`, from bit `start` up.
#[inline(always)]
pub(super) fn field(value: u32, start: u32, width: u32, is_signed: bool) -> u32 {
    let spare = 32 - width;
    let bits = match is_signed {
        true => (value as i32).wrapping_shr(start).wrapping_shl(spare).wrapping_shr(spare) as u32,
        false => value.wrapping_shr(start) & u32::MAX.wrapping_shr(spare),
    };
    select_unpredictable(width == 0, 0, bits)
}
