//! Colouring: gives each value in a register a particular one.
//!
//! Spilling has left at most K values live at any point, so a walk down the layout that takes a
//! free register at each definition always finds one. A value need not keep its register: it is
//! moved when an argument needs its place or a call would overwrite it, and where two paths meet
//! with different assignments, copies on the edge reconcile them. Preferences make such moves
//! rare (Braun, Mallon and Hack, "Preference-Guided Register Assignment", CC 2010).
//!
//! A value of two words needs an even register and the next. If the free registers are all odd ones
//! out, a value of one word moves from beside one of them into another.

mod preferences;
mod shuffle;

use smallvec::SmallVec;

use self::preferences::Preferences;
use self::shuffle::{copy, shuffle, split_copy};
use super::Limits;
use crate::analysis::cfg::Cfg;
use crate::backend::analysis::live_registers::LiveRegisters;
use crate::backend::events::{Choice, Coloring, EdgeCopies, Motive};
use crate::mir::{Bank, BlockId, Function, Inst, Opcode, Reg, RegClass, RegFlags, RegSet, VirtReg};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::recorder::Recorder;
use crate::support::source::Span;

/// Which value is in which register, or starts there.
type Assignment = Vec<(VirtReg, u8)>;

/// The `killed` and `dead` flags must be up to date.
pub(super) fn assign_registers(
    function: &mut Function,
    cfg: &Cfg,
    liveness: &LiveRegisters,
    limits: &Limits,
    events: &mut Recorder<Coloring>,
) {
    events.record(|| Coloring::Start(Box::new(function.clone())));
    let mut colorer = Colorer::new(function, liveness, limits, events);
    let mut entries: SecondaryMap<BlockId, Assignment> = table_for(&function.blocks);
    let mut exits: SecondaryMap<BlockId, Assignment> = table_for(&function.blocks);
    for (block, predecessors) in &cfg.predecessors {
        // The block starts as its first predecessor ends.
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

    for (join, predecessors) in &cfg.predecessors {
        for &predecessor in predecessors.iter().skip(1) {
            colorer.start(&exits[predecessor]);
            let words = |&(reg, to): &(VirtReg, u8)| {
                let from = colorer.location(reg);
                (0..limits.class(reg).width).map(move |word| (to + word, from + word))
            };
            let copies: Vec<(u8, u8)> = entries[join].iter().flat_map(words).collect();
            let block = &mut function.blocks[predecessor];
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
    /// A value that is defined several times should get the same register each time: its *home*.
    /// Until its last definition, others keep out of there if they can.
    homes: SecondaryMap<VirtReg, Option<u8>>,
    defs_to_come: SecondaryMap<VirtReg, u32>,
    awaited: RegSet,
    events: &'a mut Recorder<Coloring>,
}

impl<'a> Colorer<'a> {
    fn new(
        function: &Function,
        liveness: &LiveRegisters,
        limits: &'a Limits,
        events: &'a mut Recorder<Coloring>,
    ) -> Self {
        Colorer {
            limits,
            preferences: Preferences::compute(function, liveness, limits),
            free: limits.registers,
            occupants: [None; 256],
            locations: function.register_table(),
            homes: function.register_table(),
            defs_to_come: function.def_counts(),
            awaited: RegSet::default(),
            events,
        }
    }

    fn start(&mut self, assignment: &Assignment) {
        (self.limits.registers - self.free).iter().for_each(|number| self.release(number));
        assignment.iter().for_each(|&(reg, number)| self.occupy(number, reg));
    }

    fn assignment(&self) -> impl Iterator<Item = (VirtReg, u8)> {
        self.values_in(self.limits.registers - self.free)
    }

    fn values_in(&self, registers: RegSet) -> impl Iterator<Item = (VirtReg, u8)> {
        let occupied = registers.iter().filter_map(|number| Some((self.occupant(number)?, number)));
        occupied.filter(|&(reg, number)| self.locations[reg] == number)
    }

    fn walk(&mut self, function: &mut Function, block: BlockId) {
        let (limits, mut position) = (self.limits, 0);
        function.blocks[block].rewrite(|mut inst, out| {
            position += 1;
            if !inst.opcode.is_call() && inst.regs().all(|(reg, _)| !limits.concerns(reg)) {
                return out.push(inst);
            }
            if let (Some(mask), Some(preserved)) = (inst.reg_mask(), limits.preserved_by(&inst)) {
                self.vacate(limits.registers - preserved, &inst, out);
                // The mask now says which registers the code relies on.
                let relied_on = &mut function.masks[mask][limits.bank];
                *relied_on = *relied_on | (limits.registers - self.free) & preserved;
            }
            self.clear_way_for_results(&inst, out);
            self.color_uses(&mut inst);
            self.color_defs(&mut inst, (block, position - 1));
            let is_done = || inst.regs().all(|(reg, _)| reg.virt_reg().is_none());
            if inst.opcode == Opcode::COPY && is_done() {
                split_copy(inst, out);
            } else {
                out.push(inst);
            }
        });
    }

    /// Moves every value that outlives `inst` out of `registers`.
    fn vacate(&mut self, registers: RegSet, inst: &Inst, out: &mut Vec<Inst>) {
        let dies_here = |reg| {
            inst.virt_uses().any(|(used, flags)| used == reg && flags.contains(RegFlags::KILLED))
        };
        for number in (registers - self.free).iter() {
            if let Some(reg) = self.occupant(number).filter(|&reg| !dies_here(reg)) {
                self.move_aside(reg, self.limits.registers - registers, inst.span, out);
            }
        }
    }

    fn clear_way_for_results(&mut self, inst: &Inst, out: &mut Vec<Inst>) {
        let limits = self.limits;
        let written: RegSet = limits.fixed(inst.defs()).map(|(number, _)| number).collect();
        if written.lowest().is_some() {
            self.vacate(written, inst, out);
        }
        if limits.has_pairs && limits.values(inst.defs()).any(|(reg, _)| limits.width(reg) == 2) {
            self.free_a_pair(limits.registers, inst.span, out);
        }
    }

    /// Moves `reg` to free registers among `allowed`.
    fn move_aside(&mut self, reg: VirtReg, allowed: RegSet, span: Span, out: &mut Vec<Inst>) {
        let RegClass { bank, width } = self.limits.class(reg);
        if width == 2 {
            self.free_a_pair(allowed, span, out);
        }
        let hints = [self.homes[reg], self.preferences.destination[reg]];
        let (from, to) = (self.location(reg), self.choose(reg, self.free & allowed, hints));
        for word in 0..width {
            out.push(copy(bank, to + word, from + word, span));
            self.release(from + word);
        }
        self.occupy(to, reg);
        self.events.record(|| Coloring::MovedAside {
            reg,
            to: RegClass { bank, width }.reg(to),
            span,
        });
    }

    /// Sees to it that two of `allowed` are free and form a pair.
    fn free_a_pair(&mut self, allowed: RegSet, span: Span, out: &mut Vec<Inst>) {
        let free = self.free & allowed;
        if free.whole_pairs().lowest().is_some() {
            return;
        }
        let mut partners = (free & allowed.whole_pairs()).iter().map(|number| number ^ 1);
        let (single, number) = partners
            .find_map(|number| Some((self.occupant(number)?, number)))
            .expect("spilling leaves room for a pair");
        self.move_aside(single, allowed - RegSet::from_iter([number ^ 1]), span, out);
    }

    fn color_uses(&mut self, inst: &mut Inst) {
        let limits = self.limits;
        let mut dying = SmallVec::<[Reg; 4]>::new();
        for (reg, flags) in
            inst.regs_mut().filter(|(reg, flags)| flags.reads() && limits.concerns(**reg))
        {
            if let Reg::Virtual(value) = *reg {
                *reg = limits.class(value).reg(self.location(value));
                *flags |= RegFlags::RENAMABLE;
            }
            dying.extend(flags.contains(RegFlags::KILLED).then_some(*reg));
        }
        dying.into_iter().for_each(|reg| self.release_all(reg));
    }

    fn color_defs(&mut self, inst: &mut Inst, at: (BlockId, usize)) {
        let (limits, span) = (self.limits, inst.span);
        let source = inst.operands.get(1).filter(|_| inst.opcode == Opcode::COPY);
        let source = source.and_then(|source| source.reg()?.physical());
        let source = source.filter(|(class, _)| class.bank == limits.bank).map(|(_, first)| first);
        let mut dead = SmallVec::<[Reg; 2]>::new();
        let is_wanted =
            |reg, flags: RegFlags| flags.contains(RegFlags::DEF) && limits.concerns(reg);
        for (reg, flags) in inst.regs_mut().filter(|(reg, flags)| is_wanted(**reg, **flags)) {
            if let Reg::Virtual(value) = *reg {
                self.reserve_tuple(value);
                let destination = self.preferences.destination_of_def.get(&at).copied();
                let hints = [self.homes[value], source, self.preferences.destination[value]];
                let first = destination
                    .filter(|&number| self.free.contains(number))
                    .unwrap_or_else(|| self.choose(value, self.free, hints));
                if self.events.is_on() {
                    self.record_choice(value, span, first, [destination, source]);
                }
                self.occupy(first, value);
                self.note_definition(value, first);
                *reg = limits.class(value).reg(first);
                *flags |= RegFlags::RENAMABLE;
            } else {
                reg.vgprs().for_each(|number| self.free.remove(number));
            }
            dead.extend(flags.contains(RegFlags::DEAD).then_some(*reg));
        }
        dead.into_iter().for_each(|reg| self.release_all(reg));
        if limits.bank == Bank::Vector {
            inst.retie();
        }
    }

    /// Picks one of `available` for `reg`: one that calls leave alone, and among those the first
    /// hint, or else the lowest that no other value is waiting for.
    fn choose<const N: usize>(
        &self,
        reg: VirtReg,
        available: RegSet,
        hints: [Option<u8>; N],
    ) -> u8 {
        let is_pair = self.limits.width(reg) == 2;
        let starts =
            |set: RegSet| if is_pair { set.whole_pairs().iter().step_by(2).collect() } else { set };
        let safe = self.preferences.call_safe.get(&reg).map(|&safe| starts(safe & available));
        let available = starts(available);
        let good = safe.filter(|safe| safe.lowest().is_some()).unwrap_or(available);
        let hinted = hints.into_iter().flatten().find(|&number| good.contains(number));
        let chosen = hinted.or_else(|| (good - self.awaited).lowest()).or_else(|| good.lowest());
        chosen.expect("spilling leaves a register free wherever one is needed")
    }

    /// At the first value of a tuple, gives all of them homes side by side.
    fn reserve_tuple(&mut self, reg: VirtReg) {
        let is_homeless =
            |members: &&SmallVec<_>| members.iter().all(|&member| self.homes[member].is_none());
        let Some(members) = self.preferences.tuples.get(&reg).filter(is_homeless) else { return };
        let open = self.free - self.awaited;
        let fits = |&first: &u8| {
            (0..members.len() as u8)
                .all(|index| first.checked_add(index).is_some_and(|number| open.contains(number)))
        };
        for (&member, number) in
            members.iter().zip(open.iter().find(fits).into_iter().flat_map(|first| first..=u8::MAX))
        {
            self.homes[member] = Some(number);
            self.awaited.insert(number);
        }
    }

    fn note_definition(&mut self, reg: VirtReg, number: u8) {
        self.defs_to_come[reg] -= 1;
        match (self.homes[reg], self.defs_to_come[reg]) {
            (Some(home), 0) => self.awaited.remove(home),
            (None, 1..) => self.awaited.insert(number),
            _ => {}
        }
        self.homes[reg].get_or_insert(number);
    }

    fn record_choice(
        &mut self,
        reg: VirtReg,
        span: Span,
        first: u8,
        [destination, source]: [Option<u8>; 2],
    ) {
        let is_safe = self.preferences.call_safe.get(&reg).is_some_and(|safe| safe.contains(first));
        let motives = [
            (destination, Motive::Destination),
            (self.homes[reg], Motive::Home),
            (source, Motive::Source),
            (self.preferences.destination[reg], Motive::Destination),
            (is_safe.then_some(first), Motive::SurvivesCalls),
        ];
        let motive = motives.into_iter().find(|&(hint, _)| hint == Some(first));
        let choice = Choice {
            reg,
            span,
            register: self.limits.class(reg).reg(first),
            motive: motive.map_or(Motive::Lowest, |(_, motive)| motive),
            neighbours: self.assignment().map(|(other, _)| other).collect(),
        };
        self.events.record(|| Coloring::Choice(choice));
    }

    fn record_edge(&mut self, from: BlockId, join: BlockId, wanted: &Assignment, insts: &[Inst]) {
        self.events.record_all(|| {
            let moved = wanted.iter().filter(|&&(reg, to)| self.locations[reg] != to);
            moved.map(|&(reg, to)| Coloring::MovedOnEdge {
                reg,
                to: self.limits.class(reg).reg(to),
                join,
            })
        });
        self.events.record(|| Coloring::Copies(EdgeCopies { from, insts: insts.to_vec() }));
    }

    fn occupant(&self, number: u8) -> Option<VirtReg> {
        self.occupants[usize::from(number)]
    }

    fn location(&self, reg: VirtReg) -> u8 {
        let first = self.locations[reg];
        assert_eq!(self.occupant(first), Some(reg), "a live value is in a register");
        first
    }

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
