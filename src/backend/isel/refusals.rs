//! What a module may contain, but selection cannot compile.

use crate::diagnostic::{Code, Result};
use crate::ir::Module;

/// The arguments of a library function must fit the registers under any limit.
const MAX_LIBRARY_ARGUMENT_WORDS: u64 = 6;

pub(super) fn check(module: &Module) -> Result<()> {
    module.check_globals_are_defined()?;
    for (_, inst) in module.definitions().flat_map(|function| function.all_insts()) {
        let Some(callee) = inst.kind.callee().map(|id| &module.functions[id]) else { continue };
        let fixed = callee.params.iter().map(|param| module.types.size(param.ty).div_ceil(4));
        if callee.is_declaration() && fixed.sum::<u64>() > MAX_LIBRARY_ARGUMENT_WORDS {
            let message = format!("toyc cannot call `@{}`, which is not defined here", callee.name);
            return Err(Code::UnsupportedIr.at(inst.span, message).with_help(format!(
                "a function in another file takes at most {MAX_LIBRARY_ARGUMENT_WORDS} words; give toyc both files"
            )));
        }
    }
    Ok(())
}
