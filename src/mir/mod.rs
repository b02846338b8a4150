//! Machine IR, in the shape of LLVM's: a [`Function`] of [`Block`]s of [`Inst`]s of
//! [`Operand`]s, with LLVM's AMDGPU opcodes and their operands in LLVM's order.
//!
//! After instruction selection it is in SSA form over virtual registers. The later passes make
//! it more and more concrete, until each instruction is one line of assembly.

mod function;
mod inst;
mod opcode;
mod print;
mod reg;
pub(crate) mod verify;

pub(crate) use self::function::{Block, FrameObject, FrameRole, Function};
pub(crate) use self::inst::{Half, Inst, Label, MemOperand, Operand, Place};
pub(crate) use self::opcode::{Opcode, Slot, Unit};
pub(crate) use self::reg::{Reg, RegFlags, VgprSet};
use crate::analysis::call_graph::CallGraph;
pub(crate) use crate::analysis::cfg::BlockId;
use crate::id::{PrimaryMap, define_id};
pub(crate) use crate::ir::{FuncId, GlobalId};

define_id! {
    /// A virtual register. All are 32-bit vector registers.
    VirtReg
}
define_id! {
    /// A [`FrameObject`] of a function.
    FrameIndex
}
define_id! {
    /// A register mask of a function: the VGPRs that a call preserves.
    MaskId
}

/// The label of the one section that holds all of the program's addressable memory.
pub(crate) const DATA_SYMBOL: &str = "__toyc_data";
/// The label of [`Data::initial_values`].
pub(crate) const INITIAL_VALUES_SYMBOL: &str = "__toyc_initial_values";

/// A whole program.
#[derive(Clone, Default)]
pub(crate) struct Module {
    pub functions: PrimaryMap<FuncId, Function>,
    pub data: Data,
    /// The bytes of scratch to ask for, known once the frames are laid out.
    pub scratch_size: u32,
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
    pub fn definitions(&mut self) -> impl Iterator<Item = &mut Function> {
        self.functions.values_mut().filter(|function| !function.is_declaration())
    }

    pub fn call_graph(&self) -> CallGraph<FuncId> {
        CallGraph::new(
            self.functions
                .values()
                .map(|function| function.insts().filter_map(Inst::callee).collect()),
        )
    }
}
