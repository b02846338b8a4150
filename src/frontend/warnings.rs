//! Finds what is allowed, but almost surely a mistake. A warning that may be false is left out.

use std::collections::BTreeMap;

use super::Checked;
use super::arithmetic::is_true;
use super::ast::*;
use super::facts::{Facts, Role};
use super::reporter::MAX_MESSAGES;
use crate::diagnostic::{Code, Diagnostic};
use crate::support::source::Span;

pub(crate) fn find_warnings(Checked { ast, facts, warnings, .. }: &Checked<'_>) -> Vec<Diagnostic> {
    let mut walk = Walk {
        ast,
        facts,
        warnings: warnings.clone(),
        unset: BTreeMap::new(),
        open: Vec::new(),
        clock: 0,
        arms: vec![0],
        loops: Vec::new(),
        has_jumps: false,
    };
    for (id, Decl { name, body, .. }) in &ast.decls {
        let Some(body) = *body else { continue };
        let has_result =
            facts.types.signature(facts.declared[id].ty).is_some_and(|it| !it.result.is_void());
        walk.has_jumps = false;
        if walk.statement(body).completes && has_result && name.text != "main" && !walk.has_jumps {
            let end = ast.stmts[body].span.end;
            let warning = Code::MissingReturn.at(
                Span { start: end - 1, end },
                format!("`{}` can end here without a `return`", name.text),
            );
            walk.warn(
                warning
                    .with_label(name.span, "it has a result")
                    .with_help("toyc then returns 0, but other compilers may not"),
            );
        }
    }
    for (var, read) in std::mem::take(&mut walk.unset)
        .into_iter()
        .filter_map(|(var, unset)| Some((var, unset.first_read?)))
    {
        let name = ast.decls[var].name;
        let warning = Code::Uninitialized
            .at(read.span, format!("`{}` is used before it is given a value", name.text));
        walk.warn(
            warning
                .with_label(name.span, "declared here")
                .with_help(format!("initialise it, as in `{} = 0`", name.text)),
        );
    }
    walk.warnings
}

/// The ways in which control can leave a statement, `return` aside.
#[derive(Clone, Copy, Default)]
struct Exits {
    completes: bool,
    breaks: bool,
    continues: bool,
}

const COMPLETES: Exits = Exits { completes: true, breaks: false, continues: false };

impl std::ops::BitOr for Exits {
    type Output = Exits;

    fn bitor(self, other: Exits) -> Exits {
        Exits {
            completes: self.completes | other.completes,
            breaks: self.breaks | other.breaks,
            continues: self.continues | other.continues,
        }
    }
}

/// A local scalar, from its declaration on.
#[derive(Clone, Copy)]
struct Unset {
    /// How many loops are around the declaration.
    loop_depth: usize,
    is_assigned: bool,
    /// A read that no assignment comes before.
    first_read: Option<Read>,
}

#[derive(Clone, Copy)]
struct Read {
    span: Span,
    time: u32,
    arm: u32,
}

struct Walk<'a> {
    ast: &'a Ast<'a>,
    facts: &'a Facts<'a>,
    warnings: Vec<Diagnostic>,
    unset: BTreeMap<DeclId, Unset>,
    /// Those of them that are declared since the last label.
    open: Vec<DeclId>,
    /// Counts the arms, which are the parts that may not run.
    clock: u32,
    /// When each arm and each loop around this point began.
    arms: Vec<u32>,
    loops: Vec<u32>,
    /// The function has a label so far. This walk does not follow jumps, so it is no longer sure.
    has_jumps: bool,
}

impl Walk<'_> {
    fn warn(&mut self, warning: Diagnostic) {
        if self.warnings.len() < MAX_MESSAGES {
            self.warnings.push(warning);
        }
    }

    fn in_arm<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.clock += 1;
        self.arms.push(self.clock);
        let result = walk(self);
        self.arms.pop();
        result
    }

    fn statement(&mut self, id: StmtId) -> Exits {
        match self.ast.stmts[id].kind {
            StmtKind::Empty | StmtKind::Assert { .. } | StmtKind::Case(_) => {}
            StmtKind::Label(_) | StmtKind::Goto(_) => self.lose_track(),
            StmtKind::Switch { value, body } => {
                self.expression(value);
                self.lose_track();
                self.in_arm(|walk| walk.statement(body));
            }
            StmtKind::Declare(vars) => self.ast[vars].iter().for_each(|&var| self.declare(var)),
            StmtKind::Expr(value) if self.never_returns(value) => return Exits::default(),
            StmtKind::Expr(value) => self.expression(value),
            StmtKind::Block(stmts) => {
                return self.ast[stmts].iter().fold(COMPLETES, |exits, &stmt| {
                    match exits.completes || self.is_label(stmt) {
                        true => Exits { completes: false, ..exits } | self.statement(stmt),
                        false => exits,
                    }
                });
            }
            StmtKind::If { .. } => return self.if_statement(id),
            StmtKind::While { condition, body } => {
                return self.repeat(Some(condition), body, None, None);
            }
            StmtKind::DoWhile { body, condition } => {
                return self.repeat(None, body, None, Some(condition));
            }
            StmtKind::For { init, condition, step, body } => {
                self.statement(init);
                return self.repeat(condition, body, step, None);
            }
            StmtKind::Break => return Exits { breaks: true, ..Exits::default() },
            StmtKind::Continue => return Exits { continues: true, ..Exits::default() },
            StmtKind::Return(value) => {
                value.into_iter().for_each(|value| self.expression(value));
                return Exits::default();
            }
        }
        COMPLETES
    }

    /// Forgets the reads in the loops around this point, since a jump may lead to an assignment.
    fn lose_track(&mut self) {
        self.has_jumps = true;
        let start = self.loops.first().copied().unwrap_or(u32::MAX);
        while let Some(unset) = self.open.pop().and_then(|var| self.unset.get_mut(&var)) {
            unset.is_assigned = true;
            unset.first_read.take_if(|read| read.time >= start);
        }
    }

    fn is_label(&self, id: StmtId) -> bool {
        matches!(self.ast.stmts[id].kind, StmtKind::Label(_) | StmtKind::Case(_))
    }

    /// As a call of `exit` does not.
    fn never_returns(&self, id: ExprId) -> bool {
        matches!(self.ast.exprs[id].kind, ExprKind::Call { callee, .. }
            if matches!(self.ast.exprs[callee].kind, ExprKind::Name(name @ ("exit" | "abort")) if self.facts.imports.contains(name)))
    }

    fn if_statement(&mut self, id: StmtId) -> Exits {
        let (arms, otherwise) = self.ast.if_chain(id);
        let mut exits = Exits::default();
        for (index, (condition, then)) in arms.into_iter().enumerate() {
            let known = if index == 0 {
                self.condition(condition)
            } else {
                self.in_arm(|walk| walk.condition(condition))
            };
            if known != Some(false) {
                exits = exits | self.in_arm(|walk| walk.statement(then));
            }
            if known == Some(true) {
                return exits;
            }
        }
        exits
            | otherwise.map_or(COMPLETES, |otherwise| self.in_arm(|walk| walk.statement(otherwise)))
    }

    /// A loop with its test before the body, after it, or nowhere.
    fn repeat(
        &mut self,
        before: Option<ExprId>,
        body: StmtId,
        step: Option<ExprId>,
        after: Option<ExprId>,
    ) -> Exits {
        self.clock += 1;
        self.loops.push(self.clock);
        let mut completes = before.is_some_and(|test| self.condition(test) != Some(true));
        self.in_arm(|walk| {
            let exits = walk.statement(body);
            step.into_iter().for_each(|step| walk.expression(step));
            let may_fail = after.is_some_and(|test| walk.condition(test) != Some(true));
            completes |= exits.breaks || may_fail && (exits.completes || exits.continues);
        });
        self.loops.pop();
        Exits { completes, ..Exits::default() }
    }

    /// Returns its truth, if that is constant.
    fn condition(&mut self, id: ExprId) -> Option<bool> {
        if let ExprKind::Assign { op: None, .. } = self.ast.exprs[id].kind {
            let warning = Code::AssignmentAsCondition
                .at(self.ast.exprs[id].span, "this condition is an assignment");
            self.warn(warning.with_help(
                "to compare, write `==`; to keep the assignment, put it in parentheses",
            ));
        }
        self.expression(id);
        self.facts.constants[id].map(is_true)
    }

    fn declare(&mut self, var: DeclId) {
        let (declared, initial) = (self.facts.declared[var], &self.facts.initial[var]);
        let is_plain = matches!(initial, [only] if matches!(self.ast.exprs[only.value].kind, ExprKind::Number { .. }));
        if declared.role != Role::Local || is_plain {
            return;
        }
        if self.facts.types.is_scalar(declared.ty) && !declared.ty.is_const() && !self.has_jumps {
            self.unset.insert(
                var,
                Unset { loop_depth: self.loops.len(), is_assigned: false, first_read: None },
            );
            self.open.push(var);
        }
        initial.iter().for_each(|part| self.expression(part.value));
        if declared.has_value {
            self.assign(var);
        }
    }

    fn expression(&mut self, id: ExprId) {
        let id = self.facts.bare(self.ast, id);
        match self.ast.exprs[id].kind {
            _ if self.facts.constants[id].is_some() => {}
            ExprKind::Unary { operand, .. }
            | ExprKind::Cast { operand, .. }
            | ExprKind::Deref(operand)
            | ExprKind::Member { base: operand, .. } => self.expression(operand),
            ExprKind::Name(_) | ExprKind::Index { .. } => self.access(id, true, false),
            // Through its address, anything may be stored in a variable.
            ExprKind::AddressOf(place) => self.access(place, false, false),
            ExprKind::Compound(var) => {
                self.facts.initial[var].iter().for_each(|part| self.expression(part.value))
            }
            ExprKind::Call { callee, args } => {
                [callee].iter().chain(&self.ast[args]).for_each(|&operand| self.expression(operand))
            }
            ExprKind::Step { target, .. } if self.facts.sign_pairs.contains(&id) => {
                self.expression(target)
            }
            ExprKind::Step { target, .. } => self.access(target, true, true),
            ExprKind::Assign { op, target, value } => {
                self.expression(value);
                self.access(target, op.is_some(), true);
                op.into_iter().for_each(|op| self.divisor(id, op, value));
            }
            ExprKind::Conditional { condition, if_true, if_false } => {
                self.expression(condition);
                [if_true, if_false]
                    .into_iter()
                    .for_each(|arm| self.in_arm(|walk| walk.expression(arm)));
            }
            ExprKind::Binary { .. } => {
                let (first, links) = self.ast.chain(id, |_| true);
                self.expression(first);
                for Link { id, op, rhs } in links {
                    if op.is_logical() {
                        self.in_arm(|walk| walk.expression(rhs))
                    } else {
                        self.expression(rhs)
                    }
                    self.divisor(id, op, rhs);
                }
            }
            _ => {}
        }
    }

    fn divisor(&mut self, id: ExprId, op: BinaryOp, rhs: ExprId) {
        let is_zero = self.facts.type_of[rhs].is_integer() && self.facts.integer(rhs) == Some(0);
        if matches!(op, BinaryOp::Div | BinaryOp::Rem)
            && is_zero
            && self.facts.type_of[id].is_integer()
        {
            self.warn(
                Code::DivisionByZero
                    .at(self.ast.exprs[rhs].span, "this divides by zero")
                    .with_note("the result is undefined"),
            );
        }
    }

    /// With neither `reads` nor `writes`, the address is taken.
    fn access(&mut self, id: ExprId, reads: bool, writes: bool) {
        let id = self.facts.bare(self.ast, id);
        let span = &self.ast.exprs[id].span;
        let var = match (self.ast.exprs[id].kind, self.facts.bindings[id]) {
            (ExprKind::Name(_), Some(var)) => var,
            (ExprKind::Name(_), None) => return,
            (ExprKind::Index { .. }, _) => return self.subscripts(id, !reads && !writes),
            _ => return self.expression(id),
        };
        if let Some(unset) = self.unset.get_mut(&var).filter(|unset| reads && !unset.is_assigned) {
            unset.first_read.get_or_insert(Read {
                span: *span,
                time: self.clock,
                arm: self.arms[self.arms.len() - 1],
            });
        }
        if writes || !reads {
            self.assign(var);
        }
    }

    /// An address may be that of the place just past an array.
    fn subscripts(&mut self, id: ExprId, is_address: bool) {
        let (root, subscripts) = self.ast.subscripts(id);
        let (name, mut base) =
            (self.facts.bindings[root].map(|var| self.ast.decls[var].name), root);
        self.expression(root);
        for (node, index) in subscripts {
            self.expression(index);
            if let (Some(name), Some((_, Some(length))), Some(constant)) =
                (name, self.facts.types.array(self.facts.type_of[base]), self.facts.integer(index))
                && constant as u64 >= u64::from(length) + u64::from(is_address)
            {
                let message = format!("the index {constant} is out of range for `{}`", name.text);
                let warning = Code::IndexOutOfRange
                    .at(self.ast.exprs[index].span, message)
                    .with_label(name.span, "declared here");
                self.warn(warning.with_help(format!(
                    "this dimension has the length {length}, and indices start at 0"
                )));
            }
            base = node;
        }
    }

    /// An assignment further down still comes before a read, if an earlier trip of a loop can get
    /// to it without passing the read.
    fn assign(&mut self, var: DeclId) {
        let Some(unset) = self.unset.get_mut(&var) else { return };
        unset.is_assigned = true;
        let loop_start = self.loops.get(unset.loop_depth);
        unset.first_read.take_if(|read| {
            loop_start.is_some_and(|&start| start <= read.time)
                && self.arms.binary_search(&read.arm).is_err()
        });
    }
}
