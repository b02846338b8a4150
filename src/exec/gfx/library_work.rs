//! Charges the C library's instructions, which have no source line, to the calls that lead to them.

use std::ops::Range;

use super::isa::{Encoding, Op};
use super::program::Program;

pub(super) struct LibraryWork {
    /// For each call in progress: where it returns to, and the innermost call with a source line.
    calls: Vec<(usize, Option<usize>)>,
    /// By the index of a call.
    charged: Vec<u64>,
    /// How many instructions come before each index. A pair takes two indexes, and counts once.
    before: Vec<u64>,
}

impl LibraryWork {
    pub fn new(program: &Program) -> LibraryWork {
        let mut before = vec![0];
        for (pc, origin) in program.origins.iter().enumerate() {
            before.push(before[pc] + u64::from(origin.encoding != Encoding::Paired));
        }
        LibraryWork { calls: Vec::new(), charged: vec![0; program.code.len()], before }
    }

    /// The instructions in `done` have run one after another, and have led to `next`.
    pub fn note(&mut self, program: &Program, done: Range<usize>, next: usize) {
        let last = done.end - 1;
        let has_line = program.origins[last].source_line > 0;
        let payer = if has_line { Some(last) } else { self.calls.last().and_then(|call| call.1) };
        if let Some(call) = payer.filter(|_| !has_line) {
            self.charged[call] += self.before[done.end] - self.before[done.start];
        }
        match program.code[last].op {
            // What the engine supplies returns within the same step.
            Op::SCall | Op::SSwapPc if next != done.end => self.calls.push((done.end, payer)),
            Op::SSetPc => _ = self.calls.pop_if(|&mut (back, _)| back == next),
            _ => {}
        }
    }

    pub fn of_call(&self, pc: usize) -> u64 {
        self.charged[pc]
    }
}
