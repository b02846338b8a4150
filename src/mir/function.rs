//! What passes ask of a function or a block, and do to one.

use super::verbatim::{NOT_SSA, Property};
use super::*;
use crate::analysis::cfg::Cfg;
use crate::support::id::{EntityRef, SecondaryMap};

impl Function {
    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The waits are the last step but for long branches, and rely on the blocks as they are.
    pub fn has_waits(&self) -> bool {
        self.insts().next().is_some_and(|first| first.opcode == Opcode::S_WAIT_LOADCNT_DSCNT)
    }

    /// Of one VGPR.
    pub fn new_virt_reg(&mut self) -> VirtReg {
        self.virt_reg_count += 1;
        VirtReg::new(self.virt_reg_count - 1)
    }

    pub fn new_virt_reg_of(&mut self, class: RegClass) -> VirtReg {
        let reg = self.new_virt_reg();
        self.classes.set(reg, class);
        reg
    }

    pub fn new_slot(&mut self, role: FrameRole) -> FrameIndex {
        self.frame.push(FrameObject { role, size: 4, escapes: false, text: None, offset: None })
    }

    /// The instructions of all blocks, in layout order.
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    pub fn insts_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.values_mut().flat_map(|block| &mut block.insts)
    }

    /// How many instructions define each virtual register.
    pub fn def_counts(&self) -> SecondaryMap<VirtReg, u32> {
        let mut counts = self.register_table();
        self.insts().flat_map(Inst::virt_defs).for_each(|(reg, _)| counts[reg] += 1);
        counts
    }

    /// A side table with an entry for each virtual register, so that filling it never makes it
    /// grow.
    pub fn register_table<V: Clone + Default>(&self) -> SecondaryMap<VirtReg, V> {
        let mut table = SecondaryMap::new();
        table.resize(self.virt_reg_count);
        table
    }

    /// Whether some edge leads back in the layout.
    pub fn may_have_loops(&self) -> bool {
        self.blocks.iter().any(|(id, block)| block.successors.iter().any(|&next| next <= id))
    }

    pub fn cfg(&self) -> Cfg {
        Cfg::new(self.blocks.values().map(|block| BlockList::from_slice(&block.successors)))
    }

    /// Ends in a jump each block that runs into the next, so that the layout may change.
    pub fn make_jumps_explicit(&mut self) {
        for (id, block) in self.blocks.iter_mut().filter(|(_, block)| block.falls_through()) {
            block.insts.push(Inst::jump(id.next(), block.end_span()));
        }
    }

    /// Renumbers the blocks to follow `layout`. Those that it leaves out, which must be
    /// unreachable and not named by a phi, are deleted.
    pub fn set_layout(&mut self, layout: &[BlockId]) {
        for text in self.blocks.values_mut().filter_map(|block| block.text.as_mut()) {
            text.number = None;
        }
        if layout.iter().copied().eq(self.blocks.keys()) {
            return;
        }
        let mut old_blocks = std::mem::take(&mut self.blocks);
        let mut new_ids: SecondaryMap<BlockId, BlockId> = SecondaryMap::new();
        for &old in layout {
            new_ids[old] = self.blocks.push(std::mem::take(&mut old_blocks[old]));
        }
        for block in self.blocks.values_mut() {
            block.successors.iter_mut().for_each(|successor| *successor = new_ids[*successor]);
            let operands = block.insts.iter_mut().flat_map(|inst| &mut inst.operands);
            operands.filter_map(Operand::block_mut).for_each(|id| *id = new_ids[*id]);
        }
    }

    /// For a pass that adds frame objects or moves them. They are printed anew, and renumbered.
    pub fn forget_frame_text(&mut self) {
        self.frame.values_mut().for_each(|object| object.text = None);
    }

    pub fn forget_virtual_registers(&mut self) {
        (self.virt_reg_count, self.classes, self.has_left_ssa) = Default::default();
        self.forget_text_about_registers();
    }

    /// The same function, no longer claiming to be in SSA form.
    pub fn out_of_ssa(mut self) -> Function {
        self.forget_text_about_registers();
        if !self.text.properties.is_empty() {
            self.text.properties.push(Property::AboutVirtualRegisters(NOT_SSA.into()));
        }
        Function { has_left_ssa: true, ..self }
    }

    fn forget_text_about_registers(&mut self) {
        self.text
            .properties
            .retain(|property| !matches!(property, Property::AboutVirtualRegisters(_)));
    }
}

impl Block {
    /// A block whose `insts` end by going to `target`.
    pub fn leading_to(target: BlockId, insts: Vec<Inst>) -> Block {
        Block { successors: [target][..].into(), insts, ..Block::default() }
    }

    /// If the block ends in a branch and a jump whose targets `should` change places, changes them.
    pub fn reverse_branch_if(&mut self, should: impl Fn(BlockId, BlockId) -> bool) {
        let start = self.terminators_start();
        if let [branch, jump] = &mut self.insts[start..]
            && let Some(opposite) = branch.opcode.opposite_branch()
            && branch.branch_target().zip(jump.branch_target()).is_some_and(|(a, b)| should(a, b))
        {
            branch.opcode = opposite;
            std::mem::swap(&mut branch.operands[0], &mut jump.operands[0]);
        }
    }

    pub fn phis(&self) -> &[Inst] {
        &self.insts[..self.insts.iter().take_while(|inst| inst.opcode == Opcode::PHI).count()]
    }

    pub fn falls_through(&self) -> bool {
        self.insts.last().is_none_or(|last| !last.opcode.is_barrier())
    }

    /// The source position for code that is added at the end.
    pub fn end_span(&self) -> Span {
        self.insts.last().map(|inst| inst.span).unwrap_or_default()
    }

    /// The index of the first terminator, or the length if there is none.
    pub fn terminators_start(&self) -> usize {
        self.insts.len()
            - self.insts.iter().rev().take_while(|inst| inst.opcode.is_terminator()).count()
    }

    pub fn insert_before_terminators(&mut self, insts: impl IntoIterator<Item = Inst>) {
        let at = self.terminators_start();
        self.insts.splice(at..at, insts);
    }

    /// Changes each edge to `old` into one to `new_target(old)`.
    pub fn retarget(&mut self, mut new_target: impl FnMut(BlockId) -> BlockId) {
        self.successors.iter_mut().for_each(|successor| *successor = new_target(*successor));
        let start = self.phis().len();
        let operands = self.insts[start..].iter_mut().flat_map(|inst| &mut inst.operands);
        operands.filter_map(Operand::block_mut).for_each(|target| *target = new_target(*target));
    }

    /// Asks `keeps` about each instruction, from the last to the first, and deletes the others.
    pub fn retain_backward(&mut self, keeps: impl FnMut(&Inst) -> bool) {
        self.insts.reverse();
        self.insts.retain(keeps);
        self.insts.reverse();
    }

    /// Replaces each instruction by whatever `rewrite` pushes for it.
    pub fn rewrite(&mut self, mut rewrite: impl FnMut(Inst, &mut Vec<Inst>)) {
        let capacity = self.insts.len();
        for inst in std::mem::replace(&mut self.insts, Vec::with_capacity(capacity)) {
            rewrite(inst, &mut self.insts);
        }
    }
}
