import { scenario } from "./suite.js";
import { eventually } from "./visitor.js";

scenario(
    "under traffic control releases and waiting are shown, and removing a driver must be forced",
    async (visitor) => {
        const { page, daemon } = visitor;
        await daemon.call("PUT", "/lane", { resolution: 1, rows: ["#".repeat(14), ".".repeat(14), "#".repeat(14)] });
        await daemon.call("PUT", "/lane/traffic", { enabled: true });
        await daemon.call("PUT", "/lane/sessions/tug", { start: [1, 1], goal: [13, 1], seq: 1 });
        await daemon.call("PUT", "/lane/sessions/van", { start: [0, 1], goal: [12, 1], seq: 1 });
        await visitor.open("#/maps/lane");
        await visitor.seesFleet("tug En route 12 m", "van Waits for tug 12 m");
        await visitor.seesInk(
            "text",
            [
                [1.1, 1.5],
                [8, 1.5],
            ],
            [true, false],
        );
        await visitor.press("tug");
        await visitor.sees("3 steps");
        await visitor.tab("Search");
        await visitor.sees("the fleet is planned as one");
        await visitor.tab("Vehicles");

        await visitor.press("Edit", "Hold");
        await daemon.call("POST", "/lane/sessions/tug/position", { position: [1, 1], stopped: true, seq: 2 });
        await eventually(
            async () => /^van Stuck A held vehicle is in its way: tug/.test((await visitor.rows("Vehicles"))[0]),
            true,
        );
        await visitor.press("Let go on", "Remove");
        await visitor.answer("Remove");
        await page.getByLabel("force it").check();
        await visitor.answer("Remove");
        await visitor.seesFleet("van En route 12 m");

        await visitor.press("Vehicle");
        await visitor.stroke([9.5, 1.5]);
        await visitor.answer("Place");
        await visitor.stroke([13.5, 1.5]);
        await visitor.sees("Sent agv-1 to");
    },
);
