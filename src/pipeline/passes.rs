//! The pass table: the whole compiler after the front end, in order. At -O1 a program takes this
//! path:
//!
//! ```text
//! IR ─ mem2reg ─▶ IR in SSA form ─ isel ─▶ MIR ─ regalloc ─ amdgpu-mark-last-scratch-load ─ ... ─▶ assembly
//! ```
//!
//! MIR is *machine IR*: the GPU's own instructions, at first on virtual registers. The first three
//! lists below have that path. The others finish the code or make it faster, and can be skipped. But
//! those on MIR run at -O1 too: between `isel` and `regalloc`, the scheduler reorders each block.
//!
//! A row has the pass's name, what it does, and the function that runs it. That of a MIR pass also
//! says which form of MIR the pass [needs](super::needs), such as `Ssa` or `Allocated`. A row runs
//! at every level, unless it says `from` which. `order.rs` has the reasons for the order, as rules
//! that a test checks.

use std::sync::LazyLock;

use super::needs::Needs::{Allocatable, Allocated, Any, Expanded, Slots, Ssa};
use super::options::OptLevel::{O1, O2, O3};
use super::pass::Action::{Function, Ir, Mir, Module, Select, TracedIr, TunedIr};
use super::pass::{Context, Pass, optimisation, pass};
use crate::backend::*;
use crate::link::link_library;
use crate::opt::{calls, control, loop_vectorize, loops, mem2reg, memory, scalar};

/// A MIR pass leaves alone what is done already, so a file from any stage can run through all.
pub(super) static PASSES: LazyLock<Vec<Pass>> = LazyLock::new(|| {
    [INTO_SSA, IR_OPTIMISER, INTO_MIR, MIR_OPTIMISER, INTO_REGISTERS, FINISHING].concat()
});

/// `-emit-llvm` stops before this pass. From here on, the IR is meant for the GPU alone.
pub(super) const LINKING: &str = "link-library";
pub(crate) const SELECTION: &str = "isel";
/// The first half of `regalloc`, which does that itself. It runs on its own only when it is named.
pub(super) const SPILLING: &str = "spill";
pub(crate) const ALLOCATION: &str = "regalloc";
pub(crate) const MARKING: &str = "amdgpu-mark-last-scratch-load";

/// This is the only pass that -O1 adds to -O0.
#[rustfmt::skip]
const INTO_SSA: &[Pass] = &[
    pass("mem2reg", "Move local variables from memory into SSA values",
        TracedIr(|module, trace| mem2reg::run(module, &mut trace.mem2reg))).from(O1),
];

/// The first three are for C. They find nothing to do in a SysY program.
#[rustfmt::skip]
const INTO_MIR: &[Pass] = &[
    pass(LINKING, "Add what the program uses of the C library", Ir(link_library::run)),
    optimisation("merge-bytes", "Load and store four bytes as one word", memory::merge_bytes::run),
    pass("legalize", "Rewrite the types and operations that the machine lacks", Ir(legalize::run)),
    pass(SELECTION, "Select machine instructions",
        Select(|module, target, Context { options, trace }| {
            isel::run(module, target, options.level >= O2, &mut trace.selection)
        })),
];

/// A value for which there is no register is *spilled*: stored on the stack, and loaded again later.
/// The mark on its last load lets the cache drop it without writing it back to memory.
#[rustfmt::skip]
const INTO_REGISTERS: &[Pass] = &[
    pass("init-stack-slots", "Zero the variables that may be read unset",
        Mir(Any, stack::init_stack_slots::run)),
    pass(SPILLING, "Remove the phis, and spill: the first half of regalloc",
        Module(Allocatable, |module, trace| { regalloc::spill::run(module, &mut trace.allocation); Ok(()) })),
    pass(ALLOCATION, "Allocate registers, and spill",
        Module(Allocatable, |module, trace| { regalloc::run(module, &mut trace.allocation); Ok(()) })),
    pass(MARKING, "Mark the last load of each value on the stack",
        Function(Slots, |function, target, Context { options, trace }| {
            stack::amdgpu_mark_last_scratch_load::run(function, target.cpu, options.last_use, &mut trace.marking)
        })),
];

/// After these, each instruction is one line of assembly. Every program needs `prologepilog`,
/// `postrapseudos` and the waits.
#[rustfmt::skip]
const FINISHING: &[Pass] = &[
    pass("stack-slot-coloring", "Share stack slots that are never live together",
        Mir(Slots, stack::stack_slot_coloring::run)),
    pass("si-lower-lane-masks", "Narrow EXEC for masked accesses and for calls",
        Mir(Allocated, late::si_lower_lane_masks::run)),
    pass("postra-machine-sink", "Copy the return address only where it is saved",
        Mir(Allocated, stack::postra_machine_sink::run)),
    pass("prologepilog", "Lay out the stack frames",
        Module(Allocated, |module, _| stack::prologepilog::run(module))),
    pass("postrapseudos", "Expand pseudo instructions", Mir(Allocated, late::postrapseudos::run)),
    pass("branch-folder", "Remove needless branches", Mir(Allocated, layout::branch_folder::run)),
    pass("block-placement", "Copy and move small blocks to save jumps",
        Mir(Allocated, layout::block_placement::run)),
    pass("si-load-store-opt", "Merge loads and stores into wide ones",
        Mir(Allocated, late::si_load_store_opt::run)),
    pass("gcn-create-vopd", "Pair vector instructions", Mir(Allocated, late::gcn_create_vopd::run)),
    pass("si-insert-waitcnts", "Wait for loads", Mir(Allocated, late::si_insert_waitcnts::run)),
    pass("amdgpu-wait-sgpr-hazards", "Wait for writes to scalar registers",
        Mir(Allocated, late::amdgpu_wait_sgpr_hazards::run)),
    pass("branch-relaxation", "Lengthen the branches that do not reach",
        Module(Expanded, |module, _| { layout::branch_relaxation::run(module); Ok(()) })),
];

/// These run at every level. The passes that work on SSA form in MIR belong here.
#[rustfmt::skip]
const MIR_OPTIMISER: &[Pass] = &[
    MACHINE_CSE,
    pass("early-machinelicm", "Move invariant machine instructions out of loops",
        Module(Ssa, |module, _| { ssa::early_machinelicm::run(module); Ok(()) })),
    MACHINE_CSE,
    pass("peephole-opt", "Fuse pairs of instructions", Mir(Ssa, ssa::peephole_opt::run)),
    pass("dead-mi-elimination", "Delete unused machine instructions", Mir(Ssa, ssa::dead_mi_elimination::run)),
    pass("machine-sink", "Move machine instructions to the paths that need them",
        Mir(Ssa, ssa::machine_sink::run)),
    pass("machine-scheduler", "Start loads and long chains early",
        Function(Ssa, |function, target, _| ssa::machine_scheduler::run(function, target))),
    pass("cluster-accesses", "Bring accesses to neighbouring words together",
        Function(Ssa, |function, target, _| ssa::cluster_accesses::run(function, target))),
    pass("splat-stores", "Give a constant enough registers for a wide store",
        Function(Ssa, |function, target, _| ssa::splat_stores::run(function, target))),
];

/// From -O2 on. What is marked `from(O3)` serves the lanes.
#[rustfmt::skip]
const IR_OPTIMISER: &[Pass] = &[
    SCCP,
    optimisation("instcombine", "Apply algebraic identities", scalar::instcombine::run),
    optimisation("libcalls", "Replace small library functions by instructions", calls::libcalls::run),
    optimisation("inline-sqrt", "Replace square roots by instructions", calls::inline_sqrt::run).from(O3),
    ADCE, SIMPLIFY_CFG,
    optimisation("tailcallelim", "Turn tail recursion into loops", calls::tailcallelim::run),
    optimisation("call-promotion", "Guess where a call through a pointer leads", calls::call_promotion::run),
    optimisation("inline", "Replace calls by their callees", calls::inline::run),
    optimisation("deadargelim", "Remove constant and unused parameters", calls::deadargelim::run),
    optimisation("globalopt", "Turn globals into constants and locals", memory::globalopt::run),
    SCCP, GVN,
    CORRELATE, SIMPLIFY_CFG,
    optimisation("jump-threading", "Bypass tests whose result is known", control::jump_threading::run),
    optimisation("loop-rotate", "Move each loop's test to its bottom", loops::loop_rotate::run),
    ADCE, GVN, CORRELATE, SIMPLIFY_CFG,
    optimisation("loop-simplify", "Give each loop one back edge and one step", loops::loop_simplify::run),
    optimisation("loop-unroll-full", "Replace short loops by copies", loops::loop_unroll_full::run),
    SIMPLIFY_CFG, GVN,
    optimisation("dse", "Delete stores that are overwritten", memory::dse::run),
    optimisation("sroa", "Turn local arrays and structures into values and tables", memory::sroa::run),
    optimisation("argpromotion", "Pass a small structure's fields, and not its address", memory::argpromotion::run),
    optimisation("reassociate", "Regroup sums", scalar::reassociate::run),
    LICM,
    optimisation("loop-counters", "Count with an int, where a loop has another counter", loops::loop_counters::run),
    optimisation("if-convert", "Replace small branches by selects", control::if_convert::run),
    optimisation("indvars", "Work out what counting loops compute", loops::indvars::run),
    optimisation("loop-load-elim", "Keep what the next trip loads in a register", loops::loop_load_elim::run),
    optimisation("invariant-division", "Divide 64 bits by multiplying", loops::invariant_division::run),
    GVN.from(O3), ADCE, SIMPLIFY_CFG,
    pass("loop-vectorize", "Share loops among the lanes of the wave",
        TracedIr(|module, trace| loop_vectorize::run(module, &mut trace.vectorizing))).from(O3),
    GVN.from(O3), ADCE.from(O3), SIMPLIFY_CFG.from(O3), LICM.from(O3),
    optimisation("loop-unswitch", "Move invariant tests out of loops", loops::loop_unswitch::run),
    optimisation("loop-reduce", "Replace multiples of a counter by sums", loops::loop_reduce::run),
    optimisation("loop-unroll", "Do several trips of a loop at a time", loops::loop_unroll::run),
    SIMPLIFY_CFG, GVN, ADCE,
    pass("load-hoist", "Start a trip's loads at its top",
        TunedIr(|module, target| loops::load_hoist::run(module, target.max_vgprs))).from(O2),
    SIMPLIFY_CFG,
    optimisation("bypass-slow-division", "Divide with 32 bits if the operands fit", scalar::bypass_slow_division::run),
    optimisation("sink", "Compute a value only where it is needed", control::sink::run),
];

// These clean up after the other optimisations, and so run several times.
const SCCP: Pass = optimisation("sccp", "Propagate constants", scalar::sccp::run);
const GVN: Pass =
    optimisation("gvn", "Reuse values that are computed or loaded twice", scalar::gvn::run);
const CORRELATE: Pass = optimisation(
    "correlated-propagation",
    "Use what branches say about values",
    scalar::correlated_propagation::run,
);
const LICM: Pass = optimisation("licm", "Move invariant code out of loops", loops::licm::run);
const ADCE: Pass = optimisation("adce", "Delete what has no effect", control::adce::run);
const SIMPLIFY_CFG: Pass =
    optimisation("simplifycfg", "Remove needless blocks", control::simplifycfg::run);
const MACHINE_CSE: Pass =
    pass("machine-cse", "Reuse equal machine instructions", Mir(Ssa, ssa::machine_cse::run));
