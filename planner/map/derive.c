/* A cell is clear if its centre keeps the radius and margin from every point of every obstacle. That is an exact
 * Euclidean distance transform, in the two passes of Meijster, Roerdink and Hesselink (2000), cut off at one distance.
 *
 * Steps need no test of their own. Obstacles are squares between the centres, so a point is no nearer to one than the
 * nearest of the four centres around it, and a diagonal step needs all four to be clear. */
#include "planner/map/derive.h"

/* A window is a tile with a rim of one cell. Its rows are padded, so that each pass is a loop that vectorises. */
enum { ROWS = TILE_SIDE + 2, STRIDE = 48, WINDOW_CELLS = ROWS * STRIDE };

#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
static const uint16_t NO_SURCHARGES[TILE_CELLS];
static const uint8_t NOT_AGAINST[TILE_CELLS];
static const float NO_MAX_SPEEDS[TILE_CELLS];
#define UNIFORM_TILE .surcharges = NO_SURCHARGES, .against = NOT_AGAINST, .max_speeds = NO_MAX_SPEEDS
static TerrainTile open_tile = {UNIFORM_TILE};
#define CLOSED_LANES                                                                                                   \
    { FOUR(FOUR({UINT32_MAX, UINT32_MAX}, {UINT32_MAX, UINT32_MAX})) }
static TerrainTile closed_tile = {.halts = {{FOUR({UINT32_MAX, 0})}, {FOUR(CLOSED_LANES)}},
                                  .moves = {FOUR(FOUR(FOUR(FOUR(FOUR(MOVES_BARRED | MOVES_CLOSED)))))},
                                  UNIFORM_TILE};

typedef struct {
    Rect rim, floor;
    bool has_surcharges, has_one_ways, has_max_speeds, has_landings;
    uint8_t closed[WINDOW_CELLS]; /* OBSTACLE or 0 */
    uint16_t surcharges[WINDOW_CELLS];
    uint8_t against[WINDOW_CELLS];
    float max_speeds[WINDOW_CELLS];
} Window;

static size_t offset_in(const Window *window, int32_t x, int32_t y) {
    return (size_t)(y - window->rim.y0) * STRIDE + (size_t)(x - window->rim.x0);
}

/* spans[d] is one more than the columns that an obstacle closes to each side, d rows away. */
static void fill_spans(int16_t *spans, int32_t reach, double clearance) {
    int32_t columns = reach;
    for (int32_t rows = 0; rows <= reach; rows++) {
        const Point corner = {0.5, fmin(rows, 0.5)};
        while (columns > 0 && point_distance(corner, (Point){columns, rows}) >= clearance - POINT_EPSILON) {
            columns--;
        }
        spans[rows] = (int16_t)(columns + 1);
    }
    spans[reach + 1] = 0;
}

/* For each of the window's rows and each column of the mask, the rows to the nearest obstacle, up to reach + 1.
 * It goes down first, and then upwards, where it keeps the lesser. */
static void measure_columns(const uint8_t *mask, size_t side, int32_t reach, bool upwards,
                            int16_t *restrict distances) {
    int16_t *restrict running = distances + ROWS * side;
    const int16_t far = (int16_t)(reach + 1);
    for (size_t x = 0; x < side; x++) {
        running[x] = far;
    }
    for (int32_t i = 0; i < reach + ROWS; i++) {
        const int32_t y = upwards ? 2 * reach + ROWS - 1 - i : i;
        const uint8_t *row = mask + (size_t)y * side;
        for (size_t x = 0; x < side; x++) {
            running[x] = (int16_t)(row[x] ? 0 : running[x] + (running[x] < far));
        }
        int16_t *kept = i >= reach ? distances + (size_t)(y - reach) * side : NULL;
        for (size_t x = 0; kept && x < side; x++) {
            kept[x] = (int16_t)(upwards && kept[x] < running[x] ? kept[x] : running[x]);
        }
    }
}

static void close_row(const int16_t *distances, const int16_t *spans, int32_t reach, uint8_t *closed) {
    int32_t from_left = 0;
    int32_t from_right = 0;
    for (int32_t i = 0; i < reach + ROWS; i++) {
        from_left = max_i32(from_left - 1, spans[distances[i]]);
        from_right = max_i32(from_right - 1, spans[distances[2 * reach + ROWS - 1 - i]]);
        if (i >= reach) {
            closed[i - reach] |= from_left > 0 ? OBSTACLE : 0;
            closed[reach + ROWS - 1 - i] |= from_right > 0 ? OBSTACLE : 0;
        }
    }
}

static bool read_closed(const Obstacles *obstacles, Window *window) {
    const Frame *frame = obstacles->grid->frame;
    const int32_t reach = profile_reach(obstacles->profile, frame);
    if (!reach) {
        obstacles_read(obstacles, window->floor, window->rim, window->closed, STRIDE);
        return true;
    }
    const size_t side = ROWS + 2 * (size_t)reach;
    const size_t numbers = (ROWS + 2) * side;
    int16_t *distances = malloc(numbers * sizeof *distances + side * side);
    if (!distances) {
        return false;
    }
    int16_t *spans = distances + numbers - side;
    uint8_t *mask = (uint8_t *)(distances + numbers);
    memset(window->closed, 0, sizeof window->closed);
    if (obstacles_read(obstacles, window->floor, rect_grow(window->rim, reach), mask, side)) {
        fill_spans(spans, reach, (obstacles->profile->radius + obstacles->profile->margin) / frame_cell_size(frame));
        measure_columns(mask, side, reach, false, distances);
        measure_columns(mask, side, reach, true, distances);
        for (size_t y = 0; y < ROWS; y++) {
            close_row(distances + y * side, spans, reach, window->closed + y * STRIDE);
        }
    }
    free(distances);
    return true;
}

static void read_surcharges(const Obstacles *obstacles, Window *window) {
    const Grid *grid = obstacles->grid;
    const Rect inside = rect_intersection(window->rim, window->floor);
    uint16_t values[GRID_LAYERS][WINDOW_CELLS];
    for (GridLayer layer = GRID_LAYOUT; layer <= GRID_KEEPOUT; layer++) {
        memset(values[layer], 0, sizeof values[layer]);
        if (layer != GRID_BLOCKS && grid->layers[layer]->tiles_in_use) {
            layer_read_area(grid->layers[layer], inside, &values[layer][offset_in(window, inside.x0, inside.y0)],
                            STRIDE);
        }
    }
    const uint16_t unknown_weight = obstacles->profile->unknown_weight;
    uint16_t any = 0;
    for (size_t i = 0; i < WINDOW_CELLS; i++) {
        const CellState state = {values[GRID_LAYOUT][i], 0, values[GRID_COSTS][i], values[GRID_KEEPOUT][i]};
        const uint16_t weight = cell_weight(state);
        const uint16_t least = state.layout & LAYOUT_UNKNOWN ? unknown_weight : 0;
        const uint16_t surcharge = (uint16_t)((weight > least ? weight : least) - WEIGHT_PLAIN);
        window->surcharges[i] = surcharge;
        any |= surcharge;
    }
    window->has_surcharges = any != 0;
}

/* Zeroes an array of the window at its first use. */
static void begin(bool *used, bool needed, void *array, size_t bytes) {
    if (needed && !*used) {
        memset(array, 0, bytes);
        *used = true;
    }
}

static void paint_zone_cell(Window *window, const Zone *zone, size_t at) {
    if (zone->rules.weight > WEIGHT_PLAIN) {
        window->surcharges[at] = (uint16_t)max_i32(window->surcharges[at], zone->rules.weight - WEIGHT_PLAIN);
    }
    if (zone->against) {
        window->against[at] |= zone->against;
    }
    const float max_speed = (float)zone->rules.max_speed;
    if (max_speed > 0 && (window->max_speeds[at] == 0 || max_speed < window->max_speeds[at])) {
        window->max_speeds[at] = max_speed;
    }
}

static void read_zones(const Obstacles *obstacles, Window *window) {
    const Rect inside = rect_intersection(window->rim, window->floor);
    for (size_t i = 0; i < roster_count(obstacles->grid->rosters[ROSTER_ZONES]); i++) {
        const Zone *zone = grid_zone_at(obstacles->grid, i);
        Rect part;
        for (size_t cursor = 0; zone_next_part(zone, inside, &cursor, &part) &&
                                zone_binds(zone, &obstacles->profile->type, obstacles->profile->loaded);) {
            begin(&window->has_surcharges, zone->rules.weight > WEIGHT_PLAIN, window->surcharges,
                  sizeof window->surcharges);
            begin(&window->has_one_ways, zone->against, window->against, sizeof window->against);
            begin(&window->has_max_speeds, zone->rules.max_speed > 0, window->max_speeds, sizeof window->max_speeds);
            for (int32_t y = part.y0; y <= part.y1; y++) {
                for (int32_t x = part.x0; x <= part.x1; x++) {
                    paint_zone_cell(window, zone, offset_in(window, x, y));
                }
            }
        }
    }
}

/* The bits follow HEADING_STEP, and a diagonal step needs both side cells clear. */
static void bar_steps(const Window *window, uint16_t *restrict moves) {
    for (size_t y = 0; y < TILE_SIDE; y++) {
        const uint8_t *above = window->closed + y * STRIDE;
        const uint8_t *row = above + STRIDE;
        const uint8_t *below = row + STRIDE;
        for (size_t x = 0; x < TILE_SIDE; x++) {
            const uint8_t sides = (uint8_t)((row[x + 2] & (1U | 16U | 64U)) | (row[x] & (2U | 32U | 128U)) |
                                            (below[x + 1] & (4U | 16U | 128U)) | (above[x + 1] & (8U | 32U | 64U)));
            const uint8_t corners =
                (uint8_t)((below[x + 2] & 16U) | (above[x] & 32U) | (above[x + 2] & 64U) | (below[x] & 128U));
            const uint8_t self = row[x + 1];
            moves[y * TILE_SIDE + x] =
                (uint16_t)((uint8_t)(sides | corners | self) | (self & (MOVES_CLOSED >> 8U)) << 8U);
        }
    }
}

static void flag_surcharges(const Window *window, uint16_t *restrict moves) {
    for (size_t y = 0; y < TILE_SIDE; y++) {
        for (size_t x = 0; x < TILE_SIDE; x++) {
            const uint16_t own = window->surcharges[(y + 1) * STRIDE + x + 1];
            uint16_t near = 0;
            uint16_t differs = 0;
#pragma GCC unroll 9
            for (size_t i = 0; i < 9; i++) {
                const size_t at = (y + i / 3) * STRIDE + x + i % 3;
                near |= window->surcharges[at];
                differs |= (uint16_t)((window->surcharges[at] ^ own) & (window->closed[at] ? 0 : UINT16_MAX));
            }
            moves[y * TILE_SIDE + x] |= (uint16_t)((near ? MOVES_NEAR_SURCHARGE : 0) | (differs ? MOVES_RIM : 0));
        }
    }
}

/* A step is inside a one-way zone if either of its cells is. */
static void bar_wrong_ways(const Window *window, uint16_t *restrict moves) {
    for (uint32_t heading = 0; heading < HEADING_COUNT; heading++) {
        const ptrdiff_t ahead = (ptrdiff_t)HEADING_STEP[heading].y * STRIDE + HEADING_STEP[heading].x;
        const uint16_t bit = (uint16_t)(1U << heading);
        for (size_t y = 0; y < TILE_SIDE; y++) {
            const uint8_t *row = &window->against[(y + 1) * STRIDE + 1];
            for (ptrdiff_t x = 0; x < TILE_SIDE; x++) {
                const uint8_t against = row[x] | row[x + ahead];
                moves[y * TILE_SIDE + (size_t)x] |=
                    (uint16_t)((against & bit) | (against ? MOVES_IRREGULAR | MOVES_RIM : 0));
            }
        }
    }
}

/* Returns whether there are any. */
static bool flag_landings(const Frame *frame, Rect area, uint16_t *moves) {
    bool any = false;
    for (size_t i = frame_first_landing(frame, area.y0);
         i < frame->landing_count && frame->landings[i].cell.y <= area.y1; i++) {
        if (rect_contains(area, frame->landings[i].cell)) {
            moves[tile_offset_of(frame->landings[i].cell)] |= MOVES_IRREGULAR | MOVES_RIM;
            any = true;
        }
    }
    return any;
}

/* Bit i is the low bit of byte i, on a little-endian machine. */
static uint64_t gather_bits(const uint8_t *bytes, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i += sizeof bits) {
        uint64_t eight = 0;
        memcpy(&eight, bytes + i, sizeof eight);
        bits |= (eight & UINT64_C(0x0101010101010101)) * UINT64_C(0x0102040810204080) >> 56U << i;
    }
    return bits;
}

static void find_halts(const Window *window, TerrainTile *tile) {
    uint64_t closed[ROWS];
    uint32_t rims[TILE_SIDE] = {0};
    for (size_t y = 0; y < ROWS; y++) {
        const uint8_t *row = window->closed + y * STRIDE;
        closed[y] = gather_bits(row, TILE_SIDE) | (uint64_t)((row[TILE_SIDE] & 1U) | (row[TILE_SIDE + 1] & 2U))
                                                      << TILE_SIDE;
    }
    const bool has_rims = window->has_surcharges || window->has_one_ways || window->has_landings;
    for (size_t y = 0; has_rims && y < TILE_SIDE; y++) {
        uint8_t row[TILE_SIDE];
        for (size_t x = 0; x < TILE_SIDE; x++) {
            row[x] = (tile->moves[y * TILE_SIDE + x] & MOVES_RIM) != 0;
        }
        rims[y] = (uint32_t)gather_bits(row, TILE_SIDE);
    }
    halts_derive(closed, rims, &tile->halts);
}

/* Copies the tile's part of a window's array to `*room`, and moves that on. */
static const void *keep(char **room, const void *array, size_t item_size) {
    char *kept = *room;
    for (size_t y = 0; y < TILE_SIDE; y++, *room += TILE_SIDE * item_size) {
        memcpy(*room, (const char *)array + ((y + 1) * STRIDE + 1) * item_size, TILE_SIDE * item_size);
    }
    return kept;
}

static TerrainTile *make_tile(const Window *window, const uint16_t *moves, Budget *budget) {
    const size_t cell_bytes = window->has_max_speeds * sizeof(float) + window->has_surcharges * sizeof(uint16_t) +
                              window->has_one_ways * sizeof(uint8_t);
    TerrainTile *uniform = *moves ? &closed_tile : &open_tile;
    if (!cell_bytes && memcmp(moves, uniform->moves, sizeof uniform->moves) == 0) {
        return uniform;
    }
    TerrainTile *tile = budget_allocate(budget, sizeof *tile + cell_bytes * TILE_CELLS);
    if (tile) {
        char *room = (char *)(tile + 1);
        memcpy(tile->moves, moves, sizeof tile->moves);
        tile->max_speeds = window->has_max_speeds ? keep(&room, window->max_speeds, sizeof(float)) : NO_MAX_SPEEDS;
        tile->surcharges = window->has_surcharges ? keep(&room, window->surcharges, sizeof(uint16_t)) : NO_SURCHARGES;
        tile->against = window->has_one_ways ? keep(&room, window->against, sizeof(uint8_t)) : NOT_AGAINST;
        atomic_init(&tile->refs, 1);
    }
    return tile;
}

static bool is_counted(const TerrainTile *tile) {
    return tile && tile != &open_tile && tile != &closed_tile;
}

TerrainTile *derive_tile(const Obstacles *obstacles, TileIndex index, Budget *budget) {
    const Grid *grid = obstacles->grid;
    const Rect area = tile_rect(index);
    Window window;
    window.rim = rect_grow(area, 1);
    window.floor = frame_floor_around(grid->frame, (Cell){area.x0, area.y0});
    window.has_surcharges = window.has_one_ways = window.has_max_speeds = false;
    if (!rect_overlaps(area, window.floor)) {
        return &closed_tile;
    }
    if (!read_closed(obstacles, &window)) {
        return NULL;
    }
    if (grid->layout_has_costs || grid->layers[GRID_COSTS]->tiles_in_use || grid->layers[GRID_KEEPOUT]->tiles_in_use ||
        obstacles->profile->unknown_weight) {
        read_surcharges(obstacles, &window);
    }
    read_zones(obstacles, &window);
    uint16_t moves[TILE_CELLS];
    bar_steps(&window, moves);
    if (window.has_surcharges) {
        flag_surcharges(&window, moves);
    }
    if (window.has_one_ways) {
        bar_wrong_ways(&window, moves);
    }
    window.has_landings = flag_landings(grid->frame, area, moves);
    TerrainTile *tile = make_tile(&window, moves, budget);
    if (is_counted(tile)) {
        find_halts(&window, tile);
    }
    return tile;
}

TerrainTile *terrain_tile_new(Budget *budget, const uint16_t *moves, const uint16_t *surcharges,
                              const float *max_speeds) {
    Window window = {.has_surcharges = memcmp(surcharges, NO_SURCHARGES, sizeof NO_SURCHARGES) != 0};
    for (size_t row = 0; row < TILE_SIDE; row++) {
        for (size_t column = 0; column < TILE_SIDE; column++) {
            const size_t at = (row + 1) * STRIDE + column + 1;
            window.surcharges[at] = surcharges[row * TILE_SIDE + column];
            window.max_speeds[at] = max_speeds[row * TILE_SIDE + column];
            window.has_max_speeds |= window.max_speeds[at] > 0;
        }
    }
    return make_tile(&window, moves, budget);
}

TerrainTile *derive_closed_tile(void) {
    return &closed_tile;
}

TerrainTile *terrain_tile_retain(TerrainTile *tile) {
    if (is_counted(tile)) {
        refcount_retain(&tile->refs);
    }
    return tile;
}

void terrain_tile_release(TerrainTile *tile) {
    if (is_counted(tile) && refcount_release(&tile->refs)) {
        budget_free(tile);
    }
}
