/** The marks on the map. Each thing has a shape of its own. */

/** @param {number} left @param {number} top @param {number} right @param {number} bottom */
const bar = (left, top, right, bottom) => [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
];

export const SQUARE = bar(-1, -1, 1, 1);
export const DIAMOND = [
    [0, -1],
    [1, 0],
    [0, 1],
    [-1, 0],
];
export const DART = [
    [1, 0],
    [-0.7, 0.75],
    [-0.3, 0],
    [-0.7, -0.75],
];
export const TRIANGLE = [
    [0, -1.35],
    [1.3, 0.95],
    [-1.3, 0.95],
];
export const EXCLAMATION = [bar(-0.13, -0.65, 0.13, 0.2), bar(-0.13, 0.4, 0.13, 0.68)];
export const PAUSE = [bar(-0.45, -0.5, -0.13, 0.5), bar(0.13, -0.5, 0.45, 0.5)];
export const UP_AND_DOWN = [
    [
        [0, -0.8],
        [0.55, -0.12],
        [-0.55, -0.12],
    ],
    [
        [0, 0.8],
        [0.55, 0.12],
        [-0.55, 0.12],
    ],
];
export const CROSS = [
    [
        [-1, -0.6],
        [-0.6, -1],
        [1, 0.6],
        [0.6, 1],
    ],
    [
        [0.6, -1],
        [1, -0.6],
        [-0.6, 1],
        [-1, 0.6],
    ],
];
