//! Fetching an operand from another lane: DPP ("data-parallel primitives") and `v_permlane16`.
//!
//! The wave has two *rows* of 16 lanes, and a row has four *banks* of 4. Only `v_permlanex16_b32`
//! reaches from one row into the other.

use super::registers::LANES;

pub(super) const ROW: usize = 16;

pub(super) struct Shuffle {
    /// For each lane, the one that it reads, unless that would be outside its row.
    pub from: [Option<u8>; LANES],
    /// The lanes that `row_mask` and `bank_mask` let write.
    pub writers: u32,
    /// `fi`: a lane that is off can be read too.
    pub fetches_inactive: bool,
    /// `bound_ctrl`: a lane with nothing to read takes 0. Otherwise it keeps its old result.
    pub fills_with_zero: bool,
}

impl Shuffle {
    /// `choices` has four bits for each lane of a row, and `op_sel` has `fi` and `bound_ctrl`.
    pub fn of_permlane(choices: u64, crosses: bool, op_sel: i32) -> Shuffle {
        let from = std::array::from_fn(|lane| {
            let row = (lane / ROW) ^ usize::from(crosses);
            Some((row * ROW) as u8 + (choices >> (4 * (lane % ROW)) & 15) as u8)
        });
        Shuffle {
            from,
            writers: u32::MAX,
            fetches_inactive: op_sel & 1 != 0,
            fills_with_zero: op_sel & 2 != 0,
        }
    }

    /// What each lane fetches of `values`, and the lanes that go on to compute with it.
    pub fn apply(&self, values: &[u32; LANES], exec: u32) -> ([u32; LANES], u32) {
        let readable = if self.fetches_inactive { u32::MAX } else { exec };
        let (mut fetched, mut served) = ([0; LANES], 0);
        for (lane, from) in self.from.iter().enumerate() {
            if let Some(from) = from.filter(|from| readable >> from & 1 == 1) {
                fetched[lane] = values[usize::from(from) % LANES];
                served |= 1 << lane;
            }
        }
        (fetched, exec & self.writers & if self.fills_with_zero { u32::MAX } else { served })
    }
}
