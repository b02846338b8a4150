//! One level's runs: the simulator's gives the result, and the interpreter's looks for undefined
//! behaviour.

use serde_json::json;

use crate::exec::{Fault, Limits, Run};
use crate::pipeline::Options;
use crate::run::{Engine, Refusal, Runnable};
use crate::support::source::Source;
use crate::support::text::counted;
use crate::support::transcript::{first_difference, transcript};

pub(super) struct Runs {
    pub machine: Run,
    output: Vec<u8>,
    /// To the end, whatever the checks have found.
    pub interpreter: Run,
    pub undefined: Option<Fault>,
}

impl Runs {
    pub fn new(
        source: &Source,
        options: &Options,
        input: &[u8],
        limits: &Limits,
    ) -> Result<Runs, Refusal> {
        let mut output = Vec::new();
        let machine =
            Runnable::compile(source, options, Engine::Gfx)?.run(&mut &*input, &mut output, limits);

        let program = Runnable::compile(source, options, Engine::Ir)?;
        let interpret = |skips_checks| {
            program.run(
                &mut &*input,
                &mut std::io::sink(),
                &Limits { skips_checks, ..limits.clone() },
            )
        };
        let checked = interpret(false);
        let undefined = checked.result.clone().err().filter(|fault| !fault.is_limit());
        let interpreter = if undefined.is_some() { interpret(true) } else { checked };
        Ok(Runs { machine, output, interpreter, undefined })
    }

    pub fn has_passed_limit(&self) -> bool {
        self.machine.result.as_ref().is_err_and(Fault::is_limit)
    }

    /// Two runs that are both stopped agree if their output does.
    pub fn difference(&self, other: &Runs) -> Option<String> {
        let [a, b] = [self, other].map(|runs| match runs.machine.result {
            Ok(status) => transcript(runs.output.clone(), status as u8),
            Err(_) => runs.output.clone(),
        });
        let is_same_ending = self.machine.result.is_ok() == other.machine.result.is_ok();
        let difference = first_difference(&a, &b, true)
            .map(|difference| format!("Against the first, {difference}"));
        difference.or_else(|| {
            (!is_same_ending || self.output != other.output).then(|| "They end differently".into())
        })
    }

    pub fn summary(&self) -> String {
        let output = format!("{} of output", counted(self.output.len(), "byte"));
        match &self.machine.result {
            Ok(status) => format!("{output}, and exit status {}", *status as u8),
            Err(fault) => format!(
                "{output}, and then {}",
                fault.to_string().lines().next().unwrap_or_default()
            ),
        }
    }

    pub fn json(&self) -> serde_json::Value {
        let result = self.machine.result.as_ref();
        json!({
            "output": String::from_utf8_lossy(&self.output),
            "status": result.ok().map(|&status| status as u8),
            "fault": result.err().map(Fault::to_string),
        })
    }
}
