//! The variables in scope. One table holds the latest variable of each name, and each variable
//! knows the one that it hides, so that neither a look-up nor the end of a scope depends on the depth.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::frontend::ast::VarId;
use crate::support::id::{PrimaryMap, SecondaryMap, define_id};

define_id! {
    /// The file's scope is the first.
    ScopeId
}

#[derive(Clone, Copy, Default)]
struct Binding {
    scope: ScopeId,
    hides: Option<VarId>,
}

pub(super) struct Scopes<'s> {
    /// The end of a scope leaves this as it is. The next look-up of a name brings it up to date.
    latest: FxHashMap<&'s str, Option<VarId>>,
    nest: Nest,
}

struct Nest {
    bindings: SecondaryMap<VarId, Binding>,
    is_open: PrimaryMap<ScopeId, bool>,
    current: ScopeId,
    outer: Vec<ScopeId>,
}

impl Nest {
    /// `var`, or else what it hid while its scope was open.
    fn visible(&self, var: Option<VarId>) -> Option<VarId> {
        let mut candidates = std::iter::successors(var, |&var| self.bindings[var].hides);
        candidates.find(|&var| self.is_open[self.bindings[var].scope])
    }
}

impl<'s> Scopes<'s> {
    pub fn for_variables(count: usize) -> Self {
        let mut is_open = PrimaryMap::new();
        let current = is_open.push(true);
        let mut bindings = SecondaryMap::new();
        bindings.resize(count);
        Scopes {
            latest: FxHashMap::with_capacity_and_hasher(count, FxBuildHasher),
            nest: Nest { bindings, is_open, current, outer: Vec::new() },
        }
    }

    pub fn enter(&mut self) {
        let Nest { is_open, current, outer, .. } = &mut self.nest;
        outer.push(std::mem::replace(current, is_open.push(true)));
    }

    pub fn leave(&mut self) {
        let Nest { is_open, current, outer, .. } = &mut self.nest;
        is_open[*current] = false;
        *current = outer.pop().expect("a scope is open");
    }

    /// Fails with the earlier variable if the innermost scope already has the name.
    pub fn declare(&mut self, name: &'s str, var: VarId) -> Result<(), VarId> {
        let nest = &mut self.nest;
        let hides = nest.visible(self.latest.insert(name, Some(var)).flatten());
        match hides {
            Some(earlier) if nest.bindings[earlier].scope == nest.current => {
                nest.bindings[var] = nest.bindings[earlier];
                Err(earlier)
            }
            _ => {
                nest.bindings[var] = Binding { scope: nest.current, hides };
                Ok(())
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'s str> {
        self.latest.iter().filter_map(|(&name, &var)| self.nest.visible(var).map(|_| name))
    }

    /// The same as [`Scopes::lookup`], for a message.
    pub fn peek(&self, name: &str) -> Option<VarId> {
        self.nest.visible(*self.latest.get(name)?)
    }

    pub fn lookup(&mut self, name: &str) -> Option<VarId> {
        let latest = self.latest.get_mut(name)?;
        *latest = self.nest.visible(*latest);
        *latest
    }
}
