//! `a * b;` is a declaration if `a` names a type, and otherwise a product. So the parser must know
//! that much about scopes.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::frontend::ast::DeclId;
use crate::frontend::tokens::{Lexeme, Token};

#[derive(Default)]
pub(super) struct Typedefs<'s> {
    /// Each name that has ever been a typedef, with the one that is visible now.
    meanings: FxHashMap<&'s str, Option<DeclId>>,
    /// Each name whose meaning has changed in the open scopes, with the one it had.
    changes: Vec<(&'s str, Option<DeclId>)>,
}

/// An open scope: how many changes came before it.
pub(super) struct Scope(usize);

impl<'s> Typedefs<'s> {
    pub fn get(&self, name: &str) -> Option<DeclId> {
        *self.meanings.get(name)?
    }

    /// `typedef` is `None` for any other declaration, which hides a type of that name.
    pub fn declare(&mut self, name: &'s str, typedef: Option<DeclId>) {
        if typedef.is_some() || self.meanings.contains_key(name) {
            self.changes.push((name, self.meanings.insert(name, typedef).flatten()));
        }
    }

    pub fn open(&self) -> Scope {
        Scope(self.changes.len())
    }

    pub fn close(&mut self, Scope(start): Scope) {
        self.meanings.extend(self.changes.drain(start..).rev());
    }
}

/// Makes two tokens of each name that has ever been a typedef. The grammar says why.
pub(super) fn classify<'s>(
    mut tokens: impl Iterator<Item = Lexeme<'s>>,
    typedefs: &RefCell<Typedefs<'s>>,
) -> impl Iterator<Item = Lexeme<'s>> {
    let mut undecided: Option<Lexeme<'s>> = None;
    std::iter::from_fn(move || {
        if let Some(name) = undecided.take() {
            let is_visible = typedefs.borrow().get(name.text).is_some();
            let token = if is_visible { Token::IsVisible } else { Token::IsHidden };
            return Some(Lexeme { token, ..name });
        }
        let mut next = tokens.next()?;
        if next.token == Token::Name && typedefs.borrow().meanings.contains_key(next.text) {
            next.token = Token::OldTypedef;
            undecided = Some(next);
        }
        Some(next)
    })
}
