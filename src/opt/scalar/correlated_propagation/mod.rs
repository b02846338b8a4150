//! Uses what the branches and loops around an instruction say about its operands.
//!
//! ```text
//! for (i = 0; i < n; i++)                 for (i = 0; i < n; i++)
//!   if (i >= 0 && i < n)            =>      s += i >> 1;
//!     s += i / 2;
//! ```
//!
//! The knowledge comes from [`ranges`](crate::ir_analysis::ranges) (Patterson, "Accurate Static Branch
//! Prediction by Value Range Propagation", 1995).

mod narrowing;

use crate::analysis::dominators::Dominators;
use crate::ir::{BinaryOp, InstKind, Module, Replacements, Type, Value};
use crate::ir_analysis::ranges::ranges;

pub(crate) fn run(module: &mut Module) {
    module.each_function(|module, _, function| {
        let cfg = function.prune();
        let ranges = ranges(function, &cfg, &Dominators::compute(&cfg));
        let mut replacements = Replacements::default();
        for (id, _) in ranges.decided.iter().filter(|(_, holds)| holds.is_some()) {
            function.remark(id, "The branches and loops around it decide this test.");
        }
        for &id in function.blocks.values().flat_map(|block| &block.insts) {
            let is_word = function.insts[id].ty == Type::I32;
            match (&mut function.insts[id].kind, ranges.decided[id]) {
                (InstKind::Branch { condition, .. }, Some(holds)) => {
                    *condition = Value::Bool(holds)
                }
                (_, Some(holds)) => replacements.insert(id, Value::Bool(holds)),
                (InstKind::Binary { op: op @ (BinaryOp::SDiv | BinaryOp::SRem), lhs, rhs }, _)
                    if is_word =>
                {
                    let ([dividend, divisor], is_quotient) =
                        (ranges.operands[id], *op == BinaryOp::SDiv);
                    let power = divisor
                        .constant()
                        .filter(|&divisor| divisor > 0 && divisor.count_ones() == 1);
                    if dividend.magnitude() < divisor.low {
                        replacements.insert(id, if is_quotient { Value::Int(0) } else { *lhs });
                    } else if let Some(power) = power.filter(|_| dividend.is_natural()) {
                        (*op, *rhs) = match is_quotient {
                            true => (BinaryOp::LShr, Value::Int(power.ilog2() as i32)),
                            false => (BinaryOp::And, Value::Int(power as i32 - 1)),
                        };
                    }
                }
                _ => {}
            }
        }
        narrowing::run(module, function, &ranges);
        replacements.apply(function);
        function.prune();
    });
}
