//! What a call needs for structures, for pointers to functions, and without a prototype.

use crate::frontend::ast::*;
use crate::frontend::lower::{Lowering, Typed};
use crate::frontend::types;
use crate::ir::{Callee, InstKind, Signature, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    /// A record is copied at once, before a later argument can change it.
    pub fn arguments(&mut self, args: &[ExprId]) -> Vec<Typed> {
        let evaluate = |&arg: &ExprId| {
            let ((value, ty), span) = (self.typed(arg), self.ast.exprs[arg].span);
            let copy = self.is_record(ty).then(|| self.temporary(ty, span));
            (copy.map_or(value, |copy| self.assign((value, ty), (copy, ty), span)), ty)
        };
        args.iter().map(evaluate).collect()
    }

    pub fn temporary(&mut self, ty: Ty, span: Span) -> Value {
        let (contents, align) = (self.ty(ty), self.variable_align(ty, None));
        self.at(span).alloca(contents, align)
    }

    /// Without a prototype, the arguments must be those of the definition.
    pub fn signature_of_call(
        &mut self,
        written: &types::Signature,
        callee: Value,
        args: &[Value],
    ) -> Signature {
        let signature = self.signature(written);
        if written.has_prototype
            || matches!(callee, Value::Function(id) if self.module.functions[id].is_variadic)
        {
            return signature;
        }
        Signature {
            params: args.iter().map(|&arg| self.type_of(arg)).collect(),
            is_variadic: false,
            ..signature
        }
    }

    /// A function that was declared with another signature is called through a cast.
    pub fn emit_call(
        &mut self,
        pointer: Value,
        signature: Signature,
        args: Vec<Value>,
        span: Span,
    ) -> Value {
        let (result, types) = (signature.result, &mut self.module.types);
        let ty = types.function_type(signature);
        let ty = types.pointer_to(ty);
        let callee = match self.cast_pointer(pointer, ty, span) {
            Value::Function(id) => Callee::Direct(id),
            pointer => Callee::Indirect(pointer),
        };
        self.at(span).emit(InstKind::Call { callee, args }, result)
    }
}
