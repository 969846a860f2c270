/** One canvas on the site. */
/** @import {Site} from "../model/site.js" */
/** @import {Hand} from "./gestures.js" */
/** @import {Viewing} from "./viewing.js" */
import { paintGraph } from "../draw/graph-painter.js";
import { paintGrid } from "../draw/grid-painter.js";
import { Pen } from "../draw/pen.js";
import { paintPlaces } from "../draw/place-painter.js";
import { el, setText } from "../ui/dom.js";
import { Gestures } from "./gestures.js";

/**
 * What a view shows over the map.
 * @typedef {object} Subject
 * @property {string} title empty for the live site, which alone has names on it
 * @property {string} caption
 * @property {(pen: Pen) => void} paint
 */

const KEYS = "Arrow keys move, plus and minus zoom, 0 shows all, and Enter acts on the middle.";

export class MapView {
    size = { x: 0, y: 0 };
    #canvas = el("canvas", { tabindex: 0, role: "application", "aria-label": `Map. ${KEYS}` });
    #title = el("strong");
    #caption = el("span");
    element = el("figure", { class: "view" }, this.#canvas, el("figcaption", {}, this.#title, this.#caption));
    #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    #site;
    #viewing;

    /** @param {Site} site @param {Viewing} viewing @param {Hand} hand */
    constructor(site, viewing, hand) {
        this.#site = site;
        this.#viewing = viewing;
        new Gestures(this.#canvas, viewing, hand).listen();
        new ResizeObserver(([{ contentRect }]) => {
            this.size = { x: contentRect.width, y: contentRect.height };
            viewing.changed.emit();
        }).observe(this.#canvas);
    }

    /** @param {Subject} subject */
    paint({ title, caption, paint }) {
        const { camera, floor, draft } = this.#viewing;
        const { ground } = this.#site;
        setText(this.#title, title);
        setText(this.#caption, caption);
        this.#clear();
        const pen = new Pen(this.#context, camera, floor, this.size);
        if (ground.kind === "grid") paintGrid(pen, ground);
        else paintGraph(pen, ground);
        paintPlaces(pen, this.#site);
        paint(pen);
        const outline = new Path2D();
        for (const shape of draft) pen.addShape(outline, shape);
        if (draft[0]?.closed) pen.fill(outline, pen.inks.text, 0.12);
        pen.stroke(outline, pen.inks.text, { width: 2, dash: [6, 4] });
        if (!title) pen.labels.write();
    }

    #clear() {
        const canvas = this.#canvas;
        const [width, height] = [this.size.x, this.size.y].map((length) => Math.round(length * devicePixelRatio));
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        this.#context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        this.#context.clearRect(0, 0, width, height);
    }
}
