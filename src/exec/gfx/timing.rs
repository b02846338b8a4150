//! A model of time, to tell whether fewer instructions have been bought with more stalls. It is
//! not a measurement: the latencies are the estimates in LLVM's scheduling model for gfx1200.
//!
//! One instruction issues per cycle, in order, once its sources are ready. Loads finish in order,
//! and `s_wait_loadcnt` stalls for them. Stores, the other waits and the runtime library take no
//! time, and there is no cache. A branch has its latency only if it is taken.
//!
//! Memory takes one cache line a cycle. So an access holds up what follows for as many cycles as
//! its lanes touch lines, and a load's latency counts from the last of them.

use std::collections::VecDeque;

use super::isa::{DoubleOp as D, Encoding, Inst, Op, ScalarOp as S, VectorOp as V, WideOp as W};
use super::registers::{EXEC, NULL, SCC, SINK, V0, VCC, VGPR_COUNT, is_vgpr};

const BRANCH: u64 = 32;
const LOAD: u64 = 320;
const REGISTERS: usize = (V0 + VGPR_COUNT) as usize;

pub(super) struct Timing {
    pub now: u64,
    /// When each register's latest value is there.
    ready: [u64; REGISTERS],
    /// When each outstanding load finishes.
    loads: VecDeque<u64>,
}

impl Timing {
    pub fn new() -> Timing {
        Timing { now: 0, ready: [0; REGISTERS], loads: VecDeque::new() }
    }

    pub fn issue(&mut self, inst: &Inst, encoding: Encoding, is_taken: bool, lines: u64) {
        let hidden_source = match inst.op {
            Op::OtherWait => return,
            Op::WaitLoads => return self.wait(inst.imm as usize),
            Op::Branch(condition) => condition.test().0,
            Op::Vector(V::DivFmas) | Op::Double(D::DivFmas) => VCC,
            Op::Scalar(S::Cselect | S::AddCarry | S::SubBorrow) | Op::Wide(W::Select) => SCC,
            _ => NULL,
        };
        let mask = if encoding != Encoding::Sop || inst.op == Op::SaveExec { EXEC } else { NULL };
        let sources = inst.src.into_iter().chain([hidden_source, mask]);
        let ready = sources.filter_map(|reg| self.ready.get(reg as usize).copied());
        let first = ready.fold(self.now - u64::from(encoding == Encoding::Paired), u64::max);
        let start = first + lines.saturating_sub(1);
        let sets_scc = match inst.op {
            Op::Scalar(S::Like(op)) => op.compares(),
            Op::Scalar(op) => !matches!(op, S::Mov | S::Mul | S::Cselect),
            op => op == Op::SaveExec,
        };
        let hidden_results = [(sets_scc, SCC), (inst.writes_exec(), EXEC)]
            .map(|(is_set, reg)| if is_set { reg } else { SINK });
        for reg in [inst.dst, inst.mask_dst].into_iter().chain(hidden_results) {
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
        Op::Scalar(S::Like(V::Rcp | V::Sqrt | V::Rsq)) => 7,
        Op::Scalar(S::Like(V::MulHiU32 | V::MulHiI32 | V::Reverse | V::Ctz | V::Clz | V::Bfm)) => 2,
        Op::Scalar(S::Like(_)) => 4,
        Op::Scalar(_) | Op::SaveExec | Op::GetPc => 2,
        Op::Wide(_) => {
            if is_vgpr(inst.dst) || inst.mask_dst != SINK {
                6
            } else {
                2
            }
        }
        Op::Double(D::Rcp | D::Rsq) => 40,
        Op::Double(_) => 38,
        Op::ScalarLoad => 20,
        Op::GlobalLoad | Op::ScratchLoad => LOAD,
        Op::Vector(V::MulLo | V::MulHiU32 | V::MulHiI32) => 8,
        Op::Vector(V::Rcp | V::RcpOfInteger | V::Sqrt | V::Rsq) => 10,
        _ => 5,
    }
}
