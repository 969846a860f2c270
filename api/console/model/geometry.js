/** The scene is measured in cells on a grid, from the outer corner of cell [0, 0], and in metres on a graph. */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {floor: number}} Spot */
/** @typedef {{x0: number, y0: number, x1: number, y1: number}} Box */

/** A polygon if it is closed, and otherwise a line, or a dot. @typedef {{spots: Spot[], closed: boolean}} Shape */

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export const between = (from, to, share) => ({
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share,
});

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** To the millimetre. @param {number} metres */
export const rounded = (metres) => Math.round(metres * 1000) / 1000;

/** @param {Point} point @param {Point} from @param {Point} to */
export function distanceToLeg(point, from, to) {
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const share = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy) || 0;
    return distance(point, between(from, to, clamp(share, 0, 1)));
}

/** @param {Point[]} points @returns {Box} */
export function boxAround(points) {
    const box = { x0: Infinity, y0: Infinity, x1: -Infinity, y1: -Infinity };
    for (const { x, y } of points) {
        box.x0 = Math.min(box.x0, x);
        box.y0 = Math.min(box.y0, y);
        box.x1 = Math.max(box.x1, x);
        box.y1 = Math.max(box.y1, y);
    }
    return box;
}

/** @param {Box} box @param {number} by @returns {Box} */
export const grown = ({ x0, y0, x1, y1 }, by) => ({ x0: x0 - by, y0: y0 - by, x1: x1 + by, y1: y1 + by });

/** @param {Box} a @param {Box} b */
export const overlaps = (a, b) => a.x0 <= b.x1 && b.x0 <= a.x1 && a.y0 <= b.y1 && b.y0 <= a.y1;

/** @param {Box} box @param {Point} point */
export const contains = (box, { x, y }) => box.x0 <= x && x <= box.x1 && box.y0 <= y && y <= box.y1;

/** @param {Box} box @param {Point} point */
export const nearestIn = (box, { x, y }) => ({ x: clamp(x, box.x0, box.x1), y: clamp(y, box.y0, box.y1) });

/** @param {Box} box */
export const centreOf = ({ x0, y0, x1, y1 }) => ({ x: (x0 + x1) / 2, y: (y0 + y1) / 2 });

/** @param {Box} box @param {number} floor @returns {Spot[]} */
export const cornersOf = ({ x0, y0, x1, y1 }, floor) => [
    { x: x0, y: y0, floor },
    { x: x1, y: y0, floor },
    { x: x1, y: y1, floor },
    { x: x0, y: y1, floor },
];

/** @template T @param {Iterable<T>} items @param {(item: T) => number} distanceOf @param {number} reach */
export function nearest(items, distanceOf, reach) {
    let best;
    let least = reach;
    for (const item of items) {
        const away = distanceOf(item);
        if (away < least) [best, least] = [item, away];
    }
    return best;
}

/** @param {Spot} a @param {Spot} b */
export const distanceOnFloor = (a, b) => (a.floor === b.floor ? distance(a, b) : Infinity);
