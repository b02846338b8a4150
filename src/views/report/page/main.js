// The frame of the page: tabs, the choice of function, the theme, and the keys that work anywhere.

/** @type {{name: string, title: string, show: (main: HTMLElement, subject: FunctionData) => void}[]} */
const VIEWS = [
  { name: "code", title: "Code", show: codeView },
  { name: "passes", title: "Passes", show: passesView },
  {
    name: "levels",
    title: contents.levels.map((level) => level.name).join(" / "),
    show: levelsView,
  },
  { name: "graph", title: "Graph", show: graphView },
  { name: "mem2reg", title: "Mem2Reg", show: mem2regView },
  { name: "registers", title: "Registers", show: registersView },
  { name: "run", title: "Run", show: runView },
  { name: "lanes", title: "Lanes", show: lanesView },
];

/** Keys that the current view takes for itself.
 * @type {Map<string, () => void>} */
const viewKeys = new Map();

/** The function in the address, or else the user's one with the most blocks. */
function chosenFunction() {
  const { functions } = contents;
  /** @type {(own: FunctionData) => number} */
  const size = (own) => (own.graph && own.line ? own.graph.blocks.length : 0);
  const named = functions.find(({ name }) => name === place.get("function"));
  return named || functions.reduce((a, b) => (size(b) > size(a) ? b : a));
}

/** @param {number} index */
function showView(index) {
  const { name, show } = VIEWS[index];
  remember("view", name);
  tabs.forEach((tab, own) =>
    fill(tab, { "aria-selected": `${own === index}`, tabindex: own === index ? 0 : -1 }, []),
  );
  pointer.listings.clear();
  pointer.hovered = null;
  viewKeys.clear();
  panel.className = name;
  panel.replaceChildren();
  show(panel, chosenFunction());
  lightUp(null, true);
}

function currentView() {
  return Math.max(
    0,
    VIEWS.findIndex(({ name }) => name === place.get("view")),
  );
}

/** @param {number} index */
function chooseFunction(index) {
  const { name, line } = contents.functions[index];
  remember("function", name);
  ["block", "step", "at"].forEach((key) => remember(key, null));
  pin({ line, value: null }, null);
  showView(currentView());
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {KeyboardEvent} event */
function pressAnywhere(event) {
  const element = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || element.matches("select")) return;
  const own = viewKeys.get(event.key);
  const turn =
    element.matches("[role=tab]") && !own ? ["ArrowLeft", "", "ArrowRight"].indexOf(event.key) : -1;
  const view =
    turn < 0
      ? parseInt(event.key, 10) - 1
      : (currentView() + turn - 1 + VIEWS.length) % VIEWS.length;
  if (own) {
    own();
  } else if (VIEWS[view]) {
    showView(view);
    tabs[view].focus();
  } else if (event.key === "Escape") {
    pin(null, null);
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
}

const tabs = VIEWS.map(({ name, title }, index) =>
  button(title, () => showView(index), {
    role: "tab",
    id: `tab-${name}`,
    title: `Key ${index + 1}`,
  }),
);
const panel = html("main", { role: "tabpanel" });

function start() {
  const { name, options, functions, source } = contents;
  document.title = `${name} · toyc report`;
  const choice = menu(
    "Function",
    functions.map((own) => own.name),
    functions.indexOf(chosenFunction()),
    chooseFunction,
  );
  const header = html("header", { id: "top" }, [
    html("h1", { title: name }, [name.slice(name.lastIndexOf("/") + 1)]),
    html("small", {}, [options]),
    html("nav", { role: "tablist" }, tabs),
    html("label", {}, ["Function", choice]),
    button("Light / dark", switchTheme, { id: "theme" }),
  ]);
  document.body.append(header, panel, pointer.status);
  document.addEventListener("keydown", pressAnywhere, true);

  const line = recall("line", source.length + 1);
  pointer.pinned = line ? { line, value: null } : null;
  showView(currentView());
}

start();
