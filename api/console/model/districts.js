/** Groups a graph's nodes and edges by where they lie, so that a view or a pointer meets only a few of them. */
/** @import {Box} from "./geometry.js" */
/** @import {Edge, GraphNode} from "./graph.js" */
import { boxAround } from "./geometry.js";

const NODES_PER_DISTRICT = 200;

/** @typedef {{floor: number, box: Box, nodes: GraphNode[], edges: Edge[]}} District */

/** An edge is in the district of its first node. @param {GraphNode[]} nodes @param {Box} bounds @returns {District[]} */
export function districtsOf(nodes, bounds) {
    const side = Math.max(bounds.x1 - bounds.x0, bounds.y1 - bounds.y0) / Math.sqrt(nodes.length / NODES_PER_DISTRICT);
    /** @type {Map<string, GraphNode[]>} */
    const groups = new Map();
    for (const node of nodes) {
        const key = `${node.floor} ${Math.floor((node.x - bounds.x0) / side)} ${Math.floor((node.y - bounds.y0) / side)}`;
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key)?.push(node);
    }
    return [...groups.values()].map((members) => {
        const edges = members.flatMap((node) => node.edges);
        const box = boxAround([...members, ...edges.flatMap((edge) => edge.spots)]);
        return { floor: members[0].floor, box, nodes: members, edges };
    });
}
