//! toyc as the playground sees it: JSON in and JSON out, with nothing kept between two requests.
//!
//! This is public only for the crate in `playground/`, which hands it to JavaScript. It is no part
//! of the API.

mod request;

use std::io;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use self::request::{Request, Task};
use crate::diagnostic::{Diagnostic, Style};
use crate::exec;
use crate::exec::Moment;
use crate::pipeline::{compile_observed, read};
use crate::run::{Engine, Refusal, Runnable};
use crate::views::log::Log;
use crate::views::report::{Contents, DEFAULT_CACHE_BYTES, Trial};
use crate::views::variables::{Scene, scene};
use crate::{Clock, Emit, Limits, Options, Source};

const MAX_MEMORY: u64 = 256 << 20;
const MAX_OUTPUT: u64 = 16 << 20;
/// Each step of the debugger runs the program from its start, and should still feel like a step.
const MAX_STEPS: u64 = 5_000_000;

/// What a run needs of the browser.
pub struct Host {
    /// For the program's own timers.
    pub clock: Clock,
    /// Is given the output as it is printed, so that it is there if the run is stopped.
    pub echo: fn(&[u8]),
    /// The same for standard error.
    pub echo_error: fn(&[u8]) -> io::Result<()>,
}

#[derive(Default, Serialize)]
struct Reply {
    /// As `--diagnostics json` writes them. Unless one is an error, the task's field is there.
    diagnostics: Vec<Value>,
    contents: Option<Contents>,
    moment: Option<Moment>,
    scene: Option<Scene>,
    text: Option<String>,
}

/// The values that each option may have.
pub fn choices() -> String {
    request::choices().to_string()
}

/// Does what `request` asks for.
pub fn answer(request: &str, host: &Host) -> String {
    let (mut reply, mut warnings) = (Reply::default(), Vec::new());
    let errors = match parse(request) {
        Ok((request, options)) => {
            let source = request.program.source(&options);
            let result = perform(&request, (&source, &options), host, &mut reply, &mut warnings);
            result.err().map(|refusal| refusal.render(&source, Style::Json))
        }
        Err(error) => Some(error.render_as(&Source::new("", ""), Style::Json)),
    };
    let lines = errors.unwrap_or_default() + &String::from_utf8_lossy(&warnings);
    reply.diagnostics = lines.lines().filter_map(|line| line.parse().ok()).collect();
    serde_json::to_string(&reply).expect("all keys are strings")
}

fn parse(request: &str) -> Result<(Request, Options), Diagnostic> {
    let malformed = |error| Diagnostic::error(format!("the request is malformed: {error}"));
    let request: Request = serde_json::from_str(request).map_err(malformed)?;
    request.program.options().map(|options| (request, options))
}

fn perform(
    Request { task, program, start_time }: &Request,
    (source, options): (&Source, &Options),
    host: &Host,
    reply: &mut Reply,
    warnings: &mut Vec<u8>,
) -> Result<(), Refusal> {
    let input = &program.input().into_bytes();
    let emitting = |emit| Options { emit, ..options.clone() };
    let log = &mut Log::new(warnings, source, options, Style::Json);
    let mut limits = Limits {
        max_memory: Some(MAX_MEMORY),
        max_output: Some(MAX_OUTPUT),
        host: exec::host::Host::starting_at(Duration::from_secs(*start_time)),
        ..Limits::default()
    };
    limits.host.input_may_go_on = !program.input_ends;
    match task {
        Task::Show(parts) => {
            let code = read(source, options, log)?;
            reply.contents = Some(Contents::new(source, &code, options, parts, None)?);
        }
        Task::Run => {
            (limits.clock, limits.host.show_error) = (host.clock, Some(host.echo_error));
            let (cache_bytes, echo) = (DEFAULT_CACHE_BYTES, host.echo);
            let trial = Trial { input, limits, cache_bytes, is_required: true, echo };
            let code = read(source, options, log)?;
            reply.contents = Some(Contents::new(source, &code, options, &[], Some(&trial))?);
        }
        Task::Step(goal) => {
            read(source, options, log)?;
            if let Runnable::Gfx(executable, _) = Runnable::compile(source, options, Engine::Gfx)? {
                reply.moment = Some(executable.moment(input, &for_stepping(limits), goal));
            }
        }
        Task::StepLines(goal) => {
            reply.scene = Some(scene(source, options, (input, &for_stepping(limits), goal))?)
        }
        Task::Ir => reply.text = Some(compile_observed(source, &emitting(Emit::Ir), log)?),
        Task::Assembly => {
            reply.text = Some(compile_observed(source, &emitting(Emit::Assembly), log)?)
        }
    }
    Ok(())
}

/// Time stands still, so that each run takes the same path.
fn for_stepping(limits: Limits) -> Limits {
    Limits { max_steps: Some(MAX_STEPS), clock: Clock::new(|| Duration::ZERO), ..limits }
}
