// The list of programs, which the browser keeps. Only the user takes one off it.
//
// Each program has a key of its own in `localStorage`, which all tabs share. A tab also has what it
// is working on in `sessionStorage`. If it finds that another tab has changed the same program, it
// keeps its own version under a new key, so both stay.

import { areSame, titled, toJson } from "./program.js";

const PREFIX = "toyc.programs.";
/** The id of the program that a new tab starts with. */
const LATEST_KEY = "toyc.latest";
const HELD_KEY = "toyc.held";
/** Version 0.1 had one program here, in both kinds of storage. */
const OLD_KEY = "toyc.program";

/** `stored` is the program as this tab has last seen it in storage.
 * @typedef {Titled & {id: string, stored: Program}} Entry */

/** Ids sort by age. */
function newId() {
  return `${Date.now()}.${Math.random().toString(36).slice(2)}`;
}

export class Shelf {
  /**
   * @param {Choices} choices
   * @param {Titled} first What to open if there is nothing else.
   */
  constructor(choices, first) {
    this.choices = choices;
    this.first = first;
    /** Those for which storage has had no room.
     * @type {Set<Entry>} */
    this.unsaved = new Set();
    const held = this.takeHeld();
    /** The one in the editor.
     * @type {Entry} */
    this.current = this.takeOld() || held || this.latest();
    this.save();
  }

  /** What this tab had before a reload. Returns the one that was open. */
  takeHeld() {
    /** @type {Entry[] | null} */
    const held = withStorage(() =>
      JSON.parse(`${sessionStorage.getItem(HELD_KEY)}`).map((/** @type {any} */ [id, json]) =>
        this.parse(id, json),
      ),
    );
    held?.forEach((entry) => this.store(entry));
    return held?.pop();
  }

  takeOld() {
    const taken = [() => localStorage, () => sessionStorage].map((storage) =>
      withStorage(() => {
        const found = JSON.parse(`${storage().getItem(OLD_KEY)}`);
        const entry = this.add(titled(found, this.choices, "My program"));
        if (!this.unsaved.has(entry)) storage().removeItem(OLD_KEY);
        return entry;
      }),
    );
    return taken[1] || taken[0];
  }

  latest() {
    const id = withStorage(() => localStorage.getItem(LATEST_KEY));
    return this.read(`${id}`) || this.entries().pop() || this.add(this.first);
  }

  /** @type {(id: string, json: string | null) => Entry} */
  parse(id, json) {
    const { title, program } = titled(JSON.parse(`${json}`), this.choices, "Untitled");
    return { id, title, program, stored: program };
  }

  /** @param {string} id */
  read(id) {
    return withStorage(() => this.parse(id, localStorage.getItem(PREFIX + id)));
  }

  /** Those that this tab has in hand, the open one last.
   * @returns {Entry[]} */
  held() {
    const others = [...this.unsaved].filter((entry) => entry !== this.current);
    return this.current ? [...others, this.current] : others;
  }

  /** The oldest first.
   * @returns {Entry[]} */
  entries() {
    const keys = withStorage(() => Object.keys(localStorage)) || [];
    const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    const all = [...ids.flatMap((id) => this.read(id) || []), ...this.held()];
    const byId = new Map(all.map((entry) => [entry.id, entry]));
    return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  /** @param {string} wanted */
  freeTitle(wanted) {
    const taken = new Set(this.entries().map(({ title }) => title));
    let title = wanted;
    for (let number = 2; taken.has(title); number++) title = `${wanted} (${number})`;
    return title;
  }

  /** Gives the entry that has this very program, or else a new one.
   * @type {(wanted: Titled) => Entry} */
  add({ title, program }) {
    const known = this.entries().find((entry) => areSame(entry.program, program));
    if (known) return known;
    const entry = { id: newId(), title: this.freeTitle(title), program, stored: program };
    this.store(entry);
    return entry;
  }

  /** @param {Entry} entry */
  store(entry) {
    const found = this.read(entry.id);
    if (found && !areSame(found.program, entry.stored))
      Object.assign(entry, { id: newId(), title: this.freeTitle(entry.title) });
    try {
      localStorage.setItem(PREFIX + entry.id, toJson(entry));
      entry.stored = entry.program;
      this.unsaved.delete(entry);
    } catch {
      this.unsaved.add(entry);
    }
  }

  /** Call this after each change to `current`. */
  save() {
    this.held().forEach((entry) => this.store(entry));
    withStorage(() => localStorage.setItem(LATEST_KEY, this.current.id));
    const held = this.held().map((entry) => [entry.id, toJson(entry)]);
    withStorage(() => {
      // If there is no room, an older state must not come back at a reload.
      sessionStorage.removeItem(HELD_KEY);
      sessionStorage.setItem(HELD_KEY, JSON.stringify(held));
    });
  }

  /** Call this when another tab has changed storage. Returns whether the two have parted. */
  catchUp() {
    const found = this.read(this.current.id);
    if (!found) return false;
    const hasParted = !areSame(found.program, this.current.stored);
    if (hasParted) this.save();
    else this.current.title = found.title;
    return hasParted;
  }

  /** Deletes the open program, and opens another. */
  remove() {
    const { current } = this;
    const others = this.entries().filter(({ id }) => id !== current.id);
    withStorage(() => localStorage.removeItem(PREFIX + current.id));
    this.unsaved.delete(current);
    const { title, program } = this.first;
    this.current = others.pop() || { id: newId(), title, program, stored: program };
    this.save();
  }
}
