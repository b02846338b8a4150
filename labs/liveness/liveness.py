"""Live values in SSA form. README.md has the task."""

from program import Block, Function, blocks_by_name, for_each_function


def live_before(block: Block, live_out: set[str]) -> set[str]:
    """Step 1: what is live into `block`, if `live_out` is live at its end."""
    live = set(live_out)
    # Your code here. An instruction has its `uses`, and perhaps a `result`.
    return live


def read_by_phis(block: Block, predecessor: str) -> set[str]:
    """Step 2: the values that the phis of `block` take from `predecessor`."""
    # Your code here.
    return set()


def analyse(function: Function) -> None:
    blocks = blocks_by_name(function)
    live_in: dict[str, set[str]] = {name: set() for name in blocks}
    live_out: dict[str, set[str]] = {name: set() for name in blocks}
    # Step 3, your code here: apply the two functions above until nothing changes.
    for name, block in blocks.items():
        block["live_in"] = sorted(live_in[name])
        block["live_out"] = sorted(live_out[name])


for_each_function(analyse)
