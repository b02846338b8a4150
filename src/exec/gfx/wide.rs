//! Arithmetic on 64 bits, which LLVM uses for addresses and for `long`.

use super::isa::{Inst, WideOp};
use super::registers::{Registers, SCC, active_lanes, is_vgpr};

impl Registers {
    pub fn wide(&mut self, op: WideOp, inst: &Inst) {
        if matches!(op, WideOp::CmpI64 | WideOp::CmpU64) {
            let holds = |&lane: &usize| {
                let (a, b) = (self.pair(lane, inst.src[0]), self.pair(lane, inst.src[1]));
                match op {
                    WideOp::CmpI64 => inst.holds_for(a as i64, b as i64),
                    _ => inst.holds_for(a, b),
                }
            };
            let mask = active_lanes(self.exec()).filter(holds).map(|lane| 1 << lane).sum();
            return self.set(0, inst.mask_dst, mask);
        }
        if !is_vgpr(inst.dst) {
            let (result, _) = self.compute_wide(op, inst.src, 0);
            if op.sets_scc() {
                self.set(0, SCC, (result != 0).into());
            }
            use WideOp::{BitIsClear, BitIsSet, Clz, CountOnes, Ctz};
            return match op {
                CountOnes | Ctz | Clz | BitIsClear | BitIsSet => {
                    self.set(0, inst.dst, result as u32)
                }
                _ => self.set_scalar_pair(inst.dst, result),
            };
        }
        // The vector unit's shifts have their count first.
        let ([a, b, c], mut carries) = (inst.src, 0);
        for lane in active_lanes(self.exec()) {
            let (result, carry) = self.compute_wide(op, [b, a, c], lane);
            self.set(lane, inst.dst, result as u32);
            self.set(lane, inst.dst + 1, (result >> 32) as u32);
            carries |= u32::from(carry) << lane;
        }
        self.set(0, inst.mask_dst, carries);
    }

    fn compute_wide(&self, op: WideOp, sources: [u32; 3], lane: usize) -> (u64, bool) {
        let (word, pair) = (
            |index: usize| self.get(lane, sources[index]),
            |index: usize| self.pair(lane, sources[index]),
        );
        let result = match op {
            WideOp::Mov => pair(0),
            WideOp::Select => pair(usize::from(self.get(0, SCC) == 0)),
            WideOp::Add => pair(0).wrapping_add(pair(1)),
            WideOp::Sub => pair(0).wrapping_sub(pair(1)),
            WideOp::Mul => pair(0).wrapping_mul(pair(1)),
            WideOp::Or => pair(0) | pair(1),
            WideOp::And => pair(0) & pair(1),
            WideOp::Xor => pair(0) ^ pair(1),
            WideOp::CmpI64 | WideOp::CmpU64 => unreachable!("a comparison has no wide result"),
            WideOp::Nand => !(pair(0) & pair(1)),
            WideOp::Nor => !(pair(0) | pair(1)),
            WideOp::Xnor => !(pair(0) ^ pair(1)),
            WideOp::AndNot => pair(0) & !pair(1),
            WideOp::OrNot => pair(0) | !pair(1),
            WideOp::Reverse => pair(0).reverse_bits(),
            WideOp::CountOnes => pair(0).count_ones().into(),
            WideOp::Ctz | WideOp::Clz if pair(0) == 0 => u64::MAX,
            WideOp::Ctz => pair(0).trailing_zeros().into(),
            WideOp::Clz => pair(0).leading_zeros().into(),
            WideOp::BitIsSet => pair(0).wrapping_shr(word(1)) & 1,
            WideOp::BitIsClear => !pair(0).wrapping_shr(word(1)) & 1,
            WideOp::BfeI64 | WideOp::BfeU64 => match 64 - (word(1) >> 16 & 0x7f).min(64) {
                64 => 0,
                spare if op == WideOp::BfeU64 => pair(0).wrapping_shr(word(1)) << spare >> spare,
                spare => ((pair(0) as i64).wrapping_shr(word(1)) << spare >> spare) as u64,
            },
            WideOp::Not => !pair(0),
            WideOp::Shl => pair(0).wrapping_shl(word(1)),
            WideOp::Lshr => pair(0).wrapping_shr(word(1)),
            WideOp::Ashr => (pair(0) as i64).wrapping_shr(word(1)) as u64,
            WideOp::MadU32 => {
                return (u64::from(word(0)) * u64::from(word(1))).overflowing_add(pair(2));
            }
            WideOp::MadI32 => {
                let sum = i128::from(word(0) as i32) * i128::from(word(1) as i32)
                    + i128::from(pair(2) as i64);
                return (sum as u64, sum < 0);
            }
        };
        (result, false)
    }
}
