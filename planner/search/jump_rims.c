#include "planner/search/jump_rims.h"

#include "planner/search/jump_runs.h"

static Cost step_cost(const Jumper *jumper, Cell from, uint32_t heading) {
    return grid_space_step_cost(jumper->question.space, from, heading, jumper->question.side);
}

/* Whether the cell before a point has a better way to `to` than through the point, which costs `onwards` from there. */
static bool has_shortcut(const Jumper *jumper, const JumpPoint *point, Cell to, Cost onwards) {
    const Cell before = cell_step(point->cell, point->arrival, -1);
    const uint32_t leaving = cell_heading(point->cell, to);
    if (leaving == point->arrival || cell_equal(before, to)) {
        return leaving != point->arrival;
    }
    const uint32_t towards = cell_heading(before, to);
    const uint32_t first = towards == point->arrival || towards >= moves_of(jumper) ? leaving : towards;
    const Cell middle = cell_step(before, first, 1);
    const uint32_t last = cell_equal(middle, to) ? first : cell_heading(middle, to);
    Cost cost = step_cost(jumper, before, first);
    cost += cost == COST_INFINITE || cell_equal(middle, to) ? 0 : step_cost(jumper, middle, last);
    const bool wins_ties = is_branch(jumper, last) && !is_branch(jumper, leaving);
    return cost < step_cost(jumper, before, point->arrival) + onwards + wins_ties;
}

/* Whether a known point gets to `to` as cheaply with a branch's step. Trunks side by side would repeat each other.
 */
static bool has_rival(const Jumper *jumper, Cell to, uint32_t trunk, Cost cost) {
    const uint32_t headings[] = {branch_of(trunk, false), branch_of(trunk, true)};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        const Cell from = cell_step(to, headings[i], -1);
        const JumpPoint *rival = jumper_point_at(jumper, from);
        if (rival && rival->cost + step_cost(jumper, from, headings[i]) <= cost) {
            return true;
        }
    }
    return false;
}

void jumper_expand_rim(Jumper *jumper, const JumpPoint *point, uint32_t index) {
    const GridSpace *space = jumper->question.space;
    const uint32_t count =
        space->space.edges(&space->space, grid_space_node(space, point->cell), jumper->question.side, jumper->edges);
    jumper->effort.rims++;
    for (const Edge *edge = jumper->edges; edge < jumper->edges + count; edge++) {
        const uint32_t heading = edge->heading;
        const Cost cost = point->cost + edge->cost;
        const Cell to = heading == HEADING_RIDE ? space->space.place(&space->space, edge->node)
                                                : cell_step(point->cell, heading, 1);
        if (terrain_moves(space->terrain, to) & MOVES_RIM) {
            jumper_offer(jumper, to, cost, index, heading);
        } else if ((point->arrival == HEADING_RIDE || !has_shortcut(jumper, point, to, edge->cost)) &&
                   (is_branch(jumper, heading) || !has_rival(jumper, to, heading, cost))) {
            const uint32_t weight_sum = 2 * terrain_weight(space->terrain, to);
            jumper_cast(jumper, &(Ray){point->cell, cost - cost_of_step(heading, weight_sum), weight_sum, index},
                        1U << heading);
        }
    }
}
