/** @import {Call} from "./client.js" */
import { hasToken } from "./client.js";

/** @param {string} word */
const quote = (word) => (/^[\w@=:/.,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** In a form, curl reads `;` and `,` in a bare file name as options. @param {[string, File]} part */
function fileOption([part, { name }]) {
    if (!part) return `--data-binary ${quote(`@${name}`)}`;
    return `-F ${quote(`${part}=@${/[;,"]/.test(name) ? JSON.stringify(name) : name}`)}`;
}

/** The same call for a shell. The token stays out of it. @param {Call} call */
export function curlCommand({ method, path, json, files = [] }) {
    const words = ["curl"];
    if (method !== "GET") words.push("-X", method);
    if (hasToken()) words.push('-H "Authorization: Bearer $FLEETPATH_TOKEN"');
    words.push(quote(new URL(path, document.baseURI).href), ...files.map(fileOption));
    if (json !== undefined) words.push("-d", quote(JSON.stringify(json)));
    return words.join(" ");
}
