/** The list of maps. */
/** @import {Summary} from "../net/types.js" */
/** @import {Page} from "../ui/page.js" */
import { get, mapPath } from "../net/client.js";
import { deleteAfterAsking } from "../site/deleting.js";
import { button, el, fill, messageOf } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { entitle, siteLink } from "../ui/page.js";
import { throttled } from "../ui/signal.js";
import { iconButton, notice } from "../ui/widgets.js";
import { createExample } from "./example.js";
import { describeMap } from "./map-words.js";
import { filePicker, offerUpload } from "./upload-dialog.js";

const REFRESH_MS = 2000;
const FORMATS = "A ROS map (its YAML and image together), LIF, Nav2 GeoJSON, Open-RMF, openTCS, Moving AI or JSON";

/** @param {Summary} summary @param {(() => void) | false} deleted false if it may not be */
function mapCard(summary, deleted) {
    const { map, kind, sessions } = summary;
    const remove = () =>
        deleteAfterAsking({
            title: `Delete the map ${map}?`,
            consequence: `Its ${counted(sessions, "vehicle")}, its zones and its blocks go with it. This cannot be undone.`,
            verb: "Delete map",
            path: mapPath(map),
        });
    return el(
        "li",
        { class: "card map-card" },
        icon(kind),
        el("div", {}, el("a", { href: siteLink(map) }, map), el("p", {}, describeMap(summary))),
        el("span", { class: "pill" }, counted(sessions, "vehicle")),
        deleted && iconButton("trash", `Delete ${map}`, () => remove().then(deleted)),
    );
}

/** @param {boolean} mayWrite */
function emptyCard(mayWrite) {
    const problem = el("div");
    async function start() {
        try {
            location.hash = siteLink(await createExample());
        } catch (error) {
            fill(problem, notice("bad", messageOf(error)));
        }
    }
    return el(
        "li",
        { class: "card empty" },
        el("h2", {}, "There are no maps yet"),
        mayWrite && el("p", {}, "Upload your own site below, or try a small one with racks, docks and vehicles."),
        mayWrite && button({ class: "primary", click: start }, "Open an example warehouse"),
        problem,
    );
}

function dropZone() {
    const picker = filePicker("Choose files", offerUpload);
    return el(
        "div",
        { class: "drop-zone" },
        icon("upload"),
        el("h2", {}, "Drop a map anywhere on this page"),
        el("p", {}, FORMATS),
        picker,
    );
}

/** @param {Page} page */
export function startPage(page) {
    const { main, signal, mayWrite } = page;
    const list = el("ul", { class: "maps", "aria-label": "Maps" });
    const problem = el("div");
    let shown = "";
    const refresh = throttled(async () => {
        try {
            /** @type {{maps: Summary[]}} */
            const { maps } = await get(mapPath(), signal);
            const content = JSON.stringify(
                maps.map((summary) => [summary.map, summary.sessions, describeMap(summary)]),
            );
            fill(problem);
            if (content === shown) return;
            shown = content;
            fill(
                list,
                ...maps.map((summary) => mapCard(summary, mayWrite && refresh)),
                !maps.length && emptyCard(mayWrite),
            );
        } catch (error) {
            if (!problem.firstChild) fill(problem, notice("bad", messageOf(error)));
        }
    }, 0);
    const timer = setInterval(refresh, REFRESH_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    entitle(page, "Maps");
    fill(main, el("div", { class: "page" }, problem, list, mayWrite && dropZone()));
    refresh();
}
