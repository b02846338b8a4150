//! Reads single operands.

use std::ops::{Range, RangeInclusive};

use super::expression::{Problem, evaluate};
use crate::exec::gfx::registers::{
    EXEC, M0, NULL, PRIVATE_BASE, Reg, SGPR_COUNT, V0, VCC, is_vgpr,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operand<'s> {
    /// The first register and how many there are.
    Regs(Reg, u32),
    Integer(i64),
    Float(f64),
    /// An expression with labels in it.
    Symbolic(&'s str),
}

/// A number as an instruction holds it.
#[derive(Clone, Copy)]
pub(super) struct Constant {
    /// What the instruction computes with.
    pub bits: u64,
    /// Whether the encoding has a code for it. Any other needs the *literal*, an extra word.
    pub is_inline: bool,
}

const INLINE_INTEGERS: RangeInclusive<i64> = -16..=64;
/// These and their negatives.
const INLINE_FLOATS: [f64; 4] = [0.5, 1.0, 2.0, 4.0];
const ONE_OVER_TWO_PI: (u32, u64) = (0x3e22_f983, 0x3fc4_5f30_6dc9_c882);
const FITS_A_WORD: Range<i64> = -(1 << 31)..1 << 32;

pub(super) fn parse(text: &str) -> Option<Operand<'_>> {
    if let Some((first, count)) = registers(text) {
        return Some(Operand::Regs(first, count));
    }
    match evaluate(text, &mut |_| None) {
        Ok((value, _)) => Some(Operand::Integer(value)),
        Err(Problem::Undefined(name)) => {
            (!is_register_name(name)).then_some(Operand::Symbolic(text))
        }
        Err(Problem::Malformed) => {
            let digits = text.trim_start_matches('-').as_bytes();
            // A leading zero would begin an octal number.
            let is_decimal = matches!(digits, [b'1'..=b'9', ..] | [b'0', b'.', ..]);
            text.parse()
                .ok()
                .filter(|_| is_decimal && text.contains(['.', 'e', 'E']))
                .map(Operand::Float)
        }
    }
}

impl Operand<'_> {
    pub fn is_vgpr(self) -> bool {
        matches!(self, Operand::Regs(reg, _) if is_vgpr(reg))
    }

    /// As an operand of 32 bits, if it is a number that fits.
    pub fn word(self) -> Option<Constant> {
        let bits = match self {
            Operand::Integer(value) if FITS_A_WORD.contains(&value) => value as u32,
            Operand::Float(value) => {
                let rounded = value as f32;
                (rounded.is_normal() || f64::from(rounded) == value).then(|| rounded.to_bits())?
            }
            _ => return None,
        };
        let is_inline = INLINE_INTEGERS.contains(&(bits as i32).into())
            || INLINE_FLOATS.contains(&f32::from_bits(bits).abs().into())
            || bits == ONE_OVER_TWO_PI.0;
        Some(Constant { bits: bits.into(), is_inline })
    }

    /// As a `double`, of which a literal is the upper half.
    pub fn double(self) -> Option<Constant> {
        let inline = self.double_word(false).filter(|constant| constant.is_inline);
        let bits = match self {
            _ if inline.is_some() => return inline,
            Operand::Integer(value) if FITS_A_WORD.contains(&value) => (value as u64) << 32,
            Operand::Float(value) if value.to_bits() as u32 == 0 => value.to_bits(),
            _ => return None,
        };
        Some(Constant { bits, is_inline: false })
    }

    /// As an operand of 64 bits. An inline float is then a double. A literal still has 32 bits,
    /// and is extended with zeros unless the operand is signed.
    pub fn double_word(self, is_signed: bool) -> Option<Constant> {
        let bits = match self {
            Operand::Integer(value) => value as u64,
            Operand::Float(value) => value.to_bits(),
            _ => return None,
        };
        let is_inline = INLINE_INTEGERS.contains(&(bits as i64))
            || INLINE_FLOATS.contains(&f64::from_bits(bits).abs())
            || bits == ONE_OVER_TWO_PI.1;
        let bits = match self {
            _ if is_inline => bits,
            Operand::Integer(value) if FITS_A_WORD.contains(&value) => {
                if is_signed {
                    value as i32 as u64
                } else {
                    (value as u32).into()
                }
            }
            _ => return None,
        };
        Some(Constant { bits, is_inline })
    }
}

/// Such a name is no label, even if the register does not exist or is misaligned.
fn is_register_name(name: &str) -> bool {
    let is_numbered =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|c| c.is_ascii_digit());
    registers(name).is_some() || name.strip_prefix(['v', 's']).is_some_and(is_numbered)
}

fn registers(text: &str) -> Option<(Reg, u32)> {
    let (base, limit, numbers) = match (text, text.split_at_checked(1)?) {
        ("vcc_lo", _) => return Some((VCC, 1)),
        ("exec_lo", _) => return Some((EXEC, 1)),
        ("m0", _) => return Some((M0, 1)),
        ("vcc_hi", _) => return Some((VCC + 1, 1)),
        ("vcc", _) => return Some((VCC, 2)),
        ("src_private_base", _) => return Some((PRIVATE_BASE, 2)),
        ("null", _) => return Some((NULL, 1)),
        (_, ("v", numbers)) => (V0, 256, numbers),
        (_, ("s", numbers)) => (0, SGPR_COUNT, numbers),
        _ => return None,
    };
    let (first, last) = match numbers.strip_prefix('[') {
        Some(range) => range.strip_suffix(']')?.split_once(':')?,
        None => (numbers, numbers),
    };
    let number = |text: &str| {
        text.parse::<u32>().ok().filter(|&number| number < limit && !text.starts_with('+'))
    };
    let (first, last) = (number(first)?, number(last)?);
    let count = last.checked_sub(first)? + 1;
    let is_aligned = base == V0 || first % count.next_power_of_two().min(4) == 0;
    is_aligned.then_some((base + first, count))
}
