//! What the interpreter says after a run: why it stopped and where, and what it executed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::code::{External, Object, Site, Storage, Target};
use super::machine::Machine;
use super::memory::FIRST_OBJECT;
use super::trap::{NATIVE_STACK_BYTES, Trap, Use};
use crate::exec::Fault;
use crate::exec::fault::{Cause, DIVISION_BY_ZERO};
use crate::ir::Inst;
use crate::support::source::Span;
use crate::support::text::{counted, printable};

/// Of a longer call stack, only this many calls at each end are shown.
const CALLS_SHOWN: usize = 6;
/// An offset of this many bytes is more likely garbage than a miscounted index.
const FAR: u64 = 1 << 30;

impl Machine<'_> {
    pub fn describe(&self, trap: Trap) -> Fault {
        let lacks_input = matches!(trap, Trap::Unset(..) | Trap::DivisionByZero)
            && self.library.input_has_run_out;
        let (cause, origin) = match trap {
            Trap::Other(cause) => (*cause, None),
            Trap::Unset(value, _) => (Cause::Program(self.message(&trap)), Some(value.origin())),
            Trap::BadAccess { pointer, .. } | Trap::BadFree(pointer) => (
                Cause::Program(self.message(&trap)),
                self.object_of(pointer).map(|it| it.origin as usize),
            ),
            _ => (Cause::Program(self.message(&trap)), None),
        };
        let stack: Vec<Site> = self.stack().collect();
        let mut place: Vec<String> = Vec::new();
        for (depth, &site) in stack.iter().enumerate() {
            let from_end = depth.min(stack.len() - 1 - depth);
            if from_end < CALLS_SHOWN || stack.len() == 2 * CALLS_SHOWN + 1 {
                place.push(self.call_line(site));
            } else if depth == CALLS_SHOWN {
                place.push(format!("... {} more calls", stack.len() - 2 * CALLS_SHOWN));
            }
        }
        let declaration = origin.filter(|&origin| !self.program.origins[origin].is_empty());
        place.extend(declaration.map(|origin| {
            let (name, location) = (self.name(origin), self.location(self.program.origins[origin]));
            format!(
                "{name} is {} at {location}",
                if self.is_call(origin) { "allocated" } else { "declared" }
            )
        }));
        let span = stack.iter().map(|&site| self.span(site)).find(|span| !span.is_empty());
        Fault {
            cause,
            place,
            lacks_input,
            source_line: span.map(|span| self.program.source.line_number(span)),
        }
    }

    fn message(&self, trap: &Trap) -> String {
        match *trap {
            Trap::Unset(value, purpose) => {
                let span = self.program.origins[value.origin()];
                let from = if span.is_empty() {
                    String::new()
                } else {
                    format!(" from {}", self.name(value.origin()))
                };
                let what = match purpose {
                    Use::Branch => "a branch",
                    Use::Address => "an address",
                    Use::Mask => "whether a lane touches memory",
                    Use::Divisor => "the divisor of a lane",
                    Use::Output => "the output",
                    Use::ExitStatus => "the exit status",
                };
                format!("an uninitialised value{from} decides {what}")
            }
            Trap::BadAccess { pointer, size, is_store } => self.bad_access(pointer, size, is_store),
            Trap::BadFree(pointer) => match self.object_of(pointer) {
                Some(block) if block.storage == Storage::Heap && block.has_ended => {
                    "a block is freed twice".into()
                }
                Some(block) if block.storage == Storage::Heap => {
                    "a pointer into the middle of a block is freed".into()
                }
                _ => "a pointer is freed that `malloc` has not given".into(),
            },
            Trap::DivisionByZero => DIVISION_BY_ZERO.into(),
            Trap::OutOfStack => {
                format!(
                    "out of stack after {} nested calls; is the recursion too deep?",
                    self.frames.len()
                )
            }
            Trap::OutOfArrayStack => {
                "out of stack for local arrays; is the recursion too deep?".into()
            }
            Trap::AllocaInLoop => format!(
                "out of stack: an `alloca` in a loop takes new memory on each trip, and has filled \
                 the {} MiB of a native stack; put it in the entry block",
                NATIVE_STACK_BYTES >> 20
            ),
            Trap::Unreachable => "the program reached code marked `unreachable`".into(),
            Trap::Pause => "the program has paused, and nothing watches it".into(),
            Trap::Other(ref cause) => cause.to_string(),
        }
    }

    /// Unless its number has gone to another since.
    fn object_of(&self, pointer: Cell) -> Option<&Object> {
        self.memory.object(pointer).and_then(|(object, offset)| offset.and(Some(object)))
    }

    fn bad_access(&self, pointer: Cell, size: u32, is_store: bool) -> String {
        let (access, found) =
            (if is_store { "store" } else { "load" }, self.memory.object(pointer));
        let is_null = pointer.tag == 0 && (pointer.bits as i64).unsigned_abs() < FIRST_OBJECT;
        let Some((object, Some(offset))) = found else {
            return match found.map(|(object, _)| object.storage) {
                _ if is_null => format!("a {access} through a null pointer"),
                Some(Storage::Local) => format!(
                    "a {access} through a dangling pointer, to a local of a function that has returned"
                ),
                Some(Storage::Heap) => {
                    format!("a {access} through a pointer to a block that has been freed")
                }
                _ => format!("a {access} through a pointer that points into no variable"),
            };
        };
        let (name, len, unit) =
            (self.name(object.origin as usize), i64::from(object.len), i64::from(object.unit));
        match object.storage {
            Storage::Heap if object.has_ended => {
                return format!("a {access} through a pointer to a block that has been freed");
            }
            _ if object.has_ended => {
                return format!(
                    "a {access} through a dangling pointer to {name}, whose function has returned"
                );
            }
            _ if offset >= 0 && offset <= len - i64::from(size) => {
                return format!("a store to {name}, which is constant");
            }
            _ => {}
        }
        let is_far = offset.unsigned_abs() >= FAR;
        let is_element = object.storage != Storage::Heap
            && i64::from(size) == unit
            && (offset % unit == 0 || is_far);
        let (position, whole, extent) = match is_element {
            true => (
                format!("at index {}", offset / unit),
                "the array ",
                counted((len / unit) as usize, "element"),
            ),
            false => (
                format!("of {} at offset {offset}", counted(size as usize, "byte")),
                "",
                counted(len as usize, "byte"),
            ),
        };
        let position = if is_far { "far out of range" } else { &position };
        format!("out of bounds: a {access} {position} is outside {whole}{name}, which has {extent}")
    }

    /// Where each call in progress is, the innermost first.
    fn stack(&self) -> impl Iterator<Item = Site> {
        let callers = self.frames.iter().rev().map(|frame| frame.call as usize);
        [self.pc].into_iter().chain(callers).map(|pc| self.program.sites[pc])
    }

    fn span(&self, site: Site) -> Span {
        self.program.module.functions[site.function].insts[site.inst].span
    }

    fn call_line(&self, site: Site) -> String {
        let (function, span) =
            (&self.program.module.functions[site.function].name, self.span(site));
        if span.is_empty() {
            return format!("in {function}");
        }
        let source = &self.program.source;
        format!(
            "in {function} at {}: {}",
            self.location(span),
            source.file_at(span).excerpt(source.line_number(span))
        )
    }

    fn location(&self, span: Span) -> String {
        format!(
            "{}:{}",
            printable(self.program.source.file_at(span).name()),
            self.program.source.line_number(span)
        )
    }

    fn is_call(&self, origin: usize) -> bool {
        // A variable-length array is made by a call, but has a declaration like any variable.
        let mut calls = self.program.open_calls.iter();
        calls.any(|call| {
            call.origin as usize == origin
                && !matches!(call.target, Target::External(External::StackTake))
        })
    }

    /// A declaration begins with its name, in source as in IR.
    fn name(&self, origin: usize) -> String {
        match self.program.source.slice(self.program.origins[origin]) {
            _ if self.is_call(origin) => "the block".into(),
            "" => "a variable".into(),
            text if text.starts_with('"') => "a string".into(),
            text => format!("`{}`", printable(text.split([' ', '=']).next().unwrap_or_default())),
        }
    }

    /// Each instruction, and how often it was executed.
    pub fn executed(&self) -> Vec<(&Inst, u64)> {
        // A block is counted as it begins, and the calls in progress have not come to their ends.
        let mut stopped: FxHashMap<_, u64> = FxHashMap::default();
        for site in self.stack() {
            *stopped.entry((site.function, site.block, site.position as usize)).or_default() += 1;
        }
        let mut executed = Vec::new();
        for (&(function, block), &count) in self.program.blocks.iter().zip(&self.block_counts) {
            let insts = self.program.module.functions[function].insts_of(block);
            let mut count = count;
            for (position, (_, inst)) in insts.enumerate() {
                executed.push((inst, count));
                count =
                    count.saturating_sub(*stopped.get(&(function, block, position)).unwrap_or(&0));
            }
        }
        executed
    }

    pub fn opcode_counts(&self) -> BTreeMap<&'static str, u64> {
        let mut counts = BTreeMap::new();
        for (inst, count) in self.executed().into_iter().filter(|&(_, count)| count > 0) {
            *counts.entry(inst.kind.opcode()).or_default() += count;
        }
        counts
    }
}
