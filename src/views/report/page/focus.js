// What the user is pointing at: a source line, and perhaps a value. Every listing lights it up.

/** @typedef {{line: number, value: ValueId | null}} Target */

const pointer = {
  /** Chosen by a click or a key. It stays until another is.
   * @type {Target | null} */
  pinned: null,
  /** @type {Target | null} */
  hovered: null,
  /** The listings that are on the screen.
   * @type {Set<Listing>} */
  listings: new Set(),
  /** What else the current view does when something is pinned.
   * @type {Set<(origin: Listing | null) => void>} */
  followers: new Set(),
  status: html("footer", { id: "status", role: "status" }),
};

/** @type {() => Target | null} */
function target() {
  return pointer.hovered || pointer.pinned;
}

function pinnedLine() {
  return pointer.pinned?.line || 0;
}

/** @type {(next: Target | null, origin: Listing | null) => void} */
function pin(next, origin) {
  pointer.pinned = next;
  pointer.hovered = null;
  remember("line", next && next.line ? next.line : null);
  followPick();
  pointer.followers.forEach((follow) => follow(origin));
  lightUp(origin, true);
}

/** While something is pinned, the listings keep their places.
 * @type {(next: Target | null, origin: Listing) => void} */
function hover(next, origin) {
  const old = pointer.hovered;
  if (next && old && next.line === old.line && next.value === old.value) return;
  pointer.hovered = next;
  lightUp(origin, !pointer.pinned);
}

/** @type {(origin: Listing | null, scrolls: boolean) => void} */
function lightUp(origin, scrolls) {
  for (const listing of pointer.listings) {
    if (scrolls && listing !== origin) listing.revealTarget(origin);
    listing.paint();
  }
  pointer.status.replaceChildren(...describeTarget());
}

/** Whether a word that stands for `value` is lit. A variable lights all its values.
 * @type {(value: ValueId, aim: Target | null) => boolean} */
function isLit(value, aim) {
  if (!aim || aim.value === null) return false;
  return value === aim.value || contents.values[value].variable === aim.value;
}
