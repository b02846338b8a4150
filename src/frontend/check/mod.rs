//! Semantic checking: resolves names, checks types, and evaluates what is constant.
//!
//! The tree stays as it is. What lowering needs to know goes into the side tables of [`Facts`].

mod assignments;
mod calls;
mod declarations;
mod expressions;
mod functions;
mod initializers;
mod operators;
mod per_variable;
mod scopes;
mod statements;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};

use self::per_variable::PerVariable;
use self::scopes::Scopes;
use super::ast::*;
use super::format_string::Piece;
use super::reporter::Reporter;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::runtime::{Builtin, Dialect};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::source::Span;

/// The checker and lowering recurse once per level, so this bounds the stack they need.
const MAX_NESTING: u32 = 10_000;

/// What the checker learned about a correct program.
#[derive(Default)]
pub(super) struct Facts {
    /// The value of every expression that has one at compile time.
    pub(super) constants: SecondaryMap<ExprId, Option<Constant>>,
    /// What each variable expression names.
    pub(super) bindings: SecondaryMap<ExprId, VarId>,
    pub(super) callees: FxHashMap<ExprId, Callee>,
    /// The lengths of all dimensions but a parameter's first.
    pub(super) dims: PerVariable<u32>,
    /// The initialiser with its braces resolved: (index in row-major order, value), sorted by
    /// index. The scalars in between are zero.
    pub(super) initial: PerVariable<(u32, ExprId)>,
    /// For a binary operation, a compound assignment or a `?:`, whether it computes a `float`.
    pub(super) is_float: SecondaryMap<ExprId, bool>,
    pub(super) void_conditionals: FxHashSet<ExprId>,
    /// Each `++` or `--` that is only two signs.
    pub(super) sign_pairs: FxHashSet<ExprId>,
}

pub(super) enum Callee {
    /// The definition, which may come after the call.
    Defined(FunctionId),
    Builtin(Builtin),
    Putf(Vec<Piece>),
}

/// The facts are complete only if `reporter` has no errors afterwards.
pub(super) fn check(ast: &Ast<'_>, dialect: Dialect, reporter: &Reporter) -> Facts {
    let definitions = ast.functions.iter().rev().filter(|(_, function)| function.body.is_some());
    let mut checker = Checker {
        ast,
        dialect,
        reporter,
        facts: Facts {
            constants: table_for(&ast.exprs),
            initial: PerVariable::for_all(ast),
            ..Facts::default()
        },
        scopes: Scopes::new(ast),
        functions: FxHashMap::default(),
        definitions: definitions.map(|(id, function)| (function.name.text, id)).collect(),
        broken: FxHashSet::default(),
        current_function: FunctionId::default(),
        being_initialized: None,
        in_loop: false,
        in_condition: false,
        nesting: [0; 2],
    };
    for item in &ast.items {
        match *item {
            Item::Variables(vars) => ast[vars].iter().for_each(|&var| checker.global(var)),
            Item::Function(function) => checker.function(function),
        }
    }
    reporter.note(checker.main());
    checker.facts
}

struct Checker<'a> {
    ast: &'a Ast<'a>,
    dialect: Dialect,
    reporter: &'a Reporter,
    facts: Facts,
    scopes: Scopes<'a>,
    /// Functions have a name space of their own: `int f; f(f);` is fine in a block.
    functions: FxHashMap<&'a str, FunctionId>,
    /// Those of the whole program, wherever they are.
    definitions: FxHashMap<&'a str, FunctionId>,
    /// The variables whose type or value is unknown after a mistake. Their uses are passed over.
    broken: FxHashSet<VarId>,
    current_function: FunctionId,
    /// A variable is in scope in its own initialiser, but has no value there yet.
    being_initialized: Option<VarId>,
    in_loop: bool,
    in_condition: bool,
    nesting: [u32; 2],
}

/// Each has the whole limit to itself.
#[derive(Clone, Copy)]
enum Nesting {
    Statements,
    Expressions,
}

impl Checker<'_> {
    /// Runs `check` one level of nesting deeper.
    fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.deeper(Nesting::Expressions, span, check)
    }

    fn deeper<T>(
        &mut self,
        kind: Nesting,
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.nesting[kind as usize] == MAX_NESTING {
            if self.reporter.has(|earlier| earlier.code() == Some(Code::TooDeep)) {
                return Err(Diagnostic::follow_on());
            }
            let start = Span { end: span.start, ..span };
            return Err(Code::TooDeep
                .at(start, format!("this is nested more than {MAX_NESTING} levels deep")));
        }
        self.nesting[kind as usize] += 1;
        let result = check(self);
        self.nesting[kind as usize] -= 1;
        result
    }

    /// Goes on to `second` even if `first` has failed, since its mistakes are its own.
    fn both<A, B>(
        &mut self,
        first: Result<A>,
        second: impl FnOnce(&mut Self) -> Result<B>,
    ) -> Result<(A, B)> {
        let (first, second) = (self.reporter.note(first), second(self)?);
        first.map(|first| (first, second)).ok_or_else(Diagnostic::follow_on)
    }

    fn span(&self, id: ExprId) -> Span {
        self.ast.exprs[id].span
    }
}
