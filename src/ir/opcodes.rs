//! Facts about each kind of instruction: its operands, its name, and what it may do.

use super::{BinaryOp, BlockId, Callee, FuncId, InstKind, Value};

/// The body of both operand visitors; `$iter` is `iter` or `iter_mut`.
macro_rules! visit_operands {
    ($kind:expr, $iter:ident, $visit:expr) => {
        match $kind {
            InstKind::Alloca(..)
            | InstKind::Jump(_)
            | InstKind::Return(None)
            | InstKind::Unreachable => {}
            InstKind::Load { address: only }
            | InstKind::FNeg(only)
            | InstKind::Freeze(only)
            | InstKind::TrailingZeros(only)
            | InstKind::Broadcast(only)
            | InstKind::Reduce { vector: only, .. }
            | InstKind::Math { value: only, .. }
            | InstKind::Cast { value: only, .. }
            | InstKind::Branch { condition: only, .. }
            | InstKind::Return(Some(only)) => $visit(only),
            InstKind::Store { value: first, address: second }
            | InstKind::ExtractElement { vector: first, index: second }
            | InstKind::Shuffle { vector: first, order: second }
            | InstKind::Binary { lhs: first, rhs: second, .. }
            | InstKind::Compare { lhs: first, rhs: second, .. } => {
                $visit(first);
                $visit(second);
            }
            InstKind::Select { condition: first, if_true: second, if_false: third }
            | InstKind::InsertElement { vector: first, element: second, index: third }
            | InstKind::Gather { addresses: first, mask: second, otherwise: third }
            | InstKind::Scatter { values: first, addresses: second, mask: third } => {
                $visit(first);
                $visit(second);
                $visit(third);
            }
            InstKind::Gep { base, indices, .. } => {
                $visit(base);
                indices.$iter().for_each($visit);
            }
            InstKind::Call { callee, args } => {
                args.$iter().for_each(|arg| $visit(arg));
                if let Callee::Indirect(pointer) = callee {
                    $visit(pointer);
                }
            }
            InstKind::Phi(incoming) => incoming.$iter().for_each(|(value, _)| $visit(value)),
        }
    };
}

impl InstKind {
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        let mut visit = |value: &Value| visit(*value);
        visit_operands!(self, iter, visit);
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        visit_operands!(self, iter_mut, visit);
    }

    /// The word that the instruction is printed with.
    pub fn opcode(&self) -> &'static str {
        match self {
            InstKind::Alloca(..) => "alloca",
            InstKind::Load { .. } => "load",
            InstKind::Store { .. } => "store",
            InstKind::Gep { .. } => "getelementptr",
            InstKind::Binary { op, .. } => op.keyword(),
            InstKind::FNeg(_) => "fneg",
            InstKind::Compare { predicate, .. } if predicate.is_float() => "fcmp",
            InstKind::Compare { .. } => "icmp",
            InstKind::Cast { op, .. } => op.keyword(),
            InstKind::Select { .. } => "select",
            InstKind::Freeze(_) => "freeze",
            InstKind::InsertElement { .. } => "insertelement",
            InstKind::ExtractElement { .. } => "extractelement",
            InstKind::Broadcast(_) | InstKind::Shuffle { .. } => "shufflevector",
            InstKind::Call { .. }
            | InstKind::TrailingZeros(_)
            | InstKind::Math { .. }
            | InstKind::Gather { .. }
            | InstKind::Scatter { .. }
            | InstKind::Reduce { .. } => "call",
            InstKind::Phi(_) => "phi",
            InstKind::Jump(_) | InstKind::Branch { .. } => "br",
            InstKind::Return(_) => "ret",
            InstKind::Unreachable => "unreachable",
        }
    }

    /// Whether the instruction matters even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        self.is_terminator()
            || matches!(
                self,
                InstKind::Store { .. } | InstKind::Scatter { .. } | InstKind::Call { .. }
            )
    }

    /// The address of a load or a store.
    pub fn address(&self) -> Option<Value> {
        match *self {
            InstKind::Load { address } | InstKind::Store { address, .. } => Some(address),
            _ => None,
        }
    }

    pub fn is_call(&self) -> bool {
        matches!(self, InstKind::Call { .. })
    }

    /// The function that a direct call names.
    pub fn callee(&self) -> Option<FuncId> {
        match *self {
            InstKind::Call { callee: Callee::Direct(callee), .. } => Some(callee),
            _ => None,
        }
    }

    /// Visits the targets of a branch, and the predecessors that a phi names.
    pub fn for_each_block_mut(&mut self, mut visit: impl FnMut(&mut BlockId)) {
        match self {
            InstKind::Phi(incoming) => incoming.iter_mut().for_each(|(_, from)| visit(from)),
            InstKind::Jump(target) => visit(target),
            InstKind::Branch { if_true, if_false, .. } => _ = [if_true, if_false].map(visit),
            _ => {}
        }
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv)
    }

    pub fn is_division(self) -> bool {
        matches!(self, BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::UDiv | BinaryOp::URem)
    }

    /// These are commutative too.
    pub fn is_associative(self) -> bool {
        self.is_bitwise() || matches!(self, BinaryOp::Add | BinaryOp::Mul)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
    }
}
