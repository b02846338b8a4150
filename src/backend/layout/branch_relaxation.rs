//! Replaces the branches and calls whose target is more than 128 KiB away, which is as far as
//! their 16-bit field reaches.
//!
//! ```text
//! s_cbranch_vccz far                      s_cbranch_vccnz next
//! next:                             =>    s[0:1] = the address of far
//!                                         s_setpc_b64 s[0:1]
//!                                         next:
//! ```
//!
//! Making one branch long can push another out of range. Instead of iterating, distances are
//! measured as if every branch were long already. That makes a few long that need not be.

use smallvec::smallvec;

use crate::backend::late::{amdgpu_wait_sgpr_hazards, postrapseudos};
use crate::mir::{Block, BlockId, FuncId, Function, Inst, Label, Module, Opcode, Operand, Reg};
use crate::support::id::{EntityRef, PrimaryMap};
use crate::support::source::Span;

const REACH: u64 = (1 << 17) - 4;
/// A bound on the bytes that a long branch or call takes, with its waits.
const LONG_SIZE: u64 = 48;
/// The assembler may put up to this much padding before the kernel.
const KERNEL_ALIGNMENT: u64 = 256;
/// For a real card, up to this much code is put in front of each function.
const STACK_CHECK_SIZE: u64 = 72;

/// Where each block of each function starts, at the worst.
type Addresses = PrimaryMap<FuncId, Vec<u64>>;

pub(crate) fn run(module: &mut Module) {
    let mut end = 0;
    let mut block_starts = |function: &Function| {
        end += if function.blocks.is_empty() { 0 } else { STACK_CHECK_SIZE };
        let mut block_start = |block: &Block| {
            let start = end;
            end += block.insts.iter().map(worst_size).sum::<u64>();
            start
        };
        function.blocks.values().map(&mut block_start).collect()
    };
    let addresses: Addresses = module.functions.values().map(&mut block_starts).collect();
    if end + KERNEL_ALIGNMENT > REACH {
        module.functions.iter_mut().for_each(|(id, function)| relax(function, id, &addresses));
    }
}

fn worst_size(inst: &Inst) -> u64 {
    let may_grow = inst.opcode == Opcode::S_CALL_B64 || inst.branch_target().is_some();
    if may_grow { LONG_SIZE } else { inst.size().into() }
}

fn relax(function: &mut Function, id: FuncId, addresses: &Addresses) {
    let mut layout = Vec::new();
    for block in function.blocks.keys() {
        let mut here = addresses[id][block.index()];
        let mut far_branches = Vec::new();
        function.blocks[block].rewrite(|inst, out| {
            let is_far = |target: u64| target.abs_diff(here) + LONG_SIZE + KERNEL_ALIGNMENT > REACH;
            let far_callee = inst.callee().filter(|&callee| {
                inst.opcode == Opcode::S_CALL_B64 && is_far(addresses[callee][0])
            });
            far_branches.extend(
                inst.branch_target().filter(|target| is_far(addresses[id][target.index()])),
            );
            here += worst_size(&inst);
            match far_callee {
                Some(callee) => long_call(inst, callee, out),
                None => out.push(inst),
            }
        });
        layout.push(block);
        if !far_branches.is_empty() {
            relax_terminators(function, block, &far_branches, &mut layout);
        }
    }
    function.set_layout(&layout);
    amdgpu_wait_sgpr_hazards::run(function);
}

fn long_call(mut call: Inst, callee: FuncId, out: &mut Vec<Inst>) {
    postrapseudos::expand(
        Inst::address_of(Reg::JUMP_TARGET, Label::Function(callee), call.span),
        out,
    );
    call.opcode = Opcode::SI_CALL;
    call.operands[1] = Reg::JUMP_TARGET.into();
    out.push(call);
}

/// Gives each of the block's edges a block of its own, right behind it, for a jump of any length.
fn relax_terminators(
    function: &mut Function,
    block: BlockId,
    far: &[BlockId],
    layout: &mut Vec<BlockId>,
) {
    let start = function.blocks[block].terminators_start();
    let terminators = function.blocks[block].insts.split_off(start);
    let span = terminators[0].span;
    let mut jump_block = |target: BlockId| {
        let insts = if far.contains(&target) {
            long_jump(target, span)
        } else {
            vec![Inst::jump(target, span)]
        };
        *layout.push_mut(function.blocks.push(Block::leading_to(target, insts)))
    };

    let targets: Vec<BlockId> = terminators.iter().filter_map(Inst::branch_target).collect();
    let taken = jump_block(targets[0]);
    let Some(opposite) = terminators[0].opcode.opposite_branch() else {
        return function.blocks[block].successors = smallvec![taken];
    };
    let not_taken = targets.get(1).map_or(block.next(), |&target| jump_block(target));
    function.blocks[block].insts.push(Inst::new(opposite, &[Operand::Block(not_taken)], span));
    function.blocks[block].successors = smallvec![not_taken, taken];
}

fn long_jump(target: BlockId, span: Span) -> Vec<Inst> {
    let mut insts = Vec::new();
    postrapseudos::expand(
        Inst::address_of(Reg::JUMP_TARGET, Label::Block(target), span),
        &mut insts,
    );
    insts.push(Inst::new(Opcode::S_SETPC_B64, &[Reg::JUMP_TARGET.into()], span));
    insts
}
