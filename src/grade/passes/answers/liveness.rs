//! Checks which IR values, or which stack slots, are live into and out of each block.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Graph, Mistake, bare};
use crate::analysis::cfg::BlockId;
use crate::analysis::liveness::Liveness;
use crate::backend::analysis::live_stacks::slot_liveness;
use crate::ir::{self, InstKind, Value};
use crate::ir_analysis::liveness::live_values;
use crate::json::{SourceNames, glossed};
use crate::mir::{self, FrameRole, Operand};
use crate::support::id::EntityRef;
use crate::support::text::printable;

/// What a function does with its values or slots. Their names are without the `%`.
#[derive(Default)]
struct Facts {
    variables: FxHashMap<String, String>,
    /// The first instruction of a block that reads each, and the first that writes it.
    reads: FxHashMap<(BlockId, String), String>,
    writes: FxHashMap<(BlockId, String), String>,
    /// The phis that read a value on the way out of a block.
    exit_reads: FxHashMap<(BlockId, String), String>,
    /// Books differ on whether a phi's result and operands are live into its block.
    optional: FxHashSet<(BlockId, String)>,
}

fn note(table: &mut FxHashMap<(BlockId, String), String>, block: BlockId, name: &str, inst: &str) {
    table.entry((block, bare(name).into())).or_insert_with(|| inst.into());
}

pub(super) fn check_values(
    graph: &Graph<'_>,
    at: ir::FunctionPrinter<'_>,
    names: &SourceNames,
) -> Result<(), Mistake> {
    let (function, mut facts) = (at.function, Facts::default());
    let name = |value| at.value(value).to_string();
    let params = (0..function.params.len() as u32).map(Value::Param);
    for value in params.chain(function.all_insts().map(|(id, _)| Value::Inst(id))) {
        facts
            .variables
            .extend(names.of_value(function, value).map(|it| (bare(&name(value)).into(), it)));
    }
    for block in function.blocks.keys() {
        for (id, inst) in function.insts_of(block) {
            let (text, result) = (at.inst(id).to_string(), name(Value::Inst(id)));
            note(&mut facts.writes, block, &result, &text);
            let InstKind::Phi(incoming) = &inst.kind else {
                inst.kind.for_each_operand(|it| note(&mut facts.reads, block, &name(it), &text));
                continue;
            };
            facts.optional.insert((block, bare(&result).into()));
            for &(value, from) in incoming.iter().filter(|(value, _)| !value.is_constant()) {
                note(&mut facts.exit_reads, from, &name(value), &text);
                facts.optional.insert((block, bare(&name(value)).into()));
            }
        }
    }
    facts.check(graph, &live_values(function, &graph.cfg), |local| name(local.value(function)))
}

pub(super) fn check_slots(graph: &Graph<'_>, at: mir::FunctionPrinter<'_>) -> Result<(), Mistake> {
    let (name, mut facts) = (|slot| at.operand(Operand::Frame(slot)).to_string(), Facts::default());
    for (slot, object) in &at.function.frame {
        let contents = match object.role {
            FrameRole::SavedRegister(_) => "slot of half the return address",
            FrameRole::Argument => "slot of an argument",
            _ => continue,
        };
        facts.variables.insert(bare(&name(slot)).into(), contents.into());
    }
    for (id, block) in &at.function.blocks {
        for (inst, access) in block.insts.iter().filter_map(|it| Some((it, it.slot_access()?))) {
            let table = if access.is_load { &mut facts.reads } else { &mut facts.writes };
            note(table, id, &name(access.slot), &at.brief(inst).to_string());
        }
    }
    facts.check(graph, &slot_liveness(at.function, |_| true), name)
}

impl Facts {
    /// Liveness flows backwards, so a mistake is nearest to its cause in the last block that has it.
    fn check<V: EntityRef>(
        &self,
        graph: &Graph<'_>,
        liveness: &Liveness<V>,
        name_of: impl Fn(V) -> String,
    ) -> Result<(), Mistake> {
        for &(block, answer) in graph.answers.iter().rev() {
            let sides = [
                (
                    false,
                    graph.field(block, "live_out", &answer.live_out)?,
                    liveness.live_out[block],
                ),
                (true, graph.field(block, "live_in", &answer.live_in)?, liveness.live_in[block]),
            ];
            for (is_in, given, set) in sides {
                let mut right = BTreeMap::new();
                liveness.for_each(set, |it| _ = right.insert(bare(&name_of(it)).to_owned(), it));
                let given = std::collections::BTreeSet::from_iter(given.iter().map(|it| bare(it)));
                let side =
                    format!("{} `{}`", if is_in { "into" } else { "out of" }, graph.labels[block]);
                if let Some((name, &variable)) =
                    right.iter().find(|(name, _)| !given.contains(&***name))
                {
                    let is_live = |block| liveness.contains(liveness.live_in[block], variable);
                    let proof =
                        self.next_read(graph, block, is_in, name, is_live).unwrap_or_default();
                    let subject = self.glossed(name);
                    return Err((
                        block,
                        format!("{subject} is live {side}, but not in the answer.\n{proof}"),
                    ));
                }
                let is_optional =
                    |name: &str| is_in && self.optional.contains(&(block, name.into()));
                if let Some(name) =
                    given.iter().find(|&&it| !right.contains_key(it) && !is_optional(it))
                {
                    let (subject, proof) =
                        (self.glossed(name), self.why_dead(graph, block, is_in, name));
                    return Err((
                        block,
                        format!("{subject} is not live {side}, but is in the answer.\n{proof}"),
                    ));
                }
            }
        }
        Ok(())
    }

    fn glossed(&self, name: &str) -> String {
        glossed(format_args!("%{}", printable(name)), self.variables.get(name).map(String::as_str))
    }

    fn next_read(
        &self,
        graph: &Graph<'_>,
        block: BlockId,
        is_in: bool,
        name: &str,
        is_live_in: impl Fn(BlockId) -> bool,
    ) -> Option<String> {
        let key = |block| (block, name.to_owned());
        let reader = |block| self.reads.get(&key(block)).or(self.exit_reads.get(&key(block)));
        if let Some(phi) = self.exit_reads.get(&key(block)).filter(|_| !is_in) {
            return Some(format!("`{phi}` reads it on the way out of that block."));
        }
        let next = graph.cfg.successors[block].iter().copied().find(|&it| is_live_in(it));
        let mut path = graph
            .path(if is_in { block } else { next? }, &is_live_in, |it| reader(it).is_some())?;
        let read = reader(*path.last()?)?;
        path.splice(..0, (!is_in).then_some(block));
        Some(match path.len() {
            1 => format!("`{read}` reads it there."),
            _ => format!("`{read}` reads it, by the path {}", graph.spelled(&path)),
        })
    }

    fn why_dead(&self, graph: &Graph<'_>, block: BlockId, is_in: bool, name: &str) -> String {
        let key = |block| (block, name.to_owned());
        let phi_elsewhere = graph.cfg.successors[block].iter().find_map(|&next| {
            let mut others =
                graph.cfg.predecessors[next].iter().filter(|_| self.optional.contains(&key(next)));
            others.find_map(|&from| Some((self.exit_reads.get(&key(from))?, &graph.labels[from])))
        });
        match (self.writes.get(&key(block)), phi_elsewhere) {
            (Some(write), _) if is_in => {
                format!("`{write}` writes it there before anything reads it.")
            }
            (_, Some((phi, from))) if !is_in => {
                format!("`{phi}` reads it only on the way from `{from}`.")
            }
            _ => "No path from there reads it before it is written.".into(),
        }
    }
}
