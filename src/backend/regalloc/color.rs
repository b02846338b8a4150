//! Colouring: gives each value in a register a particular one.
//!
//! Spilling has left at most K values live at any point, so a walk down the layout that takes a
//! free register at each definition always finds one. A value need not keep its register: it is
//! moved when an argument needs its place or a call would overwrite it, and where two paths meet
//! with different assignments, copies on the edge reconcile them. Preferences make such moves
//! rare (Braun, Mallon and Hack, "Preference-Guided Register Assignment", CC 2010).

use smallvec::SmallVec;

use super::preferences::Preferences;
use super::shuffle::{copy, shuffle};
use super::{Limits, incoming_arguments, vgprs};
use crate::analysis::cfg::Cfg;
use crate::backend::analysis::live_registers::LiveRegisters;
use crate::mir::{BlockId, Function, Inst, Opcode, Reg, RegFlags, VgprSet, VirtReg};
use crate::support::id::SecondaryMap;
use crate::support::source::Span;

/// Which value is in which register.
type Assignment = Vec<(VirtReg, u8)>;

/// The `killed` and `dead` flags must be up to date.
pub(super) fn assign_registers(
    function: &mut Function,
    cfg: &Cfg,
    liveness: &LiveRegisters,
    limits: &Limits,
) {
    let mut colorer = Colorer::new(function, liveness, limits);
    let mut entries: SecondaryMap<BlockId, Assignment> = SecondaryMap::new();
    let mut exits: SecondaryMap<BlockId, Assignment> = SecondaryMap::new();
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
        colorer.free = colorer.free - incoming_arguments(liveness, block);
        colorer.walk(function, block);
        exits[block] = colorer.assignment().collect();
    }

    for (join, predecessors) in &cfg.predecessors {
        for &predecessor in predecessors.iter().skip(1) {
            colorer.start(&exits[predecessor]);
            let copies: Vec<(u8, u8)> =
                entries[join].iter().map(|&(reg, to)| (to, colorer.vgpr_of(reg))).collect();
            let block = &mut function.blocks[predecessor];
            let span = block.end_span();
            block.insert_before_terminators(shuffle(&copies, limits.registers, span));
        }
    }
}

struct Colorer<'a> {
    limits: &'a Limits,
    preferences: Preferences,
    free: VgprSet,
    /// A register that is neither free nor has an occupant holds an argument or a result.
    occupants: [Option<VirtReg>; 256],
    /// Valid for the values that are in registers now.
    locations: SecondaryMap<VirtReg, u8>,
    /// A value that is defined several times should get the same register each time: its *home*.
    /// Until its last definition, others keep out of there if they can.
    homes: SecondaryMap<VirtReg, Option<u8>>,
    defs_to_come: SecondaryMap<VirtReg, u32>,
    awaited: VgprSet,
}

impl<'a> Colorer<'a> {
    fn new(function: &Function, liveness: &LiveRegisters, limits: &'a Limits) -> Self {
        Colorer {
            limits,
            preferences: Preferences::compute(function, liveness, limits),
            free: limits.registers,
            occupants: [None; 256],
            locations: SecondaryMap::new(),
            homes: SecondaryMap::new(),
            defs_to_come: function.def_counts(),
            awaited: VgprSet::default(),
        }
    }

    fn start(&mut self, assignment: &Assignment) {
        (self.limits.registers - self.free).iter().for_each(|vgpr| self.release(vgpr));
        assignment.iter().for_each(|&(reg, vgpr)| self.occupy(vgpr, reg));
    }

    fn assignment(&self) -> impl Iterator<Item = (VirtReg, u8)> {
        let taken = self.limits.registers - self.free;
        taken.iter().filter_map(|vgpr| Some((self.occupants[usize::from(vgpr)]?, vgpr)))
    }

    fn walk(&mut self, function: &mut Function, block: BlockId) {
        let mut position = 0;
        function.blocks[block].rewrite(|mut inst, out| {
            if let (Some(mask), Some(preserved)) =
                (inst.reg_mask(), self.limits.preserved_by(&inst))
            {
                self.clear_way_for_call(preserved, inst.span, out);
                // The mask now says which registers the code relies on.
                function.masks[mask] =
                    function.masks[mask] | self.assignment().map(|(_, vgpr)| vgpr).collect();
            }
            self.clear_way_for_argument(&inst, out);
            self.color_uses(&mut inst);
            self.color_defs(&mut inst, (block, position));
            position += 1;
            if inst.opcode != Opcode::COPY || inst.operands[0].reg() != inst.operands[1].reg() {
                out.push(inst);
            }
        });
    }

    fn clear_way_for_call(&mut self, preserved: VgprSet, span: Span, out: &mut Vec<Inst>) {
        for vgpr in (self.limits.registers - self.free - preserved).iter() {
            self.move_aside(vgpr, preserved, span, out);
        }
    }

    fn clear_way_for_argument(&mut self, inst: &Inst, out: &mut Vec<Inst>) {
        for vgpr in vgprs(inst.defs()) {
            let dies_here = |reg| {
                inst.virt_uses()
                    .any(|(used, flags)| used == reg && flags.contains(RegFlags::KILLED))
            };
            if !self.occupants[usize::from(vgpr)].is_some_and(dies_here) {
                self.move_aside(vgpr, self.limits.registers, inst.span, out);
            }
        }
    }

    /// Moves the value in `vgpr`, if there is one, to a free register among `allowed`.
    fn move_aside(&mut self, vgpr: u8, allowed: VgprSet, span: Span, out: &mut Vec<Inst>) {
        if let Some(reg) = self.occupants[usize::from(vgpr)] {
            let to = self.choose(
                reg,
                self.free & allowed,
                [self.homes[reg], self.preferences.destination[reg]],
            );
            out.push(copy(to, vgpr, span));
            self.release(vgpr);
            self.occupy(to, reg);
        }
    }

    fn color_uses(&mut self, inst: &mut Inst) {
        for (reg, flags) in inst.regs_mut().filter(|(_, flags)| !flags.contains(RegFlags::DEF)) {
            if let Reg::Virtual(value) = *reg {
                *reg = Reg::Vgpr(self.vgpr_of(value));
                *flags |= RegFlags::RENAMABLE;
            }
        }
        vgprs(inst.uses().filter(|(_, flags)| flags.contains(RegFlags::KILLED)))
            .for_each(|vgpr| self.release(vgpr));
    }

    fn color_defs(&mut self, inst: &mut Inst, at: (BlockId, usize)) {
        let source = vgprs(inst.uses()).next().filter(|_| inst.opcode == Opcode::COPY);
        for (reg, flags) in inst.regs_mut().filter(|(_, flags)| flags.contains(RegFlags::DEF)) {
            match *reg {
                Reg::Vgpr(vgpr) => self.free.remove(vgpr),
                Reg::Virtual(value) => {
                    self.reserve_tuple(value);
                    let destination = self.preferences.destination_of_def.get(&at).copied();
                    let hints = [self.homes[value], source, self.preferences.destination[value]];
                    let vgpr = destination
                        .filter(|&vgpr| self.free.contains(vgpr))
                        .unwrap_or_else(|| self.choose(value, self.free, hints));
                    self.occupy(vgpr, value);
                    self.note_definition(value, vgpr);
                    *reg = Reg::Vgpr(vgpr);
                    *flags |= RegFlags::RENAMABLE;
                }
                _ => {}
            }
        }
        vgprs(inst.defs().filter(|(_, flags)| flags.contains(RegFlags::DEAD)))
            .for_each(|vgpr| self.release(vgpr));
    }

    /// Picks one of `available` for `reg`: one that calls leave alone, and among those the first
    /// hint, or else the lowest that no other value is waiting for.
    fn choose<const N: usize>(
        &self,
        reg: VirtReg,
        available: VgprSet,
        hints: [Option<u8>; N],
    ) -> u8 {
        let safe = self.preferences.call_safe.get(&reg).map(|&safe| safe & available);
        let good = safe.filter(|safe| safe.lowest().is_some()).unwrap_or(available);
        let hinted = hints.into_iter().flatten().find(|&vgpr| good.contains(vgpr));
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
                .all(|index| first.checked_add(index).is_some_and(|vgpr| open.contains(vgpr)))
        };
        for (&member, vgpr) in
            members.iter().zip(open.iter().find(fits).into_iter().flat_map(|first| first..=u8::MAX))
        {
            self.homes[member] = Some(vgpr);
            self.awaited.insert(vgpr);
        }
    }

    fn note_definition(&mut self, reg: VirtReg, vgpr: u8) {
        self.defs_to_come[reg] -= 1;
        match (self.homes[reg], self.defs_to_come[reg]) {
            (Some(home), 0) => self.awaited.remove(home),
            (None, 1..) => self.awaited.insert(vgpr),
            _ => {}
        }
        self.homes[reg].get_or_insert(vgpr);
    }

    fn vgpr_of(&self, reg: VirtReg) -> u8 {
        let vgpr = self.locations[reg];
        assert_eq!(self.occupants[usize::from(vgpr)], Some(reg), "a live value is in a register");
        vgpr
    }

    fn occupy(&mut self, vgpr: u8, reg: VirtReg) {
        self.free.remove(vgpr);
        self.occupants[usize::from(vgpr)] = Some(reg);
        self.locations[reg] = vgpr;
    }

    fn release(&mut self, vgpr: u8) {
        self.free.insert(vgpr);
        self.occupants[usize::from(vgpr)] = None;
    }
}
