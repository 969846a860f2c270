/** Everything that the console changes on a site. */
/** @import {Site} from "../model/site.js" */
/** @import {Vehicle} from "../model/vehicle.js" */
/** @import {Call} from "../net/client.js" */
/** @import {Place, Route, VehicleKeys, Where} from "../net/types.js" */
/** @import {Journal} from "./journal.js" */
import { conditionOf } from "../model/condition.js";
import { placeWords } from "../model/ground.js";
import { send } from "../net/client.js";
import { ask } from "../ui/dialog.js";
import { el, messageOf } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { curlBox } from "../ui/widgets.js";
import { deleteAfterAsking } from "./deleting.js";
import { vehicleForm, zoneForm } from "./forms.js";

/** @typedef {Route | {changed: number, routes: Route[]} | null} Reply */

/** @param {Where} where */
function whereWords({ lane, node, cell }) {
    if (lane) return `the lane between ${lane[0]} and ${lane[1]}`;
    return node ?? (cell ? `cell ${placeWords(cell)}` : "an area");
}

/** @param {Reply} reply */
function outcomeOf(reply) {
    if (!reply) return "";
    if ("routes" in reply)
        return reply.changed ? `${counted(reply.routes.length, "route")} changed` : "Nothing changed";
    const { label, why } = conditionOf(reply);
    return why ? `${label}. ${why}` : label;
}

export class Actions {
    /** @type {VehicleKeys | undefined} */
    #lastPlaced;
    #site;
    #journal;

    /** @param {Site} site @param {Journal} journal */
    constructor(site, journal) {
        this.#site = site;
        this.#journal = journal;
    }

    /** Its id, unless the user thought better of it. @param {Place} start */
    async placeVehicle(start) {
        const form = vehicleForm(this.#site, this.#lastPlaced);
        let id = "";
        const submit = () => {
            id = form.name();
            this.#lastPlaced = form.read();
            const json = { start, vehicle: this.#lastPlaced };
            return this.#perform(`Placed ${id}`, { method: "PUT", path: this.#site.path("sessions", id), json });
        };
        const body = [el("p", {}, `At ${placeWords(start)}`), ...form.fields];
        return (await ask({ title: "Place a vehicle", body, verb: "Place", submit })) ? id : undefined;
    }

    /** @param {Vehicle} vehicle @param {Place | {station: string}} goal */
    sendTo({ id }, goal) {
        const name = typeof goal === "object" && "station" in goal ? goal.station : placeWords(goal);
        return this.#post(`Sent ${id} to ${name}`, this.#site.path("sessions", id, "goal"), { goal });
    }

    /** @param {Vehicle} vehicle */
    park({ id }) {
        return this.#post(`Parked ${id}`, this.#site.path("sessions", id, "goal"), { goal: null });
    }

    /** @param {Vehicle} vehicle @param {boolean} hold */
    hold({ id }, hold) {
        return this.#post(hold ? `Held ${id}` : `Let ${id} go on`, this.#site.path("sessions", id, "hold"), { hold });
    }

    /** @param {Vehicle} vehicle */
    remove({ id }) {
        const consequence = "It gets no more routes, and nothing is planned round it, until it is placed again.";
        const deletion = { title: `Remove ${id}?`, consequence, verb: "Remove", path: this.#site.path("sessions", id) };
        return deleteAfterAsking(deletion, (call) => this.#perform(`Removed ${id}`, call));
    }

    /** @param {Where} where */
    block(where) {
        return this.#post(`Blocked ${whereWords(where)}`, this.#editPath("deltas"), {
            changes: [{ ...where, blocked: true }],
        });
    }

    /** @param {Where} where */
    clear(where) {
        const call = {
            method: "POST",
            path: this.#editPath("deltas"),
            json: { source: "*", changes: [{ ...where, blocked: false }] },
        };
        return ask({
            title: `Clear ${whereWords(where)}?`,
            body: [
                el(
                    "p",
                    {},
                    "Every block there is lifted, whoever set it, and vehicles may drive through. Walls and zones stay.",
                ),
                curlBox(call),
            ],
            verb: "Clear",
            destroys: true,
            submit: () => this.#perform(`Cleared ${whereWords(where)}`, call),
        });
    }

    /** @param {Where} where */
    drawZone(where) {
        const form = zoneForm(this.#site);
        const submit = () => {
            const call = {
                method: "PUT",
                path: this.#editPath("zones", form.name()),
                json: { ...where, ...form.read() },
            };
            return this.#perform(`Drew the zone ${form.name()}`, call);
        };
        return ask({ title: "Draw a zone", body: form.fields, verb: "Draw", submit });
    }

    /** @param {string} name */
    liftZone(name) {
        const consequence = "Its rules end at once, and vehicles may be routed through it.";
        const deletion = {
            title: `Lift the zone ${name}?`,
            consequence,
            verb: "Lift",
            path: this.#site.path("zones", name),
        };
        return deleteAfterAsking(deletion, (call) => this.#perform(`Lifted the zone ${name}`, call));
    }

    /** @param {string[]} parts */
    #editPath(...parts) {
        return this.#site.path(...parts) + this.#site.ground.query;
    }

    /** @param {string} deed @param {Call} call */
    async #perform(deed, call) {
        /** @type {Reply} */
        const reply = await send(call);
        if (reply) this.#site.takeRoutes("routes" in reply ? reply.routes : [reply]);
        this.#journal.add({ deed, call, outcome: outcomeOf(reply), failed: false });
    }

    /** For an action with no dialog to show its failure. @param {string} deed @param {string} path @param {unknown} json */
    #post(deed, path, json) {
        const call = { method: "POST", path, json };
        return this.#perform(deed, call).catch((error) =>
            this.#journal.add({ deed: "That did not work", call, outcome: messageOf(error), failed: true }),
        );
    }
}
