/** Tells its listeners that something has happened. */
export class Signal {
    /** @type {Set<() => void>} */
    #listeners = new Set();

    /** @param {() => void} listener @param {AbortSignal} [until] */
    listen(listener, until) {
        this.#listeners.add(listener);
        until?.addEventListener("abort", () => this.#listeners.delete(listener));
    }

    emit() {
        for (const listener of this.#listeners) listener();
    }
}

/** Runs `work` soon after each call, but never twice at once, and with a pause between runs.
 * @param {() => unknown} work @param {number} pauseMs */
export function throttled(work, pauseMs) {
    let wanted = false;
    let running = false;
    async function run() {
        wanted = false;
        try {
            await work();
        } finally {
            setTimeout(() => {
                running = wanted;
                if (wanted) run();
            }, pauseMs);
        }
    }
    return () => {
        wanted = true;
        if (!running) queueMicrotask(run);
        running = true;
    };
}
