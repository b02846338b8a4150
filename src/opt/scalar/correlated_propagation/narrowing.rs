//! Computes with 32 bits what is known to fit in them. The machine has no other integers, and the loop
//! passes count with no others.
//!
//! ```text
//! %i = phi i64 [0, ...], [%next, ...]          %i = phi i32 [0, ...], [%next, ...]
//! %next = add i64 %i, 1                  =>    %next = add i32 %i, 1
//! %c = icmp ult i64 %next, 100                 %c = icmp slt i32 %next, 100
//! ```
//!
//! Each old instruction becomes the extension of the new one, and dies if all its users are narrowed too.

use crate::ir::BinaryOp::{self, *};
use crate::ir::{Builder, CastOp, Function, InstId, InstKind, Module, Type, Value};
use crate::ir_analysis::ranges::{Interval, Ranges};

pub(super) fn run(module: &mut Module, function: &mut Function, ranges: &Ranges) {
    let mut phis = Vec::new();
    Builder::rewrite_all(module, function, |out, id| {
        if let Some(kind) = out.narrowed(id, ranges, &mut phis) {
            out.function.insts[id].kind = kind;
            out.function
                .remark(id, "Its values are known to be small, so it takes a simpler form.");
        }
        true
    });
    if phis.is_empty() {
        return;
    }
    for block in function.blocks.values_mut() {
        block.insts.sort_by_key(|&id| !matches!(function.insts[id].kind, InstKind::Phi(_)));
    }
    for phi in phis {
        let mut incoming = std::mem::take(function.incoming_mut(phi));
        for (value, from) in &mut incoming {
            *value = Builder::before_exit(module, function, *from).low_half(*value);
        }
        *function.incoming_mut(phi) = incoming;
    }
}

/// The extension that gives any of `values` back from its low word.
fn extension(values: Interval) -> Option<CastOp> {
    let ways =
        [(Interval::unsigned(Type::I32), CastOp::ZExt), (Interval::all(Type::I32), CastOp::SExt)];
    ways.into_iter().find(|&(room, _)| values.is_within(room)).map(|(_, op)| op)
}

/// The operation that gives the low word of the result from those of the operands.
fn on_low_words(op: BinaryOp, [a, b]: [Interval; 2]) -> Option<BinaryOp> {
    let both = a.union(b);
    let are_signed = both.is_within(Interval::all(Type::I32));
    let are_unsigned = both.is_within(Interval::unsigned(Type::I32));
    match op {
        Shl | LShr | AShr if !b.is_within(Interval { low: 0, high: 31 }) => None,
        Add | Sub | Mul | And | Or | Xor | Shl => Some(op),
        // The least `int` divided by -1 would overflow.
        SDiv | SRem if are_signed && (a.low > i32::MIN.into() || b.is_natural()) => Some(op),
        AShr if are_signed => Some(op),
        LShr | AShr if are_unsigned => Some(LShr),
        SDiv | UDiv if are_unsigned => Some(UDiv),
        SRem | URem if are_unsigned => Some(URem),
        _ => None,
    }
}

impl Builder<'_> {
    /// What the instruction becomes. A new phi goes into `phis`, and still has the old operands.
    fn narrowed(
        &mut self,
        id: InstId,
        ranges: &Ranges,
        phis: &mut Vec<InstId>,
    ) -> Option<InstKind> {
        let ([a, b], ty) = (ranges.operands[id], self.function.insts[id].ty);
        let (are_natural, widens) = (a.union(b).is_natural(), extension(ranges.results[id]));
        let narrow = match self.function.insts[id].kind {
            InstKind::Compare { predicate, lhs, rhs }
                if matches!(self.type_of(lhs), Type::I32 | Type::I64) =>
            {
                let is_long = self.type_of(lhs) == Type::I64;
                let predicate = match a.union(b) {
                    both if !both.is_within(Interval::all(Type::I32)) => both
                        .is_within(Interval::unsigned(Type::I32))
                        .then(|| predicate.unsigned())?,
                    _ if are_natural && predicate.is_unsigned() => predicate.signed(),
                    _ => is_long.then_some(predicate)?,
                };
                let [lhs, rhs] = [lhs, rhs].map(|it| if is_long { self.low_half(it) } else { it });
                return Some(InstKind::Compare { predicate, lhs, rhs });
            }
            InstKind::Cast { op: CastOp::SExt, value } if a.is_natural() && ty.is_int() => {
                return Some(InstKind::Cast { op: CastOp::ZExt, value });
            }
            _ if ty != Type::I64 => return None,
            InstKind::Binary { op, lhs, rhs } => match on_low_words(op, [a, b]) {
                Some(op) if widens.is_some() => {
                    let [lhs, rhs] = [lhs, rhs].map(|it| self.low_half(it));
                    self.binary(op, lhs, rhs)
                }
                // Without signs, a division takes half the work.
                _ if are_natural && matches!(op, SDiv | SRem) => {
                    return Some(InstKind::Binary {
                        op: if op == SDiv { UDiv } else { URem },
                        lhs,
                        rhs,
                    });
                }
                _ => return None,
            },
            InstKind::Select { condition, if_true, if_false } if widens.is_some() => {
                let [if_true, if_false] = [if_true, if_false].map(|it| self.low_half(it));
                self.select(condition, if_true, if_false)
            }
            InstKind::Phi(ref incoming) if widens.is_some() => {
                let phi = self.emit(InstKind::Phi(incoming.clone()), Type::I32);
                phis.extend(phi.inst());
                phi
            }
            _ => return None,
        };
        Some(InstKind::Cast { op: widens?, value: narrow })
    }

    fn low_half(&mut self, value: Value) -> Value {
        let known = self.function.low_word(value);
        self.resized(known, Type::I32, CastOp::ZExt)
    }
}
