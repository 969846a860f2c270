#include "api/order/curve.h"

#include "planner/map/graph/nurbs.h"

#include <stdlib.h>

static double number_in(const json_t *object, const char *key, double otherwise) {
    const json_t *value = json_object_get(object, key);
    return value ? json_number_value(value) : otherwise;
}

static void read_arrays(const json_t *knots, const json_t *points, const Nurbs *nurbs) {
    for (size_t i = 0; i <= nurbs->count + nurbs->degree; i++) {
        nurbs->knots[i] = json_number_value(json_array_get(knots, i));
    }
    for (size_t i = 0; i < nurbs->count; i++) {
        const json_t *point = json_array_get(points, i);
        nurbs->points[i] =
            (ControlPoint){number_in(point, "x", 0), number_in(point, "y", 0), number_in(point, "weight", 1)};
    }
}

static bool write_arrays(json_t *knots, json_t *points, const Nurbs *nurbs) {
    int failed = json_array_clear(knots) | json_array_clear(points);
    for (size_t i = 0; i <= nurbs->count + nurbs->degree; i++) {
        failed |= json_array_append_new(knots, json_real(nurbs->knots[i]));
    }
    for (const ControlPoint *point = nurbs->points; point < nurbs->points + nurbs->count; point++) {
        failed |= json_array_append_new(
            points, json_pack("{s:f, s:f, s:f}", "x", point->x, "y", point->y, "weight", point->weight));
    }
    return !failed;
}

bool curve_cut(json_t *trajectory, double pieces, Point *start) {
    json_t *knots = json_object_get(trajectory, "knotVector");
    json_t *points = json_object_get(trajectory, "controlPoints");
    const Nurbs whole = {(size_t)number_in(trajectory, "degree", 1), json_array_size(points),
                         calloc(json_array_size(points), sizeof(ControlPoint)),
                         calloc(json_array_size(knots), sizeof(double))};
    bool cut = whole.points && whole.knots;
    if (cut) {
        read_arrays(knots, points, &whole);
        const Nurbs rest = nurbs_cut(&whole, pieces);
        *start = (Point){rest.points[0].x, rest.points[0].y};
        cut = write_arrays(knots, points, &rest);
    }
    free(whole.points);
    free(whole.knots);
    return cut;
}
