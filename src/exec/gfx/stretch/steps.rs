//! The steps of a stretch, and the tables that choose what to do for each.
//!
//! Most of an interpreter's time goes into choosing the next operation. So sequences that compilers
//! often write have one entry in the jump table (Ertl and Gregg, "The Structure and Performance of
//! Efficient Interpreters", 2003).

use crate::exec::gfx::isa::Condition::*;
use crate::exec::gfx::isa::Op::{
    Branch, GlobalLoad, GlobalStore, ReadFirstLane, ReadLane, SaveExec, Scalar, ScratchLoad,
    ScratchStore, Vector as V, WriteLane,
};
use crate::exec::gfx::isa::VectorOp::*;
use crate::exec::gfx::isa::{Inst, Op, ScalarOp as S};
use crate::exec::gfx::registers::{
    EXEC, LANES, NULL, NearWords, Reg, SCC, ZERO_ROW, is_vgpr, place_of,
};
use crate::exec::gfx::scalar;

#[derive(Clone, Copy)]
pub(in crate::exec::gfx) struct Step {
    /// The longest entry that fits from here, and the one for this step alone.
    sequence: Entry,
    single: Entry,
    /// In the wave, each source is a row or-ed with a scalar. One of the two is always zero, which
    /// saves asking what kind of source it is.
    pub rows: [u16; 3],
    pub scalars: [u16; 3],
    pub pc: u32,
    /// With the places of its registers, instead of their numbers.
    pub inst: Inst,
}

/// Why a run of steps has ended. All but the first give the index of a step.
pub(in crate::exec::gfx) enum Exit {
    End,
    /// It is a branch that is taken.
    Jump(usize),
    /// EXEC has been written, and the other kind of [`Runner`] may have to go on.
    Switch(usize),
    /// It needs the whole machine.
    Slow(usize),
}

/// What does the steps: for lane 0 alone, or for any lanes.
pub(super) trait Runner {
    fn words(&mut self) -> &mut NearWords;

    /// Does a step that depends on the lanes. `op` is the step's, given apart so that it is a
    /// constant. `None` leaves the step to the machine.
    fn perform_in_lanes(&mut self, op: Op, step: &Step) -> Option<()>;

    /// The same for what is too rare to have an entry.
    fn perform_rare(&mut self, step: &Step) -> Option<()>;

    /// Takes note of a new EXEC, or returns `None` if this cannot go on with it.
    fn switch_lanes(&mut self, pc: usize) -> Option<()>;
}

macro_rules! entries {
    (sequences { $($sequence:ident = $($part:expr),+;)* } singles { $($single:ident = $op:expr;)* }) => {
        #[derive(Clone, Copy, PartialEq)]
        enum Entry { $($sequence,)* $($single,)* Rare, Slow, Switch }

        const SEQUENCES: &[(Entry, &[Op])] = &[$((Entry::$sequence, &[$($part),+]),)*];
        const SINGLES: &[(Entry, Op)] = &[$((Entry::$single, $op),)*];

        /// Sequences pay only where an operation takes less time than choosing it does.
        #[inline(always)]
        pub(super) fn run<const IN_SEQUENCES: bool>(
            runner: &mut impl Runner,
            steps: &[Step],
            mut index: usize,
        ) -> Result<(), Exit> {
            while let Some(step) = steps.get(index) {
                match if IN_SEQUENCES { step.sequence } else { step.single } {
                    $(Entry::$sequence => if IN_SEQUENCES {
                        $(
                            perform(runner, $part, &steps[index], index)?;
                            index += 1;
                        )+
                        continue;
                    })*
                    $(Entry::$single => perform(runner, $op, step, index)?,)*
                    Entry::Rare => runner.perform_rare(step).ok_or(Exit::Slow(index))?,
                    Entry::Switch => runner.switch_lanes(step.pc as usize).ok_or(Exit::Switch(index))?,
                    Entry::Slow => return Err(Exit::Slow(index)),
                }
                index += 1;
            }
            Ok(())
        }
    };
}

entries! {
    // The first that matches is taken.
    sequences {
        ReloadScale = ScratchLoad, V(MulLo), V(Add);
        ReloadIndex = ScratchLoad, V(ShlAdd);
        ReloadAdd = ScratchLoad, V(Add);
        ReloadTest = ScratchLoad, V(CmpI32), Branch(VccZero);
        ReloadTwo = ScratchLoad, ScratchLoad;
        LoadFromRow = V(MulLo), V(Add), V(ShlAdd), GlobalLoad;
        Scale = V(MulLo), V(Add);
        MoveFour = V(Mov), V(Mov), V(Mov), V(Mov);
        MoveTwo = V(Mov), V(Mov);
        LoadTwo = GlobalLoad, GlobalLoad;
        StoreAndLoad = GlobalStore, GlobalLoad;
        Magnitude = V(Sub), V(MaxI32);
        Reciprocal = V(RcpOfInteger), V(MulF32), V(CvtU32F32);
        Remainder = V(MulHiU32), V(MulLo), V(Sub), V(Sub);
        LoadElement = V(ShlAdd), GlobalLoad;
        StoreElement = V(ShlAdd), GlobalStore;
        StoreConstant = V(Mov), GlobalStore;
        SpillAndJump = ScratchStore, Branch(Always);
        AddAndJump = V(Add), Branch(Always);
        AddAndRepeat = V(Add), V(CmpI32), Branch(VccSet);
        IfEither = V(CmpI32), Branch(VccSet), V(CmpI32), Branch(VccSet);
        UnlessSigned = V(CmpI32), Branch(VccZero);
        IfSigned = V(CmpI32), Branch(VccSet);
        UnlessUnsigned = V(CmpU32), Branch(VccZero);
        IfUnsigned = V(CmpU32), Branch(VccSet);
        ScalarRepeat = Scalar(S::AddI32), Scalar(S::CmpI32), Branch(SccSet);
        ScalarIf = Scalar(S::CmpI32), Branch(SccSet);
        ScalarUnless = Scalar(S::CmpI32), Branch(SccZero);
        ScalarIfUnsigned = Scalar(S::CmpU32), Branch(SccSet);
        ScalarUnlessUnsigned = Scalar(S::CmpU32), Branch(SccZero);
        ScalarChoose = Scalar(S::CmpI32), Scalar(S::Cselect);
        ScalarScale = Scalar(S::Mul), Scalar(S::AddI32);
        ScalarAddTwo = Scalar(S::AddI32), Scalar(S::AddI32);
    }
    singles {
        Mov = V(Mov); Add = V(Add); Sub = V(Sub); SubRev = V(SubRev); And = V(And); Or = V(Or);
        Xor = V(Xor); Shl = V(Shl); Lshr = V(Lshr); Ashr = V(Ashr); MulLo = V(MulLo);
        MulHiI32 = V(MulHiI32); MulHiU32 = V(MulHiU32); ShlAdd = V(ShlAdd); CndMask = V(CndMask);
        CmpI32 = V(CmpI32); CmpU32 = V(CmpU32); CmpF32 = V(CmpF32); Add3 = V(Add3);
        AddShl = V(AddShl); XorAdd = V(XorAdd); ShlOr = V(ShlOr); AndOr = V(AndOr); Not = V(Not);
        MadI24 = V(MadI24); MadU24 = V(MadU24); MinU32 = V(MinU32); MaxU32 = V(MaxU32);
        MinI32 = V(MinI32); MaxI32 = V(MaxI32); BfeU32 = V(BfeU32); BfeI32 = V(BfeI32);
        AddCarry = V(AddCarry); MbcntLo = V(MbcntLo); AlignBit = V(AlignBit); Xor3 = V(Xor3);
        SubBorrow = V(SubBorrow); Or3 = V(Or3); Min3 = V(Min3); Max3 = V(Max3);
        AddF32 = V(AddF32); SubF32 = V(SubF32); SubRevF32 = V(SubRevF32); MulF32 = V(MulF32);
        Fma = V(Fma); Rcp = V(Rcp); RcpOfInteger = V(RcpOfInteger);
        DivScale = V(DivScale); DivFmas = V(DivFmas);
        DivFixup = V(DivFixup); CvtF32U32 = V(CvtF32U32); CvtF32I32 = V(CvtF32I32);
        CvtU32F32 = V(CvtU32F32); CvtI32F32 = V(CvtI32F32);

        SMov = Scalar(S::Mov); SAdd = Scalar(S::AddI32); SSub = Scalar(S::SubI32);
        SAddU32 = Scalar(S::AddU32); SAddCarry = Scalar(S::AddCarry); SMul = Scalar(S::Mul);
        SAnd = Scalar(S::And); SOr = Scalar(S::Or); SXor = Scalar(S::Xor);
        SAndNot = Scalar(S::AndNot); SShl = Scalar(S::Shl); SLshr = Scalar(S::Lshr);
        SAshr = Scalar(S::Ashr); SShlAdd = Scalar(S::ShlAdd); SCselect = Scalar(S::Cselect);
        SCmpI32 = Scalar(S::CmpI32); SCmpU32 = Scalar(S::CmpU32); SMin = Scalar(S::MinI32);
        SMax = Scalar(S::MaxI32); SMinU32 = Scalar(S::MinU32); SAbs = Scalar(S::Abs);
        SMulHiI32 = Scalar(S::Like(MulHiI32)); SMulHiU32 = Scalar(S::Like(MulHiU32));
        SAddF32 = Scalar(S::Like(AddF32)); SSubF32 = Scalar(S::Like(SubF32));
        SMulF32 = Scalar(S::Like(MulF32)); SCmpF32 = Scalar(S::Like(CmpF32));

        SaveExec = SaveExec; ReadFirstLane = ReadFirstLane; ReadLane = ReadLane; WriteLane = WriteLane;
        Reload = ScratchLoad; Spill = ScratchStore; Load = GlobalLoad; Store = GlobalStore;
        Jump = Branch(Always); IfVccZero = Branch(VccZero); IfVccSet = Branch(VccSet);
        IfSccZero = Branch(SccZero); IfSccSet = Branch(SccSet);
        IfExecZero = Branch(ExecZero); IfExecSet = Branch(ExecSet);
    }
}

/// A place as an index that needs no check.
#[inline(always)]
pub(super) fn near(place: Reg) -> usize {
    (place as u16).into()
}

#[inline(always)]
fn perform(runner: &mut impl Runner, op: Op, step: &Step, index: usize) -> Result<(), Exit> {
    let (words, inst) = (runner.words(), &step.inst);
    let get = |place: Reg| words[near(place)];
    let in_lane = |row: Reg, lane: u32| near(row) + lane as usize % LANES;
    match op {
        Branch(condition) if condition.holds(get) => return Err(Exit::Jump(index)),
        Branch(_) => {}
        // This may be the end of a division by zero.
        Scalar(S::MinU32) if get(inst.src[0]) == get(inst.src[1]) => return Err(Exit::Slow(index)),
        Scalar(op) => perform_scalar(words, op, inst),
        SaveExec => {
            let (old, new) = (get(EXEC), scalar::new_exec(inst, get));
            (words[near(EXEC)], words[near(inst.dst)], words[near(SCC)]) =
                (new, old, (new != 0).into());
        }
        ReadFirstLane => {
            words[near(inst.dst)] = words[in_lane(inst.src[0], get(EXEC).trailing_zeros())]
        }
        ReadLane => words[near(inst.dst)] = words[in_lane(inst.src[0], get(inst.src[1]))],
        WriteLane => {
            let (to, value) = (in_lane(inst.dst, get(inst.src[1])), get(inst.src[0]));
            words[to] = value;
        }
        _ => runner.perform_in_lanes(op, step).ok_or(Exit::Slow(index))?,
    }
    Ok(())
}

#[inline(always)]
pub(super) fn perform_scalar(words: &mut NearWords, op: S, inst: &Inst) {
    let (result, scc) = scalar::compute(op, inst, |place| words[near(place)]);
    if !matches!(op, S::CmpI32 | S::CmpU32) {
        words[near(inst.dst)] = result;
    }
    if let Some(scc) = scc {
        words[near(SCC)] = scc.into();
    }
}

/// The scalar part of a global access's address, with its offset.
#[inline(always)]
pub(super) fn global_base(words: &NearWords, inst: &Inst) -> u64 {
    let pair = near(inst.src[2]);
    (u64::from(words[pair]) | u64::from(words[pair + 1]) << 32).wrapping_add_signed(inst.imm.into())
}

impl Step {
    /// With `watches_scratch`, the machine is left each access that may be to scratch.
    pub(super) fn new(inst: &Inst, pc: usize, watches_scratch: bool) -> Step {
        let is_slow = match inst.op {
            _ if inst.narrow != 0 || inst.src.iter().any(|&reg| reg > u16::MAX.into()) => true,
            // Such an address has 64 bits in each lane.
            GlobalLoad | GlobalStore => inst.src[2] == NULL,
            ScratchLoad | ScratchStore => watches_scratch,
            op => op.always_jumps() && op != Branch(Always),
        };
        let single = match SINGLES.iter().find(|&&(_, op)| op == inst.op && inst.width == 1) {
            _ if is_slow => Entry::Slow,
            found => found.map_or(Entry::Rare, |&(entry, _)| entry),
        };
        let placed = Inst { dst: place_of(inst.dst), src: inst.src.map(place_of), ..*inst };
        Step {
            sequence: single,
            single,
            rows: inst.src.map(|reg| if is_vgpr(reg) { place_of(reg) } else { ZERO_ROW } as u16),
            scalars: inst.src.map(|reg| if is_vgpr(reg) { NULL } else { reg } as u16),
            pc: pc as u32,
            inst: placed,
        }
    }

    /// Follows each step that writes EXEC.
    pub(super) fn switch(pc: usize) -> Step {
        let step = Step::new(&Inst::blank(Op::OtherWait), pc, false);
        Step { sequence: Entry::Switch, single: Entry::Switch, ..step }
    }
}

pub(super) fn choose_sequences(steps: &mut [Step]) {
    for index in 0..steps.len() {
        let fits = |ops: &[Op]| {
            let steps = steps[index..].iter().take(ops.len());
            let steps = steps.filter(|step| !matches!(step.single, Entry::Rare | Entry::Slow));
            steps.map(|step| &step.inst.op).eq(ops)
        };
        if let Some(&(sequence, _)) =
            SEQUENCES.iter().find(|(_, ops)| ops[0] == steps[index].inst.op && fits(ops))
        {
            steps[index].sequence = sequence;
        }
    }
}
