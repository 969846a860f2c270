/** @import {Box} from "../model/geometry.js" */
/** @import {Grid} from "../model/grid.js" */
/** @import {Sample} from "../model/samples.js" */
/** @import {Tile} from "../model/tiles.js" */
/** @import {Samples} from "../net/types.js" */
/** @import {Pen} from "./pen.js" */
import { cornersOf } from "../model/geometry.js";
import { forEachRun } from "../model/samples.js";
import { offscreen, paintedOnce, palette } from "./palette.js";

const HATCHED = /** @type {const} */ (["cost", "slow", "keepout", "block"]);

/** Of a tile's runs. In a finer patchwork of costs, their shades tell more than stripes would. */
const MOST_NUMBERS_FOR_STRIPES = 10_000;

/** In pixels for each cell. */
const RULED_FROM = 20;

/** @param {string} colour as #rrggbb */
const channels = (colour) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

/** Gives the function from a sample to its pixel. */
function mixer() {
    const { floor, cost, unknown, wall } = palette();
    const [base, ...layers] = [floor, cost, unknown, wall].map(channels);
    const bytes = new Uint8ClampedArray([0, 0, 0, 255]);
    const pixel = new Uint32Array(bytes.buffer);
    return (/** @type {Sample} */ sample) => {
        const shares = [
            sample.cost > 1 ? Math.min(0.15 + Math.log10(sample.cost) / 2, 0.8) : 0,
            sample.unknown,
            sample.walls,
        ];
        for (let channel = 0; channel < base.length; channel++) {
            let value = base[channel];
            for (let i = 0; i < layers.length; i++) value += (layers[i][channel] - value) * shares[i];
            bytes[channel] = value;
        }
        return pixel[0];
    };
}

/** A picture with a pixel for each sample, and the outlines of what is hatched over it. */
const paintTile = paintedOnce((/** @type {Samples} */ { width, height, runs }, /** @type {Tile} */ { box, step }) => {
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const pixelOf = mixer();
    /** @type {Partial<Record<typeof HATCHED[number], Path2D>>} */
    const hatched = {};
    forEachRun(runs, (sample, first, end) => {
        pixels.fill(pixelOf(sample), first, end);
        const isOpen = sample.walls < 0.5;
        const marks = {
            cost: sample.cost > 1 && runs.length <= MOST_NUMBERS_FOR_STRIPES,
            slow: isOpen && sample.slow,
            keepout: isOpen && sample.keepout,
            block: sample.block,
        };
        for (const kind of HATCHED) {
            for (let at = first; marks[kind] && at < end; at += width - (at % width)) {
                const count = Math.min(end - at, width - (at % width));
                hatched[kind] ??= new Path2D();
                hatched[kind].rect(
                    box.x0 + (at % width) * step,
                    box.y0 + Math.floor(at / width) * step,
                    count * step,
                    step,
                );
            }
        }
    });
    const context = offscreen(width, height);
    context.putImageData(image, 0, 0);
    return { picture: context.canvas.transferToImageBitmap(), hatched };
});

/** @param {Pen} pen @param {Box} bounds */
function ruleCells(pen, bounds) {
    const { view } = pen;
    const lines = new Path2D();
    for (let x = Math.max(0, Math.ceil(view.x0)); x < Math.min(view.x1, bounds.x1); x++) {
        lines.moveTo(pen.x(x), pen.y(Math.max(0, view.y0)));
        lines.lineTo(pen.x(x), pen.y(Math.min(bounds.y1, view.y1)));
    }
    for (let y = Math.max(0, Math.ceil(view.y0)); y < Math.min(view.y1, bounds.y1); y++) {
        lines.moveTo(pen.x(Math.max(0, view.x0)), pen.y(y));
        lines.lineTo(pen.x(Math.min(bounds.x1, view.x1)), pen.y(y));
    }
    pen.stroke(lines, pen.inks.edge, { alpha: 0.3 });
}

/** @param {Pen} pen @param {Grid} grid */
export function paintGrid(pen, grid) {
    const { inks } = pen;
    const bounds = grid.bounds(pen.floor);
    const outline = new Path2D();
    pen.addShape(outline, { spots: cornersOf(bounds, pen.floor), closed: true });
    pen.stroke(outline, inks.edge, { width: 2 });
    const tiles = grid.tiles.inView(pen.view, pen.floor, pen.scale).map(({ box, shown, samples }) => {
        const { picture, hatched } = paintTile(samples, shown);
        const [x0, x1] = [box.x0, box.x1].map((x) => (x - shown.box.x0) / shown.step);
        const [y0, y1] = [box.y0, box.y1].map((y) => (y - shown.box.y0) / shown.step);
        pen.picture(picture, { x0, y0, x1, y1 }, box);
        return box === shown.box ? hatched : {};
    });
    if (pen.scale >= RULED_FROM) ruleCells(pen, bounds);
    for (const kind of HATCHED) {
        const all = new Path2D();
        for (const hatched of tiles) if (hatched[kind]) all.addPath(hatched[kind]);
        const path = pen.project(all);
        if (kind === "block") {
            // The fill covers all of the stroke but its rim, which keeps the smallest block in sight.
            pen.stroke(path, inks.block, { width: 3 });
            pen.fill(path, inks.floor);
        }
        pen.fill(path, inks[kind], kind === "block" ? 0.3 : 0.1);
        pen.fill(path, inks.textures[kind], kind === "block" ? 1 : 0.5);
    }
}
