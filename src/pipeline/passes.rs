//! The pass table: the whole compiler after the front end, in order. `order.rs` has the reasons for
//! that order, as rules that a test checks.

use super::needs::Needs;
use super::options::{OptLevel, Options};
use super::trace::Trace;
use crate::backend::*;
use crate::diagnostic::Result;
use crate::link::link_library;
use crate::mir::Target;
use crate::opt::{calls, control, loop_vectorize, loops, mem2reg, memory, scalar};
use crate::{ir, mir};

pub(crate) struct Pass {
    /// LLVM's name, where it has such a pass.
    pub name: &'static str,
    pub summary: &'static str,
    /// It runs at this level and above.
    pub level: OptLevel,
    pub(super) action: Action,
}

pub(super) enum Action {
    /// Rewrites the IR.
    Ir(fn(&mut ir::Module)),
    /// The same, and records what it decides.
    TracedIr(fn(&mut ir::Module, &mut Trace)),
    /// Rewrites the IR with the machine in mind.
    TunedIr(fn(&mut ir::Module, Target)),
    /// Turns IR into MIR.
    Select(fn(&ir::Module, Target, Context<'_>) -> Result<mir::Module>),
    /// Rewrites each MIR function on its own.
    Function(Needs, fn(&mut mir::Function, Target, Context<'_>)),
    /// Rewrites the MIR with all functions in view.
    Module(Needs, fn(&mut mir::Module, &mut Trace) -> Result<()>),
}

pub(super) struct Context<'a> {
    pub options: &'a Options,
    pub trace: &'a mut Trace,
}

use Action::{Function, Ir, Module, Select, TracedIr, TunedIr};
use Needs::{Allocatable, Allocated, Any, Expanded, Slots, Ssa};
use OptLevel::{O0, O1, O2, O3};

const fn pass(name: &'static str, summary: &'static str, action: Action) -> Pass {
    Pass { name, summary, level: O0, action }
}

const fn optimisation(name: &'static str, summary: &'static str, run: fn(&mut ir::Module)) -> Pass {
    pass(name, summary, Ir(run)).from(O2)
}

/// `-emit-llvm` stops before this pass. From here on, the IR is meant for the GPU alone.
pub(super) const LINKING: &str = "link-library";
pub(super) const SELECTION: &str = "isel";
/// The first half of `regalloc`, which does that itself. It runs on its own only when it is named.
pub(super) const SPILLING: &str = "spill";
pub(super) const ALLOCATION: &str = "regalloc";
pub(crate) const MARKING: &str = "amdgpu-mark-last-scratch-load";

// These clean up after the others, and so run several times.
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
const MACHINE_CSE: Pass = pass(
    "machine-cse",
    "Reuse equal machine instructions",
    Function(Ssa, |function, _, _| ssa::machine_cse::run(function)),
);

/// A MIR pass leaves alone what is done already, so a file from any stage can run through all.
#[rustfmt::skip]
pub(super) const PASSES: &[Pass] = &[
    pass("mem2reg", "Move local variables from memory into SSA values",
        TracedIr(|module, trace| mem2reg::run(module, &mut trace.mem2reg))).from(O1),

    SCCP,
    optimisation("instcombine", "Apply algebraic identities", scalar::instcombine::run),
    ADCE, SIMPLIFY_CFG,
    optimisation("tailcallelim", "Turn tail recursion into loops", calls::tailcallelim::run),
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
    optimisation("reassociate", "Regroup sums", scalar::reassociate::run),
    LICM,
    optimisation("if-convert", "Replace small branches by selects", control::if_convert::run),
    optimisation("indvars", "Work out what counting loops compute", loops::indvars::run),
    GVN.from(O3), ADCE, SIMPLIFY_CFG,
    pass("loop-vectorize", "Share loops among the lanes of the wave",
        TracedIr(|module, trace| loop_vectorize::run(module, &mut trace.vectorizing))).from(O3),
    GVN.from(O3), ADCE.from(O3), SIMPLIFY_CFG.from(O3), LICM.from(O3),
    optimisation("loop-unswitch", "Move invariant tests out of loops", loops::loop_unswitch::run),
    optimisation("loop-unroll", "Do several trips of a loop at a time", loops::loop_unroll::run),
    SIMPLIFY_CFG, GVN, ADCE,
    pass("load-hoist", "Start a trip's loads at its top",
        TunedIr(|module, target| loops::load_hoist::run(module, target.max_vgprs))).from(O2),
    SIMPLIFY_CFG,
    optimisation("sink", "Compute a value only where it is needed", control::sink::run),

    pass(LINKING, "Add what the program uses of the C library", Ir(link_library::run)),
    pass("legalize", "Rewrite the types and operations that the machine lacks", Ir(legalize::run)),
    pass(SELECTION, "Select machine instructions",
        Select(|module, target, Context { options, trace }| {
            isel::run(module, target, options.level >= O2, &mut trace.selection)
        })),
    MACHINE_CSE,
    pass("early-machinelicm", "Move invariant machine instructions out of loops",
        Module(Ssa, |module, _| { ssa::early_machinelicm::run(module); Ok(()) })),
    MACHINE_CSE,
    pass("peephole-opt", "Fuse pairs of instructions",
        Function(Ssa, |function, _, _| ssa::peephole_opt::run(function))),
    pass("dead-mi-elimination", "Delete unused machine instructions",
        Function(Ssa, |function, _, _| ssa::dead_mi_elimination::run(function))),
    pass("machine-sink", "Move machine instructions to the paths that need them",
        Function(Ssa, |function, _, _| ssa::machine_sink::run(function))),
    pass("machine-scheduler", "Start loads and long chains early",
        Function(Ssa, |function, target, _| ssa::machine_scheduler::run(function, target))),
    pass("cluster-accesses", "Bring accesses to neighbouring words together",
        Function(Ssa, |function, target, _| ssa::cluster_accesses::run(function, target))),
    pass("splat-stores", "Give a constant enough registers for a wide store",
        Function(Ssa, |function, target, _| ssa::splat_stores::run(function, target))),
    pass("init-stack-slots", "Zero the variables that may be read unset",
        Function(Any, |function, _, _| stack::init_stack_slots::run(function))),
    pass(SPILLING, "Remove the phis, and spill: the first half of regalloc",
        Module(Allocatable, |module, trace| { regalloc::spill::run(module, &mut trace.allocation); Ok(()) })),
    pass(ALLOCATION, "Allocate registers, and spill",
        Module(Allocatable, |module, trace| { regalloc::run(module, &mut trace.allocation); Ok(()) })),
    pass(MARKING, "Mark the last load of each value on the stack",
        Function(Slots, |function, target, Context { options, trace }| {
            stack::amdgpu_mark_last_scratch_load::run(function, target.cpu, options.last_use, &mut trace.marking)
        })),
    pass("stack-slot-coloring", "Share stack slots that are never live together",
        Function(Slots, |function, _, _| stack::stack_slot_coloring::run(function))),
    pass("si-lower-lane-masks", "Narrow EXEC for masked accesses and for calls",
        Function(Allocated, |function, _, _| late::si_lower_lane_masks::run(function))),
    pass("postra-machine-sink", "Copy the return address only where it is saved",
        Function(Allocated, |function, _, _| stack::postra_machine_sink::run(function))),
    pass("prologepilog", "Lay out the stack frames",
        Module(Allocated, |module, _| stack::prologepilog::run(module))),
    pass("postrapseudos", "Expand pseudo instructions",
        Function(Allocated, |function, _, _| late::postrapseudos::run(function))),
    pass("branch-folder", "Remove needless branches",
        Function(Allocated, |function, _, _| layout::branch_folder::run(function))),
    pass("block-placement", "Copy and move small blocks to save jumps",
        Function(Allocated, |function, _, _| layout::block_placement::run(function))),
    pass("si-load-store-opt", "Merge loads and stores into wide ones",
        Function(Allocated, |function, _, _| late::si_load_store_opt::run(function))),
    pass("gcn-create-vopd", "Pair vector instructions",
        Function(Allocated, |function, _, _| late::gcn_create_vopd::run(function))),
    pass("si-insert-waitcnts", "Wait for loads",
        Function(Allocated, |function, _, _| late::si_insert_waitcnts::run(function))),
    pass("amdgpu-wait-sgpr-hazards", "Wait for writes to scalar registers",
        Function(Allocated, |function, _, _| late::amdgpu_wait_sgpr_hazards::run(function))),
    pass("branch-relaxation", "Lengthen the branches that do not reach",
        Module(Expanded, |module, _| { layout::branch_relaxation::run(module); Ok(()) })),
];

impl Pass {
    const fn from(self, level: OptLevel) -> Pass {
        Pass { level, ..self }
    }

    /// `None` for a pass that reads IR.
    pub(super) fn needs(&self) -> Option<Needs> {
        match self.action {
            Ir(..) | TracedIr(..) | TunedIr(..) | Select(_) => None,
            Function(needs, _) | Module(needs, _) => Some(needs),
        }
    }
}
