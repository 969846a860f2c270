import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./daemon.js";
import { HALL } from "./maps.js";
import { scenario } from "./suite.js";
import { eventually } from "./visitor.js";

const YAML =
    "image: scan.pgm\nresolution: 1\norigin: [-4, 10, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n";

/** A wall at the top left, and a grey that earns a warning. */
const IMAGE = `P2 8 4 255\n0 ${"254 ".repeat(30)}205\n`;

scenario("a ROS map is dropped in two goes, warns, and is drawn the right way up", async (visitor) => {
    await visitor.open();
    await visitor.drop({ "depot.yaml": YAML });
    await visitor.sees("Add its image, scan.pgm");
    await visitor.drop({ "scan.pgm": IMAGE });
    await visitor.answer("Upload");
    await visitor.sees("grey 205");
    await visitor.sees("-F yaml=@depot.yaml -F image=@scan.pgm");
    await visitor.answer("Open map");
    await visitor.seesInk(
        "wall",
        [
            [-3.5, 13.5],
            [-3.5, 10.5],
        ],
        [true, false],
    );
    const [top, bottom] = await visitor.pixelsOf([0, 13], [0, 11]);
    assert.ok(top.y < bottom.y);
    await visitor.press("Edit", "Block");
    await visitor.stroke([1.5, 11.5]);
    await visitor.sees("Blocked cell [5, 1]");
    await visitor.seesInk(
        "block",
        [
            [1.5, 11.5],
            [1.5, 13.5],
        ],
        [true, false],
    );
});

scenario("a LIF file is uploaded, and a vehicle on it goes round a blocked lane", async (visitor) => {
    await visitor.open();
    await visitor.drop({ "plant.lif.json": readFileSync(join(ROOT, "docs/examples/plant.lif.json"), "utf8") });
    await visitor.answer("Upload");
    await visitor.answer("Open map");
    await visitor.press("Edit", "Vehicle");
    await visitor.stroke([0, 0]);
    await visitor.answer("Place");
    await visitor.seesFleet("agv-1 Parked");
    await visitor.stroke([15, 0]);
    await visitor.sees("Sent agv-1 to rack-1");
    await visitor.seesFleet("agv-1 En route 15 m");
    await visitor.press("Block");
    await visitor.stroke([6, 0]);
    await visitor.seesFleet("agv-1 En route 23 m");
    await visitor.seesInk(
        "block",
        [
            [6, 0],
            [3, 4],
        ],
        [true, false],
    );
    await visitor.seesInk(
        "chosen",
        [
            [4, 0],
            [3, 4],
        ],
        [false, true],
    );
});

scenario("a bad file is explained, and replacing or deleting a map asks first", async (visitor) => {
    await visitor.daemon.call("PUT", "/hall", HALL);
    await visitor.open();
    await visitor.drop({ "notes.txt": "Dear diary" });
    await visitor.answer("Upload");
    await visitor.sees("The map was not uploaded. The body is in no known format");
    await visitor.answer("Cancel");
    await visitor.drop({ "hall.json": '{"rows": ["."]}' });
    await visitor.answer("Upload");
    await visitor.sees("Replace the map hall?");
    await visitor.page.keyboard.press("Enter");
    await visitor.sees("Choose another name");
    await visitor.answer("Cancel");
    await visitor.press("Delete hall");
    await visitor.sees("Delete the map hall?");
    assert.deepEqual(visitor.writes, ["PUT /v1/maps/notes"]);
    await visitor.answer("Delete map");
    await visitor.press("Open an example warehouse");
    await eventually(async () => (await visitor.rows("Vehicles")).filter((row) => row.includes("En route")).length, 5);
});
