"""Linear scan, with a new block on each edge into a phi. With `--spill-all`, all is in memory."""

import json
import sys
from itertools import count
from typing import Any

Json = dict[str, Any]
# Arguments and results pass through the low registers, and reloads through whichever are free.
HANDED_OUT = [] if "--spill-all" in sys.argv else ["$vgpr7", "$vgpr6", "$vgpr5"]


def is_virtual(name: str) -> bool:
    return name[0] == "%" and name[1:].isdigit()


def copy(to: str, source: str) -> Json:
    return {"op": "COPY", "operands": [to, source], "defs": [to], "uses": [source]}


def remove_phis(function: Json) -> None:
    blocks = {block["name"]: block for block in function["blocks"]}
    numbers, temporaries = count(1000), count(100_000)
    for block in blocks.values():
        phis = [it["operands"] for it in block["instructions"] if it["op"] == "PHI"]
        del block["instructions"][: len(phis)]
        for origin in phis[0][2::2] if phis else []:
            name, carriers = f"%bb.{next(numbers)}", [f"%{next(temporaries)}" for _ in phis]
            code = [copy(it, phi[phi.index(origin) - 1]) for it, phi in zip(carriers, phis)]
            code += [copy(phi[0], it) for it, phi in zip(carriers, phis)]
            code.append({"op": "S_BRANCH", "operands": [block["name"]], "defs": [], "uses": []})
            function["blocks"].append({"name": name, "instructions": code})
            for it in blocks[origin]["instructions"]:
                it["operands"] = [name if to == block["name"] else to for to in it["operands"]]


def live_after_each(function: Json) -> list[tuple[Json, set[str]]]:
    live_in: dict[str, set[str]] = {block["name"]: set() for block in function["blocks"]}
    while True:
        result, before = [], dict(live_in)
        for block in reversed(function["blocks"]):
            live: set[str] = set()
            for it in reversed(block["instructions"]):
                live = live.union(*(live_in.get(to, ()) for to in it["operands"]))
                result.append((it, live))
                live = live.difference(it["defs"]).union(it["uses"])
            live_in[block["name"]] = live
        if live_in == before:
            return result[::-1]


def allocate(function: Json) -> None:
    remove_phis(function)
    points = live_after_each(function)
    intervals: dict[str, list[int]] = {}
    for index, (it, live) in enumerate(points):
        for name in sorted(live.union(it["defs"], it["uses"])):
            intervals.setdefault(name, [index, index])[1] = index
    calls = [index for index, (it, _) in enumerate(points) if "preserves" in it]
    busy_until = {it: -1 for it in HANDED_OUT if it not in intervals}
    homes, slots = {}, count(100)
    for name, (start, end) in intervals.items():
        free = [it for it, until in busy_until.items() if until < start]
        if is_virtual(name) and free and not any(start <= it <= end for it in calls):
            homes[name], busy_until[free[0]] = free[0], end
        elif is_virtual(name):
            homes[name] = f"%stack.{next(slots)}"
            function["slots"].append({"name": homes[name]})

    for it, live in points:
        taken = live.union(it["uses"], it["defs"], busy_until)
        spare = (f"$vgpr{number}" for number in range(8) if f"$vgpr{number}" not in taken)
        names, it["before"], it["after"] = dict(homes), [], []
        for name in dict.fromkeys(it["uses"] + it["defs"]):
            if homes.get(name, "$")[0] == "%":
                names[name] = next(spare)
                move = {"operands": [names[name], homes[name]]}
                it["before"] += [{"op": "SI_SPILL_V32_RESTORE", **move}] * (name in it["uses"])
                it["after"] += [{"op": "SI_SPILL_V32_SAVE", **move}] * (name in it["defs"])
        it["operands"] = [names.get(name, name) for name in it["operands"]]
    for block in function["blocks"]:
        code = block["instructions"]
        block["instructions"] = [each for it in code for each in [*it["before"], it, *it["after"]]]
    for it, _ in points:
        del it["before"], it["after"]


program = json.load(sys.stdin)
for each in program["functions"]:
    allocate(each)
json.dump(program, sys.stdout)
