//! Gives each function whose address is taken a number, and turns a call through a pointer into a
//! call of a *dispatcher*, which searches for that number. Every call then names its callee, so the
//! allocator still knows what a call overwrites, and the size of the stack is still known.

use crate::ir::{BlockId, Builder, Callee, CastOp, FuncId, InstKind, Module, Param, Type, Value};
use crate::support::id::EntityRef;
use crate::support::source::Span;

fn number(function: FuncId) -> Value {
    Value::Int(16 * (1 + function.index() as i32))
}

pub(super) fn replace(module: &mut Module) {
    let targets = module.address_taken();
    module.dispatch_calls("dispatch", |out, pointer, args| search(out, pointer, args, &targets));
    if !targets.is_empty() {
        replace_addresses(module);
    }
}

fn search(mut out: Builder<'_>, pointer: Value, args: Vec<Value>, targets: &[FuncId]) {
    let (entry, nowhere, mut cases) = (out.block, out.new_block(), Vec::new());
    let pointer = out.cast(CastOp::PtrToInt, pointer, Type::I32);
    for &target in targets {
        let params = &out.module.functions[target].params;
        let agree =
            |(own, &given): (&Param, &Value)| own.ty.is_float() == out.type_of(given).is_float();
        if params.len() <= args.len() && params.iter().zip(&args).all(agree) {
            out.block = out.new_block();
            out.return_call(Callee::Direct(target), args.clone());
            cases.push((number(target), out.block));
        }
    }
    out.block = entry;
    out.switch(pointer, &mut cases, nowhere);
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
