/** Where a search has been, and the way that it found. */
/** @import {Ground} from "../model/ground.js" */
/** @import {Route, Trace} from "../net/types.js" */
/** @import {Pen} from "./pen.js" */
import { boxAround, clamp } from "../model/geometry.js";
import { DIAMOND } from "./glyphs.js";
import { offscreen, paintedOnce, palette } from "./palette.js";

const MOST_PIXELS_ACROSS = 2048;

/** @typedef {"expanded" | "held"} TraceInk */

/** @param {Trace} trace @param {number} floor @param {TraceInk} ink */
function paintFloor({ runs = [], tree = [] }, floor, ink) {
    const legs = new Path2D();
    for (const [x0, y0, x1, y1] of tree.filter((leg) => leg[4] === floor)) {
        legs.moveTo(x0 + 0.5, y0 + 0.5);
        legs.lineTo(x1 + 0.5, y1 + 0.5);
    }
    const own = runs.filter((run) => run[2] === floor);
    if (!own.length) return { legs, cells: null };
    const box = boxAround(
        own.flatMap(([x, y, , count]) => [
            { x, y },
            { x: x + count, y: y + 1 },
        ]),
    );
    const step = Math.ceil(Math.max(box.x1 - box.x0, box.y1 - box.y0) / MOST_PIXELS_ACROSS);
    const part = { x0: 0, y0: 0, x1: (box.x1 - box.x0) / step, y1: (box.y1 - box.y0) / step };
    const context = offscreen(Math.ceil(part.x1), Math.ceil(part.y1));
    context.fillStyle = palette()[ink];
    for (const [x, y, , count] of own) {
        context.fillRect(Math.floor((x - box.x0) / step), Math.floor((y - box.y0) / step), Math.ceil(count / step), 1);
    }
    return { legs, cells: { picture: context.canvas.transferToImageBitmap(), part, box } };
}

/** @param {TraceInk} ink */
const painterOf = (ink) =>
    paintedOnce((/** @type {Trace} */ trace, /** @type {number} */ floor) => paintFloor(trace, floor, ink));
const PAINTERS = { expanded: painterOf("expanded"), held: painterOf("held") };

/** @param {Pen} pen @param {Ground} ground @param {Trace} trace @param {TraceInk} ink */
export function paintTrace(pen, ground, trace, ink) {
    const { legs, cells } = PAINTERS[ink](trace, pen.floor);
    if (cells) pen.picture(cells.picture, cells.part, cells.box);
    pen.stroke(pen.project(legs), pen.inks.station, { width: 0.8 });
    const dots = new Path2D();
    const radius = clamp(pen.scale / 2, 1.5, ink === "held" ? 13 : 10);
    for (const id of trace.nodes ?? []) {
        const spot = ground.locate(id);
        if (spot && pen.sees(spot)) pen.addDisc(dots, spot, radius);
    }
    pen.fill(dots, pen.inks[ink]);
}

/** @param {Pen} pen @param {Ground} ground @param {Route} plan */
export function paintPlan(pen, ground, { position, goal, path, segments }) {
    const [line, ends] = [new Path2D(), new Path2D()];
    pen.addLine(line, ground.line(path, segments));
    const [start, end] = [position, goal ?? position].map((place) => ground.locate(place));
    if (start && pen.sees(start)) pen.addDisc(ends, start, 6);
    if (end && pen.sees(end)) pen.addGlyph(ends, DIAMOND, end, 8);
    pen.stroke(line, pen.inks.chosen, { width: 3 });
    pen.stroke(ends, pen.inks.halo, { width: 3 });
    pen.fill(ends, pen.inks.chosen);
}
