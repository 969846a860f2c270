/** What the marks mean, and which are shown. */
/** @import {Viewing} from "./viewing.js" */
import { el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { checkbox } from "../ui/widgets.js";

const MEANINGS = {
    driving: "En route",
    waiting: "Waiting or held",
    idle: "Parked or arrived",
    alert: "Needs attention",
    route: "Route",
    release: "Released to drive",
    goal: "Goal",
    waits: "Waits for",
    station: "Station",
    lift: "Lift",
    wall: "Wall",
    unknown: "Unknown",
    block: "Block",
    keepout: "Closed zone",
    slow: "Speed limit",
    cost: "Higher cost",
    "one-way": "One way",
    gate: "Gate",
};

/** @param {string} kind @param {string} meaning */
export const legendEntry = (kind, meaning) =>
    el("li", {}, el("i", { class: `swatch ${kind}`, "aria-hidden": "true" }), meaning);

/** @param {Viewing} viewing */
export function legend(viewing) {
    /** @param {keyof Viewing["shows"]} key @param {string} label */
    function toggle(key, label) {
        function change() {
            viewing.shows[key] = !viewing.shows[key];
            viewing.changed.emit();
        }
        return checkbox(label, { checked: viewing.shows[key], change });
    }
    const entries = Object.entries(MEANINGS).map(([kind, meaning]) => legendEntry(kind, meaning));
    const toggles = el("footer", {}, toggle("routes", "All routes"), toggle("names", "Vehicle names"));
    return el(
        "details",
        { class: "legend" },
        el("summary", {}, icon("layers"), "Legend"),
        el("div", { class: "card" }, el("ul", { class: "meanings" }, ...entries), toggles),
    );
}
