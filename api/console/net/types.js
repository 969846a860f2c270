/** The parts of the API that the console reads. The reference at /openapi.yaml says what they mean. */

/** @typedef {{x: number, y: number, yaw?: number, floor?: number, last_node?: string}} Pose */
/** @typedef {number[] | Pose | string} Place */

/**
 * @typedef {object} Where
 * @property {Place} [cell]
 * @property {Place[]} [cells]
 * @property {number[] | Place[]} [rect]
 * @property {Place[]} [polygon]
 * @property {string} [node]
 * @property {string[]} [lane]
 * @property {string[] | string} [edge]
 */

/**
 * @typedef {object} Rules
 * @property {boolean} [blocked]
 * @property {boolean} [wall]
 * @property {number} [cost]
 * @property {number} [max_speed]
 * @property {number[]} [one_way]
 * @property {boolean} [gate]
 * @property {string[]} [open_for]
 * @property {string[]} [types]
 * @property {boolean} [loaded]
 * @property {boolean} [allow_exit]
 * @property {number} [ttl_s]
 */

/** @typedef {Where & Rules} Change */
/** @typedef {Change & {zone: string}} Zone */
/** @typedef {{station: string, places: Place[]}} Station */
/** @typedef {{radius?: number, speed?: number, type?: string, loaded?: boolean, load_set?: string}} VehicleKeys */

/**
 * @typedef {object} Route
 * @property {string} session
 * @property {number} revision
 * @property {number} [seq]
 * @property {string} status
 * @property {string} [reason]
 * @property {Place} position
 * @property {Place | null} goal
 * @property {string} [station]
 * @property {number | null} cost
 * @property {number | null} length
 * @property {number | null} [eta_s]
 * @property {Place[]} path
 * @property {{edge?: string}[]} [segments]
 * @property {VehicleKeys} [vehicle]
 * @property {Place[]} [released]
 * @property {string[]} [waiting_for]
 * @property {string | null} [waiting_at]
 * @property {boolean} [silent]
 * @property {boolean} [hold]
 */

/**
 * @typedef {object} Summary
 * @property {string} map
 * @property {"grid" | "graph"} kind
 * @property {number} sessions
 * @property {string[]} warnings
 * @property {number} [width]
 * @property {number} [height]
 * @property {number} [floors]
 * @property {number} [resolution]
 * @property {number} [nodes]
 * @property {number} [edges]
 * @property {string[]} [levels]
 * @property {string[]} [types]
 * @property {string[]} [load_sets]
 */

/** @typedef {{width: number, height: number, resolution?: number, origin?: number[]}} Floor */
/** @typedef {Floor & {floors?: Floor[], ros?: boolean, lifts?: {places: Place[]}[]}} GridFrame */
/** @typedef {{degree?: number, knotVector: number[], controlPoints: {x: number, y: number, weight?: number}[]}} Nurbs */

/**
 * @typedef {object} GraphFrame
 * @property {{id: string, x: number, y: number, level?: string}[]} nodes
 * @property {{from: string, to: string, id?: string, trajectory?: Nurbs}[]} edges
 */

/** @typedef {{width: number, height: number, runs: number[], areas?: Change[]}} Samples */

/**
 * @typedef {object} MapEvent
 * @property {Change[] | null} changes
 * @property {Zone[]} [zones]
 * @property {string[]} [zones_removed]
 * @property {Station[]} [stations]
 * @property {string[]} [stations_removed]
 */

/** @typedef {{runs?: number[][], nodes?: string[], tree?: number[][], complete: boolean}} Trace */
/** @typedef {{expanded: number, time_us: number}} Effort */
/** @typedef {{start: Place, goal?: unknown, vehicle?: VehicleKeys}} Trip */
/** @typedef {Effort & {map_version: number, trip: Trip, trace: Trace}} Replan */
/** @typedef {{trip: Trip, held: Trace | null, replan: Replan | null}} Search */
/** @typedef {Route & {map_version: number, optimal: boolean, stats: Effort, trace: Trace}} Plan */

export {};
