//! The values that memory is known to hold at one point of a function. After `a[i] = 7`, a load of
//! `a[i]` gives 7, until a store or a call may have changed that element.

use crate::ir::{Type, Value};
use crate::opt::support::alias::{Location, Regions};

/// Older facts are forgotten, which keeps each step short.
const MAX_FACTS: usize = 24;

#[derive(Clone, Default)]
pub(super) struct KnownMemory(Vec<(Location, Type, Value)>);

impl KnownMemory {
    pub fn get(&self, location: &Location, ty: Type) -> Option<Value> {
        let fact = self.0.iter().rfind(|fact| {
            fact.0.sum.offset == location.sum.offset && fact.0 == *location && fact.1 == ty
        });
        fact.map(|fact| fact.2)
    }

    pub fn learn(&mut self, location: Location, ty: Type, value: Value) {
        if self.0.len() == MAX_FACTS {
            self.0.drain(..MAX_FACTS / 3);
        }
        self.0.push((location, ty, value));
    }

    pub fn store(&mut self, location: Location, ty: Type, value: Value) {
        self.0.retain(|fact| !fact.0.may_be(&location));
        self.learn(location, ty, value);
    }

    pub fn forget(&mut self, regions: Regions) {
        self.0.retain(|fact| !fact.0.regions.overlaps(regions));
    }

    pub fn intersect(&mut self, other: &KnownMemory) {
        self.0.retain(|fact| other.0.iter().any(|same| same.2 == fact.2 && same == fact));
    }
}
