//! A model of time, to tell whether fewer instructions have been bought with more stalls. It is
//! not a measurement: the latencies are the estimates in LLVM's scheduling model for gfx1200.
//!
//! One instruction issues per cycle, in order, once its sources are ready. Loads finish in order,
//! and `s_wait_loadcnt` stalls for them. Stores, the other waits and the runtime library take no
//! time, and there is no cache. A branch has its latency only if it is taken.

use std::collections::VecDeque;

use super::isa::{Encoding, Inst, Op, ScalarOp as S, VectorOp as V};
use super::registers::{FIRST_CONSTANT, NULL, Reg, SINK, VCC, is_vgpr};

const BRANCH: u64 = 32;
const LOAD: u64 = 320;
/// Its hardware number.
const SCC: Reg = 253;

pub(super) struct Timing {
    pub now: u64,
    /// When each register's latest value is there.
    ready: [u64; FIRST_CONSTANT as usize],
    /// When each outstanding load finishes.
    loads: VecDeque<u64>,
}

impl Timing {
    pub fn new() -> Timing {
        Timing { now: 0, ready: [0; FIRST_CONSTANT as usize], loads: VecDeque::new() }
    }

    pub fn issue(&mut self, inst: &Inst, encoding: Encoding, is_taken: bool) {
        let hidden_source = match inst.op {
            Op::OtherWait => return,
            Op::WaitLoads => return self.wait(inst.imm as usize),
            Op::SBranchVccZ | Op::SBranchVccNz | Op::Vector(V::DivFmas) => VCC,
            Op::SBranchScc0
            | Op::SBranchScc1
            | Op::Scalar(S::Cselect | S::Cselect64 | S::AddCarry | S::SubBorrow) => SCC,
            _ => NULL,
        };
        let sources = inst
            .src
            .into_iter()
            .chain([hidden_source])
            .filter_map(|reg| self.ready.get(reg as usize));
        let start = sources
            .fold(self.now - u64::from(encoding == Encoding::Paired), |start, &ready| {
                start.max(ready)
            });
        let sets_scc = matches!(inst.op, Op::Scalar(op) if !matches!(op, S::Mov | S::Mov64 | S::Mul | S::Cselect));
        for reg in [inst.dst, inst.mask_dst, if sets_scc { SCC } else { SINK }] {
            self.ready[reg as usize] = start + latency(inst);
        }
        if matches!(inst.op, Op::GlobalLoad | Op::ScratchLoad) {
            self.loads.push_back(start + LOAD);
        }
        self.now = start
            + if is_taken { BRANCH } else { 1 + u64::from(inst.op == Op::Vector(V::DivScale)) };
    }

    fn wait(&mut self, outstanding: usize) {
        let finished = self.loads.drain(..self.loads.len().saturating_sub(outstanding));
        self.now = finished.fold(self.now, u64::max);
    }
}

fn latency(inst: &Inst) -> u64 {
    match inst.op {
        Op::Scalar(S::Like(V::Rcp)) => 7,
        Op::Scalar(S::Like(V::MulHiU32 | V::MulHiI32 | V::Reverse)) => 2,
        Op::Scalar(S::Like(_)) => 4,
        Op::Scalar(_) => 2,
        Op::Wide(_) => {
            if is_vgpr(inst.dst) {
                6
            } else {
                2
            }
        }
        Op::ScalarLoad => 20,
        Op::GlobalLoad | Op::ScratchLoad => LOAD,
        Op::Vector(V::MulLo | V::MulHiU32 | V::MulHiI32) => 8,
        Op::Vector(V::Rcp) => 10,
        _ => 5,
    }
}
