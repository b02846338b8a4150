//! Finds the small local arrays that carry nothing from trip to trip, so that each lane can have
//! its own.
//!
//! ```text
//! while (i < n) {
//!   int t[4] = {};          all of t is written
//!   t[a[i] % 4] = 1;
//!   b[i] = t[0];            before any of it is read
//! }
//! ```
//!
//! The IR does not say where an array is declared, so this is a proof: each load must find what
//! earlier stores of the same trip are sure to have written (Tu and Padua, "Automatic Array
//! Privatization", 1993).

use std::ops::RangeInclusive;

use super::accesses::Access;
use super::body::{Body, Position};
use crate::ir::BlockId;
use crate::opt::support::evolution::symbolic::Evolution;

/// In scalars.
pub(super) const MAX_PRIVATE: u64 = 256;

/// Elements that are written by the time `block` ends.
struct Written {
    block: BlockId,
    elements: Vec<i32>,
}

/// `accesses` are all those of an array with `len` scalars.
pub(super) fn is_private(
    evolution: &mut Evolution<'_>,
    body: &Body<'_>,
    accesses: &[&Access],
    len: i32,
) -> bool {
    let block_of = |access: &Access| body.nest.homes[access.inst];
    let mut written: Vec<Written> = Vec::new();
    for &access in accesses {
        if access.touch.is_store {
            written.extend(surely_written(evolution, body, access));
            continue;
        }
        let is_before = |it: &&Written| {
            let is_over = |header| body.is_below(header, body.position(it.block));
            // A loop's stores are complete only once it is over.
            body.nest.dominators.dominates(it.block, block_of(access))
                && (it.elements.len() == 1
                    || !body.inner_loops(access.node).any(|header| {
                        is_over(header) && body.nodes[body.position(it.block)].header == header
                    }))
        };
        let mut is_set = vec![false; len as usize];
        for &element in written.iter().filter(is_before).flat_map(|it| &it.elements) {
            is_set.get_mut(element as usize).into_iter().for_each(|flag| *flag = true);
        }
        let needed =
            from_before_its_loop(body, access, accesses).or_else(|| read(evolution, body, access));
        let needed = needed.unwrap_or(0..=len - 1);
        if !(0..len).all(|element| is_set[element as usize] || !needed.contains(&element)) {
            return false;
        }
    }
    true
}

/// A constant index, or one that moves by a constant step in one inner loop: its first value, and
/// that loop and step.
fn pattern(access: &Access) -> Option<(i32, Option<(Position, i32)>)> {
    let affine = access.affine.as_ref().filter(|affine| affine.stride.is_zero())?;
    let walk = match &affine.inner[..] {
        [] => None,
        [(header, step)] => Some((*header, step.constant()?)),
        _ => return None,
    };
    Some((affine.offset.constant()?, walk))
}

fn surely_written(
    evolution: &mut Evolution<'_>,
    body: &Body<'_>,
    store: &Access,
) -> Option<Written> {
    let (first, walk) = pattern(store)?;
    let Some((header, step)) = walk else {
        return Some(Written { block: body.nest.homes[store.inst], elements: vec![first] });
    };
    let it = body.loop_at(header);
    let runs_each_trip =
        is_in_each_trip(body, store, header) && body.nest.exits(evolution.function, it).len() == 1;
    let last_trip = evolution
        .count(it)?
        .last_trip()
        .filter(|&last| runs_each_trip && last < MAX_PRIVATE as i32)?;
    let elements =
        (0..=last_trip).map(|trip| first.wrapping_add(step.wrapping_mul(trip))).collect();
    Some(Written { block: it.latch?, elements })
}

fn is_in_each_trip(body: &Body<'_>, store: &Access, header: Position) -> bool {
    body.nodes[store.node].header == header && body.runs_in_each_trip_of(header, store.node)
}

/// In `t[k] = t[k - 2] + 1`, only the first two trips read what the loop has not written itself.
fn from_before_its_loop(
    body: &Body<'_>,
    load: &Access,
    accesses: &[&Access],
) -> Option<RangeInclusive<i32>> {
    let (first, Some((header, step @ (1 | -1)))) = pattern(load)? else { return None };
    let stores =
        accesses.iter().filter(|it| it.touch.is_store && is_in_each_trip(body, it, header));
    let mut starts = stores.filter_map(|it| pattern(it).filter(|it| it.1 == Some((header, step))));
    let (start, _) = starts.find(|&(start, _)| start.cmp(&first) == step.cmp(&0))?;
    Some(first.min(start.saturating_sub(step))..=first.max(start.saturating_sub(step)))
}

fn read(
    evolution: &mut Evolution<'_>,
    body: &Body<'_>,
    load: &Access,
) -> Option<RangeInclusive<i32>> {
    let (first, walk) = pattern(load)?;
    let Some((header, step)) = walk else { return Some(first..=first) };
    let last_trip = evolution.count(body.loop_at(header))?.last_trip()?;
    let last = first.checked_add(step.checked_mul(last_trip)?)?;
    Some(first.min(last)..=first.max(last))
}
