/** Turns a mouse, fingers and keys on a canvas into moves of the camera, and into strokes for the tool in hand. */
/** @import {Point, Spot} from "../model/geometry.js" */
/** @import {Viewing} from "./viewing.js" */
import { between, distance } from "../model/geometry.js";

/**
 * @typedef {object} Hand
 * @property {boolean} draws then a drag marks an area, and does not pan
 * @property {(from: Spot, to: Spot) => void} sketch
 * @property {(from: Spot, to: Spot) => void} finish the same spot twice for a click
 * @property {() => void} drop
 */

/** In pixels. */
const CLICK_SLACK = 5;
const KEY_STEP = 40;
const FINE_KEY_STEP = 4;
const WHEEL_PER_DOUBLING = 350;
const WHEEL_LINE = 30;

export const ZOOM_STEP = 1.5;
const MIDDLE = { x: 0, y: 0 };

/** @type {Record<string, Point>} */
const ARROWS = {
    ArrowLeft: { x: -1, y: 0 },
    ArrowRight: { x: 1, y: 0 },
    ArrowUp: { x: 0, y: -1 },
    ArrowDown: { x: 0, y: 1 },
};

export class Gestures {
    /** Where each pointer that is down was last. @type {Map<number, Point>} */
    #pointers = new Map();
    /** A press that may still become a click or an area. @type {{offset: Point, spot: Spot} | null} */
    #press = null;
    /** The first corner of an area that is marked with keys. @type {Spot | null} */
    #corner = null;
    #canvas;
    #viewing;
    #hand;

    /** @param {HTMLCanvasElement} canvas @param {Viewing} viewing @param {Hand} hand */
    constructor(canvas, viewing, hand) {
        this.#canvas = canvas;
        this.#viewing = viewing;
        this.#hand = hand;
    }

    listen() {
        const canvas = this.#canvas;
        canvas.addEventListener("pointerdown", (event) => this.#down(event));
        canvas.addEventListener("pointermove", (event) => this.#move(event));
        canvas.addEventListener("pointerup", (event) => this.#up(event));
        canvas.addEventListener("pointercancel", (event) => this.#up(event));
        canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
        canvas.addEventListener("keydown", (event) => this.#key(event));
        canvas.addEventListener("contextmenu", (event) => event.preventDefault());
        canvas.addEventListener("blur", () => this.#abandon());
    }

    /** @param {MouseEvent} event */
    #offsetOf({ offsetX, offsetY }) {
        return { x: offsetX - this.#canvas.clientWidth / 2, y: offsetY - this.#canvas.clientHeight / 2 };
    }

    /** @param {Point} offset */
    #pointAt(offset) {
        const viewing = this.#viewing;
        viewing.pointer = { ...viewing.camera.pointAt(offset), floor: viewing.floor };
        viewing.changed.emit();
        return viewing.pointer;
    }

    #abandon() {
        this.#press = null;
        this.#corner = null;
        this.#hand.drop();
    }

    /** @param {PointerEvent} event */
    #down(event) {
        const offset = this.#offsetOf(event);
        this.#canvas.setPointerCapture(event.pointerId);
        this.#pointers.set(event.pointerId, offset);
        this.#abandon();
        if (this.#pointers.size === 1 && event.button === 0) this.#press = { offset, spot: this.#pointAt(offset) };
    }

    /** @param {PointerEvent} event */
    #move(event) {
        const offset = this.#offsetOf(event);
        const last = this.#pointers.get(event.pointerId);
        const spot = this.#pointAt(offset);
        if (!last) return;
        if (this.#press && this.#hand.draws) return this.#hand.sketch(this.#press.spot, spot);
        if (this.#press && distance(this.#press.offset, offset) <= CLICK_SLACK) return;
        this.#press = null;
        const other = [...this.#pointers.values()].find((point) => point !== last);
        const share = other ? 0.5 : 1;
        this.#pointers.set(event.pointerId, offset);
        this.#viewing.pan({ x: (last.x - offset.x) * share, y: (last.y - offset.y) * share });
        if (other)
            this.#viewing.zoom(distance(other, offset) / (distance(other, last) || 1), between(other, offset, 0.5));
    }

    /** @param {PointerEvent} event */
    #up(event) {
        const press = this.#press;
        const offset = this.#offsetOf(event);
        this.#pointers.delete(event.pointerId);
        this.#abandon();
        if (!press || event.type === "pointercancel") return;
        this.#hand.finish(
            press.spot,
            distance(press.offset, offset) > CLICK_SLACK ? this.#pointAt(offset) : press.spot,
        );
    }

    /** @param {WheelEvent} event */
    #wheel(event) {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? WHEEL_LINE : 1);
        this.#viewing.zoom(2 ** (-pixels / WHEEL_PER_DOUBLING), this.#offsetOf(event));
    }

    #enter() {
        const spot = this.#pointAt(MIDDLE);
        const corner = this.#corner;
        this.#abandon();
        if (this.#hand.draws && !corner) this.#corner = spot;
        else this.#hand.finish(corner?.floor === spot.floor && this.#hand.draws ? corner : spot, spot);
    }

    /** @param {KeyboardEvent} event */
    #key(event) {
        const { key } = event;
        const viewing = this.#viewing;
        const step = event.shiftKey ? FINE_KEY_STEP : KEY_STEP;
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        if (key in ARROWS) viewing.pan({ x: ARROWS[key].x * step, y: ARROWS[key].y * step });
        else if (key === "+" || key === "=") viewing.zoom(ZOOM_STEP);
        else if (key === "-") viewing.zoom(1 / ZOOM_STEP);
        else if (key === "0") viewing.fit();
        else if (key === "Enter" && !event.repeat) this.#enter();
        else if (key === "Escape" && (this.#corner || this.#press)) this.#abandon();
        else return;
        event.preventDefault();
        const spot = this.#pointAt(MIDDLE);
        if (this.#corner) this.#hand.sketch(this.#corner, spot);
    }
}
