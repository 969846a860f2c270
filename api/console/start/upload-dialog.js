/** @import {Call} from "../net/client.js" */
/** @import {Summary} from "../net/types.js" */
/** @import {Page} from "../ui/page.js" */
import { get, mapPath } from "../net/client.js";
import { upload } from "../net/upload.js";
import { ask } from "../ui/dialog.js";
import { button, el, fill, messageOf, setText } from "../ui/dom.js";
import { fileSize } from "../ui/format.js";
import { siteLink } from "../ui/page.js";
import { curlBox, field, idInput, notice } from "../ui/widgets.js";
import { partsOf, stemOf } from "./map-files.js";
import { describeMap } from "./map-words.js";

/** While the dialog is open, it takes further files. @type {((files: File[]) => void) | null} */
let addToOpenDialog = null;

/** @param {string} label @param {(files: File[]) => void} chosen */
export function filePicker(label, chosen) {
    const input = el("input", { type: "file", multiple: true, hidden: true });
    input.addEventListener("change", () => {
        chosen([...(input.files ?? [])]);
        input.value = "";
    });
    return el("div", {}, input, button({ click: () => input.click() }, label));
}

/** @param {string} map */
async function checkReplacing(map) {
    /** @type {{maps: Summary[]}} */
    const { maps } = await get(mapPath());
    if (!maps.some((summary) => summary.map === map)) return;
    const body = [
        el("p", {}, "Its layout is swapped for this one. Its vehicles stay, and their routes may change at once."),
    ];
    if (!(await ask({ title: `Replace the map ${map}?`, body, verb: "Replace", destroys: true }))) {
        throw new Error(`There is a map named ${map} already. Choose another name.`);
    }
}

/** @param {Summary} summary @param {Call} call */
async function showOutcome(summary, call) {
    const warnings = summary.warnings.map((warning) => notice("warn", warning));
    const body = [el("p", {}, describeMap(summary)), ...warnings, curlBox(call)];
    if (await ask({ title: `Uploaded ${summary.map}`, body, verb: "Open map", dismiss: "Close" })) {
        location.hash = siteLink(summary.map);
    }
}

/** @param {File[]} first */
export async function offerUpload(first) {
    if (addToOpenDialog) return addToOpenDialog(first);
    /** @type {Map<string, File>} */
    const files = new Map();
    const [shortest] = first.map((file) => stemOf(file.name)).sort((a, b) => a.length - b.length);
    const name = idInput(shortest.replace(/[^\w:-]+/g, "-").slice(0, 64) || "site");
    const list = el("ul", { class: "files" });
    const missing = el("div");
    const progress = el("progress", { "aria-label": "Upload" });
    const stage = el("small");
    const transfer = el("div", { class: "field", hidden: true }, progress, stage);

    addToOpenDialog = (added) => {
        for (const file of added) files.set(file.name, file);
        fill(list, ...[...files.values()].map((file) => el("li", {}, file.name, el("small", {}, fileSize(file.size)))));
        partsOf([...files.values()]).then(
            () => fill(missing),
            (error) => fill(missing, notice("warn", messageOf(error)), filePicker("Add files", offerUpload)),
        );
    };

    /** @param {number} share */
    function showProgress(share) {
        transfer.hidden = false;
        progress.value = share;
        setText(stage, share < 1 ? `Sent ${Math.floor(share * 100)}%` : "Sent. The daemon is reading it…");
    }

    /** @param {AbortSignal} closed */
    async function submit(closed) {
        const call = { method: "PUT", path: mapPath(name.value), files: await partsOf([...files.values()]) };
        await checkReplacing(name.value);
        showProgress(0);
        try {
            const summary = await upload(call, showProgress, closed);
            closed.addEventListener("abort", () => setTimeout(showOutcome, 0, summary, call));
        } catch (error) {
            throw new Error(`The map was not uploaded. ${messageOf(error)}`);
        } finally {
            transfer.hidden = true;
        }
    }

    addToOpenDialog(first);
    await ask({ title: "Upload a map", body: [list, missing, field("Name", name), transfer], verb: "Upload", submit });
    addToOpenDialog = null;
}

/** Takes files that are dropped anywhere. A browser would otherwise leave the page to show them. @param {Page} page */
export function takeDrops({ signal, mayWrite }) {
    /** @param {DragEvent} event */
    function handle(event) {
        const { type, dataTransfer } = event;
        if (!dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        dataTransfer.dropEffect = mayWrite ? "copy" : "none";
        document.body.classList.toggle("dropping", mayWrite && type === "dragover");
        if (mayWrite && type === "drop" && dataTransfer.files.length) offerUpload([...dataTransfer.files]);
    }
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
        addEventListener(type, handle, { signal });
}
