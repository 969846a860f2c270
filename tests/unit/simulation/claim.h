/* What one vehicle has been given and has not yet given back, by the referee's own account. */
#pragma once

#include "tests/unit/simulation/ground.h"

typedef struct {
    double radius, tolerance;
    Location at;      /* as last reported */
    Locations places; /* where it is on its line, or last was, and then all that are reserved */
    size_t released;  /* how many of those it may still drive through */
    Leg last_leg;     /* that it has driven */
    bool is_behind;   /* it counted as at the end of that leg, and noise has put it back on it */
    bool is_adrift;   /* it stopped at a pose off its line, and has passed no place since */
    bool is_loose;    /* its pose has used up some of its tolerance */
} Claim;

/* It stands there, and holds nothing else. */
void claim_reset(Claim *claim, Location at, bool is_adrift);

/* Gives back what lies behind a position. False if that is not on the claim. */
bool claim_advance(Claim *claim, Location at);

/* Whether the reported pose may count as on that place. */
bool claim_is_near(const Claim *claim, Location place);

/* Leg 0 is the standing body, and each other ends at the place of its index. */
Leg claim_leg(const Claim *claim, size_t index);

/* How far the body reaches to each side of that leg. */
double claim_reach(const Claim *claim, size_t index);

uint64_t claim_groups(const Claim *claim, const Ground *ground);
