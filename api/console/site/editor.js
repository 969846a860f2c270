/** The edit mode and its tools. Outside it, a click only chooses a vehicle. */
/** @import {Spot} from "../model/geometry.js" */
/** @import {Site} from "../model/site.js" */
/** @import {Actions} from "./actions.js" */
/** @import {Viewing} from "./viewing.js" */
import { distanceOnFloor, nearest } from "../model/geometry.js";
import { Signal } from "../ui/signal.js";

/** @typedef {"select" | "vehicle" | "goal" | "block" | "clear" | "zone"} Tool */

export class Editor {
    changed = new Signal();
    isOn = false;
    /** @type {Tool} */
    tool = "select";
    #isBusy = false;
    #site;
    #viewing;

    /** @param {Site} site @param {Viewing} viewing @param {Actions} actions */
    constructor(site, viewing, actions) {
        this.#site = site;
        this.#viewing = viewing;
        this.actions = actions;
    }

    get draws() {
        return this.tool === "block" || this.tool === "clear" || this.tool === "zone";
    }

    /** @param {boolean} isOn */
    turn(isOn) {
        this.isOn = isOn;
        this.pick("select");
    }

    /** @param {Tool} tool */
    pick(tool) {
        this.tool = this.isOn ? tool : "select";
        this.drop();
        this.changed.emit();
    }

    /** @param {Spot} from @param {Spot} to */
    sketch(from, to) {
        const where = this.#site.ground.whereAt(from, to, this.#viewing.reach);
        this.#viewing.draft = where ? this.#site.shapesOf(where) : [];
        this.#viewing.changed.emit();
        return where;
    }

    /** The outline stays while a dialog asks about it. */
    drop() {
        if (this.#isBusy) return;
        this.#viewing.draft = [];
        this.#viewing.changed.emit();
    }

    /** @param {Spot} from @param {Spot} to */
    async finish(from, to) {
        if (this.tool === "vehicle") return this.#placeVehicle(to);
        if (this.tool === "goal" && this.#viewing.chosen) return this.#giveGoal(to);
        if (!this.draws) return this.#chooseAt(to);
        const where = this.sketch(from, to);
        if (!where) return;
        this.#isBusy = true;
        await this.actions[this.tool === "zone" ? "drawZone" : this.tool === "block" ? "block" : "clear"](where);
        this.#isBusy = false;
        this.drop();
    }

    /** @param {Spot} spot */
    #chooseAt(spot) {
        const { ground, vehicles } = this.#site;
        const vehicle = nearest(
            vehicles.values(),
            (own) => distanceOnFloor(own.spot, spot) - (own.route.vehicle?.radius ?? 0) / ground.pace,
            this.#viewing.reach,
        );
        this.#viewing.choose(vehicle?.id ?? "");
    }

    /** @param {Spot} spot */
    async #placeVehicle(spot) {
        const place = this.#site.ground.placeAt(spot, this.#viewing.reach);
        const id = place && (await this.actions.placeVehicle(place));
        if (!id) return;
        this.#viewing.choose(id);
        this.pick("goal");
    }

    /** One goal for each pick of the tool, so that a second click sends nothing anywhere. @param {Spot} spot */
    #giveGoal(spot) {
        const { ground, stations } = this.#site;
        const { chosen, reach } = this.#viewing;
        const station = nearest(
            stations.values(),
            ({ places }) =>
                Math.min(
                    ...places.map((place) => distanceOnFloor(ground.locate(place) ?? { ...spot, floor: -1 }, spot)),
                ),
            reach,
        );
        const goal = station ? { station: station.station } : ground.placeAt(spot, reach);
        if (!chosen || !goal) return;
        this.pick("select");
        return this.actions.sendTo(chosen, goal);
    }
}
