//! Says of each loop that it is shared among the lanes and how, or why not.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::names::Names;
use super::recording::Recording;
use super::words::Writer;
use crate::analysis::loops::Loops;
use crate::ir::{Function, LANES, Outcomes, ReduceOp};
use crate::opt::loop_vectorize::decision::{Decision, Fold, Obstacle, Relay, Role, Sharing, Touch};
use crate::support::source::Span;

pub(crate) const INTRODUCTION: &str = "A shared loop runs in rounds, with a trip in each lane. A \
    uniform value is the same in all lanes, and a varying one is not. Where a varying condition \
    decides, the wave runs both sides, each with a mask of the lanes that are on.";

const GONE: &str = "gone: an earlier pass has unrolled it, worked out its result or deleted it";

/// What has become of one loop.
#[derive(Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Story {
    pub function: String,
    pub line: u32,
    pub is_shared: bool,
    pub verdict: String,
    pub details: Vec<String>,
    pub uniform: Vec<String>,
    pub varying: Vec<String>,
}

/// In the order of the source. The copies of a loop that fared alike count once.
pub(crate) fn stories(recording: &Recording, names: &Names<'_>) -> Vec<Story> {
    let mut told: BTreeMap<u32, Vec<Story>> = BTreeMap::new();
    // The copy that is kept for huge counts is of no interest beside the one that counts with an `int`.
    let is_spare = |it: &&Decision| matches!(it.outcome, Err(Obstacle::WideCounter));
    let counted: FxHashSet<u32> = recording
        .decisions
        .iter()
        .filter(|it| !is_spare(it))
        .map(|it| names.line(it.span))
        .collect();
    let decisions = recording
        .decisions
        .iter()
        .filter(|it| !is_spare(it) || !counted.contains(&names.line(it.span)));
    for story in decisions.map(|decision| Teller { names, decision }.story()) {
        told.entry(story.line).or_default().push(story);
    }
    for function in recording.first_ir.iter().flat_map(|module| module.definitions()) {
        for lines in written_loops(function, names) {
            let line = *lines.iter().find(|line| told.contains_key(line)).unwrap_or(&lines[0]);
            let gone = || vec![Story { line, verdict: GONE.into(), ..Story::default() }];
            // A loop that has been inlined is still told under the function that it was written in.
            told.entry(line)
                .or_insert_with(gone)
                .iter_mut()
                .for_each(|it| it.function = function.name.clone());
        }
    }
    told.into_values().flatten().collect::<IndexSet<_>>().into_iter().collect()
}

/// For each loop of the program as it was written, the lines of the tests that leave it.
fn written_loops(function: &Function, names: &Names<'_>) -> Vec<Vec<u32>> {
    let cfg = function.cfg();
    let loops = Loops::compute(&cfg);
    let mut tests = IndexMap::<_, Vec<u32>>::new();
    for (block, successors) in &cfg.successors {
        if let Some(header) = loops.innermost(block)
            && successors.iter().any(|&next| loops.depth(next) < loops.depth(block))
        {
            tests
                .entry(header)
                .or_default()
                .push(names.line(function.insts[function.terminator(block)].span));
        }
    }
    tests.into_values().collect()
}

pub(super) fn write(out: &mut Writer<'_, '_>, stories: &[Story], names: &Names<'_>) -> fmt::Result {
    out.title("Sharing loops among the lanes")?;
    out.introduction(Some(INTRODUCTION))?;
    if stories.is_empty() {
        out.line(1, "There are no loops.")?;
    }
    for story in stories {
        writeln!(out.f)?;
        let place = names.lines.label(story.line).replace("line ", "Line ");
        out.heading(&format!("{place} in {}", story.function), &story.verdict)?;
        story.details.iter().try_for_each(|detail| out.line(2, detail))?;
        for (name, values) in [("uniform", &story.uniform), ("varying", &story.varying)] {
            if !values.is_empty() {
                out.table(name, values.iter().cloned())?;
            }
        }
    }
    writeln!(out.f)
}

struct Teller<'a> {
    names: &'a Names<'a>,
    decision: &'a Decision,
}

impl Teller<'_> {
    fn story(&self) -> Story {
        let Decision { function, span, outcome, .. } = self.decision;
        let verdict = match outcome {
            Ok(sharing) => format!("shared, {} trips at a time", sharing.width),
            Err(obstacle) => format!("not shared: {}", self.reason(obstacle)),
        };
        let [uniform, varying] = [false, true]
            .map(|varies| outcome.as_ref().map_or(Vec::new(), |it| self.values(it, varies)));
        Story {
            function: function.clone(),
            line: self.names.line(*span),
            is_shared: outcome.is_ok(),
            verdict,
            details: outcome.as_ref().map_or(Vec::new(), |sharing| self.details(sharing)),
            uniform,
            varying,
        }
    }

    /// A variable's name, or the text of an expression.
    fn text(&self, span: Span) -> Option<String> {
        self.names.named_at(span).map(|variable| variable.name).or_else(|| self.names.excerpt(span))
    }

    fn quote(&self, span: Span) -> String {
        self.text(span).unwrap_or_else(|| format!("the value at {}", self.names.label(span)))
    }

    fn trip(&self) -> String {
        let counter = self.decision.counter.and_then(|span| self.names.named_at(span));
        counter.map_or("a trip".into(), |counter| format!("trip {}", counter.name))
    }

    fn reason(&self, obstacle: &Obstacle) -> String {
        let verb = |touch: &Touch| if touch.is_store { "writes" } else { "reads" };
        match obstacle {
            Obstacle::TooLarge => "it is too large to analyse".into(),
            Obstacle::Shape => "it has a cycle that is not a simple loop".into(),
            Obstacle::Unsupported(span) => {
                format!("lanes cannot hold the type of {}", self.quote(*span))
            }
            Obstacle::Unaligned(span) => {
                format!("{} moves by steps that are not multiples of its size", self.quote(*span))
            }
            Obstacle::WideCounter => "it may take more trips than an `int` can count".into(),
            Obstacle::Call(span) => {
                format!("the call {} must happen one trip at a time", self.quote(*span))
            }
            Obstacle::Carried(span) => {
                format!("{} needs {} from the trip before", self.trip(), self.quote(*span))
            }
            Obstacle::FloatSum(span) => {
                format!(
                    "{} is a float sum, which would round differently in another order",
                    self.quote(*span)
                )
            }
            Obstacle::Dependence { earlier, later, distance } => {
                let before = if *distance == 1 {
                    "the trip before".into()
                } else {
                    format!("the trip {distance} before")
                };
                format!(
                    "{} {} {}, which {before} {}",
                    self.trip(),
                    verb(later),
                    self.quote(later.span),
                    verb(earlier)
                )
            }
            Obstacle::MayOverlap(a, b) => format!(
                "one trip {} {}, which may be where another {} {}",
                verb(a),
                self.quote(a.span),
                verb(b),
                self.quote(b.span)
            ),
            Obstacle::SamePlace(span) => {
                format!("several trips may write {} at the same place", self.quote(*span))
            }
            Obstacle::CannotLookAhead(span) => {
                format!(
                    "to see which trips may run, lanes would have to do {} ahead of time",
                    self.quote(*span)
                )
            }
            Obstacle::Short(trips) => {
                format!("its {trips} trips would not pay for starting the lanes")
            }
            Obstacle::Unprofitable => "lanes would not pay".into(),
            Obstacle::InnerIsBetter => "it is cheaper to share the loops inside it".into(),
            Obstacle::InsideShared(span) => {
                format!(
                    "each lane runs it for its own trip of the loop at {}",
                    self.names.label(*span)
                )
            }
        }
    }

    fn details(&self, sharing: &Sharing) -> Vec<String> {
        let mut details = Vec::new();
        let mut each = |spans: &[Span], say: &dyn Fn(String) -> String| {
            details.extend(spans.iter().map(|&span| say(self.quote(span))))
        };
        each(&sharing.crossings, &|load| format!("A round is cut at the trip that writes {load}."));
        each(sharing.conflict.as_slice(), &|store| {
            format!("A round ends before two lanes would write {store} at one place.")
        });
        each(&sharing.early_exits, &|test| {
            format!("A round first tests {test}, and runs the lanes before the one that leaves.")
        });
        each(&sharing.guarded, &|load| {
            format!("If {load} is about to read where the loop writes, the rest runs on one lane.")
        });
        each(&sharing.calls, &|call| format!("The call {call} is made for one lane at a time."));
        each(&sharing.in_order, &|name| {
            format!("After each round, {name} is updated one lane at a time.")
        });
        each(&sharing.private_arrays, &|array| format!("Each lane has its own {array}."));
        details.extend(sharing.relayed.iter().map(|&(span, relay)| match relay {
            Relay::Previous => {
                format!("Each lane takes {} from the lane before it.", self.quote(span))
            }
            Relay::Sum => format!(
                "Each lane gets {} by adding up what the lanes before it add.",
                self.quote(span)
            ),
        }));
        details.extend(sharing.reductions.iter().map(|&(span, fold)| {
            format!("Each lane has its own {}; {}.", self.quote(span), folding(fold))
        }));
        details.extend(
            (sharing.width < LANES)
                .then(|| format!("Trips that are {} apart touch the same place.", sharing.width)),
        );
        details.extend(sharing.has_checks.then(|| {
            "If a check finds that trips may touch the same place, it runs on one lane.".into()
        }));
        details.extend(
            sharing
                .min_trips
                .map(|least| format!("With fewer than {least} trips it runs on one lane.")),
        );
        details.extend(sharing.leaves_last_trip.then(|| {
            "The last trip runs alone, and gives the values that are used after it.".into()
        }));
        details
    }

    /// A variable that varies anywhere is varying.
    fn values(&self, sharing: &Sharing, is_varying: bool) -> Vec<String> {
        let texts = |varies: bool| -> IndexSet<String> {
            let shapes = sharing.values.iter().filter(|shape| shape.is_varying == varies);
            shapes
                .filter_map(|shape| match shape.role {
                    Role::Variable => self.names.named_at(shape.span).map(|variable| variable.name),
                    Role::Access => self.text(shape.span),
                    Role::Condition => Some(format!("if ({})", self.text(shape.span)?)),
                    Role::LoopTest => Some(format!("while ({})", self.text(shape.span)?)),
                })
                .collect()
        };
        let varying = texts(true);
        if is_varying {
            varying.into_iter().collect()
        } else {
            texts(false).difference(&varying).cloned().collect()
        }
    }
}

fn folding(fold: Fold) -> &'static str {
    match fold {
        Fold::By(ReduceOp::Add) => "they are added up after the loop",
        Fold::By(ReduceOp::Mul) => "they are multiplied after the loop",
        Fold::By(_) => "their bits are combined after the loop",
        Fold::Extremum(wins) if wins.outcomes().contains(Outcomes::LESS) => {
            "the least is the result"
        }
        Fold::Extremum(_) => "the greatest is the result",
        Fold::Latest => "the one that was assigned latest is the result",
        Fold::AtExtremum => "the lane with the best value has the result",
    }
}
