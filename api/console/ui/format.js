/** Numbers and lists in words. */

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const BRIEF = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const MOST_NAMED = 3;

export const byName = new Intl.Collator("en", { numeric: true }).compare;

/** @param {number} value */
export const figure = (value) => (value >= 1000 ? WHOLE : BRIEF).format(value);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} length @param {string} unit "m" or "cells" */
export const lengthWords = (length, unit) => (unit === "cells" ? counted(length, "cell") : `${figure(length)} ${unit}`);

/** @param {number} seconds */
export function duration(seconds) {
    if (seconds < 0.001) return `${figure(seconds * 1e6)} µs`;
    if (seconds < 1) return `${figure(seconds * 1000)} ms`;
    return seconds < 120 ? `${figure(seconds)} s` : `${WHOLE.format(seconds / 60)} min`;
}

/** @param {number} bytes */
export const fileSize = (bytes) => (bytes < 1e6 ? `${figure(bytes / 1000)} kB` : `${figure(bytes / 1e6)} MB`);

/** @param {string[]} names */
export function listed(names) {
    const more = names.length - MOST_NAMED;
    return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** @param {Date} time */
export const clockTime = (time) => time.toLocaleTimeString();

/** The first of `stem-1`, `stem-2` and so on that is free. @param {string} stem @param {Map<string, unknown>} taken */
export function freeName(stem, taken) {
    let number = 1;
    while (taken.has(`${stem}-${number}`)) number++;
    return `${stem}-${number}`;
}
