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
  status: html("footer", { id: "status", role: "status" }),
};

/** @type {() => Target | null} */
function target() {
  return pointer.hovered || pointer.pinned;
}

/** @type {(next: Target | null, origin: Listing | null) => void} */
function pin(next, origin) {
  pointer.pinned = next;
  pointer.hovered = null;
  remember("line", next && next.line ? next.line : null);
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
    if (scrolls && listing !== origin) listing.revealTarget();
    listing.paint();
  }
  pointer.status.textContent = describeTarget();
}

/** Whether a word that stands for `value` is lit. A variable lights all its values.
 * @type {(value: ValueId, aim: Target | null) => boolean} */
function isLit(value, aim) {
  if (!aim || aim.value === null) return false;
  return value === aim.value || contents.values[value].variable === aim.value;
}

/** @type {() => string} */
function describeTarget() {
  const aim = target();
  if (!aim || (!aim.line && aim.value === null)) {
    return "Point at a line or a value; click to keep it. In a listing, ↑ ↓ pick a line, ← → a value, and Esc lets go. The digits switch views.";
  }
  const parts = [];
  if (aim.value !== null) {
    const { title, place } = contents.values[aim.value];
    parts.push(place ? `${title}, from line ${place[0]}` : title);
  }
  if (aim.line) {
    const count = contents.run && contents.run.lineCounts[aim.line - 1];
    const runs = count ? ` (${grouped(count[1])} instructions executed)` : "";
    parts.push(
      `Line ${aim.line}${runs}: ${rowText(contents.source[aim.line - 1])
        .trim()
        .slice(0, 200)}`,
    );
  }
  return parts.join("  ·  ");
}
