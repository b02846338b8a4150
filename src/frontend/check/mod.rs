//! Semantic checking: resolves names, gives each expression its type, and evaluates what is
//! constant. What it finds goes into [`Facts`].

mod assignments;
mod calls;
mod constants;
mod conversions;
mod declarations;
mod declarators;
mod expressions;
mod formats;
mod functions;
mod initializers;
mod operators;
mod places;
mod scopes;
mod statements;
mod tags;

use rustc_hash::FxHashMap;

use self::scopes::{Names, Scopes};
use self::statements::Body;
use super::ast::*;
use super::facts::{Facts, Role};
use super::per_variable::PerVariable;
use super::reporter::{Nesting, Reporter};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Dialect, Rule};
use crate::support::id::table_for;
use crate::support::source::Span;

/// The facts are complete only if `reporter` has no errors afterwards. With `is_alone`, no other
/// file is part of the program.
pub(super) fn check<'s>(
    ast: &Ast<'s>,
    dialect: Dialect,
    is_alone: bool,
    reporter: &Reporter,
) -> Facts<'s> {
    let definitions = ast.decls.iter().rev().filter(|(_, decl)| decl.body.is_some());
    let names = Names::of(ast);
    let mut checker = Checker {
        ast,
        dialect,
        is_alone,
        is_whole_sysy: is_alone && !dialect.follows(Rule::DeclarationsOfC),
        reporter,
        facts: Facts {
            type_of: table_for(&ast.exprs),
            constants: table_for(&ast.exprs),
            declared: table_for(&ast.decls),
            initial: PerVariable::for_all(ast),
            ..Facts::default()
        },
        scopes: Scopes::new(&names, ast.decls.len()),
        tags: Scopes::new(&names, 0),
        library: FxHashMap::default(),
        is_in_library: false,
        linked: FxHashMap::default(),
        definitions: definitions.map(|(id, decl)| (decl.name.text, id)).collect(),
        body: Body::default(),
        in_condition: false,
        unused: None,
        depth: Nesting::default(),
    };
    for item in &ast.items {
        checker.is_in_library = item.is_library;
        checker.statement(item.stmt);
    }
    if checker.is_c() {
        checker.complete_globals();
    }
    reporter.note(checker.main());
    checker.facts
}

struct Checker<'a, 's> {
    ast: &'a Ast<'s>,
    dialect: Dialect,
    /// No other file is part of the program.
    is_alone: bool,
    /// It is a SysY program in one file, so it must define all that it uses.
    is_whole_sysy: bool,
    reporter: &'a Reporter,
    facts: Facts<'s>,

    scopes: Scopes<'a>,
    /// The names after `struct`, `union` and `enum` are apart from the others.
    tags: Scopes<'a>,
    /// What toyc's headers declare. This lies outside the file's scope, so a program may hide it.
    library: FxHashMap<&'s str, DeclId>,
    is_in_library: bool,
    /// The first declaration of each function and global variable, even if that is out of scope.
    linked: FxHashMap<&'s str, DeclId>,
    /// The functions that the file defines, wherever they are.
    definitions: FxHashMap<&'s str, DeclId>,

    body: Body<'s>,
    in_condition: bool,
    /// The expression whose value nothing takes.
    unused: Option<ExprId>,
    depth: Nesting,
}

fn redefinition(name: Ident<'_>, earlier: Ident<'_>) -> Diagnostic {
    Code::Redefinition
        .at(name.span, format!("`{}` is defined twice", name.text))
        .with_label(earlier.span, "first defined here")
}

impl Checker<'_, '_> {
    /// Runs `check` one level of nesting deeper.
    fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth.enter(span)?;
        let result = check(self);
        self.depth.leave();
        result
    }

    fn in_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.enter();
        self.tags.enter();
        let result = check(self);
        self.scopes.leave();
        self.tags.leave();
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

    fn spell(&self, ty: Ty) -> String {
        self.facts.types.spell(ty)
    }

    fn role(&self, id: DeclId) -> Role {
        self.facts.declared[id].role
    }

    fn follows(&self, rule: Rule) -> bool {
        self.dialect.follows(rule)
    }

    /// Whether declarations mean what they do in C.
    fn is_c(&self) -> bool {
        self.follows(Rule::DeclarationsOfC)
    }
}
