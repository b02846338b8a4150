//! Typed ids: each kind of object lives in an arena and is named by its own 32-bit index type.

pub(crate) use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};

/// A side table with an entry for everything in `arena`, so that filling it never makes it grow.
pub(crate) fn table_for<K: EntityRef, V: Clone + Default>(
    arena: &PrimaryMap<K, impl Sized>,
) -> SecondaryMap<K, V> {
    let mut table = SecondaryMap::new();
    table.resize(arena.len());
    table
}

/// Declares an id type that can index a [`PrimaryMap`] or a [`SecondaryMap`].
macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl cranelift_entity::EntityRef for $name {
            fn new(index: usize) -> Self {
                $name(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

pub(crate) use define_id;
