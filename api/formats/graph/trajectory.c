#include "api/formats/graph/trajectory.h"

/* How far a trajectory's ends may lie from its nodes. */
#define MEETS_M 0.1
#define LEAST_WEIGHT 1e-6
#define MOST_WEIGHT 1e6

#define DROPPED "edges whose trajectory is dropped"

static bool read_point(const Field *object, ControlPoint *point) {
    const Field x = field_member(object, "x");
    const Field y = field_member(object, "y");
    const Field weight = field_member(object, "weight");
    point->weight = 1;
    return field_object(object, "x, y, weight") && field_number(&x, -MOST_COORDINATE, MOST_COORDINATE, &point->x) &&
           field_number(&y, -MOST_COORDINATE, MOST_COORDINATE, &point->y) &&
           (!field_is_given(&weight) || field_number(&weight, LEAST_WEIGHT, MOST_WEIGHT, &point->weight));
}

/* An order's knots run from 0 to 1. Scaling them keeps the curve. */
static void scale_knots(double *knots, size_t count) {
    const double first = knots[0];
    const double last = knots[count - 1];
    for (size_t i = 0; first < last && (first < 0 || last > 1) && i < count; i++) {
        knots[i] = (knots[i] - first) / (last - first);
    }
}

static bool read_arrays(const Field *knots, const Field *points, const Nurbs *nurbs) {
    const size_t knot_count = nurbs->count + nurbs->degree + 1;
    for (size_t i = 0; i < knot_count; i++) {
        const Field knot = field_item(knots, i);
        const Field point = field_item(points, i);
        if (!field_number(&knot, -MOST_MEASURE, MOST_MEASURE, &nurbs->knots[i]) ||
            (i < nurbs->count && !read_point(&point, &nurbs->points[i]))) {
            return false;
        }
    }
    scale_knots(nurbs->knots, knot_count);
    const char *fault = nurbs_fault(nurbs);
    return !fault || field_fail(knots, PROBLEM_BAD_VALUE, "%s.", fault);
}

/* Free its arrays whatever the result. */
static bool read_nurbs(const Field *object, Nurbs *nurbs) {
    const Field degree_field = field_member(object, "degree");
    const Field knots = field_member(object, "knotVector");
    const Field points = field_member(object, "controlPoints");
    int64_t degree = 1;
    size_t knot_count = 0;
    if (!field_object(object, "degree, knotVector, controlPoints") ||
        (field_is_given(&degree_field) && !field_whole(&degree_field, 1, NURBS_MAX_DEGREE, &degree)) ||
        !field_array(&points, &nurbs->count) || !field_array(&knots, &knot_count)) {
        return false;
    }
    nurbs->degree = (size_t)degree;
    if (nurbs->count <= nurbs->degree) {
        return field_fail(&points, PROBLEM_BAD_VALUE, "must hold more points than the degree.");
    }
    if (knot_count != nurbs->count + nurbs->degree + 1) {
        return field_fail(&knots, PROBLEM_BAD_VALUE, "has %zu knots, but must have %zu.", knot_count,
                          nurbs->count + nurbs->degree + 1);
    }
    nurbs->points = calloc(nurbs->count, sizeof(ControlPoint));
    nurbs->knots = calloc(knot_count, sizeof(double));
    return nurbs->points && nurbs->knots ? read_arrays(&knots, &points, nurbs) : problem_no_memory(object->problem);
}

static void write_nurbs(Buffer *out, const Nurbs *nurbs) {
    buffer_add_format(out, ",\"trajectory\":{\"degree\":%zu", nurbs->degree);
    for (size_t i = 0; i <= nurbs->count + nurbs->degree; i++) {
        buffer_add_text(out, i ? "," : ",\"knotVector\":[");
        buffer_add_real(out, nurbs->knots[i]);
    }
    for (size_t i = 0; i < nurbs->count; i++) {
        buffer_add_text(out, i ? "},{\"x\":" : "],\"controlPoints\":[{\"x\":");
        buffer_add_real(out, nurbs->points[i].x);
        buffer_add_text(out, ",\"y\":");
        buffer_add_real(out, nurbs->points[i].y);
        if (nurbs->points[i].weight != 1) {
            buffer_add_text(out, ",\"weight\":");
            buffer_add_real(out, nurbs->points[i].weight);
        }
    }
    buffer_add_text(out, "}]}");
}

static bool follow(Assembly *assembly, const Nurbs *nurbs, GraphEdge *edge, CurveMeasures *measures) {
    Graph *graph = assembly->graph;
    const size_t size = nurbs_line_size(nurbs);
    Point *line = assembly_reserve_curve(assembly, size);
    if (!line) {
        return false;
    }
    const CurveMeasures traced = nurbs_trace(nurbs, line);
    const Point from = place_metres(&graph->nodes[edge->from].place);
    const Point to = place_metres(&graph->nodes[edge->to].place);
    const double gap = fmax(point_distance(line[0], from), point_distance(line[size - 1], to));
    if (gap > MEETS_M) {
        tally_warn(&assembly->tally, DROPPED,
                   "Edge \"%s\" is loaded as a straight line: its trajectory misses a node by %.3g m.",
                   graph_words(graph, edge->name), gap);
        return true;
    }
    line[0] = from;
    line[size - 1] = to;
    edge->curve = (Span){(uint32_t)graph->curve_size, (uint32_t)size};
    graph->curve_size += size;
    *measures = traced;
    write_nurbs(&assembly->json, nurbs);
    write_nurbs(&assembly->segment, nurbs);
    return true;
}

bool trajectory_read(Assembly *assembly, json_t *trajectory, GraphEdge *edge, CurveMeasures *measures) {
    Problem fault = {0};
    const Field root = field_root(NULL, &fault);
    const Field object = {trajectory, &root, "trajectory", 0, &fault};
    Nurbs nurbs = {0};
    bool whole = assembly_charge(assembly);
    if (whole && read_nurbs(&object, &nurbs)) {
        whole = follow(assembly, &nurbs, edge, measures);
    } else if (!whole || fault.code == PROBLEM_NO_MEMORY) {
        whole = whole && problem_no_memory(assembly->problem);
    } else {
        tally_warn(&assembly->tally, DROPPED, "Edge \"%s\" is loaded as a straight line: its %s",
                   graph_words(assembly->graph, edge->name), fault.detail + 1);
    }
    free(nurbs.points);
    free(nurbs.knots);
    return whole;
}
