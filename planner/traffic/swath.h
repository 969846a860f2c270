/* The geometry of bodies. Two swaths clash where their lines are nearer than their radii together, or where both are in
 * a fixture that admits one vehicle. */
#pragma once

#include "planner/map/graph/nearby.h"
#include "planner/traffic/network.h"

enum { SWATH_START, SWATH_ALONG, SWATH_END, SWATH_ELEMENTS };

Swath swath_of_step(const Network *network, const Stop *from, const Stop *to, double radius);
Swath swath_at(const Network *network, const Stop *stop, double radius);

Box swath_box(const Network *network, const Swath *swath);

bool swaths_clash(const Network *network, const Swath *a, const Swath *b);

/* The same, but a step that begins in a clash may lead out of it. */
bool swath_is_barred_by(const Network *network, const Swath *step, const Swath *other);

/* One that admits one vehicle. */
bool swaths_share_fixture(const Network *network, const Swath *a, const Swath *b);

bool swath_is_in_fixture(const Network *network, const Swath *swath, uint32_t fixture);

/* Steps through the straight pieces of a swath, on each floor that it is on. Start with zeros. */
typedef struct {
    Point from, to;
    uint32_t floor;
    uint32_t part;
    size_t next;
} Stroke;

bool swath_next_stroke(const Network *network, const Swath *swath, Stroke *stroke);
