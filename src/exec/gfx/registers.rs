//! The wave's registers.
//!
//! Scalar registers, lane 0 of the vector registers and the program's constants share one array.
//! With one lane active, reading any operand is then a single indexed load.

/// An index into that array. Scalar registers have their hardware numbers.
pub(super) type Reg = u32;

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
pub(super) const V0: Reg = 256;
pub(super) const FIRST_CONSTANT: Reg = 512;

/// The array is at least this long, so that a 16-bit index needs no check.
pub(super) const NEAR_REGISTERS: usize = 1 << 16;

pub(super) const LANES: usize = 32;

/// What a register holds before it is set, and after a call has overwritten it.
pub(super) const GARBAGE: u32 = 0xbad0_beef;

pub(super) fn is_vgpr(reg: Reg) -> bool {
    (V0..FIRST_CONSTANT).contains(&reg)
}

pub(super) struct Registers {
    shared: Vec<u32>,
    other_lanes: Vec<[u32; 256]>,
    pub scc: bool,
}

impl Registers {
    pub fn new(constants: &[u32]) -> Registers {
        let mut shared = vec![0; NEAR_REGISTERS.max(FIRST_CONSTANT as usize + constants.len())];
        shared[..FIRST_CONSTANT as usize].fill(GARBAGE);
        shared[NULL as usize] = 0;
        shared[EXEC as usize] = 1;
        shared[PRIVATE_BASE as usize..][..2].copy_from_slice(&[0, SCRATCH_APERTURE]);
        // A kernel starts with its work-item's id here.
        shared[V0 as usize] = 0;
        shared[FIRST_CONSTANT as usize..][..constants.len()].copy_from_slice(constants);
        Registers { shared, other_lanes: vec![[GARBAGE; 256]; LANES - 1], scc: false }
    }

    #[inline(always)]
    pub fn near(&mut self) -> &mut [u32; NEAR_REGISTERS] {
        self.shared.first_chunk_mut().expect("the array is made that long")
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, reg: Reg) -> u32 {
        if lane > 0 && is_vgpr(reg) {
            self.other_lanes[lane - 1][(reg - V0) as usize]
        } else {
            self.shared[reg as usize]
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, reg: Reg, value: u32) {
        if lane > 0 && is_vgpr(reg) {
            self.other_lanes[lane - 1][(reg - V0) as usize] = value;
        } else {
            self.shared[reg as usize] = value;
        }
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
        self.shared[EXEC as usize]
    }
}

/// The lanes whose bits are set in `exec`.
pub(super) fn active_lanes(exec: u32) -> impl Iterator<Item = usize> {
    (0..LANES - exec.leading_zeros() as usize).filter(move |lane| exec >> lane & 1 == 1)
}
