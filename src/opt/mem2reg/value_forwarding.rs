//! Steps 3 and 4, `valueDefineCounting` and `valueForwarding`, which textbooks call *renaming*.
//!
//! A depth-first walk of the control-flow graph keeps, for each variable, a stack of the values it
//! was given along the current path. A store or a phi pushes a value. A load reads the top of the
//! stack, and so do the phis of the block's successors. For `b` in `gcd`:
//!
//! ```text
//! block         its stack               what reads the top
//! label_entry   %arg1                   the phi in label7, for this edge
//! label7        %arg1, %op20 (the phi)  the load for `b != 0`
//! label12       %arg1, %op20            the loads for `a % b` and `a = b`
//!               %arg1, %op20, %op15     the phi in label7, for this edge
//! ```
//!
//! The walk enters each block once, by one path. Any path will do: wherever two paths could
//! disagree, `genPhi` has put a phi that both pass through.

use super::{Event, ForwardList, LocalVarOp, PhiLvalues, Variables};
use crate::analysis::cfg::{Cfg, Visit};
use crate::ir::{BlockId, Function, InstId, InstKind, Type, Value};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::recorder::Recorder;

/// The lvalues that each block defines, once per phi or store.
pub(super) type DefinedVar = SecondaryMap<BlockId, Vec<InstId>>;

/// Lists what each block will push during the walk, and so must pop when the walk leaves it.
pub(super) fn value_define_counting(
    function: &Function,
    variables: &Variables,
    phi_lvalues: &PhiLvalues,
) -> DefinedVar {
    let mut defined_var: DefinedVar = table_for(&function.blocks);
    for block in function.blocks.keys() {
        for (id, inst) in function.insts_of(block) {
            match variables.local_var_op(&inst.kind) {
                Some(LocalVarOp::Store { lvalue, .. }) => defined_var[block].push(lvalue),
                _ => defined_var[block].extend(phi_lvalues[id]),
            }
        }
    }
    defined_var
}

/// Gives every load and phi its values, and deletes the variables' loads and stores.
pub(super) fn value_forwarding(
    function: &mut Function,
    cfg: &Cfg,
    variables: &Variables,
    phi_lvalues: &PhiLvalues,
    defined_var: &DefinedVar,
    forward_list: &mut ForwardList,
    events: &mut Recorder<Event>,
) {
    let value_status = ValueStatus {
        tops: table_for(&function.insts),
        below: Vec::with_capacity(function.size()),
    };
    let mut walk =
        Walk { function, cfg, variables, phi_lvalues, forward_list, value_status, events };
    let mut visited = table_for(&cfg.successors);
    // A block is entered before all that the walk finds from it, and left after that.
    cfg.depth_first(|visit| match visit {
        Visit::Enter { block, .. } => {
            visited[block] = true;
            walk.rename_block(block, true);
        }
        Visit::Leave(block) => {
            defined_var[block].iter().rev().for_each(|&lvalue| walk.value_status.pop(lvalue));
            walk.events.record(|| Event::Leave(block));
        }
    });

    // Unreachable blocks mention the variables too. The stacks are empty now: all is `undef`.
    for block in cfg.successors.keys().filter(|&block| !visited[block]) {
        walk.rename_block(block, false);
    }
}

/// For each lvalue, a stack of the values it was given along the current path.
struct ValueStatus {
    tops: SecondaryMap<InstId, Option<Value>>,
    /// What lies below the tops. The stacks can share one vector, since the walk pops in the
    /// reverse order of its pushes.
    below: Vec<Option<Value>>,
}

impl ValueStatus {
    fn push(&mut self, lvalue: InstId, value: Value) {
        self.below.push(self.tops[lvalue].replace(value));
    }

    fn pop(&mut self, lvalue: InstId) {
        self.tops[lvalue] = self.below.pop().expect("the block has pushed a value");
    }

    /// A variable that nothing has been stored to is `undef`.
    fn latest(&self, lvalue: InstId, ty: Type) -> Value {
        self.tops[lvalue].unwrap_or(Value::Undef(ty))
    }
}

struct Walk<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    variables: &'a Variables,
    phi_lvalues: &'a PhiLvalues,
    forward_list: &'a mut ForwardList,
    value_status: ValueStatus,
    events: &'a mut Recorder<Event>,
}

impl Walk<'_> {
    fn rename_block(&mut self, block: BlockId, is_reachable: bool) {
        self.events.record(|| Event::Enter { block, is_reachable });
        let Function { blocks, insts, .. } = &mut *self.function;
        // One sweep both renames and deletes: the variables' loads and stores are not retained.
        blocks[block].insts.retain(|&id| {
            if let Some(lvalue) = self.phi_lvalues[id] {
                self.value_status.push(lvalue, Value::Inst(id));
                self.events.record(|| Event::Push { by: id, lvalue, value: Value::Inst(id) });
            }
            match self.variables.local_var_op(&insts[id].kind) {
                Some(LocalVarOp::Load { lvalue }) => {
                    let value = self.value_status.latest(lvalue, insts[id].ty);
                    self.forward_list.insert(id, value);
                    self.events.record(|| Event::Read { load: id, lvalue, value });
                }
                Some(LocalVarOp::Store { lvalue, rvalue }) if is_reachable => {
                    self.value_status.push(lvalue, rvalue);
                    self.events.record(|| Event::Push { by: id, lvalue, value: rvalue });
                }
                Some(LocalVarOp::Store { .. }) => self.events.record(|| Event::Dropped(id)),
                None => return true,
            }
            false
        });

        // Each phi of a successor gets its operand for the edge from here. Phis come first in a block.
        for &successor in &self.cfg.successors[block] {
            for &id in &blocks[successor].insts {
                let Some(lvalue) = self.phi_lvalues[id] else { break };
                let value = self.value_status.latest(lvalue, insts[id].ty);
                self.events.record(|| Event::Operand { phi: id, lvalue, join: successor, value });
                if let InstKind::Phi(incoming) = &mut insts[id].kind {
                    incoming.push((value, block));
                }
            }
        }
    }
}
