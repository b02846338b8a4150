"""Folds the instructions on `float`, which is not this lab's subject. You need not change this."""

from __future__ import annotations

import math
import operator
import struct

from program import Instruction

ARITHMETIC = {"fadd": operator.add, "fsub": operator.sub, "fmul": operator.mul}
ORDERS = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}


def fold_float(instruction: Instruction, constants: list[str]) -> str | None:
    """The result for these operands, or None if it is not known here."""
    op = instruction["op"]
    if op == "sitofp" and instruction["type"] == "float" and instruction["types"] == ["i32"]:
        return _spelled(int(constants[0]))
    if set(instruction["types"]) != {"float"}:
        return None
    # IR spells a float as the bits of the double of the same value.
    values = [struct.unpack(">d", int(it, 16).to_bytes(8, "big"))[0] for it in constants]
    if not all(map(math.isfinite, values)):
        return None
    if op in ARITHMETIC:
        return _spelled(ARITHMETIC[op](*values))
    if op == "fdiv" and values[1] != 0:
        return _spelled(values[0] / values[1])
    if op == "fneg":
        return _spelled(-values[0])
    if op == "fcmp" and instruction["predicate"][1:] in ORDERS:
        return "true" if ORDERS[instruction["predicate"][1:]](*values) else "false"
    if op == "fptosi" and instruction["type"] == "i32" and abs(values[0]) < 2**31:
        return str(int(values[0]))
    return None


def _spelled(value: float) -> str | None:
    if abs(value) > 3e38:
        return None
    (rounded,) = struct.unpack("f", struct.pack("f", value))
    return hex(int.from_bytes(struct.pack(">d", rounded), "big"))
