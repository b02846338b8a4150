//! Decodes an instruction, and checks that the hardware could encode it.

use super::Assembler;
use super::alu_operands::Operands;
use super::dpp::split_modifiers;
use crate::diagnostic::Result;
use crate::exec::gfx::isa::{Encoding, HalfOp, Inst, Op, VectorOp};
use crate::exec::gfx::program::Origin;
use crate::exec::gfx::registers::{EXEC, SINK};
use crate::exec::gfx::syntax::{self, Syntax};

/// Each asks for one encoding. Without any, the assembler takes the shortest that fits.
const SUFFIXES: [&str; 4] = ["_e64_dpp", "_dpp", "_e32", "_e64"];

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
        if mnemonic.contains("_f32") {
            self.first_float_inst.get_or_insert(mnemonic);
        }
        let origin = Origin {
            address: self.here(),
            encoding: Encoding::Long,
            text: self.span(line),
            source_line: self.source_line,
        };
        let size = if let Some((first, second)) = line.split_once("::") {
            let (halves, size) = self.pair(line, [first.trim(), second.trim()])?;
            self.program.code.extend(halves);
            self.program.origins.extend([origin, Origin { encoding: Encoding::Paired, ..origin }]);
            size
        } else {
            let (inst, encoding, size) = self.decode(mnemonic, arguments)?;
            self.program.code.push(inst);
            self.program.origins.push(Origin { encoding, ..origin });
            size
        };
        self.advance(size, line)
    }

    /// Also gives the size.
    fn decode(&mut self, mnemonic: &'s str, arguments: &'s str) -> Result<(Inst, Encoding, u64)> {
        // With one wave and no caches, there is nothing to write back or to invalidate.
        if matches!(mnemonic, "global_wb" | "global_inv") && arguments == "scope:SCOPE_SYS" {
            return Ok((Inst::blank(Op::OtherWait), Encoding::Sop, 12));
        }
        let suffix = SUFFIXES.into_iter().find(|suffix| mnemonic.ends_with(suffix)).unwrap_or("");
        let syntax = syntax::of(&mnemonic[..mnemonic.len() - suffix.len()]);
        let Some(syntax) = syntax.filter(|syntax| has_form(syntax, suffix)) else {
            return Err(self.error(
                mnemonic,
                format!("the simulator does not know the instruction `{mnemonic}`"),
            ));
        };
        let mut inst = Inst::blank(syntax.op);
        if mnemonic.starts_with("v_cmpx_") {
            inst.mask_dst = EXEC;
        }
        let size = match syntax.encoding {
            Encoding::Memory => {
                inst.width = syntax.detail.unsigned_abs().div_ceil(4) as u8;
                inst.narrow = (syntax.detail % 4) as i8;
                inst.half =
                    mnemonic.contains("_d16").then(|| 16 * u8::from(mnemonic.contains("_hi_")));
                self.memory_operands(&mut inst, mnemonic.starts_with("flat_"), arguments)?;
                if inst.op == Op::ScalarLoad { 8 } else { 12 }
            }
            _ if syntax.operands == "*" => self.check_hint(mnemonic, arguments).map(|()| 4)?,
            _ => self.encode_alu(&mut inst, &syntax, (mnemonic, suffix), arguments)?,
        };
        Ok((inst, syntax.encoding, size))
    }

    /// Chooses among the encodings, and returns the size.
    fn encode_alu(
        &mut self,
        inst: &mut Inst,
        syntax: &Syntax,
        (mnemonic, suffix): (&'s str, &str),
        arguments: &'s str,
    ) -> Result<u64> {
        let (arguments, modifiers) = split_modifiers(arguments);
        let operands = self.alu_operands(inst, syntax, mnemonic, arguments)?;
        let is_dpp = suffix.ends_with("_dpp")
            || suffix.is_empty() && ["row_", "quad_"].iter().any(|it| modifiers.starts_with(it));
        // DPP's extra word has room for `-` and `|...|`.
        let has_modifiers = inst.abs | inst.neg != 0 || !modifiers.is_empty();
        let fits_short = operands.fit_short() && (!has_modifiers || is_dpp);
        let size = match (syntax.encoding, suffix) {
            (Encoding::Sop | Encoding::OnlyShort, _) => 4,
            (Encoding::Long, _) | (_, "_e64" | "_e64_dpp") => 8,
            _ if fits_short => 4,
            (_, "") => 8,
            _ => return Err(self.error(arguments, "these operands need the `_e64` encoding")),
        };
        if syntax.encoding != Encoding::Sop {
            self.check_scalar_inputs(&[&operands], arguments)?;
        }
        let literal_size = self.literal_size(&[&operands], arguments)?;
        self.place_sources(inst, &operands, size);
        match inst.op {
            Op::Permute { .. } if !modifiers.is_empty() => inst.imm = self.op_sel(modifiers)?,
            _ if is_dpp => {
                return self.add_dpp(inst, syntax, &operands, modifiers).map(|()| size + 4);
            }
            Op::Half(op) if op != HalfOp::Compare => {
                inst.imm |= self.choice_of_halves(op, syntax, modifiers)?
            }
            _ if modifiers == "clamp"
                && let Some(op) = saturating(mnemonic) =>
            {
                inst.op = Op::Vector(op)
            }
            _ if !modifiers.is_empty() => return Err(self.unknown_modifier(modifiers)),
            _ => {}
        }
        Ok(size + literal_size)
    }

    fn add_dpp(
        &mut self,
        inst: &mut Inst,
        syntax: &Syntax,
        operands: &Operands<'s>,
        modifiers: &str,
    ) -> Result<()> {
        use VectorOp::{CvtF32Byte, DivFixup, DivFmas, MulHiI32, MulHiU32, MulLo};
        let has_mask = inst.mask_dst != SINK || syntax.operands.contains('M');
        inst.op = match inst.op {
            Op::Vector(op)
                if !has_mask
                    && syntax.encoding != Encoding::OnlyShort
                    && !matches!(
                        op,
                        MulLo | MulHiU32 | MulHiI32 | DivFmas | DivFixup | CvtF32Byte
                    ) =>
            {
                Op::Shuffled(op)
            }
            _ => return Err(self.error(modifiers, "the simulator has no DPP for this instruction")),
        };
        if !operands.fit_dpp() {
            return Err(
                self.error(modifiers, "DPP needs VGPRs as its first two sources, and no literal")
            );
        }
        inst.imm = self.program.shuffles.len() as i32;
        self.program.shuffles.push(self.dpp(modifiers)?);
        Ok(())
    }
}

fn has_form(syntax: &Syntax, suffix: &str) -> bool {
    match (syntax.encoding, suffix) {
        (_, "") | (Encoding::Short, _) | (Encoding::OnlyShort, "_e32") => true,
        (Encoding::Long, "_e64" | "_e64_dpp") => !matches!(syntax.op, Op::ReadLane | Op::WriteLane),
        _ => false,
    }
}

/// What the modifier `clamp` makes of an instruction.
fn saturating(mnemonic: &str) -> Option<VectorOp> {
    match mnemonic.trim_end_matches("_e64") {
        "v_add_nc_u32" => Some(VectorOp::AddSatU32),
        "v_sub_nc_u32" => Some(VectorOp::SubSatU32),
        "v_add_nc_i32" => Some(VectorOp::AddSatI32),
        "v_sub_nc_i32" => Some(VectorOp::SubSatI32),
        _ => None,
    }
}
