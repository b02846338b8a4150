//! The options that choose passes and show their work.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, Command, ValueEnum};

use crate::pipeline::is_pass_instance;
use crate::{Analysis, Options};

/// As in llc, `--run-pass=none` only reads, verifies and prints.
const NO_PASS: &str = "none";

#[derive(Args)]
#[command(next_help_heading = "Passes")]
pub struct PassArgs {
    /// List the passes, in the order in which they run
    #[arg(long)]
    pub list_passes: bool,
    /// Write the IR or MIR as it is just before PASS. N picks a later run of it, counted from 0
    #[arg(long, value_name = "PASS[,N]", value_parser = PassName::Numbered, hide_possible_values = true)]
    #[arg(conflicts_with_all = ["emit_ast", "check"])]
    stop_before: Option<String>,
    /// Write the IR or MIR as it is just after PASS
    #[arg(long, value_name = "PASS[,N]", value_parser = PassName::Numbered, hide_possible_values = true)]
    #[arg(conflicts_with_all = ["emit_ast", "check", "stop_before"])]
    stop_after: Option<String>,
    /// Start with PASS
    #[arg(long, value_name = "PASS[,N]", value_parser = PassName::Numbered, hide_possible_values = true)]
    start_before: Option<String>,
    /// Start with the pass that follows PASS
    #[arg(long, value_name = "PASS[,N]", value_parser = PassName::Numbered, hide_possible_values = true)]
    start_after: Option<String>,
    /// Run only these passes, or `none`, and write the IR or MIR
    #[arg(long, value_name = "PASS,...", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = PassName::OrNone)]
    #[arg(conflicts_with_all = ["emit_ast", "check"])]
    run_pass: Option<Vec<String>>,
    /// Print the program to standard error before these passes
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    #[arg(value_parser = PassName::Plain, hide_possible_values = true)]
    print_before: Vec<String>,
    /// Print it after these passes
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    #[arg(value_parser = PassName::Plain, hide_possible_values = true)]
    print_after: Vec<String>,
    /// Print it before every pass
    #[arg(long)]
    print_before_all: bool,
    /// Print it after every pass
    #[arg(long)]
    print_after_all: bool,
    /// Print what each pass changes, as a diff
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "diff")]
    #[arg(value_name = "diff", value_parser = ["diff"], hide_possible_values = true)]
    print_changed: Option<String>,
    /// Print these analyses
    #[arg(long, value_name = "ANALYSIS,...", value_delimiter = ',')]
    print: Vec<AnalysisName>,
    /// Print how long each pass takes
    #[arg(long)]
    time_passes: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum AnalysisName {
    #[value(alias = "domtree")]
    Dominators,
    #[value(alias = "domfrontier")]
    Frontiers,
    Liveness,
    #[value(alias = "liveintervals")]
    LiveIntervals,
    #[value(alias = "livestacks")]
    LiveStacks,
}

/// Reads a pass's name. Unlike a list of possible values, it costs nothing until it is used.
#[derive(Clone, Copy, PartialEq)]
enum PassName {
    Plain,
    /// A number may follow.
    Numbered,
    OrNone,
}

impl PassName {
    fn names(self) -> impl Iterator<Item = &'static str> {
        crate::pass_names().chain((self == PassName::OrNone).then_some(NO_PASS))
    }
}

impl TypedValueParser for PassName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        match value.to_str() {
            Some(text) if *self == PassName::Numbered && is_pass_instance(text) => Ok(text.into()),
            _ => PossibleValuesParser::new(self.names()).parse_ref(command, arg, value),
        }
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.names().map(PossibleValue::new)))
    }
}

impl PassArgs {
    pub fn apply(&self, options: &mut Options) {
        options.stop_before.clone_from(&self.stop_before);
        options.stop_after.clone_from(&self.stop_after);
        options.start_before.clone_from(&self.start_before);
        options.start_after.clone_from(&self.start_after);
        options.run_passes.clone_from(&self.run_pass);
        options.run_passes.iter_mut().for_each(|names| names.retain(|name| name != NO_PASS));

        let chosen = |all: bool, names: &[String]| match all {
            true => crate::pass_names().map(String::from).collect(),
            false => names.to_vec(),
        };
        options.print_before = chosen(self.print_before_all, &self.print_before);
        options.print_after = chosen(self.print_after_all, &self.print_after);
        options.print_changed = self.print_changed.is_some();
        options.time_passes = self.time_passes;
        let analyses = self.print.iter().map(|name| match name {
            AnalysisName::Dominators => Analysis::Dominators,
            AnalysisName::Frontiers => Analysis::Frontiers,
            AnalysisName::Liveness => Analysis::Liveness,
            AnalysisName::LiveIntervals => Analysis::LiveIntervals,
            AnalysisName::LiveStacks => Analysis::LiveStacks,
        });
        options.print_analyses = analyses.collect();
    }
}
