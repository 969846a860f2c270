/* Draws a map and its fleet. */
#pragma once

#include "api/picture/canvas.h"
#include "planner/fleet/route.h"
#include "planner/map/zone.h"

Ink ink_of_weight(int32_t weight);

/* Its areas, with its direction in cells. */
void paint_zone(const Canvas *canvas, const Zone *zone, Point one_way);

/* Cells, masks, zones, stations and lifts. */
void paint_map(const Canvas *canvas, const Grid *grid);

/* The way ahead, the goal and the vehicle. */
void paint_route(const Canvas *canvas, const Route *route);

/* The cells that are not zero. */
void paint_search(const Canvas *canvas, const Layer *sketch);
