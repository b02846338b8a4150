//! The two kinds of memory. Both are read and written in aligned 32-bit words, and take up host
//! memory only once they are written.

use super::registers::{GARBAGE, LANES};
use crate::exec::fault::Cause;
use crate::exec::limits::{Limits, PAGE_WORDS, PageBudget};
use crate::exec::scratch_cache::ScratchCache;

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

    #[inline]
    fn accepts_store(&self, address: u64) -> bool {
        self.contains(address) && self.is_writable && address.is_multiple_of(4)
    }

    /// Writes a word even if the program could not.
    pub fn initialize(&mut self, address: u64, value: u32) {
        let word = ((address - self.base) / 4) as usize;
        if word / PAGE_WORDS >= self.pages.len() {
            self.pages.resize(word / PAGE_WORDS + 1, None);
        }
        self.pages[word / PAGE_WORDS].get_or_insert_with(|| Box::new([0; PAGE_WORDS]))
            [word % PAGE_WORDS] = value;
    }
}

pub(super) struct GlobalMemory {
    sections: Vec<Section>,
    budget: PageBudget,
}

impl GlobalMemory {
    /// Leaves out the code, whose encoding the simulator does not have.
    pub fn new(sections: &[Section], limits: &Limits) -> GlobalMemory {
        GlobalMemory { sections: sections[1..].to_vec(), budget: PageBudget::new(limits) }
    }

    #[inline]
    pub fn load(&self, address: u64) -> Option<u32> {
        let section = self.sections.iter().find(|section| section.contains(address))?;
        let word = ((address - section.base) / 4) as usize;
        let page = section.pages.get(word / PAGE_WORDS).and_then(Option::as_ref);
        address.is_multiple_of(4).then(|| page.map_or(0, |page| page[word % PAGE_WORDS]))
    }

    /// The word, if a store to it needs no new page and is no fault.
    #[inline(always)]
    pub fn written_word(&mut self, address: u64) -> Option<&mut u32> {
        let section = self.sections.iter_mut().find(|section| section.accepts_store(address))?;
        let word = ((address - section.base) / 4) as usize;
        Some(&mut section.pages.get_mut(word / PAGE_WORDS)?.as_mut()?[word % PAGE_WORDS])
    }

    /// Like a load, gives `None` for a bad address.
    pub fn store(&mut self, address: u64, value: u32) -> Result<Option<()>, Cause> {
        if let Some(word) = self.written_word(address) {
            *word = value;
            return Ok(Some(()));
        }
        let section = self.sections.iter_mut().find(|section| section.accepts_store(address));
        section
            .map(|section| self.budget.take().map(|()| section.initialize(address, value)))
            .transpose()
    }

    /// What is wrong with an address that a load or store refused.
    pub fn explain(&self, address: u64) -> String {
        match self.sections.iter().find(|section| section.contains(address)) {
            None => "is outside the program's memory; is an array index out of range?".into(),
            Some(_) if !address.is_multiple_of(4) => "is not a multiple of 4".into(),
            Some(section) => format!("is in `{}`, which is read-only", section.name),
        }
    }
}

/// A word of scratch.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub value: u32,
    /// The last-use load that gave the word up, if nothing has been stored since.
    pub discarded_by: Option<u32>,
}

/// Each lane's private stack.
pub(super) struct Scratch {
    lanes: [Vec<Cell>; LANES],
    pub size: u32,
    pub cache: Option<ScratchCache>,
}

impl Scratch {
    pub fn new(size: u32) -> Scratch {
        Scratch { lanes: std::array::from_fn(|_| Vec::new()), size: size & !3, cache: None }
    }

    /// The words that have been used so far, for the fast path. A cache model must see every
    /// access, so with one there are none.
    pub fn lane_zero(&mut self) -> &mut [Cell] {
        if self.cache.is_some() { &mut [] } else { &mut self.lanes[0] }
    }

    pub fn cell(&mut self, lane: usize, address: i64) -> Option<&mut Cell> {
        // A rotation makes an address that is not a multiple of 4 too large.
        let word = (address as u64).rotate_right(2) as usize;
        if word >= self.lanes[lane].len() {
            self.grow(lane, word)?;
        }
        self.lanes[lane].get_mut(word)
    }

    #[cold]
    fn grow(&mut self, lane: usize, word: usize) -> Option<()> {
        let unused = Cell { value: GARBAGE, discarded_by: None };
        (word < self.size as usize / 4).then(|| self.lanes[lane].resize(word + 1, unused))
    }
}
