//! Alias analysis: which accesses may touch the same memory, and what a call may touch.
//!
//! SysY makes this easy. A pointer is only ever an array, or part of one, that is handed down to a
//! callee. So each parameter gets the set of arrays that its callers pass (Andersen, "Program
//! Analysis and Specialization for the C Programming Language", 1994), and each function the sets
//! that it reads and writes.

use std::ops::{BitOr, BitOrAssign};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::termination::{doubtful_latches, turning_blocks};
use crate::analysis::call_graph::CallGraph;
use crate::analysis::dominators::Dominators;
use crate::ir::linear::Linear;
use crate::ir::{Callee, FuncId, Function, GlobalId, InstId, InstKind, Module, Type, Value};
use crate::runtime::Builtin;
use crate::support::id::{EntityRef, SecondaryMap};

/// A set of variables. In a large program several share a bit, which only loses precision.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::opt) struct Regions(u128);

impl Regions {
    pub const NONE: Regions = Regions(0);
    const ALL: Regions = Regions(u128::MAX);
    /// The upper half is for the global scalars that no pointer can reach.
    const ADDRESSABLE: Regions = Regions(u64::MAX as u128);

    pub fn overlaps(self, other: Regions) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Regions {
    type Output = Regions;

    fn bitor(self, other: Regions) -> Regions {
        Regions(self.0 | other.0)
    }
}

impl BitOrAssign for Regions {
    fn bitor_assign(&mut self, other: Regions) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::opt) struct Effects {
    pub reads: Regions,
    pub writes: Regions,
    /// Input, output or a timer.
    pub is_observable: bool,
    /// A loop or a recursion that is not known to end.
    pub may_not_return: bool,
}

impl Effects {
    /// Whether only the result matters, if there ever is one.
    pub fn is_silent(self) -> bool {
        self.writes == Regions::NONE && !self.is_observable
    }

    pub fn add(&mut self, other: Effects) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.is_observable |= other.is_observable;
        self.may_not_return |= other.may_not_return;
    }
}

/// The effects of a function on globals, and on the arrays that it is given.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Summary {
    effects: Effects,
    reads_arguments: bool,
    writes_arguments: bool,
}

impl Summary {
    fn of_declaration(function: &Function) -> Summary {
        let is_known = Builtin::from_link_name(&function.name).is_some();
        let globals = if is_known { Regions::NONE } else { Regions::ALL };
        Summary {
            effects: Effects {
                reads: globals,
                writes: globals,
                is_observable: true,
                may_not_return: !is_known,
            },
            reads_arguments: true,
            writes_arguments: !is_known || function.result != Type::VOID,
        }
    }
}

fn may_loop(function: &Function) -> bool {
    turning_blocks(function).next().is_some() && {
        let cfg = function.cfg();
        !doubtful_latches(function, &cfg, &Dominators::compute(&cfg)).is_empty()
    }
}

/// The scalar that a load or store touches.
#[derive(Clone, PartialEq)]
pub(in crate::opt) struct Location {
    pub sum: Linear,
    pub regions: Regions,
}

impl Location {
    pub fn may_be(&self, other: &Location) -> bool {
        self.regions.overlaps(other.regions)
            && (self.sum.offset == other.sum.offset || !self.sum.is_parallel_to(&other.sum))
    }
}

pub(in crate::opt) struct Aliases {
    is_addressable: SecondaryMap<GlobalId, bool>,
    /// The allocas of all functions, numbered in order.
    locals: FxHashMap<(FuncId, InstId), usize>,
    /// For each function, the positions of its pointer parameters and what they may point into.
    params: SecondaryMap<FuncId, Vec<(usize, Regions)>>,
    summaries: SecondaryMap<FuncId, Summary>,
}

impl Aliases {
    pub fn compute(module: &Module) -> Aliases {
        let mut aliases = Aliases {
            is_addressable: SecondaryMap::new(),
            locals: FxHashMap::default(),
            params: SecondaryMap::new(),
            summaries: SecondaryMap::new(),
        };
        let from_outside =
            if module.main().is_some() { Regions::NONE } else { Regions::ADDRESSABLE };
        for (id, function) in &module.functions {
            let pointers = function
                .params
                .iter()
                .enumerate()
                .filter(|(_, param)| module.types.is_pointer(param.ty));
            aliases.params[id] = pointers.map(|(position, _)| (position, from_outside)).collect();
            for (inst_id, inst) in function.all_insts() {
                if let InstKind::Alloca(..) = inst.kind {
                    aliases.locals.insert((id, inst_id), aliases.locals.len());
                }
                inst.kind.for_each_escaping_operand(|value| {
                    if let Value::Global(global) = value {
                        aliases.is_addressable[global] = true;
                    }
                });
            }
        }
        let graph = module.call_graph();
        aliases.pass_arguments_down(module, &graph);
        aliases.pass_effects_up(module, &graph);
        aliases
    }

    /// A function is visited again when a parameter gains a region, and there are only so many.
    fn pass_arguments_down(&mut self, module: &Module, graph: &CallGraph<FuncId>) {
        let mut worklist: IndexSet<FuncId, FxBuildHasher> =
            graph.bottom_up.iter().copied().collect();
        while let Some(caller) = worklist.pop() {
            let function = &module.functions[caller];
            for (_, inst) in function.all_insts() {
                let InstKind::Call { callee: Callee::Direct(callee), ref args } = inst.kind else {
                    continue;
                };
                for index in 0..self.params[callee].len() {
                    let (position, old) = self.params[callee][index];
                    let new = old | self.known_regions(caller, function, args[position]);
                    self.params[callee][index].1 = new;
                    worklist.extend((new != old).then_some(callee));
                }
            }
        }
    }

    /// When a summary grows, only the calls of that function are looked at again.
    fn pass_effects_up(&mut self, module: &Module, graph: &CallGraph<FuncId>) {
        let mut calls_of: SecondaryMap<FuncId, Vec<(FuncId, &InstKind)>> = SecondaryMap::new();
        let (is_recursive, mut worklist) = (graph.recursive(), Vec::new());
        let mut is_called: SecondaryMap<FuncId, bool> = SecondaryMap::new();
        graph.callees.values().flatten().for_each(|&callee| is_called[callee] = true);
        for &id in &graph.bottom_up {
            let function = &module.functions[id];
            if function.is_declaration() {
                self.summaries[id] = Summary::of_declaration(function);
            } else if is_called[id] {
                self.summaries[id].effects.may_not_return = is_recursive[id] || may_loop(function);
                for (_, inst) in function.all_insts() {
                    self.add_to_summary(id, function, &inst.kind);
                    inst.kind
                        .callee()
                        .into_iter()
                        .for_each(|it| calls_of[it].push((id, &inst.kind)));
                }
            }
            worklist.extend(is_recursive[id].then_some(id));
        }
        while let Some(callee) = worklist.pop() {
            for &(caller, call) in &calls_of[callee] {
                let old = self.summaries[caller];
                self.add_to_summary(caller, &module.functions[caller], call);
                worklist.extend((self.summaries[caller] != old).then_some(caller));
            }
        }
    }

    fn add_to_summary(&mut self, id: FuncId, function: &Function, kind: &InstKind) {
        let mut summary = self.summaries[id];
        let effects = self.accesses(kind, |pointer, reads, writes| {
            let root = function.root(pointer);
            match (root, function.definition(root)) {
                (Value::Param(_), _) => {
                    summary.reads_arguments |= reads;
                    summary.writes_arguments |= writes;
                    Regions::NONE
                }
                (_, Some(InstKind::Alloca(..))) => Regions::NONE,
                _ => self.regions(id, function, root),
            }
        });
        summary.effects.add(effects);
        summary.effects.may_not_return |= matches!(kind, InstKind::Unreachable);
        self.summaries[id] = summary;
    }

    /// `regions_of` is asked about each pointer, and told whether it is read and written through.
    fn accesses(
        &self,
        kind: &InstKind,
        mut regions_of: impl FnMut(Value, bool, bool) -> Regions,
    ) -> Effects {
        let mut through = |pointer, reads, writes| {
            let regions = regions_of(pointer, reads, writes);
            let only_if = |holds| if holds { regions } else { Regions::NONE };
            Effects { reads: only_if(reads), writes: only_if(writes), ..Effects::default() }
        };
        match *kind {
            InstKind::Load { address } | InstKind::Gather { addresses: address, .. } => {
                through(address, true, false)
            }
            InstKind::Store { address, .. } | InstKind::Scatter { addresses: address, .. } => {
                through(address, false, true)
            }
            InstKind::Call { callee: Callee::Direct(callee), ref args } => {
                let Summary { mut effects, reads_arguments, writes_arguments } =
                    self.summaries[callee];
                for &(position, _) in &self.params[callee] {
                    effects.add(through(args[position], reads_arguments, writes_arguments));
                }
                effects
            }
            _ => Effects::default(),
        }
    }

    /// Of an instruction of `function`, whose id is `id`.
    pub fn effects(&self, id: FuncId, function: &Function, kind: &InstKind) -> Effects {
        self.accesses(kind, |pointer, _, _| self.regions(id, function, pointer))
    }

    pub fn location(
        &self,
        module: &Module,
        id: FuncId,
        function: &Function,
        address: Value,
    ) -> Location {
        let sum = Linear::of(&module.types, function, address);
        Location { regions: self.regions(id, function, sum.root), sum }
    }

    fn regions(&self, id: FuncId, function: &Function, pointer: Value) -> Regions {
        match self.known_regions(id, function, pointer) {
            // A function that nothing calls must still agree with itself.
            Regions::NONE => Regions::ADDRESSABLE,
            regions => regions,
        }
    }

    fn known_regions(&self, id: FuncId, function: &Function, pointer: Value) -> Regions {
        let root = function.root(pointer);
        match (root, function.definition(root)) {
            (Value::Global(global), _) => Regions(
                1 << (global.index() % 64 + if self.is_addressable[global] { 0 } else { 64 }),
            ),
            // From the top, to keep clear of the globals.
            (Value::Inst(alloca), Some(InstKind::Alloca(..))) => {
                Regions(1 << (63 - self.locals.get(&(id, alloca)).unwrap_or(&0) % 32))
            }
            (Value::Param(position), _) => {
                let index =
                    self.params[id].binary_search_by_key(&(position as usize), |param| param.0);
                index.map_or(Regions::ADDRESSABLE, |index| self.params[id][index].1)
            }
            _ => Regions::ADDRESSABLE,
        }
    }
}

impl InstKind {
    /// The operands, less the address of a load or store.
    pub(in crate::opt) fn for_each_escaping_operand(&self, mut visit: impl FnMut(Value)) {
        match *self {
            InstKind::Load { .. } => {}
            InstKind::Store { value, .. } => visit(value),
            _ => self.for_each_operand(visit),
        }
    }
}

/// The type of the global or the alloca that `root` is.
pub(in crate::opt) fn variable_type(
    module: &Module,
    function: &Function,
    root: Value,
) -> Option<Type> {
    match (root, function.definition(root)) {
        (Value::Global(global), _) => Some(module.globals[global].ty),
        (_, Some(&InstKind::Alloca(ty, _))) => Some(ty),
        _ => None,
    }
}

/// Whether the address is a fixed place inside a variable, so that it can always be read.
pub(in crate::opt) fn is_in_bounds(module: &Module, function: &Function, sum: &Linear) -> bool {
    let ty = variable_type(module, function, sum.root);
    sum.terms.is_empty()
        && ty.is_some_and(|ty| (0..module.types.size(ty) as i64).contains(&sum.offset.into()))
}
