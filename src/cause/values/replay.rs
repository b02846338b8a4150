//! Runs the program before the pass once more, up to the place where the two have parted. A run
//! always goes the same way, so it is cheaper to repeat it than to have kept its past.

use rustc_hash::FxHashMap;

use super::pairing::Pairs;
use super::probes::{Bench, Point, Probe, Probed, with_marked_objects};
use super::side_by_side::{Place, calls_without_match};
use crate::exec::Seen;
use crate::ir::{BlockId, FuncId, InstId, InstKind, Type};
use crate::runtime::{Effects, library_function};

/// What the call in which the programs have parted has done until then.
#[derive(Default)]
pub(super) struct History {
    /// When each block was last entered, and each edge last taken.
    pub entries: FxHashMap<BlockId, u64>,
    pub edges: FxHashMap<(BlockId, BlockId), u64>,
    /// The last result of each instruction.
    pub results: FxHashMap<InstId, Seen>,
    /// The last address of each load.
    pub addresses: FxHashMap<InstId, Seen>,
}

/// A store, or a call of the library that is given the address.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub function: FuncId,
    pub inst: InstId,
    /// The call that has led there, if the program after the pass lacks it.
    pub within: Option<(FuncId, InstId)>,
}

#[derive(Clone, Copy)]
enum Role {
    End,
    /// In the function in which the programs have parted.
    Step,
    Store(u64),
    Library,
    Leave,
    Rejoin,
}

pub(super) struct Replay<'a> {
    probed: Probed<Role>,
    end: &'a Place,
    bench: &'a Bench<'a>,
    pub history: History,
}

impl<'a> Replay<'a> {
    pub fn new(pairs: &Pairs<'_>, end: &'a Place, bench: &'a Bench<'a>) -> Option<Self> {
        let probed = Probed::new(with_marked_objects(pairs, 0), probes(pairs, end), bench)?;
        let mut replay = Replay { probed, end, bench, history: History::default() };
        let (mut history, mut block, mut time) = (History::default(), BlockId::ENTRY, 0);
        let function = &pairs.ssa.module.functions[end.function];
        let mut call_start = 0;
        replay.run(|probe, shown, is_own_call| match (probe.role, probe.point) {
            (Role::Step, Point::Start(next)) if is_own_call => {
                time += 1;
                call_start = if next == BlockId::ENTRY { time } else { call_start };
                history.entries.insert(next, time);
                history.edges.insert((std::mem::replace(&mut block, next), next), time);
            }
            (Role::Step, Point::After(id)) if is_own_call => {
                history.results.insert(id, shown[shown.len() - 1]);
                if let InstKind::Load { .. } = function.insts[id].kind {
                    history.addresses.insert(id, shown[0]);
                }
            }
            _ => {}
        })?;
        history.edges.retain(|_, time| *time > call_start);
        replay.history = history;
        Some(replay)
    }

    /// What has last written the memory that `load`, of so many bytes, has last read.
    pub fn last_writer(&self, load: InstId, bytes: u64) -> Option<Writer> {
        let address = *self.history.addresses.get(&load)?;
        let start_of = |pointer: &Seen| Some(pointer.bits.wrapping_sub(pointer.target?.1 as u64));
        let (mut latest, mut read, mut calls_alone, mut within) = (None, None, 0, None);
        self.run(|&Probe { function, point, role }, shown, is_own_call| {
            let (Point::Before(inst) | Point::After(inst)) = point else { return };
            let writes = match role {
                Role::Store(size) => {
                    shown[1].bits < address.bits + bytes
                        && address.bits < shown[1].bits.saturating_add(size)
                }
                Role::Library => {
                    shown.iter().filter_map(start_of).any(|it| Some(it) == start_of(&address))
                }
                _ => false,
            };
            match role {
                _ if writes => latest = Some(Writer { function, inst, within }),
                Role::Step if inst == load && is_own_call => read = latest,
                Role::Leave => {
                    (calls_alone, within) = (calls_alone + 1, within.or(Some((function, inst))))
                }
                Role::Rejoin => {
                    (calls_alone, within) = (calls_alone - 1, within.filter(|_| calls_alone > 1))
                }
                _ => {}
            }
        })?;
        read
    }

    fn run(&self, mut visit: impl FnMut(&Probe<Role>, &[Seen], bool)) -> Option<()> {
        self.probed.with_run(self.bench, |run| {
            loop {
                let number = run.advance().ok()?;
                let probe = &run.probes[number];
                if matches!(probe.role, Role::End) && run.hits[number] == self.end.visits {
                    return Some(());
                }
                visit(probe, &run.shown, run.watch.depth() == self.end.depth);
            }
        })
    }
}

fn probes(pairs: &Pairs<'_>, end: &Place) -> Vec<Probe<Role>> {
    let (module, mut probes) = (&pairs.ssa.module, Vec::new());
    for (function, body) in &module.functions {
        let mut add = |point, role| probes.push(Probe { function, point, role });
        let is_alone = pairs.functions.get(&function).map(|pair| calls_without_match(pair, 0));
        for (id, inst) in body.all_insts() {
            let callee = inst.kind.callee().map(|callee| &module.functions[callee]);
            if let InstKind::Store { value, .. } = inst.kind {
                add(
                    Point::Before(id),
                    Role::Store(module.types.access_size(module.type_of(body, value))),
                );
            } else if let Some(callee) = callee.filter(|it| it.is_declaration()) {
                let writes = Effects::WRITES | Effects::WRITES_FIRST;
                if library_function(&callee.name).is_none_or(|it| it.effects.intersects(writes)) {
                    add(Point::Before(id), Role::Library);
                }
            } else if is_alone.as_ref().is_some_and(|is_alone| is_alone[id]) {
                add(Point::Before(id), Role::Leave);
                add(Point::After(id), Role::Rejoin);
            }
            if function == end.function && inst.ty != Type::VOID {
                add(Point::After(id), Role::Step);
            }
        }
        if function == end.function {
            body.blocks.keys().for_each(|block| add(Point::Start(block), Role::Step));
            add(end.point, Role::End);
        }
    }
    probes
}
