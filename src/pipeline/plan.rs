//! Works out from the options which passes run, and what is printed at the end.

use super::options::{Analysis, Emit, Language, OptLevel, Options};
use super::pass::Pass;
use super::passes::{ALLOCATION, LINKING, MARKING, PASSES, SELECTION, SPILLING};
use crate::diagnostic::{Diagnostic, Result};
use crate::mir::Cpu;
use crate::support::text::counted;

pub(super) struct Plan {
    pub passes: Vec<&'static Pass>,
    /// If not, the result is the IR or MIR as the last pass leaves it.
    pub ends_in_assembly: bool,
    /// Each analysis to print, and how many passes come before that.
    analyses: Vec<(Analysis, usize)>,
}

impl Options {
    /// Finds the mistakes that need no look at the input. [`compile`](crate::compile) does too.
    ///
    /// # Errors
    ///
    /// If an option is out of range, names no pass, or does not go with the others.
    pub fn check(&self) -> std::result::Result<(), Diagnostic> {
        Plan::new(self).map(drop)
    }

    pub(crate) fn runs_pass(&self, name: &str) -> bool {
        Plan::new(self).is_ok_and(|plan| plan.passes.iter().any(|pass| pass.name == name))
    }
}

impl Plan {
    pub fn new(options: &Options) -> Result<Plan> {
        if !Options::VGPR_LIMITS.contains(&options.max_vgprs) {
            return Err(Diagnostic::error(format!(
                "{} is not a possible number of VGPRs",
                options.max_vgprs
            )));
        }
        options
            .print_before
            .iter()
            .chain(&options.print_after)
            .try_for_each(|name| position(name).map(drop))?;
        if options.start_before.is_some() && options.start_after.is_some() {
            return Err(Diagnostic::error("there can be only one start"));
        }
        let start = point(&options.start_before, &options.start_after, options.level)?;
        let stop = point(&options.stop_before, &options.stop_after, options.level)?;
        let passes = match &options.run_passes {
            Some(_) if start.or(stop).is_some() => {
                return Err(Diagnostic::error(
                    "a list of passes to run leaves no start or stop to choose",
                ));
            }
            Some(names) => {
                names.iter().map(|name| Ok(&PASSES[position(name)?])).collect::<Result<_>>()?
            }
            None => passes_between(start, stop, options)?,
        };

        let is_cut_short = stop.is_some() || options.run_passes.is_some();
        let mut plan = Plan {
            passes,
            ends_in_assembly: options.emit == Emit::Assembly && !is_cut_short,
            analyses: vec![],
        };
        plan.check_languages(options)?;
        for &analysis in &options.print_analyses {
            plan.analyses.push((analysis, plan.place_for(analysis, is_cut_short, options)?));
        }
        Ok(plan)
    }

    /// The analyses to print once this many passes have run.
    pub fn analyses_after(&self, passes: usize) -> impl Iterator<Item = Analysis> {
        let due = self.analyses.iter().filter(move |&&(_, place)| place == passes);
        due.map(|&(analysis, _)| analysis)
    }

    fn check_languages(&self, options: &Options) -> Result<()> {
        let mut is_mir = options.language == Language::Mir;
        for pass in &self.passes {
            let name = pass.name;
            match (pass.needs().is_some(), is_mir) {
                (true, false) => {
                    return Err(Diagnostic::error(format!(
                        "`{name}` works on MIR, but would be given IR"
                    ))
                    .with_help(format!("`--stop-before={name}` writes the MIR that it takes")));
                }
                (false, true) => {
                    return Err(Diagnostic::error(format!(
                        "`{name}` works on IR, but would be given MIR"
                    )));
                }
                _ => is_mir |= name == SELECTION,
            }
        }
        match (options.emit, options.language) {
            (Emit::Ast | Emit::Preprocessed, Language::Ir | Language::Mir) => {
                Err(Diagnostic::error("only source has a syntax tree, or can be preprocessed"))
            }
            (Emit::Ir, Language::Mir) => {
                Err(Diagnostic::error("MIR cannot be turned back into IR"))
            }
            _ if self.ends_in_assembly && !is_mir => {
                Err(Diagnostic::error(format!("IR cannot become assembly without `{SELECTION}`")))
            }
            _ => options.cpu.map_or(Ok(()), |cpu| self.check_cpu(cpu, options)),
        }
    }

    pub fn check_cpu(&self, cpu: Cpu, options: &Options) -> Result<()> {
        if cpu.generation() >= 12 || options.language == Language::Mir && !self.ends_in_assembly {
            return Ok(());
        }
        Err(Diagnostic::error("toyc generates no code for gfx1100, or any other processor before GFX12")
            .with_help("it can run passes on a .mir file for it, with `--run-pass`, `--stop-after` or `-emit-mir`"))
    }

    /// Where the options stop the compiler or, if they do not, where the compiler uses the
    /// analysis.
    fn place_for(
        &self,
        analysis: Analysis,
        is_cut_short: bool,
        options: &Options,
    ) -> Result<usize> {
        let user = match analysis {
            Analysis::LiveIntervals => ALLOCATION,
            Analysis::LiveStacks => MARKING,
            _ => SELECTION,
        };
        let index_of = |name| self.passes.iter().position(|pass| pass.name == name);
        let has_mir = options.language == Language::Mir || index_of(SELECTION).is_some();
        match (user, index_of(user)) {
            _ if matches!(options.emit, Emit::Ast | Emit::Preprocessed | Emit::Nothing) => Err(
                Diagnostic::error("an analysis needs IR or MIR, and these options produce neither"),
            ),
            (ALLOCATION | MARKING, _) if !has_mir => Err(Diagnostic::error(
                "live intervals and live stacks are of MIR, and these options end with IR",
            )),
            _ if is_cut_short || self.passes.is_empty() => Ok(self.passes.len()),
            (_, Some(index)) => Ok(index),
            (_, None) => Ok(if has_mir { 0 } else { self.passes.len() }),
        }
    }
}

fn passes_between(
    start: Option<usize>,
    stop: Option<usize>,
    options: &Options,
) -> Result<Vec<&'static Pass>> {
    let selection = position(SELECTION)?;
    let start = start.unwrap_or(if options.language == Language::Mir { selection + 1 } else { 0 });
    let stop = match (stop, options.emit) {
        (_, Emit::Ast | Emit::Preprocessed | Emit::Nothing) => start,
        (Some(stop), _) => stop,
        (None, Emit::Ir) if options.language != Language::Mir => {
            position(LINKING)?.max(start).min(selection)
        }
        (None, _) => PASSES.len(),
    };
    let passes = PASSES
        .get(start..stop)
        .ok_or_else(|| Diagnostic::error("these options stop the compiler before its start"))?;
    // `regalloc` spills by itself, so `spill` is needed only to stop after it, watch it or replace it.
    let spills_apart = passes.last().is_some_and(|last| last.name == SPILLING)
        || options.print_before.iter().chain(&options.print_after).any(|name| name == SPILLING)
        || options.replacements.iter().any(|it| it.pass == SPILLING);
    let runs =
        |pass: &&Pass| pass.level <= options.level && (pass.name != SPILLING || spills_apart);
    Ok(passes.iter().filter(runs).collect())
}

/// How many passes of the table come before the start or the stop. Of two, the earlier stop counts.
fn point(
    before: &Option<String>,
    after: &Option<String>,
    level: OptLevel,
) -> Result<Option<usize>> {
    let find = |instance| position_of_instance(instance, level);
    let before = before.as_deref().map(find).transpose()?;
    // Before `regalloc` means before its first half too.
    let before = before.map(|position| position - usize::from(PASSES[position].name == ALLOCATION));
    let after = after.as_deref().map(find).transpose()?.map(|position| position + 1);
    Ok(before.into_iter().chain(after).min())
}

/// Splits `gvn,2`, which is the third run of `gvn`: llc counts from 0.
fn name_and_number(instance: &str) -> Option<(&str, usize)> {
    let (name, number) = instance.split_once(',').unwrap_or((instance, "0"));
    Some((name, number.parse().ok()?))
}

/// Whether this is the name of a pass, with or without a number.
pub(crate) fn is_pass_instance(instance: &str) -> bool {
    name_and_number(instance).is_some_and(|(name, _)| position(name).is_ok())
}

/// `None` if there is no such pass.
pub(crate) fn lowest_level_of(name: &str) -> Option<OptLevel> {
    PASSES.iter().filter(|pass| pass.name == name).map(|pass| pass.level).min()
}

/// Counts the runs at `level`. A pass that the level leaves out still marks a place in the table.
fn position_of_instance(instance: &str, level: OptLevel) -> Result<usize> {
    let (name, number) = name_and_number(instance)
        .ok_or_else(|| Diagnostic::error(format!("there is no pass `{instance}`")))?;
    let level = level.max(PASSES[position(name)?].level);
    let is_run = |&index: &usize| PASSES[index].name == name && PASSES[index].level <= level;
    let runs = Vec::from_iter((0..PASSES.len()).filter(is_run));
    runs.get(number).copied().ok_or_else(|| {
        Diagnostic::error(format!("`{name}` runs only {}", counted(runs.len(), "time"))).with_help(
            format!("as in llc, runs count from 0: the last is `{name},{}`", runs.len() - 1),
        )
    })
}

fn position(name: &str) -> Result<usize> {
    let found = PASSES.iter().position(|pass| pass.name == name);
    found.ok_or_else(|| Diagnostic::error(format!("there is no pass `{name}`")))
}
