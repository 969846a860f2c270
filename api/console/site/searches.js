/** Asks the daemon where searches went: a vehicle's last replan beside a fresh A*, or several planners on its trip. */
/** @import {Site} from "../model/site.js" */
/** @import {Call} from "../net/client.js" */
/** @import {Effort, Plan, Search, Trace, Trip} from "../net/types.js" */
import { Problem, send } from "../net/client.js";

/** Enough samples to find a way, and few enough to see the tree. */
const SAMPLING = { max_samples: 5000, budget_ms: 2000 };
const EXACT = { budget_ms: 10_000 };

export const PLANNERS = [
    { name: "A*", keys: { algorithm: "astar", ...EXACT } },
    { name: "Dijkstra", keys: { algorithm: "dijkstra", ...EXACT } },
    { name: "D* Lite", keys: { algorithm: "dstar_lite", ...EXACT } },
    { name: "LPA*", keys: { algorithm: "lpa_star", ...EXACT } },
    { name: "Weighted A*", keys: { algorithm: "astar", weight: 2, ...EXACT } },
    { name: "RRT", keys: { algorithm: "rrt", ...SAMPLING } },
    { name: "RRT*", keys: { algorithm: "rrt_star", ...SAMPLING } },
    { name: "RRT, then A*", keys: { algorithm: "rrt_then_astar", ...SAMPLING } },
    { name: "A*, then RRT*", keys: { algorithm: "astar_then_rrt_star", ...SAMPLING } },
];

/** @typedef {typeof PLANNERS[number]} Planner */

/**
 * One search, or why there is none.
 * @typedef {object} Finding
 * @property {string} name
 * @property {Call} call
 * @property {Effort} [effort]
 * @property {Trace} [trace]
 * @property {Trace} [held]
 * @property {Plan} [plan]
 * @property {string} [remark]
 */

/** @param {Planner} planner */
export const samples = ({ keys }) => "max_samples" in keys;

/** @param {Site} site @param {Trip} trip @param {Planner} planner @returns {Promise<Finding>} */
async function planWith(site, trip, planner) {
    const { name, keys } = planner;
    // Planners that sample drive at any angle, and refuse the keys of a vehicle that steps.
    const vehicle = samples(planner) ? { ...trip.vehicle, moves: undefined, turn_cost: undefined } : trip.vehicle;
    const query = site.ground.query ? `${site.ground.query}&` : "?";
    const call = {
        method: "POST",
        path: `${site.path("plan")}${query}trace=true`,
        json: { ...trip, vehicle, ...keys },
    };
    try {
        /** @type {Plan} */
        const plan = await send(call);
        return { name, call, plan, effort: plan.stats, trace: plan.trace };
    } catch (error) {
        if (error instanceof Problem && error.status === 422) return { name, call, remark: error.message };
        throw error;
    }
}

/** This also has the vehicle's next replans recorded. @param {Site} site @param {string} id */
export async function watch(site, id) {
    const call = { method: "GET", path: site.path("sessions", id, "search") };
    /** @type {Search} */
    const search = await send(call);
    return { ...search, call };
}

/** @typedef {Awaited<ReturnType<typeof watch>>} Watched */

/** @param {Site} site @param {Watched} watched @returns {Promise<Finding[]>} none without a goal */
export async function replanBesideAStar(site, { trip, held, replan, call }) {
    if (!replan && !trip.goal) return [];
    const own = replan ? { effort: replan, trace: replan.trace } : { remark: "None since you chose this vehicle" };
    const fresh = await planWith(site, replan?.trip ?? trip, { ...PLANNERS[0], name: "Fresh A*" });
    if (replan && fresh.plan && fresh.plan.map_version !== replan.map_version)
        fresh.remark = "the map has changed since";
    return held ? [{ name: "Last replan", call, held, ...own }, fresh] : [fresh];
}

/** One after another, so that none slows the next. @param {Site} site @param {Watched} watched @param {Planner[]} planners */
export async function comparePlanners(site, { trip }, planners) {
    const findings = [];
    for (const planner of trip.goal ? planners : []) findings.push(await planWith(site, trip, planner));
    return findings;
}
