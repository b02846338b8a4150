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
const MAX_BYTES = 2 << 20;

const [bindings, out] = process.argv.slice(2).map((folder) => path.resolve(folder));
process.chdir(path.dirname(fileURLToPath(import.meta.url)));
const VIEWS = "../src/views/report/page";

/** @type {(name: string, paths: string[]) => void} */
function join(name, paths) {
  fs.writeFileSync(`${out}/${name}`, Buffer.concat(paths.map((own) => fs.readFileSync(own))));
}

/** @type {(name: string, entry: string, options: import("esbuild").BuildOptions) => void} */
function bundle(name, entry, options) {
  buildSync({
    absWorkingDir: process.cwd(),
    entryPoints: [entry],
    outfile: `${out}/${name}`,
    bundle: true,
    minify: true,
    ...options,
  });
}

/** The licences of the packages that are bundled, which ask to go with them. */
function licences() {
  /** @type {Record<string, {dev?: boolean}>} */
  const packages = JSON.parse(fs.readFileSync("../package-lock.json", "utf8")).packages;
  const bundled = Object.keys(packages).filter((folder) => folder && !packages[folder].dev);
  return bundled
    .map((folder) => `${folder}\n\n${fs.readFileSync(`../${folder}/LICENSE`, "utf8")}`)
    .join("\n\n");
}

fs.rmSync(out, { recursive: true, force: true });
fs.mkdirSync(out, { recursive: true });

// The views are the report's, as they are. Only `report.js` does anything when it is loaded.
const scripts = fs
  .readdirSync(VIEWS)
  .filter((name) => name.endsWith(".js") && name !== "report.js");
fs.writeFileSync(
  `${out}/views.js`,
  ['"use strict";', ...scripts.map((name) => fs.readFileSync(`${VIEWS}/${name}`))].join("\n"),
);
join("style.css", [`${VIEWS}/style.css`, "web/style.css"]);
join("index.html", ["web/index.html"]);
join("toyc.wasm", [`${bindings}/toyc_bg.wasm`]);
fs.writeFileSync(`${out}/licences.txt`, licences());
bundle("playground.js", "web/main.js", { loader: { ".c": "text", ".ll": "text" } });
bundle("compiler.js", "worker/compiler.js", { alias: { "toyc-bindings": `${bindings}/toyc.js` } });

const names = fs.readdirSync(out);
const hash = createHash("sha256");
names.forEach((name) => hash.update(fs.readFileSync(`${out}/${name}`)));
const define = { FILES: JSON.stringify(names), VERSION: JSON.stringify(hash.digest("hex")) };
bundle("offline.js", "worker/offline.js", { define });

const sizes = fs.readdirSync(out).map((name) => gzipSync(fs.readFileSync(`${out}/${name}`)).length);
const size = sizes.reduce((a, b) => a + b);
console.log(`${out}: ${size} bytes gzipped`);
if (size > MAX_BYTES) throw new Error(`the playground is larger than ${MAX_BYTES} bytes`);
