#include "api/formats/upload.h"

#include "api/formats/graph/graph_json.h"
#include "api/formats/grid_json.h"
#include "api/formats/image.h"
#include "api/formats/layouts/translate.h"
#include "api/formats/moving_ai.h"
#include "api/formats/occupancy_grid.h"
#include "api/formats/ros_map.h"
#include "api/formats/ros_yaml.h"
#include "api/formats/text_file.h"
#include "api/json_body.h"

bool upload_is_json(Text body) {
    body = text_trim(text_without_bom(body));
    return text_starts_with(body, "{") || text_starts_with(body, "[") || text_starts_with(body, "'{");
}

/* So that a stray "data" beside our own keys is reported as that. */
static bool has_own_keys(const json_t *root) {
    return json_object_get(root, "rows") || json_object_get(root, "width") || json_object_get(root, "floors");
}

/* Takes over the tree that a layout file was translated into, which may be NULL. */
static bool read_translation(json_t *graph, const Reader *reader, Survey *survey) {
    const bool read =
        graph && (graph_json_read(graph, reader, survey) || graph_json_blame_by_name(graph, reader->problem));
    json_decref(graph);
    return read;
}

static bool read_json(Text body, const Reader *reader, Survey *survey) {
    json_t *root = json_body_parse(body, reader->problem);
    if (!root) {
        return false;
    }
    const bool is_grid = has_own_keys(root);
    bool read = false;
    if (!is_grid && graph_json_recognises(root)) {
        read = graph_json_read(root, reader, survey);
    } else if (!is_grid && occupancy_grid_recognises(root)) {
        survey->grid = occupancy_grid_read(root, reader);
        read = survey->grid != NULL;
    } else if (!is_grid && layout_file_recognises(root, body)) {
        json_t *graph = layout_file_translate(root, body, reader);
        json_decref(root);
        return read_translation(graph, reader, survey);
    } else {
        read = grid_json_read(root, reader, survey);
    }
    json_decref(root);
    return read;
}

static bool refuse(Text body, Problem *problem) {
    const char *half = image_kind(body);
    if (half || ros_yaml_recognises(body)) {
        return problem_set(
            problem, PROBLEM_BAD_MAP,
            "The body is %s alone. A ROS map is a form with its YAML file and its image: " ROS_MAP_EXAMPLE,
            half ? half : "a map's YAML");
    }
    const char *what = !text_trim(body).size          ? "is empty"
                       : text_starts_with(body, "--") ? "begins like a form, but has no part with headers"
                                                      : "is in no known format";
    return problem_set(
        problem, PROBLEM_BAD_MAP,
        "The body %s. Send JSON with rows, with width, height and walls, or with nodes and edges; an OccupancyGrid; a "
        "Moving AI .map file; or a LIF, Nav2, Open-RMF or openTCS layout; with curl, as --data-binary @FILE. Send a "
        "ROS map with " ROS_MAP_EXAMPLE,
        what);
}

bool upload_read(Text body, const Reader *reader, Survey *survey) {
    Multipart form;
    if (upload_is_json(body)) {
        return read_json(body, reader, survey);
    }
    if (multipart_open(body, &form)) {
        return ros_map_read(&form, reader, survey);
    }
    if (!image_kind(body) && layout_file_recognises(NULL, body)) {
        return read_translation(layout_file_translate(NULL, body, reader), reader, survey);
    }
    if (!body_as_text(&body, PROBLEM_BAD_MAP, reader->problem)) {
        return false;
    }
    if (!moving_ai_recognises(body)) {
        return refuse(body, reader->problem);
    }
    survey->grid = moving_ai_read(body, reader);
    return survey->grid != NULL;
}
