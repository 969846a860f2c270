/** What part of the scene is looked at. Offsets are in pixels from the middle of a view. */
/** @import {Box, Point} from "../model/geometry.js" */
import { centreOf, clamp } from "../model/geometry.js";

const MOST_SCALE = 400;
const MOST_FITTED_SCALE = 80;
const FIT_MARGIN = { x: 24, y: 50 };

export class Camera {
    x = 0;
    y = 0;
    /** Pixels for each of the scene's units. */
    scale = 1;
    /** -1 where the scene's y goes up. */
    ySign = 1;
    #leastScale = 0;

    /** @param {Point} offset @returns {Point} */
    pointAt(offset) {
        return { x: this.x + offset.x / this.scale, y: this.y + (offset.y / this.scale) * this.ySign };
    }

    /** @param {Point} point */
    centreOn({ x, y }) {
        this.x = x;
        this.y = y;
    }

    /** @param {number} factor @param {Point} offset the place that stays */
    zoom(factor, offset) {
        const fixed = this.pointAt(offset);
        this.scale = clamp(this.scale * factor, this.#leastScale, MOST_SCALE);
        this.centreOn(fixed);
        this.centreOn(this.pointAt({ x: -offset.x, y: -offset.y }));
    }

    /** @param {Box} box @param {number} width @param {number} height */
    fit(box, width, height) {
        const across = Math.max(width - 2 * FIT_MARGIN.x, width / 2) / (box.x1 - box.x0);
        const down = Math.max(height - 2 * FIT_MARGIN.y, height / 2) / (box.y1 - box.y0);
        this.scale = Math.min(across, down, MOST_FITTED_SCALE);
        this.#leastScale = Math.min(this.#leastScale || Infinity, this.scale / 4);
        this.centreOn(centreOf(box));
    }
}
