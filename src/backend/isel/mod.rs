//! Instruction selection: turns IR into MIR, still in SSA form, over virtual registers.
//!
//! The loop of `gcd.c` shows a pair of phis, a branch, and an operation that the machine lacks:
//!
//! ```text
//! loop:  %b = phi [%b0, entry], [%rest, body]      bb.1:  %0 = PHI %3, %bb.0, %25, %bb.2
//!        %a = phi [%a0, entry], [%b, body]                %1 = PHI %2, %bb.0, %0, %bb.2
//!        %c = icmp ne %b, 0                               V_CMP_NE_U32_e32 0, %0
//!        br %c, body, done                    =>          S_CBRANCH_VCCNZ %bb.2
//!                                                         S_BRANCH %bb.3
//! body:  %rest = srem %a, %b                       bb.2:  %4 = V_SUB_U32_e32 0, %1
//!                                                         ... 21 more, of which the last gives %25
//!        br loop                                          S_BRANCH %bb.1
//! ```
//!
//! The method is *macro expansion* (Hjort Blindell, "Instruction Selection", 2016, chapter 2): each
//! IR instruction becomes a fixed sequence of machine instructions, and a table says which operand
//! holds its result. Comparisons and addresses are the exception. They emit nothing where they
//! stand, and each user computes them in the form that suits it. So a branch gets its comparison in
//! VCC, and never as a 0 or 1 in a register.
//!
//! This file selects code on 32-bit values, which is all that SysY has, and [`calls`] selects calls
//! and returns. Both emit through a [`Builder`]. Its `add`, `short`, `compute` and so on append an
//! instruction, and return the new virtual register that has the result. Where the encoding does
//! not allow a constant, the builder first moves it into a VGPR.
//!
//! A first reading can skip the rest: [`memory`] and [`addresses`] for arrays, [`wide`] for values
//! of two words, [`scalar_unit`] for -O2, and [`lanes`] for -O3. For SysY at -O0 and -O1,
//! `works_on_two_words`, `suits_scalar_unit` and `has_all_lanes` are always false.

mod addresses;
mod builder;
mod calls;
mod conditions;
mod conversions;
mod data_layout;
mod division;
mod kernel;
mod lanes;
mod library_calls;
mod math;
mod memory;
mod plan;
mod return_address;
mod scalar_unit;
mod wide;

use self::builder::Builder;
use self::conditions::comparison_opcode;
use self::data_layout::{ArrayFrames, lay_out_data};
use self::division::Part;
use self::plan::Plan;
use self::return_address::ReturnAddress;
use super::events::Selection;
use crate::diagnostic::Result;
use crate::ir::{self, BinaryOp, BlockId, FuncId, InstId, InstKind, Type, Value};
use crate::mir::{self, Opcode, Operand, Reg, Target};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::recorder::Recorder;

/// What `s_trap` passes to the handler for LLVM's `llvm.trap`.
const TRAP_ID: i32 = 2;

/// `uses_sgprs` is set from -O2 on. Without it, every value is in a VGPR and every condition in
/// VCC.
pub(crate) fn run(
    module: &ir::Module,
    target: Target,
    uses_sgprs: bool,
    events: &mut Recorder<Selection>,
) -> Result<mir::Module> {
    module.check_globals_are_defined()?;
    library_calls::check(module)?;
    // This gives each global and each local array its address.
    let (data, arrays) = lay_out_data(module)?;
    let select_function = |(id, function): (FuncId, &ir::Function)| {
        if function.is_declaration() {
            return mir::Function { name: function.name.clone(), ..mir::Function::default() };
        }
        // The plan puts each block after those that define its values, so `label_ret` comes last, and
        // keeps each loop together. It leaves out the instructions whose results nothing needs.
        let plan = &Plan::new(module, function, uses_sgprs);
        let mut selector = Selector {
            module,
            data: &data,
            arrays: &arrays,
            max_vgprs: target.max_vgprs,
            id,
            function,
            plan,
            out: Builder::new(function),
            results: table_for(&function.insts),
            params: Vec::new(),
            words: wide::Words::default(),
            return_address: ReturnAddress::InPlace,
        };
        selector.select_blocks();
        events.record_all(|| selector.selections());
        // This numbers the blocks in that order: bb.0, bb.1 and so on.
        plan.lay_out(selector.out.function)
    };
    let functions = module.functions.iter().map(select_function).collect();
    let mut result = mir::Module { functions, data, target, ir_text: None };
    // The kernel is the function in which the machine starts. It calls `main`.
    kernel::add_kernel(&mut result);
    Ok(result)
}

/// The state of selection in one function.
struct Selector<'a> {
    module: &'a ir::Module,
    data: &'a mir::Data,
    arrays: &'a ArrayFrames,
    max_vgprs: usize,
    id: FuncId,
    function: &'a ir::Function,
    plan: &'a Plan,
    /// The machine function so far. Each of its blocks has the id of the IR block that it comes
    /// from.
    out: Builder,
    /// The operand that holds each result. `None` if computing it is left to its users.
    results: SecondaryMap<InstId, Option<Operand>>,
    params: Vec<Option<Operand>>,
    words: wide::Words,
    return_address: ReturnAddress,
}

/// A `value` that a block hands to the phi at `position` in its successor `block`.
#[derive(Clone, Copy, PartialEq)]
struct PhiInput {
    block: BlockId,
    position: usize,
    value: Value,
}

/// One machine instruction that tests a condition.
struct Comparison {
    opcode: Opcode,
    operands: [Operand; 2],
    /// Whether its result is the opposite of the condition.
    is_inverted: bool,
    on_scalar_unit: bool,
}

impl Selector<'_> {
    /// The order has each definition before its uses, except for those in phis.
    fn select_blocks(&mut self) {
        let (plan, function) = (self.plan, self.function);
        let mut phi_inputs = self.declare_phis();
        self.out.block = BlockId::ENTRY;
        self.enter_function();
        for &block in &plan.order {
            self.start_block(block);
            plan.body(function, block).for_each(|id| self.select(id));
            let terminator = function.terminator(block);
            self.out.span = function.insts[terminator].span;
            self.pass_to_phis(std::mem::take(&mut phi_inputs[block]));
            self.select(terminator);
        }
    }

    /// From -O2 on, a comparison may get a virtual register in place of VCC.
    fn start_block(&mut self, block: BlockId) {
        (self.out.block, self.out.span) = (block, self.function.span);
        self.out.allocates_conditions = self.plan.uses_sgprs || self.has_all_lanes();
        // In most blocks these two emit nothing.
        self.save_return_address();
        self.turn_on_lanes_at_entry();
    }

    /// A phi may read a value that is defined further down. So all phis get their registers first,
    /// and their operands later. Returns what each block must hand to the phis of its successors.
    fn declare_phis(&mut self) -> SecondaryMap<BlockId, Vec<PhiInput>> {
        let (plan, function) = (self.plan, self.function);
        let mut inputs: SecondaryMap<BlockId, Vec<PhiInput>> = SecondaryMap::new();
        for &block in &plan.order {
            let phis = function.phis(block).iter().filter(|&&phi| plan.is_needed[phi]);
            for (position, &phi) in phis.enumerate() {
                (self.out.block, self.out.span) = (block, function.insts[phi].span);
                let class = plan.class_of_phi(self.module, function, phi);
                self.results[phi] = Some(self.out.compute_in(class, Opcode::PHI, &[]));
                for &(value, from) in function.incoming(phi) {
                    inputs[from].push(PhiInput { block, position, value });
                }
            }
        }
        inputs
    }

    /// A machine phi takes only registers, so a constant is moved into one here, before the branch.
    fn pass_to_phis(&mut self, mut inputs: Vec<PhiInput>) {
        // A branch with the same target twice gives a phi the same entry twice.
        inputs.dedup();
        for PhiInput { block, position, value } in inputs {
            let result = self.out.function.blocks[block].insts[position].operands[0];
            let operand = match self.has_all_lanes() {
                false => self.operand(value),
                true => self.phi_input_on_lanes(block, result, value),
            };
            let register = self.out.in_bank_of(result, operand);
            let phi = &mut self.out.function.blocks[block].insts[position];
            phi.operands.extend([register, Operand::Block(self.out.block)]);
        }
    }

    /// Emits the code for one instruction, unless a user has had that done, and notes its result.
    fn select(&mut self, id: InstId) {
        if self.results[id].is_some() {
            return;
        }
        let outer = (self.out.span, self.out.on_scalar_unit);
        self.out.span = self.function.insts[id].span;
        self.out.on_scalar_unit = self.suits_scalar_unit(id);
        self.results[id] = match () {
            () if self.works_on_two_words(id) => self.select_wide(id),
            () if self.has_all_lanes() => self.select_on_lanes(id),
            () => self.expand(id),
        };
        (self.out.span, self.out.on_scalar_unit) = outer;
    }

    /// The macro expansion itself. Returns the operand that holds the result, if there is one.
    fn expand(&mut self, id: InstId) -> Option<Operand> {
        let ir::Inst { ref kind, ty, .. } = self.function.insts[id];
        match *kind {
            InstKind::Binary { op, lhs, rhs } => return Some(self.binary(id, op, lhs, rhs)),
            // Left to the users, unless each of them would have to compute a whole tree of
            // conditions.
            InstKind::Compare { lhs, .. } if self.type_of(lhs) != Type::I1 => {}
            InstKind::Compare { .. } => return Some(self.zero_or_one(Value::Inst(id))),
            InstKind::Call { ref args, .. } => return self.call(id, args),
            InstKind::Jump(target) => self.out.jump(target),
            InstKind::Branch { condition, if_true, if_false } => {
                self.branch(condition, if_true, if_false)
            }
            InstKind::Return(value) => self.leave_function(value),
            InstKind::Unreachable => {
                self.out.emit(Opcode::S_TRAP, &[Operand::Imm(TRAP_ID)]);
                self.out.emit(Opcode::S_ENDPGM, &[]);
            }

            // These are in other files. Each takes from none to a few machine instructions.
            InstKind::Alloca(contents, _) => return self.alloca(id, contents),
            InstKind::Load { address } => return Some(self.load(address, ty)),
            InstKind::Store { value, address } => self.store(value, address),
            InstKind::Gep { .. } => return self.address(id),
            InstKind::Cast { op, value } => return self.cast(id, op, value),
            InstKind::Select { condition, if_true, if_false } => {
                return Some(self.choose(condition, if_true, if_false));
            }
            InstKind::Freeze(value) => return Some(self.operand(value)),
            InstKind::FNeg(value) => return Some(self.negate_float(value)),
            InstKind::Math { op, value } => return Some(self.math(op, value)),
            InstKind::TrailingZeros(value) => return Some(self.trailing_zeros(value)),
            _ => unreachable!("`{}` is a phi, or works on vectors", kind.opcode()),
        }
        None
    }

    fn binary(&mut self, id: InstId, op: BinaryOp, lhs: Value, rhs: Value) -> Operand {
        let (a, b) = (self.operand(lhs), self.operand(rhs));
        let (out, ranges) = (&mut self.out, self.plan.ranges.operands[id]);
        match op {
            BinaryOp::Add => out.add(a, b),
            BinaryOp::Sub => out.sub(a, b),
            BinaryOp::Mul => out.multiply(a, b),
            // The machine cannot divide. `division.rs` takes the operands' magnitudes, estimates
            // the divisor's reciprocal as a float, multiplies by that, corrects the result twice,
            // and gives it its sign. It leaves out the steps that the operands' ranges make
            // needless.
            BinaryOp::SDiv => out.quotient(a, b, ranges),
            BinaryOp::SRem => out.remainder(a, b, ranges),
            BinaryOp::UDiv => out.unsigned_part(a, b, ranges[0], Part::Quotient),
            BinaryOp::URem => out.unsigned_part(a, b, ranges[0], Part::Remainder),
            BinaryOp::And => out.short(Opcode::V_AND_B32_e32, a, b),
            BinaryOp::Or => out.short(Opcode::V_OR_B32_e32, a, b),
            BinaryOp::Xor => out.xor(a, b),
            // `REV` says that the operands are reversed: the count comes first.
            BinaryOp::Shl => out.short(Opcode::V_LSHLREV_B32_e32, b, a),
            BinaryOp::LShr => out.short(Opcode::V_LSHRREV_B32_e32, b, a),
            BinaryOp::AShr => out.short(Opcode::V_ASHRREV_I32_e32, b, a),
            BinaryOp::FAdd => out.short(Opcode::V_ADD_F32_e32, a, b),
            BinaryOp::FSub => out.short(Opcode::V_SUB_F32_e32, a, b),
            BinaryOp::FMul => out.short(Opcode::V_MUL_F32_e32, a, b),
            BinaryOp::FDiv => out.float_quotient(a, b),
        }
    }

    /// A comparison, a conditional branch on its result, and a jump for the other case. Once the
    /// blocks have their final order, `branch-folder` removes each jump to the next block.
    fn branch(&mut self, condition: Value, if_true: BlockId, if_false: BlockId) {
        if if_true != if_false {
            let Comparison { opcode, operands: [a, b], is_inverted, on_scalar_unit } =
                self.comparison(condition);
            self.out.on_scalar_unit = on_scalar_unit;
            // The result is in VCC or, if the scalar unit compares, in SCC. A constant must be the
            // first operand, so the builder turns `n < 2` into `2 > n`.
            let flag = self.out.compare_for_branch(opcode, a, b);
            let opcode = match (flag == Reg::Vcc.into(), is_inverted) {
                (true, false) => Opcode::S_CBRANCH_VCCNZ,
                (true, true) => Opcode::S_CBRANCH_VCCZ,
                (false, false) => Opcode::S_CBRANCH_SCC1,
                (false, true) => Opcode::S_CBRANCH_SCC0,
            };
            self.out.emit(opcode, &[Operand::Block(if_true)]);
            self.out.function.blocks[self.out.block].successors.push(if_true);
        }
        self.out.jump(if_false);
    }

    /// Works out how to test `condition`, and computes the operands of that test.
    fn comparison(&mut self, mut condition: Value) -> Comparison {
        // The front end widens a condition to an `int` and compares that with 0. Look through both.
        let mut is_inverted = false;
        while let Some((inner, inverts)) = self.function.retested(condition) {
            (condition, is_inverted) = (inner, is_inverted ^ inverts);
        }
        if let Some(id) = condition.inst().filter(|&id| self.results[id].is_none())
            && let InstKind::Compare { predicate, lhs, rhs } = self.function.insts[id].kind
        {
            // A table gives the opcode: `V_CMP_NE_U32_e32` for `icmp ne`, and so on.
            let (opcode, gives_opposite) = comparison_opcode(predicate, self.type_of(lhs));
            return Comparison {
                opcode,
                operands: [self.operand(lhs), self.operand(rhs)],
                is_inverted: is_inverted ^ gives_opposite,
                on_scalar_unit: self.suits_scalar_unit(id),
            };
        }
        // Any other condition is a 0 or 1 in a register.
        let value = self.operand(condition);
        let (operands, on_scalar_unit) = ([Operand::Imm(0), value], self.out.is_sgpr(value));
        Comparison { opcode: Opcode::V_CMP_NE_U32_e32, operands, is_inverted, on_scalar_unit }
    }

    /// `value` as a register or a constant.
    fn operand(&mut self, value: Value) -> Operand {
        if self.has_all_lanes() { self.operand_on_lanes(value) } else { self.scalar(value) }
    }

    /// The same for a value that is no vector. If it was left to its users, it is computed now.
    fn scalar(&mut self, value: Value) -> Operand {
        match (self.lookup(value), self.function.definition(value)) {
            (Some(operand), _) => operand,
            (None, Some(InstKind::Compare { .. })) => self.zero_or_one(value),
            // Mostly this is an address.
            (None, _) => self.compute_on_demand(value),
        }
    }

    /// The operand that holds `value` already, if there is one.
    fn lookup(&self, value: Value) -> Option<Operand> {
        match value {
            Value::Inst(id) => self.results[id],
            Value::Param(index) => self.params[index as usize],
            Value::Global(_) | Value::Vector(_) => None,
            Value::Function(_) => unreachable!("legalisation has given functions numbers"),
            _ if self.scalar_type(value).has_two_words() => None,
            // For `undef` any value would do. Zero is also what an unset variable holds at -O0.
            _ => Some(Operand::Imm(value.all_bits().unwrap_or(0) as i32)),
        }
    }

    fn vgpr(&mut self, value: Value) -> Operand {
        let operand = self.operand(value);
        self.out.vgpr(operand)
    }

    fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    /// Where the function's values have ended up, for `toyc explain`.
    fn selections(&self) -> impl Iterator<Item = Selection> {
        let params = (0..self.params.len() as u32).map(Value::Param);
        // Each value comes before those that only pass its register on.
        let insts = self.plan.order.iter().flat_map(|&block| &self.function.blocks[block].insts);
        let values = params.chain(insts.copied().map(Value::Inst));
        values.filter_map(|value| {
            Some(Selection { function: self.id, value, place: self.lookup(value)? })
        })
    }
}
