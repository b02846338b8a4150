// The wave at one moment: its registers in all lanes, and its stack.

/** @type {[name: string, spell: (word: number) => string][]} */
export const FORMATS = [
  ["decimal", (word) => `${word | 0}`],
  ["hexadecimal", (word) => word.toString(16)],
  ["float", (word) => `${Number(new Float32Array(Uint32Array.of(word).buffer)[0].toPrecision(7))}`],
];

/** @type {Record<Slot["state"], string>} */
const STATES = {
  stored: "stored",
  read: "read, still live",
  lastUse: "read for the last time",
  dead: "dead",
  abandoned: "dead: its call has returned",
};

/** @typedef {{moment: Moment, before: Moment, spell: (word: number) => string}} Scene */

/** @type {(mask: number) => Lanes} */
function bitsOf(mask) {
  return Array.from({ length: WAVE_LANES }, (_, lane) => (mask >>> lane) & 1);
}

/** The numbers of the vector registers that the assembly names. */
const usedVgprs = cached((/** @type {RowId[]} */ assembly) => {
  const names = [
    ...assembly
      .map(rowText)
      .join("\n")
      .matchAll(/\bv(?:(\d+)|\[(\d+):(\d+)\])/g),
  ];
  const ranges = names.map(([, only, first = only, last = only]) => [Number(first), Number(last)]);
  return new Set(
    ranges.flatMap(([first, last]) =>
      Array.from({ length: last - first + 1 }, (_, index) => first + index),
    ),
  );
});

/** A row for each vector register and mask, and a column for each lane.
 * @param {Scene} scene */
export function laneTable({ moment, before, spell }) {
  const exec = bitsOf(moment.exec);
  /** @type {(name: string, words: Lanes, old: Lanes, spell: (word: number) => string) => HTMLElement} */
  const row = (name, words, old, spell) => {
    const cells = words.map((word, lane) => {
      const classes = `${exec[lane] ? "on" : ""} ${word === old[lane] || word === null ? "" : "changed"}`;
      return html("td", { class: classes }, [word === null ? "·" : spell(word)]);
    });
    return html("tr", { "data-register": name }, [html("th", { scope: "row" }, [name]), ...cells]);
  };
  const numbers = exec.map((_, lane) => html("th", { scope: "col" }, [`${lane}`]));
  return html("table", { class: "wave" }, [
    html("tr", {}, [html("th", {}, ["lane"]), ...numbers]),
    row("exec", exec, bitsOf(before.exec), String),
    row("vcc", bitsOf(moment.vcc), bitsOf(before.vcc), String),
    ...moment.vgprs.flatMap((words, number) =>
      usedVgprs(contents.assembly).has(number)
        ? [row(`v${number}`, words, before.vgprs[number], spell)]
        : [],
    ),
  ]);
}

/** Those that hold something.
 * @param {Scene} scene */
export function scalarCells({ moment, before, spell }) {
  /** @type {(text: string, hasChanged: boolean) => HTMLElement} */
  const cell = (text, hasChanged) =>
    html("span", { class: hasChanged ? "cell changed" : "cell" }, [text]);
  const sgprs = moment.sgprs.flatMap((word, number) =>
    word === null ? [] : [cell(`s${number} ${spell(word)}`, word !== before.sgprs[number])],
  );
  return [cell(`scc ${moment.scc}`, moment.scc !== before.scc), ...sgprs];
}

/** What the store on a line of the assembly says that it keeps.
 * @param {number} line */
function keptBy(line) {
  const { pieces } = itemOf(contents.assembly[contents.assemblyLines.indexOf(line)]);
  const [[value], [, comment = ""]] = [valuesIn(pieces), textOf(pieces).split("; ")];
  return value === undefined || comment === "return address"
    ? comment
    : contents.values[value].title;
}

/** The top of the stack comes first.
 * @type {(scene: Scene, visit: (line: number) => void) => HTMLElement} */
export function slotTable({ moment, spell }, visit) {
  if (!moment.slots.length) return aside("Nothing has been stored on the stack.");
  const rows = [...moment.slots]
    .reverse()
    .map(({ address, state, isFresh, storedBy, touchedBy, lanes }) => {
      const words = lanes.flatMap((word) => (word === null ? [] : [spell(word)]));
      const cells = [
        `${address}`,
        html("span", { title: words.join(" ") }, [shortened(words.join(" "), 24)]),
        link(STATES[state], () => visit(touchedBy)),
        keptBy(storedBy),
      ];
      const attributes = { class: `slot ${state} ${isFresh ? "fresh" : ""}` };
      return html(
        "tr",
        attributes,
        cells.map((cell) => html("td", {}, [cell])),
      );
    });
  return fill(table(["address", "value", "state", "of"], []), {}, rows);
}
