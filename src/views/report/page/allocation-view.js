// Which register each value has got, what it interferes with, and where its phis have gone.

/** More would not fit around the circle. */
const MAX_DRAWN = 16;
/** Of a value's phis, and of the edges with copies. */
const MAX_TOLD = 24;
const RING = { width: 400, height: 270, radiusX: 160, radiusY: 105, node: 15 };

/** The same hue for the same register, and far apart for neighbouring ones.
 * @param {string} register */
function hueOf(register) {
  return (Number(/\d+/.exec(register)) * 137.5) % 360;
}

/** One value's part of the interference graph: it is in the middle, and its neighbours around it.
 * @type {(webs: Web[], centre: number, choose: (index: number) => void) => SVGElement} */
function interferenceGraph(webs, centre, choose) {
  const around = webs[centre].neighbours.slice(0, MAX_DRAWN);
  const nodes = [
    { index: centre, x: 0, y: 0 },
    ...around.map((index, turn) => {
      const angle = (2 * Math.PI * (turn + 0.25)) / around.length;
      return { index, x: RING.radiusX * Math.cos(angle), y: RING.radiusY * Math.sin(angle) };
    }),
  ];
  const edges = nodes.flatMap((a, position) =>
    nodes
      .slice(position + 1)
      .filter((b) => webs[a.index].neighbours.includes(b.index))
      .map((b) =>
        svg("path", { class: position ? "chord" : "spoke", d: `M${a.x} ${a.y}L${b.x} ${b.y}` }),
      ),
  );
  const discs = nodes.map(({ index, x, y }) => {
    const { name, registers } = webs[index];
    const attributes = {
      class: index === centre ? "web current" : "web",
      transform: `translate(${x} ${y})`,
    };
    const disc = svg("g", attributes, [
      svg("title", {}, [`${name}: ${registers.join(", ")}`]),
      svg("circle", { r: RING.node }),
      svg("text", { y: 4 }, [`${registers[0]}${registers.length > 1 ? "+" : ""}`]),
      svg("text", { class: "name", y: y < 0 ? -RING.node - 4 : RING.node + 12 }, [
        shortened(name, 13),
      ]),
    ]);
    disc.style.setProperty("--hue", `${hueOf(registers[0])}`);
    disc.addEventListener("click", () => choose(index));
    return disc;
  });
  const viewBox = `${-RING.width / 2} ${-RING.height / 2} ${RING.width} ${RING.height}`;
  return svg(
    "svg",
    { viewBox, role: "img", "aria-label": "Interference; the text beside it has the same" },
    [...edges, ...discs],
  );
}

/** @type {(allocation: Allocation, web: Web, choose: (index: number) => void) => Child[]} */
function notesOnWeb({ webs, phis }, { name, reasons, neighbours, degree, phis: own }, choose) {
  const others = neighbours.flatMap((index) => [", ", link(webs[index].name, () => choose(index))]);
  const more = degree > neighbours.length ? ` and ${degree - neighbours.length} more` : "";
  const morePhis =
    own.length > MAX_TOLD ? [aside(`It holds ${own.length - MAX_TOLD} more phis.`)] : [];
  return [
    html("h3", {}, [name]),
    sentences(reasons),
    html(
      "p",
      { class: "neighbours" },
      degree
        ? ["It interferes with ", ...others.slice(1), more, "."]
        : ["It interferes with nothing."],
    ),
    ...(own.length ? [html("h3", {}, ["Where its phis have gone"])] : []),
    ...own
      .slice(0, MAX_TOLD)
      .flatMap((index) => [
        html("p", {}, [
          html("code", {}, [phis[index].name]),
          ": ",
          ...withLinks(phis[index].outcome),
          ".",
        ]),
        sentences(phis[index].inputs),
      ]),
    ...morePhis,
  ];
}

/** Those that name the value come first.
 * @type {(edges: Allocation["edges"], web: Web) => Child[]} */
function notesOnEdges(edges, { name }) {
  const word = new RegExp(`${name.split(" ")[0]}\\b`);
  /** @type {(edge: Allocation["edges"][0]) => number} */
  const names = ({ copies }) => Number(copies.some(([copy]) => word.test(copy)));
  const told = [...edges].sort((a, b) => names(b) - names(a)).slice(0, MAX_TOLD);
  const more =
    edges.length > MAX_TOLD ? [aside(`And on ${edges.length - MAX_TOLD} more edges.`)] : [];
  return [
    html("h3", {}, [edges.length ? "Copies on edges, in their order" : "No edge needs a copy"]),
    ...told.flatMap(({ title, copies }) => [
      html("p", {}, withLinks(`${title}:`)),
      html(
        "ol",
        { class: "copies" },
        copies.map(([copy, reason]) => html("li", {}, [html("code", {}, [copy]), " ", reason])),
      ),
    ]),
    ...more,
  ];
}

/** The one that holds what is picked, or -1.
 * @param {Web[]} webs */
function pickedWeb(webs) {
  /** @type {((web: Web) => boolean)[]} */
  const tests = [
    ({ values }) => values.some((value) => isLit(value, pointer.pinned)),
    ({ line }) => line > 0 && line === pinnedLine(),
    ({ values }) => values.some((value) => contents.values[value].place?.[0] === pinnedLine()),
  ];
  return tests.map((test) => webs.findIndex(test)).find((index) => index >= 0) ?? -1;
}

/** @type {(main: HTMLElement, subject: FunctionData) => void} */
function allocationView(main, { name, allocation, chart }) {
  if (contents.replaced.includes("regalloc"))
    return showNothing(main, "A command has replaced regalloc. The view Passes shows its work.");
  if (!allocation?.webs.length) return showNothing(main, `Nothing of ${name} needs a register.`);
  const { webs } = allocation;
  const [picture, notes, tally] = [html("div", { class: "interference" }), prose(), html("small")];
  blockLinks.follow = (label) => {
    const at = chart?.rows.findIndex((row) => rowText(row).startsWith(`${label}:`));
    goTo({ view: "registers", at: at ?? null });
  };

  /** @param {number} index */
  const onPick = (index) => {
    remember("web", index);
    const hadFocus = notes.contains(document.activeElement);
    /** @param {number} other */
    const choose = (other) => listing.pick(other);
    picture.replaceChildren(interferenceGraph(webs, index, choose));
    tally.textContent =
      webs[index].degree > MAX_DRAWN ? `${MAX_DRAWN} of ${webs[index].degree} neighbours` : "";
    notes.replaceChildren(
      ...notesOnWeb(allocation, webs[index], choose),
      ...notesOnEdges(allocation.edges, webs[index]),
    );
    if (hadFocus) notes.focus();
  };
  /** @type {Item[]} */
  const items = webs.map(({ name, registers, line, values }) => ({
    line,
    pieces: [
      ` ${shortened(registers.join(" "), 9).padEnd(10)}`,
      values.length ? [name, values[0]] : name,
    ],
  }));
  const listing = new Listing("Values", items, { onPick });

  const keys = html("footer", { class: "legend" }, [
    "Joined values cannot share a register. +: it has others too.",
  ]);
  main.append(
    pane("Registers and their values", [listing.element]),
    pane("Interference", [picture, keys], [tally]),
    pane("Why", [notes]),
  );
  const likely = [pickedWeb(webs), webs.findIndex(({ phis }) => phis.length), 0];
  listing.select(
    recall(
      "web",
      webs.length,
      likely.find((index) => index >= 0),
    ),
  );
  pointer.followers.add(
    (origin) => origin || pickedWeb(webs) < 0 || listing.select(pickedWeb(webs)),
  );
}
