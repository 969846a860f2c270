/* The vehicles on a map. */
#pragma once

#include "scripts/simulator/agv.h"

enum { CREW_MOST_SIZES = 16 };

typedef struct {
    size_t working, parked;
    double radii[CREW_MOST_SIZES]; /* given out in turn; without any, a default that suits the map */
    size_t size_count;
    json_t *vehicle; /* optional and borrowed: other keys of each session's `vehicle` */
} CrewPlan;

typedef struct {
    Channel *channel;
    const Chart *chart;
    Range ranges[CREW_MOST_SIZES];
    Agv *agvs; /* the working ones first */
    size_t count;
} Crew;

/* Opens a session for each at a random place, and ends the site's hold. Free the crew even if this fails. */
bool crew_place(Crew *crew, Channel *channel, const Chart *chart, const CrewPlan *plan, Chance *chance);
void crew_free(Crew *crew);

/* Takes over a reply, and hands out its routes. False if it is NULL or refuses a report. */
bool crew_hear(Crew *crew, json_t *reply);

/* Whether a body of this radius could stand there, clear of all vehicles. */
bool crew_has_room(const Crew *crew, Location place, double radius);
