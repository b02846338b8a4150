//! Register allocation: maps any number of virtual registers onto v0 to v(K-1), and scratch.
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
//! K; then *which register* each one has, which can no longer fail.
//!
//! 1. [`edges`] splits critical edges, so that every edge has a place for code of its own.
//! 2. [`coalesce`] replaces phis by shared virtual registers, or where it must by copies.
//! 3. [`spill`] lowers the pressure, by next-use distance.
//! 4. [`color`] picks the registers.
//!
//! Functions are done callees first. A caller then knows which registers a call really overwrites,
//! and keeps its values in the others, so no function saves registers for its caller.
//!
//! [`input`] says what the allocator takes, and `backend::checks::allocation` checks what it makes.

mod coalesce;
mod color;
pub(super) mod edges;
pub(crate) mod input;
mod parallel_copy;
mod preferences;
mod remat;
mod shuffle;
mod spill;

use super::analysis::live_registers::{LiveRegisters, live_registers, update_flags};
use super::events::Spilling;
use crate::analysis::loops::Loops;
use crate::mir::{BlockId, FuncId, Function, Inst, MaskId, Module, Reg, RegFlags, VgprSet};
use crate::support::id::{PrimaryMap, SecondaryMap};
use crate::support::recorder::Recorder;

pub(crate) fn run(module: &mut Module, events: &mut Recorder<Spilling>) {
    let registers = VgprSet::first(module.target.max_vgprs);
    let mut clobbers: SecondaryMap<FuncId, VgprSet> = SecondaryMap::with_default(registers);
    for (id, _) in module.functions.iter().filter(|(_, function)| function.is_declaration()) {
        clobbers[id] = registers - VgprSet::CSR_AMDGPU;
    }
    for id in module.call_graph().bottom_up {
        let function = &mut module.functions[id];
        if function.virt_reg_count > 0 {
            let limits = Limits::new(function, registers, &clobbers);
            allocate(function, &limits, events);
        }
        if !function.is_declaration() {
            clobbers[id] = clobbered_by(function, id, &clobbers);
        }
    }
}

/// The registers that a function may use.
struct Limits {
    registers: VgprSet,
    /// For each call, by its mask: the registers in which a value survives it.
    preserved: PrimaryMap<MaskId, VgprSet>,
}

impl Limits {
    fn new(
        function: &Function,
        registers: VgprSet,
        clobbers: &SecondaryMap<FuncId, VgprSet>,
    ) -> Limits {
        let mut preserved = function.masks.clone();
        for call in function.insts() {
            if let (Some(callee), Some(mask)) = (call.callee(), call.reg_mask()) {
                preserved[mask] = registers - clobbers[callee] - vgprs(call.regs()).collect();
            }
        }
        Limits { registers, preserved }
    }

    /// `None` if `inst` is not a call.
    fn preserved_by(&self, inst: &Inst) -> Option<VgprSet> {
        inst.reg_mask().map(|mask| self.preserved[mask])
    }
}

fn allocate(function: &mut Function, limits: &Limits, events: &mut Recorder<Spilling>) {
    input::normalize(function);
    edges::split_critical_edges(function);
    edges::lay_out_blocks(function);
    let cfg = function.cfg();
    let loops = Loops::compute(&cfg);
    coalesce::eliminate_phis(function, &cfg, &loops);

    let mut liveness = remat::remove_unused(function, &cfg);
    events.record(|| Spilling::Start(Box::new(function.clone())));
    if spill::lower_pressure(function, &cfg, &loops, &liveness, limits, events) {
        liveness = live_registers(function, &cfg);
        update_flags(function, &liveness);
    }
    events.record(|| Spilling::End(Box::new(function.clone())));
    color::assign_registers(function, &cfg, &liveness, limits);
    function.forget_virtual_registers();
}

/// What a call to `function` may overwrite. A call to itself adds nothing new.
fn clobbered_by(
    function: &Function,
    id: FuncId,
    clobbers: &SecondaryMap<FuncId, VgprSet>,
) -> VgprSet {
    let own: VgprSet = function.insts().flat_map(|inst| vgprs(inst.defs())).collect();
    let callees = function.insts().filter_map(Inst::callee).filter(|&callee| callee != id);
    callees.fold(own, |set, callee| set | clobbers[callee])
}

/// The physical vector registers among `regs`.
fn vgprs(regs: impl Iterator<Item = (Reg, RegFlags)>) -> impl Iterator<Item = u8> {
    regs.flat_map(|(reg, _)| reg.vgprs())
}

/// The physical vector registers that hold arguments at the start of `block`.
fn incoming_arguments(liveness: &LiveRegisters, block: BlockId) -> VgprSet {
    let mut arguments = Vec::new();
    if block == BlockId::ENTRY {
        liveness.for_each(liveness.live_in[block], |unit| arguments.extend(unit.reg().vgpr()));
    }
    arguments.into_iter().collect()
}
