//! The program's arrays, in one space of words. A page takes room once it is written.

use super::cell::Cell;
use super::code::{Array, Program};
use super::translate::MARGIN;
use super::trap::{Trap, Use};
use crate::exec::Limits;
use crate::exec::limits::{PAGE_WORDS, PageBudget};

#[derive(Clone)]
enum Page {
    /// Every word is this.
    Uniform(Cell),
    Written(Box<[Cell; PAGE_WORDS]>),
}

pub(super) struct Memory {
    /// Those beyond the end are zero.
    pages: Vec<Page>,
    budget: PageBudget,
    /// By their tags: the globals, and then the locals of the calls in progress.
    pub arrays: Vec<Array>,
    stack_start: u32,
    stack_end: u32,
    pub checks: bool,
}

impl Memory {
    pub fn new(program: &Program, limits: &Limits) -> Memory {
        Memory {
            pages: Vec::new(),
            budget: PageBudget::new(limits),
            arrays: program.arrays.clone(),
            stack_start: program.stack.start,
            stack_end: program.stack.end,
            checks: !limits.skips_checks,
        }
    }

    pub fn set_globals(&mut self, program: &Program) -> Result<(), Trap> {
        for (global, array) in program.module.globals.values().zip(&program.arrays[1..]) {
            for piece in &global.initial {
                self.write(
                    (array.start + piece.offset / 4) as usize,
                    Cell::number(piece.value.bits().unwrap_or(0)),
                )?;
            }
        }
        Ok(())
    }

    /// Makes a local array of uninitialised words, and returns a pointer to it.
    pub fn allocate(&mut self, len: u32, origin: u32) -> Result<Cell, Trap> {
        let start =
            self.arrays.last().map_or(0, |last| last.start + last.len).max(self.stack_start);
        if len > self.stack_end - start {
            return Err(Trap::OutOfArrayStack);
        }
        let (mut next, end, unset) =
            (start as usize, (start + len) as usize, Cell::unset(origin as usize));
        while next < end {
            let (page, offset) = (next / PAGE_WORDS, next % PAGE_WORDS);
            let count = (end - next).min(PAGE_WORDS - offset);
            if count < PAGE_WORDS {
                self.words_of(page)?[offset..offset + count].fill(unset);
            } else if let Page::Written(_) =
                std::mem::replace(self.page(page), Page::Uniform(unset))
            {
                self.budget.give_back();
            }
            next += count;
        }
        self.arrays.push(Array { start, len, origin, is_constant: false });
        Ok(Cell { bits: start, tag: self.arrays.len() as u32 - 1 })
    }

    #[inline(always)]
    pub fn load(&self, pointer: Cell) -> Result<Cell, Trap> {
        let word = self.word(pointer, false)?;
        Ok(match self.pages.get(word / PAGE_WORDS) {
            Some(Page::Written(words)) => words[word % PAGE_WORDS],
            Some(&Page::Uniform(cell)) => cell,
            None => Cell::ZERO,
        })
    }

    #[inline(always)]
    pub fn store(&mut self, pointer: Cell, value: Cell) -> Result<(), Trap> {
        self.write(self.word(pointer, true)?, value)
    }

    #[inline(always)]
    fn word(&self, pointer: Cell, is_store: bool) -> Result<usize, Trap> {
        match self.arrays.get(pointer.tag as usize) {
            Some(array)
                if pointer.bits.wrapping_sub(array.start) < array.len
                    && !(is_store && array.is_constant) =>
            {
                Ok(pointer.bits as usize)
            }
            array => self.stray_word(pointer, array.copied(), is_store),
        }
    }

    #[cold]
    fn stray_word(
        &self,
        pointer: Cell,
        array: Option<Array>,
        is_store: bool,
    ) -> Result<usize, Trap> {
        match array {
            _ if !self.checks && pointer.bits < self.stack_end + MARGIN => {
                Ok(pointer.bits as usize)
            }
            _ if pointer.is_unset() => Err(Trap::Unset(pointer, Use::Address)),
            Some(array) if pointer.tag > 0 => {
                Err(Trap::BadAccess { address: pointer.bits, array, is_store })
            }
            _ => Err(Trap::NoArray),
        }
    }

    #[inline(always)]
    fn write(&mut self, word: usize, value: Cell) -> Result<(), Trap> {
        match self.pages.get_mut(word / PAGE_WORDS) {
            Some(Page::Written(words)) => words[word % PAGE_WORDS] = value,
            _ => self.words_of(word / PAGE_WORDS)?[word % PAGE_WORDS] = value,
        }
        Ok(())
    }

    #[inline(never)]
    fn words_of(&mut self, index: usize) -> Result<&mut [Cell; PAGE_WORDS], Trap> {
        if let Page::Uniform(cell) = *self.page(index) {
            self.budget.take()?;
            self.pages[index] = Page::Written(Box::new([cell; PAGE_WORDS]));
        }
        let Page::Written(words) = &mut self.pages[index] else {
            unreachable!("it has just been written")
        };
        Ok(words)
    }

    fn page(&mut self, index: usize) -> &mut Page {
        if index >= self.pages.len() {
            self.pages.resize(index + 1, Page::Uniform(Cell::ZERO));
        }
        &mut self.pages[index]
    }
}
