//! Decodes `v_dual_X ... :: v_dual_Y ...` (VOPD), two operations that issue as one instruction.

use super::Assembler;
use super::alu_operands::Operands;
use crate::diagnostic::Result;
use crate::exec::gfx::isa::Inst;
use crate::exec::gfx::registers::{Reg, VCC, is_vgpr};
use crate::exec::gfx::syntax;

const EITHER_HALF: &str = "mov_b32 cndmask_b32 add_f32 sub_f32 subrev_f32 mul_f32 fmac_f32 \
    fmaak_f32 fmamk_f32 min_num_f32 max_num_f32";
const SECOND_HALF_ONLY: [&str; 3] = ["add_nc_u32", "lshlrev_b32", "and_b32"];
const SIZE: u64 = 8;

impl<'s> Assembler<'s> {
    /// The halves in the order in which they are to run, and the size.
    pub(super) fn pair(&mut self, line: &'s str, texts: [&'s str; 2]) -> Result<([Inst; 2], u64)> {
        let (x, x_operands) = self.half(texts[0], false)?;
        let (y, y_operands) = self.half(texts[1], true)?;
        self.check_scalar_inputs(&[&x_operands, &y_operands], line)?;
        let size = SIZE + self.literal_size(&[&x_operands, &y_operands], line)?;

        let shares_bank = |index: usize, banks: Reg| {
            let (a, b) = (x.src[index], y.src[index]);
            is_vgpr(a) && is_vgpr(b) && a % banks == b % banks
        };
        // Of two moves, the second reads through another port.
        let are_moves = texts.iter().all(|text| text.starts_with("v_dual_mov_b32"));
        if x.dst % 2 == y.dst % 2
            || shares_bank(0, 4) && !are_moves
            || shares_bank(1, 4)
            || shares_bank(2, 2)
        {
            return Err(self
                .error(line, "the two halves of this instruction use the same bank of registers"));
        }
        // Both halves read before either writes, so one that is fed by the other goes first.
        match (y.src.contains(&x.dst), x.src.contains(&y.dst)) {
            (true, true) => Err(self.error(
                line,
                "the simulator cannot run two halves that overwrite each other's sources",
            )),
            (true, false) => Ok(([y, x], size)),
            (false, _) => Ok(([x, y], size)),
        }
    }

    /// `v_dual_add_f32` is `v_add_f32` in its short form, and so on.
    fn half(&mut self, text: &'s str, is_second: bool) -> Result<(Inst, Operands<'s>)> {
        let (mnemonic, arguments) = text.split_at(text.find([' ', '\t']).unwrap_or(text.len()));
        let name = mnemonic.strip_prefix("v_dual_").filter(|name| {
            EITHER_HALF.split(' ').any(|known| known == *name)
                || is_second && SECOND_HALF_ONLY.contains(name)
        });
        let Some(mut syntax) = name.and_then(|name| syntax::of(&format!("v_{name}"))) else {
            return Err(self.error(mnemonic, "this cannot be this half of a `v_dual_…` pair"));
        };
        let mut inst = Inst::blank(syntax.op);
        let selects = name == Some("cndmask_b32");
        if selects {
            (syntax.operands, inst.src[2]) = ("Vxx", VCC);
        }
        let mut operands = self.alu_operands(&mut inst, &syntax, mnemonic, arguments.trim())?;
        operands.hidden_input = selects.then_some(VCC);
        if !operands.fit_short() || inst.abs | inst.neg != 0 {
            return Err(self.error(
                text,
                "half of a pair needs a VGPR as its second source, and no modifiers",
            ));
        }
        self.place_sources(&mut inst, &operands, SIZE);
        Ok((inst, operands))
    }
}
