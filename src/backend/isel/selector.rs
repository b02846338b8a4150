//! The walk over a function's instructions, and the record of where each value is.

use super::builder::Builder;
use super::data_layout::ArrayFrames;
use super::plan::Plan;
use crate::backend::events::Selection;
use crate::ir::{self, BlockId, FuncId, InstId, InstKind, Type, Value};
use crate::mir::{self, ALL_LANES, FrameIndex, Inst, Opcode, Operand};
use crate::support::id::{SecondaryMap, table_for};

/// What `s_trap` passes to the handler for LLVM's `llvm.trap`.
const TRAP_ID: i32 = 2;

/// What all functions share.
pub(super) struct Program<'a> {
    pub module: &'a ir::Module,
    pub data: &'a mir::Data,
    pub arrays: &'a ArrayFrames,
    pub max_vgprs: usize,
    pub uses_sgprs: bool,
}

/// How an IR value is at hand.
#[derive(Clone, Copy)]
pub(super) enum Selected {
    /// In a register, or a constant. An `i1` is 0 or 1, also in each lane of a vector.
    Operand(Operand),
    /// A carrier of two words, or a constant `double`.
    Words([Operand; 2]),
    /// A vector of `i1` as the bits of an SGPR or of a constant.
    Mask(Operand),
    /// An array or an element, whose address each user computes in the form that suits it.
    Address,
    /// The address of a scalar variable that lives in scratch.
    Slot(FrameIndex),
    /// A comparison of scalars, which each user computes into the register that suits it.
    Condition,
    /// A counter's next value. It waits until it is needed, so that it can take the counter's register.
    Postponed,
    /// A constant with several different lanes.
    Lanes(ir::VectorId),
}

/// Where the return address has got to.
#[derive(Clone, Copy)]
pub(super) enum ReturnAddress {
    InPlace,
    Pair(Operand),
    Vgprs([Operand; 2]),
    Slots([FrameIndex; 2]),
}

pub(super) struct Selector<'a> {
    pub program: &'a Program<'a>,
    pub id: FuncId,
    pub function: &'a ir::Function,
    pub plan: &'a Plan,
    pub out: Builder,
    pub selected: SecondaryMap<InstId, Option<Selected>>,
    pub params: Vec<Selected>,
    pub return_address: ReturnAddress,
}

impl<'a> Selector<'a> {
    pub fn new(program: &'a Program<'a>, id: FuncId, plan: &'a Plan) -> Self {
        let function = &program.module.functions[id];
        Selector {
            program,
            id,
            function,
            plan,
            out: Builder::new(function),
            selected: table_for(&function.insts),
            params: Vec::new(),
            return_address: ReturnAddress::InPlace,
        }
    }

    pub fn select_blocks(&mut self) {
        let mut phi_inputs = self.declare_phis();
        self.out.block = BlockId::ENTRY;
        self.enter_function();
        for &block in &self.plan.order {
            let terminator = self.select_body(block);
            self.pass_to_phis(&mut phi_inputs);
            self.select(terminator);
        }
    }

    /// Selects all but the terminator, and gives that.
    fn select_body(&mut self, block: BlockId) -> InstId {
        let (plan, is_wide) = (self.plan, self.plan.regions.is_wide(block));
        (self.out.block, self.out.span) = (block, self.function.span);
        self.out.allocates_conditions = self.program.uses_sgprs || is_wide;
        self.save_return_address();
        if block == BlockId::ENTRY && is_wide {
            self.out.push(Inst::set_exec(Operand::Imm(ALL_LANES), self.out.span));
        }
        let mut postponed = Vec::new();
        for (id, inst) in self.function.insts_of(block).filter(|&(id, _)| plan.is_needed[id]) {
            self.out.span = inst.span;
            match self.selected[id] {
                Some(Selected::Postponed) => postponed.push(id),
                None if !inst.kind.is_terminator() => self.select(id),
                _ => {}
            }
        }
        postponed.into_iter().for_each(|id| self.catch_up(id));
        self.function.terminator(block)
    }

    /// Selects `id` now, if it is still postponed.
    fn catch_up(&mut self, id: InstId) {
        if let Some(Selected::Postponed) = self.selected[id] {
            let span = std::mem::replace(&mut self.out.span, self.function.insts[id].span);
            self.select(id);
            self.out.span = span;
        }
    }

    fn select(&mut self, id: InstId) {
        let is_scalar = self.suits_scalar_unit(id);
        let outer = std::mem::replace(&mut self.out.on_scalar_unit, is_scalar);
        self.selected[id] = match self.lane_type(Value::Inst(id)) {
            Some(Type::I1) => Some(Selected::Mask(self.select_mask(id))),
            _ => self.select_value(id),
        };
        self.out.on_scalar_unit = outer;
    }

    /// Beyond the plan, what has all its operands on the scalar unit stays there.
    pub fn suits_scalar_unit(&self, id: InstId) -> bool {
        let (InstKind::Binary { lhs, rhs, .. } | InstKind::Compare { lhs, rhs, .. }) =
            self.function.insts[id].kind
        else {
            return self.plan.on_scalar_unit[id];
        };
        let is_there = |value: Value| match value.inst().and_then(|id| self.selected[id]) {
            Some(Selected::Operand(operand)) => !self.out.is_vgpr(operand),
            _ => matches!(value, Value::Int(_)),
        };
        self.plan.on_scalar_unit[id]
            || self.out.allocates_conditions
                && is_there(lhs)
                && is_there(rhs)
                && self.lane_type(lhs).is_none()
    }

    pub fn select_value(&mut self, id: InstId) -> Option<Selected> {
        let ir::Inst { ref kind, ty, .. } = self.function.insts[id];
        if let Some(carrier) = self.carrier(kind, ty) {
            return Some(carrier);
        }
        let result = match *kind {
            InstKind::Phi(_) => unreachable!("phis are declared first"),
            InstKind::Compare { lhs, .. } => return Some(self.comparison(id, lhs)),
            InstKind::Alloca(..) => return Some(self.alloca(id)),
            InstKind::Gep { .. } => return Some(self.gep(id)),
            InstKind::Cast { op: ir::CastOp::BitCast, .. }
                if self.program.module.types.is_pointer(ty) =>
            {
                return Some(self.gep(id));
            }
            InstKind::Call { ref args, .. } => {
                return self.call(kind.callee().expect("calls are direct"), args);
            }

            InstKind::Load { address } => self.load(address, ty),
            InstKind::Binary { op, lhs, rhs } => {
                self.binary(op, lhs, rhs, self.plan.ranges.operands[id])
            }
            InstKind::FNeg(value) => self.negate_float(value),
            InstKind::Cast { op, value } => self.cast(op, value, ty),
            InstKind::Select { condition, if_true, if_false } => {
                self.choose(condition, if_true, if_false)
            }
            InstKind::Freeze(value) => self.operand(value),
            InstKind::TrailingZeros(value) => self.trailing_zeros(value),

            InstKind::InsertElement { vector, element, index } => {
                self.insert(vector, element, index)
            }
            InstKind::ExtractElement { vector, index } => self.extract(vector, index),
            InstKind::Broadcast(vector) => self.extract(vector, Value::Int(0)),
            InstKind::Reduce { op, vector } => self.reduce(op, vector),
            InstKind::Gather { addresses, mask, otherwise } => {
                self.gather(addresses, mask, otherwise)
            }
            ref kind => {
                self.select_effect(kind);
                return None;
            }
        };
        Some(Selected::Operand(result))
    }

    fn select_effect(&mut self, kind: &InstKind) {
        match *kind {
            InstKind::Store { value, address } => self.store(value, address),
            InstKind::Scatter { values, addresses, mask } => self.scatter(values, addresses, mask),
            InstKind::Jump(target) => self.out.jump(target),
            InstKind::Branch { condition, if_true, if_false } => {
                self.branch(condition, if_true, if_false)
            }
            InstKind::Return(value) => self.leave_function(value),
            InstKind::Unreachable => {
                self.out.emit(Opcode::S_TRAP, &[Operand::Imm(TRAP_ID)]);
                self.out.emit(Opcode::S_ENDPGM, &[]);
            }
            _ => unreachable!("`{}` has a result", kind.opcode()),
        }
    }

    /// Where the function's values have ended up.
    pub fn selections(&self) -> impl Iterator<Item = Selection> {
        let params = (0..).map(Value::Param).zip(self.params.iter().copied());
        let results =
            self.selected.iter().filter_map(|(id, selected)| Some((Value::Inst(id), (*selected)?)));
        params.chain(results).filter_map(|(value, selected)| {
            let place = match selected {
                Selected::Operand(operand) | Selected::Mask(operand) => operand,
                Selected::Slot(slot) => Operand::Frame(slot),
                _ => return None,
            };
            Some(Selection { function: self.id, value, place })
        })
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.program.module.type_of(self.function, value)
    }

    /// The type of each lane, if `value` is a vector.
    pub fn lane_type(&self, value: Value) -> Option<Type> {
        self.program.module.types.lane(self.type_of(value))
    }

    /// The scalar in every lane of `value`, if that is known. Else `value` itself.
    pub fn uniform(&self, value: Value) -> Value {
        match value {
            Value::Vector(id) => self.program.module.vectors[id].splat().unwrap_or(value),
            _ => self.function.unsplat(value),
        }
    }

    pub fn is_wide(&self) -> bool {
        self.plan.regions.is_wide(self.out.block)
    }

    pub fn lookup(&mut self, value: Value) -> Selected {
        match value {
            Value::Inst(id) => {
                self.catch_up(id);
                self.selected[id].expect("a definition is selected before its uses")
            }
            Value::Param(index) => self.params[index as usize],
            Value::Global(_) => Selected::Address,
            Value::Vector(id) => Selected::Lanes(id),
            Value::Function(_) => unreachable!("legalisation has given functions numbers"),
            // For `undef` any value would do. Zero is also what an unset variable holds at -O0.
            _ => match value.all_bits().unwrap_or(0) {
                bits if self.type_of(value).has_two_words() => {
                    Selected::Words([bits, bits >> 32].map(|word| Operand::Imm(word as i32)))
                }
                bits => Selected::Operand(Operand::Imm(bits as i32)),
            },
        }
    }

    /// Whether all the lanes that are on have `value`.
    pub fn is_whole(&self, value: Value) -> bool {
        !self.is_wide()
            || self.lane_type(value).is_some()
            || self.plan.regions.is_whole(self.function, value, self.out.block)
    }

    /// `value` as a register or a constant, for all the lanes that are on.
    pub fn operand(&mut self, value: Value) -> Operand {
        let value = self.uniform(value);
        match self.lookup(value) {
            Selected::Operand(operand) if self.is_whole(value) => operand,
            Selected::Operand(operand) if self.type_of(value) != Type::DOUBLE => {
                self.out.scalar(operand)
            }
            Selected::Operand(_) | Selected::Words(_) => {
                let words = self.words(value);
                self.pack(words)
            }
            Selected::Mask(mask) => self.out.select(mask, Operand::Imm(1), Operand::Imm(0)),
            Selected::Address => self.address_value(value),
            Selected::Condition => self.condition_value(value),
            Selected::Lanes(id) => self.vector_constant(id),
            Selected::Postponed => unreachable!("looking it up has selected it"),
            Selected::Slot(_) => {
                unreachable!("the address of a variable in scratch does not escape")
            }
        }
    }

    /// The same for a scalar that is needed in lane 0 only.
    pub fn first_lane(&mut self, value: Value) -> Operand {
        match self.lookup(value) {
            Selected::Operand(operand) => operand,
            _ => self.operand(value),
        }
    }

    pub fn vgpr(&mut self, value: Value) -> Operand {
        let operand = self.operand(value);
        self.out.vgpr(operand)
    }
}
