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

/** @typedef {{moment: Moment, before: Moment, spell: (word: number) => string}} Sight */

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

/** The value that a line of the assembly has put in a register, if that is known.
 * @type {(register: string, line: number) => Value | undefined} */
function valueIn(register, line) {
  const row = contents.assembly[contents.assemblyLines.indexOf(line)];
  const piece = contents.rows[row]?.[1].find((own) => Array.isArray(own) && own[0] === register);
  return piece ? contents.values[Number(piece[1])] : undefined;
}

/** A register's name, with the variable that it was last given a value of.
 * @type {(register: string, line: number) => HTMLElement} */
function heading(register, line) {
  const { title = register, variable = null } = valueIn(register, line) || {};
  const name = variable === null ? "" : shortened(`${contents.values[variable].name}`, 8);
  return html("th", { scope: "row", title }, [html("small", {}, [name]), ` ${register}`]);
}

/** A row for each mask and vector register, and a column for each lane.
 * @param {Sight} sight */
export function laneTable({ moment, before, spell }) {
  const kept = bitsOf(moment.kept);
  /** @type {(name: string, line: number, words: Lanes, old: Lanes, isMask: boolean) => HTMLElement} */
  const row = (name, line, words, old, isMask) => {
    const cells = words.map((word, lane) => {
      const isOn = isMask ? word : kept[lane];
      const classes = `${isOn ? "on" : ""} ${word === old[lane] || word === null ? "" : "changed"}`;
      const text = word === null ? "·" : isMask ? `${word}` : spell(word);
      return html("td", { class: classes }, [text]);
    });
    const attributes = { "data-register": name, class: isMask ? "mask" : "" };
    return html("tr", attributes, [heading(name, line), ...cells]);
  };
  /** @type {(name: string, now: number, old: number, line?: number) => HTMLElement} */
  const mask = (name, now, old, line = 0) => row(name, line, bitsOf(now), bitsOf(old), true);
  const numbers = kept.map((_, lane) => html("th", { scope: "col" }, [`${lane}`]));
  return html("table", { class: "wave" }, [
    html("tr", {}, [html("th", {}, ["lane"]), ...numbers]),
    mask("exec", moment.exec, before.exec),
    mask("kept", moment.kept, moment.kept),
    mask("vcc", moment.vcc, before.vcc),
    ...moment.sgprs.flatMap(({ contents: word, isMask, writtenBy }, number) =>
      isMask && word !== null
        ? [mask(`s${number}`, word, before.sgprs[number].contents ?? ~word, writtenBy)]
        : [],
    ),
    ...moment.vgprs.flatMap(({ contents: words, writtenBy }, number) =>
      usedVgprs(contents.assembly).has(number)
        ? [row(`v${number}`, writtenBy, words, before.vgprs[number].contents, false)]
        : [],
    ),
  ]);
}

/** Those that hold a number.
 * @param {Sight} sight */
export function scalarCells({ moment, before, spell }) {
  /** @type {(text: string, hasChanged: boolean) => HTMLElement} */
  const cell = (text, hasChanged) =>
    html("span", { class: hasChanged ? "cell changed" : "cell" }, [text]);
  const sgprs = moment.sgprs.flatMap(({ contents: word, isMask }, number) =>
    word === null || isMask
      ? []
      : [cell(`s${number} ${spell(word)}`, word !== before.sgprs[number].contents)],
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
 * @type {(sight: Sight, visit: (line: number) => void) => HTMLElement} */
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
