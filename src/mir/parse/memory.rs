//! Memory operands: `("amdgpu-last-use" load (s32) from %stack.0, addrspace 5)`.

use super::Parser;
use super::piece::{Piece, is_name_char};
use crate::diagnostic::Result;
use crate::mir::print::LAST_USE_FLAG;
use crate::mir::verbatim::MemoryText;
use crate::mir::{Inst, MemOperand, Opcode, Place};
use crate::runtime::ARRAY_STACK_SYMBOL;

/// The flags that LLVM prints before the last-use flag.
const EARLIER_FLAGS: &[&str] =
    &["volatile", "non-temporal", "dereferenceable", "invariant", "\"amdgpu-noclobber\""];

impl<'a> Parser<'a> {
    /// Gives `inst` the first operand. Returns the text of all, unless toyc would print the same.
    pub(super) fn memory_operands(
        &mut self,
        all: Piece<'a>,
        inst: &mut Inst,
    ) -> Result<Option<MemoryText>> {
        let first = all.items().next().unwrap_or(all);
        for operand in all.items().chain([first]) {
            let is_access = ["load", "store"].iter().any(|word| operand.text.contains(word));
            if !(is_access
                && operand.text.starts_with('(')
                && operand.text.ends_with(')')
                && operand.is_balanced())
            {
                return Err(operand.expected("a memory operand such as `(load (s32))`"));
            }
        }
        for other in all.items().skip(1).filter_map(pointer) {
            if let Some(slot) = self.frame_reference(other)? {
                self.function.frame[slot].escapes = true;
            }
        }

        let mark = first.text.find(LAST_USE_FLAG);
        let (before_mark, rest) = all.split_at(mark.unwrap_or_else(|| place_for_mark(first)));
        let rest = rest.strip_prefix(LAST_USE_FLAG).unwrap_or(rest);
        let pointer = pointer(first).filter(|pointer| pointer.start >= rest.start);
        let place =
            pointer.map_or(Ok(Place::Data), |pointer| self.place(pointer, first, inst.opcode))?;
        let memory = MemOperand { place, is_last_use: mark.is_some() };
        inst.memory = Some(memory);
        if self.printer().memory(memory, inst.opcode).to_string() == all.text {
            return Ok(None);
        }

        let (before_slot, rest) = match (place, pointer) {
            (Place::Frame(_), Some(slot)) => {
                let (before, from_slot) = rest.text.split_at(slot.start - rest.start);
                (before, &from_slot[slot.text.len()..])
            }
            _ => ("", rest.text),
        };
        let [before_mark, before_slot, rest] =
            [before_mark.text, before_slot, rest].map(String::from);
        Ok(Some(MemoryText { before_mark, before_slot, rest }))
    }

    fn place(&self, pointer: Piece<'a>, operand: Piece<'a>, opcode: Opcode) -> Result<Place> {
        if let Some(slot) = self.frame_reference(pointer)? {
            return Ok(Place::Frame(slot));
        }
        let (_, after) = operand.split_at(pointer.start + pointer.text.len() - operand.start);
        let digits =
            after.strip_prefix(" + ").map(|rest| rest.split_while(|c| c.is_ascii_digit()).0);
        let offset = |limit, what| {
            let Some(digits) = digits else { return Ok(0) };
            digits
                .text
                .parse()
                .ok()
                .filter(|&offset| offset < limit)
                .ok_or_else(|| digits.expected(what))
        };
        if pointer.text == "stack" && opcode == Opcode::SCRATCH_STORE_DWORD_SADDR {
            return offset(1 << 22, "an offset in scratch").map(Place::OutgoingArgument);
        }
        if pointer.text.strip_prefix('@') == Some(ARRAY_STACK_SYMBOL) {
            return offset(u32::MAX, "an offset in the array stack").map(Place::Array);
        }
        let global = pointer.text.strip_prefix('@').and_then(|name| self.symbols.globals.get(name));
        Ok(global.map_or(Place::Data, |&id| Place::Global(id)))
    }
}

/// The name after `from`, `into` or `on`.
fn pointer(operand: Piece<'_>) -> Option<Piece<'_>> {
    let (_, inside) = operand.split_at(1);
    let (_, rest) = inside.split_at(inside.find_outside(&[" from ", " into ", " on "])? + 1);
    Some(rest.first_word().1.split_while(|c| is_name_char(c) || "%@.".contains(c)).0)
}

fn place_for_mark(operand: Piece<'_>) -> usize {
    let (_, mut rest) = operand.split_at(1);
    while EARLIER_FLAGS.contains(&rest.first_word().0.text) {
        rest = rest.first_word().1;
    }
    rest.start - operand.start
}
