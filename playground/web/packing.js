// Packs a program into a link.

import { titled, toJson } from "./program.js";

/** A short link could unpack to more than the browser can hold. */
const MAX_BYTES = 16 << 20;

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
 * @param {Titled} entry */
export async function packed(entry) {
  const deflated = await converted(toJson(entry), new CompressionStream("deflate"));
  const bytes = new Uint8Array(await deflated.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");
}

/** @type {(text: string, choices: Choices) => Promise<Titled>} */
export async function unpacked(text, choices) {
  const binary = atob(text.replace(/-/g, "+").replace(/_/g, "/"));
  const bytes = Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
  const json = await converted(bytes, new DecompressionStream("deflate"));
  return titled(JSON.parse(await json.text()), choices, "From a link");
}
