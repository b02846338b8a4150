// Helpers that build elements. A string always becomes text, never markup.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @type {(text: string, action: () => void, attributes?: Attributes) => HTMLButtonElement} */
function button(text, action, attributes = {}) {
  const element = html("button", attributes, [text]);
  element.addEventListener("click", action);
  return element;
}

/** @type {(buttons: HTMLElement[], current: number) => void} */
function markCurrent(buttons, current) {
  buttons.forEach((own, index) => own.setAttribute("aria-current", `${index === current}`));
}

/** @type {(zoom: (factor: number) => void) => HTMLElement[]} */
function zoomButtons(zoom) {
  return [
    button("−", () => zoom(1 / 1.5), { "aria-label": "Zoom out" }),
    button("+", () => zoom(1.5), { "aria-label": "Zoom in" }),
  ];
}

/** @type {(label: string, names: string[], chosen: number, act: (index: number) => void) => HTMLSelectElement} */
function menu(label, names, chosen, act) {
  const options = names.map((name) => html("option", {}, [name]));
  const element = html("select", { "aria-label": label }, options);
  element.selectedIndex = chosen;
  element.addEventListener("change", () => act(element.selectedIndex));
  return element;
}

/** @type {(label: string, isOn: boolean, act: (isOn: boolean) => void) => HTMLElement} */
function checkbox(label, isOn, act) {
  const box = html("input", { type: "checkbox" });
  box.checked = isOn;
  box.addEventListener("change", () => act(box.checked));
  return html("label", {}, [box, label]);
}

/** @type {(title: string, body: Child[], tools?: Child[]) => HTMLElement} */
function pane(title, body, tools = []) {
  const header = html("header", {}, [html("h2", {}, [title]), ...tools]);
  return html("section", { class: "pane", "aria-label": title }, [header, ...body]);
}

/** A region of text that the keyboard can scroll.
 * @type {(children?: Child[]) => HTMLElement} */
function prose(children = []) {
  return html("div", { class: "prose", tabindex: 0 }, children);
}

/** @type {(head: string[], rows: Child[][]) => HTMLElement} */
function table(head, rows) {
  /** @type {(tag: "th" | "td", cells: Child[]) => HTMLElement} */
  const row = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, [cell])),
    );
  const body = rows.map((cells) => row("td", cells));
  return html("table", {}, head.length ? [row("th", head), ...body] : body);
}

/** @type {(entries: [className: string, meaning: string][]) => HTMLElement} */
function legend(entries) {
  const items = entries.map(([name, meaning]) =>
    html("span", {}, [html("i", { class: `key ${name}` }), meaning]),
  );
  return html("footer", { class: "legend" }, items);
}

/** @type {(number: number) => string} */
function grouped(number) {
  return number.toLocaleString("en-US");
}

/** @type {(number: number, low: number, high: number) => number} */
function clamp(number, low, high) {
  return Math.max(low, Math.min(high, number));
}

/** @type {(text: string, length: number) => string} */
function shortened(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** @type {(text: string) => HTMLElement} */
function aside(text) {
  return html("p", { class: "purpose" }, [text]);
}

/** @type {(main: HTMLElement, text: string) => void} */
function showNothing(main, text) {
  main.className = "empty";
  main.append(html("p", {}, [text]));
}
