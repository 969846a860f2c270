#include "planner/fleet/concern.h"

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

UpdateOutline update_outline(const GridUpdate *update) {
    return (UpdateOutline){outline_of(&update->rises), outline_of(&update->falls)};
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

static bool way_touches(const Way *way, Cell position, Rect area) {
    const Path *path = way->path;
    if (!rect_overlaps(path->bounds, area)) {
        return false;
    }
    for (uint32_t i = way->next; i < path->count; position = path->points[i++]) {
        if (leg_touches(position, path->points[i], area)) {
            return true;
        }
    }
    return false;
}

/* A way that gains by a fall passes within one cell of it. */
static Cost least_cost_past(const Trip *trip, Rect fall) {
    const Rect near = rect_grow(fall, 1);
    const uint32_t moves = trip->vehicle.moves;
    const Cost past = cost_on_open_floor(trip->position, rect_nearest(near, trip->position), moves) +
                      cost_on_open_floor(rect_nearest(near, trip->goal), trip->goal, moves);
    const Cost direct = cost_on_open_floor(trip->position, trip->goal, moves);
    return past > direct ? past : direct;
}

static Concern driving_concern(const Trip *trip, const Way *way, const UpdateOutline *change) {
    unsigned concern = CONCERN_NONE;
    for (size_t i = 0; i < change->rises.count; i++) {
        concern |= way_touches(way, trip->position, change->rises.areas[i]) ? CONCERN_OWN_COST : CONCERN_NONE;
    }
    for (size_t i = 0; i < change->falls.count; i++) {
        if (least_cost_past(trip, change->falls.areas[i]) < way->cost) {
            concern |= way_touches(way, trip->position, change->falls.areas[i]) ? CONCERN_ALL : CONCERN_RIVAL;
        }
    }
    return (Concern)concern;
}

static bool covers_an_end(const Outline *outline, const Trip *trip) {
    for (size_t i = 0; i < outline->count; i++) {
        if (rect_contains(outline->areas[i], trip->position) || rect_contains(outline->areas[i], trip->goal)) {
            return true;
        }
    }
    return false;
}

Concern route_concern(const Route *route, const UpdateOutline *change) {
    const WayStatus status = route->way.status;
    if (status == WAY_OK) {
        return driving_concern(&route->trip, &route->way, change);
    }
    if (status == WAY_PARKED) {
        return CONCERN_NONE;
    }
    const bool concerned = status == WAY_UNPLANNED || (status == WAY_UNREACHABLE && change->falls.count) ||
                           covers_an_end(&change->rises, &route->trip) || covers_an_end(&change->falls, &route->trip);
    return concerned ? CONCERN_ALL : CONCERN_NONE;
}
