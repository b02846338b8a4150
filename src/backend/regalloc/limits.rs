//! What the allocator has to work with in one bank of registers, for one function.

use crate::analysis::liveness::LiveSet;
use crate::backend::analysis::live_registers::LiveRegisters;
use crate::mir::{
    Bank, BlockId, FuncId, Function, Inst, MaskId, Reg, RegClass, RegClasses, RegFlags, RegMask,
    RegSet, VirtReg,
};
use crate::support::id::{PrimaryMap, SecondaryMap};

pub(super) struct Limits {
    pub bank: Bank,
    pub registers: RegSet,
    classes: RegClasses,
    /// Whether some value takes two registers. It gets an even one and the next.
    pub has_pairs: bool,
    /// For each call, by its mask: the registers in which a value survives it.
    preserved: PrimaryMap<MaskId, RegSet>,
}

impl Limits {
    pub fn new(
        function: &Function,
        bank: Bank,
        allocatable: RegMask,
        clobbers: &SecondaryMap<FuncId, RegMask>,
    ) -> Limits {
        let registers = match bank {
            Bank::Vector => allocatable.vgprs,
            Bank::Scalar => free_sgprs(function, allocatable),
        };
        let mut preserved: PrimaryMap<_, _> =
            function.masks.values().map(|mask| mask[bank]).collect();
        for call in function.insts().filter(|inst| inst.opcode.is_call()) {
            if let (Some(callee), Some(mask)) = (call.callee(), call.reg_mask()) {
                let named: RegMask = call.regs().map(|(reg, _)| reg).collect();
                preserved[mask] = registers - (clobbers[callee] | named)[bank];
            }
        }
        let has_pairs = function.classes.any(|class| class == RegClass { bank, width: 2 });
        Limits { bank, registers, classes: function.classes.clone(), has_pairs, preserved }
    }

    /// `None` if `inst` is not a call.
    pub fn preserved_by(&self, inst: &Inst) -> Option<RegSet> {
        inst.reg_mask().map(|mask| self.preserved[mask])
    }

    /// How many words of values can live through `inst`, if it is a call. The callee's address may
    /// be in their way until then.
    pub fn room_in_call(&self, inst: &Inst) -> Option<usize> {
        let room = self.room_in(self.preserved_by(inst)?);
        Some(room.saturating_sub(self.values(inst.uses()).map(|(reg, _)| self.width(reg)).sum()))
    }

    /// How many words of values are sure to fit in `registers`.
    pub fn room_in(&self, registers: RegSet) -> usize {
        if self.has_pairs { registers.whole_pairs().len() } else { registers.len() }
    }

    pub fn class(&self, reg: VirtReg) -> RegClass {
        self.classes[reg]
    }

    pub fn width(&self, reg: VirtReg) -> usize {
        self.classes[reg].width.into()
    }

    pub fn owns(&self, reg: VirtReg) -> bool {
        self.classes[reg].bank == self.bank
    }

    /// Whether `reg` is one of the bank's values, or carries an argument or a result in it.
    pub fn concerns(&self, reg: Reg) -> bool {
        match reg {
            Reg::Virtual(reg) => self.owns(reg),
            _ => self.bank == Bank::Vector && matches!(reg, Reg::Vgpr(_) | Reg::VgprTuple(..)),
        }
    }

    /// The bank's virtual registers among `regs`.
    pub fn values(
        &self,
        regs: impl Iterator<Item = (Reg, RegFlags)>,
    ) -> impl Iterator<Item = (VirtReg, RegFlags)> {
        regs.filter_map(|(reg, flags)| Some((reg.virt_reg().filter(|&reg| self.owns(reg))?, flags)))
    }

    /// The registers among `regs` that carry arguments and results. Only VGPRs do.
    pub fn fixed(
        &self,
        regs: impl Iterator<Item = (Reg, RegFlags)>,
    ) -> impl Iterator<Item = (u8, RegFlags)> {
        regs.filter(|_| self.bank == Bank::Vector)
            .flat_map(|(reg, flags)| reg.vgprs().map(move |number| (number, flags)))
    }

    /// The registers that hold arguments at the start of `block`.
    pub fn incoming_arguments(&self, liveness: &LiveRegisters, block: BlockId) -> RegSet {
        let mut arguments = Vec::new();
        if block == BlockId::ENTRY {
            liveness.for_each(liveness.live_in[block], |unit| arguments.extend(unit.reg().vgpr()));
        }
        arguments.into_iter().collect()
    }

    /// How many registers the members of `set` take.
    pub fn words(&self, liveness: &LiveRegisters, set: LiveSet) -> usize {
        let mut words = liveness.len(set);
        if self.has_pairs {
            liveness.for_each(set, |unit| {
                words += unit.reg().virt_reg().map_or(0, |reg| self.width(reg) - 1)
            });
        }
        words
    }
}

/// A file may use some SGPRs by name. The allocator leaves those alone throughout.
pub(super) fn free_sgprs(function: &Function, allocatable: RegMask) -> RegSet {
    let named: RegMask = function.insts().flat_map(Inst::regs).map(|(reg, _)| reg).collect();
    (allocatable - named).sgprs
}
