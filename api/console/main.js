/** The frame round every page, and which page the address names. */
import { get, hasToken, Problem, setToken, tokenRefused } from "./net/client.js";
import { RETRY_MS } from "./net/events.js";
import { referencePage } from "./reference/reference-page.js";
import { sitePage } from "./site/site-page.js";
import { signInPage } from "./start/sign-in-page.js";
import { startPage } from "./start/start-page.js";
import { takeDrops } from "./start/upload-dialog.js";
import { button, el, fill, messageOf } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { switchTheme } from "./ui/theme.js";
import { iconButton, notice } from "./ui/widgets.js";

const heading = el("div", { class: "heading" });
const account = el("div", { class: "account" });
const main = el("main");
let leaving = new AbortController();

function signOut() {
    setToken("");
    showPage();
}

/** Ends the page that is shown. */
function leave() {
    leaving.abort();
    leaving = new AbortController();
    document.title = "fleetpathd";
    fill(heading);
    return leaving.signal;
}

async function showPage() {
    const signal = leave();
    const [, section, name = ""] = location.hash.split("/");
    try {
        if (section === "api") return await referencePage({ main, heading, signal });
        /** @type {{may_write: boolean}} */
        const { may_write: mayWrite } = await get("v1", signal);
        const page = { main, heading, signal, mayWrite };
        fill(
            account,
            !mayWrite && el("span", { class: "pill" }, icon("eye"), "Read-only"),
            hasToken() && button({ class: "plain", click: signOut }, "Sign out"),
        );
        takeDrops(page);
        if (section === "maps" && name) sitePage(page, decodeURIComponent(name));
        else startPage(page);
    } catch (error) {
        if (signal.aborted) return;
        fill(main, el("div", { class: "page" }, notice("bad", messageOf(error))));
        if (error instanceof Problem) setTimeout(() => signal.aborted || showPage(), RETRY_MS);
    }
}

tokenRefused.listen(() => {
    leave();
    fill(account);
    fill(main, signInPage(showPage));
    main.querySelector("input")?.focus();
});

const brand = el("a", { class: "brand", href: "#/" }, el("img", { src: "console/icon.svg", alt: "" }), "fleetpathd");
const links = el("nav", {}, el("a", { href: "#/" }, "Maps"), el("a", { href: "#/api" }, "API"));
const theme = iconButton("theme", "Switch between light and dark", switchTheme);
fill(document.body, el("header", { class: "top" }, brand, heading, links, account, theme), main);
addEventListener("hashchange", showPage);
showPage();
