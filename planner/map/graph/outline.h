/* A `where` on a graph, once it is expanded. Its nodes, lanes and edges name elements. Its poses and outlines stay
 * shapes in metres, since what they bind depends on the vehicle. */
#pragma once

#include "planner/map/graph/nearby.h"
#include "planner/map/where.h"

/* Adds the cells of the elements that it names. */
Status outline_name_elements(const Where *where, const Graph *graph, Areas *areas);

/* Of its shapes. Empty if it has none. */
Box outline_box(const Where *where);

/* Whether a shape touches the element, or comes nearer than `radius`. */
bool outline_binds(const Where *where, const Graph *graph, uint32_t element, double radius);

/* The same for a straight line on one level. */
bool outline_touches(const Where *where, uint32_t level, Point a, Point b, double radius);

/* Whether its shapes hold all of the other's, or all of the element. */
bool outline_holds(const Where *where, const Where *other);
bool outline_holds_element(const Where *where, const Graph *graph, uint32_t element);

/* Whether its shapes lie wholly in the circle. */
bool outline_is_within(const Where *where, uint32_t level, Point centre, double radius);

/* The corners of a rect or a polygon, in order. */
size_t outline_corner_count(const Where *where);
Point outline_corner(const Where *where, size_t index);
