/** The fleet, with those in trouble first. */
/** @import {Mood} from "../model/condition.js" */
/** @import {Site} from "../model/site.js" */
/** @import {Vehicle} from "../model/vehicle.js" */
/** @import {Viewing} from "./viewing.js" */
import { conditionOf, MOODS } from "../model/condition.js";
import { button, el, fill, setText, table } from "../ui/dom.js";
import { byName, figure, lengthWords } from "../ui/format.js";
import { icon } from "../ui/icons.js";

const PAGE = 50;

/** @type {Record<Mood, string>} */
const TALLIES = { alert: "Attention", waiting: "Waiting", driving: "En route", idle: "Idle" };

class Row {
    #state = el("span");
    #why = el("small");
    #left = el("td");

    /** @param {string} id @param {() => void} click */
    constructor(id, click) {
        this.name = button({ class: "plain" }, id);
        this.element = el(
            "tr",
            { click },
            el("th", { scope: "row" }, this.name),
            el("td", {}, this.#state, this.#why),
            this.#left,
        );
    }

    /** @param {Vehicle} vehicle @param {string} unit @param {boolean} isChosen */
    update({ route }, unit, isChosen) {
        const { mood, label, why } = conditionOf(route);
        if (this.#state.textContent !== label) {
            this.#state.className = `state ${mood}`;
            fill(this.#state, icon(mood), label);
        }
        setText(this.#why, why);
        setText(this.#left, route.length ? lengthWords(route.length, unit) : "");
        this.name.setAttribute("aria-pressed", String(isChosen));
    }
}

export class VehicleTable {
    /** @type {Map<string, Row>} */
    #rows = new Map();
    /** By name. Sorting a large fleet takes too long to repeat. @type {Vehicle[]} */
    #sorted = [];
    #most = PAGE;
    #body = el("tbody");
    #counts = MOODS.map(() => el("b"));
    #filter = el("input", {
        type: "search",
        placeholder: "Find a vehicle",
        "aria-label": "Find a vehicle",
        input: () => this.update(),
    });
    #more = button({ class: "wide", click: () => this.#showMore() });
    #none = el("p", { class: "hint" });
    #site;
    #viewing;

    /** @param {Site} site @param {Viewing} viewing */
    constructor(site, viewing) {
        this.#site = site;
        this.#viewing = viewing;
        const tallies = MOODS.map((mood, i) =>
            el("li", { class: mood }, el("span", {}, icon(mood), this.#counts[i]), TALLIES[mood]),
        );
        const list = table("Vehicles", ["Vehicle", "State", "To go"], this.#body);
        this.element = el(
            "div",
            { class: "fleet" },
            el("ul", { class: "tallies" }, ...tallies),
            this.#filter,
            list,
            this.#none,
            this.#more,
        );
    }

    update() {
        const { vehicles } = this.#site;
        if (this.#sorted.length !== vehicles.size || this.#sorted.some((own) => vehicles.get(own.id) !== own)) {
            this.#sorted = [...vehicles.values()].sort((a, b) => byName(a.id, b.id));
        }
        const moods = this.#sorted.map((vehicle) => vehicle.mood);
        for (const [i, mood] of MOODS.entries()) {
            const count = moods.filter((own) => own === mood).length;
            setText(this.#counts[i], figure(count));
            this.#counts[i].closest("li")?.classList.toggle("none", !count);
        }
        const wanted = this.#filter.value.trim().toLowerCase();
        const found = this.#sorted.filter(({ id }) => id.toLowerCase().includes(wanted));
        // Waiting comes and goes by the second, so only trouble moves a row.
        found.sort((a, b) => Number(b.mood === "alert") - Number(a.mood === "alert"));
        this.#showRows(found.slice(0, this.#most));
        this.#more.hidden = found.length <= this.#most;
        setText(this.#more, `Show more (${figure(found.length - this.#most)} left)`);
        setText(
            this.#none,
            found.length ? "" : vehicles.size ? "No vehicle has that name." : "There are no vehicles on this map yet.",
        );
    }

    #showMore() {
        this.#most += PAGE;
        this.update();
    }

    /** @param {Vehicle} vehicle */
    #choose({ id, spot }) {
        const viewing = this.#viewing;
        viewing.choose(id);
        if (!viewing.fitted || spot.floor !== viewing.floor) viewing.centreOn(spot);
    }

    /** @param {Vehicle[]} vehicles */
    #showRows(vehicles) {
        const old = this.#rows;
        this.#rows = new Map();
        for (const vehicle of vehicles) {
            const { id } = vehicle;
            const row = old.get(id) ?? new Row(id, () => this.#choose(this.#site.vehicles.get(id) ?? vehicle));
            row.update(vehicle, this.#site.ground.unit, vehicle === this.#viewing.chosen);
            this.#rows.set(id, row);
        }
        if ([...old.keys()].join() === [...this.#rows.keys()].join()) return;
        const focused = [...this.#rows.values()].find((row) => row.name === document.activeElement);
        fill(this.#body, ...[...this.#rows.values()].map((row) => row.element));
        focused?.name.focus({ preventScroll: true });
    }
}
