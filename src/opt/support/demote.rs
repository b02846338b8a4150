//! Mem2Reg in reverse, for the passes that copy blocks.
//!
//! A copy gives a value a second definition, and the block after it a new predecessor. Rather than
//! mend SSA form by hand, a pass first puts all that crosses the border of its region into
//! variables. Then it copies and rewires freely, and Mem2Reg works out the new phis.

use crate::ir::{BlockId, Builder, FuncId, Function, InstId, InstKind, Module, Type, Value};
use crate::opt::mem2reg;
use crate::support::id::SecondaryMap;
use crate::support::source::Span;

/// Runs a pass that says whether it has made variables, and then promotes them.
pub(in crate::opt) fn with_variables(
    module: &mut Module,
    mut pass: impl FnMut(&mut Module, FuncId, &mut Function) -> bool,
) {
    let mut changed = Vec::new();
    module.each_function(|module, id, function| {
        if pass(module, id, function) {
            function.prune();
            changed.push(id);
        }
    });
    for id in changed {
        mem2reg::promote(module, id, &mut Default::default());
    }
}

/// Allocas that are not yet in the entry block.
#[derive(Default)]
pub(in crate::opt) struct Variables(Vec<InstId>);

impl Variables {
    /// Its phis will have `span`.
    pub fn add(
        &mut self,
        module: &mut Module,
        function: &mut Function,
        ty: Type,
        span: Span,
    ) -> Value {
        let id = function.new_inst(InstKind::Alloca(ty, None), module.types.pointer_to(ty), span);
        self.0.push(id);
        Value::Inst(id)
    }

    /// The same for one whose values stand for the result of `old`.
    pub fn add_for(
        &mut self,
        module: &mut Module,
        function: &mut Function,
        ty: Type,
        old: InstId,
    ) -> Value {
        let address = self.add(module, function, ty, function.insts[old].span);
        function.inherit(address, old);
        address
    }

    /// Takes over the allocas that a builder has put in the entry block, from `first` on.
    pub fn adopt(&mut self, function: &mut Function, first: InstId) {
        let Function { blocks, insts, .. } = function;
        let entry = &mut blocks[BlockId::ENTRY].insts;
        let older = entry.iter().rev().skip(1).position(|&id| id < first);
        let start = older.map_or(0, |distance| entry.len() - 1 - distance);
        self.0.extend(
            entry.extract_if(start.., |id| matches!(insts[*id].kind, InstKind::Alloca(..))),
        );
    }

    /// Returns whether there are any.
    pub fn declare(self, function: &mut Function) -> bool {
        function.blocks[BlockId::ENTRY].insts.splice(0..0, self.0.iter().copied());
        !self.0.is_empty()
    }
}

/// Makes each region fit to be copied. They do not overlap, and each is entered at its first block.
pub(in crate::opt) fn isolate(
    module: &mut Module,
    function: &mut Function,
    regions: &[&[BlockId]],
) {
    let mut region_of: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
    for region in regions {
        region.iter().for_each(|&block| region_of[block] = Some(region[0]));
    }
    let mut variables = Variables::default();
    for region in regions {
        let successors = region.iter().flat_map(|&block| function.exit(block).successors());
        let borders: Vec<BlockId> = successors
            .filter(|&block| region_of[block] != Some(region[0]))
            .chain([region[0]])
            .collect();
        borders.into_iter().for_each(|block| demote_phis(module, function, block, &mut variables));
    }
    demote_escaping(module, function, &region_of, &mut variables);
    variables.declare(function);
}

/// Each predecessor stores its value, and the phi becomes a load.
fn demote_phis(
    module: &mut Module,
    function: &mut Function,
    block: BlockId,
    variables: &mut Variables,
) {
    for phi in function.phis(block).to_vec() {
        let address = variables.add_for(module, function, function.insts[phi].ty, phi);
        for (value, from) in std::mem::take(function.incoming_mut(phi)) {
            Builder::before_exit(module, function, from).store(value, address);
        }
        function.insts[phi].kind = InstKind::Load { address };
    }
}

/// A value that is used outside its region is stored where it is made, and loaded at each such use.
/// Returns the variables.
pub(in crate::opt) fn demote_escaping(
    module: &mut Module,
    function: &mut Function,
    region_of: &SecondaryMap<BlockId, Option<BlockId>>,
    variables: &mut Variables,
) -> SecondaryMap<InstId, Option<Value>> {
    let homes = function.homes();
    let mut addresses: SecondaryMap<InstId, Option<Value>> = SecondaryMap::new();
    let mut at_ends = Vec::new();
    for block in function.blocks.keys() {
        let mut insts = Vec::with_capacity(function.blocks[block].insts.len());
        for user in std::mem::take(&mut function.blocks[block].insts) {
            let mut kind = std::mem::replace(&mut function.insts[user].kind, InstKind::Unreachable);
            let mut reload = |value: &mut Value, place: BlockId| {
                let id = value.inst().filter(|&id| {
                    region_of[homes[id]].is_some_and(|own| Some(own) != region_of[place])
                })?;
                let (ty, span) = (function.insts[id].ty, function.insts[id].span);
                let address = *addresses[id].get_or_insert_with(|| {
                    let address = variables.add_for(module, function, ty, id);
                    at_ends.push((
                        homes[id],
                        function.new_inst(
                            InstKind::Store { value: *value, address },
                            Type::VOID,
                            span,
                        ),
                    ));
                    address
                });
                let load = function.new_inst(InstKind::Load { address }, ty, span);
                *value = Value::Inst(load);
                Some(load)
            };
            let mut on_edges = Vec::new();
            match &mut kind {
                InstKind::Phi(incoming) => on_edges.extend(
                    incoming
                        .iter_mut()
                        .filter_map(|(value, from)| Some((*from, reload(value, *from)?))),
                ),
                other => other.for_each_operand_mut(|value| insts.extend(reload(value, block))),
            }
            at_ends.append(&mut on_edges);
            function.insts[user].kind = kind;
            insts.push(user);
        }
        function.blocks[block].insts = insts;
    }
    for (block, id) in at_ends {
        let insts = &mut function.blocks[block].insts;
        insts.insert(insts.len() - 1, id);
    }
    addresses
}
