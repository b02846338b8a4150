//! The reader's state. Each of the other files adds the methods for one part of the language.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Key, Meaning, Names};
use super::tokens::{Cursor, Token};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ir::{BlockId, FuncId, Function, GlobalId, InstId, Module, Type, Value};
use crate::support::id::SecondaryMap;
use crate::support::source::Span;

/// A named structure that has no fields yet. They are read when its size is first needed.
pub(super) enum Undefined<'a> {
    Unread(Cursor<'a>),
    Unusable(Diagnostic),
}

/// Types and constant expressions are read by recursion.
const MAX_NESTING: u32 = 1000;

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub module: Module,
    pub symbols: FxHashMap<&'a str, (Symbol, Span)>,
    pub named_types: FxHashMap<&'a str, (Type, Span)>,
    pub undefined: FxHashMap<Type, Undefined<'a>>,
    /// The structure that stands for the integers of each width above 64.
    pub wide_types: FxHashMap<u32, Type>,
    /// The strings of `target triple` and `target datalayout`.
    pub triple: Option<&'a str>,
    pub layout: Option<Cursor<'a>>,
    /// The functions that have a body in the file.
    pub defined: FxHashSet<FuncId>,
    /// The globals whose `align` toyc has printed only for LLVM's sake.
    pub aligned_for_llvm: FxHashSet<GlobalId>,
    /// The library functions that stand for intrinsics.
    pub added: FxHashMap<&'static str, FuncId>,
    /// Whether vectors stay whole. All must then be the wave's.
    pub keeps_vectors: bool,
    pub body: Body<'a>,
    nesting: u32,
}

#[derive(Clone)]
pub(super) enum Symbol {
    Global(GlobalId),
    Function(FuncId),
    Intrinsic,
    /// Headers declare much that a program never uses. It is an error only once it is used.
    Unsupported(Diagnostic),
}

/// The function being read.
#[derive(Default)]
pub(super) struct Body<'a> {
    pub function: Function,
    /// As the file has it.
    pub result: Type,
    pub names: Names<'a>,
    /// The names to keep: all but those of instructions that the IR has not as one.
    pub definitions: Vec<(Key<'a>, Meaning)>,
    pub layout: Vec<BlockId>,
    /// The allocas that have moved to the entry block, each with the block that it was written in.
    pub late_allocas: Vec<(InstId, BlockId)>,
    /// Whether the function has called `llvm.stacksave`, and so gives stack back.
    pub saves_stack: bool,
    /// A use before the definition names an instruction that is in no block. This replaces it.
    pub replacements: SecondaryMap<InstId, Option<Value>>,
    /// Whether the operands being read are a phi's, in front of which nothing may be put.
    pub is_in_phi: bool,
    pub is_in_constant: bool,
    /// For each edge that leaves a `switch`, the blocks of the search that it now comes from.
    pub switch_edges: FxHashMap<(BlockId, BlockId), Vec<BlockId>>,
    /// The first token of the instruction being read.
    pub start: Span,
}

impl<'a> Parser<'a> {
    pub fn new(
        text: &'a str,
        tokens: &'a [Token],
        has_opaque_pointers: bool,
        keeps_vectors: bool,
    ) -> Self {
        let mut module = Module::default();
        module.types.has_opaque_pointers = has_opaque_pointers;
        Parser {
            cursor: Cursor::new(text, tokens),
            module,
            symbols: FxHashMap::default(),
            named_types: FxHashMap::default(),
            undefined: FxHashMap::default(),
            wide_types: FxHashMap::default(),
            triple: None,
            layout: None,
            defined: FxHashSet::default(),
            aligned_for_llvm: FxHashSet::default(),
            added: FxHashMap::default(),
            keeps_vectors,
            body: Body::default(),
            nesting: 0,
        }
    }

    /// Reads something elsewhere in the file.
    pub fn at<T>(
        &mut self,
        place: Cursor<'a>,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let here = std::mem::replace(&mut self.cursor, place);
        let result = parse(self);
        self.cursor = here;
        result
    }

    /// Items with commas between them, in brackets.
    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.cursor.expect(open)?;
        while !self.cursor.eat(close) {
            if !items.is_empty() && !self.cursor.eat(",") {
                return Err(self.cursor.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// What has been read of the instruction.
    pub fn so_far(&self) -> Span {
        self.cursor.since(self.body.start)
    }

    /// Ends this reading, so that the next takes vectors apart. No user sees it.
    pub fn reread(&self) -> Diagnostic {
        Code::UnsupportedIr.at(self.cursor.span(), "this vector is not the wave's")
    }

    pub fn describe(&self, ty: Type) -> String {
        format!("`{}`", self.module.types.display(ty))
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
