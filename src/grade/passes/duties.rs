//! What each pass must do beyond leaving the program valid. toyc's own pass is run on the same
//! input, only to learn what there was to do: the two results need not be alike.

use rustc_hash::FxHashSet;

use super::{Bench, Work, changes, scores};
use crate::backend::stack::amdgpu_mark_last_scratch_load::LastUse;
use crate::grade::promotion::Allowance;
use crate::grade::score::Score;
use crate::grade::verdict::{Finding, Verdict};
use crate::mir::{self, FunctionPrinter, Inst, Operand};
use crate::pipeline::{
    ALLOCATION, Code, Exchange, MARKING, OptLevel, Options, lowest_level_of, redo,
};
use crate::support::text::counted;
use crate::{cause, ir};

pub(super) fn check(bench: &Bench<'_>, exchanges: &[Exchange]) -> Result<Work, Finding> {
    let is_optional = |pass| lowest_level_of(pass) > Some(OptLevel::O0);
    for Exchange { pass, before, after } in exchanges {
        if let (Code::Ir(before), Code::Ir(after), true) = (before, after, is_optional(pass)) {
            let (dialect, trial) = (bench.program.options.dialect, bench.trial);
            cause::of_wrong_run(before, after, &bench.source, dialect, &trial.input, &trial.limits)
                .map_or(Ok(()), |cause| Err(Finding::new(Verdict::WrongPass, cause)))?;
        }
    }

    let mut work = Work::default();
    for pass in indexmap::IndexSet::<_>::from_iter(exchanges.iter().map(|it| it.pass)) {
        let runs = exchanges.iter().filter(|exchange| exchange.pass == pass);
        let runs = runs.map(|it| Ok([it.before.clone(), it.after.clone(), own_result(bench, it)?]));
        let runs = runs.collect::<Result<Vec<_>, Finding>>()?;
        let score = match (pass, &runs[0]) {
            ("mem2reg", [Code::Ir(before), Code::Ir(after), Code::Ir(own)]) => {
                work.remark = check_promotion(bench, before, after, own)?;
                None
            }
            (ALLOCATION, [Code::Mir(before), Code::Mir(after), Code::Mir(own)]) => {
                Some(scores::of_allocation(before, after, own))
            }
            (MARKING, [_, Code::Mir(after), Code::Mir(own)]) => {
                work.remark = check_marks(bench, after, own)?;
                None
            }
            _ => {
                check_has_changed(pass, &runs)?;
                match is_optional(pass) {
                    true => scores::of_optimisation(bench, pass, &runs)?,
                    false => scores::of_machine_code(bench),
                }
            }
        };
        work.score = work.score.into_iter().chain(score).reduce(Score::and);
    }
    Ok(work)
}

/// Of the marks, only those that LLVM's algorithm finds are asked for.
fn own_result(bench: &Bench<'_>, exchange: &Exchange) -> Result<Code, Finding> {
    let options = &bench.program.options;
    let last_use = if options.last_use == LastUse::Off { LastUse::Off } else { LastUse::Spills };
    redo(exchange, &bench.source, &Options { last_use, ..options.clone() })
        .map_err(|error| bench.refused(&error))
}

/// Gives a remark on needless phis.
fn check_promotion(
    bench: &Bench<'_>,
    before: &ir::Module,
    after: &ir::Module,
    own: &ir::Module,
) -> Result<String, Finding> {
    let finding = Allowance::new(own).check(after);
    if finding.verdict == Verdict::Pass {
        return Ok(finding.message);
    }
    let is_alloca = |inst: &&ir::Inst| matches!(inst.kind, ir::InstKind::Alloca(..));
    let allocas = |module: &ir::Module| {
        let insts = module.definitions().flat_map(|it| it.all_insts()).map(|(_, inst)| inst);
        FxHashSet::from_iter(insts.filter(is_alloca).map(|inst| inst.span.start))
    };
    let (left, needed) = (allocas(after), allocas(own));
    let names = crate::json::SourceNames::new(&bench.source, Some(before));
    let variables = before.definitions().flat_map(|function| {
        function.all_insts().filter(|(_, inst)| is_alloca(inst)).map(move |it| (function, it))
    });
    let first = variables
        .filter(|(_, (_, it))| left.contains(&it.span.start) && !needed.contains(&it.span.start))
        .filter_map(|(function, (id, inst))| {
            Some((
                inst.span == function.span,
                inst.span,
                names.of_value(function, ir::Value::Inst(id))?,
            ))
        })
        .min_by_key(|&(is_result, ..)| is_result);
    let Some((is_result, span, name)) = first else { return Err(finding) };
    let name = if is_result { format!("the {name}") } else { format!("`{name}`") };
    let headline = format!(
        "{}{name} is still in memory, though its address is never taken",
        bench.place(span)
    );
    Err(Finding::new(finding.verdict, headline).with(&finding.message))
}

/// The pipeline has seen that the marks are sound, and that nothing else has changed. Gives a remark
/// if the case has asked nothing of the pass.
fn check_marks(
    bench: &Bench<'_>,
    after: &mir::Module,
    own: &mir::Module,
) -> Result<String, Finding> {
    let is_marked = |inst: &Inst| inst.memory.is_some_and(|memory| memory.is_last_use);
    let mut missing = Vec::new();
    for (function, own) in after.definitions().zip(own.definitions()) {
        for ((id, block), own) in function.blocks.iter().zip(own.blocks.values()) {
            let pairs = block.insts.iter().zip(&own.insts).enumerate();
            let lacking = pairs.filter(|(_, (inst, own))| is_marked(own) && !is_marked(inst));
            missing.extend(lacking.map(|(index, (inst, _))| (function, id, index, inst)));
        }
    }
    let Some(&(function, block, index, inst)) = missing.first() else {
        let has_marks = after.definitions().flat_map(|it| it.insts()).any(is_marked);
        let remark = "this case has no reload to mark; `-O1 --max-vgprs 8` spills more";
        return Ok(if has_marks { String::new() } else { remark.into() });
    };
    let at = FunctionPrinter { module: after, function };
    let message = format!(
        "{}no path reads `{}` again after this reload, but it is not marked as a last use\n  \
         `{}`, at index {index} of `{}` in @{}\nin all, {} that LLVM's algorithm finds {} missing",
        bench.place(inst.span),
        at.operand(inst.operands[1]),
        at.brief(inst),
        at.operand(Operand::Block(block)),
        function.name,
        counted(missing.len(), "mark"),
        if missing.len() == 1 { "is" } else { "are" }
    );
    Err(Finding::new(Verdict::NotDone, message))
}

/// Each run is the program before, after the student's pass, and after toyc's.
fn check_has_changed(pass: &str, runs: &[[Code; 3]]) -> Result<(), Finding> {
    let is_idle = runs.iter().all(|[before, after, _]| before.to_string() == after.to_string());
    let mut examples = runs
        .iter()
        .filter(|_| is_idle)
        .filter_map(|[before, _, own]| changes::example(before, own));
    examples.next().map_or(Ok(()), |example| {
        let message = format!("the pass has changed nothing, though there is something to do\nfor one, toyc's `{pass}` {example}");
        Err(Finding::new(Verdict::NotDone, message))
    })
}
