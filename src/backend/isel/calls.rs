//! Selects calls and returns. Caller and callee must agree on where the arguments and the result
//! are. That agreement is the *calling convention*.
//!
//! ```text
//! define i32 @fib(i32 %n)                 %1 = COPY $vgpr0
//!   ...                                   ...
//!   %a = call i32 @fib(i32 %m)            $vgpr0 = COPY %4
//!                                   =>    $sgpr30_sgpr31 = S_CALL_B64 fib
//!                                         %5 = COPY $vgpr0
//!   ...                                   ...
//!   ret i32 %sum                          $vgpr0 = COPY %0
//!                                         SI_RETURN
//! ```
//!
//! Arguments go in v0, v1 and so on, and the result comes back in v0. As in LLVM, a physical
//! register is named only next to the call, in a `COPY` or a move of a constant. All other code has
//! virtual ones. The allocator tries to give both sides of a copy the same register, and then drops
//! the copy.
//!
//! The call instruction puts the return address in the pair of SGPRs s30 and s31. A function that
//! makes calls itself would so lose its own. [`return_address`](super::return_address) therefore
//! stores the two halves in stack slots, `%stack.0` and `%stack.1` in `fib`, and loads them again
//! before the return. Only a VGPR can be stored, so each half goes through one: `V_MOV_B32` copies it
//! there, and `V_READFIRSTLANE_B32` copies it back.
//!
//! The runtime library follows LLVM's C convention (the "User Guide for AMDGPU Backend"), which is
//! the same for integers and floats. [`library_calls`](super::library_calls) has what differs:
//! pointers, and the arguments for `...`.

use super::Selector;
use crate::ir::{FuncId, InstId, Type, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{FrameRole, Function, Inst, Label, Opcode, Place, Reg, RegFlags, RegMask};
use crate::support::source::Span;

impl Selector<'_> {
    /// Further arguments go on the stack. Half of the registers stay free for computing them.
    fn argument_registers(&self) -> usize {
        (self.max_vgprs / 2).min(32)
    }

    /// Copies each parameter from where the caller has put it into a virtual register.
    pub(super) fn enter_function(&mut self) {
        self.out.span = self.function.span;
        let params = &self.function.params;
        let count = params.iter().map(|param| word_count(param.ty)).sum();
        let words: Vec<Operand> = (0..count).map(|index| self.receive_argument(index)).collect();
        let mut rest = &words[..];
        for (index, param) in (0..).zip(params) {
            let own = rest.split_off(..word_count(param.ty)).expect("each has its words");
            let operand = self.joined(Value::Param(index), own);
            self.params.push(operand);
        }
    }

    fn receive_argument(&mut self, index: usize) -> Operand {
        let Some(position) = index.checked_sub(self.argument_registers()) else {
            return self.out.compute(Opcode::COPY, &[Reg::Vgpr(index as u8).into()]);
        };
        let slot = self.out.function.new_slot(FrameRole::Argument);
        self.out.function.frame[slot].offset = Some(4 * position as u32);
        self.load_slot(slot)
    }

    pub(super) fn leave_function(&mut self, value: Option<Value>) {
        let words = self.words_of_all(value.as_slice());
        self.return_to_one_lane();
        // The return names what the caller will read, so that no pass takes it for dead.
        let mut uses = Vec::from_iter(self.restore_return_address());
        for (reg, word) in (0..).map(Reg::Vgpr).zip(words) {
            self.out.move_into(reg, word);
            uses.push(Operand::Reg(reg, RegFlags::IMPLICIT));
        }
        self.out.emit(Opcode::SI_RETURN, &uses);
    }

    /// Selects the call `id`, and returns the operand that has its result.
    pub(super) fn call(&mut self, id: InstId, args: &[Value]) -> Option<Operand> {
        let callee = self.function.insts[id].kind.callee().expect("calls are direct");
        let target = &self.module.functions[callee];
        let words = if target.is_declaration() || target.is_variadic {
            self.call_library(callee, args)
        } else {
            let words = self.words_of_all(args);
            let argument_count = self.pass_arguments(&words, false);
            self.make_call(callee, None, argument_count)
        };
        self.joined(Value::Inst(id), &words)
    }

    /// Puts the arguments in their places, and returns how many registers they take.
    pub(super) fn pass_arguments(&mut self, words: &[Operand], is_library: bool) -> usize {
        let room = if is_library { words.len() } else { self.argument_registers() };
        let (in_registers, on_stack) = words.split_at(room.min(words.len()));
        for (offset, &word) in (0..).step_by(4).zip(on_stack) {
            let word = self.spread(word);
            let operands = [self.out.vgpr(word), Reg::STACK_POINTER.into(), Imm(offset as i32)];
            let store = Inst::new(Opcode::SCRATCH_STORE_DWORD_SADDR, &operands, self.out.span);
            self.out.push(store.accessing(Place::OutgoingArgument(offset)));
        }
        let mut words = in_registers.to_vec();
        // The arguments of `fwrite` may fill every VGPR, so the last two wait in SGPRs.
        for word in words.iter_mut().skip(self.max_vgprs - 2) {
            *word = self.out.scalar(*word);
        }
        for (number, word) in (0..).zip(words) {
            self.out.move_into(Reg::Vgpr(number), word);
        }
        in_registers.len()
    }

    /// Emits the call itself, and copies each word of the result into a virtual register.
    pub(super) fn make_call(
        &mut self,
        callee: FuncId,
        address: Option<Reg>,
        argument_count: usize,
    ) -> Vec<Operand> {
        let result_words = word_count(self.module.functions[callee].result) as u8;
        let (call, span) = (Call { callee, address, argument_count, result_words }, self.out.span);
        let mut insts = call.insts(&mut self.out.function, span);

        // Local arrays have a stack of their own. The callee's go above this function's.
        let own_arrays = self.arrays.sizes[self.id] as i32;
        if own_arrays != 0 && self.arrays.is_user[callee] {
            insts.insert(0, Inst::advance(Reg::ARRAY_POINTER, own_arrays, span));
            insts.push(Inst::advance(Reg::ARRAY_POINTER, own_arrays.wrapping_neg(), span));
        }
        insts.into_iter().for_each(|inst| self.out.push(inst));
        let copy = |number| self.out.compute(Opcode::COPY, &[Reg::Vgpr(number).into()]);
        let words: Vec<Operand> = (0..result_words).map(copy).collect();
        // On one lane, `spread` gives its operand back.
        words.into_iter().map(|word| self.spread(word)).collect()
    }

    /// One operand for each value, or two for a `long` or a `double`. `joined` does the opposite.
    pub(super) fn words_of_all(&mut self, values: &[Value]) -> Vec<Operand> {
        let mut words = Vec::new();
        for &value in values {
            match self.type_of(value).has_two_words() {
                false => words.push(self.scalar(value)),
                true => words.extend(self.words(value)),
            }
        }
        words
    }
}

fn word_count(ty: Type) -> usize {
    usize::from(ty != Type::VOID) + usize::from(ty.has_two_words())
}

pub(super) struct Call {
    pub callee: FuncId,
    /// For a library function, the pair of SGPRs that is to hold its address. The linker may put it
    /// anywhere, and `S_CALL_B64` reaches only 128 KiB.
    pub address: Option<Reg>,
    /// How many registers hold arguments.
    pub argument_count: usize,
    pub result_words: u8,
}

impl Call {
    /// The call names the registers of its arguments and its result as implicit operands, so that
    /// liveness sees them. Its *register mask* lists the registers that it leaves alone.
    pub fn insts(self, caller: &mut Function, span: Span) -> Vec<Inst> {
        let Call { callee, address, argument_count, result_words } = self;
        let mut insts = Vec::new();
        let mut operands = vec![Reg::RETURN_ADDRESS.into()];
        let (opcode, preserved) = if let Some(address) = address {
            insts.push(Inst::address_of(address, Label::Function(callee), span));
            operands.push(address.into());
            (Opcode::SI_CALL, RegMask::CSR_AMDGPU)
        } else {
            // The allocator fills in this mask, once the callee has its registers.
            (Opcode::S_CALL_B64, RegMask::default())
        };
        let mask = caller.masks.push(preserved);
        operands.extend([Operand::Function(callee), Operand::RegMask(mask)]);
        let implicit = |number, flags| Operand::Reg(Reg::Vgpr(number), flags | RegFlags::IMPLICIT);
        operands
            .extend((0..argument_count as u8).map(|number| implicit(number, RegFlags::empty())));
        operands.extend((0..result_words).map(|number| implicit(number, RegFlags::DEF)));
        insts.push(Inst::new(opcode, &operands, span));
        insts
    }
}
