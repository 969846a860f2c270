/** Zones, the areas of a graph, stations and lifts. */
/** @import {Shape} from "../model/geometry.js" */
/** @import {Ground} from "../model/ground.js" */
/** @import {Site} from "../model/site.js" */
/** @import {Change} from "../net/types.js" */
/** @import {Texture} from "./palette.js" */
/** @import {Pen} from "./pen.js" */
import { boxAround, centreOf, clamp, overlaps } from "../model/geometry.js";
import { DART, SQUARE, UP_AND_DOWN } from "./glyphs.js";

/** In pixels. */
const ARROW_SPACING = 30;
const NAMED_FROM = 24;

/** @type {WeakMap<Change, {ground: Ground, shapes: Shape[], box: import("../model/geometry.js").Box}>} */
const outlines = new WeakMap();

/** @param {Site} site @param {Change} zone */
function outlineOf(site, zone) {
    const kept = outlines.get(zone);
    if (kept?.ground === site.ground) return kept;
    const shapes = site.shapesOf(zone);
    const outline = { ground: site.ground, shapes, box: boxAround(shapes.flatMap((shape) => shape.spots)) };
    outlines.set(zone, outline);
    return outline;
}

/** @param {Change} zone @returns {Texture | undefined} */
function textureOf(zone) {
    if (zone.blocked || zone.wall) return "zone" in zone ? "keepout" : "block";
    if (zone.gate) return "gate";
    if (zone.max_speed) return "slow";
    return zone.cost ? "cost" : undefined;
}

/** @param {Pen} pen @param {Path2D} area @param {import("../model/geometry.js").Box} box @param {number} heading */
function paintArrows(pen, area, box, heading) {
    const arrows = new Path2D();
    const step = ARROW_SPACING / pen.scale;
    const centre = centreOf(box);
    /** The first at or after `least` of those that are whole steps from the centre. @type {(least: number, middle: number) => number} */
    const first = (least, middle) => middle + Math.ceil((least - middle) / step) * step;
    for (let y = first(Math.max(box.y0, pen.view.y0), centre.y); y <= Math.min(box.y1, pen.view.y1); y += step) {
        for (let x = first(Math.max(box.x0, pen.view.x0), centre.x); x <= Math.min(box.x1, pen.view.x1); x += step) {
            pen.addGlyph(arrows, DART, { x, y }, 5.5, heading);
        }
    }
    pen.context.save();
    pen.context.clip(area);
    pen.fill(arrows, pen.inks.zone, 0.6);
    pen.context.restore();
}

/** Its direction is in the frame of its places. @param {Pen} pen @param {Site} site @param {Change} zone @param {number[]} way */
function headingOf(pen, site, zone, [dx, dy]) {
    const first = zone.cell ?? (zone.rect ?? zone.polygon ?? zone.cells)?.[0];
    const inMetres = typeof first === "object" && !Array.isArray(first);
    return inMetres ? site.ground.heading(Math.atan2(dy, dx), pen.floor) : Math.atan2(dy, dx);
}

/** @param {Pen} pen @param {Site} site @param {Change & {zone?: string}} zone */
function paintZone(pen, site, zone) {
    const { shapes, box } = outlineOf(site, zone);
    if (!overlaps(box, pen.view) || !shapes.some(({ spots }) => spots[0]?.floor === pen.floor)) return;
    const texture = textureOf(zone);
    const colour = pen.inks[texture ?? "zone"];
    const [areas, lanes] = [new Path2D(), new Path2D()];
    for (const shape of shapes) pen.addShape(shape.closed ? areas : lanes, shape);
    pen.stroke(lanes, colour, { width: 14, alpha: 0.3 });
    pen.fill(areas, colour, 0.1);
    if (texture) pen.fill(areas, pen.inks.textures[texture], 0.45);
    if (zone.one_way) paintArrows(pen, areas, box, headingOf(pen, site, zone, zone.one_way));
    pen.stroke(areas, colour, { width: 1.5, dash: zone.zone ? [5, 4] : [] });
    const isLarge = Math.max(box.x1 - box.x0, box.y1 - box.y0) * pen.scale >= NAMED_FROM;
    if (zone.zone && (isLarge || !shapes[0].closed)) {
        pen.label(zone.zone, { x: centreOf(box).x, y: pen.ySign > 0 ? box.y0 : box.y1 }, 1, "zone");
    }
}

/** @param {Pen} pen @param {Site} site */
export function paintPlaces(pen, site) {
    const { ground } = site;
    for (const zone of site.zones.values()) paintZone(pen, site, zone);
    for (const area of ground.kind === "graph" ? ground.areas : []) paintZone(pen, site, area);
    const size = clamp(pen.scale * 0.7, 4, 9);
    const [stations, lifts, arrows] = [new Path2D(), new Path2D(), new Path2D()];
    for (const { station, places } of site.stations.values()) {
        const spots = places.flatMap((place) => ground.locate(place) ?? []).filter((spot) => pen.sees(spot));
        for (const spot of spots) pen.addGlyph(stations, SQUARE, spot, size);
        if (spots.length) pen.label(station, spots[0], size + 2, "station");
    }
    for (const spot of ground.lifts.filter((lift) => pen.sees(lift))) {
        pen.addGlyph(lifts, SQUARE, spot, size + 2);
        for (const part of UP_AND_DOWN) pen.addGlyph(arrows, part, spot, size + 2);
    }
    pen.fill(stations, pen.inks.station, 0.25);
    pen.stroke(stations, pen.inks.station, { width: 2 });
    pen.fill(lifts, pen.inks.gate);
    pen.fill(arrows, pen.inks.halo);
}
