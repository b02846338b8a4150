// What a program consists of, and how one is read from outside.

/** @type {Program} */
export const BLANK = {
  files: [{ name: "program.c", text: "" }],
  input: "",
  inputEnds: false,
  dialect: "auto",
  level: "o1",
  lastUse: "all",
  maxVgprs: 256,
};

/** @param {string} name */
export function isIr(name) {
  return /\.ll$/i.test(name);
}

/** Whether the file is compiled, rather than included.
 * @param {string} name */
export function isUnit(name) {
  return /\.(c|sy|ll)$/i.test(name);
}

/** @param {string} name */
export function stemOf(name) {
  return name.replace(/\.[^.]*$/, "");
}

/** @type {(a: Program, b: Program) => boolean} */
export function areSame(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** @param {string} text */
export function withPlainNewlines(text) {
  return text.replace(/\r\n?/g, "\n");
}

/** Takes from `found`, which may be anything, the fields that make sense. Version 0.1 had one `text`
 * and its `language` in place of files, and whatever input it was given was all that there was.
 * @type {(found: any, choices: Choices) => Program} */
export function checked(found, choices) {
  /** @type {ProgramFile[]} */
  const files = found.files ?? [
    { name: found.language === "ir" ? "program.ll" : "program.c", text: found.text },
  ];
  const names = new Set(files.map(({ name }) => name).filter((name) => typeof name === "string"));
  if (!files.length || names.size < files.length) throw new Error("its files lack names");
  /** @type {(name: NamedOption) => string} */
  const option = (name) => (choices[name].includes(found[name]) ? found[name] : BLANK[name]);
  const input = typeof found.input === "string" ? found.input : "";
  return {
    files: files.map(({ name, text }) => ({ name, text: withPlainNewlines(text) })),
    input,
    inputEnds: Boolean(found.inputEnds ?? input),
    dialect: option("dialect"),
    level: option("level"),
    lastUse: option("lastUse"),
    maxVgprs: Number.isInteger(found.maxVgprs)
      ? clamp(found.maxVgprs, ...choices.maxVgprs)
      : BLANK.maxVgprs,
  };
}

/** @type {(found: any, choices: Choices, otherwise: string) => Titled} */
export function titled(found, choices, otherwise) {
  const title = typeof found.title === "string" ? shortened(found.title, 100) : otherwise;
  return { title, program: checked(found, choices) };
}

/** What `titled` reads.
 * @param {Titled} entry */
export function toJson({ title, program }) {
  return JSON.stringify({ title, ...program });
}
