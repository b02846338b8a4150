//! Deletes the computations whose results nothing reads, such as the `i + 1` that has become the
//! offset of a load. A sweep from the end meets each user before its operands. Writes to EXEC go
//! too, if the next one comes before any instruction that depends on it.

use super::{Values, pure_result};
use crate::analysis::cfg::Cfg;
use crate::backend::analysis::exec::{enters_join, exec_liveness, lanes_after, needs_exec};
use crate::mir::{Function, Reg};

pub(crate) fn run(function: &mut Function) {
    let (cfg, mut values) = (function.cfg(), Values::of(function));
    for block in cfg.reverse_postorder().into_iter().rev() {
        function.blocks[block].retain_backward(|inst| {
            let is_unused = inst.virt_defs().any(|(reg, _)| values.use_counts[reg] == 0)
                && pure_result(inst).is_some();
            inst.virt_uses().filter(|_| is_unused).for_each(|(reg, _)| values.use_counts[reg] -= 1);
            !is_unused
        });
    }
    if values.changes_exec && function.virt_reg_count > 0 {
        remove_exec_writes(function, &cfg);
    }
}

fn remove_exec_writes(function: &mut Function, cfg: &Cfg) {
    function.make_jumps_explicit();
    let liveness = exec_liveness(function, cfg);
    for (id, block) in &mut function.blocks {
        let mut is_live = liveness.len(liveness.live_out[id]) > 0;
        block.retain_backward(|inst| {
            let is_dead = !is_live && lanes_after(inst, None).is_some();
            is_live =
                needs_exec(inst) || enters_join(inst, cfg) || is_live && !inst.writes(Reg::Exec);
            !is_dead
        });
    }
}
