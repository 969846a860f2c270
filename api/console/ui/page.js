/**
 * What a page is given.
 * @typedef {object} Frame
 * @property {HTMLElement} main
 * @property {HTMLElement} heading its part of the top bar
 * @property {AbortSignal} signal aborted when it is left
 */

/** @typedef {Frame & {mayWrite: boolean}} Page */

import { el, fill } from "./dom.js";

/** @param {Frame} frame @param {string} title @param {Node[]} extras */
export function entitle({ heading }, title, ...extras) {
    document.title = `${title} · fleetpathd`;
    fill(heading, el("h1", {}, title), ...extras);
}

/** @param {string} map */
export const siteLink = (map) => `#/maps/${encodeURIComponent(map)}`;
