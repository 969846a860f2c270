/** The little Markdown that the reference uses: paragraphs, `code` and **bold**. */
import { el } from "../ui/dom.js";

/** @param {string} [text] */
export const inline = (text = "") =>
    text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((part, index) => {
        if (index % 2 === 0) return part;
        return part.startsWith("`") ? el("code", {}, part.slice(1, -1)) : el("strong", {}, part.slice(2, -2));
    });

/** @param {string} [text] */
export const paragraphs = (text) => text?.split("\n\n").map((part) => el("p", {}, ...inline(part))) ?? [];
