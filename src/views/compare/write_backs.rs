//! What last-use marks save in the cache model: the same run under each `--last-use`.

use std::fmt::{self, Display, Formatter};

use serde_json::json;

use crate::LastUse;
use crate::exec::scratch_cache::{CacheCounts, LINE_BYTES};
use crate::exec::{Limits, Run};
use crate::pipeline::Options;
use crate::run::{Engine, Refusal, Runnable};
use crate::support::source::Source;

const POLICIES: [(&str, LastUse); 3] =
    [("off", LastUse::Off), ("spills", LastUse::Spills), ("all", LastUse::All)];

pub(crate) struct WriteBacks {
    pub cache_bytes: u64,
    pub columns: Vec<(&'static str, CacheCounts)>,
}

/// A run that has been made, and is to be repeated with the model.
pub(crate) struct Replay<'a> {
    pub run: &'a Run,
    pub input: &'a [u8],
    pub limits: &'a Limits,
    pub cache_bytes: u64,
}

impl Replay<'_> {
    pub fn under_each_policy(
        &self,
        source: &Source,
        options: &Options,
    ) -> Result<WriteBacks, Refusal> {
        let column = |(name, last_use)| {
            let options = Options { last_use, ..options.clone() };
            Ok((name, self.counts(&Runnable::compile(source, &options, Engine::Gfx)?)))
        };
        let columns = POLICIES.into_iter().map(column).collect::<Result<_, Refusal>>()?;
        Ok(WriteBacks { cache_bytes: self.cache_bytes, columns })
    }

    /// For MIR and assembly, which bring their own marks.
    pub fn as_given(&self, program: &Runnable<'_>) -> WriteBacks {
        WriteBacks { cache_bytes: self.cache_bytes, columns: vec![("given", self.counts(program))] }
    }

    fn counts(&self, program: &Runnable<'_>) -> CacheCounts {
        // A clock would stop each replay at another place. They end where the first run did.
        let max_steps =
            self.run.result.is_err().then(|| self.run.stats.instructions.saturating_sub(1));
        let mut limits =
            Limits { max_time: None, max_steps, counts_kept_lanes: false, ..self.limits.clone() };
        (limits.host.show_error, limits.host.files) = (None, None);
        let (_, profile) =
            program.profile(self.input, &mut std::io::sink(), &limits, Some(self.cache_bytes));
        profile.cache.expect("the simulator has run with a cache")
    }
}

impl WriteBacks {
    pub fn json(&self) -> serde_json::Value {
        let mut object =
            json!({ "model": true, "bytes": self.cache_bytes, "line_bytes": LINE_BYTES });
        self.columns.iter().for_each(|(name, counts)| object[name] = json!(counts));
        object
    }

    pub fn title(&self) -> String {
        let bytes = self.cache_bytes;
        format!("scratch cache of {bytes} bytes in lines of {LINE_BYTES} (a model, not a GPU)")
    }
}

/// The table without its title.
impl Display for WriteBacks {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut row = |label: &str, cell: fn(&(&str, CacheCounts)) -> String| {
            write!(f, "  {label:16}")?;
            self.columns.iter().try_for_each(|column| write!(f, " {:>12}", cell(column)))?;
            writeln!(f)
        };
        row("--last-use", |(name, _)| name.to_string())?;
        row("write-backs", |(_, counts)| counts.write_backs.to_string())?;
        row("peak dirty bytes", |(_, counts)| counts.peak_dirty_bytes.to_string())
    }
}
