// The files of a program, as tabs above the editor.

/** @type {(question: string, old: string, files: ProgramFile[]) => string | undefined} */
function askForName(question, old, files) {
  const name = prompt(question, old)?.trim();
  if (!name) return undefined;
  if (/[\\/]/.test(name)) return askForName("There are no folders here. Another name", name, files);
  const isTaken = files.some((file) => file.name === name);
  return isTaken ? askForName("A file has that name already. Another name", name, files) : name;
}

/** `act` gets the files as they are to be, and the index of the one to show.
 * @type {(files: () => ProgramFile[], open: number, act: (files: ProgramFile[], open: number) => void) => HTMLElement[]} */
export function fileTabs(files, open, act) {
  const { name } = files()[open];
  const others = () => files().filter((_, index) => index !== open);
  const add = () => {
    const name = askForName("The new file's name, such as list.h or list.c", "", files());
    if (name) act([...files(), { name, text: "" }], files().length);
  };
  const rename = () => {
    const next = askForName("The file's name", name, others()) || name;
    act(
      files().map((file, index) => (index === open ? { ...file, name: next } : file)),
      open,
    );
  };
  const remove = () => confirm(`Delete ${name} for good?`) && act(others(), Math.max(0, open - 1));

  const tabs = files().map(({ name }, index) =>
    button(name, () => act(files(), index), { class: "file" }),
  );
  markCurrent(tabs, open);
  /** @type {(text: string, title: string, action: () => void) => HTMLElement} */
  const tool = (text, title, action) => button(text, action, { title, "aria-label": title });
  return [
    ...tabs,
    tool("+", "Add a file", add),
    tool("✎", "Rename this file", rename),
    ...(tabs.length > 1 ? [tool("×", "Delete this file", remove)] : []),
    html("small", {}, ["Tab leaves the editor"]),
  ];
}
