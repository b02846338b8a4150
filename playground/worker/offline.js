// The service worker: keeps a copy of the files, for a reload without a working server.
//
// Each file but the page has a hash of its contents in its name, so two versions cannot mix.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** One host may have several playgrounds. */
const PREFIX = `toyc ${worker.registration.scope} `;
/** How long the server may take to give the page, in milliseconds. */
const PATIENCE = 3000;

async function keepFiles() {
  const cache = await caches.open(PREFIX + VERSION);
  await cache.addAll(FILES);
  await worker.skipWaiting();
}

async function dropOlderFiles() {
  const older = (await caches.keys()).filter(
    (name) => name.startsWith(PREFIX) && name !== PREFIX + VERSION,
  );
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The server comes first, past the browser's cache, so that a new version shows at once.
 * @param {Request} request */
async function page(request) {
  try {
    const signal = AbortSignal.timeout(PATIENCE);
    const response = await fetch(request.url, { cache: "no-cache", redirect: "manual", signal });
    // A server may also hang halfway.
    await response.clone().blob();
    if (response.status < 400) return response;
  } catch {
    // The copy below takes its place.
  }
  return new Response(PAGE, { headers: { "Content-Type": "text/html" } });
}

/** @param {Request} request */
async function respond(request) {
  const { pathname } = new URL(request.url);
  if (pathname.replace(/index\.html$/, "") === new URL(worker.registration.scope).pathname)
    return page(request);
  return (await caches.match(request, { cacheName: PREFIX + VERSION })) || fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderFiles()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

export {};
