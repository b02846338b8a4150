//! Selects address arithmetic.
//!
//! A pointer is a 32-bit offset into the program's memory. A global load or store adds three
//! things: the memory's 64-bit base in two SGPRs, an unsigned VGPR, and a signed constant. As much
//! as possible goes into the constant, so that `a[i]`, `a[i + 1]` and `b[i]` share one register.
//! The rest is added in the order in which it changes, so that the first part can leave the loop.

use super::Selector;
use super::data_layout::MARGIN;
use crate::ir::{InstId, InstKind, Value};
use crate::ir_analysis::linear::Linear;
use crate::mir::Operand::{self, Imm};
use crate::mir::{Opcode, Place, Reg};

/// The constant has 24 bits. Half of its range is kept for globals that share a register.
const WINDOW: i64 = 1 << 22;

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
        let level = |value: Value| value.inst().map_or(0, |id| self.plan.levels[id]);
        let mut sum = Linear::splitting(
            &self.module.types,
            self.function,
            pointer,
            |a, b| level(a) != level(b),
            |_| false,
        );
        sum.terms.sort_by_key(|&(value, _)| (level(value), self.lane_type(value).is_some()));
        let (base, start) = match (sum.root, self.function.definition(sum.root)) {
            (Value::Global(id), _) => (None, self.data.globals[id].address.into()),
            (Value::Inst(id), Some(InstKind::Alloca(..))) => {
                (Some(Reg::ARRAY_POINTER.into()), self.arrays.offsets[&(self.id, id)] as i64)
            }
            (root, _) => (Some(self.operand(root)), 0),
        };
        Parts { base, offset: start + i64::from(sum.offset), start, sum }
    }

    /// Leaves `getelementptr` to its users, unless it ends a chain that is too long to take apart.
    pub(super) fn address(&mut self, id: InstId) -> Option<Operand> {
        let root = Linear::of(&self.module.types, self.function, Value::Inst(id)).root;
        self.function.pointer_base(root).map(|_| self.address_value(Value::Inst(id)))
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
        let place = match sum.root {
            Value::Global(id) => Place::Global(id),
            _ if base == Some(Reg::ARRAY_POINTER.into()) => Place::Array(start as u32),
            _ => Place::Data,
        };
        (self.out.vgpr(register), Imm(folded as i32), place)
    }

    fn add_up(&mut self, base: Option<Operand>, offset: i64, sum: &Linear) -> Operand {
        // The sum is needed in a VGPR.
        let was_on_scalar_unit = std::mem::take(&mut self.out.on_scalar_unit);
        let mut total = match base {
            Some(base) if offset as i32 == 0 => base,
            Some(base) => self.out.add(Imm(offset as i32), base),
            None => Imm(offset as i32),
        };
        for &(index, stride) in &sum.terms {
            let index = self.operand(index);
            total = match stride.count_ones() {
                0 => total,
                1 => self.out.long(
                    Opcode::V_LSHL_ADD_U32_e64,
                    [index, Imm(stride.trailing_zeros() as i32), total],
                ),
                _ => {
                    let falls = stride < 0 && stride.unsigned_abs().is_power_of_two();
                    self.out.on_scalar_unit = self.out.is_sgpr(index);
                    let scaled =
                        self.out.multiply(index, Imm(if falls { -stride } else { stride }));
                    self.out.on_scalar_unit = false;
                    if falls { self.out.sub(total, scaled) } else { self.out.add(total, scaled) }
                }
            };
        }
        self.out.on_scalar_unit = was_on_scalar_unit;
        total
    }
}

/// The remainder that is nearest to zero.
fn centered(value: i64, modulus: i64) -> i64 {
    (value + modulus / 2).rem_euclid(modulus) - modulus / 2
}
