//! A list for each variable, such as its dimensions. A program may have very many variables, most
//! with no element or one, so the lists lie end to end in one vector.

use std::ops::{Index, IndexMut};

use crate::frontend::ast::{Ast, DeclId};
use crate::support::id::{SecondaryMap, table_for};

#[derive(Default)]
pub(super) struct PerVariable<T> {
    items: Vec<T>,
    bounds: SecondaryMap<DeclId, (u32, u32)>,
}

impl<T> PerVariable<T> {
    /// With room for one element each.
    pub fn for_all(ast: &Ast<'_>) -> Self {
        PerVariable { items: Vec::with_capacity(ast.decls.len()), bounds: table_for(&ast.decls) }
    }

    /// One variable's list must be complete before the next is begun.
    pub fn push(&mut self, var: DeclId, item: T) {
        let (start, end) = &mut self.bounds[var];
        if start == end {
            (*start, *end) = (self.items.len() as u32, self.items.len() as u32);
        }
        assert_eq!(*end as usize, self.items.len(), "no other list has been begun");
        self.items.push(item);
        *end += 1;
    }
}

impl<T> Index<DeclId> for PerVariable<T> {
    type Output = [T];

    fn index(&self, var: DeclId) -> &[T] {
        let (start, end) = self.bounds[var];
        &self.items[start as usize..end as usize]
    }
}

impl<T> IndexMut<DeclId> for PerVariable<T> {
    fn index_mut(&mut self, var: DeclId) -> &mut [T] {
        let (start, end) = self.bounds[var];
        &mut self.items[start as usize..end as usize]
    }
}
