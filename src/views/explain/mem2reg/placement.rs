//! The story of `genPhi`.

use rustc_hash::FxHashSet;

use super::narrator::Narrator;
use super::{Change, Role};
use crate::analysis::cfg::BlockList;
use crate::ir::{BlockId, InstId};
use crate::opt::mem2reg::Event;
use crate::support::id::{EntityRef, SecondaryMap};

#[derive(Clone, Copy)]
struct Phi {
    phi: InstId,
    join: BlockId,
    cause: BlockId,
}

impl Narrator<'_> {
    pub fn tell_placement(&mut self, events: &[Event]) {
        let mut phis: SecondaryMap<InstId, Vec<Phi>> = SecondaryMap::new();
        let mut collected = None;
        for event in events {
            match *event {
                Event::Collected { ref globals, ref defined_in_block } => {
                    self.tell_globals(globals, defined_in_block);
                    collected = Some((globals, defined_in_block));
                }
                Event::Frontiers(Some(ref frontiers)) => self.tell_frontiers(frontiers),
                Event::Frontiers(None) => {
                    let note = "too many to list; each phi below names the one that it is in";
                    self.say("Dominance frontiers".into(), note.into()).role = Role::Heading;
                }
                Event::Pruned => {
                    let note = "there would be too many, so only the live ones are placed";
                    self.say("Pruning".into(), note.into()).role = Role::Heading;
                }
                Event::Phi { phi, lvalue, join, cause } => {
                    phis[lvalue].push(Phi { phi, join, cause })
                }
                _ => {}
            }
        }
        let (globals, defined_in_block) = collected.expect("genPhi runs on every function");
        for &lvalue in globals {
            self.tell_phis(lvalue, &defined_in_block[lvalue], &phis[lvalue]);
        }
    }

    fn tell_globals(&mut self, globals: &[InstId], defined: &SecondaryMap<InstId, BlockList>) {
        let note = if globals.is_empty() { "none" } else { "each with its defined_in_block" };
        self.say("globals".into(), note.into()).role = Role::Heading;
        for &lvalue in globals {
            let (key, blocks) = (self.lvalue(lvalue), self.labels(&defined[lvalue]));
            let step = self.say(key.clone(), format!("defined in {blocks}"));
            step.related = defined[lvalue].iter().map(|block| block.index()).collect();
            step.changes.push(Change::Set {
                table: "globals, defined_in_block",
                key,
                value: blocks,
            });
        }
        for (lvalue, blocks) in defined.iter().filter(|(_, blocks)| !blocks.is_empty()) {
            if globals.binary_search(&lvalue).is_err() {
                let note = "is not one of them: no load of it is left, so it needs no phi";
                self.say(self.lvalue(lvalue), note.into()).related =
                    blocks.iter().map(|block| block.index()).collect();
            }
        }
    }

    fn tell_frontiers(&mut self, frontiers: &SecondaryMap<BlockId, BlockList>) {
        let note = match frontiers.values().all(BlockList::is_empty) {
            true => "all are empty, since no two paths meet",
            false => "where a block's dominance ends; those not listed are empty",
        };
        self.say("Dominance frontiers".into(), note.into()).role = Role::Heading;
        for (block, frontier) in frontiers.iter().filter(|(_, frontier)| !frontier.is_empty()) {
            let (key, value) = (self.label(block), self.labels(frontier));
            let step = self.about_block(block, Role::Line, format!("has the frontier {value}"));
            step.related = frontier.iter().map(|join| join.index()).collect();
            step.changes.push(Change::Set { table: "frontiers", key, value });
        }
    }

    /// The pass makes the phis block by block. Here each comes after the one that causes it.
    fn tell_phis(&mut self, lvalue: InstId, stores: &[BlockId], phis: &[Phi]) {
        let note = match phis {
            [] => "none, since no block that defines it has a frontier that needs one".into(),
            _ => format!("the queue starts with {}", self.labels(stores)),
        };
        let heading = self.say(format!("Phis for {}", self.lvalue(lvalue)), note);
        heading.role = Role::Heading;
        heading.related = stores.iter().map(|block| block.index()).collect();

        let mut by_cause = phis.to_vec();
        by_cause.sort_by_key(|phi| phi.cause);
        let has_store: FxHashSet<BlockId> = stores.iter().copied().collect();
        let (mut causes, mut seen) = (stores.to_vec(), FxHashSet::default());
        while let Some(block) = causes.pop() {
            if !seen.insert(block) {
                continue;
            }
            let first = by_cause.partition_point(|phi| phi.cause < block);
            for &phi in by_cause[first..].iter().take_while(|phi| phi.cause == block) {
                self.tell_phi(lvalue, phi, has_store.contains(&block));
                causes.push(phi.join);
            }
        }
    }

    fn tell_phi(&mut self, lvalue: InstId, Phi { phi, join, cause }: Phi, has_store: bool) {
        self.block_of[phi] = join;
        let (variable, text) = (self.short_name(lvalue), self.text(phi));
        let note = format!(
            "in {}, which is in the frontier of {}, where {} defines {variable}",
            self.label(join),
            self.label(cause),
            if has_store { "a store" } else { "a phi" },
        );
        let step = self.about_inst(phi, note);
        step.related.push(cause.index());
        step.changes.push(Change::Phi { block: join.index(), inst: phi.index(), variable, text });
    }
}
