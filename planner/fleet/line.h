/* Smooths a way into a line at any angle. A shortcut crosses no cell that is dearer or slower than the stretch that it
 * replaces, and none that is one-way against it. */
#pragma once

#include "planner/fleet/way.h"

typedef struct {
    Terrain *terrain;
    double tolerance;
    bool same_path; /* as the old way's; otherwise the vehicle must be near the line */
    bool unchanged; /* the map around the line; otherwise every leg ahead is checked */
} LineQuestion;

/* Gives `way` the old way's line, if its start can go straight on along that. */
bool line_keep(Way *way, const Way *old, const LineQuestion *question);

/* Gives `way` a new line. Without memory it gets none. */
void line_draw(Way *way, Terrain *terrain);

/* Whether the vertices ahead of `way` are the last ones that were ahead of `old`. */
bool line_goes_on(const Way *way, const Way *old);

/* Whether what is left of the way's line comes within its reach of an area. */
bool line_touches(const Way *way, Rect area);
