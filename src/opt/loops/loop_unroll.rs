//! Unrolls a small counting loop, so that a *round* of several trips shares one test, and their
//! loads can overlap.
//!
//! ```text
//!                                         while (i < n - 3) {
//! do s += a[i];                     =>      s += a[i] + a[i + 1] + a[i + 2] + a[i + 3];  i += 4;
//! while (++i < n);                        }
//!                                         while (i < n) s += a[i++];
//! ```
//!
//! What long rounds leave over goes to short ones, and the last trips to the original loop. If the
//! trips are known, those left over are simply written out (Muchnick, "Advanced Compiler Design and
//! Implementation", 17.4.3).

use crate::ir::BinaryOp::{Add, Sub};
use crate::ir::Predicate::{self, Ne, Sgt, Slt, Ugt};
use crate::ir::{BlockId, Builder, Function, InstKind, Module, Type, Value};
use crate::opt::support::cost;
use crate::opt::support::demote::{isolate, with_variables};
use crate::opt::support::evolution::counter::Counter;
use crate::opt::support::fragment::Fragment;
use crate::opt::support::nest::{Loop, Nest};

/// The most trips in a round, and the most that it may cost. A round waits for memory only once,
/// so loads are worth long ones, but not in a loop that runs just once.
const PLAIN: (usize, usize) = (4, 112);
const WITH_LOADS: (usize, usize) = (16, 256);
/// Unknown trips need three loops, and every copy costs compile time.
const MAX_UNKNOWN_TRIPS: usize = 8;
/// A short round is this fraction of a long one.
const SHORTENING: usize = 4;
const MAX_STEP: u32 = 1 << 16;
/// In instructions that are copied.
const BUDGET: usize = 4000;

pub(crate) fn run(module: &mut Module) {
    let mut budget = BUDGET + module.definitions().map(Function::size).sum::<usize>() / 4;
    let main = module.main();
    with_variables(module, |module, id, function| {
        let Some(nest) = Nest::prepare(function) else { return false };
        let mut chosen = Vec::new();
        for it in nest.loops.iter().filter(|it| it.is_innermost) {
            let kinds = || nest.insts(function, it).map(|(_, kind)| kind);
            let has_loads = kinds().any(|kind| matches!(kind, InstKind::Load { .. }));
            let runs_once = Some(id) == main && it.is_outermost;
            let (max_trips, max_cost) = if has_loads && !runs_once { WITH_LOADS } else { PLAIN };
            let factor = max_trips.min(max_cost / kinds().map(cost).sum::<usize>().max(1));
            let size = factor * kinds().count();
            if factor >= 3
                && size <= budget
                && kinds().all(|kind| !kind.is_call())
                && let Some(counter) = Counter::of(function, &nest, it).filter(suits_rounds)
            {
                budget -= size;
                chosen.push((it, counter, factor));
            }
        }
        for (it, counter, ..) in &mut chosen {
            // These may be another loop's results, and isolating that mends only the uses it sees.
            for value in [&mut counter.start, &mut counter.bound] {
                if value.inst().is_some() {
                    *value = Builder::before_exit(module, function, it.preheader)
                        .binary_with(Add, *value, 0);
                }
            }
        }
        let regions: Vec<_> = chosen.iter().map(|(it, ..)| nest.blocks(it)).collect();
        isolate(module, function, &regions);
        for &(it, ref counter, factor) in &chosen {
            function.remark_on_exit(
                counter.latch,
                "The loop is small and counts, so several trips share a test.",
            );
            let body = Fragment::of(function, nest.blocks(it));
            let mut unroller = Unroller { module, function, it, counter, body };
            match counter.constant_trips() {
                Some(trips) => unroller.unroll_known(trips, factor),
                None => unroller.unroll(factor.min(MAX_UNKNOWN_TRIPS)),
            }
        }
        !chosen.is_empty()
    });
}

/// A round may start only if the counter is far enough from its bound, which `!=` does not tell.
fn suits_rounds(counter: &Counter) -> bool {
    counter.predicate != Ne && counter.approach().is_some_and(|it| it.stride < MAX_STEP)
}

struct Unroller<'a> {
    module: &'a mut Module,
    function: &'a mut Function,
    it: &'a Loop,
    counter: &'a Counter,
    body: Fragment,
}

impl Unroller<'_> {
    fn unroll_known(&mut self, trips: usize, most: usize) {
        let Counter { start, step, latch, mut exit, .. } = *self.counter;
        let even = (most / 2 + 1..=most).rev().find(|&factor| trips.is_multiple_of(factor));
        let factor = even.unwrap_or(most);
        let (rounds, rest) = (trips / factor, trips % factor);
        if rest > 0 {
            exit = self.body.paste_trips(self.function, latch, rest, exit).0;
        }
        let first = match rounds {
            0 => exit,
            1 => self.body.paste_trips(self.function, latch, factor, exit).0,
            _ => {
                let change = Value::Int(((trips - rest) as i32).wrapping_mul(step));
                let end = self.at(self.it.preheader).binary(Add, start, change);
                self.rounds(factor, Ne, end, exit)
            }
        };
        self.function.retarget(self.it.preheader, self.it.header, first);
    }

    fn unroll(&mut self, most: usize) {
        let Counter { phi, start, step, predicate, bound, latch, exit, .. } = *self.counter;
        let (preheader, strict) = (self.it.preheader, if step > 0 { Slt } else { Sgt });
        // Isolating the loop has turned the counter's phi into a load from a variable.
        let load = self.function.insts[phi].kind.clone();
        let span = self.function.insts[self.function.terminator(latch)].span;
        // The counter is never beyond `end` when a trip starts, so their distance cannot wrap.
        let condition = self.at(preheader).compare(strict, start, bound);
        let end = self.at(preheader).select(condition, bound, start);

        // From the shortest round to the longest, each in front of the last.
        let mut shorter = self.it.header;
        for factor in [most / SHORTENING, most].into_iter().filter(|&factor| factor > 1) {
            let margin = (factor as i32 - 1) * step.abs() - i32::from(predicate != strict);
            let [entry, after] =
                [(); 2].map(|()| self.function.new_block(InstKind::Unreachable, span));
            let limit = Value::Int(-margin * step.signum());
            let limit = self.at(entry).binary(Add, end, limit);
            let first = self.rounds(factor, strict, limit, after);

            let [before, past] = [entry, after].map(|at| self.at(at).emit(load.clone(), Type::I32));
            let (high, low) = if step > 0 { (end, before) } else { (before, end) };
            let distance = self.at(entry).binary(Sub, high, low);
            let condition = self.at(entry).compare(Ugt, distance, Value::Int(margin));
            self.at(entry).branch(condition, first, shorter);
            let condition = self.at(after).compare(predicate, past, bound);
            self.at(after).branch(condition, shorter, exit);
            shorter = entry;
        }
        self.function.retarget(preheader, self.it.header, shorter);
    }

    /// Makes a loop of rounds, which goes on while `counter predicate limit`. Returns its header.
    fn rounds(
        &mut self,
        factor: usize,
        predicate: Predicate,
        limit: Value,
        exit: BlockId,
    ) -> BlockId {
        let Counter { latch, next, .. } = *self.counter;
        let (first, copy) = self.body.paste_trips(self.function, latch, factor, exit);
        let (last, next) = (copy.block(latch), copy.value(next));
        let condition = self.at(last).compare(predicate, next, limit);
        self.at(last).branch(condition, first, exit);
        first
    }

    fn at(&mut self, block: BlockId) -> Builder<'_> {
        Builder::before_exit(self.module, self.function, block)
    }
}
