//! Machine IR, in the shape of LLVM's: a [`Function`] of [`Block`]s of [`Inst`]s of
//! [`Operand`]s, with LLVM's AMDGPU opcodes and their operands in LLVM's order.
//!
//! After instruction selection it is in SSA form over virtual registers. The later passes make
//! it more and more concrete, until each instruction is one line of assembly.

mod constant_bus;
mod function;
mod inst;
pub(crate) mod known;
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

pub(crate) use self::constant_bus::ConstantBus;
pub(crate) use self::function::{Block, FrameObject, FrameRole, Function};
pub(crate) use self::inst::{Inst, MemOperand, Place};
pub(crate) use self::opcode::Opcode;
pub(crate) use self::opcode::form::{Accepts, Effect, ROW_XMASK, Slot, Unit};
pub(crate) use self::operand::{Half, Label, Operand};
pub(crate) use self::parse::parse;
pub(crate) use self::print::{FunctionPrinter, Part};
pub(crate) use self::reg::{Bank, Reg, RegClass, RegFlags};
pub(crate) use self::reg_classes::RegClasses;
pub(crate) use self::reg_set::{RegMask, RegSet};
pub use self::target::Cpu;
pub(crate) use self::target::Target;
use crate::analysis::call_graph::CallGraph;
pub(crate) use crate::analysis::cfg::BlockId;
pub(crate) use crate::ir::{FuncId, GlobalId};
use crate::runtime::KERNEL_SYMBOL;
pub(crate) use crate::runtime::{DATA_SYMBOL, INITIAL_VALUES_SYMBOL};
use crate::support::id::{PrimaryMap, define_id};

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
    pub data: Data,
    pub target: Target,
    /// The first document of the file that the module was read from; empty if it had none.
    pub ir_text: Option<String>,
}

/// The program's addressable memory. An address is a 32-bit offset into it.
#[derive(Clone, Default)]
pub(crate) struct Data {
    pub globals: PrimaryMap<GlobalId, DataObject>,
    /// The stack for local arrays runs from here to `size`.
    pub array_stack: u32,
    pub size: u32,
    /// The (address, bits) of each word that the kernel must set before `main` runs.
    pub initial_values: Vec<(u32, u32)>,
}

#[derive(Clone)]
pub(crate) struct DataObject {
    pub name: String,
    pub address: u32,
}

impl Module {
    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        self.functions.values().filter(|function| !function.is_declaration())
    }

    pub fn definitions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.functions.values_mut().filter(|function| !function.is_declaration())
    }

    /// Whether it is a whole program, which can be launched.
    pub fn has_kernel(&self) -> bool {
        self.definitions().any(|function| function.is_kernel && function.name == KERNEL_SYMBOL)
    }

    /// One more than the highest VGPR in use.
    pub fn vgpr_count(&self) -> u32 {
        let regs = self.definitions().flat_map(Function::insts).flat_map(Inst::regs);
        u32::from(regs.flat_map(|(reg, _)| reg.vgprs()).max().unwrap_or(0)) + 1
    }

    pub fn call_graph(&self) -> CallGraph<FuncId> {
        CallGraph::new(
            self.functions
                .values()
                .map(|function| function.insts().filter_map(Inst::callee).collect()),
        )
    }
}
