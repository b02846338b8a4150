//! The intermediate representation (IR): the part of LLVM IR that C needs.
//!
//! ```text
//! define i32 @max(i32 %arg0, i32 %arg1) {          a Function with two Params
//! label_entry:                                     a Block
//!   %op2 = icmp sgt i32 %arg0, %arg1               an Inst, whose operands are Values
//!   br i1 %op2, label %label3, label %label_ret    the terminator, which ends its block
//! label3:
//!   br label %label_ret
//! label_ret:
//!   %op4 = phi i32 [ %arg1, %label_entry ], [ %arg0, %label3 ]
//!   ret i32 %op4
//! }
//! ```
//!
//! The IR is in *static single assignment* (SSA) form: each value has one definition, so an
//! instruction and its result are the same thing, and have one id. A variable that changes lives in
//! memory from an `alloca`, until Mem2Reg replaces it by values and phis.
//!
//! A [`Function`] owns its instructions in an *arena*, a vector that only grows, and a [`Block`] is a
//! list of their ids. To delete an instruction, a pass drops its id from the list. There are no use
//! lists: a pass notes in [`Replacements`] which results give way to which values, and applies that
//! in one sweep. New instructions come from a [`Builder`], which has a method for each kind, such as
//! `load` or `branch`. A [`Type`] is an id too, and the simple ones are constants such as `Type::I32`.
//!
//! This file and [`inst`] have all the data. The other files have helpers, the printer and the
//! verifier, and can wait until they are needed.

mod arithmetic;
mod builder;
mod calls;
mod constants;
mod edit;
mod gep;
mod global;
mod inst;
mod keywords;
mod math;
mod opcodes;
mod predicate;
mod print;
mod remarks;
mod symbols;
mod types;
mod vectors;
pub(crate) mod verify;

use rustc_hash::FxHashMap;

pub(crate) use self::builder::{Builder, MemoryOp};
pub(crate) use self::edit::Replacements;
pub(crate) use self::gep::Step;
pub(crate) use self::global::{Global, Linkage, Piece};
pub(crate) use self::inst::{BinaryOp, Callee, CastOp, Inst, InstKind, Name, Predicate, ReduceOp};
pub(crate) use self::math::MathOp;
pub(crate) use self::predicate::Outcomes;
pub(crate) use self::print::FunctionPrinter;
pub(crate) use self::remarks::Remark;
pub(crate) use self::symbols::never_defined;
pub(crate) use self::types::{Align, Signature, Type, TypeKind, Types};
pub(crate) use self::vectors::{IntrinsicCall, LANES, VectorConstant};
pub(crate) use crate::analysis::cfg::BlockId;
use crate::analysis::cfg::Cfg;
use crate::support::id::{PrimaryMap, SecondaryMap, define_id, table_for};
use crate::support::recorder::Recorder;
use crate::support::source::{Origin, Span};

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

/// A definition or, if it has no blocks, a declaration.
#[derive(Clone, Default)]
pub(crate) struct Function {
    pub name: String,
    pub params: Vec<Param>,
    pub result: Type,
    /// In the order in which they are printed. The first is [`BlockId::ENTRY`].
    pub blocks: PrimaryMap<BlockId, Block>,
    /// The arena. It also has the instructions that are no longer in any block.
    pub insts: PrimaryMap<InstId, Inst>,
    /// Where the source has the function's name.
    pub span: Span,
    /// The names that are words, and the number that the next other name gets.
    pub texts: Vec<String>,
    pub next_number: u32,
    /// On while a pass runs that a view is watching.
    pub remarks: Recorder<Remark>,

    // SysY has no use for the remaining fields.
    /// Whether a call may pass more arguments than there are parameters.
    pub is_variadic: bool,
    /// Whether other files cannot see it: C's `static`.
    pub is_internal: bool,
    /// A bit for each parameter that is the address of a structure which x86-64 passes otherwise.
    pub by_address: u64,
    /// The type of its address, which [`Module::add_function`] fills in.
    pub pointer_ty: Type,
    /// The allocas that an IR file had in loops, each with the terminator of its block there. They
    /// have moved to the entry block, but LLVM would take more stack on each trip.
    pub looping_allocas: Vec<[Span; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub ty: Type,
    pub name: Name,
    /// For a `char` or a `short` of a declaration: how a caller on x86-64 extends it to 32 bits.
    pub extension: Option<CastOp>,
    pub origin: Origin,
}

/// A *basic block*: instructions that run one after another. Phis come first, and one terminator last.
#[derive(Clone, Default)]
pub(crate) struct Block {
    pub name: Name,
    pub insts: Vec<InstId>,
}

/// An operand: a result, a parameter or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Inst(InstId),
    Param(u32),
    /// The address of a global variable.
    Global(GlobalId),
    /// The address of a function.
    Function(FuncId),
    /// An `i1`, which is what a comparison gives.
    Bool(bool),
    Int(i32),
    /// An integer that has neither 1 nor 32 bits.
    OtherInt(constants::Integer),
    /// Held as bits, so that -0.0 and NaN compare as they print.
    Float(u32),
    Double(constants::Bits),
    Vector(VectorId),
    Null(Type),
    /// Any value at all: what a variable holds before its first store.
    Undef(Type),
}

impl Value {
    pub fn inst(self) -> Option<InstId> {
        match self {
            Value::Inst(id) => Some(id),
            _ => None,
        }
    }

    pub fn is_constant(self) -> bool {
        !matches!(self, Value::Inst(_) | Value::Param(_))
    }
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

    /// Runs `pass` on each definition, which is out of the module for that time.
    pub fn each_function(&mut self, mut pass: impl FnMut(&mut Module, FuncId, &mut Function)) {
        for id in self.definition_ids() {
            let mut function = self.take_function(id);
            pass(self, id, &mut function);
            function.name_new_values();
            self.functions[id] = function;
        }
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

impl Function {
    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Makes an instruction that is not yet in any block.
    #[inline]
    pub fn new_inst(&mut self, kind: InstKind, ty: Type, span: Span) -> InstId {
        self.insts.push(Inst { kind, ty, name: Name::Unnamed, span, origin: Origin::NONE })
    }

    /// The instructions of `block`, in order.
    pub fn insts_of(&self, block: BlockId) -> impl DoubleEndedIterator<Item = (InstId, &Inst)> {
        self.blocks[block].insts.iter().map(|&id| (id, &self.insts[id]))
    }

    /// The instructions of all blocks, in layout order.
    pub fn all_insts(&self) -> impl Iterator<Item = (InstId, &Inst)> {
        self.blocks.keys().flat_map(|block| self.insts_of(block))
    }

    /// The *control-flow graph*: the successors and predecessors of each block.
    pub fn cfg(&self) -> Cfg {
        Cfg::new(self.blocks.keys().map(|block| {
            let last = self.insts_of(block).next_back();
            last.map(|(_, inst)| inst.kind.successors()).unwrap_or_default()
        }))
    }

    /// Numbers whatever has no name yet, in layout order, from the function's one counter.
    pub fn name_new_values(&mut self) {
        let mut assign = |name: &mut Name| {
            if *name == Name::Unnamed {
                *name = Name::Number(self.next_number);
                self.next_number += 1;
            }
        };
        self.params.iter_mut().for_each(|param| assign(&mut param.name));
        for block in self.blocks.values_mut() {
            assign(&mut block.name);
            for &id in &block.insts {
                if self.insts[id].ty != Type::VOID {
                    assign(&mut self.insts[id].name);
                }
            }
        }
    }

    /// Which instructions are allocas of one scalar whose address is only loaded from and stored
    /// to. Nothing else can reach such a variable, so it need not be in addressable memory.
    pub fn local_variables(&self, module: &Module) -> SecondaryMap<InstId, bool> {
        let mut is_local = table_for(&self.insts);
        for (id, inst) in self.insts_of(BlockId::ENTRY) {
            is_local[id] =
                matches!(inst.kind, InstKind::Alloca(ty, _) if !module.types.is_aggregate(ty));
        }
        // With opaque pointers an access may have another type than the variable.
        let mut access = |value, ty: Option<Type>| {
            if let Value::Inst(id) = value
                && is_local[id]
            {
                is_local[id] =
                    matches!(self.insts[id].kind, InstKind::Alloca(own, _) if Some(own) == ty);
            }
        };
        for (_, inst) in self.all_insts() {
            match inst.kind {
                InstKind::Load { address } => access(address, Some(inst.ty)),
                InstKind::Store { value, address } => {
                    access(value, None);
                    access(address, Some(module.type_of(self, value)));
                }
                ref other => other.for_each_operand(|value| access(value, None)),
            }
        }
        is_local
    }
}
