//! The intermediate representation: the part of LLVM IR that C needs.
//!
//! A [`Function`] owns its instructions in an arena, and a [`Block`] is a list of their ids. To
//! delete an instruction, drop its id from the list. There are no use lists: a pass notes its
//! replacements in a table and applies them in one sweep.

mod arithmetic;
mod builder;
mod calls;
mod edit;
mod function;
mod gep;
mod global;
mod inst;
mod predicate;
mod print;
mod symbols;
mod types;
mod value;
mod vectors;
pub(crate) mod verify;

use rustc_hash::FxHashMap;

pub(crate) use self::builder::{Builder, MemoryOp};
pub(crate) use self::edit::Replacements;
pub(crate) use self::function::{Block, Function, Param, Remark};
pub(crate) use self::gep::Step;
pub(crate) use self::global::{Global, Linkage, Piece};
pub(crate) use self::inst::{BinaryOp, Callee, CastOp, Inst, InstKind, Name, Predicate, ReduceOp};
pub(crate) use self::predicate::Outcomes;
pub(crate) use self::print::FunctionPrinter;
pub(crate) use self::symbols::never_defined;
pub(crate) use self::types::{Align, Signature, Type, TypeKind, Types};
pub(crate) use self::value::Value;
pub(crate) use self::vectors::{LANES, VectorConstant};
use crate::analysis::call_graph::CallGraph;
pub(crate) use crate::analysis::cfg::BlockId;
use crate::runtime::{STREAMS, library_function};
use crate::support::id::{PrimaryMap, define_id};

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
    pub vectors: PrimaryMap<VectorId, VectorConstant>,
    vector_ids: FxHashMap<VectorConstant, VectorId>,
    memory_intrinsics: [Option<FuncId>; 2],
}

impl Module {
    pub fn add_function(&mut self, mut function: Function) -> FuncId {
        let ty = self.types.function_type(function.signature());
        function.pointer_ty = self.types.pointer_to(ty);
        self.functions.push(function)
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        self.functions.values().filter(|function| !function.is_declaration())
    }

    /// The same as ids, for a pass that changes the module.
    pub fn definition_ids(&self) -> Vec<FuncId> {
        self.functions.keys().filter(|&id| !self.functions[id].is_declaration()).collect()
    }

    /// `main`, unless the module needs something that only another file can have. That file could
    /// use anything here.
    pub fn main_of_whole_program(&self) -> Option<FuncId> {
        let is_supplied = |name: &str| {
            library_function(name).is_some_and(|it| it.only_in.is_none())
                || MemoryOp::of(name).is_some()
        };
        let is_whole =
            self.functions.values().all(|it| !it.is_declaration() || is_supplied(&it.name))
                && self
                    .globals
                    .values()
                    .all(|it| it.linkage != Linkage::Imported || STREAMS.contains(&&*it.name));
        self.main().filter(|_| is_whole)
    }

    /// Takes a function out, so that it can change together with the module. Its address keeps its type.
    pub fn take_function(&mut self, id: FuncId) -> Function {
        let stand_in =
            Function { pointer_ty: self.functions[id].pointer_ty, ..Function::default() };
        std::mem::replace(&mut self.functions[id], stand_in)
    }

    /// Runs `pass` on each definition, which is out of the module for that time.
    pub fn each_function(&mut self, mut pass: impl FnMut(&mut Module, FuncId, &mut Function)) {
        for id in self.definition_ids() {
            let mut function = self.take_function(id);
            pass(self, id, &mut function);
            function.name_new_values();
            self.functions[id] = function;
        }
    }

    pub fn main(&self) -> Option<FuncId> {
        let is_main = |function: &Function| function.name == "main" && !function.is_declaration();
        self.functions.keys().find(|&id| is_main(&self.functions[id]))
    }

    pub fn call_graph(&self) -> CallGraph<FuncId> {
        CallGraph::new(self.functions.values().map(Function::callees))
    }

    /// Visits the operands of all instructions, and the initial values of all globals.
    pub fn for_each_value(&self, mut visit: impl FnMut(Value)) {
        self.globals
            .values()
            .flat_map(|global| &global.initial)
            .for_each(|piece| visit(piece.value));
        let insts = self.definitions().flat_map(Function::all_insts);
        insts.for_each(|(_, inst)| inst.kind.for_each_operand(&mut visit));
    }

    pub fn for_each_value_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        self.globals
            .values_mut()
            .flat_map(|global| &mut global.initial)
            .for_each(|piece| visit(&mut piece.value));
        for function in self.functions.values_mut() {
            for &id in function.blocks.values().flat_map(|block| &block.insts) {
                function.insts[id].kind.for_each_operand_mut(&mut visit);
            }
        }
    }

    /// The functions that a pointer may lead to, in order.
    pub fn address_taken(&self) -> Vec<FuncId> {
        let mut taken = std::collections::BTreeSet::new();
        self.for_each_value(|value| {
            if let Value::Function(id) = value {
                taken.insert(id);
            }
        });
        taken.into_iter().collect()
    }

    /// The type of `value` where `function` uses it.
    pub fn type_of(&self, function: &Function, value: Value) -> Type {
        match value {
            Value::Inst(inst) => function.insts[inst].ty,
            Value::Param(index) => function.params[index as usize].ty,
            Value::Global(global) => self.globals[global].pointer_ty,
            Value::Function(id) => self.functions[id].pointer_ty,
            Value::Vector(id) => self.vectors[id].ty,
            Value::Null(ty) | Value::Undef(ty) => ty,
            number => number.number_type().expect("the other values are numbers"),
        }
    }
}
