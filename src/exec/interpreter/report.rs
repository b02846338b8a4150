//! What the interpreter says after a run: why it stopped and where, and what it executed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::code::Site;
use super::machine::Machine;
use super::trap::{NATIVE_STACK_BYTES, Trap, Use};
use crate::exec::Fault;
use crate::exec::fault::Cause;
use crate::ir::Inst;
use crate::support::source::Span;
use crate::support::text::{counted, printable};

/// Of a longer call stack, only this many calls at each end are shown.
const CALLS_SHOWN: usize = 6;

impl Machine<'_> {
    pub fn describe(&self, trap: Trap) -> Fault {
        let (cause, origin) = match trap {
            Trap::Other(cause) => (*cause, None),
            Trap::Unset(value, _) => (Cause::Program(self.message(&trap)), Some(value.origin())),
            Trap::BadAccess { array, .. } => {
                (Cause::Program(self.message(&trap)), Some(array.origin as usize))
            }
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
        let declaration =
            origin.map(|origin| self.program.origins[origin]).filter(|span| !span.is_empty());
        place.extend(
            declaration
                .map(|span| format!("{} is declared at {}", self.name(span), self.location(span))),
        );
        let span = stack.iter().map(|&site| self.span(site)).find(|span| !span.is_empty());
        Fault { cause, place, source_line: span.map(|span| self.program.source.line_number(span)) }
    }

    fn message(&self, trap: &Trap) -> String {
        match *trap {
            Trap::Unset(value, purpose) => {
                let span = self.program.origins[value.origin()];
                let from = if span.is_empty() {
                    String::new()
                } else {
                    format!(" from {}", self.name(span))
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
            Trap::BadAccess { address, array, is_store } => {
                let name = self.name(self.program.origins[array.origin as usize]);
                let index = match address as i32 {
                    i32::MIN | i32::MAX => "far out of range".into(),
                    address => format!("at index {}", i64::from(address) - i64::from(array.start)),
                };
                let (access, size) = (
                    if is_store { "store" } else { "load" },
                    counted(array.len as usize, "element"),
                );
                match address.wrapping_sub(array.start) < array.len {
                    true => format!("a store to {name}, which is constant"),
                    false => format!(
                        "out of bounds: a {access} {index} is outside the array {name}, which has {size}"
                    ),
                }
            }
            Trap::NoArray => {
                "a pointer is used that points into no array; has its function returned?".into()
            }
            Trap::DivisionByZero => "division by zero".into(),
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
            Trap::Other(ref cause) => cause.to_string(),
        }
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

    /// A declaration begins with its name, in source as in IR.
    fn name(&self, declaration: Span) -> String {
        let text = self.program.source.slice(declaration);
        format!("`{}`", printable(text.split([' ', '=']).next().unwrap_or_default()))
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
