//! An assembly file, decoded and linked.

use std::ops::Range;

use super::isa::{Encoding, Inst, Op};
use super::memory::Section;
use super::shuffle::Shuffle;
use crate::exec::library::Native;
use crate::support::source::{Source, Span};

/// The sections lie this far apart. Each starts just below a multiple of 2^32, so that address
/// arithmetic which drops a carry goes wrong at once.
pub(super) const SECTION_STRIDE: u64 = 1 << 34;
pub(super) const TEXT_BASE: u64 = 0x7000_ffff_ff00;
/// Each of [`Program::imports`] has an address, from here up.
pub(super) const LIBRARY_BASE: u64 = TEXT_BASE - SECTION_STRIDE;

pub(super) struct Program {
    pub code: Vec<Inst>,
    /// For each instruction.
    pub origins: Vec<Origin>,
    /// For each word of the text section, the instruction that starts there, if one does.
    pub inst_at_word: Vec<Option<u32>>,
    pub text_base: u64,
    pub entry: usize,
    pub constants: Vec<u32>,
    pub shuffles: Vec<Shuffle>,
    pub sections: Vec<Section>,
    pub imports: Vec<Import>,
    pub is_buaa: bool,
    pub scratch_size: u32,
    pub vgpr_count: u32,
    /// The offsets in its section at which the stack of local arrays starts and ends.
    pub array_stack: Option<Range<u64>>,
    /// The names and addresses of the variables that the program shares with the library.
    pub shared_variables: Vec<(&'static str, u64)>,
    /// The addresses that a null pointer leads to.
    pub near_null: Range<u64>,
    pub assembly: Source,
    pub source_name: String,
}

#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub address: u64,
    pub encoding: Encoding,
    pub text: Span,
    /// From `.loc`; 0 if there is none.
    pub source_line: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Import {
    Exit,
    Native(Native),
}

impl Program {
    /// The index of the instruction at `address`.
    pub fn inst_at(&self, address: u64) -> Option<usize> {
        let offset =
            address.checked_sub(self.text_base).filter(|offset| offset.is_multiple_of(4))?;
        Some((*self.inst_at_word.get(usize::try_from(offset / 4).ok()?)?)? as usize)
    }

    pub fn import_at(&self, address: u64) -> Option<Import> {
        let offset = address.wrapping_sub(LIBRARY_BASE);
        self.imports.get((offset / 4) as usize).filter(|_| offset.is_multiple_of(4)).copied()
    }

    pub fn works_lane_by_lane(&self, pc: usize) -> bool {
        self.origins[pc].encoding != Encoding::Sop && self.code[pc].op != Op::ScalarLoad
    }

    /// The text of the instruction at `pc`, and its line in the assembly.
    pub fn instruction(&self, pc: usize) -> (&str, u32) {
        let span = self.origins[pc].text;
        (&self.assembly.text()[span.range()], self.assembly.line_number(span))
    }
}
