//! Checks an analysis that is handed in as an answer: the program's JSON, with fields added to its
//! blocks. A wrong answer is shown to be wrong by the definition, with a path where there is one.

mod dominance;
mod liveness;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer};

use super::Bench;
use super::command::PassCommand;
use crate::analysis::cfg::{BlockId, Cfg};
use crate::grade::verdict::{Finding, Verdict};
use crate::json::{self, SourceNames};
use crate::pipeline::{
    Analysis, Code, Emit, Format, Language, MARKING, Options, Outcome, Unobserved, build, compile,
    read,
};
use crate::support::id::{PrimaryMap, SecondaryMap};
use crate::support::source::{Source, Span};
use crate::{ir, mir};

#[derive(Deserialize)]
struct Answer {
    functions: Vec<FunctionAnswer>,
}

#[derive(Deserialize)]
struct FunctionAnswer {
    name: String,
    blocks: Vec<BlockAnswer>,
}

#[derive(Deserialize)]
struct BlockAnswer {
    name: String,
    /// `Some(None)` is a `null`.
    #[serde(default, deserialize_with = "given")]
    idom: Option<Option<String>>,
    frontier: Option<Vec<String>>,
    live_in: Option<Vec<String>>,
    live_out: Option<Vec<String>>,
}

fn given<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(input).map(Some)
}

/// A function's blocks, with what the student says of those that can be reached.
struct Graph<'a> {
    cfg: Cfg,
    labels: PrimaryMap<BlockId, String>,
    /// In reverse postorder.
    answers: Vec<(BlockId, &'a BlockAnswer)>,
}

/// The block that an answer is wrong for, and why.
type Mistake = (BlockId, String);

pub(super) fn check(
    bench: &Bench<'_>,
    analyses: &[Analysis],
    command: &PassCommand,
    format: Format,
) -> Result<(), Finding> {
    let (source, refused) = (&bench.source, |error| bench.refused(&error));
    let mut options = bench.trial.options.for_whole_pipeline(Emit::Ir);
    let lowered = match read(source, &options, &mut Unobserved).map_err(refused)? {
        Code::Ir(module) if options.language == Language::Source => Some(module),
        _ => None,
    };
    let names = SourceNames::new(source, lowered.as_ref());
    if analyses.contains(&Analysis::LiveStacks) {
        options = Options { emit: Emit::Mir, stop_before: Some(MARKING.into()), ..options };
    }
    let Outcome::Code(code) = build(source, &options, &mut Unobserved).map_err(refused)? else {
        unreachable!("the options ask for code")
    };
    options.writes_json = format == Format::Json;
    let output = Source::new("", command.run(&compile(source, &options).map_err(refused)?)?);
    let wrong = |message: String| Finding::new(Verdict::WrongAnalysis, message);
    let answer: Answer = json::parse(output.text())
        .map_err(|why| wrong(format!("the command has printed no answer in JSON: {why}")))?;
    let answers = FxHashMap::from_iter(answer.functions.iter().map(|it| (&*it.name, it)));

    let check_function =
        |name: &str,
         cfg,
         labels,
         spans: &dyn Fn(BlockId) -> Span,
         liveness: &dyn Fn(&Graph<'_>) -> Result<(), Mistake>| {
            let answer =
                answers.get(name).ok_or_else(|| wrong(format!("the answer lacks @{name}")))?;
            let graph =
                Graph::new(cfg, labels, answer).map_err(|it| wrong(format!("{it} of @{name}")))?;
            let verdict = analyses.iter().try_for_each(|analysis| match analysis {
                Analysis::Dominators => dominance::check_dominators(&graph),
                Analysis::Frontiers => dominance::check_frontiers(&graph),
                _ => liveness(&graph),
            });
            verdict.map_err(|(block, why)| {
                wrong(format!("{}in @{name}, {why}", bench.place(spans(block))))
            })
        };
    match &code {
        Code::Ir(module) => module.definitions().try_for_each(|function| {
            let at = ir::FunctionPrinter { module, function };
            let labels = function.blocks.keys().map(|id| at.label(id).to_string().split_off(1));
            let is_statement =
                |it: &&ir::Inst| !it.span.is_empty() && !matches!(it.kind, ir::InstKind::Phi(_));
            let start =
                |id| function.insts_of(id).map(|it| it.1).find(is_statement).map(|it| it.span);
            let liveness = |graph: &Graph<'_>| liveness::check_values(graph, at, &names);
            let name = function.printed_name().to_string();
            check_function(
                &name,
                function.cfg(),
                labels.collect(),
                &|id| start(id).unwrap_or_default(),
                &liveness,
            )
        }),
        Code::Mir(module) => module.definitions().try_for_each(|function| {
            let at = mir::FunctionPrinter { module, function };
            let labels =
                function.blocks.keys().map(|id| at.operand(mir::Operand::Block(id)).to_string());
            let start = |id: BlockId| function.blocks[id].insts.first().map(|it| it.span);
            let liveness = |graph: &Graph<'_>| liveness::check_slots(graph, at);
            check_function(
                &function.name,
                function.cfg(),
                labels.collect(),
                &|id| start(id).unwrap_or_default(),
                &liveness,
            )
        }),
    }
}

impl<'a> Graph<'a> {
    fn new(
        cfg: Cfg,
        labels: PrimaryMap<BlockId, String>,
        answer: &'a FunctionAnswer,
    ) -> Result<Graph<'a>, String> {
        let by_name = FxHashMap::from_iter(answer.blocks.iter().map(|it| (bare(&it.name), it)));
        let answer_for = |block: BlockId| match by_name.get(bare(&labels[block])) {
            Some(&answer) => Ok((block, answer)),
            None => Err(format!("the answer lacks the block `{}`", labels[block])),
        };
        let answers =
            cfg.reverse_postorder().into_iter().map(answer_for).collect::<Result<_, _>>()?;
        Ok(Graph { cfg, labels, answers })
    }

    /// A field that the answer for `block` must have.
    fn field<'f, T>(
        &self,
        block: BlockId,
        key: &str,
        value: &'f Option<T>,
    ) -> Result<&'f T, Mistake> {
        value.as_ref().ok_or_else(|| (block, format!("`{}` has no `{key}`", self.labels[block])))
    }

    /// A shortest one from `start` to a block that `is_goal`, through blocks that are `is_open`.
    fn path(
        &self,
        start: BlockId,
        is_open: impl Fn(BlockId) -> bool,
        is_goal: impl Fn(BlockId) -> bool,
    ) -> Option<Vec<BlockId>> {
        let mut parents: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
        let mut pending = VecDeque::from([start]);
        while let Some(block) = pending.pop_front() {
            if is_goal(block) {
                let mut path =
                    Vec::from_iter(std::iter::successors(Some(block), |&it| parents[it]));
                path.reverse();
                return Some(path);
            }
            for &next in &self.cfg.successors[block] {
                if next != start && parents[next].is_none() && is_open(next) {
                    parents[next] = Some(block);
                    pending.push_back(next);
                }
            }
        }
        None
    }

    fn spelled(&self, path: &[BlockId]) -> String {
        const ENDS: usize = 6;
        let mut labels = Vec::from_iter(path.iter().map(|&block| &*self.labels[block]));
        if labels.len() > 2 * ENDS {
            labels.splice(ENDS..labels.len() - ENDS, ["..."]);
        }
        labels.join(" -> ")
    }
}

/// An answer may write a name with its `%` or without.
fn bare(name: &str) -> &str {
    name.trim_start_matches('%')
}
