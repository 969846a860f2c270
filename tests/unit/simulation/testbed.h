/* The library on a simulated clock, with a referee who hears every call, and a store to restart from. */
#pragma once

#include "scripts/simulator/local_channel.h"
#include "tests/unit/simulation/referee.h"

typedef struct {
    Channel channel; /* a breach fails the call that shows it */
    LocalChannel local;
    Chart chart;
    Referee referee;
    json_t *stored; /* each session as the store would have it */
    bool is_traced; /* every call is printed */
} Testbed;

/* As chart_open. The testbed must not move. Close it even if this fails. */
bool testbed_open(Testbed *testbed, Text upload, json_t *traffic);
void testbed_close(Testbed *testbed);

/* Shows the referee every route. */
bool testbed_inspect(Testbed *testbed);

/* Forgets all but the map and the stored sessions. */
bool testbed_restart(Testbed *testbed);
