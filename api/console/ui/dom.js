/** Builds elements. A string always becomes text, so no name from a user is ever read as HTML. */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Child[]} children */
const present = (children) => children.flatMap((child) => child || []);

/**
 * A function among the attributes listens for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function") element.addEventListener(name, value);
        else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : `${value}`);
    }
    element.append(...present(children));
    return element;
}

/** @param {Element} element @param {Child[]} children */
export const fill = (element, ...children) => element.replaceChildren(...present(children));

/** Leaves unchanged text alone, so that it is not announced again. @param {Element} element @param {string} text */
export function setText(element, text) {
    if (element.textContent !== text) element.textContent = text;
}

/** @param {Attributes} attributes @param {Child[]} children */
export const button = (attributes, ...children) => el("button", { type: "button", ...attributes }, ...children);

/** @param {string} label @param {string[]} headings @param {HTMLElement} body */
export function table(label, headings, body) {
    const head = el("tr", {}, ...headings.map((heading) => el("th", { scope: "col" }, heading)));
    return el("table", { "aria-label": label }, el("thead", {}, head), body);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
