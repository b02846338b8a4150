// Puts the playground's static files together.
//
// usage: node build.js BINDINGS OUT

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

/** Of all files together, each gzipped as a server would. */
const MAX_BYTES = 2.5 * 2 ** 20;

const [bindings, out] = process.argv.slice(2).map((folder) => path.resolve(folder));
process.chdir(path.dirname(fileURLToPath(import.meta.url)));
const VIEWS = "../src/views/report/page";

/** @param {string | Uint8Array} contents */
function hashOf(contents) {
  return createHash("sha256").update(contents).digest("hex").slice(0, 12);
}

/** Returns the file's name, which changes with its contents. So a cache cannot give an old one.
 * @type {(name: string, contents: string | Uint8Array) => string} */
function publish(name, contents) {
  const unique = name.replace(".", `.${hashOf(contents)}.`);
  fs.writeFileSync(`${out}/${unique}`, contents);
  return unique;
}

/** @param {string[]} paths */
function joined(...paths) {
  return paths.map((own) => fs.readFileSync(own, "utf8")).join("\n");
}

/** @type {(entry: string, constants: object, options?: import("esbuild").BuildOptions) => string} */
function bundled(entry, constants, options = {}) {
  const define = Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]);
  return buildSync({
    ...options,
    absWorkingDir: process.cwd(),
    entryPoints: [entry],
    define: Object.fromEntries(define),
    bundle: true,
    minify: true,
    write: false,
  }).outputFiles[0].text;
}

/** The licences of the packages that are bundled, which ask to go with them. */
function licences() {
  /** @type {Record<string, {dev?: boolean}>} */
  const packages = JSON.parse(fs.readFileSync("../package-lock.json", "utf8")).packages;
  const folders = Object.keys(packages).filter((folder) => folder && !packages[folder].dev);
  return folders
    .map((folder) => `${folder}\n\n${fs.readFileSync(`../${folder}/LICENSE`, "utf8")}`)
    .join("\n\n");
}

fs.rmSync(out, { recursive: true, force: true });
fs.mkdirSync(out, { recursive: true });

// The views are the report's, as they are. Only `report.js` does anything when it is loaded.
const scripts = fs
  .readdirSync(VIEWS)
  .filter((name) => name.endsWith(".js") && name !== "report.js");
const views = `"use strict";\n${joined(...scripts.map((name) => `${VIEWS}/${name}`))}`;
const alias = { "toyc-bindings": `${bindings}/toyc.js` };
const compiler = {
  WASM_FILE: publish("toyc.wasm", fs.readFileSync(`${bindings}/toyc_bg.wasm`)),
  WORKER_FILE: publish("compiler.js", bundled("worker/compiler.js", {}, { alias })),
};
const linked = {
  "style.css": joined(`${VIEWS}/style.css`, "web/style.css"),
  "views.js": views,
  "playground.js": bundled("web/main.js", compiler, { loader: { ".c": "text", ".ll": "text" } }),
};
const page = Object.entries(linked).reduce(
  (text, [name, contents]) => text.replace(`"${name}"`, `"${publish(name, contents)}"`),
  joined("web/index.html"),
);
const copy = { PAGE: page, FILES: fs.readdirSync(out), VERSION: hashOf(page) };
fs.writeFileSync(`${out}/index.html`, page);
fs.writeFileSync(`${out}/offline.js`, bundled("worker/offline.js", copy));
fs.writeFileSync(`${out}/licences.txt`, licences());

const sizes = fs.readdirSync(out).map((name) => gzipSync(fs.readFileSync(`${out}/${name}`)).length);
const size = sizes.reduce((a, b) => a + b);
console.log(`${out}: ${size} bytes gzipped`);
if (size > MAX_BYTES) throw new Error(`the playground is larger than ${MAX_BYTES} bytes`);
