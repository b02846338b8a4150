//! The instructions. Those up to `Return` are all that lowering writes for SysY, and Mem2Reg adds
//! `Phi`. A pass visits the operands of any of them with [`InstKind::for_each_operand`].

use smallvec::{SmallVec, smallvec};

use super::keywords::keywords;
use super::{Align, BlockId, FuncId, MathOp, Type, Value};
use crate::analysis::cfg::BlockList;
use crate::support::source::{Origin, Span};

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
    /// The source text that it comes from. For an `alloca`, that is the variable's name.
    pub span: Span,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum InstKind {
    /// Reserves stack for a value of this type, and gives its address. Only the entry block has these.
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
    /// `icmp` or `fcmp`, which gives an `i1`.
    Compare {
        predicate: Predicate,
        lhs: Value,
        rhs: Value,
    },
    /// Converts to the instruction's type.
    Cast {
        op: CastOp,
        value: Value,
    },
    Call {
        callee: Callee,
        args: Vec<Value>,
    },
    /// `br label %target`. This and the next three are the *terminators*.
    Jump(BlockId),
    Branch {
        condition: Value,
        if_true: BlockId,
        if_false: BlockId,
    },
    Return(Option<Value>),
    /// Stops the program with a fault.
    Unreachable,
    /// Has an entry for each predecessor of its block, and gives the value of the one that control
    /// has come from. All phis of a block choose at the same moment.
    Phi(Vec<(Value, BlockId)>),

    // The remaining instructions come from the optimiser. Most are for the vectors of -O3.
    /// `condition ? if_true : if_false`, without a branch.
    Select {
        condition: Value,
        if_true: Value,
        if_false: Value,
    },
    /// Its operand, with some fixed value wherever that is undefined.
    Freeze(Value),
    /// The number of the lowest bit that is set, or 32.
    TrailingZeros(Value),
    Math {
        op: MathOp,
        value: Value,
    },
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
    /// Each lane takes the lane of `vector` that the constant `order` names for it.
    Shuffle {
        vector: Value,
        order: Value,
    },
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    Direct(FuncId),
    /// A pointer to a function.
    Indirect(Value),
}

keywords! {
    /// An integer has no sign of its own. An operation takes it as signed (`s`) or unsigned (`u`).
    BinaryOp {
        Add = "add", Sub = "sub", Mul = "mul",
        SDiv = "sdiv", SRem = "srem", UDiv = "udiv", URem = "urem",
        And = "and", Or = "or", Xor = "xor",
        Shl = "shl", LShr = "lshr", AShr = "ashr",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv",
    }
}

keywords! {
    /// An *ordered* float comparison is false if an operand is NaN; an *unordered* one is true.
    Predicate {
        Eq = "icmp eq", Ne = "icmp ne",
        Slt = "icmp slt", Sle = "icmp sle", Sgt = "icmp sgt", Sge = "icmp sge",
        Ult = "icmp ult", Ule = "icmp ule", Ugt = "icmp ugt", Uge = "icmp uge",
        Oeq = "fcmp oeq", Une = "fcmp une",
        Olt = "fcmp olt", Ole = "fcmp ole", Ogt = "fcmp ogt", Oge = "fcmp oge",
        One = "fcmp one", Ord = "fcmp ord", Ueq = "fcmp ueq",
        FUlt = "fcmp ult", FUle = "fcmp ule", FUgt = "fcmp ugt", FUge = "fcmp uge",
        Uno = "fcmp uno",
    }
}

keywords! {
    /// `zext` widens an integer with zeros, and `sext` with its sign. `bitcast` changes only the type.
    CastOp {
        ZExt = "zext", SExt = "sext", Trunc = "trunc",
        SIToFP = "sitofp", UIToFP = "uitofp", FPToSI = "fptosi", FPToUI = "fptoui",
        FPExt = "fpext", FPTrunc = "fptrunc",
        PtrToInt = "ptrtoint", IntToPtr = "inttoptr", BitCast = "bitcast",
    }
}

impl InstKind {
    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            InstKind::Jump(_)
                | InstKind::Branch { .. }
                | InstKind::Return(_)
                | InstKind::Unreachable
        )
    }

    /// The blocks to which a terminator may go.
    pub fn successors(&self) -> BlockList {
        match *self {
            InstKind::Jump(target) => smallvec![target],
            InstKind::Branch { if_true, if_false, .. } => smallvec![if_true, if_false],
            _ => BlockList::new(),
        }
    }
}

keywords! {
    ReduceOp {
        Add = "add", Mul = "mul", And = "and", Or = "or", Xor = "xor", SMin = "smin", SMax = "smax",
    }
}
