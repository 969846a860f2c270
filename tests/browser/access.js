import assert from "node:assert/strict";
import { TOKENS } from "./daemon.js";
import { AISLES, furnishHall, openHall } from "./maps.js";
import { scenario } from "./suite.js";

scenario("a lost daemon is said to be lost, and the page catches up with what it missed", async (visitor) => {
    const { page, daemon } = visitor;
    await openHall(visitor);
    await daemon.call("PUT", "/hall/sessions/van", { start: [0, 4] });
    await visitor.seesFleet("tug En route 10 m", "van Parked");
    await visitor.press("Edit");
    await daemon.kill();
    await visitor.sees("The connection to the daemon is lost");
    assert.ok(await visitor.button("Edit").isDisabled());

    await page.context().setOffline(true);
    await daemon.start();
    await daemon.call("DELETE", "/hall/sessions/van");
    await daemon.call("POST", "/hall/deltas", { changes: [{ cell: [5, 0], blocked: true }] });
    await page.context().setOffline(false);
    await visitor.seesFleet("tug En route 18 m");
    await visitor.seesInk("block", AISLES, [true, false]);
    assert.equal(await page.getByLabel("Connection").innerText(), "Live");
    assert.equal(await page.getByRole("alert").count(), 0);

    await daemon.call("DELETE", "/hall");
    await visitor.sees("There is no map named hall");
});

scenario(
    "a wrong token is refused, and the read-only token only shows",
    async (visitor) => {
        const { page } = visitor;
        await furnishHall(visitor);
        await visitor.open();
        await visitor.signIn("guess");
        await visitor.sees("did not accept that token");
        await visitor.signIn(TOKENS.read);
        await visitor.sees("Read-only");
        await visitor.sees("1 vehicle");
        assert.equal(await page.getByRole("main").getByRole("button").count(), 0);
        await page.getByRole("link", { name: "hall" }).click();
        await visitor.press("tug");
        await visitor.tab("Search");
        await visitor.sees("Fresh A*");
        assert.equal(await page.getByRole("button", { name: /Edit|Set goal|Park|Remove/ }).count(), 0);
        assert.deepEqual(visitor.writes, []);
        assert.ok(!page.url().includes(TOKENS.read));
        await visitor.press("Sign out");
        await visitor.sees("This daemon needs its token");
    },
    { guarded: true },
);

scenario(
    "the reference shows every call, and needs no token",
    async (visitor) => {
        const { page, daemon } = visitor;
        const { paths } = await (await fetch(`${daemon.url}openapi.json`)).json();
        const calls = Object.entries(paths).flatMap(([path, item]) =>
            Object.keys(item).flatMap((key) => (key === "parameters" ? [] : key.toUpperCase() + path)),
        );
        await visitor.open("#/api");
        await page.locator("#postDelta").getByRole("link", { name: "Delta", exact: true }).click();
        assert.equal(await page.evaluate(() => document.activeElement?.id), "schema-Delta");
        assert.deepEqual((await page.locator(".endpoint").allTextContents()).sort(), calls.sort());
    },
    { guarded: true },
);
