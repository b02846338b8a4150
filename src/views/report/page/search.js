// Finds text in the current view. The browser's own search sees only the rows on the screen.

/** @typedef {{texts: () => string[], show: (index: number) => void}} Searchable */

const search = {
  /** In the order in which they are searched.
   * @type {Set<Searchable>} */
  scopes: new Set(),
  box: html("input", {
    type: "search",
    id: "search",
    placeholder: "Find ( / )",
    "aria-label": "Find in this view",
  }),
  counter: html("small", { id: "found", role: "status" }),
  /** Which of the matches is shown. */
  position: -1,
};

/** @type {(text: string) => boolean} */
function isMatch(text) {
  const query = search.box.value.toLowerCase();
  return query !== "" && text.toLowerCase().includes(query);
}

/** Makes text that is not in a listing searchable.
 * @type {(parent: Element, selector: string) => void} */
function searchElements(parent, selector) {
  const all = () => [...parent.querySelectorAll(selector)];
  search.scopes.add({
    texts: () => all().map((element) => `${element.textContent}`),
    show: (index) => {
      all()[index].classList.add("match");
      all()[index].scrollIntoView({ block: "nearest", inline: "nearest" });
    },
  });
}

/** @param {number} step */
function findNext(step) {
  const matches = [...search.scopes].flatMap((scope) =>
    scope.texts().flatMap((text, index) => (isMatch(text) ? [{ scope, index }] : [])),
  );
  const { length } = matches;
  search.position = length ? (search.position + step + length) % length : -1;
  search.counter.textContent = length
    ? `${search.position + 1} of ${length}`
    : search.box.value && "none";
  panel.querySelectorAll(".match").forEach((element) => element.classList.remove("match"));
  if (length) matches[search.position].scope.show(matches[search.position].index);
  pointer.listings.forEach((listing) => listing.paint());
}

function restartSearch() {
  search.position = -1;
  search.counter.textContent = "";
}

function searchField() {
  search.box.addEventListener("input", () => {
    restartSearch();
    findNext(1);
  });
  search.box.addEventListener("keydown", (event) => {
    if (event.key === "Enter") findNext(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") panel.focus();
  });
  return html("label", {}, [search.box, search.counter]);
}
