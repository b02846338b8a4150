//! Lowers expressions to values, from left to right.

use smallvec::smallvec;

use super::{Lowering, Typed};
use crate::frontend::arithmetic::{Instruction, instruction, number, operand_type};
use crate::frontend::ast::*;
use crate::frontend::facts::Role;
use crate::ir::{CastOp, InstKind, MemoryOp, Type, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    pub(super) fn typed(&mut self, id: ExprId) -> Typed {
        (self.expression(id), self.facts.type_of[id])
    }

    /// Emits the instructions that compute `id`, and returns the result. A constant needs none.
    pub(super) fn expression(&mut self, id: ExprId) -> Value {
        // `bare` looks through parentheses.
        let id = self.facts.bare(self.ast, id);
        let (Expr { kind, span }, ty) = (&self.ast.exprs[id], self.facts.type_of[id]);
        match (self.facts.constants[id], *kind) {
            (Some(constant), _) if ty.is_number() => constant,
            (Some(address), _) => self.convert((address, Ty::LONG), ty, *span),
            (_, ExprKind::Name(_) | ExprKind::Index { .. }) => self.read(id),
            (_, ExprKind::Unary { op, operand }) if !self.facts.precisions.contains_key(&id) => {
                let value = self.typed(operand);
                self.unary(op, value, *span)
            }
            (_, ExprKind::Binary { op, .. }) if op.is_logical() => self.condition_as_value(id),
            (_, ExprKind::Binary { .. }) => self.chain(id),
            (_, ExprKind::Assign { op: None, target, value }) => {
                self.assignment(target, value, *span)
            }
            // A function of the library may have another name in IR: `putint` is the lab's
            // `@put_int`.
            (_, ExprKind::Call { callee, args }) => match self.facts.special_calls.get(&id) {
                Some(call) => self.library_call(call, &self.ast[args], *span),
                None => self.call(callee, &self.ast[args], *span),
            },
            _ => self.expression_of_c(id),
        }
    }

    /// The value of a variable or an element. That of a whole array is the address of its start.
    pub(super) fn read(&mut self, id: ExprId) -> Value {
        let (address, ty, span) =
            (self.address(id), self.facts.type_of[id], self.ast.exprs[id].span);
        match self.facts.types.array(ty) {
            Some(_) => self.gep(address, smallvec![Value::Int(0); 2], span),
            None if let Some(field) = self.field(id, address) => self.read_field(field, ty, span),
            None if self.facts.types.is_scalar(ty) => self.load(address, span),
            None => address,
        }
    }

    /// Where `id` is in memory. The address of a local variable is its `alloca`.
    pub(super) fn address(&mut self, id: ExprId) -> Value {
        let id = self.facts.bare(self.ast, id);
        match (self.ast.exprs[id].kind, self.facts.bindings[id]) {
            (_, Some(var)) if self.facts.declared[var].role == Role::Local => {
                self.addresses[var].expect("a variable is declared before it is used")
            }
            (ExprKind::Index { base, index }, _) => self.element(id, base, index),
            (ExprKind::Deref(pointer), _) => self.expression(pointer),
            (ExprKind::Member { base, name }, _) => {
                self.member(base, name, self.ast.exprs[id].span)
            }
            _ => self.global_address(id),
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Typed, span: Span) -> Value {
        if op == UnaryOp::Not {
            let is_zero = self.test(BinaryOp::Eq, operand, span);
            return self.cast(CastOp::ZExt, is_zero, Type::I32, span);
        }
        let ty = operand.1.promoted();
        let value = self.convert(operand, ty, span);
        match op {
            // 0.0 - x would turn 0.0 into 0.0, not -0.0.
            UnaryOp::Minus if ty.is_floating() => {
                self.at(span).emit(InstKind::FNeg(value), ty.as_number())
            }
            UnaryOp::Minus => self.arithmetic(BinaryOp::Sub, ty, [number(ty, 0), value], span),
            UnaryOp::BitNot => {
                self.arithmetic(BinaryOp::BitXor, ty, [value, number(ty, u64::MAX)], span)
            }
            _ => value,
        }
    }

    /// Compares a scalar with zero.
    pub(super) fn test(&mut self, op: BinaryOp, (value, ty): Typed, span: Span) -> Value {
        self.arithmetic(op, ty, [value, Value::zero(self.type_of(value))], span)
    }

    /// `a + b - c` is walked in a loop, so that a very long sum needs no deep recursion.
    pub(super) fn chain(&mut self, id: ExprId) -> Value {
        let is_computed =
            |link: Link| !link.op.is_logical() && self.facts.constants[link.id].is_none();
        let (first, links) = self.ast.chain(id, is_computed);
        let mut lhs = self.typed(first);
        for Link { id, op, rhs } in links {
            let rhs = self.typed(rhs);
            let span = self.ast.exprs[id].span;
            let (result, _) = match self.facts.precisions.contains_key(&id) {
                false => self.binary(op, [lhs, rhs], span),
                true => self.bit_field_operation(id, op, [lhs, rhs], span),
            };
            lhs = (result, self.facts.type_of[id]);
        }
        lhs.0
    }

    /// As in the lab, the `i1` of a comparison becomes an `int` at once, with the value 0 or 1.
    pub(super) fn binary(&mut self, op: BinaryOp, operands: [Typed; 2], span: Span) -> Typed {
        let [(_, a), (_, b)] = operands;
        if op == BinaryOp::Comma {
            return operands[1];
        }
        let (result, ty) = if a.is_number() && b.is_number() {
            let ty = operand_type(op, a, b);
            let values = operands.map(|operand| self.convert(operand, ty, span));
            (self.arithmetic(op, ty, values, span), ty)
        } else {
            self.pointer_operation(op, operands, span)
        };
        if op.is_comparison() {
            (self.cast(CastOp::ZExt, result, Type::I32, span), Ty::INT)
        } else {
            (result, ty)
        }
    }

    /// One instruction on two values of type `ty`. A comparison gives an `i1`.
    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        [lhs, rhs]: [Value; 2],
        span: Span,
    ) -> Value {
        match instruction(op, ty) {
            Instruction::Binary(op) => self.at(span).binary(op, lhs, rhs),
            Instruction::Compare(predicate) => self.at(span).compare(predicate, lhs, rhs),
        }
    }

    /// As in C++17, the value is computed before the subscripts of the target.
    fn assignment(&mut self, target: ExprId, value: ExprId, span: Span) -> Value {
        let value = self.typed(value);
        let (address, ty) = (self.address(target), self.facts.type_of[target]);
        match self.field(target, address) {
            None => self.assign(value, (address, ty), span),
            Some(bit_field) => self.write_field(value, bit_field, ty, span),
        }
    }

    /// Stores `value`, converted to the type of the place, and returns that.
    pub(super) fn assign(&mut self, value: Typed, (address, ty): Typed, span: Span) -> Value {
        if self.is_record(ty) {
            self.memory_op(MemoryOp::Move, address, value.0, self.size_of(ty), span);
            return address;
        }
        let value = self.convert(value, ty, span);
        self.at(span).store(value, address);
        value
    }

    /// The arguments are computed from left to right, and then converted to the parameters' types.
    fn call(&mut self, callee: ExprId, args: &[ExprId], span: Span) -> Value {
        let (ty, types) = (self.facts.type_of[callee], &self.facts.types);
        let written = types
            .target(ty)
            .and_then(|target| types.signature(target))
            .expect("this is a function");
        let pointer = match self.ast.exprs[callee].kind {
            // `root` gives the function that the name stands for.
            ExprKind::Name(_) if !types.is_pointer(ty) => self.root(callee),
            _ => self.expression(callee),
        };
        let args = self.arguments(args);
        // In C the result may be a structure, for which the caller gives a place.
        let place = self.is_record(written.result).then(|| self.temporary(written.result, span));
        let converted = args.into_iter().enumerate().map(|(index, arg)| {
            let wanted = written.params.get(index).copied();
            self.convert(arg, wanted.unwrap_or(arg.1.as_extra_argument()), span)
        });
        let args: Vec<Value> = place.into_iter().chain(converted).collect();
        let signature = self.signature_of_call(written, pointer, &args);
        let result = self.emit_call(pointer, signature, args, span);
        // In C, a call that comes before the declaration of a `void` function gives an `int`.
        place.unwrap_or(if written.result.is_void() { Value::Int(0) } else { result })
    }
}
