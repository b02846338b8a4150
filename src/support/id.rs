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

/// Declares an id type that can index a [`PrimaryMap`] or a [`SecondaryMap`]. It holds its index
/// plus one, so that an `Option` of it takes no more room.
macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            const fn at(index: u32) -> Self {
                $name(std::num::NonZeroU32::MIN.saturating_add(index))
            }
        }

        impl cranelift_entity::EntityRef for $name {
            #[inline]
            fn new(index: usize) -> Self {
                $name::at(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                $name::at(0)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.0.get() - 1)
            }
        }
    };
}

pub(crate) use define_id;
