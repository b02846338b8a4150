//! Reads single operands.

use super::expression::{Problem, evaluate};
use crate::exec::gfx::registers::{EXEC, M0, NULL, PRIVATE_BASE, Reg, SGPR_COUNT, V0, VCC};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operand<'s> {
    /// The first register and how many there are.
    Regs(Reg, u32),
    Constant(u32),
    /// An expression with labels in it.
    Symbolic(&'s str),
}

pub(super) fn parse(text: &str) -> Option<Operand<'_>> {
    if let Some((first, count)) = registers(text) {
        return Some(Operand::Regs(first, count));
    }
    match evaluate(text, &mut |_| None) {
        Ok((value, _)) => {
            (-(1 << 31)..1 << 32).contains(&value).then_some(Operand::Constant(value as u32))
        }
        Err(Problem::Undefined(_)) => Some(Operand::Symbolic(text)),
        Err(Problem::Malformed) => {
            text.parse::<f32>().ok().map(|value| Operand::Constant(value.to_bits()))
        }
    }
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
    let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
    let is_aligned = base == V0 || first == last || first % 2 == 0;
    (first <= last && last < limit && is_aligned).then(|| (base + first, last - first + 1))
}

/// Whether the instruction's encoding has a code for this constant. Any other needs a literal.
pub(super) fn is_inline(bits: u32) -> bool {
    const FLOATS: [u32; 4] = [0x3f00_0000, 0x3f80_0000, 0x4000_0000, 0x4080_0000];
    const ONE_OVER_TWO_PI: u32 = 0x3e22_f983;
    (-16..=64).contains(&(bits as i32))
        || FLOATS.contains(&(bits & 0x7fff_ffff))
        || bits == ONE_OVER_TWO_PI
}
