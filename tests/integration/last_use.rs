use std::collections::HashSet;

use toyc::{Dialect, LastUse, OptLevel};

use crate::support::{compile, generator, options};

struct Access {
    slot: String,
    is_load: bool,
    is_marked: bool,
}

#[derive(Default)]
struct Block {
    successors: Vec<usize>,
    accesses: Vec<Access>,
}

fn read_blocks(function: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for line in function.lines().map(str::trim) {
        if line.starts_with("bb.") {
            blocks.push(Block::default());
        } else if let Some(list) = line.strip_prefix("successors: %bb.") {
            blocks.last_mut().unwrap().successors =
                list.split(", %bb.").map(|id| id.parse().unwrap()).collect();
        } else if let Some((inst, memory)) = line.split_once(" :: ")
            && let Some(slot) = inst.split([' ', ',']).find(|word| word.starts_with('%'))
        {
            let (is_load, is_marked) =
                (memory.contains("load ("), memory.contains("amdgpu-last-use"));
            blocks.last_mut().unwrap().accesses.push(Access {
                slot: slot.into(),
                is_load,
                is_marked,
            });
        }
    }
    blocks
}

/// The definition of liveness, by trying every path from the given point.
fn is_loaded_again(blocks: &[Block], slot: &str, start: (usize, usize)) -> bool {
    let (mut pending, mut seen) = (vec![start], HashSet::new());
    while let Some((block, position)) = pending.pop() {
        match blocks[block].accesses[position..].iter().find(|access| access.slot == slot) {
            Some(access) if access.is_load => return true,
            Some(_) => {}
            None => pending.extend(
                blocks[block]
                    .successors
                    .iter()
                    .filter(|&&next| seen.insert(next))
                    .map(|&next| (next, 0)),
            ),
        }
    }
    false
}

#[test]
fn exactly_the_loads_after_which_the_slot_is_dead_are_marked() {
    let mut counts = [0, 0];
    for seed in 0..40 {
        let mut options =
            options([OptLevel::O0, OptLevel::O1][seed as usize % 2], 10, Dialect::SysY);
        options.stop_after = Some("amdgpu-mark-last-scratch-load".into());
        for blocks in compile(&generator::program(seed), &options).split("\n---\n").map(read_blocks)
        {
            for (id, block) in blocks.iter().enumerate() {
                for (position, load) in
                    block.accesses.iter().enumerate().filter(|(_, access)| access.is_load)
                {
                    let is_dead = !is_loaded_again(&blocks, &load.slot, (id, position + 1));
                    assert_eq!(load.is_marked, is_dead, "seed {seed}: {} in bb.{id}", load.slot);
                    counts[usize::from(is_dead)] += 1;
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}

#[test]
fn the_option_chooses_which_kinds_of_load_are_marked() {
    let text =
        "int f(int a, int b, int c, int d, int e) { return a + getint() + e; } int main() {}";
    let marked = |last_use| {
        let mut options = options(OptLevel::O0, 8, Dialect::SysY);
        options.last_use = last_use;
        let assembly = compile(text, &options);
        let mut kinds: Vec<String> = assembly
            .lines()
            .filter_map(|line| Some(line.split_once("TH_LOAD_LU ; ")?.1.into()))
            .collect();
        kinds.sort();
        kinds.dedup();
        kinds
    };
    assert_eq!(marked(LastUse::Off), [""; 0]);
    assert_eq!(marked(LastUse::Spills), ["reload"]);
    assert_eq!(marked(LastUse::All), ["argument", "reload", "return address", "variable"]);
}
