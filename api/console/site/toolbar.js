/** @import {Site} from "../model/site.js" */
/** @import {Editor, Tool} from "./editor.js" */
/** @import {Viewing} from "./viewing.js" */
import { button, el, fill, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** Each has an icon of its name. @type {[Tool, string][]} */
const TOOLS = [
    ["select", "Select"],
    ["vehicle", "Vehicle"],
    ["goal", "Goal"],
    ["block", "Block"],
    ["clear", "Clear"],
    ["zone", "Zone"],
];

/** @param {Site} site @param {Viewing} viewing @param {Tool} tool */
function hintFor({ ground }, { chosen }, tool) {
    const spot = ground.kind === "graph" ? "a node" : "the floor";
    const area = ground.kind === "graph" ? "Click a lane or a node, or drag over an area," : "Drag over an area";
    return {
        select: "Changes reach real vehicles at once.",
        vehicle: `Click ${spot} to place a vehicle.`,
        goal: chosen
            ? `Click ${spot} or a station to send ${chosen.id} there.`
            : "Click the vehicle that is to get a goal.",
        block: `${area} to block it.`,
        clear: `${area} to lift its blocks.`,
        zone: `${area} to give it a rule.`,
    }[tool];
}

/** @param {Site} site @param {Viewing} viewing @param {Editor} editor @param {AbortSignal} signal */
export function toolbar(site, viewing, editor, signal) {
    const toggle = button({ click: () => editor.turn(!editor.isOn) });
    const buttons = TOOLS.map(([tool, label]) => button({ click: () => editor.pick(tool) }, icon(tool), label));
    const tools = el("div", { class: "group", role: "group", "aria-label": "Tools" }, ...buttons);
    const hint = el("span", { class: "hint", "aria-live": "polite" });
    const element = el("div", { class: "toolbar" }, toggle, tools, hint);
    function update() {
        const { isOn, tool } = editor;
        fill(toggle, icon(isOn ? "check" : "edit"), isOn ? "Done" : "Edit");
        toggle.disabled = site.link !== "live";
        toggle.classList.toggle("primary", isOn);
        element.dataset.tool = isOn ? tool : "";
        tools.hidden = !isOn;
        for (const [i, own] of buttons.entries()) own.setAttribute("aria-pressed", String(TOOLS[i][0] === tool));
        setText(
            hint,
            isOn ? hintFor(site, viewing, tool) : "Looking only. A click chooses a vehicle, and changes nothing.",
        );
    }
    for (const source of [editor.changed, viewing.choiceChanged, site.linkChanged]) source.listen(update, signal);
    update();
    return element;
}
