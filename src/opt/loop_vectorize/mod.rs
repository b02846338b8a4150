//! The vectoriser: shares a loop's trips among the 32 lanes of the wave.
//!
//! ```text
//!                                         i = <0, 1, ..., 31>;
//! do                                      do {
//!   if (a[i] > 0)                   =>      mask = i < n;   x = gather(a + i, mask);
//!     b[i] = a[i];                          scatter(x, b + i, mask & x > 0);
//! while (++i < n);                        } while (any((i += 32) < n));
//! ```
//!
//! A *trip* is one iteration, and up to 32 neighbouring trips make a *round*. `docs/lanes.md` has
//! an example of each idea. Each lane runs one whole trip, with its branches and inner loops, so an
//! outer loop is shared just as an innermost one is (Karrenberg and Hack, "Whole-Function
//! Vectorization", 2011). The results stay the same to the bit.
//!
//! | Question                                      | Module                               |
//! |-----------------------------------------------|--------------------------------------|
//! | In which order does the wave run the blocks?  | [`body`]                             |
//! | What does a trip take from the one before?    | [`carried`], [`relayed`], [`in_order`] |
//! | Do trips meet in memory?                      | [`dependence`], [`checks`], [`private`] |
//! | Would it help to load early, or to reorder?   | [`steady`], [`mod@reorder`]          |
//! | May a round have to end early?                | [`look_ahead`], [`mod@warm_up`]          |
//! | What differs between lanes?                   | [`divergence`]                       |
//! | Does it pay, and for which loop of a nest?    | [`cost`]                             |
//!
//! [`plan`] asks these. Then [`rounds`] writes the new loop, and [`linearize`] its body.

mod accesses;
mod body;
mod carried;
mod checks;
mod cost;
pub(crate) mod decision;
mod dependence;
mod describe;
mod divergence;
mod in_order;
mod lanewise;
mod linearize;
mod look_ahead;
mod plan;
mod private;
mod reductions;
mod relayed;
mod reorder;
mod rounds;
mod slice;
mod steady;
mod track;
mod uses;
mod warm_up;

use self::body::{Body, test_span};
use self::cost::{BestCosts, Estimate};
use self::decision::{Decision, Obstacle};
use self::plan::{ModuleFacts, Plan, Planner};
use self::rounds::Bypass;
use crate::ir::{BlockId, Builder, FuncId, Function, InstKind, Module, Type};
use crate::opt::support::demote::{Variables, demote_escaping, with_variables};
use crate::opt::support::evolution::counter::Counter;
use crate::opt::support::nest::{Loop, Nest};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;

/// A loop that it pays to share.
struct Choice<'a> {
    body: Body<'a>,
    plan: Plan,
    min_trips: u32,
}

pub(crate) fn run(module: &mut Module, events: &mut Recorder<Decision>) {
    let facts = ModuleFacts::new(module);
    with_variables(module, |module, id, function| prepare(module, &facts, id, function));
    with_variables(module, |module, id, function| share(module, &facts, id, function, events));
}

/// This comes before all sharing, since it changes the loops' bodies, and where they start.
fn prepare(module: &mut Module, facts: &ModuleFacts, id: FuncId, function: &mut Function) -> bool {
    let Some(nest) = Nest::prepare(function) else { return false };
    let planner = Planner::new(module, facts, id, function, &nest);
    let innermost = nest.loops.iter().filter(|it| it.is_innermost);
    let bodies = innermost.clone().flat_map(|it| planner.body(&nest, std::slice::from_ref(it)));
    let orders = Vec::from_iter(bodies.flat_map(|body| planner.new_orders(&body)));
    let candidates = innermost.filter(|it| {
        nest.exits(function, it).len() > 1 || Counter::of(function, &nest, it).is_none()
    });
    let choices = candidates.flat_map(|it| {
        choose(&planner, &nest, std::slice::from_ref(it), &mut BestCosts::default())
    });
    let choices = choices.filter(|choice| {
        choice.plan.look_ahead.as_ref().is_some_and(|it| !it.slice.exits.is_empty())
    });
    let loops: Vec<_> =
        choices.map(|choice| (choice.body.shared_loop(), choice.min_trips)).collect();
    orders.into_iter().for_each(|(block, insts)| function.blocks[block].insts = insts);
    if !loops.is_empty() {
        warm_up::peel(module, function, &nest, &loops);
    }
    !loops.is_empty()
}

fn share(
    module: &mut Module,
    facts: &ModuleFacts,
    id: FuncId,
    function: &mut Function,
    events: &mut Recorder<Decision>,
) -> bool {
    let Some(nest) = Nest::prepare(function) else { return false };
    let (planner, mut best) =
        (Planner::new(module, facts, id, function, &nest), BestCosts::default());
    // From the inside out: an outer loop must beat the best that can be made of those inside it.
    let inside_out = (0..nest.loops.len()).rev();
    let mut choices: Vec<_> =
        inside_out.map(|first| choose(&planner, &nest, &nest.loops[first..], &mut best)).collect();
    choices.reverse();
    events.record_all(|| describe::decisions(function, &nest, &choices));

    let (mut variables, mut bypasses) = (Variables::default(), Vec::new());
    // Outer loops first: their copies are of the inner loops as they were.
    for Choice { body, plan, min_trips } in needed(&nest, &choices) {
        let span = test_span(function, &nest, body.shared_loop());
        let first_new = function.insts.next_key();
        let mut out = Builder { module, function, block: BlockId::ENTRY, span };
        bypasses.extend(rounds::share(&mut out, body, plan, *min_trips));
        variables.adopt(function, first_new);
    }
    pass_on_results(module, function, &nest, &bypasses, &mut variables);
    variables.declare(function)
}

/// For the first of `loops`, which those inside it follow.
fn choose<'n>(
    planner: &Planner<'_>,
    nest: &'n Nest,
    loops: &'n [Loop],
    best: &mut BestCosts,
) -> Result<Choice<'n>, Obstacle> {
    let it = &loops[0];
    let count = loops.iter().take_while(|inner| nest.contains(it, inner.header)).count();
    let body = planner.body(nest, &loops[..count])?;
    let estimate = Estimate::new(planner.function, &body, best);
    best.insert(it.header, estimate.unshared());
    let plan = planner.plan(&body)?;
    let gain = estimate.shared(&plan)?;
    best.insert(it.header, gain.cost);
    Ok(Choice { body, plan, min_trips: gain.min_trips })
}

/// A loop inside a shared one is shared too if the original of that may still have to run.
fn needed<'a>(
    nest: &'a Nest,
    choices: &'a [Result<Choice<'a>, Obstacle>],
) -> impl Iterator<Item = &'a Choice<'a>> {
    let mut replaced = None;
    choices.iter().flatten().filter(move |Choice { body, plan, .. }| {
        let it = body.shared_loop();
        let is_needed = !replaced.is_some_and(|outer| nest.contains(outer, it.header));
        replaced = if is_needed && plan.replaces_the_loop() { Some(it) } else { replaced };
        is_needed
    })
}

/// What is used after a loop may now come from two places, so it goes through a variable.
fn pass_on_results(
    module: &mut Module,
    function: &mut Function,
    nest: &Nest,
    bypasses: &[Bypass],
    variables: &mut Variables,
) {
    let results = || {
        bypasses.iter().flat_map(|it| it.results.iter().map(|&(id, value)| (it.block, id, value)))
    };
    let mut regions = SecondaryMap::new();
    results().for_each(|(_, id, _)| regions[nest.homes[id]] = Some(nest.homes[id]));
    let stores: Vec<_> = results()
        .map(|(block, id, value)| {
            // The store goes in first, since `value` may itself be another loop's result.
            let store = function.new_inst(
                InstKind::Store { value, address: value },
                Type::VOID,
                function.insts[id].span,
            );
            function.blocks[block].insts.insert(0, store);
            (store, id)
        })
        .collect();
    if !stores.is_empty() {
        let addresses = demote_escaping(module, function, &regions, variables);
        for (store, id) in stores {
            function.set_address(store, addresses[id].expect("a result is used after its loop"));
        }
    }
}
