/** The page of one map. */
/** @import {Page} from "../ui/page.js" */
import { Site } from "../model/site.js";
import { describeMap } from "../start/map-words.js";
import { el, fill, setText } from "../ui/dom.js";
import { clockTime } from "../ui/format.js";
import { entitle } from "../ui/page.js";
import { throttled } from "../ui/signal.js";
import { Tabs } from "../ui/tabs.js";
import { notice } from "../ui/widgets.js";
import { Actions } from "./actions.js";
import { Editor } from "./editor.js";
import { Journal } from "./journal.js";
import { placeList } from "./place-list.js";
import { SearchPanel } from "./search-panel.js";
import { Stage } from "./stage.js";
import { toolbar } from "./toolbar.js";
import { vehicleCard } from "./vehicle-card.js";
import { VehicleTable } from "./vehicle-table.js";
import { Viewing } from "./viewing.js";

const PANEL_PAUSE_MS = 250;
const LINK_WORDS = { connecting: "Connecting", live: "Live", lost: "Offline", gone: "Not found" };

/** @param {Site} site @param {Viewing} viewing @param {Editor} editor @param {Stage} stage @param {Journal} journal @param {Page} page */
function sidePanel(site, viewing, editor, stage, journal, { mayWrite, signal }) {
    const card = vehicleCard(site, viewing, editor);
    const fleet = new VehicleTable(site, viewing);
    const places = placeList(site, viewing, editor);
    const search = new SearchPanel(site, viewing, stage);
    const tabs = new Tabs({
        Vehicles: fleet.element,
        Places: places.element,
        Search: search.element,
        ...(mayWrite && { Actions: journal.element }),
    });
    function update() {
        for (const part of [card, fleet, search]) part.update();
    }
    const updateSoon = throttled(update, PANEL_PAUSE_MS);
    const updatePlacesSoon = throttled(places.update, PANEL_PAUSE_MS);
    for (const source of [site.changed, site.linkChanged, viewing.changed]) source.listen(updateSoon, signal);
    for (const source of [viewing.choiceChanged, editor.changed]) source.listen(update, signal);
    for (const source of [site.mapChanged, editor.changed]) source.listen(updatePlacesSoon, signal);
    tabs.changed.listen(() => search.setOpen(tabs.current === "Search"));
    update();
    return el("aside", {}, card.element, tabs.element);
}

/** Once the map has been read. @param {Site} site @param {Page} page */
function workplace(site, page) {
    const { mayWrite, signal } = page;
    const viewing = new Viewing(site);
    const journal = new Journal();
    const editor = new Editor(site, viewing, new Actions(site, journal));
    const stage = new Stage(site, viewing, editor, signal);
    stage.element.append(journal.note);
    let { ground } = site;
    viewing.fit();
    site.mapChanged.listen(() => {
        if (ground !== site.ground) viewing.fit();
        ground = site.ground;
    });
    site.linkChanged.listen(() => editor.turn(false));
    /** @param {KeyboardEvent} event */
    function backOut({ key, defaultPrevented }) {
        if (key !== "Escape" || defaultPrevented || document.querySelector("dialog")) return;
        if (editor.tool !== "select") editor.pick("select");
        else if (editor.isOn) editor.turn(false);
        else viewing.choose("");
    }
    addEventListener("keydown", backOut, { signal });
    const floor = el("div", { class: "workplace" }, mayWrite && toolbar(site, viewing, editor, signal), stage.element);
    return [floor, sidePanel(site, viewing, editor, stage, journal, page)];
}

/** @param {Site} site @param {boolean} isShown */
function linkNotice({ id, link }, isShown) {
    if (link === "gone")
        return notice(
            "bad",
            el("strong", {}, `There is no map named ${id}. `),
            el("a", { href: "#/" }, "See all maps"),
        );
    const age = isShown ? `You are looking at the site as it was at ${clockTime(new Date())} or before. ` : "";
    return (
        link === "lost" &&
        notice("bad", el("strong", {}, "The connection to the daemon is lost. "), age, "Trying again…")
    );
}

/** @param {Page} page @param {string} map */
export function sitePage(page, map) {
    const site = new Site(map, page.signal);
    const pill = el("span", { role: "status", "aria-label": "Connection" });
    const size = el("small");
    const banner = el("div", { class: "banner" });
    const body = el("div", { class: "site" });
    function showLink() {
        pill.className = `pill link ${site.link}`;
        body.classList.toggle("stale", site.link !== "live");
        setText(pill, LINK_WORDS[site.link]);
        fill(banner, linkNotice(site, body.hasChildNodes()));
        if (site.link === "live" && !body.hasChildNodes()) fill(body, ...workplace(site, page));
    }
    site.linkChanged.listen(showLink, page.signal);
    site.mapChanged.listen(() => setText(size, describeMap(site.summary)));
    entitle(page, map, pill, size);
    fill(page.main, banner, body);
    showLink();
}
