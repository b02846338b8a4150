// Starts the browsers, and a web server for them.

import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { once } from "node:events";
import { launch } from "puppeteer-core";

/** `BROWSERS=firefox` picks one. */
export const BROWSERS = (process.env.BROWSERS || "chromium,firefox").split(",");

export const WINDOW = { width: 1280, height: 720 };

/** @param {string[]} names */
function onPath(...names) {
  const folders = `${process.env.PATH}`.split(path.delimiter);
  const found = names
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find(fs.existsSync);
  if (!found) throw new Error(`${names.join(" or ")} must be on the PATH`);
  return found;
}

/** Neither can look up a host's name, so they reach only the tests' own server.
 * @param {string} name */
export function startBrowser(name) {
  if (name === "firefox") {
    const extraPrefsFirefox = { "network.dns.disabled": true };
    return launch({
      browser: "firefox",
      executablePath: onPath("firefox-esr", "firefox"),
      extraPrefsFirefox,
    });
  }
  // Its sandbox does not work for root.
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const args = [
    ...sandbox,
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return launch({ executablePath: onPath("chromium"), args });
}

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** The barest static host: the files are not at its root, and it knows no type for WebAssembly. A
 * test may change its `folder`, or make it answer with a `failure`: a status, or never.
 * @param {string} folder */
export async function serve(folder, caching = "no-store") {
  const server = http.createServer((request, response) => {
    if (host.failure === "hang") return;
    if (host.failure) return void response.writeHead(host.failure).end();
    const [, name] = /^\/some\/folder\/([\w.]*)$/.exec(`${request.url}`) || [];
    const file = path.join(host.folder, name || "index.html");
    if (name === undefined || !fs.existsSync(file)) return void response.writeHead(404).end();
    const type = TYPES[path.extname(file)] || "application/octet-stream";
    response
      .writeHead(200, { "Content-Type": type, "Cache-Control": caching })
      .end(fs.readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const host = {
    url: `http://127.0.0.1:${port}/some/folder/`,
    folder,
    failure: /** @type {number | "hang"} */ (0),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return host;
}
