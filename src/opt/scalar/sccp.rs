//! Sparse conditional constant propagation: finds the constants and the dead branches that each
//! hide the other.
//!
//! ```text
//! loop:  %x = phi [1, %entry], [%y, %join]
//!        br (%x == 1), %join, %other        =>    x and y are 1, and %other never runs
//! other: br %join
//! join:  %y = phi [%x, %loop], [2, %other]
//! ```
//!
//! It is optimistic: a block is dead, and a value constant, until shown otherwise (Wegman and
//! Zadeck, "Constant Propagation with Conditional Branches", 1991). An unset variable becomes 0
//! here, which is what it holds at the other levels.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::ir::{BlockId, Function, InstId, InstKind, Module, Replacements, Value};
use crate::opt::support::fold::fold;
use crate::support::id::{SecondaryMap, table_for};

pub(crate) fn run(module: &mut Module) {
    module.each_function(|_, _, function| {
        for &id in function.blocks.values().flat_map(|block| &block.insts) {
            function.insts[id].kind.for_each_operand_mut(|value| {
                if let Value::Undef(ty) = *value {
                    *value = Value::from_bits(ty, 0).unwrap_or(*value);
                }
            });
        }
        let mut constants = Replacements::default();
        for (id, state) in Solver::solve(function).iter() {
            if let State::Constant(value) = *state {
                function.remark(id, "It is the same constant on every path that can be taken.");
                constants.insert(id, value);
            }
        }
        constants.apply(function);
        function.prune();
    });
}

/// A value only ever moves down this list.
#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unseen,
    Constant(Value),
    Varying,
}

impl State {
    fn meet(self, other: State) -> State {
        match (self, other) {
            (State::Unseen, state) | (state, State::Unseen) => state,
            _ if self == other => self,
            _ => State::Varying,
        }
    }
}

struct Solver<'a> {
    function: &'a Function,
    states: SecondaryMap<InstId, State>,
    /// The users that have seen a value before it was varying, each with the block of the use.
    watchers: SecondaryMap<InstId, SmallVec<[(InstId, BlockId); 2]>>,
    homes: SecondaryMap<InstId, BlockId>,
    /// For each block, the phis that it feeds and with what.
    phi_inputs: SecondaryMap<BlockId, Vec<(InstId, Value)>>,
    is_live: SecondaryMap<BlockId, bool>,
    live_edges: FxHashSet<(BlockId, BlockId)>,
    new_blocks: Vec<BlockId>,
    changed: Vec<InstId>,
}

impl Solver<'_> {
    fn solve(function: &Function) -> SecondaryMap<InstId, State> {
        let mut solver = Solver {
            function,
            states: SecondaryMap::with_capacity(function.insts.len()),
            watchers: SecondaryMap::new(),
            homes: function.homes(),
            phi_inputs: SecondaryMap::new(),
            is_live: table_for(&function.blocks),
            live_edges: FxHashSet::default(),
            new_blocks: vec![BlockId::ENTRY],
            changed: Vec::new(),
        };
        for &phi in function.blocks.keys().flat_map(|block| function.phis(block)) {
            function
                .incoming(phi)
                .iter()
                .for_each(|&(value, from)| solver.phi_inputs[from].push((phi, value)));
        }
        loop {
            if let Some(id) = solver.changed.pop() {
                for (user, block) in std::mem::take(&mut solver.watchers[id]) {
                    match function.insts[user].kind {
                        InstKind::Phi(_) => solver.feed(user, Value::Inst(id), block),
                        _ => solver.visit(user, block),
                    }
                }
            } else if let Some(block) = solver.new_blocks.pop() {
                function.blocks[block].insts[function.phis(block).len()..]
                    .iter()
                    .for_each(|&id| solver.visit(id, block));
            } else {
                return solver.states;
            }
        }
    }

    fn visit(&mut self, id: InstId, block: BlockId) {
        let inst = &self.function.insts[id];
        let state = match inst.kind {
            _ if self.states[id] == State::Varying => return,
            InstKind::Jump(target) => return self.take_edge(block, target),
            InstKind::Branch { condition, if_true, if_false } => {
                let state = self.watch(condition, id, block);
                for (target, unless) in [(if_true, false), (if_false, true)] {
                    if state != State::Constant(Value::Bool(unless)) {
                        self.take_edge(block, target);
                    }
                }
                return;
            }
            InstKind::Select { condition, if_true, if_false } => {
                match self.watch(condition, id, block) {
                    State::Constant(Value::Bool(holds)) => {
                        self.watch(if holds { if_true } else { if_false }, id, block)
                    }
                    _ => self.watch(if_true, id, block).meet(self.watch(if_false, id, block)),
                }
            }
            ref kind => match fold(kind, inst.ty, |value| {
                if let State::Constant(known) = self.state(value) { known } else { value }
            }) {
                Some(value) => {
                    kind.for_each_operand(|operand| _ = self.watch(operand, id, block));
                    State::Constant(value)
                }
                None => State::Varying,
            },
        };
        self.lower(id, state);
    }

    fn take_edge(&mut self, from: BlockId, to: BlockId) {
        if !self.live_edges.insert((from, to)) {
            return;
        }
        for index in 0..self.phi_inputs[from].len() {
            let (phi, value) = self.phi_inputs[from][index];
            if self.homes[phi] == to {
                self.feed(phi, value, from);
            }
        }
        if !std::mem::replace(&mut self.is_live[to], true) {
            self.new_blocks.push(to);
        }
    }

    fn feed(&mut self, phi: InstId, value: Value, from: BlockId) {
        let state = self.watch(value, phi, from);
        self.lower(phi, state);
    }

    fn lower(&mut self, id: InstId, state: State) {
        let new = self.states[id].meet(state);
        // Nothing can have used a value that was unseen, since its block had not run.
        if matches!(
            (std::mem::replace(&mut self.states[id], new), new),
            (State::Constant(_), State::Varying)
        ) {
            self.changed.push(id);
        }
    }

    /// The state of `value`. If that changes, `user` is visited again.
    fn watch(&mut self, value: Value, user: InstId, block: BlockId) -> State {
        let state = self.state(value);
        if let (Value::Inst(id), State::Constant(_)) = (value, state) {
            self.watchers[id].push((user, block));
        }
        state
    }

    fn state(&self, value: Value) -> State {
        match value {
            Value::Inst(id) => self.states[id],
            Value::Param(_) | Value::Undef(_) => State::Varying,
            _ => State::Constant(value),
        }
    }
}
