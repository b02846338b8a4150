//! Appends machine instructions, and bends operands to the encodings' rules.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir;
use crate::mir::{
    Accepts, Block, BlockId, ConstantBus, Function, Inst, Opcode, Operand, Reg, RegClass, Slot,
};
use crate::support::source::Span;

pub(super) struct Builder {
    pub function: Function,
    pub block: BlockId,
    pub span: Span,
    /// Whether to replace vector opcodes by scalar ones, where there are any.
    pub on_scalar_unit: bool,
    /// Whether the result of a vector comparison gets a virtual SGPR, rather than VCC.
    pub allocates_conditions: bool,
    /// What has been copied to a register of another class, and in which block.
    copies: FxHashMap<(Operand, RegClass), (BlockId, Operand)>,
    /// The comparison whose result is in VCC.
    in_vcc: Option<(BlockId, Opcode, [Operand; 2])>,
}

impl Builder {
    /// Starts with an empty block for each block of `function`, under the same id.
    pub fn new(function: &ir::Function) -> Builder {
        // Most IR instructions become one machine instruction, and a branch two more.
        let empty = |block: &ir::Block| Block {
            insts: Vec::with_capacity(block.insts.len() + 2),
            ..Block::default()
        };
        let blocks = function.blocks.values().map(empty).collect();
        Builder {
            function: Function { name: function.name.clone(), blocks, ..Function::default() },
            block: BlockId::ENTRY,
            span: function.span,
            on_scalar_unit: false,
            allocates_conditions: false,
            copies: FxHashMap::default(),
            in_vcc: None,
        }
    }

    pub fn push(&mut self, inst: Inst) {
        if self.in_vcc.is_some() && (inst.opcode.is_call() || inst.writes(Reg::Vcc)) {
            self.in_vcc = None;
        }
        self.function.blocks[self.block].insts.push(inst);
    }

    pub fn emit(&mut self, opcode: Opcode, operands: &[Operand]) {
        self.push(Inst::new(opcode, operands, self.span));
    }

    /// Emits an instruction whose first operand is a new register, and returns that.
    pub fn compute(&mut self, opcode: Opcode, rest: &[Operand]) -> Operand {
        match opcode.form().slots[0] {
            Slot::Def(Accepts::Class(class)) => self.compute_in(class, opcode, rest),
            _ => self.compute_in(RegClass::VGPR, opcode, rest),
        }
    }

    pub fn compute_in(&mut self, class: RegClass, opcode: Opcode, rest: &[Operand]) -> Operand {
        let result = self.function.new_virt_reg_of(class).into();
        let operands: SmallVec<[Operand; 6]> =
            [result].into_iter().chain(rest.iter().copied()).collect();
        self.emit(opcode, &operands);
        result
    }

    pub fn last_inst(&mut self) -> &mut Inst {
        self.function.blocks[self.block].insts.last_mut().expect("an instruction was just emitted")
    }

    pub fn jump(&mut self, target: BlockId) {
        self.push(Inst::jump(target, self.span));
        self.function.blocks[self.block].successors.push(target);
    }

    pub fn is_vgpr(&self, operand: Operand) -> bool {
        self.function.classes.is_vgpr(operand)
    }

    pub fn is_sgpr(&self, operand: Operand) -> bool {
        operand.reg().is_some() && !self.is_vgpr(operand)
    }

    /// Sets a physical VGPR.
    pub fn move_into(&mut self, reg: Reg, value: Operand) {
        let opcode = if self.is_vgpr(value) { Opcode::COPY } else { Opcode::V_MOV_B32_e32 };
        self.emit(opcode, &[reg.into(), value]);
    }

    /// Puts `operand` in a VGPR if `other` is one, and else in an SGPR.
    pub fn in_bank_of(&mut self, other: Operand, operand: Operand) -> Operand {
        if self.is_vgpr(other) { self.vgpr(operand) } else { self.sgpr(operand) }
    }

    /// Puts `operand` in a VGPR, unless it is in one.
    pub fn vgpr(&mut self, operand: Operand) -> Operand {
        if self.is_vgpr(operand) {
            operand
        } else {
            self.copied(RegClass::VGPR, Opcode::V_MOV_B32_e32, operand)
        }
    }

    /// `operand` as an SGPR or a constant. Of a VGPR it takes lane 0.
    pub fn scalar(&mut self, operand: Operand) -> Operand {
        if self.is_vgpr(operand) {
            self.copied(RegClass::SGPR, Opcode::V_READFIRSTLANE_B32, operand)
        } else {
            operand
        }
    }

    /// The same, with a constant in a virtual SGPR too.
    pub fn sgpr(&mut self, operand: Operand) -> Operand {
        match operand.virt_reg() {
            Some(_) => self.scalar(operand),
            None => self.copied(RegClass::SGPR, Opcode::S_MOV_B32, operand),
        }
    }

    /// `operand` where the unit in use can read it as any source.
    pub fn at_hand(&mut self, operand: Operand) -> Operand {
        if self.on_scalar_unit { self.scalar(operand) } else { self.vgpr(operand) }
    }

    fn copied(&mut self, class: RegClass, opcode: Opcode, operand: Operand) -> Operand {
        if let Some(&(block, copy)) = self.copies.get(&(operand, class))
            && block == self.block
        {
            return copy;
        }
        let copy = self.compute(opcode, &[operand]);
        self.copies.insert((operand, class), (self.block, copy));
        copy
    }

    /// A two-source instruction of the scalar unit.
    pub fn salu(&mut self, opcode: Opcode, first: Operand, second: Operand) -> Operand {
        let sources = self.scalar_sources(first, second);
        self.compute(opcode, &sources)
    }

    fn scalar_sources(&mut self, first: Operand, second: Operand) -> [Operand; 2] {
        let has_two_literals = first.is_literal() && second.is_literal() && first != second;
        [if has_two_literals { self.sgpr(first) } else { self.scalar(first) }, self.scalar(second)]
    }

    fn scalar_twin(&self, opcode: Opcode) -> Option<Opcode> {
        opcode.form().scalar.filter(|_| self.on_scalar_unit)
    }

    /// A two-source instruction in the short encoding, whose second source must be a VGPR.
    pub fn short(&mut self, opcode: Opcode, first: Operand, second: Operand) -> Operand {
        match self.scalar_twin(opcode) {
            Some(twin) if opcode.form().is_reversed => self.salu(twin, second, first),
            Some(twin) => self.salu(twin, first, second),
            None => {
                let (opcode, sources) = self.order_sources(opcode, first, second);
                self.compute(opcode, &sources)
            }
        }
    }

    fn order_sources(
        &mut self,
        opcode: Opcode,
        first: Operand,
        second: Operand,
    ) -> (Opcode, [Operand; 2]) {
        // Of two scalars, a constant is the better one to copy: that can leave a loop.
        let is_better_second =
            self.is_vgpr(first) || first.reg().is_none() && second.virt_reg().is_some();
        match opcode.swapped() {
            Some(swapped) if is_better_second && !self.is_vgpr(second) => {
                (swapped, [second, self.vgpr(first)])
            }
            _ => (opcode, [first, self.vgpr(second)]),
        }
    }

    /// An instruction in the long encoding, which takes scalars anywhere but has room for only two.
    pub fn long<const N: usize>(&mut self, opcode: Opcode, sources: [Operand; N]) -> Operand {
        if let (Some(twin), &[first, second]) = (self.scalar_twin(opcode), &sources[..]) {
            return self.salu(twin, first, second);
        }
        let sources = self.fit(ConstantBus::default(), sources);
        self.compute(opcode, &sources)
    }

    /// Copies the sources that `bus` cannot carry, constants before registers.
    fn fit<const N: usize>(&mut self, mut bus: ConstantBus, sources: [Operand; N]) -> [Operand; N] {
        for &source in sources.iter().filter(|source| source.reg().is_some()) {
            bus.admits(&self.function.classes, source);
        }
        sources.map(|source| {
            if bus.admits(&self.function.classes, source) { source } else { self.vgpr(source) }
        })
    }

    /// Gives the register with the result: SCC, VCC or a virtual SGPR.
    pub fn compare(&mut self, opcode: Opcode, first: Operand, second: Operand) -> Operand {
        match opcode.form().long.filter(|_| self.allocates_conditions) {
            Some(long) if self.scalar_twin(opcode).is_none() => self.long(long, [first, second]),
            _ => self.compare_for_branch(opcode, first, second),
        }
    }

    /// Gives SCC or VCC, which are all that a branch can test.
    pub fn compare_for_branch(
        &mut self,
        opcode: Opcode,
        first: Operand,
        second: Operand,
    ) -> Operand {
        if let Some(twin) = self.scalar_twin(opcode) {
            let sources = self.scalar_sources(first, second);
            self.emit(twin, &sources);
            return Reg::Scc.into();
        }
        let (opcode, sources) = self.order_sources(opcode, first, second);
        let comparison = Some((self.block, opcode, sources));
        if self.in_vcc != comparison {
            self.emit(opcode, &sources);
            self.in_vcc = comparison;
        }
        Reg::Vcc.into()
    }

    /// `if_true` where `condition` is set, else `if_false`.
    pub fn select(&mut self, condition: Operand, if_true: Operand, if_false: Operand) -> Operand {
        if condition == Reg::Scc.into() {
            return self.salu(Opcode::S_CSELECT_B32, if_true, if_false);
        }
        let mask = if condition.reg().is_some() { condition } else { self.sgpr(condition) };
        let mut bus = ConstantBus::default();
        bus.admits(&self.function.classes, mask);
        let [if_false, if_true] = self.fit(bus, [if_false, if_true]);
        self.compute(Opcode::V_CNDMASK_B32_e64, &[if_false, if_true, mask])
    }

    /// `value`, plus 1 where `condition` is set.
    pub fn add_condition(&mut self, value: Operand, condition: Operand) -> Operand {
        if condition == Reg::Scc.into() {
            return self.salu(Opcode::S_ADDC_U32, value, Operand::Imm(0));
        }
        self.compute(Opcode::V_ADDC_U32_e64, &[Reg::Null.into(), value, Operand::Imm(0), condition])
    }

    pub fn add(&mut self, a: Operand, b: Operand) -> Operand {
        self.short(Opcode::V_ADD_U32_e32, a, b)
    }

    pub fn sub(&mut self, a: Operand, b: Operand) -> Operand {
        self.short(Opcode::V_SUB_U32_e32, a, b)
    }

    pub fn xor(&mut self, a: Operand, b: Operand) -> Operand {
        self.short(Opcode::V_XOR_B32_e32, a, b)
    }

    /// The shift opcodes are "reversed": the count comes first.
    pub fn shift(&mut self, opcode: Opcode, value: Operand, count: u32) -> Operand {
        if count == 0 { value } else { self.short(opcode, Operand::Imm(count as i32), value) }
    }

    pub fn multiply(&mut self, a: Operand, b: Operand) -> Operand {
        match (a, b) {
            (value, Operand::Imm(factor)) | (Operand::Imm(factor), value)
                if factor.count_ones() == 1 =>
            {
                self.shift(Opcode::V_LSHLREV_B32_e32, value, factor.trailing_zeros())
            }
            // As many instructions, but the result comes sooner.
            (value, Operand::Imm(factor @ 3..))
                if (factor - 1).count_ones() == 1 && !self.on_scalar_unit =>
            {
                self.long(
                    Opcode::V_LSHL_ADD_U32_e64,
                    [value, Operand::Imm(factor.ilog2() as i32), value],
                )
            }
            _ => self.long(Opcode::V_MUL_LO_U32_e64, [a, b]),
        }
    }

    /// `a * b + c`, where `a` and `b` fit in 24 bits.
    pub fn multiply_add(&mut self, a: Operand, b: Operand, c: Operand) -> Operand {
        if self.on_scalar_unit {
            let product = self.multiply(a, b);
            return self.add(product, c);
        }
        self.long(Opcode::V_MAD_I32_I24_e64, [a, b, c])
    }
}
