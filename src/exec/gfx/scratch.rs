//! Scratch: each lane's private stack. It takes up host memory only as far as it is used.

use super::registers::{ALL_LANES, GARBAGE, LANES, Row};

/// A word of scratch. Most are used by lane 0 alone, so the other lanes' values are kept apart.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub in_lane_0: u32,
    /// The lanes that have not stored since a last-use load, and the index of that load.
    pub lost_lanes: u32,
    pub last_use: u32,
}

const UNUSED: Cell = Cell { in_lane_0: GARBAGE, lost_lanes: 0, last_use: 0 };

impl Cell {
    /// The lanes' copies of a word share a cache line, so those that are off lose theirs too.
    #[inline(always)]
    pub fn give_up(&mut self, load: u32) {
        (self.lost_lanes, self.last_use) = (ALL_LANES, load);
    }
}

pub(super) struct Scratch {
    pub cells: Vec<Cell>,
    /// Entry 0 of a row is not used.
    rows: Vec<Option<Box<Row>>>,
    pub size: u32,
}

/// The index of the word at `address`. It is too large for any cell if the address is negative or
/// not a multiple of 4, because a rotation takes the low bits to the top.
#[inline(always)]
pub(super) fn word_at(address: i64) -> usize {
    usize::try_from((address as u64).rotate_right(2)).unwrap_or(usize::MAX)
}

impl Scratch {
    pub fn new(size: u32) -> Scratch {
        Scratch { cells: Vec::new(), rows: Vec::new(), size: size & !3 }
    }

    /// The index of the word at `address`, if there is one, for use with the methods below.
    pub fn reach(&mut self, address: i64) -> Option<usize> {
        let word = Some(word_at(address)).filter(|&word| word < self.size as usize / 4)?;
        if word >= self.cells.len() {
            self.cells.resize(word + 1, UNUSED);
        }
        Some(word)
    }

    pub fn get(&self, lane: usize, word: usize) -> u32 {
        match self.rows.get(word) {
            _ if lane == 0 => self.cells[word].in_lane_0,
            Some(Some(row)) => row[lane],
            _ => GARBAGE,
        }
    }

    pub fn set(&mut self, lane: usize, word: usize, value: u32) {
        self.cells[word].lost_lanes &= !(1 << lane);
        if lane == 0 {
            self.cells[word].in_lane_0 = value;
            return;
        }
        if word >= self.rows.len() {
            self.rows.resize(word + 1, None);
        }
        self.rows[word].get_or_insert_with(|| Box::new([GARBAGE; LANES]))[lane] = value;
    }

    /// The last-use load that took the word from `lane`, if one did.
    pub fn lost_to(&self, lane: usize, word: usize) -> Option<usize> {
        let cell = self.cells[word];
        (cell.lost_lanes >> lane & 1 == 1).then_some(cell.last_use as usize)
    }

    /// Overwrites the word in every lane.
    pub fn scramble(&mut self, word: usize) {
        self.cells[word] = UNUSED;
        if let Some(Some(row)) = self.rows.get_mut(word) {
            row.fill(GARBAGE);
        }
    }

    /// The word in all lanes, if it has been used by any but lane 0.
    #[inline(always)]
    pub fn whole(&mut self, word: usize) -> Option<(&mut Cell, &mut Row)> {
        Some((self.cells.get_mut(word)?, self.rows.get_mut(word)?.as_mut()?))
    }
}
