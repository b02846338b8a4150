//! Replaces the calls of library functions that are no more than an instruction or two.
//!
//! ```text
//! %r = call double @fabs(double %x)    =>    %r = call double @llvm.fabs.f64(double %x)
//! %a = call i32 @abs(i32 %n)                 %a = select (%n < 0), (0 - %n), %n
//! ```
//!
//! The other passes can then move them, and lanes can run them side by side.
//! This follows LLVM's `SimplifyLibCalls`.

use crate::ir::{
    BinaryOp, Builder, FuncId, Function, InstKind, MathOp, Module, Predicate, Type, Value,
};
use crate::opt::support::alias::Aliases;
use crate::support::id::SecondaryMap;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Simple {
    Math(MathOp),
    Magnitude,
}

pub(crate) fn run(module: &mut Module) {
    replace(module, |simple| *simple != Simple::Math(MathOp::Sqrt));
}

pub(super) fn replace(module: &mut Module, is_wanted: fn(&Simple) -> bool) {
    let known: SecondaryMap<FuncId, Option<Simple>> =
        module.functions.iter().map(|(id, it)| (id, recognise(it).filter(is_wanted))).collect();
    if known.values().all(Option::is_none) {
        return;
    }
    let aliases = Aliases::compute(module);
    module.each_function(|module, caller, function| {
        Builder::rewrite_all(module, function, |out, id| {
            let call = &out.function.insts[id].kind;
            if let InstKind::Call { args, .. } = call
                && let Some(simple) = call.callee().and_then(|callee| known[callee])
                && aliases.effects(caller, out.function, call).is_silent()
            {
                let argument = args[0];
                out.function.insts[id].kind = replacement(out, simple, argument);
                out.function.remark(id, "The machine can compute this function itself.");
            }
            true
        })
    });
}

/// A program may have declared the name with other types.
fn recognise(function: &Function) -> Option<Simple> {
    let [param] = function.params[..] else { return None };
    (function.is_declaration() && !function.is_variadic && param.ty == function.result)
        .then_some(())?;
    match (&*function.name, function.result) {
        ("abs", Type::I32) | ("labs" | "llabs", Type::I64) => Some(Simple::Magnitude),
        (name, Type::DOUBLE) => MathOp::named(name).map(Simple::Math),
        (name, Type::FLOAT) => MathOp::named(name.strip_suffix('f')?).map(Simple::Math),
        _ => None,
    }
}

fn replacement(out: &mut Builder<'_>, simple: Simple, value: Value) -> InstKind {
    match simple {
        Simple::Math(op) => InstKind::Math { op, value },
        Simple::Magnitude => InstKind::Select {
            condition: out.compare_with(Predicate::Slt, value, 0),
            if_true: out.binary(BinaryOp::Sub, Value::zero(out.type_of(value)), value),
            if_false: value,
        },
    }
}
