//! Pairs a move, or float arithmetic, with a neighbouring instruction. In a wave of 32 lanes the vector unit can issue
//! both at once (RDNA4 ISA, 7.8, "VOPD").
//!
//! ```text
//! v_mov_b32 v0, 7                   =>    v_dual_mov_b32 v0, 7 :: v_dual_add_nc_u32 v1, 1, v2
//! v_add_nc_u32 v1, 1, v2
//! ```
//!
//! One result must be in an even register and one in an odd. Corresponding sources must be in different
//! banks, a register's bank being its number modulo 4. There is room for one literal.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::mir::{ConstantBus, Function, Inst, Opcode, Operand, RegClasses};

static DUALS: LazyLock<FxHashMap<[Opcode; 2], Opcode>> = LazyLock::new(|| {
    Opcode::ALL.iter().filter_map(|&dual| Some((dual.form().halves?, dual))).collect()
});

pub(crate) fn run(function: &mut Function) {
    let classes = &function.classes;
    for block in function.blocks.values_mut() {
        block.insts.dedup_by(|second, first| {
            let dual = pair(classes, first, second).or_else(|| pair(classes, second, first));
            dual.map(|dual| *first = dual).is_some()
        });
    }
}

fn pair(classes: &RegClasses, x: &Inst, y: &Inst) -> Option<Inst> {
    let vgpr = |operand: Operand| operand.reg()?.vgpr();
    let results = [*x.operands.first()?, *y.operands.first()?];
    if vgpr(results[0])? % 2 == vgpr(results[1])? % 2 {
        return None;
    }
    let opcode = *DUALS.get(&[x.opcode, y.opcode])?;
    let feeds = |a: &Inst, b: &Inst| a.defs().any(|(result, _)| b.reads(result));
    let mut bus = ConstantBus::default();
    let fits = x
        .sources()
        .zip(y.sources())
        .all(|(a, b)| vgpr(a).zip(vgpr(b)).is_none_or(|(a, b)| a % 4 != b % 4))
        && x.sources().chain(y.sources()).all(|source| bus.admits(classes, source))
        && !feeds(x, y)
        && !feeds(y, x);
    let operands: SmallVec<[Operand; 6]> =
        results.into_iter().chain(x.sources()).chain(y.sources()).collect();
    let origins = [y.origins[0], x.origins[0]];
    fits.then(|| Inst { origins, ..Inst::new(opcode, &operands, y.span) })
}
