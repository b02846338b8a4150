"""Live stack slots, and last-use marks. README.md has the task."""

from program import Block, Function, blocks_by_name, for_each_function


def live_before(block: Block, live_out: set[str]) -> set[str]:
    """Step 1: the slots that are live into `block`, if `live_out` are live at its end."""
    live = set(live_out)
    # Your code here. An instruction that touches a slot names it under "loads" or "stores".
    return live


def mark(block: Block, live_out: set[str]) -> None:
    """Step 3: set "last_use" to True on each load after which its slot is not live."""
    # Your code here.


def analyse_and_mark(function: Function) -> None:
    blocks = blocks_by_name(function)
    live_in: dict[str, set[str]] = {name: set() for name in blocks}
    live_out: dict[str, set[str]] = {name: set() for name in blocks}
    # Step 2, your code here: apply `live_before` until nothing changes.
    for name, block in blocks.items():
        block["live_in"] = sorted(live_in[name])
        block["live_out"] = sorted(live_out[name])
        mark(block, live_out[name])


for_each_function(analyse_and_mark)
