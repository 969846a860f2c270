#include "api/yaml_json.h"

#include <yaml.h>

static void write_scalar(Buffer *out, const yaml_node_t *node) {
    const char *text = (const char *)node->data.scalar.value;
    json_t *literal =
        node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    (literal ? buffer_add_text : buffer_add_string)(out, text);
    json_decref(literal);
}

// NOLINTNEXTLINE(misc-no-recursion): the document is our own
static void write_node(Buffer *out, yaml_document_t *document, const yaml_node_t *node) {
    if (node->type == YAML_SEQUENCE_NODE) {
        const yaml_node_item_t *first = node->data.sequence.items.start;
        buffer_add_text(out, "[");
        for (const yaml_node_item_t *item = first; item < node->data.sequence.items.top; item++) {
            buffer_add(out, ",", item > first);
            write_node(out, document, yaml_document_get_node(document, *item));
        }
        buffer_add_text(out, "]");
    } else if (node->type == YAML_MAPPING_NODE) {
        const yaml_node_pair_t *first = node->data.mapping.pairs.start;
        buffer_add_text(out, "{");
        for (const yaml_node_pair_t *pair = first; pair < node->data.mapping.pairs.top; pair++) {
            buffer_add(out, ",", pair > first);
            buffer_add_string(out, (const char *)yaml_document_get_node(document, pair->key)->data.scalar.value);
            buffer_add_text(out, ":");
            write_node(out, document, yaml_document_get_node(document, pair->value));
        }
        buffer_add_text(out, "}");
    } else {
        write_scalar(out, node);
    }
}

void yaml_write_as_json(Buffer *out, const char *yaml) {
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser)) {
        out->failed = true;
        return;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml, strlen(yaml));
    if (yaml_parser_load(&parser, &document)) {
        write_node(out, &document, yaml_document_get_root_node(&document));
        yaml_document_delete(&document);
    } else {
        out->failed = true;
    }
    yaml_parser_delete(&parser);
}
