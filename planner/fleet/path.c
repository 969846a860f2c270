#include "planner/fleet/path.h"

#include <stdlib.h>

Cost path_leg_cost(const Grid *grid, Cell from, Cell to) {
    return grid_leg_cost(grid, from, cell_heading(from, to), cell_steps_between(from, to));
}

static Cost corner_cost(const Grid *grid, Cell from, Cell corner, Cell to) {
    const Cost first = path_leg_cost(grid, from, corner);
    return first == COST_INFINITE ? first : first + path_leg_cost(grid, corner, to);
}

/* Drives the two legs from points[0] to points[2] in the other order, if that costs the same. */
static bool swap_legs(const Grid *grid, Cell *points) {
    const Cell corner = {points[0].x + points[2].x - points[1].x, points[0].y + points[2].y - points[1].y};
    if (!rect_contains(grid_bounds(grid), corner)) {
        return false;
    }
    const Cost swapped = corner_cost(grid, points[0], corner, points[2]);
    if (swapped >= COST_INFINITE || swapped != corner_cost(grid, points[0], points[1], points[2])) {
        return false;
    }
    points[1] = corner;
    return true;
}

static void append(Path *path, Cell point) {
    const Cell *end = &path->points[path->count - 1];
    if (path->count > 1 && cell_heading(end[-1], *end) == cell_heading(*end, point)) {
        path->count--;
    }
    path->points[path->count++] = point;
}

/* While the last three legs zigzag, swaps the middle one with a neighbour, which saves a turn or two. */
static void straighten_end(Path *path, const Grid *grid) {
    while (path->count >= 4) {
        Cell *last = &path->points[path->count - 4];
        if (cell_heading(last[0], last[1]) != cell_heading(last[2], last[3]) ||
            !(swap_legs(grid, last + 1) || swap_legs(grid, last))) {
            return;
        }
        const Cell redone[3] = {last[1], last[2], last[3]};
        path->count -= 3;
        for (size_t i = 0; i < 3; i++) {
            append(path, redone[i]);
        }
    }
}

static size_t size_for(size_t points) {
    return sizeof(Path) + points * sizeof(Cell);
}

Path *path_from_search(const Search *search, const GridSpace *space) {
    size_t count = 0;
    const Edge *legs = search_legs(search, &count);
    Path *path = malloc(size_for(count));
    if (!path) {
        return NULL;
    }
    atomic_init(&path->refs, 1);
    path->points[0] = space->space.place(&space->space, legs[0].node);
    path->count = 1;
    for (size_t i = 1; i < count; i++) {
        append(path, space->space.place(&space->space, legs[i].node));
        straighten_end(path, space->grid);
    }
    path->bounds = RECT_EMPTY;
    for (size_t i = 0; i < path->count; i++) {
        path->bounds = rect_union(path->bounds, rect_between(path->points[i], path->points[i]));
    }
    return path;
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
    return path ? size_for(path->count) : 0;
}
