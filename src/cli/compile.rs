//! `toyc FILE`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::args::code::CodeArgs;
use super::args::limits::{pass_limits, seconds};
use super::args::passes::PassArgs;
use super::args::replacing::ReplaceArgs;
use super::{Failure, checked, files, print_warnings, streams};
use crate::gpu::code_object;
use crate::ir_analysis::liveness::active_variables;
use crate::pipeline::{Outcome, build, build_ir, compile_observed, pass_summaries};
use crate::run::{Engine, Runnable};
use crate::support::encoding::encode;
use crate::views::dot::{Graph, dot};
use crate::views::log::Log;
use crate::{Emit, Language, OptLevel, Options};

const ACTIVE_VARIABLES_FILE: &str = "active_var.out";

#[derive(Args)]
pub struct CompileArgs {
    /// Source, IR (.ll), MIR (.mir) or their JSON (.json), or - for standard input. Several are linked
    #[arg(value_name = "FILE", required_unless_present = "list_passes")]
    files: Vec<PathBuf>,
    /// Write to OUT instead of standard output
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write gfx1200 assembly [default]
    #[arg(short = 'S')]
    assembly: bool,
    /// Write LLVM IR
    #[arg(long, visible_aliases = ["emit-ir", "llvm"], group = "emit")]
    emit_llvm: bool,
    /// Write the final machine IR
    #[arg(long, group = "emit")]
    emit_mir: bool,
    /// Write a code object for a real card
    #[arg(long, group = "emit", conflicts_with_all = ["emit_dot", "av"])]
    emit_hsaco: bool,
    /// Write the IR as JSON; with --emit-mir or --stop-after, that code
    #[arg(long, conflicts_with_all = ["emit_ast", "check", "preprocess", "emit_dot", "emit_hsaco"])]
    emit_json: bool,
    /// Write the source after the preprocessor
    #[arg(short = 'E', group = "emit")]
    preprocess: bool,
    /// Write the syntax tree
    #[arg(long, group = "emit")]
    emit_ast: bool,
    /// Write a graph of the IR for Graphviz; with --emit-mir or --stop-after, of that code
    #[arg(long, value_name = "GRAPH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "cfg", conflicts_with_all = ["emit_ast", "check", "preprocess"])]
    emit_dot: Option<GraphName>,
    /// Only check the input
    #[arg(long, group = "emit")]
    check: bool,
    /// Also write each block's live variables to active_var.out, as the lab does
    #[arg(long)]
    av: bool,
    /// As for cminusfc: at least -O1
    #[arg(long)]
    mem2reg: bool,
    /// As for cminusfc: at least -O2
    #[arg(long, visible_aliases = ["dce", "gvn", "const-prop", "func-inline"])]
    licm: bool,
    #[command(flatten)]
    pub(super) code: CodeArgs,
    #[command(flatten)]
    passes: PassArgs,
    #[command(flatten)]
    replace: ReplaceArgs,
    /// Stop that command after this much time [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Your own pass")]
    timeout: Option<Duration>,
}

#[derive(Clone, Copy, ValueEnum)]
enum GraphName {
    /// The control-flow graph
    Cfg,
    /// The dominator tree
    #[value(alias = "dominators", alias = "domtree")]
    Dom,
}

impl CompileArgs {
    fn options(&self, file: &Path) -> Options {
        let options = self.code.options(file);
        let is_mir = options.language == Language::Mir;
        let choices = [
            (self.emit_llvm, Emit::Ir),
            (self.emit_mir, Emit::Mir),
            (self.preprocess, Emit::Preprocessed),
            (self.emit_ast, Emit::Ast),
            (self.check, Emit::Nothing),
            (self.emit_dot.is_some() || self.emit_json, if is_mir { Emit::Mir } else { Emit::Ir }),
        ];
        let emit = choices
            .into_iter()
            .find(|&(is_chosen, _)| is_chosen)
            .map_or(Emit::Assembly, |(_, emit)| emit);
        let floors = [(self.mem2reg, OptLevel::O1), (self.licm, OptLevel::O2)];
        let floors = floors.into_iter().filter_map(|(is_given, level)| is_given.then_some(level));
        let mut options = Options { emit, level: floors.fold(options.level, Ord::max), ..options };
        options.writes_json = self.emit_json;
        self.passes.apply(&mut options);
        options
    }
}

pub fn compile(args: &CompileArgs) -> Result<(), Failure> {
    let Some(path) = args.files.first().filter(|_| !args.passes.list_passes) else {
        return files::write_output(args.output.as_deref(), &pass_list());
    };
    let liveness_path = args.av.then_some(Path::new(ACTIVE_VARIABLES_FILE));
    args.output.as_deref().into_iter().chain(liveness_path).try_for_each(|output| {
        args.files.iter().try_for_each(|path| files::refuse_to_overwrite(path, output))
    })?;
    let limits = pass_limits(args.timeout);
    let options = checked(args.replace.apply(args.options(path), &args.code.levels(), &limits)?)?;
    let style = args.code.style();
    let source = files::read_source(&args.files, options.language, &args.code)?;
    let refused = |diagnostic| Failure::refused(diagnostic, &source, style);

    if args.emit_hsaco {
        print_warnings(&source, &options, style)?;
        let compiled = Runnable::compile(&source, &options, Engine::Gfx);
        let Runnable::Gfx(executable, _) =
            compiled.map_err(|it| Failure::refused(it, &source, style))?
        else {
            unreachable!("that engine runs assembly")
        };
        let object = code_object(&executable, options.cpu.unwrap_or_default().name());
        return files::write_bytes(args.output.as_deref(), &object.map_err(Failure::new)?);
    }
    let stderr = &mut streams::stderr();
    let text = {
        let log = &mut Log::new(stderr, &source, &options, style);
        let draw = |graph, log| match build(&source, &options, log)? {
            Outcome::Code(code) => Ok(dot(&code, graph).to_string()),
            _ => unreachable!("a graph is of IR or MIR"),
        };
        match args.emit_dot {
            Some(GraphName::Cfg) => draw(Graph::Cfg, log),
            Some(GraphName::Dom) => draw(Graph::Dominators, log),
            None => compile_observed(&source, &options, log),
        }
    };
    let text = text.map_err(refused)?;
    stderr.finish()?;
    if args.av {
        files::write_output(
            liveness_path,
            &active_variables(&build_ir(&source, &options).map_err(refused)?),
        )?;
    }
    match options.emit {
        Emit::Nothing => Ok(()),
        Emit::Preprocessed => files::write_bytes(args.output.as_deref(), &encode(&text)),
        _ => files::write_output(args.output.as_deref(), &text),
    }
}

fn pass_list() -> String {
    let width = pass_summaries().map(|(name, _)| name.len()).max().unwrap_or(0);
    pass_summaries().map(|(name, summary)| format!("{name:width$}  {summary}\n")).collect()
}
