//! Rearranges sums of integers: like terms are collected, and what a loop does not change is added
//! first, so that it can move out.
//!
//! ```text
//! while (...) s = s + a + 1 + i + b + a + 2;    =>    while (...) s = (2*a + b) + s + i + 3;
//! ```
//!
//! Wrapping addition is associative, so the result is the same. The order is by rank, as in Briggs
//! and Cooper, "Effective Partial Redundancy Elimination", 1994.

use crate::analysis::loops::Loops;
use crate::ir::BinaryOp::{self, Add, Mul, Sub};
use crate::ir::{Function, InstId, InstKind, Module, Replacements, Type, Value};
use crate::support::id::SecondaryMap;

/// The new sum needs all its terms at once, and so a register for each.
const MAX_TERMS: usize = 32;

pub(crate) fn run(module: &mut Module) {
    module.each_function(|_, _, function| {
        let loops = Loops::compute(&function.prune());
        let (homes, uses) = (function.homes(), function.use_counts());
        let depth = |value: Value| value.inst().map_or(0, |id| loops.depth(homes[id]));
        let mut is_absorbed: SecondaryMap<InstId, bool> = SecondaryMap::new();
        let mut replacements = Replacements::default();
        for block in function.blocks.keys() {
            // From the end, so that a whole sum comes before its parts.
            let mut reversed = Vec::new();
            for id in std::mem::take(&mut function.blocks[block].insts).into_iter().rev() {
                if !is_absorbed[id]
                    && function.insts[id].ty == Type::I32
                    && matches!(function.insts[id].kind, InstKind::Binary { op: Add | Sub, .. })
                {
                    let mut absorb = |part: InstId| {
                        uses[part] == 1
                            && homes[part] == block
                            && !std::mem::replace(&mut is_absorbed[part], true)
                    };
                    if let Some(mut sum) = Sum::collect(function, id, &mut absorb) {
                        sum.terms.sort_by_key(|&(value, factor)| (depth(value), factor < 0));
                        let invariant = sum
                            .terms
                            .iter()
                            .filter(|term| depth(term.0) < loops.depth(block))
                            .count();
                        if let Some(reason) = sum.reason_to_rebuild(invariant) {
                            function.remark(id, reason);
                            let (value, insts) = sum.build(function, id, invariant);
                            replacements.insert(id, value);
                            reversed.extend(insts.into_iter().rev());
                        }
                    }
                }
                reversed.push(id);
            }
            function.blocks[block].insts = reversed.into_iter().rev().collect();
        }
        replacements.apply(function);
    });
}

#[derive(Default)]
struct Sum {
    terms: Vec<(Value, i32)>,
    constant: Option<i32>,
    has_merged: bool,
}

impl Sum {
    /// `absorb` says whether an instruction serves this sum alone.
    fn collect(
        function: &Function,
        root: InstId,
        absorb: &mut impl FnMut(InstId) -> bool,
    ) -> Option<Sum> {
        let mut sum = Sum::default();
        let mut pending = vec![(Value::Inst(root), 1i32)];
        while let Some((value, factor)) = pending.pop() {
            match (value, function.definition(value)) {
                (Value::Int(constant), _) => {
                    sum.has_merged |= sum.constant.is_some();
                    sum.constant =
                        Some(sum.constant.unwrap_or(0).wrapping_add(constant.wrapping_mul(factor)));
                }
                (Value::Inst(id), Some(&InstKind::Binary { op: op @ (Add | Sub), lhs, rhs }))
                    if id == root || absorb(id) =>
                {
                    pending
                        .extend([(lhs, factor), (rhs, if op == Sub { -factor } else { factor })]);
                }
                (
                    Value::Inst(id),
                    Some(&InstKind::Binary { op: Mul, lhs, rhs: Value::Int(constant) }),
                ) if absorb(id) => sum.add(lhs, factor.wrapping_mul(constant)),
                _ => sum.add(value, factor),
            }
        }
        sum.terms.reverse();
        (sum.terms.len() <= MAX_TERMS).then_some(sum)
    }

    fn add(&mut self, value: Value, factor: i32) {
        match self.terms.iter_mut().take(MAX_TERMS).find(|term| term.0 == value) {
            Some(term) => (term.1, self.has_merged) = (term.1.wrapping_add(factor), true),
            None => self.terms.push((value, factor)),
        }
    }

    /// The first `invariant` terms do not change in the loop.
    fn reason_to_rebuild(&self, invariant: usize) -> Option<&'static str> {
        if self.has_merged {
            Some("It has like terms, which are collected.")
        } else if invariant > 1 && invariant < self.terms.len() {
            Some(
                "The terms that the loop does not change are added first, so that they can leave it.",
            )
        } else {
            (self.subtracted(invariant) > 2).then_some("What it subtracts is added up first.")
        }
    }

    /// How many of the varying terms are taken away. The machine adds three numbers at once, but
    /// subtracts only one, so it pays to add these up first.
    fn subtracted(&self, invariant: usize) -> usize {
        self.terms[invariant..].iter().rev().take_while(|term| term.1 < 0).count()
    }

    /// The value, and the new instructions that give it.
    fn build(
        mut self,
        function: &mut Function,
        root: InstId,
        invariant: usize,
    ) -> (Value, Vec<InstId>) {
        let (span, mut insts) = (function.insts[root].span, Vec::new());
        let mut emit = |op: BinaryOp, lhs, rhs| {
            insts.push(function.new_inst(InstKind::Binary { op, lhs, rhs }, Type::I32, span));
            Value::Inst(insts[insts.len() - 1])
        };
        let subtracted = self.terms.split_off(self.terms.len() - self.subtracted(invariant));
        let taken_away = subtracted.into_iter().fold(None, |sum, (value, factor)| {
            let term = if factor == -1 {
                value
            } else {
                emit(Mul, value, Value::Int(factor.wrapping_neg()))
            };
            Some(sum.map_or(term, |sum| emit(Add, sum, term)))
        });
        self.terms.extend(taken_away.map(|value| (value, -1)));
        let mut total = None;
        for (value, factor) in self.terms.into_iter().filter(|term| term.1 != 0) {
            let term =
                if matches!(factor, 1 | -1) { value } else { emit(Mul, value, Value::Int(factor)) };
            total = Some(match (total, factor) {
                (_, -1) => emit(Sub, total.unwrap_or(Value::Int(0)), term),
                (Some(total), _) => emit(Add, total, term),
                (None, _) => term,
            });
        }
        let value = match (total, self.constant.unwrap_or(0)) {
            (Some(total), 0) => total,
            (Some(total), constant) => emit(Add, total, Value::Int(constant)),
            (None, constant) => Value::Int(constant),
        };
        (value, insts)
    }
}
