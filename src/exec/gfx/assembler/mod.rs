//! Reads assembly text into a [`Program`]. It does the linker's work too.
//!
//! No machine code is produced, but every instruction has its true size, so that labels and
//! `s_getpc_b64` give the distances that they give on the hardware.

mod alu_operands;
mod directives;
mod dpp;
mod expression;
mod hints;
mod instruction;
mod link;
mod memory_operands;
mod operand;
mod pairs;

use rustc_hash::FxHashMap;

use super::memory::Section;
use super::program::{Program, TEXT_BASE};
use super::registers::Reg;
use crate::diagnostic::{Diagnostic, Result};
use crate::support::source::{Source, Span};

/// A value that depends on labels, which may not have been seen yet.
struct Fixup<'s> {
    expression: &'s str,
    /// The value of `.`, and the address of the word that is to be filled in.
    here: u64,
    place: u64,
    target: FixupTarget,
}

enum FixupTarget {
    Constant(usize),
    Branch(usize),
    /// A section, and a number of bytes.
    Data(usize, usize),
}

/// What the kernel descriptor says.
#[derive(Default)]
struct Descriptor<'s> {
    name: &'s str,
    fields: FxHashMap<&'s str, i64>,
    /// Until `.end_amdhsa_kernel`.
    is_open: bool,
}

struct Assembler<'s> {
    text: &'s str,
    program: Program,
    labels: FxHashMap<&'s str, u64>,
    fixups: Vec<Fixup<'s>>,
    /// Where each number that has been met is among the registers.
    constant_places: FxHashMap<u64, Reg>,
    /// An index into the program's sections. The first is the text.
    section: usize,
    source_line: u32,
    descriptor: Option<Descriptor<'s>>,
    /// The highest VGPR used, and where.
    highest_vgpr: (u32, &'s str),
    first_float_inst: Option<&'s str>,
}

pub(super) fn assemble(assembly: &Source) -> Result<Program> {
    if u32::try_from(assembly.text().len()).is_err() {
        return Err(Diagnostic::error("the assembly is larger than 4 GiB"));
    }
    let program = Program {
        code: Vec::new(),
        origins: Vec::new(),
        inst_at_word: Vec::new(),
        text_base: TEXT_BASE,
        entry: 0,
        constants: Vec::new(),
        shuffles: Vec::new(),
        sections: vec![Section::new(".text", TEXT_BASE)],
        imports: Vec::new(),
        is_buaa: false,
        scratch_size: 0,
        vgpr_count: 0,
        array_stack: None,
        shared_variables: Vec::new(),
        near_null: 0..0,
        assembly: assembly.clone(),
        source_name: String::new(),
    };
    let text = assembly.text();
    let mut assembler = Assembler {
        text,
        program,
        labels: FxHashMap::default(),
        fixups: Vec::new(),
        constant_places: FxHashMap::default(),
        section: 0,
        source_line: 0,
        descriptor: None,
        highest_vgpr: (0, &text[..0]),
        first_float_inst: None,
    };
    let mut lines = text.lines().map(without_comment);
    while let Some(line) = lines.next() {
        if line == ".amdgpu_metadata" {
            // It repeats the descriptor, for the launcher.
            lines.find(|&line| line == ".end_amdgpu_metadata");
        } else {
            assembler.statement(line)?;
        }
    }
    assembler.link()
}

fn without_comment(line: &str) -> &str {
    // A string may hold anything.
    let has_string = [".file", ".asci"].iter().any(|it| line.trim_start().starts_with(it));
    let search_from = if has_string { line.rfind('"').unwrap_or(0) } else { 0 };
    let rest = &line[search_from..];
    let end = [rest.find(';'), rest.find("//")].into_iter().flatten().min().unwrap_or(rest.len());
    line[..search_from + end].trim()
}

fn is_symbol_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$')
}

impl<'s> Assembler<'s> {
    fn statement(&mut self, mut line: &'s str) -> Result<()> {
        loop {
            let (word, rest) =
                line.split_at(line.find(|c| !is_symbol_char(c)).unwrap_or(line.len()));
            match rest.strip_prefix(':') {
                _ if line.is_empty() => return Ok(()),
                _ if word.is_empty() => {
                    return Err(self.error(line, "expected an instruction, a label or a directive"));
                }
                Some(rest) => {
                    self.define(word)?;
                    line = rest.trim_start();
                }
                None if word.starts_with('.') => return self.directive(word, rest.trim_start()),
                None => return self.instruction(line, word, rest.trim_start()),
            }
        }
    }

    fn define(&mut self, label: &'s str) -> Result<()> {
        match self.labels.insert(label, self.here()) {
            Some(_) => Err(self.error(label, format!("`{label}` is defined twice"))),
            None => Ok(()),
        }
    }

    fn here(&self) -> u64 {
        let section = &self.program.sections[self.section];
        section.base + section.size
    }

    /// Moves `bytes` on in the current section.
    fn advance(&mut self, bytes: u64, statement: &str) -> Result<()> {
        // The text has a table with an entry for each word.
        let limit = if self.section == 0 { 1 << 30 } else { 1 << 32 };
        let size = self.program.sections[self.section].size.saturating_add(bytes);
        if size > limit {
            return Err(
                self.error(statement, format!("this section grows beyond {} GiB", limit >> 30))
            );
        }
        self.program.sections[self.section].size = size;
        Ok(())
    }

    /// Where `part`, a slice of the text, is in it.
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    fn unknown_modifier(&self, word: &str) -> Diagnostic {
        self.error(word, format!("the simulator does not know the modifier `{word}` here"))
    }

    fn error(&self, part: &str, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::at(self.span(part), message)
    }
}
