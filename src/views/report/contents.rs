//! Everything that the page shows, as data. `page/data.d.ts` has the same types for the script.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::chart::{Chart, chart};
use super::execution::{Execution, Trial, execute};
use super::graph::{Graph, graph};
use super::level::Level;
use super::listings::Lister;
use super::rows::{Alignment, RowId, Rows};
use super::values::Values;
use crate::diagnostic::Diagnostic;
use crate::ir;
use crate::pipeline::{Code, OptLevel, Options};
use crate::run::Refusal;
use crate::support::source::Source;
use crate::views::compare::measures::{Measures, in_code};
use crate::views::explain::backends;
use crate::views::explain::lanes::{self, Story};
use crate::views::explain::mem2reg::{PHASES, Step, stories};
use crate::views::explain::names::Names;

#[derive(Default, Serialize)]
pub(super) struct Contents {
    name: String,
    options: String,
    rows: Rows,
    values: Values,
    source: Vec<RowId>,
    stages: Vec<Stage>,
    assembly: Vec<RowId>,
    levels: Vec<Summary>,
    phases: Vec<(&'static str, &'static str)>,
    functions: Vec<Function>,
    /// At -O3, with the words that introduce them.
    loops: Option<(&'static str, Vec<Story>)>,
    pub run: Option<Execution>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Stage {
    name: &'static str,
    summary: &'static str,
    is_ir: bool,
    /// `None` if the pass has changed nothing.
    listing: Option<Vec<RowId>>,
    /// With the listing before.
    alignment: Option<Alignment>,
}

/// One level's IR and assembly.
#[derive(Serialize)]
struct Summary {
    name: String,
    listings: [Vec<RowId>; 2],
    /// With those of the level below.
    alignments: Option<[Alignment; 2]>,
    measures: Measures,
}

/// What -O2 has inlined everywhere has no graph and no chart.
#[derive(Default, Serialize)]
struct Function {
    name: String,
    line: u32,
    graph: Option<Graph>,
    mem2reg: Option<(Graph, Vec<Step>)>,
    chart: Option<Chart>,
}

impl Contents {
    pub fn new(
        source: &Source,
        options: &Options,
        trial: Option<&Trial<'_>>,
    ) -> Result<Self, Refusal> {
        let mut contents = Contents {
            name: source.name().to_owned(),
            options: describe(options),
            phases: PHASES.to_vec(),
            ..Contents::default()
        };
        let levels = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];
        for level in levels.into_iter().filter(|&level| level <= options.level.max(OptLevel::O1)) {
            let level = Level::new(source, options, level)?;
            if level.first_ir().definitions().next().is_none() {
                return Err(Diagnostic::error("the program defines no function").into());
            }
            let names = Names::new(source, &level.options, &level.recording);
            let (mut rows, mut values) =
                (std::mem::take(&mut contents.rows), std::mem::take(&mut contents.values));
            let lister = &mut level.lister(&names, &mut rows, &mut values);
            let assembly = level.assembly(lister);
            contents.add_summary(&level, assembly.iter().map(|&(row, _)| row).collect(), lister);
            match level.options.level {
                OptLevel::O0 => contents.add_source(&level, lister),
                OptLevel::O1 => contents.add_mem2reg(&level, lister),
                OptLevel::O2 => {}
                OptLevel::O3 => {
                    contents.loops =
                        Some((lanes::INTRODUCTION, lanes::stories(&level.recording, &names)))
                }
            }
            if level.options.level == options.level {
                contents.add_stages(&level, lister);
                contents.add_graphs_and_charts(&level, lister);
                contents.assembly = assembly.iter().map(|&(row, _)| row).collect();
                let assembly = (level.recording.assembly.as_str(), &assembly[..]);
                let run = |trial| execute(source, options, trial, assembly, lister.rows);
                let trial =
                    trial.filter(|trial| trial.is_required || level.final_mir().has_kernel());
                contents.run = trial.map(run).transpose()?;
            }
            (contents.rows, contents.values) = (rows, values);
        }
        Ok(contents)
    }

    fn add_source(&mut self, level: &Level, lister: &mut Lister<'_>) {
        self.source = lister.source(level.first_ir());
        let function = |function: &ir::Function| Function {
            name: function.name.clone(),
            line: lister.names.line(function.span),
            ..Function::default()
        };
        self.functions = level.first_ir().definitions().map(function).collect();
    }

    fn add_summary(&mut self, level: &Level, assembly: Vec<RowId>, lister: &mut Lister<'_>) {
        let listings = [lister.ir(level.last_ir()), assembly];
        let alignments = self.levels.last().map(|below| {
            [0, 1].map(|index| lister.rows.align([&below.listings[index], &listings[index]]))
        });
        let measures = in_code(level.last_ir(), level.final_mir());
        self.levels.push(Summary { name: level.name(), listings, alignments, measures });
    }

    fn add_stages(&mut self, level: &Level, lister: &mut Lister<'_>) {
        let mut previous: Option<(bool, Vec<RowId>)> = None;
        for snapshot in &level.snapshots {
            let is_ir = matches!(snapshot.code, Code::Ir(_));
            let listing = level.listing(&snapshot.code, lister);
            let has_changed =
                previous.as_ref().is_none_or(|(_, old)| !lister.rows.read_alike(old, &listing));
            let alignment = previous.as_ref().filter(|_| has_changed).map(|(was_ir, old)| {
                match *was_ir == is_ir {
                    true => lister.rows.align([old, &listing]),
                    false => lister.rows.align_by_line([old, &listing]),
                }
            });
            let (name, summary) = (snapshot.name, snapshot.summary);
            let shown = has_changed.then(|| listing.clone());
            self.stages.push(Stage { name, summary, is_ir, listing: shown, alignment });
            previous = Some((is_ir, listing));
        }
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

    fn add_graphs_and_charts(&mut self, level: &Level, lister: &mut Lister<'_>) {
        let mut by_name: FxHashMap<String, &mut Function> =
            self.functions.iter_mut().map(|function| (function.name.clone(), function)).collect();
        let module = level.last_ir();
        for function in module.definitions() {
            if let Some(entry) = by_name.get_mut(&function.name) {
                entry.graph = Some(graph(ir::FunctionPrinter { module, function }, lister));
            }
        }
        for backend in backends(&level.recording, lister.names, level.options.last_use) {
            if let Some(entry) = by_name.get_mut(&backend.printer.function.name) {
                let rows =
                    lister.mir_function(backend.printer.module, level.virtual_mir(), backend.id);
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
