//! The program's *objects*: its globals, its locals whose addresses are used, and its blocks of the
//! heap. A pointer is a number that names its object, so every access can be checked, whatever way
//! the pointer has come:
//!
//! ```text
//! | generation: 7 bits | object: 24 bits | offset in bytes: 32 bits |
//! ```
//!
//! The object's number is used again once it has ended, in the next generation. A pointer that has
//! outlived its object is therefore found out, but for one time in 128.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::code::{Object, Program, Storage};
use super::pages::Pages;
use super::trap::{Trap, Use};
use crate::exec::Limits;
use crate::ir::{Type, Types, Value};
use crate::support::id::EntityRef;

/// As in toyc's own code, unchecked programs may stray a little from their arrays.
pub(super) const MARGIN: u64 = 4096;
/// The address of the first function. It is in no object.
pub(super) const FIRST_FUNCTION: u64 = 1 << 29;
pub(super) const MAX_OBJECTS: usize = 1 << 24;
const GENERATION: u64 = 1 << 56;
/// An offset reaches from this far below its object.
const BELOW: i64 = 1 << 30;
/// A `malloc` beyond this gives a null pointer.
const HEAP_BYTES: u64 = 1 << 31;
/// How many freed blocks keep their numbers, so that a message can say where they came from.
const QUARANTINE: usize = 1 << 16;

pub(super) fn pointer_to(object: usize) -> u64 {
    (object as u64) << 32
}

/// The value of any constant but a vector.
pub(super) fn constant(value: Value) -> Cell {
    match value {
        Value::Global(id) => Cell::number(pointer_to(1 + id.index())),
        Value::Function(id) => Cell::number(FIRST_FUNCTION + id.index() as u64),
        _ => value.all_bits().map_or(Cell::unset(0), Cell::number),
    }
}

pub(super) fn variable(types: &Types, ty: Type, origin: usize, storage: Storage) -> Object {
    let (len, element) = (types.size(ty) as u32, types.innermost(ty));
    let unit = if types.is_aggregate(element) { 1 } else { types.size(element) as u8 };
    Object { len, live_len: len, origin: origin as u32, unit, storage, ..Object::default() }
}

/// A pointer to offset 0 of what `pointer` points into, and its own offset.
#[inline(always)]
pub(super) fn split(pointer: u64) -> (u64, i64) {
    let base = pointer.wrapping_add_signed(BELOW) >> 32 << 32;
    (base, pointer.wrapping_sub(base) as i64)
}

/// The result names the same object, however far out of it it is.
#[inline(always)]
pub(super) fn advanced(pointer: u64, bytes: i64) -> u64 {
    let (base, offset) = split(pointer);
    base.wrapping_add_signed(offset.saturating_add(bytes).clamp(-BELOW, 3 * BELOW - 1))
}

pub(super) fn is_far(offset: i64) -> bool {
    offset == -BELOW || offset == 3 * BELOW - 1
}

pub(super) struct Memory {
    pub pages: Pages,
    /// Number 0 has no bytes. The null pointer points there.
    objects: Vec<Object>,
    /// The numbers of the locals, and how many of them belong to calls in progress.
    locals: Vec<u32>,
    pub local_count: usize,
    stack: std::ops::Range<u64>,
    heap_used: u64,
    freed_objects: VecDeque<u32>,
    /// Where there is room, by its size.
    freed_bytes: FxHashMap<u64, Vec<u64>>,
    pub checks: bool,
}

impl Memory {
    pub fn new(program: &Program, limits: &Limits) -> Memory {
        Memory {
            pages: Pages::new(limits),
            objects: program.objects.clone(),
            locals: Vec::new(),
            local_count: 0,
            stack: program.stack.clone(),
            heap_used: 0,
            freed_objects: VecDeque::new(),
            freed_bytes: FxHashMap::default(),
            checks: !limits.skips_checks,
        }
    }

    /// Gives `object` the number of one that has ended, or a new one.
    fn install(&mut self, number: Option<u32>, object: Object) -> Option<u32> {
        let number = match number {
            Some(number) => number as usize,
            None if self.objects.len() == MAX_OBJECTS => return None,
            None => {
                self.objects.push(Object { base: pointer_to(self.objects.len()), ..object });
                self.objects.len() - 1
            }
        };
        let base = (self.objects[number].base + GENERATION) % (128 * GENERATION);
        self.objects[number] = Object { base, live_len: object.len, ..object };
        Some(number as u32)
    }

    /// Makes a local of uninitialised bytes, and returns a pointer to it.
    pub fn allocate(&mut self, local: &Object) -> Result<Cell, Trap> {
        let last =
            self.locals[..self.local_count].last().map(|&number| self.objects[number as usize]);
        let start = last.map_or(self.stack.start, |last| last.start + last.room());
        if local.room() > self.stack.end - start {
            return Err(Trap::OutOfArrayStack);
        }
        self.pages.fill(start, local.room(), Cell::unset(local.origin as usize))?;
        let number =
            self.install(self.locals.get(self.local_count).copied(), Object { start, ..*local });
        let number = number.ok_or(Trap::OutOfArrayStack)?;
        self.locals.extend((self.local_count == self.locals.len()).then_some(number));
        self.local_count += 1;
        Ok(Cell::number(self.objects[number as usize].base))
    }

    /// Ends all locals but the first `count`.
    #[inline(always)]
    pub fn end_locals(&mut self, count: usize) {
        for &number in &self.locals[count..self.local_count] {
            self.objects[number as usize].end();
        }
        self.local_count = count;
    }

    /// Gives 0 if there is no room. All bytes are the lowest of `contents`.
    pub fn malloc(&mut self, len: u64, origin: u32, contents: Cell) -> Result<u64, Trap> {
        if len > HEAP_BYTES {
            return Ok(0);
        }
        let room = len.next_power_of_two().max(4);
        let start = match self.freed_bytes.get_mut(&room).and_then(Vec::pop) {
            Some(start) => start,
            None if room > HEAP_BYTES - self.heap_used => return Ok(0),
            None => {
                self.heap_used += room;
                self.stack.end + self.heap_used - room
            }
        };
        let block = Object {
            start,
            len: len as u32,
            origin,
            unit: 1,
            storage: Storage::Heap,
            ..Object::default()
        };
        self.pages.fill(start, block.room(), contents)?;
        let is_due = self.freed_objects.len() > QUARANTINE;
        let number = self.freed_objects.pop_front_if(|_| is_due);
        Ok(self.install(number, block).map_or(0, |number| self.objects[number as usize].base))
    }

    /// What `free` may be given.
    pub fn block(&self, pointer: u64) -> Result<Object, Trap> {
        let object =
            self.object(pointer).filter(|it| it.base == pointer && it.storage == Storage::Heap);
        object.filter(|block| !block.has_ended).copied().ok_or(Trap::BadFree(pointer))
    }

    pub fn free(&mut self, pointer: u64) -> Result<(), Trap> {
        let (block, number) = (self.block(pointer)?, number_of(pointer));
        self.objects[number].end();
        self.freed_objects.push_back(number as u32);
        self.freed_bytes
            .entry(u64::from(block.len).next_power_of_two().max(4))
            .or_default()
            .push(block.start);
        Ok(())
    }

    /// What has the pointer's number now. That may be a later generation.
    #[inline(always)]
    pub fn object(&self, pointer: u64) -> Option<&Object> {
        self.objects.get(number_of(split(pointer).0))
    }

    #[inline(always)]
    pub fn load(&self, pointer: Cell, size: u8) -> Result<Cell, Trap> {
        Ok(self.pages.read(self.address(pointer, size.into(), false)?, size.into()))
    }

    #[inline(always)]
    pub fn store(&mut self, pointer: Cell, size: u8, value: Cell) -> Result<(), Trap> {
        self.pages.write(self.address(pointer, size.into(), true)?, size.into(), value)
    }

    /// Where in the pages an access is.
    #[inline(always)]
    pub fn address(&self, pointer: Cell, size: u64, is_store: bool) -> Result<u64, Trap> {
        if let Some(object) = self.objects.get(number_of(pointer.bits)) {
            let (offset, len) =
                (pointer.bits.wrapping_sub(object.base), u64::from(object.live_len));
            if offset < len
                && size <= len - offset
                && !pointer.is_unset()
                && !(is_store && object.storage == Storage::Constant)
            {
                return Ok(object.start + offset);
            }
        }
        self.stray_address(pointer, size, is_store)
    }

    #[cold]
    fn stray_address(&self, pointer: Cell, size: u64, is_store: bool) -> Result<u64, Trap> {
        Use::Address.check(pointer, self.checks)?;
        let address = self
            .object(pointer.bits)
            .and_then(|object| object.start.checked_add_signed(split(pointer.bits).1));
        let end = self.stack.end + self.heap_used + MARGIN;
        let allowed =
            address.filter(|&address| !self.checks && address.saturating_add(size) <= end);
        allowed.ok_or(Trap::BadAccess {
            pointer: pointer.bits,
            size: size.min(u32::MAX.into()) as u32,
            is_store,
        })
    }
}

#[inline(always)]
fn number_of(pointer: u64) -> usize {
    (pointer >> 32) as usize % MAX_OBJECTS
}
