//! Which code toyc fully understands.
//!
//! A file from `llc` is valid MIR, and yet full of what toyc has no model of. A pass that follows
//! only stack slots can work around that. One that allocates registers or counts waits cannot.

use super::opcode::form::{S, S_DEF};
use super::{
    FrameRole, Function, Inst, Opcode, Operand, ROW_XMASK, Reg, RegClass, RegFlags, Slot,
    TH_LOAD_LU, Unit,
};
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
            "toyc's virtual registers are whole, untied, and one or two VGPRs or SGPRs",
        )?;
    }
    if let Some(slot) = inst.stack_slot() {
        let object = &function.frame[slot];
        let is_whole = inst
            .slot_access()
            .is_some_and(|access| access.offset == 0 && access.bytes == object.size);
        let is_placed = object.offset.is_some() || object.role != FrameRole::Argument;
        require(
            is_whole && is_placed && !object.escapes,
            "toyc's frame objects are only loaded and stored, and as a whole",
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
            is_known_operand(function, inst, slots.get(index).copied(), operand)
        }),
        "toyc does not know this instruction with these operands",
    )
}

fn is_known_operand(
    function: &Function,
    inst: &Inst,
    slot: Option<Slot>,
    operand: Operand,
) -> bool {
    let foreign_flags = RegFlags::INTERNAL | RegFlags::EARLY_CLOBBER | RegFlags::DEBUG_USE;
    let (opcode, class) = (inst.opcode, |reg| function.classes.of(reg));
    match (slot, operand) {
        (Some(Slot::WideConstant), _) => matches!(operand, Operand::WideImm(_)),
        (_, Operand::Reg(Reg::Other, _)) => false,
        (None, Operand::Reg(Reg::VgprTuple(..), _)) => false,
        (_, Operand::Reg(_, flags)) if flags.intersects(foreign_flags) => false,
        (_, Operand::Reg(_, flags)) if flags.contains(RegFlags::DEF | RegFlags::UNDEF) => false,
        (Some(_), Operand::Reg(reg, _)) if opcode == Opcode::COPY => {
            class(reg).is_some_and(|class| class.width <= 2)
        }
        (_, Operand::Reg(reg, _)) if opcode == Opcode::PHI => {
            class(reg).is_some() && class(reg) == inst.operands[0].reg().and_then(class)
        }
        // A mask for a wave of 64 lanes.
        (Some(S | S_DEF), Operand::Reg(reg, _)) if opcode.form().unit == Unit::Vector => {
            class(reg) != Some(RegClass::SGPR_PAIR)
        }
        (Some(Slot::Old), Operand::Reg(_, flags)) => !flags.reads(),
        (_, Operand::Imm(_)) if opcode == Opcode::S_MOV_B64 => false,
        (Some(Slot::ScratchBase), Operand::Reg(..)) => opcode.form().unit != Unit::Pseudo,
        (Some(Slot::Callee), _) => matches!(operand, Operand::Function(_)),
        (_, Operand::Frame(_)) => slot == Some(Slot::ScratchBase),
        (_, Operand::Function(_)) => false,
        (_, Operand::Relative(..)) => {
            matches!(slot, Some(Slot::Src(_)))
                && matches!(opcode.form().unit, Unit::Scalar | Unit::Pseudo)
        }
        (_, Operand::RegMask(_)) => opcode.is_call(),
        (Some(Slot::Modifiers), Operand::Imm(bits)) => bits == 0 || bits == 1,
        (Some(Slot::CachePolicy), Operand::Imm(policy)) => {
            policy == 0 || policy == TH_LOAD_LU && opcode.is_load()
        }
        (Some(Slot::Fixed(value)), _) => operand == Operand::Imm(value),
        (Some(Slot::Exchange), Operand::Imm(pattern)) => pattern & !0xf == ROW_XMASK,
        (Some(Slot::Field), Operand::Imm(value)) => (0..=0xffff).contains(&value),
        _ => true,
    }
}
