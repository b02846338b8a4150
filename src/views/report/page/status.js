// The two lines at the bottom, which say what the user is pointing at.

const HINT =
  "Point at a line or a value; click to keep it. In a listing, ↑ ↓ pick a line, ← → a value, " +
  "Shift with ← → scrolls, Enter follows a branch, and Esc lets go. The digits switch views.";

/** @type {() => Child[]} */
function describeTarget() {
  const aim = target();
  if (!aim || (!aim.line && aim.value === null)) return [HINT];
  // A reason may need both lines.
  const { phi, stays } = aim.value === null ? {} : contents.values[aim.value];
  const parts = [
    aim.value === null ? [] : describeValue(aim.value),
    phi || stays ? [] : describeLine(aim.line),
  ];
  return parts.filter((part) => part.length).map((part) => html("div", {}, part));
}

/** A question whose answer is in parts that the playground has not computed yet.
 * @type {(question: string, parts: Part[]) => Child[]} */
function offer(question, parts) {
  return lacks(parts) ? [" ", link(question, () => host.fetch([...contents.parts, ...parts]))] : [];
}

/** @type {(index: number) => HTMLElement} */
function passLink(index) {
  return link(contents.stages[index].name, () => goTo({ view: "passes", pass: index }));
}

/** @type {(value: ValueId) => Child[]} */
function describeValue(value) {
  const { title, place, phi, stays } = contents.values[value];
  const home = websOfValues(contents).get(value);
  /** @type {Child[]} */
  const parts = [place ? `${title}, from ${nameOfLine(place[0])}` : title];
  if (home) {
    const open = () => goTo({ view: "allocation", function: home.name, web: home.index });
    parts.push(", ", link(`in ${home.web.registers.slice(0, 4).join(", ")}`, open));
  }
  return [
    ...parts,
    ".",
    ...(phi ? describePhi(value) : []),
    ...(stays
      ? withLinks(` It stays in memory: ${stays}.`)
      : offer("Which register?", ["registers"])),
  ];
}

/** @type {(value: ValueId) => Child[]} */
function describePhi(value) {
  if (lacks(["mem2reg", "passes"])) return offer("Why this phi?", ["mem2reg", "passes"]);
  const [placement, stage] = [placementOf(value), firstStages(contents).get(value)];
  if (stage && contents.stages[stage].name !== "mem2reg")
    return [" It is a phi that ", passLink(stage), " has made."];
  if (!placement) return [];
  const open = () => goTo({ view: "mem2reg", function: placement.name, step: placement.index });
  return [" ", link("Mem2Reg", open), ` has placed this phi ${placement.step.note}.`];
}

/** A link to a pass, and what that says of a line.
 * @type {(index: number, line: number) => Child[]} */
function passWithReason(index, line) {
  const { reasons, summary } = contents.stages[index];
  return [passLink(index), `: ${reasons.find((note) => note[0] === line)?.[2] || `${summary}.`}`];
}

/** @type {(line: number) => Child[]} */
function describeLine(line) {
  if (!line || line > contents.source.length) return [];
  const text = rowText(contents.source[line - 1]).trim();
  const executed = contents.run?.lineCounts[line - 1]?.[1];
  const runs = executed ? ` (${grouped(executed)} instructions executed)` : "";
  const [name, remover, disarmer] = [nameOfLine(line, "Line "), removerOf(line), disarmerOf(line)];
  if (disarmer >= 0) {
    const rest = [" The rest of it is gone after ", passLink(remover), "."];
    return [`${name} has its effect removed by `, ...passWithReason(disarmer, line), ...rest];
  }
  if (remover >= 0) return [`${name} has no code left after `, ...passWithReason(remover, line)];
  const isMissing = /\w/.test(text) && !linesIn(contents.assembly).has(line);
  return [
    `${name}${runs}: ${shortened(text, 200)}`,
    ...(isMissing ? offer("Why has it no code?", ["passes"]) : []),
  ];
}
