/** Names on the map. They are written last, the most important first, and one that has no room is left out. */
/** @import {Box, Point} from "../model/geometry.js" */
import { overlaps } from "../model/geometry.js";
import { palette } from "./palette.js";

const MOST_LABELS = 120;
const MOST_LETTERS = 32;
const HEIGHT = 14;

/** The most important first. */
const LOOKS = /** @type {const} */ (["chosen", "alert", "station", "zone", "text", "idle"]);

/** @typedef {typeof LOOKS[number]} Look */

export class Labels {
    /** @type {{text: string, x: number, y: number, gap: number, look: Look}[]} */
    #wanted = [];
    #context;
    #size;

    /** @param {CanvasRenderingContext2D} context @param {Point} size */
    constructor(context, size) {
        this.#context = context;
        this.#size = size;
    }

    /** @param {string} text @param {number} x @param {number} y @param {number} gap @param {Look} look */
    add(text, x, y, gap, look) {
        if (x < 0 || y < 0 || x > this.#size.x || y > this.#size.y) return;
        this.#wanted.push({
            text: text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS)}…` : text,
            x,
            y,
            gap,
            look,
        });
    }

    write() {
        const context = this.#context;
        const inks = palette();
        Object.assign(context, {
            globalAlpha: 1,
            font: `600 11px ${inks.font}`,
            textAlign: "center",
            textBaseline: "middle",
            lineWidth: 3.5,
            strokeStyle: inks.halo,
        });
        context.setLineDash([]);
        /** @type {Box[]} */
        const taken = [];
        this.#wanted.sort((a, b) => LOOKS.indexOf(a.look) - LOOKS.indexOf(b.look));
        for (const { text, x, y, gap, look } of this.#wanted.slice(0, MOST_LABELS)) {
            const half = context.measureText(text).width / 2 + 2;
            const tops = gap ? [y + gap + 1, y - gap - 1 - HEIGHT] : [y - HEIGHT / 2];
            const box = tops
                .map((top) => ({ x0: x - half, x1: x + half, y0: top, y1: top + HEIGHT }))
                .find((place) => !taken.some((other) => overlaps(place, other)));
            if (!box) continue;
            taken.push(box);
            context.fillStyle = inks[look];
            context.strokeText(text, x, box.y0 + HEIGHT / 2);
            context.fillText(text, x, box.y0 + HEIGHT / 2);
        }
    }
}
