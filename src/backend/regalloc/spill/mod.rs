//! Spilling: inserts stores and reloads until the values in registers fit at every point.
//!
//! This is Belady's rule for caches, as Braun and Hack extend it to control flow in "Register
//! Spilling and Live-Range Splitting for SSA-Form Programs", CC 2009. A walk through each block
//! keeps a *working set* of the values in registers. When it is full, the value whose next use is
//! furthest away is evicted. A value is stored only if its slot is out of date, and reloaded only
//! when it is needed, so it may be in a register in one stretch and in memory in the next.
//! Where registers are plenty, as after a call, the reloads are brought forward, so that they wait
//! for memory together.
//!
//! [`boundaries`] chooses each block's first working set and reconciles the edges. That, with the
//! distances of [`next_use`], is what moves spill code out of loops.

mod boundaries;
mod next_use;
mod pressure;
mod working_set;

use self::next_use::NextUses;
use self::pressure::Excess;
use self::working_set::{Resident, WorkingSet};
use super::Limits;
use super::remat::{Recipes, remove_unused};
use crate::analysis::cfg::Cfg;
use crate::analysis::liveness::BackwardScan;
use crate::analysis::loops::Loops;
use crate::backend::analysis::live_registers::LiveRegisters;
use crate::backend::analysis::live_stacks::slot_liveness;
use crate::backend::events::{Eviction, Need, Spilling};
use crate::mir::{
    Bank, BlockId, FrameIndex, FrameRole, Function, Inst, Opcode, Operand, Place, Reg, RegClass,
    RegFlags, VirtReg,
};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;
use crate::support::source::Span;

/// Returns the new liveness, if anything had to change. The `killed` and `dead` flags must be up to
/// date, and stay so.
pub(super) fn lower_pressure(
    function: &mut Function,
    cfg: &Cfg,
    loops: &Loops,
    liveness: &LiveRegisters,
    limits: &Limits,
    events: &mut Recorder<Spilling>,
) -> Option<LiveRegisters> {
    let excess = Excess::compute(function, loops, liveness, limits, events);
    if !excess.anywhere {
        return None;
    }
    let mut spiller = Spiller {
        next_uses: NextUses::compute(function, loops, liveness),
        recipes: Recipes::find(function),
        function,
        cfg,
        loops,
        liveness,
        limits,
        excess,
        slots: SecondaryMap::new(),
        holders: SecondaryMap::new(),
        working_set: WorkingSet::default(),
        entries: SecondaryMap::new(),
        exits: SecondaryMap::new(),
        last_defs: SecondaryMap::new(),
        spill_code: Vec::new(),
        calm: Calm::default(),
        events,
    };
    for block in cfg.successors.keys() {
        spiller.entries[block] = spiller.choose_entry(block);
        spiller.walk(block);
    }
    spiller.reconcile_edges();
    spiller.events.record(|| Spilling::Slots(spiller.slots));

    // The boundaries guess generously. Take back the guesses that no path makes use of.
    let liveness = remove_unused(function, cfg, limits);
    let size = function.insts().count();
    if limits.bank == Bank::Vector {
        remove_dead_stores(function);
    }
    let is_stale = function.insts().count() < size;
    Some(if is_stale { remove_unused(function, cfg, limits) } else { liveness })
}

struct Spiller<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    liveness: &'a LiveRegisters,
    limits: &'a Limits,
    excess: Excess,
    next_uses: NextUses<'a>,
    recipes: Recipes,
    slots: SecondaryMap<VirtReg, Option<FrameIndex>>,
    /// For an SGPR, the VGPR that serves as its slot.
    holders: SecondaryMap<VirtReg, Option<VirtReg>>,
    working_set: WorkingSet,
    /// The working set at each block's start and end. A live value outside it is in its slot.
    entries: SecondaryMap<BlockId, Vec<Resident>>,
    exits: SecondaryMap<BlockId, Vec<Resident>>,
    last_defs: SecondaryMap<VirtReg, Option<(BlockId, usize)>>,
    /// What to insert into the current block, and before which position.
    spill_code: Vec<(usize, Transfer, VirtReg)>,
    calm: Calm,
    events: &'a mut Recorder<Spilling>,
}

/// The latest stretch of the block without a call, the copy of its result, or a write to EXEC.
#[derive(Clone, Copy, Default)]
struct Calm {
    start: usize,
    /// How many registers have been free throughout.
    spare: usize,
}

/// An early reload must leave this many. That covers what an instruction needs for a moment.
const MIN_SPARE: usize = 8;

/// At one position the stores come first, to make room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Transfer {
    Store,
    Reload,
}

/// The instruction that the walk has come to.
#[derive(Clone, Copy)]
struct Point<'a> {
    block: BlockId,
    position: usize,
    inst: &'a Inst,
}

impl Spiller<'_> {
    fn walk(&mut self, block: BlockId) {
        self.working_set.reset(&self.entries[block]);
        let limits = self.limits;
        // Arguments in physical registers take room too, and cannot be evicted.
        let mut open = limits.registers - limits.incoming_arguments(self.liveness, block);
        let insts = std::mem::take(&mut self.function.blocks[block].insts);
        self.calm = Calm { start: 0, spare: usize::MAX };

        for (position, inst) in insts.iter().enumerate() {
            let point = Point { block, position, inst };
            let free = limits.room_in(open).saturating_sub(self.working_set.words());
            self.calm.spare = self.calm.spare.min(free);
            self.reload_operands(point, limits.room_in(open));

            // Setting an argument may push another value aside first, so it needs a register to
            // spare while its source is still live. So does a pair.
            let arguments = limits.fixed(inst.defs()).map(|(number, _)| number).collect();
            let widths = || limits.values(inst.defs()).map(|(reg, _)| limits.width(reg));
            let pairs: usize = widths().filter(|&width| width == 2).sum();
            if !inst.opcode.is_call() && (open & arguments).len() + pairs > 0 {
                self.evict_down_to(limits.room_in(open - arguments) - pairs, point, Need::Argument);
            }
            for (reg, flags) in limits.values(inst.uses()) {
                self.working_set.note_use(reg, flags.contains(RegFlags::KILLED));
            }
            let read =
                limits.fixed(inst.uses()).filter(|(_, flags)| flags.contains(RegFlags::KILLED));
            read.for_each(|(number, _)| open.insert(number));

            if let Some(room) = limits.room_in_call(inst) {
                self.evict_down_to(room, point, Need::Call);
            }
            let lives_on = |flags: RegFlags| !flags.contains(RegFlags::DEAD);
            let set = limits.fixed(inst.defs()).filter(|&(_, flags)| lives_on(flags));
            set.for_each(|(number, _)| open.remove(number));
            self.evict_down_to(limits.room_in(open) - widths().sum::<usize>(), point, Need::Result);
            for (reg, _) in limits.values(inst.defs()).filter(|&(_, flags)| lives_on(flags)) {
                self.working_set.insert(self.resident(reg, self.recipes.contains(reg)));
                self.last_defs[reg] = Some((block, position));
            }
            let takes_result = limits.fixed(inst.uses()).next().is_some();
            if inst.opcode.is_call() || takes_result || inst.writes(Reg::Exec) {
                self.calm = Calm { start: position + 1, spare: usize::MAX };
            }
        }
        self.function.blocks[block].insts = self.with_spill_code(insts);
        self.exits[block] = self.working_set.residents().collect();
    }

    fn resident(&self, reg: VirtReg, is_saved: bool) -> Resident {
        Resident { reg, width: self.limits.class(reg).width, is_saved }
    }

    fn reload_operands(&mut self, point: Point<'_>, room: usize) {
        for (reg, _) in self.limits.values(point.inst.uses()) {
            if !self.working_set.contains(reg) {
                self.evict_down_to(room - self.limits.width(reg), point, Need::Operands);
                let is_load = self.limits.bank == Bank::Vector && !self.recipes.is_constant(reg);
                let is_early = is_load && self.calm.spare > MIN_SPARE;
                self.calm.spare = self.calm.spare.saturating_sub(self.limits.width(reg));
                let position = if is_early { self.calm.start } else { point.position };
                self.spill_code.push((position, Transfer::Reload, reg));
                self.working_set.insert(self.resident(reg, true));
            }
        }
    }

    /// Evicts the values needed last. Spares what the instruction has yet to read.
    fn evict_down_to(&mut self, count: usize, point: Point<'_>, need: Need) {
        let keep_operands = need.precedes_reads();
        let next_use = |reg| self.next_uses.after(reg, point.block, point.position + 1);
        let must_stay = |reg| keep_operands && point.inst.virt_uses().any(|(used, _)| used == reg);
        for Resident { reg, is_saved, .. } in
            self.working_set.evict_down_to(count, next_use, must_stay)
        {
            self.events.record(|| {
                let (Point { block, position, .. }, next) = (point, next_use(reg));
                let distance = self.next_uses.distance(next, block, position);
                let (room, loops_left) = (count, next.loops_left);
                Spilling::Eviction(Eviction {
                    reg,
                    block,
                    position,
                    need,
                    room,
                    loops_left,
                    distance,
                })
            });
            self.calm.spare = 0;
            // Storing as early in the block as possible costs the same, and lets the value's last
            // use free its register.
            let def = self.last_defs[reg].filter(|&(block, _)| block == point.block);
            if !is_saved {
                self.spill_code.push((
                    def.map_or(0, |(_, position)| position + 1),
                    Transfer::Store,
                    reg,
                ));
            }
        }
    }

    fn with_spill_code(&mut self, insts: Vec<Inst>) -> Vec<Inst> {
        let mut spill_code = std::mem::take(&mut self.spill_code);
        spill_code.sort_by_key(|&(position, transfer, _)| (position, transfer));
        let mut result: Vec<Inst> = Vec::with_capacity(insts.len() + spill_code.len());
        let mut pending = spill_code.into_iter().peekable();
        for (position, inst) in insts.into_iter().enumerate() {
            while let Some((_, transfer, reg)) = pending.next_if(|&(before, ..)| before == position)
            {
                result.push(match transfer {
                    Transfer::Store => self.store(reg, result.last().unwrap_or(&inst).span),
                    Transfer::Reload => self.reload(reg, inst.span),
                });
            }
            result.push(inst);
        }
        result
    }

    fn store(&mut self, reg: VirtReg, span: Span) -> Inst {
        match self.limits.bank {
            Bank::Scalar => Inst::copy(self.holder(reg), reg, span),
            Bank::Vector => {
                self.slot_access([Opcode::SI_SPILL_V32_SAVE, Opcode::SI_SPILL_V64_SAVE], reg, span)
            }
        }
    }

    fn reload(&mut self, reg: VirtReg, span: Span) -> Inst {
        match (self.recipes.remake(reg, reg), self.limits.bank) {
            (Some(inst), _) => Inst { span, ..inst },
            (None, Bank::Scalar) => Inst::copy(reg, self.holder(reg), span),
            (None, Bank::Vector) => self.slot_access(
                [Opcode::SI_SPILL_V32_RESTORE, Opcode::SI_SPILL_V64_RESTORE],
                reg,
                span,
            ),
        }
    }

    fn holder(&mut self, reg: VirtReg) -> VirtReg {
        let class = RegClass::vgprs(self.limits.class(reg).width);
        *self.holders[reg].get_or_insert_with(|| self.function.new_virt_reg_of(class))
    }

    /// `opcodes` are those for one word and for two.
    fn slot_access(&mut self, opcodes: [Opcode; 2], reg: VirtReg, span: Span) -> Inst {
        let width = self.limits.width(reg);
        let slot =
            *self.slots[reg].get_or_insert_with(|| self.function.new_slot(FrameRole::SpillSlot));
        self.function.frame[slot].size = 4 * width as u32;
        let operands =
            [reg.into(), Operand::Frame(slot), Reg::STACK_POINTER.into(), Operand::Imm(0)];
        Inst::new(opcodes[width - 1], &operands, span).accessing(Place::Frame(slot))
    }
}

fn remove_dead_stores(function: &mut Function) {
    let liveness = slot_liveness(function, |role| role == FrameRole::SpillSlot);
    let mut scan = BackwardScan::new(&liveness);
    for (id, block) in &mut function.blocks {
        scan.start(id);
        block.insts.reverse();
        block.insts.retain(|inst| {
            let Some(slot) = inst.stack_slot() else { return true };
            let is_spill = function.frame[slot].role == FrameRole::SpillSlot;
            let is_dead_store = is_spill && !inst.opcode.is_load() && !scan.is_live(slot);
            scan.set_live(slot, inst.opcode.is_load());
            !is_dead_store
        });
        block.insts.reverse();
    }
}
