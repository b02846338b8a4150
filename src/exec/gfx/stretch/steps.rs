//! The innermost loop. It does the common operations in the common case, and hands back the rest.
//!
//! Most of an interpreter's time goes into choosing the next operation. So sequences that compilers
//! often write have one entry in the jump table (Ertl and Gregg, "The Structure and Performance of
//! Efficient Interpreters", 2003).

use crate::exec::gfx::isa::{Inst, Op, VectorOp};
use crate::exec::gfx::memory::{Cell, GlobalMemory};
use crate::exec::gfx::registers::{NEAR_REGISTERS, NULL, Reg, VCC};
use crate::exec::gfx::vector::compute;

#[derive(Clone, Copy)]
pub(in crate::exec::gfx) struct Step {
    /// What to do from here: this step alone, or a sequence that begins with it.
    sequence: Sequence,
    pub pc: u32,
    pub inst: Inst,
}

/// Why the loop has ended.
pub(super) enum Exit {
    End,
    /// The step of this index is a branch that is taken.
    Jump(usize),
    /// The step of this index needs the whole machine.
    Slow(usize),
}

/// Lane 0 of the machine.
pub(super) struct Lane<'a> {
    pub regs: &'a mut [u32; NEAR_REGISTERS],
    pub scratch: &'a mut [Cell],
    pub memory: &'a mut GlobalMemory,
}

macro_rules! sequences {
    ($($name:ident = $($op:expr),+;)*) => {
        #[derive(Clone, Copy)]
        enum Sequence { $($name,)* Other }

        const SEQUENCES: &[(Sequence, &[Op])] = &[$((Sequence::$name, &[$($op),+]),)*];

        impl Lane<'_> {
            #[inline(always)]
            pub fn run(&mut self, steps: &[Step], mut index: usize) -> Exit {
                while let Some(first) = steps.get(index) {
                    match first.sequence {
                        $(Sequence::$name => {$(
                            if let Err(exit) = self.perform($op, &steps[index], index) {
                                return exit;
                            }
                            index += 1;
                        )+})*
                        Sequence::Other => match self.perform_other(first) {
                            Some(()) => index += 1,
                            None => return Exit::Slow(index),
                        },
                    }
                }
                Exit::End
            }
        }
    };
}

use Op::{
    GlobalLoad, GlobalStore, SBranch, SBranchVccNz, SBranchVccZ, ScratchLoad, ScratchStore,
    Vector as V,
};
use VectorOp::*;

// The first that matches is taken.
sequences! {
    ReloadScale = ScratchLoad, V(MulLo), V(Add);
    ReloadIndex = ScratchLoad, V(ShlAdd);
    ReloadAdd = ScratchLoad, V(Add);
    ReloadTest = ScratchLoad, V(CmpI32), SBranchVccZ;
    ReloadTwo = ScratchLoad, ScratchLoad;
    LoadFromRow = V(MulLo), V(Add), V(ShlAdd), GlobalLoad;
    Scale = V(MulLo), V(Add);
    MoveFour = V(Mov), V(Mov), V(Mov), V(Mov);
    MoveTwo = V(Mov), V(Mov);
    LoadTwo = GlobalLoad, GlobalLoad;
    StoreAndLoad = GlobalStore, GlobalLoad;
    Magnitude = V(Sub), V(MaxI32);
    Reciprocal = V(Rcp), V(MulF32), V(CvtU32F32);
    Remainder = V(MulHiU32), V(MulLo), V(Sub), V(Sub);
    LoadElement = V(ShlAdd), GlobalLoad;
    StoreElement = V(ShlAdd), GlobalStore;
    StoreConstant = V(Mov), GlobalStore;
    SpillAndJump = ScratchStore, SBranch;
    AddAndJump = V(Add), SBranch;
    AddAndRepeat = V(Add), V(CmpI32), SBranchVccNz;
    IfEither = V(CmpI32), SBranchVccNz, V(CmpI32), SBranchVccNz;
    UnlessSigned = V(CmpI32), SBranchVccZ;
    IfSigned = V(CmpI32), SBranchVccNz;
    UnlessUnsigned = V(CmpU32), SBranchVccZ;
    IfUnsigned = V(CmpU32), SBranchVccNz;

    Mov = V(Mov); Add = V(Add); Sub = V(Sub); SubRev = V(SubRev); And = V(And); Or = V(Or);
    Xor = V(Xor); Shl = V(Shl); Lshr = V(Lshr); Ashr = V(Ashr); MulLo = V(MulLo);
    MulHiI32 = V(MulHiI32); MulHiU32 = V(MulHiU32); ShlAdd = V(ShlAdd); CndMask = V(CndMask);
    CmpI32 = V(CmpI32); CmpU32 = V(CmpU32); AddF32 = V(AddF32); MulF32 = V(MulF32);
    Add3 = V(Add3); AddShl = V(AddShl); MadI24 = V(MadI24); MinU32 = V(MinU32); MinI32 = V(MinI32);
    MaxI32 = V(MaxI32); BfeU32 = V(BfeU32); SubF32 = V(SubF32); Fma = V(Fma);
    CvtF32U32 = V(CvtF32U32);
    Reload = ScratchLoad; Spill = ScratchStore; Load = GlobalLoad; Store = GlobalStore;
    Jump = SBranch; JumpIfClear = SBranchVccZ; JumpIfSet = SBranchVccNz;
}

impl Step {
    pub fn new(inst: &Inst, pc: usize) -> Step {
        Step { sequence: Sequence::Other, pc: pc as u32, inst: *inst }
    }

    fn is_near(&self) -> bool {
        let Inst { op, src, .. } = self.inst;
        let has_flat_address = matches!(op, GlobalLoad | GlobalStore) && src[2] == NULL;
        !has_flat_address && src.iter().all(|&reg| (reg as usize) < NEAR_REGISTERS)
    }
}

pub(super) fn choose_sequences(steps: &mut [Step]) {
    for index in 0..steps.len() {
        let fits = |ops: &[Op]| {
            let steps = steps[index..]
                .iter()
                .take(ops.len())
                .filter(|step| step.inst.width == 1 && step.is_near());
            steps.map(|step| &step.inst.op).eq(ops)
        };
        if let Some(&(sequence, _)) =
            SEQUENCES.iter().find(|(_, ops)| ops[0] == steps[index].inst.op && fits(ops))
        {
            steps[index].sequence = sequence;
        }
    }
}

impl Lane<'_> {
    /// What is too rare for an entry in the table, but still needs no more than a lane.
    #[inline(never)]
    fn perform_other(&mut self, step: &Step) -> Option<()> {
        let (inst, get) =
            (step.is_near().then_some(&step.inst)?, |reg: Reg| self.regs[reg as u16 as usize]);
        let (start, words) = (global_address(inst, get), usize::from(inst.width));
        let address = |word: usize| start.wrapping_add(4 * word as u64);
        match inst.op {
            V(op) => {
                let (result, bit) = compute(op, inst, 0, get);
                (self.regs[inst.dst as usize], self.regs[inst.mask_dst as usize]) =
                    (result, bit.into());
            }
            Op::ReadFirstLane => self.regs[inst.dst as usize] = get(inst.src[0]),
            GlobalLoad => {
                let mut values = [0; 4];
                (0..words).try_for_each(|word| {
                    self.memory.load(address(word)).map(|value| values[word] = value)
                })?;
                self.regs[inst.dst as usize..][..words].copy_from_slice(&values[..words]);
            }
            // If this stops halfway, the slow path does no harm by starting again.
            GlobalStore if words > 0 => {
                for word in 0..words {
                    *self.memory.written_word(address(word))? =
                        self.regs[inst.src[1] as usize + word];
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// `op` is the step's, given apart so that it is a constant.
    #[inline(always)]
    fn perform(&mut self, op: Op, Step { inst, pc, .. }: &Step, index: usize) -> Result<(), Exit> {
        let get = |reg: Reg| self.regs[reg as u16 as usize];
        let [vector, data, scalar] = inst.src;
        let scratch_word = || {
            let address =
                i64::from(get(vector) as i32) + i64::from(get(scalar) as i32) + i64::from(inst.imm);
            (address as u64).rotate_right(2) as usize
        };
        let (to, value) = match op {
            V(op @ (CmpI32 | CmpU32)) => (inst.mask_dst, compute(op, inst, 0, get).1.into()),
            V(op) => (inst.dst, compute(op, inst, 0, get).0),
            ScratchLoad => {
                let cell =
                    self.scratch.get_mut(scratch_word()).filter(|cell| cell.discarded_by.is_none());
                let cell = cell.ok_or(Exit::Slow(index))?;
                if inst.is_last_use {
                    cell.discarded_by = Some(*pc);
                }
                (inst.dst, cell.value)
            }
            ScratchStore => {
                *self.scratch.get_mut(scratch_word()).ok_or(Exit::Slow(index))? =
                    Cell { value: get(data), discarded_by: None };
                return Ok(());
            }
            GlobalLoad => {
                (inst.dst, self.memory.load(global_address(inst, get)).ok_or(Exit::Slow(index))?)
            }
            GlobalStore => {
                *self.memory.written_word(global_address(inst, get)).ok_or(Exit::Slow(index))? =
                    get(data);
                return Ok(());
            }
            SBranchVccZ if get(VCC) != 0 => return Ok(()),
            SBranchVccNz if get(VCC) == 0 => return Ok(()),
            _ => return Err(Exit::Jump(index)),
        };
        self.regs[to as u16 as usize] = value;
        Ok(())
    }
}

#[inline(always)]
fn global_address(inst: &Inst, get: impl Fn(Reg) -> u32) -> u64 {
    let [vector, _, scalar] = inst.src;
    let base = u64::from(get(scalar)) | u64::from(get(scalar + 1)) << 32;
    base.wrapping_add(get(vector).into()).wrapping_add_signed(inst.imm.into())
}
