//! Computes the condition of an `#if`. Its macros have been expanded, so a name that is left counts
//! as 0. All numbers have 64 bits.

use super::{Context, attempt};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frontend::ast::BinaryOp::{self, *};
use crate::frontend::ast::{ExprId, ExprKind, UnaryOp};
use crate::frontend::reporter::Reporter;
use crate::frontend::tokens::{Lexeme, Literal, Token, literal};
use crate::support::id::PrimaryMap;
use crate::support::source::Span;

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

pub(in crate::frontend) fn holds<'s>(
    line: &[Lexeme<'s>],
    directive: Span,
    context: Context<'s, '_>,
) -> Result<bool> {
    // The directive has been noted as an extension, so its literals need not be.
    let context = Context { reporter: &Reporter::default(), ..context };
    let expected = |what: &str, at: usize| {
        let span = line.get(at).or(line.last()).map_or(directive, |lexeme| lexeme.span);
        let found = line.get(at).map_or("", |lexeme| lexeme.text);
        Diagnostic::expected(span, what, found).or_code(Code::Directive)
    };

    // The tokens of one macro share a span, so here a span is a place in the line instead.
    let mut last_read = 0;
    let tokens = (0..).map_while(|at| {
        last_read = at;
        let lexeme = line.get(at)?;
        let token = if lexeme.is_word() { Token::Name } else { lexeme.token };
        Some(Lexeme { token, span: Span::new(at, at + 1), ..*lexeme })
    });
    let start = Lexeme { token: Token::Condition, text: "", span: directive };
    let parsed = attempt(&mut [start].into_iter().chain(tokens), context);
    let (ast, root) = parsed.map_err(|stuck| {
        let wanted = [("number", "an integer"), (")", "`)`"), (":", "`:`")];
        let what = wanted.into_iter().find(|(token, _)| stuck.expects(token));
        expected(what.map_or("an operator", |(_, what)| what), last_read)
    })?;

    // A node's operands come before it, so no recursion is needed.
    let mut values = PrimaryMap::<ExprId, Number>::new();
    for expr in ast.exprs.values() {
        let at = expr.span.start as usize;
        let value = match expr.kind {
            ExprKind::Name(_) => Some(Number::of_truth(Some(false))),
            ExprKind::Number { .. } => {
                integer(literal(line[at], context.dialect, context.reporter)?)
            }
            ExprKind::Paren(inner) => Some(values[inner]),
            ExprKind::Unary { op, operand } => Some(unary(op, values[operand])),
            ExprKind::Binary { op, lhs, rhs } => Some(binary(op, values[lhs], values[rhs])),
            ExprKind::Conditional { condition, if_true, if_false } => {
                let (yes, no) = (values[if_true], values[if_false]);
                let bits =
                    values[condition].truth().and_then(|it| if it { yes.bits } else { no.bits });
                Some(Number { bits, is_unsigned: yes.is_unsigned || no.is_unsigned })
            }
            _ => None,
        };
        values.push(value.ok_or_else(|| expected("an integer", at))?);
    }
    root.and_then(|root| values[root].truth())
        .ok_or_else(|| Code::Directive.at(directive, "this condition divides by zero"))
}

fn integer(literal: Literal) -> Option<Number> {
    let (bits, is_unsigned) = match literal {
        Literal::Integer(it) => (it.value, it.is_unsigned || it.value > i64::MAX as u64),
        Literal::Character(value) => (value as u64, false),
        Literal::Floating(_) => return None,
    };
    Some(Number { bits: Some(bits), is_unsigned })
}

fn unary(op: UnaryOp, operand: Number) -> Number {
    match op {
        UnaryOp::Plus => operand,
        UnaryOp::Minus => Number { bits: operand.bits.map(u64::wrapping_neg), ..operand },
        UnaryOp::BitNot => Number { bits: operand.bits.map(|bits| !bits), ..operand },
        UnaryOp::Not => Number::of_truth(operand.truth().map(|truth| !truth)),
    }
}

fn binary(op: BinaryOp, left: Number, right: Number) -> Number {
    let is_unsigned = left.is_unsigned || right.is_unsigned && !matches!(op, Shl | Shr);
    // With twice the bits, one set of operators serves both kinds of number.
    let widen = |bits: u64| if is_unsigned { i128::from(bits) } else { i128::from(bits as i64) };
    let operands = left.bits.map(widen).zip(right.bits.map(widen));
    let compare =
        |test: fn(&i128, &i128) -> bool| Number::of_truth(operands.map(|(a, b)| test(&a, &b)));
    let compute = |result: fn(i128, i128) -> Option<i128>| Number {
        bits: operands.and_then(|(a, b)| result(a, b)).map(|wide| wide as u64),
        is_unsigned,
    };
    match op {
        Or => Number::of_truth(left.truth().and_then(|a| if a { Some(a) } else { right.truth() })),
        And => Number::of_truth(left.truth().and_then(|a| if a { right.truth() } else { Some(a) })),
        Comma => right,
        Eq => compare(i128::eq),
        Ne => compare(i128::ne),
        Lt => compare(i128::lt),
        Le => compare(i128::le),
        Gt => compare(i128::gt),
        Ge => compare(i128::ge),
        BitOr => compute(|a, b| Some(a | b)),
        BitXor => compute(|a, b| Some(a ^ b)),
        BitAnd => compute(|a, b| Some(a & b)),
        Shl => compute(|a, b| Some(a << b.clamp(0, 64))),
        Shr => compute(|a, b| Some(a >> b.clamp(0, 64))),
        Add => compute(|a, b| Some(a + b)),
        Sub => compute(|a, b| Some(a - b)),
        Mul => compute(|a, b| Some(a.wrapping_mul(b))),
        Div => compute(i128::checked_div),
        Rem => compute(i128::checked_rem),
    }
}
