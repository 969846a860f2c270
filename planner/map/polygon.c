#include "planner/map/polygon.h"

/* An outline along the border of two cells reaches into neither. */
#define HALF_INSIDE (0.5 - 1e-6)

/* Where an edge passes through a row, and which way it crosses the row's centre line, if it does. */
typedef struct {
    double least, most;
    int winding;
} Passage;

static double x_at(Point a, Point b, double y) {
    return a.x + (b.x - a.x) * clamp((y - a.y) / (b.y - a.y), 0, 1);
}

static size_t find_passages(const Point *corners, size_t count, int32_t y, Passage *passages) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const Point a = corners[i];
        const Point b = corners[i + 1 < count ? i + 1 : 0];
        if (fmax(a.y, b.y) >= y - HALF_INSIDE && fmin(a.y, b.y) <= y + HALF_INSIDE) {
            const double one = a.y == b.y ? a.x : x_at(a, b, y - HALF_INSIDE);
            const double other = a.y == b.y ? b.x : x_at(a, b, y + HALF_INSIDE);
            passages[found++] = (Passage){fmin(one, other), fmax(one, other), (b.y > y) - (a.y > y)};
        }
    }
    return found;
}

static int by_least(const void *a, const void *b) {
    const double one = ((const Passage *)a)->least;
    const double other = ((const Passage *)b)->least;
    return (one > other) - (one < other);
}

/* Between passages that do not overlap there is no outline, so the winding there holds for the whole row. */
static bool cover_row(Passage *passages, size_t count, Rect row, Areas *areas) {
    qsort(passages, count, sizeof *passages, by_least);
    for (size_t i = 0; i < count;) {
        Passage run = passages[i++];
        for (; i < count && (run.winding || passages[i].least <= run.most); i++) {
            run.most = fmax(run.most, passages[i].most);
            run.winding += passages[i].winding;
        }
        Rect area = row;
        area.x0 = (int32_t)ceil(clamp(run.least - HALF_INSIDE, row.x0, row.x1 + 1));
        area.x1 = (int32_t)floor(clamp(run.most + HALF_INSIDE, row.x0 - 1, row.x1));
        if (!areas_add(areas, area)) {
            return false;
        }
        row.x0 = max_i32(row.x0, area.x1 + 1);
    }
    return true;
}

bool polygon_cover(const Point *corners, size_t count, Rect bounds, Areas *areas) {
    double top = INFINITY;
    double bottom = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        top = fmin(top, corners[i].y);
        bottom = fmax(bottom, corners[i].y);
    }
    Passage passages[POLYGON_MAX_CORNERS];
    const int32_t last = cell_coordinate(clamp(bottom, bounds.y0, bounds.y1));
    for (int32_t y = cell_coordinate(clamp(top, bounds.y0, bounds.y1)); y <= last; y++) {
        if (!cover_row(passages, find_passages(corners, count, y, passages), (Rect){bounds.x0, y, bounds.x1, y},
                       areas)) {
            return false;
        }
    }
    return true;
}
