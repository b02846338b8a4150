//! Bytes, and whether each is initialised. A page takes room once it is written.

use super::cell::{Cell, byte_mask};
use super::trap::Trap;
use crate::exec::Limits;
use crate::exec::limits::{PAGE_WORDS, PageBudget};

const PAGE_BYTES: u64 = 4 * PAGE_WORDS as u64;

/// A [`Cell`] of four bytes.
#[derive(Clone, Copy, Default)]
struct Word {
    bits: u32,
    tag: u32,
}

impl From<Cell> for Word {
    #[inline(always)]
    fn from(cell: Cell) -> Word {
        let low = if cell.is_unset() { cell.tainting(0, cell.unset_bytes() & 0xf) } else { cell };
        Word { bits: cell.bits as u32, tag: low.tag }
    }
}

#[derive(Clone)]
enum Page {
    /// Every word is this.
    Uniform(Word),
    Written(Box<[Word; PAGE_WORDS]>),
}

pub(super) struct Pages {
    /// Those beyond the end are zero.
    pages: Vec<Page>,
    budget: PageBudget,
}

#[inline(always)]
fn split(address: u64) -> (usize, usize) {
    ((address / PAGE_BYTES) as usize, (address % PAGE_BYTES / 4) as usize)
}

/// The pieces of an access that lie in one word each: how far in they start, and their sizes.
fn pieces(address: u64, size: u32) -> impl Iterator<Item = (u32, u32)> {
    let piece = move |start: u32| {
        (start < size)
            .then(|| (start, (size - start).min(4 - (address as u32).wrapping_add(start) % 4)))
    };
    std::iter::successors(piece(0), move |&(start, len)| piece(start + len))
}

impl Pages {
    pub fn new(limits: &Limits) -> Pages {
        Pages { pages: Vec::new(), budget: PageBudget::new(limits) }
    }

    #[inline(always)]
    fn word(&self, address: u64) -> Cell {
        let (page, index) = split(address);
        let Word { bits, tag } = match self.pages.get(page) {
            Some(Page::Written(words)) => words[index],
            Some(&Page::Uniform(word)) => word,
            None => Word::default(),
        };
        Cell { bits: bits.into(), tag }
    }

    #[inline(always)]
    fn set_word(&mut self, address: u64, value: Cell) -> Result<(), Trap> {
        let (page, index) = split(address);
        match self.pages.get_mut(page) {
            Some(Page::Written(words)) => words[index] = value.into(),
            _ => self.words_of(page)?[index] = value.into(),
        }
        Ok(())
    }

    #[inline(always)]
    pub fn read(&self, address: u64, size: u32) -> Cell {
        if size == 4 && address.is_multiple_of(4) {
            self.word(address)
        } else {
            self.read_pieces(address, size)
        }
    }

    #[inline(always)]
    pub fn write(&mut self, address: u64, size: u32, value: Cell) -> Result<(), Trap> {
        if size == 4 && address.is_multiple_of(4) {
            self.set_word(address, value)
        } else {
            self.write_pieces(address, size, value)
        }
    }

    #[inline(never)]
    fn read_pieces(&self, address: u64, size: u32) -> Cell {
        if size == 8 && address.is_multiple_of(4) {
            // The two words of a pointer name the same object.
            let (low, high) = (self.word(address), self.word(address + 4));
            if low.tag == high.tag && !low.is_unset() {
                return Cell { bits: high.bits << 32 | low.bits, ..low };
            }
        }
        pieces(address, size).fold(Cell::ZERO, |value, (start, len)| {
            let at = address + u64::from(start);
            spliced(value, start, self.word(at), at as u32 % 4, len)
        })
    }

    #[inline(never)]
    fn write_pieces(&mut self, address: u64, size: u32, value: Cell) -> Result<(), Trap> {
        if size == 8 && address.is_multiple_of(4) && !value.is_unset() {
            self.set_word(address, value)?;
            return self.set_word(address + 4, Cell { bits: value.bits >> 32, ..value });
        }
        pieces(address, size).try_for_each(|(start, len)| {
            let at = address + u64::from(start);
            self.set_word(at, spliced(self.word(at), at as u32 % 4, value, start, len))
        })
    }

    /// Sets `len` bytes to the lowest of `value`.
    pub fn fill(&mut self, mut address: u64, len: u64, value: Cell) -> Result<(), Trap> {
        let (end, value) = (
            address + len,
            value.tainting(
                u64::from(value.bits as u8) * 0x0101_0101,
                0xf * (value.unset_bytes() & 1),
            ),
        );
        while address < end {
            let ((page, index), count) =
                (split(address), (end - address).min(PAGE_BYTES - address % PAGE_BYTES));
            if count < 4 || !address.is_multiple_of(4) {
                self.write(address, 1, value)?;
                address += 1;
                continue;
            } else if count < PAGE_BYTES {
                self.words_of(page)?[index..][..count as usize / 4].fill(value.into());
            } else if let Page::Written(_) =
                std::mem::replace(self.page(page), Page::Uniform(value.into()))
            {
                self.budget.give_back();
            }
            address += count & !3;
        }
        Ok(())
    }

    /// The two may overlap.
    pub fn copy(&mut self, to: u64, from: u64, len: u64) -> Result<(), Trap> {
        let count = len.div_ceil(4);
        (0..count).try_for_each(|index| {
            let start = 4 * if to <= from { index } else { count - 1 - index };
            let size = (len - start).min(4) as u32;
            self.write(to + start, size, self.read(from + start, size))
        })
    }

    #[inline(never)]
    fn words_of(&mut self, index: usize) -> Result<&mut [Word; PAGE_WORDS], Trap> {
        if let Page::Uniform(word) = *self.page(index) {
            self.budget.take()?;
            self.pages[index] = Page::Written(Box::new([word; PAGE_WORDS]));
        }
        let Page::Written(words) = &mut self.pages[index] else {
            unreachable!("it has just been written")
        };
        Ok(words)
    }

    fn page(&mut self, index: usize) -> &mut Page {
        if index >= self.pages.len() {
            self.pages.resize(index + 1, Page::Uniform(Word::default()));
        }
        &mut self.pages[index]
    }
}

/// `old`, with `len` bytes from byte `from` of `new` at its byte `to`.
#[inline(always)]
fn spliced(old: Cell, to: u32, new: Cell, from: u32, len: u32) -> Cell {
    let (bits, bytes) = (u64::MAX >> (64 - 8 * len), byte_mask(len));
    let joined = old.bits & !(bits << (8 * to)) | (new.bits >> (8 * from) & bits) << (8 * to);
    let unset = new.unset_bytes() >> from & bytes;
    (if unset == 0 { old } else { new })
        .tainting(joined, old.unset_bytes() & !(bytes << to) | unset << to)
}
