/** How a site is being looked at. All its views share this. */
/** @import {Box, Point, Shape, Spot} from "../model/geometry.js" */
/** @import {Site} from "../model/site.js" */
import { Camera } from "../draw/camera.js";
import { boxAround, grown, nearestIn } from "../model/geometry.js";
import { Signal } from "../ui/signal.js";

/** How near a click must be to what it means, in pixels. */
const REACH = 12;

/** In metres, or else cells. */
const SURROUNDINGS = 6;

export class Viewing {
    changed = new Signal();
    choiceChanged = new Signal();
    camera = new Camera();
    floor = 0;
    shows = { routes: true, names: true };
    /** The camera keeps the chosen vehicle in the middle. */
    follows = false;
    /** What the camera keeps in view when views change size, until the user moves it. @type {Box | null} */
    fitted = null;
    /** @type {Spot | null} */
    pointer = null;
    /** What an edit would cover. @type {Shape[]} */
    draft = [];
    #chosenId = "";
    #site;

    /** @param {Site} site */
    constructor(site) {
        this.#site = site;
    }

    get chosen() {
        return this.#site.vehicles.get(this.#chosenId);
    }

    /** In the scene's units. */
    get reach() {
        return REACH / this.camera.scale;
    }

    /** @param {string} id empty for none */
    choose(id) {
        this.#chosenId = id;
        this.follows = false;
        this.choiceChanged.emit();
        this.changed.emit();
    }

    /** @param {Box} [box] by default the whole floor @param {number} [floor] */
    fit(box, floor = this.floor) {
        const { ground } = this.#site;
        this.floor = Math.min(floor, ground.floorNames.length - 1);
        this.camera.ySign = ground.yGoesUp ? -1 : 1;
        this.fitted = box ?? ground.bounds(this.floor);
        this.follows = false;
        this.changed.emit();
    }

    /** With some surroundings, on the floor of the first. @param {Spot[]} spots */
    fitAround(spots) {
        if (!spots.length) return;
        const { ground } = this.#site;
        const { floor } = spots[0];
        const bounds = ground.bounds(floor);
        const own = boxAround(spots);
        const { x0, y0, x1, y1 } = grown(
            own,
            Math.max(SURROUNDINGS / ground.pace, (own.x1 - own.x0 + own.y1 - own.y0) / 8),
        );
        const corners = [
            { x: x0, y: y0 },
            { x: x1, y: y1 },
        ];
        const box = boxAround(corners.map((corner) => nearestIn(bounds, corner)));
        this.fit(box.x1 > box.x0 && box.y1 > box.y0 ? box : bounds, floor);
    }

    /** @param {Spot} spot */
    centreOn(spot) {
        this.floor = spot.floor;
        this.camera.centreOn(spot);
        this.fitted = null;
        this.changed.emit();
    }

    /** @param {Point} offset in pixels */
    pan(offset) {
        const middle = nearestIn(this.#site.ground.bounds(this.floor), this.camera.pointAt(offset));
        this.follows = false;
        this.centreOn({ ...middle, floor: this.floor });
    }

    /** @param {number} factor @param {Point} [offset] */
    zoom(factor, offset = { x: 0, y: 0 }) {
        this.camera.zoom(factor, offset);
        this.fitted = null;
        this.changed.emit();
    }
}
