/** Calls to the daemon, and the token that they carry. Paths are relative, so a proxy may add a prefix. */
import { Signal } from "../ui/signal.js";

/**
 * @typedef {object} Call
 * @property {string} method
 * @property {string} path
 * @property {unknown} [json]
 * @property {[string, File][]} [files] one with no name is the whole body; otherwise they are a form's parts
 */

const TOKEN_KEY = "fleetpathd.token";
const UNREACHABLE = "The daemon does not answer. Check that it is running, and the network.";

export const tokenRefused = new Signal();

export class Problem extends Error {
    /** @param {number} status 0 without an answer @param {string} [body] */
    constructor(status, body = "") {
        // A proxy may answer with a page of its own.
        const { detail, code } = body.startsWith("{") ? JSON.parse(body) : { detail: null, code: null };
        super(detail ?? (status ? `The server answered with status ${status}.` : UNREACHABLE));
        this.status = status;
        /** @type {string | null} */
        this.code = code;
    }
}

/** @param {number} status @param {string} body */
export function refusal(status, body) {
    if (status === 401) tokenRefused.emit();
    return new Problem(status, body);
}

/** @param {string} token empty to forget it */
export const setToken = (token) => sessionStorage.setItem(TOKEN_KEY, token);

export const hasToken = () => Boolean(sessionStorage.getItem(TOKEN_KEY));

/** @returns {Record<string, string>} */
export const credentials = () => (hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}` } : {});

/** @param {string[]} parts the map's id, and what follows it */
export const mapPath = (...parts) => ["v1/maps", ...parts.map(encodeURIComponent)].join("/");

/** @param {string} path @param {RequestInit & {headers?: Record<string, string>}} options */
export async function request(path, options) {
    const headers = { ...credentials(), ...options.headers };
    const response = await fetch(path, { ...options, headers, cache: "no-store" }).catch(() => {
        throw new Problem(0);
    });
    if (!response.ok) throw refusal(response.status, await response.text());
    return response;
}

/** @template T @param {Call} call @param {AbortSignal} [signal] @returns {Promise<T>} null without a body */
export async function send({ method, path, json }, signal) {
    const response = await request(path, { method, signal, body: JSON.stringify(json) });
    return JSON.parse((await response.text()) || "null");
}

/** @template T @param {string} path @param {AbortSignal} [signal] @returns {Promise<T>} */
export const get = (path, signal) => send({ method: "GET", path }, signal);
