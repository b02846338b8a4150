//! Algebraic simplification: applies the [`rules`](super::rules) to each instruction, in an order
//! that has already simplified its operands.
//!
//! ```text
//! %a = sub %x, 1
//! %b = add %a, 3                    =>    %b = add %x, 2
//! %c = icmp slt %b, %n                    %c = icmp slt %b, %n
//! %d = zext %c                            br %c, ...
//! br (icmp ne %d, 0), ...
//! ```
//!
//! This is peephole optimisation (McKeeman, 1965), on the graph of values instead of a window.

use super::rules::{Rewrite, rewrite};
use crate::ir::{BlockId, Function, InstId, InstKind, Module, Replacements, Type, Value};

pub(crate) fn run(module: &mut Module) {
    module.each_function(|_, _, function| {
        let mut replacements = Replacements::default();
        for block in function.prune().reverse_postorder() {
            simplify_block(function, block, &mut replacements, |_, _| Verdict::Keep);
        }
        replacements.apply(function);
    });
}

pub(super) enum Verdict {
    Keep,
    Replace(Value),
    Delete,
}

/// `judge` has the last word on each instruction that the rules leave.
pub(super) fn simplify_block(
    function: &mut Function,
    block: BlockId,
    replacements: &mut Replacements,
    mut judge: impl FnMut(&Function, InstId) -> Verdict,
) {
    let mut pending = std::mem::take(&mut function.blocks[block].insts);
    let mut kept = Vec::with_capacity(pending.len());
    pending.reverse();
    while let Some(id) = pending.pop() {
        function.insts[id].kind.for_each_operand_mut(|value| *value = replacements.resolve(*value));
        let rewritten = rewrite(function, id);
        if rewritten.is_some() {
            function.remark(id, "An algebraic identity gives it a simpler form.");
        }
        match rewritten {
            Some(Rewrite::To(value)) => replacements.insert(id, value),
            Some(Rewrite::As(kind)) => {
                function.insts[id].kind = kind;
                pending.push(id);
            }
            Some(Rewrite::AsTestOf(kind, predicate, constant)) => {
                let tested = function.new_inst(kind, Type::I32, function.insts[id].span);
                function.insts[id].kind = InstKind::Compare {
                    predicate,
                    lhs: Value::Inst(tested),
                    rhs: Value::Int(constant),
                };
                pending.extend([id, tested]);
            }
            Some(Rewrite::AsChoice(kind, if_true, if_false)) => {
                let test = function.new_inst(kind, Type::I1, function.insts[id].span);
                function.insts[id].kind =
                    InstKind::Select { condition: Value::Inst(test), if_true, if_false };
                pending.extend([id, test]);
            }
            None => match judge(function, id) {
                Verdict::Keep => kept.push(id),
                Verdict::Replace(value) => {
                    function
                        .remark(id, "Its value is already known on every path that leads here.");
                    replacements.insert(id, value);
                }
                Verdict::Delete => function.remark(id, "It stores what the place holds already."),
            },
        }
    }
    function.blocks[block].insts = kept;
}
