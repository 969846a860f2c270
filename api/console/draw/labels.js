/** Names on the map. They are written last, the most important first, and one that has no room is left out. */
/** @import {Box, Point} from "../model/geometry.js" */
import { overlaps } from "../model/geometry.js";
import { palette } from "./palette.js";

const MOST_LABELS = 120;
const MOST_LETTERS = 32;
const HEIGHT = 14;

/** Where a name is tried: below its mark, above, to the right and to the left. */
const SIDES = [
    [0, 1],
    [0, -1],
    [1, 0],
    [-1, 0],
];

/** The most important first. */
const LOOKS = /** @type {const} */ (["chosen", "alert", "station", "zone", "text", "idle"]);

/** @typedef {typeof LOOKS[number]} Look */

export class Labels {
    /** @type {{text: string, x: number, y: number, gap: number, look: Look}[]} */
    #wanted = [];
    /** @type {Box[]} */
    #taken = [];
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

    /** No name covers a mark there. @param {number} x @param {number} y @param {number} radius */
    keepClear(x, y, radius) {
        this.#taken.push({ x0: x - radius, y0: y - radius, x1: x + radius, y1: y + radius });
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
        const taken = this.#taken;
        this.#wanted.sort((a, b) => LOOKS.indexOf(a.look) - LOOKS.indexOf(b.look));
        for (const { text, x, y, gap, look } of this.#wanted.slice(0, MOST_LABELS)) {
            const half = context.measureText(text).width / 2 + 2;
            const box = SIDES.map(([across, down]) => {
                const [left, top] = [x - half + across * (gap + half), y - HEIGHT / 2 + down * (gap + HEIGHT / 2)];
                return { x0: left, x1: left + 2 * half, y0: top, y1: top + HEIGHT };
            }).find((place) => !taken.some((other) => overlaps(place, other)));
            if (!box) continue;
            taken.push(box);
            context.fillStyle = inks[look];
            context.strokeText(text, box.x0 + half, box.y0 + HEIGHT / 2);
            context.fillText(text, box.x0 + half, box.y0 + HEIGHT / 2);
        }
    }
}
