//! Works out whether a loop can be shared, and all that it takes. Nothing is changed yet.

use super::accesses::{Access, accesses};
use super::body::{Body, Position};
use super::carried::{self, Carried};
use super::checks::{Checks, Prover};
use super::decision::Obstacle;
use super::dependence::{self, Limits, may_share_an_array};
use super::divergence::Divergence;
use super::look_ahead::LookAhead;
use super::private::{MAX_PRIVATE, is_private};
use super::relayed::Relayed;
use super::uses::Uses;
use super::{reorder, steady};
use crate::ir::{BlockId, CastOp, FuncId, Function, Inst, InstId, InstKind, Module, Type, Value};
use crate::opt::support::alias::{Aliases, variable_type};
use crate::opt::support::evolution::polynomial::Atom;
use crate::opt::support::evolution::symbolic::{Count, Evolution, MAX_TRIPS};
use crate::opt::support::evolution::wide::WideTest;
use crate::opt::support::nest::{Loop, Nest};
use crate::support::id::SecondaryMap;

/// Several steps take more than linear time in these.
const MAX_BLOCKS: usize = 600;
const MAX_INSTS: usize = 4000;
const MAX_CARRIED: usize = 32;

pub(super) struct ModuleFacts {
    aliases: Aliases,
    is_recursive: SecondaryMap<FuncId, bool>,
}

impl ModuleFacts {
    pub fn new(module: &Module) -> ModuleFacts {
        ModuleFacts {
            aliases: Aliases::compute(module),
            is_recursive: module.call_graph().recursive(),
        }
    }
}

/// What all loops of a function are planned with.
pub(super) struct Planner<'a> {
    module: &'a Module,
    facts: &'a ModuleFacts,
    id: FuncId,
    pub function: &'a Function,
    uses: Uses,
}

pub(super) struct Plan {
    /// `None` if only its exits end the loop.
    pub count: Option<Count>,
    pub steady: Vec<InstId>,
    pub carried: Carried,
    pub accesses: Vec<Access>,
    /// The allocas of which each lane gets a copy.
    pub private: Vec<InstId>,
    pub checks: Checks,
    pub limits: Limits,
    pub look_ahead: Option<LookAhead>,
    pub divergence: Divergence,
    /// The values of the loop that are used after it.
    pub results: Vec<InstId>,
    /// Whether the original loop does the last trip, and so gives those values.
    pub leaves_last_trip: bool,
}

impl Plan {
    /// Whether the rounds may end before all their trips are done.
    pub fn may_stop_early(&self) -> bool {
        self.look_ahead.is_some() || !self.checks.guards.is_empty()
    }

    /// Whether the original loop can never run again.
    pub fn replaces_the_loop(&self) -> bool {
        let is_fixed = |count: &Count| count.last_trip().is_some() && !count.may_wrap;
        self.count.as_ref().is_some_and(is_fixed)
            && self.checks.len() == 0
            && self.look_ahead.is_none()
            && !self.leaves_last_trip
    }
}

impl<'a> Planner<'a> {
    pub fn new(
        module: &'a Module,
        facts: &'a ModuleFacts,
        id: FuncId,
        function: &'a Function,
        nest: &Nest,
    ) -> Self {
        Planner { module, facts, id, function, uses: Uses::new(function, nest) }
    }

    /// `loops` are a loop and those inside it. What is refused here is so in the loops around it too.
    pub fn body<'n>(&self, nest: &'n Nest, loops: &'n [Loop]) -> Result<Body<'n>, Obstacle> {
        let Planner { module, function, .. } = *self;
        if nest.blocks(&loops[0]).len() > MAX_BLOCKS {
            return Err(Obstacle::TooLarge);
        }
        let is_pointer = |value| module.types.is_pointer(module.type_of(function, value));
        let (mut loads_pointers, mut compared_pointer) = (false, None);
        for (index, (id, kind)) in nest.insts(function, &loops[0]).enumerate() {
            let Inst { ty, span, .. } = function.insts[id];
            let mut fits = fits_a_lane(module, ty) && has_vector_form(module, function, id);
            kind.for_each_operand(|value| {
                fits &= fits_a_lane(module, module.type_of(function, value))
            });
            match *kind {
                _ if index == MAX_INSTS => return Err(Obstacle::TooLarge),
                InstKind::Call { .. } if !self.only_computes(kind) => {
                    return Err(Obstacle::Call(span));
                }
                _ if !fits => return Err(Obstacle::Unsupported(span)),
                // A lane has only the low word of a pointer, which is enough to follow it.
                InstKind::Store { value, .. } if is_pointer(value) => {
                    return Err(Obstacle::Unsupported(span));
                }
                InstKind::Compare { lhs, .. } if is_pointer(lhs) => compared_pointer = Some(span),
                InstKind::Load { .. } => loads_pointers |= module.types.is_pointer(ty),
                _ => {}
            }
        }
        if let Some(span) = compared_pointer.filter(|_| loads_pointers) {
            return Err(Obstacle::Unsupported(span));
        }
        Body::new(function, nest, loops)
    }

    fn only_computes(&self, call: &InstKind) -> bool {
        call.callee().is_some_and(|callee| self.module.functions[callee].is_pure_math())
            && self.facts.aliases.effects(self.id, self.function, call).is_silent()
    }

    fn accesses(
        &self,
        evolution: &mut Evolution<'_>,
        body: &Body<'_>,
    ) -> Result<Vec<Access>, Obstacle> {
        accesses(evolution, body, self.module, |pointer| {
            self.facts.aliases.regions(self.id, self.function, pointer)
        })
    }

    /// See [`reorder`].
    pub fn new_orders(&self, body: &Body<'_>) -> Vec<(BlockId, Vec<InstId>)> {
        let evolution = &mut Evolution::new(self.function, body.nest, body.shared_loop());
        reorder::new_orders(
            self.function,
            body,
            &self.accesses(evolution, body).unwrap_or_default(),
        )
    }

    pub fn plan(&self, body: &Body<'_>) -> Result<Plan, Obstacle> {
        let Planner { module, function, .. } = *self;
        let it = body.shared_loop();
        let phis = function.phis(it.header);
        let is_odd = |&&phi: &&InstId| {
            !function.insts[phi].ty.is_number() || function.insts[phi].ty == Type::I1
        };
        if phis.len() > MAX_CARRIED {
            return Err(Obstacle::TooLarge);
        } else if WideTest::of(&module.types, function, body.nest, it).is_some() {
            return Err(Obstacle::WideCounter);
        } else if let Some(&phi) = phis.iter().find(is_odd) {
            return Err(Obstacle::Carried(function.insts[phi].span));
        }
        let (evolution, steady) =
            (&mut Evolution::new(function, body.nest, it), steady::find(function, body));
        evolution.steady.extend(&steady);
        let count = evolution.count(it);
        let exits = early_exits(function, body, count.is_some());
        let has_early_exits = !exits.is_empty();
        let mut accesses = self.accesses(evolution, body)?;
        let can_relay = |it: &Relayed| {
            let mut loads =
                (0..accesses.len()).filter(|&index| it.slice.insts.contains(&accesses[index].inst));
            !has_early_exits && !loads.any(|load| is_overtaken(function, &accesses, load))
        };
        let carried = carried::classify(evolution, body, can_relay)?;
        carried.in_order.iter().try_for_each(|it| it.check_stores(function, &accesses))?;
        carried.relayed.iter().for_each(|it| _ = it.mark_packing(evolution, body, &mut accesses));
        let private = self.private_arrays(evolution, body, &accesses);
        let is_private =
            |access: &Access| access.sum.root.inst().is_some_and(|id| private.contains(&id));

        let last_trip = match &count {
            None => (MAX_TRIPS - 1).into(),
            Some(count) if count.stride == 1 => count.distance.clone(),
            Some(count) => count.last_trip().map_or(Atom::LastTrip.into(), Into::into),
        };
        let mut prover = Prover { evolution, body, last_trip, checks: Checks::default() };
        let common: Vec<&Access> = accesses.iter().filter(|it| !is_private(it)).collect();
        let limits = dependence::test(&mut prover, &common)?;

        let checks = prover.checks;
        let length = |load: &Access| self.length(load).and_then(|len| i32::try_from(len).ok());
        let must_wait = |load| {
            is_overtaken(function, &accesses, load) || checks.is_guarded(accesses[load].inst)
        };
        let conflict = limits.conflict.as_ref();
        let look_ahead =
            LookAhead::new(function, body, exits, conflict, &accesses, length, must_wait)?;
        let runs_too_early = |it: &&Relayed| {
            look_ahead.is_some() || it.slice.insts.iter().any(|&id| checks.is_guarded(id))
        };
        if let Some(relayed) = carried.relayed.iter().find(runs_too_early) {
            return Err(Obstacle::Carried(function.insts[relayed.phi].span));
        }
        let sources = accesses.iter().filter(|it| is_private(it)).map(|it| it.inst);
        let divergence = Divergence::new(function, body, sources);
        let insts = body.insts(function).map(|(_, id, _)| id);
        let results: Vec<InstId> =
            insts.filter(|&id| self.uses.is_used_after(body.nest, it, id)).collect();
        let is_carried = |&id: &InstId| {
            phis.iter().any(|&phi| body.start_and_next(function, phi).1 == Value::Inst(id))
        };
        let leaves_last_trip =
            has_early_exits || count.is_none() || !results.iter().all(is_carried);
        Ok(Plan {
            count,
            steady,
            carried,
            accesses,
            private,
            checks,
            limits,
            look_ahead,
            divergence,
            results,
            leaves_last_trip,
        })
    }

    /// Of its array, in values of its type, if that is a variable.
    fn length(&self, access: &Access) -> Option<u64> {
        let size = |ty| self.module.types.size(ty);
        variable_type(self.module, self.function, access.sum.root)
            .map(|ty| size(ty) / size(access.ty))
    }

    fn private_arrays(
        &self,
        evolution: &mut Evolution<'_>,
        body: &Body<'_>,
        accesses: &[Access],
    ) -> Vec<InstId> {
        let (nest, it) = (body.nest, body.shared_loop());
        // The copies would cost a recursion much of its depth.
        let is_recursive = self.facts.is_recursive[self.id];
        let stores = accesses.iter().filter(|it| it.touch.is_store && !is_recursive);
        let mut arrays: Vec<InstId> = stores.filter_map(|store| store.sum.root.inst()).collect();
        arrays.sort_unstable();
        arrays.dedup();
        arrays.retain(|&alloca| {
            let own: Vec<&Access> =
                accesses.iter().filter(|it| it.sum.root == Value::Inst(alloca)).collect();
            let length = self.length(own[0]).filter(|&len| len <= MAX_PRIVATE);
            let element = variable_type(self.module, self.function, Value::Inst(alloca))
                .map(|ty| self.module.types.innermost(ty));
            self.uses.is_confined(nest, it, alloca)
                && own.iter().all(|access| Some(access.ty) == element)
                && length.is_some_and(|len| is_private(evolution, body, &own, len as i32))
        });
        arrays
    }
}

fn fits_a_lane(module: &Module, ty: Type) -> bool {
    ty == Type::VOID
        || module.types.is_pointer(ty)
        || ty.is_number() && matches!(ty.width(), 1 | 8 | 16 | 32 | 64)
}

/// Whether a store before that load in the trip may change what it reads.
fn is_overtaken(function: &Function, accesses: &[Access], load: usize) -> bool {
    let mut stores = accesses[..load].iter().filter(|it| it.touch.is_store);
    stores.any(|store| may_share_an_array(function, store, &accesses[load]))
}

/// A lane of a mask is no number, and a lane has no use for the bits of a pointer.
fn has_vector_form(module: &Module, function: &Function, id: InstId) -> bool {
    let (ty, is_bit) = (function.insts[id].ty, |value| module.type_of(function, value) == Type::I1);
    match function.insts[id].kind {
        InstKind::Binary { op, .. } => ty != Type::I1 || op.is_bitwise(),
        InstKind::Compare { predicate, lhs, .. } => !is_bit(lhs) || !predicate.is_signed(),
        InstKind::Cast { op: CastOp::SIToFP | CastOp::FPToSI | CastOp::FPToUI, value } => {
            ty != Type::I1 && !is_bit(value)
        }
        InstKind::Cast { op, .. } => !matches!(op, CastOp::PtrToInt | CastOp::IntToPtr),
        ref kind => !matches!(kind, InstKind::TrailingZeros(_)),
    }
}

/// The blocks that leave the loop, less the one that tests its counter.
fn early_exits(function: &Function, body: &Body<'_>, is_counted: bool) -> Vec<Position> {
    let it = body.shared_loop();
    let sources = body.nest.exits(function, it).into_iter().map(|(from, _)| from);
    sources
        .filter(|&from| !is_counted || Some(from) != it.latch)
        .map(|from| body.position(from))
        .collect()
}
