//! Everything that the page shows, as data. `page/data.d.ts` has the same types for the script.

use std::mem::take;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::allocation::{Allocation, allocation};
use super::chart::{Chart, chart};
use super::execution::{Execution, Trial, execute};
use super::graph::{Graph, graph};
use super::level::Level;
use super::listings::Lister;
use super::machine_listings::Allocated;
use super::memory;
use super::rows::{Alignment, RowId, Rows};
use super::stages::{Stage, outline, stages};
use super::values::Values;
use crate::diagnostic::Diagnostic;
use crate::pipeline::{Code, Language, OptLevel, Options};
use crate::run::Refusal;
use crate::support::source::Source;
use crate::views::compare::measures::{Measures, in_code};
use crate::views::explain::backends;
use crate::views::explain::lanes::{self, Story};
use crate::views::explain::mem2reg::{PHASES, Step, stories};
use crate::views::explain::names::Names;
use crate::views::explain::origins::identity;
use crate::{ir, mir};

pub(crate) const LEVELS: [OptLevel; 4] = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Contents {
    name: String,
    options: String,
    /// The passes that a command has stood in for.
    replaced: Vec<String>,
    parts: Vec<Part>,
    /// Whether the source is.
    is_ir: bool,
    rows: Rows,
    values: Values,
    /// The lines of all the program's own files, and for each file its name and its first line.
    source: Vec<RowId>,
    files: Vec<(String, u32)>,
    stages: Vec<Stage>,
    assembly: Vec<RowId>,
    /// For each of those rows, its line in the assembly file.
    assembly_lines: Vec<u32>,
    levels: Vec<Summary>,
    phases: Vec<(&'static str, &'static str)>,
    functions: Vec<Function>,
    /// At -O3, with the words that introduce them.
    loops: Option<(&'static str, Vec<Story>)>,
    run: Option<Execution>,
}

/// What only some views need. The playground asks for no more than is on the screen, since it asks
/// at each keystroke.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Part {
    Passes,
    Levels,
    Mem2Reg,
    Graphs,
    Registers,
}

impl Part {
    pub const ALL: [Part; 5] =
        [Part::Passes, Part::Levels, Part::Mem2Reg, Part::Graphs, Part::Registers];
}

/// One level's IR and assembly.
#[derive(Serialize)]
struct Summary {
    name: String,
    listings: [Vec<RowId>; 2],
    /// With those of each level below.
    alignments: Vec<[Alignment; 2]>,
    measures: Measures,
}

/// What -O2 has inlined everywhere has no graph and no chart.
#[derive(Default, Serialize)]
struct Function {
    name: String,
    line: u32,
    /// Of its name in the source.
    #[serde(skip)]
    start: u32,
    graph: Option<Graph>,
    mem2reg: Option<(Graph, Vec<Step>)>,
    chart: Option<Chart>,
    allocation: Option<Allocation>,
}

impl Contents {
    /// `code` is what has been read from `source`.
    pub fn new(
        source: &Source,
        code: &Code,
        options: &Options,
        parts: &[Part],
        trial: Option<&Trial<'_>>,
    ) -> Result<Self, Refusal> {
        let mut contents = Contents {
            name: source.name().to_owned(),
            options: describe(options),
            replaced: options.replacements.iter().map(|it| it.pass.clone()).collect(),
            parts: parts.to_vec(),
            is_ir: options.language == Language::Ir,
            phases: PHASES.to_vec(),
            ..Contents::default()
        };
        let has = |part| parts.contains(&part);
        let is_needed = |&level: &OptLevel| {
            level == options.level
                || level == OptLevel::O1 && has(Part::Mem2Reg)
                || level <= options.level.max(OptLevel::O1) && has(Part::Levels)
        };
        for level in LEVELS.into_iter().filter(is_needed) {
            let is_shown = level == options.level;
            let level = Level::new(source, code, options, level, is_shown && has(Part::Passes))?;
            if level.first_ir().definitions().next().is_none() {
                return Err(Diagnostic::error("the program defines no function").into());
            }
            let names = Names::new(source, &level.options, &level.recording);
            let (mut rows, mut values) = (take(&mut contents.rows), take(&mut contents.values));
            let lister =
                &mut Lister { rows: &mut rows, values: &mut values, names: &names, level: &level };
            let allocated = &Allocated::new(lister);
            let assembly = lister.assembly(allocated);
            if contents.functions.is_empty() {
                contents.add_source(&level, lister);
            }
            if has(Part::Levels) {
                contents.add_summary(
                    &level,
                    assembly.iter().map(|&(row, _)| row).collect(),
                    lister,
                );
            }
            if level.options.level == OptLevel::O1 && has(Part::Mem2Reg) {
                contents.add_mem2reg(&level, lister);
            }
            if level.options.level == OptLevel::O3 {
                contents.loops =
                    Some((lanes::INTRODUCTION, lanes::stories(&level.recording, &names)));
            }
            if is_shown {
                contents.stages = if has(Part::Passes) {
                    stages(lister, allocated)
                } else {
                    outline(lister, allocated)
                };
                memory::explain(lister);
                if has(Part::Graphs) {
                    contents.add_graphs(&level, lister);
                }
                if has(Part::Registers) {
                    contents.add_registers(&level, lister, allocated);
                }
                (contents.assembly, contents.assembly_lines) = assembly.iter().copied().unzip();
                let assembly = (level.recording.assembly.as_str(), &assembly[..]);
                let run = |trial| execute(options, trial, assembly, lister);
                let trial =
                    trial.filter(|trial| trial.is_required || level.final_mir().has_kernel());
                contents.run = trial.map(run).transpose()?;
            }
            (contents.rows, contents.values) = (rows, values);
        }
        Ok(contents)
    }

    pub(super) fn warning(&self) -> Option<String> {
        self.run.as_ref()?.warning()
    }

    fn add_source(&mut self, level: &Level, lister: &mut Lister<'_>) {
        self.source = lister.source();
        let files = lister.names.lines.files.iter();
        self.files = files.map(|&(file, first)| (file.name().into(), first)).collect();
        let function = |function: &ir::Function| Function {
            name: function.name.clone(),
            line: lister.names.line(function.span),
            start: function.span.start,
            ..Function::default()
        };
        self.functions = level.first_ir().definitions().map(function).collect();
    }

    fn add_summary(&mut self, level: &Level, assembly: Vec<RowId>, lister: &mut Lister<'_>) {
        let listings = [lister.ir(level.last_ir()), assembly];
        let alignments = Vec::from_iter(self.levels.iter().map(|below| {
            [0, 1].map(|index| lister.rows.align([&below.listings[index], &listings[index]]))
        }));
        let measures = in_code(level.last_ir(), level.final_mir());
        self.levels.push(Summary { name: level.name(), listings, alignments, measures });
    }

    fn add_mem2reg(&mut self, level: &Level, lister: &mut Lister<'_>) {
        let Some(promotion) = &level.recording.promotion else { return };
        let module = &promotion.before;
        let stories = stories(promotion, lister.names, |_| true);
        for (function, story) in self.functions.iter_mut().zip(stories) {
            let printer =
                ir::FunctionPrinter { module, function: &module.functions[story.function] };
            function.mem2reg = Some((graph(printer, lister), story.steps));
        }
    }

    /// Gives the entry for a function of any stage, if it is one of the program's own.
    fn finder(&self) -> impl Fn(&ir::Function) -> Option<usize> + use<> {
        let identities = self.functions.iter().map(|own| (own.start, own.name.clone()));
        let indexes = FxHashMap::from_iter(identities.zip(0..));
        move |function| {
            let (start, name) = identity(function);
            indexes.get(&(start, name.into())).copied()
        }
    }

    fn add_graphs(&mut self, level: &Level, lister: &mut Lister<'_>) {
        let (find, module) = (self.finder(), level.last_ir());
        for function in module.definitions() {
            if let Some(entry) = find(function).map(|index| &mut self.functions[index]) {
                entry.graph = Some(graph(ir::FunctionPrinter { module, function }, lister));
            }
        }
    }

    fn add_registers(&mut self, level: &Level, lister: &mut Lister<'_>, allocated: &Allocated) {
        let find = self.finder();
        for mut backend in backends(&level.recording, lister.names, level.options.last_use) {
            let index = level.last_ir().functions.get(backend.id).and_then(&find);
            if let Some(entry) = index.map(|index| &mut self.functions[index]) {
                let rows = lister.mir_function(backend.printer.module, backend.id, allocated);
                let module = level.virtual_mir();
                let in_ssa =
                    mir::FunctionPrinter { module, function: &module.functions[backend.id] };
                let (assignments, phis) = (take(&mut backend.assignments), take(&mut backend.phis));
                entry.allocation = Some(allocation(assignments, phis, in_ssa, lister));
                let numbered = rows.into_iter().filter(|&(_, has_index)| has_index);
                entry.chart = Some(chart(backend, numbered.map(|(row, _)| row).collect()));
            }
        }
    }
}

fn describe(Options { level, max_vgprs, last_use, .. }: &Options) -> String {
    let last_use = format!("{last_use:?}").to_lowercase();
    format!("-{level:?} --max-vgprs {max_vgprs} --last-use {last_use}")
}
