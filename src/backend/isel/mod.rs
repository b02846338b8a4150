//! Instruction selection: turns IR into MIR in SSA form, over virtual vector registers.
//!
//! ```text
//! %p = getelementptr @a, 0, %i            %1 = V_LSHL_ADD_U32_e64 %0, 2, <address of a>
//! %v = load %p                            %2 = GLOBAL_LOAD_DWORD_SADDR $sgpr36_sgpr37, %1, 0
//! %c = icmp slt %v, 10              =>    V_CMP_GT_I32_e32 10, %2
//! br %c, %then, %else                     S_CBRANCH_VCCNZ %then
//!                                         S_BRANCH %else
//! ```
//!
//! The method is macro expansion, one IR instruction at a time. Constants, addresses and
//! comparisons are not put in registers where they are defined. They stay symbolic until a user
//! takes them in the form that suits it, which gives most of what pattern matching would.
//!
//! The program runs as one work-item, so every branch is uniform and EXEC never changes.

mod addresses;
mod arithmetic;
mod builder;
mod calls;
mod conditions;
mod data_layout;
mod division;
mod kernel;
mod memory;
mod refusals;
mod return_address;

use self::builder::Builder;
use self::data_layout::{ArrayFrames, lay_out_data};
use self::return_address::ReturnAddress;
use super::events::Selection;
use crate::analysis::loops::Loops;
use crate::diagnostic::Result;
use crate::ir::ranges::{Ranges, ranges};
use crate::ir::{self, BinaryOp, BlockId, FuncId, InstId, InstKind, Value};
use crate::mir::{self, FrameIndex, Inst, Opcode, Operand, Target};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;

/// What `s_trap` passes to the handler for LLVM's `llvm.trap`.
const TRAP_ID: i32 = 2;

pub(crate) fn run(
    module: &ir::Module,
    target: Target,
    events: &mut Recorder<Selection>,
) -> Result<mir::Module> {
    refusals::check(module)?;
    let (data, arrays) = lay_out_data(module)?;
    let program = Program { module, data: &data, arrays: &arrays, max_vgprs: target.max_vgprs };
    let functions = module.functions.keys().map(|id| program.select(id, events)).collect();
    let mut result = mir::Module { functions, data, target, ir_text: None };
    kernel::add_kernel(&mut result);
    Ok(result)
}

/// What all functions share.
struct Program<'a> {
    module: &'a ir::Module,
    data: &'a mir::Data,
    arrays: &'a ArrayFrames,
    max_vgprs: usize,
}

impl Program<'_> {
    fn select(&self, id: FuncId, events: &mut Recorder<Selection>) -> mir::Function {
        let function = &self.module.functions[id];
        if function.is_declaration() {
            return mir::Function { name: function.name.clone(), ..mir::Function::default() };
        }
        let cfg = function.cfg();
        let loops = Loops::compute(&cfg);
        let order = loops.contiguous_order();
        let divides = function
            .all_insts()
            .any(|(_, inst)| matches!(inst.kind, InstKind::Binary { op, .. } if op.is_division()));
        let mut selector = Selector {
            program: self,
            id,
            function,
            out: Builder::new(function),
            selected: SecondaryMap::new(),
            params: Vec::new(),
            return_address: ReturnAddress::plan(function, &cfg, &loops),
            postponed: Vec::new(),
            levels: addresses::levels(function, &loops, &order),
            ranges: if divides {
                ranges(function, &cfg, &loops.dominators)
            } else {
                Ranges::default()
            },
            is_variable: function.local_variables(self.module),
        };
        selector.select_blocks(&order);
        events.record_all(|| selector.selections());
        let mut result = selector.out.function;
        result.set_layout(&order);
        result
    }
}

/// How an IR value is at hand.
#[derive(Clone, Copy)]
enum Selected {
    /// In a register, or a constant.
    Operand(Operand),
    /// An array or an element, whose address each user computes in the form that suits it.
    Address,
    /// The address of a scalar variable that lives in scratch.
    Slot(FrameIndex),
    /// A comparison, which each user computes for itself: there is only one VCC.
    Condition,
    /// A counter's next value. It waits until it is needed, so that it can take the counter's register.
    Postponed,
}

struct Selector<'a> {
    program: &'a Program<'a>,
    id: FuncId,
    function: &'a ir::Function,
    out: Builder,
    selected: SecondaryMap<InstId, Option<Selected>>,
    params: Vec<Operand>,
    return_address: ReturnAddress,
    postponed: Vec<InstId>,
    /// The depth of the innermost loop in which each value changes.
    levels: SecondaryMap<InstId, u32>,
    ranges: Ranges,
    is_variable: SecondaryMap<InstId, bool>,
}

impl Selector<'_> {
    /// `order` must put each definition before its uses, phis aside.
    fn select_blocks(&mut self, order: &[BlockId]) {
        let is_needed = self.needed_insts(order);
        let mut is_step: SecondaryMap<InstId, bool> = SecondaryMap::new();

        // For each predecessor: a phi's block, its position there, and the value that it takes.
        let mut phi_inputs: SecondaryMap<BlockId, Vec<(BlockId, usize, Value)>> =
            SecondaryMap::new();
        for &block in order {
            self.out.block = block;
            let needed = self.function.insts_of(block).filter(|&(id, _)| is_needed[id]);
            for (position, (id, inst)) in needed.enumerate() {
                let InstKind::Phi(incoming) = &inst.kind else { break };
                self.out.span = inst.span;
                self.selected[id] = Some(Selected::Operand(self.out.compute(Opcode::PHI, &[])));
                for &(value, from) in incoming {
                    phi_inputs[from].push((block, position, value));
                    if let Value::Inst(next) = value
                        && self
                            .function
                            .with_constant(BinaryOp::Add, value)
                            .is_some_and(|(own, _)| own == Value::Inst(id))
                    {
                        is_step[next] = true;
                    }
                }
            }
        }

        self.out.block = BlockId::ENTRY;
        self.enter_function();
        for &block in order {
            self.out.block = block;
            self.out.span = self.function.span;
            self.save_return_address();
            for (id, inst) in self.function.insts_of(block).filter(|&(id, _)| is_needed[id]) {
                self.out.span = inst.span;
                if is_step[id] {
                    self.selected[id] = Some(Selected::Postponed);
                    self.postponed.push(id);
                    continue;
                }
                if inst.kind.is_terminator() {
                    std::mem::take(&mut self.postponed)
                        .into_iter()
                        .for_each(|id| _ = self.operand(Value::Inst(id)));
                    // A branch with the same target twice gives a phi the same entry twice.
                    phi_inputs[block].dedup();
                    phi_inputs[block].iter().for_each(|&input| self.pass_to_phi(input));
                }
                self.selected[id] = self.select(id, &inst.kind);
            }
        }
    }

    /// The instructions with an effect, and those whose results lead to one.
    fn needed_insts(&self, order: &[BlockId]) -> SecondaryMap<InstId, bool> {
        let insts = order.iter().flat_map(|&block| self.function.insts_of(block));
        let mut worklist: Vec<InstId> =
            insts.filter(|(_, inst)| inst.kind.has_effect()).map(|(id, _)| id).collect();
        let mut is_needed = SecondaryMap::with_capacity(self.function.insts.len());
        while let Some(id) = worklist.pop() {
            if std::mem::replace(&mut is_needed[id], true) {
                continue;
            }
            let mut need = |value| {
                if let Value::Inst(operand) = value {
                    worklist.push(operand);
                }
            };
            match self.function.retested(Value::Inst(id)) {
                Some((condition, _)) => need(condition),
                None => self.function.insts[id].kind.for_each_operand(need),
            }
        }
        is_needed
    }

    fn pass_to_phi(&mut self, (block, position, value): (BlockId, usize, Value)) {
        let value = self.vgpr(value);
        let phi = &mut self.out.function.blocks[block].insts[position];
        phi.operands.extend([value, Operand::Block(self.out.block)]);
    }

    fn select(&mut self, id: InstId, kind: &InstKind) -> Option<Selected> {
        let result = match *kind {
            InstKind::Phi(_) => return self.selected[id],
            InstKind::Compare { lhs, .. } => return Some(self.comparison(id, lhs)),
            InstKind::Alloca(_) => return Some(self.alloca(id)),
            InstKind::Gep { .. } => return Some(self.gep(id)),

            InstKind::Load { address } => Some(self.load(address)),
            InstKind::Binary { op, lhs, rhs } => {
                Some(self.binary(op, lhs, rhs, self.ranges.operands[id]))
            }
            InstKind::FNeg(value) => Some(self.negate_float(value)),
            InstKind::Cast { op, value } => Some(self.cast(op, value)),
            InstKind::Select { condition, if_true, if_false } => {
                Some(self.choose(condition, if_true, if_false))
            }
            InstKind::Call { callee, ref args } => self.call(callee, args),
            InstKind::Store { value, address } => {
                self.store(value, address);
                None
            }
            InstKind::Jump(target) => {
                self.jump(target);
                None
            }
            InstKind::Branch { condition, if_true, if_false } => {
                self.branch(condition, if_true, if_false);
                None
            }
            InstKind::Return(value) => {
                self.leave_function(value);
                None
            }
            _ if !matches!(kind, InstKind::Unreachable) => unreachable!("nothing writes vectors"),
            _ => {
                self.out.emit(Opcode::S_TRAP, &[Operand::Imm(TRAP_ID)]);
                self.out.emit(Opcode::S_ENDPGM, &[]);
                None
            }
        };
        result.map(Selected::Operand)
    }

    /// Where the function's values have ended up.
    fn selections(&self) -> impl Iterator<Item = Selection> {
        let params = (0..).map(Value::Param).zip(self.params.iter().copied());
        let results = self.selected.iter().filter_map(|(id, selected)| match (*selected)? {
            Selected::Operand(operand) => Some((Value::Inst(id), operand)),
            Selected::Slot(slot) => Some((Value::Inst(id), Operand::Frame(slot))),
            _ => None,
        });
        params.chain(results).map(|(value, place)| Selection { function: self.id, value, place })
    }

    fn jump(&mut self, target: BlockId) {
        self.out.push(Inst::jump(target, self.out.span));
        self.out.function.blocks[self.out.block].successors.push(target);
    }

    fn lookup(&self, value: Value) -> Selected {
        match value {
            Value::Inst(id) => self.selected[id].expect("a definition is selected before its uses"),
            Value::Param(index) => Selected::Operand(self.params[index as usize]),
            Value::Global(_) => Selected::Address,
            Value::Bool(value) => Selected::Operand(Operand::Imm(value.into())),
            Value::Int(value) => Selected::Operand(Operand::Imm(value)),
            Value::Float(bits) => Selected::Operand(Operand::Imm(bits as i32)),
            Value::Vector(_) => unreachable!("nothing writes vectors"),
            Value::Double(_) => unreachable!("doubles have been refused"),
            // Any value would do. Zero is also what an unset variable holds at -O0.
            Value::Undef(_) => Selected::Operand(Operand::Imm(0)),
        }
    }

    /// `value` as a register or a constant.
    fn operand(&mut self, value: Value) -> Operand {
        match self.lookup(value) {
            Selected::Operand(operand) => operand,
            Selected::Address => self.address_value(value),
            Selected::Postponed => {
                let id = value.inst().expect("only instructions are postponed");
                let span = std::mem::replace(&mut self.out.span, self.function.insts[id].span);
                self.selected[id] = self.select(id, &self.function.insts[id].kind);
                self.out.span = span;
                self.operand(value)
            }
            Selected::Condition => self.condition_value(value),
            Selected::Slot(_) => {
                unreachable!("the address of a variable in scratch does not escape")
            }
        }
    }

    fn vgpr(&mut self, value: Value) -> Operand {
        let operand = self.operand(value);
        self.out.vgpr(operand)
    }
}
