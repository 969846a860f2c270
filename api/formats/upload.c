#include "api/formats/upload.h"

#include "api/formats/grid_json.h"
#include "api/formats/image.h"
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

static bool read_json(Text body, const Reader *reader, Survey *survey) {
    json_t *root = json_body_parse(body, reader->problem);
    bool read = false;
    if (root && occupancy_grid_recognises(root) && !has_own_keys(root)) {
        survey->grid = occupancy_grid_read(root, reader);
        read = survey->grid != NULL;
    } else if (root) {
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
    return problem_set(problem, PROBLEM_BAD_MAP,
                       "The body %s. Send JSON with rows, JSON with width, height and walls, an OccupancyGrid or a "
                       "Moving AI .map file; with curl, as --data-binary @FILE. Send a ROS map with " ROS_MAP_EXAMPLE,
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
    if (!body_as_text(&body, PROBLEM_BAD_MAP, reader->problem)) {
        return false;
    }
    if (!moving_ai_recognises(body)) {
        return refuse(body, reader->problem);
    }
    survey->grid = moving_ai_read(body, reader);
    return survey->grid != NULL;
}
