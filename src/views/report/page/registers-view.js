// Register pressure and the lifetimes of stack slots, along the code after the marking pass.

const PLOT_HEIGHT = 128;
/** Above the plot are the blocks' names, and below it the spill code. */
const PLOT_MARGIN = 18;
const LANE_HEIGHT = 17;
/** The names on the left, and the same with the gap after them. */
const AXIS_WIDTH = 192;
const LABEL_WIDTH = 200;
/** The width of an instruction: at first at least, and ever at most. */
const LEGIBLE_UNIT = 3;
const MAX_UNIT = 36;

/** The marks, each as a path around its centre. */
const SHAPES = {
  store: "m-4.5 -4h9l-4.5 8z",
  load: "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
  lastUse: "m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z",
};

/** One path for each kind of access. `unit` is the width of an instruction.
 * @type {(lanes: Lane[], unit: number, yOf: (lane: number) => number) => SVGElement[]} */
function accessMarks(lanes, unit, yOf) {
  return Object.entries(SHAPES).map(([kind, shape]) => {
    const marks = lanes.flatMap((lane, index) =>
      lane.accesses
        .filter((access) => access[1] === kind)
        .map(([x]) => `M${(x + 0.5) * unit} ${yOf(index)}${shape}`),
    );
    return svg("path", { class: `mark ${kind}`, d: marks.join("") });
  });
}

/** @type {(chart: Chart, unit: number) => {axis: SVGElement, plot: SVGElement}} */
function pressurePlot({ rows, wanted, used, limit, slots }, unit) {
  const peak = wanted.concat(used).reduce((a, b) => Math.max(a, b), 1);
  const top = limit <= 1.5 * peak ? Math.max(peak, limit) : peak;
  const [width, height, floor] = [
    rows.length * unit,
    PLOT_HEIGHT + 2 * PLOT_MARGIN,
    PLOT_HEIGHT + PLOT_MARGIN,
  ];
  /** @type {(count: number) => number} */
  const y = (count) => floor - (count / top) * (PLOT_HEIGHT - 4);
  /** @type {(counts: number[], name: string) => SVGElement} */
  const area = (counts, name) => {
    const outline = counts.map((count, x) =>
      count === counts[x - 1] ? "" : `H${x * unit}V${y(count)}`,
    );
    return svg("path", { class: name, d: `M0 ${floor}${outline.join("")}H${width}V${floor}z` });
  };

  const parts = [area(wanted, "wanted"), area(used, "used")];
  let free = 0;
  rows.forEach((row, x) => {
    const label = /^bb\.\d+/.exec(rowText(row));
    if (!label || x * unit < free || x * unit + 8 * label[0].length > width + 20) return;
    free = x * unit + 8 * label[0].length + 8;
    parts.push(
      svg("path", { class: "boundary", d: `M${x * unit} 2V${floor}` }),
      svg("text", { x: x * unit + 3, y: 12 }, [label[0]]),
    );
  });
  const calls = rows.map((row, x) =>
    /_CALL/.test(rowText(row)) ? `M${(x + 0.5) * unit} ${PLOT_MARGIN}V${floor}` : "",
  );
  parts.push(svg("path", { class: "call", d: calls.join("") }));
  if (limit <= top) parts.push(svg("path", { class: "limit", d: `M0 ${y(limit)}H${width}` }));
  parts.push(
    ...accessMarks(
      slots.filter((lane) => lane.isSpill),
      unit,
      () => floor + PLOT_MARGIN / 2,
    ),
  );

  /** @type {(height: number, text: string) => SVGElement} */
  const tick = (height, text) => svg("text", { x: AXIS_WIDTH - 2, y: height + 4 }, [text]);
  const ticks = [tick(floor - 4, "0"), tick(floor + PLOT_MARGIN / 2, "spill code")];
  const isCrowded = limit > top || Math.abs(y(limit) - y(peak)) < 12;
  ticks.push(tick(y(peak), isCrowded ? `peak ${peak}, limit ${limit}` : `peak ${peak}`));
  if (!isCrowded) ticks.push(tick(Math.min(y(limit), floor - 16), `limit ${limit}`));
  return {
    axis: svg("svg", { class: "axis", width: AXIS_WIDTH, height }, ticks),
    plot: svg("svg", { width, height }, parts),
  };
}

/** @type {(chart: Chart, unit: number) => {axis: SVGElement, plot: SVGElement}} */
function lifetimePlot({ rows, slots }, unit) {
  /** @type {(lane: number) => number} */
  const y = (lane) => (lane + 0.5) * LANE_HEIGHT;
  /** A segment begins and ends at an instruction's middle, or where a block does.
   * @type {(entry: number) => number} */
  const x = (entry) =>
    (entry + (entry < rows.length && !rowText(rows[entry]).startsWith("bb.") ? 0.5 : 0)) * unit;
  const bars = slots.flatMap((lane, index) =>
    lane.segments.map(([start, end]) => `M${x(start)} ${y(index)}H${x(end)}`),
  );
  const titles = slots.map(({ title }, index) =>
    svg("text", { x: AXIS_WIDTH - 2, y: y(index) + 4 }, [
      svg("title", {}, [title]),
      shortened(title, 28),
    ]),
  );
  const height = slots.length * LANE_HEIGHT;
  const parts = [
    svg("path", { class: "lifetime", d: bars.join("") }),
    ...accessMarks(slots, unit, y),
  ];
  return {
    axis: svg("svg", { class: "axis", width: AXIS_WIDTH, height }, titles),
    plot: svg("svg", { width: rows.length * unit, height }, parts),
  };
}

/** @type {(spill: Spill) => Child[]} */
function spillNotes({ value, outcome, reasons }) {
  return [html("p", {}, [html("code", {}, [value]), ` is ${outcome}.`]), sentences(reasons)];
}

/** @type {(chart: Chart, entry: number) => Child[]} */
function notesOnEntry({ wanted, used, slots, spills }, entry) {
  /** @type {Child[]} */
  const notes = [
    html("h3", {}, [
      `At ${16 * entry}: pressure ${wanted[entry]}, registers in use ${used[entry]}`,
    ]),
  ];
  for (const lane of slots) {
    for (const [, kind, verdict] of lane.accesses.filter(([own]) => own === entry)) {
      const [verb, rest] =
        kind === "store"
          ? ["A store to ", "."]
          : ["A load from ", `. ${verdict[0].toUpperCase()}${verdict.slice(1)}.`];
      notes.push(
        html("p", { class: "verdict" }, [verb, html("code", {}, [lane.title]), ...withLinks(rest)]),
      );
      if (lane.spill !== null) notes.push(...spillNotes(spills[lane.spill]));
    }
  }
  return notes;
}

/** @type {(chart: Chart, pick: (entry: number) => void) => Child[]} */
function notesOnFunction({ peaks, spills, limit, wanted }, pick) {
  const peak = wanted.reduce(
    (best, pressure, entry) => (pressure > wanted[best] ? entry : best),
    0,
  );
  const notes = peaks.flatMap(({ summary, live }) => [
    html("p", {}, withLinks(summary)),
    html("p", { class: "live" }, [
      "Live there: ",
      ...live.map((value) => html("span", { class: "cell" }, [value])),
    ]),
  ]);
  const heading = html("h3", {}, [
    spills.length ? "Why each value is spilled" : "Nothing is spilled",
  ]);
  const hint = aside("To see spills, lower the register limit to 8.");
  return [
    html("h3", {}, [link(`The peak, at ${16 * peak}`, () => pick(peak))]),
    ...notes,
    heading,
    ...(spills.length || limit === 8 ? spills.flatMap(spillNotes) : [hint]),
  ];
}

/** @type {(main: HTMLElement, subject: FunctionData) => void} */
function registersView(main, { name, chart }) {
  if (!chart) return showNothing(main, `The IR passes have left nothing of ${name}.`);
  const { rows } = chart;
  const cursor = html("div", { class: "cursor", hidden: "" });
  const canvas = html("div", { class: "canvas" });
  const scroller = html(
    "div",
    {
      class: "chart",
      tabindex: 0,
      role: "img",
      "aria-label": "Chart; the text below gives its figures",
    },
    [canvas],
  );
  const here = html("div", { class: "here", "aria-live": "polite" }, [
    aside("Click the chart or an instruction to learn what happens there."),
  ]);
  blockLinks.follow = (label) => {
    const entry = rows.findIndex((row) => rowText(row).startsWith(`${label}:`));
    if (entry >= 0) listing.pick(entry);
  };
  const notes = prose([here, ...notesOnFunction(chart, (entry) => listing.pick(entry))]);
  let [unit, picked] = [LEGIBLE_UNIT, -1];

  const placeCursor = () => {
    if (picked < 0) return;
    cursor.hidden = false;
    cursor.style.cssText = `left: ${LABEL_WIDTH + picked * unit}px; width: ${Math.max(unit, 2)}px`;
    const [x, room] = [picked * unit - scroller.scrollLeft, scroller.clientWidth - LABEL_WIDTH];
    if (x < 0 || x + unit > room) scroller.scrollLeft += x - room / 2;
  };
  /** @param {number} entry */
  const onPick = (entry) => {
    remember("at", (picked = entry));
    placeCursor();
    const lane = chart.slots.findIndex(({ accesses }) => accesses.some(([own]) => own === entry));
    const room = scroller.clientHeight - PLOT_HEIGHT - 2 * PLOT_MARGIN - LANE_HEIGHT;
    if (lane >= 0)
      scroller.scrollTop = clamp(scroller.scrollTop, lane * LANE_HEIGHT - room, lane * LANE_HEIGHT);
    here.replaceChildren(...notesOnEntry(chart, entry));
    notes.scrollTop = 0;
  };
  const items = rows.map((row, entry) => ({ ...itemOf(row), gutter: `${16 * entry}` }));
  const listing = new Listing("MIR after marking", items, { onPick });

  /** @param {number} factor */
  const zoom = (factor) => {
    const fitting = (scroller.offsetWidth - LABEL_WIDTH - 30) / rows.length;
    unit = Math.min(MAX_UNIT, Math.max(fitting, unit * factor * factor));
    const bands = [pressurePlot(chart, unit), lifetimePlot(chart, unit)];
    canvas.replaceChildren(
      ...bands.map(({ axis, plot }) => html("div", { class: "band" }, [axis, plot])),
      cursor,
    );
    bands.forEach(({ plot }, band) =>
      plot.addEventListener("click", (event) => {
        const { left, top } = plot.getBoundingClientRect();
        const x = (event.clientX - left) / unit;
        // In a slot's lane, a click goes to the nearest of its marks.
        const lane = band
          ? chart.slots[Math.floor((event.clientY - top) / LANE_HEIGHT)]
          : undefined;
        const marks = lane ? lane.accesses.map(([entry]) => entry) : [Math.floor(x)];
        listing.pick(
          marks.reduce((a, b) => (Math.abs(b + 0.5 - x) < Math.abs(a + 0.5 - x) ? b : a)),
        );
      }),
    );
    placeCursor();
  };

  const keys = legend([
    ["used", "registers in use"],
    ["wanted", "pressure beyond that, before spilling"],
    ["call", "a call, which overwrites registers"],
    ["lifetime", "a slot is live"],
    ["store", "store or spill"],
    ["load", "load or reload"],
    ["lastUse", "last-use load"],
  ]);
  main.append(
    pane("Registers and stack slots along the code", [scroller, keys], zoomButtons(zoom)),
    pane(
      "MIR after marking",
      [listing.element],
      [html("small", {}, ["the margin gives the slot index"]), detailsSwitch()],
    ),
    pane("Why", [notes]),
  );
  zoom(1);
  const rowOfPick = () => (pointer.pinned ? listing.rowFor(pointer.pinned) : -1);
  pointer.followers.add((origin) => origin || rowOfPick() < 0 || listing.select(rowOfPick()));
  const entry = recall("at", rows.length, rowOfPick());
  if (entry >= 0 && pointer.pinned) listing.select(entry);
  else if (entry >= 0) listing.pick(entry);
}
