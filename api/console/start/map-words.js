/** @import {Summary} from "../net/types.js" */
import { counted, figure } from "../ui/format.js";

/** @param {Summary} summary */
export function describeMap({ kind, width = 0, height = 0, resolution, nodes = 0, edges = 0, floors, levels }) {
    const floorCount = floors ?? levels?.length ?? 1;
    const parts =
        kind === "graph"
            ? ["Lanes", counted(nodes, "node"), counted(edges, "edge")]
            : ["Grid", `${figure(width)} × ${figure(height)} cells`];
    if (resolution) parts.push(`${figure(width * resolution)} × ${figure(height * resolution)} m`);
    if (floorCount > 1) parts.push(counted(floorCount, "floor"));
    return parts.join(" · ");
}
