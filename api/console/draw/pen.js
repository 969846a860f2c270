/** Draws one frame of one floor. It takes points of the scene, and sizes in pixels. */
/** @import {Box, Point, Shape, Spot} from "../model/geometry.js" */
/** @import {Camera} from "./camera.js" */
import { boxAround, contains, grown } from "../model/geometry.js";
import { Labels } from "./labels.js";
import { palette } from "./palette.js";

/** Marks this far out of view may reach into it. */
const OVERHANG = 30;

/** @typedef {{width?: number, alpha?: number, dash?: number[]}} Stroke */

/** A polygon round the origin, for a size of 1. @typedef {number[][]} Glyph */

export class Pen {
    inks = palette();
    #left;
    #top;
    #yScale;

    /** @param {CanvasRenderingContext2D} context @param {Camera} camera @param {number} floor @param {Point} size */
    constructor(context, camera, floor, size) {
        this.context = context;
        this.floor = floor;
        this.scale = camera.scale;
        this.ySign = camera.ySign;
        this.#yScale = camera.scale * camera.ySign;
        this.#left = size.x / 2 - camera.x * camera.scale;
        this.#top = size.y / 2 - camera.y * this.#yScale;
        const corners = [-0.5, 0.5].map((side) => camera.pointAt({ x: side * size.x, y: side * size.y }));
        this.view = grown(boxAround(corners), OVERHANG / camera.scale);
        this.labels = new Labels(context, size);
        context.lineJoin = "round";
        context.lineCap = "round";
    }

    /** @param {number} x */
    x(x) {
        return this.#left + x * this.scale;
    }

    /** @param {number} y */
    y(y) {
        return this.#top + y * this.#yScale;
    }

    /** @param {Spot} spot */
    sees(spot) {
        return spot.floor === this.floor && contains(this.view, spot);
    }

    /** A path in the scene's units, in pixels. @param {Path2D} path */
    project(path) {
        const projected = new Path2D();
        projected.addPath(path, { a: this.scale, d: this.#yScale, e: this.#left, f: this.#top });
        return projected;
    }

    /** Leaves out what is on other floors. @param {Path2D} path @param {Spot[]} spots @param {Spot} [start] @param {number} [next] */
    addLine(path, spots, start = spots[0], next = 0) {
        let isDown = start?.floor === this.floor;
        if (isDown) path.moveTo(this.x(start.x), this.y(start.y));
        for (let i = next; i < spots.length; i++) {
            const { x, y, floor } = spots[i];
            if (floor === this.floor && isDown) path.lineTo(this.x(x), this.y(y));
            else if (floor === this.floor) path.moveTo(this.x(x), this.y(y));
            isDown = floor === this.floor;
        }
    }

    /** @param {Path2D} path @param {Shape} shape */
    addShape(path, { spots, closed }) {
        this.addLine(path, spots);
        if (closed && spots[0]?.floor === this.floor) path.closePath();
        else if (spots.length === 1 && this.sees(spots[0])) this.addDisc(path, spots[0], 2);
    }

    /** @param {Path2D} path @param {Point} centre @param {number} radius */
    addDisc(path, centre, radius) {
        const x = this.x(centre.x);
        const y = this.y(centre.y);
        path.moveTo(x + radius, y);
        path.arc(x, y, radius, 0, 2 * Math.PI);
    }

    /** @param {Path2D} path @param {Glyph} glyph @param {Point} centre @param {number} size @param {number} [heading] */
    addGlyph(path, glyph, centre, size, heading = 0) {
        const x = this.x(centre.x);
        const y = this.y(centre.y);
        const cos = Math.cos(heading) * size;
        const sin = Math.sin(heading) * size * this.ySign;
        // It ends on its first corner, since closePath takes time in proportion to the whole path.
        for (let i = 0; i <= glyph.length; i++) {
            const [along, across] = glyph[i % glyph.length];
            path[i ? "lineTo" : "moveTo"](x + along * cos - across * sin, y + along * sin + across * cos);
        }
    }

    /** @param {Path2D} path @param {string | CanvasPattern} paint @param {number} [alpha] */
    fill(path, paint, alpha = 1) {
        this.context.globalAlpha = alpha;
        this.context.fillStyle = paint;
        this.context.fill(path);
    }

    /** @param {Path2D} path @param {string} colour @param {Stroke} [stroke] */
    stroke(path, colour, { width = 1, alpha = 1, dash = [] } = {}) {
        this.context.globalAlpha = alpha;
        this.context.strokeStyle = colour;
        this.context.lineWidth = width;
        this.context.setLineDash(dash);
        this.context.stroke(path);
    }

    /** A part of a picture, whose rows go as the scene's y does. Its edges fall on whole pixels, so parts join.
     * @param {CanvasImageSource} picture @param {Box} part in its pixels @param {Box} box */
    picture(picture, part, box) {
        const { context } = this;
        const ratio = context.getTransform().a;
        const [x0, x1, y0, y1] = [this.x(box.x0), this.x(box.x1), this.y(box.y0), this.y(box.y1)].map((at) =>
            Math.round(at * ratio),
        );
        context.save();
        context.setTransform(x1 - x0, 0, 0, y1 - y0, x0, y0);
        context.globalAlpha = 1;
        context.imageSmoothingEnabled = x1 - x0 < 2 * (part.x1 - part.x0);
        context.drawImage(picture, part.x0, part.y0, part.x1 - part.x0, part.y1 - part.y0, 0, 0, 1, 1);
        context.restore();
    }

    /** @param {string} text @param {Point} point @param {number} gap from there @param {import("./labels.js").Look} look */
    label(text, point, gap, look) {
        this.labels.add(text, this.x(point.x), this.y(point.y), gap, look);
    }
}
