//! What the colouring should know about a value's future when it picks a register. Ignoring any
//! of it would cost a copy, never correctness.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Limits;
use crate::backend::analysis::accesses::{Access, runs};
use crate::backend::analysis::live_registers::LiveRegisters;
use crate::mir::{Bank, BlockId, Function, Opcode, Operand, Reg, RegFlags, RegSet, VirtReg};
use crate::support::id::SecondaryMap;

#[derive(Default)]
pub(super) struct Preferences {
    /// The registers that survive every call which a value lives through.
    pub call_safe: FxHashMap<VirtReg, RegSet>,
    /// The argument or result register in which a definition's value ends up before the next call.
    pub destination_of_def: FxHashMap<(BlockId, usize), u8>,
    /// The same for a value as a whole, whatever comes in between.
    pub destination: SecondaryMap<VirtReg, Option<u8>>,
    /// The values that one wide load or store could move, if they had consecutive registers.
    pub tuples: FxHashMap<VirtReg, SmallVec<[VirtReg; 4]>>,
}

impl Preferences {
    pub fn compute(function: &Function, liveness: &LiveRegisters, limits: &Limits) -> Preferences {
        let mut preferences = Preferences::default();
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
