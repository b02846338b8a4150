//! What an IR file may contain, but the back end cannot compile. SysY source leads to none of it.

use crate::diagnostic::{Code, Result};
use crate::ir::{Function, Inst, Module, Type};

/// The arguments of a library function must fit the registers under any limit.
const MAX_LIBRARY_ARGUMENT_WORDS: usize = 4;

pub(super) fn check(module: &Module) -> Result<()> {
    for function in module.definitions() {
        function.all_insts().try_for_each(|(_, inst)| check_inst(module, function, inst))?;
    }
    Ok(())
}

fn check_inst(module: &Module, function: &Function, inst: &Inst) -> Result<()> {
    let is_double = |ty| module.types.lanes(ty).1 == Type::DOUBLE;
    let mut has_double = is_double(inst.ty);
    inst.kind.for_each_operand(|value| has_double |= is_double(module.type_of(function, value)));
    if has_double {
        return Err(Code::UnsupportedIr
            .at(inst.span, "toyc cannot compile `double` for the GPU")
            .with_help(
                "`clang -Xclang -cl-single-precision-constant` makes literals `float`, as in SysY",
            ));
    }

    let Some(callee) = inst.kind.callee() else { return Ok(()) };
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
