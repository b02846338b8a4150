"""A model solution, in the lab's five steps."""

from dominance import dominance_frontiers
from program import (
    Function,
    Instruction,
    blocks_by_name,
    for_each_function,
    fresh_names,
    instructions,
    replace_uses,
)


def address(instruction: Instruction) -> str:
    return instruction["operands"][-1] if instruction["op"] in ("load", "store") else ""


def find_variables(function: Function) -> dict[str, str]:
    variables = {
        it["result"]: it["element"]
        for it in instructions(function)
        if it["op"] == "alloca" and (it["element"][0] not in "[%{<" or it["element"][-1] == "*")
    }
    for it in instructions(function):
        escaping = it["operands"][:-1] if address(it) else it["operands"]
        for operand in escaping:
            variables.pop(operand, None)
    return variables


def inside_block_forwarding(
    function: Function, variables: dict[str, str], forward: dict[str, str]
) -> None:
    for block in function["blocks"]:
        last_store: dict[str, Instruction] = {}
        for it in block["instructions"]:
            if address(it) not in variables:
                continue
            earlier = last_store.get(address(it))
            if it["op"] == "store":
                last_store[address(it)] = it
                if earlier:
                    earlier["deleted"] = True
            elif earlier:
                forward[it["result"]] = earlier["operands"][0]
                it["deleted"] = True
        block["instructions"] = [it for it in block["instructions"] if "deleted" not in it]


def gen_phi(function: Function, variables: dict[str, str], frontiers: dict[str, list[str]]) -> None:
    blocks = blocks_by_name(function)
    names = fresh_names("%phi", {it.get("result", "") for it in instructions(function)})
    loaded = {address(it) for it in instructions(function) if it["op"] == "load"}
    stored_in: dict[str, list[str]] = {variable: [] for variable in variables}
    for name, block in blocks.items():
        for it in block["instructions"]:
            if it["op"] == "store" and address(it) in variables:
                stored_in[address(it)].append(name)
    for variable, pending in stored_in.items():
        has_phi = set()
        while pending and variable in loaded:
            for join in frontiers.get(pending.pop(), []):
                if join not in has_phi:
                    has_phi.add(join)
                    phi: Instruction = {"op": "phi", "result": next(names), "lvalue": variable}
                    phi |= {"type": variables[variable], "operands": [], "blocks": []}
                    blocks[join]["instructions"].insert(0, phi)
                    pending.append(join)


def value_define_counting(function: Function, variables: dict[str, str]) -> dict[str, list[str]]:
    def defined(it: Instruction) -> str:
        return address(it) if it["op"] == "store" else it.get("lvalue", "")

    return {
        block["name"]: [defined(it) for it in block["instructions"] if defined(it) in variables]
        for block in function["blocks"]
    }


def value_forwarding(
    function: Function,
    variables: dict[str, str],
    defined: dict[str, list[str]],
    forward: dict[str, str],
) -> None:
    blocks, visited = blocks_by_name(function), set()
    stacks = {variable: ["undef"] for variable in variables}

    def visit(name: str) -> None:
        visited.add(name)
        block = blocks[name]
        for it in block["instructions"]:
            if "lvalue" in it:
                stacks[it["lvalue"]].append(it["result"])
            elif address(it) in variables and it["op"] == "load":
                forward[it["result"]] = stacks[address(it)][-1]
            elif address(it) in variables:
                stacks[address(it)].append(it["operands"][0])
        block["instructions"] = [it for it in block["instructions"] if address(it) not in variables]
        for successor in block["successors"]:
            for phi in blocks[successor]["instructions"]:
                if "lvalue" in phi:
                    phi["operands"].append(stacks[phi["lvalue"]][-1])
                    phi["blocks"].append(name)
        for successor in block["successors"]:
            if successor not in visited:
                visit(successor)
        for variable in defined[name]:
            stacks[variable].pop()

    # The entry block is the first. Any other that is left cannot be reached.
    for name in blocks:
        if name not in visited:
            visit(name)


def remove_alloc(function: Function, variables: dict[str, str]) -> None:
    entry = function["blocks"][0]
    entry["instructions"] = [
        it for it in entry["instructions"] if it.get("result") not in variables
    ]


def promote(function: Function) -> None:
    variables = find_variables(function)
    forward: dict[str, str] = {}
    inside_block_forwarding(function, variables, forward)
    gen_phi(function, variables, dominance_frontiers(function))
    defined = value_define_counting(function, variables)
    value_forwarding(function, variables, defined, forward)
    remove_alloc(function, variables)
    replace_uses(function, forward)


for_each_function(promote)
