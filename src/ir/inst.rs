//! Instructions.

use smallvec::{SmallVec, smallvec};

use super::{Align, BlockId, FuncId, Type, Value};
use crate::analysis::cfg::BlockList;
use crate::support::source::Span;

/// The printed name of a parameter, block or result. Once given, it never changes, so a value
/// can be followed from one pass's output to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    /// New, and waiting for [`name_new_values`](super::Function::name_new_values).
    #[default]
    Unnamed,
    /// `%argN`, `labelN` or `%opN`.
    Number(u32),
    /// An index into [`texts`](super::Function::texts).
    Text(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Inst {
    pub kind: InstKind,
    /// The type of the result; `void` if there is none.
    pub ty: Type,
    pub name: Name,
    /// For an `alloca`, the variable's name in its declaration.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum InstKind {
    /// Reserves stack for a value of this type.
    Alloca(Type, Option<Align>),
    Load {
        address: Value,
    },
    Store {
        value: Value,
        address: Value,
    },
    /// `getelementptr`: the first index steps over whole `pointee`s, each later one goes into an
    /// element or a field.
    Gep {
        pointee: Type,
        base: Value,
        indices: SmallVec<[Value; 2]>,
    },
    Binary {
        op: BinaryOp,
        lhs: Value,
        rhs: Value,
    },
    FNeg(Value),
    Compare {
        predicate: Predicate,
        lhs: Value,
        rhs: Value,
    },
    Cast {
        op: CastOp,
        value: Value,
    },
    Select {
        condition: Value,
        if_true: Value,
        if_false: Value,
    },
    Call {
        callee: Callee,
        args: Vec<Value>,
    },
    /// Its operand, with some fixed value wherever that is undefined.
    Freeze(Value),
    /// The number of the lowest bit that is set, or 32.
    TrailingZeros(Value),
    /// `vector`, with `element` in lane `index`.
    InsertElement {
        vector: Value,
        element: Value,
        index: Value,
    },
    ExtractElement {
        vector: Value,
        index: Value,
    },
    /// Lane 0 of a vector in all lanes: a `shufflevector` whose mask is zero.
    Broadcast(Value),
    /// Each lane that is on loads from its own address. The others give their lane of `otherwise`.
    Gather {
        addresses: Value,
        mask: Value,
        otherwise: Value,
    },
    /// Each lane that is on stores to its own address.
    Scatter {
        values: Value,
        addresses: Value,
        mask: Value,
    },
    /// Combines all lanes into a scalar.
    Reduce {
        op: ReduceOp,
        vector: Value,
    },
    Phi(Vec<(Value, BlockId)>),
    Jump(BlockId),
    Branch {
        condition: Value,
        if_true: BlockId,
        if_false: BlockId,
    },
    Return(Option<Value>),
    /// Stops the program with a fault.
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    Direct(FuncId),
    /// A pointer to a function.
    Indirect(Value),
}

/// Declares an enum of LLVM keywords.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            pub fn keyword(self) -> &'static str {
                match self { $($name::$variant => $keyword,)* }
            }
        }
    };
}

keywords! {
    BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        SDiv = "sdiv",
        SRem = "srem",
        UDiv = "udiv",
        URem = "urem",
        And = "and",
        Or = "or",
        Xor = "xor",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
    }
}

keywords! {
    /// An *ordered* float comparison is false if an operand is NaN; an *unordered* one is true.
    Predicate {
        Eq = "icmp eq",
        Ne = "icmp ne",
        Slt = "icmp slt",
        Sle = "icmp sle",
        Sgt = "icmp sgt",
        Sge = "icmp sge",
        Ult = "icmp ult",
        Ule = "icmp ule",
        Ugt = "icmp ugt",
        Uge = "icmp uge",
        Oeq = "fcmp oeq",
        Une = "fcmp une",
        Olt = "fcmp olt",
        Ole = "fcmp ole",
        Ogt = "fcmp ogt",
        Oge = "fcmp oge",
        One = "fcmp one",
        Ord = "fcmp ord",
        Ueq = "fcmp ueq",
        FUlt = "fcmp ult",
        FUle = "fcmp ule",
        FUgt = "fcmp ugt",
        FUge = "fcmp uge",
        Uno = "fcmp uno",
    }
}

keywords! {
    CastOp {
        ZExt = "zext",
        SExt = "sext",
        Trunc = "trunc",
        SIToFP = "sitofp",
        UIToFP = "uitofp",
        FPToSI = "fptosi",
        FPToUI = "fptoui",
        FPExt = "fpext",
        FPTrunc = "fptrunc",
        PtrToInt = "ptrtoint",
        IntToPtr = "inttoptr",
        BitCast = "bitcast",
    }
}

keywords! {
    ReduceOp {
        Add = "add",
        Mul = "mul",
        And = "and",
        Or = "or",
        Xor = "xor",
        SMin = "smin",
        SMax = "smax",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv)
    }

    pub fn is_division(self) -> bool {
        matches!(self, BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::UDiv | BinaryOp::URem)
    }

    /// These are commutative too.
    pub fn is_associative(self) -> bool {
        self.is_bitwise() || matches!(self, BinaryOp::Add | BinaryOp::Mul)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
    }
}

/// The body of both operand visitors; `$iter` is `iter` or `iter_mut`.
macro_rules! visit_operands {
    ($kind:expr, $iter:ident, $visit:expr) => {
        match $kind {
            InstKind::Alloca(..)
            | InstKind::Jump(_)
            | InstKind::Return(None)
            | InstKind::Unreachable => {}
            InstKind::Load { address: only }
            | InstKind::FNeg(only)
            | InstKind::Freeze(only)
            | InstKind::TrailingZeros(only)
            | InstKind::Broadcast(only)
            | InstKind::Reduce { vector: only, .. }
            | InstKind::Cast { value: only, .. }
            | InstKind::Branch { condition: only, .. }
            | InstKind::Return(Some(only)) => $visit(only),
            InstKind::Store { value: first, address: second }
            | InstKind::ExtractElement { vector: first, index: second }
            | InstKind::Binary { lhs: first, rhs: second, .. }
            | InstKind::Compare { lhs: first, rhs: second, .. } => {
                $visit(first);
                $visit(second);
            }
            InstKind::Select { condition: first, if_true: second, if_false: third }
            | InstKind::InsertElement { vector: first, element: second, index: third }
            | InstKind::Gather { addresses: first, mask: second, otherwise: third }
            | InstKind::Scatter { values: first, addresses: second, mask: third } => {
                $visit(first);
                $visit(second);
                $visit(third);
            }
            InstKind::Gep { base, indices, .. } => {
                $visit(base);
                indices.$iter().for_each($visit);
            }
            InstKind::Call { callee, args } => {
                args.$iter().for_each(|arg| $visit(arg));
                if let Callee::Indirect(pointer) = callee {
                    $visit(pointer);
                }
            }
            InstKind::Phi(incoming) => incoming.$iter().for_each(|(value, _)| $visit(value)),
        }
    };
}

impl InstKind {
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        let mut visit = |value: &Value| visit(*value);
        visit_operands!(self, iter, visit);
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        visit_operands!(self, iter_mut, visit);
    }

    /// The word that the instruction is printed with.
    pub fn opcode(&self) -> &'static str {
        match self {
            InstKind::Alloca(..) => "alloca",
            InstKind::Load { .. } => "load",
            InstKind::Store { .. } => "store",
            InstKind::Gep { .. } => "getelementptr",
            InstKind::Binary { op, .. } => op.keyword(),
            InstKind::FNeg(_) => "fneg",
            InstKind::Compare { predicate, .. } if predicate.is_float() => "fcmp",
            InstKind::Compare { .. } => "icmp",
            InstKind::Cast { op, .. } => op.keyword(),
            InstKind::Select { .. } => "select",
            InstKind::Freeze(_) => "freeze",
            InstKind::InsertElement { .. } => "insertelement",
            InstKind::ExtractElement { .. } => "extractelement",
            InstKind::Broadcast(_) => "shufflevector",
            InstKind::Call { .. }
            | InstKind::TrailingZeros(_)
            | InstKind::Gather { .. }
            | InstKind::Scatter { .. }
            | InstKind::Reduce { .. } => "call",
            InstKind::Phi(_) => "phi",
            InstKind::Jump(_) | InstKind::Branch { .. } => "br",
            InstKind::Return(_) => "ret",
            InstKind::Unreachable => "unreachable",
        }
    }

    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            InstKind::Jump(_)
                | InstKind::Branch { .. }
                | InstKind::Return(_)
                | InstKind::Unreachable
        )
    }

    /// Whether the instruction matters even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        self.is_terminator()
            || matches!(
                self,
                InstKind::Store { .. } | InstKind::Scatter { .. } | InstKind::Call { .. }
            )
    }

    /// The address of a load or a store.
    pub fn address(&self) -> Option<Value> {
        match *self {
            InstKind::Load { address } | InstKind::Store { address, .. } => Some(address),
            _ => None,
        }
    }

    pub fn is_call(&self) -> bool {
        matches!(self, InstKind::Call { .. })
    }

    /// The function that a direct call names.
    pub fn callee(&self) -> Option<FuncId> {
        match *self {
            InstKind::Call { callee: Callee::Direct(callee), .. } => Some(callee),
            _ => None,
        }
    }

    /// Visits the targets of a branch, and the predecessors that a phi names.
    pub fn for_each_block_mut(&mut self, mut visit: impl FnMut(&mut BlockId)) {
        match self {
            InstKind::Phi(incoming) => incoming.iter_mut().for_each(|(_, from)| visit(from)),
            InstKind::Jump(target) => visit(target),
            InstKind::Branch { if_true, if_false, .. } => _ = [if_true, if_false].map(visit),
            _ => {}
        }
    }

    pub fn successors(&self) -> BlockList {
        match *self {
            InstKind::Jump(target) => smallvec![target],
            InstKind::Branch { if_true, if_false, .. } => smallvec![if_true, if_false],
            _ => BlockList::new(),
        }
    }
}
