//! Semantic checking: finds what each name stands for, gives each expression its type, and
//! evaluates what is constant. It finds every mistake, so that lowering cannot fail.
//!
//! The tree stays as it is. What the checker learns goes into the side tables of [`Facts`]:
//!
//! ```text
//! int rest = a % 2;    declared[rest]  = a local variable of type int
//!                      initial[rest]   = the expression a % 2
//!                      bindings[a]     = the declaration of the parameter a
//!                      type_of[a % 2]  = int
//!                      constants[2]    = 2
//! ```
//!
//! A check that can fail returns a `Result`. `reporter.note` records its error and gives an
//! `Option`, so that checking goes on, and a name whose declaration has failed `is_broken` and
//! causes no more errors.
//!
//! This file checks declarations and statements, and [`expressions`] checks expressions. That is
//! all that a program with functions and `int` variables needs. The other files have arrays,
//! constants, the library and the wording of errors, and [`c`] has what SysY lacks.

mod c;
mod constants;
mod conversions;
mod declarations;
mod declarators;
mod expressions;
mod initializers;
mod library;
mod mistakes;
mod places;
mod scopes;

use rustc_hash::FxHashMap;

use self::c::Jumps;
use self::conversions::Purpose;
use self::scopes::{Names, Scopes};
use crate::diagnostic::Result;
use crate::dialect::{Dialect, Rule};
use crate::frontend::ast::*;
use crate::frontend::facts::{Declared, Facts, Initial, Role};
use crate::frontend::per_variable::PerVariable;
use crate::frontend::reporter::{Nesting, Reporter};
use crate::frontend::types::Signature;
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
        early_calls: Vec::new(),
        body: Body::default(),
        in_condition: false,
        unused: None,
        depth: Nesting::default(),
    };
    for item in &ast.items {
        checker.is_in_library = item.is_library;
        let known = checker.facts.types.completed.len();
        checker.statement(item.stmt);
        if item.is_library {
            let types = &mut checker.facts.types;
            types.of_library.extend(types.completed.drain(known..));
        }
    }
    if checker.is_c() {
        checker.complete_globals();
        checker.bind_early_calls();
        checker.prefer_own_definitions();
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
    /// The calls of C that come before any declaration of their function.
    early_calls: Vec<ExprId>,

    body: Body<'s>,
    /// SysY has comparisons only in the condition of an `if` or a loop.
    in_condition: bool,
    /// The expression whose value nothing takes.
    unused: Option<ExprId>,
    depth: Nesting,
}

/// Where in its function the checker is.
#[derive(Default)]
struct Body<'s> {
    function: Option<DeclId>,
    in_loop: bool,
    depth: Nesting,
    jumps: Jumps<'s>,
}

/// An operand, with the type of its value.
type Operand = (ExprId, Ty);

impl Checker<'_, '_> {
    /// Works out the type of a new name and what it stands for, and puts it in scope.
    fn declaration(&mut self, id: DeclId) {
        let Decl { name, specifiers, body, .. } = self.ast.decls[id];
        if name.text.is_empty() {
            self.reporter.note(self.tag_alone(id));
            return;
        }
        let ty = self.reporter.note(self.declared_type(id));
        let is_function = ty.map_or(body.is_some(), |ty| self.facts.types.signature(ty).is_some());
        let role = match specifiers.storage {
            Some(Storage::Typedef) => Role::Typedef,
            _ if is_function => Role::Function,
            None | Some(Storage::Auto) if self.body.function.is_some() => Role::Local,
            _ => Role::Static,
        };
        self.facts.declared[id] = Declared {
            ty: ty.unwrap_or_default(),
            role,
            first: id,
            is_broken: ty.is_none(),
            ..Declared::default()
        };
        // A function or a global may have been declared before.
        if role != Role::Local && self.reporter.note(self.link(id)).is_none() {
            (self.facts.declared[id].first, self.facts.declared[id].is_broken) = (id, true);
        }
        self.enter_name(id);
        if !specifiers.attributes.is_empty() {
            self.attributes(id);
        }
        match role {
            Role::Function if let Some(body) = body => self.function(id, body),
            Role::Function => self.prototype(id),
            _ if self.facts.declared[id].is_broken => {}
            _ if ty.is_some_and(|ty| self.facts.types.is_variably_modified(ty)) => {
                self.facts.declared[id].is_broken =
                    self.reporter.note(self.variably_modified(id)).is_none()
            }
            Role::Typedef => _ = self.reporter.note(self.refuse_value(id, "a `typedef`")),
            _ => {
                // If its size or its constant value is unknown, its uses would only give more errors.
                let has_failed = self.reporter.note(self.variable(id)).is_none();
                let own = &mut self.facts.declared[id];
                own.is_broken |=
                    has_failed && (own.ty.is_const() || self.facts.types.size(own.ty).is_none());
            }
        }
    }

    fn variable(&mut self, id: DeclId) -> Result<()> {
        if self.role(id) == Role::Static && !self.is_definition(id)? {
            return Ok(());
        }
        let first = self.facts.declared[id].first;
        self.facts.declared[first].is_defined = true;
        let ty = self.facts.declared[first].ty;
        let Some(init) = self.ast.decls[id].init else { return self.without_initializer(id, ty) };
        match self.ast.inits[init] {
            Init::Value(value) if ty.is_number() => {
                self.value_for(value, ty, Purpose::Other)?;
                self.facts.initial.push(first, Initial { ty, value, ..Initial::default() });
                self.facts.declared[first].has_value = true;
            }
            _ => self.initializer(first, init)?,
        }
        self.note_constant(id, ty)
    }

    /// Checks the definition of a function.
    fn function(&mut self, id: DeclId, body: StmtId) {
        self.reporter.note(self.define(id));
        self.body = Body { function: Some(id), depth: Nesting::in_function(), ..Body::default() };
        // As in C, the parameters and the body's own variables share a scope.
        self.in_scope(|checker| {
            for &param in checker.ast.params(id).unwrap_or_default() {
                checker.reporter.note(checker.named_parameter(param));
            }
            checker.statements_of(body);
        });
        self.check_gotos();
        self.body = Body::default();
    }

    /// Checks one statement. A mistake in it does not keep the next from being checked.
    fn statement(&mut self, id: StmtId) {
        let (Stmt { kind, span }, reporter) = (&self.ast.stmts[id], self.reporter);
        match *kind {
            _ if reporter.is_full() => {}
            StmtKind::Empty => {}
            StmtKind::Declare(decls) => {
                self.ast[decls].iter().for_each(|&decl| self.declaration(decl))
            }
            StmtKind::Block(_) => self.part(id),
            StmtKind::Expr(value) => _ = reporter.note(self.effect(value)),
            // In C even a condition can declare a name, so each of these is a scope.
            StmtKind::If { .. } => self.in_scope(|checker| checker.if_statement(id)),
            StmtKind::While { condition, body } => self.in_scope(|checker| {
                checker.condition(condition);
                checker.loop_body(body);
            }),
            StmtKind::Break | StmtKind::Continue if self.body.in_loop => {}
            StmtKind::Return(value) => _ = reporter.note(self.return_statement(value, *span)),
            _ => self.statement_of_c(id),
        }
    }

    fn if_statement(&mut self, id: StmtId) {
        let (arms, otherwise) = self.ast.if_chain(id);
        for (condition, then) in arms {
            self.condition(condition);
            self.part(then);
        }
        if let Some(otherwise) = otherwise {
            self.part(otherwise);
        }
    }

    /// Checks a block's statements in the current scope, or the one statement `id`.
    fn statements_of(&mut self, id: StmtId) {
        match self.ast.stmts[id].kind {
            StmtKind::Block(stmts) => self.ast[stmts].iter().for_each(|&stmt| self.statement(stmt)),
            _ => self.statement(id),
        }
    }

    /// Checks a block, or the body of an `if` or a loop, in a scope of its own.
    fn part(&mut self, id: StmtId) {
        if self.reporter.note(self.body.depth.enter(self.ast.stmts[id].span)).is_some() {
            self.in_scope(|checker| checker.statements_of(id));
            self.body.depth.leave();
        }
    }

    fn loop_body(&mut self, id: StmtId) {
        let was_in_loop = std::mem::replace(&mut self.body.in_loop, true);
        self.part(id);
        self.body.in_loop = was_in_loop;
    }

    fn condition(&mut self, id: ExprId) {
        self.in_condition = true;
        self.reporter.note(self.scalar(id));
        self.in_condition = false;
    }

    fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> Result<()> {
        let function = self.body.function.expect("a statement is in a function");
        let signature = self.facts.types.signature(self.facts.declared[function].ty);
        // The function has no type if its header had a mistake.
        let Some(&Signature { result, .. }) = signature else { return Ok(()) };
        match (value, result.is_void() || self.is_void_main(function)) {
            (None, true) => Ok(()),
            (Some(value), false) => self.value_for(value, result, Purpose::Other),
            _ => self.unsuited_return(function, result, value, span),
        }
    }

    fn in_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.enter();
        self.tags.enter();
        let outer = self.body.jumps.variable_types.len();
        let result = check(self);
        self.body.jumps.variable_types.truncate(outer);
        self.scopes.leave();
        self.tags.leave();
        result
    }

    fn span(&self, id: ExprId) -> Span {
        self.ast.exprs[id].span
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
