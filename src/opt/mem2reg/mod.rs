//! Mem2Reg: moves local variables from memory into SSA values.
//!
//! The front end gives every variable an `alloca`, and reaches it by `load` and `store`. That is
//! easy to generate, but slow to run, and it hides which assignment a use sees.
//!
//! ```text
//! entry: %x = alloca i32                  entry: br %c, %then, %join
//!        store 1, %x
//!        br %c, %then, %join       =>
//! then:  store 2, %x                      then:  br %join
//!        br %join
//! join:  %v = load %x                     join:  %x1 = phi [1, %entry], [2, %then]
//!        ret %v                                  ret %x1
//! ```
//!
//! The algorithm is the USTC lab's form of Cytron et al., "Efficiently Computing Static Single
//! Assignment Form and the Control Dependence Graph", 1991, with the semi-pruned phi placement of
//! Briggs et al., 1998. Steps and tables keep the lab's names, in Rust's spelling:
//!
//! | The lab                 | Here                          |
//! |-------------------------|-------------------------------|
//! | `insideBlockForwarding` | [`inside_block_forwarding()`] |
//! | `genPhi`                | [`gen_phi()`]                 |
//! | `valueDefineCounting`   | [`value_define_counting()`]   |
//! | `valueForwarding`       | [`value_forwarding()`]        |
//! | `removeAlloc`           | [`remove_alloc()`]            |
//! | `isLocalVarOp`          | [`Variables::local_var_op()`] |
//!
//! As in the lab, an *lvalue* is the alloca that stands for a variable, and an *rvalue* is a value
//! stored to it. Three things go beyond the lab: a path without a definition gives `undef`,
//! unreachable blocks are cleaned too, and no step recurses. The CFG does not change.

mod events;
mod gen_phi;
mod inside_block_forwarding;
mod value_forwarding;

pub(crate) use self::events::Event;
use self::gen_phi::gen_phi;
use self::inside_block_forwarding::inside_block_forwarding;
use self::value_forwarding::{value_define_counting, value_forwarding};
use crate::ir::{FuncId, Function, InstId, InstKind, Module, Replacements, Value};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;

pub(crate) fn run(module: &mut Module, events: &mut Recorder<Event>) {
    for id in module.definition_ids() {
        events.record(|| Event::Function(id));
        promote(module, id, events);
    }
}

pub(crate) fn promote(module: &mut Module, id: FuncId, events: &mut Recorder<Event>) {
    let variables = Variables { is_local: module.functions[id].local_variables(module) };
    let function = &mut module.functions[id];
    let cfg = function.cfg();
    let mut forward_list = ForwardList::default();

    inside_block_forwarding(function, &variables, &mut forward_list, events);
    let phi_lvalues = gen_phi(function, &cfg, &variables, events);
    let defined_var = value_define_counting(function, &variables, &phi_lvalues);
    events.record(|| Event::DefinedVar(defined_var.clone()));
    value_forwarding(
        function,
        &cfg,
        &variables,
        &phi_lvalues,
        &defined_var,
        &mut forward_list,
        events,
    );
    remove_alloc(function, &variables, events);

    forward_list.apply(function);
    function.name_new_values();
}

/// Deletes the allocas of the promoted variables: the int, float and pointer slots.
fn remove_alloc(function: &mut Function, variables: &Variables, events: &mut Recorder<Event>) {
    for block in function.blocks.values_mut() {
        let allocas = block.insts.iter().copied().filter(|&id| variables.is_local[id]);
        events.record_all(|| allocas.map(Event::Removed));
        block.insts.retain(|&id| !variables.is_local[id]);
    }
}

/// The variables that can be promoted. Globals and arrays cannot: other code can reach them.
struct Variables {
    is_local: SecondaryMap<InstId, bool>,
}

/// A load from or a store to one of the [`Variables`].
enum LocalVarOp {
    Load { lvalue: InstId },
    Store { lvalue: InstId, rvalue: Value },
}

impl Variables {
    fn local_var_op(&self, kind: &InstKind) -> Option<LocalVarOp> {
        match *kind {
            InstKind::Load { address: Value::Inst(lvalue) } if self.is_local[lvalue] => {
                Some(LocalVarOp::Load { lvalue })
            }
            InstKind::Store { value: rvalue, address: Value::Inst(lvalue) }
                if self.is_local[lvalue] =>
            {
                Some(LocalVarOp::Store { lvalue, rvalue })
            }
            _ => None,
        }
    }
}

/// The variable that each new phi merges.
type PhiLvalues = SecondaryMap<InstId, Option<InstId>>;

/// The value that each deleted load would have read.
///
/// The lab replaces a load's uses at once, through use lists. Here one sweep at the end does.
type ForwardList = Replacements;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::BlockId;
    use crate::ir::verify::verify;

    /// The front end drops unreachable blocks, so this cuts the loop off afterwards.
    #[test]
    fn unreachable_blocks_lose_their_loads_and_stores_too() {
        let text = "int main() { int x = 1; if (getint()) { while (x) x = x + 1; } else x = 5; return x; }";
        let mut module = crate::frontend::lower_for_test(text);
        let main = module.functions.values_mut().last().unwrap();
        let branch = &mut main.insts[*main.blocks[BlockId::ENTRY].insts.last().unwrap()].kind;
        *branch = InstKind::Jump(branch.successors()[1]);

        run(&mut module, &mut Recorder::default());
        assert_eq!(verify(&module), Ok(()));
        let ir = module.to_string();
        assert!(ir.contains("add i32 undef, 1") && ir.contains("ret i32 5"), "{ir}");
        assert!(!["alloca", "load", "store"].iter().any(|word| ir.contains(word)), "{ir}");
    }
}
