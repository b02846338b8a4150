//! Selects address arithmetic.
//!
//! A pointer is a 32-bit offset into the program's memory. A global load or store adds three
//! things: the memory's 64-bit base in two SGPRs, an unsigned VGPR, and a signed constant. As much
//! as possible goes into the constant, so that `a[i]`, `a[i + 1]` and `b[i]` share one register.
//! The rest is added in the order in which it changes, so that the first part can leave the loop.

use super::data_layout::MARGIN;
use super::{Selected, Selector};
use crate::analysis::loops::Loops;
use crate::ir::linear::Linear;
use crate::ir::{BlockId, Function, InstId, InstKind, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Opcode, Place, Reg};
use crate::support::id::SecondaryMap;

/// The constant has 24 bits. Half of its range is kept for globals that share a register.
const WINDOW: i64 = 1 << 22;

/// For each value, the depth of the innermost loop in which it changes.
pub(super) fn levels(
    function: &Function,
    loops: &Loops,
    order: &[BlockId],
) -> SecondaryMap<InstId, u32> {
    let mut levels: SecondaryMap<InstId, u32> = SecondaryMap::new();
    for &block in order.iter().filter(|&&block| loops.depth(block) > 0) {
        for (id, inst) in function.insts_of(block) {
            let mut level = 0;
            match inst.kind {
                InstKind::Phi(_) | InstKind::Load { .. } | InstKind::Call { .. } => {
                    level = loops.depth(block)
                }
                ref kind => kind.for_each_operand(|value| {
                    level = level.max(value.inst().map_or(0, |id| levels[id]))
                }),
            }
            levels[id] = level.min(loops.depth(block));
        }
    }
    levels
}

/// `base + offset`, and then the terms, all in bytes.
struct Parts {
    base: Option<Operand>,
    /// Wider than an address, so that one near 4 GiB is not mistaken for a small negative number.
    offset: i64,
    /// The part of the offset that leads to the start of the variable.
    start: i64,
    sum: Linear,
}

impl Selector<'_> {
    fn parts(&mut self, pointer: Value) -> Parts {
        let level = |value: Value| value.inst().map_or(0, |id| self.levels[id]);
        let mut sum =
            Linear::splitting(&self.program.module.types, self.function, pointer, |a, b| {
                level(a) != level(b)
            });
        sum.terms.sort_by_key(|&(value, _)| level(value));
        let (base, start) = match (sum.root, self.function.definition(sum.root)) {
            (Value::Global(id), _) => (None, self.program.data.globals[id].address.into()),
            (Value::Inst(id), Some(InstKind::Alloca(_))) => (
                Some(Reg::ARRAY_POINTER.into()),
                self.program.arrays.offsets[&(self.id, id)] as i64,
            ),
            (root, _) => (Some(self.vgpr(root)), 0),
        };
        Parts { base, offset: start + 4 * i64::from(sum.offset), start, sum }
    }

    /// Leaves `getelementptr` to its users, unless it ends a chain that is too long to take apart.
    pub(super) fn gep(&mut self, id: InstId) -> Selected {
        let root = Linear::of(&self.program.module.types, self.function, Value::Inst(id)).root;
        match self.function.definition(root) {
            Some(InstKind::Gep { .. }) => Selected::Operand(self.address_value(Value::Inst(id))),
            _ => Selected::Address,
        }
    }

    /// The address as one constant or VGPR.
    pub(super) fn address_value(&mut self, pointer: Value) -> Operand {
        let Parts { base, offset, sum, .. } = self.parts(pointer);
        match self.add_up(base, offset, &sum) {
            constant @ Imm(_) => constant,
            register => self.out.vgpr(register),
        }
    }

    /// The VGPR and the constant for a load or store, and what it touches.
    pub(super) fn split_address(&mut self, pointer: Value) -> (Operand, Operand, Place) {
        let Parts { base, offset, start, sum } = self.parts(pointer);
        // The register is unsigned, so it must not go below zero. An index may well be negative
        // before a constant is added to it, and so that constant must be small beside the margin.
        let margin = MARGIN as i64;
        let folded = match base {
            _ if sum.terms.is_empty() => {
                if (0..2 * WINDOW).contains(&offset) {
                    offset
                } else {
                    0
                }
            }
            Some(_) => start % WINDOW + centered(offset - start, margin),
            None => (start - margin) % WINDOW + centered(offset - start, margin),
        };
        let register = self.add_up(base, offset - folded, &sum);
        let place = if let Value::Global(id) = sum.root { Place::Global(id) } else { Place::Data };
        (self.out.vgpr(register), Imm(folded as i32), place)
    }

    fn add_up(&mut self, base: Option<Operand>, offset: i64, sum: &Linear) -> Operand {
        let mut total = match base {
            Some(base) if offset as i32 == 0 => base,
            Some(base) => self.out.add(Imm(offset as i32), base),
            None => Imm(offset as i32),
        };
        for &(index, factor) in &sum.terms {
            let (index, stride) = (self.operand(index), factor.wrapping_mul(4));
            total = match stride.count_ones() {
                0 => total,
                1 => self.out.long(
                    Opcode::V_LSHL_ADD_U32_e64,
                    [index, Imm(stride.trailing_zeros() as i32), total],
                ),
                _ => {
                    let scaled = self.out.multiply(index, Imm(stride));
                    self.out.add(total, scaled)
                }
            };
        }
        total
    }
}

/// The remainder that is nearest to zero.
fn centered(value: i64, modulus: i64) -> i64 {
    (value + modulus / 2).rem_euclid(modulus) - modulus / 2
}
