// The WebAssembly build against the native one, on each case of the suite `sysyf`.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { pathToFileURL } from "node:url";
import { toyc, write } from "./native.js";

const suite = path.join(process.env.SUITES || assert.fail("set SUITES to a folder"), "sysyf");
const { initSync, answer } = await import(pathToFileURL("target/wasm/bindings/toyc.js").href);
Object.assign(globalThis, { toycHost: { echo() {}, panicked: console.error } });
initSync({ module: fs.readFileSync("target/wasm/bindings/toyc_bg.wasm") });

/** @type {(name: string, level: string, maxVgprs: number) => Promise<void>} */
async function compare(name, level, maxVgprs) {
  const [text, input] = [name, name.replace(/sy$/, "in")].map((own) => {
    const file = path.join(suite, own);
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
  });
  write("program.c", text);
  const options = ["-w", `-${level.toUpperCase()}`, `--max-vgprs=${maxVgprs}`, "program.c"];
  const native = Promise.all([
    toyc([...options, "-emit-llvm"]),
    toyc(options),
    toyc(["run", "--stats=json", ...options], input),
  ]);

  const program = {
    files: [{ name: "program.c", text }],
    input,
    inputEnds: true,
    level,
    maxVgprs,
    dialect: "sysyf",
    lastUse: "all",
  };
  const [ir, assembly, { contents }] = ["ir", "assembly", "run"].map((task) =>
    JSON.parse(answer(JSON.stringify({ task, program }))),
  );
  const [nativeIr, nativeAssembly, { status, stdout, stderr }] = await native;
  assert.equal(ir.text, nativeIr.stdout);
  assert.equal(assembly.text, nativeAssembly.stdout);
  // There are statistics only if the simulator has printed the same as the interpreter.
  const { run } = contents;
  assert.deepEqual(
    [run.output, run.status, run.stats.instructions],
    [stdout, status, JSON.parse(stderr).instructions],
  );
}

const names = fs.readdirSync(suite).filter((name) => name.endsWith(".sy"));
for (const [level, maxVgprs] of Object.entries({ o0: 256, o1: 8, o2: 12, o3: 256 })) {
  it(`WebAssembly gives the native IR, assembly and output on ${names.length} cases at ${level}`, async () => {
    assert(names.length > 0);
    for (const name of names) {
      await compare(name, level, maxVgprs).catch((error) =>
        assert.fail(`${name}: ${error.message}`),
      );
    }
  });
}
