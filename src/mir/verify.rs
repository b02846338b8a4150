//! Checks that MIR is well formed, at any stage.
//!
//! [`verify_structure`] has the rules that hold for any MIR, `llc`'s too:
//!
//! - A block is phis, then ordinary instructions, then terminators.
//! - Its successors include wherever it branches to.
//! - A register's flags suit its role, and a tied use is tied to a definition.
//! - A virtual register that is read has a definition, and a phi one operand for each predecessor.
//! - An instruction that toyc knows has the operands of its opcode, in their classes, and room
//!   for its literals and scalar inputs.
//!
//! [`verify()`] adds those of toyc's own code, for the functions that are [`known`]:
//!
//! - A block's successors are exactly where it can go, and control does not run off the end.
//! - An instruction has its implicit operands, and a call its mask and a callee that it can reach.
//! - A virtual register has one definition, which dominates its uses, until SSA form is left.
//! - No VGPR is beyond the limit.
//!
//! What needs liveness is in `backend::checks`.

use super::*;
use crate::analysis::cfg::BlockList;
use crate::analysis::dominators::Dominators;
use crate::support::id::SecondaryMap;
use crate::support::rule::{Check, Violation, require};

type Verdict = Result<(), Violation>;

pub(crate) fn verify_structure(module: &Module) -> Verdict {
    module.definitions().try_for_each(|function| {
        let (cfg, def_counts) = (function.cfg(), function.def_counts());
        let at = FunctionPrinter { module, function };
        at.check_blocks(|id| check_order(&function.blocks[id]))?;
        at.check_insts(|block, _, inst| {
            check_flags(inst)?;
            if known::check_inst(function, inst).is_ok() {
                check_operands(&function.classes, inst)?;
                check_scalar_inputs(&function.classes, inst)?;
            }
            let successors = &function.blocks[block].successors;
            require(
                inst.branch_target().is_none_or(|target| successors.contains(&target)),
                "the successors must include where the block branches to",
            )?;
            require(
                inst.is_debug() || inst.virt_uses().all(|(reg, _)| def_counts[reg] > 0),
                "a virtual register is read, but has no definition",
            )?;
            check_phi(function, inst, &cfg.predecessors[block])
        })
    })
}

pub(crate) fn verify(module: &Module) -> Verdict {
    verify_structure(module)?;
    module.definitions().filter(|function| known::is_known(function)).try_for_each(|function| {
        let at = FunctionPrinter { module, function };
        at.check_blocks(|id| check_successors(function, id))?;
        at.check_insts(|_, _, inst| {
            check_implicit_operands(inst)?;
            check_call(module, inst)?;
            let mut vgprs = inst.regs().flat_map(|(reg, _)| reg.vgprs()).map(usize::from);
            require(vgprs.all(|vgpr| vgpr < module.target.max_vgprs), "a VGPR is beyond the limit")
        })?;
        verify_ssa(at)
    })
}

impl FunctionPrinter<'_> {
    /// Applies `rule` to each instruction, given with its block and its position there.
    pub fn check_insts(self, mut rule: impl FnMut(BlockId, usize, &Inst) -> Check) -> Verdict {
        for (id, block) in &self.function.blocks {
            for (position, inst) in block.insts.iter().enumerate() {
                rule(id, position, inst).map_err(|complaint| self.violation(complaint, inst))?;
            }
        }
        Ok(())
    }

    pub fn violation(self, complaint: &'static str, inst: &Inst) -> Violation {
        let place = format!("at `{}` in @{}", self.inst(inst), self.function.name);
        Violation { complaint, place, span: inst.span }
    }

    pub fn check_blocks(self, rule: impl Fn(BlockId) -> Check) -> Verdict {
        self.function.blocks.iter().try_for_each(|(id, block)| {
            rule(id).map_err(|complaint| {
                let place =
                    format!("in {} of @{}", self.operand(Operand::Block(id)), self.function.name);
                Violation { complaint, place, span: block.end_span() }
            })
        })
    }
}

/// An opcode that toyc does not know may be a terminator.
fn check_order(block: &Block) -> Check {
    let known = block.insts.iter().filter(|inst| inst.opcode != Opcode::UNKNOWN);
    let part = |inst: &Inst| (inst.opcode.is_terminator(), inst.opcode != Opcode::PHI);
    require(known.is_sorted_by_key(part), "phis must come first and terminators last")
}

fn check_flags(inst: &Inst) -> Check {
    let only_for_uses = RegFlags::KILLED | RegFlags::DEBUG_USE;
    let only_for_defs = RegFlags::DEAD | RegFlags::EARLY_CLOBBER;
    for (_, flags) in inst.regs() {
        match flags.contains(RegFlags::DEF) {
            true => require(
                !flags.intersects(only_for_uses),
                "only a use can be `killed` or `debug-use`",
            )?,
            false => require(
                !flags.intersects(only_for_defs),
                "only a definition can be `dead` or `early-clobber`",
            )?,
        }
    }
    let is_def = |index| matches!(inst.operands.get(index), Some(Operand::Reg(_, flags)) if flags.contains(RegFlags::DEF));
    let mut ties = inst
        .text
        .iter()
        .flat_map(|text| &text.operands)
        .filter_map(|text| Some((text.index, text.tied_to?)));
    require(
        ties.all(|(used, def)| is_def(def) && !is_def(used)),
        "`tied-def` must tie a use to a definition",
    )
}

fn check_operands(classes: &RegClasses, inst: &Inst) -> Check {
    let slots = inst.opcode.form().slots;
    require(inst.operands.len() >= slots.len(), "the opcode needs more operands")?;
    let (explicit, extra) = inst.operands.split_at(slots.len());
    slots
        .iter()
        .zip(explicit)
        .try_for_each(|(&slot, &operand)| check_operand(classes, slot, operand))?;
    if inst.opcode == Opcode::COPY {
        let width = |index: usize| Some(classes.of(explicit[index].reg()?)?.width);
        require(width(0) == width(1).or(Some(1)), "a copy must keep the width")?;
    }
    let is_implicit = |operand: &Operand| match operand {
        Operand::Reg(_, flags) => flags.contains(RegFlags::IMPLICIT),
        other => matches!(other, Operand::RegMask(_)),
    };
    require(
        inst.opcode == Opcode::PHI || extra.iter().all(is_implicit),
        "the opcode has fewer explicit operands",
    )
}

fn check_operand(classes: &RegClasses, slot: Slot, operand: Operand) -> Check {
    let (accepts, reg) = match (slot, operand) {
        (_, Operand::Reg(_, flags)) if flags.contains(RegFlags::IMPLICIT) => {
            return Err("the opcode needs more operands");
        }
        (Slot::Def(accepts), Operand::Reg(reg, flags)) if flags.contains(RegFlags::DEF) => {
            (accepts, Some(reg))
        }
        (Slot::Src(accepts), Operand::Reg(reg, flags)) if !flags.contains(RegFlags::DEF) => {
            (accepts, Some(reg))
        }
        (Slot::Src(accepts), Operand::Imm(_) | Operand::Relative(..)) => (accepts, None),
        (Slot::ScratchBase, Operand::Reg(Reg::Sgpr(_), flags))
            if !flags.contains(RegFlags::DEF) =>
        {
            return Ok(());
        }
        (Slot::Offset, Operand::Imm(offset)) => {
            return require((-1 << 23..1 << 23).contains(&offset), "an offset has only 24 bits");
        }
        (Slot::Target, Operand::Block(_))
        | (Slot::Callee, Operand::Function(_))
        | (Slot::ScratchBase, Operand::Frame(_))
        | (Slot::Old, Operand::Reg(..))
        | (Slot::WideConstant, Operand::WideImm(_))
        | (Slot::Field | Slot::Modifiers | Slot::CachePolicy, Operand::Imm(_))
        | (Slot::Exchange | Slot::Fixed(_), Operand::Imm(_)) => {
            return Ok(());
        }
        _ => return Err("the operands do not fit the opcode"),
    };
    let class = match reg {
        None | Some(Reg::Vcc | Reg::Exec | Reg::Null) => Some(RegClass::SGPR),
        Some(reg) => classes.of(reg),
    };
    match accepts {
        Accepts::Class(wanted) if class != Some(wanted) => Err(match (wanted.bank, wanted.width) {
            (Bank::Vector, 1) => "an operand must be a VGPR",
            (Bank::Vector, _) => "an operand must be as many VGPRs as the opcode moves",
            (Bank::Scalar, 1) => "an operand must be scalar",
            (Bank::Scalar, _) => "an operand must be a pair of SGPRs",
        }),
        Accepts::Word => {
            require(class.is_some_and(|class| class.width == 1), "an operand must have 32 bits")
        }
        _ => Ok(()),
    }
}

fn check_scalar_inputs(classes: &RegClasses, inst: &Inst) -> Check {
    let form = inst.opcode.form();
    let mut literals = inst.sources().filter(|operand| operand.is_literal());
    let first = literals.next();
    require(
        form.unit == Unit::Pseudo || literals.all(|other| Some(other) == first),
        "there is room for only one literal",
    )?;
    let mut bus = ConstantBus::default();
    let implicit = form.implicit_uses.iter().filter(|&&reg| reg == Reg::Vcc).map(|&reg| reg.into());
    require(
        form.unit != Unit::Vector
            || inst.sources().chain(implicit).all(|source| bus.admits(classes, source)),
        "a vector instruction can have only two scalar inputs",
    )
}

fn check_phi(function: &Function, inst: &Inst, predecessors: &[BlockId]) -> Check {
    if inst.opcode != Opcode::PHI {
        return Ok(());
    }
    let mut sources: Vec<BlockId> = inst.phi_inputs().map(|(_, from)| from).collect();
    let is_pairs = inst.operands.len() == 1 + 2 * sources.len();
    sources.sort_unstable();
    // After an opcode that toyc does not know, an edge that the file does not list is a guess.
    let is_guess = |from: BlockId| {
        let block = &function.blocks[from];
        block.text.as_ref().is_some_and(|text| text.omits_successors)
            && block.insts.last().is_some_and(|last| last.opcode == Opcode::UNKNOWN)
    };
    require(
        is_pairs
            && sources.iter().all(|from| predecessors.binary_search(from).is_ok())
            && predecessors
                .iter()
                .all(|from| sources.binary_search(from).is_ok() || is_guess(*from)),
        "a phi must have one operand for each predecessor",
    )?;
    require(
        inst.virt_defs().count() == 1 && inst.operands[0].virt_reg().is_some(),
        "a phi defines one virtual register",
    )
}

fn check_successors(function: &Function, id: BlockId) -> Check {
    let block = &function.blocks[id];
    let operands = block.insts[block.phis().len()..].iter().flat_map(|inst| &inst.operands);
    let mut targets: BlockList = operands.filter_map(|operand| operand.block()).collect();
    targets.extend(block.falls_through().then_some(id.next()));
    let exists = targets.iter().all(|&target| function.blocks.is_valid(target));
    require(exists, "control must not leave the function")?;
    let is_expected = match &block.insts[block.terminators_start()..] {
        [branch, jump] => {
            branch.opcode.opposite_branch().is_some() && jump.opcode == Opcode::S_BRANCH
        }
        terminators => terminators.len() < 2,
    };
    require(
        is_expected,
        "only a conditional branch may be followed by a second terminator, a jump",
    )?;

    let mut successors = block.successors.clone();
    successors.sort_unstable();
    targets.sort_unstable();
    targets.dedup();
    require(successors == targets, "the successors must be where the block can go")
}

fn check_implicit_operands(inst: &Inst) -> Check {
    let form = inst.opcode.form();
    let has = |reg: &Reg, role| {
        let roles = RegFlags::IMPLICIT | RegFlags::DEF;
        inst.regs().any(|(own, flags)| own == *reg && flags & roles == role)
    };
    require(
        form.implicit_defs.iter().all(|reg| has(reg, RegFlags::IMPLICIT | RegFlags::DEF))
            && form.implicit_uses.iter().all(|reg| has(reg, RegFlags::IMPLICIT)),
        "an implicit operand of the opcode is missing",
    )
}

fn check_call(module: &Module, inst: &Inst) -> Check {
    let Some(callee) = inst.callee() else { return Ok(()) };
    require(inst.reg_mask().is_some(), "a call needs a register mask")?;
    require(
        inst.opcode != Opcode::S_CALL_B64 || !module.functions[callee].is_declaration(),
        "`S_CALL_B64` reaches only the functions of this file",
    )
}

fn verify_ssa(at: FunctionPrinter<'_>) -> Verdict {
    if at.function.virt_reg_count == 0 {
        return Ok(());
    } else if at.function.has_left_ssa {
        return at
            .check_insts(|_, _, inst| require(inst.opcode != Opcode::PHI, "a phi needs SSA form"));
    }
    let mut defs: SecondaryMap<VirtReg, Option<(BlockId, usize)>> = SecondaryMap::new();
    at.check_insts(|block, position, inst| {
        let is_first =
            inst.virt_defs().all(|(reg, _)| defs[reg].replace((block, position)).is_none());
        require(is_first, "a virtual register must have one definition")
    })?;
    let dominators = Dominators::compute(&at.function.cfg());
    let reaches = |reg, block, position| match defs[reg] {
        Some((home, def)) if home == block => def < position,
        Some((home, _)) => dominators.dominates(home, block) || !dominators.is_reachable(block),
        None => false,
    };
    at.check_insts(|block, position, inst| {
        let is_dominated = match inst.opcode {
            Opcode::PHI => inst.phi_inputs().all(|(reg, from)| reaches(reg, from, usize::MAX)),
            _ => inst.virt_uses().all(|(reg, _)| reaches(reg, block, position)),
        };
        require(is_dominated, "a definition must dominate its uses")
    })
}
