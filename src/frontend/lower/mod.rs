//! Lowers a checked tree to IR, in the simplest way that works: every variable is an `alloca`,
//! every use of it a `load`, every assignment a `store`. Mem2Reg makes SSA values of them later.
//!
//! The shape is the lab's. A function keeps its result in a slot, and every `return` jumps to one
//! block, `label_ret`. Only constant expressions are folded.

mod assignments;
mod builder;
mod calls;
mod conditions;
mod conversions;
mod expressions;
mod functions;
mod globals;
mod link_names;
mod places;
mod statements;
mod types;
mod variables;

use rustc_hash::FxHashMap;

use self::builder::Builder;
use super::Checked;
use super::ast::{Ast, DeclId, StmtId, Ty};
use super::facts::Facts;
use crate::dialect::{Dialect, Rule};
use crate::ir::{Align, BlockId, FuncId, InstKind, Module, Type, Value};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::source::{Source, Span};

pub(crate) fn lower(program: &Checked<'_>, source: &Source) -> Module {
    let mut lowering = Lowering::new(program, source, program.dialect, Module::default());
    lowering.define_records();
    lowering.declare_runtime();
    for item in program.ast.items.iter().filter(|item| !item.is_library) {
        lowering.statement(item.stmt);
    }
    lowering.module
}

struct Lowering<'a> {
    ast: &'a Ast<'a>,
    facts: &'a Facts<'a>,
    source: &'a Source,
    dialect: Dialect,
    module: Module,
    /// By the index of the source's type.
    types: FxHashMap<usize, Type>,
    /// The functions and variables that this file does not define.
    imports: FxHashMap<&'a str, Value>,
    strings: FxHashMap<(Ty, &'a [u32]), Value>,
    /// What prints `%f`, if `putfloat` does not.
    print_decimal: Option<FuncId>,
    /// Where each variable and function is.
    addresses: SecondaryMap<DeclId, Option<Value>>,
    builder: Builder,
    body: Body<'a>,
}

/// Where the jumps of the current function go.
#[derive(Default)]
struct Body<'a> {
    /// The block that returns, and the place for the result, which has the type `result`.
    exit: BlockId,
    slot: Option<Value>,
    result: Ty,
    on_break: BlockId,
    on_continue: BlockId,
    labels: FxHashMap<&'a str, BlockId>,
    cases: FxHashMap<StmtId, BlockId>,
}

/// A value, with its type in the source. That of a structure is its address.
type Typed = (Value, Ty);

impl<'a> Lowering<'a> {
    fn new(
        Checked { ast, facts, .. }: &'a Checked<'a>,
        source: &'a Source,
        dialect: Dialect,
        module: Module,
    ) -> Self {
        Lowering {
            ast,
            facts,
            source,
            dialect,
            module,
            types: FxHashMap::default(),
            imports: FxHashMap::default(),
            strings: FxHashMap::default(),
            print_decimal: None,
            addresses: table_for(&ast.decls),
            builder: Builder::default(),
            body: Body::default(),
        }
    }

    fn type_of(&self, value: Value) -> Type {
        self.module.type_of(&self.builder.function, value)
    }

    fn pointee_of(&self, address: Value) -> Type {
        self.module.types.pointee(self.type_of(address)).expect("an address has a pointer type")
    }

    fn alloca(&mut self, contents: Type, span: Span) -> Value {
        let ty = self.module.types.pointer_to(contents);
        self.builder.emit(InstKind::Alloca(contents, self.variable_align(contents)), ty, span)
    }

    /// On x86-64, an array variable of 16 bytes or more is aligned to 16. SysY cannot tell.
    fn variable_align(&self, ty: Type) -> Option<Align> {
        let types = &self.module.types;
        let is_large_array = || types.element(ty).is_some() && types.size(ty) >= 16;
        (self.dialect.follows(Rule::DeclarationsOfC) && is_large_array())
            .then(|| Align::beyond(types, ty, 16))?
    }

    fn load(&mut self, address: Value, span: Span) -> Value {
        self.builder.emit(InstKind::Load { address }, self.pointee_of(address), span)
    }

    fn is_record(&self, ty: Ty) -> bool {
        self.facts.types.record(ty).is_some()
    }

    fn size_of(&self, ty: Ty) -> u64 {
        self.facts.types.size(ty).expect("the checker requires a size")
    }
}
