//! Divides with 32 bits whenever two `long`s happen to fit in them, as they mostly do.
//!
//! ```text
//!                                         if (((a | b) >> 32) == 0) r = (unsigned)a % (unsigned)b;
//! r = a % b;                        =>    else                      r = a % b;
//! ```
//!
//! A division of 64 bits takes three times the instructions, and most of them are slow ones on
//! `double`s. This follows LLVM's BypassSlowDivision.

use crate::ir::BinaryOp::{LShr, Or, SDiv, UDiv, URem};
use crate::ir::{Block, Builder, CastOp, InstId, InstKind, Module, Predicate, Type};
use crate::opt::support::splice::{Spliced, splice};

pub(crate) fn run(module: &mut Module) {
    module.each_function(|module, _, function| {
        let is_slow = |kind: &InstKind, ty| {
            matches!(*kind, InstKind::Binary { op, lhs, rhs }
                if op.is_division() && ty == Type::I64 && !rhs.is_constant() && lhs.all_bits() <= Some(u32::MAX.into()))
        };
        if function.all_insts().any(|(_, inst)| is_slow(&inst.kind, inst.ty)) {
            splice(function, |function, id, [_, block], _| {
                let (inst, span) = (&function.insts[id], function.insts[id].span);
                is_slow(&inst.kind, inst.ty).then(|| Builder { module, function, block, span }.bypass(id))
            });
        }
    });
}

impl Builder<'_> {
    fn bypass(&mut self, division: InstId) -> Spliced {
        let InstKind::Binary { op, lhs, rhs } = self.function.insts[division].kind else {
            unreachable!("this is a division")
        };
        self.function.remark(division, "If both operands fit in 32 bits, a shorter division does.");
        let [short, long, after] = [(); 3].map(|()| self.function.blocks.push(Block::default()));
        let both = self.binary(Or, lhs, rhs);
        let upper = self.binary_with(LShr, both, 32);
        let upper = self.cast(CastOp::Trunc, upper, Type::I32);
        let fits = self.compare_with(Predicate::Eq, upper, 0);
        self.branch(fits, short, long);

        self.block = short;
        let [a, b] = [lhs, rhs].map(|it| self.resized(it, Type::I32, CastOp::ZExt));
        let narrow = self.binary(if matches!(op, SDiv | UDiv) { UDiv } else { URem }, a, b);
        let widened = self.cast(CastOp::ZExt, narrow, Type::I64);
        self.jump(after);

        self.block = long;
        let whole = self.binary(op, lhs, rhs);
        self.jump(after);

        self.block = after;
        let result = self.emit(InstKind::Phi(vec![(widened, short), (whole, long)]), Type::I64);
        (after, Some(result))
    }
}
