//! Writes random programs that every correct compiler of a course must agree on.
//!
//! So a program keeps to its dialect's own definition, and relies on nothing that C leaves open:
//!
//! - Each integer expression knows a bound on its size, and takes a remainder before it could
//!   overflow. Indices are reduced in the same way, and a divisor is a constant or has been tested.
//! - Floats are small multiples of a quarter, so nothing is ever rounded.
//! - An expression has no effects, except between `&&` and `||`, which fix their order.
//! - Loops count to a constant, and a recursion counts down.
//!
//! The idea of safety by construction is from Livinskii, Babokin and Regehr, "Random Testing for C
//! and C++ Compilers with YARPGen", 2020.

mod declarations;
mod expressions;
mod statements;

use fastrand::Rng;

use crate::dialect::{Dialect, Feature};

/// No variable is ever larger, so the product of two fits an `int`.
const VARIABLE_BOUND: i64 = 10_007;
const ARRAY_LEN: u32 = 6;
/// In statements: the most that one call may add to a function's run.
const MAX_CALL_WORK: u32 = 3_000;

/// What a program may do without, if its dialect or its course does.
pub(crate) const OPTIONAL: [Feature; 10] = [
    Feature::Float,
    Feature::Const,
    Feature::Initializer,
    Feature::ArrayOfArrays,
    Feature::For,
    Feature::Break,
    Feature::Continue,
    Feature::UnaryOperator,
    Feature::LogicOrRemainder,
    Feature::Pointer,
];

/// The same seed and options give the same text. Of the [`OPTIONAL`] features, it has only those
/// that are `allowed` and in the dialect.
pub(crate) fn program(seed: u64, dialect: Dialect, allowed: &[Feature]) -> String {
    let features = allowed.iter().copied().filter(|&feature| dialect.has(feature)).collect();
    let mut generator =
        Generator { rng: Rng::with_seed(seed), dialect, features, ..Generator::default() };
    generator.program();
    generator.text
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    dialect: Dialect,
    features: Vec<Feature>,
    text: String,
    indent: usize,
    name_count: u32,
    /// Those in scope.
    variables: Vec<Variable>,
    functions: Vec<Function>,
    /// The assignments that stand for initialisers where there are none, until the declarations have ended.
    assignments: Vec<String>,
    body: Body,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Int,
    Float,
    Array,
    Matrix,
    /// Only its loop writes it, and it is always a valid index.
    Counter,
    Constant,
}

#[derive(Clone)]
struct Variable {
    name: String,
    kind: Kind,
    /// Whether a write to it is no effect of the function.
    is_local: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    /// A `Counter` is the depth of a recursion.
    params: Vec<Kind>,
    has_result: bool,
    is_pure: bool,
    work: u32,
}

/// The function that is being written.
#[derive(Default)]
struct Body {
    is_pure: bool,
    has_result: bool,
    is_main: bool,
    /// The counters that no loop around here uses.
    counters: Vec<String>,
    /// How often the current statement may run, and all so far together.
    trips: u32,
    work: u32,
    /// Whether `break` and `continue` are safe here.
    may_jump: bool,
}

impl Generator {
    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn is_cminus(&self) -> bool {
        self.dialect == Dialect::CMinus
    }

    /// A line that ends with `{` opens a level of indentation, and one that starts with `}` closes it.
    fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.indent -= usize::from(line.starts_with('}'));
        self.text += &format!("{}{line}\n", "  ".repeat(self.indent));
        self.indent += usize::from(line.ends_with('{'));
    }

    /// cminus-f's names have only letters.
    fn fresh_name(&mut self, prefix: &str) -> String {
        self.name_count += 1;
        let letter =
            |digit: u8| char::from(if self.is_cminus() { digit - b'0' + b'A' } else { digit });
        prefix.chars().chain(self.name_count.to_string().bytes().map(letter)).collect()
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.u32(..choices.len() as u32) as usize].clone()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    /// A variable of one of `kinds`. A pure function writes only its own.
    fn variable(&mut self, kinds: &[Kind], is_written: bool) -> Option<Variable> {
        let is_allowed = |it: &&Variable| {
            kinds.contains(&it.kind) && (it.is_local || !is_written || !self.body.is_pure)
        };
        let found = Vec::from_iter(self.variables.iter().filter(is_allowed).cloned());
        (!found.is_empty()).then(|| self.pick(&found))
    }
}
