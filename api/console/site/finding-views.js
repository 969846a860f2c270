/** Findings as views of the map, and as a table. */
/** @import {Site} from "../model/site.js" */
/** @import {Subject} from "./map-view.js" */
/** @import {Finding} from "./searches.js" */
/** @import {Viewing} from "./viewing.js" */
import { paintVehicle } from "../draw/fleet-painter.js";
import { paintPlan, paintTrace } from "../draw/trace-painter.js";
import { el, table } from "../ui/dom.js";
import { counted, duration, figure } from "../ui/format.js";
import { curlBox } from "../ui/widgets.js";

/** @type {Record<string, string>} */
const FAILURES = { timeout: "found no path in time", no_path: "there is no path", off_route: "off every lane" };

/** @param {Finding} finding */
function captionOf({ effort, trace, plan, remark = "" }) {
    if (!effort) return remark;
    const parts = [counted(effort.expanded, "node"), duration(effort.time_us / 1e6), plan && FAILURES[plan.status]];
    return [...parts, trace?.complete === false && "too many to draw all", remark].filter(Boolean).join(" · ");
}

/** @param {Site} site @param {Viewing} viewing @param {Finding} finding @returns {Subject} */
export function subjectOf(site, viewing, finding) {
    const { name, held, trace, plan } = finding;
    return {
        title: name,
        caption: captionOf(finding),
        paint(pen) {
            if (held) paintTrace(pen, site.ground, held, "held");
            if (trace) paintTrace(pen, site.ground, trace, "expanded");
            if (plan) paintPlan(pen, site.ground, plan);
            else if (viewing.chosen) paintVehicle(pen, site, viewing.chosen);
        },
    };
}

/** @param {Finding[]} findings @param {boolean} withCosts */
export function findingTable(findings, withCosts) {
    const headings = ["Search", "Nodes", "Time", ...(withCosts ? ["Cost"] : [])];
    const rows = findings.map(({ name, effort, plan }) => {
        const cells = [
            effort && figure(effort.expanded),
            effort && duration(effort.time_us / 1e6),
            plan?.cost?.toFixed(1),
        ];
        return el(
            "tr",
            {},
            el("th", { scope: "row" }, name),
            ...cells.slice(0, headings.length - 1).map((cell) => el("td", {}, cell ?? "–")),
        );
    });
    const calls = el(
        "details",
        {},
        el("summary", {}, "The calls behind this"),
        ...findings.map(({ call }) => curlBox(call)),
    );
    return [table("Searches", headings, el("tbody", {}, ...rows)), calls];
}

/** @param {Finding[]} findings any replan, and a fresh A* */
export function verdictOf(findings) {
    if (findings.length === 1)
        return "Under traffic control the fleet is planned as one, so this vehicle has no replan of its own. This is how A* would plan its trip alone.";
    const [replan, fresh] = findings.map((finding) => finding.effort);
    if (!replan) return "Its next replan will show here. Block its way, or give it another goal.";
    if (!fresh?.expanded) return "";
    const ratio = fresh.expanded / replan.expanded;
    return ratio >= 1
        ? `A fresh A* expands ${figure(ratio)} times as many nodes as this replan did.`
        : `This replan expanded ${figure(1 / ratio)} times as many nodes as a fresh A* does.`;
}
