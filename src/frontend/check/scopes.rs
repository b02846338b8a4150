//! The names in scope. One table holds the latest declaration of each name, and each declaration
//! knows the one that it hides. So neither a look-up nor the end of a scope depends on the depth.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::frontend::ast::{Ast, DeclId};
use crate::support::id::{PrimaryMap, SecondaryMap, define_id};

define_id! {
    /// The file's scope is the first.
    ScopeId
}

#[derive(Clone, Copy, Default)]
struct Binding {
    scope: ScopeId,
    hides: Option<DeclId>,
}

pub(super) struct Scopes<'a> {
    /// Found by name, but holding only ids, so that it fits the CPU's cache. The end of a scope
    /// leaves it as it is, and the next look-up of a name brings that entry up to date.
    latest: HashTable<DeclId>,
    nest: Nest<'a>,
}

struct Nest<'a> {
    ast: &'a Ast<'a>,
    bindings: SecondaryMap<DeclId, Binding>,
    is_open: PrimaryMap<ScopeId, bool>,
    current: ScopeId,
    outer: Vec<ScopeId>,
}

impl<'a> Nest<'a> {
    fn name(&self, var: DeclId) -> &'a str {
        self.ast.decls[var].name.text
    }

    /// `var`, or else what it hid while its scope was open.
    fn visible(&self, var: DeclId) -> Option<DeclId> {
        let mut candidates = std::iter::successors(Some(var), |&var| self.bindings[var].hides);
        candidates.find(|&var| self.is_open[self.bindings[var].scope])
    }
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

impl<'a> Scopes<'a> {
    pub fn new(ast: &'a Ast<'a>, capacity: usize) -> Self {
        let (mut bindings, mut is_open) = (SecondaryMap::new(), PrimaryMap::new());
        bindings.resize(capacity);
        let current = is_open.push(true);
        Scopes {
            latest: HashTable::with_capacity(capacity),
            nest: Nest { ast, bindings, is_open, current, outer: Vec::new() },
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
    pub fn declare(&mut self, var: DeclId) -> Result<(), DeclId> {
        let (name, nest) = (self.nest.name(var), &mut self.nest);
        let entry = self.latest.entry(
            hash(name),
            |&other| nest.name(other) == name,
            |&other| hash(nest.name(other)),
        );
        let hides = match &entry {
            Entry::Occupied(latest) => nest.visible(*latest.get()),
            Entry::Vacant(_) => None,
        };
        entry.insert(var);
        let earlier = hides.filter(|&earlier| nest.bindings[earlier].scope == nest.current);
        nest.bindings[var] = earlier
            .map_or(Binding { scope: nest.current, hides }, |earlier| nest.bindings[earlier]);
        earlier.map_or(Ok(()), Err)
    }

    pub fn is_innermost(&self, decl: DeclId) -> bool {
        self.nest.bindings[decl].scope == self.nest.current
    }

    pub fn visible(&self) -> impl Iterator<Item = (&'a str, DeclId)> {
        let vars = self.latest.iter().filter_map(|&var| self.nest.visible(var));
        vars.map(|var| (self.nest.name(var), var))
    }

    pub fn lookup(&mut self, name: &str) -> Option<DeclId> {
        let mut entry =
            self.latest.find_entry(hash(name), |&var| self.nest.name(var) == name).ok()?;
        let visible = self.nest.visible(*entry.get());
        match visible {
            Some(var) => *entry.get_mut() = var,
            None => _ = entry.remove(),
        }
        visible
    }
}
