/* A part of a grid as pixels, each of one ink. In text a pixel is a letter. */
#pragma once

#include "api/picture/ink.h"
#include "planner/map/point.h"

#include <stddef.h>

typedef struct {
    Rect part;    /* in the grid's cells */
    double scale; /* pixels for each cell */
    int32_t width, height;
    bool is_text; /* then lines and marks fill whole cells */
    bool rows_go_up;
    uint8_t *inks;
} Canvas;

/* Repeats over the canvas. A bit for each pixel that it covers. */
enum { PATTERN_SIDE = 16 };
typedef struct {
    uint16_t rows[PATTERN_SIDE];
} Pattern;

typedef enum { MARK_DISC, MARK_SQUARE, MARK_DIAMOND, MARK_TRIANGLE } Mark;

/* Each of these takes cells, and leaves out what is off the canvas. */
void canvas_fill(const Canvas *canvas, Rect area, Ink ink);
void canvas_hatch(const Canvas *canvas, Rect area, const Pattern *pattern, Ink ink);
void canvas_line(const Canvas *canvas, Point from, Point to, Ink ink);
void canvas_mark(const Canvas *canvas, Point at, Mark mark, Ink ink);
void canvas_ring(const Canvas *canvas, Point centre, double radius, Ink ink);

/* A line that reaches `pen` pixels to each side. */
void canvas_stroke(const Canvas *canvas, Point from, Point to, double pen, Ink ink);

/* As it is shown: row 0 is the top. */
static inline const uint8_t *canvas_row(const Canvas *canvas, int32_t row) {
    return canvas->inks + (size_t)(canvas->rows_go_up ? canvas->height - 1 - row : row) * (size_t)canvas->width;
}
