/* picture.txt: a map and its routes, a letter for each cell. */
#include "api/handlers.h"

#include <math.h>

enum { MOST_LETTERS = 4000000, CELLS_PER_BYTE_OF_WORK = 2 };

/* Where one letter stands for many cells, the latest in this list shows. */
static const char LETTERS[] = ".123456789+?#X*GS";
enum { RANK_FLOOR, RANK_DEAREST = 10, RANK_UNKNOWN, RANK_WALL, RANK_BLOCK, RANK_ROUTE, RANK_GOAL, RANK_VEHICLE };

typedef struct {
    Rect part;
    double scale;
    size_t width, height;
    uint8_t *ranks; /* rows of width + 1, in the reply's own buffer */
} Canvas;

static Canvas canvas_for(const Call *call) {
    const Rect bounds = grid_bounds(call->effects.grid);
    Canvas canvas = {.part = call->query.has_rect ? rect_intersection(call->query.rect, bounds) : bounds,
                     .scale = call->query.scale};
    if (rect_is_empty(canvas.part)) {
        return canvas;
    }
    if (canvas.scale == 0) {
        canvas.scale = 1 / ceil(sqrt((double)rect_cells(canvas.part) / (MOST_LETTERS / 2.0)));
    }
    canvas.width = (size_t)ceil((canvas.part.x1 - canvas.part.x0 + 1) * canvas.scale);
    canvas.height = (size_t)ceil((canvas.part.y1 - canvas.part.y0 + 1) * canvas.scale);
    return canvas;
}

typedef struct {
    size_t first, end;
} Span;

/* The letters along one axis that show a cell: at least one. */
static Span span_of(int32_t offset, double scale, size_t size) {
    const size_t first = (size_t)(offset * scale);
    const size_t end = (size_t)((offset + 1) * scale);
    return (Span){first, end >= size ? size : end > first ? end : first + 1};
}

static void paint(const Canvas *canvas, Cell cell, uint8_t rank) {
    if (rank == RANK_FLOOR || !rect_contains(canvas->part, cell)) {
        return;
    }
    const Span rows = span_of(cell.y - canvas->part.y0, canvas->scale, canvas->height);
    const Span columns = span_of(cell.x - canvas->part.x0, canvas->scale, canvas->width);
    for (size_t y = rows.first; y < rows.end; y++) {
        for (size_t x = columns.first; x < columns.end; x++) {
            uint8_t *shown = &canvas->ranks[y * (canvas->width + 1) + x];
            *shown = rank > *shown ? rank : *shown;
        }
    }
}

static uint8_t rank_of(CellState state) {
    if (!cell_is_open(state)) {
        return state.layout & LAYOUT_WALL ? RANK_WALL : state.block ? RANK_BLOCK : RANK_UNKNOWN;
    }
    const int32_t weight = cell_weight(state);
    return (uint8_t)(weight == WEIGHT_PLAIN ? RANK_FLOOR : min_i32(weight / WEIGHT_PLAIN, RANK_DEAREST));
}

static void paint_route(const Canvas *canvas, const Route *route) {
    const Path *path = route->way.path;
    Cell at = route->trip.position;
    paint(canvas, at, RANK_VEHICLE);
    for (uint32_t i = route->way.next; path && i < path->count; i++) {
        for (const uint32_t heading = cell_heading(at, path->points[i]); !cell_equal(at, path->points[i]);) {
            at = cell_step(at, heading, 1);
            paint(canvas, at, RANK_ROUTE);
        }
    }
    if (route->trip.has_goal) {
        paint(canvas, route->trip.goal, RANK_GOAL);
    }
}

static void paint_all(const Canvas *canvas, const Effects *effects) {
    for (Cell cell = {0, canvas->part.y0}; cell.y <= canvas->part.y1; cell.y++) {
        for (cell.x = canvas->part.x0; cell.x <= canvas->part.x1; cell.x++) {
            paint(canvas, cell, rank_of(grid_state(effects->grid, cell)));
        }
    }
    for (size_t i = 0; i < effects->batch.count; i++) {
        paint_route(canvas, &effects->batch.tasks[i].answer.route);
    }
}

void write_picture(Call *call) {
    Canvas canvas = canvas_for(call);
    Buffer *out = &call->reply.body;
    const size_t size = (canvas.width + 1) * canvas.height;
    if (rect_is_empty(canvas.part)) {
        problem_set(&call->problem, PROBLEM_OFF_MAP, "?rect is off the map, whose cells run from [0, 0] to [%d, %d].",
                    call->effects.grid->width - 1, call->effects.grid->height - 1);
    } else if (canvas.width * canvas.height > MOST_LETTERS) {
        problem_set(&call->problem, PROBLEM_TOO_LARGE,
                    "The picture would be %zu x %zu, over the limit of %d letters. Choose a smaller rect or scale.",
                    canvas.width, canvas.height, MOST_LETTERS);
    } else if (buffer_reserve(out, size)) {
        call->reply.content_type = "text/plain; charset=utf-8";
        canvas.ranks = memset(out->data, RANK_FLOOR, size);
        paint_all(&canvas, &call->effects);
        for (size_t i = 0; i < size; i++) {
            out->data[i] = (char)(i % (canvas.width + 1) == canvas.width ? '\n' : LETTERS[canvas.ranks[i]]);
        }
        out->size = size;
    }
}

size_t size_of_picture(const Call *call) {
    const Canvas canvas = canvas_for(call);
    const size_t letters = canvas.width * canvas.height;
    size_t size = letters && letters <= MOST_LETTERS ? letters + rect_cells(canvas.part) / CELLS_PER_BYTE_OF_WORK : 0;
    for (size_t i = 0; size && i < call->effects.batch.count; i++) {
        const Route *route = &call->effects.batch.tasks[i].answer.route;
        size += way_length(&route->way, route->trip.position) / COST_UNIT;
    }
    return size;
}
