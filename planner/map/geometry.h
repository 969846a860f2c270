#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t x, y;
} Cell;

/* Both corners are included. Empty when x0 > x1. */
typedef struct {
    int32_t x0, y0, x1, y1;
} Rect;

static const Rect RECT_EMPTY = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};

/* The four straight headings come first, so `moves` is also the number of headings that a vehicle has. */
enum { HEADING_STRAIGHT_COUNT = 4, HEADING_COUNT = 8 };
static const Cell HEADING_STEP[HEADING_COUNT] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

/* Eighths of a turn from +x towards +y, and back. */
static const uint8_t HEADING_EIGHTHS[HEADING_COUNT] = {0, 4, 2, 6, 1, 5, 7, 3};
static const uint8_t HEADING_AT_EIGHTH[HEADING_COUNT] = {0, 4, 2, 7, 1, 5, 3, 6};

static inline uint32_t heading_opposite(uint32_t heading) {
    return heading ^ 1U;
}

static inline int32_t min_i32(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t max_i32(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t sign_i32(int32_t value) {
    return (value > 0) - (value < 0);
}

static inline bool cell_equal(Cell a, Cell b) {
    return a.x == b.x && a.y == b.y;
}

static inline Cell cell_step(Cell from, uint32_t heading, int32_t steps) {
    return (Cell){from.x + HEADING_STEP[heading].x * steps, from.y + HEADING_STEP[heading].y * steps};
}

static inline int32_t cell_steps_between(Cell a, Cell b) {
    return max_i32(max_i32(a.x - b.x, b.x - a.x), max_i32(a.y - b.y, b.y - a.y));
}

/* `from` and `to` differ, and lie on one row, column or diagonal. */
static inline uint32_t cell_heading(Cell from, Cell to) {
    static const uint8_t BY_SIGNS[3][3] = {{5, 3, 6}, {1, 0, 0}, {7, 2, 4}};
    return BY_SIGNS[sign_i32(to.y - from.y) + 1][sign_i32(to.x - from.x) + 1];
}

static inline Rect rect_between(Cell a, Cell b) {
    return (Rect){min_i32(a.x, b.x), min_i32(a.y, b.y), max_i32(a.x, b.x), max_i32(a.y, b.y)};
}

static inline Rect rect_of(Cell cell) {
    return (Rect){cell.x, cell.y, cell.x, cell.y};
}

static inline bool rect_is_empty(Rect rect) {
    return rect.x0 > rect.x1 || rect.y0 > rect.y1;
}

static inline uint64_t rect_cells(Rect rect) {
    return (uint64_t)((int64_t)rect.x1 - rect.x0 + 1) * (uint64_t)((int64_t)rect.y1 - rect.y0 + 1);
}

static inline bool rect_contains(Rect rect, Cell cell) {
    return cell.x >= rect.x0 && cell.x <= rect.x1 && cell.y >= rect.y0 && cell.y <= rect.y1;
}

static inline bool rect_covers(Rect outer, Rect inner) {
    return inner.x0 >= outer.x0 && inner.x1 <= outer.x1 && inner.y0 >= outer.y0 && inner.y1 <= outer.y1;
}

static inline Rect rect_union(Rect a, Rect b) {
    return (Rect){min_i32(a.x0, b.x0), min_i32(a.y0, b.y0), max_i32(a.x1, b.x1), max_i32(a.y1, b.y1)};
}

static inline Rect rect_intersection(Rect a, Rect b) {
    return (Rect){max_i32(a.x0, b.x0), max_i32(a.y0, b.y0), min_i32(a.x1, b.x1), min_i32(a.y1, b.y1)};
}

static inline bool rect_overlaps(Rect a, Rect b) {
    return !rect_is_empty(rect_intersection(a, b));
}

static inline Rect rect_grow(Rect rect, int32_t cells) {
    return (Rect){rect.x0 - cells, rect.y0 - cells, rect.x1 + cells, rect.y1 + cells};
}

static inline Cell rect_nearest(Rect rect, Cell cell) {
    return (Cell){min_i32(max_i32(cell.x, rect.x0), rect.x1), min_i32(max_i32(cell.y, rect.y0), rect.y1)};
}
