//! Alias analysis: which accesses may touch the same memory, and what a call may touch.
//!
//! In SysY a pointer is only ever an array, or part of one, that is handed down to a callee. So each
//! parameter gets the set of variables that its callers pass (Andersen, "Program Analysis and
//! Specialization for the C Programming Language", 1994), and each function the sets that it reads
//! and writes. Each call of `malloc` counts as a variable. A pointer that has been in memory may
//! point into any variable whose address is used. Types prove nothing here, but sizes do.

use std::ops::{BitOr, BitOrAssign};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::evolution::termination::{doubtful_latches, turning_blocks};
use crate::analysis::call_graph::CallGraph;
use crate::analysis::dominators::Dominators;
use crate::ir::{
    Callee, FuncId, Function, GlobalId, InstId, InstKind, MemoryOp, Module, Type, Value,
};
use crate::ir_analysis::linear::Linear;
use crate::runtime::{Effects as Does, library_function};
use crate::support::id::{EntityRef, SecondaryMap, table_for};

/// A set of variables. In a large program several share a bit, which only loses precision.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::opt) struct Regions(u128);

impl Regions {
    pub const NONE: Regions = Regions(0);
    const ALL: Regions = Regions(u128::MAX);
    /// The upper half is for the global scalars that no pointer can reach.
    const ADDRESSABLE: Regions = Regions(u64::MAX as u128);
    /// A program reaches `errno` through a pointer from the library, so any addressable bit will do.
    const ERRNO: Regions = Regions(1 << 31);

    pub fn overlaps(self, other: Regions) -> bool {
        self.0 & other.0 != 0
    }

    fn only_if(self, holds: bool) -> Regions {
        if holds { self } else { Regions::NONE }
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
    const UNKNOWN: Effects = Effects {
        reads: Regions::ALL,
        writes: Regions::ALL,
        is_observable: true,
        may_not_return: true,
    };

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
    /// The same for the first alone.
    writes_target: bool,
}

impl Summary {
    /// `in_program` is what all the declared functions do together.
    fn of_declaration(does: Does, in_program: Does) -> Summary {
        let does_for = |own, other| does.contains(own) && in_program.contains(other);
        if does.contains(Does::CALLS_BACK) || does_for(Does::CALLS_HANDLERS, Does::KEEPS_HANDLER) {
            return Summary { effects: Effects::UNKNOWN, ..Summary::default() };
        }
        let further = Regions::ADDRESSABLE.only_if(does.contains(Does::REACHES_FURTHER));
        let effects = Effects {
            reads: further | Regions::ERRNO.only_if(does.contains(Does::SHOWS_ERRNO)),
            writes: further | Regions::ERRNO.only_if(does_for(Does::SETS_ERRNO, Does::SHOWS_ERRNO)),
            is_observable: does.intersects(Does::IO | Does::ALLOCATES),
            may_not_return: does.contains(Does::NEVER_RETURNS),
        };
        Summary {
            effects,
            reads_arguments: does.contains(Does::READS),
            writes_arguments: does.contains(Does::WRITES),
            writes_target: does.contains(Does::WRITES_FIRST),
        }
    }
}

/// What a function without a body may do. Every pass learns that from here.
pub(in crate::opt) fn declared_effects(function: &Function) -> Does {
    match MemoryOp::of(&function.name) {
        Some(MemoryOp::Move) => Does::READS | Does::WRITES_FIRST,
        Some(MemoryOp::Set) => Does::WRITES_FIRST,
        None => library_function(&function.name).map_or(Does::UNKNOWN, |known| known.effects),
    }
}

fn may_loop(function: &Function) -> bool {
    turning_blocks(function).next().is_some() && {
        let cfg = function.cfg();
        !doubtful_latches(function, &cfg, &Dominators::compute(&cfg)).is_empty()
    }
}

/// The bytes that a load or store touches.
#[derive(Clone, PartialEq)]
pub(in crate::opt) struct Location {
    pub sum: Linear,
    pub size: u32,
    pub regions: Regions,
}

impl Location {
    pub fn may_be(&self, other: &Location) -> bool {
        self.regions.overlaps(other.regions)
            && (self.sum.root != other.sum.root || !self.is_apart_from(other))
    }

    /// For two places in the same variable. They may be a constant apart, as `a[i]` and `a[i + 1]`
    /// are, or be different fields of its elements, as `a[i].x` and `a[j].y` are. That is Banerjee's
    /// GCD test.
    fn is_apart_from(&self, other: &Location) -> bool {
        let modulus = match self.sum.is_parallel_to(&other.sum) {
            true => 1 << 32,
            false => self.sum.modulus_with(&other.sum) as i64,
        };
        let starts_in = |a: &Location, b: &Location| {
            (i64::from(a.sum.offset) - i64::from(b.sum.offset)).rem_euclid(modulus) < b.size.into()
        };
        !starts_in(self, other) && !starts_in(other, self)
    }

    /// The `size` bytes that start `distance` bytes from here.
    pub fn widened(mut self, distance: i32, size: u32) -> Location {
        self.sum.offset = self.sum.offset.wrapping_add(distance);
        Location { size, ..self }
    }

    pub fn is_in_bounds(&self, module: &Module, function: &Function) -> bool {
        is_in_bounds(module, function, &self.sum, self.size.into())
    }
}

pub(in crate::opt) struct Aliases {
    is_addressable: SecondaryMap<GlobalId, bool>,
    /// The allocas and the calls of `malloc` of all functions, numbered in order.
    locals: FxHashMap<(FuncId, InstId), usize>,
    /// For each function, the positions of its pointer parameters and what they may point into.
    params: SecondaryMap<FuncId, Vec<(usize, Regions)>>,
    summaries: SecondaryMap<FuncId, Summary>,
}

impl Aliases {
    pub fn compute(module: &Module) -> Aliases {
        let mut aliases = Aliases {
            is_addressable: table_for(&module.globals),
            locals: FxHashMap::default(),
            params: table_for(&module.functions),
            summaries: table_for(&module.functions),
        };
        let is_whole = module.main_of_whole_program().is_some();
        // These may be given anything. No call here shows it.
        let mut is_exposed: SecondaryMap<FuncId, bool> = SecondaryMap::new();
        let mut escape = |aliases: &mut Aliases, value| match value {
            Value::Global(global) => aliases.is_addressable[global] = true,
            Value::Function(id) => is_exposed[id] = true,
            _ => {}
        };
        for (id, global) in &module.globals {
            global.initial.iter().for_each(|piece| escape(&mut aliases, piece.value));
            aliases.is_addressable[id] |= !is_whole;
        }
        let mut declared = SecondaryMap::with_default(Does::empty());
        // Another file may call any function of the library.
        let mut in_program = if is_whole { Does::empty() } else { Does::all() };
        for (id, function) in module.functions.iter().filter(|(_, it)| it.is_declaration()) {
            declared[id] = declared_effects(function);
            in_program |= declared[id];
        }
        for id in module.functions.keys() {
            aliases.summaries[id] = Summary::of_declaration(declared[id], in_program);
        }
        for (id, function) in &module.functions {
            for (inst_id, inst) in function.all_insts() {
                if matches!(inst.kind, InstKind::Alloca(..))
                    || inst.kind.callee().is_some_and(|it| declared[it].contains(Does::ALLOCATES))
                {
                    aliases.locals.insert((id, inst_id), aliases.locals.len());
                }
                inst.kind.for_each_escaping_operand(|value| escape(&mut aliases, value));
            }
        }
        for (id, function) in &module.functions {
            let is_exposed = is_exposed[id] || !is_whole || function.name == "main";
            let from_outside = Regions::ADDRESSABLE.only_if(is_exposed);
            let pointers = function
                .params
                .iter()
                .enumerate()
                .filter(|(_, param)| module.types.is_pointer(param.ty));
            aliases.params[id] = pointers.map(|(position, _)| (position, from_outside)).collect();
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
            if is_called[id] && !function.is_declaration() {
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
        let effects = self.accesses(function, kind, |pointer, reads, writes| {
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
        function: &Function,
        kind: &InstKind,
        mut regions_of: impl FnMut(Value, bool, bool) -> Regions,
    ) -> Effects {
        let mut through = |pointer, reads, writes| {
            let regions = regions_of(pointer, reads, writes);
            let (reads, writes) = (regions.only_if(reads), regions.only_if(writes));
            Effects { reads, writes, ..Effects::default() }
        };
        match *kind {
            InstKind::Load { address } | InstKind::Gather { addresses: address, .. } => {
                through(address, true, false)
            }
            InstKind::Store { address, .. } | InstKind::Scatter { addresses: address, .. } => {
                through(address, false, true)
            }
            InstKind::Call { callee: Callee::Direct(callee), ref args } => {
                let Summary { mut effects, reads_arguments, writes_arguments, writes_target } =
                    self.summaries[callee];
                for (position, &arg) in
                    args.iter().enumerate().filter(|&(_, &arg)| function.may_be_pointer(arg))
                {
                    effects.add(through(
                        arg,
                        reads_arguments,
                        writes_arguments || writes_target && position == 0,
                    ));
                }
                effects
            }
            InstKind::Call { .. } => Effects::UNKNOWN,
            _ => Effects::default(),
        }
    }

    /// Of an instruction of `function`, whose id is `id`.
    pub fn effects(&self, id: FuncId, function: &Function, kind: &InstKind) -> Effects {
        self.accesses(function, kind, |pointer, _, _| self.regions(id, function, pointer))
    }

    /// Of a load or a store.
    pub fn location(
        &self,
        module: &Module,
        id: FuncId,
        function: &Function,
        access: InstId,
    ) -> Location {
        let address = function.insts[access].kind.address().expect("this is a load or a store");
        let (sum, ty) =
            (Linear::of(&module.types, function, address), module.accessed_type(function, access));
        Location {
            regions: self.regions(id, function, sum.root),
            sum,
            size: module.types.access_size(ty) as u32,
        }
    }

    pub fn regions(&self, id: FuncId, function: &Function, pointer: Value) -> Regions {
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
            (Value::Inst(call), Some(InstKind::Call { .. }))
                if let Some(number) = self.locals.get(&(id, call)) =>
            {
                Regions(1 << (63 - number % 32))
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

impl Function {
    /// Whether it is a library function from numbers to a number, which does no more than perhaps set `errno`.
    pub(in crate::opt) fn is_pure_math(&self) -> bool {
        let mut types = self.params.iter().map(|param| param.ty).chain([self.result]);
        self.is_declaration()
            && Does::SETS_ERRNO.contains(declared_effects(self))
            && types.all(Type::is_number)
    }

    fn may_be_pointer(&self, value: Value) -> bool {
        !matches!(value, Value::Undef(_) | Value::Null(_))
            && !self.local_type(value).is_some_and(Type::is_number)
    }
}

impl Module {
    /// Of a load or a store.
    pub(in crate::opt) fn accessed_type(&self, function: &Function, access: InstId) -> Type {
        match function.insts[access].kind {
            InstKind::Store { value, .. } => self.type_of(function, value),
            _ => function.insts[access].ty,
        }
    }
}

impl InstKind {
    /// The operands, less the address of a load or store.
    pub fn for_each_escaping_operand(&self, mut visit: impl FnMut(Value)) {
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
pub(in crate::opt) fn is_in_bounds(
    module: &Module,
    function: &Function,
    sum: &Linear,
    size: u64,
) -> bool {
    let ty = variable_type(module, function, sum.root);
    sum.terms.is_empty()
        && ty
            .zip(u64::try_from(sum.offset).ok())
            .is_some_and(|(ty, offset)| offset + size <= module.types.size(ty))
}
