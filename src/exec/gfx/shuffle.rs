//! Fetching an operand from another lane: DPP ("data-parallel primitives") and `v_permlane16`.
//!
//! The wave has two *rows* of 16 lanes, and a row has four *banks* of 4. Only `v_permlanex16_b32`
//! reaches from one row into the other.

use super::registers::{ALL_LANES, LANES, Row};

pub(super) const ROW: usize = 16;
/// Stands for a lane beyond the end of the row.
pub(super) const OUTSIDE: u8 = LANES as u8;

pub(super) struct Shuffle {
    /// For each lane, the one that it reads.
    pub from: [u8; LANES],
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
            (row * ROW) as u8 + (choices >> (4 * (lane % ROW)) & 15) as u8
        });
        Shuffle {
            from,
            writers: ALL_LANES,
            fetches_inactive: op_sel & 1 != 0,
            fills_with_zero: op_sel & 2 != 0,
        }
    }

    /// What each lane fetches of `values`, and the lanes that go on to compute with it.
    #[inline(always)]
    pub fn apply(&self, values: &Row, exec: u32) -> (Row, u32) {
        let mut fetched = [0; LANES];
        for (value, &from) in fetched.iter_mut().zip(&self.from) {
            *value = values[usize::from(from) % LANES];
        }
        let readable = if self.fetches_inactive { ALL_LANES } else { exec };
        let mut served = ALL_LANES;
        if readable != ALL_LANES || self.from.iter().fold(0, |all, from| all | from) >= OUTSIDE {
            for lane in (0..LANES).filter(|&lane| u64::from(readable) >> self.from[lane] & 1 == 0) {
                fetched[lane] = 0;
                served &= !(1 << lane);
            }
        }
        (fetched, exec & self.writers & if self.fills_with_zero { ALL_LANES } else { served })
    }
}
