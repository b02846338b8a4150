//! Computes the condition of an `#if`, by precedence climbing. Its macros have been expanded, so a
//! name that is left counts as 0. All numbers have 64 bits.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::Dialect;
use crate::frontend::reporter::Reporter;
use crate::frontend::tokens::lexer::Piece;
use crate::frontend::tokens::numbers;
use crate::frontend::tokens::{Literal, Token};
use crate::support::source::Span;

const MAX_DEPTH: usize = 200;

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Clone, Copy)]
struct Number {
    /// `None` after a division by zero, which is no mistake in an operand that is not used.
    bits: Option<u64>,
    is_unsigned: bool,
}

impl Number {
    fn truth(self) -> Option<bool> {
        self.bits.map(|bits| bits != 0)
    }

    fn of_truth(truth: Option<bool>) -> Number {
        Number { bits: truth.map(u64::from), is_unsigned: false }
    }
}

pub(super) fn holds(line: &[Piece<'_>], directive: Span, dialect: Dialect) -> Result<bool> {
    let mut parser = Parser { rest: line, last: directive, dialect };
    let value = parser.conditional(0)?;
    if !parser.rest.is_empty() {
        return Err(parser.expected("an operator"));
    }
    value.truth().ok_or_else(|| Code::Directive.at(directive, "this condition divides by zero"))
}

struct Parser<'a, 's> {
    rest: &'a [Piece<'s>],
    last: Span,
    dialect: Dialect,
}

impl Parser<'_, '_> {
    fn conditional(&mut self, depth: usize) -> Result<Number> {
        let condition = self.binary(0, depth)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.conditional(depth + 1)?;
        self.expect(":")?;
        let otherwise = self.conditional(depth + 1)?;
        let bits =
            condition.truth().and_then(|truth| if truth { then.bits } else { otherwise.bits });
        Ok(Number { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
    }

    fn binary(&mut self, level: usize, depth: usize) -> Result<Number> {
        let Some(operators) = LEVELS.get(level) else { return self.unary(depth) };
        let mut left = self.binary(level + 1, depth)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            left = apply(operator, left, self.binary(level + 1, depth)?);
        }
        Ok(left)
    }

    fn unary(&mut self, depth: usize) -> Result<Number> {
        if depth > MAX_DEPTH {
            let message = format!("this condition is nested more than {MAX_DEPTH} deep");
            return Err(Code::TooDeep.at(self.last, message));
        }
        if self.eat("(") {
            let inner = self.conditional(depth + 1)?;
            return self.expect(")").map(|()| inner);
        }
        let Some(sign) = ["+", "-", "~", "!"].into_iter().find(|sign| self.eat(sign)) else {
            return self.literal();
        };
        let operand = self.unary(depth + 1)?;
        Ok(match sign {
            "-" => Number { bits: operand.bits.map(u64::wrapping_neg), ..operand },
            "~" => Number { bits: operand.bits.map(|bits| !bits), ..operand },
            "!" => Number::of_truth(operand.truth().map(|truth| !truth)),
            _ => operand,
        })
    }

    fn literal(&mut self) -> Result<Number> {
        let Some(&piece) = self.rest.first() else { return Err(self.expected("an integer")) };
        // The directive has been noted as an extension, so its literals need not be.
        let (text, span, quiet) = (piece.text, piece.span, &Reporter::default());
        let (bits, is_unsigned) = match piece.token {
            Token::Digits
                if let Literal::Integer(integer) =
                    numbers::number(text, span, self.dialect, quiet)? =>
            {
                (integer.value, integer.is_unsigned || integer.value > i64::MAX as u64)
            }
            Token::Quoted => (numbers::character(text, span, self.dialect, quiet)? as u64, false),
            _ if piece.is_word() => (0, false),
            _ => return Err(self.expected("an integer")),
        };
        self.eat(text);
        Ok(Number { bits: Some(bits), is_unsigned })
    }

    fn eat(&mut self, text: &str) -> bool {
        let next = self.rest.split_first().filter(|(next, _)| next.text == text);
        next.map(|(next, rest)| (self.last, self.rest) = (next.span, rest)).is_some()
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let (span, found) =
            self.rest.first().map_or((self.last, ""), |next| (next.span, next.text));
        Diagnostic::expected(span, what, found).or_code(Code::Directive)
    }
}

fn apply(operator: &str, left: Number, right: Number) -> Number {
    let is_shift = matches!(operator, "<<" | ">>");
    let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
    // With twice the bits, one set of operators serves both kinds of number.
    let widen = |bits: u64| if is_unsigned { i128::from(bits) } else { i128::from(bits as i64) };
    let operands = left.bits.map(widen).zip(right.bits.map(widen));
    let compare =
        |test: fn(&i128, &i128) -> bool| Number::of_truth(operands.map(|(a, b)| test(&a, &b)));
    let compute = |result: fn(i128, i128) -> Option<i128>| Number {
        bits: operands.and_then(|(a, b)| result(a, b)).map(|wide| wide as u64),
        is_unsigned,
    };
    match operator {
        "||" => {
            Number::of_truth(left.truth().and_then(|a| if a { Some(a) } else { right.truth() }))
        }
        "&&" => {
            Number::of_truth(left.truth().and_then(|a| if a { right.truth() } else { Some(a) }))
        }
        "==" => compare(i128::eq),
        "!=" => compare(i128::ne),
        "<" => compare(i128::lt),
        "<=" => compare(i128::le),
        ">" => compare(i128::gt),
        ">=" => compare(i128::ge),
        "|" => compute(|a, b| Some(a | b)),
        "^" => compute(|a, b| Some(a ^ b)),
        "&" => compute(|a, b| Some(a & b)),
        "<<" => compute(|a, b| Some(a << b.clamp(0, 64))),
        ">>" => compute(|a, b| Some(a >> b.clamp(0, 64))),
        "+" => compute(|a, b| Some(a + b)),
        "-" => compute(|a, b| Some(a - b)),
        "*" => compute(|a, b| Some(a.wrapping_mul(b))),
        "/" => compute(i128::checked_div),
        _ => compute(i128::checked_rem),
    }
}
