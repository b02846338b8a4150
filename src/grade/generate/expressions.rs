//! Expressions, which have no effects, and conditions, which may.

use super::{ARRAY_LEN, Function, Generator, Kind, MAX_CALL_WORK, VARIABLE_BOUND};
use crate::dialect::Feature;

const MAX_BOUND: i64 = 1 << 30;
/// A float is a quarter of an integer below this, so the product of two has at most 20 bits.
const FLOAT_BOUND: i64 = 997;
const RELATIONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Sign,
    Atom,
}

/// An integer expression whose magnitude is at most `bound`.
struct Int {
    text: String,
    bound: i64,
    binding: Binding,
}

impl Int {
    fn atom(text: impl ToString, bound: i64) -> Int {
        Int { text: text.to_string(), bound, binding: Binding::Atom }
    }

    fn number(value: i64) -> Int {
        Int::atom(value, value)
    }

    /// In parentheses if it binds less tightly than `binding`.
    fn as_operand(&self, binding: Binding) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text.clone() }
    }

    fn joined(&self, operator: char, right: &Int, bound: i64) -> Int {
        let [binding, tighter] = match operator {
            '+' | '-' => [Binding::Sum, Binding::Product],
            _ => [Binding::Product, Binding::Sign],
        };
        let text = format!("{} {operator} {}", self.as_operand(binding), right.as_operand(tighter));
        Int { text, bound, binding }
    }
}

impl Generator {
    /// One that a variable may hold.
    pub(super) fn value(&mut self, depth: u32) -> String {
        let value = self.int(depth);
        self.within(value, VARIABLE_BOUND).text
    }

    /// One of any size.
    pub(super) fn wide_value(&mut self, depth: u32) -> String {
        self.int(depth).text
    }

    pub(super) fn constant(&mut self) -> String {
        self.literal().text
    }

    fn literal(&mut self) -> Int {
        let limit = self.pick(&[4, 10, 100, VARIABLE_BOUND]);
        let number = Int::number(self.rng.i64(0..limit));
        if self.one_in(3) { self.negated(number) } else { number }
    }

    fn int(&mut self, depth: u32) -> Int {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.variable(&[Kind::Int, Kind::Counter, Kind::Constant], false) {
                Some(variable) if !self.one_in(4) => Int::atom(variable.name, VARIABLE_BOUND),
                _ => self.literal(),
            };
        };
        let choice = self.rng.u8(0..14);
        if choice < 2
            && let Some(element) = self.element(depth, false)
        {
            return Int::atom(element, VARIABLE_BOUND);
        } else if choice == 2
            && let Some(callee) = self.callee(|it| it.is_pure)
        {
            return Int::atom(self.call(&callee, depth), VARIABLE_BOUND);
        }
        let (left, divisor) = (self.int(depth), self.pick(&[2, 3, 4, 7, 8, 10, 64, 100]));
        match choice {
            3 => self.negated(left),
            4 => self.remainder(left, divisor),
            5 => {
                let divisor = if self.one_in(4) {
                    self.negated(Int::number(divisor))
                } else {
                    Int::number(divisor)
                };
                left.joined('/', &divisor, left.bound / divisor.bound)
            }
            6 | 7 => left,
            _ => {
                let (operator, right) = (self.pick(&['+', '-', '*']), self.int(depth));
                self.combined(left, operator, right)
            }
        }
    }

    fn combined(&self, left: Int, operator: char, right: Int) -> Int {
        match if operator == '*' { left.bound * right.bound } else { left.bound + right.bound } {
            bound @ ..=MAX_BOUND => left.joined(operator, &right, bound),
            _ => self.combined(
                self.within(left, VARIABLE_BOUND),
                operator,
                self.within(right, VARIABLE_BOUND),
            ),
        }
    }

    fn within(&self, value: Int, bound: i64) -> Int {
        if value.bound > bound { self.remainder(value, bound) } else { value }
    }

    fn remainder(&self, value: Int, divisor: i64) -> Int {
        match !self.has(Feature::LogicOrRemainder) {
            true => Int::atom(format!("rem({}, {divisor})", value.text), divisor - 1),
            false => value.joined('%', &Int::number(divisor), divisor - 1),
        }
    }

    fn negated(&self, value: Int) -> Int {
        match !self.has(Feature::UnaryOperator) {
            true => Int::number(0).joined('-', &value, value.bound),
            false => Int {
                text: format!("-{}", value.as_operand(Binding::Atom)),
                binding: Binding::Sign,
                ..value
            },
        }
    }

    pub(super) fn element(&mut self, depth: u32, is_written: bool) -> Option<String> {
        let array = self.variable(&[Kind::Array, Kind::Matrix], is_written)?;
        let row = if array.kind == Kind::Matrix {
            format!("[{}]", self.rng.u8(0..2))
        } else {
            String::new()
        };
        Some(format!("{}{row}[{}]", array.name, self.index(depth)))
    }

    fn index(&mut self, depth: u32) -> String {
        match (self.rng.u8(0..4), self.variable(&[Kind::Counter], false)) {
            (0, _) => {
                let (value, length) = (self.int(depth), i64::from(ARRAY_LEN));
                let positive =
                    self.combined(self.remainder(value, length), '+', Int::number(length));
                self.remainder(positive, length).text
            }
            (1 | 2, Some(counter)) => counter.name,
            _ => self.rng.u32(..ARRAY_LEN).to_string(),
        }
    }

    /// One that a variable may hold.
    pub(super) fn float_value(&mut self, depth: u32) -> String {
        match (self.rng.u8(0..4), self.variable(&[Kind::Float], false)) {
            (0, Some(variable)) => variable.name,
            (1, _) => format!("{:?}", f32::from(self.rng.u8(..)) / 4.0),
            (choice, _) => {
                let value = self.int(depth);
                match choice {
                    2 => self.within(value, FLOAT_BOUND / 4).text,
                    _ => format!(
                        "{} * 0.25",
                        self.within(value, FLOAT_BOUND).as_operand(Binding::Product)
                    ),
                }
            }
        }
    }

    /// Below 2^16 in size, or with `is_sum` below 2^9.
    pub(super) fn float(&mut self, is_sum: bool) -> Option<String> {
        let (left, right) = (self.variable(&[Kind::Float], false)?.name, self.float_value(0));
        Some(format!("{left} {} ({right})", self.pick(&["+", "-", "*"][..3 - usize::from(is_sum)])))
    }

    /// A function that is cheap enough to be called here.
    pub(super) fn callee(&mut self, is_wanted: impl Fn(&Function) -> bool) -> Option<Function> {
        let is_cheap = |it: &&Function| it.work * self.body.trips <= MAX_CALL_WORK && is_wanted(it);
        let found = Vec::from_iter(self.functions.iter().filter(is_cheap).cloned());
        (!found.is_empty()).then(|| self.pick(&found))
    }

    pub(super) fn call(&mut self, callee: &Function, depth: u32) -> String {
        self.body.work += callee.work * self.body.trips;
        let arguments =
            Vec::from_iter(callee.params.iter().map(|&kind| self.argument(kind, depth)));
        format!("{}({})", callee.name, arguments.join(", "))
    }

    pub(super) fn argument(&mut self, kind: Kind, depth: u32) -> String {
        match kind {
            Kind::Counter => self.rng.u8(0..4).to_string(),
            Kind::Float => self.float_value(depth),
            Kind::Array => {
                let array =
                    self.variable(&[Kind::Array, Kind::Matrix], false).expect("one is global");
                array.name + if array.kind == Kind::Matrix { "[1]" } else { "" }
            }
            _ => self.value(depth),
        }
    }

    /// SysY has no parentheses around a condition, so this is an `||` of `&&`s.
    pub(super) fn condition(&mut self) -> String {
        let mut text = self.test();
        while self.has(Feature::LogicOrRemainder) && self.one_in(3) {
            text = format!("{text} {} {}", self.pick(&["&&", "||"]), self.test());
        }
        text
    }

    fn test(&mut self) -> String {
        let (left, relation, right) = (self.int(1), self.pick(&RELATIONS), self.int(1).text);
        match self.rng.u8(0..10) {
            0 => left.text,
            1 if self.has(Feature::UnaryOperator) => format!("!{}", left.as_operand(Binding::Atom)),
            2 if let Some(float) = self.float(false) => {
                format!("{float} {relation} {}", self.float_value(0))
            }
            3 if self.has(Feature::LogicOrRemainder)
                && let Some(divisor) = self.variable(&[Kind::Int, Kind::Counter], false) =>
            {
                let (left, operator) = (left.as_operand(Binding::Product), self.pick(&['/', '%']));
                format!("{0} != 0 && {left} {operator} {0} {relation} {right}", divisor.name)
            }
            4..7 if !self.body.is_pure => format!("trace({}) {relation} {right}", left.text),
            _ => format!("{} {relation} {right}", left.text),
        }
    }
}
