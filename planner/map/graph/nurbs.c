#include "planner/map/graph/nurbs.h"

/* For each span between two knots. On a quarter circle of 10 m the line then strays by 3 mm. */
enum { CURVED_PIECES = 32 };

/* A direction is taken over this share of a span, if that moves the point by more than rounding does. */
#define TANGENT_SHARE 1e-4
#define LEAST_MOVE_M 1e-7

const char *nurbs_fault(const Nurbs *nurbs) {
    const double *knots = nurbs->knots;
    for (size_t i = 0; i < nurbs->count + nurbs->degree; i++) {
        if (knots[i] > knots[i + 1]) {
            return "must never fall";
        }
    }
    for (size_t i = nurbs->degree + 1; i < nurbs->count; i++) {
        if (knots[i] == knots[i + nurbs->degree] && knots[i] > knots[nurbs->degree] && knots[i] < knots[nurbs->count]) {
            return "repeats a knot so often that the curve breaks";
        }
    }
    return knots[nurbs->degree] < knots[nurbs->count] ? NULL : "leaves the curve no span";
}

static size_t pieces_in(const Nurbs *nurbs, size_t span) {
    return nurbs->knots[span] == nurbs->knots[span + 1] ? 0 : nurbs->degree == 1 ? 1 : CURVED_PIECES;
}

size_t nurbs_line_size(const Nurbs *nurbs) {
    size_t size = 1;
    for (size_t span = nurbs->degree; span < nurbs->count; span++) {
        size += pieces_in(nurbs, span);
    }
    return size;
}

static double knot_in(const Nurbs *nurbs, size_t span, double share) {
    return nurbs->knots[span] + share * (nurbs->knots[span + 1] - nurbs->knots[span]);
}

/* De Boor's algorithm. `rest`, if given, gets the span's control points for the curve from there on. */
static Point divide(const Nurbs *nurbs, size_t span, double share, ControlPoint *rest) {
    const size_t degree = nurbs->degree;
    const double *knots = nurbs->knots + span - degree;
    const double at = knot_in(nurbs, span, share);
    ControlPoint mix[NURBS_MAX_DEGREE + 1];
    for (size_t i = 0; i <= degree; i++) {
        const ControlPoint point = nurbs->points[span - degree + i];
        mix[i] = (ControlPoint){point.x * point.weight, point.y * point.weight, point.weight};
    }
    for (size_t round = 1; round <= degree; round++) {
        for (size_t i = degree; i >= round; i--) {
            const double own = clamp((at - knots[i]) / (knots[i + 1 + degree - round] - knots[i]), 0, 1);
            const double other = 1 - own;
            mix[i] = (ControlPoint){other * mix[i - 1].x + own * mix[i].x, other * mix[i - 1].y + own * mix[i].y,
                                    other * mix[i - 1].weight + own * mix[i].weight};
        }
        if (rest) {
            const ControlPoint last = mix[degree];
            rest[degree - round] = (ControlPoint){last.x / last.weight, last.y / last.weight, last.weight};
        }
    }
    return (Point){mix[degree].x / mix[degree].weight, mix[degree].y / mix[degree].weight};
}

static Point point_in(const Nurbs *nurbs, size_t span, double share) {
    return divide(nurbs, span, share, NULL);
}

Nurbs nurbs_cut(const Nurbs *nurbs, double pieces) {
    /* Some of the last span always stays. */
    pieces = clamp(pieces, 0, (double)(nurbs_line_size(nurbs) - 1) - TANGENT_SHARE);
    size_t span = nurbs->degree;
    for (; pieces >= (double)pieces_in(nurbs, span); span++) {
        pieces -= (double)pieces_in(nurbs, span);
    }
    const double share = pieces / (double)pieces_in(nurbs, span);
    const double at = knot_in(nurbs, span, share);
    const size_t gone = span - nurbs->degree;
    const Nurbs rest = {nurbs->degree, nurbs->count - gone, nurbs->points + gone, nurbs->knots + gone};
    divide(nurbs, span, share, rest.points);
    for (size_t i = 0; i <= rest.degree; i++) {
        rest.knots[i] = at;
    }
    return rest;
}

static Point direction_or(Point from, Point to, Point otherwise) {
    return point_distance(from, to) > LEAST_MOVE_M ? (Point){to.x - from.x, to.y - from.y} : otherwise;
}

/* Richardson's extrapolation, from the line and from one with half its points. */
static double length_of(const Point *line, size_t pieces) {
    double fine = 0;
    double coarse = 0;
    for (size_t i = 1; i <= pieces; i++) {
        fine += point_distance(line[i - 1], line[i]);
        coarse += i % 2 ? 0 : point_distance(line[i - 2], line[i]);
    }
    return pieces == 1 ? fine : fine + (fine - coarse) / 3;
}

CurveMeasures nurbs_trace(const Nurbs *nurbs, Point *line) {
    const Point none = {0, 0};
    CurveMeasures measures = {0};
    for (size_t span = nurbs->degree; span < nurbs->count; span++) {
        const size_t pieces = pieces_in(nurbs, span);
        if (!pieces) {
            continue;
        }
        for (size_t i = 0; i <= pieces; i++) {
            line[i] = point_in(nurbs, span, (double)i / (double)pieces);
        }
        if (point_equal(measures.entry, none)) {
            measures.entry =
                direction_or(line[0], point_in(nurbs, span, TANGENT_SHARE), direction_or(line[0], line[1], none));
        }
        measures.exit = direction_or(point_in(nurbs, span, 1 - TANGENT_SHARE), line[pieces],
                                     direction_or(line[pieces - 1], line[pieces], measures.exit));
        measures.length += length_of(line, pieces);
        line += pieces;
    }
    return measures;
}
