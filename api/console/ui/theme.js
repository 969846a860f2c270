/** Light or dark: as the system has it, until the user chooses. */
import { Signal } from "./signal.js";

const THEME_KEY = "fleetpathd.theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const { dataset } = document.documentElement;

export const themeChanged = new Signal();

function applyTheme() {
    dataset.theme = localStorage.getItem(THEME_KEY) ?? (prefersDark.matches ? "dark" : "light");
    themeChanged.emit();
}

export function switchTheme() {
    localStorage.setItem(THEME_KEY, dataset.theme === "dark" ? "light" : "dark");
    applyTheme();
}

prefersDark.addEventListener("change", applyTheme);
applyTheme();
