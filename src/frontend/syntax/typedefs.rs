//! `a * b;` is a declaration if `a` names a type, and otherwise a product. So the parser must know
//! that much about scopes.

use rustc_hash::FxHashMap;

use crate::frontend::ast::DeclId;

#[derive(Default)]
pub(super) struct Typedefs<'s> {
    visible: FxHashMap<&'s str, DeclId>,
    /// Each name whose meaning has changed, with the one it had.
    changes: Vec<(&'s str, Option<DeclId>)>,
}

impl<'s> Typedefs<'s> {
    pub fn get(&self, name: &str) -> Option<DeclId> {
        self.visible.get(name).copied()
    }

    /// `typedef` is `None` for any other declaration, which hides a type of that name.
    pub fn declare(&mut self, name: &'s str, typedef: Option<DeclId>) {
        if typedef.is_some() || self.visible.contains_key(name) {
            let old = self.set(name, typedef);
            self.changes.push((name, old));
        }
    }

    fn set(&mut self, name: &'s str, typedef: Option<DeclId>) -> Option<DeclId> {
        match typedef {
            Some(typedef) => self.visible.insert(name, typedef),
            None => self.visible.remove(name),
        }
    }

    /// Returns what [`Typedefs::leave`] needs.
    pub fn enter(&self) -> usize {
        self.changes.len()
    }

    pub fn leave(&mut self, scope: usize) {
        for (name, old) in self.changes.split_off(scope).into_iter().rev() {
            self.set(name, old);
        }
    }
}
