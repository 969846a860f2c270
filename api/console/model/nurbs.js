/** @import {Nurbs} from "../net/types.js" */

const PIECES_PER_CONTROL_POINT = 6;

/** De Boor's algorithm, on weighted points. @param {Nurbs} curve @param {number} at */
function pointAt({ degree = 1, knotVector: knots, controlPoints }, at) {
    let span = degree;
    while (span + 1 < controlPoints.length && knots[span + 1] <= at) span++;
    const first = span - degree;
    const points = controlPoints.slice(first, span + 1).map(({ x, y, weight = 1 }) => [x * weight, y * weight, weight]);
    for (let round = 1; round <= degree; round++) {
        for (let i = degree; i >= round; i--) {
            const share = (at - knots[first + i]) / (knots[span + 1 + i - round] - knots[first + i]) || 0;
            points[i] = points[i].map((value, axis) => value * share + points[i - 1][axis] * (1 - share));
        }
    }
    const [x, y, weight] = points[degree];
    return { x: x / weight, y: y / weight };
}

/** Points along it, without its ends. @param {Nurbs} curve */
export function pointsWithin(curve) {
    const start = curve.knotVector[curve.degree ?? 1];
    const end = curve.knotVector[curve.controlPoints.length];
    const pieces = curve.controlPoints.length * PIECES_PER_CONTROL_POINT;
    return Array.from({ length: pieces - 1 }, (_, i) => pointAt(curve, start + ((end - start) * (i + 1)) / pieces));
}
