/** @import {Call} from "../net/client.js" */
import { Problem, send } from "../net/client.js";
import { ask } from "../ui/dialog.js";
import { el, fill } from "../ui/dom.js";
import { checkbox, curlBox } from "../ui/widgets.js";

/** @typedef {{title: string, consequence: string, verb: string, path: string}} Deletion */

/** Under traffic control the daemon refuses while steps are released. Only then is forcing offered.
 * @param {Deletion} deletion @param {(call: Call) => Promise<unknown>} [perform] */
export function deleteAfterAsking({ title, consequence, verb, path }, perform = send) {
    const call = { method: "DELETE", path };
    const command = el("div", {}, curlBox(call));
    const forcing = el("div");
    /** @param {{target: HTMLInputElement}} event */
    function change({ target }) {
        call.path = target.checked ? `${path}?force=true` : path;
        fill(command, curlBox(call));
    }
    async function submit() {
        try {
            await perform({ ...call });
        } catch (error) {
            if (error instanceof Problem && error.status === 409 && !forcing.firstChild) {
                fill(forcing, checkbox("Nothing is driving there any more: force it", { change }));
            }
            throw error;
        }
    }
    return ask({ title, body: [el("p", {}, consequence), forcing, command], verb, destroys: true, submit });
}
