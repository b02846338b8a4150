// Runs toyc, away from the page. `web/compiler.js` is on the other side.

import { answer, choices, initSync } from "toyc-bindings";

/** Of each stream. More would only slow the page down. */
const MAX_BYTES_SHOWN = 20_000;

let panic = "";
/** Standard output and standard error, in the current request.
 * @type {{decoder: TextDecoder, room: number}[]} */
let streams = [];

/** @type {(bytes: Uint8Array, isError: boolean) => void} */
function echo(bytes, isError) {
  const stream = streams[Number(isError)];
  if (stream.room < 0) return;
  const text = stream.decoder.decode(bytes.subarray(0, stream.room), { stream: true });
  stream.room -= bytes.length;
  postMessage({ printed: { text, isError, isCut: stream.room < 0 } });
}

/** What the WebAssembly calls. */
const toycHost = {
  echo,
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
  streams = [0, 1].map(() => ({ decoder: new TextDecoder(), room: MAX_BYTES_SHOWN }));
  try {
    initSync({ module });
    postMessage({ reply: request ? answer(request) : choices() });
  } catch (error) {
    postMessage({ crash: describeCrash(error) });
  }
};
