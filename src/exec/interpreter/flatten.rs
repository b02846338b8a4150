//! Turns a function into a run of operations. Phis become moves on the edges, and an instruction
//! on vectors becomes operations for one lane after another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::Cell;
use super::code::{
    External, LaneOp, Op, OpenCall, Pc, Program, Reg, Routine, Site, Storage, Target,
};
use super::memory::{constant, variable};
use super::registers::{self, Registers, width};
use crate::diagnostic::Result;
use crate::ir::{
    BinaryOp, BlockId, Callee, CastOp, FuncId, Function, Inst, InstId, InstKind, Module, Outcomes,
    Predicate, Step, Type, Value,
};
use crate::support::id::{EntityRef, SecondaryMap};
use crate::support::source::Span;

pub(super) fn flatten(module: &Module, id: FuncId, program: &mut Program) -> Result<Routine> {
    let function = &module.functions[id];
    // A debugger finds all variables in memory.
    let is_variable = match program.has_breakpoints {
        true => SecondaryMap::new(),
        false => function.local_variables(module),
    };
    let start = program.code.len();
    let mut flattener = Flattener {
        module,
        function,
        program,
        site: Site { function: id, block: BlockId::ENTRY, position: 0, inst: InstId::default() },
        registers: registers::assign(module, function, &is_variable),
        is_variable,
        lane: 0,
        looping_allocas: FxHashMap::default(),
        stack_taken: None,
        constants: Vec::new(),
        constant_registers: FxHashMap::default(),
        moves: FxHashMap::default(),
        labels: function.blocks.keys().map(|_| 0).collect(),
    };
    flattener.find_looping_allocas();
    flattener.collect_phis();
    function.blocks.keys().try_for_each(|block| flattener.block(block))?;

    let Flattener { registers, constants, labels, .. } = flattener;
    for op in &mut program.code[start..] {
        match op {
            Op::Jump(target) => *target = labels[*target as usize],
            Op::Branch { if_true, if_false, .. } | Op::BranchIf { if_true, if_false, .. } => {
                [*if_true, *if_false] = [*if_true, *if_false].map(|label| labels[label as usize]);
            }
            _ => {}
        }
    }
    let register_count = registers.count as usize + constants.len();
    Ok(Routine {
        start: start as Pc,
        param_count: function.params.len(),
        constants,
        register_count,
    })
}

/// Whatever a line does, it begins with one of these. A parameter has its value before the first.
fn has_breakpoint(inst: &Inst) -> bool {
    match inst.kind {
        InstKind::Store { value, .. } => !matches!(value, Value::Param(_)),
        ref kind => {
            matches!(kind, InstKind::Load { .. } | InstKind::Call { .. } | InstKind::Return(_))
        }
    }
}

pub(super) struct Flattener<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    program: &'a mut Program,
    site: Site,
    /// Of the vector instruction being flattened. Otherwise 0.
    pub lane: u32,
    is_variable: SecondaryMap<InstId, bool>,
    registers: Registers,
    constants: Vec<Cell>,
    constant_registers: FxHashMap<Cell, Reg>,
    /// For each edge, the phis of its target and the values that they take.
    moves: FxHashMap<(BlockId, BlockId), Vec<(InstId, Value)>>,
    /// By where the terminator of their block starts in the file. Each has its size in bytes.
    looping_allocas: FxHashMap<u32, Vec<(InstId, u32)>>,
    /// Counts what those have taken in this call.
    stack_taken: Option<Reg>,
    /// Where each block starts, and then each edge that has moves. Jumps name these at first.
    labels: Vec<Pc>,
}

impl Flattener<'_> {
    fn find_looping_allocas(&mut self) {
        let spans = self.function.looping_allocas.iter();
        let ends: FxHashMap<u32, u32> = spans.map(|[own, end]| (own.start, end.start)).collect();
        for (id, inst) in self.function.insts_of(BlockId::ENTRY) {
            if let (&InstKind::Alloca(ty, _), Some(&end)) = (&inst.kind, ends.get(&inst.span.start))
            {
                // The stack pointer stays a multiple of 16.
                let bytes = self.module.types.size(ty).next_multiple_of(16);
                self.looping_allocas.entry(end).or_default().push((id, bytes as u32));
            }
        }
        if !self.looping_allocas.is_empty() {
            self.stack_taken = Some(self.registers.count);
            self.registers.count += 1;
        }
    }

    fn grow_stack(&mut self, block: BlockId, total: Reg) {
        if block == BlockId::ENTRY {
            let zero = self.reg(Value::Int(0));
            self.emit(Op::Move(total, zero));
        }
        let (site, end) = (self.site, self.function.insts[self.function.terminator(block)].span);
        for (inst, bytes) in self.looping_allocas.remove(&end.start).unwrap_or_default() {
            self.site = Site { inst, ..site };
            self.emit(Op::GrowStack { total, bytes });
        }
        self.site = site;
    }

    fn collect_phis(&mut self) {
        for block in self.function.blocks.keys() {
            for (id, inst) in self.function.insts_of(block) {
                let InstKind::Phi(incoming) = &inst.kind else { break };
                incoming.iter().for_each(|&(value, from)| {
                    self.moves.entry((from, block)).or_default().push((id, value))
                });
            }
        }
        // Room to hold an edge's values while its phis are overwritten.
        let room = |moves: &Vec<(InstId, Value)>| moves.iter().map(|it| self.width(it.1)).sum();
        self.registers.count += self.moves.values().map(room).max().unwrap_or(0);
    }

    fn block(&mut self, block: BlockId) -> Result<()> {
        let insts = &self.function.blocks[block].insts;
        self.labels[block.index()] = self.program.code.len() as Pc;
        for (position, &id) in insts.iter().enumerate() {
            self.site = Site { block, position: position as u32, inst: id, ..self.site };
            if position == 0 {
                self.emit(Op::Count {
                    block: self.program.blocks.len() as u32,
                    len: insts.len() as u32,
                });
                self.program.blocks.push((self.site.function, block));
                self.stack_taken.into_iter().for_each(|total| self.grow_stack(block, total));
            }
            let inst = &self.function.insts[id];
            if self.program.has_breakpoints && has_breakpoint(inst) {
                self.emit(Op::Unreachable);
            }
            let widest = match inst.kind {
                InstKind::Scatter { values, .. } => values,
                _ => Value::Inst(id),
            };
            for lane in 0..self.width(widest) {
                self.lane = lane;
                self.inst(inst, self.registers.of[id] + lane)?;
            }
        }
        Ok(())
    }

    fn inst(&mut self, inst: &Inst, to: Reg) -> Result<()> {
        let (module, function) = (self.module, self.function);
        let type_of = |value| module.types.lanes(module.type_of(function, value)).1;
        let size_of = |ty| module.types.access_size(ty) as u8;
        let (lane_count, lane_type) = module.types.lanes(inst.ty);
        let op = match inst.kind {
            InstKind::Phi(_) => return Ok(()),
            InstKind::Alloca(ty, align) => {
                let origin = self.origin(inst.span);
                match self.is_variable[self.site.inst] {
                    true => Op::Move(to, self.constant(Cell::unset(origin))),
                    false => {
                        self.program.locals.push(variable(
                            &module.types,
                            (ty, align),
                            origin,
                            Storage::Local,
                        ));
                        Op::Alloca(to, self.program.locals.len() as u32 - 1)
                    }
                }
            }
            InstKind::Load { address } if self.is_variable(address) => {
                Op::Move(to, self.reg(address))
            }
            InstKind::Load { address } => {
                let load = Op::Load(size_of(inst.ty), to, self.reg(address));
                if inst.ty.width().is_multiple_of(8) {
                    load
                } else {
                    self.emit(load);
                    Op::Cast(CastOp::Trunc, [Type::I64, inst.ty], to, to)
                }
            }
            InstKind::Store { value, address } if self.is_variable(address) => {
                Op::Move(self.reg(address), self.reg(value))
            }
            InstKind::Store { value, address } => Op::Store {
                size: size_of(type_of(value)),
                value: self.reg(value),
                address: self.reg(address),
            },
            InstKind::Gep { pointee, base, ref indices } => self.gep(to, pointee, base, indices),
            InstKind::Binary { op, lhs, rhs } => match (op, self.reg(lhs), self.reg(rhs)) {
                (BinaryOp::And | BinaryOp::Or, lhs, rhs) if lane_type == Type::I1 => {
                    Op::Lane(LaneOp::Logic { to, lhs, rhs, decisive: op == BinaryOp::Or })
                }
                (_, a, b) if op.is_division() && lane_count.is_some() => {
                    self.emit(Op::Lane(LaneOp::CheckDivisor(b)));
                    Op::Binary(op, lane_type, to, a, b)
                }
                (BinaryOp::Add, a, b) if lane_type == Type::I32 => Op::Add(to, a, b),
                (BinaryOp::Sub, a, b) if lane_type == Type::I32 => Op::Sub(to, a, b),
                (BinaryOp::Mul, a, b) if lane_type == Type::I32 => Op::Mul(to, a, b),
                (_, a, b) => Op::Binary(op, lane_type, to, a, b),
            },
            InstKind::FNeg(value) => {
                let sign = self.constant(Cell::number(1 << (lane_type.width() - 1)));
                Op::Binary(BinaryOp::Xor, lane_type, to, self.reg(value), sign)
            }
            InstKind::Compare { predicate, lhs, rhs } => {
                Op::Compare(predicate, type_of(lhs), to, self.reg(lhs), self.reg(rhs))
            }
            InstKind::Cast { op, value } if self.width(value) == lane_count.unwrap_or(1) => {
                Op::Cast(op, [type_of(value), lane_type], to, self.reg(value))
            }
            InstKind::Freeze(value) => Op::Lane(LaneOp::Freeze(to, self.reg(value))),
            InstKind::Math { op, value } => {
                Op::Lane(LaneOp::Math(op, lane_type, to, self.reg(value)))
            }
            InstKind::TrailingZeros(value) => Op::Lane(LaneOp::TrailingZeros(to, self.reg(value))),
            InstKind::Select { condition, if_true, if_false } => {
                let [condition, a, b] = [condition, if_true, if_false].map(|value| self.reg(value));
                Op::Select(to, condition, a, b)
            }
            InstKind::Call { callee, ref args } => self.call(to, callee, args, inst.span)?,
            InstKind::Jump(target) => self.edge(target),
            InstKind::Branch { condition, if_true, if_false } => {
                self.branch(condition, [if_true, if_false]);
                return Ok(());
            }
            InstKind::Return(value) => Op::Return(self.reg(value.unwrap_or(Value::Int(0)))),
            InstKind::Unreachable => Op::Unreachable,
            InstKind::Cast { .. }
            | InstKind::InsertElement { .. }
            | InstKind::ExtractElement { .. }
            | InstKind::Broadcast(_)
            | InstKind::Shuffle { .. }
            | InstKind::Gather { .. }
            | InstKind::Scatter { .. }
            | InstKind::Reduce { .. } => self.lane_inst(inst, to),
        };
        self.emit(op);
        Ok(())
    }

    /// Emits all steps but the last, which it returns.
    fn gep(&mut self, to: Reg, pointee: Type, base: Value, indices: &[Value]) -> Op {
        let (module, mut base, mut last) = (self.module, self.reg(base), None);
        for step in module.types.gep_steps(pointee, indices) {
            let (index, stride) = match step {
                Step::Element { index, stride } => (index, stride),
                Step::Field { offset } => (Value::Int((offset != 0).into()), offset),
            };
            if index.integer() != Some(0) {
                let is_long = module.type_of(self.function, index) == Type::I64;
                let op =
                    Op::Index { is_long, to, base, index: self.reg(index), stride: stride as u32 };
                last.replace(op).into_iter().for_each(|earlier| self.emit(earlier));
                base = to;
            }
        }
        last.unwrap_or(Op::Move(to, base))
    }

    fn call(&mut self, to: Reg, callee: Callee, args: &[Value], span: Span) -> Result<Op> {
        let regs: Vec<Reg> = args.iter().map(|&arg| self.reg(arg)).collect();
        let (module, first) = (self.module, self.program.arguments.len() as u32);
        self.program.arguments.extend(&regs);
        let target = match callee {
            Callee::Indirect(pointer) => Target::Pointer(self.reg(pointer), first),
            Callee::Direct(callee) if !module.functions[callee].is_declaration() => {
                return Ok(Op::Call { to, callee, args: first });
            }
            Callee::Direct(id) => {
                let name = &module.functions[id].name;
                Target::External(
                    External::named(name).ok_or_else(|| crate::ir::never_defined(name, span))?,
                )
            }
        };
        let args = regs.into_iter().zip(args.iter().map(|&arg| module.type_of(self.function, arg)));
        let call = OpenCall { target, args: args.collect(), origin: self.origin(span) as u32 };
        self.program.open_calls.push(call);
        Ok(Op::CallOpen(to, self.program.open_calls.len() as u32 - 1))
    }

    fn branch(&mut self, condition: Value, targets: [BlockId; 2]) {
        let comparison = self.take_back_comparison(condition);
        let (condition, at) = (self.reg(condition), self.program.code.len());
        self.emit(Op::Unreachable);
        let [if_true, if_false] = targets.map(|target| {
            if !self.moves.contains_key(&(self.site.block, target)) {
                return target.index() as Pc;
            }
            self.labels.push(self.program.code.len() as Pc);
            let jump = self.edge(target);
            self.emit(jump);
            self.labels.len() as Pc - 1
        });
        self.program.code[at] = match comparison {
            Some((outcomes, lhs, rhs)) => Op::BranchIf { outcomes, lhs, rhs, if_true, if_false },
            None => Op::Branch { condition, if_true, if_false },
        };
    }

    /// Removes the operations just emitted that only compute `condition` from two integers: a
    /// comparison, and perhaps the front end's `icmp ne (zext c), 0` after it.
    fn take_back_comparison(&mut self, condition: Value) -> Option<(Outcomes, Reg, Reg)> {
        let insts = &self.function.blocks[self.site.block].insts[..self.site.position as usize];
        let mut before = insts.iter().rev();
        let mut computing = |value| {
            let &id = before
                .next()
                .filter(|&&id| value == Value::Inst(id) && self.registers.use_counts[id] == 1)?;
            Some(&self.function.insts[id].kind)
        };
        let &InstKind::Compare { mut predicate, mut lhs, mut rhs } = computing(condition)? else {
            return None;
        };
        let mut count = 1;
        if (predicate, rhs) == (Predicate::Ne, Value::Int(0))
            && let Some(&InstKind::Cast { op: CastOp::ZExt, value }) = computing(lhs)
            && let Some(&InstKind::Compare { predicate: inner, lhs: a, rhs: b }) = computing(value)
            && self.module.type_of(self.function, a) == Type::I32
        {
            (predicate, lhs, rhs, count) = (inner, a, b, 3);
        }
        let is_equality = matches!(predicate, Predicate::Eq | Predicate::Ne);
        if !is_equality && !predicate.is_signed()
            || self.module.type_of(self.function, lhs) != Type::I32
        {
            return None;
        }
        self.program.code.truncate(self.program.code.len() - count);
        self.program.sites.truncate(self.program.code.len());
        Some((predicate.outcomes(), self.reg(lhs), self.reg(rhs)))
    }

    /// Emits the moves of the edge to `target`, and returns the jump.
    fn edge(&mut self, target: BlockId) -> Op {
        let inputs = self.moves.get(&(self.site.block, target)).cloned().unwrap_or_default();
        let mut moves: Vec<(Reg, Reg)> = Vec::new();
        for (phi, value) in inputs {
            for lane in 0..self.width(value) {
                moves.push((self.registers.of[phi] + lane, self.phi_input(phi, value, lane)));
            }
        }
        let mut overwritten = FxHashSet::default();
        if moves.iter().all(|&(to, from)| !overwritten.contains(&from) & overwritten.insert(to)) {
            moves.into_iter().for_each(|(to, from)| self.emit(Op::Move(to, from)));
        } else {
            let spare = (0..self.registers.count).rev();
            spare
                .clone()
                .zip(&moves)
                .for_each(|(spare, &(_, from))| self.emit(Op::Move(spare, from)));
            spare.zip(&moves).for_each(|(spare, &(to, _))| self.emit(Op::Move(to, spare)));
        }
        Op::Jump(target.index() as Pc)
    }

    /// Mem2Reg gives a phi the span of its variable, so an `undef` here still has a name.
    fn phi_input(&mut self, phi: InstId, value: Value, lane: u32) -> Reg {
        match value {
            Value::Undef(_) => {
                let origin = self.origin(self.function.insts[phi].span);
                self.constant(Cell::unset(origin))
            }
            _ => self.lane_reg(value, lane),
        }
    }

    fn is_variable(&self, address: Value) -> bool {
        matches!(address, Value::Inst(id) if self.is_variable[id])
    }

    fn width(&self, value: Value) -> u32 {
        width(self.module, self.module.type_of(self.function, value))
    }

    pub fn reg(&mut self, value: Value) -> Reg {
        self.lane_reg(value, self.lane)
    }

    /// A scalar is the same in every lane.
    pub fn lane_reg(&mut self, value: Value, lane: u32) -> Reg {
        self.constant(match value {
            Value::Vector(id) => return self.reg(self.module.vectors[id].lanes[lane as usize]),
            Value::Inst(id) => return self.registers.of[id] + lane % self.width(value),
            Value::Param(index) => return index,
            _ => constant(value, &self.program.objects),
        })
    }

    fn constant(&mut self, cell: Cell) -> Reg {
        *self.constant_registers.entry(cell).or_insert_with(|| {
            self.constants.push(cell);
            self.registers.count + self.constants.len() as Reg - 1
        })
    }

    fn origin(&mut self, declaration: Span) -> usize {
        self.program.origins.push(declaration);
        self.program.origins.len() - 1
    }

    pub fn emit(&mut self, op: Op) {
        if !matches!(op, Op::Move(to, from) if to == from) {
            self.program.code.push(op);
            self.program.sites.push(self.site);
        }
    }
}
