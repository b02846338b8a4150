//! Mem2Reg: moves local variables from memory into SSA values.
//!
//! The front end gives every variable an `alloca`, and reaches it by `load` and `store`. That is
//! easy to generate, but slow to run, and it hides which assignment a use sees. In *static single
//! assignment* (SSA) form each value has one definition. Where paths meet, a `phi` gives the value
//! that belongs to the block from which control has come. This is `b` in `gcd.c`:
//!
//! ```text
//! label_entry: %b = alloca i32
//!              store %arg1, %b
//! label7:      %op8 = load %b           =>    %op20 = phi [%arg1, label_entry], [%op15, label12]
//!              ... icmp ne %op8, 0            ... icmp ne %op20, 0
//! label12:     ...
//!              store %op15, %b
//!              br label7
//! ```
//!
//! The algorithm is the USTC lab's form of Cytron et al., "Efficiently Computing Static Single
//! Assignment Form and the Control Dependence Graph", 1991. [`promote`] lists its five steps. They
//! and their tables keep the lab's names in Rust's spelling, so `genPhi` is `gen_phi`. As in the lab,
//! an *lvalue* is the alloca that stands for a variable, and an *rvalue* is a value stored to it.
//!
//! Three things go beyond the lab: a path without a definition gives `undef`, unreachable blocks
//! are cleaned too, and no step recurses. The control-flow graph does not change.
//!
//! A reader can skip each `events.record(...)`. It only takes notes for `toyc explain`, which shows
//! every step for any program: `toyc explain --pass mem2reg testcases/examples/gcd.c`.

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

    // 1. Resolve the loads that follow a store in their own block.
    inside_block_forwarding(function, &variables, &mut forward_list, events);
    // 2. Put empty phis where the definitions of a variable meet.
    let phi_lvalues = gen_phi(function, &cfg, &variables, events);
    // 3. List what each block defines.
    let defined_var = value_define_counting(function, &variables, &phi_lvalues);
    events.record(|| Event::DefinedVar(defined_var.clone()));
    // 4. Give each load that is left, and each phi, the definition that reaches it.
    value_forwarding(
        function,
        &cfg,
        &variables,
        &phi_lvalues,
        &defined_var,
        &mut forward_list,
        events,
    );
    // 5. Nothing uses the variables any more.
    remove_alloc(function, &variables, events);

    forward_list.apply(function);
    function.name_new_values();
}

/// Step 5, `removeAlloc`: deletes the allocas of the promoted variables.
fn remove_alloc(function: &mut Function, variables: &Variables, events: &mut Recorder<Event>) {
    for block in function.blocks.values_mut() {
        let allocas = block.insts.iter().copied().filter(|&id| variables.is_local[id]);
        events.record_all(|| allocas.map(Event::Removed));
        block.insts.retain(|&id| !variables.is_local[id]);
    }
}

/// The variables that can be promoted. Globals and arrays cannot: other code can reach them.
struct Variables {
    /// A `SecondaryMap` is a table indexed by ids, whose entries start as `false`, `None` or empty.
    is_local: SecondaryMap<InstId, bool>,
}

/// A load from or a store to one of the [`Variables`].
enum LocalVarOp {
    Load { lvalue: InstId },
    Store { lvalue: InstId, rvalue: Value },
}

impl Variables {
    /// The lab's `isLocalVarOp`.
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

/// The value that each deleted load would have read. `insert` notes one, `resolve` looks it up, and
/// `apply` rewrites the uses of all the loads in one sweep. (The lab does that through use lists.)
type ForwardList = Replacements;
