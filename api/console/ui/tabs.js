import { button, el } from "./dom.js";
import { Signal } from "./signal.js";

/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export class Tabs {
    changed = new Signal();
    current = "";
    #parts;

    /** @param {Record<string, HTMLElement>} contents by name */
    constructor(contents) {
        const names = Object.keys(contents);
        this.#parts = names.map((name) => ({
            name,
            tab: button({ role: "tab", "aria-controls": `tab-${name}`, click: () => this.show(name) }, name),
            panel: el("div", { role: "tabpanel", id: `tab-${name}`, "aria-label": name }, contents[name]),
        }));
        const list = el("div", { role: "tablist" }, ...this.#parts.map((part) => part.tab));
        list.addEventListener("keydown", ({ key }) => {
            if (!KEY_STEPS[key]) return;
            const next = this.#parts[(names.indexOf(this.current) + KEY_STEPS[key] + names.length) % names.length];
            this.show(next.name);
            next.tab.focus();
        });
        this.element = el("div", { class: "tabs" }, list, ...this.#parts.map((part) => part.panel));
        this.show(names[0]);
    }

    /** @param {string} chosen */
    show(chosen) {
        this.current = chosen;
        for (const { name, tab, panel } of this.#parts) {
            tab.setAttribute("aria-selected", String(name === chosen));
            tab.tabIndex = name === chosen ? 0 : -1;
            panel.hidden = name !== chosen;
        }
        this.changed.emit();
    }
}
