//! Register allocation: maps any number of virtual registers onto the machine's, and scratch.
//!
//! ```text
//!                                         SI_SPILL_V32_SAVE $vgpr1, %stack.0
//! %2 = call f(%0)                   =>    $vgpr0 = call f($vgpr0)
//! %3 = add %2, %1                         $vgpr1 = SI_SPILL_V32_RESTORE %stack.0
//!                                         $vgpr0 = add $vgpr0, $vgpr1
//! ```
//!
//! The *pressure* at a point is the number of values that need a register there. The allocator
//! keeps two questions apart, as SSA-based allocators do (Hack, "Register Allocation for Programs
//! in SSA Form", 2007): first *which* values are in registers, so that the pressure never exceeds
//! the number of registers; then *which register* each one has, which can no longer fail.
//!
//! 1. [`edges`] splits critical edges, so that every edge has a place for code of its own.
//! 2. [`coalesce`] replaces phis by shared virtual registers, or where it must by copies.
//! 3. [`spill`] lowers the pressure, by next-use distance.
//! 4. [`color`] picks the registers.
//!
//! Step 2 gives a phi and an operand one register if they are never live together. In `fib.c`, the
//! result `%0 = PHI %1, %8` is either `n` or the sum, so all three become `%1`, which is then
//! assigned twice. In `gcd.c`, the old `b` is still needed when the new one is computed, so copies
//! remain:
//!
//! ```text
//! entry: ...                                    entry: %a = ...   %b = ...
//! loop:  %b = PHI %b0, entry, %rest, body       loop:  ...
//!        %a = PHI %a0, entry, %b, body    =>
//! body:  %rest = %a srem %b                     body:  %rest = %a srem %b
//!                                                      %a = COPY %b
//!                                                      %b = COPY %rest
//! ```
//!
//! Step 1 is there for such copies. An edge is *critical* if it leaves a block with several
//! successors and enters one with several predecessors, so that code for it fits in neither. It
//! gets a block of its own. The blocks are also ordered so that each comes after one of its
//! predecessors.
//!
//! The last two steps run once for each *bank* of registers, the SGPRs first. Below -O2 only the
//! VGPRs hold values. An SGPR is spilled to a new virtual VGPR, which the second round then treats
//! like any other. A value of two words counts twice toward the pressure.
//!
//! Functions are done callees first. A caller then knows which registers a call really overwrites,
//! and keeps its values in the others, so no function saves registers for its caller.
//!
//! That is also why the pass `spill` cannot simply run before this one: a caller's spills depend on
//! its callees' colours. So `regalloc` does all four steps, function by function. `spill` does the
//! same, but leaves each function as it was before its VGPRs were coloured. When `regalloc` is
//! given such code, the first three steps find nothing to do.
//!
//! [`input`] says what the allocator takes, and `backend::checks::allocation` checks what it makes.

mod coalesce;
mod color;
pub(super) mod edges;
pub(crate) mod input;
mod limits;
mod parallel_copy;
mod remat;
pub(crate) mod spill;
mod whole_spills;

use self::limits::Limits;
use super::events::{AllocationEvents, Spilling};
use crate::analysis::loops::Loops;
use crate::mir::{Bank, FuncId, Function, Inst, Module, RegMask};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;

/// For each function, what a call to it may overwrite.
type Clobbers = SecondaryMap<FuncId, RegMask>;

/// How far a function is taken.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Spilling,
    Coloring,
}

pub(crate) fn run(module: &mut Module, events: &mut AllocationEvents) {
    allocate(module, Extent::Coloring, events);
}

fn allocate(module: &mut Module, extent: Extent, events: &mut AllocationEvents) {
    let registers = RegMask::allocatable(module.target.max_vgprs);
    let mut clobbers = Clobbers::with_default(registers);
    for (id, _) in module.functions.iter().filter(|(_, function)| function.is_declaration()) {
        clobbers[id] = registers - RegMask::CSR_AMDGPU;
    }
    for id in module.call_graph().bottom_up {
        let function = &mut module.functions[id];
        let spilled = match function.virt_reg_count {
            0 => None,
            _ => allocate_function(function, registers, &clobbers, extent, events),
        };
        if !function.is_declaration() {
            clobbers[id] = clobbered_by(function, id, &clobbers);
        }
        if let Some(spilled) = spilled {
            *function = spilled;
        }
    }
}

/// If `extent` ends with spilling, also returns the function as it was then.
fn allocate_function(
    function: &mut Function,
    registers: RegMask,
    clobbers: &Clobbers,
    extent: Extent,
    AllocationEvents { coalescing, spilling, coloring }: &mut AllocationEvents,
) -> Option<Function> {
    input::normalize(function);
    edges::split_critical_edges(function);
    edges::lay_out_blocks(function);
    let cfg = function.cfg();
    let loops = Loops::compute(&cfg);
    coalesce::eliminate_phis(function, &cfg, &loops, coalescing);

    // `Limits` says which registers the bank has, and which of them each call leaves alone.
    let spill = |function: &mut Function, bank, events: &mut Recorder<Spilling>| {
        let limits = Limits::new(function, bank, registers, clobbers);
        let liveness = remat::remove_unused(function, &cfg, &limits);
        events.record(|| Spilling::Start(Box::new(function.clone())));
        let changed = spill::lower_pressure(function, &cfg, &loops, &liveness, &limits, events);
        events.record(|| Spilling::End(Box::new(function.clone())));
        (changed.unwrap_or(liveness), limits)
    };
    if function.classes.any(|class| class.bank == Bank::Scalar) {
        // What leaves the scalar bank shows in the story of the vector bank.
        let (liveness, limits) = spill(function, Bank::Scalar, &mut Recorder::default());
        color::assign_registers(function, &cfg, &liveness, &limits, coloring);
    }
    let (liveness, limits) = spill(function, Bank::Vector, spilling);
    let has_values = || function.insts().flat_map(Inst::virt_defs).next().is_some();
    let spilled =
        (extent == Extent::Spilling && has_values()).then(|| function.clone().out_of_ssa());
    color::assign_registers(function, &cfg, &liveness, &limits, coloring);
    // This is for code that turns lanes on and off.
    whole_spills::widen_stores(function);
    function.forget_virtual_registers();
    spilled
}

/// A call to itself adds nothing new.
fn clobbered_by(function: &Function, id: FuncId, clobbers: &Clobbers) -> RegMask {
    let own: RegMask = function.insts().flat_map(Inst::defs).map(|(reg, _)| reg).collect();
    let callees = function.insts().filter_map(Inst::callee).filter(|&callee| callee != id);
    callees.fold(own, |set, callee| set | clobbers[callee])
}
