//! The syntax tree. Nodes live in arenas, so later steps can attach facts to them in side tables,
//! and dropping a deep tree does not recurse.

mod operators;
mod print;

use std::ops::Index;

use cranelift_entity::packed_option::ReservedValue;
use cranelift_entity::{EntityList, ListPool};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) use self::operators::{BinaryOp, UnaryOp};
pub(super) use super::types::Ty;
use crate::ir::Value;
use crate::support::id::{EntityRef, PrimaryMap, define_id};
use crate::support::source::Span;

define_id! {
    /// An expression.
    ExprId
}
define_id! {
    /// A statement.
    StmtId
}
define_id! {
    /// An initialiser.
    InitId
}
define_id! {
    /// A [`Decl`].
    DeclId
}
define_id! {
    /// A [`Derivation`].
    DerivationId
}
define_id! {
    /// An [`Attribute`].
    AttributeId
}

/// A list of nodes, which is itself an id: `ast[list]` is the slice.
pub(super) type Ids<T> = EntityList<T>;

/// One file, with what it includes.
#[derive(Default)]
pub(crate) struct Ast<'s> {
    pub(super) items: Vec<Item>,
    pub(super) decls: PrimaryMap<DeclId, Decl<'s>>,
    pub(super) derivations: PrimaryMap<DerivationId, Derivation>,
    pub(super) inits: PrimaryMap<InitId, Init<'s>>,
    pub(super) stmts: PrimaryMap<StmtId, Stmt<'s>>,
    pub(super) exprs: PrimaryMap<ExprId, Expr<'s>>,
    pub(super) strings: Vec<Text>,
    /// The members or enumerators of each tag that lists them.
    pub(super) listed: FxHashMap<DeclId, Ids<DeclId>>,
    /// How many bits each bit-field has.
    pub(super) widths: FxHashMap<DeclId, ExprId>,
    pub(super) attributes: PrimaryMap<AttributeId, Attribute>,
    lists: Lists,
}

#[derive(Default)]
pub(super) struct Lists {
    decls: ListPool<DeclId>,
    derivations: ListPool<DerivationId>,
    inits: ListPool<InitId>,
    stmts: ListPool<StmtId>,
    exprs: ListPool<ExprId>,
    attributes: ListPool<AttributeId>,
}

/// An id that can be in [`Ids`].
pub(super) trait Listed: EntityRef + ReservedValue {
    fn pool(lists: &Lists) -> &ListPool<Self>;
    fn pool_mut(lists: &mut Lists) -> &mut ListPool<Self>;
}

macro_rules! listed {
    ($($id:ident in $pool:ident),*) => {$(
        impl Listed for $id {
            fn pool(lists: &Lists) -> &ListPool<Self> {
                &lists.$pool
            }

            fn pool_mut(lists: &mut Lists) -> &mut ListPool<Self> {
                &mut lists.$pool
            }
        }

        impl ReservedValue for $id {
            fn reserved_value() -> Self {
                $id::at(u32::MAX)
            }

            fn is_reserved_value(&self) -> bool {
                *self == Self::reserved_value()
            }
        }
    )*};
}

listed!(DeclId in decls, DerivationId in derivations, InitId in inits, StmtId in stmts, ExprId in exprs, AttributeId in attributes);

impl<T: Listed> Index<Ids<T>> for Ast<'_> {
    type Output = [T];

    fn index(&self, list: Ids<T>) -> &[T] {
        list.as_slice(T::pool(&self.lists))
    }
}

pub(super) struct Item {
    /// A declaration or an assertion.
    pub stmt: StmtId,
    /// It is from one of toyc's own headers.
    pub is_library: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Ident<'s> {
    pub text: &'s str,
    pub span: Span,
}

/// Whatever can have a name and a type: a variable, parameter, function, member, enumerator, tag or
/// `typedef`. The type in a cast is one without a name.
#[derive(Clone, Copy, Default)]
pub(super) struct Decl<'s> {
    pub name: Ident<'s>,
    pub specifiers: Specifiers,
    /// As they are read aloud: `*a[3]` is an array of pointers.
    pub derivations: Ids<DerivationId>,
    pub init: Option<InitId>,
    pub body: Option<StmtId>,
}

/// What the names in one declaration have in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Specifiers {
    pub base: Base,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_inline: bool,
    pub storage: Option<Storage>,
    /// With those after the declarator. A structure's or an enumeration's own are on its tag.
    pub attributes: Ids<AttributeId>,
}

/// What changes where an object lies.
#[derive(Clone, Copy)]
pub(super) enum Attribute {
    Packed,
    /// From `#pragma pack`: no member is aligned to more bytes than this.
    Pack(u8),
    Aligned(ExprId),
    AlignAs(ExprId),
}

#[derive(Clone, Copy)]
pub(super) enum Base {
    Basic(Ty),
    Typedef(DeclId),
    Tagged(TagKind, DeclId),
}

impl Default for Base {
    fn default() -> Base {
        Base::Basic(Ty::INT)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TagKind {
    Struct,
    Union,
    Enum,
}

impl TagKind {
    pub fn keyword(self) -> &'static str {
        ["struct", "union", "enum"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Typedef,
    Static,
    Extern,
    /// Also `register`.
    Auto,
}

/// Makes one type of another.
#[derive(Clone, Copy)]
pub(super) enum Derivation {
    Pointer {
        is_const: bool,
        is_volatile: bool,
    },
    Array(Option<ExprId>),
    /// `is_empty` is for `()`, as opposed to `(void)`.
    Function {
        params: Ids<DeclId>,
        is_variadic: bool,
        is_empty: bool,
    },
}

pub(super) enum Init<'s> {
    Value(ExprId),
    List {
        items: Ids<InitId>,
        span: Span,
    },
    /// `.name`, and what follows it. The box halves the size of every initialiser.
    Member(Box<Ident<'s>>, InitId),
    /// `[index]`, and what follows it.
    Element(ExprId, InitId),
}

pub(super) struct Stmt<'s> {
    pub kind: StmtKind<'s>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum StmtKind<'s> {
    Empty,
    Declare(Ids<DeclId>),
    Assert {
        condition: ExprId,
        message: ExprId,
    },
    Block(Ids<StmtId>),
    Expr(ExprId),

    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    While {
        condition: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    For {
        init: StmtId,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    Switch {
        value: ExprId,
        body: StmtId,
    },
    Break,
    Continue,
    Goto(&'s str),
    Return(Option<ExprId>),

    // A label stands in its block like a statement, so that a row of them does not nest.
    Label(&'s str),
    /// `None` for `default`.
    Case(Option<ExprId>),
}

pub(super) struct Expr<'s> {
    pub kind: ExprKind<'s>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum ExprKind<'s> {
    /// `in_c` says how the literal would differ with `--dialect c`.
    Number {
        value: Value,
        ty: Ty,
        in_c: InC,
    },
    /// An index into [`Ast::strings`].
    String(usize),
    Paren(ExprId),
    Name(&'s str),
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// `p->name` is read as `(*p).name`.
    Member {
        base: ExprId,
        name: &'s str,
    },
    Call {
        callee: ExprId,
        args: Ids<ExprId>,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Deref(ExprId),
    AddressOf(ExprId),
    Binary {
        op: BinaryOp,
        lhs: ExprId,
        rhs: ExprId,
    },
    /// `=`, or a compound assignment such as `+=`.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    /// `++` or `--`.
    Step {
        op: BinaryOp,
        is_prefix: bool,
        target: ExprId,
    },
    Conditional {
        condition: ExprId,
        if_true: ExprId,
        if_false: ExprId,
    },
    Cast {
        to: DeclId,
        operand: ExprId,
    },
    SizeOf(ExprId),
    SizeOfType(DeclId),
    AlignOf(DeclId),
    /// `(type){...}`: a variable without a name.
    Compound(DeclId),
    /// `_Generic`. Each choice is a type with a value as its initialiser; `void` is the default.
    Generic {
        operand: ExprId,
        choices: Ids<DeclId>,
    },
    /// `va_arg(list, ty)`.
    VaArg {
        list: ExprId,
        ty: DeclId,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum InC {
    Same,
    /// It has the same value, but C computes with it in more bits.
    Wider,
    Different,
}

/// A string literal.
pub(super) struct Text {
    pub element: Ty,
    /// Without the zero at the end.
    pub units: Vec<u32>,
    /// With its quotes.
    pub written: String,
}

/// One step of a chain such as `a + b - c`: the node `id` is "everything so far `op` `rhs`".
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub id: ExprId,
    pub op: BinaryOp,
    pub rhs: ExprId,
}

impl<'s> Ast<'s> {
    /// Reads `id` as its leftmost operand and the links after it, as far as `follow` allows.
    ///
    /// A sum of 200,000 terms is a tree 200,000 deep. This lets a loop walk it.
    pub(super) fn chain(
        &self,
        mut id: ExprId,
        follow: impl Fn(Link) -> bool,
    ) -> (ExprId, SmallVec<[Link; 4]>) {
        let mut links = SmallVec::new();
        while let ExprKind::Binary { op, lhs, rhs } = self.exprs[id].kind
            && follow(Link { id, op, rhs })
        {
            links.push(Link { id, op, rhs });
            id = lhs;
        }
        links.reverse();
        (id, links)
    }

    /// Reads `id` as `if ... else if ...`: each condition with its statement, then the last `else`.
    pub(super) fn if_chain(&self, id: StmtId) -> (SmallVec<[(ExprId, StmtId); 2]>, Option<StmtId>) {
        let (mut arms, mut rest) = (SmallVec::new(), Some(id));
        while let Some(StmtKind::If { condition, then, otherwise }) =
            rest.map(|id| &self.stmts[id].kind)
        {
            arms.push((*condition, *then));
            rest = *otherwise;
        }
        (arms, rest)
    }

    pub(super) fn append<T: Listed>(&mut self, mut list: Ids<T>, item: T) -> Ids<T> {
        list.push(item, T::pool_mut(&mut self.lists));
        list
    }

    /// This uses up `list`, as [`Ast::append`] does, but not `more`.
    pub(super) fn concat<T: Listed>(&mut self, list: Ids<T>, more: Ids<T>) -> Ids<T> {
        (0..self[more].len()).fold(list, |list, at| self.append(list, self[more][at]))
    }

    pub(super) fn stmt(&mut self, kind: StmtKind<'s>, span: Span) -> StmtId {
        self.stmts.push(Stmt { kind, span })
    }

    pub(super) fn expr(&mut self, kind: ExprKind<'s>, span: Span) -> ExprId {
        self.exprs.push(Expr { kind, span })
    }

    pub(super) fn without_parentheses(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Paren(inner) = self.exprs[id].kind {
            id = inner;
        }
        id
    }

    /// Reads `id` as `root[i][j]...`: the root, and each node with its index.
    pub(super) fn subscripts(&self, mut id: ExprId) -> (ExprId, SmallVec<[(ExprId, ExprId); 4]>) {
        let mut subscripts = SmallVec::new();
        while let ExprKind::Index { base, index } = self.exprs[id].kind {
            subscripts.push((id, index));
            id = base;
        }
        subscripts.reverse();
        (id, subscripts)
    }

    /// The parameters, if `id` is written as a function.
    pub(super) fn params(&self, id: DeclId) -> Option<&[DeclId]> {
        match self.derivations[*self[self.decls[id].derivations].first()?] {
            Derivation::Function { params, .. } => Some(&self[params]),
            _ => None,
        }
    }
}
