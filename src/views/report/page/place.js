// Where the user is. It is kept in the address, so that a link or Back can lead there.

let place = new URLSearchParams(location.hash.slice(1));
let placeTimer = 0;

/** @type {(name: string, value: string | number | null) => void} */
function remember(name, value) {
  if (value === null) place.delete(name);
  else place.set(name, `${value}`);
  // Browsers limit how often the address may change.
  clearTimeout(placeTimer);
  placeTimer = setTimeout(writePlace, 200);
}

function writePlace() {
  history.replaceState(null, "", `#${place}`);
}

/** A number below `count` from the address, or else `fallback`.
 * @type {(name: string, count: number, fallback?: number) => number} */
function recall(name, count, fallback = 0) {
  const number = parseInt(`${place.get(name)}`, 10);
  return number >= 0 && number < count ? number : fallback;
}

/** Moves on, and leaves the present place for Back to return to.
 * @param {Record<string, string | number | null>} changes */
function advance(changes) {
  writePlace();
  const old = `${place}`;
  Object.entries(changes).forEach(([name, value]) => remember(name, value));
  if (`${place}` !== old) history.pushState(null, "", `#${place}`);
}

/** `act` follows Back, Forward, and a link that is pasted into the open page.
 * @param {() => void} act */
function onNewPlace(act) {
  addEventListener("popstate", () => {
    clearTimeout(placeTimer);
    place = new URLSearchParams(location.hash.slice(1));
    act();
  });
}
