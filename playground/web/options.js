// The controls for the compiler's options.

/** @type {[name: NamedOption, label: string, spell: (choice: string) => string][]} */
const MENUS = [
  ["dialect", "Dialect", (choice) => choice],
  ["level", "Level", (choice) => `-${choice.toUpperCase()}`],
  ["lastUse", "Last use", (choice) => choice],
];

/** @type {(choices: Choices, change: (changes: Partial<Program>) => void) => {elements: HTMLElement[], show: (program: Program) => void}} */
export function optionControls(choices, change) {
  const menus = MENUS.map(([name, label, spell]) =>
    menu(label, choices[name].map(spell), 0, (index) => change({ [name]: choices[name][index] })),
  );
  const [min, max] = choices.maxVgprs;
  const limit = html("input", {
    type: "number",
    min,
    max,
    required: "",
    "aria-label": "Registers",
  });
  // A number that is still being typed may be out of range, and is left alone until it is done.
  limit.addEventListener(
    "input",
    () => limit.validity.valid && change({ maxVgprs: limit.valueAsNumber }),
  );
  limit.addEventListener("change", () => {
    if (limit.validity.valid) return;
    limit.valueAsNumber = limit.value ? clamp(Math.round(limit.valueAsNumber), min, max) : max;
    change({ maxVgprs: limit.valueAsNumber });
  });
  return {
    elements: [...menus, limit].map((control) =>
      html("label", {}, [`${control.getAttribute("aria-label")}`, control]),
    ),
    show(program) {
      MENUS.forEach(
        ([name], index) => (menus[index].selectedIndex = choices[name].indexOf(program[name])),
      );
      limit.valueAsNumber = program.maxVgprs;
    },
  };
}
