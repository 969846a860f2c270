/** @import {Rules} from "../net/types.js" */
import { figure, listed } from "../ui/format.js";

/** @param {Rules} zone @param {string} unit */
export function ruleWords(zone, unit) {
    const words = [
        zone.blocked && "closed",
        zone.gate && (zone.open_for?.length ? `gate, open for ${listed(zone.open_for)}` : "gate, shut"),
        zone.one_way && "one way",
        zone.max_speed && `up to ${figure(zone.max_speed)} ${unit}/s`,
        zone.cost && `cost ${figure(zone.cost)}`,
        zone.types && `for ${listed(zone.types)}`,
        zone.loaded !== undefined && (zone.loaded ? "when loaded" : "when empty"),
        zone.ttl_s && "ends by itself",
    ];
    return words.filter(Boolean).join(", ");
}
