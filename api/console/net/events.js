/** Follows Server-Sent Events with fetch, since an EventSource cannot send a token in a header. */
import { request } from "./client.js";

export const RETRY_MS = 1000;

/** An idle stream carries a comment every 15 s. */
const SILENCE_MS = 20_000;
const OPENING_MS = 5000;

const EVENT = /^id: (\d+)\nevent: (\w+)\ndata: (.*)$/ms;

/**
 * @typedef {object} Follower
 * @property {() => void} opened
 * @property {(name: string, data: any) => Promise<void> | void} handle the next event waits for it
 * @property {(error: unknown) => void} broken another try follows
 */

/** @param {string} path @param {Follower} follower @param {AbortSignal} signal */
export async function followEvents(path, follower, signal) {
    let lastId = "";

    /** @param {AbortController} attempt */
    async function read(attempt) {
        let watchdog = setTimeout(() => attempt.abort(), OPENING_MS);
        function awaitSilence() {
            clearTimeout(watchdog);
            watchdog = setTimeout(() => attempt.abort(), SILENCE_MS);
        }
        /** @type {Record<string, string>} */
        const headers = lastId ? { "Last-Event-ID": lastId } : {};
        const { body } = await request(path, { headers, signal: attempt.signal });
        const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
        follower.opened();
        awaitSilence();
        let rest = "";
        for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
            clearTimeout(watchdog);
            const blocks = (rest + chunk.value).split("\n\n");
            rest = blocks.pop() ?? "";
            for (const block of blocks) {
                const match = EVENT.exec(block);
                if (!match) continue;
                const pending = follower.handle(match[2], JSON.parse(match[3]));
                if (pending) await pending;
                lastId = match[1];
            }
            awaitSilence();
        }
    }

    while (!signal.aborted) {
        const attempt = new AbortController();
        signal.addEventListener("abort", () => attempt.abort(), { signal: attempt.signal });
        const error = await read(attempt).catch((/** @type {unknown} */ cause) => cause);
        attempt.abort();
        if (!signal.aborted) follower.broken(error);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
}
