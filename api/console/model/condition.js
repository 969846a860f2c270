/** How a vehicle is doing, in an operator's words. */
/** @import {Route} from "../net/types.js" */
import { listed } from "../ui/format.js";

/** The most urgent first. Each has an icon of that name. */
export const MOODS = /** @type {const} */ (["alert", "waiting", "driving", "idle"]);

/** @typedef {typeof MOODS[number]} Mood */
/** @typedef {{mood: Mood, label: string, why: string}} Condition */

/** The label of each, and why it is so if it has no reason. @type {Record<string, string[]>} */
const TROUBLES = {
    stop: ["Must stop", "Its released way is no longer clear"],
    stuck: ["Stuck", "It cannot get on"],
    no_path: ["No path", ""],
    off_route: ["Off route", "It is far from every lane"],
    unplanned: ["Not planned", ""],
};

/** @type {Record<string, string>} */
const REASONS = {
    start_blocked: "It stands on a blocked place",
    goal_blocked: "Its goal is blocked",
    unreachable: "Every way to its goal is closed",
    out_of_memory: "The daemon ran out of memory",
    parked_vehicle: "A parked vehicle is in its way",
    held_vehicle: "A held vehicle is in its way",
    silent_vehicle: "A silent vehicle is in its way",
    no_room: "There is no room to pass",
};

/** @param {Route} route */
function waitingWords({ waiting_for: others = [], waiting_at: gate }) {
    return gate ? `Waits at ${gate}` : `Waits for ${listed(others)}`;
}

/** @param {Route} route @returns {Mood} */
export function moodOf({ status, silent, hold, waiting_for: others, waiting_at: gate }) {
    if (status in TROUBLES || silent) return "alert";
    if (hold || gate || (status === "ok" && others?.length)) return "waiting";
    return status === "ok" ? "driving" : "idle";
}

/** @param {Route} route @returns {Condition} */
export function conditionOf(route) {
    const { status, reason, waiting_for: others = [] } = route;
    const mood = moodOf(route);
    if (status in TROUBLES) {
        const [label, usual] = TROUBLES[status];
        const why = reason ? (REASONS[reason] ?? reason.replaceAll("_", " ")) : usual;
        return { mood, label, why: others.length ? `${why}: ${listed(others)}` : why };
    }
    if (route.silent) return { mood, label: "Silent", why: "It has stopped reporting" };
    if (route.hold) return { mood, label: "Held", why: "" };
    if (mood === "waiting") return { mood, label: waitingWords(route), why: "" };
    return { mood, label: { ok: "En route", arrived: "Arrived" }[status] ?? "Parked", why: "" };
}
