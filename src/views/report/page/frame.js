// What is around the views: tabs, the choice of function, and the keys that work anywhere.

/**
 * @typedef {object} View
 * @property {string} name
 * @property {string} title
 * @property {(main: HTMLElement, subject: FunctionData) => void} show
 * @property {() => Part[]} [needs]
 * @property {string} [choice] The part of the address that has what was chosen in it.
 * @property {"graph" | "mem2reg" | "chart"} [of] What it shows of a function, if it shows only one.
 */

/** @type {View[]} */
const VIEWS = [
  {
    name: "code",
    title: "Code",
    show: codeView,
    needs: () => (place.has("ir") || place.has("mir") ? ["passes"] : []),
  },
  { name: "passes", title: "Passes", show: passesView, needs: () => ["passes"], choice: "pass" },
  { name: "levels", title: "Levels", show: levelsView, needs: () => ["levels"] },
  {
    name: "graph",
    title: "Graph",
    show: graphView,
    needs: () => ["graphs"],
    of: "graph",
    choice: "block",
  },
  { name: "mem2reg", title: "Mem2Reg", show: mem2regView, needs: () => ["mem2reg"], of: "mem2reg" },
  {
    name: "registers",
    title: "Registers",
    show: registersView,
    needs: () => ["registers"],
    of: "chart",
    choice: "at",
  },
  { name: "run", title: "Run", show: runView },
  { name: "lanes", title: "Lanes", show: lanesView },
  {
    name: "allocation",
    title: "Allocation",
    show: allocationView,
    needs: () => ["registers"],
    of: "chart",
    choice: "web",
  },
];

/** The parts of the address that mean something only within one function. */
const WITHIN_FUNCTION = { block: null, step: null, at: null, web: null };

/** What differs between a report and the playground. */
const host = {
  hasEditor: false,
  howToRun: "Make the page with --input FILE, or with --run if it needs no input.",
  /** Asks for the same program with these parts. `showContents` gets the answer.
   * @type {(parts: Part[]) => void} */
  fetch: () => {},
  /** @type {(line: number) => void} */
  onPick: () => {},
};

/** Keys that the current view takes for itself.
 * @type {Map<string, () => void>} */
const viewKeys = new Map();
const tabStrip = html("nav", { role: "tablist" });
const functionMenu = menu("Function", [], 0, chooseFunction);
const panel = html("main", { role: "tabpanel", tabindex: -1 });

/** @param {Part[]} parts */
function lacks(parts) {
  return parts.some((part) => !contents.parts.includes(part));
}

function currentView() {
  return VIEWS.find(({ name }) => name === place.get("view")) || VIEWS[0];
}

function neededParts() {
  return currentView().needs?.() || [];
}

/** The function in which a line stands, or else the one into which that has been inlined.
 * @param {number} line */
function functionOfLine(line) {
  const { of } = currentView();
  const above = contents.functions.filter((own) => own.line > 0 && own.line <= line);
  const own = above.sort((a, b) => a.line - b.line).pop();
  if (!own || !of || own[of]) return own;
  /** @type {(other: FunctionData) => boolean} */
  const hasIt = ({ graph, chart }) =>
    graph ? blockOfLine(graph, line) >= 0 : !!chart && linesIn(chart.rows).has(line);
  return contents.functions.find(hasIt) || own;
}

/** The function in the address, or else that of the picked line, or else the user's largest. */
function chosenFunction() {
  const { functions } = contents;
  /** @type {(own: FunctionData) => number} */
  const size = ({ line, graph, mem2reg, chart }) => {
    const sizes = {
      graph: graph?.blocks.length,
      mem2reg: mem2reg?.[0].blocks.length,
      chart: chart?.rows.length,
    };
    return (line && sizes[currentView().of || "graph"]) || 0;
  };
  const named = functions.find(({ name }) => name === place.get("function"));
  return (
    named || functionOfLine(pinnedLine()) || functions.reduce((a, b) => (size(b) > size(a) ? b : a))
  );
}

/** A view of one function stays with it, since its code may have lines that were inlined. In the
 * other views the function follows the picked line. Each view that is not open will open at the pick,
 * rather than where it was left. */
function followPick() {
  host.onPick(pinnedLine());
  if (!pinnedLine()) return;
  if (!currentView().of) forgetFunction();
  for (const view of VIEWS) if (view.choice && view !== currentView()) remember(view.choice, null);
}

function forgetFunction() {
  ["function", ...Object.keys(WITHIN_FUNCTION)].forEach((key) => remember(key, null));
  functionMenu.selectedIndex = contents.functions.indexOf(chosenFunction());
}

/** Picks a line from outside the views, which follow it into its function.
 * @param {number} line */
function pointAt(line) {
  const leaves =
    currentView().of && (functionOfLine(line) || chosenFunction()) !== chosenFunction();
  pin({ line, value: null }, null);
  if (!leaves) return;
  forgetFunction();
  showView();
}

/** @param {number} index */
function chooseFunction(index) {
  const { name, line } = contents.functions[index];
  advance({ function: name, line: line || null, ...WITHIN_FUNCTION });
  showPlace();
}

/** @param {Record<string, string | number | null>} changes */
function goTo(changes) {
  const isElsewhere = "function" in changes && changes.function !== place.get("function");
  advance({ ...(isElsewhere ? WITHIN_FUNCTION : {}), ...changes });
  showView();
  if (!tabStrip.contains(document.activeElement)) panel.focus();
}

/** Shows all that the address says. */
function showPlace() {
  const line = recall("line", Infinity);
  pointer.pinned = line ? { line, value: null } : null;
  host.onPick(line);
  showView();
}

function showView() {
  const view = currentView();
  [...tabStrip.children].forEach((tab, index) =>
    fill(
      tab,
      { "aria-selected": `${VIEWS[index] === view}`, tabindex: VIEWS[index] === view ? 0 : -1 },
      [],
    ),
  );
  panel.setAttribute("aria-labelledby", `tab-${view.name}`);
  if (!contents) return;
  panel.setAttribute("aria-busy", `${lacks(neededParts())}`);
  if (lacks(neededParts())) return host.fetch(neededParts());

  [pointer.listings, pointer.followers, search.scopes, viewKeys].forEach((own) => own.clear());
  pointer.hovered = blockLinks.follow = null;
  restartSearch();
  const subject = chosenFunction();
  if (view.of) remember("function", subject.name);
  functionMenu.replaceChildren(...contents.functions.map(({ name }) => html("option", {}, [name])));
  functionMenu.selectedIndex = contents.functions.indexOf(subject);
  panel.className = panel.dataset.view = view.name;
  panel.replaceChildren();
  view.show(panel, subject);
  lightUp(null, true);
}

/** The same, but if the view stays, so do its scroll positions and the keyboard's place. */
function redraw() {
  const parts = () => [
    ...panel.querySelectorAll("[tabindex='0'], select, input, .controls button"),
  ];
  const old = panel.dataset.view === currentView().name ? parts() : [];
  const positions = old.map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]);
  const focused = old.findIndex((part) => part === document.activeElement);
  showView();
  parts().forEach((part, index) => {
    if (positions[index]?.some(Boolean)) part.scrollTo(positions[index][0], positions[index][1]);
    if (index === focused) /** @type {HTMLElement} */ (part).focus();
  });
  pointer.listings.forEach((listing) => listing.renderSoon());
  if (contents) lightUp(null, true);
}

/** @param {Contents} next */
function showContents(next) {
  // Values are numbered afresh each time.
  const { pinned } = pointer;
  if (pinned && pinned.value !== null) {
    const { title, place } = contents.values[pinned.value];
    const index = next.values.findIndex(
      (own) => own.title === title && `${own.place}` === `${place}`,
    );
    pinned.value = index < 0 ? null : index;
  }
  pointer.listings.clear();
  pointer.hovered = null;
  contents = next;
  redraw();
}

/** For a program that has yet to compile.
 * @param {string} reason */
function showNoContents(reason) {
  [pointer.listings, pointer.followers, search.scopes, viewKeys].forEach((own) => own.clear());
  contents = /** @type {never} */ (undefined);
  [panel, functionMenu, pointer.status].forEach((element) => element.replaceChildren());
  panel.setAttribute("aria-busy", "false");
  showNothing(panel, reason);
}

/** @param {KeyboardEvent} event */
function pressAnywhere(event) {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  const element = /** @type {HTMLElement} */ (event.target);
  const isTyping = element.closest(
    "select, textarea, [contenteditable], input:not([type=range], [type=checkbox])",
  );
  if (isTyping || altKey || !contents) return;
  const turn = tabStrip.contains(element) && { ArrowLeft: VIEWS.length - 1, ArrowRight: 1 }[key];
  const numbered = /^\d$/.test(key) && VIEWS[(Number(key) + 9) % 10];
  const own = viewKeys.get(shiftKey ? `Shift+${key}` : key);
  if (ctrlKey || metaKey ? key === "f" : key === "/") {
    search.box.focus();
    search.box.select();
  } else if (ctrlKey || metaKey) {
    return;
  } else if (turn) {
    const index = (VIEWS.indexOf(currentView()) + turn) % VIEWS.length;
    goTo({ view: VIEWS[index].name });
    /** @type {HTMLElement} */ (tabStrip.children[index]).focus();
  } else if (own) {
    own();
  } else if (numbered) {
    goTo({ view: numbered.name });
    panel.focus();
  } else if (key === "Escape") {
    pin(null, null);
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
}

/** `before` and `after` stand beside the tabs.
 * @type {(before: Child[], after: Child[]) => HTMLElement} */
function viewFrame(before, after) {
  VIEWS.forEach(({ name, title }, index) => {
    // The arrow keys then go to the view, and not along the tabs.
    const open = () => {
      goTo({ view: name });
      panel.focus();
    };
    tabStrip.append(
      button(title, open, { role: "tab", id: `tab-${name}`, title: `Key ${(index + 1) % 10}` }),
    );
  });
  document.addEventListener("keydown", pressAnywhere, true);
  const header = html("header", { id: "top" }, [
    ...before,
    tabStrip,
    functionMenu,
    searchField(),
    ...after,
  ]);
  showPlace();
  return html("div", { id: "frame" }, [header, panel, pointer.status]);
}
