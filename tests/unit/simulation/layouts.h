/* Seeded maps that are hard for a fleet, each with a fleet that it has room for. */
#pragma once

#include "scripts/simulator/crew.h"
#include "tests/support/dice.h"

typedef struct {
    const char *name;
    json_t *(*draw)(Dice *dice); /* NULL for a public map */
    const char *files[2];        /* of a public map, under FLEETPATH_TEST_MAPS */
    CrewPlan crew;
    double pitch;
    bool is_plain; /* a large grid that needs no code of its own, so a quick run under AddressSanitizer skips it */
} Layout;

extern const Layout DRAWN_LAYOUTS[], PUBLIC_LAYOUTS[];
extern const size_t DRAWN_LAYOUT_COUNT, PUBLIC_LAYOUT_COUNT;

/* The body of its upload. False if a file cannot be read. */
bool layout_write(const Layout *layout, Dice *dice, Buffer *upload);
