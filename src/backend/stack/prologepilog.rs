//! Frame layout: gives each frame object an offset, and turns accesses to them into real scratch
//! instructions.
//!
//! ```text
//! $vgpr1 = SI_SPILL_V32_RESTORE %stack.0    =>    scratch_load_b32 v1, off, s32 offset:8
//!
//! s32 -> | stack arguments | saved registers, variables, spills | the callee's frame ...
//! ```
//!
//! A load that is marked as a last use gets the *cache policy* `TH_LOAD_LU`, in [`scratch_access`].
//!
//! The stack grows upward, and s32 points at the start of the running function's frame. The
//! caller moves it past its own frame for the length of a call, so a function has no prologue, and
//! a call to one that needs no scratch costs nothing.

use crate::analysis::call_graph::CallGraph;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::mir::{Effect, FuncId, Function, Inst, Module, Opcode, Operand, Place, Reg, TH_LOAD_LU};
use crate::support::id::SecondaryMap;

/// The most scratch that a lane can have.
const MAX_SCRATCH: u64 = 2_097_144;
/// Left free for the runtime library's own frames.
const LIBRARY_RESERVE: u64 = 4096;
/// What LLVM's convention promises a callee about s32.
const LIBRARY_ALIGNMENT: u32 = 16;

pub(crate) fn run(module: &mut Module) -> Result<()> {
    // `reaches` tells of each function whether it, or one that it calls, passes a test.
    let graph = module.call_graph();
    let reaches_library = graph.reaches(|id| module.functions[id].is_declaration());
    let open: Vec<FuncId> =
        module.functions.keys().filter(|&id| !is_laid_out(&module.functions[id])).collect();
    for &id in &open {
        assign_offsets(
            &mut module.functions[id],
            if reaches_library[id] { LIBRARY_ALIGNMENT } else { 4 },
        );
    }

    let needed = scratch_needed(module, &graph);
    if needed > MAX_SCRATCH {
        let message = format!(
            "the program needs {needed} bytes of scratch, but the machine has {MAX_SCRATCH}"
        );
        return Err(Diagnostic::error(message)
            .or_code(Code::DataTooLarge)
            .with_help("-O1 keeps fewer variables in scratch, and arrays take none"));
    }
    let needs_frame =
        graph.reaches(|id| module.functions[id].frame_size > 0 || reaches_library[id]);
    open.into_iter().for_each(|id| rewrite_accesses(&mut module.functions[id], &needs_frame));
    Ok(())
}

/// The bytes of scratch that the deepest chain of calls takes, if none of them recurs.
pub(in crate::backend) fn scratch_needed(module: &Module, graph: &CallGraph<FuncId>) -> u64 {
    graph.deepest_stack(|id| module.functions[id].frame_size.into()) + LIBRARY_RESERVE
}

/// As in a file that has been through this pass.
fn is_laid_out(function: &Function) -> bool {
    function.frame_size > 0 && function.insts().all(|inst| inst.stack_slot().is_none())
}

fn assign_offsets(function: &mut Function, alignment: u32) {
    function.forget_frame_text();
    let ends = function
        .frame
        .values()
        .filter_map(|object| Some(object.offset?.saturating_add(object.size)));
    let mut size = ends.max().unwrap_or(0);
    for object in function.frame.values_mut().filter(|object| object.offset.is_none()) {
        object.offset = Some(size);
        size = size.saturating_add(object.size);
    }
    function.frame.values_mut().for_each(|object| object.escapes = true);
    function.frame_size = size.checked_next_multiple_of(alignment).unwrap_or(size);
}

fn rewrite_accesses(function: &mut Function, needs_frame: &SecondaryMap<FuncId, bool>) {
    let frame_size = function.frame_size;
    for block in function.blocks.values_mut() {
        // Between two calls s32 may as well stay where it is, until the frame is needed.
        let mut is_past_frame = false;
        block.rewrite(|inst, out| {
            let offset = match (inst.stack_slot(), inst.memory.map(|memory| memory.place)) {
                (Some(slot), _) => function.frame[slot].offset,
                (_, Some(Place::OutgoingArgument(offset))) => Some(frame_size + offset),
                _ => None,
            };
            let must_move = match is_past_frame {
                false => frame_size > 0 && inst.callee().is_some_and(|callee| needs_frame[callee]),
                // The addition overwrites SCC, the scalar condition code, so it must come before a
                // comparison.
                true => offset.is_some() || inst.opcode.is_terminator() || inst.sets_live_scc(),
            };
            if must_move {
                let bytes = if is_past_frame { -(frame_size as i32) } else { frame_size as i32 };
                out.push(Inst::advance(Reg::STACK_POINTER, bytes, inst.span));
                is_past_frame = !is_past_frame;
            }
            out.push(match offset {
                Some(offset) => scratch_access(&inst, offset),
                None => inst,
            });
        });
        if is_past_frame {
            block.insts.push(Inst::advance(
                Reg::STACK_POINTER,
                -(frame_size as i32),
                block.end_span(),
            ));
        }
    }
}

fn scratch_access(old: &Inst, offset: u32) -> Inst {
    let opcode = match old.opcode.form().effect {
        Effect::Load(1) => Opcode::SCRATCH_LOAD_DWORD_SADDR,
        Effect::Load(_) => Opcode::SCRATCH_LOAD_DWORDX2_SADDR,
        Effect::Store(1) => Opcode::SCRATCH_STORE_DWORD_SADDR,
        _ => Opcode::SCRATCH_STORE_DWORDX2_SADDR,
    };
    let operands = [old.operands[0], Reg::STACK_POINTER.into(), Operand::Imm(offset as i32)];
    let mut new = Inst { memory: old.memory, ..old.replaced_by(opcode, &operands) };
    if old.memory.is_some_and(|memory| memory.is_last_use) {
        let cache_policy = &mut new.operands[3];
        *cache_policy = Operand::Imm(TH_LOAD_LU);
    }
    new
}
