//! Decides where all 32 lanes are on.
//!
//! ```text
//! before:  %n = ...                       before:  %0 = ...                    ; lane 0 only
//!                                                  $exec_lo = -1
//! loop:    %v = add %w, splat(%n)   =>    loop:    %1 = V_READFIRSTLANE %0
//!                                                  %3 = V_ADD %1, %2
//! after:   ...                            after:   $exec_lo = 1
//! ```
//!
//! A block is *full*, with all lanes on, if it works on a vector or one lives through it. Copies
//! and spills then move whole vectors, and the allocator need not know about lanes. Masked accesses
//! and calls have EXEC narrowed for them much later, by `si-lower-lane-masks`.
//!
//! A scalar that is computed in a full block is in every lane of its VGPR. That stays so within a
//! *region*: full blocks that can be entered only through the first. A scalar from anywhere else is
//! sure to be in lane 0 only, and reaches the others through an SGPR. To do that seldom, a region
//! grows over the loops around it for as long as they have no calls.

use crate::analysis::cfg::Cfg;
use crate::analysis::liveness::{Access, Accesses, Liveness};
use crate::analysis::loops::Loops;
use crate::backend::regalloc::edges::split_critical_edges;
use crate::ir::{BlockId, Function, InstId, InstKind, Module, Type, Value};
use crate::mir::{self, ALL_LANES, FIRST_LANE, Inst, Operand};
use crate::support::id::SecondaryMap;

#[derive(Default)]
pub struct Regions {
    /// For each full block, one that stands for its region.
    regions: SecondaryMap<BlockId, Option<BlockId>>,
    /// The full blocks of call-free loops. Their predecessors are all full.
    is_in_nest: SecondaryMap<BlockId, bool>,
    homes: SecondaryMap<InstId, BlockId>,
}

impl Regions {
    pub fn find(
        module: &Module,
        function: &Function,
        cfg: &Cfg,
        loops: &Loops,
        is_needed: &SecondaryMap<InstId, bool>,
    ) -> Regions {
        if !module.types.has_vectors() {
            return Regions::default();
        }
        let has_vectors = blocks_with_vectors(module, function, cfg, is_needed);
        let loop_has_vectors = loops.max_over_loops(|block| has_vectors[block]);
        let loop_has_calls = loops.max_over_loops(|block| function.has_call_in(block));

        let mut found = Regions { homes: function.homes(), ..Regions::default() };
        let order = loops.contiguous_order();
        for &block in &order {
            let around =
                if loops.is_header(block) { loops.parent(block) } else { loops.innermost(block) };
            let around = around.filter(|&header| found.is_in_nest[header]);
            let starts_nest =
                loops.is_header(block) && loop_has_vectors[block] && !loop_has_calls[block];
            found.is_in_nest[block] = around.is_some() || starts_nest;
            found.regions[block] = match around {
                Some(header) => found.regions[header],
                None if starts_nest => Some(found.enter_nest(block, cfg, loops)),
                None => has_vectors[block].then_some(block),
            };
        }
        found
    }

    /// Makes the blocks before `header` full, so that its phis get their values in all lanes. If
    /// there is just one, the region starts there.
    fn enter_nest(&mut self, header: BlockId, cfg: &Cfg, loops: &Loops) -> BlockId {
        let mut before = cfg.predecessors[header].clone();
        before.retain(|from| !loops.dominators.dominates(header, *from));
        before.iter().for_each(|&from| _ = self.regions[from].get_or_insert(from));
        match before[..] {
            [only] if !self.is_in_nest[only] => only,
            _ => header,
        }
    }

    pub fn has_all_lanes(&self, block: BlockId) -> bool {
        self.regions[block].is_some()
    }

    /// Whether the block's scalar phis have their values in all lanes.
    pub fn has_whole_phis(&self, block: BlockId) -> bool {
        self.is_in_nest[block]
    }

    /// Whether the full block `user` finds the scalar `value` in every lane of its VGPR.
    pub fn is_whole(&self, function: &Function, value: Value, user: BlockId) -> bool {
        value.inst().is_some_and(|id| {
            let (home, is_phi) =
                (self.homes[id], matches!(function.insts[id].kind, InstKind::Phi(_)));
            self.regions[home] == self.regions[user] && (!is_phi || self.has_whole_phis(home))
        })
    }

    /// Sets EXEC on the edges between full blocks and others. Returns the blocks that this adds.
    pub fn switch_at_borders(&self, function: &mut mir::Function) -> Vec<BlockId> {
        if self.regions.values().all(Option::is_none) {
            return Vec::new();
        }
        let old_count = function.blocks.len();
        split_critical_edges(function);
        let (cfg, added) = (function.cfg(), Vec::from_iter(function.blocks.keys().skip(old_count)));
        let mut has_all_lanes: SecondaryMap<BlockId, bool> =
            function.blocks.keys().map(|block| (block, self.has_all_lanes(block))).collect();
        added
            .iter()
            .for_each(|&block| has_all_lanes[block] = has_all_lanes[cfg.predecessors[block][0]]);

        for (from, successors) in &cfg.successors {
            for &to in successors.iter().filter(|&&to| has_all_lanes[to] != has_all_lanes[from]) {
                let mask = Operand::Imm(if has_all_lanes[to] { ALL_LANES } else { FIRST_LANE });
                let switch = Inst::set_exec(mask, function.blocks[from].end_span());
                match successors.len() {
                    1 => function.blocks[from].insert_before_terminators([switch]),
                    _ => function.blocks[to].insts.insert(0, switch),
                }
            }
        }
        added
    }
}

/// What an instruction reads for the operand `value`. In place of a broadcast that is the scalar,
/// which costs nothing if it is in an SGPR. But a `double` has to be copied into all lanes, and that
/// is best done once.
pub fn as_read(module: &Module, function: &Function, value: Value) -> Value {
    let scalar = module.uniform(function, value);
    if value.inst().is_some() && module.type_of(function, scalar) == Type::DOUBLE {
        value
    } else {
        scalar
    }
}

/// The blocks that make or read a vector or a mask, and those through which a vector lives.
fn blocks_with_vectors(
    module: &Module,
    function: &Function,
    cfg: &Cfg,
    is_needed: &SecondaryMap<InstId, bool>,
) -> SecondaryMap<BlockId, bool> {
    let lane = |value| module.types.lane(module.type_of(function, value));
    let in_vgpr = |value| {
        as_read(module, function, value)
            .inst()
            .filter(|&id| lane(Value::Inst(id)).is_some_and(|ty| ty != Type::I1))
    };
    let mut has_vectors: SecondaryMap<BlockId, bool> = SecondaryMap::new();
    let mut accesses = Accesses::new(cfg);
    for block in function.blocks.keys() {
        for (id, inst) in function.insts_of(block).filter(|&(id, _)| is_needed[id]) {
            has_vectors[block] |= lane(Value::Inst(id)).is_some();
            match &inst.kind {
                InstKind::Phi(incoming) => {
                    for &(value, from) in
                        incoming.iter().filter(|&&(value, _)| lane(value).is_some())
                    {
                        has_vectors[from] = true;
                        in_vgpr(value)
                            .into_iter()
                            .for_each(|used| accesses.add(from, Access::ReadOnExit(from, used)));
                    }
                }
                kind => kind.for_each_operand(|value| {
                    has_vectors[block] |= lane(value).is_some();
                    in_vgpr(value)
                        .into_iter()
                        .for_each(|used| accesses.add(block, Access::Read(used)));
                }),
            }
            in_vgpr(Value::Inst(id))
                .into_iter()
                .for_each(|result| accesses.add(block, Access::Write(result)));
        }
    }
    let liveness = Liveness::solve(cfg, &accesses);
    for block in function.blocks.keys() {
        has_vectors[block] |= liveness.len(liveness.live_in[block]) > 0;
    }
    has_vectors
}
