//! Writes MIR as JSON.

use super::{Block, Function, Instruction, Program, Register, Role, Slot, SlotKind};
use crate::diagnostic::{Diagnostic, Result};
use crate::json::{MIR, SourceNames, VERSION, pretty};
use crate::mir::{
    BlockId, FrameIndex, FrameObject, FrameRole, FunctionPrinter, Inst, MemOperand, Module, Opcode,
    Operand, Reg, RegClass, RegFlags, known,
};

/// Fails for a file from `llc` that says more than toyc has a model of.
pub(crate) fn write(module: &Module, names: &SourceNames) -> Result<String> {
    let function = |function| {
        let printer = FunctionPrinter { module, function };
        printer.check_insts(|_, _, inst| known::check_inst(function, inst)).map_err(
            |violation| {
                Diagnostic::from(violation)
                    .with_note("only code that toyc knows can be written as JSON")
            },
        )?;
        Ok(Writer { printer, names }.function())
    };
    Ok(pretty(&Program {
        format: MIR.into(),
        version: VERSION,
        max_vgprs: module.target.max_vgprs,
        preamble: module.preamble().lines().map(|line| line.trim().into()).collect(),
        functions: module.definitions().map(function).collect::<Result<_>>()?,
    }))
}

struct Writer<'a> {
    printer: FunctionPrinter<'a>,
    names: &'a SourceNames,
}

impl Writer<'_> {
    fn function(&self) -> Function {
        let function = self.printer.function;
        let (cfg, def_counts) = (function.cfg(), function.def_counts());
        let register = |(reg, _)| {
            let class = RegClass::NAMES.iter().find(|(_, class)| *class == function.classes[reg]);
            Register {
                name: self.name(Operand::from(reg)),
                class: class.map_or("", |(name, _)| name).into(),
                variable: self.names.of_place(&function.name, Operand::from(reg)),
            }
        };
        let labels = |ids: &[BlockId]| ids.iter().map(|&id| self.label(id)).collect();
        let block = |id: BlockId| Block {
            name: self.label(id),
            predecessors: labels(&cfg.predecessors[id]),
            successors: labels(&cfg.successors[id]),
            instructions: function.blocks[id].insts.iter().map(|it| self.instruction(it)).collect(),
        };
        Function {
            name: function.name.clone(),
            kernel: function.is_kernel,
            left_ssa: function.has_left_ssa,
            frame_size: function.frame_size,
            slots: function.frame.iter().map(|(slot, object)| self.slot(slot, object)).collect(),
            registers: def_counts.iter().filter(|(_, count)| **count > 0).map(register).collect(),
            blocks: function.blocks.keys().map(block).collect(),
        }
    }

    fn slot(&self, slot: FrameIndex, object: &FrameObject) -> Slot {
        let (kind, register) = match object.role {
            FrameRole::Argument => (SlotKind::Argument, None),
            FrameRole::SavedRegister(reg) => (SlotKind::SavedRegister, Some(self.name(reg.into()))),
            FrameRole::Variable => (SlotKind::Variable, None),
            FrameRole::SpillSlot => (SlotKind::Spill, None),
        };
        Slot {
            name: self.name(Operand::Frame(slot)),
            kind,
            size: Some(object.size),
            offset: object.offset,
            register,
            variable: self.names.of_place(&self.printer.function.name, Operand::Frame(slot)),
        }
    }

    fn instruction(&self, inst: &Inst) -> Instruction {
        let FunctionPrinter { module, function } = self.printer;
        let operand = |&operand: &Operand| match operand {
            Operand::Function(id) if inst.opcode == Opcode::S_CALL_B64 => {
                format!("<mcsymbol {}>", module.functions[id].name)
            }
            _ => self.name(operand),
        };
        let register = |(reg, flags)| self.name(Operand::Reg(reg, flags));
        let preserved = |mask| {
            let vgprs = function.masks[mask].vgprs.iter();
            let allowed = vgprs.filter(|&number| usize::from(number) < module.target.max_vgprs);
            allowed.map(|number| self.name(Reg::Vgpr(number).into())).collect()
        };
        let slot = |is_load| {
            let access = inst.slot_access().filter(|access| access.is_load == is_load)?;
            Some(self.name(Operand::Frame(access.slot)))
        };
        let memory = inst.memory.filter(|_| inst.slot_access().is_none()).map(|memory| {
            self.printer.memory(MemOperand { is_last_use: false, ..memory }, inst.opcode)
        });
        let flags = Vec::from_iter(inst.operands.iter().map(flags));
        Instruction {
            op: inst.name().into(),
            operands: inst.operands.iter().map(operand).collect(),
            roles: Some(inst.operands.iter().map(role).collect()),
            flags: if flags.iter().all(String::is_empty) { Vec::new() } else { flags },
            defs: inst.defs().map(register).collect(),
            uses: inst.uses().map(register).collect(),
            terminator: inst.opcode.is_terminator(),
            preserves: inst.reg_mask().map(preserved),
            loads: slot(true),
            stores: slot(false),
            memory: memory.map(|memory| memory.to_string()),
            last_use: inst.memory.is_some_and(|memory| memory.is_last_use),
            line: self.names.line(inst.span),
        }
    }

    fn name(&self, operand: Operand) -> String {
        self.printer.operand(operand).to_string()
    }

    fn label(&self, block: BlockId) -> String {
        self.name(Operand::Block(block))
    }
}

fn role(operand: &Operand) -> Role {
    let Operand::Reg(_, flags) = operand else { return Role::Other };
    match [RegFlags::IMPLICIT, RegFlags::DEF].map(|flag| flags.contains(flag)) {
        [false, true] => Role::Def,
        [false, false] => Role::Use,
        [true, true] => Role::ImplicitDef,
        [true, false] => Role::ImplicitUse,
    }
}

fn flags(operand: &Operand) -> String {
    let Operand::Reg(_, flags) = *operand else { return String::new() };
    let kept = flags & (RegFlags::UNDEF | RegFlags::RENAMABLE);
    let words = RegFlags::KEYWORDS.iter().filter(|(_, flag)| kept.contains(*flag));
    Vec::from_iter(words.map(|(word, _)| *word)).join(" ")
}
