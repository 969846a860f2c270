/** The maps that several tests use. */
/** @import {Visitor} from "./visitor.js" */

/** Two aisles round a rack, in cells of one metre. The upper aisle is the shorter way from end to end. */
export const HALL = {
    resolution: 1,
    rows: ["...........", ".#########.", ".#########.", ".#########.", "..........."],
};

/** @type {[number, number][]} */
export const AISLES = [
    [5.5, 0.5],
    [5.5, 4.5],
];

/** @param {Visitor} visitor */
export async function furnishHall({ daemon }) {
    await daemon.call("PUT", "/hall", HALL);
    await daemon.call("PUT", "/hall/sessions/tug", { start: [0, 0], goal: [10, 0] });
}

/** With a vehicle that drives along the upper aisle. @param {Visitor} visitor */
export async function openHall(visitor) {
    await furnishHall(visitor);
    await visitor.open("#/maps/hall");
    await visitor.seesFleet("tug En route 10 m");
}
