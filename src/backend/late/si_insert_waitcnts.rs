//! Inserts the waits for loads. The hardware does not: until a wait, a load's destination may be
//! neither read nor written.
//!
//! ```text
//! v1 = load ...                           v1 = load ...
//! v2 = load ...                     =>    v2 = load ...
//! v3 = add v1, 1                          s_wait_loadcnt 1
//!                                         v3 = add v1, 1
//! ```
//!
//! Loads finish in order, and `s_wait_loadcnt N` waits until at most N are outstanding (RDNA4 ISA,
//! 5.7.1). Each wait comes as late as it can and lets later loads run on. No load stays outstanding
//! past a call or the end of its block, so no analysis across blocks is needed.
//!
//! A function still begins by waiting for its caller's loads, as LLVM's convention has it.

use crate::mir::{Block, BlockId, Function, Inst, Opcode, Operand};
use crate::support::source::Span;

/// The counter stops at 63, so a wait for 63 would wait for nothing.
const MAX_COUNT: usize = 62;

pub(crate) fn run(function: &mut Function) {
    let mut loads = Loads { issued: 0, finished: 0, latest: [0; 256] };
    function.blocks.values_mut().for_each(|block| insert_waits(block, &mut loads));

    if !function.is_kernel && !function.has_waits() {
        let entry = &mut function.blocks[BlockId::ENTRY].insts;
        let span = entry.first().map(|first| first.span).unwrap_or_default();
        entry.insert(0, Inst::new(Opcode::S_WAIT_LOADCNT_DSCNT, &[Operand::Imm(0)], span));
    }
}

/// Loads are numbered from 1 as they are issued.
struct Loads {
    issued: usize,
    finished: usize,
    /// The last load into each VGPR.
    latest: [usize; 256],
}

impl Loads {
    fn wait_for(&mut self, load: usize, span: Span, out: &mut Vec<Inst>) {
        if load > self.finished {
            let count = (self.issued - load).min(MAX_COUNT);
            out.push(Inst::new(Opcode::S_WAIT_LOADCNT, &[Operand::Imm(count as i32)], span));
            self.finished = self.issued - count;
        }
    }
}

fn insert_waits(block: &mut Block, loads: &mut Loads) {
    block.rewrite(|inst, out| {
        if let (Opcode::S_WAIT_LOADCNT, Some(&Operand::Imm(count))) =
            (inst.opcode, inst.operands.first())
        {
            loads.finished = loads.finished.max(loads.issued.saturating_sub(count as usize));
        }
        let vgprs = inst.regs().flat_map(|(reg, _)| reg.vgprs());
        let latest = vgprs.map(|vgpr| loads.latest[usize::from(vgpr)]).max().unwrap_or(0);
        let is_barrier = inst.opcode.is_call() || inst.opcode.is_terminator();
        loads.wait_for(if is_barrier { loads.issued } else { latest }, inst.span, out);

        if inst.opcode.is_load() {
            loads.issued += 1;
            inst.defs()
                .flat_map(|(reg, _)| reg.vgprs())
                .for_each(|vgpr| loads.latest[usize::from(vgpr)] = loads.issued);
        }
        out.push(inst);
    });
    let span = block.end_span();
    loads.wait_for(loads.issued, span, &mut block.insts);
}
