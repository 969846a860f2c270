#pragma once

#include "planner/map/point.h"

/* A station's name is kept beside its place. Until a map has resolved it, it may be a node's name too. */
typedef enum __attribute__((packed)) { PLACE_CELL, PLACE_POSE, PLACE_STATION, PLACE_NODE } PlaceForm;

/* As a client wrote it: a cell of one floor, or metres. A node has its metres too. */
typedef struct {
    double x, y, yaw;
    uint32_t node; /* itself, or the last that a pose has passed */
    PlaceForm form;
    uint8_t floor;
    bool has_yaw : 1, has_floor : 1, has_last_node : 1;
    bool is_station : 1; /* even if a node has that name too */
} Place;

static inline Point place_metres(const Place *place) {
    return (Point){place->x, place->y};
}

static inline bool place_equal(const Place *a, const Place *b) {
    return a->form == b->form && a->x == b->x && a->y == b->y && a->floor == b->floor && a->has_yaw == b->has_yaw &&
           a->yaw == b->yaw && a->node == b->node;
}
