/** Small parts that several pages use. */
/** @import {Call} from "../net/client.js" */
/** @import {Attributes, Child} from "./dom.js" */
/** @import {IconName} from "./icons.js" */
import { curlCommand } from "../net/curl.js";
import { button, el, fill } from "./dom.js";
import { icon } from "./icons.js";

const COPIED_MS = 1500;

/** @param {IconName} name @param {string} label @param {() => unknown} click */
export const iconButton = (name, label, click) =>
    button({ class: "icon", "aria-label": label, title: label, click }, icon(name));

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export const field = (label, control, hint) =>
    el("div", { class: "field" }, el("label", {}, el("span", {}, label), control), hint && el("small", {}, hint));

/** @param {string} label @param {Attributes} attributes */
export const checkbox = (label, attributes) =>
    el("label", { class: "check" }, el("input", { type: "checkbox", ...attributes }), label);

/** @param {string[][]} choices each a value, and its label if that differs */
export const options = (choices) => choices.map(([value, label]) => el("option", { value }, label ?? value));

/** @param {string} value */
export const idInput = (value) =>
    el("input", {
        value,
        required: true,
        autocomplete: "off",
        pattern: "[A-Za-z0-9._:\\-]{1,64}",
        title: "Up to 64 letters, digits, and . _ : -",
    });

/** @param {"bad" | "warn" | "good"} tone @param {Child[]} children */
export function notice(tone, ...children) {
    const role = tone === "bad" ? "alert" : "status";
    return el(
        "div",
        { class: `notice ${tone}`, role },
        icon(tone === "good" ? "check" : "alert"),
        el("div", {}, ...children),
    );
}

/** @param {Call} call */
export function curlBox(call) {
    const command = el("code", {}, curlCommand(call));
    const label = () => [icon("copy"), "Copy as curl"];
    const copy = button({ class: "small" }, ...label());
    copy.addEventListener("click", () => {
        // navigator.clipboard is missing on plain HTTP, which is how most sites reach the daemon.
        getSelection()?.selectAllChildren(command);
        if (document.execCommand("copy")) fill(copy, icon("check"), "Copied");
        setTimeout(() => fill(copy, ...label()), COPIED_MS);
    });
    return el("div", { class: "curl" }, command, copy);
}
