/* picture.txt and picture.png: one floor of a map, with its routes. */
#include "api/handlers.h"
#include "api/picture/encode.h"
#include "api/picture/graph_painter.h"
#include "api/picture/painter.h"
#include "api/picture/part.h"

enum { MOST_LETTERS = 4000000, MOST_PIXELS = 36000000 };

/* By default the longer side of a PNG has at most this many pixels, and a cell too. */
enum { USUAL_SIDE = 2000, USUAL_CELL = 32 };

/* The same for a graph, in letters and for a metre. Its picture has a margin in pixels. */
enum { USUAL_GRAPH_LETTERS = 120, USUAL_METRE_LETTERS = 2, USUAL_METRE = 64, GRAPH_MARGIN = 16 };

enum { CELLS_PER_BYTE_OF_WORK = 8, BYTES_OF_WORK_PER_ENTRY = 256, BYTES_OF_WORK_PER_ELEMENT = 32 };

typedef struct {
    bool is_text;
    const char *content_type, *unit;
    int32_t most;
    double (*usual_scale)(Rect part);
    void (*encode)(const Canvas *canvas, Buffer *out);
} Medium;

static double usual_text_scale(Rect part) {
    return 1 / ceil(sqrt((double)rect_cells(part) / (MOST_LETTERS / 2.0)));
}

/* Whole pixels for each cell, or whole cells for each pixel. */
static double usual_png_scale(Rect part) {
    const double side = max_i32(part.x1 - part.x0, part.y1 - part.y0) + 1;
    return side > USUAL_SIDE ? 1 / ceil(side / USUAL_SIDE) : fmin(floor(USUAL_SIDE / side), USUAL_CELL);
}

static const Medium TEXT = {true, "text/plain; charset=utf-8", "letters", MOST_LETTERS, usual_text_scale, encode_text};
static const Medium PNG = {false, "image/png", "pixels", MOST_PIXELS, usual_png_scale, encode_png};

static size_t pixel_count(const Canvas *canvas) {
    return (size_t)canvas->width * (size_t)canvas->height;
}

/* In pixels. A graph's may be too large for a whole number. */
static bool admits_size(const Medium *medium, Point size, Canvas *canvas, Problem *problem) {
    if (size.x * size.y > medium->most) {
        return problem_set(problem, PROBLEM_TOO_LARGE,
                           "The picture would be %.0f x %.0f, over the limit of %d %s. Choose a smaller rect or scale.",
                           size.x, size.y, medium->most, medium->unit);
    }
    canvas->width = (int32_t)size.x;
    canvas->height = (int32_t)size.y;
    return true;
}

static bool plan_grid(const Call *call, const Medium *medium, Canvas *canvas, Problem *problem) {
    if (!choose_part(call->effects.grid->frame, &call->query, &canvas->part, problem)) {
        return false;
    }
    const Rect part = canvas->part;
    canvas->scale = call->query.scale > 0 ? call->query.scale : medium->usual_scale(part);
    const Point size = {ceil((part.x1 - part.x0 + 1) * canvas->scale), ceil((part.y1 - part.y0 + 1) * canvas->scale)};
    return admits_size(medium, size, canvas, problem);
}

/* Letters are a power of two apart, so that a layout in whole metres stays regular. */
static double usual_graph_scale(const Medium *medium, Box box) {
    const double side = fmax(1, fmax(box.x1 - box.x0, box.y1 - box.y0));
    return medium->is_text ? fmin(USUAL_METRE_LETTERS, exp2(floor(log2(USUAL_GRAPH_LETTERS / side))))
                           : fmin(USUAL_METRE, (USUAL_SIDE - 2 * GRAPH_MARGIN - 1) / side);
}

/* All levels are drawn in one frame, so that their pictures can be laid over each other. */
static bool plan_graph(const Call *call, const Medium *medium, GraphView *view, Problem *problem) {
    const Query *query = &call->query;
    const Rect rect = query->rect;
    const Box box = query->has_rect ? (Box){rect.x0, rect.y0, rect.x1, rect.y1} : graph_box(view->graph);
    const double margin = medium->is_text || query->has_rect ? 0 : GRAPH_MARGIN;
    const double scale = query->scale > 0 ? query->scale : usual_graph_scale(medium, box);
    const Point size = {round((box.x1 - box.x0) * scale) + 2 * margin + 1,
                        round((box.y1 - box.y0) * scale) + 2 * margin + 1};
    Canvas *canvas = &view->canvas;
    if (!admits_size(medium, size, canvas, problem)) {
        return false;
    }
    canvas->scale = 1;
    canvas->part = (Rect){0, 0, canvas->width - 1, canvas->height - 1};
    view->origin = (Point){box.x0 - margin / scale, box.y0 - margin / scale};
    view->scale = scale;
    view->level = (uint32_t)query->floor;
    return true;
}

/* All but its inks. Of a grid, only the view's canvas. */
static bool plan_view(const Call *call, const Medium *medium, GraphView *view, Problem *problem) {
    const Frame *frame = call->effects.grid->frame;
    *view = (GraphView){.canvas = {.is_text = medium->is_text, .rows_go_up = frame->from_ros || frame->graph},
                        .graph = frame->graph};
    return frame->graph ? check_floor(frame, &call->query, problem) && plan_graph(call, medium, view, problem)
                        : plan_grid(call, medium, &view->canvas, problem);
}

/* Gives NULL if no search was asked for. */
static bool find_sketch(Call *call, const Layer **sketch) {
    const Batch *batch = &call->effects.batch;
    const Id *session = &call->query.search;
    *sketch = NULL;
    for (size_t i = 0; *session->text && i < batch->count; i++) {
        if (id_equal(&batch->tasks[i].answer.route.session, session)) {
            *sketch = batch->tasks[i].answer.sketch;
            return *sketch || call->effects.grid->traffic.enabled || problem_no_memory(&call->problem);
        }
    }
    return !*session->text || problem_set(&call->problem, PROBLEM_NO_SESSION,
                                          "?search names \"%s\", which is no session on this map.", session->text);
}

static bool paint_all(const GraphView *view, const Effects *effects, const Layer *sketch) {
    if (view->graph) {
        for (size_t i = 0; i < effects->batch.count; i++) {
            paint_graph_route(view, &effects->batch.tasks[i].answer.route);
        }
        return paint_graph(view, effects->grid, sketch);
    }
    paint_map(&view->canvas, effects->grid);
    if (sketch) {
        paint_search(&view->canvas, sketch);
    }
    for (size_t i = 0; i < effects->batch.count; i++) {
        paint_route(&view->canvas, &effects->batch.tasks[i].answer.route);
    }
    return true;
}

static void write_picture(Call *call, const Medium *medium) {
    GraphView view;
    Canvas *canvas = &view.canvas;
    const Layer *sketch = NULL;
    if (!plan_view(call, medium, &view, &call->problem) || !find_sketch(call, &sketch)) {
        return;
    }
    _Static_assert(INK_FLOOR == 0, "a new canvas is bare floor");
    canvas->inks = budget_allocate_zeros(call->budget, pixel_count(canvas), 1);
    if (canvas->inks && paint_all(&view, &call->effects, sketch)) {
        call->reply.content_type = medium->content_type;
        medium->encode(canvas, &call->reply.body);
    } else {
        problem_no_memory(&call->problem);
    }
    budget_free(canvas->inks);
}

static size_t size_of_picture(const Call *call, const Medium *medium) {
    const Effects *effects = &call->effects;
    GraphView view;
    Problem unused;
    if (!plan_view(call, medium, &view, &unused)) {
        return 0;
    }
    const size_t entries = roster_count(effects->grid->rosters[ROSTER_ZONES]) +
                           roster_count(effects->grid->rosters[ROSTER_STATIONS]) +
                           roster_count(effects->grid->rosters[ROSTER_AREAS]) + effects->batch.count;
    const size_t elements = view.graph ? graph_element_count(view.graph) : 0;
    size_t size = pixel_count(&view.canvas) + elements * BYTES_OF_WORK_PER_ELEMENT +
                  rect_cells(view.canvas.part) / CELLS_PER_BYTE_OF_WORK + entries * BYTES_OF_WORK_PER_ENTRY;
    for (size_t i = 0; i < effects->batch.count; i++) {
        size += way_steps(&effects->batch.tasks[i].answer.route.way);
    }
    return size;
}

void write_picture_text(Call *call) {
    write_picture(call, &TEXT);
}

void write_picture_png(Call *call) {
    write_picture(call, &PNG);
}

size_t size_of_picture_text(const Call *call) {
    return size_of_picture(call, &TEXT);
}

size_t size_of_picture_png(const Call *call) {
    return size_of_picture(call, &PNG);
}
