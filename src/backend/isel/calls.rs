//! The calling conventions: both sides of toyc's own, and the caller's side of LLVM's C
//! convention, which the runtime library uses.
//!
//! Both pass arguments from v0 up and the result likewise, word by word. They differ in pointers, which are 32-bit
//! offsets within the program and 64-bit addresses for the library, and in what a call preserves.

use super::selector::{Selected, Selector};
use crate::ir::{FuncId, InstKind, Type, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{
    FIRST_LANE, FrameRole, Function, Inst, Label, Opcode, Place, Reg, RegClass, RegFlags, RegMask,
};
use crate::support::source::Span;

/// The C library calls this for the machine's address of what a pointer leads to.
const ADDRESS_OF: &str = "__toyc_address";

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
    pub result_words: u8,
}

impl Call {
    /// The instructions that make the call, once the arguments are in place.
    pub fn insts(self, caller: &mut Function, span: Span) -> Vec<Inst> {
        let Call { callee, address, argument_count, result_words } = self;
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
        operands.extend(
            (0..result_words)
                .map(|number| Operand::Reg(Reg::Vgpr(number), RegFlags::IMPLICIT | RegFlags::DEF)),
        );
        insts.push(Inst::new(opcode, &operands, span));
        insts
    }
}

impl Selector<'_> {
    pub(super) fn enter_function(&mut self) {
        self.out.span = self.function.span;
        let in_registers = register_argument_count(self.program.max_vgprs);
        let counts =
            self.function.params.iter().map(|param| 1 + usize::from(param.ty.has_two_words()));
        let receive = |index: usize| match index.checked_sub(in_registers) {
            None => self.out.compute(Opcode::COPY, &[Reg::Vgpr(index as u8).into()]),
            Some(position) => {
                let slot = self.out.function.new_slot(FrameRole::Argument);
                self.out.function.frame[slot].offset = Some(4 * position as u32);
                self.load_slot(slot)
            }
        };
        let words: Vec<Operand> = (0..counts.clone().sum()).map(receive).collect();
        let mut rest = &words[..];
        for (param, count) in self.function.params.iter().zip(counts) {
            let value =
                self.received(param.ty, rest.split_off(..count).expect("each has its words"));
            self.params.push(value);
        }
    }

    pub(super) fn leave_function(&mut self, value: Option<Value>) {
        let words = self.words_of_all(value.as_slice(), false);
        if self.is_wide() {
            self.out.push(Inst::set_exec(Imm(FIRST_LANE), self.out.span));
        }
        let mut uses = Vec::from_iter(self.restore_return_address());
        for (reg, word) in (0..).map(Reg::Vgpr).zip(words) {
            self.move_into(reg, word);
            uses.push(Operand::Reg(reg, RegFlags::IMPLICIT));
        }
        self.out.emit(Opcode::SI_RETURN, &uses);
    }

    pub(super) fn call(&mut self, callee: FuncId, args: &[Value]) -> Option<Selected> {
        let target = &self.program.module.functions[callee];
        if target.name == ADDRESS_OF {
            return Some(Selected::Words(self.for_library(args[0])));
        }
        let (is_library, (fixed, further)) =
            (target.is_declaration(), args.split_at(target.params.len()));
        if target.is_variadic {
            self.pass_in_memory(further);
        }
        let words = self.words_of_all(fixed, is_library);
        let mut argument_count = self.pass_arguments(&words, is_library);
        if target.is_variadic {
            // Straight into its place, since `snprintf` leaves no other register free.
            let [low, high] = [0, 1].map(|word| Reg::Vgpr(argument_count as u8 + word).into());
            self.full_address_into([low, high], Imm(self.program.arrays.variadic_area as i32));
            argument_count += 2;
        }
        // In a virtual register, the address can be computed once for a whole loop.
        let address = is_library.then(|| {
            match self.program.uses_sgprs && self.plan.loops.depth(self.out.block) > 0 {
                true => Reg::Virtual(self.out.function.new_virt_reg_of(RegClass::SGPR_PAIR)),
                false => Reg::JUMP_TARGET,
            }
        });
        let result_words =
            u8::from(target.result != Type::VOID) + u8::from(target.result.has_two_words());
        let call = Call { callee, address, argument_count, result_words };
        let span = self.out.span;
        let mut insts = call.insts(&mut self.out.function, span);

        // The callee's arrays go above this function's.
        let own_arrays = self.program.arrays.sizes[self.id] as i32;
        if own_arrays != 0 && self.program.arrays.is_user[callee] {
            insts.insert(0, Inst::advance(Reg::ARRAY_POINTER, own_arrays, span));
            insts.push(Inst::advance(Reg::ARRAY_POINTER, own_arrays.wrapping_neg(), span));
        }
        insts.into_iter().for_each(|inst| self.out.push(inst));
        let copies = (0..result_words)
            .map(|number| self.out.compute(Opcode::COPY, &[Reg::Vgpr(number).into()]));
        let mut words: Vec<Operand> = copies.collect();
        words.iter_mut().for_each(|word| *word = self.spread(*word));
        if is_library && self.program.module.types.is_pointer(target.result) {
            let offset = self.out.sub(words[0], Reg::DATA_BASE.halves()[0].into());
            words[0] = self.unless_null(words[0], [offset])[0];
        }
        (result_words > 0).then(|| self.received(target.result, &words))
    }

    fn words_of_all(&mut self, values: &[Value], is_for_library: bool) -> Vec<Operand> {
        let mut words = Vec::new();
        for &value in values {
            match self.type_of(value) {
                ty if ty.has_two_words() => words.extend(self.words(value)),
                ty if is_for_library && self.program.module.types.is_pointer(ty) => {
                    words.extend(self.for_library(value))
                }
                _ => words.push(self.first_lane(value)),
            }
        }
        words
    }

    /// The arguments for `...` lie in memory, each aligned to 4 bytes.
    fn pass_in_memory(&mut self, args: &[Value]) {
        let start = self.program.arrays.variadic_area as i32;
        for (offset, word) in (0..).step_by(4).zip(self.words_of_all(args, true)) {
            // All the lanes that are on store to one address.
            let word = self.spread(word);
            let operands = [
                self.out.vgpr(Imm(start)),
                self.out.vgpr(word),
                Reg::DATA_BASE.into(),
                Imm(offset),
            ];
            self.out.emit(Opcode::GLOBAL_STORE_DWORD_SADDR, &operands);
            self.describe_access(Place::Data, None);
        }
    }

    /// Returns how many registers the arguments take.
    fn pass_arguments(&mut self, words: &[Operand], is_library: bool) -> usize {
        let room =
            if is_library { words.len() } else { register_argument_count(self.program.max_vgprs) };
        let (in_registers, on_stack) = words.split_at(room.min(words.len()));
        for (offset, &word) in (0..).step_by(4).zip(on_stack) {
            let word = self.spread(word);
            let operands = [self.out.vgpr(word), Reg::STACK_POINTER.into(), Imm(offset as i32)];
            let store = Inst::new(Opcode::SCRATCH_STORE_DWORD_SADDR, &operands, self.out.span);
            self.out.push(store.accessing(Place::OutgoingArgument(offset)));
        }
        for (number, &word) in (0..).zip(in_registers) {
            self.move_into(Reg::Vgpr(number), word);
        }
        in_registers.len()
    }

    /// A null pointer stays one.
    fn for_library(&mut self, pointer: Value) -> [Operand; 2] {
        let (offset, root) = (self.operand(pointer), self.function.root(pointer));
        let address = [(); 2].map(|()| self.out.function.new_virt_reg().into());
        self.full_address_into(address, offset);
        let is_variable = matches!(root, Value::Global(_))
            || matches!(self.function.definition(root), Some(InstKind::Alloca(..)));
        if is_variable { address } else { self.unless_null(offset, address) }
    }

    fn unless_null<const N: usize>(
        &mut self,
        pointer: Operand,
        words: [Operand; N],
    ) -> [Operand; N] {
        let is_set = self.out.compare(Opcode::V_CMP_NE_U32_e32, Imm(0), pointer);
        words.map(|word| self.out.select(is_set, word, Imm(0)))
    }

    /// Computes the two halves of the 64-bit address for `pointer`.
    fn full_address_into(&mut self, [low, high]: [Operand; 2], pointer: Operand) {
        let [base_low, base_high] = Reg::DATA_BASE.halves().map(Operand::from);
        let (carry, unused) = (Reg::Vcc.into(), Reg::Null.into());
        self.out.emit(Opcode::V_ADD_CO_U32_e64, &[low, carry, base_low, pointer]);
        self.out.emit(Opcode::V_ADDC_U32_e64, &[high, unused, base_high, Imm(0), carry]);
    }

    pub(super) fn move_into(&mut self, reg: Reg, value: Operand) {
        let opcode = if self.out.is_vgpr(value) { Opcode::COPY } else { Opcode::V_MOV_B32_e32 };
        self.out.emit(opcode, &[reg.into(), value]);
    }
}
