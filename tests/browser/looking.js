import assert from "node:assert/strict";
import { HALL, openHall } from "./maps.js";
import { scenario } from "./suite.js";
import { eventually } from "./visitor.js";

scenario("a name that is HTML stays text", async (visitor) => {
    const { page, daemon } = visitor;
    const name = `<img src=x onerror="document.title='run'"><b>`;
    const nodes = [
        { id: "a", x: 0, y: 0, level: name },
        { id: name, x: 8, y: 4, level: name },
        { id: "up", x: 8, y: 4, level: "top" },
    ];
    await daemon.call("PUT", "/lanes", {
        nodes,
        edges: [{ from: "a", to: name }],
        stations: [{ station: name, places: [name] }],
    });
    await daemon.call("PUT", "/lanes/sessions/tug", { start: "a", goal: name, vehicle: { type: name } });
    await visitor.open("#/maps/lanes");
    await visitor.press("tug");
    await page.getByRole("region", { name: "Chosen vehicle" }).getByText(name, { exact: true }).first().waitFor();
    await visitor.tab("Places");
    await visitor.button(name).waitFor();
    await visitor.press("Edit", "Block");
    await visitor.stroke([8, 4]);
    await visitor.sees(`Blocked ${name}`);
    assert.ok((await visitor.readout.innerText()).includes(`node ${name}`));
    assert.equal(await page.locator("main img").count(), 0);
    assert.equal(await page.title(), "lanes · fleetpathd");
});

scenario("the fleet is followed as it moves, with those in trouble first", async (visitor) => {
    const { daemon } = visitor;
    await openHall(visitor);
    await visitor.press("tug");
    await daemon.call("PUT", "/hall/sessions/van", { start: [0, 4], goal: [5, 2] });
    await daemon.call("POST", "/hall/sessions/tug/position", { position: [6, 0] });
    await visitor.seesFleet("van No path Its goal is blocked", "tug En route 4 m");
    await visitor.seesInk(
        "chosen",
        [
            [3.5, 0.5],
            [8.5, 0.5],
        ],
        [false, true],
    );
    // A batch reaches the page between two frames, so the first position is never drawn.
    await daemon.call("POST", "/hall/positions", {
        reports: [
            { session: "tug", position: [1, 0], goal: [9, 0] },
            { session: "tug", position: [5, 0] },
        ],
    });
    await visitor.seesInk(
        "chosen",
        [
            [2.5, 0.5],
            [7.5, 0.5],
            [10.5, 0.5],
        ],
        [false, true, false],
    );
    await visitor.seesInk("alert", [[0.5, 4.5]], [true]);
    await visitor.page.getByLabel("Find a vehicle").fill("TU");
    await visitor.seesFleet("tug En route 4 m");
});

scenario("a replan is shown beside A*, and planners beside each other", async (visitor) => {
    const { page, daemon } = visitor;
    await openHall(visitor);
    await visitor.press("tug");
    await visitor.tab("Search");
    await visitor.sees("Its next replan will show here");
    const delta = await daemon.call("POST", "/hall/deltas?stats=true", { changes: [{ cell: [5, 0], blocked: true }] });
    const fresh = await daemon.call("POST", "/hall/plan", { start: [0, 0], goal: [10, 0], algorithm: "astar" });
    const counts = async () => (await visitor.rows("Searches")).map((row) => row.replace(/ \S+ .s$/, ""));
    await eventually(counts, [`Last replan ${delta.routes[0].stats.expanded}`, `Fresh A* ${fresh.stats.expanded}`]);
    assert.equal(await page.getByRole("application").count(), 2);
    await visitor.press("Compare planners");
    await eventually(() => page.locator("figcaption strong").allInnerTexts(), ["A*", "Dijkstra", "RRT", "RRT*"]);
    assert.match((await visitor.rows("Searches"))[1], / 18\.0$/);
    await visitor.tab("Vehicles");
    await eventually(() => page.getByRole("application").count(), 1);
});

scenario(
    "floors are chosen and pinched on a dark tablet",
    async (visitor) => {
        const { page, daemon } = visitor;
        const open = { rows: HALL.rows.map((row) => row.replaceAll("#", ".")) };
        await daemon.call("PUT", "/tower", {
            resolution: 1,
            floors: [open, HALL],
            lifts: [
                {
                    places: [
                        [0, 0, 0],
                        [0, 0, 1],
                    ],
                    cost: 1,
                },
            ],
        });
        await visitor.open("#/maps/tower");
        await visitor.seesInk("floor", [[5.5, 2.5]], [true]);
        await page.getByLabel("Floor").selectOption("Floor 1");
        await visitor.seesInk("wall", [[5.5, 2.5]], [true]);
        assert.deepEqual(
            await page.evaluate(() => [document.documentElement.dataset.theme, document.documentElement.scrollWidth]),
            ["dark", 820],
        );
        await visitor.press("Edit", "Block");
        const [left, right] = await visitor.pixelsOf([3.5, 2.5], [7.5, 2.5]);
        const session = await page.context().newCDPSession(page);
        const closer = { ...right, x: (left.x + right.x) / 2 };
        await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [left, right] });
        await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [left, closer] });
        await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
        const [first, second] = await visitor.pixelsOf([3.5, 2.5], [7.5, 2.5]);
        assert.ok(
            Math.abs(first.x - left.x) < 3 && Math.abs(second.x - closer.x) < 3,
            "the map stays under the fingers",
        );
        assert.deepEqual(visitor.writes, []);
    },
    { viewport: { width: 820, height: 1180 }, hasTouch: true, colorScheme: "dark" },
);

scenario("a route follows the curve of its lane", async (visitor) => {
    const controlPoints = [
        { x: 10, y: 0 },
        { x: 10, y: 10, weight: Math.SQRT1_2 },
        { x: 0, y: 10 },
    ];
    const quarterCircle = { degree: 2, knotVector: [0, 0, 0, 1, 1, 1], controlPoints };
    const nodes = [
        { id: "a", x: 10, y: 0 },
        { id: "b", x: 0, y: 10 },
    ];
    await visitor.daemon.call("PUT", "/bend", { nodes, edges: [{ from: "a", to: "b", trajectory: quarterCircle }] });
    await visitor.daemon.call("PUT", "/bend/sessions/tug", { start: "a", goal: "b" });
    await visitor.open("#/maps/bend");
    await visitor.press("tug");
    await visitor.seesInk(
        "chosen",
        [
            [7.07, 7.07],
            [7.5, 7.5],
            [5, 5],
        ],
        [true, false, false],
    );
});
