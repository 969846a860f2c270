#pragma once

#include "planner/array.h"
#include "planner/map/geometry.h"

/* Zero is empty. */
typedef struct {
    Rect *areas;
    size_t count, capacity;
} Areas;

/* Skips an empty area. False without memory. */
static inline bool areas_add(Areas *list, Rect area) {
    if (rect_is_empty(area)) {
        return true;
    }
    Rect *areas = array_grow(list->areas, list->count, &list->capacity, sizeof *areas);
    if (areas) {
        list->areas = areas;
        areas[list->count++] = area;
    }
    return areas != NULL;
}

/* With repeats. */
static inline uint64_t areas_cells(const Areas *list) {
    uint64_t cells = 0;
    for (size_t i = 0; i < list->count; i++) {
        cells += rect_cells(list->areas[i]);
    }
    return cells;
}
