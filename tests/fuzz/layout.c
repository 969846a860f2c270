/* Any bytes as another program's layout file. It gives a graph or a problem, and the budget comes back. */
#include "api/formats/layouts/translate.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Text text = {(const char *)data, size};
    Budget budget = {.limit_bytes = (size_t)1 << 24};
    Problem problem = {0};
    Buffer warnings = {0};
    const Reader reader = {.budget = &budget, .problem = &problem, .warnings = &warnings};
    json_t *root = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES, NULL);
    if (layout_file_recognises(root, text)) {
        json_t *graph = layout_file_translate(root, text, &reader);
        char *written = json_dumps(graph, 0);
        require(graph ? written && !problem.code : problem.code != PROBLEM_NONE);
        require(!budget_reserved(&budget));
        free(written);
        json_decref(graph);
    }
    json_decref(root);
    buffer_free(&warnings);
    return 0;
}
