//! Lowers the members of structures and unions, and copies of them.

use smallvec::smallvec;

use crate::frontend::ast::*;
use crate::frontend::facts::{Initial, Role};
use crate::frontend::lower::Lowering;
use crate::frontend::types::Record;
use crate::ir::{MemoryOp, Type, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    pub fn member(&mut self, base: ExprId, name: &str, span: Span) -> Value {
        let (mut address, types) = (self.expression(base), &self.facts.types);
        for (record, index, member) in types.member_path(self.facts.type_of[base], name) {
            if types.record(record).is_some_and(Record::has_fields_in_ir) {
                address =
                    self.gep(address, smallvec![Value::Int(0), Value::Int(index as i32)], span);
            } else {
                if member.offset > 0 {
                    address = self.byte_at(address, member.offset, span);
                }
                address = self.pointing_to(address, member.ty, span);
            }
        }
        address
    }

    pub fn byte_at(&mut self, address: Value, offset: u64, span: Span) -> Value {
        let start = self.pointing_to(address, Ty::CHAR, span);
        if offset == 0 {
            start
        } else {
            self.gep(start, smallvec![Value::Int(offset as i32)], span)
        }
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
