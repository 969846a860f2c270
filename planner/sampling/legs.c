#include "planner/sampling/legs.h"

#include "planner/search/sight.h"

/* For each unit of work. */
enum { SWEPT_CELLS_PER_WORK = 8, TOLLED_CELLS_PER_WORK = 2, READ_CELLS_PER_WORK = 16, ZONES_PER_WORK = 4 };

/* The clearance is measured in pieces of this length. A body that reaches further than the second keeps to the cells
 * that sight_is_clear admits, which costs it less than a cell. */
enum { PIECE_CELLS = 8, MOST_MEASURED_REACH = 32 };

enum { MOST_WORK_PER_LEG = 4000, LONGEST_LEG = 512 };

static int64_t zone_work(const Terrain *terrain) {
    return (int64_t)roster_count(terrain->grid->rosters[ROSTER_ZONES]) / ZONES_PER_WORK;
}

Legs legs_on(Terrain *terrain) {
    const Profile *profile = &terrain->profile;
    const int64_t tile_work = terrain_tile_work(terrain) + zone_work(terrain);
    return (Legs){.terrain = terrain,
                  .clearance = (profile->radius + profile->margin) / frame_cell_size(terrain_frame(terrain)),
                  .longest = clamp(TILE_SIDE / 2.0 * MOST_WORK_PER_LEG / (double)tile_work, PIECE_CELLS, LONGEST_LEG),
                  .tile_work = tile_work};
}

static bool piece_keeps_clearance(Legs *legs, Point from, Point to) {
    Terrain *terrain = legs->terrain;
    legs->work += 2;
    if (sight_is_clear(terrain, from, to, NULL)) {
        return true;
    }
    if (terrain->reach > MOST_MEASURED_REACH) {
        return false;
    }
    const int64_t side = PIECE_CELLS + 2 * (int64_t)terrain->reach + 2;
    const double wanted = legs->clearance + LEG_GAP;
    legs->work += side * side / READ_CELLS_PER_WORK + zone_work(terrain);
    return obstacles_distance(&terrain->obstacles, from, to, wanted) >= wanted;
}

/* How much of the leg does, from 0 to 1. */
static double share_with_clearance(Legs *legs, Point from, Point to, double length) {
    const int32_t pieces = 1 + (int32_t)(length / PIECE_CELLS);
    int32_t kept = 0;
    while (kept < pieces && piece_keeps_clearance(legs, point_between(from, to, (double)kept / pieces),
                                                  point_between(from, to, (kept + 1.0) / pieces))) {
        kept++;
    }
    return (double)kept / pieces;
}

double leg_try(Legs *legs, Point from, Point to, Barrier *barrier) {
    Sweep sweep;
    const bool swept = sight_sweep(legs->terrain, from, to, LEG_GAP, &sweep);
    const double length = point_distance(from, swept ? to : point_of(sweep.stop));
    const double share = swept && legs->clearance > 0 ? share_with_clearance(legs, from, to, length) : 1;
    legs->work += 1 + (int64_t)length / SWEPT_CELLS_PER_WORK;
    if (barrier) {
        *barrier = (Barrier){share * length, swept ? cell_at(point_between(from, to, share)) : sweep.stop};
    }
    if (!swept || share < 1) {
        return INFINITY;
    }
    return sweep.moves & MOVES_NEAR_SURCHARGE ? leg_toll(legs, from, to) : length;
}

bool legs_admit(Legs *legs, Point point) {
    return leg_try(legs, point, point, NULL) < INFINITY;
}

/* The shares of a leg at which it passes from one column to the next, or one row. */
typedef struct {
    double next, stride;
} Crossings;

static Crossings crossings_between(double from, double to) {
    const double border = cell_coordinate(from) + (to > from ? 0.5 : -0.5);
    return from == to ? (Crossings){INFINITY, 0} : (Crossings){(border - from) / (to - from), 1 / fabs(to - from)};
}

double leg_toll(Legs *legs, Point from, Point to) {
    const Frame *frame = terrain_frame(legs->terrain);
    if (leg_is_ride(frame, from, to)) {
        return (double)frame_fare(frame, cell_at(from), cell_at(to)) / (double)COST_UNIT;
    }
    Crossings columns = crossings_between(from.x, to.x);
    Crossings rows = crossings_between(from.y, to.y);
    double surcharge = 0;
    for (double done = 0; done < 1;) {
        Crossings *first = columns.next < rows.next ? &columns : &rows;
        const double until = clamp(first->next, done, 1);
        const Cell cell = cell_at(point_between(from, to, (done + until) / 2));
        surcharge += (until - done) * (terrain_weight(legs->terrain, cell) - WEIGHT_PLAIN);
        first->next += first->stride;
        done = until;
    }
    const double length = point_distance(from, to);
    legs->work += 1 + (int64_t)length / TOLLED_CELLS_PER_WORK;
    return length * (1 + surcharge / WEIGHT_PLAIN);
}
