#include "api/picture/canvas.h"

/* In pixels. */
#define LEAST_PEN 1.3
#define LEAST_MARK 6.0
#define RING_WIDTH 1.8

/* In cells, where that is more. */
#define PEN 0.1
#define MARK 0.3

static bool shows(const Canvas *canvas, Ink ink) {
    return ink != INK_FLOOR && (!canvas->is_text || INK_LOOKS[ink].letter);
}

static uint8_t *row_of(const Canvas *canvas, int32_t y) {
    return canvas->inks + (size_t)y * (size_t)canvas->width;
}

static void paint_span(const Canvas *canvas, int32_t y, int32_t first, int32_t last, Ink ink) {
    uint8_t *row = row_of(canvas, y);
    for (int32_t x = first; x <= last; x++) {
        row[x] = row[x] > ink ? row[x] : (uint8_t)ink;
    }
}

static int32_t first_pixel(const Canvas *canvas, int32_t offset, int32_t size) {
    return min_i32((int32_t)(offset * canvas->scale), size - 1);
}

/* Every cell has at least one pixel, and the last cell has all that are left. */
static int32_t last_pixel(const Canvas *canvas, int32_t offset, int32_t last_offset, int32_t size) {
    const int32_t end = offset == last_offset ? size : min_i32((int32_t)((offset + 1) * canvas->scale), size);
    return max_i32(first_pixel(canvas, offset, size), end - 1);
}

static Rect pixels_of(const Canvas *canvas, Rect area) {
    const Rect part = canvas->part;
    area = rect_intersection(area, part);
    if (rect_is_empty(area)) {
        return RECT_EMPTY;
    }
    return (Rect){first_pixel(canvas, area.x0 - part.x0, canvas->width),
                  first_pixel(canvas, area.y0 - part.y0, canvas->height),
                  last_pixel(canvas, area.x1 - part.x0, part.x1 - part.x0, canvas->width),
                  last_pixel(canvas, area.y1 - part.y0, part.y1 - part.y0, canvas->height)};
}

void canvas_fill(const Canvas *canvas, Rect area, Ink ink) {
    const Rect pixels = shows(canvas, ink) ? pixels_of(canvas, area) : RECT_EMPTY;
    for (int32_t y = pixels.y0; y <= pixels.y1; y++) {
        paint_span(canvas, y, pixels.x0, pixels.x1, ink);
    }
}

void canvas_hatch(const Canvas *canvas, Rect area, const Pattern *pattern, Ink ink) {
    const Rect pixels = shows(canvas, ink) ? pixels_of(canvas, area) : RECT_EMPTY;
    for (int32_t y = pixels.y0; y <= pixels.y1; y++) {
        const uint32_t bits = pattern->rows[y % PATTERN_SIDE];
        for (int32_t x = pixels.x0; bits && x <= pixels.x1; x++) {
            if (bits >> (x % PATTERN_SIDE) & 1U) {
                paint_span(canvas, y, x, x, ink);
            }
        }
    }
}

/* Pixel centres are at whole numbers. */
static Point in_pixels(const Canvas *canvas, Point point) {
    return (Point){(point.x - canvas->part.x0 + 0.5) * canvas->scale - 0.5,
                   (point.y - canvas->part.y0 + 0.5) * canvas->scale - 0.5};
}

/* The pixels whose centres are in a box. */
static Rect pixels_within(const Canvas *canvas, Point least, Point most) {
    return (Rect){(int32_t)clamp(ceil(least.x), 0, canvas->width), (int32_t)clamp(ceil(least.y), 0, canvas->height),
                  (int32_t)clamp(floor(most.x), -1, canvas->width - 1),
                  (int32_t)clamp(floor(most.y), -1, canvas->height - 1)};
}

static Rect pixels_around(const Canvas *canvas, Point centre, double reach) {
    return pixels_within(canvas, (Point){centre.x - reach, centre.y - reach},
                         (Point){centre.x + reach, centre.y + reach});
}

static void paint_between(const Canvas *canvas, int32_t y, double left, double right, Ink ink) {
    const Rect span = pixels_within(canvas, (Point){left, y}, (Point){right, y});
    paint_span(canvas, y, span.x0, span.x1, ink);
}

/* Half the width of a mark, at a height above its centre. */
static double half_width(Mark mark, double radius, double up) {
    switch (mark) {
    case MARK_DISC:
        return sqrt(fmax(0, radius * radius - up * up));
    case MARK_DIAMOND:
        return radius - fabs(up);
    case MARK_TRIANGLE:
        return (radius - up) / 2;
    default:
        return radius;
    }
}

static void stamp(const Canvas *canvas, Point at, Mark mark, double radius, Ink ink) {
    if (canvas->is_text) {
        canvas_fill(canvas, rect_of(cell_at(at)), ink);
        return;
    }
    const Point centre = in_pixels(canvas, at);
    const Rect box = pixels_around(canvas, centre, radius);
    for (int32_t y = box.y0; y <= box.y1; y++) {
        const double half = half_width(mark, radius, canvas->rows_go_up ? y - centre.y : centre.y - y);
        paint_between(canvas, y, centre.x - half, centre.x + half, ink);
    }
}

/* The sizes let a vehicle show on a goal, and both on a station. */
void canvas_mark(const Canvas *canvas, Point at, Mark mark, Ink ink) {
    static const double SIZES[] = {[MARK_DISC] = 0.8, [MARK_SQUARE] = 1.3, [MARK_DIAMOND] = 1.4, [MARK_TRIANGLE] = 1.6};
    const bool is_near = fabs(at.x) < INT32_MAX / 2.0 && fabs(at.y) < INT32_MAX / 2.0;
    if (is_near && rect_contains(canvas->part, cell_at(at))) {
        stamp(canvas, at, mark, SIZES[mark] * fmax(LEAST_MARK, MARK * canvas->scale), ink);
    }
}

void canvas_ring(const Canvas *canvas, Point centre, double radius, Ink ink) {
    const Point middle = in_pixels(canvas, centre);
    const double outer = radius * canvas->scale;
    const Rect box = shows(canvas, ink) ? pixels_around(canvas, middle, outer) : RECT_EMPTY;
    for (int32_t y = box.y0; y <= box.y1; y++) {
        const double far = half_width(MARK_DISC, outer, y - middle.y);
        const double near = half_width(MARK_DISC, fmax(0, outer - RING_WIDTH), y - middle.y);
        paint_between(canvas, y, middle.x - far, middle.x - near, ink);
        paint_between(canvas, y, middle.x + near, middle.x + far, ink);
    }
}

/* The stretch of a line, from 0 at its start to 1 at its end. */
typedef struct {
    double first, last;
} Shares;

static Shares clip(Shares shares, double from, double to, int32_t least, int32_t most) {
    if (from == to) {
        return from >= least - 0.5 && from < most + 0.5 ? shares : (Shares){1, 0};
    }
    const double enters = (least - 0.5 - from) / (to - from);
    const double leaves = (most + 0.5 - from) / (to - from);
    return (Shares){fmax(shares.first, fmin(enters, leaves)), fmin(shares.last, fmax(enters, leaves))};
}

void canvas_stroke(const Canvas *canvas, Point from, Point to, double pen, Ink ink) {
    const Rect part = canvas->part;
    const Shares shown = clip(clip((Shares){0, 1}, from.x, to.x, part.x0, part.x1), from.y, to.y, part.y0, part.y1);
    if (shown.first > shown.last) {
        return;
    }
    const double cells = fmax(fabs(to.x - from.x), fabs(to.y - from.y));
    const double steps = fmax(1, ceil(canvas->is_text ? cells : cells * canvas->scale));
    const int64_t last = (int64_t)ceil(shown.last * steps);
    for (int64_t step = (int64_t)(shown.first * steps); step <= last; step++) {
        stamp(canvas, point_between(from, to, (double)step / steps), MARK_DISC, pen, ink);
    }
}

void canvas_line(const Canvas *canvas, Point from, Point to, Ink ink) {
    canvas_stroke(canvas, from, to, fmax(LEAST_PEN, PEN * canvas->scale), ink);
}
