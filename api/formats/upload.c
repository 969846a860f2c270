#include "api/formats/upload.h"

#include "api/formats/grid_json.h"
#include "api/formats/moving_ai.h"
#include "api/json_body.h"

bool upload_is_json(Text body) {
    Problem unused;
    if (!body_as_text(&body, PROBLEM_BAD_MAP, &unused)) {
        return false;
    }
    body = text_trim(body);
    return text_starts_with(body, "{") || text_starts_with(body, "[") || text_starts_with(body, "'{");
}

Grid *upload_read(Text body, const Reader *reader) {
    Problem *problem = reader->problem;
    if (upload_is_json(body)) {
        json_t *root = json_body_parse(body, problem);
        Grid *grid = root ? grid_json_read(root, reader) : NULL;
        json_decref(root);
        return grid;
    }
    if (!body_as_text(&body, PROBLEM_BAD_MAP, problem)) {
        return NULL;
    }
    if (moving_ai_recognises(body)) {
        return moving_ai_read(body, reader);
    }
    const char *what = !text_trim(body).size          ? "is empty"
                       : text_starts_with(body, "--") ? "is a multipart form, which this version cannot read"
                                                      : "is in no known format";
    problem_set(problem, PROBLEM_BAD_MAP,
                "The body %s. Send JSON with rows, JSON with width, height and walls, or a Moving AI .map file; with "
                "curl, as --data-binary @FILE.",
                what);
    return NULL;
}
