//! Moves rows, a word for each lane, between the registers and memory.
//!
//! Each lane has its own address, but lanes mostly use consecutive words or one and the same.
//! Seeing that takes a few vector instructions, and saves 32 look-ups of a page.

use super::steps::near;
use crate::exec::gfx::memory::GlobalMemory;
use crate::exec::gfx::registers::{ALL_LANES, EXEC, LANES, NearWords, Reg, Row, active_lanes};

#[inline(always)]
pub(super) fn row(words: &NearWords, place: Reg) -> &Row {
    words[near(place)..].first_chunk().expect("there are words beyond the last place")
}

#[inline(always)]
pub(super) fn row_mut(words: &mut NearWords, place: Reg) -> &mut Row {
    words[near(place)..].first_chunk_mut().expect("there are words beyond the last place")
}

/// All ones for a lane that is on, and otherwise 0.
#[inline(always)]
fn keep(exec: u32, lane: usize) -> u32 {
    if exec & 1 << lane != 0 { u32::MAX } else { 0 }
}

/// Copies the words of the lanes that are on.
#[inline(always)]
pub(super) fn blend(to: &mut Row, from: &Row, exec: u32) {
    if exec == ALL_LANES {
        *to = *from;
        return;
    }
    for lane in 0..LANES {
        to[lane] ^= (to[lane] ^ from[lane]) & keep(exec, lane);
    }
}

/// If the offsets of the lanes that are on rise by `stride` from lane to lane, that of lane 0.
#[inline(always)]
fn start_of_run(offsets: &Row, exec: u32, stride: u32) -> Option<u32> {
    let first = exec.trailing_zeros() as usize % LANES;
    let start = offsets[first].checked_sub(stride * first as u32)?;
    start.checked_add(stride * LANES as u32)?;
    let miss = |lane: usize| offsets[lane] ^ (start + stride * lane as u32);
    let mut misses = 0;
    if exec == ALL_LANES {
        for lane in 0..LANES {
            misses |= miss(lane);
        }
    } else {
        for lane in 0..LANES {
            misses |= miss(lane) & keep(exec, lane);
        }
    }
    (misses == 0).then_some(start)
}

/// Loads from `base` plus each lane's offset. It changes nothing unless every lane succeeds.
#[inline(always)]
pub(super) fn gather(
    words: &mut NearWords,
    memory: &GlobalMemory,
    base: u64,
    offsets: Reg,
    to: Reg,
) -> Option<()> {
    let (exec, offsets) = (words[near(EXEC)], row(words, offsets));
    let address = |offset: u32| base.wrapping_add(offset.into());
    if exec == 0 {
        return Some(());
    }
    let section = memory.section(address(offsets[exec.trailing_zeros() as usize % LANES]))?;
    if let Some(values) =
        start_of_run(offsets, exec, 4).and_then(|start| section.row(address(start)))
    {
        blend(row_mut(words, to), values, exec);
    } else if let Some(start) = start_of_run(offsets, exec, 0) {
        blend(row_mut(words, to), &[section.load(address(start))?; LANES], exec);
    } else {
        // A lane that is off reads where the first one does.
        let (first, mut all) = (offsets[exec.trailing_zeros() as usize % LANES], *offsets);
        if exec != ALL_LANES {
            blend(&mut all, &[first; LANES], !exec);
        }
        let values = section.gather(base, &all)?;
        blend(row_mut(words, to), &values, exec);
    }
    Some(())
}

/// The same for a store. If it stops halfway, the machine does no harm by starting again.
#[inline(always)]
pub(super) fn scatter(
    words: &NearWords,
    memory: &mut GlobalMemory,
    base: u64,
    offsets: Reg,
    from: Reg,
) -> Option<()> {
    let (exec, offsets, values) = (words[near(EXEC)], row(words, offsets), row(words, from));
    let address = |offset: u32| base.wrapping_add(offset.into());
    if exec == 0 {
        return Some(());
    }
    let section =
        memory.writable_section(address(offsets[exec.trailing_zeros() as usize % LANES]))?;
    match start_of_run(offsets, exec, 4).and_then(|start| section.written_row(address(start))) {
        Some(stored) => blend(stored, values, exec),
        None if exec == ALL_LANES => section.scatter(base, offsets, values)?,
        None => {
            for lane in active_lanes(exec) {
                *section.written_word(address(offsets[lane]))? = values[lane];
            }
        }
    }
    Some(())
}
