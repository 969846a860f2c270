/* The cheapest way between a point and its nearest clear cells, for a vehicle or a goal that is not on one.
 *
 * It keeps the radius and may use the margin. From a start that is nearer than the radius, no step comes nearer than
 * the one before. It is the usual search, with no heuristic, stopped at the cost of the first clear cell. */
#pragma once

#include "planner/search/grid_space.h"

typedef struct Lead Lead;
typedef enum { LEAD_OUT, LEAD_IN } LeadKind;

/* The point joins the centre of its own cell, or of one beside that. */
enum { LEAD_MOST_JOINTS = 9 };

/* Of the clear cells that are equally near. */
enum { LEAD_MOST_EXITS = 8 };

/* What another lead needs to look for a lead's point. */
typedef struct {
    Terminal joints[LEAD_MOST_JOINTS];
    size_t joint_count;
    Cost reached; /* the cost of the nearest clear cell, or else of the last cell looked at */
} LeadEnd;

/* The terrain must outlive it. NULL without memory. */
Lead *lead_new(Terrain *terrain, uint32_t moves, Point end, LeadKind kind);
void lead_free(Lead *lead);

/* Whether the point is inside an obstacle, or is a goal nearer than the radius to one. */
bool lead_is_barred(const Lead *lead);

/* Whether the point is nearer than the radius to an obstacle. */
bool lead_is_tight(const Lead *lead);

/* As search_run. SEARCH_NO_BETTER if no clear cell can be reached. */
SearchResult lead_run(Lead *lead, int64_t *work);

/* After SEARCH_FOUND: the ways that it found, one to each nearest clear cell or one to a goal. Choose one to read it.
 * False without memory. */
size_t lead_way_count(const Lead *lead);
bool lead_choose(Lead *lead, size_t index);

/* Turns a lead out that has run to look for the point of a lead in that has run. It then finds a way only if that is no
 * dearer than leaving and entering would be. False without memory. */
bool lead_aim_at(Lead *out, const LeadEnd *in);
const LeadEnd *lead_end(const Lead *lead);

/* The turns of the chosen way in driving order, from the cell that the point joins or to it. */
size_t lead_cell_count(const Lead *lead);
Cell lead_cell(const Lead *lead, size_t index);

/* What its steps cost, without the link to the point. */
Cost lead_cost(const Lead *lead);

/* Straight legs in driving order: from one cell to each of `count` more. */
typedef struct {
    Cell from;
    const Cell *points;
    size_t count;
} Stretch;

/* What the steps of another way cost if it serves as well as the chosen one, or COST_INFINITE. */
Cost lead_match(Lead *lead, const Stretch *other);

/* Covers every cell that it has looked at. */
Rect lead_bounds(const Lead *lead);

size_t lead_bytes(const Lead *lead);
