//! A program's memory, and facts about the program as a whole.

use super::{FuncId, Function, GlobalId, Inst, Module};
use crate::analysis::call_graph::CallGraph;
use crate::runtime::KERNEL_SYMBOL;
use crate::support::id::PrimaryMap;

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
