// Steps through the assembly, forwards and back. The compiler's worker runs to each moment afresh.

import { wordsOf } from "./editor.js";
import { FORMATS, laneTable, scalarCells, slotTable } from "./wave.js";

/** The lines of the assembly whose source line passes `test`.
 * @param {(line: number) => boolean} test */
function assemblyLinesOf(test) {
  return contents.assemblyLines.filter((_, index) => {
    const [line] = contents.rows[contents.assembly[index]];
    return line > 0 && test(line);
  });
}

/** @type {(moment: Moment, line: number) => Child[]} */
function describeMoment({ steps, status, fault, isAtLimit }, line) {
  const count = html("b", {}, [`Step ${grouped(steps)}. `]);
  if (fault) return [count, ...withLinks(`It was stopped: ${fault}`)];
  if (status !== null) return [count, `It has ended with status ${status}.`];
  if (isAtLimit) return [count, "Stepping goes no further. Run has no such limit."];
  if (!line) return [count, "Next is code that the compiler has added."];
  return [
    count,
    `Next is part of line ${line}: `,
    html("code", {}, [shortened(rowText(contents.source[line - 1]).trim(), 100)]),
  ];
}

/** @type {(main: HTMLElement, ask: (goal: Goal) => Promise<Reply | null>, isEditing: () => boolean) => void} */
export function stepView(main, ask, isEditing) {
  /** @type {Moment | null} */
  let moment = null;
  /** @type {Moment | null} */
  let before = null;
  /** Runs ahead of `moment` while a key is held. */
  let steps = recall("moment", Number.MAX_SAFE_INTEGER);
  let [line, questions] = [0, 0];

  const items = contents.assembly.map(itemOf);
  const listing = new Listing("Assembly", items);
  const narration = html("p", { class: "narration", "aria-live": "polite" });
  const [lanes, scalars, slots, printed] = [
    prose(),
    html("div", { class: "scalars" }),
    prose(),
    html("code", { id: "so-far" }),
  ];

  const draw = () => {
    if (!moment) return;
    const scene = {
      moment,
      before: before || moment,
      spell: FORMATS[recall("format", FORMATS.length)][1],
    };
    lanes.replaceChildren(scalars, laneTable(scene));
    scalars.replaceChildren(...scalarCells(scene));
    slots.replaceChildren(
      slotTable(scene, (own) => listing.pick(contents.assemblyLines.indexOf(own))),
    );
    slots.querySelector(".fresh")?.scrollIntoView({ block: "nearest" });
    printed.textContent = moment.output
      ? `printed: ${moment.output.slice(-60).replace(/\n/g, "↵")}`
      : "";
  };

  /** @param {Moment} next */
  const show = (next) => {
    [before, moment] = [moment, next];
    remember("moment", next.steps);
    const index = contents.assemblyLines.indexOf(next.line);
    line = items[index]?.line || 0;
    listing.show(
      items.map((item, own) => (own === index ? { ...item, className: "current" } : item)),
    );
    if (!isEditing()) pin({ line, value: null }, listing);
    [index + 1, index + 2, index].forEach((own) => listing.reveal(Math.min(own, items.length - 1)));
    narration.replaceChildren(...describeMoment(next, line));
    draw();
  };

  /** @param {Goal} goal */
  const seek = async (goal) => {
    const question = ++questions;
    main.setAttribute("aria-busy", "true");
    const reply = await ask(goal);
    if (!narration.isConnected || !reply) return;
    if (reply.moment) show(reply.moment);
    else narration.replaceChildren(...reply.diagnostics.slice(0, 1).map(wordsOf));
    if (question !== questions) return;
    steps = reply.moment?.steps || 0;
    main.setAttribute("aria-busy", "false");
  };
  /** @param {number} goal */
  const go = (goal) => seek({ at: (steps = Math.max(0, goal)) });
  /** @type {(direction: "after" | "before", test: (line: number) => boolean) => void} */
  const goToLine = (direction, test) => {
    /** @type {[number, number[]]} */
    const stops = [steps, assemblyLinesOf(test)];
    seek(direction === "after" ? { after: stops } : { before: stops });
  };

  /** @type {[title: string, key: string, action: () => void][]} */
  const moves = [
    ["Start", "s", () => go(0)],
    ["⇤ Line", "p", () => goToLine("before", (own) => own !== line)],
    ["← Back", "ArrowLeft", () => go(steps - 1)],
    ["Next →", "ArrowRight", () => go(steps + 1)],
    ["Line ⇥", "n", () => goToLine("after", (own) => own !== line)],
    ["To the picked line", "t", () => goToLine("after", (own) => own === pinnedLine())],
    ["End", "e", () => goToLine("after", () => false)],
  ];
  const buttons = moves.map(([title, key, action]) => {
    viewKeys.set(key, action);
    return button(title, action, { title: `Key ${key}` });
  });
  const formats = menu(
    "Numbers",
    FORMATS.map(([name]) => name),
    recall("format", FORMATS.length),
    (index) => {
      remember("format", index);
      draw();
    },
  );
  main.append(
    html("div", { class: "stepper" }, [
      html("div", { class: "controls" }, [...buttons, printed]),
      narration,
    ]),
    pane("Assembly", [listing.element]),
    pane("Stack slots", [slots]),
    pane(
      "Registers",
      [lanes],
      [html("small", {}, ["· is not set; lanes that are off are faint"]), formats],
    ),
  );
  go(steps);
}
