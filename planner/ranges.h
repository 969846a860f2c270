/* Bounds on the numbers that callers give, whether through the protocol or the library. */
#pragma once

/* In metres, either way from zero. */
#define MOST_COORDINATE 1e9

#define MOST_LENGTH 1e6
#define MOST_TURN_COST 1e4

/* In metres a cell. */
#define LEAST_RESOLUTION 1e-3
#define MOST_RESOLUTION 1e3
