//! What is known about EXEC, the mask of the lanes that are on.
//!
//! Every vector instruction reads EXEC, so two that look alike are the same only if the same write
//! of EXEC reaches both. [`Epochs`] tell that, [`KnownLanes`] tell which lanes are on, and
//! [`exec_liveness`] tells which writes matter.

use super::live_intervals::solve_liveness;
use crate::analysis::cfg::Cfg;
use crate::analysis::liveness::{Access, Liveness};
use crate::analysis::loops::Loops;
use crate::mir::{BlockId, FIRST_LANE, Function, Inst, Opcode, Operand, Reg};
use crate::support::id::{SecondaryMap, define_id};

pub(crate) fn changes_exec(function: &Function) -> bool {
    function.insts().any(|inst| inst.writes(Reg::Exec))
}

/// A stretch of execution without a write to EXEC, named by where it starts: a block, and how many
/// of its writes have passed. In SSA form it would be a version of EXEC.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Epoch(BlockId, u32);

impl Epoch {
    /// Passes over `inst`, which is in `block`.
    pub fn step(&mut self, block: BlockId, inst: &Inst) {
        if inst.writes(Reg::Exec) {
            *self = Epoch(block, if self.0 == block { self.1 + 1 } else { 1 });
        }
    }
}

/// The default is right for a function that leaves EXEC alone.
#[derive(Default)]
pub(crate) struct Epochs {
    pub on_entry: SecondaryMap<BlockId, Epoch>,
    pub on_exit: SecondaryMap<BlockId, Epoch>,
}

impl Epochs {
    /// A new epoch starts where different ones meet, as a phi would.
    pub fn compute(function: &Function, cfg: &Cfg, loops: &Loops) -> Epochs {
        let writes =
            |block: BlockId| function.blocks[block].insts.iter().any(|inst| inst.writes(Reg::Exec));
        let loop_writes = loops.max_over_loops(writes);
        let mut epochs = Epochs::default();
        let mut is_done: SecondaryMap<BlockId, bool> = SecondaryMap::new();
        for block in cfg.reverse_postorder() {
            let own = Epoch(block, 0);
            let comes_back_unchanged =
                |from| !loop_writes[block] && loops.dominators.dominates(block, from);
            let mut arriving = cfg.predecessors[block]
                .iter()
                .filter(|&&from| loops.dominators.is_reachable(from) && !comes_back_unchanged(from))
                .map(|&from| if is_done[from] { epochs.on_exit[from] } else { own });
            let first = arriving.next().unwrap_or(own);
            let mut epoch = if arriving.all(|other| other == first) { first } else { own };
            epochs.on_entry[block] = epoch;
            function.blocks[block].insts.iter().for_each(|inst| epoch.step(block, inst));
            (epochs.on_exit[block], is_done[block]) = (epoch, true);
        }
        epochs
    }
}

/// The value of EXEC, if it is the same constant on every path.
pub(crate) type Lanes = Option<i32>;

pub(crate) const ONE_LANE: Lanes = Some(FIRST_LANE);

/// The lanes that are on after `inst`, if `before` were on before it.
pub(crate) fn lanes_after(inst: &Inst, before: Lanes) -> Lanes {
    match (inst.opcode, &inst.operands[..]) {
        (Opcode::S_MOV_B32, &[Operand::Reg(Reg::Exec, _), Operand::Imm(mask)]) => Some(mask),
        _ if inst.writes(Reg::Exec) => None,
        _ => before,
    }
}

/// The lanes that are on at the start of each block. By toyc's convention, a function starts on
/// one.
pub(crate) struct KnownLanes(SecondaryMap<BlockId, Lanes>);

impl KnownLanes {
    /// Constant propagation for one register. A block is visited at most twice.
    pub fn compute(function: &Function) -> KnownLanes {
        let mut on_entry = SecondaryMap::with_default(ONE_LANE);
        let mut is_reached: SecondaryMap<BlockId, bool> = SecondaryMap::new();
        let mut pending =
            Vec::from_iter(changes_exec(function).then_some((BlockId::ENTRY, ONE_LANE)));
        while let Some((id, arriving)) = pending.pop() {
            let is_first = !std::mem::replace(&mut is_reached[id], true);
            let lanes = arriving.filter(|_| is_first || arriving == on_entry[id]);
            if is_first || lanes != on_entry[id] {
                on_entry[id] = lanes;
                let block = &function.blocks[id];
                let on_exit =
                    block.insts.iter().fold(lanes, |lanes, inst| lanes_after(inst, lanes));
                pending.extend(block.successors.iter().map(|&next| (next, on_exit)));
            }
        }
        KnownLanes(on_entry)
    }

    pub fn on_entry(&self, block: BlockId) -> Lanes {
        self.0[block]
    }

    /// All instructions in layout order, each with the lanes that it runs on.
    pub fn of_insts<'f>(&self, function: &'f Function) -> impl Iterator<Item = (&'f Inst, Lanes)> {
        function.blocks.iter().flat_map(|(id, block)| {
            block.insts.iter().scan(self.0[id], |lanes, inst| {
                Some((inst, std::mem::replace(lanes, lanes_after(inst, *lanes))))
            })
        })
    }
}

define_id! {
    /// EXEC, as the only variable of a liveness problem.
    Exec
}

/// Whether `inst` depends on EXEC. A copy or a phi does without naming it, and so does the code at
/// the other end of a call or return.
pub(crate) fn needs_exec(inst: &Inst) -> bool {
    let leaves = inst.opcode.is_barrier() && inst.branch_target().is_none();
    inst.reads(Reg::Exec)
        || matches!(inst.opcode, Opcode::COPY | Opcode::PHI)
        || inst.opcode.is_call()
        || leaves
}

pub(crate) fn enters_join(inst: &Inst, cfg: &Cfg) -> bool {
    inst.branch_target().is_some_and(|target| cfg.predecessors[target].len() > 1)
}

/// EXEC also counts as read on the way into a block where paths meet: the allocator may put copies
/// on the edge, and must know what lanes they move.
pub(crate) fn exec_liveness(function: &Function, cfg: &Cfg) -> Liveness<Exec> {
    solve_liveness(function, cfg, |inst, report| {
        if needs_exec(inst) || enters_join(inst, cfg) {
            report(Access::Read(Exec::default()));
        }
        if inst.writes(Reg::Exec) {
            report(Access::Write(Exec::default()));
        }
    })
}
