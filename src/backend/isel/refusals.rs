//! What an IR file may contain, but the back end cannot compile. SysY source leads to none of it.

use smallvec::SmallVec;

use crate::diagnostic::{Code, Result};
use crate::ir::{Function, Inst, InstKind, LANES, Module, Type};

/// The arguments of a library function must fit the registers under any limit.
const MAX_LIBRARY_ARGUMENT_WORDS: usize = 4;

const NO_VECTOR_ARGUMENTS: &str = "toyc cannot pass a vector to or from a function on the GPU";

pub(super) fn check(module: &Module) -> Result<()> {
    for function in module.definitions() {
        let mut signature = function.params.iter().map(|param| param.ty).chain([function.result]);
        if signature.any(|ty| module.types.lane(ty).is_some()) {
            return Err(Code::UnsupportedIr.at(function.span, NO_VECTOR_ARGUMENTS));
        }
        function.all_insts().try_for_each(|(_, inst)| check_inst(module, function, inst))?;
    }
    Ok(())
}

fn check_inst(module: &Module, function: &Function, inst: &Inst) -> Result<()> {
    let mut types = SmallVec::<[_; 4]>::from_elem(module.types.lanes(inst.ty), 1);
    inst.kind
        .for_each_operand(|value| types.push(module.types.lanes(module.type_of(function, value))));
    if let Some(count) = types.iter().find_map(|&(count, _)| count.filter(|&count| count != LANES))
    {
        let message = format!("toyc compiles vectors of {LANES} lanes, and this one has {count}");
        return Err(Code::UnsupportedIr.at(inst.span, message));
    }
    match inst.kind {
        _ if types.iter().all(|(count, _)| count.is_none()) => {}
        InstKind::Call { .. } => return Err(Code::UnsupportedIr.at(inst.span, NO_VECTOR_ARGUMENTS)),
        InstKind::Load { .. } | InstKind::Store { .. } => {
            return Err(Code::UnsupportedIr
                .at(inst.span, "toyc cannot keep a whole vector in a variable on the GPU")
                .with_help("`llvm.masked.gather` and `llvm.masked.scatter` work"));
        }
        _ => {}
    }
    if types.iter().any(|&(_, lane)| lane == Type::DOUBLE) {
        return Err(Code::UnsupportedIr
            .at(inst.span, "toyc cannot compile `double` for the GPU")
            .with_help(
                "`clang -Xclang -cl-single-precision-constant` makes literals `float`, as in SysY",
            ));
    }

    let InstKind::Call { callee, .. } = inst.kind else { return Ok(()) };
    let callee = &module.functions[callee];
    let words =
        callee.params.iter().map(|param| 1 + usize::from(module.types.is_pointer(param.ty)));
    if callee.is_declaration()
        && (words.sum::<usize>() > MAX_LIBRARY_ARGUMENT_WORDS || module.types.is_pointer(inst.ty))
    {
        let message = format!("toyc cannot call `@{}`, which is not defined here", callee.name);
        return Err(Code::UnsupportedIr.at(inst.span, message).with_help(format!(
            "an outside function takes at most {MAX_LIBRARY_ARGUMENT_WORDS} words, and returns no pointer"
        )));
    }
    Ok(())
}
