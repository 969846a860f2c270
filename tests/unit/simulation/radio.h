/* A bad network between the vehicles and the daemon: reports and routes come late, twice, out of order or never. */
#pragma once

#include "scripts/simulator/channel.h"
#include "tests/support/dice.h"

/* Each is in per cent. */
typedef struct {
    int32_t lost, late, repeated;
    int32_t single; /* of the reports, which then go in a call of their own */
} Weather;

typedef struct {
    Channel channel;
    Channel *daemon;
    Weather weather;
    Dice dice;
    int64_t now;
    json_t *reports, *routes; /* under way: each a pair of the step when it is due and the message */
} Radio;

Radio radio_new(Channel *daemon, Weather weather, uint64_t seed);
void radio_free(Radio *radio);
