/** A small warehouse to try things on: 48 by 28 metres, in cells of half a metre. */
import { mapPath, send } from "../net/client.js";

const MAP = "example";
const WIDTH = 96;
const HEIGHT = 56;

/** @param {number} x @param {number} y */
function isWall(x, y) {
    const isOuter = x === 0 || y === 0 || x === WIDTH - 1 || y === HEIGHT - 1;
    const isRack = x >= 20 && x < 88 && (x - 20) % 24 < 19 && y >= 6 && y < 50 && (y - 6) % 8 < 3;
    const isPackingTable = x >= 8 && x < 12 && y >= 36 && y < 50 && (y - 36) % 6 < 2;
    return isOuter || isRack || isPackingTable;
}

const STATIONS = {
    "dock-1": [3, 7],
    "dock-2": [3, 15],
    "dock-3": [3, 23],
    packing: [5, 43],
    charger: [91, 52],
    "pick-a": [78, 11],
    "pick-b": [54, 27],
    "pick-c": [78, 35],
    "pick-d": [30, 43],
};

const ZONES = [
    { zone: "walkway", rect: [1, 32, 16, 54], max_speed: 0.5 },
    { zone: "aisle-2", rect: [44, 17, 62, 21], one_way: [1, 0] },
    { zone: "repairs", rect: [68, 41, 86, 45], blocked: true },
];

const TRIPS = [
    [[8, 7], "pick-a"],
    [[10, 18], "pick-c"],
    [[82, 27], "dock-3"],
    [[65, 3], "packing"],
    [[28, 52], "pick-b"],
    [[91, 52], null],
];

/** @returns {Promise<string>} the map's id */
export async function createExample() {
    const rows = Array.from({ length: HEIGHT }, (_, y) =>
        Array.from({ length: WIDTH }, (_, x) => (isWall(x, y) ? "#" : ".")).join(""),
    );
    const stations = Object.entries(STATIONS).map(([station, place]) => ({ station, places: [place] }));
    const changes = [{ rect: [52, 9, 54, 13], blocked: true }];
    await send({ method: "PUT", path: mapPath(MAP), json: { rows, resolution: 0.5, stations, zones: ZONES, changes } });
    for (const [index, [start, goal]] of TRIPS.entries()) {
        const json = { start, goal, vehicle: { radius: 0.5, speed: 1.5 } };
        await send({ method: "PUT", path: mapPath(MAP, "sessions", `agv-${index + 1}`), json });
    }
    return MAP;
}
