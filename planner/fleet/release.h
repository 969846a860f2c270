/* What traffic control has said to one vehicle. Immutable once a session has it, and shared. */
#pragma once

#include "planner/map/graph/graph.h"
#include "planner/refcount.h"
#include "planner/search/space.h"

#define STOP_NONE UINT32_MAX

/* A place on a vehicle's way. What does not apply is STOP_NONE. */
typedef struct {
    Point point;      /* as frame_point gives it */
    Node node;        /* of the network's space */
    uint32_t link;    /* that leads here, or that it lies on; on a graph, an edge */
    uint32_t element; /* a graph's node, or a grid's landing */
    uint32_t stance;  /* on a graph, that of the link */
    uint32_t turn;    /* the step's place in a plan that undoes a knot */
    uint8_t floor;
} Stop;

typedef struct {
    Stop stop;
    Cost rest;  /* of the steps after it, in the network's units */
    Cost price; /* the same with all that traffic adds */
} Milestone;

/* A release and the forecast after it. */
typedef struct {
    Refcount refs;
    uint32_t count;
    Milestone points[];
} Itinerary;

/* What a round body covers as it drives one step, or stands. */
typedef struct {
    Point from, to;
    double radius;
    uint32_t elements[3]; /* at its start, along it, and at its end */
    uint8_t floors[2];
    bool is_curved;
} Swath;

/* These outrank the status of a way. */
typedef enum {
    PLIGHT_NONE,
    PLIGHT_STOP,
    PLIGHT_SILENT,
    PLIGHT_BEHIND_PARKED, /* from here on it is stuck */
    PLIGHT_BEHIND_HELD,
    PLIGHT_BEHIND_SILENT,
    PLIGHT_NO_ROOM,
} Plight;

/* All that a vehicle may be on: from `here` over the points after `at`, up to `end`, and its wake. */
typedef struct {
    Itinerary *itinerary;
    uint32_t at, end;
    Stop here;
    uint64_t step, first_step; /* the second: where it was last said to stand */
    bool must_stop;

    Swath *wake; /* no longer released, but not known to be clear */
    uint32_t wake_count;
} Holding;

/* Texts one after another, each with its terminator. */
typedef struct {
    const char *text;
    uint32_t count;
} NameList;

typedef struct {
    Refcount refs;
    Holding holding;
    Plight plight;
    bool is_silent, is_held;
    NameList waiting_for, gates, waiting_at;
    Swath memory[]; /* of the wake, and then the names */
} Release;

/* Each is NULL without memory. A release has that much room, and retains the holding's itinerary. */
Itinerary *itinerary_new(uint32_t count);
Release *release_new(const Holding *holding, size_t name_bytes);

Itinerary *itinerary_retain(Itinerary *itinerary);
void itinerary_release(Itinerary *itinerary);
Release *release_retain(Release *release);
void release_drop(Release *release);

static inline Stop stop_between(Point point, uint8_t floor) {
    return (Stop){point, STOP_NONE, STOP_NONE, STOP_NONE, STOP_NONE, 0, floor};
}

/* Whether it is a pose that counts as on a node, though too far from it to be there. It leaves by way of the node. */
static inline bool stop_is_beside_node(const Graph *graph, const Stop *stop) {
    return graph && stop->element != STOP_NONE &&
           !point_equal(stop->point, place_metres(&graph->nodes[stop->element].place));
}

/* From `at` on. */
static inline const Stop *holding_stop(const Holding *holding, uint32_t index) {
    return index == holding->at ? &holding->here : &holding->itinerary->points[index].stop;
}

static inline uint32_t holding_steps(const Holding *holding) {
    return holding->end - holding->at;
}

/* Whether the vehicle may be anywhere but where it last reported itself. */
static inline bool holding_may_move(const Holding *holding) {
    return holding_steps(holding) || holding->wake_count;
}

static inline const char *name_after(const char *name) {
    return name + strlen(name) + 1;
}
