"""A model solution, after Wegman and Zadeck, "Constant Propagation with Conditional Branches"."""

from __future__ import annotations

import operator
from collections import defaultdict

from floats import fold_float
from program import Block, Function, Instruction, blocks_by_name, for_each_function, replace_uses

VARYING = "varying"
ARITHMETIC = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}
ORDERS = {
    "eq": operator.eq,
    "ne": operator.ne,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
}


def fold(instruction: Instruction, constants: list[str]) -> str | None:
    op, types = instruction["op"], instruction["types"]
    if op == "zext" and types == ["i1"]:
        return "1" if constants == ["true"] else "0"
    if types != ["i32", "i32"]:
        return fold_float(instruction, constants)
    a, b = map(int, constants)
    if op == "icmp" and instruction["predicate"] in ORDERS:
        return "true" if ORDERS[instruction["predicate"]](a, b) else "false"
    if op in ARITHMETIC:
        result = ARITHMETIC[op](a, b)
    elif op in ("sdiv", "srem") and b != 0:
        quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        result = quotient if op == "sdiv" else a - quotient * b
    else:
        return None
    return str((result + 2**31) % 2**32 - 2**31)


def solve(function: Function) -> tuple[dict[str, str], set[tuple[str, str]]]:
    blocks, entry = blocks_by_name(function), function["blocks"][0]
    states = {param["name"]: VARYING for param in function["params"]}
    edges: set[tuple[str, str]] = set()
    reached = {entry["name"]}
    users: dict[str, list[tuple[Block, Instruction]]] = defaultdict(list)
    for block in blocks.values():
        for it in block["instructions"]:
            for used in it["uses"]:
                users[used].append((block, it))

    def state(operand: str) -> str | None:
        """None is for a value of which nothing has been seen yet."""
        if operand[0] == "%":
            return states.get(operand)
        is_number = operand[0] in "-0123456789" or operand in ("true", "false")
        return operand if is_number else VARYING

    def evaluate(block: Block, it: Instruction) -> str | None:
        inputs = [state(operand) for operand in it["operands"]]
        if it["op"] == "phi":
            pairs = zip(inputs, it["blocks"])
            inputs = [value for value, origin in pairs if (origin, block["name"]) in edges]
            seen = set(inputs) - {None}
            return VARYING if len(seen) > 1 else next(iter(seen), None)
        if None in inputs:
            return None
        return VARYING if VARYING in inputs else fold(it, list(map(str, inputs))) or VARYING

    pending = [(entry, it) for it in reversed(entry["instructions"])]
    while pending:
        block, it = pending.pop()
        if it["op"] == "br":
            condition = state(it["operands"][0]) if it["operands"] else VARYING
            taken = {None: [], "true": it["blocks"][:1], "false": it["blocks"][1:]}
            for target in taken.get(condition, it["blocks"]):
                if (block["name"], target) not in edges:
                    edges.add((block["name"], target))
                    reached.add(target)
                    pending += [(blocks[target], it) for it in blocks[target]["instructions"][::-1]]
        elif "result" in it and (new := evaluate(block, it)) and new != states.get(it["result"]):
            states[it["result"]] = new
            pending += [user for user in users[it["result"]] if user[0]["name"] in reached]
    return {name: value for name, value in states.items() if value != VARYING}, edges


def rewrite(function: Function, constants: dict[str, str], edges: set[tuple[str, str]]) -> None:
    reached = {function["blocks"][0]["name"]} | {target for _, target in edges}
    function["blocks"] = [block for block in function["blocks"] if block["name"] in reached]
    for block in function["blocks"]:
        kept = []
        for it in block["instructions"]:
            if it["op"] == "phi":
                pairs = zip(it["operands"], it["blocks"])
                live = [pair for pair in pairs if (pair[1], block["name"]) in edges]
                it["operands"], it["blocks"] = map(list, zip(*live))
                if len(live) == 1:
                    constants[it["result"]] = live[0][0]
            elif it["op"] == "br":
                it["blocks"] = [to for to in it["blocks"] if (block["name"], to) in edges]
                it["operands"] = it["operands"][: len(it["blocks"]) - 1]
            if it.get("result") not in constants:
                kept.append(it)
        block["instructions"] = kept
    replace_uses(function, constants)


def propagate(function: Function) -> None:
    for block in function["blocks"]:
        for it in block["instructions"]:
            zeros = [{"i32": "0", "float": "0x0"}.get(kind, "undef") for kind in it["types"]]
            pairs = zip(it["operands"], zeros)
            it["operands"] = [zero if operand == "undef" else operand for operand, zero in pairs]
    constants, edges = solve(function)
    rewrite(function, constants, edges)


for_each_function(propagate)
