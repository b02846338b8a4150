//! Semantic checking: resolves names, checks types, and evaluates what is constant.
//!
//! The tree stays as it is. What lowering needs to know goes into the side tables of [`Facts`].

mod calls;
mod declarations;
mod expressions;
mod initializers;
mod scopes;
mod statements;
mod types;

use rustc_hash::FxHashMap;

use self::scopes::Scopes;
use super::ast::*;
use super::format_string::Piece;
use crate::diagnostic::{Diagnostic, Result};
use crate::id::SecondaryMap;
use crate::runtime::{Builtin, Dialect};
use crate::source::Span;

/// The checker and lowering recurse once per level, so this bounds the stack they need.
const MAX_NESTING: u32 = 10_000;

/// What the checker learned about a correct program.
#[derive(Default)]
pub(crate) struct Facts {
    /// The value of every expression that has one at compile time.
    pub(super) constants: SecondaryMap<ExprId, Option<Constant>>,
    /// What each variable expression names.
    pub(super) bindings: SecondaryMap<ExprId, VarId>,
    pub(super) callees: FxHashMap<ExprId, Callee>,
    pub(super) variables: SecondaryMap<VarId, Variable>,
}

pub(super) enum Callee {
    Defined(FunctionId),
    Builtin(Builtin),
    Putf(Vec<Piece>),
}

#[derive(Clone, Default)]
pub(super) struct Variable {
    /// The values of [`Var::dims`].
    pub dims: smallvec::SmallVec<[u32; 2]>,
    /// The initialiser with its braces resolved: (index in row-major order, value), sorted by
    /// index. The scalars in between are zero.
    pub initial: smallvec::SmallVec<[(u32, ExprId); 1]>,
}

/// With `strict`, whatever the definition of `dialect` lacks is an error.
pub(crate) fn check(ast: &Ast<'_>, dialect: Dialect, strict: bool) -> Result<Facts> {
    let mut checker = Checker {
        ast,
        dialect,
        strict,
        facts: Facts::default(),
        scopes: Scopes::default(),
        functions: FxHashMap::default(),
        current_function: FunctionId::default(),
        being_initialized: None,
        in_loop: false,
        in_condition: false,
        nesting: 0,
    };
    for item in &ast.items {
        match item {
            Item::Variables(vars) => vars.iter().try_for_each(|&var| checker.global(var))?,
            Item::Function(function) => checker.function(*function)?,
        }
    }
    checker.main()?;
    Ok(checker.facts)
}

struct Checker<'a> {
    ast: &'a Ast<'a>,
    dialect: Dialect,
    strict: bool,
    facts: Facts,
    scopes: Scopes<'a>,
    /// Functions have a name space of their own: `int f; f(f);` is fine in a block.
    functions: FxHashMap<&'a str, FunctionId>,
    current_function: FunctionId,
    /// A variable is in scope in its own initialiser, but has no value there yet.
    being_initialized: Option<VarId>,
    in_loop: bool,
    in_condition: bool,
    nesting: u32,
}

impl Checker<'_> {
    /// Runs `check` one level of nesting deeper.
    fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            let start = Span { start: span.start, end: span.start + 1 };
            return Err(Diagnostic::at(
                start,
                format!("this is nested more than {MAX_NESTING} levels deep"),
            ));
        }
        self.nesting += 1;
        let result = check(self);
        self.nesting -= 1;
        result
    }

    /// Accepts an extension of the language, unless checking is strict.
    fn extension(&self, span: Span, what: &str) -> Result<()> {
        if self.strict {
            return Err(Diagnostic::at(
                span,
                format!("{what} is an extension, which `--strict` refuses"),
            ));
        }
        Ok(())
    }

    fn span(&self, id: ExprId) -> Span {
        self.ast.exprs[id].span
    }
}
