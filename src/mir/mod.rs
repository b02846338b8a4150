//! Machine IR, or MIR: the form that a program has between instruction selection and assembly.
//!
//! IR says what to compute, and assembly is only text. The passes in between need the machine's own
//! instructions as data, with as many registers as they like. So a [`Function`] has [`Block`]s of
//! [`Inst`]s, and each of those has an opcode and [`Operand`]s. Here is `n - 1` in `fib.c` on its
//! way down:
//!
//! ```text
//! IR                  %op12 = sub i32 %arg0, 1
//! after isel          %4:vgpr_32 = V_SUBREV_U32_e32 1, %1, implicit $exec
//! after regalloc      $vgpr0 = V_SUBREV_U32_e32 1, killed $vgpr0, implicit $exec
//! assembly            v_subrev_nc_u32_e32 v0, 1, v0
//! ```
//!
//! `%4` is a *virtual* register, and `$vgpr0` a *physical* one. Selection writes SSA form over
//! virtual registers. The later passes make it more and more concrete, until each instruction is
//! one line of assembly. The design, the text and the opcodes' names are LLVM's (see its "Machine
//! IR (MIR) Format Reference Manual"), so `llc` can read what toyc prints.
//!
//! # Reading a listing
//!
//! A file opens with a stub of IR for each function, and with properties that `llc` needs. Skip to
//! `body:`. The examples in these pages leave out much of each line. In full, a store and a call are:
//!
//! ```text
//! SCRATCH_STORE_DWORD_SADDR killed renamable $vgpr1, %stack.0, 0, 0, implicit $exec, ...
//!     :: (store (s32) into %stack.0, addrspace 5)
//! dead $sgpr30_sgpr31 = S_CALL_B64 0, <mcsymbol fib>, CustomRegMask(...), implicit killed $vgpr0, ...
//! ```
//!
//! | Word | Meaning |
//! |---|---|
//! | `killed`, `dead` | This is the value's last use; this result has no use |
//! | `implicit`, `implicit-def` | The instruction reads or writes this register without naming it in assembly |
//! | `renamable` | The allocator chose this register, and could have chosen another |
//! | `:: (...)` | What is accessed: 32 bits (`s32`, which is no register here) of the stack (`addrspace 5`) |
//! | `<mcsymbol fib>` | The callee. The `0` before it stands for the distance, which the assembler fills in |
//! | `CustomRegMask`, `csr_amdgpu` | The registers that the call leaves alone: listed, or those of LLVM's convention |
//! | `REV` in an opcode | The operands are swapped, as only the first may be a constant |
//!
//! # The machine
//!
//! A GPU runs each *vector* instruction, whose name starts with `V_`, on the 32 *lanes* of a *wave*
//! at once. A vector register, or VGPR, has a word for each lane, and the register EXEC says which
//! lanes are on. Up to -O2 toyc has only lane 0 on, so you can read a VGPR as an ordinary register
//! and ignore EXEC. *Scalar* instructions, `S_`, run once for the whole wave and have registers of
//! their own, the SGPRs. They do the branches and the calls, and keep the stack pointer.
//!
//! The table in [`opcode`] has a row for each opcode: its mnemonic, the roles of its operands, and
//! whether it loads, stores, calls or branches. `_e32` and `_e64` name the short and the long
//! encoding. A *pseudo instruction*, such as `PHI`, `COPY` or `SI_SPILL_V32_SAVE`, has no encoding,
//! and a pass replaces it.
//!
//! This file has the data, and the files beside it have the methods. The fields called `text` keep
//! what a file from LLVM says beyond this model. In code that toyc has made, they are empty.

mod constant_bus;
mod function;
mod inst;
pub(crate) mod known;
mod module;
mod opcode;
mod operand;
mod parse;
mod print;
mod reg;
mod reg_classes;
mod reg_set;
mod target;
mod verbatim;
pub(crate) mod verify;

use smallvec::SmallVec;

pub(crate) use self::constant_bus::ConstantBus;
pub(crate) use self::module::{Data, DataObject};
pub(crate) use self::opcode::Opcode;
pub(crate) use self::opcode::form::{Accepts, Effect, ROW_XMASK, Slot, Unit};
pub(crate) use self::operand::{Half, Label};
pub(crate) use self::parse::parse;
pub(crate) use self::print::{FIXED_REGISTERS, FunctionPrinter, LAST_USE_FLAG, Part};
pub(crate) use self::reg::{Bank, RegClass, RegFlags};
pub(crate) use self::reg_classes::RegClasses;
pub(crate) use self::reg_set::{RegMask, RegSet};
pub use self::target::Cpu;
pub(crate) use self::target::Target;
use self::verbatim::{BlockText, FunctionText, InstText, ObjectText};
pub(crate) use crate::analysis::cfg::BlockId;
use crate::analysis::cfg::BlockList;
pub(crate) use crate::ir::{FuncId, GlobalId};
pub(crate) use crate::runtime::{DATA_SYMBOL, INITIAL_VALUES_SYMBOL};
use crate::support::id::{PrimaryMap, define_id};
use crate::support::source::{Origin, Span};

define_id! {
    /// A virtual register. Its function knows its [`RegClass`].
    VirtReg
}
define_id! {
    /// A [`FrameObject`] of a function.
    FrameIndex
}
define_id! {
    /// A register mask of a function: the registers that a call preserves.
    MaskId
}

/// The cache policy of a load that is a last use.
pub(crate) const TH_LOAD_LU: i32 = 3;

/// EXEC for code on one lane, as at every call and return.
pub(crate) const FIRST_LANE: i32 = 1;
pub(crate) const ALL_LANES: i32 = -1;

/// A whole program.
#[derive(Clone, Default)]
pub(crate) struct Module {
    pub functions: PrimaryMap<FuncId, Function>,
    /// Where the globals are.
    pub data: Data,
    pub target: Target,
    /// The first document of the file that the module was read from; empty if it had none.
    pub ir_text: Option<String>,
}

/// A definition or, if it has no blocks, a declaration.
#[derive(Clone, Default)]
pub(crate) struct Function {
    pub name: String,
    /// The machine starts a kernel. Nothing calls it.
    pub is_kernel: bool,
    /// In the order in which they will be printed, the *layout*.
    pub blocks: PrimaryMap<BlockId, Block>,
    /// The stack slots. Instructions name them as `%stack.0`, `%stack.1` and so on.
    pub frame: PrimaryMap<FrameIndex, FrameObject>,
    /// In bytes, known once the frame is laid out.
    pub frame_size: u32,
    pub masks: PrimaryMap<MaskId, RegMask>,
    pub virt_reg_count: usize,
    /// What kind of register each virtual one needs. Up to -O1, all but `double`s need one VGPR.
    pub classes: RegClasses,
    /// Whether a virtual register may have several definitions, as it may after `spill`.
    pub has_left_ssa: bool,
    pub text: FunctionText,
}

/// Phis come first, and *terminators*, which are branches and returns, come last. A block that does
/// not end in a jump or a return runs into the next.
#[derive(Clone, Default)]
pub(crate) struct Block {
    pub successors: BlockList,
    /// The physical registers that hold a value on entry.
    pub live_ins: Vec<Reg>,
    pub insts: Vec<Inst>,
    pub text: Option<Box<BlockText>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inst {
    pub opcode: Opcode,
    /// First the results, which are its *definitions*, and then the sources, which are its *uses*.
    /// Last come the *implicit* operands: registers that it reads or writes without naming them in
    /// assembly.
    pub operands: SmallVec<[Operand; 6]>,
    pub memory: Option<MemOperand>,
    /// The source code that it comes from. For the views, it or each half of it has an origin too.
    pub span: Span,
    pub origins: [Origin; 2],
    pub text: Option<Box<InstText>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    /// The flags say whether the register is written (`DEF`) or read, and whether it is `IMPLICIT`.
    /// Liveness adds `KILLED` to the last read of a value, and `DEAD` to a result that nothing
    /// reads.
    Reg(Reg, RegFlags),
    /// A constant. A float is given by its bits, and a `double` by its two words.
    Imm(i32),
    WideImm([i32; 2]),
    Block(BlockId),
    Function(FuncId),
    Frame(FrameIndex),
    /// Half of the 64-bit distance from the preceding `s_getpc_b64` to a label.
    Relative(Label, Half),
    RegMask(MaskId),
    /// One from a file that toyc has no model of. The instruction keeps its text.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reg {
    /// `%0`, `%1` and so on.
    Virtual(VirtReg),
    /// `$vgpr0`, which is `v0` in assembly. There are 256, or as many as `--max-vgprs` allows.
    Vgpr(u8),
    /// The first of two to four consecutive vector registers, and their number.
    VgprTuple(u8, u8),
    Sgpr(u8),
    /// An even-numbered scalar register and the next.
    SgprPair(u8),
    /// The result of a vector comparison, a bit per lane. LLVM calls it `$vcc` as an implicit
    /// operand and `$vcc_lo` as an explicit one.
    Vcc,
    /// The scalar unit's condition code.
    Scc,
    /// The lanes that are on: `$exec` as an implicit operand, and `$exec_lo` as an explicit one.
    Exec,
    /// The rounding and denormal modes.
    Mode,
    /// The base of scratch memory.
    FlatScratch,
    /// Discards what is written to it.
    Null,
    /// One from a file that toyc has no model of, or `$noreg`. The instruction keeps its name.
    Other,
}

/// A *stack slot*: a piece of the function's frame. The stack is in a memory called *scratch*.
#[derive(Clone)]
pub(crate) struct FrameObject {
    pub role: FrameRole,
    /// In bytes.
    pub size: u32,
    /// From the start of the frame. Only an argument has one before the frame is laid out.
    pub offset: Option<u32>,
    /// Whether anything but a load or store that names it may reach it. Then nothing is known about
    /// when it is live. In toyc's own code that is so only once the frame is laid out.
    pub escapes: bool,
    pub text: Option<Box<ObjectText>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FrameRole {
    /// Stored by the caller; LLVM's "fixed stack object".
    Argument,
    /// For toyc, half of the return address.
    SavedRegister(Reg),
    /// A scalar variable at -O0.
    Variable,
    /// A value for which the allocator had no register.
    SpillSlot,
}

/// What a load or store touches. It is printed after `::`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MemOperand {
    pub place: Place,
    /// The *last-use mark*, LLVM's `MOLastUse`: nothing reads the place again before it is written.
    pub is_last_use: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Frame(FrameIndex),
    /// An argument of the next call, at this offset in the callee's frame.
    OutgoingArgument(u32),
    Global(GlobalId),
    /// The function's own array that starts at this offset in its part of the array stack.
    Array(u32),
    /// Somewhere in addressable memory.
    Data,
}
