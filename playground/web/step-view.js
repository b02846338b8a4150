// Steps through the program, forwards and back. The compiler's worker runs to each moment afresh.

import { wordsOf } from "./editor.js";
import { byInstructions } from "./instruction-steps.js";
import { byLines } from "./line-steps.js";

/**
 * What a step is, and what is shown between two.
 * @typedef {object} Gait
 * @property {HTMLElement[]} panes
 * @property {(goal: Goal) => Task} task
 * @property {(test: (line: number) => boolean) => number[]} stops For a goal at such source lines.
 * @property {(reply: Reply) => Standstill | null} show The result's line is one of the source.
 * @property {boolean} isWithinLines
 */

/** @type {[name: string, start: () => Gait][]} */
const GAITS = [
  ["instructions", byInstructions],
  ["variables", byLines],
];

/** @type {(standstill: Standstill, gait: Gait) => Child[]} */
function describe({ steps, line, status, fault, waitsForInput, isAtLimit }, { isWithinLines }) {
  const count = html("b", {}, [`Step ${grouped(steps)}. `]);
  const place = line ? [" at ", lineLink(nameOfLine(line), line)] : [];
  if (fault) return [count, "It was stopped", ...place, ...withLinks(`: ${fault}`)];
  if (status !== null) return [count, `It has ended with status ${status}.`];
  if (waitsForInput) return [count, "It waits for input. Type more into the Input box."];
  if (isAtLimit) return [count, "Stepping goes no further. Run has no such limit."];
  if (!line) return [count, "Next is code of the library, or that the compiler has added."];
  return [
    count,
    `Next is ${isWithinLines ? "part of " : ""}${nameOfLine(line)}: `,
    html("code", {}, [shortened(rowText(contents.source[line - 1]).trim(), 100)]),
  ];
}

/** @type {(main: HTMLElement, ask: (task: Task) => Promise<Reply | null>, isEditing: () => boolean) => void} */
export function stepView(main, ask, isEditing) {
  const chosen = recall("gait", GAITS.length);
  const gait = GAITS[chosen][1]();
  /** Runs ahead of what is shown while a key is held. */
  let steps = recall("moment", Number.MAX_SAFE_INTEGER);
  let [line, questions] = [0, 0];
  const narration = html("p", { class: "narration", "aria-live": "polite" });
  const printed = html("code", { id: "so-far" });

  /** @param {Standstill} next */
  const tell = (next) => {
    remember("moment", next.steps);
    line = next.line;
    if (!isEditing()) pin({ line, value: null }, [...pointer.listings][0] || null);
    narration.replaceChildren(...describe(next, gait));
    printed.textContent = next.output && `printed: ${next.output.slice(-30).replace(/\n/g, "↵")}`;
  };

  /** @param {Goal} goal */
  const seek = async (goal) => {
    const question = ++questions;
    main.setAttribute("aria-busy", "true");
    const reply = await ask(gait.task(goal));
    if (!narration.isConnected || !reply) return;
    const next = gait.show(reply);
    if (next) tell(next);
    else narration.replaceChildren(...reply.diagnostics.slice(0, 1).map(wordsOf));
    if (question !== questions) return;
    steps = next?.steps || 0;
    main.setAttribute("aria-busy", "false");
  };
  /** @param {number} goal */
  const go = (goal) => seek({ at: (steps = Math.max(0, goal)) });
  /** @type {(direction: "after" | "before", test: (line: number) => boolean) => void} */
  const goToLine = (direction, test) => {
    /** @type {[number, number[]]} */
    const stops = [steps, gait.stops(test)];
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
  const names = GAITS.map(([name]) => name);
  const gaits = menu("What to watch", names, chosen, (gait) => goTo({ gait, moment: null }));
  main.append(
    html("div", { class: "stepper" }, [
      html("div", { class: "controls" }, [gaits, ...buttons]),
      html("div", { class: "telling" }, [narration, printed]),
    ]),
    ...gait.panes,
  );
  go(steps);
}
