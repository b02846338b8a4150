//! Directives: sections, data, line numbers and the kernel descriptor.

use super::expression::evaluate;
use super::{Assembler, Descriptor, Fixup, FixupTarget};
use crate::diagnostic::Result;
use crate::exec::gfx::memory::Section;
use crate::exec::gfx::program::{SECTION_STRIDE, TEXT_BASE};

/// These matter only to a real assembler or linker.
const IGNORED: &[&str] = &[
    ".amdgcn_target",
    ".amdhsa_code_object_version",
    ".globl",
    ".global",
    ".hidden",
    ".ident",
    ".local",
    ".protected",
    ".set",
    ".addrsig",
    ".addrsig_sym",
    ".size",
];
/// What may follow `.amdhsa_` in a kernel's descriptor on gfx1200.
const DESCRIPTOR_FIELDS: &str = "group_segment_fixed_size private_segment_fixed_size kernarg_size \
    user_sgpr_count user_sgpr_dispatch_ptr user_sgpr_queue_ptr user_sgpr_kernarg_segment_ptr \
    user_sgpr_dispatch_id user_sgpr_private_segment_size wavefront_size32 uses_dynamic_stack \
    enable_private_segment system_sgpr_workgroup_id_x system_sgpr_workgroup_id_y \
    system_sgpr_workgroup_id_z system_sgpr_workgroup_info system_vgpr_workitem_id next_free_vgpr \
    next_free_sgpr reserve_vcc float_round_mode_32 float_round_mode_16_64 float_denorm_mode_32 \
    float_denorm_mode_16_64 fp16_overflow workgroup_processor_mode memory_ordered forward_progress \
    inst_pref_size round_robin_scheduling exception_fp_ieee_invalid_op exception_fp_denorm_src \
    exception_fp_ieee_div_zero exception_fp_ieee_overflow exception_fp_ieee_underflow \
    exception_fp_ieee_inexact exception_int_div_zero";
const REQUIRED_FIELDS: [&str; 2] = [".amdhsa_next_free_vgpr", ".amdhsa_next_free_sgpr"];
const MAX_SECTIONS: usize = 64;
const MAX_FILLED: u64 = 1 << 24;

impl<'s> Assembler<'s> {
    pub(super) fn directive(&mut self, name: &'s str, arguments: &'s str) -> Result<()> {
        let mut list = arguments.split(',').map(str::trim);
        let first = list.clone().next().unwrap_or(arguments);
        match name {
            _ if IGNORED.contains(&name) => {}
            ".text" | ".data" | ".bss" | ".rodata" => self.switch_section(name)?,
            ".section" => self.switch_section(first)?,
            ".comm" => {
                let (section, size) = (self.section, self.count(list.nth(1).unwrap_or(arguments))?);
                self.switch_section(".bss")?;
                self.advance(self.here().next_multiple_of(16) - self.here(), name)?;
                self.define(first)?;
                self.advance(size, name)?;
                self.section = section;
            }
            ".zero" | ".space" => {
                let (start, len) = (self.here(), self.count(first)?);
                self.advance(len, name)?;
                if let Some(fill) = list.nth(1) {
                    let byte = [self.number(fill)? as u8];
                    let section = &mut self.program.sections[self.section];
                    (start..start + len.min(MAX_FILLED))
                        .for_each(|at| section.initialize_bytes(at, &byte));
                    if len > MAX_FILLED {
                        return Err(
                            self.error(first, "the simulator fills at most 16 MiB in this way")
                        );
                    }
                }
            }
            ".p2align" | ".p2alignl" => {
                let alignment = 1 << self.count(first)?.min(16);
                self.advance(self.here().next_multiple_of(alignment) - self.here(), name)?;
            }
            // Only as padding behind code, which must never be executed.
            ".fill" if self.section == 0 => {
                let size = list.nth(1).map_or(Ok(1), |size| self.count(size))?;
                self.advance(self.count(first)?.saturating_mul(size), name)?;
            }
            ".byte" | ".short" | ".long" | ".quad" => {
                let sizes = [(".byte", 1), (".short", 2), (".long", 4)];
                let size = sizes.iter().find(|it| it.0 == name).map_or(8, |it| it.1);
                for expression in list {
                    let (here, target) = (self.here(), FixupTarget::Data(self.section, size));
                    self.fixups.push(Fixup { expression, here, place: here, target });
                    self.advance(size as u64, name)?;
                }
            }
            ".ascii" | ".asciz" => {
                let (start, bytes) = (self.here(), unescape(arguments));
                self.advance(bytes.len() as u64 + u64::from(name == ".asciz"), name)?;
                self.program.sections[self.section].initialize_bytes(start, &bytes);
            }
            // A function's lines do not run on into the next one, which may have none.
            ".type" => self.source_line = 0,
            ".file" => {
                let name = String::from_utf8_lossy(&unescape(arguments)).into_owned();
                self.program.source_name = name.replace(char::is_control, "?");
            }
            ".loc" => {
                let line = arguments.split_whitespace().nth(1).unwrap_or(arguments);
                self.source_line = self.count(line)? as u32;
            }
            ".amdhsa_kernel" if self.descriptor.is_some() => {
                return Err(self.error(name, "the simulator runs files with one kernel"));
            }
            ".amdhsa_kernel" => {
                self.descriptor =
                    Some(Descriptor { name: arguments, is_open: true, ..Descriptor::default() })
            }
            _ if name.starts_with(".amdhsa_") || name == ".end_amdhsa_kernel" => {
                self.descriptor_field(name, arguments)?
            }
            _ => {
                return Err(
                    self.error(name, format!("the simulator does not know the directive `{name}`"))
                );
            }
        }
        Ok(())
    }

    fn descriptor_field(&mut self, name: &'s str, arguments: &'s str) -> Result<()> {
        let Some(mut descriptor) = self.descriptor.take().filter(|descriptor| descriptor.is_open)
        else {
            return Err(self.error(name, "this must follow an `.amdhsa_kernel`"));
        };
        if let Some(field) = name.strip_prefix(".amdhsa_") {
            // LLVM works some out from `.set` symbols, which the simulator does not follow.
            let value =
                if arguments.contains(['_', '(']) { i64::MAX } else { self.number(arguments)? };
            if !DESCRIPTOR_FIELDS.split(' ').any(|known| known == field) {
                return Err(self.error(name, "a kernel's descriptor has no such field"));
            } else if descriptor.fields.insert(name, value).is_some() {
                return Err(self.error(name, "this field is given twice"));
            }
        } else if let Some(missing) =
            REQUIRED_FIELDS.iter().find(|field| !descriptor.fields.contains_key(*field))
        {
            return Err(self.error(name, format!("the descriptor lacks `{missing}`")));
        } else {
            descriptor.is_open = false;
        }
        self.descriptor = Some(descriptor);
        Ok(())
    }

    fn switch_section(&mut self, name: &str) -> Result<()> {
        let sections = &mut self.program.sections;
        self.section =
            sections.iter().position(|section| section.name == name).unwrap_or(sections.len());
        if self.section == MAX_SECTIONS {
            return Err(self.error(name, "there are too many sections"));
        }
        if self.section == sections.len() {
            sections.push(Section::new(name, TEXT_BASE + SECTION_STRIDE * self.section as u64));
        }
        Ok(())
    }

    /// The value of an expression without labels.
    pub(super) fn number(&self, text: &str) -> Result<i64> {
        evaluate(text, &mut |_| None)
            .map(|(value, _)| value)
            .map_err(|_| self.error(text, "expected a number"))
    }

    fn count(&self, text: &str) -> Result<u64> {
        u64::try_from(self.number(text)?).map_err(|_| self.error(text, "this cannot be negative"))
    }
}

/// The quoted string in `arguments`, with its escapes undone.
fn unescape(arguments: &str) -> Vec<u8> {
    let mut rest =
        arguments.split_once('"').map_or("", |(_, rest)| rest.strip_suffix('"').unwrap_or(rest));
    let mut bytes = Vec::new();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let octal = escaped.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        let letter = escaped.bytes().next().filter(u8::is_ascii);
        bytes.extend(octal.or(letter.map(|letter| match letter {
            b'b' => 8,
            b't' => b'\t',
            b'n' => b'\n',
            b'f' => 12,
            b'r' => b'\r',
            other => other,
        })));
        rest = &escaped[if octal.is_some() { 3 } else { letter.is_some().into() }..];
    }
    bytes.extend(rest.bytes());
    bytes
}
