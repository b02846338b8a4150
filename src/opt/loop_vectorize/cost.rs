//! The cost model: about how many instructions a loop takes, on one lane and shared.
//!
//! A branch is taken half of the time, but a wave goes both ways if its lanes disagree. An access
//! costs more the more cache lines its lanes touch, which favours the loop that walks along a row.

use rustc_hash::FxHashMap;

use super::accesses::Access;
use super::body::{Body, Position, TOP};
use super::decision::Obstacle;
use super::plan::Plan;
use crate::ir::{BlockId, Function, InstKind, LANES};
use crate::opt::support::cost;
use crate::opt::support::evolution::polynomial::Atom;
use crate::opt::support::evolution::symbolic::{Count, Evolution};

/// Guesses for a loop whose bound is not a constant, and for one that may end at any time.
const COUNTED_TRIPS: f32 = 64.0;
const UNCOUNTED_TRIPS: f32 = 16.0;
/// For one whose bounds come from an array, as the rows of a sparse matrix do.
const IRREGULAR_TRIPS: f32 = 8.0;
/// How much longer the slowest lane takes than the average one.
const UNEVENNESS: f32 = 1.5;

const ENTRY: f32 = 12.0;
const CHECK: f32 = 3.0;
const REDUCTION: f32 = 10.0;
const ROUND: f32 = 6.0;
const LOOK_AHEAD: f32 = 20.0;
/// For each lane of what is done in order: the loop, and reading a value or two.
const LANE: f32 = 4.0;
/// For a store there: its address must move into a VGPR, and no other store can share it.
const LANE_ADDRESS: f32 = 3.0;
const RELAY: f32 = 12.0;
const GUARD: f32 = 5.0;
const MASK: f32 = 2.0;
const CACHE_LINE: f32 = 1.0 / 8.0;
/// Sharing must save at least this part.
const MARGIN: f32 = 0.25;

/// By header: what one run of a loop costs, if the best is made of it and of the loops inside it.
pub(super) type BestCosts = FxHashMap<BlockId, f32>;

pub(super) struct Estimate<'a> {
    function: &'a Function,
    body: &'a Body<'a>,
    /// By header.
    guesses: Vec<Guess>,
    /// Of a trip, if this loop is not shared.
    trip_cost: f32,
}

/// How many trips a loop makes.
#[derive(Clone, Copy)]
struct Guess {
    trips: f32,
    /// A long run, by which sharing is judged. The short ones stay on one lane anyway.
    long: f32,
}

/// A plan that pays.
pub(super) struct Gain {
    pub cost: f32,
    /// With fewer trips it does not.
    pub min_trips: u32,
}

impl<'a> Estimate<'a> {
    pub fn new(function: &'a Function, body: &'a Body<'a>, best: &BestCosts) -> Estimate<'a> {
        let mut evolution = Evolution::new(function, body.nest, body.shared_loop());
        let guesses: Vec<_> =
            (0..body.nodes.len()).map(|node| guess_trips(&mut evolution, body, node)).collect();
        let shares = shares(body, |_| false);
        let cost_of = |(position, block): (Position, BlockId)| match body
            .inner_loops(position)
            .last()
        {
            None => {
                function.insts_of(block).map(|(_, inst)| cost(&inst.kind) as f32).sum::<f32>()
                    * shares[position]
            }
            Some(inner) if inner == position => best.get(&block).unwrap_or(&0.0) * shares[position],
            Some(_) => 0.0,
        };
        Estimate { function, body, guesses, trip_cost: body.blocks().map(cost_of).sum() }
    }

    pub fn unshared(&self) -> f32 {
        self.guesses[TOP].trips * self.trip_cost
    }

    pub fn shared(&self, plan: &Plan) -> Result<Gain, Obstacle> {
        let (entry, round) = (self.entry(plan), self.round(plan));
        let cost = |trips: f32| entry + (trips / plan.limits.width as f32).ceil() * round;
        let Guess { trips, long } = self.guesses[TOP];
        let min_trips = (cost(1.0) / (self.trip_cost * (1.0 - MARGIN))).ceil().max(2.0) as u32;
        let known =
            plan.count.as_ref().and_then(|count| count.last_trip()).map(|last| last as u32 + 1);
        if cost(long) < long * self.trip_cost * (1.0 - MARGIN)
            && known.is_none_or(|trips| trips > min_trips)
        {
            return Ok(Gain { cost: cost(trips).min(self.unshared()), min_trips });
        }
        Err(match (&plan.carried.in_order, known.filter(|&trips| trips < LANES)) {
            (Some(in_order), _) => in_order.reason.clone(),
            (None, Some(trips)) => Obstacle::Short(trips),
            (None, None) => Obstacle::Unprofitable,
        })
    }

    fn entry(&self, plan: &Plan) -> f32 {
        let last_trip = if plan.leaves_last_trip { self.trip_cost } else { 0.0 };
        ENTRY
            + CHECK * plan.checks.len() as f32
            + REDUCTION * plan.carried.reductions.len() as f32
            + last_trip
    }

    fn round(&self, plan: &Plan) -> f32 {
        let (body, divergence) = (self.body, &plan.divergence);
        let shares = shares(body, |node| divergence.nodes[node].diverges);
        let trips = |header: Position| {
            self.guesses[header].trips
                * if divergence.is_uneven(body, header) { UNEVENNESS } else { 1.0 }
        };
        let runs =
            |node: Position| shares[node] * body.inner_loops(node).map(trips).product::<f32>();

        let computing = body.insts(self.function).map(|(node, id, kind)| {
            let mut slices = plan
                .carried
                .relayed
                .iter()
                .map(|it| &it.slice)
                .chain(plan.look_ahead.as_ref().map(|it| &it.slice));
            let is_ahead = slices.any(|slice| slice.insts.contains(&id));
            let masking = match kind {
                InstKind::Phi(_) => f32::from(divergence.nodes[node].is_join),
                InstKind::Call { .. } if divergence.varies(id) => {
                    (LANE + cost(kind) as f32) * LANES as f32
                }
                InstKind::Load { .. } => {
                    GUARD * plan.checks.guards.iter().filter(|it| it.0 == id).count() as f32
                }
                InstKind::Branch { .. } if divergence.nodes[node].diverges => MASK,
                _ => 0.0,
            };
            runs(node) * (cost(kind) as f32 * if is_ahead { 2.0 } else { 1.0 } + masking)
        });
        let varying = plan.accesses.iter().filter(|access| divergence.varies(access.inst));
        let memory = varying.map(|access| runs(access.node) * (1.0 + CACHE_LINE * lines(access)));
        let limiting = RELAY * plan.carried.relayed.len() as f32
            + MASK * plan.limits.crossings.len() as f32
            + plan.look_ahead.as_ref().map_or(0.0, |_| LOOK_AHEAD);
        let each_lane = plan.carried.in_order.iter().map(|it| {
            let step = |id| {
                let kind = &self.function.insts[id].kind;
                cost(kind) as f32 + kind.address().map_or(0.0, |_| LANE_ADDRESS)
            };
            let further_inputs = it.inputs(self.function, body).len().saturating_sub(2);
            LANE + further_inputs as f32
                + it.steps(self.function, body).into_iter().map(step).sum::<f32>()
        });
        ROUND
            + each_lane.sum::<f32>() * plan.limits.width as f32
            + limiting
            + computing.chain(memory).sum::<f32>()
    }
}

fn guess_trips(evolution: &mut Evolution<'_>, body: &Body<'_>, header: Position) -> Guess {
    let function = evolution.function;
    let Some(it) = body.nodes[header].heads else { return Guess { trips: 1.0, long: 1.0 } };
    let count = evolution.count(it);
    let known = count.as_ref().and_then(Count::last_trip).map(|last| last as f32 + 1.0);
    let long = known.unwrap_or(COUNTED_TRIPS);
    let is_element = |value| matches!(function.definition(value), Some(InstKind::Load { address }) if !address.is_constant());
    let trips = match count.filter(|_| body.nest.exits(function, it).len() == 1) {
        None => long.min(UNCOUNTED_TRIPS),
        Some(count) if count.distance.atoms().filter_map(Atom::value).any(is_element) => {
            IRREGULAR_TRIPS
        }
        Some(_) => long,
    };
    Guess { trips, long }
}

/// How likely each node is to run, each time that its innermost loop does.
fn shares(body: &Body<'_>, goes_both_ways: impl Fn(Position) -> bool) -> Vec<f32> {
    let mut shares = vec![0.0_f32; body.nodes.len()];
    shares[TOP] = 1.0;
    for (position, node) in body.nodes.iter().enumerate() {
        shares[position] = shares[position].min(shares[node.parent]);
        let mut pass_on = |ways: &[Position], chooser: Position| {
            let parts = if goes_both_ways(chooser) { 1 } else { ways.len() };
            ways.iter().for_each(|&way| shares[way] += shares[position] / parts as f32);
        };
        let inside =
            node.successors.iter().copied().filter(|&next| body.is_below(node.header, next));
        pass_on(&inside.collect::<Vec<_>>(), position);
        if node.heads.is_some() {
            pass_on(&body.exits(position), node.last);
        }
    }
    shares
}

/// A line holds a word for each lane.
fn lines(access: &Access) -> f32 {
    let stride = access.affine.as_ref().and_then(|affine| affine.stride.constant());
    let words = |stride: i32| stride.unsigned_abs().saturating_mul(access.cell.width()) / 32;
    stride.map_or(LANES, |stride| words(stride).clamp(1, LANES)) as f32
}
