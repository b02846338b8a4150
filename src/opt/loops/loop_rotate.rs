//! Loop rotation: moves the test from the top of a loop to its bottom.
//!
//! ```text
//! while (i < n) { ... }             =>    if (i < n) do { ... } while (i < n);
//! ```
//!
//! Each trip then takes one branch instead of two, and code that moves out of the loop runs only
//! if the loop does. Muchnick calls it loop inversion ("Advanced Compiler Design and
//! Implementation", 18.5).

use crate::ir::Module;
use crate::opt::support::cost;
use crate::opt::support::demote::{isolate, with_variables};
use crate::opt::support::fragment::Fragment;
use crate::opt::support::nest::{Loop, Nest};

/// Of the header, which is copied.
const MAX_COST: usize = 32;

pub(crate) fn run(module: &mut Module) {
    with_variables(module, |module, _, function| {
        let Some(nest) = Nest::prepare(function) else { return false };
        let tests_at_top = |it: &&Loop| {
            nest.cfg.successors[it.header].iter().any(|&block| !nest.contains(it, block))
                && nest.bottom_test(it).is_none()
                && function.insts_of(it.header).map(|(_, inst)| cost(&inst.kind)).sum::<usize>()
                    <= MAX_COST
        };
        let loops: Vec<&Loop> = nest.loops.iter().filter(tests_at_top).collect();
        isolate(
            module,
            function,
            &loops.iter().map(|it| &nest.blocks(it)[..1]).collect::<Vec<_>>(),
        );
        for it in &loops {
            function.remark_on_exit(
                it.header,
                "The test moves to the loop's bottom, and a copy guards its entry.",
            );
            let guard = Fragment::of(function, &[it.header]).paste(function, &[]).block(it.header);
            function.retarget(it.preheader, it.header, guard);
        }
        !loops.is_empty()
    });
}
