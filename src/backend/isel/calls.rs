//! The calling conventions: both sides of toyc's own, and the caller's side of LLVM's C
//! convention, which the runtime library uses.
//!
//! Both pass arguments from v0 up and the result in v0. They differ in pointers, which are 32-bit
//! offsets within the program and 64-bit addresses for the library, and in what a call preserves.

use super::Selector;
use crate::ir::{FuncId, InstKind, Type, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{
    FrameObject, FrameRole, Function, Inst, Label, Opcode, Place, Reg, RegFlags, VgprSet,
};
use crate::source::Span;

const RESULT: Reg = Reg::Vgpr(0);

/// Further arguments go on the stack. Half of the registers stay free for computing them.
fn register_argument_count(max_vgprs: usize) -> usize {
    (max_vgprs / 2).min(32)
}

/// The instructions that call `callee`, whose `argument_count` arguments are in place.
pub(super) fn call_sequence(
    caller: &mut Function,
    (callee, is_library): (FuncId, bool),
    argument_count: usize,
    has_result: bool,
    span: Span,
) -> impl Iterator<Item = Inst> + use<> {
    // What one of the program's own functions preserves is known once it has its registers.
    let mask = caller.masks.push(if is_library { VgprSet::CSR_AMDGPU } else { VgprSet::default() });
    let mut operands = vec![Reg::RETURN_ADDRESS.into()];
    operands.extend(is_library.then_some(Operand::from(Reg::JUMP_TARGET)));
    operands.extend([Operand::Function(callee), Operand::RegMask(mask)]);
    operands.extend(
        (0..argument_count as u8).map(|number| Operand::Reg(Reg::Vgpr(number), RegFlags::IMPLICIT)),
    );
    operands.extend(has_result.then_some(Operand::Reg(RESULT, RegFlags::IMPLICIT | RegFlags::DEF)));

    // The linker may put the library anywhere, and `s_call_b64` reaches only 128 KiB.
    let address =
        is_library.then(|| Inst::address_of(Reg::JUMP_TARGET, Label::Function(callee), span));
    let opcode = if is_library { Opcode::SI_CALL } else { Opcode::S_CALL_B64 };
    address.into_iter().chain([Inst::new(opcode, &operands, span)])
}

impl Selector<'_> {
    pub(super) fn enter_function(&mut self) {
        self.out.span = self.function.span;
        let in_registers = register_argument_count(self.program.max_vgprs);
        for index in 0..self.function.params.len() {
            let value = match index.checked_sub(in_registers) {
                None => self.out.compute(Opcode::COPY, &[Reg::Vgpr(index as u8).into()]),
                Some(position) => {
                    let object = FrameObject {
                        role: FrameRole::Argument,
                        offset: Some(4 * position as u32),
                    };
                    let slot = self.out.function.frame.push(object);
                    self.load_slot(slot)
                }
            };
            self.params.push(value);
        }

        // Only vector registers can be stored, so the return address passes through them.
        if self.function.all_insts().any(|(_, inst)| matches!(inst.kind, InstKind::Call { .. })) {
            self.return_address = Some(Reg::RETURN_ADDRESS.halves().map(|half| {
                let slot = self.out.function.new_slot(FrameRole::SavedRegister);
                let copy = self.out.compute(Opcode::V_MOV_B32_e32, &[half.into()]);
                self.out.push(Inst::store_slot(copy, slot, self.out.span));
                slot
            }));
        }
    }

    pub(super) fn leave_function(&mut self, value: Option<Value>) {
        let value = value.map(|value| self.operand(value));
        let mut uses = Vec::new();
        if let Some(slots) = self.return_address {
            uses.push(Operand::Reg(Reg::RETURN_ADDRESS, RegFlags::IMPLICIT));
            let copies = slots.map(|slot| self.load_slot(slot));
            for (half, copy) in Reg::RETURN_ADDRESS.halves().into_iter().zip(copies) {
                self.out.emit(Opcode::V_READFIRSTLANE_B32, &[half.into(), copy]);
            }
        }

        if let Some(value) = value {
            self.move_into(RESULT, value);
            uses.push(Operand::Reg(RESULT, RegFlags::IMPLICIT));
        }
        self.out.emit(Opcode::SI_RETURN, &uses);
    }

    pub(super) fn call(&mut self, callee: FuncId, args: &[Value]) -> Option<Operand> {
        let (module, span) = (self.program.module, self.out.span);
        let is_library = module.functions[callee].is_declaration();
        let (in_registers, on_stack) =
            args.split_at(register_argument_count(self.program.max_vgprs).min(args.len()));

        for (offset, &arg) in (0..).step_by(4).zip(on_stack) {
            let operands = [self.vgpr(arg), Reg::STACK_POINTER.into(), Imm(offset as i32)];
            let store = Inst::new(Opcode::SCRATCH_STORE_DWORD_SADDR, &operands, span);
            self.out.push(store.accessing(Place::OutgoingArgument(offset)));
        }
        let mut words = Vec::new();
        for &arg in in_registers {
            let value = self.operand(arg);
            if is_library && module.types.pointee(module.type_of(self.function, arg)).is_some() {
                words.extend(self.full_address(value));
            } else {
                words.push(value);
            }
        }
        for (number, &word) in (0..).zip(&words) {
            self.move_into(Reg::Vgpr(number), word);
        }

        // The callee's arrays go above this function's.
        let arrays = self.program.arrays;
        let skipped = if arrays.is_user[callee] { arrays.sizes[self.id] as i32 } else { 0 };
        let has_result = module.functions[callee].result != Type::VOID;
        let call = call_sequence(
            &mut self.out.function,
            (callee, is_library),
            words.len(),
            has_result,
            span,
        );
        let advance =
            |bytes: i32| (bytes != 0).then(|| Inst::advance(Reg::ARRAY_POINTER, bytes, span));
        for inst in advance(skipped).into_iter().chain(call).chain(advance(skipped.wrapping_neg()))
        {
            self.out.push(inst);
        }
        has_result.then(|| self.out.compute(Opcode::COPY, &[RESULT.into()]))
    }

    /// The two halves of the 64-bit address for `pointer`.
    fn full_address(&mut self, pointer: Operand) -> [Operand; 2] {
        let [base_low, base_high] = Reg::DATA_BASE.halves().map(Operand::from);
        let (carry, unused) = (Reg::Vcc.into(), Reg::Null.into());
        let low = self.out.compute(Opcode::V_ADD_CO_U32_e64, &[carry, base_low, pointer]);
        [low, self.out.compute(Opcode::V_ADDC_U32_e64, &[unused, base_high, Imm(0), carry])]
    }

    fn move_into(&mut self, reg: Reg, value: Operand) {
        let opcode = if value.virt_reg().is_some() { Opcode::COPY } else { Opcode::V_MOV_B32_e32 };
        self.out.emit(opcode, &[reg.into(), value]);
    }
}
