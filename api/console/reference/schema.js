/** JSON schemas in words. */
/** @import {Child} from "../ui/dom.js" */
import { el, table } from "../ui/dom.js";
import { inline } from "./prose.js";

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string | string[]} [type]
 * @property {string} [description]
 * @property {unknown} [const]
 * @property {unknown[]} [enum]
 * @property {Schema} [items]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [allOf]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 */

/** @typedef {{name: string, required?: boolean, schema?: Schema, description?: string}} Member */

const BOUNDS = {
    minimum: "from",
    exclusiveMinimum: "above",
    maximum: "up to",
    minItems: "items from",
    maxItems: "items up to",
    pattern: "matches",
    default: "by default",
};

/** Moves within the page, and leaves its address alone. @param {string} id @param {Child[]} children */
export function jumpLink(id, ...children) {
    /** @param {Event} event */
    function click(event) {
        event.preventDefault();
        const target = document.getElementById(id);
        target?.scrollIntoView();
        target?.focus({ preventScroll: true });
    }
    return el("a", { href: "#/api", click }, ...children);
}

/** @param {Child[][]} parts @param {string} separator */
const joined = (parts, separator) => parts.flatMap((part, index) => (index ? [separator, ...part] : part));

/** @param {Schema} schema @returns {Child[]} */
export function typeOf(schema) {
    const name = schema.$ref?.split("/").pop();
    if (name) return [jumpLink(`schema-${name}`, name)];
    const values = schema.enum ?? ("const" in schema ? [schema.const] : null);
    if (values)
        return joined(
            values.map((value) => [el("code", {}, JSON.stringify(value))]),
            " ",
        );
    const choices = schema.oneOf ?? schema.anyOf;
    if (choices && !schema.type) return joined(choices.map(typeOf), " or ");
    if (schema.allOf) return joined(schema.allOf.map(typeOf), " with ");
    if (schema.properties) {
        const members = Object.entries(schema.properties).map(([key, member]) => [`${key}: `, ...typeOf(member)]);
        return ["{ ", ...joined(members, ", "), " }"];
    }
    const types = [schema.type ?? schema.required ?? "anything"].flat();
    return joined(
        types.map((type) => (type === "array" && schema.items ? ["list of ", ...typeOf(schema.items)] : [type])),
        " or ",
    );
}

/** @param {Schema} schema */
export function boundsOf(schema) {
    const given = new Map(Object.entries(schema));
    const bounds = Object.entries(BOUNDS).filter(([key]) => given.has(key));
    return bounds.length > 0 && el("small", {}, bounds.map(([key, words]) => `${words} ${given.get(key)}`).join(", "));
}

/** @param {string} label @param {Member[]} members */
export function memberTable(label, members) {
    const rows = members.map(({ name, required, schema = {}, description = schema.description }) =>
        el(
            "tr",
            {},
            el("th", { scope: "row" }, el("code", {}, name), required && el("small", {}, "required")),
            el("td", {}, ...typeOf(schema), boundsOf(schema)),
            el("td", {}, ...inline(description)),
        ),
    );
    return rows.length > 0 && table(label, [label, "Type", "Meaning"], el("tbody", {}, ...rows));
}

/** @param {Schema} schema */
export function schemaBody(schema) {
    const { properties, required } = schema;
    if (!properties) return el("p", {}, ...typeOf(schema), boundsOf(schema));
    const members = Object.entries(properties).map(([name, schema]) => ({
        name,
        schema,
        required: required?.includes(name),
    }));
    const variants = (schema.anyOf ?? []).filter((variant) => variant.properties);
    return el("div", {}, memberTable("Key", members), ...variants.map((variant) => el("p", {}, ...typeOf(variant))));
}
