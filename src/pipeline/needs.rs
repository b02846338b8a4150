//! What a MIR pass needs of its input. In the table's order each pass gets that, but a file and
//! `--run-pass` can give it anything.

use crate::backend::{checks, regalloc};
use crate::mir::{Function, FunctionPrinter, Module, Operand, Unit, known, verify};
use crate::support::rule::{Violation, require};
use crate::support::text::is_plain_symbol;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Needs {
    /// Any MIR, with opcodes that toyc does not know too.
    Any,
    /// The same, for a pass that touches only stack slots, and so keeps the register flags right.
    Slots,
    /// Known code in SSA form. The pass skips a function that has been through `spill`.
    Ssa,
    /// The same or spilled code, with no lanes off that a copy would have to move.
    Allocatable,
    /// Known code without virtual registers.
    Allocated,
    /// The same with every instruction ready to be printed as assembly.
    Expanded,
}

impl Needs {
    /// Those on which a pass that needs this has something to do.
    pub fn functions(self, module: &mut Module) -> impl Iterator<Item = &mut Function> {
        module.definitions_mut().filter(move |it| self != Needs::Ssa || !it.has_left_ssa)
    }

    pub fn check(self, module: &Module) -> Result<(), Violation> {
        if matches!(self, Needs::Any | Needs::Slots) {
            return Ok(());
        }
        let functions =
            || module.definitions().map(|function| FunctionPrinter { module, function });
        functions()
            .try_for_each(|at| at.check_insts(|_, _, inst| known::check_inst(at.function, inst)))?;
        verify::verify(module)?;
        functions().try_for_each(|at| self.check_stage(at))
    }

    fn check_stage(self, at: FunctionPrinter<'_>) -> Result<(), Violation> {
        checks::lanes::check(at)?;
        match self {
            Needs::Ssa => return regalloc::input::check(at),
            Needs::Allocatable => {
                return regalloc::input::check(at).and_then(|()| regalloc::input::check_lanes(at));
            }
            _ => {}
        }
        at.check_insts(|_, _, inst| {
            let is_allocated = inst.regs().all(|(reg, _)| reg.virt_reg().is_none());
            require(is_allocated, "this has a virtual register: `regalloc` must come first")?;
            if self == Needs::Expanded {
                let has_slot =
                    inst.operands.iter().any(|operand| matches!(operand, Operand::Frame(_)));
                require(!has_slot, "this names a frame object: `prologepilog` must come first")?;
                let is_real = inst.opcode.form().unit != Unit::Pseudo;
                require(is_real, "this is a pseudo instruction: `postrapseudos` must come first")?;
                require(
                    inst.lane_mask().is_none(),
                    "this has a mask: `si-lower-lane-masks` must come first",
                )?;
                require(
                    is_plain_symbol(&at.function.name),
                    "assembly cannot spell the name of this function",
                )?;
            }
            Ok(())
        })
    }
}
