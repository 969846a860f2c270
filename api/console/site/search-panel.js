/** Watches the chosen vehicle's search, and puts what it finds on the stage while it is open. */
/** @import {Site} from "../model/site.js" */
/** @import {Finding} from "./searches.js" */
/** @import {Stage} from "./stage.js" */
/** @import {Viewing} from "./viewing.js" */
import { button, el, fill, messageOf } from "../ui/dom.js";
import { throttled } from "../ui/signal.js";
import { checkbox, notice } from "../ui/widgets.js";
import { findingTable, subjectOf, verdictOf } from "./finding-views.js";
import { legendEntry } from "./legend.js";
import { comparePlanners, PLANNERS, replanBesideAStar, samples, watch } from "./searches.js";

const MOST_COMPARED = 6;
const PAUSE_MS = 500;

/** The daemon records 100 replans after each call. */
const REVISIONS_BETWEEN_RENEWALS = 25;
const KEY = { expanded: "Expanded", held: "Kept from before", tree: "Sampled tree", path: "Path found" };

export class SearchPanel {
    #isOpen = false;
    #compares = false;
    #picked = new Set(["A*", "Dijkstra", "RRT", "RRT*"]);
    /** What the daemon was last asked about, and what is on show. */
    #asked = "";
    #shown = "";
    #modes = [false, true].map((compares) =>
        button({ click: () => this.#setMode(compares) }, compares ? "Compare planners" : "Last replan"),
    );
    #choices = el("fieldset");
    #results = el("div", { class: "findings" });
    #refresh = throttled(() => this.#load(), PAUSE_MS);
    #site;
    #viewing;
    #stage;

    /** @param {Site} site @param {Viewing} viewing @param {Stage} stage */
    constructor(site, viewing, stage) {
        this.#site = site;
        this.#viewing = viewing;
        this.#stage = stage;
        const key = el(
            "ul",
            { class: "meanings" },
            ...Object.entries(KEY).map(([kind, meaning]) => legendEntry(kind, meaning)),
        );
        this.element = el(
            "div",
            { class: "search" },
            el("div", { class: "group" }, ...this.#modes),
            this.#choices,
            this.#results,
            key,
        );
        this.#setMode(false);
    }

    /** @param {boolean} isOpen */
    setOpen(isOpen) {
        if (isOpen === this.#isOpen) return;
        this.#isOpen = isOpen;
        this.#stage.show([]);
        if (this.#viewing.fitted) this.#viewing.fit();
        this.#startOver();
    }

    /** A chosen vehicle is watched even while this is closed, so that its last replan is there to see. */
    update() {
        const { chosen } = this.#viewing;
        const revisions = this.#isOpen && !this.#compares ? 1 : REVISIONS_BETWEEN_RENEWALS;
        const subject = `${chosen?.id} ${Math.floor((chosen?.route.revision ?? 0) / revisions)} ${this.#site.link}`;
        if (subject !== this.#asked) this.#refresh();
        this.#asked = subject;
    }

    #startOver() {
        this.#shown = "";
        this.#refresh();
    }

    /** A camera that the user has moved stays where it is. */
    #frameTrip() {
        const { chosen, fitted } = this.#viewing;
        if (fitted && chosen?.goal) this.#viewing.fitAround([chosen.spot, chosen.goal, ...chosen.way.spots]);
    }

    #planners() {
        return PLANNERS.filter((planner) => this.#site.ground.kind === "grid" || !samples(planner));
    }

    /** @param {boolean} compares */
    #setMode(compares) {
        this.#compares = compares;
        for (const [i, mode] of this.#modes.entries())
            mode.setAttribute("aria-pressed", String(i === Number(compares)));
        const boxes = this.#planners().map(({ name }) => {
            const change = () => {
                if (!this.#picked.delete(name)) this.#picked.add(name);
                this.#startOver();
            };
            return checkbox(name, { checked: this.#picked.has(name), change });
        });
        const again = button({ class: "small", click: () => this.#startOver() }, "Plan again");
        fill(this.#choices, el("legend", {}, `Up to ${MOST_COMPARED}, on this vehicle's trip`), ...boxes, again);
        this.#choices.hidden = !compares;
        this.#startOver();
    }

    /** @param {Finding[]} findings @param {import("../ui/dom.js").Child[]} words */
    #show(findings, ...words) {
        if (!this.#isOpen) return;
        fill(this.#results, ...words, ...(findings.length ? findingTable(findings, this.#compares) : []));
        this.#stage.show(findings.map((finding) => subjectOf(this.#site, this.#viewing, finding)));
    }

    /** @param {string} id */
    async #find(id) {
        const site = this.#site;
        const compares = this.#compares;
        const watched = await watch(site, id);
        const subject = `${id} ${JSON.stringify(compares || (watched.replan ?? watched.trip.goal))}`;
        if (!this.#isOpen || subject === this.#shown) return;
        if (!this.#shown.startsWith(`${id} `)) this.#frameTrip();
        this.#shown = subject;
        const picked = this.#planners().filter(({ name }) => this.#picked.has(name));
        const findings = await (compares
            ? comparePlanners(site, watched, picked.slice(0, MOST_COMPARED))
            : replanBesideAStar(site, watched));
        const words = findings.length
            ? !compares && verdictOf(findings)
            : !watched.trip.goal && `${id} has no goal, so there is nothing to search for.`;
        this.#show(findings, words && el("p", {}, words));
    }

    async #load() {
        const id = this.#viewing.chosen?.id;
        try {
            if (id) return await this.#find(id);
            this.#show(
                [],
                el("p", {}, "Choose a vehicle, on the map or in the table, to see how its route was found."),
            );
        } catch (error) {
            this.#show([], notice("bad", messageOf(error)));
        }
        this.#shown = "";
    }
}
