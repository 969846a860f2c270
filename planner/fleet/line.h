/* Smooths a way into a line at any angle. A shortcut crosses no cell that is dearer or slower than the stretch that it
 * replaces, and none that is one-way against it. */
#pragma once

#include "planner/fleet/way.h"

/* Gives `way` the old way's line, if its start can go straight on along that. Unless the map is `unchanged` around the
 * line, every shortcut ahead is checked. */
bool line_keep(Way *way, const Way *old, bool unchanged, double most_offset, Terrain *terrain);

/* Gives `way` a new line, or the old way's if that ends in just the same vertices. Without memory it gets none. */
void line_draw(Way *way, const Way *old, Terrain *terrain);

/* Whether what is left of the way's line comes within its reach of an area. */
bool line_touches(const Way *way, Rect area);
