//! Checks `*`, `&`, and arithmetic on pointers.

use crate::diagnostic::{Code, Result};
use crate::dialect::Feature;
use crate::frontend::ast::*;
use crate::frontend::check::{Checker, Operand};

impl Checker<'_, '_> {
    pub fn dereference(&mut self, id: ExprId, pointer: ExprId) -> Result<Ty> {
        self.reporter.extension(self.span(id), Feature::Pointer);
        let ty = self.value(pointer)?;
        self.facts.types.target(ty).ok_or_else(|| {
            Code::TypeMismatch
                .at(self.span(pointer), format!("expected a pointer, found `{}`", self.spell(ty)))
        })
    }

    pub fn address_of(&mut self, id: ExprId, place: ExprId) -> Result<Ty> {
        self.reporter.extension(self.span(id), Feature::Pointer);
        let ty = self.expression(place)?;
        self.refuse_bit_field(place, "address")?;
        if !self.is_place(place) {
            return Err(Code::NotAssignable
                .at(self.span(place), "this is only a value, and has no address"));
        }
        if let Some(decl) = self.facts.bindings[self.facts.bare(self.ast, place)] {
            self.facts.declared[decl].is_only_a_value = false;
        }
        Ok(self.facts.types.pointer_to(ty))
    }

    pub fn pointer_operation(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        operands: [Operand; 2],
    ) -> Result<Ty> {
        let [(lhs, a), (rhs, b)] = operands;
        let targets = [a, b].map(|ty| self.facts.types.target(ty));
        let agree = matches!(targets, [Some(a), Some(b)] if self.are_same_targets(a, b));
        let can_meet = self.common_pointer(operands).is_some();
        let (pointer, result) = match (op, targets) {
            (BinaryOp::Add | BinaryOp::Sub, [Some(_), None]) if b.is_integer() => (operands[0], a),
            (BinaryOp::Add, [None, Some(_)]) if a.is_integer() => (operands[1], b),
            (BinaryOp::Sub, _) if agree => (operands[0], Ty::LONG),
            (BinaryOp::Eq | BinaryOp::Ne, _) if can_meet => {
                return Ok(Ty::INT);
            }
            _ if op.is_comparison() && agree => return Ok(Ty::INT),
            _ if op.is_comparison() || matches!(op, BinaryOp::Add | BinaryOp::Sub) => {
                let clash = self.clash(id, format_args!("`{}`", op.symbol()), [lhs, rhs]);
                let is_allowed = op.is_comparison() && !a.is_floating() && !b.is_floating();
                return if is_allowed {
                    self.reporter.allow(clash).map(|()| Ty::INT)
                } else {
                    Err(clash)
                };
            }
            _ => return Err(self.not_a_number(if a.is_number() { rhs } else { lhs })),
        };
        self.require_stride(pointer.0, pointer.1).map(|()| result)
    }

    /// A pointer can step only over what has a size. With gcc, one to `void` steps over bytes.
    pub fn require_stride(&self, id: ExprId, ty: Ty) -> Result<()> {
        let Some(target) = self.facts.types.target(ty) else { return Ok(()) };
        match self.size_of(target, self.span(id), "what a pointer steps over") {
            Err(mistake) if target.is_void() => self.reporter.allow(mistake),
            size => size.map(drop),
        }
    }

    /// The type in which two pointers meet, one of which may be a null constant.
    pub fn common_pointer(&mut self, [(lhs, a), (rhs, b)]: [Operand; 2]) -> Option<Ty> {
        let targets = [a, b].map(|ty| self.facts.types.target(ty));
        let (target, other) = match targets {
            [Some(_), _] if self.is_null(rhs) => return Some(a),
            [_, Some(_)] if self.is_null(lhs) => return Some(b),
            [Some(x), Some(y)] if y.is_void() => (y, x),
            [Some(x), Some(y)] if x.is_void() || self.are_same_targets(x, y) => (x, y),
            _ => return None,
        };
        Some(self.facts.types.pointer_to(target.qualified_as(other)))
    }
}
