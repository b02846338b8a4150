//! Decodes the operands of all but loads and stores, and checks the limits on them: an instruction
//! has room for one literal, and the vector unit has two ports for scalar inputs.

use smallvec::SmallVec;

use super::operand::{self, Constant, Operand};
use super::{Assembler, Fixup, FixupTarget};
use crate::diagnostic::Result;
use crate::exec::gfx::isa::{DoubleOp, Encoding, Inst, Op, VectorOp, WideOp};
use crate::exec::gfx::registers::{EXEC, FIRST_CONSTANT, M0, NULL, Reg, SINK, V0, VCC};
use crate::exec::gfx::syntax::Syntax;
use crate::support::text::counted;

/// What an instruction reads.
pub(super) struct Operands<'s> {
    op: Op,
    inputs: SmallVec<[Input<'s>; 3]>,
    /// A scalar register that is read without being named.
    pub hidden_input: Option<Reg>,
    masks_are_vcc: bool,
}

#[derive(Clone, Copy)]
struct Input<'s> {
    /// Its letter in the [`Syntax`].
    kind: u8,
    operand: Operand<'s>,
    constant: Option<Constant>,
}

impl<'s> Input<'s> {
    /// What it puts in the instruction's extra word. To the assembler, two literals are one only
    /// if they are the same number as written.
    fn literal(&self) -> Option<Operand<'s>> {
        let is_symbolic = matches!(self.operand, Operand::Symbolic(_));
        self.constant.map_or(is_symbolic, |constant| !constant.is_inline).then_some(self.operand)
    }

    /// What it takes a port for. A literal that is read at two widths takes two.
    fn scalar(&self) -> Option<(Operand<'s>, bool)> {
        match self.operand {
            Operand::Regs(NULL | V0.., _) => None,
            Operand::Regs(..) => Some((self.operand, false)),
            _ => Some((self.literal()?, b"widh".contains(&self.kind))),
        }
    }
}

impl Operands<'_> {
    /// The 4-byte encoding has no room to name a mask, or anything but a VGPR as the second source.
    pub fn fit_short(&self) -> bool {
        // For 16 bits, the top bit of a VGPR's number says which half is meant.
        let is_far = |it: &Input<'_>| {
            it.kind == b'h' && matches!(it.operand, Operand::Regs(reg, _) if reg >= V0 + 128)
        };
        self.masks_are_vcc
            && !self.inputs.iter().any(is_far)
            && self
                .inputs
                .get(1)
                .is_none_or(|second| second.operand.is_vgpr() || second.kind == b'l')
    }

    pub fn fit_dpp(&self) -> bool {
        self.inputs.iter().take(2).all(|input| input.operand.is_vgpr())
            && self.inputs.iter().all(|input| input.literal().is_none())
    }
}

impl<'s> Assembler<'s> {
    /// Fills in all of `inst` but its sources.
    pub(super) fn alu_operands(
        &mut self,
        inst: &mut Inst,
        syntax: &Syntax,
        mnemonic: &'s str,
        arguments: &'s str,
    ) -> Result<Operands<'s>> {
        let texts: SmallVec<[&str; 5]> =
            arguments.split(',').map(str::trim).filter(|_| !arguments.is_empty()).collect();
        if texts.len() != syntax.operands.len() {
            return Err(self.error(
                mnemonic,
                format!("`{mnemonic}` takes {}", counted(syntax.operands.len(), "operand")),
            ));
        }
        inst.imm = syntax.detail;
        let hidden_input = match inst.op {
            Op::Vector(VectorOp::DivFmas) | Op::Double(DoubleOp::DivFmas) => Some(VCC),
            Op::MoveFromIndexed | Op::MoveToIndexed => Some(M0),
            _ => None,
        };
        let mut operands =
            Operands { op: inst.op, inputs: SmallVec::new(), hidden_input, masks_are_vcc: true };
        let mut accumulator = None;
        for (kind, mut text) in syntax.operands.bytes().zip(texts) {
            if b"fd".contains(&kind) {
                text = strip_modifiers(text, inst, 1 << operands.inputs.len());
            }
            let input = self.input(text, kind, syntax)?;
            operands.masks_are_vcc &=
                !b"Mm".contains(&kind) || input.operand == Operand::Regs(VCC, 1);
            let written = |reg| if reg == NULL { SINK } else { reg };
            match (kind, input.operand) {
                (b'V' | b'S' | b'P' | b'W', Operand::Regs(reg, _)) => inst.dst = written(reg),
                (b'A', Operand::Regs(reg, _)) => {
                    (inst.dst, accumulator) = (written(reg), Some(input))
                }
                (b'M', Operand::Regs(reg, _)) => inst.mask_dst = written(reg),
                (b'n', Operand::Integer(number)) => inst.imm = number as i32,
                (b'c', Operand::Integer(counts)) => inst.imm = (counts >> 8 & 63) as i32,
                (b't', _) => self.fix_later(text, 0, FixupTarget::Branch(self.program.code.len())),
                _ => operands.inputs.push(input),
            }
        }
        operands.inputs.extend(accumulator);
        if inst.abs != 0 && syntax.operands.get(1..2) == Some("M") {
            return Err(self.error(arguments, "with two results there is no room for `|...|`"));
        }
        Ok(operands)
    }

    /// Reads an operand of the `kind` that [`Syntax`] describes.
    fn input(&mut self, text: &'s str, kind: u8, syntax: &Syntax) -> Result<Input<'s>> {
        use Operand::{Integer, Regs, Symbolic};
        let is_scalar_unit = syntax.encoding == Encoding::Sop;
        let operand = operand::parse(text);
        let constant = operand.and_then(|operand| match (kind, operand) {
            (b'w' | b'i', _) => operand.double_word(kind == b'i'),
            (b'd', _) => operand.double(),
            (b'k', Integer(number @ -0x8000..0x10000)) => {
                Some(Constant { bits: (number as i16 as u32).into(), is_inline: true })
            }
            (b'h', Integer(-0x8000..0x10000)) => operand.word(),
            (b'k' | b'h', _) => None,
            (b'l', _) => operand.word().map(|constant| Constant { is_inline: false, ..constant }),
            _ => operand.word(),
        });
        let is = |test: fn(Operand<'_>) -> bool| operand.is_some_and(test);
        let takes_symbols = !matches!(syntax.op, Op::Half(_));
        let is_number = constant.is_some() || takes_symbols && is(|it| matches!(it, Symbolic(_)));
        let (is_vgpr, is_sgpr) =
            (is(|it| matches!(it, Regs(V0.., 1))), is(|it| matches!(it, Regs(..V0, 1))));
        let (is_vgpr_pair, is_sgpr_pair) =
            (is(|it| matches!(it, Regs(V0.., 2))), is(|it| matches!(it, Regs(..V0, 2))));
        let is_special = is(|it| matches!(it, Regs(M0 | EXEC, _)));
        let (fits, wanted) = match kind {
            b'A' if is_scalar_unit => (is_sgpr, "an SGPR"),
            b'V' | b'v' | b'A' => (is_vgpr, "a VGPR"),
            b'S' if is_scalar_unit => (is_sgpr, "an SGPR"),
            b'S' | b'M' | b'm' => (is_sgpr && !is_special, "an SGPR"),
            b'P' | b'p' => (is(|it| matches!(it, Regs(..=VCC, 2))), "a pair of SGPRs"),
            b'W' => (is_vgpr_pair, "a pair of VGPRs"),
            b'w' | b'i' if is_scalar_unit => {
                (is_sgpr_pair || constant.is_some(), "a pair of SGPRs, or a constant")
            }
            b'w' | b'i' | b'd' => (
                is_vgpr_pair || is_sgpr_pair || constant.is_some(),
                "a pair of registers, or a constant",
            ),
            b'h' => {
                (is_vgpr || is_sgpr || constant.is_some(), "a single register or a 16-bit number")
            }
            b'k' => (constant.is_some(), "a 16-bit number"),
            b'n' | b'c' => (is(|it| matches!(it, Integer(0..0x10000))), "a 16-bit number"),
            b'l' => (constant.is_some(), "a 32-bit constant"),
            b'j' => (
                is_sgpr || constant.is_some_and(|it| it.is_inline),
                "an SGPR or an inline constant",
            ),
            b't' => (is(|it| matches!(it, Symbolic(_))), "a label"),
            b'f' if is(|it| matches!(it, Symbolic(_))) => (false, "a register or a number"),
            b's' => (is_sgpr || is_number, "an SGPR or a 32-bit constant"),
            _ if syntax.operands.starts_with('S') => {
                (is_sgpr || is_number, "an SGPR or a 32-bit constant")
            }
            _ => (is_vgpr || is_sgpr || is_number, "a single register or a 32-bit constant"),
        };
        let operand = operand
            .filter(|_| fits)
            .ok_or_else(|| self.error(text, format!("expected {wanted}")))?;
        self.note_vgprs(operand, text);
        Ok(Input { kind, operand, constant })
    }

    pub(super) fn note_vgprs(&mut self, operand: Operand<'s>, text: &'s str) {
        if let Operand::Regs(first @ V0.., count) = operand
            && first - V0 + count - 1 > self.highest_vgpr.0
        {
            self.highest_vgpr = (first - V0 + count - 1, text);
        }
    }

    /// `halves` has two entries for a pair, which shares the ports and the literal.
    pub(super) fn check_scalar_inputs(&self, halves: &[&Operands<'s>], text: &str) -> Result<()> {
        let mut distinct: SmallVec<[_; 4]> = SmallVec::new();
        for half in halves {
            // The assembler counts it apart from the same register by name.
            let hidden = half.hidden_input.map(|reg| (Operand::Regs(reg, 0), false));
            for scalar in half.inputs.iter().filter_map(Input::scalar).chain(hidden) {
                if !distinct.contains(&scalar) {
                    distinct.push(scalar);
                }
            }
        }
        let is_wide_shift =
            matches!(halves[0].op, Op::Wide(WideOp::Shl | WideOp::Lshr | WideOp::Ashr));
        let ports = if is_wide_shift { 1 } else { 2 };
        if distinct.len() > ports {
            let most = counted(ports, "scalar input");
            return Err(self.error(
                text,
                format!("this instruction can have {most} at most: SGPRs, a literal, or VCC"),
            ));
        }
        Ok(())
    }

    pub(super) fn literal_size(&self, halves: &[&Operands<'s>], text: &str) -> Result<u64> {
        let mut literals = halves.iter().flat_map(|half| &half.inputs).filter_map(Input::literal);
        match literals.next() {
            None => Ok(0),
            // The assembler cannot tell that two expressions with labels are the same.
            Some(first)
                if literals
                    .all(|other| other == first && !matches!(first, Operand::Symbolic(_))) =>
            {
                Ok(4)
            }
            Some(_) => Err(self.error(text, "an instruction has room for only one literal")),
        }
    }

    /// Gives each constant its place among the registers, as a pair.
    pub(super) fn place_sources(
        &mut self,
        inst: &mut Inst,
        operands: &Operands<'s>,
        literal_offset: u64,
    ) {
        for (source, input) in inst.src.iter_mut().zip(&operands.inputs) {
            let index = self.program.constants.len();
            *source = FIRST_CONSTANT + index as Reg;
            match (input.operand, input.constant) {
                (Operand::Regs(reg, _), _) => *source = reg,
                (_, Some(Constant { bits, .. })) => {
                    *source = *self.constant_places.entry(bits).or_insert_with(|| {
                        self.program.constants.extend([bits as u32, (bits >> 32) as u32]);
                        *source
                    })
                }
                (Operand::Symbolic(expression), _) => {
                    self.program.constants.push(0);
                    self.fix_later(expression, literal_offset, FixupTarget::Constant(index));
                }
                _ => unreachable!("a number that does not fit has been refused"),
            }
        }
    }

    fn fix_later(&mut self, expression: &'s str, offset: u64, target: FixupTarget) {
        let here = self.here();
        self.fixups.push(Fixup { expression, here, place: here + offset, target });
    }
}

/// Notes `-` and `|...|` around a register in the bit `source` of `inst`.
fn strip_modifiers<'s>(text: &'s str, inst: &mut Inst, source: u8) -> &'s str {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let bare =
        unsigned.strip_prefix('|').and_then(|rest| rest.strip_suffix('|')).unwrap_or(unsigned);
    if bare == text || !matches!(operand::parse(bare), Some(Operand::Regs(..))) {
        return text;
    }
    inst.neg |= if unsigned == text { 0 } else { source };
    inst.abs |= if bare == unsigned { 0 } else { source };
    bare
}
