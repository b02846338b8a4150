//! Global memory: the file's sections. They are read and written in aligned 32-bit words, and take
//! up host memory only once they are written.

use std::ops::Range;

use super::registers::{LANES, Row};
use crate::exec::fault::Cause;
use crate::exec::limits::{Limits, PAGE_WORDS, PageBudget};

static ZEROS: [u32; PAGE_WORDS] = [0; PAGE_WORDS];

/// A section of the assembly file.
#[derive(Clone)]
pub(super) struct Section {
    pub name: String,
    pub base: u64,
    pub size: u64,
    is_writable: bool,
    /// A missing page is all zeros.
    pages: Vec<Option<Box<[u32; PAGE_WORDS]>>>,
}

impl Section {
    pub fn new(name: &str, base: u64) -> Section {
        let is_writable = name.starts_with(".bss") || name.starts_with(".data");
        Section { name: name.into(), base, size: 0, is_writable, pages: Vec::new() }
    }

    #[inline]
    pub fn contains(&self, address: u64) -> bool {
        address.wrapping_sub(self.base) < self.size
    }

    /// The index of the first of `count` words at `address`, if they are aligned and all inside.
    #[inline(always)]
    fn words_at(&self, address: u64, count: usize) -> Option<usize> {
        let last = address.wrapping_add(4 * (count as u64 - 1));
        let is_inside = self.contains(address) && self.contains(last) && address.is_multiple_of(4);
        is_inside.then(|| ((address - self.base) / 4) as usize)
    }

    #[inline(always)]
    fn page(&self, word: usize) -> &[u32; PAGE_WORDS] {
        match self.pages.get(word / PAGE_WORDS) {
            Some(Some(page)) => page,
            _ => &ZEROS,
        }
    }

    #[inline(always)]
    pub fn load(&self, address: u64) -> Option<u32> {
        self.words_at(address, 1).map(|word| self.page(word)[word % PAGE_WORDS])
    }

    /// A word for each lane, if they lie in one page.
    #[inline(always)]
    pub fn row(&self, address: u64) -> Option<&Row> {
        let word = self.words_at(address, LANES)?;
        self.page(word)[word % PAGE_WORDS..].first_chunk()
    }

    /// The index of the word at `base` plus each of `offsets`, and whether all are in one page.
    /// Checking the extremes checks them all, and vectorises.
    #[inline(always)]
    fn words_of_lanes(&self, base: u64, offsets: &Row) -> Option<(Row, bool)> {
        let (mut lowest, mut highest, mut differing_bits) = (u32::MAX, 0, 0);
        for &offset in offsets {
            (lowest, highest) = (lowest.min(offset), highest.max(offset));
            differing_bits |= offset ^ offsets[0];
        }
        let count = (highest - lowest) as usize / 4 + 1;
        let first = self
            .words_at(base.wrapping_add(lowest.into()), count)
            .filter(|_| differing_bits % 4 == 0)?;
        let mut words = [0; LANES];
        for (word, offset) in words.iter_mut().zip(offsets) {
            *word = first as u32 + (offset - lowest) / 4;
        }
        Some((words, first % PAGE_WORDS + count <= PAGE_WORDS))
    }

    #[inline(always)]
    pub fn gather(&self, base: u64, offsets: &Row) -> Option<Row> {
        let (mut values, share_page) = self.words_of_lanes(base, offsets)?;
        if share_page {
            let page = self.page(values[0] as usize);
            for value in &mut values {
                *value = page[*value as usize % PAGE_WORDS];
            }
        } else {
            for value in &mut values {
                *value = self.page(*value as usize)[*value as usize % PAGE_WORDS];
            }
        }
        Some(values)
    }

    /// Stops at a word that needs a new page.
    #[inline(always)]
    pub fn scatter(&mut self, base: u64, offsets: &Row, values: &Row) -> Option<()> {
        let (words, _) = self.words_of_lanes(base, offsets)?;
        let pages = &mut self.pages[..];
        for (&word, &value) in words.iter().zip(values) {
            pages.get_mut(word as usize / PAGE_WORDS)?.as_mut()?[word as usize % PAGE_WORDS] =
                value;
        }
        Some(())
    }

    /// The rest of the page from `address` on, if a store of `count` words there is inside the
    /// section and needs no new page.
    #[inline(always)]
    fn written(&mut self, address: u64, count: usize) -> Option<&mut [u32]> {
        let word = self.words_at(address, count)?;
        Some(&mut self.pages.get_mut(word / PAGE_WORDS)?.as_mut()?[word % PAGE_WORDS..])
    }

    #[inline(always)]
    pub fn written_word(&mut self, address: u64) -> Option<&mut u32> {
        self.written(address, 1)?.first_mut()
    }

    #[inline(always)]
    pub fn written_row(&mut self, address: u64) -> Option<&mut Row> {
        self.written(address, LANES)?.first_chunk_mut()
    }

    /// Writes a word even if the program could not.
    pub fn initialize(&mut self, address: u64, value: u32) {
        *self.any_word(address) = value;
    }

    /// The same for bytes that are still zero.
    pub fn initialize_bytes(&mut self, start: u64, bytes: &[u8]) {
        for (address, &byte) in (start..).zip(bytes) {
            *self.any_word(address) |= u32::from(byte) << (8 * (address % 4));
        }
    }

    fn any_word(&mut self, address: u64) -> &mut u32 {
        let word = ((address - self.base) / 4) as usize;
        if word / PAGE_WORDS >= self.pages.len() {
            self.pages.resize(word / PAGE_WORDS + 1, None);
        }
        &mut self.pages[word / PAGE_WORDS].get_or_insert_with(|| Box::new([0; PAGE_WORDS]))
            [word % PAGE_WORDS]
    }
}

pub(super) struct GlobalMemory {
    sections: Vec<Section>,
    near_null: Range<u64>,
    budget: PageBudget,
}

impl GlobalMemory {
    /// Leaves out the code, whose encoding the simulator does not have. It also leaves out what is
    /// `near_null`, so that a null pointer is found by the check that every address has anyway.
    pub fn new(sections: &[Section], near_null: Range<u64>, limits: &Limits) -> GlobalMemory {
        let mut sections = sections[1..].to_vec();
        for section in sections.iter_mut().filter(|it| !limits.skips_checks && it.pages.is_empty())
        {
            if section.base == near_null.start && section.contains(near_null.end) {
                section.size -= near_null.end - near_null.start;
                section.base = near_null.end;
            }
        }
        GlobalMemory { sections, near_null, budget: PageBudget::new(limits) }
    }

    #[inline(always)]
    pub fn section(&self, address: u64) -> Option<&Section> {
        self.sections.iter().find(|section| section.contains(address))
    }

    #[inline(always)]
    pub fn writable_section(&mut self, address: u64) -> Option<&mut Section> {
        self.sections.iter_mut().find(|section| section.contains(address) && section.is_writable)
    }

    #[inline(always)]
    pub fn load(&self, address: u64) -> Option<u32> {
        self.section(address)?.load(address)
    }

    /// The word, if a store to it needs no new page and is no fault.
    #[inline(always)]
    pub fn written_word(&mut self, address: u64) -> Option<&mut u32> {
        self.writable_section(address)?.written_word(address)
    }

    /// Like a load, gives `None` for a bad address.
    pub fn store(&mut self, address: u64, value: u32) -> Result<Option<()>, Cause> {
        if let Some(word) = self.written_word(address) {
            *word = value;
            return Ok(Some(()));
        }
        if self.writable_section(address).is_none() || !address.is_multiple_of(4) {
            return Ok(None);
        }
        self.budget.take()?;
        Ok(self.writable_section(address).map(|section| section.initialize(address, value)))
    }

    /// What is wrong with an address that a load or store refused.
    pub fn explain(&self, address: u64) -> String {
        match self.section(address) {
            None if address < 1 << 20 || self.near_null.contains(&address) => {
                "comes from a null pointer, or from an index far below its array".into()
            }
            None => "is outside the program's memory; is an array index out of range?".into(),
            Some(_) if !address.is_multiple_of(4) => "is not a multiple of 4".into(),
            Some(section) => format!("is in `{}`, which is read-only", section.name),
        }
    }
}
