//! Says of each variable that stays in memory why it does.

use super::listings::Lister;
use crate::ir::{InstKind, Value};
use crate::pipeline::OptLevel;
use crate::views::explain::mem2reg::obstacles;

const NOT_SPLIT: &str = "`sroa` can split an array or a structure only if it is small, every index \
    is a constant, and its address goes nowhere else";

pub(super) fn explain(Lister { values, names, level, .. }: &mut Lister<'_>) {
    let mut say = |declaration, reason| {
        if let Some(variable) = values.of_variable(declaration, names) {
            values.say_why_in_memory(variable, reason);
        }
    };
    // Up to -O1 only Mem2Reg has a say, and it judges the front end's IR.
    let is_optimised = level.options.level > OptLevel::O1;
    let module = if is_optimised { level.last_ir() } else { level.first_ir() };
    for function in module.definitions() {
        let is_promotable = function.local_variables(module);
        for (alloca, obstacle) in obstacles(module, function, names) {
            let Some(declaration) = names.origins.variable(function, Value::Inst(alloca)) else {
                continue;
            };
            let is_aggregate = matches!(function.insts[alloca].kind,
                InstKind::Alloca(ty, _) if module.types.is_aggregate(ty));
            match level.options.level {
                _ if is_aggregate && is_optimised => say(declaration, NOT_SPLIT.into()),
                _ if !is_promotable[alloca] => say(declaration, obstacle),
                OptLevel::O0 => {
                    say(declaration, "-O0 does not run Mem2Reg, which would promote it".into())
                }
                _ => {}
            }
        }
    }
    module.for_each_value(|value| {
        if let Value::Global(id) = value {
            let reason = match module.globals[id].is_constant {
                true => "it is a table of constants",
                false => {
                    "it is global or static, so it outlives each call, and Mem2Reg leaves it alone"
                }
            };
            say(module.globals[id].span, reason.into());
        }
    });
}
