//! Why an alloca that Mem2Reg has left must stay.

use crate::ir::{BlockId, Function, InstId, InstKind, Module, Value};
use crate::support::id::SecondaryMap;

/// Each alloca, with the reason that applies if it has not been promoted.
pub(super) fn obstacles(module: &Module, function: &Function) -> Vec<(InstId, &'static str)> {
    let mut escapes: SecondaryMap<InstId, bool> = SecondaryMap::new();
    let mut escape = |value| {
        if let Value::Inst(id) = value {
            escapes[id] = true;
        }
    };
    for (_, inst) in function.all_insts() {
        match inst.kind {
            InstKind::Load { .. } => {}
            InstKind::Store { value, .. } => escape(value),
            ref other => other.for_each_operand(&mut escape),
        }
    }

    let mut allocas = Vec::new();
    for block in function.blocks.keys() {
        for (id, inst) in function.insts_of(block) {
            let InstKind::Alloca(contents, _) = inst.kind else { continue };
            let reason = if module.types.element(contents).is_some() {
                "it is an array, whose elements are reached through computed addresses"
            } else if block != BlockId::ENTRY {
                "it is outside the entry block, so each visit makes a new variable"
            } else if escapes[id] {
                "its address is passed on, so other code can reach it"
            } else {
                "it is loaded or stored as another type"
            };
            allocas.push((id, reason));
        }
    }
    allocas
}
