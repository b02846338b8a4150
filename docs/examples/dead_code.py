"""Deletes each instruction whose result nothing uses, until there is none."""

import json
import sys

program = json.load(sys.stdin)
for function in program["functions"]:
    changed = True
    while changed:
        blocks, changed = function["blocks"], False
        used = {name for block in blocks for it in block["instructions"] for name in it["uses"]}
        for block in blocks:
            kept = [
                it
                for it in block["instructions"]
                if "result" not in it or it["result"] in used or it["op"] == "call"
            ]
            changed |= len(kept) < len(block["instructions"])
            block["instructions"] = kept
json.dump(program, sys.stdout)
