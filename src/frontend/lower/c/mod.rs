//! What C has beyond SysY. A reader who follows a SysY program can skip this folder.
//!
//! This file has C's operators.

mod calls;
mod fields;
mod pointers;
mod records;
mod statements;
mod variable_arrays;
mod variadic;

pub(super) use self::fields::Field;
pub(super) use self::variable_arrays::VariableArrays;

use crate::frontend::ast::*;
use crate::frontend::lower::{Lowering, Typed};
use crate::ir::{Type, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    pub fn expression_of_c(&mut self, id: ExprId) -> Value {
        let (&Expr { kind, span }, ty) = (&self.ast.exprs[id], self.facts.type_of[id]);
        match kind {
            ExprKind::AddressOf(place) => self.address(place),
            ExprKind::Unary { op, operand } => {
                let value = self.typed(operand);
                let result = self.unary(op, value, span);
                if op == UnaryOp::Not { result } else { self.wrapped(id, (result, ty), span).0 }
            }
            ExprKind::Cast { to, operand } => {
                self.compute_lengths(to);
                let value = self.typed(operand);
                self.convert(value, ty, span)
            }
            ExprKind::Assign { op: Some(op), target, value } => {
                let value = self.typed(value);
                self.update(id, target, op, value, span).1
            }
            ExprKind::Step { op, target, .. } if self.facts.sign_pairs.contains(&id) => {
                let sign = if op == BinaryOp::Add { UnaryOp::Plus } else { UnaryOp::Minus };
                (0..2).fold(self.expression(target), |value, _| self.unary(sign, (value, ty), span))
            }
            ExprKind::Step { op, is_prefix, target } => {
                let (old, new) = self.update(id, target, op, (Value::Int(1), Ty::INT), span);
                if is_prefix { new } else { old }
            }
            ExprKind::Conditional { condition, if_true, if_false } => {
                let value = self.choice(id, condition, [if_true, if_false]);
                self.wrapped(id, (value, ty), span).0
            }
            ExprKind::VaArg { list, ty: name } => {
                self.compute_lengths(name);
                self.va_arg(list, ty, span)
            }
            // Any other size is a constant.
            ExprKind::SizeOf(operand) => {
                let (_, measured) = self.typed(operand);
                self.variable_size(measured, span)
            }
            ExprKind::SizeOfType(name) => {
                self.compute_lengths(name);
                self.variable_size(self.facts.declared[name].ty, span)
            }
            _ => self.read(id),
        }
    }

    /// `+=` and its kin, which work out their target once. Returns the old value and the new.
    fn update(
        &mut self,
        id: ExprId,
        target: ExprId,
        op: BinaryOp,
        operand: Typed,
        span: Span,
    ) -> (Value, Value) {
        let (address, ty) = (self.address(target), self.facts.type_of[target]);
        if let Some(field) = self.field(target, address) {
            let old = self.read_field(field, ty, span);
            let new = self.bit_field_operation(id, op, [(old, ty), operand], span);
            return (old, self.write_field(new, field, ty, span));
        }
        let old = self.load(address, span);
        let new = self.binary(op, [(old, ty), operand], span);
        (old, self.assign(new, (address, ty), span))
    }

    /// `?:`, whose value goes through a slot too.
    fn choice(&mut self, id: ExprId, condition: ExprId, arms: [ExprId; 2]) -> Value {
        let span = self.ast.exprs[id].span;
        let ty = self.facts.type_of[id];
        let lowered = self.value_type(ty);
        let slot = (!ty.is_void()).then(|| self.alloca(lowered, span));
        let [if_true, if_false, join] = [(); 3].map(|()| self.layout.new_block());
        self.condition(condition, if_true, if_false);
        for (block, arm) in [if_true, if_false].into_iter().zip(arms) {
            self.layout.start(block);
            let value = self.typed(arm);
            if let Some(slot) = slot {
                let value = self.convert(value, ty, span);
                self.at(span).store(value, slot);
            }
            self.at(span).jump(join);
        }
        self.layout.start(join);
        slot.map_or(Value::Undef(Type::VOID), |slot| self.load(slot, span))
    }
}
