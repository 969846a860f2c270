/** The map's colours and patterns, from the style sheet. */
import { themeChanged } from "../ui/theme.js";

const INKS = /** @type {const} */ ([
    "floor",
    "edge",
    "wall",
    "unknown",
    "cost",
    "block",
    "keepout",
    "slow",
    "zone",
    "gate",
    "lane",
    "station",
    "route",
    "release",
    "chosen",
    "alert",
    "waiting",
    "driving",
    "idle",
    "expanded",
    "held",
    "text",
    "halo",
]);

/** Strokes in a square of PATTERN_SIDE, so that no area is told by its colour alone. */
const PATTERNS = {
    block: "M-2 2l4-4M0 8l8-8M6 10l4-4",
    keepout: "M0 0l8 8M0 8l8-8",
    slow: "M3 4h1.5",
    cost: "M0 4h8",
    gate: "M4 0v8",
};
const PATTERN_SIDE = 8;

/** @typedef {typeof INKS[number]} Ink */
/** @typedef {keyof typeof PATTERNS} Texture */

/** @param {number} width @param {number} height */
export const offscreen = (width, height) =>
    /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d"));

/** @param {string} strokes @param {string} colour */
function patternOf(strokes, colour) {
    const context = offscreen(PATTERN_SIDE, PATTERN_SIDE);
    context.strokeStyle = colour;
    context.lineWidth = 1.5;
    context.stroke(new Path2D(strokes));
    return context.createPattern(context.canvas, "repeat") ?? colour;
}

function readPalette() {
    const style = getComputedStyle(document.documentElement);
    const inks = /** @type {Record<Ink, string>} */ (
        Object.fromEntries(INKS.map((ink) => [ink, style.getPropertyValue(`--map-${ink}`).trim()]))
    );
    const textures = /** @type {Record<Texture, CanvasPattern | string>} */ (
        Object.fromEntries(
            Object.entries(PATTERNS).map(([name, strokes]) => [
                name,
                patternOf(strokes, inks[/** @type {Texture} */ (name)]),
            ]),
        )
    );
    return { ...inks, textures, font: style.fontFamily };
}

/** @typedef {ReturnType<typeof readPalette>} Palette */

/** @type {Palette | null} */
let current = null;

themeChanged.listen(() => {
    current = null;
});

export function palette() {
    current ??= readPalette();
    return current;
}

/** Remembers what `paint` makes of each thing and key, until the theme changes.
 * @template {object} Thing @template Painted @template [Key=void]
 * @param {(thing: Thing, key: Key) => Painted} paint @returns {(thing: Thing, key: Key) => Painted} */
export function paintedOnce(paint) {
    /** @type {WeakMap<Thing, Map<Key, Painted>>} */
    let kept = new WeakMap();
    themeChanged.listen(() => {
        kept = new WeakMap();
    });
    return (thing, key) => {
        const own = kept.get(thing) ?? new Map();
        if (!own.has(key)) kept.set(thing, own.set(key, paint(thing, key)));
        return own.get(key);
    };
}
