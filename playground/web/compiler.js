// Asks a worker to compile or to run, so that the page never waits, and can stop it.

/** In milliseconds. A request that is out of date may take this long before its worker is ended. */
const PATIENCE = 500;

/** The files of a worker. They are fetched once, so that a new worker needs no network.
 * @typedef {{module: WebAssembly.Module, script: string}} Build */

/** @returns {Promise<Build>} */
export async function loadBuild() {
  /** @param {string} name */
  const load = async (name) => {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
    return response.arrayBuffer();
  };
  const [binary, script] = await Promise.all([load(WASM_FILE), load(WORKER_FILE)]);
  return {
    module: await WebAssembly.compile(binary),
    script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })),
  };
}

/** @typedef {{request: string, resolve: (reply: any) => void}} Job */

/** One worker. Of the requests that come while it is busy, it does only the latest. */
export class Compiler {
  /**
   * @param {Build} build
   * @param {(printed: Printed) => void} onOutput
   */
  constructor(build, onOutput = () => {}) {
    /** @type {Worker | null} */
    this.worker = null;
    /** @type {Job | null} */
    this.current = null;
    /** @type {Job | null} */
    this.waiting = null;
    this.timer = 0;
    this.build = build;
    this.onOutput = onOutput;
  }

  /** @returns {Promise<Choices>} */
  choices() {
    return this.send("");
  }

  /** Gives `null` if the request is stopped, or gives way to a later one.
   * @type {(task: Task, program: Program, startTime?: number) => Promise<Reply | null>} */
  ask(task, program, startTime = 0) {
    return this.send(JSON.stringify({ task, program, startTime }));
  }

  /** @type {(request: string) => Promise<any>} */
  send(request) {
    return new Promise((resolve) => {
      this.waiting?.resolve(null);
      this.waiting = { request, resolve };
      if (!this.current) this.finish(null);
      else if (!this.timer) this.timer = setTimeout(() => this.stop(), PATIENCE);
    });
  }

  /** Ends the request in progress. A crash does too, since it leaves the memory in any state.
   * @param {string} [crash] */
  stop(crash) {
    if (!this.current) return;
    this.worker?.terminate();
    this.worker = null;
    this.finish(crash ? { diagnostics: [{ severity: "error", message: crash, notes: [] }] } : null);
  }

  /** Answers the request in progress, and starts the next.
   * @param {Reply | null} reply */
  finish(reply) {
    clearTimeout(this.timer);
    this.current?.resolve(reply);
    [this.current, this.waiting, this.timer] = [this.waiting, null, 0];
    if (!this.current) return;
    this.worker = this.worker || this.newWorker();
    this.worker.postMessage({ module: this.build.module, request: this.current.request });
  }

  newWorker() {
    const worker = new Worker(this.build.script);
    worker.onmessage = ({ data: { printed, crash, reply } }) => {
      if (worker !== this.worker) return;
      if (printed) this.onOutput(printed);
      else if (crash) this.stop(crash);
      else this.finish(JSON.parse(reply));
    };
    worker.onerror = ({ message }) => this.stop(`the browser has stopped toyc: ${message}`);
    return worker;
  }
}
