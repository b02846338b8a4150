//! Spilling: inserts stores and reloads until the values in registers fit at every point.
//!
//! Register allocation answers two questions, one after the other. This file decides *which* values
//! are in registers at each point. Then [`color`](super::color) decides which register each has.
//!
//! In `fib.c`, `n` is needed after a call. A recursive call may overwrite every register, so there
//! is room for no value during it, and `n`, which is `%1`, goes to a stack slot:
//!
//! ```text
//!                                         SI_SPILL_V32_SAVE %1, %stack.2
//! %4 = V_SUBREV 1, %1                     %4 = V_SUBREV 1, %1
//! %5 = call fib(%4)                 =>    %5 = call fib(%4)
//!                                         %1 = SI_SPILL_V32_RESTORE %stack.2
//! %6 = V_SUBREV 2, %1                     %6 = V_SUBREV 2, %1
//! ```
//!
//! A walk through each block keeps a *working set* of the values that are in registers. When that
//! is too large, it evicts the value whose next use is furthest away. This is Belady's rule for
//! caches, as Braun and Hack extend it to control flow in "Register Spilling and Live-Range
//! Splitting for SSA-Form Programs", CC 2009. A value is stored only if its slot is out of date,
//! and reloaded only when it is needed. So it may be in a register in one stretch of code and in
//! memory in the next.
//!
//! The phis are gone by now. [`coalesce`](super::coalesce) has given a phi and its operands one
//! virtual register wherever they are never live together, and has put a copy at the end of the
//! predecessor for each other operand. In `gcd.c` the new `b` is computed while the old one is
//! still needed, so the loop ends in two copies: `a = b` and `b = rest`. In `fib.c` the phi for the
//! result needs no copy: it shares `%1` with `n` and with the sum. `--stop-after=spill` shows the
//! code at this stage.

mod boundaries;
mod next_use;
mod placement;
mod pressure;
mod working_set;

use self::next_use::NextUses;
use self::placement::SpillCode;
use self::pressure::Excess;
use self::working_set::{Resident, WorkingSet};
use super::remat::{Recipes, remove_unused};
use super::{Extent, Limits};
use crate::analysis::cfg::Cfg;
use crate::analysis::loops::Loops;
use crate::backend::analysis::live_registers::LiveRegisters;
use crate::backend::events::{AllocationEvents, Need, Spilling};
use crate::mir::{BlockId, Function, Inst, Module, RegFlags, RegSet, VirtReg};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;

/// The pass `spill`: register allocation up to and including [`lower_pressure`].
pub(crate) fn run(module: &mut Module, events: &mut AllocationEvents) {
    super::allocate(module, Extent::Spilling, events);
}

/// The *pressure* at a point is the number of values that are live there, and `limits` says how
/// many registers there are for them. Returns the new liveness, if anything had to change.
///
/// An operand's `killed` flag must say that this is the value's last use, and a result's `dead`
/// flag that it has no use. The caller has set both from `liveness`, and they stay right.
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
        working_set: WorkingSet::default(),
        open: RegSet::default(),
        entries: SecondaryMap::new(),
        exits: SecondaryMap::new(),
        code: SpillCode::default(),
        events,
    };
    for block in cfg.successors.keys() {
        // A block starts with what its predecessors have in registers, as far as that fits. A loop
        // starts with the values that it uses, so that their reloads come before it.
        spiller.entries[block] = spiller.choose_entry(block);
        spiller.walk(block);
    }
    // Where a block ends with other values than its successor starts with, this adds stores and
    // reloads.
    spiller.reconcile_edges();
    spiller.events.record(|| Spilling::Slots(spiller.code.slots));

    // Those choices were generous. Take back the reloads and stores that no path makes use of.
    let liveness = remove_unused(function, cfg, limits);
    let is_stale = placement::remove_dead_stores(function, limits);
    Some(if is_stale { remove_unused(function, cfg, limits) } else { liveness })
}

struct Spiller<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    liveness: &'a LiveRegisters,
    limits: &'a Limits,
    excess: Excess,
    /// Tells how far it is from any point to a value's next use. A use after the current loop
    /// counts as further than any use in it.
    next_uses: NextUses<'a>,
    /// The constants. Making one again is cheaper than loading it, so they are never stored.
    recipes: Recipes,
    working_set: WorkingSet,
    /// The registers that the working set can have now: all but those that hold a call's arguments.
    open: RegSet,
    /// The working set at each block's start and end. A live value outside it is in its slot.
    entries: SecondaryMap<BlockId, Vec<Resident>>,
    exits: SecondaryMap<BlockId, Vec<Resident>>,
    /// The stores and reloads that the current block is going to get.
    code: SpillCode,
    /// What `toyc explain` will say.
    events: &'a mut Recorder<Spilling>,
}

/// The instruction that the walk has come to.
#[derive(Clone, Copy)]
struct Point<'a> {
    block: BlockId,
    position: usize,
    inst: &'a Inst,
}

impl Spiller<'_> {
    /// Sizes are counted in registers. A value's `width` is 1, or 2 for a `double`.
    fn walk(&mut self, block: BlockId) {
        let limits = self.limits;
        self.working_set.reset(&self.entries[block]);
        self.open = limits.registers - limits.incoming_arguments(self.liveness, block);
        let insts = std::mem::take(&mut self.function.blocks[block].insts);

        for (position, inst) in insts.iter().enumerate() {
            let point = Point { block, position, inst };
            // This notes how many registers are free here, so that a later reload can be started
            // early.
            self.code.arrive_at(
                position,
                &insts,
                self.room().saturating_sub(self.working_set.words()),
                limits,
            );

            // 1. The operands must be in registers.
            for (reg, _) in limits.values(inst.uses()) {
                if !self.working_set.contains(reg) {
                    self.evict_down_to(self.room() - limits.width(reg), point, Need::Operands);
                    self.add_reload(reg, point);
                    self.working_set.insert(self.resident(reg, true));
                }
            }
            // A copy to an argument's register takes that out of `open`, until the call has read
            // it.
            self.make_room_for_arguments(point);

            // 2. An operand that is read for the last time gives up its register.
            for (reg, flags) in limits.values(inst.uses()) {
                self.working_set.note_use(reg, flags.contains(RegFlags::KILLED));
            }

            // 3. Only as many values can live through a call as the callee leaves registers alone.
            // Functions are allocated callees first, so this is known, except in a recursive call.
            if let Some(room) = limits.room_in_call(inst) {
                self.evict_down_to(room, point, Need::Call);
            }

            // 4. The results need registers.
            let needed: usize = limits.values(inst.defs()).map(|(reg, _)| limits.width(reg)).sum();
            self.evict_down_to(self.room() - needed, point, Need::Result);
            for (reg, flags) in limits.values(inst.defs()) {
                if !flags.contains(RegFlags::DEAD) {
                    self.working_set.insert(self.resident(reg, self.recipes.contains(reg)));
                    self.code.note_definition(reg, point);
                }
            }
        }
        self.function.blocks[block].insts = self.with_spill_code(insts);
        self.exits[block] = self.working_set.residents().collect();
    }

    /// Belady's rule: evicts the values that are needed last, until the rest fit in `room`
    /// registers.
    fn evict_down_to(&mut self, room: usize, point: Point<'_>, need: Need) {
        let is_yet_to_be_read =
            |reg| need.precedes_reads() && point.inst.virt_uses().any(|(used, _)| used == reg);
        while self.working_set.words() > room {
            let next_use = |reg| self.next_uses.after(reg, point.block, point.position + 1);
            let (victim, _) = (self.working_set.with_next_uses(next_use))
                .filter(|(resident, _)| !is_yet_to_be_read(resident.reg))
                .max_by_key(|&(_, next_use)| next_use)
                .expect("an instruction needs fewer than 8 registers");
            self.working_set.remove(victim.reg);
            self.record_eviction(victim.reg, point, need, room);
            // Unless its slot is up to date, this adds a store right after the value's definition,
            // or at the start of the block if that is elsewhere. Each value has a slot of its own.
            self.code.evict(victim, point);
        }
    }

    fn room(&self) -> usize {
        self.limits.room_in(self.open)
    }

    /// A member of the working set. It `is_saved` if it can be evicted without a store.
    fn resident(&self, reg: VirtReg, is_saved: bool) -> Resident {
        Resident { reg, width: self.limits.class(reg).width, is_saved }
    }
}
