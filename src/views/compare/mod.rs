//! Compiles a program at two levels, or two programs, runs both, and shows what differs.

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
use crate::pipeline::{Emit, OptLevel, Options, build_ir, build_mir, compile};
use crate::run::Refusal;
use crate::support::source::Source;

pub(crate) struct Comparison {
    sides: [Side; 2],
    is_ir: bool,
}

/// What one level makes of the program.
pub(crate) struct Side {
    name: String,
    level: OptLevel,
    listing: String,
    measures: Measures,
    /// `None` for a program without `main`.
    runs: Option<Runs>,
    write_backs: Option<WriteBacks>,
}

impl Side {
    /// `options` choose what is listed: IR, MIR or assembly.
    pub fn new(
        name: String,
        source: &Source,
        options: &Options,
        input: &[u8],
        limits: &Limits,
        cache_bytes: Option<u64>,
    ) -> Result<Side, Refusal> {
        let listing = compile(source, options)?;
        let (ir, mir) = (build_ir(source, options)?, build_mir(source, options)?);
        let runs =
            mir.has_kernel().then(|| Runs::new(source, options, input, limits)).transpose()?;
        let write_backs = runs.as_ref().zip(cache_bytes).map(|(runs, cache_bytes)| {
            Replay { run: &runs.machine, input, limits, cache_bytes }
                .under_each_policy(source, options)
        });
        let write_backs = write_backs.transpose()?;
        let mut measures = measures::in_code(&ir, &mir);
        measures.extend(runs.iter().flat_map(measures::executed));
        Ok(Side { name, level: options.level, listing, measures, runs, write_backs })
    }
}

impl Comparison {
    pub fn new(sides: [Side; 2], listed: Emit) -> Comparison {
        Comparison { sides, is_ir: listed == Emit::Ir }
    }

    fn runs(&self) -> Option<[&Runs; 2]> {
        Some([self.sides[0].runs.as_ref()?, self.sides[1].runs.as_ref()?])
    }

    /// `None` if a run has passed a limit, or there is none.
    pub fn agrees(&self) -> Option<bool> {
        let [a, b] = self.runs()?;
        (!a.has_passed_limit() && !b.has_passed_limit()).then(|| a.difference(b).is_none())
    }

    fn names(&self) -> [String; 2] {
        self.sides.each_ref().map(|side| side.name.clone())
    }

    /// The report at the lower level is the better one: there each variable still has its name.
    fn undefined_behaviour(&self) -> Option<&crate::exec::Fault> {
        let faults = self
            .sides
            .iter()
            .filter_map(|side| Some((side.level, side.runs.as_ref()?.undefined.as_ref()?)));
        Some(faults.min_by_key(|&(level, _)| level)?.1)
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
        let Some([a, b]) = self.runs() else {
            return writeln!(f, "The program has no `main`, so it was not run.");
        };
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
            (Some(fault), _) if fault.lacks_input => writeln!(
                f,
                "The program needs more input than it was given, by `--input` or a pipe:\n{fault}"
            ),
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
            let mut object = json!({ "name": name, "level": format!("-{:?}", side.level), "listing": side.listing, "measures": measures, "result": side.runs.as_ref().map(Runs::json) });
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
