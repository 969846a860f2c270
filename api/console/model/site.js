/** One map with its fleet, kept up to date from the event stream. */
/** @import {Change, GraphFrame, GridFrame, MapEvent, Route, Station, Summary, Where, Zone} from "../net/types.js" */
/** @import {Ground} from "./ground.js" */
import { get, mapPath, Problem } from "../net/client.js";
import { followEvents } from "../net/events.js";
import { Signal } from "../ui/signal.js";
import { Graph } from "./graph.js";
import { Grid } from "./grid.js";
import { shapesOf } from "./ground.js";
import { Vehicle } from "./vehicle.js";

/** What is known once the map has been read. @typedef {{summary: Summary, ground: Ground, frame: string}} Layout */

/** @param {Route} route @param {Route} known */
const isOlder = (route, known) => (route.revision - known.revision || (route.seq ?? 0) - (known.seq ?? 0)) < 0;

export class Site {
    /** Anything that is drawn. */
    changed = new Signal();
    /** The layout, the zones or the stations. */
    mapChanged = new Signal();
    linkChanged = new Signal();
    /** @type {"connecting" | "live" | "lost" | "gone"} */
    link = "connecting";
    /** @type {Map<string, Vehicle>} */
    vehicles = new Map();
    /** @type {Map<string, Zone>} */
    zones = new Map();
    /** @type {Map<string, Station>} */
    stations = new Map();
    /** @type {Layout | null} */
    #layout = null;
    /** The sessions of a snapshot that is under way. @type {Set<string> | null} */
    #snapshot = new Set();

    /** @param {string} id @param {AbortSignal} signal */
    constructor(id, signal) {
        this.id = id;
        const follower = {
            opened: () => this.#snapshot || this.#setLink("live"),
            handle: this.#handle.bind(this),
            broken: (/** @type {unknown} */ error) => {
                const isGone = error
                    ? error instanceof Problem && error.code === "map_not_found"
                    : this.link === "gone";
                this.#setLink(isGone ? "gone" : "lost");
            },
        };
        followEvents(`${this.path("events")}?vehicle=true`, follower, signal);
    }

    /** This and the summary are there once the link has been live. */
    get ground() {
        return /** @type {Layout} */ (this.#layout).ground;
    }

    get summary() {
        return /** @type {Layout} */ (this.#layout).summary;
    }

    /** @param {string[]} parts */
    path(...parts) {
        return mapPath(this.id, ...parts);
    }

    /** @param {Where} where */
    shapesOf(where) {
        return shapesOf(this.ground, this.stations, where);
    }

    /** From a reply, which the stream may have overtaken. @param {Route[]} routes */
    takeRoutes(routes) {
        for (const route of routes) {
            const known = this.vehicles.get(route.session)?.route;
            if (!known || route.revision > known.revision) this.#takeRoute({ ...route, vehicle: known?.vehicle });
        }
        this.changed.emit();
    }

    /** @param {Site["link"]} link */
    #setLink(link) {
        if (link === this.link) return;
        this.link = link;
        this.linkChanged.emit();
    }

    /** @param {Route} route */
    #takeRoute(route) {
        const vehicle = this.vehicles.get(route.session) ?? new Vehicle(route);
        if (this.#snapshot?.add(route.session) || !isOlder(route, vehicle.route)) vehicle.take(route);
        this.vehicles.set(route.session, vehicle);
    }

    /** @param {string} name @param {Route & MapEvent} data */
    #handle(name, data) {
        const known = this.vehicles.get(data.session)?.route;
        if (name === "map" && !data.changes) return this.#reload();
        if (name === "map") this.#applyChange(data);
        else if (name === "route") this.#takeRoute(data);
        else if (name === "position" && known?.revision === data.revision) this.#takeRoute({ ...known, ...data });
        else if (name === "removed" && "map" in data) this.#setLink("gone");
        else if (name === "removed") this.vehicles.delete(data.session);
        else if (name === "resync") this.#snapshot = new Set();
        this.changed.emit();
    }

    /** @param {MapEvent} event */
    #applyChange({ changes, zones, zones_removed: lifted, stations, stations_removed: removed }) {
        for (const zone of zones ?? []) this.zones.set(zone.zone, zone);
        for (const name of lifted ?? []) this.zones.delete(name);
        for (const station of stations ?? []) this.stations.set(station.station, station);
        for (const name of removed ?? []) this.stations.delete(name);
        this.ground.refresh(changes?.flatMap((/** @type {Change} */ change) => this.shapesOf(change)));
        if (zones || lifted || stations || removed) this.mapChanged.emit();
    }

    /** @param {Summary} summary @param {GridFrame & GraphFrame} frame */
    #groundOf(summary, frame) {
        const changed = () => this.changed.emit();
        return frame.nodes
            ? new Graph(this.id, frame, summary.levels ?? [], changed)
            : new Grid(this.id, frame, changed);
    }

    /** Later events wait for it. Those that it has overtaken are applied again, which leads to the same map. */
    async #reload() {
        /** @type {[Summary, GridFrame & GraphFrame, {zones: Zone[]}, {stations: Station[]}]} */
        const [summary, frame, { zones }, { stations }] = await Promise.all([
            get(this.path()),
            get(this.path("frame")),
            get(this.path("zones")),
            get(this.path("stations")),
        ]);
        const text = JSON.stringify(frame);
        const ground = text === this.#layout?.frame ? this.ground : this.#groundOf(summary, frame);
        ground.refresh();
        this.#layout = { summary, ground, frame: text };
        this.zones = new Map(zones.map((zone) => [zone.zone, zone]));
        this.stations = new Map(stations.map((station) => [station.station, station]));
        for (const id of this.vehicles.keys()) {
            if (this.#snapshot && !this.#snapshot.has(id)) this.vehicles.delete(id);
        }
        this.#snapshot = null;
        this.#setLink("live");
        this.mapChanged.emit();
        this.changed.emit();
    }
}
