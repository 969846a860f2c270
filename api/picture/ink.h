/* All that a picture can show. */
#pragma once

#include <stdint.h>

/* Where two meet in a pixel or a letter, the later shows. */
typedef enum {
    INK_FLOOR,
    INK_SLOW,
    INK_ONE_WAY,
    INK_COST, /* above 1 and below 2; each next ink is one more */
    INK_DEAREST = INK_COST + 9,
    INK_UNKNOWN,
    INK_SEARCH,
    INK_SLOW_DOT,
    INK_ONE_WAY_ARROW,
    INK_KEEPOUT,
    INK_CLOSED,
    INK_CLOSED_STRIPE,
    INK_LANE,                 /* of a graph, along x; each next ink is turned by an eighth */
    INK_ARROW = INK_LANE + 4, /* towards +x; each next ink is turned by a quarter */
    INK_NODE = INK_ARROW + 4,
    INK_SEARCHED_NODE,
    INK_CLOSED_LANE,
    INK_WALL,
    INK_BLOCK,
    INK_ROUTE,
    INK_LIFT,
    INK_STATION,
    INK_BODY,
    INK_GOAL,
    INK_VEHICLE,
    INKS,
} Ink;

typedef struct {
    char letter; /* 0 for an ink that text leaves out */
    uint8_t red, green, blue;
} InkLook;

extern const InkLook INK_LOOKS[INKS];
