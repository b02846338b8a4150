//! The names in a function. Values and blocks share them, and either may be used before it is
//! defined.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::errors::defined_twice;
use super::tokens::NewName;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{BlockId, Function, Name, Type, Value};
use crate::support::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key<'a> {
    Number(u32),
    Text(&'a str),
}

impl<'a> Key<'a> {
    pub fn new(text: &'a str) -> Self {
        // Larger numbers count as text, which leaves room for those that passes add.
        let number = text.parse().ok().filter(|&number| number < 1 << 31);
        number.map_or(Key::Text(text), Key::Number)
    }
}

/// A value as the file sees it, with one part for each of its scalars.
#[derive(Clone, PartialEq)]
pub(super) struct Operand {
    pub ty: Type,
    pub parts: SmallVec<[Value; 1]>,
}

impl Operand {
    pub fn whole(ty: Type, value: Value) -> Operand {
        Operand { ty, parts: smallvec![value] }
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Meaning {
    Value(Operand),
    Block(BlockId),
}

pub(super) struct Entry {
    pub meaning: Meaning,
    pub is_defined: bool,
    /// The definition or, until then, the first use.
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Names<'a> {
    pub entries: FxHashMap<Key<'a>, Entry>,
    /// What LLVM calls the next value or block that has no name.
    next_number: u32,
}

impl<'a> Names<'a> {
    /// The key for a new definition.
    pub fn claim(&mut self, name: NewName<'a>) -> Result<Key<'a>> {
        let key = name.text.map_or(Key::Number(self.next_number), Key::new);
        if let Some(first) = self.entries.get(&key).filter(|entry| entry.is_defined) {
            return Err(defined_twice(name.span, first.span));
        }
        if let Key::Number(number) = key {
            if number < self.next_number {
                let message = format!("numbers must increase: the next is {}", self.next_number);
                return Err(Diagnostic::at(name.span, message)
                    .with_help("parameters, blocks and results without a name take a number too"));
            }
            self.next_number = number + 1;
        }
        Ok(key)
    }

    /// Returns what earlier uses have taken the name for.
    pub fn define(&mut self, key: Key<'a>, meaning: Meaning, span: Span) -> Option<Entry> {
        self.entries.insert(key, Entry { meaning, is_defined: true, span })
    }

    /// The first use of a name that has no definition.
    pub fn first_undefined(&self) -> Option<Span> {
        let undefined = self.entries.values().filter(|entry| !entry.is_defined);
        undefined.map(|entry| entry.span).min_by_key(|span| span.start)
    }

    /// Lets the values that have no definition count as defined, and lists them.
    pub fn excuse_undefined_values(&mut self) -> Vec<(Key<'a>, Meaning)> {
        let mut excused = Vec::new();
        for (&key, entry) in &mut self.entries {
            if !entry.is_defined && matches!(entry.meaning, Meaning::Value(_)) {
                entry.is_defined = true;
                excused.push((entry.span.start, (key, entry.meaning.clone())));
            }
        }
        excused.sort_by_key(|&(start, _)| start);
        excused.into_iter().map(|(_, definition)| definition).collect()
    }

    /// Gives the function's parameters, blocks and results their printed names. `%5` becomes
    /// `%op5`, because LLVM 14 allows no gaps in plain numbers, and passes leave gaps.
    pub fn apply(&self, definitions: &[(Key<'a>, Meaning)], function: &mut Function) {
        for (key, meaning) in definitions {
            let prefix = match meaning {
                Meaning::Block(_) => "label",
                Meaning::Value(it) if matches!(it.parts[..], [Value::Param(_)]) => "arg",
                Meaning::Value(..) => "op",
            };
            let is_taken =
                |number| self.entries.contains_key(&Key::Text(&format!("{prefix}{number}")));
            let name = match *key {
                Key::Number(number) if is_taken(number) => Name::Unnamed,
                Key::Number(number) => Name::Number(number),
                Key::Text(text) if text.starts_with(|c: char| c.is_ascii_digit()) => Name::Unnamed,
                Key::Text(text) => function.text_name(text),
            };
            function.next_number = function.next_number.max(number_in(*key).map_or(0, |n| n + 1));
            match meaning {
                Meaning::Block(block) => function.blocks[*block].name = name,
                Meaning::Value(operand) => match operand.parts[..] {
                    [Value::Param(index)] => function.params[index as usize].name = name,
                    [Value::Inst(id)] => function.insts[id].name = name,
                    _ => {}
                },
            }
        }
        function.name_new_values();
    }
}

/// The number that new names must stay clear of.
fn number_in(key: Key<'_>) -> Option<u32> {
    let key = match key {
        Key::Text(text) => {
            Key::new(["op", "arg", "label"].iter().find_map(|prefix| text.strip_prefix(prefix))?)
        }
        number => number,
    };
    if let Key::Number(number) = key { Some(number) } else { None }
}
