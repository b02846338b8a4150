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

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::linker;
use crate::ir::{
    Builder, Callee, CastOp, FuncId, Function, InstId, InstKind, Module, Param, Predicate,
    Signature, Type, Value,
};
use crate::runtime::VA_START_SYMBOL;
use crate::support::source::Span;

pub(super) fn expand(module: &mut Module) {
    if !module.definitions().any(|function| function.is_variadic) {
        return;
    }
    // With opaque pointers, a function can change its type although its address is in use.
    if !module.types.has_opaque_pointers {
        *module = linker::link_library(module, &Module::default(), |_| None);
    }
    make_calls_direct(module);
    let ids = module.definition_ids().into_iter();
    let variadic = FxHashSet::from_iter(ids.filter(|&id| module.functions[id].is_variadic));
    for &id in &variadic {
        module.functions[id].params.push(Param::new(Type::PTR));
        module.functions[id].is_variadic = false;
    }
    let fixed: FxHashMap<FuncId, usize> =
        variadic.into_iter().map(|id| (id, module.functions[id].params.len() - 1)).collect();
    module.each_function(|module, _, function| {
        for block in function.blocks.keys() {
            let mut out = Builder { module, function, block, span: Span::default() };
            for id in out.rewrite(block) {
                out.span = out.function.insts[id].span;
                match out.function.insts[id].kind {
                    InstKind::Call { callee: Callee::Direct(callee), ref args }
                        if out.module.functions[callee].name == VA_START_SYMBOL =>
                    {
                        out.start_list(args[0])
                    }
                    ref kind if let Some(&count) = kind.callee().and_then(|it| fixed.get(&it)) => {
                        out.pack_arguments(id, count)
                    }
                    _ => out.keep(id),
                }
            }
        }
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
    fn pack_arguments(&mut self, call: InstId, fixed: usize) {
        let InstKind::Call { callee, ref args } = self.function.insts[call].kind else { return };
        let mut args = args.clone();
        let ty = self.module.types.array_of((args.len() - fixed) as u32, Type::I64);
        let area = self.alloca(ty, None);
        for (index, arg) in (0..).zip(args.split_off(fixed)) {
            let is_integer = self.type_of(arg).is_int();
            let value = if is_integer { self.resized(arg, Type::I64, CastOp::ZExt) } else { arg };
            let slot = self.gep(Type::I64, area, smallvec![Value::Int(index)]);
            self.store(value, slot);
        }
        args.push(area);
        self.function.insts[call].kind = InstKind::Call { callee, args };
        self.keep(call);
    }
}

/// A call through a pointer does not say where the callee's `...` begins. So it goes to a function
/// that compares the pointer with each variadic function, and calls that one by its name.
fn make_calls_direct(module: &mut Module) {
    let mut targets = module.address_taken();
    targets
        .retain(|&id| module.functions[id].is_variadic && !module.functions[id].is_declaration());
    let mut choosers: FxHashMap<Signature, FuncId> = FxHashMap::default();
    for id in module.definition_ids().into_iter().filter(|_| !targets.is_empty()) {
        for call in module.functions[id].indirect_calls() {
            let (signature, args) = module.with_pointer_as_argument(id, call);
            let chooser = choosers.entry(signature);
            let callee = *chooser.or_insert_with_key(|it| add_chooser(module, it, &targets));
            module.functions[id].insts[call].kind =
                InstKind::Call { callee: Callee::Direct(callee), args };
        }
    }
    module.make_names_distinct();
    module.fit_calls();
}

fn add_chooser(module: &mut Module, signature: &Signature, targets: &[FuncId]) -> FuncId {
    let mut function = Function { is_internal: true, ..Function::declared("choose", signature) };
    let mut args = Vec::from_iter((0..signature.params.len() as u32).map(Value::Param));
    let pointer = args.pop().expect("the pointer comes last");
    let entry = function.new_block(InstKind::Unreachable, Span::default());
    let mut out = Builder::before_exit(module, &mut function, entry);
    for &target in targets {
        let [found, other] = [(); 2].map(|()| out.new_block());
        let is_target = out.compare(Predicate::Eq, pointer, Value::Function(target));
        out.branch(is_target, found, other);
        out.block = found;
        out.return_call(Callee::Direct(target), args.clone());
        out.block = other;
    }
    out.return_call(Callee::Indirect(pointer), args);
    module.add_function(function)
}
