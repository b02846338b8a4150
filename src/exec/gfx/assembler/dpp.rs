//! Decodes the modifiers that make an instruction read other lanes, such as `row_xmask:1`.

use super::Assembler;
use crate::diagnostic::Result;
use crate::exec::gfx::registers::LANES;
use crate::exec::gfx::shuffle::{OUTSIDE, ROW, Shuffle};

/// Splits `v0, v1 row_shr:1 fi:1` into the operands and the modifiers.
pub(super) fn split_modifiers(arguments: &str) -> (&str, &str) {
    let starts = arguments.match_indices([' ', '\t']).map(|(index, _)| index + 1);
    let mut starts = starts.filter(|&start| {
        ["row_", "quad_perm:", "op_sel:"].iter().any(|name| arguments[start..].starts_with(name))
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
        self.list::<2>(list, 2).map(|[low, high]| (2 * high + low) as i32)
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
                let order = self.list::<4>(list, 4)?;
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

    fn list<const N: usize>(&self, text: &str, limit: usize) -> Result<[usize; N]> {
        let wrong = || self.error(text, format!("expected {N} numbers in brackets"));
        let items =
            text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).ok_or_else(wrong)?;
        let numbers = items.split(',').map(|item| self.number_below(item, limit));
        numbers.collect::<Result<Vec<_>>>()?.try_into().map_err(|_| wrong())
    }

    pub(super) fn number_below(&self, text: &str, limit: usize) -> Result<usize> {
        let number = usize::try_from(self.number(text)?).ok().filter(|&number| number < limit);
        number.ok_or_else(|| self.error(text, format!("expected a number from 0 to {}", limit - 1)))
    }
}
