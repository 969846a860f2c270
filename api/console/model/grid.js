/** @import {GridFrame, Place, Pose, Where} from "../net/types.js" */
/** @import {Box, Point, Shape, Spot} from "./geometry.js" */
import { mapPath } from "../net/client.js";
import { boxAround, clamp, contains, cornersOf, grown, rounded } from "./geometry.js";
import { placeWords } from "./ground.js";
import { sampleWords } from "./samples.js";
import { Tiles } from "./tiles.js";

/** @param {Point} point @param {number} angle */
const turned = ({ x, y }, angle) => ({
    x: x * Math.cos(angle) - y * Math.sin(angle),
    y: x * Math.sin(angle) + y * Math.cos(angle),
});

/** @param {Spot} spot @returns {Spot} */
const cellCentre = ({ x, y, floor }) => ({ x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5, floor });

export class Grid {
    /** @readonly */
    kind = "grid";
    #floors;
    #resolution;

    /** @param {string} map @param {GridFrame} frame @param {() => void} changed */
    constructor(map, frame, changed) {
        this.#floors = frame.floors ?? [frame];
        this.#resolution = this.#floors[0].resolution;
        this.floorNames = this.#floors.map((_, floor) => `Floor ${floor}`);
        this.yGoesUp = Boolean(frame.ros);
        this.unit = this.#resolution ? "m" : "cells";
        /** The length of one of the scene's units. */
        this.pace = this.#resolution ?? 1;
        /** What a call with cells needs. */
        this.query = frame.ros ? "?units=cells" : "";
        this.lifts = (frame.lifts ?? []).flatMap(({ places }) => this.line(places));
        this.tiles = new Tiles(mapPath(map, "cells"), this.#floors, changed);
    }

    /** @param {number} floor @returns {Box} */
    bounds(floor) {
        return { x0: 0, y0: 0, x1: this.#floors[floor].width, y1: this.#floors[floor].height };
    }

    /** @param {Place} place @returns {Spot | undefined} */
    locate(place) {
        if (typeof place === "string") return undefined;
        if (Array.isArray(place)) return { x: place[0] + 0.5, y: place[1] + 0.5, floor: place[2] ?? 0 };
        const floor = place.floor ?? 0;
        const [x, y, yaw] = this.#origin(floor);
        return { ...turned({ x: (place.x - x) / this.pace, y: (place.y - y) / this.pace }, -yaw), floor };
    }

    /** An angle in the map's metres, as one in the scene. @param {number} yaw @param {number} floor */
    heading(yaw, floor) {
        return yaw - this.#origin(floor)[2];
    }

    /** @param {Place[]} places */
    line(places) {
        return places.flatMap((place) => this.locate(place) ?? []);
    }

    /** @param {Spot} spot @returns {Shape} */
    shapeAt(spot) {
        return { spots: this.rectBetween(spot, spot, true), closed: true };
    }

    /** A rect in metres lies along the axes of the metres. @param {Spot} from @param {Spot} to @param {boolean} inCells */
    rectBetween(from, to, inCells) {
        if (inCells) return cornersOf(grown(boxAround([from, to].map(cellCentre)), 0.5), from.floor);
        return this.line(cornersOf(boxAround([this.#pose(from), this.#pose(to)]), from.floor));
    }

    /** @param {Spot} spot @returns {Place | undefined} */
    placeAt(spot) {
        if (!contains(this.bounds(spot.floor), spot)) return undefined;
        return this.#resolution ? this.#pose(cellCentre(spot)) : this.#cell(spot);
    }

    /** What a click or a drag means. @param {Spot} from @param {Spot} to @returns {Where | undefined} */
    whereAt(from, to) {
        const { x0, y0, x1, y1 } = boxAround([from, to]);
        const floor = this.bounds(from.floor);
        if (x1 < 0 || y1 < 0 || x0 > floor.x1 || y0 > floor.y1) return undefined;
        const [first, last] = [this.#cell(from), this.#cell(to)];
        return `${first}` === `${last}` ? { cell: first } : { rect: [first, last] };
    }

    /** @param {Spot} spot */
    describe(spot) {
        if (!contains(this.bounds(spot.floor), spot)) return [];
        const metres = this.#resolution ? [placeWords(this.#pose(spot))] : [];
        return [...metres, `cell ${placeWords(this.#cell(spot))}`, ...sampleWords(this.tiles.sampleAt(spot))];
    }

    /** @param {Shape[]} [shapes] where it has changed, if that is known */
    refresh(shapes) {
        this.tiles.expire(shapes && grown(boxAround(shapes.flatMap((shape) => shape.spots)), 1));
    }

    /** @param {number} floor */
    #origin(floor) {
        return this.#floors[floor]?.origin ?? [0, 0, 0];
    }

    /** @param {Spot} spot @returns {Pose} */
    #pose(spot) {
        const [x, y, yaw] = this.#origin(spot.floor);
        const offset = turned(spot, yaw);
        const pose = { x: rounded(x + offset.x * this.pace), y: rounded(y + offset.y * this.pace) };
        return this.#floors.length > 1 ? { ...pose, floor: spot.floor } : pose;
    }

    /** The nearest on the map. @param {Spot} spot */
    #cell({ x, y, floor }) {
        const { width, height } = this.#floors[floor];
        const cell = [clamp(Math.floor(x), 0, width - 1), clamp(Math.floor(y), 0, height - 1)];
        return this.#floors.length > 1 ? [...cell, floor] : cell;
    }
}
