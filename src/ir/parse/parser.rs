//! The reader's state. Each of the other files adds the methods for one part of the language.

use rustc_hash::{FxHashMap, FxHashSet};

use super::intrinsics::Intrinsic;
use super::names::{Key, Meaning, Names};
use super::tokens::{Cursor, Token};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{BlockId, FuncId, Function, GlobalId, InstId, Module, Value};
use crate::support::id::SecondaryMap;
use crate::support::source::Span;

/// Types and constant expressions are read by recursion.
const MAX_NESTING: u32 = 1000;

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub module: Module,
    pub symbols: FxHashMap<&'a str, (Symbol, Span)>,
    pub named_types: FxHashSet<&'a str>,
    /// The functions that the parser has added.
    pub helpers: FxHashMap<&'static str, FuncId>,
    pub body: Body<'a>,
    nesting: u32,
}

#[derive(Clone)]
pub(super) enum Symbol {
    Global(GlobalId),
    Function(FuncId),
    Intrinsic(Intrinsic),
    /// Headers declare much that a program never uses. It is an error only once it is used.
    Unsupported(Diagnostic),
}

/// The function being read.
#[derive(Default)]
pub(super) struct Body<'a> {
    pub function: Function,
    pub names: Names<'a>,
    /// The names to keep: all but those of casts that the IR does not need.
    pub definitions: Vec<(Key<'a>, Meaning)>,
    pub layout: Vec<BlockId>,
    /// What goes to the end of the entry block, wherever it was written.
    pub hoisted: Vec<InstId>,
    /// The allocas among those, each with the block that it was written in.
    pub late_allocas: Vec<(InstId, BlockId)>,
    /// Whether the function gives stack back by `llvm.stackrestore`.
    pub restores_stack: bool,
    /// A use before the definition names an instruction that is in no block. This replaces it.
    pub replacements: SecondaryMap<InstId, Option<Value>>,
    /// Whether the operands being read are a phi's, in front of which nothing may be put.
    pub is_in_phi: bool,
    /// The first token of the instruction being read.
    pub start: Span,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token], has_opaque_pointers: bool) -> Self {
        let mut module = Module::default();
        module.types.has_opaque_pointers = has_opaque_pointers;
        Parser {
            cursor: Cursor::new(text, tokens),
            module,
            symbols: FxHashMap::default(),
            named_types: FxHashSet::default(),
            helpers: FxHashMap::default(),
            body: Body::default(),
            nesting: 0,
        }
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} levels deep");
            return Err(Diagnostic::at(self.cursor.span(), message));
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }
}
