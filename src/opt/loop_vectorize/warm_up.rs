//! Peels the first trips off a loop that has an early exit: copies of them run before it, on one lane.
//!
//! A search such as `while (a[i] != x) i++;` often ends after a few trips, and setting up the lanes
//! would then cost more than the whole loop. The peeled trips take about as long as that set-up. So
//! a short search never pays for it, and a long one loses little.

use crate::ir::{Function, Module};
use crate::opt::support::demote::isolate;
use crate::opt::support::fragment::Fragment;
use crate::opt::support::nest::{Loop, Nest};

/// In instructions that are copied for one loop.
const MAX_COPIED: usize = 120;

/// `loops` are innermost, each with the number of trips that it takes for lanes to pay.
pub(super) fn peel(
    module: &mut Module,
    function: &mut Function,
    nest: &Nest,
    loops: &[(&Loop, u32)],
) {
    let fitting = |&(it, trips): &(&Loop, u32)| {
        (MAX_COPIED / nest.insts(function, it).count()).min(trips as usize)
    };
    let counts: Vec<usize> = loops.iter().map(fitting).collect();
    isolate(module, function, &Vec::from_iter(loops.iter().map(|(it, _)| nest.blocks(it))));
    for (&(it, _), count) in loops.iter().zip(counts) {
        let trip = Fragment::of(function, nest.blocks(it));
        let mut next = it.header;
        for _ in 0..count {
            let copy = trip.paste(function, &[]);
            let latch = copy.block(it.latch.expect("a loop that can be shared has one"));
            function.retarget(latch, copy.block(it.header), next);
            next = copy.block(it.header);
        }
        function.retarget(it.preheader, it.header, next);
    }
}
