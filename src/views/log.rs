//! The warnings, dumps, analyses and times that options ask for. The banners are LLVM's, which
//! other tools look for.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use super::analyses;
use crate::diagnostic::{Diagnostic, Style};
use crate::pipeline::{Analysis, Code, Observer, Options, Pass, Program, compile_observed};
use crate::support::diff;
use crate::support::source::Source;
use crate::{ir, mir};

/// As [`compile`](crate::compile), and writes to `log` the warnings, dumps, analyses and times that
/// `options` ask for.
///
/// # Errors
///
/// As for [`compile`](crate::compile). A log that cannot be written is no error.
pub fn compile_with_log(
    source: &Source,
    options: &Options,
    log: &mut (dyn Write + Send),
) -> Result<String, Diagnostic> {
    compile_observed(source, options, &mut Log::new(log, source, options, Style::Plain))
}

pub(crate) struct Log<'a> {
    out: &'a mut dyn Write,
    source: &'a Source,
    options: &'a Options,
    /// That of the warnings.
    style: Style,
    times: Vec<(&'static str, Duration)>,
    /// For `print_changed`: each function as the previous pass left it.
    previous: Option<Vec<String>>,
}

impl Observer for Log<'_> {
    fn step<T>(&mut self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let stopwatch = self.options.time_passes.then(|| self.options.clock.start());
        let result = work();
        self.times.extend(stopwatch.map(|stopwatch| (name, stopwatch.elapsed())));
        result
    }

    fn warn(&mut self, warnings: &Diagnostic) {
        self.write(warnings.render_as(self.source, self.style));
    }

    fn analyse(&mut self, analysis: Analysis, program: &mut Program<'_>) {
        self.write(analyses::report(analysis, program.current()));
    }

    fn before_pass(&mut self, &Pass { name, .. }: &Pass, program: &mut Program<'_>) {
        if self.options.print_changed && self.previous.is_none() {
            self.dump("At Start", program.current());
            self.previous = Some(functions(program.current()));
        }
        if self.options.print_before.iter().any(|wanted| wanted == name) {
            self.dump(&format!("Before {name}"), program.current());
        }
    }

    fn after_pass(&mut self, &Pass { name, .. }: &Pass, program: &mut Program<'_>) {
        if self.options.print_after.iter().any(|wanted| wanted == name) {
            self.dump(&format!("After {name}"), program.current());
        }
        let Some(before) = self.previous.take() else { return };
        let code = program.current();
        let after = functions(code);
        if before == after {
            self.write(banner(code, &format!("After {name} omitted because no change")));
        }
        for (index, new) in after.iter().enumerate() {
            let old = before.get(index).map_or("", String::as_str);
            if old != new {
                self.write(banner(code, &format!("After {name}")));
                self.write(diff::marked_lines(old, new));
            }
        }
        self.previous = Some(after);
    }
}

impl<'a> Log<'a> {
    pub fn new(
        out: &'a mut dyn Write,
        source: &'a Source,
        options: &'a Options,
        style: Style,
    ) -> Self {
        Log { out, source, options, style, times: Vec::new(), previous: None }
    }

    fn write(&mut self, text: impl Display) {
        _ = write!(self.out, "{text}");
    }

    fn dump(&mut self, when: &str, code: &Code) {
        let parts = match code {
            Code::Ir(module) => vec![module.to_string()],
            Code::Mir(_) => functions(code),
        };
        for part in parts {
            self.write(format_args!("{}{part}\n", banner(code, when)));
        }
    }
}

/// The times come last, also after an error.
impl Drop for Log<'_> {
    fn drop(&mut self) {
        let times = std::mem::take(&mut self.times);
        if self.options.time_passes {
            let total: Duration = times.iter().map(|&(_, time)| time).sum();
            self.write("=== Pass execution timing report ===\n   wall time   share  name\n");
            for (name, time) in times.into_iter().chain([("Total", total)]) {
                let share = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
                self.write(format_args!(
                    "{:9.3} ms {share:6.1}%  {name}\n",
                    1000.0 * time.as_secs_f64()
                ));
            }
        }
        _ = self.out.flush();
    }
}

fn banner(code: &Code, when: &str) -> String {
    match code {
        Code::Ir(_) => format!("*** IR Dump {when} ***\n"),
        Code::Mir(_) => format!("# *** IR Dump {when} ***:\n"),
    }
}

fn functions(code: &Code) -> Vec<String> {
    match code {
        Code::Ir(module) => module
            .definitions()
            .map(|function| ir::FunctionPrinter { module, function }.to_string())
            .collect(),
        Code::Mir(module) => module
            .definitions()
            .map(|function| mir::FunctionPrinter { module, function }.dump().to_string())
            .collect(),
    }
}
