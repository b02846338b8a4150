//! The host's side of the mailbox, a block of its memory that the kernel reaches too. `stubs.ll`
//! is the other side.
//!
//! The kernel *asks* by filling in a call and raising a counter, and waits until the host has raised
//! its own to *answer*. The host may be unable to read the card's memory, so an answer is either the
//! call's result or an order to copy one block, after which the kernel asks again. A call that only
//! prints a word is *posted* to a queue instead, and the kernel goes on at once.
//!
//! Each word has one writer at a time, so no atomic operation has to cross the bus. LLVM's C library
//! for GPUs calls its host in the same way.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use crate::exec::Cause;
use crate::exec::library::Caller;
use crate::runtime::CType;

// Where each part starts, in words. The kernel writes the first three.
const ASKED: usize = 0;
const FUNCTION: usize = 1;
const ARGUMENTS: usize = 4;
const ANSWERED: usize = 32;
/// It keeps changing while the host is there, and 0 tells the kernel to end.
pub(super) const PULSE: usize = 33;
/// Two addresses. If the second is null, the first is the result.
const FROM_AND_TO: usize = 34;
const BLOCK: usize = 64;
/// Pairs of an argument and a function, which is 0 until the pair has been posted.
const QUEUE: usize = 128;
pub(super) const WORDS: usize = QUEUE + 2 * 4096;

const BLOCK_BYTES: u64 = 256;
/// The host polls without a pause for this long, since most questions come in quick succession.
const EAGER: Duration = Duration::from_millis(1);

pub(super) struct Mailbox<'a> {
    words: &'a [AtomicU32],
    /// Why the kernel has been stopped, once it has.
    stopped: &'a OnceLock<Cause>,
    answered: u32,
    next_posted: usize,
}

/// A call that has come. Through this, the library sees its arguments and the program's memory.
pub(super) struct Call<'m, 'a> {
    pub function: u32,
    pub is_posted: bool,
    words: [u32; 8],
    /// The words that are yet to be read of the fixed arguments. The address of the others follows.
    fixed: Range<usize>,
    further_bytes: u64,
    data: Range<u64>,
    base: u64,
    /// Those that have been fetched, by address, and whether each has changed.
    blocks: IndexMap<u64, (Vec<u8>, bool)>,
    mailbox: &'m mut Mailbox<'a>,
}

impl<'a> Mailbox<'a> {
    pub fn new(words: &'a [AtomicU32], stopped: &'a OnceLock<Cause>) -> Self {
        Mailbox { words, stopped, answered: 0, next_posted: QUEUE }
    }

    /// Waits for the next call. The program's pointers count from `base`, and lead into `data`.
    pub fn receive(&mut self, base: u64, data: Range<u64>) -> Result<Call<'_, 'a>, Cause> {
        let is_posted = self.wait(|mailbox| {
            // What was posted before a question is visible once the question is.
            let is_asked = mailbox.is_asked();
            let function = mailbox.words.get(mailbox.next_posted + 1);
            let is_posted = function.is_some_and(|function| function.load(Acquire) != 0);
            (is_posted || is_asked).then_some(is_posted)
        })?;
        let (function, first) = if is_posted {
            (self.next_posted + 1, self.next_posted)
        } else {
            (FUNCTION, ARGUMENTS)
        };
        let word =
            |index: usize| self.words.get(first + index).map_or(0, |word| word.load(Relaxed));
        let (words, function) = (std::array::from_fn(word), &self.words[function]);
        let number = function.load(Relaxed);
        function.store(0, Relaxed);
        self.next_posted = if is_posted { self.next_posted + 2 } else { QUEUE };
        let (fixed, blocks) = (0..0, IndexMap::new());
        Ok(Call {
            function: number,
            is_posted,
            words,
            fixed,
            further_bytes: 0,
            data,
            base,
            blocks,
            mailbox: self,
        })
    }

    fn is_asked(&self) -> bool {
        self.words[ASKED].load(Acquire) != self.answered
    }

    fn wait<T>(&self, poll: impl Fn(&Self) -> Option<T>) -> Result<T, Cause> {
        let start = Instant::now();
        loop {
            // What the kernel has posted before it was stopped still counts.
            let stopped = self.stopped.get();
            match (poll(self), stopped) {
                (Some(found), _) => return Ok(found),
                (None, Some(cause)) => return Err(cause.clone()),
                _ if start.elapsed() < EAGER => std::thread::yield_now(),
                _ => std::thread::sleep((start.elapsed() / 20).min(EAGER)),
            }
        }
    }

    fn answer(&mut self, from: u64, to: u64) {
        let halves = [from, from >> 32, to, to >> 32];
        self.words[FROM_AND_TO..]
            .iter()
            .zip(halves)
            .for_each(|(word, half)| word.store(half as u32, Relaxed));
        self.answered = self.answered.wrapping_add(1);
        self.words[ANSWERED].store(self.answered, Release);
    }

    fn copy(&mut self, from: u64, to: u64) -> Result<(), Cause> {
        self.answer(from, to);
        self.wait(|mailbox| mailbox.is_asked().then_some(()))
    }

    fn fetch(&mut self, address: u64) -> Result<Vec<u8>, Cause> {
        let block = &self.words[BLOCK..QUEUE];
        self.copy(address, block.as_ptr().addr() as u64)?;
        Ok(block.iter().flat_map(|word| word.load(Relaxed).to_le_bytes()).collect())
    }

    fn send(&mut self, address: u64, bytes: &[u8]) -> Result<(), Cause> {
        let block = &self.words[BLOCK..QUEUE];
        for (word, &bytes) in block.iter().zip(bytes.as_chunks().0) {
            word.store(u32::from_le_bytes(bytes), Relaxed);
        }
        self.copy(block.as_ptr().addr() as u64, address)
    }
}

impl Call<'_, '_> {
    /// Must come before the arguments are read.
    pub fn expect(&mut self, params: &[CType]) {
        self.fixed = 0..params.iter().map(|ty| ty.words() as usize).sum();
    }

    pub fn first_word(&self) -> u32 {
        self.words[0]
    }

    /// Sends back what the library has changed, and lets the kernel go on.
    pub fn finish(self, result: u64) -> Result<(), Cause> {
        for (&address, (bytes, _)) in
            self.blocks.iter().filter(|(_, (_, has_changed))| *has_changed)
        {
            self.mailbox.send(address, bytes)?;
        }
        if !self.is_posted {
            self.mailbox.answer(result, 0);
        }
        Ok(())
    }

    fn byte(&mut self, address: u64, will_change: bool) -> Result<&mut u8, Cause> {
        if !self.data.contains(&address) || self.is_posted {
            let what = "which the runtime library is given, is outside the program's memory";
            return Err(Cause::Program(format!("bad address: {address:#x}, {what}")));
        }
        let start = address / BLOCK_BYTES * BLOCK_BYTES;
        if !self.blocks.contains_key(&start) {
            self.blocks.insert(start, (self.mailbox.fetch(start)?, false));
        }
        let (bytes, has_changed) = &mut self.blocks[&start];
        *has_changed |= will_change;
        Ok(&mut bytes[(address - start) as usize])
    }
}

impl Caller for Call<'_, '_> {
    type Error = Cause;

    fn argument(&mut self, ty: CType) -> Result<u64, Cause> {
        let joined =
            |words: &[u32]| words.iter().rfold(0, |bits, &word| bits << 32 | u64::from(word));
        let (first, count) = (self.fixed.start, ty.words() as usize);
        if self.fixed.is_empty() {
            let start = joined(self.words.get(first..first + 2).unwrap_or_default());
            self.further_bytes += 4 * count as u64;
            return self.load(start, self.further_bytes - 4 * count as u64, 4 * count as u8);
        }
        self.fixed.start += count;
        Ok(joined(&self.words[first..first + count]))
    }

    fn pointer_base(&self) -> u64 {
        self.base
    }

    fn load(&mut self, start: u64, offset: u64, size: u8) -> Result<u64, Cause> {
        let mut addresses =
            (0..u64::from(size)).rev().map(|index| start.wrapping_add(offset + index));
        addresses
            .try_fold(0, |bits, address| Ok(bits << 8 | u64::from(*self.byte(address, false)?)))
    }

    fn store(&mut self, start: u64, offset: u64, size: u8, bits: u64) -> Result<(), Cause> {
        for (index, byte) in (0..size.into()).zip(bits.to_le_bytes()) {
            *self.byte(start.wrapping_add(offset + index), true)? = byte;
        }
        Ok(())
    }
}
