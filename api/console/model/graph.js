/** @import {Change, GraphFrame, Place, Samples, Where} from "../net/types.js" */
/** @import {Box, Shape, Spot} from "./geometry.js" */
/** @import {Sample} from "./samples.js" */
import { get, mapPath } from "../net/client.js";
import { throttled } from "../ui/signal.js";
import { districtsOf } from "./districts.js";
import {
    boxAround,
    contains,
    cornersOf,
    distance,
    distanceToLeg,
    grown,
    nearest,
    overlaps,
    rounded,
} from "./geometry.js";
import { placeWords } from "./ground.js";
import { pointsWithin } from "./nurbs.js";
import { forEachRun, sampleWords } from "./samples.js";

const MARGIN_M = 1;
const REFRESH_PAUSE_MS = 250;

/** @typedef {Spot & {id: string, edges: Edge[]}} GraphNode */
/** @typedef {{id: string, from: GraphNode, to: GraphNode, spots: Spot[]}} Edge */

/** @param {Edge} edge @param {Spot} spot */
const distanceToEdge = ({ spots }, spot) =>
    Math.min(...spots.slice(1).map((end, i) => distanceToLeg(spot, spots[i], end)));

export class Graph {
    /** @readonly */
    kind = "graph";
    yGoesUp = true;
    unit = "m";
    pace = 1;
    query = "";
    /** @type {Map<string, GraphNode>} */
    nodes = new Map();
    /** Those that are closed or dearer. @type {Map<GraphNode | Edge, Sample>} */
    marked = new Map();
    /** @type {Change[]} */
    areas = [];
    /** @type {Edge[]} */
    #edges = [];
    #isStale = true;
    #loadSoon = throttled(() => this.#load(), REFRESH_PAUSE_MS);
    #bounds;
    #map;
    #changed;

    /** @param {string} map @param {GraphFrame} frame @param {string[]} levels @param {() => void} changed */
    constructor(map, frame, levels, changed) {
        this.floorNames = levels.length ? levels.map((name, floor) => name || `Floor ${floor}`) : ["Floor 0"];
        for (const { id, x, y, level = "" } of frame.nodes) {
            this.nodes.set(id, { id, x, y, floor: Math.max(0, levels.indexOf(level)), edges: [] });
        }
        for (const edge of frame.edges) this.#addEdge(edge);
        const nodes = [...this.nodes.values()];
        this.#bounds = grown(boxAround([...nodes, ...this.#edges.flatMap((edge) => edge.spots)]), MARGIN_M);
        this.districts = districtsOf(nodes, this.#bounds);
        this.lifts = this.#edges.flatMap(({ from, to }) => (from.floor === to.floor ? [] : [from, to]));
        this.#map = map;
        this.#changed = changed;
    }

    refresh() {
        this.#isStale = true;
    }

    /** Like a grid's tiles, its blocks and costs are read when they are about to be drawn. */
    catchUp() {
        if (this.#isStale) this.#loadSoon();
    }

    /** All levels share them, so that they lie over each other. */
    bounds() {
        return this.#bounds;
    }

    /** @param {Place} place @returns {Spot | undefined} */
    locate(place) {
        if (typeof place === "string") return this.nodes.get(place);
        return Array.isArray(place) ? undefined : { x: place.x, y: place.y, floor: place.floor ?? 0 };
    }

    /** @param {number} yaw */
    heading(yaw) {
        return yaw;
    }

    /** Along the curves of the edges. @param {Place[]} places @param {{edge?: string}[]} [segments] tell parallel edges apart */
    line(places, segments = []) {
        const taken = new Set(segments.map((segment) => segment.edge));
        return places.flatMap((place, i) => {
            const edges = this.#edgesBetween(places[i - 1], place);
            const edge = edges.find(({ id }) => taken.has(id)) ?? edges.at(0);
            return edge?.spots.slice(1) ?? this.locate(place) ?? [];
        });
    }

    /** @param {Where} where */
    edgesNamed({ lane, edge = lane ?? [] }) {
        if (typeof edge === "string") return this.#edges.filter(({ id }) => id === edge);
        return [...this.#edgesBetween(edge[0], edge[1]), ...(lane ? this.#edgesBetween(edge[1], edge[0]) : [])];
    }

    /** @param {Edge} edge */
    isOneWay({ from, to }) {
        return !to.edges.some((back) => back.to === from);
    }

    /** @param {Spot} spot @returns {Shape} */
    shapeAt(spot) {
        return { spots: [spot], closed: false };
    }

    /** @param {Spot} from @param {Spot} to */
    rectBetween(from, to) {
        return cornersOf(boxAround([from, to]), from.floor);
    }

    /** @param {Box} box @param {number} floor */
    districtsIn(box, floor) {
        return this.districts.filter((district) => district.floor === floor && overlaps(district.box, box));
    }

    /** The nearest node. @param {Spot} spot @param {number} reach */
    placeAt(spot, reach) {
        return this.#nodeAt(spot, 2 * reach)?.id;
    }

    /** A click means a node or a lane, and a drag an area. @param {Spot} from @param {Spot} to @param {number} reach @returns {Where | undefined} */
    whereAt(from, to, reach) {
        if (distance(from, to) > reach) return { rect: [this.#pose(from), this.#pose(to)] };
        const element = this.#elementAt(to, reach);
        return element && ("from" in element ? { lane: [element.from.id, element.to.id] } : { node: element.id });
    }

    /** @param {Spot} spot @param {number} reach */
    describe(spot, reach) {
        const element = contains(this.#bounds, spot) && this.#elementAt(spot, reach);
        if (!element) return [placeWords(this.#pose(spot))];
        const name =
            "from" in element
                ? `lane ${element.from.id} ${this.isOneWay(element) ? "→" : "↔"} ${element.to.id}`
                : `node ${element.id}`;
        return [placeWords(this.#pose(spot)), name, ...sampleWords(this.marked.get(element))];
    }

    async #load() {
        this.#isStale = false;
        try {
            /** @type {Samples} */
            const { runs, areas = [] } = await get(mapPath(this.#map, "cells"));
            const elements = [...this.nodes.values(), ...this.#edges];
            this.areas = areas;
            this.marked.clear();
            forEachRun(runs, (sample, first, end) => {
                if (sampleWords(sample).length)
                    for (const element of elements.slice(first, end)) this.marked.set(element, sample);
            });
        } catch {
            this.#isStale = true;
        }
        this.#changed();
    }

    /** @param {GraphFrame["edges"][number]} edge */
    #addEdge({ from: fromId, to: toId, id = `${fromId}-${toId}`, trajectory }) {
        const from = /** @type {GraphNode} */ (this.nodes.get(fromId));
        const to = /** @type {GraphNode} */ (this.nodes.get(toId));
        const bends = trajectory ? pointsWithin(trajectory).map((point) => ({ ...point, floor: from.floor })) : [];
        const edge = { id, from, to, spots: [from, ...bends, to] };
        from.edges.push(edge);
        this.#edges.push(edge);
    }

    /** @param {Place | undefined} from @param {Place} to */
    #edgesBetween(from, to) {
        return (typeof from === "string" && this.nodes.get(from)?.edges.filter((edge) => edge.to.id === to)) || [];
    }

    /** @param {Spot} spot */
    #pose({ x, y, floor }) {
        return { x: rounded(x), y: rounded(y), ...(this.floorNames.length > 1 && { floor }) };
    }

    /** @param {Spot} spot @param {number} reach */
    #districtsNear(spot, reach) {
        return this.districtsIn(grown(boxAround([spot]), reach), spot.floor);
    }

    /** @param {Spot} spot @param {number} reach */
    #nodeAt(spot, reach) {
        const nodes = this.#districtsNear(spot, reach).flatMap((district) => district.nodes);
        return nearest(nodes, (node) => distance(node, spot), reach);
    }

    /** @param {Spot} spot @param {number} reach */
    #elementAt(spot, reach) {
        const edges = this.#districtsNear(spot, reach).flatMap((district) => district.edges);
        return this.#nodeAt(spot, reach) ?? nearest(edges, (edge) => distanceToEdge(edge, spot), reach);
    }
}
