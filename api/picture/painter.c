#include "api/picture/painter.h"

#include "planner/fleet/trace.h"
#include "planner/map/station.h"

static const Pattern DOTS = {{[3] = 0x1818, [4] = 0x1818, [11] = 0x1818, [12] = 0x1818}};
static const Pattern STRIPES = {{0x0303, 0x0606, 0x0c0c, 0x1818, 0x3030, 0x6060, 0xc0c0, 0x8181, 0x0303, 0x0606, 0x0c0c,
                                 0x1818, 0x3030, 0x6060, 0xc0c0, 0x8181}};

Ink ink_of_weight(int32_t weight) {
    return weight <= WEIGHT_PLAIN ? INK_FLOOR : (Ink)min_i32(INK_COST + weight / WEIGHT_PLAIN - 1, INK_DEAREST);
}

static Ink ink_of_cell(const uint16_t *const tiles[GRID_LAYERS], int32_t at) {
    const CellState state = {tiles[GRID_LAYOUT][at], tiles[GRID_BLOCKS][at], tiles[GRID_COSTS][at],
                             tiles[GRID_KEEPOUT][at]};
    if (cell_is_closed(state)) {
        return state.layout & LAYOUT_WALL ? INK_WALL : state.block ? INK_BLOCK : INK_KEEPOUT;
    }
    const Ink ink = cell_is_unknown(state) ? INK_UNKNOWN : ink_of_weight(cell_weight(state));
    return ink == INK_FLOOR && tiles[GRID_SPEEDS][at] ? INK_SLOW : ink;
}

/* A bit for each cell of a tile's row that differs from the one before it. */
static uint32_t changes_in_row(const uint16_t *row) {
    if (memcmp(row, row + 1, TILE_MASK * sizeof *row) == 0) {
        return 0;
    }
    uint32_t changes = 0;
    for (uint32_t x = 1; x < TILE_SIDE; x++) {
        changes |= (uint32_t)(row[x] != row[x - 1]) << x;
    }
    return changes;
}

static void paint_tile(const Canvas *canvas, const Grid *grid, TileIndex index) {
    const uint16_t *tiles[GRID_LAYERS];
    const uint16_t *varied[GRID_LAYERS];
    size_t varied_count = 0;
    for (size_t i = 0; i < GRID_LAYERS; i++) {
        tiles[i] = layer_tile(grid->layers[i], index);
        if (!layer_tile_is_blank(grid->layers[i], index) &&
            memcmp(tiles[i], tiles[i] + 1, (TILE_CELLS - 1) * sizeof *tiles[i]) != 0) {
            varied[varied_count++] = tiles[i];
        }
    }
    if (!varied_count) {
        canvas_fill(canvas, tile_rect(index), ink_of_cell(tiles, 0));
        return;
    }
    for (int32_t row = 0; row < TILE_CELLS; row += TILE_SIDE) {
        uint64_t ends = (uint64_t)1 << TILE_SIDE;
        for (size_t i = 0; i < varied_count; i++) {
            ends |= changes_in_row(varied[i] + row);
        }
        for (int32_t first = row; ends; ends &= ends - 1) {
            const int32_t end = row + __builtin_ctzll(ends);
            canvas_fill(canvas, rect_between(tile_cell(index, first), tile_cell(index, end - 1)),
                        ink_of_cell(tiles, first));
            first = end;
        }
    }
}

static Pattern arrows_along(Point direction) {
    const double middle = PATTERN_SIDE / 2.0;
    const double length = hypot(direction.x, direction.y);
    const Point way = {direction.x / length, direction.y / length};
    const Point tip = {middle + 5 * way.x, middle + 5 * way.y};
    const Point tail = {middle - 5 * way.x, middle - 5 * way.y};
    const Point left = {middle + way.x - 3 * way.y, middle + way.y + 3 * way.x};
    const Point right = {middle + way.x + 3 * way.y, middle + way.y - 3 * way.x};
    Pattern pattern = {{0}};
    for (int32_t y = 0; y < PATTERN_SIDE; y++) {
        for (int32_t x = 0; x < PATTERN_SIDE; x++) {
            const Point pixel = point_of((Cell){x, y});
            const double distance = fmin(segment_distance(tail, tip, pixel),
                                         fmin(segment_distance(left, tip, pixel), segment_distance(right, tip, pixel)));
            pattern.rows[y] |= (uint16_t)((uint32_t)(distance < 0.7) << x);
        }
    }
    return pattern;
}

static void paint_rule(const Canvas *canvas, const Zone *zone, Ink ground, const Pattern *pattern, Ink figure) {
    Rect part;
    for (size_t cursor = 0; zone_next_part(zone, canvas->part, &cursor, &part);) {
        canvas_fill(canvas, part, ground);
        canvas_hatch(canvas, part, pattern, figure);
    }
}

void paint_zone(const Canvas *canvas, const Zone *zone, Point one_way) {
    const ZoneRules *rules = &zone->rules;
    if (rules->blocked) {
        paint_rule(canvas, zone, INK_CLOSED, &STRIPES, INK_CLOSED_STRIPE);
    }
    if (rules->weight) {
        paint_rule(canvas, zone, ink_of_weight(rules->weight), NULL, INK_FLOOR);
    }
    if (rules->max_speed > 0) {
        paint_rule(canvas, zone, INK_SLOW, &DOTS, INK_SLOW_DOT);
    }
    if (zone->against && rect_overlaps(zone->bounds, canvas->part)) {
        const Pattern arrows = arrows_along(one_way);
        paint_rule(canvas, zone, INK_ONE_WAY, &arrows, INK_ONE_WAY_ARROW);
    }
}

void paint_map(const Canvas *canvas, const Grid *grid) {
    const TileIndex first = tile_index_of((Cell){canvas->part.x0, canvas->part.y0});
    const TileIndex last = tile_index_of((Cell){canvas->part.x1, canvas->part.y1});
    for (TileIndex index = first; index.row <= last.row; index.row++) {
        for (index.column = first.column; index.column <= last.column; index.column++) {
            paint_tile(canvas, grid, index);
        }
    }
    for (size_t i = 0; i < roster_count(grid->rosters[ROSTER_ZONES]); i++) {
        const Zone *zone = grid_zone_at(grid, i);
        const Place *corner = zone->where.places;
        const Point way = zone->rules.one_way;
        paint_zone(canvas, zone,
                   corner->form == PLACE_POSE ? frame_direction(grid->frame, corner->floor, way, PLACE_CELL) : way);
    }
    for (size_t i = 0; i < roster_count(grid->rosters[ROSTER_STATIONS]); i++) {
        const Station *station = (const Station *)grid->rosters[ROSTER_STATIONS]->entries[i];
        for (size_t place = 0; place < station->count; place++) {
            canvas_mark(canvas, frame_point(grid->frame, &station->places[place]), MARK_SQUARE, INK_STATION);
        }
    }
    for (size_t i = 0; i < grid->frame->landing_count; i++) {
        canvas_mark(canvas, point_of(grid->frame->landings[i].cell), MARK_TRIANGLE, INK_LIFT);
    }
}

typedef struct {
    const Canvas *canvas;
    Point at;
} Pen;

static void paint_leg(void *context, const Vertex *vertex) {
    Pen *pen = context;
    if (!vertex->by_lift) {
        canvas_line(pen->canvas, pen->at, vertex->point, INK_ROUTE);
    }
    pen->at = vertex->point;
}

void paint_route(const Canvas *canvas, const Route *route) {
    const Way *way = &route->way;
    if (!way->frame) {
        return;
    }
    way_trace(way, TRACE_WAYPOINTS, paint_leg, &(Pen){canvas, way->start});
    if (route->trip.has_goal && way->goal_place.form != PLACE_STATION) {
        canvas_mark(canvas, way->goal, MARK_DIAMOND, INK_GOAL);
    }
    if (frame_same_floor(way->frame, cell_at(way->start), (Cell){canvas->part.x0, canvas->part.y0})) {
        const double radius = route->trip.vehicle.numbers[VEHICLE_RADIUS] / frame_cell_size(way->frame);
        canvas_ring(canvas, way->start, radius, INK_BODY);
        canvas_mark(canvas, way->start, MARK_DISC, INK_VEHICLE);
    }
}

void paint_search(const Canvas *canvas, const Layer *sketch) {
    LayerRun run = {.index.row = canvas->part.y0 / TILE_SIDE};
    while (layer_next_run(sketch, UINT16_MAX, &run) && run.index.row <= canvas->part.y1 / TILE_SIDE) {
        canvas_fill(canvas, run.area, INK_SEARCH);
    }
}
