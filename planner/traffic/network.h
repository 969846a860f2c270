/* The places that vehicles drive between under traffic, and the links that join them: a lattice on a grid, or a graph.
 * It depends on a frame and a pitch alone. */
#pragma once

#include "planner/fleet/trip.h"
#include "planner/fleet/way.h"
#include "planner/map/fixture.h"

typedef struct Network Network;
typedef struct View View;

enum { NETWORK_MOST_SPOTS = 1 << 22, MOST_DEPARTURES = 64, JUNCTION_DEGREE = 3 };

/* One step, or the last one to a goal, with what it costs. */
typedef struct {
    Stop stop;
    Cost toll;
} Departure;

/* A goal, and the node that it is reached from. If that is the goal itself, `last.stop.node` is the same. */
typedef struct {
    Node node;
    Departure last;
    Place place;
} Approach;

typedef struct {
    Approach *items;
    size_t count, capacity;
    bool failed; /* memory ran out */
} Approaches;

typedef void LinkVisitor(View *view, const Stop *from, const Stop *to);

/* All that differs between a lattice and a graph. */
typedef struct {
    /* Sets the view's space, for its terrain. An edge's heading there is its link. */
    void (*focus)(View *view);
    Cost (*toll)(const View *view, const Stop *from, const Stop *to);
    /* The nodes that a link leads to. */
    Span (*heads)(const View *view, uint32_t link);
    Stop (*arrival)(const View *view, Edge edge);
    /* Of a vehicle that is on no release. */
    Stop (*locate)(const View *view, const Trip *trip);
    /* Mends what a stored stop says of the network. False if it cannot be on this map. */
    bool (*seat)(const View *view, const Stop *before, Stop *stop);
    /* The first steps from a stop that is on no node, or on one with no way out. */
    size_t (*join)(const View *view, const Trip *trip, const Stop *from, Departure departures[MOST_DEPARTURES]);
    /* Adds those of the goals that are open. Returns the place to tell of if there is none. */
    Place (*approach)(const View *view, const Trip *trip, Approaches *approaches);
    /* By the terrain alone, as are the next two. */
    bool (*can_stand)(const View *view, const Stop *stop);
    bool (*can_drive)(const View *view, const Stop *from, const Stop *to);
    /* The places that open links join it to, either way round. Of a junction, only that it has JUNCTION_DEGREE. */
    size_t (*neighbours)(const View *view, const Stop *stop, Stop found[JUNCTION_DEGREE]);
    /* Each link that comes near a box, or that a change in an area of the grid may concern. */
    void (*visit_box)(View *view, Box box, LinkVisitor *visit);
    void (*visit_area)(View *view, Rect area, LinkVisitor *visit);
    /* Gives a way the line or trail of an itinerary. False without memory. */
    bool (*draw)(const View *view, const Trip *trip, const Itinerary *itinerary, Way *way);
    /* Makes such a way begin at the trip's position. */
    void (*fit)(const View *view, const Trip *trip, const Holding *holding, Way *way);
} Ground;

struct Network {
    const Ground *ground;
    Frame *frame;
    Budget *budget;
    uint32_t spot_count, link_count, node_count;
    uint32_t *heads;    /* the spot that each link leads to, or STOP_NONE */
    uint32_t *reverses; /* the link back, or STOP_NONE */
    double spacing;     /* the length of a usual link, like the cost next */
    Cost stride;
    uint32_t cost_shift; /* its costs are so many bits coarser than the frame's */
    Fixtures fixtures;
    uint32_t *first_memberships, *memberships; /* each element's fixtures; NULL if there are none */

    /* Of a lattice. */
    int32_t *xs, *ys;
    uint32_t columns, rows;
    Cell *cells;
};

/* Whether the map's rules of traffic can be laid on it. */
Status network_check(const Grid *grid);

/* NULL without memory. */
Network *network_new(const Grid *grid);
void network_free(Network *network);

void approaches_add(Approaches *approaches, Approach approach);

/* The part of `memberships` for an element, or for STOP_NONE. */
static inline Span network_memberships(const Network *network, uint32_t element) {
    const uint32_t *firsts = network->first_memberships;
    return firsts && element != STOP_NONE ? (Span){firsts[element], firsts[element + 1] - firsts[element]} : (Span){0};
}

static inline bool stops_coincide(const Stop *a, const Stop *b) {
    return point_equal(a->point, b->point) && a->element == b->element && a->floor == b->floor;
}
