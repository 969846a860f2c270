/** A line that a vehicle follows. Reports of its position do not repeat the line, so it is shortened here. */
/** @import {Spot} from "./geometry.js" */
import { boxAround, distanceToLeg } from "./geometry.js";

/** In the scene's units. */
const EXACTLY = 1e-3;

export class Way {
    /** The first spot that is still ahead. */
    next = 1;

    /** @param {Spot[]} spots */
    constructor(spots) {
        this.spots = spots;
        this.box = boxAround(spots);
    }

    /** Goes on to the nearest leg ahead. @param {Spot} spot */
    advanceTo(spot) {
        let least = Infinity;
        for (let end = this.next; end < this.spots.length && least > EXACTLY; end++) {
            const to = this.spots[end];
            const away = to.floor === spot.floor ? distanceToLeg(spot, this.spots[end - 1], to) : Infinity;
            if (away < least) [least, this.next] = [away, end];
        }
    }
}
