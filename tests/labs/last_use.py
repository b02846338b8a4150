"""A model solution: liveness for the slots, and then one more walk up each block."""

from program import Block, Function, blocks_by_name, for_each_function


def live_before(block: Block, live_out: set[str]) -> set[str]:
    live = set(live_out)
    for it in reversed(block["instructions"]):
        if "stores" in it:
            live.discard(it["stores"])
        elif "loads" in it:
            live.add(it["loads"])
    return live


def mark(block: Block, live_out: set[str]) -> None:
    needed = set(live_out)
    for it in reversed(block["instructions"]):
        if "stores" in it:
            needed.discard(it["stores"])
        elif "loads" in it:
            it["last_use"] = it["loads"] not in needed
            needed.add(it["loads"])


def analyse_and_mark(function: Function) -> None:
    blocks = blocks_by_name(function)
    live_in: dict[str, set[str]] = {name: set() for name in blocks}
    live_out: dict[str, set[str]] = {name: set() for name in blocks}
    changed = True
    while changed:
        changed = False
        for name, block in reversed(blocks.items()):
            for successor in block["successors"]:
                live_out[name] |= live_in[successor]
            live = live_before(block, live_out[name])
            changed |= live != live_in[name]
            live_in[name] = live
    for name, block in blocks.items():
        block["live_in"] = sorted(live_in[name])
        block["live_out"] = sorted(live_out[name])
        mark(block, live_out[name])


for_each_function(analyse_and_mark)
