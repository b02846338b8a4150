// A run on the simulator: counts for each line, and what last-use marks save in the cache model.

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

/** @param {HTMLElement} main */
function runView(main) {
  const { run } = contents;
  if (!run)
    return showNothing(
      main,
      "The program was not run. Make the page with --input FILE, or with --run if it needs no input.",
    );
  const stats = Object.entries(run.stats).map(([name, count]) => [
    name.replace("last_use", "last-use").replace("_", " ").replace("alu", "ALU"),
    grouped(count),
  ]);
  const results = prose([
    html("h3", {}, [run.fault ? "The program was stopped" : `Exit status ${run.status}`]),
    ...(run.fault ? [html("pre", { class: "fault" }, [run.fault])] : []),
    run.output
      ? html("pre", { id: "output" }, [
          run.output,
          run.outputIsCut ? "\n(the rest is left out)" : "",
        ])
      : "It printed nothing.",
    html("h3", {}, [
      `What last use buys, in a model of a scratch cache of ${grouped(run.cacheBytes)} bytes`,
    ]),
    cacheTable(run),
    html("p", { class: "purpose" }, [CACHE_ASSUMPTIONS]),
    html("h3", {}, ["Executed"]),
    table([], stats),
  ]);
  const hint = html("small", {}, ["with how often each line ran"]);
  main.append(
    pane("Source", [sourceListing().element], [hint]),
    pane("On the simulator", [results]),
  );
}
