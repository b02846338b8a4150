//! What toyc asks of MIR that someone else's pass has made, before it goes on with it.

use crate::backend::analysis::live_registers;
use crate::backend::checks;
use crate::cause;
use crate::json::{SourceNames, glossed};
use crate::mir::{Function, FunctionPrinter, Inst, Module, Operand, known, verify};
use crate::pipeline::needs::Needs;
use crate::pipeline::passes::{ALLOCATION, MARKING};
use crate::support::rule::{Violation, require};
use crate::support::source::Span;

/// `before` is `None` for instruction selection. The flags of `after` are brought up to date.
pub(super) fn check(
    pass: &str,
    before: Option<&Module>,
    after: &mut Module,
    names: &SourceNames,
) -> Result<(), String> {
    let worded = |violation: Violation| on_line(names, violation.span, &violation);
    before.map_or(Ok(()), |before| check_symbols(before, after))?;
    if pass == ALLOCATION {
        printers(after).try_for_each(|at| check_has_registers(at, names))?;
        after.definitions_mut().for_each(Function::forget_virtual_registers);
        Needs::Allocated.check(after).map_err(worded)?;
        checks::allocation::widen_masks(after);
    }
    verify::verify(after).map_err(worded)?;
    after.definitions_mut().filter(|it| known::is_known(it)).for_each(live_registers::refresh);
    let cause = match (pass, before) {
        (ALLOCATION, Some(before)) => {
            cause::of_allocation(before, after, &names.source, &|function, place| {
                names.of_place(function, place)
            })
        }
        (MARKING, Some(before)) => {
            check_only_marks_differ(before, after).map_err(worded)?;
            cause::of_marks(before, after, &names.source)
        }
        _ => None,
    };
    cause.map_or_else(|| checks::check_functions(after, true).map_err(worded), Err)
}

fn on_line(names: &SourceNames, span: Span, text: impl std::fmt::Display) -> String {
    names.line(span).map_or_else(|| text.to_string(), |line| format!("line {line}: {text}"))
}

fn printers(module: &Module) -> impl Iterator<Item = FunctionPrinter<'_>> {
    module.definitions().map(move |function| FunctionPrinter { module, function })
}

/// Instructions name functions by their numbers.
fn check_symbols(before: &Module, after: &Module) -> Result<(), String> {
    let [old, new] = [before, after].map(|module| {
        Vec::from_iter(module.functions.values().map(|it| (&it.name, it.is_declaration())))
    });
    let Some(index) = (0..old.len().max(new.len())).find(|&it| old.get(it) != new.get(it)) else {
        return Ok(());
    };
    let (name, _) = old.get(index).or(new.get(index)).expect("one of the lists is that long");
    let text = "it must print every function, and the part before them as it was";
    Err(format!("{text}, but `@{name}` is missing, new or out of place"))
}

/// A value that has a name in the source makes the better example.
fn check_has_registers(at: FunctionPrinter<'_>, names: &SourceNames) -> Result<(), String> {
    let insts =
        at.function.blocks.iter().flat_map(|(id, it)| it.insts.iter().map(move |it| (id, it)));
    let left = insts.filter_map(|(block, inst)| {
        let reg = Operand::from(inst.regs().find_map(|(reg, _)| reg.virt_reg())?);
        Some((block, inst, reg, names.of_place(&at.function.name, reg)))
    });
    let Some((block, inst, reg, variable)) = left.min_by_key(|it| it.3.is_none()) else {
        return Ok(());
    };
    let text = format!(
        "{} has no physical register, at `{}` in {} of @{}",
        glossed(at.operand(reg), variable.as_deref()),
        at.brief(inst),
        at.operand(Operand::Block(block)),
        at.function.name
    );
    Err(on_line(names, inst.span, text))
}

fn check_only_marks_differ(before: &Module, after: &Module) -> Result<(), Violation> {
    let is_marked = |inst: &Inst| inst.memory.is_some_and(|memory| memory.is_last_use);
    let essence = |at: FunctionPrinter<'_>, inst: &Inst| {
        at.brief(&Inst { memory: None, ..inst.clone() }).to_string()
    };
    for (old, new) in printers(before).zip(printers(after)) {
        const COMPLAINT: &str = "it must change nothing but the marks";
        let length =
            |at: FunctionPrinter<'_>, id| at.function.blocks.get(id).map(|it| it.insts.len());
        new.check_blocks(|id| require(length(old, id) == length(new, id), COMPLAINT))?;
        new.check_insts(|block, position, inst| {
            let was = &old.function.blocks[block].insts[position];
            require(essence(old, was) == essence(new, inst), COMPLAINT)?;
            let is_of_slot = inst
                .slot_access()
                .is_some_and(|it| it.is_load && !new.function.frame[it.slot].escapes);
            require(
                !is_marked(inst) || is_marked(was) || is_of_slot,
                "only a load from a stack slot can be marked as a last use",
            )
        })?;
    }
    Ok(())
}
