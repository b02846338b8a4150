//! What the checker learns about a correct program. The tree stays as it is, and these side tables
//! say what it means.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arithmetic::{self, is_true};
use super::ast::*;
use super::format_string::Piece;
use super::per_variable::PerVariable;
use super::types::{Bits, Types};

use crate::ir::Value;
use crate::runtime::Builtin;
use crate::support::id::SecondaryMap;

#[derive(Default)]
pub(super) struct Facts<'s> {
    pub types: Types<'s>,
    /// Before an array or a function becomes a pointer.
    pub type_of: SecondaryMap<ExprId, Ty>,
    /// The value of every expression that has one at compile time.
    pub constants: SecondaryMap<ExprId, Option<Value>>,
    /// What each name stands for. Of several declarations, this is the first. A function of the C
    /// library needs none.
    pub bindings: SecondaryMap<ExprId, Option<DeclId>>,
    pub declared: SecondaryMap<DeclId, Declared>,
    /// The initialiser with its braces resolved, sorted by offset. What lies between is zero.
    pub initial: PerVariable<Initial>,
    /// The value of each enumerator.
    pub enumerators: FxHashMap<DeclId, i32>,
    /// The calls that are not of an ordinary function.
    pub special_calls: FxHashMap<ExprId, SpecialCall>,
    /// The C library's names that the program uses.
    pub imports: FxHashSet<&'s str>,
    /// The labels of each `switch`.
    pub cases: FxHashMap<StmtId, Vec<StmtId>>,
    /// The functions that have a variable-length array among their locals.
    pub with_variable_arrays: FxHashSet<DeclId>,
    /// What each `_Generic` stands for.
    pub chosen: FxHashMap<ExprId, ExprId>,
    /// The members that no single load can read, with their declared types: the bit-fields, and the
    /// parts of packed structures, which may not be aligned.
    pub fields: FxHashMap<ExprId, (Ty, Option<Bits>)>,
    /// The operations that wrap at fewer bits than their type has, because of a wide bit-field.
    pub precisions: FxHashMap<ExprId, u8>,
    /// The alignments that variables ask for, in bytes, by their first declarations.
    pub alignments: FxHashMap<DeclId, u64>,
    /// Each `++` or `--` that is only two signs.
    pub sign_pairs: FxHashSet<ExprId>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Declared {
    pub ty: Ty,
    pub role: Role,
    /// The first declaration of the same variable or function. What follows is said of that one.
    pub first: DeclId,
    pub linkage: Linkage,
    /// This file defines it.
    pub is_defined: bool,
    /// It has an initialiser, or a body.
    pub has_value: bool,
    /// Each declaration says `inline`, and none `extern`. Other files then do not see the definition.
    pub is_inline: bool,
    /// A constant of SysY lives nowhere, unless its address is taken.
    pub is_only_a_value: bool,
    /// Its type or value is unknown after a mistake. Its uses are passed over.
    pub is_broken: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Role {
    /// A variable that lives as long as its function's call.
    #[default]
    Local,
    /// One that lives as long as the program.
    Static,
    Function,
    Typedef,
    Enumerator,
    Tag(TagKind),
}

/// Which other declarations of a name mean the same thing.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Linkage {
    #[default]
    None,
    /// Those of this file.
    Internal,
    External,
}

/// `value` is for the part of type `ty` at `offset`: a scalar, a record, or an array that takes a
/// string.
#[derive(Clone, Copy, Default)]
pub(super) struct Initial {
    pub offset: u32,
    pub ty: Ty,
    pub value: ExprId,
    /// For a bit-field, and for a scalar in a packed structure.
    pub bits: Option<Bits>,
}

pub(super) enum SpecialCall {
    Builtin(Builtin),
    Putf(Vec<Piece>),
}

/// An address that is known before the program runs.
pub(super) struct Address {
    /// A name, a string or a compound literal. Without one, the address is a plain number.
    pub root: Option<ExprId>,
    pub offset: i64,
}

impl Facts<'_> {
    /// What is inside any parentheses and `_Generic`s.
    #[inline]
    pub fn bare(&self, ast: &Ast<'_>, mut id: ExprId) -> ExprId {
        loop {
            id = match ast.exprs[id].kind {
                ExprKind::Paren(inner) => inner,
                ExprKind::Generic { .. } if let Some(&chosen) = self.chosen.get(&id) => chosen,
                _ => return id,
            }
        }
    }

    /// The value of a constant of any integer type.
    pub fn integer(&self, id: ExprId) -> Option<i64> {
        arithmetic::convert(self.constants[id]?, self.type_of[id], Ty::LONG).integer()
    }

    /// The operands of `a[b]` or `a + b`, the pointer first.
    pub fn pointer_first(&self, a: ExprId, b: ExprId) -> (ExprId, ExprId) {
        if self.type_of[a].is_integer() { (b, a) } else { (a, b) }
    }

    /// The value of `id`, if it is an address that a global variable can start with.
    pub fn constant_address(&self, ast: &Ast<'_>, mut id: ExprId) -> Option<Address> {
        // Whether `id` is taken as the place that has the address, or as its value.
        let (mut is_place, mut offset) = (false, 0_i64);
        loop {
            id = self.bare(ast, id);
            let ty = self.type_of[id];
            if let Some(number) = self.integer(id).filter(|_| !is_place) {
                return Some(Address { root: None, offset: offset.wrapping_add(number) });
            }
            is_place |= self.types.target(ty).is_some() && !self.types.is_pointer(ty);
            let mut step = |a, b, sign: i64| {
                let (pointer, index) = self.pointer_first(a, b);
                let stride = self.types.size(self.types.target(self.type_of[pointer])?)? as i64;
                offset = offset.wrapping_add(self.integer(index)?.wrapping_mul(sign * stride));
                Some((pointer, false))
            };
            let lasts =
                |decl: DeclId| matches!(self.declared[decl].role, Role::Static | Role::Function);
            (id, is_place) = match (ast.exprs[id].kind, is_place) {
                (ExprKind::Name(_), true) if self.bindings[id].is_none_or(lasts) => break,
                (ExprKind::Compound(decl), true) if lasts(decl) => break,
                (ExprKind::String(_), true) => break,
                (ExprKind::Deref(pointer), true) => (pointer, false),
                (ExprKind::Index { base, index }, true) => step(base, index, 1)?,
                (ExprKind::Member { base, name }, true) => {
                    offset = offset
                        .wrapping_add(self.types.member(self.type_of[base], name)?.offset as i64);
                    (base, true)
                }
                (ExprKind::AddressOf(place), false) => (place, true),
                (ExprKind::Binary { op: BinaryOp::Add, lhs, rhs }, false) => step(lhs, rhs, 1)?,
                (ExprKind::Binary { op: BinaryOp::Sub, lhs, rhs }, false) => step(lhs, rhs, -1)?,
                (ExprKind::Cast { operand, .. }, false)
                    if ty.as_number() == Ty::LONG.as_number() =>
                {
                    (operand, false)
                }
                (ExprKind::Conditional { condition, if_true, if_false }, false) => {
                    (if is_true(self.constants[condition]?) { if_true } else { if_false }, false)
                }
                _ => return None,
            };
        }
        Some(Address { root: Some(id), offset })
    }
}
