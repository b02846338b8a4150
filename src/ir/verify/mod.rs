//! Checks that IR is well formed:
//!
//! - A block is phis, then ordinary instructions, then exactly one terminator.
//! - Nothing branches to the entry block, and only the entry block has allocas.
//! - An instruction is in one place, and every operand is in some block.
//! - Operand and result types fit the instruction.
//! - A phi has one entry for each edge into its block.
//! - A definition dominates its uses. A phi uses its operand at the end of the predecessor.

mod flaw;
mod type_rules;

pub(crate) use self::flaw::Flaw;
use self::type_rules::types_fit;
use super::print::FunctionPrinter;
use super::{BlockId, Function, Inst, InstId, InstKind, Module, Value};
use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::diagnostic::Diagnostic;
use crate::support::id::SecondaryMap;
use crate::support::rule::{Check, Violation, require};

/// For what a pass has made.
pub(crate) fn verify(module: &Module) -> Result<(), Violation> {
    for function in module.definitions() {
        let printer = FunctionPrinter { module, function };
        let Err((culprit, flaw)) = verify_function(module, function) else { continue };
        let (place, span) = match culprit {
            Culprit::Block(block) => (format!("in {} of", printer.label(block)), function.span),
            Culprit::Inst(id) => {
                let text = printer.inst(id);
                (format!("at `{text}` in"), function.insts[id].span)
            }
        };
        let place = format!("{place} @{}", function.name);
        return Err(Violation { complaint: flaw.rule(), place, span });
    }
    Ok(())
}

/// For what has just been read. The complaint has the names that the file has.
pub(crate) fn verify_file(module: &Module) -> Result<(), Diagnostic> {
    module.definitions().try_for_each(|function| {
        verify_function(module, function).map_err(|(culprit, flaw)| match culprit {
            Culprit::Inst(id) => flaw.explain(function, id),
            Culprit::Block(_) => Diagnostic::at(function.span, flaw.rule()),
        })
    })
}

pub(crate) enum Culprit {
    Block(BlockId),
    Inst(InstId),
}

pub(crate) fn verify_function(module: &Module, function: &Function) -> Result<(), (Culprit, Flaw)> {
    let mut places: SecondaryMap<InstId, Option<_>> = SecondaryMap::new();
    for (block, data) in &function.blocks {
        if data.insts.is_empty() {
            return Err((Culprit::Block(block), "a block is empty".into()));
        }
        for (index, &id) in data.insts.iter().enumerate() {
            if places[id].replace((block, index)).is_some() {
                return Err((Culprit::Inst(id), "an instruction is in two places".into()));
            }
        }
    }

    let cfg = function.cfg();
    let dominators = Dominators::compute(&cfg);
    let verifier = Verifier { module, function, cfg, dominators, places };
    for block in function.blocks.keys() {
        for (index, (id, inst)) in function.insts_of(block).enumerate() {
            (verifier.check_position(inst, block, index))
                .and_then(|()| verifier.check_types(inst))
                .map_err(Flaw::from)
                .and_then(|()| verifier.check_operands(inst, block, index))
                .map_err(|flaw| (Culprit::Inst(id), flaw))?;
        }
    }
    Ok(())
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    cfg: Cfg,
    dominators: Dominators,
    /// Each instruction's block, and its index there.
    places: SecondaryMap<InstId, Option<(BlockId, usize)>>,
}

impl Verifier<'_> {
    fn check_position(&self, inst: &Inst, block: BlockId, index: usize) -> Check {
        let ids = &self.function.blocks[block].insts;
        let is_last = index + 1 == ids.len();
        require(inst.kind.is_terminator() == is_last, "a block must end in its only terminator")?;
        match inst.kind {
            InstKind::Phi(_) if index > 0 => {
                let previous = &self.function.insts[ids[index - 1]];
                require(
                    matches!(previous.kind, InstKind::Phi(_)),
                    "phis must come first in a block",
                )
            }
            InstKind::Alloca(..) => {
                require(block == BlockId::ENTRY, "an alloca must be in the entry block")
            }
            _ => require(
                !inst.kind.successors().contains(&BlockId::ENTRY),
                "the entry block must not be a branch target",
            ),
        }
    }

    fn check_types(&self, inst: &Inst) -> Check {
        require(types_fit(self.module, self.function, inst), "the types do not fit the instruction")
    }

    fn check_operands(&self, inst: &Inst, block: BlockId, index: usize) -> Result<(), Flaw> {
        let InstKind::Phi(incoming) = &inst.kind else {
            let mut result = Ok(());
            inst.kind
                .for_each_operand(|value| result = result.and(self.check_use(value, block, index)));
            return result;
        };
        let mut sorted = incoming.clone();
        sorted.sort_by_key(|&(_, from)| from);
        let (listed, actual) =
            (sorted.iter().map(|&(_, from)| from), &self.cfg.predecessors[block]);
        if !listed.clone().eq(actual.iter().copied()) {
            let agreeing = listed.clone().zip(actual).take_while(|(a, b)| a == *b).count();
            let from =
                listed.clone().nth(agreeing).into_iter().chain(actual.get(agreeing).copied()).min();
            let from = from.expect("one of the lists goes on");
            let entries = listed.filter(|&other| other == from).count();
            let edges = actual.iter().filter(|&&other| other == from).count();
            return Err(Flaw::Entries { block, from, entries, edges });
        }
        if let Some(pair) =
            sorted.windows(2).find(|pair| pair[0].1 == pair[1].1 && pair[0] != pair[1])
        {
            return Err(Flaw::Disagreement { from: pair[0].1 });
        }
        incoming.iter().try_for_each(|&(value, from)| self.check_use(value, from, usize::MAX))
    }

    fn check_use(&self, value: Value, block: BlockId, index: usize) -> Result<(), Flaw> {
        let Value::Inst(value) = value else { return Ok(()) };
        let (home, position) = self.places[value].ok_or(Flaw::Deleted { value })?;
        let dominates =
            if home == block { position < index } else { self.dominators.dominates(home, block) };
        match dominates || !self.dominators.is_reachable(block) {
            true => Ok(()),
            false => Err(Flaw::NotDominated { value, home, used_in: block }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::id::EntityRef;

    /// The blocks are the entry, `label_ret`, "then", and the join with its phi.
    fn diamond() -> Module {
        let mut module = crate::frontend::lower_for_test(
            "int main() { int x = getint(); if (x) x = x + 1; return x * 2; }",
        );
        crate::opt::mem2reg::run(&mut module, &mut Default::default());
        module
    }

    fn complaint(damage: impl FnOnce(&mut Function, [BlockId; 4])) -> String {
        let mut module = diamond();
        assert_eq!(verify(&module), Ok(()));
        damage(module.functions.values_mut().last().unwrap(), [0, 1, 2, 3].map(BlockId::new));
        verify(&module).unwrap_err().to_string()
    }

    fn kind_at(function: &mut Function, block: BlockId, index: usize) -> &mut InstKind {
        &mut function.insts[function.blocks[block].insts[index]].kind
    }

    #[test]
    fn rejects_misplaced_instructions() {
        assert!(
            complaint(|f, [_, _, then, _]| _ = f.blocks[then].insts.pop()).contains("terminator")
        );
        assert!(complaint(|f, [_, _, then, _]| f.blocks[then].insts.clear()).contains("is empty"));
        assert!(
            complaint(|f, [entry, _, then, _]| *kind_at(f, then, 1) = InstKind::Jump(entry))
                .contains("entry block")
        );
        assert!(
            complaint(|f, [_, _, then, _]| _ = f.blocks[then].insts.remove(0)).contains("deleted")
        );
    }

    #[test]
    fn rejects_wrong_types() {
        let message = complaint(|f, [_, _, then, _]| {
            kind_at(f, then, 0).for_each_operand_mut(|value| *value = Value::Float(0))
        });
        assert_eq!(
            message,
            "the types do not fit the instruction, at `%op8 = add float 0x0, 0x0` in @main"
        );
    }

    #[test]
    fn rejects_a_use_that_its_definition_does_not_dominate() {
        let message = complaint(|f, [_, _, then, join]| {
            let sum = Value::Inst(f.blocks[then].insts[0]);
            kind_at(f, join, 1).for_each_operand_mut(|value| *value = sum);
        });
        assert!(message.contains("must dominate"), "{message}");
    }

    #[test]
    fn rejects_a_phi_that_does_not_match_the_predecessors() {
        let message = complaint(|f, [_, _, _, join]| {
            *kind_at(f, join, 0) = InstKind::Phi(vec![(Value::Int(1), BlockId::ENTRY)])
        });
        assert!(message.contains("one entry for each predecessor"), "{message}");
    }
}
