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
use super::uses::Uses;
use crate::ir::{CastOp, FuncId, Function, InstId, InstKind, Module, Type, Value};
use crate::opt::support::alias::{Aliases, variable_type};
use crate::opt::support::evolution::polynomial::Atom;
use crate::opt::support::evolution::symbolic::{Count, Evolution, MAX_TRIPS};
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
        for (index, (id, kind)) in nest.insts(function, &loops[0]).enumerate() {
            let span = function.insts[id].span;
            let is_wide = |ty| {
                !matches!(ty, Type::VOID | Type::I1 | Type::I32 | Type::FLOAT)
                    && !module.types.is_pointer(ty)
            };
            let mut is_unsupported = is_wide(function.insts[id].ty);
            kind.for_each_operand(|value| {
                is_unsupported |= is_wide(module.type_of(function, value))
            });
            match kind {
                _ if index == MAX_INSTS => return Err(Obstacle::TooLarge),
                InstKind::Call { .. } => return Err(Obstacle::Call(span)),
                _ if is_unsupported || !has_vector_form(module, function, id) => {
                    return Err(Obstacle::Unsupported(span));
                }
                _ => {}
            }
        }
        Body::new(function, nest, loops)
    }

    pub fn plan(&self, body: &Body<'_>) -> Result<Plan, Obstacle> {
        let Planner { module, function, .. } = *self;
        let it = body.shared_loop();
        let phis = function.phis(it.header);
        if phis.len() > MAX_CARRIED {
            return Err(Obstacle::TooLarge);
        }
        if let Some(&phi) =
            phis.iter().find(|&&phi| ![Type::I32, Type::FLOAT].contains(&function.insts[phi].ty))
        {
            return Err(Obstacle::Carried(function.insts[phi].span));
        }
        let evolution = &mut Evolution::new(function, body.nest, it);
        let carried = carried::classify(evolution, body)?;
        let count = evolution.count(it);
        let regions_of = |pointer| self.facts.aliases.regions(self.id, function, pointer);
        let accesses = accesses(evolution, body, module, regions_of)?;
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

        let exits = early_exits(function, body, count.is_some());
        let has_early_exits = !exits.is_empty();
        let length =
            |load: &Access| self.length(load.sum.root).and_then(|len| i32::try_from(len).ok());
        let is_overtaken = |load: usize| {
            let mut stores = accesses[..load].iter().filter(|it| it.touch.is_store);
            stores.any(|store| may_share_an_array(function, store, &accesses[load]))
        };
        let look_ahead = LookAhead::new(
            function,
            body,
            exits,
            limits.conflict.as_ref(),
            &accesses,
            length,
            is_overtaken,
        )?;
        let checks = prover.checks;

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

    /// In scalars, if `root` is a variable.
    fn length(&self, root: Value) -> Option<u64> {
        variable_type(self.module, self.function, root).map(|ty| self.module.types.size(ty) / 4)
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
            let length = self.length(Value::Inst(alloca)).filter(|&len| len <= MAX_PRIVATE);
            let element = variable_type(self.module, self.function, Value::Inst(alloca))
                .map(|ty| self.module.types.innermost(ty));
            self.uses.is_confined(nest, it, alloca)
                && own.iter().all(|access| Some(access.ty) == element)
                && length.is_some_and(|len| is_private(evolution, body, &own, len as i32))
        });
        arrays
    }
}

/// A lane of a mask is no number, and a lane has no use for the bits of a pointer.
fn has_vector_form(module: &Module, function: &Function, id: InstId) -> bool {
    let (ty, is_bit) = (function.insts[id].ty, |value| module.type_of(function, value) == Type::I1);
    match function.insts[id].kind {
        InstKind::Binary { op, .. } => ty != Type::I1 || op.is_bitwise(),
        InstKind::Compare { predicate, lhs, .. } => !is_bit(lhs) || !predicate.is_signed(),
        InstKind::Cast { op: CastOp::SIToFP | CastOp::FPToSI, value } => {
            ty != Type::I1 && !is_bit(value)
        }
        InstKind::Cast { op, .. } => {
            ty.is_number() && !matches!(op, CastOp::PtrToInt | CastOp::FPToUI)
        }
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
