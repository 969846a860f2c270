#include "api/formats/occupancy_grid.h"

#include "api/entry_json.h"
#include "api/formats/occupancy.h"
#include "api/formats/raster.h"
#include "planner/array.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>

/* SLAM publishes walls below 100. */
enum { DEFAULT_WALL_FROM = 65 };

/* The sine of half the angle by which a map may lean: about one degree. */
#define MOST_TILT 0.01

bool occupancy_grid_recognises(const json_t *body) {
    return json_object_get(body, "info") || json_object_get(body, "data") || json_object_get(body, "msg") ||
           json_object_get(body, "values");
}

/* The shortest decimal that is the same float, so that 0.05000000074505806 is 0.05 again. */
static double without_float_noise(double number) {
    for (int digits = 1; digits < FLT_DECIMAL_DIG; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtof(text, NULL) == (float)number) {
            return strtod(text, NULL);
        }
    }
    return number;
}

static bool read_number(const Field *object, const char *key, double most, double *number) {
    const Field field = field_member(object, key);
    return field_number(&field, -most, most, number);
}

/* A message may leave out what is zero. */
static bool read_axis(const Field *orientation, const char *key, double *number) {
    return !json_object_get(orientation->value, key) || read_number(orientation, key, 2, number);
}

static bool read_yaw(const Field *orientation, double *yaw) {
    double x = 0;
    double y = 0;
    double z = 0;
    double w = 0;
    if (!read_axis(orientation, "x", &x) || !read_axis(orientation, "y", &y) || !read_axis(orientation, "z", &z) ||
        !read_number(orientation, "w", 2, &w)) {
        return false;
    }
    *yaw = atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z);
    return hypot(x, y) <= MOST_TILT * hypot(z, w) ||
           field_fail(orientation, PROBLEM_BAD_VALUE, "tilts or flips the map. Its x and y must be 0.");
}

static bool read_side(const Field *info, const char *key, uint64_t *side) {
    const Field field = field_member(info, key);
    int64_t whole = 0;
    const bool read = field_whole(&field, 1, UINT32_MAX, &whole);
    *side = (uint64_t)whole;
    return read;
}

static bool read_info(const Field *info, FloorPlan *plan) {
    const Field resolution = field_member(info, "resolution");
    const Field origin = field_member(info, "origin");
    const Field position = field_member(&origin, "position");
    const Field orientation = field_member(&origin, "orientation");
    if (!field_number(&resolution, LEAST_RESOLUTION, MOST_RESOLUTION, &plan->resolution)) {
        return false;
    }
    plan->resolution = without_float_noise(plan->resolution);
    return read_side(info, "width", &plan->width) && read_side(info, "height", &plan->height) &&
           read_number(&position, "x", MOST_COORDINATE, &plan->x) &&
           read_number(&position, "y", MOST_COORDINATE, &plan->y) && read_yaw(&orientation, &plan->yaw);
}

/* Beside the message or in it. */
static bool read_threshold(const Field *root, const Field *message, Raster *raster) {
    const char *key = "occupied_thresh";
    const Field field = field_member(json_object_get(root->value, key) ? root : message, key);
    int64_t wall_from = DEFAULT_WALL_FROM;
    if (field.value && !field_whole(&field, 1, OCCUPANCY_FULL, &wall_from)) {
        return false;
    }
    for (int32_t occupancy = OCCUPANCY_FREE; occupancy <= OCCUPANCY_FULL; occupancy++) {
        raster->values[occupancy] = layout_of_occupancy(occupancy, (int32_t)wall_from);
    }
    raster->values[SHADE_TRANSPARENT] = LAYOUT_UNKNOWN;
    return true;
}

static bool read_data(const Field *data, Raster *raster) {
    const uint64_t width = raster->plan.width;
    const uint64_t height = raster->plan.height;
    size_t count = 0;
    if (!layout_admits(width, height, raster->reader) || !field_array(data, &count)) {
        return false;
    }
    if (count != width * height) {
        return field_fail(data, PROBLEM_BAD_VALUE,
                          "has %zu values, but a map of %" PRIu64 " x %" PRIu64 " needs %" PRIu64 ". Was it cut short?",
                          count, width, height, width * height);
    }
    bool whole = raster_begin(raster, width, height, ROWS_BOTTOM_FIRST);
    for (size_t y = 0; whole && y < height; y++) {
        Shade *row = raster_row(raster);
        for (size_t x = 0; whole && x < width; x++) {
            const Field item = field_item(data, y * width + x);
            int64_t occupancy = 0;
            whole = field_whole(&item, OCCUPANCY_UNKNOWN, OCCUPANCY_FULL, &occupancy);
            row[x] = occupancy == OCCUPANCY_UNKNOWN ? SHADE_TRANSPARENT : (Shade)occupancy;
        }
        whole = whole && raster_take_row(raster);
    }
    return whole;
}

static bool read_stations(const Field *root, const Raster *raster) {
    const Field stations = field_member(root, ROSTER_LISTS[ROSTER_STATIONS]);
    return !stations.value || roster_load(&stations, ROSTER_STATIONS, raster->reader->now_ms, raster->grid);
}

/* Other keys are ignored, but these would seem to have moved the map or closed a part of it. */
static bool refuse_own_keys(const Field *root) {
    static const char *const KEYS[] = {"resolution", "origin", "walls", "changes", "zones"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const Field field = field_member(root, KEYS[i]);
        if (field.value) {
            return field_fail(&field, PROBLEM_UNKNOWN_KEY,
                              "cannot go with an OccupancyGrid, which has its resolution and origin in info. Send "
                              "changes and zones after the upload.");
        }
    }
    return true;
}

Grid *occupancy_grid_read(json_t *body, const Reader *reader) {
    const Field root = field_root(body, reader->problem);
    const Field published = field_member(&root, "msg");
    const Field values = field_member(&root, "values");
    const Field served = field_member(&values, "map");
    const Field *message = published.value ? &published : values.value ? &served : &root;
    const Field info = field_member(message, "info");
    const Field data = field_member(message, "data");
    Raster raster = {.reader = reader, .plan.from_ros = true, .layer = GRID_LAYOUT};
    const bool whole = (json_is_object(info.value) ||
                        field_fail(&info, info.value ? PROBLEM_BAD_VALUE : PROBLEM_MISSING_KEY,
                                   "must be an object: an OccupancyGrid has its resolution, size and origin there.")) &&
                       read_info(&info, &raster.plan) && read_threshold(&root, message, &raster) &&
                       refuse_own_keys(&root) && read_data(&data, &raster) && read_stations(&root, &raster);
    return layout_end(raster_end(&raster, whole), whole);
}
