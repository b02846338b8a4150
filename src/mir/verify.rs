//! Checks that MIR is well formed, at any stage:
//!
//! - A block is phis, then ordinary instructions, then terminators.
//! - Its successors are exactly where it can branch or fall through to.
//! - An instruction has the operands of its opcode, and an encoding that can hold them.
//! - A virtual register has one definition, and a phi one operand for each predecessor.
//! - No VGPR is beyond the limit.

use std::fmt::from_fn;

use super::print::FunctionPrinter;
use super::{
    Block, BlockId, Function, Inst, Label, Module, Opcode, Operand, Reg, RegFlags, Slot, Unit,
};
use crate::analysis::cfg::BlockList;
use crate::id::EntityRef;
use crate::rule::{Check, require};

/// A failure names the rule, the instruction or block, and the function.
pub(crate) fn verify(module: &Module, max_vgprs: usize) -> Result<(), String> {
    module.functions.values().try_for_each(|function| verify_function(module, function, max_vgprs))
}

fn verify_function(module: &Module, function: &Function, max_vgprs: usize) -> Result<(), String> {
    let name = &function.name;
    for (id, block) in &function.blocks {
        check_order(block)
            .and_then(|()| check_successors(function, id))
            .map_err(|complaint| format!("{complaint}, in bb.{} of @{name}", id.index()))?;
    }

    let cfg = function.cfg();
    let def_counts = function.def_counts();
    let is_allowed = |(reg, _)| match reg {
        Reg::Virtual(reg) => {
            require(def_counts[reg] == 1, "a virtual register must have one definition")
        }
        Reg::Vgpr(number) => require(usize::from(number) < max_vgprs, "a VGPR is beyond the limit"),
        _ => Ok(()),
    };
    for (id, block) in &function.blocks {
        for inst in &block.insts {
            let result = check_operands(inst)
                .and_then(|()| check_encoding(inst))
                .and_then(|()| check_phi(inst, &cfg.predecessors[id]))
                .and_then(|()| inst.regs().try_for_each(is_allowed));
            let text = from_fn(|f| FunctionPrinter { module, function }.write_inst(f, inst));
            result.map_err(|complaint| format!("{complaint}, at `{text}` in @{name}"))?;
        }
    }
    Ok(())
}

fn check_order(block: &Block) -> Check {
    let part = |inst: &Inst| (inst.opcode.is_terminator(), inst.opcode != Opcode::PHI);
    require(block.insts.is_sorted_by_key(part), "phis must come first and terminators last")
}

fn check_successors(function: &Function, id: BlockId) -> Check {
    let block = &function.blocks[id];
    let mut targets = BlockList::new();
    for operand in
        block.insts.iter().filter(|inst| inst.opcode != Opcode::PHI).flat_map(|inst| &inst.operands)
    {
        // A far branch computes its target's address.
        if let Operand::Block(target) | Operand::Relative(Label::Block(target), _) = *operand {
            targets.push(target);
        }
    }
    let last = block.insts.last().map(|inst| inst.opcode);
    if last.is_none_or(|last| !last.is_terminator() || last.opposite_branch().is_some()) {
        targets.push(id.next());
    }
    let exists = targets.iter().all(|&target| function.blocks.is_valid(target));
    require(exists, "control must not leave the function")?;
    let contains_all = |a: &BlockList, b: &BlockList| b.iter().all(|block| a.contains(block));
    require(
        contains_all(&targets, &block.successors) && contains_all(&block.successors, &targets),
        "the successors must be where the block can go",
    )
}

fn check_operands(inst: &Inst) -> Check {
    let slots = inst.opcode.form().slots;
    let fits = |(slot, operand): (&Slot, &Operand)| match (slot, operand) {
        (Slot::Def, Operand::Reg(_, flags)) => flags.contains(RegFlags::DEF),
        (Slot::Src, Operand::Reg(_, flags)) => !flags.contains(RegFlags::DEF),
        (Slot::Def, _) | (_, Operand::Reg(..)) => false,
        (Slot::Src | Slot::Field, _) => true,
        (Slot::Offset, Operand::Imm(offset)) => (-1 << 23..1 << 23).contains(offset),
        (_, operand) => matches!(operand, Operand::Imm(0..=3)),
    };
    let has_all = inst.operands.len() >= slots.len();
    require(
        has_all && slots.iter().zip(&inst.operands).all(fits),
        "the operands do not fit the opcode",
    )
}

fn check_encoding(inst: &Inst) -> Check {
    let form = inst.opcode.form();
    let sources = form.slots.iter().zip(&inst.operands).filter(|&(&slot, _)| slot == Slot::Src);
    let mut sources = sources.map(|(_, &operand)| operand);
    let mut literals = sources.clone().filter(|operand| operand.is_literal());
    let first = literals.next();
    require(
        form.unit == Unit::Pseudo || literals.all(|other| Some(other) == first),
        "there is room for only one literal",
    )?;
    let is_short = form.unit == Unit::Vector && form.size == 4;
    require(
        !is_short || sources.nth(1).is_none_or(Operand::is_vgpr),
        "the second source must be a VGPR",
    )
}

fn check_phi(inst: &Inst, predecessors: &[BlockId]) -> Check {
    if inst.opcode != Opcode::PHI {
        return Ok(());
    }
    let mut sources: Vec<BlockId> = inst.phi_inputs().map(|(_, from)| from).collect();
    sources.sort_unstable();
    require(sources == predecessors, "a phi must have one operand for each predecessor")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Damages the first instruction with `opcode`, given its block and its position there.
    fn complaint(opcode: Opcode, damage: impl FnOnce(&mut Block, usize)) -> String {
        let mut ir = crate::frontend::lower_for_test(
            "int main() { int x = getint(); if (x) x = x * 1000; return x + 1; }",
        );
        crate::opt::mem2reg::run(&mut ir);
        let mut module = crate::backend::isel::run(&ir, 8).unwrap();
        assert_eq!(verify(&module, 8), Ok(()));
        let mut blocks = module.definitions().flat_map(|function| function.blocks.values_mut());
        let found = blocks.find_map(|block| {
            Some((block.insts.iter().position(|inst| inst.opcode == opcode)?, block))
        });
        let (position, block) = found.unwrap();
        damage(block, position);
        drop(blocks);
        verify(&module, 8).unwrap_err()
    }

    fn with_operand(opcode: Opcode, index: usize, operand: Operand) -> String {
        complaint(opcode, |block, at| block.insts[at].operands[index] = operand)
    }

    #[test]
    fn rejects_broken_control_flow() {
        assert!(
            complaint(Opcode::PHI, |block, _| block.insts.swap(0, 1))
                .contains("phis must come first")
        );
        assert!(
            complaint(Opcode::PHI, |block, at| block.insts[at].operands.truncate(3))
                .contains("each predecessor")
        );
        assert!(
            complaint(Opcode::S_CBRANCH_VCCNZ, |block, _| block.successors.clear())
                .contains("successors")
        );
        assert!(
            complaint(Opcode::SI_RETURN, |block, _| _ = block.insts.pop())
                .contains("must not leave")
        );
    }

    #[test]
    fn rejects_broken_operands() {
        let (add, multiply) = (Opcode::V_ADD_U32_e32, Opcode::V_MUL_LO_U32_e64);
        assert!(with_operand(add, 0, Operand::Imm(0)).contains("do not fit"));
        assert!(with_operand(add, 2, Operand::Imm(0)).contains("must be a VGPR"));
        assert!(with_operand(add, 2, Reg::Vgpr(8).into()).contains("beyond the limit"));
        assert!(with_operand(multiply, 1, Operand::Imm(2000)).contains("one literal"));
        assert!(
            complaint(multiply, |block, at| _ = block.insts.remove(at)).contains("one definition")
        );
    }
}
