//! Lowers `va_arg` as the ABI of x86-64 describes it (section 3.5.7), so that the IR is right when
//! LLVM builds it. There, the first arguments arrive in registers, which `va_start` saves:
//!
//! ```text
//! if (list->gp_offset < 48) { address = list->reg_save_area + list->gp_offset; list->gp_offset += 8; }
//! else                      { address = list->overflow_arg_area; list->overflow_arg_area += 8; }
//! ```
//!
//! On toyc's engines the second line always applies: see `link/variadic.rs`.

use smallvec::smallvec;

use crate::frontend::ast::*;
use crate::frontend::lower::Lowering;
use crate::ir::{BinaryOp, Predicate, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    /// A record is passed as the address of a copy, here as for any parameter.
    pub fn va_arg(&mut self, list: ExprId, ty: Ty, span: Span) -> Value {
        // 6 registers of 8 bytes for integers and pointers come before 8 of 16 bytes for `double`s.
        let (counter, end, step) = if ty.is_floating() { (1, 176, 16) } else { (0, 48, 8) };
        let list = self.expression(list);
        let [counter, overflow, saved] = [counter, 2, 3]
            .map(|field| self.gep(list, smallvec![Value::Int(0), Value::Int(field)], span));
        let [in_register, in_memory, join] = [(); 3].map(|()| self.layout.new_block());
        let (slot, offset) = (self.alloca(self.pointee_of(saved), span), self.load(counter, span));
        let has_room = self.at(span).compare_with(Predicate::Ult, offset, end);
        self.at(span).branch(has_room, in_register, in_memory);

        self.layout.start(in_register);
        let area = self.load(saved, span);
        let address = self.gep(area, smallvec![offset], span);
        let mut out = self.at(span);
        let next = out.binary_with(BinaryOp::Add, offset, step);
        out.store(next, counter);
        out.store(address, slot);
        out.jump(join);

        self.layout.start(in_memory);
        let address = self.load(overflow, span);
        let next = self.gep(address, smallvec![Value::Int(8)], span);
        let mut out = self.at(span);
        out.store(next, overflow);
        out.store(address, slot);
        out.jump(join);

        self.layout.start(join);
        let (address, passed) = (self.load(slot, span), self.value_type(ty));
        let pointer = self.module.types.pointer_to(passed);
        let address = self.cast_pointer(address, pointer, span);
        self.load(address, span)
    }
}
