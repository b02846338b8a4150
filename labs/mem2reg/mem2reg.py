"""Mem2Reg, in five steps. README.md has the task."""

from dominance import dominance_frontiers
from program import Function, for_each_function, instructions, replace_uses


def find_variables(function: Function) -> dict[str, str]:
    """The allocas that can be promoted, each with the type that it holds."""
    variables = {
        it["result"]: it["element"]
        for it in instructions(function)
        if it["op"] == "alloca" and (it["element"] in ("i32", "float") or it["element"][-1] == "*")
    }
    # Your code here, from case 15 on: leave out a variable whose address escapes.
    return variables


def inside_block_forwarding(
    function: Function, variables: dict[str, str], forward: dict[str, str]
) -> None:
    """Step 1: delete each load that follows a store in its block, and note its value in `forward`.

    Delete each store that a later one in the block overwrites, too.
    """
    # Your code here.


def gen_phi(function: Function, variables: dict[str, str], frontiers: dict[str, list[str]]) -> None:
    """Step 2: put an empty phi wherever two definitions of a variable meet.

    toyc ignores the keys that it does not know, so a phi can remember its variable:
    {"op": "phi", "result": "%new", "type": "i32", "operands": [], "blocks": [], "lvalue": "%op1"}
    `fresh_names` in program.py gives names for the results.
    """
    # Your code here.


def value_define_counting(function: Function, variables: dict[str, str]) -> dict[str, list[str]]:
    """Step 3: for each block, the variable of each of its phis and stores."""
    # Your code here.
    return {}


def value_forwarding(
    function: Function,
    variables: dict[str, str],
    defined: dict[str, list[str]],
    forward: dict[str, str],
) -> None:
    """Step 4: give each load that is left, and each phi, the definition that reaches it."""
    # Your code here.


def remove_alloc(function: Function, variables: dict[str, str]) -> None:
    """Step 5: delete the allocas of the variables."""
    # Your code here.


def promote(function: Function) -> None:
    variables = find_variables(function)
    # For each load that has been deleted, the value that it would have read.
    forward: dict[str, str] = {}
    inside_block_forwarding(function, variables, forward)
    gen_phi(function, variables, dominance_frontiers(function))
    defined = value_define_counting(function, variables)
    value_forwarding(function, variables, defined, forward)
    remove_alloc(function, variables)
    replace_uses(function, forward)


for_each_function(promote)
