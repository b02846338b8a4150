// Steps through the source on the interpreter, and shows the variables and the heap.

/** @type {(variable: Variable) => string} */
function stateOf({ object, name, value }) {
  return JSON.stringify([object, name, value]);
}

/** @returns {import("./step-view.js").Gait} */
export function byLines() {
  /** The state of each variable that is shown.
   * @type {Set<string> | null} */
  let states = null;
  const body = prose();

  /** @param {number} object */
  const point = (object) => {
    for (const row of body.querySelectorAll("tr"))
      row.classList.toggle("pointed", row.dataset.object === `${object}`);
    body.querySelector(".pointed")?.scrollIntoView({ block: "nearest" });
  };
  /** @param {Variable} variable */
  const row = (variable) => {
    const { object, name, type, value } = variable;
    const pieces = value.map((own) =>
      typeof own === "string" ? own : link(own[0], () => point(own[1])),
    );
    const hasChanged = states && !states.has(stateOf(variable));
    return html("tr", { "data-object": object, "data-name": name }, [
      html("th", { scope: "row" }, [name]),
      html("td", { class: "type" }, [type]),
      html("td", { class: hasChanged ? "value changed" : "value" }, pieces),
    ]);
  };
  searchElements(body, "[data-object]");

  const hint = html("small", {}, ["as at -O0; ? is not set; click a pointer to find its target"]);
  return {
    panes: [pane("Variables", [body], [hint])],
    isWithinLines: false,
    task: (stepLines) => ({ stepLines }),
    stops: (test) => contents.source.map((_, index) => index + 1).filter(test),
    show({ scene }) {
      if (!scene) return null;
      const rows = scene.groups.flatMap(({ title, entries }) => [
        html("tr", {}, [html("th", { class: "group", colspan: 3 }, withLinks(title))]),
        ...entries.map(row),
      ]);
      body.replaceChildren(html("table", { class: "variables" }, rows));
      states = new Set(scene.groups.flatMap(({ entries }) => entries.map(stateOf)));
      return scene;
    },
  };
}
