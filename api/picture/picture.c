/* picture.txt and picture.png: one floor of a map, with its routes. */
#include "api/handlers.h"
#include "api/picture/encode.h"
#include "api/picture/painter.h"

#include <inttypes.h>

enum { MOST_LETTERS = 4000000, MOST_PIXELS = 36000000 };

/* By default the longer side of a PNG has at most this many pixels, and a cell too. */
enum { USUAL_SIDE = 2000, USUAL_CELL = 32 };

enum { CELLS_PER_BYTE_OF_WORK = 8, BYTES_OF_WORK_PER_ENTRY = 256 };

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

static bool choose_part(const Frame *frame, const Query *query, Rect *part, Problem *problem) {
    if (query->floor >= frame->floor_count) {
        return problem_set(problem, PROBLEM_OFF_MAP, "?floor is %" PRIu64 ", but the map's floors run from 0 to %u.",
                           query->floor, frame->floor_count - 1);
    }
    const Rect floor = frame_floor_rect(frame, (uint32_t)query->floor);
    const Rect own = {0, 0, floor.x1, floor.y1 - floor.y0};
    const Rect chosen = query->has_rect ? rect_intersection(query->rect, own) : own;
    if (rect_is_empty(chosen)) {
        return problem_set(problem, PROBLEM_OFF_MAP, "?rect is off the map, whose cells run from [0, 0] to [%d, %d].",
                           own.x1, own.y1);
    }
    *part = (Rect){chosen.x0, chosen.y0 + floor.y0, chosen.x1, chosen.y1 + floor.y0};
    return true;
}

static size_t pixel_count(const Canvas *canvas) {
    return (size_t)canvas->width * (size_t)canvas->height;
}

/* All but its inks. */
static bool plan_canvas(const Call *call, const Medium *medium, Canvas *canvas, Problem *problem) {
    const Frame *frame = call->effects.grid->frame;
    *canvas = (Canvas){.is_text = medium->is_text, .rows_go_up = frame->from_ros};
    if (!choose_part(frame, &call->query, &canvas->part, problem)) {
        return false;
    }
    const Rect part = canvas->part;
    canvas->scale = call->query.scale > 0 ? call->query.scale : medium->usual_scale(part);
    canvas->width = (int32_t)ceil((part.x1 - part.x0 + 1) * canvas->scale);
    canvas->height = (int32_t)ceil((part.y1 - part.y0 + 1) * canvas->scale);
    return pixel_count(canvas) <= (size_t)medium->most ||
           problem_set(problem, PROBLEM_TOO_LARGE,
                       "The picture would be %d x %d, over the limit of %d %s. Choose a smaller rect or scale.",
                       canvas->width, canvas->height, medium->most, medium->unit);
}

/* Gives NULL if no search was asked for. */
static bool find_sketch(Call *call, const Layer **sketch) {
    const Batch *batch = &call->effects.batch;
    const Id *session = &call->query.search;
    *sketch = NULL;
    for (size_t i = 0; *session->text && i < batch->count; i++) {
        if (id_equal(&batch->tasks[i].answer.route.session, session)) {
            *sketch = batch->tasks[i].answer.sketch;
            return *sketch || problem_no_memory(&call->problem);
        }
    }
    return !*session->text || problem_set(&call->problem, PROBLEM_NO_SESSION,
                                          "?search names \"%s\", which is no session on this map.", session->text);
}

static void write_picture(Call *call, const Medium *medium) {
    Canvas canvas;
    const Layer *sketch = NULL;
    if (!plan_canvas(call, medium, &canvas, &call->problem) || !find_sketch(call, &sketch)) {
        return;
    }
    canvas.inks = budget_allocate(call->budget, pixel_count(&canvas));
    if (!canvas.inks) {
        problem_no_memory(&call->problem);
        return;
    }
    memset(canvas.inks, INK_FLOOR, pixel_count(&canvas));
    paint_map(&canvas, call->effects.grid);
    if (sketch) {
        paint_search(&canvas, sketch);
    }
    for (size_t i = 0; i < call->effects.batch.count; i++) {
        paint_route(&canvas, &call->effects.batch.tasks[i].answer.route);
    }
    call->reply.content_type = medium->content_type;
    medium->encode(&canvas, &call->reply.body);
    budget_free(canvas.inks);
}

static size_t size_of_picture(const Call *call, const Medium *medium) {
    const Effects *effects = &call->effects;
    Canvas canvas;
    Problem unused;
    if (!plan_canvas(call, medium, &canvas, &unused)) {
        return 0;
    }
    const size_t entries = roster_count(effects->grid->rosters[ROSTER_ZONES]) +
                           roster_count(effects->grid->rosters[ROSTER_STATIONS]) + effects->batch.count;
    size_t size =
        pixel_count(&canvas) + rect_cells(canvas.part) / CELLS_PER_BYTE_OF_WORK + entries * BYTES_OF_WORK_PER_ENTRY;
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
