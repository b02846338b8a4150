//! One instruction: `defs = flags OPCODE operands, annotations :: memory operands`.

use smallvec::SmallVec;

use super::Parser;
use super::piece::Piece;
use crate::diagnostic::Result;
use crate::mir::print::own_def_count;
use crate::mir::verbatim::{BundlePart, InstText};
use crate::mir::{Inst, Opcode, Operand, Place, RegFlags};

const ANNOTATIONS: &[&str] = &[
    "cfi-type",
    "deactivation-symbol",
    "debug-instr-number",
    "debug-location",
    "heap-alloc-marker",
    "mmra",
    "pcsections",
    "post-instr-symbol",
    "pre-instr-symbol",
];

impl<'a> Parser<'a> {
    pub(super) fn instruction(
        &mut self,
        line: Piece<'a>,
        bundle: Option<BundlePart>,
    ) -> Result<Inst> {
        let (code, memory) =
            line.cut("::").map_or((line, None), |(code, memory)| (code, Some(memory)));
        let (defs, code) = code.cut("=").unwrap_or(code.split_at(0));
        let (flags, name, rest) = split_at_opcode(code)?;
        let opcode = Opcode::named(name.text);
        let mut inst = Inst {
            opcode,
            operands: SmallVec::new(),
            memory: None,
            span: line.span(),
            origins: Default::default(),
            text: None,
        };
        let mut text = InstText { flags: flags.text.into(), bundle, ..InstText::default() };

        for def in defs.items() {
            self.operand(def, RegFlags::DEF, &mut inst, &mut text)?;
            text.def_count += 1;
        }
        for item in rest.items() {
            if ANNOTATIONS.contains(&item.first_word().0.text) {
                text.annotations.push(item.text.into());
            } else {
                self.operand(item, RegFlags::empty(), &mut inst, &mut text)?;
            }
        }
        if let Some(memory) = memory {
            text.memory = self.memory_operands(memory, &mut inst)?;
        }

        if opcode == Opcode::UNKNOWN || text != own_text(opcode) {
            inst.text = Some(Box::new(InstText { opcode: name.text.into(), ..text }));
        }
        self.note_escapes(&inst);
        Ok(inst)
    }

    /// A frame object escapes where it is named by anything but a load or store within its bounds.
    fn note_escapes(&mut self, inst: &Inst) {
        if inst.is_debug() || inst.name() == "BUNDLE" {
            return;
        }
        let frame = &mut self.function.frame;
        let accessed = inst.slot_access().filter(|access| {
            let end = i64::from(access.offset) + i64::from(access.bytes);
            access.offset >= 0 && end <= frame[access.slot].size.into()
        });
        for (index, &operand) in inst.operands.iter().enumerate() {
            if let Operand::Frame(slot) = operand {
                frame[slot].escapes |= accessed.is_none() || index != 1;
            }
        }
        if let Some(Place::Frame(slot)) = inst.memory.map(|memory| memory.place) {
            frame[slot].escapes |= accessed.is_none_or(|access| access.slot != slot);
        }
    }
}

/// What toyc prints for an instruction that has no text.
fn own_text(opcode: Opcode) -> InstText {
    InstText { def_count: own_def_count(opcode), ..InstText::default() }
}

pub(super) fn text_of(inst: &mut Inst) -> &mut InstText {
    inst.text.get_or_insert_with(|| Box::new(own_text(inst.opcode)))
}

/// Flags such as `nsw` are in lower case. Every opcode has a capital.
fn split_at_opcode(code: Piece<'_>) -> Result<(Piece<'_>, Piece<'_>, Piece<'_>)> {
    let mut rest = code;
    loop {
        let (word, after) = rest.first_word();
        let is_flag = word.text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        if is_flag
            && !after.is_empty()
            && !RegFlags::KEYWORDS.iter().any(|(name, _)| *name == word.text)
        {
            rest = after;
        } else if word.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && word.text.bytes().any(|byte| byte.is_ascii_uppercase())
        {
            return Ok((code.split_at(word.start - code.start).0, word, after));
        } else {
            return Err(code.first_word().0.expected("an opcode such as `V_MOV_B32_e32`"));
        }
    }
}
