//! The syntax tree.
//!
//! ```text
//! int half = n / 2;     Stmt: Declare([half])
//!                         Decl: name "half", base int, init
//!                           Init: Value
//!                             Expr: Binary { op: Div, lhs: Name("n"), rhs: Number 2 }
//! ```
//!
//! Nodes do not point to each other. Those of one kind lie in an array (an arena), and a node names
//! another by its index there (an id), as in `ast.exprs[id]`. So later steps can keep facts about
//! nodes in arrays of their own, called side tables. `toyc -emit-ast` prints the tree.

mod c;
mod lists;
mod operators;
mod print;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) use self::c::{Attribute, InC, Storage, TagKind, Text};
pub(super) use self::lists::Ids;
use self::lists::Lists;
pub(super) use self::operators::{BinaryOp, UnaryOp};
pub(super) use super::types::Ty;
use crate::ir::Value;
use crate::support::id::{PrimaryMap, define_id};
use crate::support::source::Span;

define_id! { ExprId }
define_id! { StmtId }
define_id! { DeclId }
define_id! { DerivationId }
define_id! { InitId }
define_id! { AttributeId }

/// One file, with what it includes. A `PrimaryMap` is an array whose index is an id.
#[derive(Default)]
pub(crate) struct Ast<'s> {
    pub(super) items: Vec<Item>,
    pub(super) decls: PrimaryMap<DeclId, Decl<'s>>,
    pub(super) derivations: PrimaryMap<DerivationId, Derivation>,
    pub(super) inits: PrimaryMap<InitId, Init<'s>>,
    pub(super) stmts: PrimaryMap<StmtId, Stmt<'s>>,
    pub(super) exprs: PrimaryMap<ExprId, Expr<'s>>,
    /// A list of nodes has the type [`Ids`], and `ast[list]` gives them as a slice.
    lists: Lists,

    // The rest is for C.
    pub(super) strings: Vec<Text>,
    /// The members or enumerators of each tag that lists them.
    pub(super) listed: FxHashMap<DeclId, Ids<DeclId>>,
    /// How many bits each bit-field has.
    pub(super) widths: FxHashMap<DeclId, ExprId>,
    pub(super) attributes: PrimaryMap<AttributeId, Attribute>,
}

/// A declaration or a function at the top level.
pub(super) struct Item {
    pub stmt: StmtId,
    /// It is from one of toyc's own headers.
    pub is_library: bool,
}

/// A name, and where in the source it stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Ident<'s> {
    pub text: &'s str,
    pub span: Span,
}

/// A name with a type: a variable, a parameter or a function. In C it may also be a member, an
/// enumerator, a tag or a `typedef`, and the type in a cast is one without a name.
#[derive(Clone, Copy, Default)]
pub(super) struct Decl<'s> {
    pub name: Ident<'s>,
    pub specifiers: Specifiers,
    /// As they are read aloud: `a[2][3]` is an array of 2 arrays of 3, and `f(int n)` a function.
    pub derivations: Ids<DerivationId>,
    pub init: Option<InitId>,
    pub body: Option<StmtId>,
}

/// What the names in one declaration have in common, such as `const int`.
#[derive(Clone, Copy, Default)]
pub(super) struct Specifiers {
    pub base: Base,
    pub is_const: bool,

    // The rest is for C.
    pub is_volatile: bool,
    pub is_inline: bool,
    pub storage: Option<Storage>,
    /// With those after the declarator. A structure's or an enumeration's own are on its tag.
    pub attributes: Ids<AttributeId>,
}

/// The type that a declaration starts from. SysY's are `Ty::INT`, `Ty::FLOAT` and `Ty::VOID`.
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

/// Makes one type of another.
#[derive(Clone, Copy)]
#[rustfmt::skip]
pub(super) enum Derivation {
    Array(Option<ExprId>),
    /// `is_empty` is for `()`, as opposed to `(void)`.
    Function { params: Ids<DeclId>, is_variadic: bool, is_empty: bool },
    Pointer { is_const: bool, is_volatile: bool },
}

/// What follows the `=` of a declaration.
#[rustfmt::skip]
pub(super) enum Init<'s> {
    Value(ExprId),
    List { items: Ids<InitId>, span: Span },
    /// C's `.name`, and what follows it. The box halves the size of every initialiser.
    Member(Box<Ident<'s>>, InitId),
    /// C's `[index]`, and what follows it.
    Element(ExprId, InitId),
}

pub(super) struct Stmt<'s> {
    pub kind: StmtKind<'s>,
    pub span: Span,
}

#[derive(Clone, Copy)]
#[rustfmt::skip]
pub(super) enum StmtKind<'s> {
    Empty,
    Declare(Ids<DeclId>),
    Block(Ids<StmtId>),
    Expr(ExprId),
    If { condition: ExprId, then: StmtId, otherwise: Option<StmtId> },
    While { condition: ExprId, body: StmtId },
    Break,
    Continue,
    Return(Option<ExprId>),

    // The rest is C.
    DoWhile { body: StmtId, condition: ExprId },
    For { init: StmtId, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId },
    Switch { value: ExprId, body: StmtId },
    Goto(&'s str),
    /// A label stands in its block like a statement, so that a row of them does not nest.
    Label(&'s str),
    /// `None` for `default`.
    Case(Option<ExprId>),
    Assert { condition: ExprId, message: ExprId },
}

pub(super) struct Expr<'s> {
    pub kind: ExprKind<'s>,
    pub span: Span,
}

#[derive(Clone, Copy)]
#[rustfmt::skip]
pub(super) enum ExprKind<'s> {
    /// `value` is already a constant of the IR. `in_c` is only for a warning.
    Number { value: Value, ty: Ty, in_c: InC },
    Name(&'s str),
    Paren(ExprId),
    Index { base: ExprId, index: ExprId },
    Call { callee: ExprId, args: Ids<ExprId> },
    Unary { op: UnaryOp, operand: ExprId },
    Binary { op: BinaryOp, lhs: ExprId, rhs: ExprId },
    /// `=` has no `op`, and C's `+=` has `Add`.
    Assign { op: Option<BinaryOp>, target: ExprId, value: ExprId },
    /// An index into [`Ast::strings`].
    String(usize),

    // The rest is C.
    /// `++` or `--`.
    Step { op: BinaryOp, is_prefix: bool, target: ExprId },
    Conditional { condition: ExprId, if_true: ExprId, if_false: ExprId },
    Cast { to: DeclId, operand: ExprId },
    Deref(ExprId),
    AddressOf(ExprId),
    /// `p->name` is read as `(*p).name`.
    Member { base: ExprId, name: &'s str },
    SizeOf(ExprId),
    SizeOfType(DeclId),
    AlignOf(DeclId),
    /// `(type){...}`: a variable without a name.
    Compound(DeclId),
    /// `_Generic`. Each choice is a type with a value as its initialiser; `void` is the default.
    Generic { operand: ExprId, choices: Ids<DeclId> },
    VaArg { list: ExprId, ty: DeclId },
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
