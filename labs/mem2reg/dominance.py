"""Dominance frontiers, straight from their definition. You need not change this file."""

from __future__ import annotations

from program import Function, blocks_by_name


def dominance_frontiers(function: Function) -> dict[str, list[str]]:
    """For each block that can be reached, the blocks at which its dominance ends."""
    blocks = blocks_by_name(function)

    def reached_without(avoided: str | None) -> set[str]:
        reached, pending = set(), [function["blocks"][0]["name"]]
        while pending:
            name = pending.pop()
            if name != avoided and name not in reached:
                reached.add(name)
                pending += blocks[name]["successors"]
        return reached

    frontiers, reachable = {}, reached_without(None)
    for name in reachable:
        dominated = reachable - reached_without(name)
        successors = {after for block in dominated for after in blocks[block]["successors"]}
        frontiers[name] = sorted(successors - (dominated - {name}))
    return frontiers
