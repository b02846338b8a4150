//! The intermediate representation: the part of LLVM IR that SysY needs.
//!
//! A [`Function`] owns its instructions in an arena, and a [`Block`] is a list of their ids. To
//! delete an instruction, drop its id from the list. There are no use lists: a pass notes its
//! replacements in a table and applies them in one sweep.

mod function;
mod inst;
mod print;
mod types;
pub(crate) mod verify;

pub(crate) use self::function::{Block, Function, Name, Param};
pub(crate) use self::inst::{BinaryOp, CastOp, Inst, InstKind, Predicate, Value};
pub(crate) use self::types::{Type, TypeKind, Types};
pub(crate) use crate::analysis::cfg::BlockId;
use crate::id::{PrimaryMap, define_id};
use crate::source::Span;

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

/// A whole program.
#[derive(Clone, Default)]
pub(crate) struct Module {
    pub types: Types,
    pub globals: PrimaryMap<GlobalId, Global>,
    pub functions: PrimaryMap<FuncId, Function>,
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
    /// The type of `value` where `function` uses it.
    pub fn type_of(&self, function: &Function, value: Value) -> Type {
        match value {
            Value::Inst(inst) => function.insts[inst].ty,
            Value::Param(index) => function.params[index as usize].ty,
            Value::Global(global) => self.globals[global].pointer_ty,
            Value::Int(_) => Type::I32,
            Value::Float(_) => Type::FLOAT,
            Value::Undef(ty) => ty,
        }
    }
}
