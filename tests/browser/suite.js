/** Starts one browser for all tests. Import this, and declare tests with `scenario`. */
/** @import {BrowserContextOptions} from "playwright-core" */
import { test } from "node:test";
import { launch } from "./browser.js";
import { Visitor } from "./visitor.js";

const browser = await launch();

/** @typedef {BrowserContextOptions & {guarded?: boolean}} Setting */

/** @type {Promise<void>[]} */
const runs = [];

/** @param {string} name @param {(visitor: Visitor) => Promise<void>} play @param {Setting} [setting] */
export function scenario(name, play, setting) {
    runs.push(test(name, async (context) => play(await Visitor.arrive(browser, context, setting))));
}

export async function finish() {
    await Promise.all(runs);
    await browser.close();
}
