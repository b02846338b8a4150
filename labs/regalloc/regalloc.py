"""Register allocation by colouring a graph. README.md has the task, and machine.py some tools."""

from machine import rename
from program import Function, for_each_function, instructions

# For each register, virtual or physical, those that it must not share a place with.
Graph = dict[str, set[str]]


def remove_phis(function: Function) -> None:
    """Step 1: replace each PHI by copies."""
    # Your code here.


def interference(function: Function) -> Graph:
    """Step 2: work out what is live where, and from that the graph."""
    # Your code here.
    return {}


def colour(function: Function, graph: Graph) -> tuple[dict[str, str], list[str]]:
    """Step 3: a physical register for each virtual one, and a list of those that have got none."""
    # Your code here.
    return {}, []


def spill_everywhere(function: Function, victims: list[str]) -> None:
    """Step 4: store each victim after each write to it, and reload it before each read."""
    # Your code here.


def allocate(function: Function) -> None:
    remove_phis(function)
    while True:
        colours, victims = colour(function, interference(function))
        if not victims:
            break
        spill_everywhere(function, victims)
    for instruction in instructions(function):
        rename(instruction, colours)
    # Step 5, your code here: make copies needless, and delete those that are.


for_each_function(allocate)
