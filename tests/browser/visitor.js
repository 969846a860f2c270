/** One user at the console, with a daemon of their own. Any script error, or request to another host, fails the test. */
/** @import {TestContext} from "node:test" */
/** @import {Browser, BrowserContextOptions, Locator, Page} from "playwright-core" */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Daemon, TOKENS } from "./daemon.js";

const PATIENCE_MS = 20_000;

/** @typedef {[number, number]} Metres */

/** Waits until `probe` gives what is expected. @param {() => Promise<unknown>} probe @param {unknown} expected */
export async function eventually(probe, expected) {
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(25)) {
        try {
            return assert.deepEqual(await probe(), expected);
        } catch (error) {
            if (Date.now() > deadline) throw error;
        }
    }
}

export class Visitor {
    /** Each request that could change something, as its method and path. @type {string[]} */
    writes = [];
    /** @type {string[]} */
    faults = [];

    /** @param {Page} page @param {Daemon} daemon */
    constructor(page, daemon) {
        this.page = page;
        this.daemon = daemon;
        page.setDefaultTimeout(PATIENCE_MS);
        page.on("pageerror", (error) => this.faults.push(`${error.stack}`));
        page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && this.faults.push(line.text()));
        page.on("request", (request) => {
            const url = request.url();
            if (!url.startsWith(daemon.url) || Object.values(TOKENS).some((token) => url.includes(token)))
                this.faults.push(url);
            if (request.method() !== "GET" && !url.includes("/plan?"))
                this.writes.push(`${request.method()} ${new URL(url).pathname}`);
        });
    }

    /** @param {Browser} browser @param {TestContext} test @param {BrowserContextOptions & {guarded?: boolean}} [options] */
    static async arrive(browser, test, { guarded, ...options } = {}) {
        const daemon = new Daemon(guarded);
        const context = await browser.newContext({
            viewport: { width: 1280, height: 720 },
            reducedMotion: "reduce",
            ...options,
        });
        const visitor = new Visitor(await context.newPage(), daemon);
        test.after(async () => {
            await context.close();
            await daemon.remove();
            assert.deepEqual(visitor.faults, []);
        });
        await daemon.start();
        return visitor;
    }

    /** @param {string} [hash] */
    open(hash = "") {
        return this.page.goto(this.daemon.url + hash);
    }

    /** @param {string} name @param {Locator | Page} [within] */
    button(name, within = this.page) {
        return within.getByRole("button", { name, exact: true });
    }

    /** Buttons, one after another. @param {string[]} names */
    async press(...names) {
        for (const name of names) await this.button(name).click();
    }

    /** Presses a button of the topmost dialog. @param {string} name */
    answer(name) {
        return this.button(name, this.page.getByRole("dialog").last()).click();
    }

    /** @param {string} name */
    tab(name) {
        return this.page.getByRole("tab", { name }).click();
    }

    /** @param {string | RegExp} text */
    sees(text) {
        return this.page.getByText(text).filter({ visible: true }).first().waitFor();
    }

    /** @param {string} token */
    async signIn(token) {
        await this.page.getByLabel("Token").fill(token);
        await this.page.keyboard.press("Enter");
    }

    /** The rows of a table, each as one line. @param {string} name */
    async rows(name) {
        const texts = await this.page.getByRole("table", { name }).locator("tbody tr").allInnerTexts();
        return texts.map((text) => text.replace(/\s+/g, " ").trim());
    }

    /** @param {string[]} rows */
    seesFleet(...rows) {
        return eventually(() => this.rows("Vehicles"), rows);
    }

    get canvas() {
        return this.page.getByRole("application").first();
    }

    get readout() {
        return this.page.getByLabel("Under the pointer");
    }

    async #nextFrame() {
        await this.page.evaluate(
            () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
        );
    }

    /** @param {number} x @param {number} y */
    async #metresAt(x, y) {
        await this.page.mouse.move(x, y);
        await this.#nextFrame();
        const text = await this.readout.innerText();
        return (/^x (\S+), y (\S+) m/.exec(text) ?? assert.fail(`no metres in "${text}"`)).slice(1).map(Number);
    }

    /** Where places are on the screen, found as a user would: from the coordinates under the pointer. @param {Metres[]} places */
    async pixelsOf(...places) {
        const STEP = 60;
        await this.#nextFrame();
        const box = (await this.canvas.boundingBox()) ?? assert.fail("there is no map");
        const [left, top] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        const [x0, y0] = await this.#metresAt(left, top);
        const [x1, y1] = await this.#metresAt(left + STEP, top + STEP);
        return places.map(([x, y]) => ({
            x: left + ((x - x0) / (x1 - x0)) * STEP,
            y: top + ((y - y0) / (y1 - y0)) * STEP,
        }));
    }

    /** A click, if there is no end. @param {Metres} start @param {Metres} [end] */
    async stroke(start, end = start) {
        const { mouse } = this.page;
        const [from, to] = await this.pixelsOf(start, end);
        await mouse.move(from.x, from.y);
        await mouse.down();
        await mouse.move(to.x, to.y, { steps: 2 });
        await mouse.up();
    }

    /** Waits until a colour of the map's palette is drawn near each place, or is not.
     * @param {string} ink @param {Metres[]} places @param {boolean[]} expected */
    async seesInk(ink, places, expected) {
        const pixels = await this.pixelsOf(...places);
        /** @param {HTMLCanvasElement} canvas @param {{ink: string, pixels: {x: number, y: number}[]}} wanted */
        function probe(canvas, { ink, pixels }) {
            const colour = getComputedStyle(canvas).getPropertyValue(`--map-${ink}`);
            const channels = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
            const { left, top } = canvas.getBoundingClientRect();
            return pixels.map(({ x, y }) => {
                const data = canvas.getContext("2d")?.getImageData(x - left - 6, y - top - 6, 13, 13).data ?? [];
                return [...data].some(
                    (_, at) => at % 4 === 0 && channels.every((value, i) => Math.abs(data[at + i] - value) < 12),
                );
            });
        }
        await eventually(() => this.canvas.evaluate(probe, { ink, pixels }), expected);
    }

    /** Drops files on the page. @param {Record<string, string>} texts by name */
    async drop(texts) {
        await this.sees("Drop a map anywhere");
        await this.page.evaluate((texts) => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of Object.entries(texts)) dataTransfer.items.add(new File([text], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }, texts);
    }
}
