//! Takes one case from its files to its verdict.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::answer::compare;
use super::native::Clang;
use super::process::Supervisor;
use super::verdict::{Finding, Verdict};
use super::{Case, CompilerCommand, Runner, Settings};
use crate::diagnostic::Style;
use crate::exec::Limits;
use crate::pipeline::{Emit, Language, OptLevel, Options, compile};
use crate::run::{Engine, Runnable, is_assembly};
use crate::runtime::Dialect;
use crate::support::source::Source;
use crate::support::text::printable;
use crate::support::transcript::{decoded, transcript};

/// A compiler needs more than the program that it compiles, so it gets at least this much.
const MIN_TOOL_OUTPUT: u64 = 64 << 20;
const MIN_TOOL_MEMORY: u64 = 2 << 30;

pub(super) struct Judge<'a> {
    settings: &'a Settings,
    tool_limits: Limits,
    clang: Option<Clang>,
    /// Only if outside programs are run.
    supervisor: Option<Supervisor>,
}

impl<'a> Judge<'a> {
    pub fn new(settings: &'a Settings) -> io::Result<Self> {
        let starts_programs =
            settings.compiler.is_some() || matches!(settings.runner, Runner::Native(_));
        let supervisor = starts_programs.then(Supervisor::new).transpose()?;
        let clang = match (&settings.runner, &supervisor) {
            (Runner::Native(program), Some(supervisor)) => {
                Some(Clang::new(program.as_deref(), supervisor)?)
            }
            _ => None,
        };
        let tool_limits = Limits {
            max_output: settings.limits.max_output.map(|max| max.max(MIN_TOOL_OUTPUT)),
            max_memory: settings.limits.max_memory.map(|max| max.max(MIN_TOOL_MEMORY)),
            ..settings.limits.clone()
        };
        Ok(Judge { settings, tool_limits, clang, supervisor })
    }

    pub fn judge(&self, case: &Case, level: OptLevel) -> Finding {
        self.try_judge(case, level).unwrap_or_else(|finding| finding)
    }

    fn try_judge(&self, case: &Case, level: OptLevel) -> Result<Finding, Finding> {
        let program = read(&case.path)?
            .ok_or_else(|| Finding::new(Verdict::Error, "there is no such file"))?;
        let input = read(&case.input_path())?.unwrap_or_default();
        let options =
            Options { level, language: Language::of(&case.path), ..self.settings.options.clone() };
        let (input, compiler) = (decoded(&input), self.settings.compiler.as_ref());
        let (expected, note) = match read(&case.expected_path())? {
            Some(expected) => (expected, String::new()),
            // The answer is toyc's, even if another compiler is being graded.
            None if self.settings.blesses => {
                let answer = self.run(None, case, &program, &options, &input)?;
                let note = bless(&case.expected_path(), &answer)?;
                if compiler.is_none() {
                    return Ok(Finding::new(Verdict::Pass, note));
                }
                (answer, note)
            }
            None => {
                let help = "`--bless` writes one from what the program does with toyc";
                return Err(Finding::new(Verdict::MissingOut, help));
            }
        };

        let attempt = |options: &Options| {
            let found = self.run(compiler, case, &program, options, &input)?;
            compare(&expected, &found, self.settings.is_exact)
        };
        let Err(mut failure) = attempt(&options) else {
            return Ok(Finding::new(Verdict::Pass, note));
        };
        if !note.is_empty() {
            failure.message += &format!("\n{note}");
        }
        let may_be_dialect = compiler.is_none()
            && options.language == Language::Source
            && failure.verdict != Verdict::TimeOut;
        let all = [(Dialect::SysYF, "sysyf"), (Dialect::SysY, "sysy"), (Dialect::C, "c")];
        let mut others =
            all.into_iter().filter(|&(other, _)| may_be_dialect && other != options.dialect);
        if let Some((_, name)) =
            others.find(|&(dialect, _)| attempt(&Options { dialect, ..options.clone() }).is_ok())
        {
            failure.message += &format!("\nhelp: the case passes with `--dialect {name}`");
        }
        Err(failure)
    }

    /// Returns the transcript.
    fn run(
        &self,
        compiler: Option<&CompilerCommand>,
        case: &Case,
        program: &[u8],
        options: &Options,
        input: &[u8],
    ) -> Result<Vec<u8>, Finding> {
        let Some(compiler) = compiler else {
            return self.execute(
                &Source::of_units(
                    vec![(case.name.clone(), case.path.clone(), program.into())],
                    self.settings.surroundings.clone(),
                ),
                is_assembly(&case.path),
                options,
                input,
            );
        };
        let output =
            Source::new("out.ll", self.compile_outside(compiler, case, program, options.level)?);
        // What the student's compiler wrote is run as it is.
        let options = Options { language: Language::Ir, level: OptLevel::O0, ..options.clone() };
        self.execute(&output, output.text().contains(".amdhsa_kernel"), &options, input)
    }

    fn compile_outside(
        &self,
        compiler: &CompilerCommand,
        case: &Case,
        program: &[u8],
        level: OptLevel,
    ) -> Result<Vec<u8>, Finding> {
        const WHO: &str = "the compiler";
        let workspace = self.supervisor().workspace()?;
        // It gets a copy, so that it neither sees the expected output nor writes beside the case.
        let (source, output) =
            (workspace.path(case.path.file_name().unwrap_or_default()), workspace.path("out.ll"));
        fs::write(&source, program)?;
        let command = compiler.instantiate(&source, &output, level);
        let finished =
            workspace.run(WHO, command, b"", &self.tool_limits)?.or_compile_error(WHO)?;
        let text = if compiler.names_output() {
            read(&output).ok().flatten().unwrap_or_default()
        } else {
            finished.stdout
        };
        if text.trim_ascii().is_empty() {
            return Err(Finding::new(
                Verdict::CompileError,
                [b"the compiler wrote no output\n", &finished.stderr[..]].concat(),
            ));
        }
        Ok(text)
    }

    fn execute(
        &self,
        source: &Source,
        is_assembly: bool,
        options: &Options,
        mut input: &[u8],
    ) -> Result<Vec<u8>, Finding> {
        let refused = |message: String| Finding::new(Verdict::CompileError, message);
        let runnable = match (&self.settings.runner, is_assembly) {
            (Runner::Own(Engine::Gfx), true) => Runnable::assemble(source, options),
            (_, true) => {
                return Err(refused("this is assembly, which only `--engine gfx` runs".into()));
            }
            (Runner::Own(engine), false) => Runnable::compile(source, options, *engine),
            (Runner::Native(_), false) => {
                let ir = match (options.language, options.level) {
                    (Language::Ir, OptLevel::O0) => source.text().to_owned(),
                    _ => compile(source, &options.for_whole_pipeline(Emit::Ir))
                        .map_err(|error| refused(error.render(source, false)))?,
                };
                let clang = self.clang.as_ref().expect("a native run has its clang");
                return clang.run(
                    (&ir, options.dialect),
                    &self.supervisor().workspace()?,
                    input,
                    &self.tool_limits,
                    &self.settings.limits,
                );
            }
        };
        let runnable = runnable.map_err(|refusal| refused(refusal.render(source, Style::Plain)))?;
        let mut output = Vec::new();
        let status = runnable.run(&mut input, &mut output, &self.settings.limits).result?;
        Ok(transcript(output, status as u8))
    }

    fn supervisor(&self) -> &Supervisor {
        self.supervisor.as_ref().expect("the settings call for outside programs")
    }
}

/// `None` if there is no such file. Anything but a regular file might never end.
fn read(path: &Path) -> Result<Option<Vec<u8>>, Finding> {
    let contents = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => fs::read(path),
    };
    contents.map(Some).map_err(|error| {
        Finding::new(Verdict::Error, format!("cannot read {}: {error}", path.display()))
    })
}

/// The file appears whole or not at all, and replaces none. Returns what to tell the user.
fn bless(path: &Path, transcript: &[u8]) -> Result<String, Finding> {
    let write = || {
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(transcript)?;
        file.persist_noclobber(path).map_err(|error| error.error)
    };
    match write() {
        Ok(_) => Ok(format!(
            "wrote {} from toyc's result",
            printable(path.as_os_str().as_encoded_bytes())
        )),
        Err(error) => Err(Finding::new(
            Verdict::Error,
            format!("cannot write {}: {}", path.display(), error.kind()),
        )),
    }
}
