//! Runs a program: on one of toyc's engines, built by clang, or by the course's own commands.

use std::path::Path;
use std::sync::{LazyLock, OnceLock};
use std::{fs, io};

use super::answer::Ending;
use super::command::{EXECUTABLE, OUTPUT, RUNTIME, Template};
use super::course_library::CourseLibrary;
use super::native::{Clang, has_void_main};
use super::on_card;
use super::process::{Supervisor, Workspace};
use super::settings::{Runner, Settings};
use super::trial::Program;
use super::verdict::{Finding, Verdict};
use crate::diagnostic::{Code, Style};
use crate::exec::Limits;
use crate::gpu::code_object;
use crate::ir::Module;
use crate::pipeline::{Emit, Language, OptLevel, Options, Warnings, build_ir, compile};
use crate::run::{Engine, Runnable, is_assembly};
use crate::runtime::runtime_library;
use crate::support::source::Source;

const WHO: &str = "the program";

pub(super) struct Runners<'a> {
    pub settings: &'a Settings,
    library: Option<CourseLibrary>,
    // These two are set up when they are first needed. The supervisor is dropped last.
    clang: OnceLock<io::Result<Clang>>,
    supervisor: LazyLock<io::Result<Supervisor>>,
}

fn copied<T>(result: &io::Result<T>) -> io::Result<&T> {
    result.as_ref().map_err(|error| io::Error::other(error.to_string()))
}

fn refused(message: impl AsRef<[u8]>) -> Finding {
    Finding::new(Verdict::CompileError, message)
}

impl<'a> Runners<'a> {
    /// Fails if no case could be run.
    pub fn new(settings: &'a Settings) -> io::Result<Self> {
        let read = |path| CourseLibrary::read(path, &settings.surroundings);
        let library = settings.runtime.as_deref().map(read).transpose()?;
        let supervisor: LazyLock<_> = LazyLock::new(Supervisor::new);
        let runners = Runners { settings, library, clang: OnceLock::new(), supervisor };
        match (&settings.runner, &runners.library) {
            (Runner::Clang, _) => _ = runners.clang()?,
            (Runner::Own(_), Some(CourseLibrary { ir: Err(reason), .. })) => {
                return Err(io::Error::other(reason.clone()));
            }
            _ => {}
        }
        Ok(runners)
    }

    pub fn workspace(&self) -> io::Result<Workspace> {
        copied(&self.supervisor)?.workspace()
    }

    fn clang(&self) -> io::Result<&Clang> {
        let course = self.library.as_ref().map(|library| &*library.path);
        copied(
            self.clang.get_or_init(|| {
                Clang::new(self.settings.clang.as_deref(), course, self.workspace()?)
            }),
        )
    }

    /// In the way that the settings ask for.
    pub fn run(&self, program: &Program, input: &[u8], limits: &Limits) -> Result<Ending, Finding> {
        match &self.settings.runner {
            Runner::Own(_) if self.settings.fits_engine && program.needs_simulator() => {
                self.on_engine(Engine::Gfx, program, input, limits)
            }
            Runner::Own(engine) => self.on_engine(*engine, program, input, limits),
            Runner::Clang => Ok(self.natively("-O0", program, input, limits)?),
            Runner::Card(cpu) => {
                let source = self.source(program, true);
                let Runnable::Gfx(executable, _) = runnable(Engine::Gfx, program, &source)? else {
                    unreachable!("that engine runs assembly")
                };
                let object = code_object(&executable, cpu).map_err(io::Error::other)?;
                on_card::run(&object, &self.workspace()?, input, limits)
            }
            Runner::Command { link, run } => {
                self.by_command(link.as_ref(), run, program, input, limits)
            }
        }
    }

    pub fn on_engine(
        &self,
        engine: Engine,
        program: &Program,
        mut input: &[u8],
        limits: &Limits,
    ) -> Result<Ending, Finding> {
        let source = self.source(program, true);
        let runnable = runnable(engine, program, &source)?;
        let mut output = Vec::new();
        let run = runnable.run(&mut input, &mut output, limits);
        let opcodes = (engine == Engine::Ir).then_some(run.opcodes);
        match run.result {
            Ok(status) => Ok(Ending { output, status: status as u8, opcodes }),
            Err(fault) => Err(Finding { printed: output, ..Finding::from(fault) }),
        }
    }

    /// `level` is clang's.
    pub fn natively(
        &self,
        level: &str,
        program: &Program,
        input: &[u8],
        limits: &Limits,
    ) -> Result<Ending, Finding> {
        let (workspace, ir) = (self.workspace()?, self.emit(program, Emit::Ir)?);
        let linker_limits = self.settings.linker_limits();
        let command = self.clang()?.build(
            (&ir, program.options.dialect),
            level,
            &workspace,
            &linker_limits,
        )?;
        let ending = workspace.run(WHO, command, input, limits)?.into_ending()?;
        let status = if has_void_main(&ir) { 0 } else { ending.status };
        Ok(Ending { status, ..ending })
    }

    fn by_command(
        &self,
        link: Option<&Template>,
        run: &Template,
        program: &Program,
        input: &[u8],
        limits: &Limits,
    ) -> Result<Ending, Finding> {
        let workspace = self.workspace()?;
        let own_name = self.settings.writes.as_deref().unwrap_or("out.ll");
        let output = workspace.path(if program.is_output { &program.name } else { own_name });
        match program.is_output {
            true => write_executable(&output, &program.text)?,
            false if is_assembly(&output) => {
                fs::write(&output, self.emit(program, Emit::Assembly)?)?
            }
            false => fs::write(&output, self.emit(program, Emit::Ir)?)?,
        }
        let (executable, own_library) = (workspace.path("program"), workspace.path("runtime.c"));
        fs::write(&own_library, runtime_library(program.options.dialect))?;
        let library = self.library.as_ref().map_or(&own_library, |library| &library.path);
        let values = [
            (OUTPUT, output.as_ref()),
            (EXECUTABLE, executable.as_ref()),
            (RUNTIME, library.as_ref()),
        ];
        let command = |template: &Template| template.instantiate(Path::new("."), &values);
        if let Some(link) = link {
            let linked =
                workspace.run("the linker", command(link), b"", &self.settings.linker_limits());
            linked?.or_compile_error("the linker")?;
        }
        workspace.run(WHO, command(run), input, limits)?.into_ending()
    }

    /// Without the course's library. `Emit::Nothing` only checks the program.
    pub fn emit(&self, program: &Program, emit: Emit) -> Result<String, Finding> {
        let (source, options) = (self.source(program, false), &program.options);
        match (options.language, options.level, emit) {
            (.., Emit::Ir) if program.needs_simulator() => Err(not_ir(program)),
            (Language::Ir, OptLevel::O0, Emit::Ir) => Ok(source.text().to_owned()),
            _ => compile(&source, &options.for_whole_pipeline(emit))
                .map_err(|error| refused(error.render(&source, false))),
        }
    }

    /// Without the course's library.
    pub fn ir(&self, program: &Program) -> Result<Module, Finding> {
        let source = self.source(program, false);
        build_ir(&source, &program.options).map_err(|error| refused(error.render(&source, false)))
    }

    /// The kinds of error that toyc finds or, if there is none, those of warning.
    pub fn complaints(&self, program: &Program, strict: bool) -> Vec<Code> {
        let options = Options {
            emit: Emit::Nothing,
            strict,
            warnings: Warnings::Deny,
            ..program.options.clone()
        };
        let checked = compile(&self.source(program, false), &options);
        checked.err().map_or(Vec::new(), |errors| errors.codes().collect())
    }

    pub fn source(&self, program: &Program, links_library: bool) -> Source {
        let mut units = vec![(program.name.clone(), program.path.clone(), program.text.clone())];
        let mut surroundings = self.settings.surroundings.clone();
        if let Some(library) = self.library.as_ref().filter(|_| !program.needs_simulator()) {
            if !program.options.strict {
                surroundings.prelude += &library.prototypes;
            }
            // Even if it is empty, a second file tells that the first need not define everything.
            let ir = library.ir.as_deref().ok().filter(|_| links_library).unwrap_or_default();
            units.push(("<runtime library>".into(), "runtime.ll".into(), ir.into()));
        }
        super::files::load(units, surroundings, program.options.dialect)
    }
}

fn runnable<'s>(
    engine: Engine,
    program: &Program,
    source: &'s Source,
) -> Result<Runnable<'s>, Finding> {
    let runnable = match engine {
        Engine::Ir if program.needs_simulator() => return Err(not_ir(program)),
        _ if program.is_assembly => Runnable::assemble(source, &program.options),
        _ => Runnable::compile(source, &program.options, engine),
    };
    runnable.map_err(|refusal| refused(refusal.render(source, Style::Plain)))
}

fn not_ir(program: &Program) -> Finding {
    let what = if program.is_assembly { "assembly" } else { "MIR" };
    refused(format!("this is {what}, which only `--engine gfx` runs"))
}

/// A compiler's output may be the program itself.
fn write_executable(path: &Path, contents: &[u8]) -> io::Result<()> {
    fs::write(path, contents)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
