//! Calls to the runtime library, by LLVM's C convention for amdgcn.
//!
//! Within the program a pointer is a 32-bit offset into its memory, but the library takes and
//! returns 64-bit addresses. The arguments for `...` lie in memory, and their address is a last
//! argument.

use super::Selector;
use crate::diagnostic::{Code, Result};
use crate::ir::{FuncId, InstKind, Module, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Opcode, Place, Reg, RegClass};

/// The C library calls this for the machine's address of what a pointer leads to.
const ADDRESS_OF: &str = "__toyc_address";

/// The arguments of a library function must fit the registers under any limit.
const MAX_LIBRARY_ARGUMENT_WORDS: u64 = 8;

pub(super) fn check(module: &Module) -> Result<()> {
    for (_, inst) in module.definitions().flat_map(|function| function.all_insts()) {
        let Some(callee) = inst.kind.callee().map(|id| &module.functions[id]) else { continue };
        let fixed = callee.params.iter().map(|param| module.types.size(param.ty).div_ceil(4));
        // The address of the arguments for `...` is one more.
        let words = fixed.sum::<u64>() + 2 * u64::from(callee.is_variadic);
        if callee.is_declaration() && words > MAX_LIBRARY_ARGUMENT_WORDS {
            let message = format!("toyc cannot call `@{}`, which is not defined here", callee.name);
            return Err(Code::UnsupportedIr.at(inst.span, message).with_help(format!(
                "a function in another file takes at most {MAX_LIBRARY_ARGUMENT_WORDS} words; give toyc both files"
            )));
        }
    }
    Ok(())
}

impl Selector<'_> {
    /// Returns the words of the result.
    pub(super) fn call_library(&mut self, callee: FuncId, args: &[Value]) -> Vec<Operand> {
        let target = &self.module.functions[callee];
        if target.name == ADDRESS_OF {
            return self.library_words(args);
        }
        let (fixed, further) = args.split_at(target.params.len());
        // A program's own function with `...` gets only those arguments as the library does.
        let is_library = target.is_declaration();
        self.pass_in_memory(further);
        let words = if is_library { self.library_words(fixed) } else { self.words_of_all(fixed) };
        let mut argument_count = self.pass_arguments(&words, is_library);
        if target.is_variadic {
            // Straight into its place, since `snprintf` leaves no other register free.
            let [low, high] = [0, 1].map(|word| Reg::Vgpr(argument_count as u8 + word).into());
            self.full_address_into([low, high], Imm(self.arrays.variadic_area as i32));
            argument_count += 2;
        }
        // In a virtual register, the address can be computed once for a whole loop.
        let address = is_library.then(|| {
            match self.plan.uses_sgprs && self.plan.loops.depth(self.out.block) > 0 {
                true => Reg::Virtual(self.out.function.new_virt_reg_of(RegClass::SGPR_PAIR)),
                false => Reg::JUMP_TARGET,
            }
        });
        let mut words = self.make_call(callee, address, argument_count);
        if is_library && self.module.types.is_pointer(target.result) {
            let offset = self.out.sub(words[0], Reg::DATA_BASE.halves()[0].into());
            words[0] = self.unless_null(words[0], [offset])[0];
        }
        words
    }

    fn library_words(&mut self, values: &[Value]) -> Vec<Operand> {
        let words = |&value: &Value| match self.module.types.is_pointer(self.type_of(value)) {
            true => self.for_library(value).into(),
            false => self.words_of_all(&[value]),
        };
        values.iter().flat_map(words).collect()
    }

    /// The arguments for `...` lie in memory, each aligned to 4 bytes.
    fn pass_in_memory(&mut self, args: &[Value]) {
        let start = self.arrays.variadic_area as i32;
        for (offset, word) in (0..).step_by(4).zip(self.library_words(args)) {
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
}
