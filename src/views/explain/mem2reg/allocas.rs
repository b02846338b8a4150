//! Why an alloca that Mem2Reg has left must stay.

use crate::ir::{BlockId, Function, Inst, InstId, InstKind, Module, Value};
use crate::support::id::SecondaryMap;
use crate::views::explain::names::Names;

const ARRAY: &str = "it is an array, whose elements are reached through computed addresses";
const STRUCTURE: &str = "it is a structure, whose fields are reached through computed addresses; \
    at -O2, `sroa` may split it";

/// Each alloca, with the reason that applies if it has not been promoted.
pub(crate) fn obstacles(
    module: &Module,
    function: &Function,
    names: &Names<'_>,
) -> Vec<(InstId, String)> {
    // The first use of each address that is no plain load or store.
    let mut escapes: SecondaryMap<InstId, Option<InstId>> = SecondaryMap::new();
    for (user, inst) in function.all_insts() {
        inst.kind.for_each_escaping_operand(|value| {
            value.inst().into_iter().for_each(|id| _ = escapes[id].get_or_insert(user))
        });
    }

    let reason = |alloca, contents| match escapes[alloca] {
        _ if module.types.element(contents).is_some() => ARRAY.into(),
        _ if module.types.is_aggregate(contents) => STRUCTURE.into(),
        None => "it is loaded or stored as another type".into(),
        Some(user) => {
            // A cast alone lets nothing escape, but what is done with its result may.
            let is_cast = |id: InstId| function.pointer_base(Value::Inst(id)).is_some();
            let chain =
                std::iter::successors(Some(user), |&id| escapes[id].filter(|_| is_cast(id)));
            let last = chain.take(function.insts.len()).last().unwrap_or(user);
            escape_through(module, &function.insts[last], names)
        }
    };
    let allocas = function.insts_of(BlockId::ENTRY).filter_map(|(id, inst)| match inst.kind {
        InstKind::Alloca(contents, _) => Some((id, reason(id, contents))),
        _ => None,
    });
    allocas.collect()
}

fn escape_through(module: &Module, user: &Inst, names: &Names<'_>) -> String {
    let place = match names.line(user.span) {
        0 => String::new(),
        line => format!(" on {}", names.lines.label(line)),
    };
    let how = match user.kind {
        ref call if let Some(callee) = call.callee() => {
            format!("is passed to {}", module.functions[callee].name)
        }
        InstKind::Call { .. } => "is passed to a function".into(),
        InstKind::Store { .. } => "is stored in a pointer".into(),
        InstKind::Return(_) => "is returned".into(),
        ref other => format!("is an operand of `{}`", other.opcode()),
    };
    format!(
        "its address escapes{place}, where it {how}, so a load or store that does not name it may reach it"
    )
}
