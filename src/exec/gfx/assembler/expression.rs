//! Evaluates the assembler's expressions: sums of numbers, labels and `.`, with parentheses.

use super::is_symbol_char;

const MAX_DEPTH: u32 = 64;

/// The half of a distance that `label@rel32@lo` or `label@rel32@hi` asks for.
#[derive(Clone, Copy)]
pub(super) enum Relocation {
    Low,
    High,
}

pub(super) enum Problem<'s> {
    Malformed,
    Undefined(&'s str),
}

pub(super) fn evaluate<'s>(
    text: &'s str,
    lookup: &mut dyn FnMut(&'s str) -> Option<u64>,
) -> Result<(i64, Option<Relocation>), Problem<'s>> {
    let mut parser = Parser { rest: text, lookup, relocation: None };
    let value = parser.sum(0)?;
    if parser.rest.trim().is_empty() {
        Ok((value, parser.relocation))
    } else {
        Err(Problem::Malformed)
    }
}

struct Parser<'s, 'l> {
    rest: &'s str,
    lookup: &'l mut dyn FnMut(&'s str) -> Option<u64>,
    relocation: Option<Relocation>,
}

impl<'s> Parser<'s, '_> {
    fn sum(&mut self, depth: u32) -> Result<i64, Problem<'s>> {
        let mut value = self.term(depth)?;
        loop {
            if self.eat("+") {
                value = value.wrapping_add(self.term(depth)?);
            } else if self.eat("-") {
                value = value.wrapping_sub(self.term(depth)?);
            } else {
                return Ok(value);
            }
        }
    }

    fn term(&mut self, depth: u32) -> Result<i64, Problem<'s>> {
        if depth == MAX_DEPTH {
            return Err(Problem::Malformed);
        }
        if self.eat("-") {
            return Ok(self.term(depth + 1)?.wrapping_neg());
        }
        if self.eat("(") {
            let value = self.sum(depth + 1)?;
            return if self.eat(")") { Ok(value) } else { Err(Problem::Malformed) };
        }
        let word;
        (word, self.rest) =
            self.rest.split_at(self.rest.find(|c| !is_symbol_char(c)).unwrap_or(self.rest.len()));
        if word.is_empty() || word.starts_with(|c: char| c.is_ascii_digit()) {
            let (digits, radix) = match word.strip_prefix("0x") {
                Some(hex) => (hex, 16),
                None => (word, if word.starts_with('0') { 8 } else { 10 }),
            };
            return u64::from_str_radix(digits, radix)
                .map(|value| value as i64)
                .map_err(|_| Problem::Malformed);
        }
        if self.eat("@rel32@lo") {
            self.relocation = Some(Relocation::Low);
        } else if self.eat("@rel32@hi") {
            self.relocation = Some(Relocation::High);
        }
        (self.lookup)(word).map(|address| address as i64).ok_or(Problem::Undefined(word))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }
}
