"""Sparse conditional constant propagation. README.md has the task."""

from __future__ import annotations

from floats import fold_float
from program import Function, Instruction, for_each_function


def fold(instruction: Instruction, constants: list[str]) -> str | None:
    """Step 1: the result for these constant operands, such as "7" or "true". None if not known."""
    # Your code here: the instructions on `i32` and `i1`.
    return fold_float(instruction, constants)


def solve(function: Function) -> tuple[dict[str, str], set[tuple[str, str]]]:
    """Step 2: the constant of each value that has one, and the edges that can be taken."""
    # Your code here. This answer is safe, and finds nothing.
    blocks = function["blocks"]
    return {}, {(block["name"], after) for block in blocks for after in block["successors"]}


def rewrite(function: Function, constants: dict[str, str], edges: set[tuple[str, str]]) -> None:
    """Step 3: put the constants in, and delete the edges and the blocks that are never taken."""
    # Your code here. `replace_uses` in program.py does the first part.


def propagate(function: Function) -> None:
    constants, edges = solve(function)
    rewrite(function, constants, edges)


for_each_function(propagate)
