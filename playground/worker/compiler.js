// Runs toyc, away from the page. `web/compiler.js` is on the other side.

import { answer, choices, initSync } from "toyc-bindings";

let panic = "";

/** What the WebAssembly calls. */
const toycHost = {
  /** @param {Uint8Array} bytes */
  echo: (bytes) => postMessage({ output: bytes.slice() }),
  /** @param {string} message */
  panicked: (message) => (panic = message),
};
Object.assign(self, { toycHost });

/** @param {unknown} error */
function describeCrash(error) {
  // Browsers differ in the error's type, but all name the stack or the recursion.
  if (/call stack|recursion/i.test(`${error}`)) {
    return "the program is nested too deeply for the browser's stack; the toyc command has a larger one";
  }
  return `toyc has crashed or run out of memory: ${panic || error}`;
}

onmessage = ({ data: { module, request } }) => {
  try {
    initSync({ module });
    postMessage({ reply: request ? answer(request) : choices() });
  } catch (error) {
    postMessage({ crash: describeCrash(error) });
  }
};
