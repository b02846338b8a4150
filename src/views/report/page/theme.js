// Light or dark: the system's choice, until the user makes one.

const THEME_KEY = "toyc.theme";

/** A browser may refuse storage, or have none left. What was to be kept is then lost at a reload.
 * @template T
 * @param {() => T} access
 * @returns {T | null} */
function withStorage(access) {
  try {
    return access();
  } catch {
    return null;
  }
}

function themeSwitch() {
  const { style } = document.documentElement;
  style.colorScheme = withStorage(() => localStorage.getItem(THEME_KEY)) || "";
  const change = () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    withStorage(() => localStorage.setItem(THEME_KEY, style.colorScheme));
  };
  return button("Light / dark", change, { id: "theme" });
}
