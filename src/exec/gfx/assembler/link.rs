//! The last step: fills in what depended on labels, and checks the code against its descriptor.

use super::expression::{Problem, Relocation, evaluate};
use super::{Assembler, Fixup, FixupTarget};
use crate::diagnostic::{Diagnostic, Result};
use crate::dialect::{Dialect, Rule};
use crate::exec::gfx::isa::{Encoding, Inst, Op};
use crate::exec::gfx::program::{Import, LIBRARY_BASE, Origin, Program, TEXT_BASE};
use crate::exec::gfx::registers::VGPR_COUNT;
use crate::exec::library::Native;
use crate::runtime::{ARRAY_STACK_SYMBOL, DATA_SYMBOL, EXIT_SYMBOL, TOLERATED_BYTES, libc};

const MAX_SCRATCH: i64 = 2_097_144;
const KEEP_DENORMALS: i64 = 3;

impl<'s> Assembler<'s> {
    pub(super) fn link(mut self) -> Result<Program> {
        let text_size = self.program.sections[0].size;
        self.program.inst_at_word = vec![None; text_size as usize / 4];
        for (index, origin) in self.program.origins.iter().enumerate().rev() {
            self.program.inst_at_word[(origin.address - TEXT_BASE) as usize / 4] =
                Some(index as u32);
        }
        for fixup in std::mem::take(&mut self.fixups) {
            self.apply(&fixup)?;
        }
        self.read_descriptor()?;

        let program = &mut self.program;
        program.array_stack = self.labels.get(ARRAY_STACK_SYMBOL).and_then(|&start| {
            let section = program.sections.iter().find(|section| section.contains(start))?;
            Some(start - section.base..section.size)
        });
        if let Some(&null) = self.labels.get(DATA_SYMBOL) {
            let others = self.labels.iter().filter(|(name, _)| **name != DATA_SYMBOL);
            let first =
                others.map(|(_, &address)| address).filter(|&address| address >= null).min();
            program.near_null = null..first.map_or(null, |first| first - TOLERATED_BYTES);
        }
        let shared =
            |(name, &address): (&&str, &u64)| Some((libc::shared_variable(name)?, address));
        program.shared_variables = self.labels.iter().filter_map(shared).collect();
        let last = program.origins[program.origins.len() - 1];
        program.origins.push(Origin {
            address: TEXT_BASE + text_size,
            encoding: Encoding::Sop,
            ..last
        });
        program.code.push(Inst::blank(Op::EndOfCode));
        Ok(self.program)
    }

    fn apply(&mut self, fixup: &Fixup<'s>) -> Result<()> {
        let result = evaluate(fixup.expression, &mut |name| match name {
            "." => Some(fixup.here),
            _ => self.labels.get(name).copied().or_else(|| self.import(name)),
        });
        let (value, relocation) = result.map_err(|problem| match problem {
            Problem::Malformed => {
                self.error(fixup.expression, "the simulator cannot read this expression")
            }
            Problem::Undefined(name) => self.error(name, format!("`{name}` is not defined")),
        })?;
        let distance = value.wrapping_sub(fixup.place as i64);
        let bits = match relocation {
            None => value,
            Some(Relocation::Low) => distance,
            Some(Relocation::High) => distance >> 32,
        };
        match fixup.target {
            FixupTarget::Constant(index) => self.program.constants[index] = bits as u32,
            FixupTarget::Data(section, size) => self.program.sections[section]
                .initialize_bytes(fixup.place, &bits.to_le_bytes()[..size]),
            FixupTarget::Branch(index) => {
                let target = self.program.inst_at(value as u64);
                let target = target.ok_or_else(|| {
                    self.error(fixup.expression, "there is no instruction at this label")
                })?;
                // The field counts words from the next instruction.
                if i16::try_from(distance / 4 - 1).is_err() {
                    return Err(self
                        .error(fixup.expression, "this target is beyond a branch's 16-bit range"));
                }
                self.program.code[index].imm = target as i32;
            }
        }
        Ok(())
    }

    /// Gives a function of the library its address.
    fn import(&mut self, name: &'s str) -> Option<u64> {
        let native = Native::named(name).map(Import::Native);
        self.program.is_buaa |= crate::runtime::library_for(Dialect::default(), [name].into_iter())
            .follows(Rule::GetintTakesNewline);
        let address = LIBRARY_BASE + 4 * self.program.imports.len() as u64;
        self.program.imports.push(native.or((name == EXIT_SYMBOL).then_some(Import::Exit))?);
        self.labels.insert(name, address);
        Some(address)
    }

    fn read_descriptor(&mut self) -> Result<()> {
        let Some(descriptor) = self.descriptor.take() else {
            return Err(Diagnostic::error("the file has no kernel: there is no `.amdhsa_kernel`"));
        };
        if descriptor.is_open {
            return Err(self.error(descriptor.name, "this descriptor lacks `.end_amdhsa_kernel`"));
        }
        let field = |name| descriptor.fields.get(name).copied().unwrap_or(0);
        let entry =
            self.labels.get(descriptor.name).and_then(|&address| self.program.inst_at(address));
        self.program.entry =
            entry.ok_or_else(|| self.error(descriptor.name, "this kernel has no code"))?;

        let (vgpr, place) = self.highest_vgpr;
        if !place.is_empty() && i64::from(vgpr) >= field(".amdhsa_next_free_vgpr") {
            return Err(self.error(place, format!("v{vgpr} is beyond `.amdhsa_next_free_vgpr`")));
        }
        self.program.vgpr_count =
            field(".amdhsa_next_free_vgpr").clamp(0, VGPR_COUNT.into()) as u32;
        if let Some(inst) = self
            .first_float_inst
            .filter(|_| field(".amdhsa_float_denorm_mode_32") != KEEP_DENORMALS)
        {
            return Err(self.error(
                inst,
                "the simulator has float arithmetic only with `.amdhsa_float_denorm_mode_32 3`",
            ));
        }
        // With a stack of unknown size it is for the launcher to add to the frames that are known.
        let is_dynamic = field(".amdhsa_uses_dynamic_stack") == 1;
        let scratch_size =
            if is_dynamic { MAX_SCRATCH } else { field(".amdhsa_private_segment_fixed_size") }
                * (field(".amdhsa_enable_private_segment") & 1);
        if !(0..=MAX_SCRATCH).contains(&scratch_size) {
            return Err(self.error(
                descriptor.name,
                format!("a kernel can have at most {MAX_SCRATCH} bytes of scratch"),
            ));
        }
        self.program.scratch_size = scratch_size as u32;
        Ok(())
    }
}
