"""The registers, and the instructions that an allocator adds. You need not change this file."""

from program import Function, Instruction, fresh_names


def is_virtual(register: str) -> bool:
    return register[0] == "%" and register[1:].isdigit()


def registers(function: Function) -> list[str]:
    """Those that you may hand out."""
    return [f"$vgpr{number}" for number in range(function["max_vgprs"])]


def defs(instruction: Instruction) -> list[str]:
    """The virtual and the vector registers that it writes. The others are not your concern."""
    return _with_role(instruction, "def")


def uses(instruction: Instruction) -> list[str]:
    """Those that it reads."""
    return _with_role(instruction, "use")


def _with_role(instruction: Instruction, role: str) -> list[str]:
    pairs = zip(instruction["operands"], instruction["roles"])
    return [it for it, own in pairs if own.endswith(role) and (is_virtual(it) or "$vgpr" in it)]


def overwritten_by(call: Instruction, function: Function) -> list[str]:
    """The registers that a call may overwrite. For any other instruction there are none."""
    if "preserves" not in call:
        return []
    return [it for it in registers(function) if it not in call["preserves"]]


def rename(instruction: Instruction, names: dict[str, str]) -> None:
    instruction["operands"] = [names.get(it, it) for it in instruction["operands"]]


def before_terminators(instructions: list[Instruction]) -> int:
    """The last place in a block at which an instruction can be inserted."""
    return sum(not it.get("terminator") for it in instructions)


def new_register(function: Function) -> str:
    """A virtual one."""
    number = int(function["registers"][-1]["name"][1:]) + 1 if function["registers"] else 0
    function["registers"].append({"name": f"%{number}", "class": "vgpr_32"})
    return f"%{number}"


def new_slot(function: Function) -> str:
    name = next(fresh_names("%stack.", {slot["name"] for slot in function["slots"]}))
    function["slots"].append({"name": name, "kind": "spill", "size": 4})
    return name


def copy(to: str, source: str) -> Instruction:
    return {"op": "COPY", "operands": [to, source], "roles": ["def", "use"]}


def spill(register: str, slot: str) -> Instruction:
    return _slot_access("SI_SPILL_V32_SAVE", register, "use", slot)


def reload(register: str, slot: str) -> Instruction:
    return _slot_access("SI_SPILL_V32_RESTORE", register, "def", slot)


def _slot_access(op: str, register: str, role: str, slot: str) -> Instruction:
    return {
        "op": op,
        "operands": [register, slot, "$sgpr32", "0", "$exec"],
        "roles": [role, "other", "use", "other", "implicit-use"],
    }
