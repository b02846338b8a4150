//! Finds what is allowed, but almost surely a mistake. A warning that may be false is left out.

use std::collections::BTreeMap;

use super::Checked;
use super::ast::*;
use super::check::Facts;
use super::reporter::MAX_MESSAGES;
use crate::diagnostic::{Code, Diagnostic};
use crate::support::source::Span;

pub(crate) fn find_warnings(Checked { ast, facts }: &Checked<'_>) -> Vec<Diagnostic> {
    let mut walk = Walk {
        ast,
        facts,
        warnings: Vec::new(),
        unset: BTreeMap::new(),
        clock: 0,
        arms: vec![0],
        loops: Vec::new(),
    };
    for Function { name, result, body, .. } in ast.functions.values() {
        let Some(body) = *body else { continue };
        if walk.statement(body).completes && result.is_some() && name.text != "main" {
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
        let name = ast.vars[var].name;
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
    facts: &'a Facts,
    warnings: Vec<Diagnostic>,
    unset: BTreeMap<VarId, Unset>,
    /// Counts the arms, which are the parts that may not run.
    clock: u32,
    /// When each arm and each loop around this point began.
    arms: Vec<u32>,
    loops: Vec<u32>,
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
            StmtKind::Empty => {}
            StmtKind::Declare(vars) => self.ast[vars].iter().for_each(|&var| self.declare(var)),
            StmtKind::Expr(value) => self.expression(value),
            StmtKind::Block(stmts) => {
                return self.ast[stmts].iter().fold(COMPLETES, |exits, &stmt| {
                    match exits.completes {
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
        self.facts.constants[id].map(Constant::is_true)
    }

    fn declare(&mut self, var: VarId) {
        let Var { is_const, init, .. } = self.ast.vars[var];
        if let [(_, value)] = self.facts.initial[var]
            && let ExprKind::Number(_) = self.ast.exprs[value].kind
        {
            return;
        }
        if self.facts.dims[var].is_empty() && !is_const {
            self.unset.insert(
                var,
                Unset { loop_depth: self.loops.len(), is_assigned: false, first_read: None },
            );
        }
        self.facts.initial[var].iter().for_each(|&(_, value)| self.expression(value));
        if init.is_some() {
            self.assign(var);
        }
    }

    fn expression(&mut self, id: ExprId) {
        match self.ast.exprs[id].kind {
            _ if self.facts.constants[id].is_some() => {}
            ExprKind::Number(_) | ExprKind::String(_) => {}
            ExprKind::Paren(operand)
            | ExprKind::Unary { operand, .. }
            | ExprKind::Cast { operand, .. } => self.expression(operand),
            ExprKind::Variable { .. } => self.access(id, true, false),
            ExprKind::Call { args, .. } => {
                self.ast[args].iter().for_each(|&arg| self.expression(arg))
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
        }
    }

    fn divisor(&mut self, id: ExprId, op: BinaryOp, rhs: ExprId) {
        let is_zero = self.facts.constants[rhs] == Some(Constant::Int(0));
        if matches!(op, BinaryOp::Div | BinaryOp::Rem) && is_zero && !self.facts.is_float[id] {
            self.warn(
                Code::DivisionByZero
                    .at(self.ast.exprs[rhs].span, "this divides by zero")
                    .with_note("the result is undefined"),
            );
        }
    }

    fn access(&mut self, id: ExprId, reads: bool, writes: bool) {
        let id = self.ast.without_parentheses(id);
        let (Expr { kind: ExprKind::Variable { name, indices }, span }, var) =
            (&self.ast.exprs[id], self.facts.bindings[id])
        else {
            return;
        };
        let known_lengths = self.facts.dims[var].iter().copied().map(Some);
        let lengths = self.ast.vars[var].open_dim.map(|_| None).into_iter().chain(known_lengths);
        for (&index, length) in self.ast[*indices].iter().zip(lengths) {
            self.expression(index);
            if let Some((length, constant)) = length
                .zip(self.facts.constants[index])
                .filter(|(length, index)| index.bits() >= *length)
            {
                let message = format!(
                    "the index {} is out of range for `{}`",
                    constant.bits() as i32,
                    name.text
                );
                let warning = Code::IndexOutOfRange
                    .at(self.ast.exprs[index].span, message)
                    .with_label(self.ast.vars[var].name.span, "declared here");
                self.warn(warning.with_help(format!(
                    "this dimension has the length {length}, and indices start at 0"
                )));
            }
        }
        if let Some(unset) = self.unset.get_mut(&var).filter(|unset| reads && !unset.is_assigned) {
            unset.first_read.get_or_insert(Read {
                span: *span,
                time: self.clock,
                arm: self.arms[self.arms.len() - 1],
            });
        }
        if writes {
            self.assign(var);
        }
    }

    /// An assignment further down still comes before a read, if an earlier trip of a loop can get
    /// to it without passing the read.
    fn assign(&mut self, var: VarId) {
        let Some(unset) = self.unset.get_mut(&var) else { return };
        unset.is_assigned = true;
        let loop_start = self.loops.get(unset.loop_depth);
        unset.first_read.take_if(|read| {
            loop_start.is_some_and(|&start| start <= read.time)
                && self.arms.binary_search(&read.arm).is_err()
        });
    }
}
