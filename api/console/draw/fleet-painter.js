/** Vehicles, with their routes, releases and bodies, and who waits for whom. Each kind of mark is one path. */
/** @import {Mood} from "../model/condition.js" */
/** @import {Site} from "../model/site.js" */
/** @import {Vehicle} from "../model/vehicle.js" */
/** @import {Pen} from "./pen.js" */
import { MOODS } from "../model/condition.js";
import { between, clamp, distance, overlaps } from "../model/geometry.js";
import { DART, DIAMOND, EXCLAMATION, PAUSE, SQUARE, TRIANGLE } from "./glyphs.js";

/** Routes fade as a fleet outgrows this. */
const STRONG_ROUTES = 15;

/** Up to this many vehicles have goals and wide routes, and up to this many in view have names. */
const SMALL_FLEET = 60;

/** Of a vehicle's mark, in pixels. */
const LEAST_RADIUS = 2.5;
const USUAL_RADIUS = 7.5;
const MOST_RADIUS = 12;
const SIGNS_FROM = 4.5;

/** @typedef {{chosen: Vehicle | undefined, routes: boolean, names: boolean}} Emphasis */

/** @param {Pen} pen @param {Path2D} path @param {Vehicle} vehicle @param {"way" | "release"} which */
function addWay(pen, path, vehicle, which) {
    const { spots, next, box } = vehicle[which];
    const { spot, reported } = vehicle;
    if (next >= spots.length || !overlaps(box, pen.view)) return;
    if (spot !== reported) pen.addLine(path, [spot, reported]);
    pen.addLine(path, spots, reported, next);
}

/** @param {Pen} pen @param {Vehicle[]} vehicles @param {string} colour @param {number} width @param {number} alpha */
function paintRoutes(pen, vehicles, colour, width, alpha) {
    const [lines, goals] = [new Path2D(), new Path2D()];
    for (const vehicle of vehicles) {
        addWay(pen, lines, vehicle, "way");
        const { goal } = vehicle;
        if (goal && vehicles.length <= SMALL_FLEET && pen.sees(goal)) pen.addGlyph(goals, DIAMOND, goal, 4.5 + width);
    }
    pen.stroke(lines, colour, { width, alpha });
    pen.stroke(goals, pen.inks.halo, { width: 3 });
    pen.fill(goals, colour);
}

/** @param {Pen} pen @param {Site} site @param {Vehicle[]} seen @param {number} radius */
function paintWaits(pen, site, seen, radius) {
    const [lines, heads] = [new Path2D(), new Path2D()];
    const head = clamp(radius * 0.6, 3.5, 7);
    for (const { spot, route } of seen) {
        for (const id of route.waiting_for ?? []) {
            const other = site.vehicles.get(id)?.spot;
            if (other?.floor !== pen.floor) continue;
            const share = Math.min(0.5, (radius + head) / pen.scale / distance(spot, other));
            const tip = { ...between(other, spot, share), floor: pen.floor };
            pen.addLine(lines, [{ ...between(spot, other, share), floor: pen.floor }, tip]);
            pen.addGlyph(heads, DART, tip, head, Math.atan2(other.y - spot.y, other.x - spot.x));
        }
    }
    pen.stroke(lines, pen.inks.text, { width: 2, dash: [2, 4] });
    pen.stroke(heads, pen.inks.halo, { width: 2.5 });
    pen.fill(heads, pen.inks.text);
}

/** @param {Pen} pen @param {Vehicle[]} vehicles @param {Mood} mood @param {number} usual the radius of a mark */
function paintMarks(pen, vehicles, mood, usual) {
    const radius = mood === "alert" ? Math.max(usual, USUAL_RADIUS) : usual;
    const [marks, signs] = [new Path2D(), new Path2D()];
    for (const { spot, heading } of vehicles) {
        if (mood === "alert") pen.addGlyph(marks, TRIANGLE, spot, radius);
        else if (mood === "waiting") pen.addGlyph(marks, SQUARE, spot, radius * 0.9);
        else pen.addDisc(marks, spot, radius);
        if (mood === "idle") pen.addDisc(signs, spot, radius * 0.55);
        else if (radius < SIGNS_FROM) continue;
        else if (mood === "driving") pen.addGlyph(signs, DART, spot, radius * 0.68, heading);
        else for (const part of mood === "alert" ? EXCLAMATION : PAUSE) pen.addGlyph(signs, part, spot, radius);
    }
    if (radius >= SIGNS_FROM) pen.stroke(marks, pen.inks.halo, { width: 3 });
    pen.fill(marks, pen.inks[mood]);
    pen.fill(signs, pen.inks.halo);
}

/** Those that are larger than their marks. @param {Pen} pen @param {Site} site @param {Vehicle[]} seen @param {number} least */
function paintBodies(pen, site, seen, least) {
    const bodies = new Path2D();
    for (const { spot, route } of seen) {
        const radius = ((route.vehicle?.radius ?? 0) / site.ground.pace) * pen.scale;
        if (radius > least) pen.addDisc(bodies, spot, radius);
    }
    pen.fill(bodies, pen.inks.driving, 0.15);
    pen.stroke(bodies, pen.inks.driving, { alpha: 0.8 });
}

/** @param {Pen} pen @param {Site} site @param {Emphasis} emphasis */
export function paintFleet(pen, site, { chosen, routes, names }) {
    const all = [...site.vehicles.values()];
    const seen = all.filter(({ spot }) => pen.sees(spot));
    const isSmall = all.length <= SMALL_FLEET;
    const hasRoom = seen.length <= SMALL_FLEET;
    const radius = clamp(
        (pen.scale * 0.42) / Math.min(1, site.ground.pace * 2),
        hasRoom ? USUAL_RADIUS : LEAST_RADIUS,
        MOST_RADIUS,
    );
    // On a graph a route lies on a lane, and must stand out from that.
    const width = site.ground.kind === "graph" ? 3 : 1.75;
    if (routes)
        paintRoutes(pen, all, pen.inks.route, isSmall ? width : 1, clamp(STRONG_ROUTES / all.length, 0.07, 0.75));
    const releases = new Path2D();
    for (const vehicle of all) addWay(pen, releases, vehicle, "release");
    pen.stroke(releases, pen.inks.release, { width: radius * 1.5, alpha: 0.45 });
    if (chosen) paintRoutes(pen, [chosen], pen.inks.chosen, width + 1.5, 1);
    paintBodies(pen, site, seen, radius);
    for (const mood of [...MOODS].reverse()) {
        paintMarks(
            pen,
            seen.filter((vehicle) => vehicle.mood === mood),
            mood,
            radius,
        );
    }
    paintWaits(pen, site, seen, radius);
    for (const vehicle of seen) {
        const gap = Math.max(radius, USUAL_RADIUS) + 2;
        if (hasRoom || vehicle.mood === "alert")
            pen.labels.keepClear(pen.x(vehicle.spot.x), pen.y(vehicle.spot.y), radius * 0.8);
        if (vehicle === chosen) {
            const ring = new Path2D();
            pen.addDisc(ring, vehicle.spot, gap + 5);
            pen.stroke(ring, pen.inks.chosen, { width: 2.5 });
            pen.label(vehicle.id, vehicle.spot, gap + 6, "chosen");
        } else if (names && (hasRoom || vehicle.mood === "alert")) {
            pen.label(vehicle.id, vehicle.spot, gap, vehicle.mood === "alert" ? "alert" : "text");
        }
    }
}

/** One vehicle alone, with its route. @param {Pen} pen @param {Site} site @param {Vehicle} vehicle */
export function paintVehicle(pen, site, vehicle) {
    const seen = pen.sees(vehicle.spot) ? [vehicle] : [];
    paintRoutes(pen, [vehicle], pen.inks.chosen, 3, 1);
    paintBodies(pen, site, seen, USUAL_RADIUS);
    paintMarks(pen, seen, vehicle.mood, USUAL_RADIUS);
}
