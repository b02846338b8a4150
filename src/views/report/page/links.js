// Turns the places that a sentence names into links.

/** What the current view does with a block's name, if anything.
 * @type {{follow: ((label: string) => void) | null}} */
const blockLinks = { follow: null };

/** @type {(text: string, action: () => void) => HTMLElement} */
function link(text, action) {
  return button(text, action, { class: "link" });
}

/** @type {(text: string, line: number) => HTMLElement} */
function lineLink(text, line) {
  return link(text, () => pin({ line, value: null }, null));
}

/** @type {(text: string) => Child[]} */
function withLinks(text) {
  if (!contents) return [text];
  const files = contents.files.map(([name]) => name.replace(/\W/g, "\\$&")).join("|");
  const places = new RegExp(
    `(\\bline \\d+\\b(?! of the assembly)|(?<![\\w./-])(?:${files}):\\d+|%bb\\.\\d+|\\blabel(?:\\d+|_\\w+))`,
  );
  const { follow } = blockLinks;
  return text.split(places).map((part, index) => {
    if (index % 2 === 0) return part;
    const [, file = contents.name, line] = /^(?:line |(.*):)(\d+)$/.exec(part) || [];
    if (line) return lineLink(part, lineInFile(file, Number(line)));
    return follow ? link(part, () => follow(part.replace("%", ""))) : part;
  });
}

/** @type {(texts: string[]) => HTMLElement} */
function sentences(texts) {
  return html(
    "ul",
    {},
    texts.map((text) => html("li", {}, withLinks(text))),
  );
}
