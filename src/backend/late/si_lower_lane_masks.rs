//! Narrows EXEC for the instructions that must not run on all lanes: a masked load or store, and a
//! call, which has lane 0 alone.
//!
//! ```text
//!                                         exec = s4
//! v1 = load v0, mask s4                   v1 = load v0
//! v1 = add v1, 1                    =>    v1 = add v1, 1
//! store v0, v1, mask s4                   store v0, v1
//! v0 = add v0, 128                        exec = -1
//!                                         v0 = add v0, 128
//! ```
//!
//! Until here EXEC has been full wherever there are vectors, so that copies and spills move whole
//! registers, and other passes can move a masked access freely.
//!
//! To save writes of EXEC, a backward scan of each block finds in which lanes each result is
//! needed. An instruction whose result serves only one mask can run under it or under all lanes,
//! whichever happens to be on. LLVM's `SIWholeQuadMode` places its switches in the same way.

use crate::analysis::liveness::BackwardScan;
use crate::backend::analysis::exec::{KnownLanes, changes_exec, lanes_after, needs_exec};
use crate::backend::analysis::live_registers::{RegUnit, live_among};
use crate::mir::{
    ALL_LANES, Block, BlockId, Effect, FIRST_LANE, Function, Inst, Opcode, Operand, Reg, Slot, Unit,
};

pub(crate) fn run(function: &mut Function) {
    if !changes_exec(function) && function.insts().all(|inst| inst.lane_mask().is_none()) {
        return;
    }
    let known = KnownLanes::compute(function);
    let liveness = live_among(function, &function.cfg(), |reg| reg.vgprs().next().is_some());
    let mut scan = BackwardScan::new(&liveness);
    for (id, block) in &mut function.blocks {
        if block.insts.iter().any(|inst| inst.lane_mask().is_some() || inst.opcode.is_call()) {
            scan.start(id);
            let needs = needs(block, &scan);
            switch_lanes(block, id, &known, needs);
        }
    }
}

/// Some of the lanes.
#[derive(Clone, Copy, PartialEq)]
enum Mask {
    First,
    /// An SGPR, and how many writes to it are still to come in the block.
    In(u8, u32),
    All,
}

/// Which lanes an instruction must have on.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Nothing,
    /// These, or all.
    AtLeast(Mask),
    Exactly(Mask),
}

fn needs(block: &Block, live_out: &BackwardScan<'_, RegUnit>) -> Vec<Need> {
    let is_live_out =
        |number| RegUnit::of(Reg::Vgpr(number as u8)).any(|unit| live_out.is_live(unit));
    // For each VGPR, the lanes that are read later.
    let mut wanted: [Option<Mask>; 256] =
        std::array::from_fn(|number| is_live_out(number).then_some(Mask::All));
    let mut writes_to_come = [0; 256];
    let mut needs = Vec::with_capacity(block.insts.len());
    for inst in block.insts.iter().rev() {
        let results = inst.defs().flat_map(|(reg, _)| reg.vgprs());
        let served = results.map(|number| wanted[usize::from(number)].take()).fold(None, union);
        for (reg, _) in inst.defs() {
            for word in reg.words() {
                if let Reg::Sgpr(number) = word {
                    writes_to_come[usize::from(number)] += 1;
                }
            }
        }
        let need = match inst.lane_mask() {
            Some(Reg::Sgpr(mask)) => {
                Need::Exactly(Mask::In(mask, writes_to_come[usize::from(mask)]))
            }
            _ if inst.opcode.is_call() => Need::Exactly(Mask::First),
            // This can raise an exception, so no lane's divisor may be left over from other work.
            _ if inst.opcode == Opcode::V_RCP_IFLAG_F32_e32 => Need::Exactly(Mask::All),
            _ if works_lane_by_lane(inst) => Need::AtLeast(served.unwrap_or(Mask::All)),
            _ if inst.opcode.is_terminator() || inst.writes(Reg::Exec) => Need::Exactly(Mask::All),
            _ if needs_exec(inst) && !is_scalar_copy(inst) => Need::Exactly(Mask::All),
            _ => Need::Nothing,
        };
        let reads = match need {
            Need::AtLeast(mask) | Need::Exactly(mask) => mask,
            Need::Nothing => Mask::All,
        };
        for number in inst.uses().flat_map(|(reg, _)| reg.vgprs()).map(usize::from) {
            wanted[number] = union(wanted[number], Some(reads));
        }
        needs.push(need);
    }
    needs
}

fn union(a: Option<Mask>, b: Option<Mask>) -> Option<Mask> {
    if a.zip(b).is_some_and(|(a, b)| a != b) { Some(Mask::All) } else { a.or(b) }
}

/// Whether each lane computes its own word of one VGPR from its own operands, and nothing else.
fn works_lane_by_lane(inst: &Inst) -> bool {
    let form = inst.opcode.form();
    let computes = form.unit == Unit::Vector
        && form.effect == Effect::None
        && !form.slots.contains(&Slot::Old);
    (computes || inst.opcode == Opcode::COPY)
        && inst.defs().all(|(reg, _)| reg.vgpr().is_some() || reg == Reg::Null)
}

fn is_scalar_copy(inst: &Inst) -> bool {
    inst.opcode == Opcode::COPY && inst.defs().all(|(reg, _)| reg.vgprs().next().is_none())
}

/// `needs` are those of the block's instructions, the last first.
fn switch_lanes(block: &mut Block, id: BlockId, known: &KnownLanes, mut needs: Vec<Need>) {
    // `Mask::All` stands for the lanes that the code around this pass has turned on.
    let (mut around, mut current) = (known.on_entry(id), Mask::All);
    block.rewrite(|mut inst, out| {
        let wanted = match needs.pop().expect("each instruction has a need") {
            Need::Exactly(Mask::First) if around != Some(ALL_LANES) => Mask::All,
            Need::Exactly(mask) => mask,
            Need::AtLeast(mask) if mask != current => Mask::All,
            Need::AtLeast(_) | Need::Nothing => current,
        };
        if std::mem::replace(&mut current, wanted) != wanted && !inst.writes(Reg::Exec) {
            out.push(Inst::set_exec(wanted.operand(around), inst.span));
        }
        if inst.lane_mask().is_some() {
            inst.operands.pop();
        }
        around = lanes_after(&inst, around);
        out.push(inst);
    });
    if current != Mask::All {
        block.insts.push(Inst::set_exec(Mask::All.operand(around), block.end_span()));
    }
}

impl Mask {
    fn operand(self, around: Option<i32>) -> Operand {
        match self {
            Mask::First => Operand::Imm(FIRST_LANE),
            Mask::In(number, _) => Reg::Sgpr(number).into(),
            Mask::All => Operand::Imm(around.expect("a masked access is where EXEC is known")),
        }
    }
}
