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
    ".end_amdhsa_kernel",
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
    ".type",
];
const MAX_SECTIONS: usize = 64;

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
            ".zero" => self.advance(self.count(first)?, name)?,
            ".p2align" | ".p2alignl" => {
                let alignment = 1 << self.count(first)?.min(16);
                self.advance(self.here().next_multiple_of(alignment) - self.here(), name)?;
            }
            // Only as padding behind code, which must never be executed.
            ".fill" if self.section == 0 => {
                let size = list.nth(1).map_or(Ok(1), |size| self.count(size))?;
                self.advance(self.count(first)?.saturating_mul(size), name)?;
            }
            ".long" => {
                for expression in list {
                    if !self.here().is_multiple_of(4) {
                        return Err(
                            self.error(expression, "the simulator needs words to be aligned")
                        );
                    }
                    let (here, target) = (self.here(), FixupTarget::Data(self.section));
                    self.fixups.push(Fixup { expression, here, place: here, target });
                    self.advance(4, name)?;
                }
            }
            ".file" => self.program.source_name = unescape(arguments),
            ".loc" => {
                let line = arguments.split_whitespace().nth(1).unwrap_or(arguments);
                self.source_line = self.count(line)? as u32;
            }
            ".amdhsa_kernel" if self.descriptor.is_some() => {
                return Err(self.error(name, "the simulator runs files with one kernel"));
            }
            ".amdhsa_kernel" => {
                self.descriptor = Some(Descriptor { name: arguments, ..Descriptor::default() })
            }
            _ if name.starts_with(".amdhsa_") => {
                // LLVM works some out from `.set` symbols, which the simulator does not follow.
                let value =
                    if arguments.contains(['_', '(']) { i64::MAX } else { self.number(arguments)? };
                self.descriptor
                    .iter_mut()
                    .for_each(|descriptor| _ = descriptor.fields.insert(name, value));
            }
            _ => {
                return Err(
                    self.error(name, format!("the simulator does not know the directive `{name}`"))
                );
            }
        }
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

/// The quoted string in `arguments`, with its octal escapes undone.
fn unescape(arguments: &str) -> String {
    let quoted =
        arguments.split_once('"').map_or("", |(_, rest)| rest.strip_suffix('"').unwrap_or(rest));
    let mut parts = quoted.split('\\');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(part[3..].bytes())),
            None => bytes.extend(part.bytes()),
        }
    }
    String::from_utf8_lossy(&bytes).replace(char::is_control, "?")
}
