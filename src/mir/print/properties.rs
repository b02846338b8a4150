//! The YAML keys that come before a function's body.

use std::fmt::{self, Display, Formatter, from_fn};

use super::FunctionPrinter;
use crate::mir::verbatim::{NOT_SSA, Property};
use crate::mir::{FrameIndex, FrameRole};
use crate::support::id::EntityRef;

/// The end of `machineFunctionInfo`. GFX12 has no use for the last, a descriptor. Naming it makes
/// LLVM, too, treat those registers as reserved.
pub(crate) const FIXED_REGISTERS: &str = "  stackPtrOffsetReg: '$sgpr32'\n  frameOffsetReg: '$sgpr33'\n  \
    scratchRSrcReg: '$sgpr36_sgpr37_sgpr38_sgpr39'\n";

impl FunctionPrinter<'_> {
    pub fn properties(self) -> impl Display {
        from_fn(move |f| match &self.function.text.properties[..] {
            [] => self.write_own_properties(f),
            properties => self.write_properties_as_read(f, properties),
        })
    }

    fn write_own_properties(self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "name: '{}'\ntracksRegLiveness: true", self.function.name)?;
        f.write_str(if self.function.has_left_ssa { NOT_SSA } else { "" })?;
        self.write_frame_info(f)?;
        self.write_objects(f, true, "")?;
        self.write_objects(f, false, "")?;
        writeln!(f, "machineFunctionInfo:")?;
        if self.function.is_kernel {
            writeln!(f, "  isEntryFunction: true")?;
        }
        f.write_str(FIXED_REGISTERS)
    }

    fn write_properties_as_read(self, f: &mut Formatter<'_>, all: &[Property]) -> fmt::Result {
        let size = self.function.frame_size;
        all.iter().try_for_each(|property| match property {
            Property::Other(text) | Property::AboutVirtualRegisters(text) => f.write_str(text),
            Property::FrameInfo(before, Some(after)) => write!(f, "{before}{size}{after}"),
            Property::FrameInfo(text, None) if size == 0 => f.write_str(text),
            Property::FrameInfo(..) => self.write_frame_info(f),
            Property::Objects { are_fixed, when_empty } => {
                self.write_objects(f, *are_fixed, when_empty)
            }
        })
    }

    fn write_frame_info(self, f: &mut Formatter<'_>) -> fmt::Result {
        let has_calls = self.function.insts().any(|inst| inst.opcode.is_call());
        writeln!(
            f,
            "frameInfo: {{ stackSize: {}, hasCalls: {has_calls} }}",
            self.function.frame_size
        )
    }

    fn write_objects(
        self,
        f: &mut Formatter<'_>,
        are_fixed: bool,
        when_empty: &str,
    ) -> fmt::Result {
        let frame = &self.function.frame;
        let belongs = |&slot: &FrameIndex| (frame[slot].role == FrameRole::Argument) == are_fixed;
        let mut slots = frame.keys().filter(belongs).peekable();
        if slots.peek().is_none() {
            return f.write_str(when_empty);
        }
        writeln!(f, "{}:", if are_fixed { "fixedStack" } else { "stack" })?;
        slots.try_for_each(|slot| match &frame[slot].text {
            Some(text) => writeln!(f, "{}", text.entry),
            None => self.write_object(f, slot),
        })
    }

    fn write_object(self, f: &mut Formatter<'_>, slot: FrameIndex) -> fmt::Result {
        let object = &self.function.frame[slot];
        let ty = if object.role == FrameRole::SpillSlot { "spill-slot" } else { "default" };
        write!(f, "  - {{ id: {}, type: {ty}, size: {}, alignment: 4", slot.index(), object.size)?;
        if let Some(offset) = object.offset {
            write!(f, ", offset: {offset}")?;
        }
        if let FrameRole::SavedRegister(reg) = object.role {
            write!(f, ", callee-saved-register: '{}'", self.operand(reg.into()))?;
        }
        writeln!(f, " }}")
    }
}
