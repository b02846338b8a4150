// Opens programs from the user's files, and saves them there.

import { BLANK, isUnit, stemOf, withPlainNewlines } from "./program.js";

/** Of all files together. The browser's storage has little more room. */
const MAX_MIB = 4;

/** @param {ProgramFile} file */
export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The input goes in a `.in` file beside the program, where the command looks for it.
 * @param {Program} program */
export function downloadAll({ files, input }) {
  const first = files.find(({ name }) => isUnit(name)) || files[0];
  files.forEach(download);
  if (input) download({ name: `${stemOf(first.name)}.in`, text: input });
}

/** As the command does, this reads UTF-8 unless a byte order mark says UTF-16.
 * @type {(file: File) => Promise<ProgramFile>} */
async function read(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  const text = withPlainNewlines(new TextDecoder(encoding).decode(bytes));
  if (text.includes("\0")) throw new Error(`${file.name} is not text`);
  return { name: file.name, text };
}

/** The files make one program. Headers or input alone are added to a copy of `open`.
 * @type {(chosen: File[], open: Titled) => Promise<Titled>} */
export async function programOf(chosen, open) {
  if (chosen.reduce((sum, { size }) => sum + size, 0) > MAX_MIB << 20)
    throw new Error(`the files are larger than ${MAX_MIB} MiB`);
  const all = await Promise.all(chosen.map(read));
  const input = all.find(({ name }) => name.endsWith(".in"));
  const units = all.filter(({ name }) => isUnit(name));
  const others = all.filter((file) => file !== input && !units.includes(file));
  const { title, program } = units.length
    ? { title: stemOf(units[0].name), program: { ...BLANK, files: units } }
    : open;
  const kept = program.files.filter(({ name }) => others.every((file) => file.name !== name));
  const files = [...kept, ...others];
  return {
    title,
    program: { ...program, files, ...(input && { input: input.text, inputEnds: true }) },
  };
}
