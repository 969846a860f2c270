#include "api/json_body.h"

#include "api/formats/text_file.h"
#include "api/json_memory.h"

#include <inttypes.h>

/* What jansson 2.14 allocates, with malloc's own overhead. */
enum { OBJECT_BYTES = 230, ARRAY_BYTES = 130, MEMBER_BYTES = 80, VALUE_BYTES = 56 };

bool body_as_text(Text *body, ProblemCode code, Problem *problem) {
    if (text_starts_with(*body, "\xff\xfe") || text_starts_with(*body, "\xfe\xff")) {
        return problem_set(problem, code, "The body is UTF-16. Save it as UTF-8.");
    }
    *body = text_without_bom(*body);
    return true;
}

/* The index of the quote that ends the string opened at `at`, or the text's size. */
static size_t end_of_string(Text text, size_t at) {
    for (;;) {
        const char *quote = memchr(text.data + at + 1, '"', text.size - at - 1);
        if (!quote) {
            return text.size;
        }
        at = (size_t)(quote - text.data);
        size_t backslashes = 0;
        while (text.data[at - 1 - backslashes] == '\\') {
            backslashes++;
        }
        if (backslashes % 2 == 0) {
            return at;
        }
    }
}

bool json_body_weigh(Text body, const Limits *limits, size_t *tree_bytes, Problem *problem) {
    uint64_t values = 1;
    int64_t depth = 0;
    size_t bytes = body.size;
    for (size_t i = 0; i < body.size; i++) {
        const char letter = body.data[i];
        if (letter == '"') {
            i = end_of_string(body, i);
        } else if (letter == '{' || letter == '[') {
            bytes += letter == '{' ? OBJECT_BYTES : ARRAY_BYTES;
            values++;
            if (++depth > (int64_t)limits->max_json_depth) {
                return problem_set(problem, PROBLEM_TOO_LARGE,
                                   "The JSON nests more than %" PRIu64 " deep (max_json_depth).",
                                   limits->max_json_depth);
            }
        } else {
            depth -= letter == '}' || letter == ']';
            values += letter == ',';
            bytes += letter == ':' ? MEMBER_BYTES : 0;
        }
    }
    *tree_bytes = bytes + values * VALUE_BYTES;
    return values <= limits->max_json_values ||
           problem_set(problem, PROBLEM_TOO_LARGE,
                       "The JSON holds %" PRIu64 " values, over the limit of %" PRIu64
                       " (max_json_values). Send a map as rows, and an area as a rect.",
                       values, limits->max_json_values);
}

static void explain(Text body, const json_error_t *error, Problem *problem) {
    if (!text_trim(body).size) {
        problem_set(problem, PROBLEM_BAD_JSON, "The body is empty. Send a JSON object.");
    } else {
        problem_set(problem, PROBLEM_BAD_JSON, "The JSON breaks at line %d, column %d: %s.%s", error->line,
                    error->column, error->text,
                    body.data[0] == '\'' ? " The shell passed single quotes on; use -d @file." : "");
        problem->line = error->line > 0 ? (uint32_t)error->line : 0;
    }
}

/* jansson reports a failed allocation as a syntax error, or goes on without a letter of a string. */
static bool load(Text text, json_t **root, json_error_t *error) {
    json_memory_has_failed();
    *root = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, error);
    if (json_memory_has_failed()) {
        json_decref(*root);
        *root = NULL;
        return false;
    }
    return true;
}

json_t *json_read_own(const char *text) {
    json_t *root = NULL;
    load((Text){text, strlen(text)}, &root, NULL);
    return root;
}

json_t *json_body_parse(Text body, Problem *problem) {
    if (!body_as_text(&body, PROBLEM_BAD_JSON, problem)) {
        return NULL;
    }
    json_error_t error;
    json_t *root = NULL;
    if (!load(body, &root, &error)) {
        problem_no_memory(problem);
    } else if (!root) {
        explain(body, &error, problem);
    } else if (!json_is_object(root)) {
        problem_set(problem, PROBLEM_BAD_VALUE, "The body must be a JSON object, in braces.");
        problem_point_at(problem, "%s", "");
    } else {
        return root;
    }
    json_decref(root);
    return NULL;
}
