//! Compiles a program at two levels, runs both, and shows what differs.

mod listing;
pub(crate) mod measures;
mod runs;
pub(crate) mod write_backs;

use std::fmt::{self, Display, Formatter, from_fn};

use serde_json::json;

pub(crate) use self::listing::Layout;
use self::measures::Measures;
use self::runs::Runs;
use self::write_backs::{Replay, WriteBacks};
use crate::exec::Limits;
use crate::pipeline::{Emit, OptLevel, Options, compile};
use crate::run::Refusal;
use crate::support::source::Source;

pub(crate) struct Comparison {
    sides: [Side; 2],
    is_ir: bool,
}

struct Side {
    level: OptLevel,
    listing: String,
    measures: Measures,
    runs: Runs,
    write_backs: Option<WriteBacks>,
}

impl Comparison {
    /// `options` choose what is listed: IR, MIR or assembly.
    pub fn new(
        source: &Source,
        options: &Options,
        levels: [OptLevel; 2],
        input: &[u8],
        limits: &Limits,
        cache_bytes: Option<u64>,
    ) -> Result<Self, Refusal> {
        let side = |level| -> Result<Side, Refusal> {
            let options = Options { level, ..options.clone() };
            let listing = compile(source, &options)?;
            let runs = Runs::new(source, &options, input, limits)?;
            let replay = cache_bytes.map(|cache_bytes| Replay {
                run: &runs.machine,
                input,
                limits,
                cache_bytes,
            });
            let write_backs =
                replay.map(|replay| replay.under_each_policy(source, &options)).transpose()?;
            let measures = measures::measure(source, &options, &runs)?;
            Ok(Side { level, listing, measures, runs, write_backs })
        };
        let sides = std::thread::scope(|scope| {
            let second = scope.spawn(|| side(levels[1]));
            Ok::<_, Refusal>([
                side(levels[0])?,
                second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
            ])
        })?;
        Ok(Comparison { sides, is_ir: options.emit == Emit::Ir })
    }

    /// `None` if a run has passed a limit.
    pub fn agrees(&self) -> Option<bool> {
        let [a, b] = self.sides.each_ref().map(|side| &side.runs);
        (!a.has_passed_limit() && !b.has_passed_limit()).then(|| a.difference(b).is_none())
    }

    fn names(&self) -> [String; 2] {
        self.sides.each_ref().map(|side| format!("-{:?}", side.level))
    }

    /// The report at the lower level is the better one: there each variable still has its name.
    fn undefined_behaviour(&self) -> Option<&crate::exec::Fault> {
        let sides = self.sides.iter().filter(|side| side.runs.undefined.is_some());
        sides.min_by_key(|side| side.level)?.runs.undefined.as_ref()
    }

    pub fn text(&self, layout: Layout) -> impl Display {
        from_fn(move |f| {
            let listings = self.sides.each_ref().map(|side| side.listing.as_str());
            listing::write(f, self.names(), listings, self.is_ir, layout)?;
            writeln!(f)?;
            measures::write_table(
                f,
                self.names(),
                self.sides.each_ref().map(|side| &side.measures),
            )?;
            for (side, name) in self.sides.iter().zip(self.names()) {
                if let Some(table) = &side.write_backs {
                    write!(f, "\nAt {name}, with a {}\n{table}", table.title())?;
                }
            }
            writeln!(f)?;
            self.write_results(f)
        })
    }

    fn write_results(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [a, b] = self.sides.each_ref().map(|side| &side.runs);
        if self.agrees() == Some(true) {
            writeln!(f, "The results agree: {}.", a.summary())?;
        } else {
            let headline = if self.agrees().is_some() {
                "The results differ."
            } else {
                "The results cannot be compared."
            };
            writeln!(f, "{headline}")?;
            self.names()
                .iter()
                .zip([a, b])
                .try_for_each(|(name, runs)| writeln!(f, "  {name}: {}", runs.summary()))?;
            a.difference(b)
                .filter(|_| self.agrees().is_some())
                .map_or(Ok(()), |difference| writeln!(f, "  {difference}"))?;
        }
        match (self.undefined_behaviour(), self.agrees()) {
            (Some(fault), Some(true)) => writeln!(
                f,
                "But the program has undefined behaviour, so another compiler may disagree:\n{fault}"
            ),
            (Some(fault), _) => writeln!(f, "The program has undefined behaviour:\n{fault}"),
            (None, Some(false)) => writeln!(f, "The interpreter finds no undefined behaviour."),
            (None, _) => Ok(()),
        }
    }

    pub fn json(&self) -> String {
        let side = |(side, name): (&Side, String)| {
            let measures: serde_json::Map<_, _> = side
                .measures
                .iter()
                .map(|measure| (measure.key.into(), measure.value.into()))
                .collect();
            let mut object = json!({ "level": name, "listing": side.listing, "measures": measures, "result": side.runs.json() });
            side.write_backs.iter().for_each(|table| object["scratch_cache"] = table.json());
            object
        };
        let undefined = self
            .undefined_behaviour()
            .map(|fault| json!({ "message": fault.to_string(), "line": fault.source_line() }));
        let levels: Vec<_> = self.sides.iter().zip(self.names()).map(side).collect();
        format!(
            "{:#}\n",
            json!({ "agree": self.agrees(), "undefined_behaviour": undefined, "levels": levels })
        )
    }
}
