"""A model solution, after Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm"."""

from program import Block, Function, blocks_by_name, for_each_function


def postorder(blocks: dict[str, Block], name: str, seen: set[str], order: list[str]) -> list[str]:
    seen.add(name)
    for successor in blocks[name]["successors"]:
        if successor not in seen:
            postorder(blocks, successor, seen, order)
    order.append(name)
    return order


def immediate_dominators(blocks: dict[str, Block], entry: str) -> dict[str, str]:
    order = postorder(blocks, entry, set(), [])
    number = {name: index for index, name in enumerate(order)}
    idom = {entry: entry}

    def common(a: str, b: str) -> str:
        while a != b:
            a, b = (idom[a], b) if number[a] < number[b] else (a, idom[b])
        return a

    changed = True
    while changed:
        changed = False
        for name in reversed(order[:-1]):
            nearest, *others = [it for it in blocks[name]["predecessors"] if it in idom]
            for other in others:
                nearest = common(nearest, other)
            changed |= idom.get(name) != nearest
            idom[name] = nearest
    return idom


def analyse(function: Function) -> None:
    blocks, entry = blocks_by_name(function), function["blocks"][0]["name"]
    idom = immediate_dominators(blocks, entry)
    frontiers: dict[str, set[str]] = {name: set() for name in blocks}
    for join in idom:
        for runner in blocks[join]["predecessors"]:
            while runner in idom and runner != idom[join]:
                frontiers[runner].add(join)
                runner = idom[runner]
    for name, block in blocks.items():
        block["idom"] = None if name == entry else idom.get(name)
        block["frontier"] = sorted(frontiers[name])


for_each_function(analyse)
