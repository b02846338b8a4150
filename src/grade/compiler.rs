//! Calls someone else's compiler.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use bstr::ByteSlice;

use super::command::{LEVEL, OUTPUT, SOURCE, Template};
use super::files::read;
use super::process::{Finished, Workspace};
use super::settings::{Runner, Settings};
use super::trial::{Program, Trial, has_line, is_mir};
use super::verdict::{Finding, Verdict};

const WHO: &str = "the compiler";
/// BUAA's compilers take no arguments, and use these names.
const FIXED_SOURCE: &str = "testfile.txt";
const FIXED_OUTPUTS: [&str; 2] = ["llvm_ir.txt", "mips.txt"];
const IR_FILE: &str = "out.ll";

/// How Rust, Java, Python, Go, OCaml and the sanitizers announce a crash. They then exit as a
/// refusal would.
const CRASH_REPORTS: [&str; 6] = [
    " panicked at ",
    "Exception in thread \"",
    "Traceback (most recent call last)",
    "\ngoroutine ",
    "Fatal error: exception ",
    "ERROR: AddressSanitizer",
];

pub(super) struct Call<'a> {
    pub command: &'a Template,
    /// Where the command's relative paths start.
    pub home: &'a Path,
    pub settings: &'a Settings,
    pub workspace: Workspace,
}

impl Call<'_> {
    pub fn compile(&self, trial: &Trial<'_>) -> Result<Program, Finding> {
        let finished = self.start(trial)?.or_compile_error(WHO)?;
        let mut files = match &self.settings.writes {
            Some(name) => vec![name.as_str()],
            None if self.command.has(OUTPUT) => vec![IR_FILE],
            None if self.command.has(SOURCE) => Vec::new(),
            None => FIXED_OUTPUTS.into(),
        };
        if matches!(self.settings.runner, Runner::Command { .. }) {
            files.reverse();
        }
        let contents = |name| read(&self.workspace.path(name)).ok().flatten().unwrap_or_default();
        let printed = files.is_empty().then_some((IR_FILE, finished.stdout));
        let outputs = files.iter().map(|&name| (name, contents(name))).chain(printed);
        let mut outputs = outputs.filter(|(_, text)| !text.trim_ascii().is_empty());
        let Some((name, text)) = outputs.next() else {
            let place =
                if files.is_empty() { "standard output".into() } else { files.join(" or ") };
            let message = format!("{WHO} wrote no output to {place}\n");
            return Err(Finding::new(
                Verdict::CompileError,
                [message.as_bytes(), &finished.stderr].concat(),
            ));
        };
        let remark = outputs.next().map_or(String::new(), |(other, _)| {
            format!("only {name} was graded, though {WHO} also wrote {other}; `--writes` chooses")
        });
        // An assembler or clang goes by the extension.
        let runs_by_command = matches!(self.settings.runner, Runner::Command { .. });
        let name = match name {
            _ if self.settings.writes.is_some() => name,
            IR_FILE if is_mir(&text) => "out.mir",
            IR_FILE if runs_by_command && !has_line(&text, "define ") => "out.s",
            _ => name,
        };
        Ok(Program { remark, ..trial.output(name, text) })
    }

    /// A clean refusal is an exit with an error status, and no crash.
    pub fn expect_refusal(&self, trial: &Trial<'_>) -> Result<(), Finding> {
        let finished = self.start(trial)?;
        let said = String::from_utf8_lossy(&finished.stderr);
        let verdict = match finished.status.code() {
            Some(0) => Verdict::Accepted,
            // From a script: it could not start the compiler, or a signal has ended that.
            Some(126 | 127) => Verdict::Error,
            Some(129..=159) => Verdict::Crashed,
            Some(-255..=255) if !CRASH_REPORTS.iter().any(|it| said.contains(it)) => return Ok(()),
            _ => Verdict::Crashed,
        };
        Err(finished.blamed(WHO, verdict))
    }

    /// It gets a copy of the source, so that it neither sees the answer nor writes beside the case.
    fn start(&self, trial: &Trial<'_>) -> Result<Finished, Finding> {
        let source = self.workspace.path(match &self.settings.reads {
            Some(name) => OsStr::new(name),
            None if self.command.has(SOURCE) => trial.case.path.file_name().unwrap_or_default(),
            None => OsStr::new(FIXED_SOURCE),
        });
        fs::write(&source, &trial.source)?;
        let output = self.workspace.path(self.settings.writes.as_deref().unwrap_or(IR_FILE));
        let level = format!("-{:?}", trial.options.level);
        let values =
            [(SOURCE, source.as_ref()), (OUTPUT, output.as_ref()), (LEVEL, level.as_ref())];
        let command = self.command.instantiate(self.home, &values);
        let mut finished =
            self.workspace.run(WHO, command, b"", &self.settings.compiler_limits())?;
        // The temporary folder will be gone when its messages are read.
        for (path, name) in [(source, &trial.case.name[..]), (self.workspace.path(""), "")] {
            finished.stderr = finished.stderr.replace(path.as_os_str().as_encoded_bytes(), name);
            if !finished.status.success() {
                finished.stdout =
                    finished.stdout.replace(path.as_os_str().as_encoded_bytes(), name);
            }
        }
        Ok(finished)
    }
}
