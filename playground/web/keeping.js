// Keeps the program across a reload, and packs it into a link.

import { BLANK } from "./examples.js";

const STORAGE_KEY = "toyc.program";
/** A short link could unpack to more than the browser can hold. */
const MAX_BYTES = 16 << 20;

/** Takes from `found`, which may be anything, the fields that make sense.
 * @type {(found: any, choices: Choices) => Program} */
function checked(found, choices) {
  if (typeof found?.text !== "string") throw new Error("it has no program");
  /** @type {(name: NamedOption) => string} */
  const option = (name) => (choices[name].includes(found[name]) ? found[name] : BLANK[name]);
  return {
    text: found.text.replace(/\r\n?/g, "\n"),
    input: typeof found.input === "string" ? found.input : "",
    language: option("language"),
    dialect: option("dialect"),
    level: option("level"),
    lastUse: option("lastUse"),
    maxVgprs: Number.isInteger(found.maxVgprs)
      ? clamp(found.maxVgprs, ...choices.maxVgprs)
      : BLANK.maxVgprs,
  };
}

/** Each tab has its own, and a new tab starts with the latest of any. Returns whether it is kept.
 * @param {Program} program */
export function keep(program) {
  const json = JSON.stringify(program);
  withStorage(() => localStorage.setItem(STORAGE_KEY, json));
  return withStorage(() => sessionStorage.setItem(STORAGE_KEY, json)) !== null;
}

/** @type {(choices: Choices) => Program | null} */
export function kept(choices) {
  return withStorage(() => {
    const json = sessionStorage.getItem(STORAGE_KEY) || localStorage.getItem(STORAGE_KEY);
    return checked(JSON.parse(`${json}`), choices);
  });
}

/** @type {(bytes: BlobPart, way: CompressionStream | DecompressionStream) => Promise<Blob>} */
async function converted(bytes, way) {
  const reader = new Blob([bytes]).stream().pipeThrough(way).getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_BYTES) throw new Error("it is too large");
    chunks.push(next.value);
  }
  return new Blob(chunks);
}

/** JSON, deflated, in the base 64 of addresses.
 * @param {Program} program */
export async function packed(program) {
  const deflated = await converted(JSON.stringify(program), new CompressionStream("deflate"));
  const bytes = new Uint8Array(await deflated.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");
}

/** @type {(text: string, choices: Choices) => Promise<Program>} */
export async function unpacked(text, choices) {
  const binary = atob(text.replace(/-/g, "+").replace(/_/g, "/"));
  const bytes = Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
  const json = await converted(bytes, new DecompressionStream("deflate"));
  return checked(JSON.parse(await json.text()), choices);
}
