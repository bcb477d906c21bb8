// Light or dark: as the system has it, unless the reader chose the other.

import { hit } from "../lib/dom.js";
import { ifStorage, keepLocally } from "../lib/storage.js";

const KEY = "glassloom-theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {string | null} */
let choice = null;

const systemTheme = () => (systemDark.matches ? "dark" : "light");

function show() {
  document.documentElement.dataset.theme = choice === "dark" || choice === "light" ? choice : systemTheme();
}

function recall() {
  choice = ifStorage(() => localStorage.getItem(KEY)) ?? null;
  show();
}

/** Switching back to the system's theme follows the system again. */
function flip() {
  const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  choice = other === systemTheme() ? null : other;
  show();
  keepLocally(KEY, choice);
}

export function applyTheme() {
  recall();
  systemDark.addEventListener("change", show);
  addEventListener("storage", ({ key }) => key === KEY && recall());
  addEventListener("glassloom:forget", () => {
    keepLocally(KEY, null);
    recall();
  });
  document.addEventListener("click", (event) => hit(event, ".theme-switch") && flip());
}
