//! The program's *objects*: its globals, its locals whose addresses are used, and its blocks of the
//! heap.
//!
//! The bits of a pointer are an address, so a program may compute with them as it likes. Beside the
//! bits, its [`Cell`] has the number of the object that it was derived from, and every access is
//! checked against that object's bounds. A pointer that is made from an integer has no such number,
//! and belongs to the object that lies at its address. (Memarian and others, "Exploring C Semantics
//! and Pointer Provenance", 2019.)
//!
//! ```text
//! | zero: 17 bits, as on x86-64 | generation: 7 bits | place in the pages: 40 bits |
//! ```
//!
//! An object's number is used again once it has ended, in the next generation. A pointer that has
//! outlived its object is therefore found out, but for one time in 128.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::code::{Object, Program, Storage};
use super::pages::Pages;
use super::trap::{Trap, Use};
use crate::exec::Limits;
use crate::exec::fault::Cause;
use crate::ir::{Align, Type, Types, Value};
use crate::support::id::EntityRef;

/// As in toyc's own code, unchecked programs may stray a little from their arrays.
const MARGIN: u64 = 4096;
/// No object is so low that a member or element of a null pointer is likely to reach it.
pub(super) const FIRST_OBJECT: u64 = 4 << 20;
const GENERATION: u64 = 1 << 40;
const GENERATIONS: u64 = 128;
/// The address of the first function. It is beyond all objects.
pub(super) const FIRST_FUNCTION: u64 = GENERATION / 2;
const MAX_OBJECTS: usize = 1 << 24;
/// A `malloc` gives a null pointer if the blocks in use would have more bytes than this.
const HEAP_BYTES: u64 = 1 << 31;
/// Each block has room for the next power of two, and that room serves only blocks of its size.
const HEAP_ROOM: u64 = 8 * HEAP_BYTES;
/// How many freed blocks keep their numbers, so that a message can say where they came from.
const QUARANTINE: usize = 1 << 16;

/// The value of any constant but a vector. `objects` are those of the [`Program`].
pub(super) fn constant(value: Value, objects: &[Object]) -> Cell {
    match value {
        Value::Global(id) => {
            Cell { bits: objects[1 + id.index()].base, tag: 1 + id.index() as u32 }
        }
        Value::Function(id) => Cell::number(FIRST_FUNCTION + id.index() as u64),
        _ => value.all_bits().map_or(Cell::unset(0), Cell::number),
    }
}

pub(super) fn variable(
    types: &Types,
    (ty, align): (Type, Option<Align>),
    origin: usize,
    storage: Storage,
) -> Object {
    let (len, element) = (types.size(ty) as u32, types.innermost(ty));
    let unit = if types.is_aggregate(element) { 1 } else { types.size(element) as u8 };
    let (origin, alignment_bits) = (origin as u32, types.variable_align(ty, align).ilog2() as u8);
    Object { len, live_len: len, origin, unit, alignment_bits, storage, ..Object::default() }
}

fn room_in_heap(len: u64) -> u64 {
    len.next_power_of_two().max(16)
}

pub(super) struct Memory {
    pub pages: Pages,
    /// Number 0 has no bytes. The null pointer points there.
    pub objects: Vec<Object>,
    global_count: usize,
    /// The numbers of the locals, and how many of them belong to calls in progress.
    pub locals: Vec<u32>,
    pub local_count: usize,
    stack: std::ops::Range<u64>,
    /// Each start of a room in the heap, in order, with the last block that has been there.
    blocks: Vec<(u64, u32)>,
    heap_end: u64,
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
            global_count: program.objects.len(),
            locals: Vec::new(),
            local_count: 0,
            stack: program.stack.clone(),
            blocks: Vec::new(),
            heap_end: program.stack.end,
            heap_used: 0,
            freed_objects: VecDeque::new(),
            freed_bytes: FxHashMap::default(),
            checks: !limits.skips_checks,
        }
    }

    /// Gives `object` the number of one that has ended, or a new one. Returns a pointer to it.
    fn install(&mut self, number: Option<u32>, object: Object) -> Option<Cell> {
        let number = match number {
            Some(number) => number as usize,
            None if self.objects.len() == MAX_OBJECTS => return None,
            None => {
                self.objects.push(Object::default());
                self.objects.len() - 1
            }
        };
        let generation = (self.objects[number].base / GENERATION + 1) % GENERATIONS;
        let base = generation * GENERATION + object.start;
        self.objects[number] = Object { base, live_len: object.len, ..object };
        Some(Cell { bits: base, tag: number as u32 })
    }

    /// Makes a local of uninitialised bytes, and returns a pointer to it.
    pub fn allocate(&mut self, local: &Object) -> Result<Cell, Trap> {
        let last =
            self.locals[..self.local_count].last().map(|&number| self.objects[number as usize]);
        let start = local.aligned(last.map_or(self.stack.start, |last| last.start + last.room()));
        if start + local.room() > self.stack.end {
            return Err(Trap::OutOfArrayStack);
        }
        self.pages.fill(start, local.room(), Cell::unset(local.origin as usize))?;
        let pointer =
            self.install(self.locals.get(self.local_count).copied(), Object { start, ..*local });
        let pointer = pointer.ok_or(Trap::OutOfArrayStack)?;
        self.locals.extend((self.local_count == self.locals.len()).then_some(pointer.tag));
        self.local_count += 1;
        Ok(pointer)
    }

    /// The same for a variable-length array.
    pub fn allocate_variable(&mut self, len: u64, origin: u32) -> Result<Cell, Trap> {
        let (size, storage) = (len.min(u32::MAX.into()) as u32, Storage::Local);
        let array =
            Object { len: size, origin, unit: 1, alignment_bits: 4, storage, ..Object::default() };
        self.allocate(&array).map_err(|_| {
            let len = len as i64;
            Cause::Program(format!("out of stack for a variable-length array of {len} bytes"))
                .into()
        })
    }

    /// Ends all locals but the first `count`.
    #[inline(always)]
    pub fn end_locals(&mut self, count: usize) {
        for &number in &self.locals[count..self.local_count] {
            self.objects[number as usize].end();
        }
        self.local_count = count;
    }

    /// Gives a null pointer if there is no room. All bytes are the lowest of `contents`.
    pub fn malloc(
        &mut self,
        len: u64,
        alignment: u64,
        origin: u32,
        contents: Cell,
    ) -> Result<Cell, Trap> {
        if len.max(alignment) > HEAP_BYTES - self.heap_used {
            return Ok(Cell::ZERO);
        }
        let room = room_in_heap(len.max(alignment));
        let start = match self.freed_bytes.get_mut(&room).and_then(Vec::pop) {
            Some(start) => start,
            None if self.heap_end - self.stack.end > HEAP_ROOM => return Ok(Cell::ZERO),
            None => {
                let start = self.heap_end.next_multiple_of(room);
                self.blocks.push((start, 0));
                self.heap_end = start + room;
                start
            }
        };
        self.pages.fill(start, len.next_multiple_of(4), contents)?;
        Ok(self.install_block(start, len, origin))
    }

    fn install_block(&mut self, start: u64, len: u64, origin: u32) -> Cell {
        let storage = Storage::Heap;
        let block =
            Object { start, len: len as u32, origin, unit: 1, storage, ..Object::default() };
        let is_due = self.freed_objects.len() > QUARANTINE;
        let number = self.freed_objects.pop_front_if(|_| is_due);
        let Some(pointer) = self.install(number, block) else { return Cell::ZERO };
        let index = self.blocks.partition_point(|&(other, _)| other < start);
        self.blocks[index].1 = pointer.tag;
        self.heap_used += len;
        pointer
    }

    /// The old pointer is dead even if the bytes stay where they are. They do while they fit their
    /// room, so that a block which grows a little at a time is seldom copied.
    pub fn realloc(&mut self, pointer: Cell, len: u64, origin: u32) -> Result<Cell, Trap> {
        let (number, unset) = (self.block(pointer)?, Cell::unset(origin as usize));
        let (start, old_len) = (self.objects[number].start, u64::from(self.objects[number].len));
        if len <= HEAP_BYTES - self.heap_used && room_in_heap(len) == room_in_heap(old_len) {
            self.pages.fill(start + old_len, len.saturating_sub(old_len), unset)?;
            self.end_block(number);
            return Ok(self.install_block(start, len, origin));
        }
        let new = self.malloc(len, 1, origin, unset)?;
        if new != Cell::ZERO {
            self.pages.copy(new.bits % GENERATION, start, len.min(old_len))?;
            self.free(pointer)?;
        }
        Ok(new)
    }

    pub fn free(&mut self, pointer: Cell) -> Result<(), Trap> {
        let number = self.block(pointer)?;
        let Object { start, len, .. } = self.objects[number];
        self.end_block(number);
        self.freed_bytes.entry(room_in_heap(len.into())).or_default().push(start);
        Ok(())
    }

    /// The number of a block that `free` may be given.
    fn block(&self, pointer: Cell) -> Result<usize, Trap> {
        let number = self.traced(pointer).tag as usize;
        let is_block = |it: &Object| it.base == pointer.bits && it.storage == Storage::Heap;
        let is_live = self.objects.get(number).is_some_and(|it| is_block(it) && !it.has_ended);
        if is_live { Ok(number) } else { Err(Trap::BadFree(pointer)) }
    }

    fn end_block(&mut self, number: usize) {
        self.objects[number].end();
        self.freed_objects.push_back(number as u32);
        self.heap_used -= u64::from(self.objects[number].len);
    }

    /// Gives a pointer that was made from an integer the number of the last object that starts at
    /// or below its address.
    pub fn traced(&self, pointer: Cell) -> Cell {
        let (place, objects) = (pointer.bits % GENERATION, &self.objects);
        let tag = if pointer.tag != 0 || place >= self.heap_end {
            pointer.tag
        } else if place < self.stack.start {
            objects[..self.global_count].partition_point(|it| it.start <= place) as u32 - 1
        } else if place < self.stack.end {
            let live = &self.locals[..self.local_count];
            let below = live.partition_point(|&it| objects[it as usize].start <= place);
            self.locals.get(below.saturating_sub(1)).copied().unwrap_or(0)
        } else {
            let below = self.blocks.partition_point(|&(start, _)| start <= place);
            self.blocks[..below].last().map_or(0, |&(_, number)| number)
        };
        Cell { tag, ..pointer }
    }

    /// What has the pointer's number now, and how far into it the pointer is. There is no offset
    /// if the pointer is of an earlier generation.
    pub fn object(&self, pointer: Cell) -> Option<(&Object, Option<i64>)> {
        let number = Some(self.traced(pointer).tag).filter(|&number| number != 0)?;
        let object = self.objects.get(number as usize)?;
        let offset = pointer.bits.wrapping_sub(object.base) as i64;
        let is_stale = matches!(object.storage, Storage::Local | Storage::Heap)
            && offset.unsigned_abs() > GENERATION / 2
            && pointer.bits < GENERATIONS * GENERATION;
        Some((object, (!is_stale).then_some(offset)))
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
        if let Some(object) = self.objects.get(pointer.tag as usize) {
            let (offset, len) =
                (pointer.bits.wrapping_sub(object.base), u64::from(object.live_len));
            if offset < len
                && size <= len - offset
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
        let (traced, place) = (self.traced(pointer), pointer.bits % GENERATION);
        if traced != pointer {
            self.address(traced, size, is_store)
        } else if !self.checks && place.saturating_add(size) <= self.heap_end + MARGIN {
            Ok(place)
        } else {
            Err(Trap::BadAccess { pointer, size: size.min(u32::MAX.into()) as u32, is_store })
        }
    }
}
