// A run: counts for each line, and what last-use marks save in the cache model.

const CACHE_ASSUMPTIONS =
  "These figures come from a model, not from a GPU. The cache holds one wave's scratch and nothing " +
  "else. A line is one dword for all 32 lanes: 128 bytes. The least recently used line is evicted. " +
  "A dirty line is written back then, or when the program ends. A last-use load frees its line " +
  "without a write-back.";

/** @type {(run: Execution) => HTMLElement} */
function cacheTable({ cache }) {
  const unmarked = cache[0][1].write_backs;
  const rows = cache.map(([policy, { write_backs: count, peak_dirty_bytes: peak }]) => [
    policy,
    grouped(count),
    html("meter", { max: Math.max(1, unmarked), value: count, "aria-hidden": "true" }),
    unmarked ? `${((100 * (unmarked - count)) / unmarked).toFixed(1)}%` : "",
    grouped(peak),
  ]);
  return table(["--last-use", "write-backs", "", "saved", "peak dirty bytes"], rows);
}

/** @param {Execution} run */
function outputOf({ output, outputIsCut }) {
  return outputIsCut ? `${output}\n(the rest is left out)` : output;
}

/** @type {(run: Execution) => Child[]} */
function objectionOf({ objection }) {
  return objection ? [html("pre", { class: "fault" }, withLinks(`But ${objection}`))] : [];
}

/** How the run has ended.
 * @type {(run: Execution) => Child[]} */
function endingOf({ fault, status }) {
  if (!fault) return [html("h3", {}, [`Exit status ${status}`])];
  return [
    html("h3", {}, ["The program was stopped"]),
    html("pre", { class: "fault", tabindex: 0 }, withLinks(fault)),
  ];
}

/** @type {(run: Execution) => Child[]} */
function hottestLine({ lineCounts, stats }) {
  const heats = lineCounts.map((counts) => (counts ? counts[stats ? 1 : 0] : 0));
  const index = heats.reduce((best, heat, own) => (heat > heats[best] ? own : best), 0);
  const count = grouped(heats[index] || 0);
  if (!heats[index]) return [];
  const inLibrary = lineCounts[index]?.[2];
  const share = inLibrary ? `, ${grouped(inLibrary)} of them in the C library` : "";
  const measure = stats ? `takes ${count} instructions${share}` : `ran ${count} times`;
  const place = lineLink(nameOfLine(index + 1), index + 1);
  return [html("p", { id: "hottest" }, ["The hottest is ", place, `, which ${measure}.`])];
}

/** @type {(run: Execution) => Child[]} */
function machineFigures(run) {
  if (!run.stats)
    return [
      aside("The simulator's figures are given only for a run that it has repeated to its end."),
    ];
  const stats = Object.entries(run.stats).map(([name, count]) => [
    name.replace("last_use", "last-use").replace("_", " ").replace("alu", "ALU"),
    grouped(count),
  ]);
  return [
    html("h3", {}, [
      `What last use buys, in a model of a scratch cache of ${grouped(run.cacheBytes)} bytes`,
    ]),
    ...(run.cache.length
      ? [cacheTable(run), aside(CACHE_ASSUMPTIONS)]
      : [aside("Too little of the time limit was left for the model.")]),
    html("h3", {}, ["Executed on the simulator"]),
    table([], stats),
  ];
}

/** @param {HTMLElement} main */
function runView(main) {
  const { run } = contents;
  if (!run) return showNothing(main, `The program has not been run. ${host.howToRun}`);
  const results = prose([
    ...endingOf(run),
    ...objectionOf(run),
    run.output
      ? html("pre", { id: "output", tabindex: 0 }, [outputOf(run)])
      : "It printed nothing.",
    ...(run.standardError
      ? [html("h3", {}, ["Standard error"]), html("pre", { tabindex: 0 }, [run.standardError])]
      : []),
    ...hottestLine(run),
    ...machineFigures(run),
  ]);
  main.append(countedSource(), pane("The run", [results]));
}
