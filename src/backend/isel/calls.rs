//! The calling conventions: both sides of toyc's own, and the caller's side of LLVM's C
//! convention, which the runtime library uses.
//!
//! Both pass arguments from v0 up and the result in v0. They differ in pointers, which are 32-bit
//! offsets within the program and 64-bit addresses for the library, and in what a call preserves.

use super::selector::Selector;
use crate::ir::{FuncId, Type, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{
    FIRST_LANE, FrameRole, Function, Inst, Label, Opcode, Place, Reg, RegClass, RegFlags, RegMask,
};
use crate::support::source::Span;

const RESULT: Reg = Reg::Vgpr(0);

/// Further arguments go on the stack. Half of the registers stay free for computing them.
fn register_argument_count(max_vgprs: usize) -> usize {
    (max_vgprs / 2).min(32)
}

pub(super) struct Call {
    pub callee: FuncId,
    /// For a library function, the pair of SGPRs that is to hold its address. The linker may put it
    /// anywhere, and `s_call_b64` reaches only 128 KiB.
    pub address: Option<Reg>,
    /// How many registers hold arguments.
    pub argument_count: usize,
    pub has_result: bool,
}

impl Call {
    /// The instructions that make the call, once the arguments are in place.
    pub fn insts(self, caller: &mut Function, span: Span) -> Vec<Inst> {
        let Call { callee, address, argument_count, has_result } = self;
        let mut insts = Vec::new();
        let mut operands = vec![Reg::RETURN_ADDRESS.into()];
        let (opcode, preserved) = if let Some(address) = address {
            insts.push(Inst::address_of(address, Label::Function(callee), span));
            operands.push(address.into());
            (Opcode::SI_CALL, RegMask::CSR_AMDGPU)
        } else {
            // What the callee preserves is known only once it has its registers.
            (Opcode::S_CALL_B64, RegMask::default())
        };
        operands
            .extend([Operand::Function(callee), Operand::RegMask(caller.masks.push(preserved))]);
        let arguments = (0..argument_count as u8).map(Reg::Vgpr);
        operands.extend(arguments.map(|reg| Operand::Reg(reg, RegFlags::IMPLICIT)));
        operands
            .extend(has_result.then_some(Operand::Reg(RESULT, RegFlags::IMPLICIT | RegFlags::DEF)));
        insts.push(Inst::new(opcode, &operands, span));
        insts
    }
}

impl Selector<'_> {
    pub(super) fn enter_function(&mut self) {
        self.out.span = self.function.span;
        let in_registers = register_argument_count(self.program.max_vgprs);
        for index in 0..self.function.params.len() {
            let value = match index.checked_sub(in_registers) {
                None => self.out.compute(Opcode::COPY, &[Reg::Vgpr(index as u8).into()]),
                Some(position) => {
                    let slot = self.out.function.new_slot(FrameRole::Argument);
                    self.out.function.frame[slot].offset = Some(4 * position as u32);
                    self.load_slot(slot)
                }
            };
            self.params.push(value);
        }
    }

    pub(super) fn leave_function(&mut self, value: Option<Value>) {
        let value = value.map(|value| self.first_lane(value));
        if self.is_wide() {
            self.out.push(Inst::set_exec(Imm(FIRST_LANE), self.out.span));
        }
        let mut uses = Vec::from_iter(self.restore_return_address());
        if let Some(value) = value {
            self.move_into(RESULT, value);
            uses.push(Operand::Reg(RESULT, RegFlags::IMPLICIT));
        }
        self.out.emit(Opcode::SI_RETURN, &uses);
    }

    pub(super) fn call(&mut self, callee: FuncId, args: &[Value]) -> Option<Operand> {
        let target = &self.program.module.functions[callee];
        let (is_library, has_result) = (target.is_declaration(), target.result != Type::VOID);
        let argument_count = self.pass_arguments(args, is_library);
        // In a virtual register, the address can be computed once for a whole loop.
        let address = is_library.then(|| {
            match self.program.uses_sgprs && self.plan.loops.depth(self.out.block) > 0 {
                true => Reg::Virtual(self.out.function.new_virt_reg_of(RegClass::SGPR_PAIR)),
                false => Reg::JUMP_TARGET,
            }
        });
        let call = Call { callee, address, argument_count, has_result };
        let span = self.out.span;
        let mut insts = call.insts(&mut self.out.function, span);

        // The callee's arrays go above this function's.
        let own_arrays = self.program.arrays.sizes[self.id] as i32;
        if own_arrays != 0 && self.program.arrays.is_user[callee] {
            insts.insert(0, Inst::advance(Reg::ARRAY_POINTER, own_arrays, span));
            insts.push(Inst::advance(Reg::ARRAY_POINTER, own_arrays.wrapping_neg(), span));
        }
        insts.into_iter().for_each(|inst| self.out.push(inst));
        let result = has_result.then(|| self.out.compute(Opcode::COPY, &[RESULT.into()]))?;
        Some(self.spread(result))
    }

    /// Returns how many registers the arguments take.
    fn pass_arguments(&mut self, args: &[Value], is_library: bool) -> usize {
        let (module, span) = (self.program.module, self.out.span);
        let (in_registers, on_stack) =
            args.split_at(register_argument_count(self.program.max_vgprs).min(args.len()));

        for (offset, &arg) in (0..).step_by(4).zip(on_stack) {
            let operands = [self.vgpr(arg), Reg::STACK_POINTER.into(), Imm(offset as i32)];
            let store = Inst::new(Opcode::SCRATCH_STORE_DWORD_SADDR, &operands, span);
            self.out.push(store.accessing(Place::OutgoingArgument(offset)));
        }
        let mut words = Vec::new();
        for &arg in in_registers {
            if is_library && module.types.is_pointer(module.type_of(self.function, arg)) {
                let value = self.operand(arg);
                words.extend(self.full_address(value));
            } else {
                words.push(self.first_lane(arg));
            }
        }
        for (number, &word) in (0..).zip(&words) {
            self.move_into(Reg::Vgpr(number), word);
        }
        words.len()
    }

    /// The two halves of the 64-bit address for `pointer`.
    fn full_address(&mut self, pointer: Operand) -> [Operand; 2] {
        let [base_low, base_high] = Reg::DATA_BASE.halves().map(Operand::from);
        let (carry, unused) = (Reg::Vcc.into(), Reg::Null.into());
        let low = self.out.compute(Opcode::V_ADD_CO_U32_e64, &[carry, base_low, pointer]);
        [low, self.out.compute(Opcode::V_ADDC_U32_e64, &[unused, base_high, Imm(0), carry])]
    }

    fn move_into(&mut self, reg: Reg, value: Operand) {
        let opcode = if self.out.is_vgpr(value) { Opcode::COPY } else { Opcode::V_MOV_B32_e32 };
        self.out.emit(opcode, &[reg.into(), value]);
    }
}
