//! Gives each function whose address is taken a number, and turns a call through a pointer into a
//! call of a *dispatcher*, which searches for that number. Every call then names its callee, so the
//! allocator still knows what a call overwrites, and the size of the stack is still known.

use rustc_hash::FxHashMap;

use crate::ir::{
    BlockId, Builder, Callee, CastOp, FuncId, Function, InstKind, Module, Signature, Type, Value,
};
use crate::support::id::EntityRef;
use crate::support::source::Span;

fn number(function: FuncId) -> Value {
    Value::Int(16 * (1 + function.index() as i32))
}

pub(super) fn replace(module: &mut Module) {
    let (targets, bytes) = (module.address_taken(), module.types.pointer_to(Type::I8));
    let mut dispatchers: FxHashMap<Signature, FuncId> = FxHashMap::default();
    for id in module.definition_ids() {
        let calls = module.functions[id]
            .all_insts()
            .filter(|(_, inst)| inst.kind.is_call() && inst.kind.callee().is_none());
        for call in calls.map(|(call, _)| call).collect::<Vec<_>>() {
            let (function, mut args) = (&module.functions[id], Vec::new());
            // The pointer comes last.
            function.insts[call].kind.for_each_operand(|value| args.push(value));
            // A dispatcher has a case for every target, so one for each type of pointer would be too many.
            let plain = |ty| if module.types.is_pointer(ty) { bytes } else { ty };
            let params = args.iter().map(|&arg| plain(module.type_of(function, arg))).collect();
            let signature =
                Signature { result: plain(function.insts[call].ty), params, is_variadic: false };
            let callee = *dispatchers
                .entry(signature)
                .or_insert_with_key(|it| dispatcher(module, it, &targets));
            module.functions[id].insts[call].kind =
                InstKind::Call { callee: Callee::Direct(callee), args };
        }
    }
    if !dispatchers.is_empty() {
        module.make_names_distinct();
        module.fit_calls();
    }
    if !targets.is_empty() {
        replace_addresses(module);
    }
}

fn dispatcher(module: &mut Module, signature: &Signature, targets: &[FuncId]) -> FuncId {
    let (span, count) = (Span::default(), signature.params.len() - 1);
    let mut function = Function { is_internal: true, ..Function::declared("dispatch", signature) };
    let could_be = |target: &Function| {
        let agree =
            |(own, given): (&crate::ir::Param, &Type)| own.ty.is_float() == given.is_float();
        target.params.len() <= count && target.params.iter().zip(&signature.params).all(agree)
    };
    let targets = Vec::from_iter(targets.iter().filter(|&&it| could_be(&module.functions[it])));

    let [entry, nowhere] = [(); 2].map(|()| function.new_block(InstKind::Unreachable, span));
    let mut out = Builder::before_exit(module, &mut function, entry);
    let pointer = out.cast(CastOp::PtrToInt, Value::Param(count as u32), Type::I32);
    let mut cases = Vec::new();
    for &target in targets {
        out.block = out.new_block();
        out.return_call(Callee::Direct(target), (0..count as u32).map(Value::Param).collect());
        cases.push((number(target), out.block));
    }
    out.block = entry;
    out.switch(pointer, &mut cases, nowhere);
    module.add_function(function)
}

fn replace_addresses(module: &mut Module) {
    for piece in module.globals.values_mut().flat_map(|global| &mut global.initial) {
        if let Value::Function(id) = piece.value {
            let address =
                number(id).integer().unwrap_or(0) + i64::from(std::mem::take(&mut piece.addend));
            piece.value = Value::int_of(Type::I64, address);
        }
    }
    let types: Vec<Type> = module.functions.values().map(|function| function.pointer_ty).collect();
    for function in module.functions.values_mut().filter(|function| !function.is_declaration()) {
        let mut casts = Vec::new();
        for id in function.all_insts().map(|(id, _)| id).collect::<Vec<_>>() {
            let mut kind = function.insts[id].kind.clone();
            kind.for_each_operand_mut(|value| {
                if let Value::Function(target) = *value {
                    let cast = InstKind::Cast { op: CastOp::IntToPtr, value: number(target) };
                    *value = Value::Inst(*casts.push_mut(function.new_inst(
                        cast,
                        types[target.index()],
                        Span::default(),
                    )));
                }
            });
            function.insts[id].kind = kind;
        }
        function.blocks[BlockId::ENTRY].insts.splice(0..0, casts);
        function.name_new_values();
    }
}
