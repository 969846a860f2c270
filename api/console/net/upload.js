/** Uploads use XMLHttpRequest, since fetch tells no progress. */
/** @import {Call} from "./client.js" */
/** @import {Summary} from "./types.js" */
import { credentials, Problem, refusal } from "./client.js";

/** @param {[string, File][]} files */
function bodyOf(files) {
    const form = new FormData();
    for (const [part, file] of files) form.append(part, file);
    return form.get("") ?? form;
}

/** @param {Call} call @param {(share: number) => void} onProgress @param {AbortSignal} signal @returns {Promise<Summary>} */
export function upload({ method, path, files = [] }, onProgress, signal) {
    return new Promise((resolve, reject) => {
        const transfer = new XMLHttpRequest();
        transfer.open(method, path);
        for (const [name, value] of Object.entries(credentials())) transfer.setRequestHeader(name, value);
        transfer.upload.onprogress = (event) => onProgress(event.loaded / event.total);
        transfer.onloadend = () => {
            const { status, responseText } = transfer;
            if (status === 200 || status === 201) resolve(JSON.parse(responseText));
            else reject(status ? refusal(status, responseText) : new Problem(0));
        };
        signal.addEventListener("abort", () => transfer.abort());
        transfer.send(bodyOf(files));
    });
}
