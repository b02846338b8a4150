//! Which code toyc fully understands.
//!
//! A file from `llc` is valid MIR, and yet full of what toyc has no model of. A pass that follows
//! only stack slots can work around that. One that allocates registers or counts waits cannot.

use super::{Class, FrameRole, Function, Inst, Opcode, Operand, Reg, RegFlags, Slot, TH_LOAD_LU};
use crate::support::rule::{Check, require};

pub(crate) fn is_known(function: &Function) -> bool {
    function.insts().all(|inst| check_inst(function, inst).is_ok())
}

/// Says what toyc does not know about `inst`. Whether the rest is right is for the verifier to say.
pub(crate) fn check_inst(function: &Function, inst: &Inst) -> Check {
    require(inst.opcode != Opcode::UNKNOWN, "toyc does not know this opcode")?;
    if let Some(text) = &inst.text {
        require(text.bundle.is_none(), "toyc does not make bundles")?;
        let is_plain = |index| {
            inst.operand_text(index).is_none_or(|text| {
                !text.has_other_class && !text.has_subregister && text.tied_to.is_none()
            })
        };
        require(
            (0..inst.operands.len()).all(is_plain),
            "toyc's virtual registers are all whole, untied and of the class `vgpr_32`",
        )?;
    }
    if let Some(slot) = inst.stack_slot() {
        let is_whole = inst.slot_access().is_some_and(|access| access.offset == 0);
        let object = &function.frame[slot];
        let is_placed = object.offset.is_some() || object.role != FrameRole::Argument;
        require(
            is_whole && is_placed && object.size == 4 && !object.escapes,
            "toyc's frame objects are single words that are only loaded and stored",
        )?;
    }
    let slots = inst.opcode.form().slots;
    let callee = slots
        .iter()
        .position(|&slot| slot == Slot::Callee)
        .and_then(|index| inst.operands.get(index));
    require(
        callee != Some(&Operand::Other),
        "the file neither defines nor declares the function that this calls",
    )?;
    require(
        !inst.operands.contains(&Operand::Other),
        "toyc's operands are registers, signed 32-bit numbers, blocks, frame objects and its own symbols",
    )?;
    let mut operands = inst.operands.iter().enumerate();
    require(
        operands.all(|(index, &operand)| {
            is_known_operand(inst.opcode, slots.get(index).copied(), operand)
        }),
        "toyc does not know this instruction with these operands",
    )
}

fn is_known_operand(opcode: Opcode, slot: Option<Slot>, operand: Operand) -> bool {
    let foreign_flags = RegFlags::INTERNAL | RegFlags::EARLY_CLOBBER | RegFlags::DEBUG_USE;
    let is_spill = matches!(opcode, Opcode::SI_SPILL_V32_SAVE | Opcode::SI_SPILL_V32_RESTORE);
    match (slot, operand) {
        (_, Operand::Reg(Reg::Other, _)) => false,
        (_, Operand::Reg(Reg::VgprTuple(..), _))
            if !matches!(slot, Some(Slot::Def(Class::Tuple(_)) | Slot::Src(Class::Tuple(_)))) =>
        {
            false
        }
        (_, Operand::Reg(_, flags)) if flags.intersects(foreign_flags) => false,
        (_, Operand::Reg(_, flags)) if flags.contains(RegFlags::DEF | RegFlags::UNDEF) => false,
        (Some(slot), Operand::Reg(reg, _)) if opcode == Opcode::COPY => {
            operand.is_vgpr() || matches!((slot, reg), (Slot::Src(_), Reg::Sgpr(_)))
        }
        (_, Operand::Reg(..)) if opcode == Opcode::PHI => operand.is_vgpr(),
        (Some(Slot::ScratchBase), Operand::Reg(..)) => !is_spill,
        (Some(Slot::Callee), _) => matches!(operand, Operand::Function(_)),
        (_, Operand::Frame(_)) => slot == Some(Slot::ScratchBase),
        (_, Operand::Function(_)) => false,
        (_, Operand::Relative(..)) => slot == Some(Slot::Src(Class::Scalar)),
        (_, Operand::RegMask(_)) => opcode.is_call(),
        (Some(Slot::Modifiers), Operand::Imm(bits)) => bits == 0 || bits == 1,
        (Some(Slot::CachePolicy), Operand::Imm(policy)) => {
            policy == 0 || policy == TH_LOAD_LU && opcode.is_load()
        }
        (Some(Slot::Zero), _) => operand == Operand::Imm(0),
        (Some(Slot::Field), Operand::Imm(value)) => (0..=0xffff).contains(&value),
        _ => true,
    }
}
