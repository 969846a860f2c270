#include "planner/search/tail.h"

Tail tail_of(Terrain *terrain, const Cell *waypoints, size_t count, Cost exit) {
    Tail tail = {malloc(count * sizeof(TailPoint)), 0};
    if (!tail.points) {
        return tail;
    }
    TailPoint point = {waypoints[count - 1], exit, 0};
    for (tail.points[tail.count++] = point; tail.count < count; tail.points[tail.count++] = point) {
        const Cell from = waypoints[count - 1 - tail.count];
        const int32_t steps = cell_steps_between(from, point.cell);
        const Cost plain = cost_on_open_floor(from, point.cell, HEADING_COUNT);
        if (!frame_same_floor(terrain_frame(terrain), from, point.cell) ||
            terrain_leg_cost(terrain, from, cell_heading(from, point.cell), steps) != plain) {
            break;
        }
        point = (TailPoint){from, point.rest + plain, point.steps + steps};
    }
    return tail;
}

Cost tail_rest(const Tail *tail, Cell cell, size_t *next) {
    const TailPoint *points = tail->points;
    for (size_t i = 0; i + 1 < tail->count;) {
        const int32_t away = cell_steps_between(cell, points[i].cell);
        if (away <= points[i + 1].steps - points[i].steps &&
            cell_equal(cell, cell_step(points[i].cell, cell_heading(points[i].cell, points[i + 1].cell), away))) {
            *next = i;
            return points[i].rest + cost_on_open_floor(cell, points[i].cell, HEADING_COUNT);
        }
        /* It cannot get there in fewer steps than that. */
        const int32_t least = points[i].steps + away;
        for (i++; i + 1 < tail->count && points[i + 1].steps < least;) {
            i++;
        }
    }
    return COST_INFINITE;
}

void tail_clear(Tail *tail) {
    free(tail->points);
    *tail = (Tail){0};
}
