//! Colouring: gives each value a particular register. The name is from graph colouring, where the
//! registers are the colours, but no graph is needed here.
//!
//! [Spilling](super::spill) has left at most as many values live at any point as there are registers.
//! So a walk down the code that takes a free register at each definition, and frees it at the last
//! use, always finds one (Hack, "Register Allocation for Programs in SSA Form", 2007). Hack needs SSA
//! form. The code here has left it, but the walk still succeeds, as a value may change its register
//! between blocks. In `fib.c`:
//!
//! ```text
//! SAVE %1, %stack.2                       SAVE $vgpr0, %stack.2
//! %4 = V_SUBREV 1, killed %1              $vgpr0 = V_SUBREV 1, $vgpr0
//! $vgpr0 = COPY killed %4
//! $vgpr0 = call fib($vgpr0)         =>    $vgpr0 = call fib($vgpr0)
//! %5 = COPY $vgpr0
//! SAVE killed %5, %stack.3                SAVE $vgpr0, %stack.3
//! %1 = RESTORE %stack.2                   $vgpr0 = RESTORE %stack.2
//! ```
//!
//! Any free register would be right, but a good choice makes a copy vanish: `%4` gets v0, where the
//! call wants it. [`preferences`] narrows the choice to such registers (Braun, Mallon and Hack,
//! "Preference-Guided Register Assignment", CC 2010).
//!
//! A value need not keep its register. It is moved when an argument needs its place, or when a call
//! would overwrite it. And where two paths meet with a value in different registers, copies at the
//! end of the second path make it agree with the first.

mod pairs;
mod preferences;
mod recording;
mod shuffle;

use smallvec::SmallVec;

use self::preferences::{Hints, Preferences};
use self::shuffle::{copy, shuffle, split_copy};
use super::Limits;
use crate::analysis::cfg::Cfg;
use crate::backend::analysis::live_registers::LiveRegisters;
use crate::backend::events::Coloring;
use crate::mir::{Bank, BlockId, Function, Inst, Opcode, Reg, RegFlags, RegSet, VirtReg};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::recorder::Recorder;
use crate::support::source::Span;

/// Which value is in which register, by its number.
type Assignment = Vec<(VirtReg, u8)>;

/// The `killed` and `dead` flags must be up to date. `limits` says which registers there are. It is
/// for one bank at a time, and below -O2 only the VGPRs have values.
pub(super) fn assign_registers(
    function: &mut Function,
    cfg: &Cfg,
    liveness: &LiveRegisters,
    limits: &Limits,
    events: &mut Recorder<Coloring>,
) {
    events.record(|| Coloring::Start(Box::new(function.clone())));
    let mut colorer = Colorer {
        limits,
        preferences: Preferences::compute(function, liveness, limits),
        free: limits.registers,
        occupants: [None; 256],
        locations: function.register_table(),
        events,
    };
    let mut entries: SecondaryMap<BlockId, Assignment> = table_for(&function.blocks);
    let mut exits: SecondaryMap<BlockId, Assignment> = table_for(&function.blocks);
    for (block, predecessors) in &cfg.predecessors {
        // The block starts as its first predecessor ends. That one has been walked already.
        let live_in = liveness.live_in[block];
        let inherited = predecessors.first().map_or(&[][..], |&first| &exits[first]);
        entries[block] = inherited
            .iter()
            .copied()
            .filter(|&(reg, _)| liveness.contains(live_in, reg.into()))
            .collect();
        colorer.start(&entries[block]);
        colorer.free = colorer.free - limits.incoming_arguments(liveness, block);
        colorer.walk(function, block);
        exits[block] = colorer.assignment().collect();
    }

    // Every other predecessor must move its values to where the block expects them. It has no other
    // successor, since the critical edges have been split.
    for (join, predecessors) in &cfg.predecessors {
        for &predecessor in predecessors.iter().skip(1) {
            colorer.start(&exits[predecessor]);
            let words = |&(reg, to): &(VirtReg, u8)| {
                let from = colorer.location(reg);
                (0..limits.class(reg).width).map(move |word| (to + word, from + word))
            };
            let copies: Vec<(u8, u8)> = entries[join].iter().flat_map(words).collect();
            let block = &mut function.blocks[predecessor];
            // This orders the copies so that none overwrites what another has yet to read.
            let insts = shuffle(&copies, limits.bank, limits.registers, block.end_span());
            colorer.record_edge(predecessor, join, &entries[join], &insts);
            block.insert_before_terminators(insts);
        }
    }
}

struct Colorer<'a> {
    limits: &'a Limits,
    preferences: Preferences,
    free: RegSet,
    /// A register that is neither free nor has an occupant holds an argument or a result.
    occupants: [Option<VirtReg>; 256],
    /// Valid for the values that are in registers now.
    locations: SecondaryMap<VirtReg, u8>,
    /// What `toyc explain` will say.
    events: &'a mut Recorder<Coloring>,
}

impl Colorer<'_> {
    /// `out` is the block so far, to which the copies that make way for an instruction are added
    /// first.
    fn walk(&mut self, function: &mut Function, block: BlockId) {
        let (limits, mut position) = (self.limits, 0);
        function.blocks[block].rewrite(|mut inst, out| {
            position += 1;
            if !inst.opcode.is_call() && inst.regs().all(|(reg, _)| !limits.concerns(reg)) {
                return out.push(inst);
            }
            if let (Some(mask), Some(preserved)) = (inst.reg_mask(), limits.preserved_by(&inst)) {
                // What lives through a call must be in a register that the callee leaves alone.
                self.vacate(limits.registers - preserved, &inst, out);
                // The call's mask then records which registers the code relies on.
                let relied_on = &mut function.masks[mask][limits.bank];
                *relied_on = *relied_on | (limits.registers - self.free) & preserved;
            }
            // `$vgpr0 = COPY ...` needs that very register.
            self.vacate(limits.fixed(inst.defs()).map(|(number, _)| number).collect(), &inst, out);
            // This is for values of two words.
            self.free_a_pair_for(&inst, out);

            self.color_uses(&mut inst);
            self.color_defs(&mut inst, (block, position - 1));
            if inst.opcode == Opcode::COPY && inst.regs().all(|(reg, _)| reg.virt_reg().is_none()) {
                // This drops a copy from a register to itself.
                split_copy(inst, out);
            } else {
                out.push(inst);
            }
        });
    }

    /// Gives each source the register that its value is in, and frees those that are read for the
    /// last time. The instruction's own result may then take one of them.
    fn color_uses(&mut self, inst: &mut Inst) {
        let limits = self.limits;
        let mut dying = SmallVec::<[Reg; 4]>::new();
        for (reg, flags) in
            inst.regs_mut().filter(|(reg, flags)| flags.reads() && limits.concerns(**reg))
        {
            if let Reg::Virtual(value) = *reg {
                *reg = limits.class(value).reg(self.location(value));
                // As in LLVM, this says that the allocator, and not a convention, chose the
                // register.
                *flags |= RegFlags::RENAMABLE;
            }
            dying.extend(flags.contains(RegFlags::KILLED).then_some(*reg));
        }
        dying.into_iter().for_each(|reg| self.release_all(reg));
    }

    /// Gives each result a free register. One that nothing reads is free again at once.
    fn color_defs(&mut self, inst: &mut Inst, at: (BlockId, usize)) {
        let (limits, span) = (self.limits, inst.span);
        let hints = self.preferences.hints_at(inst, at, limits.bank);
        let mut dead = SmallVec::<[Reg; 2]>::new();
        let is_result =
            |reg, flags: RegFlags| flags.contains(RegFlags::DEF) && limits.concerns(reg);
        for (reg, flags) in inst.regs_mut().filter(|(reg, flags)| is_result(**reg, **flags)) {
            if let Reg::Virtual(value) = *reg {
                // This is for the operands of wide loads and stores.
                self.preferences.reserve_tuple(value, limits.width(value), self.free);
                let number = self.choose(value, self.free, hints);
                self.record_choice(value, span, number, hints);
                self.occupy(number, value);
                self.preferences.note_definition(value, number);
                *reg = limits.class(value).reg(number);
                *flags |= RegFlags::RENAMABLE;
            } else {
                reg.vgprs().for_each(|number| self.free.remove(number));
            }
            dead.extend(flags.contains(RegFlags::DEAD).then_some(*reg));
        }
        dead.into_iter().for_each(|reg| self.release_all(reg));
        if limits.bank == Bank::Vector {
            // A few instructions for lanes name their result's register a second time.
            inst.retie();
        }
    }

    /// The lowest of the `available` registers that suit `value` best.
    fn choose(&self, value: VirtReg, available: RegSet, hints: Hints) -> u8 {
        let best = self.preferences.best(value, self.limits.width(value), available, hints);
        best.lowest().expect("spilling leaves a register free wherever one is needed")
    }

    /// Moves every value that outlives `inst` out of `registers`.
    fn vacate(&mut self, registers: RegSet, inst: &Inst, out: &mut Vec<Inst>) {
        let dies_here = |reg| {
            inst.virt_uses().any(|(used, flags)| used == reg && flags.contains(RegFlags::KILLED))
        };
        let elsewhere = self.limits.registers - registers;
        for number in (registers - self.free).iter() {
            if let Some(reg) = self.occupant(number).filter(|&reg| !dies_here(reg)) {
                self.move_aside(reg, elsewhere, inst.span, out);
            }
        }
    }

    /// Copies `value` to a free register among `allowed`.
    fn move_aside(&mut self, value: VirtReg, allowed: RegSet, span: Span, out: &mut Vec<Inst>) {
        let class = self.limits.class(value);
        if class.width == 2 {
            self.free_a_pair(allowed, span, out);
        }
        let from = self.location(value);
        let to = self.choose(value, self.free & allowed, Hints::default());
        for word in 0..class.width {
            out.push(copy(class.bank, to + word, from + word, span));
            self.release(from + word);
        }
        self.occupy(to, value);
        self.events.record(|| Coloring::MovedAside { reg: value, to: class.reg(to), span });
    }

    fn start(&mut self, assignment: &Assignment) {
        (self.limits.registers - self.free).iter().for_each(|number| self.release(number));
        assignment.iter().for_each(|&(reg, number)| self.occupy(number, reg));
    }

    fn assignment(&self) -> impl Iterator<Item = (VirtReg, u8)> {
        let taken = (self.limits.registers - self.free).iter();
        let occupied = taken.filter_map(|number| Some((self.occupant(number)?, number)));
        occupied.filter(|&(reg, number)| self.locations[reg] == number)
    }

    fn occupant(&self, number: u8) -> Option<VirtReg> {
        self.occupants[usize::from(number)]
    }

    fn location(&self, reg: VirtReg) -> u8 {
        let first = self.locations[reg];
        assert_eq!(self.occupant(first), Some(reg), "a live value is in a register");
        first
    }

    /// A value has a width of 1, except that a `double` takes two registers in a row.
    fn occupy(&mut self, first: u8, reg: VirtReg) {
        for word in 0..self.limits.class(reg).width {
            self.free.remove(first + word);
            self.occupants[usize::from(first + word)] = Some(reg);
        }
        self.locations[reg] = first;
    }

    fn release_all(&mut self, reg: Reg) {
        if let Some((class, first)) = reg.physical() {
            (0..class.width).for_each(|word| self.release(first + word));
        }
    }

    fn release(&mut self, number: u8) {
        self.free.insert(number);
        self.occupants[usize::from(number)] = None;
    }
}
