"""Mem2Reg on text, with no dominators: each variable gets a phi in every block. All is renamed."""

import re
import sys

NAME = r"%[\w.]+"


def promote(function: re.Match[str]) -> str:
    header, body = function[1], re.sub(r" *;.*", "", function[2])
    variables = {
        name: kind
        for name, kind in re.findall(rf"({NAME}) = alloca (i\d+|float|double|.*\*)$", body, re.M)
        if len(re.findall(rf"{name}\b", body))
        == 1 + len(re.findall(rf"(?:load|store) .*\* {name}$", body, re.M))
    }
    parts = re.split(r"^(\S+):\n", body, flags=re.M)
    labels, texts = parts[1::2], parts[2::2]
    forward: dict[str, str] = {}
    at_end, kept = {}, {}
    for label, text in zip(labels, texts):
        values = {it: "undef" if label == labels[0] else f"{it}.{label}" for it in variables}
        lines = []
        for line in filter(None, text.splitlines()):
            store = re.fullmatch(rf" *store .* (\S+), [^,]*\* ({NAME})", line)
            load = re.fullmatch(rf" *({NAME}) = load .* ({NAME})", line)
            if store and store[2] in variables:
                values[store[2]] = store[1]
            elif load and load[2] in variables:
                forward[load[1]] = values[load[2]]
            elif line.split()[0] not in variables:
                lines.append(line)
        at_end[label], kept[label] = values, lines

    code = [header]
    for label in labels:
        edges = [it for it in labels for to in re.findall(NAME, kept[it][-1]) if to[1:] == label]
        code.append(f"{label}:")
        for name, kind in variables.items() if edges else []:
            entries = ", ".join(f"[ {at_end[it][name]}, %{it} ]" for it in edges)
            code.append(f"  {name}.{label} = phi {kind} {entries}")
        code += kept[label]

    own = set(re.findall(rf"({NAME}) =", "\n".join(code))) | {f"%{it}" for it in labels}
    numbers: dict[str, str] = {}

    def renamed(name: str) -> str:
        while name in forward:
            name = forward[name]
        return numbers.setdefault(name, f"%v{len(numbers)}") if name in own else name

    text = re.sub(NAME, lambda it: renamed(it[0]), "\n".join(code))
    return re.sub(r"^(\S+):$", lambda it: renamed(f"%{it[1]}")[1:] + ":", text, flags=re.M) + "\n}"


print(re.sub(r"^(define [^\n]*\{)\n(.*?)^\}", promote, sys.stdin.read(), flags=re.M | re.S))
