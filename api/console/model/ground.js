/** What grids and graphs have in common: turning the API's places into the scene's, and back. */
/** @import {Place, Station, Where} from "../net/types.js" */
/** @import {Shape} from "./geometry.js" */

/** @typedef {import("./grid.js").Grid | import("./graph.js").Graph} Ground */

/** All that a place stands for. @param {Ground} ground @param {Map<string, Station>} stations @param {Place} place */
export function spotsOf(ground, stations, place) {
    const own = ground.locate(place);
    const places = !own && typeof place === "string" ? (stations.get(place)?.places ?? []) : [];
    return own ? [own] : places.flatMap((part) => ground.locate(part) ?? []);
}

/** @param {Ground} ground @param {Map<string, Station>} stations @param {Where} where @returns {Shape[]} */
export function shapesOf(ground, stations, where) {
    const { rect, polygon, cells = [where.cell ?? where.node ?? ""] } = where;
    /** @param {Place} place */
    const spots = (place) => spotsOf(ground, stations, place);
    if (polygon) return [{ spots: polygon.flatMap((corner) => spots(corner).slice(0, 1)), closed: true }];
    if (rect) {
        const corners = /** @type {Place[]} */ (rect.length === 4 ? [rect.slice(0, 2), rect.slice(2)] : rect);
        const [from, to] = corners.map((corner) => spots(corner)[0]);
        return from && to ? [{ spots: ground.rectBetween(from, to, Array.isArray(corners[0])), closed: true }] : [];
    }
    if (ground.kind === "graph" && (where.lane || where.edge)) {
        return ground.edgesNamed(where).map((edge) => ({ spots: edge.spots, closed: false }));
    }
    return cells.flatMap(spots).map((spot) => ground.shapeAt(spot));
}

/** @param {Place} place */
export function placeWords(place) {
    if (typeof place === "string") return place;
    if (Array.isArray(place)) return `[${place.join(", ")}]`;
    return `x ${place.x.toFixed(2)}, y ${place.y.toFixed(2)} m${place.floor ? `, floor ${place.floor}` : ""}`;
}
