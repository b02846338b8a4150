//! Computes addresses: of variables, elements and members, and by arithmetic on pointers.

use smallvec::{SmallVec, smallvec};

use super::{Lowering, Typed};
use crate::dialect::Rule;
use crate::frontend::ast::{BinaryOp, Expr, ExprId, ExprKind, Ty};
use crate::ir::{InstKind, Signature, Type, Value};
use crate::runtime::NEGATIVE_INDEX_SYMBOL;
use crate::support::source::Span;

impl Lowering<'_> {
    pub(super) fn address(&mut self, id: ExprId) -> Value {
        let id = self.facts.bare(self.ast, id);
        let (Expr { kind, span }, ty) = (&self.ast.exprs[id], self.facts.type_of[id]);
        match *kind {
            // A later declaration may have said more about the type.
            ExprKind::Name(_) | ExprKind::String(_) | ExprKind::Compound(_) => {
                let address = self.root(id);
                if address.is_constant() { self.pointing_to(address, ty, *span) } else { address }
            }
            ExprKind::Deref(pointer) => self.expression(pointer),
            ExprKind::Index { base, index } => self.element(id, base, index),
            ExprKind::Member { base, name } => {
                let (address, path) = (
                    self.expression(base),
                    self.facts.types.member_path(self.facts.type_of[base], name),
                );
                path.fold(address, |address, (record, index, member)| {
                    match self.facts.types.record(record).is_some_and(|record| record.is_union) {
                        true => self.pointing_to(address, member.ty, *span),
                        false => self.gep(
                            address,
                            smallvec![Value::Int(0), Value::Int(index as i32)],
                            *span,
                        ),
                    }
                })
            }
            _ => unreachable!("the checker requires a place"),
        }
    }

    /// All subscripts of one array go into one `getelementptr`.
    fn element(&mut self, id: ExprId, mut base: ExprId, index: ExprId) -> Value {
        let (span, facts) = (self.ast.exprs[id].span, self.facts);
        if facts.type_of[base].is_integer() {
            let operands = [self.typed(base), self.typed(index)];
            return self.pointer_sum(BinaryOp::Add, operands, span);
        }
        let is_array = |id| facts.types.array(facts.type_of[id]).is_some();
        let mut subscripts: SmallVec<[ExprId; 4]> = smallvec![index];
        while let ExprKind::Index { base: outer, index } = self.ast.exprs[base].kind
            && is_array(base)
            && !facts.type_of[outer].is_integer()
        {
            subscripts.push(index);
            base = outer;
        }
        // A pointer points at its first element. An array needs an index 0 to get there.
        let (base, mut indices) = match is_array(base) {
            true => (self.address(base), smallvec![Value::Int(0)]),
            false => (self.expression(base), SmallVec::new()),
        };
        for &subscript in subscripts.iter().rev() {
            let value = self.typed(subscript);
            let index = self.index(value, span);
            if self.dialect.follows(Rule::CheckedSubscripts) {
                self.check_sign(index, span);
            }
            indices.push(index.0);
        }
        self.gep(base, indices, span)
    }

    /// In cminus-f a negative subscript ends the program.
    fn check_sign(&mut self, index: Typed, span: Span) {
        if index.0.integer().is_some_and(|constant| constant >= 0) {
            return;
        }
        let [negative, rest] = [(); 2].map(|()| self.builder.new_block());
        let is_negative = self.test(BinaryOp::Lt, index, span);
        self.builder.branch(is_negative, negative, rest, span);
        self.builder.start(negative);
        let signature = Signature { result: Type::VOID, params: Vec::new(), is_variadic: false };
        let handler = self.import_function(NEGATIVE_INDEX_SYMBOL, &signature, Span::default());
        self.emit_call(handler, signature, Vec::new(), span);
        self.builder.emit(InstKind::Unreachable, Type::VOID, span);
        self.builder.start(rest);
    }

    /// The IR takes an index as signed.
    fn index(&mut self, value: Typed, span: Span) -> Typed {
        let ty = if matches!(value.1.promoted(), Ty::INT | Ty::FLOAT) { Ty::INT } else { Ty::LONG };
        (self.convert(value, ty, span), ty)
    }

    /// A pointer plus or minus an integer.
    pub(super) fn pointer_sum(&mut self, op: BinaryOp, [a, b]: [Typed; 2], span: Span) -> Value {
        let (pointer, index) = if a.1.is_integer() { (b.0, a) } else { (a.0, b) };
        let (mut index, ty) = self.index(index, span);
        if op == BinaryOp::Sub {
            index = match index.integer() {
                Some(constant) => Value::int_of(ty.as_number(), constant.wrapping_neg()),
                None => self.arithmetic(op, ty, [Value::zero(ty.as_number()), index], span),
            };
        }
        self.gep(pointer, smallvec![index], span)
    }

    /// In elements.
    pub(super) fn pointer_difference(&mut self, pointers: [Typed; 2], span: Span) -> Value {
        let stride =
            self.size_of(self.facts.types.target(pointers[0].1).expect("this is a pointer"));
        let addresses = pointers.map(|pointer| self.convert(pointer, Ty::LONG, span));
        let bytes = self.arithmetic(BinaryOp::Sub, Ty::LONG, addresses, span);
        let divisor = Value::int_of(Ty::LONG.as_number(), stride as i64);
        if stride <= 1 {
            bytes
        } else {
            self.arithmetic(BinaryOp::Div, Ty::LONG, [bytes, divisor], span)
        }
    }

    pub(super) fn first_scalar(&mut self, array: Value, span: Span) -> Value {
        let levels = std::iter::successors(Some(self.pointee_of(array)), |&ty| {
            self.module.types.element(ty)
        });
        self.gep(array, levels.map(|_| Value::Int(0)).collect(), span)
    }

    pub(super) fn gep(&mut self, base: Value, indices: SmallVec<[Value; 2]>, span: Span) -> Value {
        let (pointee, types) = (self.pointee_of(base), &mut self.module.types);
        let ty = types.pointer_to(
            types.gep_target(pointee, &indices).expect("the checker has seen the types"),
        );
        self.builder.emit(InstKind::Gep { pointee, base, indices }, ty, span)
    }
}
