//! The syntax tree. Nodes live in arenas, so later steps can attach facts to them in side tables,
//! and dropping a deep tree does not recurse.

use std::ops::Index;

use cranelift_entity::packed_option::ReservedValue;
use cranelift_entity::{EntityList, ListPool};
use smallvec::SmallVec;

pub(super) use super::constant::{Constant, Scalar};
pub(super) use super::operators::{BinaryOp, UnaryOp};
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
    /// A declared variable, constant or parameter.
    VarId
}
define_id! {
    /// A function definition or prototype.
    FunctionId
}

/// A list of nodes, which is itself an id: `ast[list]` is the slice.
pub(super) type Ids<T> = EntityList<T>;

#[derive(Default)]
pub(crate) struct Ast<'s> {
    pub(super) items: Vec<Item>,
    pub(super) functions: PrimaryMap<FunctionId, Function<'s>>,
    pub(super) vars: PrimaryMap<VarId, Var<'s>>,
    pub(super) inits: PrimaryMap<InitId, Init>,
    pub(super) stmts: PrimaryMap<StmtId, Stmt>,
    pub(super) exprs: PrimaryMap<ExprId, Expr<'s>>,
    lists: Lists,
}

#[derive(Default)]
pub(super) struct Lists {
    vars: ListPool<VarId>,
    inits: ListPool<InitId>,
    stmts: ListPool<StmtId>,
    exprs: ListPool<ExprId>,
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

listed!(VarId in vars, InitId in inits, StmtId in stmts, ExprId in exprs);

impl<T: Listed> Index<Ids<T>> for Ast<'_> {
    type Output = [T];

    fn index(&self, list: Ids<T>) -> &[T] {
        list.as_slice(T::pool(&self.lists))
    }
}

pub(super) enum Item {
    Variables(Ids<VarId>),
    Function(FunctionId),
}

#[derive(Clone, Copy)]
pub(super) struct Ident<'s> {
    pub text: &'s str,
    pub span: Span,
}

pub(super) struct Function<'s> {
    pub name: Ident<'s>,
    /// `None` for `void`.
    pub result: Option<Scalar>,
    pub params: Ids<VarId>,
    /// The `void` that stands for no parameters.
    pub void: Option<Span>,
    /// `None` for a prototype.
    pub body: Option<StmtId>,
}

pub(super) struct Var<'s> {
    pub name: Ident<'s>,
    pub scalar: Scalar,
    pub is_const: bool,
    /// For an array parameter: what its first brackets hold, which does not affect its type.
    pub open_dim: Option<Option<ExprId>>,
    /// Whether the first brackets are empty, and the initialiser gives the size.
    pub is_unsized: bool,
    /// The other dimensions.
    pub dims: Ids<ExprId>,
    pub init: Option<InitId>,
}

pub(super) enum Init {
    Value(ExprId),
    List { items: Ids<InitId>, span: Span },
}

pub(super) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

pub(super) enum StmtKind {
    Empty,
    Declare(Ids<VarId>),
    Block(Ids<StmtId>),
    Expr(ExprId),

    If { condition: ExprId, then: StmtId, otherwise: Option<StmtId> },
    While { condition: ExprId, body: StmtId },
    DoWhile { body: StmtId, condition: ExprId },
    For { init: StmtId, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId },
    Break,
    Continue,
    Return(Option<ExprId>),
}

pub(super) struct Expr<'s> {
    pub kind: ExprKind<'s>,
    pub span: Span,
}

pub(super) enum ExprKind<'s> {
    Number(Constant),
    /// With its quotes. Only `putf` and `printf` take one.
    String(&'s str),
    Paren(ExprId),
    Variable {
        name: Ident<'s>,
        indices: Ids<ExprId>,
    },
    Call {
        name: Ident<'s>,
        args: Ids<ExprId>,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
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
        to: Scalar,
        operand: ExprId,
    },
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

    pub(super) fn expr(&mut self, kind: ExprKind<'s>, span: Span) -> ExprId {
        self.exprs.push(Expr { kind, span })
    }

    pub(super) fn without_parentheses(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Paren(inner) = self.exprs[id].kind {
            id = inner;
        }
        id
    }

    pub(super) fn function(&mut self, result: Option<Scalar>, id: FunctionId) {
        self.functions[id].result = result;
        self.items.push(Item::Function(id));
    }

    pub(super) fn param(
        &mut self,
        (scalar, name): (Scalar, Ident<'s>),
        open_dim: Option<Option<ExprId>>,
        dims: Ids<ExprId>,
    ) -> VarId {
        self.vars.push(Var {
            name,
            scalar,
            is_const: false,
            open_dim,
            is_unsized: false,
            dims,
            init: None,
        })
    }

    /// `name[][dim]... = init`. [`Ast::variables`] gives it its type.
    pub(super) fn declarator(
        &mut self,
        name: Ident<'s>,
        is_unsized: bool,
        dims: Ids<ExprId>,
        init: Option<InitId>,
    ) -> VarId {
        let (scalar, is_const) = (Scalar::Int, false);
        self.vars.push(Var { name, scalar, is_const, open_dim: None, is_unsized, dims, init })
    }

    pub(super) fn variables(
        &mut self,
        scalar: Scalar,
        is_const: bool,
        list: Ids<VarId>,
    ) -> Ids<VarId> {
        for &id in list.as_slice(&self.lists.vars) {
            (self.vars[id].scalar, self.vars[id].is_const) = (scalar, is_const);
        }
        list
    }
}
