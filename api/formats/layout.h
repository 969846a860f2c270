/* Builds a grid's layout for the readers. */
#pragma once

#include "api/place_json.h"
#include "config/settings.h"
#include "planner/map/survey.h"
#include "planner/ranges.h"

/* What every reader of an upload needs. */
typedef struct {
    const Limits *limits;
    Budget *budget;
    Problem *problem;
    Buffer *warnings; /* JSON strings, with commas between them */
    int64_t now_ms;
} Reader;

/* The text may hold any bytes of the user's. */
__attribute__((format(printf, 2, 3))) void reader_warn(const Reader *reader, const char *format, ...);

/* Bounds a speed, a length, a height or an angle. */
#define MOST_MEASURE 1e12

/* Fails if a map of this size is over the limits. */
bool layout_admits(uint64_t width, uint64_t height, const Reader *reader);

/* One floor. A resolution of 0 is none. */
typedef struct {
    uint64_t width, height;
    double resolution, x, y, yaw;
    bool from_ros;
} FloorPlan;

/* An empty floor, or NULL with a problem. */
Grid *layout_begin(const FloorPlan *plan, const Reader *reader);

/* The layout value of each letter, with LETTER_KNOWN set. Zero for a letter that the format lacks. */
typedef uint32_t Alphabet[UINT8_MAX + 1];
enum { LETTER_KNOWN = 0x10000 };

/* `legend` lists the letters. */
typedef struct {
    const uint32_t *alphabet;
    const char *legend;
} RowFormat;

/* Fails, with a detail that names the row, if it has another length than its floor or a strange letter. */
bool layout_set_row(Grid *grid, uint32_t floor, int32_t y, Text row, const RowFormat *format, Problem *problem);

/* Finishes the grid if it is `whole`. Otherwise releases it and returns NULL. */
Grid *layout_end(Grid *grid, bool whole);
