#include "planner/sampling/outline.h"

#include "planner/fleet/trace.h"

typedef struct {
    Vertex *items;
    size_t count, capacity;
    bool failed;
} Outline;

static void push(void *context, const Vertex *vertex) {
    Outline *outline = context;
    Vertex *items = array_grow(outline->items, outline->count, &outline->capacity, sizeof *items);
    outline->failed |= !items;
    if (items) {
        outline->items = items;
        items[outline->count++] = *vertex;
    }
}

/* Frees the outline. */
static Line *finish(Outline *outline, bool backwards) {
    Line *line = outline->failed ? NULL : malloc(sizeof *line + outline->count * sizeof(Vertex));
    if (line) {
        atomic_init(&line->refs, 1);
        line->count = (uint32_t)outline->count;
        for (size_t i = 0; i < outline->count; i++) {
            line->vertices[i] = outline->items[backwards ? outline->count - 1 - i : i];
        }
    }
    free(outline->items);
    return line;
}

/* The strictest in the box round a piece of a leg. */
static Pace pace_between(Terrain *terrain, Point a, Point b) {
    const Cell low = cell_at((Point){fmin(a.x, b.x) - LEG_GAP, fmin(a.y, b.y) - LEG_GAP});
    const Cell high = cell_at((Point){fmax(a.x, b.x) + LEG_GAP, fmax(a.y, b.y) + LEG_GAP});
    const Rect box = rect_intersection(rect_between(low, high), grid_bounds(terrain->grid));
    Pace pace = {0, 0};
    for (Cell cell = {box.x0, box.y0}; cell.y <= box.y1; cell.y++) {
        for (cell.x = box.x0; cell.x <= box.x1; cell.x++) {
            pace = pace_stricter(pace, terrain_pace(terrain, cell));
        }
    }
    return pace;
}

/* Backwards, in pieces of at most one step, and without the vertex that it begins at. */
static void push_paced_leg(Outline *outline, Terrain *terrain, Point from, Point to) {
    const int32_t pieces = max_i32((int32_t)ceil(fmax(fabs(to.x - from.x), fabs(to.y - from.y))), 1);
    Vertex later = {.point = to};
    for (int32_t i = 1; i <= pieces; i++) {
        const Point earlier = point_between(to, from, (double)i / pieces);
        const Pace pace = pace_between(terrain, earlier, later.point);
        if (i == 1 || !pace_equal(pace, later.pace)) {
            later.pace = pace;
            push(outline, &later);
        }
        later.point = earlier;
    }
}

/* The node where the straight run that ends at this one begins. */
static const TreeNode *corner_before(const Frame *frame, const TreeNode *end) {
    const TreeNode *corner = end->parent;
    while (corner->parent && !leg_is_ride(frame, corner->parent->point, corner->point) &&
           points_in_line(corner->parent->point, corner->point, end->point)) {
        corner = corner->parent;
    }
    return corner;
}

Line *outline_of_branch(const TreeNode *end, Terrain *terrain) {
    const Frame *frame = terrain_frame(terrain);
    const bool is_paced = grid_limits_speeds(terrain->grid);
    Outline outline = {0};
    while (end->parent) {
        const bool by_lift = leg_is_ride(frame, end->parent->point, end->point);
        const TreeNode *corner = by_lift ? end->parent : corner_before(frame, end);
        if (is_paced && !by_lift) {
            push_paced_leg(&outline, terrain, corner->point, end->point);
        } else {
            push(&outline, &(Vertex){.point = end->point, .by_lift = by_lift});
        }
        end = corner;
    }
    push(&outline, &(Vertex){.point = end->point});
    return finish(&outline, true);
}

Line *outline_of_way(const Way *way) {
    Outline outline = {0};
    way_trace(way, TRACE_WAYPOINTS, push, &outline);
    return finish(&outline, false);
}
