//! Marks each load from a stack slot after which the slot's contents are never needed.
//!
//! The stack is in *scratch* memory, which is cached. A cache line that has been stored to is
//! written back when it is evicted, even if nothing will ever read it again. On GFX12, the
//! generation of gfx1200, a load can say that it is the *last use*, and the cache then drops the
//! data instead. That makes the mark more than a hint: a wrong one loses a value.
//!
//! ```text
//! SAVE $vgpr0, %stack.0                   SAVE $vgpr0, %stack.0
//! $vgpr1 = RESTORE %stack.0         =>    $vgpr1 = RESTORE %stack.0
//! $vgpr2 = RESTORE %stack.0               $vgpr2 = RESTORE %stack.0 :: ("amdgpu-last-use" load)
//! ```
//!
//! [`live_stacks`] has done the hard part. Where one of a slot's segments ends inside a block, no
//! path from there reads the slot before storing to it, so the segment's last load is a last use.
//! In `fib.c`, `n` is in `%stack.2` over [176r,240r), and the reload at 240r gets the mark. So do
//! the reload of the first call's result, and the plain loads of the two halves of the return
//! address.
//!
//! The steps are those of LLVM's `AMDGPUMarkLastScratchLoad`. The pass must run before slots are
//! shared. Later, `prologepilog` gives each slot an offset from the stack pointer, and turns each
//! `SAVE` and `RESTORE` into a real store or load. For a marked load it sets the operand that holds
//! the *cache policy* to 3, which `emit/code.rs` prints as `th:TH_LOAD_LU`.

use crate::backend::analysis::live_intervals::Segment;
use crate::backend::analysis::live_stacks::live_stacks;
use crate::backend::analysis::slot_indexes::SlotIndexes;
use crate::backend::events::Marking;
use crate::mir::{Cpu, FrameIndex, FrameRole, Function, Inst};
use crate::support::recorder::Recorder;

/// Which loads from the stack get a last-use mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LastUse {
    /// None.
    Off,
    /// The allocator's reloads, as in LLVM.
    Spills,
    /// Also those of saved registers, stack arguments and -O0 variables.
    #[default]
    All,
}

pub(crate) fn run(
    function: &mut Function,
    cpu: Cpu,
    scope: LastUse,
    events: &mut Recorder<Marking>,
) {
    // Step A: is there anything to do? Before GFX12 a load cannot say that it is the last.
    if cpu.generation() < 12 {
        return;
    }
    let is_in_scope = |role| match scope {
        LastUse::Off => false,
        LastUse::Spills => role == FrameRole::SpillSlot,
        LastUse::All => true,
    };
    if !function.frame.values().any(|object| is_in_scope(object.role)) {
        return;
    }
    let indexes = SlotIndexes::compute(function);

    // Step B: each slot's interval.
    let intervals = live_stacks(function, &indexes, is_in_scope);
    for (slot, interval) in intervals.iter() {
        // Step C: each segment, unless it reaches the end of a block, where the slot is still live.
        for &segment in interval.iter().filter(|segment| !segment.end.is_block()) {
            // Step D: the segment's last load. A store that nothing reads has none.
            let Some(load) = last_load(function, &indexes, slot, segment) else { continue };
            // Step E: the flag goes on the memory operand.
            if let Some(memory) = &mut load.memory {
                memory.is_last_use = true;
            }
        }
    }
    events.record(|| Marking { function: function.name.clone(), intervals });
}

/// Searches back from the segment's end to its start, or to the start of the block that it ends in.
/// Here the load is at the very end. The search is LLVM's, whose segments may run on after it.
fn last_load<'f>(
    function: &'f mut Function,
    indexes: &SlotIndexes,
    slot: FrameIndex,
    segment: Segment,
) -> Option<&'f mut Inst> {
    // `inst_at` turns an instruction's number back into its block and its position there.
    let (block, last) = indexes.inst_at(segment.end)?;
    let first = match indexes.inst_at(segment.start) {
        Some((start_block, position)) if start_block == block => position,
        _ => 0,
    };
    let insts = &mut function.blocks[block].insts[first..=last];
    insts.iter_mut().rfind(|inst| {
        inst.slot_access().is_some_and(|access| access.is_load && access.slot == slot)
    })
}
