"""A model solution: the data-flow equations, solved by going round until nothing changes."""

from program import Block, Function, blocks_by_name, for_each_function


def live_before(block: Block, live_out: set[str]) -> set[str]:
    live = set(live_out)
    for it in reversed(block["instructions"]):
        live.discard(it.get("result", ""))
        if it["op"] != "phi":
            live.update(it["uses"])
    return live


def read_by_phis(block: Block, predecessor: str) -> set[str]:
    return {
        value
        for it in block["instructions"]
        if it["op"] == "phi"
        for value, origin in zip(it["operands"], it["blocks"])
        if origin == predecessor and value in it["uses"]
    }


def analyse(function: Function) -> None:
    blocks = blocks_by_name(function)
    live_in: dict[str, set[str]] = {name: set() for name in blocks}
    live_out: dict[str, set[str]] = {name: set() for name in blocks}
    changed = True
    while changed:
        changed = False
        for name, block in reversed(blocks.items()):
            for successor in block["successors"]:
                live_out[name] |= live_in[successor] | read_by_phis(blocks[successor], name)
            live = live_before(block, live_out[name])
            changed |= live != live_in[name]
            live_in[name] = live
    for name, block in blocks.items():
        block["live_in"] = sorted(live_in[name])
        block["live_out"] = sorted(live_out[name])


for_each_function(analyse)
