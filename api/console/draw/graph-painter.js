/** @import {District} from "../model/districts.js" */
/** @import {Edge, Graph} from "../model/graph.js" */
/** @import {Pen} from "./pen.js" */
import { between, cornersOf, distance } from "../model/geometry.js";
import { CROSS, DART } from "./glyphs.js";
import { offscreen, paintedOnce, palette } from "./palette.js";

/** With more nodes than this near the view, only lanes are drawn. */
const MOST_DETAILED = 2500;
const MOST_BOLD = 200;
const MOST_NAMED = 30;

/** In pixels. */
const SHORTEST_WITH_ARROW = 28;
const OVERVIEW_SIDE = 1600;

const laneLines = paintedOnce((/** @type {District} */ { edges }) => {
    const path = new Path2D();
    for (const { from, to, spots } of edges) {
        if (from.floor !== to.floor) continue;
        for (const spot of spots) path[spot === from ? "moveTo" : "lineTo"](spot.x, spot.y);
    }
    return path;
});

/** @param {Graph} graph */
function overviewScale(graph) {
    const { x0, y0, x1, y1 } = graph.bounds();
    return OVERVIEW_SIDE / Math.max(x1 - x0, y1 - y0);
}

/** All lanes of a floor as a picture, since a large graph has too many to stroke in each frame. */
const overviewOf = paintedOnce((/** @type {Graph} */ graph, /** @type {number} */ floor) => {
    const bounds = graph.bounds();
    const scale = overviewScale(graph);
    const context = offscreen(Math.ceil((bounds.x1 - bounds.x0) * scale), Math.ceil((bounds.y1 - bounds.y0) * scale));
    context.setTransform(scale, 0, 0, scale, -bounds.x0 * scale, -bounds.y0 * scale);
    context.strokeStyle = palette().lane;
    context.lineWidth = 1 / scale;
    for (const district of graph.districtsIn(bounds, floor)) context.stroke(laneLines(district));
    return context.canvas.transferToImageBitmap();
});

/** @param {Edge} edge */
function middleOf({ spots }) {
    const [from, to] = spots.slice((spots.length >> 1) - 1);
    return { ...between(from, to, 0.5), floor: to.floor, heading: Math.atan2(to.y - from.y, to.x - from.x) };
}

/** @param {Pen} pen @param {Graph} graph @param {District[]} districts */
function paintDetails(pen, graph, districts) {
    const arrows = new Path2D();
    for (const edge of districts.flatMap((district) => district.edges)) {
        if (distance(edge.from, edge.to) * pen.scale < SHORTEST_WITH_ARROW || !graph.isOneWay(edge)) continue;
        const middle = middleOf(edge);
        if (pen.sees(middle)) pen.addGlyph(arrows, DART, middle, 6.5, middle.heading);
    }
    pen.fill(arrows, pen.inks.lane);
    const nodes = districts.flatMap((district) => district.nodes).filter((node) => pen.sees(node));
    const dots = new Path2D();
    const radius = nodes.length > MOST_BOLD ? 2 : 4;
    for (const node of nodes) {
        pen.addDisc(dots, node, radius);
        if (nodes.length <= MOST_NAMED) pen.label(node.id, node, radius + 5, "idle");
    }
    pen.stroke(dots, pen.inks.lane, { width: radius });
    pen.fill(dots, pen.inks.floor);
}

/** Closed lanes are dashed and crossed, and dear ones lie on a band. @param {Pen} pen @param {Graph} graph */
function paintMarked(pen, graph) {
    const dear = new Path2D();
    const closed = { wall: [new Path2D(), new Path2D()], block: [new Path2D(), new Path2D()] };
    for (const [element, { cost, walls, block }] of graph.marked) {
        const shape = { spots: "spots" in element ? element.spots : [element], closed: false };
        const middle = "spots" in element ? middleOf(element) : element;
        if (cost > 1) pen.addShape(dear, shape);
        if (!walls && !block) continue;
        const [lines, crosses] = closed[walls ? "wall" : "block"];
        pen.addShape(lines, shape);
        for (const part of pen.sees(middle) ? CROSS : []) pen.addGlyph(crosses, part, middle, 7);
    }
    pen.stroke(dear, pen.inks.cost, { width: 9, alpha: 0.4 });
    for (const ink of /** @type {const} */ (["wall", "block"])) {
        const [lines, crosses] = closed[ink];
        pen.stroke(lines, pen.inks[ink], { width: 3.5, dash: [4, 7] });
        pen.stroke(crosses, pen.inks.halo, { width: 4 });
        pen.fill(crosses, pen.inks[ink]);
    }
}

/** @param {Pen} pen @param {Graph} graph */
export function paintGraph(pen, graph) {
    graph.catchUp();
    const floor = new Path2D();
    pen.addShape(floor, { spots: cornersOf(pen.view, pen.floor), closed: true });
    pen.fill(floor, pen.inks.floor);
    const districts = graph.districtsIn(pen.view, pen.floor);
    const isDetailed = districts.reduce((count, { nodes }) => count + nodes.length, 0) <= MOST_DETAILED;
    if (isDetailed || pen.scale > overviewScale(graph)) {
        for (const district of districts)
            pen.stroke(pen.project(laneLines(district)), pen.inks.lane, { width: isDetailed ? 2 : 0.75 });
    } else {
        const picture = overviewOf(graph, pen.floor);
        pen.picture(picture, { x0: 0, y0: 0, x1: picture.width, y1: picture.height }, graph.bounds());
    }
    if (isDetailed) paintDetails(pen, graph, districts);
    paintMarked(pen, graph);
}
