#include "planner/fleet/concern.h"

#include "planner/fleet/lane_concern.h"
#include "planner/fleet/line.h"

static Outline outline_of(const Areas *list) {
    Outline outline = {.count = list->count < OUTLINE_AREAS ? list->count : OUTLINE_AREAS};
    for (size_t i = 0; i < outline.count; i++) {
        outline.areas[i] = RECT_EMPTY;
    }
    for (size_t i = 0; i < list->count; i++) {
        Rect *area = &outline.areas[i * outline.count / list->count];
        *area = rect_union(*area, list->areas[i]);
    }
    return outline;
}

void update_outline(const GridUpdate *update, UpdateOutline *outline) {
    outline->update = update;
    outline->rises = outline_of(&update->rises);
    outline->falls = outline_of(&update->falls);
    if (update->grid->frame->graph) {
        lane_outline(update, &outline->lanes);
    }
}

/* A diagonal step touches all four cells of its square. */
static bool leg_touches(Cell from, Cell to, Rect area) {
    const Rect shared = rect_intersection(rect_between(from, to), area);
    if (rect_is_empty(shared) || from.x == to.x || from.y == to.y) {
        return !rect_is_empty(shared);
    }
    const Rect steps = rect_between((Cell){abs(shared.x0 - from.x), abs(shared.y0 - from.y)},
                                    (Cell){abs(shared.x1 - from.x), abs(shared.y1 - from.y)});
    return steps.x0 <= steps.y1 + 1 && steps.y0 <= steps.x1 + 1;
}

static bool path_touches(const Way *way, Rect area) {
    const Path *path = way->path;
    if (!rect_overlaps(way->bounds, area)) {
        return false;
    }
    Cell from = way->at;
    for (uint32_t i = way->next; i < path->count; from = path->points[i++]) {
        const Cell to = path->points[i];
        if (frame_same_floor(way->frame, from, to) ? leg_touches(from, to, area) : rect_contains(area, from)) {
            return true;
        }
    }
    return rect_contains(area, from);
}

static bool way_touches(const Way *way, Rect area) {
    return path_touches(way, rect_grow(area, way->reach)) || (way->line && line_touches(way, area));
}

static Cost least_cost_between(const Way *way, Rect a, Rect b) {
    const Cell corners[] = {{a.x0, a.y0}, {a.x1, a.y1}, {b.x0, b.y0}, {b.x1, b.y1}};
    const Frame *frame = way->frame;
    if (!frame->landing_count) {
        const Cell in_b = rect_nearest(b, corners[0]);
        return cost_on_open_floor(rect_nearest(a, in_b), in_b, way->moves);
    }
    if (!frame_same_floor(frame, corners[0], corners[1]) || !frame_same_floor(frame, corners[2], corners[3])) {
        return 0;
    }
    const Cost between = frame_estimate(frame, corners[0], corners[2], way->moves);
    const Cost across =
        cost_on_open_floor(corners[0], corners[1], way->moves) + cost_on_open_floor(corners[2], corners[3], way->moves);
    return between > across ? between - across : 0;
}

/* Landmarks know only clear cells, so they say nothing of a way with a lead. */
static bool might_gain_by_landmarks(const Way *way, const Atlas *atlas, Rect near, Cost cost) {
    enum { MOST_CELLS = 64 };
    const Cell goal = path_end(way->path);
    if (rect_cells(near) > MOST_CELLS || rect_cells(way->goals) > 1 || !way_is_in_middle(way) ||
        way->path->last_clear + 1 < way->path->count) {
        return true;
    }
    for (Cell cell = {near.x0, near.y0}; cell.y <= near.y1; cell.y++) {
        for (cell.x = near.x0; cell.x <= near.x1; cell.x++) {
            if (atlas_bound(atlas, way->at, cell) + atlas_bound(atlas, cell, goal) < cost) {
                return true;
            }
        }
    }
    return false;
}

/* A way that gains by a fall passes within its reach and one cell of it. */
static bool might_gain(const Way *way, Rect fall, const Atlas *atlas) {
    const Rect near =
        rect_intersection(rect_grow(fall, way->reach + 1), (Rect){0, 0, way->frame->width - 1, way->frame->height - 1});
    const Rect at = rect_of(way->at);
    const Cost cost = way->cost + way->turning;
    return least_cost_between(way, at, near) + least_cost_between(way, near, way->goals) < cost &&
           least_cost_between(way, at, way->goals) < cost &&
           (!atlas || might_gain_by_landmarks(way, atlas, near, cost));
}

static bool meets_an_end(const Way *way, const Outline *outline) {
    for (size_t i = 0; i < outline->count; i++) {
        const Rect area = rect_grow(outline->areas[i], way->reach);
        if (rect_overlaps(area, way->watched[0]) || rect_overlaps(area, way->watched[1])) {
            return true;
        }
    }
    return false;
}

Concern way_concern(const Way *way, const UpdateOutline *change, bool reopens, const Atlas *atlas) {
    const size_t new_falls = reopens ? 0 : change->falls.count;
    if (way->status == WAY_PARKED) {
        return CONCERN_NONE;
    }
    if (change->update->grid->frame->graph) {
        const bool is_current = way->frame == change->update->grid->frame && way->status != WAY_UNPLANNED;
        return is_current ? lane_concern(way, change, reopens) : CONCERN_ALL;
    }
    if (way->status == WAY_UNPLANNED || (way->status == WAY_UNREACHABLE && new_falls) ||
        meets_an_end(way, &change->rises) || meets_an_end(way, &change->falls)) {
        return CONCERN_ALL;
    }
    unsigned concern = CONCERN_NONE;
    for (size_t i = 0; way->path && i < change->rises.count; i++) {
        concern |= way_touches(way, change->rises.areas[i]) ? CONCERN_OWN_COST : CONCERN_NONE;
    }
    for (size_t i = 0; way->path && i < new_falls; i++) {
        if (might_gain(way, change->falls.areas[i], atlas)) {
            concern |= way_touches(way, change->falls.areas[i]) ? CONCERN_ALL : CONCERN_RIVAL;
        }
    }
    return (Concern)concern;
}
