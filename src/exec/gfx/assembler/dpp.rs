//! Decodes the modifiers that make an instruction read other lanes, such as `row_xmask:1`, or the
//! other half of a register, as `op_sel:[1,0]` does.

use super::Assembler;
use crate::diagnostic::Result;
use crate::exec::gfx::half::{CLAMPS, PACKED, UPPER_CHOICES};
use crate::exec::gfx::isa::HalfOp;
use crate::exec::gfx::registers::LANES;
use crate::exec::gfx::shuffle::{OUTSIDE, ROW, Shuffle};
use crate::exec::gfx::syntax::Syntax;

/// Splits `v0, v1 row_shr:1 fi:1` into the operands and the modifiers.
pub(super) fn split_modifiers(arguments: &str) -> (&str, &str) {
    let starts = arguments.match_indices([' ', '\t']).map(|(index, _)| index + 1);
    let mut starts = starts.filter(|&start| {
        // A label such as `row_start` may begin alike, but it follows a comma.
        let names = ["row_", "quad_perm:", "op_sel", "clamp"];
        names.iter().any(|name| arguments[start..].starts_with(name))
            && !arguments[..start].trim_end().ends_with(',')
    });
    let (operands, modifiers) = arguments.split_at(starts.next().unwrap_or(arguments.len()));
    (operands.trim_end(), modifiers)
}

impl Assembler<'_> {
    pub(super) fn dpp(&self, modifiers: &str) -> Result<Shuffle> {
        let mut words = modifiers.split_whitespace().peekable();
        let from = self.pattern(words.next().unwrap_or(modifiers))?;
        // The assembler takes each once, and in this order.
        let mut field = |name: &str, limit: usize| {
            let word = words.next_if(|word| word.starts_with(name));
            word.map(|word| self.number_below(&word[name.len()..], limit)).transpose()
        };
        let rows = field("row_mask:", 16)?.unwrap_or(15);
        let banks = field("bank_mask:", 16)?.unwrap_or(15);
        // `bound_ctrl:0` is an old spelling of `bound_ctrl:1`.
        let fills_with_zero = field("bound_ctrl:", 2)?.is_some();
        let fetches_inactive = field("fi:", 2)? == Some(1);
        if let Some(word) = words.next() {
            return Err(self.unknown_modifier(word));
        }
        let writers =
            (0..LANES).filter(|lane| rows >> (lane / ROW) & banks >> (lane % ROW / 4) & 1 == 1);
        let writers = writers.map(|lane| 1 << lane).sum();
        Ok(Shuffle { from, writers, fetches_inactive, fills_with_zero })
    }

    /// The two bits of a `v_permlane16_b32`'s `op_sel:[fi,bound_ctrl]`.
    pub(super) fn op_sel(&self, modifiers: &str) -> Result<i32> {
        let list =
            modifiers.strip_prefix("op_sel:").ok_or_else(|| self.unknown_modifier(modifiers))?;
        self.bits(list, 2)
    }

    /// What the modifiers of an instruction on 16 bits add to its `imm`.
    pub(super) fn choice_of_halves(
        &self,
        op: HalfOp,
        syntax: &Syntax,
        modifiers: &str,
    ) -> Result<i32> {
        let mut words = modifiers.split_whitespace().peekable();
        let mut field = |name: &str, is_allowed: bool| {
            words
                .next_if(|word| is_allowed && word.starts_with(name))
                .map(|word| &word[name.len()..])
        };
        let (is_packed, sources) = (syntax.detail & PACKED != 0, syntax.operands.len() - 1);
        let adds = matches!(op, HalfOp::Add | HalfOp::Sub | HalfOp::Mad);
        let lower = match field("op_sel:", is_packed || adds || sources == 3) {
            Some(list) if is_packed => self.bits(list, sources)?,
            // The last entry is the destination's.
            Some(list) => self
                .bits(list, sources + 1)
                .map(|it| (it % (1 << sources)) | (it >> sources << 3))?,
            None => 0,
        };
        let upper =
            field("op_sel_hi:", is_packed).map_or(Ok(0b111), |it| self.bits(it, sources))?;
        let clamps =
            if words.next_if(|&word| adds && word == "clamp").is_some() { CLAMPS } else { 0 };
        let choices = lower | upper << UPPER_CHOICES | clamps;
        words.next().map_or(Ok(choices), |word| Err(self.unknown_modifier(word)))
    }

    /// A list such as `[1,0,0]` as a number. The lowest bit comes first.
    fn bits(&self, text: &str, len: usize) -> Result<i32> {
        Ok(self.list(text, len, 2)?.into_iter().rfold(0, |all, bit| 2 * all + bit as i32))
    }

    fn pattern(&self, word: &str) -> Result<[u8; LANES]> {
        let in_each_row = |source: &dyn Fn(usize) -> usize| {
            std::array::from_fn(|lane| {
                let place = source(lane % ROW);
                if place < ROW { (lane / ROW * ROW + place) as u8 } else { OUTSIDE }
            })
        };
        let (name, count) = match word.split_once(':') {
            None if word == "row_mirror" => ("row_xmask", 15),
            None if word == "row_half_mirror" => ("row_xmask", 7),
            Some(("quad_perm", list)) => {
                let order = self.list(list, 4, 4)?;
                return Ok(in_each_row(&|place| place / 4 * 4 + order[place % 4]));
            }
            Some((name, count)) => (name, self.number_below(count, ROW)?),
            None => return Err(self.unknown_modifier(word)),
        };
        Ok(match (name, count) {
            ("row_xmask", _) => in_each_row(&|place| place ^ count),
            ("row_share", _) => in_each_row(&|_| count),
            ("row_shl", 1..) => in_each_row(&|place| place + count),
            ("row_shr", 1..) => in_each_row(&|place| place.wrapping_sub(count)),
            ("row_ror", 1..) => in_each_row(&|place| (place + ROW - count) % ROW),
            _ => return Err(self.unknown_modifier(word)),
        })
    }

    fn list(&self, text: &str, len: usize, limit: usize) -> Result<Vec<usize>> {
        let wrong = || self.error(text, format!("expected {len} numbers in brackets"));
        let items =
            text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).ok_or_else(wrong)?;
        let numbers = items.split(',').map(|item| self.number_below(item, limit));
        Some(numbers.collect::<Result<Vec<_>>>()?).filter(|it| it.len() == len).ok_or_else(wrong)
    }

    pub(super) fn number_below(&self, text: &str, limit: usize) -> Result<usize> {
        let number = usize::try_from(self.number(text)?).ok().filter(|&number| number < limit);
        number.ok_or_else(|| self.error(text, format!("expected a number from 0 to {}", limit - 1)))
    }
}
