#include "planner/map/obstacles.h"

typedef struct {
    Rect area;
    uint8_t *mask;
    size_t stride;
} Canvas;

static uint8_t *row_of(const Canvas *canvas, int32_t x, int32_t y) {
    return canvas->mask + (size_t)(y - canvas->area.y0) * canvas->stride + (x - canvas->area.x0);
}

static void fill(const Canvas *canvas, Rect part, uint8_t value) {
    for (int32_t y = part.y0; y <= part.y1; y++) {
        memset(row_of(canvas, part.x0, y), value, (size_t)(part.x1 - part.x0) + 1);
    }
}

static inline void add_row(uint8_t *restrict row, const uint16_t *values, int32_t width, uint16_t bits,
                           uint16_t least) {
    for (int32_t x = 0; x < width; x++) {
        row[x] |= (uint16_t)(values[x] & bits) >= least ? OBSTACLE : 0;
    }
}

/* Adds the cells of one tile's part that have any of `bits`, and are at least `least`. */
static inline bool add_layer(const Canvas *canvas, const Layer *layer, Rect part, uint16_t bits, uint16_t least) {
    const Cell first = {part.x0, part.y0};
    if (layer_tile_is_blank(layer, tile_index_of(first))) {
        return false;
    }
    const uint16_t *values = layer_tile(layer, tile_index_of(first)) + tile_offset_of(first);
    const int32_t width = part.x1 - part.x0 + 1;
    const size_t stride = canvas->stride;
    uint8_t *row = row_of(canvas, part.x0, part.y0);
    for (int32_t y = part.y0; y <= part.y1; y++, values += TILE_SIDE, row += stride) {
        /* The widths of a tile and of its rim are constants, for loops without a remainder. */
        if (width == TILE_SIDE) {
            add_row(row, values, TILE_SIDE, bits, least);
        } else if (width == 1) {
            add_row(row, values, 1, bits, least);
        } else {
            add_row(row, values, width, bits, least);
        }
    }
    return true;
}

static bool add_zone(const Canvas *canvas, const Obstacles *obstacles, const Zone *zone) {
    Rect part;
    size_t cursor = 0;
    if (!zone->rules.blocked || !rect_overlaps(zone->bounds, canvas->area) ||
        !zone_binds(zone, &obstacles->profile->type, obstacles->profile->loaded) ||
        (zone->rules.allow_exit && obstacles->caught_at &&
         zone_next_part(zone, rect_of(*obstacles->caught_at), &cursor, &part))) {
        return false;
    }
    for (cursor = 0; zone_next_part(zone, canvas->area, &cursor, &part);) {
        fill(canvas, part, OBSTACLE);
    }
    return true;
}

bool obstacles_read(const Obstacles *obstacles, Rect floor, Rect area, uint8_t *mask, size_t stride) {
    const Grid *grid = obstacles->grid;
    const Canvas canvas = {area, mask, stride};
    const Rect inside = rect_intersection(area, floor);
    const uint16_t closing = obstacles->profile->unknown_weight ? LAYOUT_WALL : LAYOUT_WALL | LAYOUT_UNKNOWN;
    bool any = !rect_covers(floor, area);
    memset(mask, any ? OBSTACLE : 0, stride * ((size_t)(area.y1 - area.y0) + 1));
    if (rect_is_empty(inside)) {
        return true;
    }
    if (any) {
        fill(&canvas, inside, 0);
    }
    for (Cell first = {inside.x0, inside.y0}; first.y <= inside.y1; first.y = (first.y | TILE_MASK) + 1) {
        for (first.x = inside.x0; first.x <= inside.x1; first.x = (first.x | TILE_MASK) + 1) {
            const Rect part = rect_intersection(inside, tile_rect(tile_index_of(first)));
            any |= add_layer(&canvas, grid->layers[GRID_LAYOUT], part, closing, 1);
            any |= add_layer(&canvas, grid->layers[GRID_BLOCKS], part, UINT16_MAX, 1);
            any |= add_layer(&canvas, grid->layers[GRID_KEEPOUT], part, UINT16_MAX, KEEPOUT_FORBIDDEN);
        }
    }
    for (size_t i = 0; i < roster_count(grid->rosters[ROSTER_ZONES]); i++) {
        any |= add_zone(&canvas, obstacles, grid_zone_at(grid, i));
    }
    return any;
}

static double gap_to_square(double least, double most, int32_t centre) {
    const double gap = least > centre ? least - centre : centre - most;
    return gap > 0.5 ? gap - 0.5 : 0;
}

static double point_to_square(Point point, Cell cell) {
    const Point gap = {gap_to_square(point.x, point.x, cell.x), gap_to_square(point.y, point.y, cell.y)};
    return point_distance(gap, (Point){0, 0});
}

/* The nearest pair of points has an end of the segment or a corner of the square in it. */
static double segment_to_square(Point a, Point b, Cell cell) {
    if (segment_meets(a, b, rect_of(cell), 0.5 - POINT_EPSILON)) {
        return -1;
    }
    double least = fmin(point_to_square(a, cell), point_to_square(b, cell));
    for (uint32_t heading = HEADING_STRAIGHT_COUNT; heading < HEADING_COUNT && !point_equal(a, b); heading++) {
        const Point corner = {cell.x + HEADING_STEP[heading].x / 2.0, cell.y + HEADING_STEP[heading].y / 2.0};
        least = fmin(least, segment_distance(a, b, corner));
    }
    return least;
}

enum { CHUNK = 64 };

static double distance_in_chunk(const uint8_t *mask, Rect chunk, Point a, Point b, double least) {
    const Point low = {fmin(a.x, b.x), fmin(a.y, b.y)};
    const Point high = {fmax(a.x, b.x), fmax(a.y, b.y)};
    for (Cell cell = {chunk.x0, chunk.y0}; cell.y <= chunk.y1 && least >= 0; cell.y++, mask += CHUNK) {
        const double down = gap_to_square(low.y, high.y, cell.y);
        const uint8_t *end = mask + (chunk.x1 - chunk.x0 + 1);
        const uint8_t *first = down <= least ? memchr(mask, OBSTACLE, (size_t)(end - mask)) : NULL;
        for (const uint8_t *at = first; at && at < end; at++) {
            cell.x = chunk.x0 + (int32_t)(at - mask);
            const double across = gap_to_square(low.x, high.x, cell.x);
            if (*at && least >= 0 && across * across + down * down <= least * least) {
                least = fmin(least, segment_to_square(a, b, cell));
            }
        }
    }
    return least;
}

double obstacles_distance(const Obstacles *obstacles, Point a, Point b, double most) {
    const Rect floor = frame_floor_around(obstacles->grid->frame, cell_at(a));
    const Rect box = rect_grow(rect_between(cell_at(a), cell_at(b)), (int32_t)most + 1);
    uint8_t mask[CHUNK * CHUNK];
    for (int32_t y = box.y0; y <= box.y1; y += CHUNK) {
        for (int32_t x = box.x0; x <= box.x1 && most >= 0; x += CHUNK) {
            const Rect chunk = rect_intersection(box, (Rect){x, y, x + CHUNK - 1, y + CHUNK - 1});
            if (obstacles_read(obstacles, floor, chunk, mask, CHUNK)) {
                most = distance_in_chunk(mask, chunk, a, b, most);
            }
        }
    }
    return most;
}
