// The program that is shown, and what the views look up in it.

/** A report has one. The playground replaces it at each keystroke.
 * @type {Contents} */
let contents;

/** Makes `compute` run once for each object.
 * @template {object} K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V} */
function cached(compute) {
  const results = new WeakMap();
  return (key) => (results.has(key) ? results : results.set(key, compute(key))).get(key);
}

/** @type {(pieces: Piece[], hasDetails?: boolean) => string} */
function textOf(pieces, hasDetails = true) {
  return pieces
    .filter((piece) => hasDetails || typeof piece === "string" || piece.length === 2)
    .map((piece) => (typeof piece === "string" ? piece : piece[0]))
    .join("");
}

/** @type {(row: RowId) => string} */
function rowText(row) {
  return textOf(contents.rows[row][1]);
}

/** @type {(pieces: Piece[]) => ValueId[]} */
function valuesIn(pieces) {
  return pieces.flatMap((piece) =>
    typeof piece !== "string" && piece.length === 2 ? [piece[1]] : [],
  );
}

/** The views number the lines of all files in one series. This is the way back.
 * @type {(line: number) => [file: string, line: number]} */
function placeOfLine(line) {
  const [name, first] = contents.files.findLast(([, first]) => first <= line) || contents.files[0];
  return [name, line + 1 - first];
}

/** A file's line in that series, or 0 if the program does not use the file.
 * @type {(file: string, line: number) => number} */
function lineInFile(file, line) {
  const first = contents.files.find(([name]) => name === file)?.[1];
  return first ? first - 1 + line : 0;
}

/** A line of the first file is given by `word` and its number, and any other as `own.h:7`.
 * @type {(line: number, word?: string) => string} */
function nameOfLine(line, word = "line ") {
  const [file, own] = placeOfLine(line);
  return own === line ? word + line : `${shortened(file.replace(/.*[\\/]/, ""), 12)}:${own}`;
}

/** The source lines that have code in a listing. */
const linesIn = cached((/** @type {RowId[]} */ rows) => {
  const lines = new Set();
  for (const row of rows) lines.add(contents.rows[row][0]).add(contents.rows[row][2]);
  return lines;
});

/** The pass after which a line has no code, or -1.
 * @param {number} line */
function removerOf(line) {
  if (!contents.parts.includes("passes") || linesIn(contents.assembly).has(line)) return -1;
  const has = contents.stages.map(({ listing }) => listing && linesIn(listing).has(line));
  return has.includes(true) ? has.indexOf(false, has.lastIndexOf(true)) : -1;
}

/** The optimisation that has taken the last store, call or branch from a line that has no code
 * left, or -1. What only served those, such as an address, may go much later.
 * @param {number} line */
function disarmerOf(line) {
  const earlier = contents.stages.slice(0, Math.max(0, removerOf(line)));
  return earlier.findLastIndex(({ name, losses }) => name !== "mem2reg" && losses.includes(line));
}

/** For each value, the first stage that has it. */
const firstStages = cached((/** @type {Contents} */ { stages, rows }) => {
  /** @type {Map<ValueId, number>} */
  const found = new Map();
  const seen = new Set();
  stages.forEach(({ listing }, index) => {
    for (const row of (listing || []).filter((row) => !seen.has(row))) {
      seen.add(row);
      valuesIn(rows[row][1]).forEach((value) => found.has(value) || found.set(value, index));
    }
  });
  return found;
});

/** @type {(steps: Step[], phi: string) => number} */
function stepThatPlaces(steps, phi) {
  return steps.findIndex(({ changes }) =>
    changes.some((change) => change.kind === "phi" && change.text.startsWith(`${phi} =`)),
  );
}

/** The step of Mem2Reg that places a phi, if that pass does.
 * @type {(value: ValueId) => {name: string, index: number, step: Step} | null} */
function placementOf(value) {
  const [name, phi] = contents.values[value].phi || [];
  const steps = contents.functions.find((own) => own.name === name)?.mem2reg?.[1] || [];
  const index = stepThatPlaces(steps, `${phi}`);
  return name && index >= 0 ? { name, index, step: steps[index] } : null;
}

/** For each value, the virtual register that holds it once the phis are gone. */
const websOfValues = cached((/** @type {Contents} */ { functions }) => {
  /** @type {Map<ValueId, {name: string, index: number, web: Web}>} */
  const found = new Map();
  for (const { name, allocation } of functions) {
    allocation?.webs.forEach((web, index) =>
      web.values.forEach((value) => found.set(value, { name, index, web })),
    );
  }
  return found;
});

/** For each source line, the start and end of each comment in it. */
const commentsOf = cached((/** @type {Contents} */ { source, isIr }) => {
  const lines = source.map(rowText);
  const tokens = isIr
    ? /"[^"\n]*"|;.*/g
    : /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
  /** @type {[start: number, end: number][][]} */
  const comments = lines.map(() => []);
  let [line, lineStart] = [0, 0];
  for (const { 0: text, index = 0 } of lines.join("\n").matchAll(tokens)) {
    let start = index;
    for (const part of /^["']/.test(text) ? [] : text.split("\n")) {
      while (start > lineStart + lines[line].length) lineStart += lines[line++].length + 1;
      comments[line].push([start - lineStart, start - lineStart + part.length]);
      start += part.length + 1;
    }
  }
  return comments;
});
