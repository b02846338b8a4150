// Steps through the assembly on the simulator, and shows the wave.

import { FORMATS, laneTable, scalarCells, slotTable } from "./wave.js";

/** @returns {import("./step-view.js").Gait} */
export function byInstructions() {
  /** The one that is shown, and the one before that.
   * @type {Moment[]} */
  let moments = [];
  const items = contents.assembly.map(itemOf);
  const listing = new Listing("Assembly", items);
  const [lanes, slots] = [prose(), prose()];

  const draw = () => {
    const [moment, before = moment] = moments;
    if (!moment) return;
    const sight = { moment, before, spell: FORMATS[recall("format", FORMATS.length)][1] };
    lanes.replaceChildren(html("div", { class: "scalars" }, scalarCells(sight)), laneTable(sight));
    slots.replaceChildren(
      slotTable(sight, (own) => listing.pick(contents.assemblyLines.indexOf(own))),
    );
    slots.querySelector(".fresh td")?.scrollIntoView({ block: "nearest" });
  };
  const names = FORMATS.map(([name]) => name);
  const formats = menu("Numbers", names, recall("format", FORMATS.length), (index) => {
    remember("format", index);
    draw();
  });
  const hint = html("small", {}, [
    "· is not set; a faint lane is off, or its next result is not kept",
  ]);

  return {
    panes: [
      pane("Assembly", [listing.element]),
      pane("Stack slots", [slots]),
      pane("Registers", [lanes], [hint, formats]),
    ],
    isWithinLines: true,
    task: (step) => ({ step }),
    stops: (test) =>
      contents.assemblyLines.filter((_, index) =>
        [items[index].line, items[index].otherLine].some((line) => line && test(line)),
      ),
    show({ moment }) {
      if (!moment) return null;
      moments = [moment, moments[0]];
      const index = contents.assemblyLines.indexOf(moment.line);
      listing.show(
        items.map((item, own) => (own === index ? { ...item, className: "current" } : item)),
      );
      for (const own of [index + 1, index + 2, index])
        listing.reveal(Math.min(own, items.length - 1));
      draw();
      return { ...moment, line: items[index]?.line || 0 };
    },
  };
}
