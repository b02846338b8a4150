// The controls for the list of programs.

import { downloadAll, programOf } from "./disk.js";
import { BLANK } from "./program.js";

const NEW_TEXT = "int main() {\n  return 0;\n}\n";

export class ProgramList {
  /**
   * @param {import("./shelf.js").Shelf} shelf
   * @param {{onOpen: () => void, say: (text: string) => void}} listeners
   */
  constructor(shelf, { onOpen, say }) {
    this.shelf = shelf;
    this.onOpen = onOpen;
    this.say = say;
    /** Those in the menu. */
    this.entries = shelf.entries();
    this.menu = menu("Programs", [], 0, (index) => this.choose(this.entries[index].id));
    this.warning = html("p", { id: "unsaved", role: "alert" });
    const chooser = html("input", { type: "file", multiple: "", hidden: "" });
    chooser.addEventListener("change", () => {
      this.openFiles([...(chooser.files || [])]);
      chooser.value = "";
    });
    const blank = { ...BLANK, files: [{ ...BLANK.files[0], text: NEW_TEXT }] };
    this.element = html("div", { id: "programs" }, [
      this.menu,
      button("New", () => this.open({ title: "Untitled", program: blank })),
      button("Open", () => chooser.click(), { title: "Open files from your computer" }),
      button("Save", () => downloadAll(shelf.current.program), {
        title: "Save the files and the input to your computer",
      }),
      button("Rename", () => this.rename()),
      button("Delete", () => this.remove()),
      chooser,
    ]);

    addEventListener("storage", () => {
      if (shelf.catchUp())
        say(
          `Another tab has changed this program, so your version is now “${shelf.current.title}”.`,
        );
      this.show();
    });
    addEventListener("beforeunload", (event) => shelf.unsaved.size && event.preventDefault());
    this.show();
  }

  show() {
    const { current, unsaved } = this.shelf;
    this.entries = this.shelf.entries();
    const titles = this.entries.map(
      (own) => `${own.title}${unsaved.has(own) ? " (not kept)" : ""}`,
    );
    this.menu.replaceChildren(...titles.map((title) => html("option", {}, [title])));
    this.menu.selectedIndex = this.entries.indexOf(current);
    const lost = [...unsaved].map(({ title }) => `“${title}”`).join(", ");
    this.warning.textContent =
      lost &&
      `The browser's storage is full or turned off, so ${lost} will be lost when this tab closes. ` +
        "Press Save, or delete other programs.";
  }

  /** @param {Partial<Program>} changes */
  change(changes) {
    const { shelf } = this;
    const [{ id, program }, unsaved] = [shelf.current, shelf.unsaved.size];
    shelf.current.program = { ...program, ...changes };
    shelf.save();
    if (shelf.current.id !== id || shelf.unsaved.size !== unsaved) this.show();
  }

  /** @param {import("./shelf.js").Entry} entry */
  switchTo(entry) {
    this.shelf.current = entry;
    this.shelf.save();
    this.show();
    this.onOpen();
  }

  /** @param {string} id */
  choose(id) {
    this.switchTo(this.shelf.entries().find((entry) => entry.id === id) || this.shelf.current);
  }

  /** The program that was open stays in the list.
   * @param {Titled} wanted */
  open(wanted) {
    this.switchTo(this.shelf.add(wanted));
  }

  /** @param {File[]} files */
  async openFiles(files) {
    if (!files.length) return;
    try {
      this.open(await programOf(files, this.shelf.current));
    } catch (error) {
      this.say(`Nothing was opened: ${/** @type {Error} */ (error).message}.`);
    }
  }

  rename() {
    const { shelf } = this;
    const title = prompt("The program's name", shelf.current.title)?.trim();
    if (!title || title === shelf.current.title) return;
    shelf.current.title = shelf.freeTitle(title);
    shelf.save();
    this.show();
  }

  remove() {
    if (!confirm(`Delete “${this.shelf.current.title}” for good?`)) return;
    this.shelf.remove();
    this.switchTo(this.shelf.current);
  }
}
