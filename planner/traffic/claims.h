/* Who has which part of the floor: swaths, found by where they lie. Each is on a chain of its owner's, which is undone
 * from its newest. */
#pragma once

#include "planner/traffic/swath.h"

typedef struct Mover Mover;

typedef enum {
    CLAIM_RELEASED = 1,
    CLAIM_WAKE = 2,
    CLAIM_WANTED = 4,   /* it waits for this step, in this run */
    CLAIM_QUEUED = 8,   /* it has long waited to enter this corridor */
    CLAIM_PLANNED = 16, /* a step of a plan that undoes a knot */
    CLAIM_SLOW = 32,    /* this and the next are what routes go round */
    CLAIM_OBSTACLE = 64,
    CLAIM_TRIED = 128, /* this and the next, while a plan is sought */
    CLAIM_AVOIDED = 256,
} ClaimKind;

typedef struct {
    Swath swath;
    Mover *owner;
    uint32_t kind, turn;
    uint32_t list, prev, next, older; /* indices, and 0 is none */
} Claim;

/* The newest claim, or 0. */
typedef uint32_t Chain;

typedef struct {
    const Network *network;
    Claim *claims;
    size_t used, capacity;
    uint32_t free;
    uint32_t *lists; /* the squares, then the fixtures, then what is too large for a few squares */
    uint32_t mask, stride;
    double scale;
    bool failed; /* memory ran out, so a claim is missing */
} Claims;

/* Empties it, with squares that suit bodies of that radius. Sets `failed` without memory. */
void claims_reset(Claims *claims, const Network *network, double radius);
void claims_free(Claims *claims);

/* Whether such a body has outgrown its squares. */
static inline bool claims_are_too_fine(const Claims *claims, double radius) {
    return radius * claims->scale > 1;
}

void claims_add(Claims *claims, Chain *chain, const Claim *claim);

/* Removes all that was added after the chain was `until`. */
void claims_undo(Claims *claims, Chain *chain, Chain until);

typedef void ClaimVisitor(void *context, const Claim *claim);

typedef struct {
    const Swath *swath;
    bool is_step; /* then it may lead out of a clash */
    uint32_t kinds;
    const Mover *asker; /* whose own do not count; may be NULL */
} ClaimQuery;

/* Visits the claims in its way, some more than once. Returns their kinds. `visit` is optional. */
uint32_t claims_find(const Claims *claims, const ClaimQuery *query, ClaimVisitor *visit, void *context);
