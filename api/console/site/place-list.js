/** The zones and stations of a site. */
/** @import {Shape} from "../model/geometry.js" */
/** @import {Site} from "../model/site.js" */
/** @import {Editor} from "./editor.js" */
/** @import {Viewing} from "./viewing.js" */

import { placeWords } from "../model/ground.js";
import { ruleWords } from "../model/zone-words.js";
import { button, el, fill } from "../ui/dom.js";
import { byName, figure, listed } from "../ui/format.js";

const MOST_LISTED = 100;

/** @param {Site} site @param {Viewing} viewing @param {Editor} editor */
export function placeList(site, viewing, editor) {
    const filter = el("input", {
        type: "search",
        placeholder: "Find a zone or station",
        "aria-label": "Find a zone or station",
        input: update,
    });
    const lists = el("div");

    /** @param {string} name @param {string} words @param {() => Shape[]} shapes @param {HTMLElement | false} action */
    function entry(name, words, shapes, action) {
        const click = () => viewing.fitAround(shapes().flatMap((shape) => shape.spots));
        return el("li", {}, el("div", {}, button({ class: "plain", click }, name), el("small", {}, words)), action);
    }

    /** @template T @param {string} title @param {Map<string, T>} all @param {(name: string, item: T) => HTMLElement} entryOf */
    function section(title, all, entryOf) {
        const wanted = filter.value.trim().toLowerCase();
        const found = [...all].filter(([name]) => name.toLowerCase().includes(wanted)).sort(([a], [b]) => byName(a, b));
        const entries = found.slice(0, MOST_LISTED).map(([name, item]) => entryOf(name, item));
        const more = found.length - entries.length;
        return [
            el("h3", {}, `${title} (${figure(found.length)})`),
            el("ul", { class: "entries places", "aria-label": title }, ...entries),
            more > 0 && el("p", { class: "hint" }, `Type a name to find the other ${figure(more)}.`),
        ];
    }

    function update() {
        const zones = section("Zones", site.zones, (name, zone) => {
            const lift = button(
                { class: "small", "aria-label": `Lift ${name}`, click: () => editor.actions.liftZone(name) },
                "Lift",
            );
            return entry(name, ruleWords(zone, site.ground.unit), () => site.shapesOf(zone), editor.isOn && lift);
        });
        const stations = section("Stations", site.stations, (name, { places }) =>
            entry(name, listed(places.map(placeWords)), () => site.shapesOf({ cells: places }), false),
        );
        fill(lists, ...zones, ...stations);
    }
    return { element: el("div", {}, filter, lists), update };
}
