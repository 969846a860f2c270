/** Reads what GET …/cells answers. */
import { figure } from "../ui/format.js";

/** Shares are from 0 to 1.
 * @typedef {{walls: number, unknown: number, cost: number, block: boolean, keepout: boolean, slow: boolean}} Sample */

const NUMBERS_PER_RUN = 5;

/** @param {number[]} runs @param {(sample: Sample, first: number, end: number) => void} visit */
export function forEachRun(runs, visit) {
    for (let at = 0, first = 0; at < runs.length; first += runs[at], at += NUMBERS_PER_RUN) {
        const flags = runs[at + 4];
        const sample = {
            walls: runs[at + 1] / 100,
            unknown: runs[at + 2] / 100,
            cost: runs[at + 3] / 100,
            block: (flags & 1) > 0,
            keepout: (flags & 2) > 0,
            slow: (flags & 4) > 0,
        };
        visit(sample, first, first + runs[at]);
    }
}

/** @param {number[]} runs @param {number} index */
export function sampleAt(runs, index) {
    /** @type {Sample | undefined} */
    let found;
    forEachRun(runs, (sample, first, end) => {
        if (first <= index && index < end) found = sample;
    });
    return found;
}

/** @param {Sample | undefined} sample */
export function sampleWords(sample) {
    if (!sample) return [];
    const words = [
        sample.walls && "wall",
        sample.unknown && "unknown",
        sample.block && "blocked",
        sample.keepout && "keep out",
        sample.slow && "speed limit",
        sample.cost > 1 && `cost ${figure(sample.cost)}`,
    ];
    return words.flatMap((word) => word || []);
}
