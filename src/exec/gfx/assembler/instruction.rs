//! Decodes an instruction, and checks that the hardware could encode it.

use smallvec::SmallVec;

use super::operand::{self, Operand, is_inline};
use super::{Assembler, Fixup, FixupTarget, Origin};
use crate::diagnostic::Result;
use crate::exec::gfx::isa::{self, Encoding, Inst, Op, Syntax};
use crate::exec::gfx::registers::{FIRST_CONSTANT, NULL, Reg, SINK, V0, VCC, is_vgpr};
use crate::text::counted;

/// An instruction with no operands.
pub(super) fn blank(op: Op) -> Inst {
    Inst {
        op,
        dst: SINK,
        mask_dst: SINK,
        src: [NULL; 3],
        imm: 0,
        abs: 0,
        neg: 0,
        width: 1,
        is_last_use: false,
    }
}

impl<'s> Assembler<'s> {
    pub(super) fn instruction(
        &mut self,
        line: &'s str,
        mnemonic: &'s str,
        arguments: &'s str,
    ) -> Result<()> {
        let base =
            mnemonic.strip_suffix("_e32").or(mnemonic.strip_suffix("_e64")).unwrap_or(mnemonic);
        let Some(syntax) = isa::syntax(base) else {
            return Err(self.error(
                mnemonic,
                format!("the simulator does not know the instruction `{mnemonic}`"),
            ));
        };
        if self.section != 0 || !self.here().is_multiple_of(4) {
            return Err(
                self.error(line, "an instruction must be in `.text`, and aligned to 4 bytes")
            );
        }
        let mut inst = blank(syntax.op);
        let size = match syntax.encoding {
            Encoding::Memory => self.memory_operands(&mut inst, &syntax, arguments).map(|()| 12)?,
            _ if syntax.operands == "*" => 4,
            _ => self.alu_operands(&mut inst, &syntax, mnemonic, arguments)?,
        };
        let (address, text) = (self.here(), self.span(line));
        self.program.origins.push(Origin {
            address,
            encoding: syntax.encoding,
            text,
            source_line: self.source_line,
        });
        self.program.code.push(inst);
        self.advance(size, line)
    }

    /// Returns the instruction's size.
    fn alu_operands(
        &mut self,
        inst: &mut Inst,
        syntax: &Syntax,
        mnemonic: &'s str,
        arguments: &'s str,
    ) -> Result<u64> {
        let texts: SmallVec<[&str; 5]> = arguments.split_terminator(',').map(str::trim).collect();
        if texts.len() != syntax.operands.len() {
            return Err(self.error(
                mnemonic,
                format!("`{mnemonic}` takes {}", counted(syntax.operands.len(), "operand")),
            ));
        }
        inst.imm = syntax.detail;
        let mut sources: SmallVec<[Operand<'s>; 3]> = SmallVec::new();
        let mut masks_are_vcc = true;
        for (kind, mut text) in syntax.operands.bytes().zip(texts) {
            if kind == b'f' {
                self.first_float_inst.get_or_insert(mnemonic);
                text = strip_modifiers(text, inst, 1 << sources.len());
            }
            let operand = self.operand(text, kind)?;
            masks_are_vcc &= !b"Mm".contains(&kind) || operand == Operand::Regs(VCC, 1);
            match (kind, operand) {
                (b'V' | b'S' | b'P', Operand::Regs(reg, _)) => {
                    inst.dst = if reg == NULL { SINK } else { reg }
                }
                (b'M', Operand::Regs(reg, _)) => {
                    inst.mask_dst = if reg == NULL { SINK } else { reg }
                }
                (b'n', Operand::Constant(number)) => inst.imm = number as i32,
                (b'c', Operand::Constant(counts)) => inst.imm = (counts >> 8 & 63) as i32,
                (b't', _) => self.fix_later(text, 0, FixupTarget::Branch(self.program.code.len())),
                _ => sources.push(operand),
            }
        }

        let second_is_vgpr = sources
            .get(1)
            .is_none_or(|&source| matches!(source, Operand::Regs(reg, _) if is_vgpr(reg)));
        let fits_short = syntax.encoding == Encoding::Short
            && second_is_vgpr
            && masks_are_vcc
            && inst.abs | inst.neg == 0;
        if mnemonic.ends_with("_e32") && !fits_short {
            return Err(self.error(arguments, "these operands need the `_e64` encoding"));
        }
        let size = if syntax.encoding == Encoding::Sop || fits_short && !mnemonic.ends_with("_e64")
        {
            4
        } else {
            8
        };
        for (slot, &source) in inst.src.iter_mut().zip(&sources) {
            *slot = self.source(source, size);
        }
        self.literal_size(&sources, arguments).map(|literal| size + literal)
    }

    /// Reads an operand of the `kind` that [`Syntax`] describes.
    fn operand(&mut self, text: &'s str, kind: u8) -> Result<Operand<'s>> {
        let operand = operand::parse(text);
        let (fits, wanted) = match (kind, operand) {
            (b'V' | b'v', _) => {
                (matches!(operand, Some(Operand::Regs(reg, 1)) if is_vgpr(reg)), "a VGPR")
            }
            (b'P' | b'p', _) => {
                (matches!(operand, Some(Operand::Regs(..V0, 2))), "a pair of SGPRs")
            }
            (b'S' | b'M' | b'm', _) => (matches!(operand, Some(Operand::Regs(..V0, 1))), "an SGPR"),
            (b't', _) => (matches!(operand, Some(Operand::Symbolic(_))), "a label"),
            (b'n', _) => (matches!(operand, Some(Operand::Constant(..64))), "a number below 64"),
            (b'c', _) => (matches!(operand, Some(Operand::Constant(..0x10000))), "a 16-bit number"),
            (b's', Some(Operand::Regs(reg, count))) => {
                (count == 1 && !is_vgpr(reg), "an SGPR or a constant")
            }
            (_, Some(Operand::Regs(_, count))) => (count == 1, "a single register or a constant"),
            _ => (operand.is_some(), "a register or a 32-bit constant"),
        };
        let operand = operand
            .filter(|_| fits)
            .ok_or_else(|| self.error(text, format!("expected {wanted}")))?;
        self.note_vgprs(operand, text);
        Ok(operand)
    }

    fn note_vgprs(&mut self, operand: Operand<'s>, text: &'s str) {
        if let Operand::Regs(first @ V0.., count) = operand
            && first - V0 + count - 1 > self.highest_vgpr.0
        {
            self.highest_vgpr = (first - V0 + count - 1, text);
        }
    }

    /// Gives a constant its place among the registers.
    fn source(&mut self, operand: Operand<'s>, literal_offset: u64) -> Reg {
        let index = self.program.constants.len();
        match operand {
            Operand::Regs(reg, _) => return reg,
            Operand::Constant(bits) => self.program.constants.push(bits),
            Operand::Symbolic(expression) => {
                self.program.constants.push(0);
                self.fix_later(expression, literal_offset, FixupTarget::Constant(index));
            }
        }
        FIRST_CONSTANT + index as Reg
    }

    fn fix_later(&mut self, expression: &'s str, offset: u64, target: FixupTarget) {
        self.fixups.push(Fixup {
            expression,
            here: self.here(),
            place: self.here() + offset,
            target,
        });
    }

    fn literal_size(&self, sources: &[Operand<'s>], arguments: &str) -> Result<u64> {
        let mut literals = sources.iter().filter(|&&source| match source {
            Operand::Regs(..) => false,
            Operand::Constant(bits) => !is_inline(bits),
            Operand::Symbolic(_) => true,
        });
        match literals.next() {
            None => Ok(0),
            Some(first) if literals.all(|other| other == first) => Ok(4),
            Some(_) => Err(self.error(arguments, "an instruction has room for only one literal")),
        }
    }

    /// The sources are the vector address, the data of a store, and the scalar address. A global
    /// access without a scalar address has a 64-bit vector address.
    fn memory_operands(
        &mut self,
        inst: &mut Inst,
        syntax: &Syntax,
        arguments: &'s str,
    ) -> Result<()> {
        let texts: SmallVec<[&str; 3]> = arguments.split(',').map(str::trim).collect();
        let [first, second, last] = texts[..] else {
            return Err(self.error(arguments, "expected 3 operands"));
        };
        let mut words = last.split_whitespace();
        let scalar = words.next().unwrap_or(last);
        let is_load = matches!(inst.op, Op::GlobalLoad | Op::ScratchLoad);
        let is_global = matches!(inst.op, Op::GlobalLoad | Op::GlobalStore);
        let (data, vector) = if is_load { (first, second) } else { (second, first) };

        inst.width = syntax.detail as u8;
        let data = self.registers(data, true, inst.width.into())?;
        *(if is_load { &mut inst.dst } else { &mut inst.src[1] }) = data;
        if scalar != "off" {
            inst.src[2] = self.registers(scalar, false, if is_global { 2 } else { 1 })?;
        }
        if vector != "off" || is_global {
            inst.src[0] =
                self.registers(vector, true, if is_global && scalar == "off" { 2 } else { 1 })?;
        }
        for word in words {
            match word.split_once(':') {
                Some(("offset", offset)) => match self.number(offset)? {
                    offset @ -0x80_0000..0x80_0000 => inst.imm = offset as i32,
                    _ => return Err(self.error(word, "an offset has 24 bits")),
                },
                Some(("th", "TH_LOAD_LU")) if inst.op == Op::ScratchLoad => inst.is_last_use = true,
                _ => {
                    return Err(self.error(
                        word,
                        format!("the simulator does not know the modifier `{word}` here"),
                    ));
                }
            }
        }
        Ok(())
    }

    fn registers(&mut self, text: &'s str, are_vgprs: bool, count: u32) -> Result<Reg> {
        match operand::parse(text) {
            Some(operand @ Operand::Regs(first, found))
                if found == count && is_vgpr(first) == are_vgprs =>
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

/// Notes `-` and `|...|` around a register in the bit `source` of `inst`.
fn strip_modifiers<'s>(mut text: &'s str, inst: &mut Inst, source: u8) -> &'s str {
    if let Some(rest) = text.strip_prefix('-').filter(|rest| rest.starts_with(['v', 's', '|'])) {
        inst.neg |= source;
        text = rest;
    }
    if let Some(rest) = text.strip_prefix('|').and_then(|rest| rest.strip_suffix('|')) {
        inst.abs |= source;
        text = rest;
    }
    text
}
