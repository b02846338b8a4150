//! The variables in scope. One table holds the innermost meaning of each name, and an undo log
//! restores the outer meanings when a block ends, so that a look-up never depends on the depth.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::frontend::ast::VarId;

#[derive(Clone, Copy)]
struct Binding {
    var: VarId,
    depth: u32,
}

pub(super) struct Scopes<'s> {
    /// A name stays in the table, and so keeps its index, when it goes out of scope.
    visible: IndexMap<&'s str, Option<Binding>, FxBuildHasher>,
    /// The index of each declared name, with the binding that it hides.
    undo: Vec<(u32, Option<Binding>)>,
    /// The length of `undo` when each open scope began.
    starts: Vec<usize>,
}

impl<'s> Scopes<'s> {
    pub fn for_variables(count: usize) -> Self {
        let visible = IndexMap::with_capacity_and_hasher(count, FxBuildHasher);
        Scopes { visible, undo: Vec::new(), starts: Vec::new() }
    }

    pub fn enter(&mut self) {
        self.starts.push(self.undo.len());
    }

    pub fn leave(&mut self) {
        let start = self.starts.pop().expect("a scope is open");
        for (index, hidden) in self.undo.drain(start..) {
            self.visible[index as usize] = hidden;
        }
    }

    /// Fails with the earlier variable if the innermost scope already has the name.
    pub fn declare(&mut self, name: &'s str, var: VarId) -> Result<(), VarId> {
        let depth = self.starts.len() as u32;
        let (index, hidden) = self.visible.insert_full(name, Some(Binding { var, depth }));
        match hidden.flatten() {
            Some(earlier) if earlier.depth == depth => Err(earlier.var),
            hidden => {
                self.undo.push((index as u32, hidden));
                Ok(())
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'s str> {
        self.visible.iter().filter_map(|(&name, binding)| binding.map(|_| name))
    }

    pub fn lookup(&self, name: &str) -> Option<VarId> {
        Some((*self.visible.get(name)?)?.var)
    }
}
