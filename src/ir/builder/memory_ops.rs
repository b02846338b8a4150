//! The two calls that handle a whole array or structure. LLVM knows them by name.

use super::Builder;
use crate::ir::{CastOp, FuncId, Function, Module, Param, Type, Value};

/// The arguments are the target, the source or the byte, an `i64` length, and `i1 false`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MemoryOp {
    Move,
    Set,
}

impl MemoryOp {
    pub fn of(function_name: &str) -> Option<MemoryOp> {
        match function_name.strip_prefix("llvm.")?.split('.').next()? {
            "memmove" => Some(MemoryOp::Move),
            "memset" => Some(MemoryOp::Set),
            _ => None,
        }
    }
}

impl Builder<'_> {
    /// `what` is the address to copy from, or the byte to set.
    pub fn memory_op(&mut self, op: MemoryOp, to: Value, what: Value, len: Value) {
        let callee = self.module.memory_intrinsic(op);
        let mut args = vec![to, what, len, Value::Bool(false)];
        for (index, arg) in args.iter_mut().enumerate() {
            let ty = self.module.functions[callee].params[index].ty;
            *arg = match self.type_of(*arg).is_int() && ty.is_int() {
                true => self.resized(*arg, ty, CastOp::ZExt),
                false => self.cast(CastOp::BitCast, *arg, ty),
            };
        }
        self.call(callee, args, Type::VOID);
    }
}

impl Module {
    /// Declares the function the first time that it is asked for.
    pub fn memory_intrinsic(&mut self, op: MemoryOp) -> FuncId {
        let bytes = self.types.pointer_to(Type::I8);
        let pointer = if self.types.has_opaque_pointers { "p0" } else { "p0i8" };
        let (name, second) = match op {
            MemoryOp::Move => (format!("llvm.memmove.{pointer}.{pointer}.i64"), bytes),
            MemoryOp::Set => (format!("llvm.memset.{pointer}.i64"), Type::I8),
        };
        // The id is only a hint, since passes renumber functions.
        let has_name = |&id: &FuncId| self.functions.get(id).is_some_and(|it| it.name == name);
        let known = self.memory_intrinsics[op as usize].filter(has_name);
        let id = known.or_else(|| self.functions.keys().find(has_name)).unwrap_or_else(|| {
            let params = [bytes, second, Type::I64, Type::I1];
            let params = params.map(Param::new).into();
            self.add_function(Function { name, params, ..Function::default() })
        });
        *self.memory_intrinsics[op as usize].insert(id)
    }
}
