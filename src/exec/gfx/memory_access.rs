//! Loads and stores, and the two rules about them that the simulator enforces: a load's result
//! must be waited for, and a last-use load gives its scratch words up.

use super::isa::{Inst, Op};
use super::machine::{Machine, Stop, fault};
use super::memory::Cell;
use super::registers::{NULL, Reg, SCRATCH_APERTURE, V0, active_lanes, is_vgpr};
use crate::exec::scratch_cache::Access;

/// The loads that have been issued and not yet waited for. They are numbered from 1.
pub(super) struct PendingLoads {
    issued: u64,
    finished: u64,
    /// For each VGPR, the number and the instruction of the last load into it.
    latest: [(u64, usize); 256],
}

impl Default for PendingLoads {
    fn default() -> Self {
        PendingLoads { issued: 0, finished: 0, latest: [(0, 0); 256] }
    }
}

impl PendingLoads {
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.finished != self.issued
    }

    /// Lets the oldest loads finish until at most `count` are left.
    #[inline(always)]
    pub fn wait(&mut self, count: u64) {
        self.finished = self.finished.max(self.issued.saturating_sub(count));
    }

    /// Counts `inst` if it is a load.
    pub fn note(&mut self, inst: &Inst, pc: usize) {
        if matches!(inst.op, Op::GlobalLoad | Op::ScratchLoad) {
            self.issued += 1;
            (inst.dst..inst.dst + Reg::from(inst.width))
                .for_each(|reg| self.latest[(reg - V0) as usize] = (self.issued, pc));
        }
    }

    /// A register of `inst` that a load has yet to write, and that load.
    pub fn missing_for(&self, inst: &Inst) -> Option<(Reg, usize)> {
        let [first, second, third] = inst.src;
        let has_wide_address = matches!(inst.op, Op::GlobalLoad | Op::GlobalStore) && third == NULL;
        let data = if is_vgpr(inst.dst) { inst.dst } else { second };
        let regs = [inst.dst, first, second, third]
            .into_iter()
            .chain(has_wide_address.then_some(first + 1));
        regs.chain(data + 1..data + Reg::from(inst.width)).find_map(|reg| {
            let &(number, pc) = self.latest.get(reg.wrapping_sub(V0) as usize)?;
            (number > self.finished).then_some((reg, pc))
        })
    }
}

impl Machine<'_> {
    pub fn check_pending_loads(&self, inst: &Inst) -> Result<(), Stop> {
        self.loads.missing_for(inst).map_or(Ok(()), |(reg, load)| Err(self.missing_wait(reg, load)))
    }

    #[cold]
    fn missing_wait(&self, reg: Reg, load: usize) -> Stop {
        let (load, line) = self.instruction(load);
        fault(format!(
            "v{} is used before an `s_wait_loadcnt` for its load, `{load}` on line {line}",
            reg - V0
        ))
    }

    pub fn access_memory(&mut self, inst: &Inst) -> Result<(), Stop> {
        let mut given_up = std::collections::BTreeSet::new();
        for lane in active_lanes(self.regs.exec()) {
            // A load may overwrite its own address.
            let (inst, address) = resolve_flat(inst, self.address(inst, lane));
            if inst.is_last_use {
                given_up.extend((0..inst.width).map(|word| address + 4 * i64::from(word)));
            }
            if inst.width == 0 {
                self.store_byte(&inst, lane, address)?;
            }
            (0..inst.width.into())
                .try_for_each(|word| self.access_word(&inst, lane, address, word))?;
        }
        // A last use gives the word up in the lanes that are off too.
        for address in given_up {
            for lane in 0..super::registers::LANES {
                if let Some(cell) = self.scratch.cell(lane, address) {
                    cell.discarded_by = Some(self.pc as u32);
                }
            }
        }
        self.loads.note(inst, self.pc);
        Ok(())
    }

    /// Its wait is not enforced.
    pub fn load_scalars(&mut self, inst: &Inst) -> Result<(), Stop> {
        let base =
            self.regs.pair(0, inst.src[2]).wrapping_add(self.regs.get(0, inst.src[0]).into());
        for word in 0..Reg::from(inst.width) {
            let address = base.wrapping_add_signed(i64::from(inst.imm) + 4 * i64::from(word));
            let value = self.memory.load(address).ok_or_else(|| self.bad_address(address))?;
            self.regs.set(0, inst.dst + word, value);
        }
        Ok(())
    }

    fn store_byte(&mut self, inst: &Inst, lane: usize, address: i64) -> Result<(), Stop> {
        let (word, shift, byte) =
            (address & !3, 8 * (address & 3), self.regs.get(lane, inst.src[1]) & 0xff);
        let merged = |old: u32| old & !(0xff << shift) | byte << shift;
        if inst.op == Op::GlobalStore {
            let old = self.memory.load(word as u64).unwrap_or(0);
            return self
                .memory
                .store(word as u64, merged(old))?
                .ok_or_else(|| self.bad_address(word as u64));
        }
        let Some(cell) = self.scratch.cell(lane, word) else {
            return Err(self.bad_scratch_address(word));
        };
        *cell = Cell { value: merged(cell.value), discarded_by: None };
        self.tell_cache(lane, word, Access::Store);
        Ok(())
    }

    fn address(&self, inst: &Inst, lane: usize) -> i64 {
        let [vector, _, scalar] = inst.src;
        let base = match inst.op {
            Op::ScratchLoad | Op::ScratchStore => {
                i64::from(self.regs.get(lane, vector) as i32)
                    + i64::from(self.regs.get(0, scalar) as i32)
            }
            _ if scalar == NULL => self.regs.pair(lane, vector) as i64,
            _ => self.regs.pair(0, scalar).wrapping_add(self.regs.get(lane, vector).into()) as i64,
        };
        base.wrapping_add(inst.imm.into())
    }

    fn access_word(
        &mut self,
        inst: &Inst,
        lane: usize,
        address: i64,
        word: Reg,
    ) -> Result<(), Stop> {
        let address = address.wrapping_add(4 * i64::from(word));
        let loaded = match inst.op {
            Op::GlobalLoad => {
                self.memory.load(address as u64).ok_or_else(|| self.bad_address(address as u64))?
            }
            Op::GlobalStore => {
                let stored =
                    self.memory.store(address as u64, self.regs.get(lane, inst.src[1] + word))?;
                return stored.ok_or_else(|| self.bad_address(address as u64));
            }
            _ => {
                let Some(cell) = self.scratch.cell(lane, address) else {
                    return Err(self.bad_scratch_address(address));
                };
                if inst.op == Op::ScratchStore {
                    *cell =
                        Cell { value: self.regs.get(lane, inst.src[1] + word), discarded_by: None };
                    self.tell_cache(lane, address, Access::Store);
                    return Ok(());
                }
                if let Some(load) = cell.discarded_by {
                    return Err(self.read_after_last_use(address, load as usize));
                }
                cell.discarded_by = inst.is_last_use.then_some(self.pc as u32);
                let value = cell.value;
                let access = if inst.is_last_use { Access::LastUse } else { Access::Load };
                self.tell_cache(lane, address, access);
                value
            }
        };
        self.regs.set(lane, inst.dst + word, loaded);
        Ok(())
    }

    fn tell_cache(&mut self, lane: usize, address: i64, access: Access) {
        if let Some(cache) = &mut self.scratch.cache {
            cache.access(lane, address, access);
        }
    }

    #[cold]
    fn read_after_last_use(&self, address: i64, load: usize) -> Stop {
        let (load, line) = self.instruction(load);
        fault(format!(
            "scratch address {address} is read after its last-use load, `{load}` on line {line}"
        ))
    }

    #[cold]
    fn bad_scratch_address(&self, address: i64) -> Stop {
        fault(if address < self.scratch.size.into() {
            format!("bad address: scratch address {address} is negative or not a multiple of 4")
        } else {
            format!(
                "out of stack: all {} bytes of scratch are in use; is the recursion too deep?",
                self.scratch.size
            )
        })
    }

    #[cold]
    fn bad_address(&self, address: u64) -> Stop {
        // With the stack of arrays nearly full, that is the likelier story than a wild index.
        match self.check_array_stack(|stack| stack.end - (stack.end - stack.start) / 8) {
            Err(out_of_stack) => out_of_stack,
            Ok(()) => fault(format!("bad address: {address:#x} {}", self.memory.explain(address))),
        }
    }
}

/// The address in scratch that a flat address stands for, if it does.
pub(super) fn in_scratch(address: u64) -> Option<i64> {
    (address >> 32 == u64::from(SCRATCH_APERTURE)).then_some((address as u32).into())
}

fn resolve_flat(inst: &Inst, address: i64) -> (Inst, i64) {
    match (inst.op, in_scratch(address as u64)) {
        (Op::GlobalLoad, Some(address)) => (Inst { op: Op::ScratchLoad, ..*inst }, address),
        (Op::GlobalStore, Some(address)) => (Inst { op: Op::ScratchStore, ..*inst }, address),
        _ => (*inst, address),
    }
}
