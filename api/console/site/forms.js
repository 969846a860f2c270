/** The questions before a vehicle or a zone is made. Each gives its fields, and reads them into a name and JSON. */
/** @import {Site} from "../model/site.js" */
/** @import {Rules, VehicleKeys} from "../net/types.js" */
import { el } from "../ui/dom.js";
import { freeName } from "../ui/format.js";
import { checkbox, field, idInput, options } from "../ui/widgets.js";

const USUAL_RADIUS_M = 0.3;

/** As the screen shows them, with y downwards. @type {Record<string, number[]>} */
const DIRECTIONS = { "→ Right": [1, 0], "← Left": [-1, 0], "↑ Up": [0, -1], "↓ Down": [0, 1] };

/** @param {import("../ui/dom.js").Attributes} attributes */
const numberInput = (attributes) => el("input", { type: "number", step: "any", ...attributes });

/** @param {HTMLInputElement} input */
const numberIn = (input) => (input.value ? input.valueAsNumber : undefined);

/** A PUT would replace one of the same name without a word. @param {string} stem @param {() => Map<string, unknown>} taken */
function nameInput(stem, taken) {
    const input = idInput(freeName(stem, taken()));
    function read() {
        if (taken().has(input.value)) throw new Error(`The name ${input.value} is in use. Choose another.`);
        return input.value;
    }
    return { field: field("Name", input), read };
}

/** @param {Site} site @param {VehicleKeys} [like] */
export function vehicleForm(site, like) {
    const { unit } = site.ground;
    const { types = [], load_sets: loadSets = [] } = site.summary;
    const name = nameInput("agv", () => site.vehicles);
    const radius = numberInput({ min: 0, value: like?.radius ?? (unit === "m" ? USUAL_RADIUS_M : 0), required: true });
    const speed = numberInput({ min: 0.001, value: like?.speed });
    const type = types.length ? el("select", {}, ...options(types.map((own) => [own]))) : el("input");
    const loads = [["", "Empty"], ...(loadSets.length ? loadSets.map((set) => [set]) : [["any", "Loaded"]])];
    const load = el("select", {}, ...options(loads));
    const sizes = [
        field(`Radius (${unit})`, radius, "Centre to furthest corner"),
        field(`Speed (${unit}/s)`, speed, "Optional"),
    ];
    return {
        fields: [
            name.field,
            el("div", { class: "row" }, ...sizes),
            el("div", { class: "row" }, field("Type", type), field("Load", load)),
        ],
        name: name.read,
        /** @returns {VehicleKeys} */
        read: () => ({
            radius: numberIn(radius),
            speed: numberIn(speed),
            type: type.value || undefined,
            loaded: load.selectedIndex > 0,
            load_set: (loadSets.length && load.value) || undefined,
        }),
    };
}

/** @param {Site} site */
export function zoneForm(site) {
    const { unit, yGoesUp } = site.ground;
    const name = nameInput("zone", () => site.zones);
    const exit = checkbox("Lead out vehicles that are inside", { checked: true });
    const speed = numberInput({ min: 0.001, value: 0.5, required: true });
    const cost = numberInput({ min: 1, max: 255, value: 5, required: true });
    const direction = el("select", {}, ...options(Object.keys(DIRECTIONS).map((words) => [words])));
    const minutes = numberInput({ min: 0.1 });
    function oneWay() {
        const [dx, dy] = DIRECTIONS[direction.value];
        return { one_way: [dx, yGoesUp ? -dy : dy] };
    }
    /** @type {Record<string, [HTMLElement, () => Rules]>} */
    const rules = {
        Closed: [exit, () => ({ blocked: true, allow_exit: exit.querySelector("input")?.checked })],
        "Speed limit": [field(`At most (${unit}/s)`, speed), () => ({ max_speed: numberIn(speed) })],
        "Avoid if possible": [
            field("Cost", cost, "Driving here counts this many times over"),
            () => ({ cost: numberIn(cost) }),
        ],
        "One way": [field("Direction", direction), oneWay],
    };
    const rule = el("select", {}, ...options(Object.keys(rules).map((words) => [words])));
    const detail = el("div", {}, exit);
    rule.addEventListener("change", () => detail.replaceChildren(rules[rule.value][0]));
    return {
        fields: [
            name.field,
            field("Rule", rule),
            detail,
            field("Ends after (minutes)", minutes, "Leave it empty to keep the zone"),
        ],
        name: name.read,
        /** @returns {Rules} */
        read: () => ({ ...rules[rule.value][1](), ttl_s: minutes.value ? minutes.valueAsNumber * 60 : undefined }),
    };
}
