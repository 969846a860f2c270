#include "planner/fleet/path.h"

Cost path_leg_cost(Terrain *terrain, uint32_t moves, Cell from, Cell to) {
    if (!frame_same_floor(terrain_frame(terrain), from, to)) {
        return terrain_is_clear(terrain, from) && terrain_is_clear(terrain, to)
                   ? frame_fare(terrain_frame(terrain), from, to)
                   : COST_INFINITE;
    }
    const uint32_t heading = cell_heading(from, to);
    return heading < moves ? terrain_leg_cost(terrain, from, heading, cell_steps_between(from, to)) : COST_INFINITE;
}

static Cost corner_cost(Terrain *terrain, Cell from, Cell corner, Cell to) {
    const Cost first = path_leg_cost(terrain, HEADING_COUNT, from, corner);
    return first == COST_INFINITE ? first : first + path_leg_cost(terrain, HEADING_COUNT, corner, to);
}

/* Drives the two legs from points[0] to points[2] in the other order, if that costs the same. */
static bool swap_legs(Terrain *terrain, Cell *points, bool are_plain) {
    const Cell corner = {points[0].x + points[2].x - points[1].x, points[0].y + points[2].y - points[1].y};
    const Rect floor = frame_floor_around(terrain_frame(terrain), points[0]);
    if (!rect_contains(floor, corner) || !rect_contains(floor, points[1]) || !rect_contains(floor, points[2])) {
        return false;
    }
    const Cost swapped = corner_cost(terrain, points[0], corner, points[2]);
    if (swapped >= COST_INFINITE || swapped != (are_plain ? cost_on_open_floor(points[0], points[1], HEADING_COUNT) +
                                                                cost_on_open_floor(points[1], points[2], HEADING_COUNT)
                                                          : corner_cost(terrain, points[0], points[1], points[2]))) {
        return false;
    }
    points[1] = corner;
    return true;
}

static bool are_parallel(const Frame *frame, const Cell *leg, Cell from, Cell to) {
    return cell_heading(leg[0], leg[1]) == cell_heading(from, to) && frame_same_floor(frame, leg[0], leg[1]) &&
           frame_same_floor(frame, leg[1], from) && frame_same_floor(frame, from, to);
}

static void append(Path *path, const Frame *frame, Cell point) {
    const Cell *end = &path->points[path->count - 1];
    if (path->count > 1 && are_parallel(frame, end - 1, *end, point)) {
        path->count--;
    }
    path->points[path->count++] = point;
}

/* While the last three legs zigzag, swaps the middle one with a neighbour, which saves a turn or two. */
static void straighten_end(Path *path, Terrain *terrain, bool is_plain) {
    while (path->count >= 4) {
        Cell *last = &path->points[path->count - 4];
        if (!are_parallel(terrain_frame(terrain), last, last[2], last[3]) ||
            !(swap_legs(terrain, last + 1, is_plain) || swap_legs(terrain, last, is_plain))) {
            return;
        }
        const Cell redone[3] = {last[1], last[2], last[3]};
        path->count -= 3;
        for (size_t i = 0; i < 3; i++) {
            append(path, terrain_frame(terrain), redone[i]);
        }
    }
}

static size_t size_for(size_t points, bool with_paces) {
    return sizeof(Path) + points * (sizeof(Cell) + with_paces * sizeof(Pace));
}

static Path *path_new(size_t points, bool with_paces, Cell first) {
    Path *path = malloc(size_for(points, with_paces));
    if (path) {
        *path = (Path){.count = 1};
        atomic_init(&path->refs, 1);
        path->points[0] = first;
    }
    return path;
}

static Path *with_bounds(Path *path) {
    path->bounds = RECT_EMPTY;
    for (size_t i = 0; i < path->count; i++) {
        path->bounds = rect_union(path->bounds, rect_of(path->points[i]));
    }
    return path;
}

Path *path_from_search(const Edge *legs, size_t count, const GridSpace *space, Cost *cost) {
    Path *path = path_new(count, false, space->space.place(&space->space, legs[0].node));
    if (!path) {
        return NULL;
    }
    *cost = 0;
    Cost plain = 0;
    bool rides = false;
    for (size_t i = 1; i < count; i++) {
        if (legs[i].heading != HEADING_TURN) {
            *cost += legs[i].cost;
            const Cell to = space->space.place(&space->space, legs[i].node);
            plain += cost_on_open_floor(path_end(path), to, HEADING_COUNT);
            rides |= legs[i].heading == HEADING_RIDE;
            append(path, terrain_frame(space->terrain), to);
        }
        if (!space->turn_cost && (i < 2 || legs[i - 2].heading != HEADING_KEPT)) {
            straighten_end(path, space->terrain, !rides && plain == *cost);
        }
    }
    path->has_middle = true;
    path->last_clear = path->count - 1;
    return with_bounds(path);
}

Path *path_from_lead(const Lead *lead) {
    Path *path = path_new(lead_cell_count(lead), false, lead_cell(lead, 0));
    for (; path && path->count < lead_cell_count(lead); path->count++) {
        path->points[path->count] = lead_cell(lead, path->count);
    }
    return path ? with_bounds(path) : NULL;
}

static Path *copy_stretch(const Stretch *stretch, size_t spare) {
    Path *path = path_new(stretch->count + 1 + spare, false, stretch->from);
    for (; path && path->count <= stretch->count; path->count++) {
        path->points[path->count] = stretch->points[path->count - 1];
    }
    return path ? with_bounds(path) : NULL;
}

Path *path_of_stretch(const Stretch *stretch) {
    return copy_stretch(stretch, 0);
}

static Cell step_towards(const Frame *frame, Cell from, Cell to) {
    return frame_same_floor(frame, from, to) ? cell_step(from, cell_heading(from, to), 1) : to;
}

/* Finds the clear cell that is nearest to one end, makes it a waypoint, and gives its index. Needs room for one more.
 */
static bool mark_clear(Path *path, Terrain *terrain, bool from_end, uint32_t *index) {
    Cell *points = path->points;
    *index = from_end ? path->count - 1 : 0;
    Cell at = points[*index];
    while (!terrain_is_clear(terrain, at)) {
        if (cell_equal(at, points[*index])) {
            *index = from_end ? *index - 1 : *index + 1;
        }
        if (*index >= path->count) {
            return false;
        }
        at = step_towards(terrain_frame(terrain), at, points[*index]);
    }
    if (!cell_equal(at, points[*index])) {
        *index += from_end;
        memmove(points + *index + 1, points + *index, (path->count++ - *index) * sizeof(Cell));
        points[*index] = at;
    }
    return true;
}

Path *path_divide(const Stretch *stretch, Terrain *terrain) {
    Path *path = copy_stretch(stretch, 2);
    if (path) {
        path->has_middle =
            mark_clear(path, terrain, false, &path->first_clear) && mark_clear(path, terrain, true, &path->last_clear);
    }
    return path;
}

typedef struct {
    Cell cell;
    Pace pace;
} Waypoint;

typedef struct {
    Terrain *terrain;
    bool paced, failed;
    Waypoint *waypoints;
    size_t count, capacity;
    size_t settled; /* the waypoints that end a part, which no later leg may move */
} Joiner;

static void join_waypoint(Joiner *joiner, Cell cell, Pace pace) {
    Waypoint *waypoints = array_grow(joiner->waypoints, joiner->count, &joiner->capacity, sizeof *waypoints);
    if (!waypoints) {
        joiner->failed = true;
        return;
    }
    joiner->waypoints = waypoints;
    if (joiner->count > joiner->settled && joiner->count > 1) {
        const Waypoint *end = &waypoints[joiner->count - 1];
        const Cell leg[2] = {end[-1].cell, end->cell};
        joiner->count -=
            pace_equal(end->pace, pace) && are_parallel(terrain_frame(joiner->terrain), leg, end->cell, cell);
    }
    waypoints[joiner->count++] = (Waypoint){cell, pace};
}

/* Returns the index of the part's last waypoint. */
static uint32_t join_part(Joiner *joiner, Stretch part) {
    const Cell *points = part.points;
    Cell from = part.from;
    Terrain *terrain = joiner->terrain;
    if (!joiner->count) {
        join_waypoint(joiner, from, terrain_pace(terrain, from));
    }
    for (size_t i = 0; i < part.count; from = points[i++]) {
        if (!joiner->paced || !frame_same_floor(terrain_frame(terrain), from, points[i])) {
            join_waypoint(joiner, points[i], (Pace){0, 0});
            continue;
        }
        for (const uint32_t heading = cell_heading(from, points[i]); !cell_equal(from, points[i]);) {
            const Pace left = terrain_pace(terrain, from);
            from = cell_step(from, heading, 1);
            join_waypoint(joiner, from, pace_stricter(left, terrain_pace(terrain, from)));
        }
    }
    joiner->settled = joiner->count;
    return (uint32_t)joiner->count - 1;
}

static uint32_t join_lead(Joiner *joiner, const Path *lead) {
    return lead ? join_part(joiner, path_whole(lead)) : 0;
}

Path *path_join(const PathParts *parts, Terrain *terrain) {
    Joiner joiner = {.terrain = terrain, .paced = grid_limits_speeds(terrain->grid)};
    const uint32_t first_clear = join_lead(&joiner, parts->lead_out);
    const uint32_t last_clear = parts->middle ? join_part(&joiner, *parts->middle) : 0;
    join_lead(&joiner, parts->lead_in);
    bool limited = false;
    for (size_t i = 0; i < joiner.count; i++) {
        limited |= !pace_equal(joiner.waypoints[i].pace, (Pace){0, 0});
    }
    Path *path = joiner.failed || !joiner.count ? NULL : path_new(joiner.count, limited, joiner.waypoints->cell);
    if (path) {
        Pace *paces = limited ? (Pace *)(void *)(path->points + joiner.count) : NULL;
        for (size_t i = 0; i < joiner.count; i++) {
            path->points[i] = joiner.waypoints[i].cell;
            if (paces) {
                paces[i] = joiner.waypoints[i].pace;
            }
        }
        path->count = (uint32_t)joiner.count;
        path->has_middle = parts->middle != NULL;
        path->first_clear = first_clear;
        path->last_clear = last_clear;
        path->paces = paces;
    }
    free(joiner.waypoints);
    return path ? with_bounds(path) : NULL;
}

Path *path_retain(Path *path) {
    if (path) {
        refcount_retain(&path->refs);
    }
    return path;
}

void path_release(Path *path) {
    if (path && refcount_release(&path->refs)) {
        free(path);
    }
}

size_t path_bytes(const Path *path) {
    return path ? size_for(path->count, path->paces) : 0;
}
