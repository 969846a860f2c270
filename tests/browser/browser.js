import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The Chromium on the PATH. */
export function launch() {
    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
