/* The fleet manager's part at doors and lifts: a gate opens for who waits at it, and shuts once they are through. */
#pragma once

#include "scripts/simulator/crew.h"

typedef struct {
    json_t *open_for; /* each gate's id, with the sessions that it is open for */
    uint64_t openings;
} Gatekeeper;

Gatekeeper gatekeeper_new(void);
void gatekeeper_free(Gatekeeper *keeper);

/* These are false if a call fails. */
bool gatekeeper_work(Gatekeeper *keeper, Crew *crew);
bool gatekeeper_shut_all(Gatekeeper *keeper, Crew *crew);
