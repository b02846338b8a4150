//! The intermediate representation: the part of LLVM IR that SysY needs.
//!
//! A [`Function`] owns its instructions in an arena, and a [`Block`] is a list of their ids. To
//! delete an instruction, drop its id from the list. There are no use lists: a pass notes its
//! replacements in a table and applies them in one sweep.

mod edit;
mod function;
mod inst;
mod intrinsics;
pub(crate) mod linear;
pub(crate) mod liveness;
mod parse;
mod predicate;
mod print;
pub(crate) mod ranges;
mod type_rules;
mod types;
mod vector;
pub(crate) mod verify;

use rustc_hash::FxHashMap;

pub(crate) use self::edit::Replacements;
pub(crate) use self::function::{Block, Function, Param};
pub(crate) use self::inst::{BinaryOp, CastOp, Inst, InstKind, Name, Predicate, ReduceOp, Value};
pub(crate) use self::parse::parse;
pub(crate) use self::predicate::Outcomes;
pub(crate) use self::print::FunctionPrinter;
pub(crate) use self::types::{Type, TypeKind, Types};
pub(crate) use self::vector::{LANES, VectorConstant};
use crate::analysis::call_graph::CallGraph;
pub(crate) use crate::analysis::cfg::BlockId;
use crate::support::id::{PrimaryMap, define_id};
use crate::support::source::Span;

define_id! {
    /// An instruction of a [`Function`], and the value it produces.
    InstId
}
define_id! {
    /// A function of a [`Module`].
    FuncId
}
define_id! {
    /// A global variable of a [`Module`].
    GlobalId
}

define_id! {
    /// A `double` constant of a [`Module`].
    DoubleId
}
define_id! {
    /// A [`VectorConstant`] of a [`Module`].
    VectorId
}

/// A whole program.
#[derive(Clone, Default)]
pub(crate) struct Module {
    pub types: Types,
    pub globals: PrimaryMap<GlobalId, Global>,
    pub functions: PrimaryMap<FuncId, Function>,
    /// Kept apart, so that a [`Value`] stays small.
    pub doubles: PrimaryMap<DoubleId, f64>,
    pub vectors: PrimaryMap<VectorId, VectorConstant>,
    vector_ids: FxHashMap<VectorConstant, VectorId>,
}

#[derive(Clone)]
pub(crate) struct Global {
    pub name: String,
    /// The type of the contents. As a value, a global is a pointer to it.
    pub ty: Type,
    pub pointer_ty: Type,
    pub is_constant: bool,
    /// The scalars that do not start as zero: (index in row-major order, bits), sorted by index.
    /// A huge array of zeros thus costs nothing.
    pub nonzero: Vec<(u32, u32)>,
    pub span: Span,
}

impl Module {
    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        self.functions.values().filter(|function| !function.is_declaration())
    }

    /// The same as ids, for a pass that changes the module.
    pub fn definition_ids(&self) -> Vec<FuncId> {
        self.functions.keys().filter(|&id| !self.functions[id].is_declaration()).collect()
    }

    /// A module with a `main` is taken to be the whole program.
    pub fn main(&self) -> Option<FuncId> {
        let is_main = |function: &Function| function.name == "main" && !function.is_declaration();
        self.functions.keys().find(|&id| is_main(&self.functions[id]))
    }

    pub fn call_graph(&self) -> CallGraph<FuncId> {
        CallGraph::new(self.functions.values().map(Function::callees))
    }

    /// The type of `value` where `function` uses it.
    pub fn type_of(&self, function: &Function, value: Value) -> Type {
        match value {
            Value::Inst(inst) => function.insts[inst].ty,
            Value::Param(index) => function.params[index as usize].ty,
            Value::Global(global) => self.globals[global].pointer_ty,
            Value::Bool(_) => Type::I1,
            Value::Int(_) => Type::I32,
            Value::Float(_) => Type::FLOAT,
            Value::Double(_) => Type::DOUBLE,
            Value::Vector(id) => self.vectors[id].ty,
            Value::Undef(ty) => ty,
        }
    }
}
