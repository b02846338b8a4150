//! Executes any one instruction, lane by lane and with every check. The fast paths in
//! [`stretch`](super::stretch) must give the same results.

use super::isa::{Inst, Op};
use super::machine::{Ending, Machine, Stop, fault};
use super::registers::{EXEC, SCC};
use super::scalar;

impl Machine<'_> {
    /// Returns where the instruction jumps to, if it does.
    #[inline(never)]
    pub fn step(&mut self, inst: &Inst) -> Result<Option<usize>, Stop> {
        self.check_division(inst)?;
        let get = |reg| self.regs.get(0, reg);
        match inst.op {
            Op::Branch(condition) => return Ok(condition.holds(get).then_some(inst.imm as usize)),
            Op::SCall | Op::SSwapPc | Op::SSetPc => return self.jump_and_link(inst).map(Some),
            Op::SEndPgm => return Err(Box::new(Ending::Exit(0))),
            Op::STrap => return Err(fault("the program reached code marked `unreachable`".into())),
            Op::EndOfCode => return Err(fault("the program ran past its last instruction".into())),
            Op::WaitLoads => self.loads.wait(inst.imm as u64),
            Op::OtherWait => {}
            Op::GlobalLoad | Op::GlobalStore | Op::ScratchLoad | Op::ScratchStore => {
                self.access_memory(inst)?
            }
            Op::ScalarLoad => self.load_scalars(inst)?,
            Op::Scalar(op) => {
                let (result, scc) = scalar::compute(op, inst, get);
                self.regs.set(0, inst.dst, result);
                scc.into_iter().for_each(|scc| self.regs.set(0, SCC, scc.into()));
            }
            Op::SaveExec => {
                let (old, new) = (get(EXEC), scalar::new_exec(inst, get));
                for (reg, value) in [(EXEC, new), (inst.dst, old), (SCC, (new != 0).into())] {
                    self.regs.set(0, reg, value);
                }
            }
            Op::GetPc => {
                self.regs.set_scalar_pair(inst.dst, self.program.origins[self.pc].address + 4)
            }
            Op::Double(op) => self.regs.double(op, inst),
            Op::Half(op) => self.regs.half(op, inst),
            Op::Swap => self.regs.swap(inst),
            Op::Wide(op) => self.regs.wide(op, inst),
            Op::MoveFromIndexed | Op::MoveToIndexed => self
                .regs
                .move_indexed(inst)
                .ok_or_else(|| fault("`m0` leads beyond the vector registers".into()))?,
            Op::Vector(op) => self.regs.vector(op, inst),
            Op::Shuffled(op) => {
                self.regs.shuffled(op, inst, &self.program.shuffles[inst.imm as usize])
            }
            Op::Permute { crosses } => self.regs.permute(inst, crosses),
            Op::ReadFirstLane | Op::ReadLane | Op::WriteLane => self.regs.move_across_lanes(inst),
        }
        Ok(None)
    }
}
