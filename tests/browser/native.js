// The `toyc` command, which `make browsers` names in `TOYC`, and a folder for its files.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { execFile } from "node:child_process";

const TOYC = path.resolve(process.env.TOYC || "target/debug/toyc");

export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "toyc-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

/** @type {(name: string, contents: string) => string} */
export function write(name, contents) {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents);
  return file;
}

/** @type {(words: string[], input?: string) => Promise<{status: unknown, stdout: string, stderr: string}>} */
export function toyc(words, input = "") {
  return new Promise((resolve) => {
    const child = execFile(
      TOYC,
      words,
      { cwd: folder, maxBuffer: Infinity },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
    // It may end without reading.
    child.stdin?.on("error", () => {}).end(input);
  });
}
