//! Lowers the members of structures and unions, and copies of them.

use smallvec::smallvec;

use crate::frontend::ast::*;
use crate::frontend::facts::{Initial, Role};
use crate::frontend::lower::Lowering;
use crate::ir::{MemoryOp, Type, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    pub fn member(&mut self, base: ExprId, name: &str, span: Span) -> Value {
        let (address, types) = (self.expression(base), &self.facts.types);
        types.member_path(self.facts.type_of[base], name).fold(
            address,
            |address, (record, index, member)| match types
                .record(record)
                .is_some_and(|record| record.is_union)
            {
                true => self.pointing_to(address, member.ty, span),
                false => {
                    self.gep(address, smallvec![Value::Int(0), Value::Int(index as i32)], span)
                }
            },
        )
    }

    /// In a loop, its values may read what it held on the last trip. So they are gathered elsewhere.
    pub fn compound_literal(&mut self, id: DeclId) -> Value {
        let (declared, span) = (self.facts.declared[id], self.ast.decls[id].name.span);
        self.variable(id);
        let address = self.address_of(id);
        let is_constant = |part: &Initial| self.facts.constants[part.value].is_some();
        if declared.role == Role::Static || self.facts.initial[id].iter().all(is_constant) {
            return address;
        }
        let home = self.allocate(id);
        self.memory_op(MemoryOp::Move, home, address, self.size_of(declared.ty), span);
        home
    }

    /// `source` is an address, or the byte to set.
    pub fn memory_op(
        &mut self,
        op: MemoryOp,
        target: Value,
        source: Value,
        bytes: u64,
        span: Span,
    ) {
        let target = self.pointing_to(target, Ty::CHAR, span);
        let source =
            if op == MemoryOp::Move { self.pointing_to(source, Ty::CHAR, span) } else { source };
        self.at(span).memory_op(op, target, source, Value::int_of(Type::I64, bytes as i64));
    }
}
