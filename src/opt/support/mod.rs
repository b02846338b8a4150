//! What several passes share.

pub(super) mod alias;
pub(super) mod demote;
pub(super) mod evolution;
pub(super) mod fold;
pub(super) mod fragment;
pub(super) mod nest;
pub(super) mod splice;

use crate::ir::{BinaryOp, InstKind, MathOp};

/// Whether the instruction only computes, and cannot fault. It may then run where it did not.
pub(super) fn is_harmless(kind: &InstKind) -> bool {
    match *kind {
        InstKind::Binary { op, rhs, .. } if op.is_division() => {
            matches!(rhs.integer(), Some(..-1 | 1..))
        }
        InstKind::Binary { .. }
        | InstKind::FNeg(_)
        | InstKind::Compare { .. }
        | InstKind::Cast { .. }
        | InstKind::Select { .. }
        | InstKind::Freeze(_)
        | InstKind::TrailingZeros(_)
        | InstKind::InsertElement { .. }
        | InstKind::Broadcast(_)
        | InstKind::Shuffle { .. }
        | InstKind::Math { .. }
        | InstKind::Gep { .. } => true,
        _ => false,
    }
}

/// About how many machine instructions it takes.
pub(super) fn cost(kind: &InstKind) -> usize {
    match *kind {
        InstKind::Phi(_) | InstKind::Jump(_) | InstKind::Alloca(..) => 0,
        InstKind::InsertElement { .. } | InstKind::Broadcast(_) | InstKind::Freeze(_) => 0,
        InstKind::Binary { op: BinaryOp::FDiv, .. } => 11,
        InstKind::Math { op: MathOp::Sqrt, .. } => 20,
        InstKind::Binary { op, rhs, .. } if op.is_division() => {
            if rhs.is_constant() {
                4
            } else {
                20
            }
        }
        InstKind::Call { ref args, .. } => 4 + args.len(),
        _ => 1,
    }
}
