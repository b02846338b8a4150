//! Loads and stores, and the two rules about them that the simulator enforces: a load's result
//! must be waited for, and a last-use load gives its scratch words up.

use smallvec::SmallVec;

use super::isa::{Inst, Op};
use super::machine::{Machine, Stop, fault};
use super::registers::{NULL, Reg, SCRATCH_APERTURE, V0, active_lanes};
use super::vector::field;
use crate::exec::fault::Cause;
use crate::exec::scratch_cache::{Access, LINE_BYTES};

impl Machine<'_> {
    pub fn check_pending_loads(&self, inst: &Inst) -> Result<(), Stop> {
        self.loads.missing_for(inst).map_or(Ok(()), |(reg, load)| Err(self.missing_wait(reg, load)))
    }

    #[cold]
    fn missing_wait(&self, reg: Reg, load: usize) -> Stop {
        let (load, line) = self.program.instruction(load);
        fault(format!(
            "v{} is used before an `s_wait_loadcnt` for its load, `{load}` on line {line}",
            reg - V0
        ))
    }

    pub fn access_memory(&mut self, inst: &Inst) -> Result<(), Stop> {
        let mut given_up: SmallVec<[usize; 4]> = SmallVec::new();
        for lane in active_lanes(self.regs.exec()) {
            // A load may overwrite its own address.
            let (op, address) = self.address(inst, lane);
            if inst.narrow != 0 || address % 4 != 0 {
                self.access_bytes(op, inst, lane, address)?;
                continue;
            }
            for word in 0..Reg::from(inst.width) {
                let address = address.wrapping_add(4 * i64::from(word));
                if matches!(op, Op::GlobalStore | Op::ScratchStore) {
                    self.store(op, lane, address, self.regs.get(lane, inst.src[1] + word))?;
                    continue;
                }
                let value = match op {
                    Op::GlobalLoad => self.load_global(address as u64)?,
                    _ => self.load_scratch(lane, address, inst.is_last_use)?,
                };
                self.regs.set(lane, inst.dst + word, value);
                given_up.extend(inst.is_last_use.then_some(address as usize / 4));
            }
        }
        given_up.into_iter().for_each(|word| self.scratch.cells[word].give_up(self.pc as u32));
        self.loads.note(inst, self.pc);
        Ok(())
    }

    /// How many cache lines `inst` is about to touch. In scratch, each word has a line, which
    /// holds it for all lanes.
    pub fn lines_touched(&self, inst: &Inst) -> u64 {
        if !inst.op.accesses_memory_in_lanes() {
            return 0;
        }
        let mut lines: SmallVec<[u64; 32]> = SmallVec::new();
        for (op, address) in active_lanes(self.regs.exec()).map(|lane| self.address(inst, lane)) {
            let line_bytes =
                if matches!(op, Op::ScratchLoad | Op::ScratchStore) { 4 } else { LINE_BYTES };
            let words = 0..u64::from(inst.width);
            lines.extend(words.map(|word| (address as u64).wrapping_add(4 * word) / line_bytes));
        }
        lines.sort_unstable();
        lines.dedup();
        lines.len() as u64
    }

    /// Its wait is not enforced.
    pub fn load_scalars(&mut self, inst: &Inst) -> Result<(), Stop> {
        let base =
            self.regs.pair(0, inst.src[2]).wrapping_add(self.regs.get(0, inst.src[0]).into());
        for word in 0..Reg::from(inst.width) {
            let address = base.wrapping_add_signed(i64::from(inst.imm) + 4 * i64::from(word));
            let loaded = match inst.narrow {
                0 => self.load_global(address)?,
                size => {
                    let (aligned, start) = (self.load_global(address & !3)?, address as u32 % 4);
                    field(aligned, 8 * start, 8 * u32::from(size.unsigned_abs()), size < 0)
                }
            };
            self.regs.set(0, inst.dst + word, loaded);
        }
        Ok(())
    }

    /// The lane's address, and the kind of access that it makes: a flat address may be in scratch.
    pub fn address(&self, inst: &Inst, lane: usize) -> (Op, i64) {
        let [vector, _, scalar] = inst.src;
        let base = match inst.op {
            Op::ScratchLoad | Op::ScratchStore => {
                i64::from(self.regs.get(lane, vector) as i32)
                    + i64::from(self.regs.get(0, scalar) as i32)
            }
            _ if scalar == NULL => self.regs.pair(lane, vector) as i64,
            _ => self.regs.pair(0, scalar).wrapping_add(self.regs.get(lane, vector).into()) as i64,
        };
        let address = base.wrapping_add(inst.imm.into());
        match (inst.op, in_scratch(address as u64)) {
            (Op::GlobalLoad, Some(address)) => (Op::ScratchLoad, address),
            (Op::GlobalStore, Some(address)) => (Op::ScratchStore, address),
            _ => (inst.op, address),
        }
    }

    fn load_global(&self, address: u64) -> Result<u32, Stop> {
        self.memory
            .load(address)
            .or_else(|| self.bus?.load(address))
            .ok_or_else(|| self.bad_address(address))
    }

    fn load_scratch(&mut self, lane: usize, address: i64, is_last_use: bool) -> Result<u32, Stop> {
        let word = self.reach(address, if is_last_use { Access::LastUse } else { Access::Load })?;
        match self.scratch.lost_to(lane, word) {
            Some(load) => Err(self.read_after_last_use(lane, address, load)),
            None => Ok(self.scratch.get(lane, word)),
        }
    }

    fn store(&mut self, op: Op, lane: usize, address: i64, value: u32) -> Result<(), Stop> {
        if op == Op::GlobalStore {
            let stored = self.memory.store(address as u64, value)?;
            let stored = stored.or_else(|| self.bus?.store(address as u64, value));
            return stored.ok_or_else(|| self.bad_address(address as u64));
        }
        self.reach(address, Access::Store).map(|word| self.scratch.set(lane, word, value))
    }

    /// For less than a word, or for words at any address.
    fn access_bytes(&mut self, op: Op, inst: &Inst, lane: usize, start: i64) -> Result<(), Stop> {
        let size = if inst.narrow == 0 { 4 } else { u32::from(inst.narrow.unsigned_abs()) };
        for word in 0..Reg::from(inst.width) {
            let mut loaded = 0;
            for index in 0..size {
                let address = start.wrapping_add((4 * word + index).into());
                let (aligned, shift) = (address & !3, 8 * (address & 3));
                let old = match op {
                    Op::GlobalLoad | Op::GlobalStore => self.load_global(aligned as u64)?,
                    Op::ScratchLoad => self.load_scratch(lane, aligned, false)?,
                    _ => self.scratch.reach(aligned).map_or(0, |word| self.scratch.get(lane, word)),
                };
                loaded |= (old >> shift & 0xff) << (8 * index);
                if matches!(op, Op::GlobalStore | Op::ScratchStore) {
                    let data = self.regs.get(lane, inst.src[1] + word) >> inst.half.unwrap_or(0);
                    let byte = data >> (8 * index) & 0xff;
                    self.store(op, lane, aligned, old & !(0xff << shift) | byte << shift)?;
                }
            }
            if matches!(op, Op::GlobalLoad | Op::ScratchLoad) {
                let spare = if inst.narrow < 0 { 32 - 8 * size } else { 0 };
                let (value, to) = (((loaded << spare) as i32 >> spare) as u32, inst.dst + word);
                let merged = |start: u8| {
                    self.regs.get(lane, to) & !(0xffff_u32 << start) | (value & 0xffff) << start
                };
                self.regs.set(lane, to, inst.half.map_or(value, merged));
            }
        }
        Ok(())
    }

    /// The word of scratch at `address`. The model of the cache learns of the access.
    fn reach(&mut self, address: i64, access: Access) -> Result<usize, Stop> {
        let word = self.scratch.reach(address).ok_or_else(|| self.bad_scratch_address(address))?;
        if let Some(cache) = &mut self.cache {
            cache.access(address, access);
        }
        Ok(word)
    }

    #[cold]
    fn read_after_last_use(&self, lane: usize, address: i64, load: usize) -> Stop {
        let (load, line) = self.program.instruction(load);
        let reader = if lane == 0 { String::new() } else { format!(" in lane {lane}") };
        fault(format!(
            "scratch address {address}{reader} is read after its last-use load, `{load}` on line {line}"
        ))
    }

    #[cold]
    fn bad_scratch_address(&self, address: i64) -> Stop {
        if address >= self.scratch.size.into() {
            return Cause::out_of_stack(self.scratch.size.into(), "of scratch").into();
        }
        fault(format!("bad address: scratch address {address} is negative"))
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
