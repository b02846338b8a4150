// Two listings side by side, with the same instruction on the same row.

/** How many equal rows to show around a change. */
const CONTEXT = 3;

/** @typedef {[RowId | null, RowId | null]} Pair */

/** @type {(listings: RowId[][], alignment: Alignment) => Pair[]} */
function pairUp([left, right], alignment) {
  /** @type {Pair[]} */
  const pairs = [];
  let [nextLeft, nextRight, unmatched] = [0, 0, 0];
  for (const [side, count] of alignment) {
    for (let done = 0; done < count; done++) {
      // What comes in stands beside what has just gone out.
      if (side === ">" && unmatched > 0) pairs[pairs.length - unmatched--][1] = right[nextRight++];
      else
        pairs.push([
          side === ">" ? null : left[nextLeft++],
          side === "<" ? null : right[nextRight++],
        ]);
    }
    unmatched = side === "<" ? unmatched + count : 0;
  }
  return pairs;
}

/** @type {(pair: Pair) => boolean} */
function differs([left, right]) {
  return left === null || right === null || (left !== right && rowText(left) !== rowText(right));
}

/** @type {(row: RowId) => string} */
function briefText(row) {
  return textOf(contents.rows[row][1], false);
}

/** One side's items. With `folds`, rows far from any change give way to a count.
 * @type {(pairs: Pair[], changed: boolean[], side: number, folds: boolean) => Item[]} */
function diffItems(pairs, changed, side, folds) {
  /** @type {Item[]} */
  const items = [];
  /** @type {(index: number) => boolean} */
  const isFar = (index) =>
    folds && !changed.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).includes(true);
  let hidden = 0;
  pairs.forEach((pair, index) => {
    const [own, other] = [pair[side], pair[1 - side]];
    if (isFar(index)) {
      hidden += 1;
      if (index + 1 < pairs.length && isFar(index + 1)) return;
      items.push({ line: 0, pieces: [`  ⋯ ${hidden} unchanged`], className: "fold" });
      hidden = 0;
    } else if (own === null) {
      items.push({ line: 0, pieces: [], className: "filler" });
    } else if (changed[index]) {
      const isInDetails = other !== null && briefText(own) === briefText(other);
      items.push({
        ...itemOf(own),
        className: `${side ? "added" : "removed"} ${isInDetails ? "in-full" : ""}`,
      });
    } else {
      items.push(itemOf(own));
    }
  });
  return items;
}

/** @type {(parent: HTMLElement, titles: string[], listings: RowId[][], alignment: Alignment) => void} */
function showDiff(parent, titles, listings, alignment) {
  const pairs = pairUp(listings, alignment);
  const changed = pairs.map(differs);
  const sides = titles.map((title) => new Listing(title, []));
  /** @param {boolean} folds */
  const fold = (folds) => {
    remember("folds", Number(folds));
    sides.forEach((listing, side) => listing.show(diffItems(pairs, changed, side, folds)));
    for (const listing of sides) {
      listing.scrollTo(folds ? 0 : changed.indexOf(true));
      listing.revealTarget();
    }
  };
  [sides[0].twin, sides[1].twin] = [sides[1], sides[0]];
  sides.forEach(({ element }, side) =>
    element.addEventListener(
      "scroll",
      () => (sides[1 - side].element.scrollTop = element.scrollTop),
    ),
  );
  const folds = recall("folds", 2, 1) === 1;
  const hasDetails = listings[1].some((row) => briefText(row) !== rowText(row));
  const tools = [
    [],
    [...(hasDetails ? [detailsSwitch()] : []), checkbox("Only changes", folds, fold)],
  ];
  const panes = sides.map((listing, side) => pane(titles[side], [listing.element], tools[side]));
  parent.replaceChildren(html("div", { class: "diff" }, panes));
  fold(folds);
}
