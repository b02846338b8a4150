//! Decodes the operands of loads and stores.

use smallvec::SmallVec;

use super::Assembler;
use super::operand::{self, Operand};
use crate::diagnostic::Result;
use crate::exec::gfx::isa::{Inst, Op};
use crate::exec::gfx::registers::{M0, NULL, Reg, VCC, is_vgpr};
use crate::support::text::counted;

impl<'s> Assembler<'s> {
    /// The sources are the vector address, the data of a store, and the scalar address. A global
    /// access without a scalar address has a 64-bit vector address.
    pub(super) fn memory_operands(
        &mut self,
        inst: &mut Inst,
        is_flat: bool,
        arguments: &'s str,
    ) -> Result<()> {
        let texts: SmallVec<[&str; 3]> = arguments.split(',').map(str::trim).collect();
        let mut words = texts.last().copied().unwrap_or_default().split_whitespace();
        let last = words.next().unwrap_or(arguments);
        let (first, second, scalar) = match (&texts[..], is_flat) {
            (&[first, _], true) => (first, last, "off"),
            (&[first, second, _], false) => (first, second, last),
            _ => {
                return Err(
                    self.error(arguments, format!("expected {} operands", 3 - u8::from(is_flat)))
                );
            }
        };
        if inst.op == Op::ScalarLoad {
            inst.dst = self.registers(first, false, inst.width.into())?;
            inst.src[2] = self.registers(second, false, 2)?;
            if self.number(scalar).is_ok() {
                inst.imm = self.offset(scalar)?;
                return words.next().map_or(Ok(()), |word| Err(self.unknown_modifier(word)));
            }
            inst.src[0] = match scalar {
                "m0" => M0,
                "null" => NULL,
                _ => self.registers(scalar, false, 1)?,
            };
            return self.modifiers(inst, words);
        }
        let is_load = matches!(inst.op, Op::GlobalLoad | Op::ScratchLoad);
        let is_global = matches!(inst.op, Op::GlobalLoad | Op::GlobalStore);
        let (data, vector) = if is_load { (first, second) } else { (second, first) };

        let data = self.registers(data, true, inst.width.into())?;
        *(if is_load { &mut inst.dst } else { &mut inst.src[1] }) = data;
        if scalar != "off" {
            inst.src[2] = self.registers(scalar, false, if is_global { 2 } else { 1 })?;
        }
        if vector != "off" || is_global {
            inst.src[0] =
                self.registers(vector, true, if is_global && scalar == "off" { 2 } else { 1 })?;
        }
        self.modifiers(inst, words)
    }

    /// The assembler takes each once, and in this order.
    fn modifiers(&self, inst: &mut Inst, words: impl Iterator<Item = &'s str>) -> Result<()> {
        let mut words = words.peekable();
        if let Some(word) = words.next_if(|word| word.starts_with("offset:")) {
            inst.imm = self.offset(&word["offset:".len()..])?;
        }
        inst.is_last_use =
            inst.op == Op::ScratchLoad && words.next_if_eq(&"th:TH_LOAD_LU").is_some();
        // What a `volatile` access asks for: with one wave, every scope sees the same memory.
        words.next_if(|&word| word == "scope:SCOPE_SYS" && !inst.is_last_use);
        words.next().map_or(Ok(()), |word| Err(self.unknown_modifier(word)))
    }

    fn offset(&self, text: &str) -> Result<i32> {
        match self.number(text)? {
            offset @ -0x80_0000..0x80_0000 => Ok(offset as i32),
            _ => Err(self.error(text, "an offset has 24 bits")),
        }
    }

    fn registers(&mut self, text: &'s str, are_vgprs: bool, count: u32) -> Result<Reg> {
        match operand::parse(text) {
            Some(operand @ Operand::Regs(first, found))
                if found == count && if are_vgprs { is_vgpr(first) } else { first <= VCC + 1 } =>
            {
                self.note_vgprs(operand, text);
                Ok(first)
            }
            _ => Err(self.error(
                text,
                format!(
                    "expected {}",
                    counted(count as usize, if are_vgprs { "VGPR" } else { "SGPR" })
                ),
            )),
        }
    }
}
