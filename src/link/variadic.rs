//! Turns each function that is defined with `...` into an ordinary one, for both engines.
//!
//! ```text
//! define i32 @sum(i32 %n, ...)               define i32 @sum(i32 %n, ptr %rest)
//!   call @llvm.va_start(ptr %list)     =>      list = { 48, 176, %rest, %rest }
//!
//! call @sum(i32 2, i32 %a, double %b)  =>    %area = alloca [2 x i64], which gets %a and %b
//!                                            call @sum(i32 2, ptr %area)
//! ```
//!
//! A `va_list` has the layout of x86-64. The numbers 48 and 176 say that all argument registers have
//! been used, so `va_arg` takes every argument from memory, whether toyc or clang has compiled it.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::linker;
use crate::ir::{Builder, Callee, CastOp, InstKind, Module, Param, Predicate, Type, Value};
use crate::runtime::VA_START_SYMBOL;

pub(super) fn expand(module: &mut Module) {
    if !module.definitions().any(|function| function.is_variadic) {
        return;
    }
    // With opaque pointers, a function can change its type although its address is in use.
    if !module.types.has_opaque_pointers {
        *module = linker::link_library(module, &Module::default(), |_| None);
    }
    make_calls_direct(module);
    let start = module.declaration_of(VA_START_SYMBOL);
    let mut fixed_counts = FxHashMap::default();
    for (id, function) in &mut module.functions {
        if function.is_variadic && !function.is_declaration() {
            fixed_counts.insert(id, function.params.len());
            function.params.push(Param::new(Type::PTR));
            function.is_variadic = false;
        }
    }
    module.each_function(|module, _, function| {
        Builder::rewrite_all(module, function, |out, id| {
            let InstKind::Call { callee: Callee::Direct(callee), ref args } =
                out.function.insts[id].kind
            else {
                return true;
            };
            if Some(callee) == start {
                out.start_list(args[0]);
            } else if let Some(&fixed) = fixed_counts.get(&callee) {
                let args = out.packed(args.clone(), fixed);
                out.function.insts[id].kind =
                    InstKind::Call { callee: Callee::Direct(callee), args };
            }
            Some(callee) != start
        });
        function.move_allocas_to_start();
    });
}

impl Builder<'_> {
    fn start_list(&mut self, list: Value) {
        let rest = Value::Param(self.function.params.len() as u32 - 1);
        for (offset, value) in [(0, Value::Int(48)), (4, Value::Int(176)), (8, rest), (16, rest)] {
            let field = self.gep(Type::I8, list, smallvec![Value::Int(offset)]);
            self.store(value, field);
        }
    }

    /// The arguments after the first `fixed` get 8 bytes each.
    fn packed(&mut self, mut args: Vec<Value>, fixed: usize) -> Vec<Value> {
        let ty = self.module.types.array_of((args.len() - fixed) as u32, Type::I64);
        let area = self.alloca(ty, None);
        for (index, arg) in (0..).zip(args.split_off(fixed)) {
            let is_integer = self.type_of(arg).is_int();
            let value = if is_integer { self.resized(arg, Type::I64, CastOp::ZExt) } else { arg };
            let slot = self.gep(Type::I64, area, smallvec![Value::Int(index)]);
            self.store(value, slot);
        }
        args.push(area);
        args
    }
}

/// A call through a pointer does not say where the callee's `...` begins. So it goes to a function
/// that compares the pointer with each variadic function, and calls that one by its name.
fn make_calls_direct(module: &mut Module) {
    let mut targets = module.address_taken();
    targets
        .retain(|&id| module.functions[id].is_variadic && !module.functions[id].is_declaration());
    if targets.is_empty() {
        return;
    }
    module.dispatch_calls("choose", |mut out, pointer, args| {
        for &target in &targets {
            let [found, other] = [(); 2].map(|()| out.new_block());
            let is_target = out.compare(Predicate::Eq, pointer, Value::Function(target));
            out.branch(is_target, found, other);
            out.block = found;
            out.return_call(Callee::Direct(target), args.clone());
            out.block = other;
        }
        out.return_call(Callee::Indirect(pointer), args);
    });
}
