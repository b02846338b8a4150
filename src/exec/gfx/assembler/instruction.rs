//! Decodes an instruction, and checks that the hardware could encode it.

use smallvec::SmallVec;

use super::operand::{self, Operand, is_inline};
use super::{Assembler, Fixup, FixupTarget, Origin};
use crate::diagnostic::Result;
use crate::exec::gfx::isa::{Encoding, Inst, Op};
use crate::exec::gfx::registers::{EXEC, FIRST_CONSTANT, NULL, Reg, SINK, V0, VCC, is_vgpr};
use crate::exec::gfx::syntax::{self, Syntax};
use crate::support::text::counted;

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
        if self.section != 0 || !self.here().is_multiple_of(4) {
            return Err(
                self.error(line, "an instruction must be in `.text`, and aligned to 4 bytes")
            );
        }
        let origin = |encoding| Origin {
            address: self.here(),
            encoding,
            text: self.span(line),
            source_line: self.source_line,
        };
        let origins = [origin(Encoding::Long), origin(Encoding::Paired)];
        let Some((arguments, second)) = arguments.split_once("::") else {
            let (inst, encoding, size) = self.decode(mnemonic, mnemonic, arguments)?;
            self.program.origins.push(Origin { encoding, ..origins[0] });
            self.program.code.push(inst);
            return self.advance(size, line);
        };

        let (second, second_arguments) = second.trim().split_once(' ').unwrap_or((second, second));
        let (x, x_size) = self.decode_half(mnemonic, arguments.trim())?;
        let (y, y_size) = self.decode_half(second, second_arguments)?;
        let shares_bank = |index: usize| {
            is_vgpr(x.src[index])
                && is_vgpr(y.src[index])
                && x.src[index] != y.src[index]
                && x.src[index] % 4 == y.src[index] % 4
        };
        // Of two moves, the second reads through another port.
        if x.dst % 2 == y.dst % 2
            || shares_bank(0) && (mnemonic, second) != ("v_dual_mov_b32", "v_dual_mov_b32")
            || shares_bank(1)
        {
            return Err(self
                .error(line, "the two halves of this instruction use the same bank of registers"));
        }
        // Both halves read before either writes, so one that is fed by the other goes first.
        self.program.code.extend(match (y.src.contains(&x.dst), x.src.contains(&y.dst)) {
            (true, true) => {
                return Err(self.error(
                    line,
                    "the simulator cannot run two halves that overwrite each other's sources",
                ));
            }
            (true, false) => [y, x],
            (false, _) => [x, y],
        });
        self.program.origins.extend(origins);
        self.advance(4 + x_size.max(y_size), line)
    }

    /// `v_dual_add_f32` is `v_add_f32`, and so on.
    fn decode_half(&mut self, mnemonic: &'s str, arguments: &'s str) -> Result<(Inst, u64)> {
        let name = mnemonic
            .strip_prefix("v_dual_")
            .ok_or_else(|| self.error(mnemonic, "expected `v_dual_…`"))?;
        match self.decode(&format!("v_{name}_e32"), mnemonic, arguments)? {
            (inst @ Inst { op: Op::Vector(_), .. }, _, size) => Ok((inst, size)),
            _ => Err(self.error(mnemonic, "this cannot be half of a pair")),
        }
    }

    /// Also gives the size.
    fn decode(
        &mut self,
        name: &str,
        mnemonic: &'s str,
        arguments: &'s str,
    ) -> Result<(Inst, Encoding, u64)> {
        let base = name.strip_suffix("_e32").or(name.strip_suffix("_e64")).unwrap_or(name);
        let Some(mut syntax) = syntax::of(base) else {
            return Err(self.error(
                mnemonic,
                format!("the simulator does not know the instruction `{mnemonic}`"),
            ));
        };
        let mut inst = blank(syntax.op);
        if mnemonic == "v_dual_cndmask_b32" {
            (syntax.operands, inst.src[2]) = ("Vxx", VCC);
        } else if name.starts_with("v_cmpx_") {
            inst.mask_dst = EXEC;
        }
        let size = match syntax.encoding {
            Encoding::Memory => {
                inst.width = syntax.detail as u8;
                self.memory_operands(&mut inst, name.starts_with("flat_"), arguments)?;
                if inst.op == Op::ScalarLoad { 8 } else { 12 }
            }
            _ if syntax.operands == "*" => 4,
            _ => self.alu_operands(&mut inst, &syntax, mnemonic, arguments)?,
        };
        Ok((inst, syntax.encoding, size))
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
                (b'V' | b'S' | b'P' | b'W' | b'A', Operand::Regs(reg, _)) => {
                    inst.dst = if reg == NULL { SINK } else { reg }
                }
                (b'M', Operand::Regs(reg, _)) => {
                    inst.mask_dst = if reg == NULL { SINK } else { reg }
                }
                (b'n', Operand::Constant(number)) => inst.imm = number as i32,
                (b'c', Operand::Constant(counts)) => inst.imm = (counts >> 8 & 63) as i32,
                (b't', _) => self.fix_later(text, 0, FixupTarget::Branch(self.program.code.len())),
                (b'k', Operand::Constant(number)) => {
                    sources.push(Operand::Constant(number as i16 as u32))
                }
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
        if syntax.operands.starts_with('A') {
            inst.src[sources.len()] = inst.dst;
        }
        // A 16-bit number is part of the instruction's own word.
        let literals = if syntax.operands.ends_with('k') { &[] } else { &sources[..] };
        self.literal_size(literals, arguments).map(|literal| size + literal)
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
            (b'W', _) => (matches!(operand, Some(Operand::Regs(V0.., 2))), "a pair of VGPRs"),
            (b'w', _) => (
                matches!(operand, Some(Operand::Regs(_, 2) | Operand::Constant(_))),
                "a pair of registers, or a constant",
            ),
            (b'A', _) => (matches!(operand, Some(Operand::Regs(_, 1))), "a register"),
            (b'k', _) => (matches!(operand, Some(Operand::Constant(_))), "a 16-bit number"),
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

    pub(super) fn note_vgprs(&mut self, operand: Operand<'s>, text: &'s str) {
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
            // As a pair, an inline constant keeps its sign and a literal does not.
            Operand::Constant(bits) => self
                .program
                .constants
                .extend([bits, if (-16..0).contains(&(bits as i32)) { u32::MAX } else { 0 }]),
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
