//! `toyc explain FILE`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::args::code::{CodeArgs, default_to_o1};
use super::{Failure, checked, files, has_color};
use crate::run::is_assembly;
use crate::views::explain::{Request, Topic};
use crate::{Emit, Language, OptLevel, Options};

const EXAMPLES: &str = "\
Mem2Reg and lanes are explained at any level.

Examples:
  toyc explain prog.c                                   Mem2Reg, step by step
  toyc explain prog.c -O3                               Which loops the lanes share, or why not
  toyc explain prog.c -O2 --line 7                      What each pass does to line 7
  toyc explain prog.c --pass phis,registers             Where the phis go; each value's register
  toyc explain prog.c --pass regalloc --max-vgprs 8     Why each value is spilled
  toyc explain prog.c --pass last-use --function main   Why each load is or is not the last";

#[derive(Args)]
#[command(args_override_self = true, after_help = EXAMPLES)]
#[command(mut_arg("levels", default_to_o1))]
pub struct ExplainArgs {
    /// SysY source, IR (.ll) or MIR (.mir), or - for standard input
    file: PathBuf,
    /// What to explain [default: mem2reg; at -O3, lanes; for MIR, all]
    #[arg(long = "pass", value_name = "PASS,...", value_delimiter = ',')]
    passes: Vec<PassName>,
    /// Explain what each IR pass of the level does to this line
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Explain only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Write to OUT instead of standard output
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) code: CodeArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum PassName {
    Mem2reg,
    #[value(alias = "loop-vectorize")]
    Lanes,
    Phis,
    Regalloc,
    #[value(alias = "interference")]
    Registers,
    #[value(alias = "amdgpu-mark-last-scratch-load")]
    LastUse,
    All,
}

impl ExplainArgs {
    fn topics(&self, options: &Options) -> Vec<Topic> {
        let (is_mir, has_lanes) =
            (options.language == Language::Mir, options.level == OptLevel::O3);
        let topics = |pass: &PassName| match pass {
            PassName::Mem2reg => vec![Topic::Mem2Reg],
            PassName::Lanes => vec![Topic::Lanes],
            PassName::Phis => vec![Topic::Phis],
            PassName::Regalloc => vec![Topic::Allocation],
            PassName::Registers => vec![Topic::Assignment],
            PassName::LastUse => vec![Topic::LastUse],
            PassName::All => {
                let of_ir = [Some(Topic::Mem2Reg), has_lanes.then_some(Topic::Lanes)];
                of_ir
                    .into_iter()
                    .flatten()
                    .filter(|_| !is_mir)
                    .chain(Topic::OF_THE_BACK_END)
                    .collect()
            }
        };
        let default = [if is_mir {
            PassName::All
        } else if has_lanes {
            PassName::Lanes
        } else {
            PassName::Mem2reg
        }];
        let passes =
            if self.passes.is_empty() && self.line.is_none() { &default[..] } else { &self.passes };
        passes.iter().flat_map(topics).chain(self.line.map(Topic::Line)).collect()
    }
}

pub fn explain(args: &ExplainArgs) -> Result<(), Failure> {
    let options = checked(Options { emit: Emit::Mir, ..args.code.options_from_o1(&args.file) })?;
    let is_mir = options.language == Language::Mir;
    let topics = args.topics(&options);
    if is_assembly(&args.file) {
        return Err(Failure::usage("no pass runs on assembly, so FILE must be source, IR or MIR"));
    }
    if is_mir && topics.contains(&Topic::Mem2Reg) {
        return Err(Failure::usage("Mem2Reg works on IR, and FILE is MIR"));
    }
    if is_mir && topics.contains(&Topic::Lanes) {
        return Err(Failure::usage("loops are shared in IR, and FILE is MIR"));
    }
    if is_mir && args.line.is_some() {
        return Err(Failure::usage("`--line` follows the IR passes, and FILE is MIR"));
    }
    args.output.iter().try_for_each(|output| files::refuse_to_overwrite(&args.file, output))?;
    let style = args.code.style();
    let source =
        files::read_source(std::slice::from_ref(&args.file), options.language, &args.code)?;
    super::print_warnings(&source, &options, style)?;

    let has_color = args.output.is_none() && has_color(&std::io::stdout());
    let request = Request { topics, function: args.function.as_deref(), has_color };
    let text = crate::views::explain::explain(&source, &options, &request)
        .map_err(|error| Failure::refused(error, &source, style))?;
    files::write_output(args.output.as_deref(), &text)
}
