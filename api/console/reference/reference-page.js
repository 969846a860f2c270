/** The daemon's OpenAPI file, as a page. */
/** @import {Frame} from "../ui/page.js" */
/** @import {Member, Schema} from "./schema.js" */
import { get } from "../net/client.js";
import { el, fill, table } from "../ui/dom.js";
import { entitle } from "../ui/page.js";
import { curlBox } from "../ui/widgets.js";
import { inline, paragraphs } from "./prose.js";
import { jumpLink, memberTable, schemaBody, typeOf } from "./schema.js";

/** @typedef {Member & {$ref?: string, in: string, example?: unknown}} Parameter */
/** @typedef {Record<string, {schema?: Schema, examples?: Record<string, {value: unknown}>}>} Content */
/** @typedef {{$ref?: string, description: string, content?: Content}} Reply */

/**
 * @typedef {object} Operation
 * @property {string} operationId
 * @property {string[]} tags
 * @property {string} summary
 * @property {string} [description]
 * @property {object[]} [security]
 * @property {Parameter[]} [parameters]
 * @property {{content: Content}} [requestBody]
 * @property {Record<string, Reply>} responses
 */

/**
 * @typedef {object} Reference
 * @property {{description: string}} info
 * @property {{name: string, description: string}[]} tags
 * @property {Record<string, Record<string, Operation> & {parameters?: Parameter[]}>} paths
 * @property {{schemas: Record<string, Schema>, parameters: Record<string, Parameter>, responses: Record<string, Reply>}} components
 */

/** @typedef {Operation & {method: string, path: string, parameters: Parameter[]}} Endpoint */

/** @template {{$ref?: string}} T @param {T} item @param {Record<string, T>} components */
const resolved = (item, components) => components[item.$ref?.split("/").pop() ?? ""] ?? item;

/** @param {Reference} reference @returns {Endpoint[]} */
function endpointsOf({ paths, components }) {
    return Object.entries(paths).flatMap(([path, { parameters: shared = [], ...operations }]) =>
        Object.entries(operations).map(([method, operation]) => ({
            ...operation,
            method: method.toUpperCase(),
            path,
            parameters: [...shared, ...(operation.parameters ?? [])].map((item) =>
                resolved(item, components.parameters),
            ),
            responses: Object.fromEntries(
                Object.entries(operation.responses).map(([status, item]) => [
                    status,
                    resolved(item, components.responses),
                ]),
            ),
        })),
    );
}

/** @param {Endpoint} endpoint */
function examplesOf({ method, path, parameters, requestBody }) {
    const filled = path
        .slice(1)
        .replace(/{(\w+)}/g, (_, id) => `${parameters.find(({ name }) => name === id)?.example}`);
    const examples = Object.entries(requestBody?.content["application/json"]?.examples ?? {});
    const [first, ...more] = examples.map(([, { value }]) => curlBox({ method, path: filled, json: value }));
    return [
        first ?? curlBox({ method, path: filled }),
        more.length > 0 && el("details", {}, el("summary", {}, "More examples"), ...more),
    ];
}

/** @param {Content} content */
const contentLines = (content) =>
    Object.entries(content).map(([type, { schema }]) =>
        el("div", {}, ...(schema ? typeOf(schema) : []), el("small", {}, type)),
    );

/** @param {Endpoint} endpoint */
function endpointCard(endpoint) {
    const { operationId, method, path, summary, description, security, parameters, requestBody, responses } = endpoint;
    const access = !security ? "Either token" : security.length ? "The token that writes" : "No token";
    const replies = Object.entries(responses).map(([status, { description, content = {} }]) =>
        el(
            "tr",
            {},
            el("th", { scope: "row" }, status),
            el("td", {}, ...contentLines(content)),
            el("td", {}, ...inline(description)),
        ),
    );
    return el(
        "article",
        { class: "card", id: operationId, tabindex: -1 },
        el("header", {}, el("h3", {}, summary), el("span", { class: "pill" }, access)),
        el("p", { class: "endpoint" }, el("b", {}, method), el("code", {}, path)),
        ...paragraphs(description),
        memberTable("Parameter", parameters),
        ...(requestBody ? [el("h4", {}, "Body"), ...contentLines(requestBody.content)] : []),
        table("Replies", ["Reply", "Type", "Meaning"], el("tbody", {}, ...replies)),
        ...examplesOf(endpoint),
    );
}

/** @param {[string, Schema]} entry */
const schemaCard = ([name, schema]) =>
    el(
        "article",
        { class: "card", id: `schema-${name}`, tabindex: -1 },
        el("h3", {}, name),
        ...paragraphs(schema.description),
        schemaBody(schema),
    );

/** @param {Frame} frame */
export async function referencePage(frame) {
    /** @type {Reference} */
    const reference = await get("openapi.json", frame.signal);
    const endpoints = endpointsOf(reference);
    const index = el("nav", { "aria-label": "Calls" });
    const source = el("p", {}, "For tools: ", el("a", { href: "openapi.yaml" }, "openapi.yaml"));
    const text = el("div", {}, ...paragraphs(reference.info.description), source);
    for (const { name, description } of reference.tags) {
        const own = endpoints.filter(({ tags }) => tags.includes(name));
        const links = own.map(({ operationId, method, path }) =>
            jumpLink(operationId, el("b", {}, method), path.replace(/^\/v1\/maps\/{map}(?=\/)/, "…")),
        );
        index.append(el("h2", {}, name), ...links);
        text.append(el("h2", {}, name), ...paragraphs(description), ...own.map(endpointCard));
    }
    index.append(el("h2", {}, jumpLink("schemas", "Schemas")));
    text.append(
        el("h2", { id: "schemas", tabindex: -1 }, "Schemas"),
        ...Object.entries(reference.components.schemas).map(schemaCard),
    );
    entitle(frame, "API reference");
    fill(frame.main, el("div", { class: "reference" }, index, text));
}
