/** What was done from this page: a list of all, and a passing note of the latest. */
/** @import {Call} from "../net/client.js" */
import { el, fill } from "../ui/dom.js";
import { clockTime } from "../ui/format.js";
import { curlBox, iconButton, notice } from "../ui/widgets.js";

const MOST_KEPT = 100;
const NOTE_MS = 8000;

export class Journal {
    #list = el("ol", { class: "entries", "aria-label": "Actions" });
    element = el(
        "div",
        {},
        el("p", { class: "hint" }, "What you change on this page is listed here, with the call that did it."),
        this.#list,
    );
    note = el("div", { class: "note", "aria-live": "polite" });

    /** @param {{deed: string, outcome: string, failed: boolean, call: Call}} entry */
    add({ deed, outcome, failed, call }) {
        const words = () => [el("strong", {}, deed), el("p", {}, outcome), curlBox(call)];
        this.#list.prepend(el("li", {}, el("time", {}, clockTime(new Date())), ...words()));
        this.#list.children[MOST_KEPT]?.remove();
        const note = notice(failed ? "bad" : "good", ...words());
        note.append(iconButton("close", "Dismiss", () => note.remove()));
        fill(this.note, note);
        if (!failed) setTimeout(() => note.matches(":hover, :focus-within") || note.remove(), NOTE_MS);
    }
}
