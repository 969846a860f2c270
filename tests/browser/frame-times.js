/**
 * A benchmark: the script time of the console's frames, while the mouse pans and zooms and a fleet drives.
 *
 *     node tests/browser/frame-times.js [MOVING_AI_MAP]
 *
 * It is read from Chromium's trace, and counts all script from one painting to the next: that of the painting itself, of
 * the event stream, of tiles that arrive, of the table and of the mouse.
 */
/** @import {Page} from "playwright-core" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./browser.js";
import { Daemon } from "./daemon.js";

const SECONDS = 15;
const REPORT_EVERY_MS = 500;
const SCRIPT_EVENTS = new Set(["FunctionCall", "RunMicrotasks", "FireAnimationFrame", "TimerFire", "EventDispatch"]);

/** @typedef {{name: string, ts: number, dur: number, tts: number, tdur: number, pid: number, tid: number}} TraceEvent */
/** @typedef {{name: string, rows: () => string[], vehicles: number, trip: number, traffic?: boolean}} Workload */

/** Racks with aisles between them, and a free rim. @param {number} width @param {number} height @param {number} depth of a rack and of an aisle */
function rackRows(width, height, depth) {
    const racks =
        `${".".repeat(depth)}${"#".repeat(5 * depth)}`.repeat(width).slice(0, width - depth) + ".".repeat(depth);
    return Array.from({ length: height }, (_, y) =>
        Math.floor(y / depth) % 2 && y < height - depth ? racks : ".".repeat(width),
    );
}

/** @param {string} path */
const movingAiRows = (path) =>
    readFileSync(path, "utf8")
        .trim()
        .split(/\r?\n/)
        .slice(4)
        .map((row) => row.replace(/[^.]/g, "#"));

let seed = 1;

/** @param {number} limit */
function below(limit) {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % limit;
}

/** @param {string[]} rows @param {number[]} near @param {number} reach @returns {number[]} */
function freeCell(rows, near, reach) {
    for (;;) {
        const [x, y] = near.map((at) => at - reach + below(2 * reach));
        if (rows[y]?.[x] === ".") return [x, y];
    }
}

/** Gives a function that moves every vehicle one cell on. @param {Daemon} daemon @param {Workload} workload */
async function dispatch(daemon, { rows: makeRows, vehicles, trip, traffic }) {
    const rows = makeRows();
    await daemon.call("PUT", "/site", { rows });
    if (traffic) await daemon.call("PUT", "/site/traffic", { enabled: true });
    /** The cells that each may drive, from where it is. @type {Map<string, number[][]>} */
    const ahead = new Map();
    /** @param {{session: string, path?: number[][], released?: number[][]}} route */
    function take({ session, path, released = path }) {
        if (released?.length) ahead.set(session, released);
    }
    const starts = new Set();
    while (starts.size < vehicles) {
        const start = freeCell(rows, [0, 0], rows[0].length);
        if (starts.has(`${start}`)) continue;
        const session = `agv-${starts.add(`${start}`).size}`;
        take(
            await daemon.call("PUT", `/site/sessions/${session}?path=cells`, {
                start,
                goal: freeCell(rows, start, trip),
            }),
        );
    }
    let seq = 0;
    return async () => {
        seq++;
        for (const cells of ahead.values()) if (cells.length > 1) cells.shift();
        const reports = [...ahead].map(([session, [position]]) => ({ session, position, seq }));
        const { routes, errors } = await daemon.call("POST", "/site/positions?path=none", { reports });
        assert.deepEqual(errors, []);
        routes.forEach(take);
    };
}

/** In and out again, dragging in circles all the while. @param {Page} page @param {number} doublings */
async function panAndZoom({ mouse }, doublings) {
    const began = performance.now();
    await mouse.move(500, 400);
    await mouse.down();
    for (let share = 0, zoomed = 0; share < 1; share = (performance.now() - began) / 1000 / SECONDS) {
        const zoom = (doublings * (1 - Math.cos(4 * Math.PI * share))) / 2;
        await mouse.move(500 + 300 * Math.sin(share * 40), 400 + 200 * Math.sin(share * 28));
        await mouse.wheel(0, (zoomed - zoom) * 350);
        zoomed = zoom;
    }
    await mouse.up();
}

/** When an event began, and how long it took. A thread's own clock stands while other processes have its core.
 * @type {Record<string, (event: TraceEvent) => number[]>} */
const CLOCKS = { "wall time": ({ ts, dur }) => [ts, dur], "CPU time": ({ tts, tdur }) => [tts, tdur] };

/** In milliseconds, sorted. @param {TraceEvent[]} events @param {typeof CLOCKS[string]} clock */
function frameTimes(events, clock) {
    const page = events.find(({ name }) => name === "FireAnimationFrame");
    const scripts = events.filter(
        ({ name, pid, tid, dur }) => SCRIPT_EVENTS.has(name) && pid === page?.pid && tid === page.tid && dur,
    );
    const frames = [0];
    let countedUntil = 0;
    for (const event of scripts.sort((a, b) => a.ts - b.ts)) {
        const [ts = 0, dur = 0] = clock(event);
        frames[frames.length - 1] += Math.max(0, ts + dur - Math.max(ts, countedUntil)) / 1000;
        countedUntil = Math.max(countedUntil, ts + dur);
        if (event.name === "FireAnimationFrame") frames.push(0);
    }
    return frames.sort((a, b) => a - b);
}

/** @param {Workload} workload @param {number} doublings */
async function measure(workload, doublings) {
    const daemon = new Daemon();
    const browser = await launch();
    try {
        await daemon.start();
        const step = await dispatch(daemon, workload);
        const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
        await page.goto(`${daemon.url}#/maps/site`);
        await page.getByRole("application").waitFor();
        await browser.startTracing(page, { categories: ["devtools.timeline", "v8.execute"] });
        let isOver = false;
        const looking = panAndZoom(page, doublings).finally(() => {
            isOver = true;
        });
        while (!isOver) await Promise.all([step(), sleep(REPORT_EVERY_MS)]);
        await looking;
        const { traceEvents } = JSON.parse(`${await browser.stopTracing()}`);
        console.log(workload.name);
        for (const [name, clock] of Object.entries(CLOCKS)) {
            const times = frameTimes(traceEvents, clock);
            const [median, p95, p99] = [0.5, 0.95, 0.99].map((share) =>
                times[Math.floor(share * times.length)].toFixed(1),
            );
            console.log(`  ${name}: median ${median} ms, p95 ${p95} ms, p99 ${p99} ms, of ${times.length} frames`);
        }
    } finally {
        await browser.close();
        await daemon.remove();
    }
}

const [file] = process.argv.slice(2);
const warehouse = () => (file ? movingAiRows(file) : rackRows(340, 164, 2));
await measure({ name: "1,000 vehicles in a warehouse", rows: warehouse, vehicles: 1000, trip: 340 }, 3);
await measure({ name: "The same under traffic control", rows: warehouse, vehicles: 1000, trip: 340, traffic: true }, 3);
await measure(
    {
        name: "1,000 vehicles on 10,000 x 10,000 cells",
        rows: () => rackRows(10_000, 10_000, 25),
        vehicles: 1000,
        trip: 300,
    },
    7,
);
