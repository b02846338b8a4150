"""Reads a program from toyc, and hands it back. You need not change this file.

The program is JSON, so its functions, blocks and instructions are plain dictionaries. Standard
output is for the program alone. To look at something while you work, call `show`.
"""

import json
import sys
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

Function = dict[str, Any]
Block = dict[str, Any]
Instruction = dict[str, Any]


def for_each_function(work: Callable[[Function], None]) -> None:
    """Lets `work` change each function. One of machine code also gets the program's `max_vgprs`."""
    sys.setrecursionlimit(100_000)
    program = json.load(sys.stdin.buffer)
    for function in program["functions"]:
        if "max_vgprs" in program:
            function["max_vgprs"] = program["max_vgprs"]
        work(function)
    sys.stdout.write(json.dumps(program))


def show(*things: object) -> None:
    """Prints to standard error, which toyc passes on to you."""
    print(*things, file=sys.stderr)


def blocks_by_name(function: Function) -> dict[str, Block]:
    """The entry block is the first."""
    return {block["name"]: block for block in function["blocks"]}


def instructions(function: Function) -> Iterator[Instruction]:
    for block in function["blocks"]:
        yield from block["instructions"]


def fresh_names(prefix: str, taken: set[str]) -> Iterator[str]:
    """Gives `prefix` with one number after another, and skips the names that are `taken`."""
    return (name for number in count() if (name := f"{prefix}{number}") not in taken)


def replace_uses(function: Function, replacements: dict[str, str]) -> None:
    """Rewrites every operand of IR. If a replacement is itself replaced, that is followed too."""
    for instruction in instructions(function):
        operands = instruction["operands"]
        for index in range(len(operands)):
            while operands[index] in replacements:
                operands[index] = replacements[operands[index]]
