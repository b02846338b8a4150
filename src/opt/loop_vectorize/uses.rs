//! Where each value and each local array of a function is used, so that a loop can ask about its
//! own without looking at the whole function.

use crate::ir::{BlockId, Function, InstId, InstKind};
use crate::opt::support::nest::{Loop, Nest};
use crate::support::id::SecondaryMap;

/// The first and the last block in the nest's order, in which each loop is one piece.
type Extent = Option<(BlockId, BlockId)>;

#[derive(Default)]
pub(super) struct Uses {
    values: SecondaryMap<InstId, Extent>,
    /// By alloca: its loads and stores.
    accesses: SecondaryMap<InstId, Extent>,
    /// Its address goes somewhere else too.
    escapes: SecondaryMap<InstId, bool>,
}

impl Uses {
    pub fn new(function: &Function, nest: &Nest) -> Uses {
        let mut uses = Uses::default();
        for &block in nest.order() {
            let extend = |extent: &mut Extent| extent.get_or_insert((block, block)).1 = block;
            for (id, inst) in function.insts_of(block) {
                inst.kind.for_each_operand(|value| {
                    value.inst().into_iter().for_each(|id| extend(&mut uses.values[id]))
                });
                if let Some(root) =
                    inst.kind.address().and_then(|address| function.root(address).inst())
                {
                    extend(&mut uses.accesses[root]);
                }
                if !matches!(inst.kind, InstKind::Gep { .. }) || !function.is_traced_pointer(id) {
                    inst.kind.for_each_escaping_operand(|value| {
                        function
                            .root(value)
                            .inst()
                            .into_iter()
                            .for_each(|root| uses.escapes[root] = true)
                    });
                }
            }
        }
        uses
    }

    pub fn is_used_after(&self, nest: &Nest, it: &Loop, id: InstId) -> bool {
        !is_inside(nest, it, self.values[id])
    }

    /// Whether nothing but the loop's own loads and stores reaches the array.
    pub fn is_confined(&self, nest: &Nest, it: &Loop, alloca: InstId) -> bool {
        !self.escapes[alloca] && is_inside(nest, it, self.accesses[alloca])
    }
}

fn is_inside(nest: &Nest, it: &Loop, extent: Extent) -> bool {
    extent.is_none_or(|(first, last)| nest.contains(it, first) && nest.contains(it, last))
}
