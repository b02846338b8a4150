"""Dominators and dominance frontiers. README.md has the task."""

from __future__ import annotations

from program import Block, Function, blocks_by_name, for_each_function


def immediate_dominators(blocks: dict[str, Block], entry: str) -> dict[str, str | None]:
    """Step 1: for each block, its nearest strict dominator. The entry block has none."""
    # Your code here. This guess is right only for a block with one predecessor.
    return {
        name: None if name == entry else block["predecessors"][0] for name, block in blocks.items()
    }


def dominance_frontiers(
    blocks: dict[str, Block], idom: dict[str, str | None]
) -> dict[str, set[str]]:
    """Step 2: for each block, the blocks at which its dominance ends."""
    frontiers: dict[str, set[str]] = {name: set() for name in blocks}
    # Your code here.
    return frontiers


def analyse(function: Function) -> None:
    blocks = blocks_by_name(function)
    idom = immediate_dominators(blocks, function["blocks"][0]["name"])
    frontiers = dominance_frontiers(blocks, idom)
    for name, block in blocks.items():
        block["idom"] = idom.get(name)
        block["frontier"] = sorted(frontiers[name])


for_each_function(analyse)
