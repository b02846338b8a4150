// The service worker: keeps a copy of the files, for a reload without a network.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** One host may have several playgrounds. */
const PREFIX = `toyc ${worker.registration.scope} `;

async function keepFiles() {
  const cache = await caches.open(PREFIX + VERSION);
  await cache.addAll(["./", ...FILES].map((name) => new Request(name, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function dropOlderFiles() {
  const older = (await caches.keys()).filter(
    (name) => name.startsWith(PREFIX) && name !== PREFIX + VERSION,
  );
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The network comes first, so that a new version shows at once.
 * @param {Request} request */
async function respond(request) {
  try {
    return await fetch(request);
  } catch {
    const copy = await caches.match(request, { cacheName: PREFIX + VERSION, ignoreSearch: true });
    return copy || Response.error();
  }
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderFiles()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

export {};
