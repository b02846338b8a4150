//! The variables in scope. One table holds the innermost meaning of each name, and an undo log
//! restores the outer meanings when a block ends, so that a look-up never depends on the depth.

use rustc_hash::FxHashMap;

use crate::frontend::ast::VarId;

#[derive(Clone, Copy)]
struct Binding {
    var: VarId,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Scopes<'s> {
    visible: FxHashMap<&'s str, Binding>,
    /// Each declared name, with the binding that it hides.
    undo: Vec<(&'s str, Option<Binding>)>,
    /// The length of `undo` when each open scope began.
    starts: Vec<usize>,
}

impl<'s> Scopes<'s> {
    pub fn enter(&mut self) {
        self.starts.push(self.undo.len());
    }

    pub fn leave(&mut self) {
        let start = self.starts.pop().expect("a scope is open");
        for (name, hidden) in self.undo.drain(start..) {
            match hidden {
                Some(binding) => self.visible.insert(name, binding),
                None => self.visible.remove(name),
            };
        }
    }

    /// Fails with the earlier variable if the innermost scope already has the name.
    pub fn declare(&mut self, name: &'s str, var: VarId) -> Result<(), VarId> {
        let depth = self.starts.len();
        match self.visible.insert(name, Binding { var, depth }) {
            Some(earlier) if earlier.depth == depth => Err(earlier.var),
            hidden => {
                self.undo.push((name, hidden));
                Ok(())
            }
        }
    }

    /// In no particular order.
    pub fn names(&self) -> impl Iterator<Item = &'s str> {
        self.visible.keys().copied()
    }

    pub fn lookup(&self, name: &str) -> Option<VarId> {
        self.visible.get(name).map(|binding| binding.var)
    }
}
