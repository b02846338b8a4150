//! The dumps and times that options ask for. The banners are LLVM's, which other tools look for.

use std::fmt::Display;
use std::io::Write;
use std::time::{Duration, Instant};

use super::options::Options;
use super::passes::Pass;
use super::program::{Code, Program};
use super::trace::{Observer, Stage, Trace};
use crate::diagnostic::{Diagnostic, Style};
use crate::support::diff;
use crate::support::source::Source;
use crate::{ir, mir};

pub(super) struct Log<'a> {
    out: &'a mut (dyn Write + Send),
    options: &'a Options,
    style: Style,
    times: Vec<(&'static str, Duration)>,
    /// For `print_changed`: each function as the previous pass left it.
    previous: Option<Vec<String>>,
    observer: Option<Observer<'a>>,
}

impl<'a> Log<'a> {
    pub fn new(out: &'a mut (dyn Write + Send), options: &'a Options, style: Style) -> Self {
        Log { out, options, style, times: Vec::new(), previous: None, observer: None }
    }

    pub fn observed_by(mut self, observer: Observer<'a>) -> Self {
        self.observer = Some(observer);
        self
    }

    pub fn write(&mut self, text: impl Display) {
        _ = write!(self.out, "{text}");
    }

    pub fn warn(&mut self, warnings: &Diagnostic, source: &Source) {
        self.write(warnings.render_as(source, self.style));
    }

    pub fn timed<T>(&mut self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = self.options.time_passes.then(Instant::now);
        let result = work();
        self.times.extend(start.map(|start| (stage, start.elapsed())));
        result
    }

    pub fn start(&mut self, program: &mut Program<'_>) {
        if self.observer.is_some() {
            program.trace = Trace::on();
        }
        self.show_observer(None, program);
    }

    fn show_observer(&mut self, pass: Option<&Pass>, program: &mut Program<'_>) {
        let Some(observer) = &mut self.observer else { return };
        let mut trace = std::mem::take(&mut program.trace);
        let pass = pass.map(|pass| (pass.name, pass.summary));
        observer(Stage { pass, code: program.current(), trace: &mut trace });
        program.trace = trace;
    }

    pub fn before_pass(&mut self, name: &str, program: &mut Program<'_>) {
        if self.options.print_changed && self.previous.is_none() {
            self.dump("At Start", program.current());
            self.previous = Some(functions(program.current()));
        }
        if self.options.print_before.iter().any(|wanted| wanted == name) {
            self.dump(&format!("Before {name}"), program.current());
        }
    }

    pub fn after_pass(&mut self, pass: &Pass, program: &mut Program<'_>) {
        self.show_observer(Some(pass), program);
        let name = pass.name;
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
