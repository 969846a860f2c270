import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { TOKENS } from "./daemon.js";
import { AISLES, furnishHall, HALL, openHall } from "./maps.js";
import { scenario } from "./suite.js";
import { eventually } from "./visitor.js";

scenario("a vehicle is placed and sent, and its route follows blocks and zones", async (visitor) => {
    await visitor.daemon.call("PUT", "/hall", HALL);
    await visitor.open("#/maps/hall");
    await visitor.press("Edit", "Vehicle");
    await visitor.stroke([0.5, 0.5]);
    await visitor.page.getByLabel("Name", { exact: true }).fill("tug");
    await visitor.answer("Place");
    await visitor.seesFleet("tug Parked");
    await visitor.stroke([10.5, 0.5]);
    await visitor.seesFleet("tug En route 10 m");
    await visitor.seesInk("chosen", AISLES, [true, false]);

    await visitor.press("Block");
    await visitor.stroke([4.5, 0.5], [6.5, 1.5]);
    await visitor.sees("1 route changed");
    await visitor.seesFleet("tug En route 18 m");
    await visitor.seesInk("chosen", AISLES, [false, true]);
    await visitor.seesInk("block", AISLES, [true, false]);

    await visitor.press("Zone");
    await visitor.stroke([4.5, 3.5], [6.5, 4.5]);
    await visitor.page.getByLabel("Rule").selectOption("One way");
    await visitor.page.getByLabel("Direction").selectOption("← Left");
    await visitor.answer("Draw");
    await visitor.seesFleet("tug No path Every way to its goal is closed");
    await visitor.tab("Places");
    await visitor.press("Lift zone-1");
    await visitor.answer("Lift");
    await visitor.sees("Zones (0)");
    await visitor.tab("Vehicles");
    await visitor.seesFleet("tug En route 18 m");

    await visitor.press("Clear");
    await visitor.stroke([3.5, 0.5], [7.5, 2.5]);
    await visitor.answer("Clear");
    await visitor.seesFleet("tug En route 10 m");
    await visitor.seesInk("block", AISLES, [false, false]);
    await visitor.press("Remove");
    await visitor.answer("Remove");
    await visitor.sees("There are no vehicles");
});

scenario("stray clicks and keys change nothing", async (visitor) => {
    await openHall(visitor);
    await visitor.stroke([0.5, 0.5]);
    await visitor.page.getByRole("region", { name: "Chosen vehicle" }).getByText("[10, 0]").waitFor();
    await visitor.press("Edit", "Remove");
    await visitor.page.keyboard.press("Enter");
    await visitor.press("Block", "Done");
    await visitor.stroke([5.5, 0.5]);
    await visitor.page.keyboard.press("Enter");
    await visitor.press("Edit", "Vehicle");
    await visitor.stroke([5.5, 4.5]);
    await visitor.page.getByLabel("Name", { exact: true }).fill("tug");
    await visitor.answer("Place");
    await visitor.sees("The name tug is in use");
    assert.deepEqual(visitor.writes, []);
});

scenario(
    "an aisle is blocked by keyboard alone, and the copied command does the same",
    async (visitor) => {
        const { page, daemon } = visitor;
        /** @param {import("playwright-core").Locator} target @param {string[]} keys */
        async function tabTo(target, ...keys) {
            await eventually(async () => {
                await page.keyboard.press("Tab");
                return target.evaluate((element) => element === document.activeElement);
            }, true);
            for (const key of keys) await page.keyboard.press(key);
        }
        await furnishHall(visitor);
        await visitor.open("#/maps/hall");
        await visitor.signIn(TOKENS.write);
        await visitor.seesFleet("tug En route 10 m");
        await tabTo(visitor.button("Edit"), "Enter");
        await tabTo(visitor.button("Block"), "Enter");
        await tabTo(visitor.canvas, "Enter", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp", "Enter");
        await visitor.seesFleet("tug En route 18 m");
        await tabTo(visitor.button("Copy as curl"), "Enter");
        const command = await page.evaluate(() => navigator.clipboard.readText());
        assert.ok(!command.includes(TOKENS.write), command);
        await daemon.call("POST", "/hall/deltas", { changes: [{ rect: [0, 0, 10, 4], blocked: false }] });
        await visitor.seesFleet("tug En route 10 m");
        execSync(command, { env: { ...process.env, FLEETPATH_TOKEN: TOKENS.write, no_proxy: "*" }, stdio: "ignore" });
        await visitor.seesFleet("tug En route 18 m");
    },
    { guarded: true, permissions: ["clipboard-read"] },
);
