/** A session's route, and where that puts it in the scene. The second is worked out only when it is drawn. */
/** @import {Route} from "../net/types.js" */
/** @import {Spot} from "./geometry.js" */
/** @import {Ground} from "./ground.js" */
import { moodOf } from "./condition.js";
import { between, distance } from "./geometry.js";
import { Way } from "./way.js";

/** A vehicle glides to where it has reported itself, in the time that its reports are apart, up to this. */
const LONGEST_GLIDE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 500;

export class Vehicle {
    /** As it is drawn. @type {Spot} */
    spot = { x: 0, y: 0, floor: -1 };
    /** @type {Spot | undefined} */
    goal;
    /** In the scene, if it is known. @type {number | undefined} */
    heading;
    way = new Way([]);
    release = new Way([]);
    #glide = { from: this.spot, to: this.spot, began: 0, ms: 0 };
    /** What the spots were worked out for. @type {Ground | null} */
    #ground = null;
    /** @type {Partial<Route>} */
    #placed = {};
    /** The routes that brought the path and the release, which begin at the positions of those. */
    #bringers;

    /** @param {Route} route */
    constructor(route) {
        this.id = route.session;
        this.route = route;
        this.#bringers = { path: route, released: route };
    }

    /** @param {Route} route */
    take(route) {
        if (route.path !== this.route.path) this.#bringers.path = route;
        if (route.released !== this.route.released) this.#bringers.released = route;
        this.route = route;
    }

    /** Where it is gliding to. */
    get reported() {
        return this.#glide.to;
    }

    get mood() {
        return moodOf(this.route);
    }

    /** Whether it is still gliding. @param {Ground} ground @param {number} now */
    place(ground, now) {
        if (ground !== this.#ground) this.#placed = {};
        if (this.route !== this.#placed) this.#follow(ground, now);
        const { from, to, began, ms } = this.#glide;
        const glides = now < began + ms;
        this.spot = glides ? { ...between(from, to, (now - began) / ms), floor: to.floor } : to;
        return glides;
    }

    /** Between nodes, a line lists only those ahead. @param {Ground} ground @param {"path" | "released"} line */
    #wayAlong(ground, line) {
        const { position, segments, [line]: places = [] } = this.#bringers[line];
        const isPose = typeof position === "object" && !Array.isArray(position);
        const behind = (isPose && position.last_node) || position;
        return new Way(places.length ? ground.line(behind === places[0] ? places : [behind, ...places], segments) : []);
    }

    /** As it reports, or else as it has just moved, or else as it will. @param {Ground} ground @param {Spot} from */
    #headingOn(ground, from) {
        const { position } = this.route;
        const { to } = this.#glide;
        if (typeof position === "object" && "yaw" in position) return ground.heading(position.yaw ?? 0, to.floor);
        const ahead = [to, ...this.way.spots.slice(this.way.next, this.way.next + 2)].find(
            (spot) => distance(spot, from) > 0,
        );
        return ahead ? Math.atan2(ahead.y - from.y, ahead.x - from.x) : this.heading;
    }

    /** @param {Ground} ground @param {number} now */
    #follow(ground, now) {
        const { position, goal, path, released } = this.route;
        const to = ground.locate(position) ?? this.spot;
        if (path !== this.#placed.path) this.way = this.#wayAlong(ground, "path");
        if (released !== this.#placed.released) this.release = this.#wayAlong(ground, "released");
        this.goal = goal === null ? undefined : ground.locate(goal);
        const from = this.#glide.to;
        const drives = ground === this.#ground && from.floor === to.floor;
        if (!drives) {
            this.#glide = { from: to, to, began: now, ms: 0 };
        } else if (distance(from, to) > 0) {
            this.#glide = { from: this.spot, to, began: now, ms: Math.min(now - this.#glide.began, LONGEST_GLIDE_MS) };
        }
        this.way.advanceTo(to);
        this.release.advanceTo(to);
        this.heading = this.#headingOn(ground, drives ? from : to);
        this.#ground = ground;
        this.#placed = this.route;
    }
}
