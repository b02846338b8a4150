//! The wave's registers.
//!
//! Scalar registers, vector registers and the program's constants share one array of words. A
//! vector register is a *row* of it, with a word for each lane. So lane 0 reads any operand with a
//! single indexed load, and the whole wave reads a row with the host's vector instructions.

/// A register's number. Scalar registers have the hardware's.
pub(super) type Reg = u32;

pub(super) const LANES: usize = 32;
pub(super) const ALL_LANES: u32 = u32::MAX;

pub(super) const SGPR_COUNT: Reg = 106;
pub(super) const VCC: Reg = 106;
/// Always reads as zero.
pub(super) const NULL: Reg = 124;
pub(super) const M0: Reg = 125;
pub(super) const EXEC: Reg = 126;
/// Takes what is written to `null`, one register or two.
pub(super) const SINK: Reg = 128;
/// A pair that holds the flat address at which the lane's scratch appears.
pub(super) const PRIVATE_BASE: Reg = 236;
pub(super) const SCRATCH_APERTURE: u32 = 0x2000_0000;
/// Holds 0 or 1.
pub(super) const SCC: Reg = 253;
pub(super) const V0: Reg = 256;
pub(super) const VGPR_COUNT: Reg = 256;
/// The places of two rows that are no registers: all zeros, and a source fetched from other lanes.
pub(super) const ZERO_ROW: u32 = V0 + VGPR_COUNT * LANES as u32;
pub(super) const SHUFFLED_ROW: u32 = ZERO_ROW + LANES as u32;
pub(super) const FIRST_CONSTANT: Reg = SHUFFLED_ROW + LANES as Reg;

/// What a register holds before it is set, and after a call has overwritten it.
pub(super) const GARBAGE: u32 = 0xbad0_beef;

pub(super) type Row = [u32; LANES];

/// The start of the array. It is so long that a 16-bit index, plus a few rows, needs no check.
pub(super) type NearWords = [u32; (1 << 16) + 1024];

/// In bytes: a row then lies in the fewest of the host's cache lines.
const ALIGNMENT: usize = 64;

pub(super) const fn is_vgpr(reg: Reg) -> bool {
    V0 <= reg && reg < V0 + VGPR_COUNT
}

/// The index of the register's word, for a vector register in lane 0.
#[inline(always)]
pub(super) const fn place_of(reg: Reg) -> u32 {
    if is_vgpr(reg) { V0 + (reg - V0) * LANES as u32 } else { reg }
}

pub(super) struct Registers {
    words: Vec<u32>,
    /// The words before this one only serve to align the rest.
    start: usize,
}

impl Registers {
    pub fn new(constants: &[u32]) -> Registers {
        let used = FIRST_CONSTANT as usize + constants.len();
        let words = vec![0; used.max(size_of::<NearWords>() / 4) + ALIGNMENT / 4];
        let start = words.as_ptr().addr().wrapping_neg() % ALIGNMENT / 4;
        let mut registers = Registers { words, start };
        let (own, rest) =
            registers.words[start..start + used].split_at_mut(FIRST_CONSTANT as usize);
        own[..ZERO_ROW as usize].fill(GARBAGE);
        rest.copy_from_slice(constants);
        // A kernel starts with its work-item's id in v0.
        for (reg, value) in [(NULL, 0), (EXEC, 1), (SCC, 0), (V0, 0)] {
            registers.set(0, reg, value);
        }
        registers.set_scalar_pair(PRIVATE_BASE, u64::from(SCRATCH_APERTURE) << 32);
        registers
    }

    #[inline(always)]
    pub fn near(&mut self) -> &mut NearWords {
        self.words[self.start..].first_chunk_mut().expect("the array is made that long")
    }

    #[inline(always)]
    fn index(&self, lane: usize, reg: Reg) -> usize {
        self.start + place_of(reg) as usize + if is_vgpr(reg) { lane } else { 0 }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, reg: Reg) -> u32 {
        self.words[self.index(lane, reg)]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, reg: Reg, value: u32) {
        let index = self.index(lane, reg);
        self.words[index] = value;
    }

    pub fn set_all_lanes(&mut self, vgpr: Reg, value: u32) {
        let index = self.index(0, vgpr);
        self.words[index..index + LANES].fill(value);
    }

    #[inline(always)]
    pub fn pair(&self, lane: usize, first: Reg) -> u64 {
        u64::from(self.get(lane, first)) | u64::from(self.get(lane, first + 1)) << 32
    }

    pub fn set_scalar_pair(&mut self, first: Reg, value: u64) {
        self.set(0, first, value as u32);
        self.set(0, first + 1, (value >> 32) as u32);
    }

    #[inline(always)]
    pub fn exec(&self) -> u32 {
        self.get(0, EXEC)
    }
}

/// The lanes whose bits are set in `exec`.
#[inline(always)]
pub(super) fn active_lanes(mut exec: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (exec != 0).then_some(exec.trailing_zeros() as usize % LANES)?;
        exec &= exec - 1;
        Some(lane)
    })
}
