//! The names in scope. One table holds the latest declaration of each name, and each declaration
//! knows the one that it hides. So neither a look-up nor the end of a scope depends on the depth.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::frontend::ast::{Ast, DeclId};
use crate::support::id::{PrimaryMap, SecondaryMap, define_id};

define_id! {
    /// The file's scope is the first.
    ScopeId
}

/// Numbers the names that a file declares: each is known by its first declaration, in any scope.
pub(super) struct Names<'a> {
    ast: &'a Ast<'a>,
    /// Found by text, but holding only ids, so that it is small.
    by_text: HashTable<DeclId>,
    by_decl: PrimaryMap<DeclId, DeclId>,
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

impl<'a> Names<'a> {
    /// Filled in one go, the table stays in the CPU's cache. The checker's work would push it out.
    pub fn of(ast: &'a Ast<'a>) -> Self {
        let text = |id: DeclId| ast.decls[id].name.text;
        let mut by_text = HashTable::with_capacity(ast.decls.len());
        let by_decl = ast.decls.keys().map(|id| {
            let is_same = |&other: &DeclId| text(other) == text(id);
            *by_text.entry(hash(text(id)), is_same, |&other| hash(text(other))).or_insert(id).get()
        });
        Names { ast, by_decl: by_decl.collect(), by_text }
    }

    fn text(&self, id: DeclId) -> &'a str {
        self.ast.decls[id].name.text
    }

    fn find(&self, text: &str) -> Option<DeclId> {
        self.by_text.find(hash(text), |&id| self.text(id) == text).copied()
    }
}

#[derive(Clone, Copy, Default)]
struct Binding {
    scope: ScopeId,
    hides: Option<DeclId>,
}

pub(super) struct Scopes<'a> {
    names: &'a Names<'a>,
    /// By name. The end of a scope leaves it as it is, and the next look-up of a name brings that
    /// entry up to date.
    latest: SecondaryMap<DeclId, Option<DeclId>>,
    bindings: SecondaryMap<DeclId, Binding>,
    is_open: PrimaryMap<ScopeId, bool>,
    current: ScopeId,
    outer: Vec<ScopeId>,
}

impl<'a> Scopes<'a> {
    pub fn new(names: &'a Names<'a>, capacity: usize) -> Self {
        let (mut latest, mut bindings) = (SecondaryMap::new(), SecondaryMap::new());
        latest.resize(capacity);
        bindings.resize(capacity);
        let mut is_open = PrimaryMap::new();
        let current = is_open.push(true);
        Scopes { names, latest, bindings, is_open, current, outer: Vec::new() }
    }

    pub fn enter(&mut self) {
        self.outer.push(std::mem::replace(&mut self.current, self.is_open.push(true)));
    }

    pub fn leave(&mut self) {
        self.is_open[self.current] = false;
        self.current = self.outer.pop().expect("a scope is open");
    }

    /// Fails with the earlier variable if the innermost scope already has the name.
    pub fn declare(&mut self, var: DeclId) -> Result<(), DeclId> {
        let name = self.names.by_decl[var];
        let hides = self.meaning(name);
        self.latest[name] = Some(var);
        let earlier = hides.filter(|&earlier| self.is_innermost(earlier));
        self.bindings[var] = earlier
            .map_or(Binding { scope: self.current, hides }, |earlier| self.bindings[earlier]);
        earlier.map_or(Ok(()), Err)
    }

    pub fn is_outermost(&self) -> bool {
        self.outer.is_empty()
    }

    pub fn is_innermost(&self, decl: DeclId) -> bool {
        self.bindings[decl].scope == self.current
    }

    pub fn visible(&self) -> impl Iterator<Item = (&'a str, DeclId)> {
        let vars = self.latest.keys().filter_map(|name| self.meaning(name));
        vars.map(|var| (self.names.text(var), var))
    }

    pub fn lookup(&mut self, text: &str) -> Option<DeclId> {
        let name = self.names.find(text)?;
        self.latest[name] = self.meaning(name);
        self.latest[name]
    }

    /// The latest declaration of `name`, or else what that hid while its scope was open.
    fn meaning(&self, name: DeclId) -> Option<DeclId> {
        let mut candidates =
            std::iter::successors(self.latest[name], |&var| self.bindings[var].hides);
        candidates.find(|&var| self.is_open[self.bindings[var].scope])
    }
}
