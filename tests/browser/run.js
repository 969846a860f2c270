/** All browser tests: `node tests/browser/run.js`. Add `--test-name-pattern=WORDS` before the path for some. */
import "./uploading.js";
import "./acting.js";
import "./looking.js";
import "./access.js";
import "./traffic.js";
import { finish } from "./suite.js";

await finish();
