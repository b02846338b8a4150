"""A first try at Mem2Reg: each load gets the value of the last store on the way to it.

That is wrong wherever two paths meet, and `toyc test` says where.
"""

import json
import sys

program = json.load(sys.stdin)
for function in program["functions"]:
    blocks = {block["name"]: block for block in function["blocks"]}
    entry = function["blocks"][0]
    scalars = [it for it in entry["instructions"] if it["op"] == "alloca" and it["type"] == "i32*"]
    loaded: dict[str, str] = {}
    pending = [(entry["name"], {it["result"]: "undef" for it in scalars})]
    while pending:
        name, values = pending.pop()
        if name not in blocks:
            continue
        block, kept = blocks.pop(name), []
        for it in block["instructions"]:
            operands = it["operands"] = [loaded.get(operand, operand) for operand in it["operands"]]
            if it["op"] == "store" and operands[1] in values:
                values[operands[1]] = operands[0]
            elif it["op"] == "load" and operands[0] in values:
                loaded[it["result"]] = values[operands[0]]
            elif it.get("result") not in values:
                kept.append(it)
        block["instructions"] = kept
        pending += [(successor, dict(values)) for successor in block["successors"]]
json.dump(program, sys.stdout)
