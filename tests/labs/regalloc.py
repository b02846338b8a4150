"""A model solution, after Briggs, Cooper and Torczon, "Improvements to Graph Coloring Register
Allocation"."""

from collections import defaultdict

from machine import (
    before_terminators,
    copy,
    defs,
    is_virtual,
    new_register,
    new_slot,
    overwritten_by,
    registers,
    reload,
    rename,
    spill,
    uses,
)
from program import Function, Instruction, blocks_by_name, for_each_function, instructions

Graph = dict[str, set[str]]


def remove_phis(function: Function) -> None:
    blocks = blocks_by_name(function)
    for block in blocks.values():
        for index, phi in enumerate(block["instructions"]):
            if phi["op"] != "PHI":
                break
            result, *inputs = phi["operands"]
            carrier = new_register(function)
            block["instructions"][index] = copy(result, carrier)
            for value, origin in zip(inputs[::2], inputs[1::2]):
                code = blocks[origin]["instructions"]
                code.insert(before_terminators(code), copy(carrier, value))


def live_out(function: Function) -> dict[str, set[str]]:
    blocks = blocks_by_name(function)
    out: dict[str, set[str]] = {name: set() for name in blocks}
    pending = list(blocks)
    while pending:
        block = blocks[pending.pop()]
        live = set(out[block["name"]])
        for it in reversed(block["instructions"]):
            live = live.difference(defs(it)).union(uses(it))
        for predecessor in block["predecessors"]:
            if not live <= out[predecessor]:
                out[predecessor] |= live
                pending.append(predecessor)
    return out


def interference(function: Function) -> Graph:
    graph: Graph = defaultdict(set)
    for block, live in zip(function["blocks"], live_out(function).values()):
        for it in reversed(block["instructions"]):
            shared = uses(it) if it["op"] == "COPY" else []
            for written in defs(it) + overwritten_by(it, function):
                graph[written] |= live - {written, *shared}
                for other in live - {written, *shared}:
                    graph[other].add(written)
            live = live.difference(defs(it)).union(uses(it))
    return graph


def weights(function: Function) -> dict[str, int]:
    """How often each block may run. A loop is an edge back to a block that the walk has open."""
    blocks, loops = blocks_by_name(function), defaultdict(list)
    is_open: dict[str, bool] = {}

    def walk(name: str) -> None:
        is_open[name] = True
        for successor in blocks[name]["successors"]:
            if successor not in is_open:
                walk(successor)
            elif is_open[successor]:
                loops[successor].append(name)
        is_open[name] = False

    walk(function["blocks"][0]["name"])
    weight = dict.fromkeys(blocks, 1)
    for header, pending in loops.items():
        body = {header}
        while pending:
            if (name := pending.pop()) not in body:
                body.add(name)
                pending += blocks[name]["predecessors"]
        weight |= {name: weight[name] * 8 for name in body}
    return weight


def copies(function: Function) -> list[list[str]]:
    """The most frequent first."""
    weight = weights(function)
    blocks = sorted(function["blocks"], key=lambda block: -weight[block["name"]])
    return [
        it["operands"] for block in blocks for it in block["instructions"] if it["op"] == "COPY"
    ]


def replace(function: Function, names: dict[str, str]) -> None:
    def is_needless(it: Instruction) -> bool:
        return bool(it["op"] == "COPY" and it["operands"][0] == it["operands"][1])

    for block in function["blocks"]:
        for it in block["instructions"]:
            rename(it, names)
        block["instructions"] = [it for it in block["instructions"] if not is_needless(it)]


def coalesce(function: Function) -> None:
    graph = interference(function)
    merged: dict[str, str] = {}

    def find(name: str) -> str:
        return find(merged[name]) if name in merged else name

    for pair in copies(function):
        a, b = map(find, pair)
        if a != b and is_virtual(a) and is_virtual(b) and b not in graph[a]:
            merged[b] = a
            for other in graph.pop(b, ()):
                graph[other] = graph[other] - {b} | {a}
                graph[a].add(other)
    replace(function, {name: find(name) for name in merged})


def colour(function: Function, graph: Graph, short: set[str]) -> tuple[dict[str, str], list[str]]:
    cost: dict[str, float] = defaultdict(float)
    for block, weight in zip(function["blocks"], weights(function).values()):
        for it in block["instructions"]:
            for name in filter(is_virtual, defs(it) + uses(it)):
                cost[name] += float("inf") if name in short else weight
    degree, stack = {name: len(graph[name]) for name in cost}, []
    while degree:
        easy = [name for name in degree if degree[name] < function["max_vgprs"]]
        for name in easy or [min(degree, key=lambda name: cost[name] / degree[name])]:
            stack.append(name)
            del degree[name]
            for other in graph[name] & degree.keys():
                degree[other] -= 1

    partners = defaultdict(list)
    for a, b in copies(function):
        partners[a].append(b)
        partners[b].append(a)
    colours, victims = {name: name for name in registers(function)}, []
    for name in reversed(stack):
        taken = {colours.get(other) for other in graph[name]}
        wishes = [colours[it] for it in partners[name] if it in colours] + registers(function)
        if free := [it for it in wishes if it not in taken]:
            colours[name] = free[0]
        else:
            victims.append(name)
    return colours, victims


def spill_everywhere(function: Function, victims: list[str], short: set[str]) -> None:
    """A register that only ever holds one constant needs no slot: it is set again at each use."""
    writers = defaultdict(list)
    for it in instructions(function):
        for name in defs(it):
            writers[name].append(it)
    constants = {
        name: it
        for name in victims
        for it in writers[name]
        if len(writers[name]) == 1 and it["op"] == "V_MOV_B32_e32" and it["roles"][1] == "other"
    }
    slots = {name: new_slot(function) for name in victims if name not in constants}
    for block in function["blocks"]:
        code = []
        for it in block["instructions"]:
            if any(name in constants for name in defs(it)):
                continue
            stand_ins = {name: new_register(function) for name in it["operands"] if name in victims}
            short.update(stand_ins.values())
            for name in sorted(stand_ins.keys() & uses(it)):
                if name in constants:
                    code.append(dict(constants[name]))
                    rename(code[-1], stand_ins)
                else:
                    code.append(reload(stand_ins[name], slots[name]))
            stores = [spill(stand_ins[name], slots[name]) for name in defs(it) if name in slots]
            rename(it, stand_ins)
            code += [it, *stores]
        block["instructions"] = code


def allocate(function: Function) -> None:
    remove_phis(function)
    coalesce(function)
    short: set[str] = set()
    while True:
        colours, victims = colour(function, interference(function), short)
        if not victims:
            break
        spill_everywhere(function, victims, short)
    replace(function, colours)


for_each_function(allocate)
