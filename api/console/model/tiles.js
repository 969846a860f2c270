/** The cells of a grid, fetched in tiles as they are looked at. A sample of level n stands for 2ⁿ by 2ⁿ cells. */
/** @import {Floor, Samples} from "../net/types.js" */
/** @import {Box, Spot} from "./geometry.js" */
import { get } from "../net/client.js";
import { clamp, overlaps } from "./geometry.js";
import { sampleAt } from "./samples.js";

const SIDE = 256;
const MOST_KEPT = 256;
const MOST_REQUESTS = 3;

/** Between two requests for one tile, so that a busy map does not keep the daemon sampling. */
const REST_MS = 250;

/**
 * @typedef {object} Tile
 * @property {number} floor
 * @property {number} step
 * @property {Box} box
 * @property {Samples | null} samples
 * @property {boolean} stale
 * @property {boolean} busy
 */

export class Tiles {
    /** The least recently shown first. @type {Map<string, Tile>} */
    #kept = new Map();
    #requests = 0;
    #path;
    #floors;
    #changed;

    /** @param {string} path @param {Floor[]} floors @param {() => void} changed asks for the tiles in view again */
    constructor(path, floors, changed) {
        this.#path = path;
        this.#floors = floors;
        this.#changed = changed;
    }

    /** Each tile in view, with the one to draw in its place: itself, a coarser one while it loads, or none.
     * @param {Box} view @param {number} floor @param {number} pixelsPerCell */
    inView(view, floor, pixelsPerCell) {
        const { width, height } = this.#floors[floor];
        const top = Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / SIDE)));
        const level = clamp(Math.round(-Math.log2(pixelsPerCell)), 0, top);
        const span = SIDE << level;
        const found = [];
        for (let y = Math.max(0, Math.floor(view.y0 / span)) * span; y < Math.min(height, view.y1); y += span) {
            for (let x = Math.max(0, Math.floor(view.x0 / span)) * span; x < Math.min(width, view.x1); x += span) {
                let shown = this.#tileAt({ x, y, floor }, level);
                const { box } = shown;
                this.#load(shown);
                for (let coarser = level + 1; !shown.samples && coarser <= top; coarser++) {
                    shown = this.#tileAt({ x, y, floor }, coarser);
                }
                if (shown.samples) found.push({ box, shown, samples: shown.samples });
            }
        }
        const whole = this.#tileAt({ x: 0, y: 0, floor }, top);
        if (!whole.samples) this.#load(whole);
        return found;
    }

    /** Of one cell, if that is known. @param {Spot} spot */
    sampleAt(spot) {
        const { box, samples, stale } = this.#tileAt(spot, 0);
        if (!samples || stale) return undefined;
        return sampleAt(samples.runs, Math.floor(spot.y - box.y0) * samples.width + Math.floor(spot.x - box.x0));
    }

    /** @param {Box} [area] by default everything */
    expire(area) {
        for (const tile of this.#kept.values()) tile.stale ||= !area || overlaps(area, tile.box);
    }

    /** @param {Spot} spot @param {number} level @returns {Tile} */
    #tileAt({ x, y, floor }, level) {
        const span = SIDE << level;
        const x0 = x - (x % span);
        const y0 = y - (y % span);
        const key = `${floor} ${level} ${x0} ${y0}`;
        const { width, height } = this.#floors[floor];
        const box = { x0, y0, x1: Math.min(x0 + span, width), y1: Math.min(y0 + span, height) };
        const tile = this.#kept.get(key) ?? { floor, step: 1 << level, box, samples: null, stale: true, busy: false };
        this.#kept.delete(key);
        this.#kept.set(key, tile);
        if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value ?? "");
        return tile;
    }

    /** @param {Tile} tile */
    async #load(tile) {
        if (!tile.stale || tile.busy || this.#requests >= MOST_REQUESTS) return;
        const { floor, step, box } = tile;
        tile.stale = false;
        tile.busy = true;
        this.#requests++;
        try {
            const rect = [box.x0, box.y0, box.x1 - 1, box.y1 - 1];
            tile.samples = await get(`${this.#path}?floor=${floor}&rect=${rect}&scale=${1 / step}`);
        } catch {
            tile.stale = true;
        }
        this.#requests--;
        this.#changed();
        setTimeout(() => {
            tile.busy = false;
            if (tile.stale) this.#changed();
        }, REST_MS);
    }
}
