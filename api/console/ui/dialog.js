/** @import {Child} from "./dom.js" */
import { button, el, fill, messageOf } from "./dom.js";
import { notice } from "./widgets.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Child[]} body
 * @property {string} verb on the button that goes on
 * @property {string} [dismiss] on the one that does not
 * @property {boolean} [destroys] then Enter cancels
 * @property {(closed: AbortSignal) => Promise<unknown>} [submit] what it throws is shown, and the dialog stays
 */

/** Whether the user went on. @param {Question} question @returns {Promise<boolean>} */
export function ask({ title, body, verb, dismiss = "Cancel", destroys = false, submit }) {
    const closed = new AbortController();
    const problem = el("div");
    const accept = el(
        "button",
        { type: "submit", autofocus: !submit && !destroys, class: destroys ? "danger" : "primary" },
        verb,
    );
    const cancel = button({ autofocus: destroys, click: () => dialog.close() }, dismiss);
    const form = el("form", {}, el("h2", {}, title), ...body, problem, el("footer", {}, cancel, accept));
    const dialog = el("dialog", { "aria-label": title }, form);
    form.addEventListener("submit", async (event) => {
        event.preventDefault();
        fill(problem);
        accept.disabled = true;
        try {
            await submit?.(closed.signal);
            dialog.close("yes");
        } catch (error) {
            fill(problem, notice("bad", messageOf(error)));
        }
        accept.disabled = false;
    });
    // Its question is about the page that it was asked on.
    addEventListener("hashchange", () => dialog.close(), { signal: closed.signal });
    document.body.appendChild(dialog).showModal();
    return new Promise((resolve) => {
        dialog.addEventListener("close", () => {
            closed.abort();
            dialog.remove();
            resolve(dialog.returnValue === "yes");
        });
    });
}
