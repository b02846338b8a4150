//! Runs the two programs in turn, each to its next *meeting*: a block, instruction, call or return
//! that the other has too. They part where they come to different meetings, or bring different
//! values to the same one. Nothing is kept of the past, so this takes linear time and no memory.
//!
//! If a pass has rearranged so much that the meetings come in another order, that proves nothing.
//! The programs then run again, and meet only at input and output, whose order no pass may change.

use rustc_hash::FxHashMap;

use super::pairing::{Pair, Pairs, plain_type};
use super::probes::{Bench, Point, Probe, Probed, Watched, agree, shown_at, with_marked_objects};
use crate::exec::{Seen, Stop};
use crate::ir::{CastOp, FuncId, FunctionPrinter, InstId, InstKind, Type};
use crate::runtime::{Effects, library_function};
use crate::support::id::SecondaryMap;

#[derive(Clone, Copy, PartialEq)]
enum Role<'a> {
    /// With the point before the pass.
    Meet(FuncId, Point),
    Call(&'a str),
    Return(&'a str),
    Io(&'a str),
    /// Around a call that the other program lacks, or has inlined. Only `Io` counts within it.
    Leave,
    Rejoin,
    /// A branch, or an instruction that may fault, without a partner.
    Note,
}

/// Where one of the programs stands.
#[derive(Clone)]
pub(super) struct Place {
    pub function: FuncId,
    pub point: Point,
    pub shown: Vec<Seen>,
    /// How often it has been there, and how many calls are in progress.
    pub visits: u64,
    pub depth: usize,
}

pub(super) enum Parting {
    /// The values of this index differ.
    Value {
        right: Place,
        found: Place,
        index: usize,
    },
    /// The branch has gone to `right`, but after the pass to its other target.
    Branch {
        branch: Place,
        right: Point,
        found: Point,
    },
    /// A call for input or output is not made. It may be within a call that has gone.
    MissingCall {
        right: Place,
        within: Option<(FuncId, InstId)>,
    },
    ExtraCall {
        found: Place,
    },
    /// After the pass, the program faults.
    Fault {
        found: Place,
    },
}

pub(super) fn first_parting(pairs: &Pairs<'_>, bench: &Bench<'_>) -> Option<Parting> {
    [false, true].into_iter().find_map(|only_io| {
        let probed = |side| {
            Probed::new(with_marked_objects(pairs, side), probes(pairs, side, only_io), bench)
        };
        let (before, after) = (probed(0)?, probed(1)?);
        before.with_run(bench, |before| {
            after.with_run(bench, |after| {
                compare(pairs, &mut Runner::new(before), &mut Runner::new(after), only_io)
            })
        })
    })
}

fn compare<'a>(
    pairs: &Pairs<'_>,
    before: &mut Runner<'_, '_, 'a>,
    after: &mut Runner<'_, '_, 'a>,
    only_io: bool,
) -> Option<Parting> {
    // For each probe, the index and the type of each value that must agree.
    let is_strict = FxHashMap::from_iter(
        pairs.functions.iter().map(|(id, pair)| (id, pair.has_only_promoted())),
    );
    let compared = Vec::from_iter(
        before
            .run
            .probes
            .iter()
            .map(|probe| compared(pairs, probe, is_strict.get(&probe.function) == Some(&true))),
    );
    loop {
        let (right, found) = (before.next_meeting(), after.next_meeting());
        match (right, found) {
            (Ok((number, role)), Ok((_, same))) if role == same => {
                let differs = |&&(index, ty): &&(usize, Type)| {
                    let shown = [&before.run.shown, &after.run.shown];
                    // What an instruction computes is the last, however many operands it has.
                    let is_result = matches!(role, Role::Meet(_, Point::After(_)))
                        && index + 1 == shown[0].len();
                    let found = if is_result { shown[1].last() } else { shown[1].get(index) };
                    found.is_some_and(|&found| !agree(ty, shown[0][index], found))
                };
                if let Some(&(index, _)) = compared[number].iter().find(differs) {
                    let (right, found) = (before.place(0)?, after.place(0)?);
                    // Addresses differ anyway, and so does all that is computed from them.
                    let cast = match right.point {
                        Point::After(id) => {
                            &pairs.ssa.module.functions[right.function].insts[id].kind
                        }
                        _ => &InstKind::Unreachable,
                    };
                    let is_address = matches!(cast, InstKind::Cast { op: CastOp::PtrToInt, .. });
                    return (!is_address).then_some(Parting::Value { right, found, index });
                }
            }
            (Err(Stop::Fault | Stop::Limit), _) | (Err(_), Err(Stop::Exit)) => return None,
            (_, Err(Stop::Fault)) if !only_io => {
                return Some(Parting::Fault { found: after.place(0)? });
            }
            (Ok((_, Role::Meet(function, right))), Ok((_, Role::Meet(same, found))))
                if function == same
                    && let Some(branch) = before.place(1).filter(|it| it.function == function)
                    && let Point::Before(id) = branch.point
                    && let InstKind::Branch { if_true, if_false, .. } =
                        pairs.ssa.module.functions[function].insts[id].kind
                    && [[right, found], [found, right]]
                        .contains(&[if_true, if_false].map(Point::Start)) =>
            {
                return Some(Parting::Branch { branch, right, found });
            }
            (Ok((_, Role::Io(_))), Ok(_) | Err(Stop::Exit))
                if only_io || before.is_alone(pairs) =>
            {
                return Some(Parting::MissingCall {
                    right: before.place(0)?,
                    within: before.left_at,
                });
            }
            (_, Ok((_, Role::Io(_)))) if only_io => {
                return Some(Parting::ExtraCall { found: after.place(0)? });
            }
            _ => return None,
        }
    }
}

struct Runner<'r, 'w, 'a> {
    run: &'r mut Watched<'w, Role<'a>>,
    /// The last probe, and the one before it.
    recent: [Option<usize>; 2],
    /// How many calls without a partner are in progress, and the outermost.
    calls_alone: usize,
    left_at: Option<(FuncId, InstId)>,
}

impl<'r, 'w, 'a> Runner<'r, 'w, 'a> {
    fn new(run: &'r mut Watched<'w, Role<'a>>) -> Self {
        Runner { run, recent: [None; 2], calls_alone: 0, left_at: None }
    }

    fn next_meeting(&mut self) -> Result<(usize, Role<'a>), Stop> {
        loop {
            let number = self.run.advance()?;
            let Probe { function, point, role } = self.run.probes[number];
            self.recent = [Some(number), self.recent[0]];
            match (role, point) {
                (Role::Leave, Point::Before(call)) => {
                    self.calls_alone += 1;
                    self.left_at.get_or_insert((function, call));
                }
                (Role::Rejoin, _) => {
                    self.calls_alone -= 1;
                    self.left_at.take_if(|_| self.calls_alone == 0);
                }
                (Role::Note, _) => {}
                (Role::Io(_), _) => return Ok((number, role)),
                _ if self.calls_alone == 0 => return Ok((number, role)),
                _ => {}
            }
        }
    }

    /// `age` is 0 for the last probe, and 1 for the one before it, whose values are gone.
    fn place(&self, age: usize) -> Option<Place> {
        let number = self.recent[age]?;
        let Probe { function, point, .. } = self.run.probes[number];
        let shown = if age == 0 { self.run.shown.clone() } else { Vec::new() };
        Some(Place {
            function,
            point,
            shown,
            visits: self.run.hits[number],
            depth: self.run.watch.depth(),
        })
    }

    /// Whether the program before the pass stands at a call that has no partner, or is within one.
    fn is_alone(&self, pairs: &Pairs<'_>) -> bool {
        let lacks_partner = |place: Place| match (pairs.functions.get(&place.function), place.point)
        {
            (Some(pair), Point::Before(call)) => calls_without_match(pair, 0)[call],
            _ => false,
        };
        self.left_at.is_some() || self.place(0).is_some_and(lacks_partner)
    }
}

/// An optimisation may rightly compute the same result from other operands, but Mem2Reg may not.
fn compared(pairs: &Pairs<'_>, probe: &Probe<Role<'_>>, with_operands: bool) -> Vec<(usize, Type)> {
    let (module, function) = (&pairs.ssa.module, &pairs.ssa.module.functions[probe.function]);
    let shown = shown_at(function, probe.point);
    let first = match probe.point {
        Point::After(_) if !with_operands => shown.len().saturating_sub(1),
        _ => 0,
    };
    let typed =
        |index: usize| Some((index, plain_type(module, module.type_of(function, shown[index]))?));
    (first..shown.len()).filter_map(typed).collect()
}

fn probes<'a>(pairs: &Pairs<'a>, side: usize, only_io: bool) -> Vec<Probe<Role<'a>>> {
    let (module, mut probes) = ([&pairs.ssa.module, pairs.after][side], Vec::new());
    for (function, body) in &module.functions {
        for (id, inst) in body.all_insts() {
            let callee = inst.kind.callee().map(|callee| &module.functions[callee]);
            let known =
                callee.filter(|it| it.is_declaration()).and_then(|it| library_function(&it.name));
            if let Some(known) = known.filter(|known| known.effects.contains(Effects::IO)) {
                probes.push(Probe {
                    function,
                    point: Point::Before(id),
                    role: Role::Io(known.name),
                });
            }
        }
    }
    for pair in pairs.functions.values().filter(|_| !only_io) {
        let function = pair.ids[side];
        add_meetings(pair, side, |point, role| probes.push(Probe { function, point, role }));
    }
    probes
}

fn add_meetings<'a>(pair: &Pair<'a>, side: usize, mut add: impl FnMut(Point, Role<'a>)) {
    let FunctionPrinter { module, function } = [pair.before, pair.after][side];
    let is_alone = calls_without_match(pair, side);
    let meeting = |point| Role::Meet(pair.ids[0], point);
    for block in function.blocks.keys() {
        if let Some(old) = [pair.blocks.new[block].and(Some(block)), pair.blocks.old[block]][side] {
            add(Point::Start(block), meeting(Point::Start(old)));
        }
        for (id, inst) in function.insts_of(block) {
            let old = [Some(id), pair.insts.old[id]][side].filter(|&old| pair.is_in_step[old]);
            let is_same = old.is_some_and(|old| {
                pair.insts.new[old].is_some_and(|new| pair.have_same_form(old, new))
            });
            let needs_operands = match inst.kind {
                InstKind::Call { .. } => {
                    let callee = inst.kind.callee().map(|callee| &module.functions[callee]);
                    if is_alone[id] && callee.is_none_or(|it| !it.is_declaration()) {
                        add(Point::Before(id), Role::Leave);
                        add(Point::After(id), Role::Rejoin);
                    } else if callee.is_none_or(|it| !it.is_declaration()) {
                        add(Point::Before(id), Role::Call(callee.map_or("", |it| &it.name)));
                    } else if let Some(old) = old.filter(|_| is_same) {
                        add(Point::Before(id), meeting(Point::Before(old)));
                    }
                    continue;
                }
                InstKind::Return(_) => {
                    add(Point::Before(id), Role::Return(&function.name));
                    continue;
                }
                InstKind::Phi(_) | InstKind::Alloca(..) => continue,
                InstKind::Load { .. } | InstKind::Store { .. } | InstKind::Branch { .. } => true,
                InstKind::Unreachable => true,
                InstKind::Binary { op, .. } => op.is_division(),
                _ => false,
            };
            // A probe must not show the address of a variable that the interpreter keeps in a register.
            let is_left = side == 1
                && inst.kind.address().and_then(|it| it.inst()).is_some_and(|it| pair.is_left[it]);
            match old.filter(|_| is_same) {
                Some(old) if needs_operands => add(Point::Before(id), meeting(Point::Before(old))),
                _ if needs_operands && !is_left => add(Point::Before(id), Role::Note),
                _ => {}
            }
            if let Some(old) = old.filter(|_| inst.ty != Type::VOID) {
                add(Point::After(id), meeting(Point::After(old)));
            }
        }
    }
}

/// The calls without a partner, of functions that the two versions do not call in equally many places.
pub(super) fn calls_without_match(pair: &Pair<'_>, side: usize) -> SecondaryMap<InstId, bool> {
    let calls = |side: usize| {
        let FunctionPrinter { module, function } = [pair.before, pair.after][side];
        function.all_insts().filter_map(move |(id, inst)| {
            let InstKind::Call { ref args, .. } = inst.kind else { return None };
            Some((id, (inst.kind.callee().map(|it| &*module.functions[it].name), args.len())))
        })
    };
    let (mut surplus, mut is_alone) = (FxHashMap::<_, isize>::default(), SecondaryMap::new());
    calls(0).for_each(|(_, callee)| *surplus.entry(callee).or_default() += 1);
    calls(1).for_each(|(_, callee)| *surplus.entry(callee).or_default() -= 1);
    for (id, callee) in calls(side) {
        is_alone[id] =
            surplus[&callee] != 0 && [&pair.insts.new, &pair.insts.old][side][id].is_none();
    }
    is_alone
}
