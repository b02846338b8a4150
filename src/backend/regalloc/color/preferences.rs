//! What the colouring should know about a value's future when it picks a register. Ignoring any
//! of it would cost a copy, never correctness.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Limits;
use crate::backend::analysis::accesses::{Access, runs};
use crate::backend::analysis::live_registers::LiveRegisters;
use crate::backend::events::Motive;
use crate::mir::{Bank, BlockId, Function, Inst, Opcode, Operand, Reg, RegFlags, RegSet, VirtReg};
use crate::support::id::SecondaryMap;

#[derive(Default)]
pub(super) struct Preferences {
    /// The registers that survive every call which a value lives through.
    call_safe: FxHashMap<VirtReg, RegSet>,
    /// The argument or result register in which a definition's value ends up before the next call.
    destination_of_def: FxHashMap<(BlockId, usize), u8>,
    /// The same for a value as a whole, whatever comes in between.
    destination: SecondaryMap<VirtReg, Option<u8>>,
    /// The values that one wide load or store could move, if they had consecutive registers.
    tuples: FxHashMap<VirtReg, SmallVec<[VirtReg; 4]>>,
    /// A value that is defined several times should get the same register each time: its *home*.
    /// Until its last definition, others keep out of there if they can.
    homes: SecondaryMap<VirtReg, Option<u8>>,
    defs_to_come: SecondaryMap<VirtReg, u32>,
    awaited: RegSet,
}

/// What the instruction that defines a value suggests for it.
#[derive(Clone, Copy, Default)]
pub(super) struct Hints {
    destination: Option<u8>,
    /// The register that it copies.
    source: Option<u8>,
}

impl Preferences {
    pub fn compute(function: &Function, liveness: &LiveRegisters, limits: &Limits) -> Preferences {
        let (homes, defs_to_come) = (function.register_table(), function.def_counts());
        let mut preferences = Preferences { homes, defs_to_come, ..Preferences::default() };
        let mut last_defs: SecondaryMap<VirtReg, Option<(BlockId, usize)>> =
            function.register_table();
        for (id, block) in &function.blocks {
            for run in runs(&block.insts).filter(|_| limits.bank == Bank::Vector) {
                let members: SmallVec<_> =
                    run.iter().filter_map(|inst| Access::of(inst)?.data.virt_reg()).collect();
                members.iter().for_each(|&member| {
                    _ = preferences.tuples.entry(member).or_insert_with(|| members.clone())
                });
            }
            let mut last_call = None;
            for (position, inst) in block.insts.iter().enumerate() {
                if inst.opcode.is_call() {
                    last_call = Some(position);
                }
                if inst.opcode == Opcode::COPY
                    && let [Operand::Reg(Reg::Vgpr(to), _), Operand::Reg(Reg::Virtual(from), flags)] =
                        inst.operands[..]
                    && flags.contains(RegFlags::KILLED)
                    && limits.concerns(Reg::Vgpr(to))
                {
                    preferences.destination[from] = Some(to);
                    if let Some(def) =
                        last_defs[from].filter(|&(block, def)| block == id && Some(def) > last_call)
                    {
                        preferences.destination_of_def.insert(def, to);
                    }
                }
                limits
                    .values(inst.defs())
                    .for_each(|(reg, _)| last_defs[reg] = Some((id, position)));
            }
            if last_call.is_some() {
                preferences.note_calls(function, id, liveness, limits);
            }
        }
        preferences
    }

    pub fn hints_at(&self, inst: &Inst, at: (BlockId, usize), bank: Bank) -> Hints {
        let source = inst.operands.get(1).filter(|_| inst.opcode == Opcode::COPY);
        let source = source.and_then(|source| source.reg()?.physical());
        let source = source.filter(|(class, _)| class.bank == bank).map(|(_, first)| first);
        Hints { destination: self.destination_of_def.get(&at).copied(), source }
    }

    /// The best of `available`: where the value is about to be needed, or else a register that
    /// calls leave alone. Among those it is one that is hinted, or else one that no other value
    /// waits for.
    pub fn best(&self, reg: VirtReg, width: usize, available: RegSet, hints: Hints) -> RegSet {
        let starts = |set: RegSet| {
            if width == 2 { set.whole_pairs().iter().step_by(2).collect() } else { set }
        };
        let narrowed =
            |set: RegSet, wish| if (set & wish).lowest().is_some() { set & wish } else { set };
        let possible = starts(available);
        let safe =
            self.call_safe.get(&reg).map_or(possible, |&safe| narrowed(possible, starts(safe)));
        let later = [self.homes[reg], hints.source, self.destination[reg]];
        let hinted = (hints.destination.filter(|&number| available.contains(number)))
            .or_else(|| later.into_iter().flatten().find(|&number| safe.contains(number)));
        hinted.map_or_else(
            || narrowed(safe, safe - self.awaited),
            |number| RegSet::from_iter([number]),
        )
    }

    /// Which wish has led to `first`.
    pub fn motive(&self, reg: VirtReg, first: u8, hints: Hints) -> Motive {
        let is_safe = self.call_safe.get(&reg).is_some_and(|safe| safe.contains(first));
        let motives = [
            (hints.destination, Motive::Destination),
            (self.homes[reg], Motive::Home),
            (hints.source, Motive::Source),
            (self.destination[reg], Motive::Destination),
            (is_safe.then_some(first), Motive::SurvivesCalls),
        ];
        motives.into_iter().find(|&(hint, _)| hint == Some(first)).map_or(Motive::Lowest, |it| it.1)
    }

    /// At the first value of a tuple, gives all of them homes side by side.
    pub fn reserve_tuple(&mut self, reg: VirtReg, width: usize, free: RegSet) {
        let is_homeless =
            |members: &&SmallVec<_>| members.iter().all(|&member| self.homes[member].is_none());
        let Some(members) = self.tuples.get(&reg).filter(is_homeless) else { return };
        let open = free - self.awaited;
        let fits = |&first: &u8| {
            usize::from(first) % width == 0
                && (0..(members.len() * width) as u8)
                    .all(|index| first.checked_add(index).is_some_and(|it| open.contains(it)))
        };
        let Some(first) = open.iter().find(fits) else { return };
        for (&member, number) in members.iter().zip((first..=u8::MAX).step_by(width)) {
            self.homes[member] = Some(number);
            self.awaited.insert(number);
        }
    }

    pub fn note_definition(&mut self, reg: VirtReg, number: u8) {
        self.defs_to_come[reg] -= 1;
        match (self.homes[reg], self.defs_to_come[reg]) {
            (Some(home), 0) => self.awaited.remove(home),
            (None, 1..) => self.awaited.insert(number),
            _ => {}
        }
        self.homes[reg].get_or_insert(number);
    }

    fn note_calls(
        &mut self,
        function: &Function,
        block: BlockId,
        liveness: &LiveRegisters,
        limits: &Limits,
    ) {
        let mut live = Vec::new();
        liveness.for_each(liveness.live_in[block], |unit| live.extend(unit.reg().virt_reg()));
        for inst in &function.blocks[block].insts {
            for (killed, _) in
                limits.values(inst.uses()).filter(|(_, flags)| flags.contains(RegFlags::KILLED))
            {
                live.retain(|&reg| reg != killed);
            }
            if let Some(preserved) = limits.preserved_by(inst) {
                for &reg in &live {
                    let safe = self.call_safe.entry(reg).or_insert(preserved);
                    *safe = *safe & preserved;
                }
            }
            live.extend(
                limits
                    .values(inst.defs())
                    .filter(|(_, flags)| !flags.contains(RegFlags::DEAD))
                    .map(|(reg, _)| reg),
            );
        }
    }
}
