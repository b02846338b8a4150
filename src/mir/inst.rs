//! How passes make an instruction, and what they ask of one.

use super::verbatim::OperandText;
use super::*;

/// A load from, or a store to, a frame object that is named as an operand.
#[derive(Clone, Copy)]
pub(crate) struct SlotAccess {
    pub slot: FrameIndex,
    pub is_load: bool,
    pub offset: i32,
    pub bytes: u32,
}

/// The register of `result`, as a source whose value does not matter.
fn undefined(result: Operand) -> Operand {
    match result {
        Operand::Reg(reg, flags) => {
            Operand::Reg(reg, flags & RegFlags::RENAMABLE | RegFlags::UNDEF)
        }
        _ => result,
    }
}

impl Inst {
    /// Builds an instruction from the operands that matter. Modifiers, cache policy and implicit
    /// registers come from the opcode table. Operands beyond the table's are added at the end.
    pub fn new(opcode: Opcode, given: &[Operand], span: Span) -> Inst {
        let form = opcode.form();
        let mut given = given.iter().copied();
        let mut operands: SmallVec<[Operand; 6]> = SmallVec::new();
        for &slot in form.slots {
            operands.push(match slot {
                Slot::Modifiers | Slot::CachePolicy => Operand::Imm(0),
                Slot::Fixed(value) => Operand::Imm(value),
                Slot::Old => undefined(operands[0]),
                _ => match (slot, given.next().expect("an operand is given for each slot")) {
                    (Slot::Def(_), Operand::Reg(reg, flags)) => {
                        Operand::Reg(reg, flags | RegFlags::DEF)
                    }
                    (_, operand) => operand,
                },
            });
        }
        // Most scalar arithmetic sets SCC, which toyc reads only after a comparison or as a carry.
        let mut implicit_def = RegFlags::IMPLICIT | RegFlags::DEF;
        let has_result = matches!(form.slots.first(), Some(Slot::Def(_)));
        implicit_def.set(
            RegFlags::DEAD,
            has_result && !matches!(opcode, Opcode::S_ADD_U32 | Opcode::S_SUB_U32),
        );
        operands.extend(form.implicit_defs.iter().map(|&reg| Operand::Reg(reg, implicit_def)));
        operands
            .extend(form.implicit_uses.iter().map(|&reg| Operand::Reg(reg, RegFlags::IMPLICIT)));
        operands.extend(given);
        Inst { opcode, operands, memory: None, span, origins: Default::default(), text: None }
    }

    /// An instruction that does the work of this one, and so has its span and its origins.
    pub fn replaced_by(&self, opcode: Opcode, given: &[Operand]) -> Inst {
        Inst { origins: self.origins, ..Inst::new(opcode, given, self.span) }
    }

    pub fn copy(to: impl Into<Operand>, from: impl Into<Operand>, span: Span) -> Inst {
        Inst::new(Opcode::COPY, &[to.into(), from.into()], span)
    }

    pub fn jump(target: BlockId, span: Span) -> Inst {
        Inst::new(Opcode::S_BRANCH, &[Operand::Block(target)], span)
    }

    pub fn store_slot(value: Operand, slot: FrameIndex, span: Span) -> Inst {
        let operands = [value, Operand::Frame(slot), Operand::Imm(0)];
        Inst::new(Opcode::SCRATCH_STORE_DWORD_SADDR, &operands, span).accessing(Place::Frame(slot))
    }

    /// Adds a constant to a scalar register.
    pub fn advance(reg: Reg, bytes: i32, span: Span) -> Inst {
        Inst::new(Opcode::S_ADD_I32, &[reg.into(), reg.into(), Operand::Imm(bytes)], span)
    }

    /// Turns on the lanes of `mask`, and the others off.
    pub fn set_exec(mask: Operand, span: Span) -> Inst {
        Inst::new(Opcode::S_MOV_B32, &[Reg::Exec.into(), mask], span)
    }

    /// Puts the 64-bit address of `label` in the SGPR pair `to`.
    pub fn address_of(to: Reg, label: Label, span: Span) -> Inst {
        let [low, high] = [Half::Low, Half::High].map(|half| Operand::Relative(label, half));
        Inst::new(Opcode::SI_PC_ADD_REL_OFFSET, &[to.into(), low, high], span)
    }

    pub fn accessing(self, place: Place) -> Inst {
        Inst { memory: Some(MemOperand { place, is_last_use: false }), ..self }
    }

    pub fn regs(&self) -> impl Iterator<Item = (Reg, RegFlags)> {
        self.operands.iter().filter_map(|operand| match *operand {
            Operand::Reg(reg, flags) => Some((reg, flags)),
            _ => None,
        })
    }

    pub fn regs_mut(&mut self) -> impl Iterator<Item = (&mut Reg, &mut RegFlags)> {
        self.operands.iter_mut().filter_map(|operand| match operand {
            Operand::Reg(reg, flags) => Some((reg, flags)),
            _ => None,
        })
    }

    pub fn defs(&self) -> impl Iterator<Item = (Reg, RegFlags)> {
        self.regs().filter(|(_, flags)| flags.contains(RegFlags::DEF))
    }

    pub fn uses(&self) -> impl Iterator<Item = (Reg, RegFlags)> {
        self.regs().filter(|(_, flags)| flags.reads())
    }

    pub fn virt_defs(&self) -> impl Iterator<Item = (VirtReg, RegFlags)> {
        self.defs().filter_map(|(reg, flags)| Some((reg.virt_reg()?, flags)))
    }

    pub fn virt_uses(&self) -> impl Iterator<Item = (VirtReg, RegFlags)> {
        self.uses().filter_map(|(reg, flags)| Some((reg.virt_reg()?, flags)))
    }

    pub fn writes(&self, reg: Reg) -> bool {
        self.defs().any(|(own, _)| own == reg)
    }

    pub fn reads(&self, reg: Reg) -> bool {
        self.uses().any(|(own, _)| own == reg)
    }

    /// Whether a later instruction may read the SCC that this one writes.
    pub fn sets_live_scc(&self) -> bool {
        self.defs().any(|(reg, flags)| reg == Reg::Scc && !flags.contains(RegFlags::DEAD))
    }

    /// The explicit operands that the instruction reads as data.
    pub fn sources(&self) -> impl Iterator<Item = Operand> {
        let explicit = self.opcode.form().slots.iter().zip(&self.operands);
        explicit.filter(|(slot, _)| matches!(slot, Slot::Src(_))).map(|(_, &operand)| operand)
    }

    /// Makes a [`Slot::Old`] name the result's register again, once that has changed.
    pub fn retie(&mut self) {
        if let Some(index) = self.opcode.form().slots.iter().position(|&slot| slot == Slot::Old) {
            self.operands[index] = undefined(self.operands[0]);
        }
    }

    /// The lanes that are to take part in a global load or store. It has them as a last, implicit
    /// operand, until `si-lower-lane-masks` puts them in EXEC.
    pub fn lane_mask(&self) -> Option<Reg> {
        match *self.operands.last()? {
            Operand::Reg(mask @ (Reg::Virtual(_) | Reg::Sgpr(_)), flags)
                if flags.contains(RegFlags::IMPLICIT)
                    && flags.reads()
                    && self.opcode.form().unit == Unit::Memory =>
            {
                Some(mask)
            }
            _ => None,
        }
    }

    /// A phi's values, each with the block that it comes from.
    pub fn phi_inputs(&self) -> impl Iterator<Item = (VirtReg, BlockId)> {
        self.operands.get(1..).unwrap_or_default().chunks(2).filter_map(|pair| match *pair {
            [Operand::Reg(Reg::Virtual(value), _), Operand::Block(from)] => Some((value, from)),
            _ => None,
        })
    }

    pub fn callee(&self) -> Option<FuncId> {
        self.find(self.opcode.is_call(), |operand| match operand {
            Operand::Function(callee) => Some(callee),
            _ => None,
        })
    }

    pub fn reg_mask(&self) -> Option<MaskId> {
        self.find(self.opcode.is_call(), |operand| match operand {
            Operand::RegMask(mask) => Some(mask),
            _ => None,
        })
    }

    pub fn branch_target(&self) -> Option<BlockId> {
        self.find(self.opcode.is_terminator(), Operand::block)
    }

    /// The frame object that the instruction loads from or stores to.
    pub fn stack_slot(&self) -> Option<FrameIndex> {
        match self.operands.get(1) {
            Some(&Operand::Frame(slot)) => Some(slot),
            _ => None,
        }
    }

    /// The same with the details, also for the spills and scratch accesses of other widths that a
    /// file may have. `None` if the instruction does something else with the object's address.
    pub fn slot_access(&self) -> Option<SlotAccess> {
        let slot = self.stack_slot()?;
        let (is_load, bytes) = match self.opcode.form().effect {
            Effect::Load(words) => (true, 4 * u32::from(words)),
            Effect::Store(words) => (false, 4 * u32::from(words)),
            _ => self.text.as_ref()?.stack_transfer()?,
        };
        let offset = self.operands[2..].iter().find_map(|operand| match operand {
            Operand::Imm(offset) => Some(*offset),
            _ => None,
        })?;
        Some(SlotAccess { slot, is_load, offset, bytes })
    }

    /// Every mention of a frame object, as an operand or in the memory operand.
    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut FrameIndex> {
        let in_memory = self.memory.as_mut().and_then(|memory| match &mut memory.place {
            Place::Frame(slot) => Some(slot),
            _ => None,
        });
        let in_operands = self.operands.iter_mut().filter_map(|operand| match operand {
            Operand::Frame(slot) => Some(slot),
            _ => None,
        });
        in_operands.chain(in_memory)
    }

    /// The opcode's name.
    pub fn name(&self) -> &str {
        match (self.opcode, &self.text) {
            (Opcode::UNKNOWN, Some(text)) => &text.opcode,
            (opcode, _) => opcode.description().name,
        }
    }

    fn find<T>(&self, applies: bool, pick: impl Fn(Operand) -> Option<T>) -> Option<T> {
        applies.then(|| self.operands.iter().copied().find_map(pick))?
    }

    /// The size of the encoding in bytes.
    pub fn size(&self) -> u32 {
        self.opcode.form().size + 4 * u32::from(self.sources().any(Operand::is_literal))
    }

    pub fn operand_text(&self, index: usize) -> Option<&OperandText> {
        let texts = &self.text.as_ref()?.operands;
        let text = &texts[texts.binary_search_by_key(&index, |text| text.index).ok()?];
        (text.operand == self.operands[index].without_flags()).then_some(text)
    }

    /// The registers of which only a part is written, so that the rest must hold a value.
    pub fn partly_written(&self) -> impl Iterator<Item = VirtReg> {
        let texts = self.text.iter().flat_map(|text| &text.operands);
        texts.filter(|text| text.has_subregister).filter_map(|text| {
            match self.operands[text.index] {
                Operand::Reg(reg, flags)
                    if flags.contains(RegFlags::DEF) && !flags.contains(RegFlags::UNDEF) =>
                {
                    reg.virt_reg()
                }
                _ => None,
            }
        })
    }

    /// Whether this only describes the code to a debugger.
    pub fn is_debug(&self) -> bool {
        self.name().starts_with("DBG_")
    }
}
