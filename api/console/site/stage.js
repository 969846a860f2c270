/** The live site, or several searches side by side under one camera. It paints only when something has changed. */
/** @import {Site} from "../model/site.js" */
/** @import {Hand} from "./gestures.js" */
/** @import {Subject} from "./map-view.js" */
/** @import {Viewing} from "./viewing.js" */
import { paintFleet } from "../draw/fleet-painter.js";
import { el } from "../ui/dom.js";
import { themeChanged } from "../ui/theme.js";
import { Instruments } from "./instruments.js";
import { MapView } from "./map-view.js";

export class Stage {
    #panes = el("div", { class: "views" });
    /** @type {MapView[]} */
    #views = [];
    /** @type {Subject[]} */
    #subjects = [];
    #isDue = false;
    #site;
    #viewing;
    #hand;
    #instruments;

    /** @param {Site} site @param {Viewing} viewing @param {Hand} hand @param {AbortSignal} signal */
    constructor(site, viewing, hand, signal) {
        this.#site = site;
        this.#viewing = viewing;
        this.#hand = hand;
        this.#instruments = new Instruments(site, viewing);
        this.element = el("div", { class: "stage" }, this.#panes, this.#instruments.element);
        for (const source of [site.changed, viewing.changed, themeChanged])
            source.listen(() => this.#repaint(), signal);
        this.show([]);
    }

    /** @param {Subject[]} subjects none for the live site */
    show(subjects) {
        const viewing = this.#viewing;
        /** @type {Subject} */
        const live = {
            title: "",
            caption: "",
            paint: (pen) => paintFleet(pen, this.#site, { ...viewing.shows, chosen: viewing.chosen }),
        };
        this.#subjects = subjects.length ? subjects : [live];
        while (this.#views.length > this.#subjects.length) this.#views.pop()?.element.remove();
        while (this.#views.length < this.#subjects.length) {
            const view = new MapView(this.#site, viewing, this.#hand);
            this.#views.push(view);
            this.#panes.append(view.element);
        }
        this.#panes.dataset.count = `${this.#views.length}`;
        this.#repaint();
    }

    #repaint() {
        if (!this.#isDue) requestAnimationFrame((now) => this.#paint(now));
        this.#isDue = true;
    }

    /** @param {number} now */
    #paint(now) {
        const viewing = this.#viewing;
        const { ground, vehicles } = this.#site;
        const { size } = this.#views[0];
        let glides = false;
        for (const vehicle of vehicles.values()) glides = vehicle.place(ground, now) || glides;
        if (viewing.follows && viewing.chosen) viewing.centreOn(viewing.chosen.spot);
        this.#isDue = false;
        if (!size.x || !size.y) return;
        if (viewing.fitted) viewing.camera.fit(viewing.fitted, size.x, size.y);
        for (const [i, view] of this.#views.entries()) view.paint(this.#subjects[i]);
        this.#instruments.update();
        if (glides) this.#repaint();
    }
}
