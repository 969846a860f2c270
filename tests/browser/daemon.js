/** A real daemon on loopback, with a data directory of its own. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TOKENS = { write: "secret-writer", read: "secret-reader" };

const PROGRAM = process.env.FLEETPATH_TEST_DAEMON ?? join(ROOT, "build/fleetpathd");

export class Daemon {
    #folder = mkdtempSync(join(tmpdir(), "fleetpath-"));
    #address = "127.0.0.1:0";
    /** @type {import("node:child_process").ChildProcess | undefined} */
    #process;
    #flags;

    constructor(isGuarded = false) {
        this.#flags = isGuarded ? ["--token", TOKENS.write, "--read-token", TOKENS.read] : [];
    }

    get url() {
        return `http://${this.#address}/`;
    }

    /** A restart keeps the port. */
    async start() {
        const child = spawn(PROGRAM, ["--listen", this.#address, "--data-dir", this.#folder, ...this.#flags]);
        this.#process = child;
        let address;
        for await (const line of createInterface(child.stderr)) {
            address = /listening on (\S+),/.exec(line)?.[1];
            if (address) break;
        }
        child.stderr.resume();
        this.#address = address ?? assert.fail("the daemon did not start");
    }

    async kill() {
        if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
    }

    async remove() {
        await this.kill();
        rmSync(this.#folder, { recursive: true });
    }

    /** The JSON of a call that must succeed.
     * @param {string} method @param {string} path after /v1/maps @param {unknown} [body] @returns {Promise<any>} */
    async call(method, path, body) {
        const response = await fetch(`${this.url}v1/maps${path}`, {
            method,
            headers: { Authorization: `Bearer ${TOKENS.write}` },
            body: body instanceof Blob || body instanceof FormData ? body : JSON.stringify(body),
        });
        const text = await response.text();
        assert.ok(response.ok, `${method} ${path}: ${text}`);
        return text && JSON.parse(text);
    }
}
