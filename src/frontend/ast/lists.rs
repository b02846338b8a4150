//! Lists of nodes. All of one kind share a pool, which saves an allocation for each list.

use std::ops::Index;

use cranelift_entity::packed_option::ReservedValue;
use cranelift_entity::{EntityList, ListPool};

use super::{Ast, AttributeId, DeclId, DerivationId, ExprId, InitId, StmtId};
use crate::support::id::EntityRef;

/// A list of nodes, which is itself an id: `ast[list]` is the slice.
pub(in crate::frontend) type Ids<T> = EntityList<T>;

#[derive(Default)]
pub(in crate::frontend) struct Lists {
    decls: ListPool<DeclId>,
    derivations: ListPool<DerivationId>,
    inits: ListPool<InitId>,
    stmts: ListPool<StmtId>,
    exprs: ListPool<ExprId>,
    attributes: ListPool<AttributeId>,
}

/// An id that can be in [`Ids`].
pub(in crate::frontend) trait Listed: EntityRef + ReservedValue {
    fn pool(lists: &Lists) -> &ListPool<Self>;
    fn pool_mut(lists: &mut Lists) -> &mut ListPool<Self>;
}

macro_rules! listed {
    ($($id:ident in $pool:ident),*) => {$(
        impl Listed for $id {
            fn pool(lists: &Lists) -> &ListPool<Self> {
                &lists.$pool
            }

            fn pool_mut(lists: &mut Lists) -> &mut ListPool<Self> {
                &mut lists.$pool
            }
        }

        impl ReservedValue for $id {
            fn reserved_value() -> Self {
                $id::at(u32::MAX)
            }

            fn is_reserved_value(&self) -> bool {
                *self == Self::reserved_value()
            }
        }
    )*};
}

listed!(DeclId in decls, DerivationId in derivations, InitId in inits, StmtId in stmts, ExprId in exprs, AttributeId in attributes);

impl<T: Listed> Index<Ids<T>> for Ast<'_> {
    type Output = [T];

    fn index(&self, list: Ids<T>) -> &[T] {
        list.as_slice(T::pool(&self.lists))
    }
}

impl Ast<'_> {
    pub(in crate::frontend) fn append<T: Listed>(&mut self, mut list: Ids<T>, item: T) -> Ids<T> {
        list.push(item, T::pool_mut(&mut self.lists));
        list
    }

    /// This uses up `list`, as [`Ast::append`] does, but not `more`.
    pub(in crate::frontend) fn concat<T: Listed>(&mut self, list: Ids<T>, more: Ids<T>) -> Ids<T> {
        (0..self[more].len()).fold(list, |list, at| self.append(list, self[more][at]))
    }
}
