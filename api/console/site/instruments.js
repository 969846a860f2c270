/** What floats over the map: the floor, the legend, zooming, a ruler, and what is under the pointer. */
/** @import {Spot} from "../model/geometry.js" */
/** @import {Site} from "../model/site.js" */
/** @import {Viewing} from "./viewing.js" */
import { el, fill, setText } from "../ui/dom.js";
import { lengthWords } from "../ui/format.js";
import { iconButton, options } from "../ui/widgets.js";
import { ZOOM_STEP } from "./gestures.js";
import { legend } from "./legend.js";

const LONGEST_RULER = 110;

export class Instruments {
    #readout = el("output", { class: "readout", "aria-label": "Under the pointer", "aria-live": "off" });
    #ruler = el("span", { class: "ruler" });
    #floors = el("select", { "aria-label": "Floor" });
    /** @type {string[]} */
    #floorNames = [];
    /** @type {Spot | null} */
    #described = null;
    #site;
    #viewing;

    /** @param {Site} site @param {Viewing} viewing */
    constructor(site, viewing) {
        this.#site = site;
        this.#viewing = viewing;
        this.#floors.addEventListener("change", () => viewing.fit(undefined, this.#floors.selectedIndex));
        const zooming = el(
            "div",
            { class: "group" },
            iconButton("minus", "Zoom out", () => viewing.zoom(1 / ZOOM_STEP)),
            iconButton("plus", "Zoom in", () => viewing.zoom(ZOOM_STEP)),
            iconButton("fit", "Show the whole map", () => viewing.fit()),
        );
        this.element = el(
            "div",
            { class: "instruments" },
            this.#ruler,
            this.#readout,
            this.#floors,
            legend(viewing),
            zooming,
        );
    }

    update() {
        const { ground } = this.#site;
        const { camera, pointer, reach, floor } = this.#viewing;
        if (ground.floorNames !== this.#floorNames) {
            this.#floorNames = ground.floorNames;
            this.#floors.hidden = ground.floorNames.length < 2;
            fill(this.#floors, ...options(ground.floorNames.map((name) => [name])));
        }
        if (this.#floors.selectedIndex !== floor) this.#floors.selectedIndex = floor;
        if (pointer !== this.#described) {
            this.#described = pointer;
            setText(this.#readout, pointer?.floor === floor ? ground.describe(pointer, reach).join(" · ") : "");
        }
        const longest = (LONGEST_RULER / camera.scale) * ground.pace;
        const decade = 10 ** Math.floor(Math.log10(longest));
        const length = decade * ([5, 2].find((factor) => factor * decade <= longest) ?? 1);
        setText(this.#ruler, lengthWords(length, ground.unit));
        this.#ruler.style.width = `${(length / longest) * LONGEST_RULER}px`;
    }
}
