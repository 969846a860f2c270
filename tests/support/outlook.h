/* The judge's world as one vehicle sees it from where it stands, with Dijkstra over (x, y, floor, heading). Lengths and
 * costs are in cells, and angles in radians in the frame of the cells; NAN faces any way. */
#pragma once

#include "tests/support/world.h"

/* Lengths that differ by less are the same. */
#define HAIRLINE 1e-7

typedef enum {
    HEED_ALL,
    HEED_UNLESS_CAUGHT, /* not the zones that let the vehicle out from where it stands */
    HEED_NO_EXITS,      /* no zone that lets vehicles out */
    HEEDS,
} Heed;

typedef struct {
    const World *world;
    const Trip *trip;
    Dot start;
    double radius, clearance, tolerance; /* the clearance is the radius and the margin */
    double turn_cost;                    /* for a radian */
    bool binds[WORLD_ZONES];
    uint8_t closed[WORLD_SPOTS]; /* a bit for each heed */
    double weights[WORLD_SPOTS];
    double gaps[HEEDS][WORLD_SPOTS]; /* 0 until measured */
} Outlook;

typedef enum {
    GROUND_CLEAR,    /* clear cells and lifts, with turns */
    GROUND_LEAD_OUT, /* keeps the radius or comes no nearer, up to a clear cell */
    GROUND_LEAD_IN,  /* keeps the radius; searched backwards, up to a clear cell */
    GROUND_DIRECT,   /* as a lead out, but goes on */
} Ground;

/* The least cost of getting to each cell in each of 8 headings, or still facing as at the start. */
enum { FACINGS = 9 };
typedef struct {
    double facing;
    double costs[][FACINGS]; /* one more than the cost, or 0 */
} Spread;

/* Free it with free. */
Outlook *outlook_new(const World *world, const Trip *trip);

/* From a segment to the nearest obstacle, up to a little more than the clearance. Negative if it enters one. */
double outlook_gap(const Outlook *outlook, Heed heed, Dot a, Dot b);

/* Whether a segment keeps the radius, or comes no nearer than it begins. */
bool outlook_allows(const Outlook *outlook, Heed heed, Dot a, Dot b);

bool outlook_is_clear(Outlook *outlook, Spot spot);

/* Whether a cell is within the clearance, and some more, of a zone that lets this vehicle out. */
bool outlook_is_near_exit(const Outlook *outlook, Spot spot, double more);

bool outlook_is_wrong_way(const Outlook *outlook, Spot spot, double dx, double dy);

/* In metres a second, or INFINITY. */
double outlook_speed_limit(const Outlook *outlook, Spot spot);

double outlook_facing(const Outlook *outlook, Place place);
double outlook_turn(const Outlook *outlook, double from, double to);

/* A step to a neighbour, or a ride. INFINITY if it is not allowed. */
double outlook_step(Outlook *outlook, Ground ground, Spot from, Spot to);

/* Free it with free. */
Spread *outlook_spread(Outlook *outlook, Ground ground, Dot from, double facing);

/* With the turn to `facing`. INFINITY if it was not reached. */
double spread_cost(const Outlook *outlook, const Spread *spread, Spot to, double facing);

/* What the cheapest clear cell costs. */
double spread_nearest_clear(Outlook *outlook, const Spread *spread);
