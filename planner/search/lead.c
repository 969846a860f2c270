#include "planner/search/lead.h"

#include "planner/search/pages.h"
#include "planner/search/sight.h"

/* An exact clearance looks at a square of this many cells for each unit of work. */
enum { CELLS_PER_WORK = 32, STEPS_AT_ONCE = 8, WORK_PER_STEP = 4 };

struct Lead {
    Space space;
    Lead *self;      /* a search takes its space as const, but a lead caches what it measures */
    GridSpace cells; /* of the body alone, for its node numbers */
    Terrain *terrain;
    Terrain *body; /* the same without the margin, and without the zones that let the vehicle out */
    LeadKind kind;
    Cell own_cell;
    Rect floor, bounds;
    double clearance; /* of the point */
    LeadEnd end;
    Search *search;
    Pages clearances; /* of the cells that are nearer than the radius */
    int64_t extra_work;
    LeadEnd aim; /* the chosen exit, or the goal that it looks for */
    Cost ceiling;
    Cell exits[LEAD_MOST_EXITS];
    size_t exit_count;
    bool seeks_goal, failed;
};

static Lead *lead_of(const Space *space) {
    return ((const Lead *)space)->self;
}

static double clearance_at(Lead *lead, Cell cell) {
    if (terrain_is_clear(lead->body, cell)) {
        return sight_full_clearance(lead->body);
    }
    uint64_t *word = pages_touch(&lead->clearances, grid_space_node(&lead->cells, cell));
    double clearance = -1;
    lead->failed |= !word;
    if (word && *word == PAGES_BLANK) {
        const int64_t side = 2 * (int64_t)lead->body->reach + 3;
        lead->extra_work += side * side / CELLS_PER_WORK;
        clearance = sight_clearance(lead->body, point_of(cell), point_of(cell));
        memcpy(word, &clearance, sizeof *word);
    } else if (word) {
        memcpy(&clearance, word, sizeof *word);
    }
    return clearance;
}

static Cost step_cost(Lead *lead, Cell from, uint32_t heading) {
    Terrain *body = lead->body;
    const Cell to = cell_step(from, heading, 1);
    if (!rect_contains(lead->floor, from) || !rect_contains(lead->floor, to)) {
        return COST_INFINITE;
    }
    if (lead->kind == LEAD_IN || terrain_is_clear(body, from)) {
        return terrain_step_cost(body, from, heading);
    }
    const double own = clearance_at(lead, from);
    const double least = own - POINT_EPSILON;
    const bool allowed = own > 0 && !((terrain_against(body, from) | terrain_against(body, to)) >> heading & 1U) &&
                         clearance_at(lead, to) >= least && clearance_at(lead, (Cell){from.x, to.y}) >= least &&
                         clearance_at(lead, (Cell){to.x, from.y}) >= least;
    return allowed ? terrain_step_toll(body, from, heading) : COST_INFINITE;
}

static Cell place(const Space *space, Node node) {
    const Space *cells = &((const Lead *)space)->cells.space;
    return cells->place(cells, node);
}

static bool find_edge(Lead *lead, Cell cell, uint32_t heading, EdgeSide side, Edge *edge) {
    const Cell other = cell_step(cell, heading, 1);
    const Cost cost =
        side == EDGES_OUT ? step_cost(lead, cell, heading) : step_cost(lead, other, heading_opposite(heading));
    if (cost < COST_INFINITE) {
        *edge = (Edge){grid_space_node(&lead->cells, other), heading, cost};
    }
    return cost < COST_INFINITE;
}

static uint32_t list_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    Lead *lead = lead_of(space);
    uint32_t count = 0;
    for (uint32_t heading = 0; heading < lead->cells.moves; heading++) {
        count += find_edge(lead, place(space, node), heading, side, &edges[count]);
    }
    return count;
}

static uint32_t straight_on(const Space *space, Edge arrival, EdgeSide side, Edge *edges, uint32_t most) {
    uint32_t count = 0;
    while (count < most &&
           find_edge(lead_of(space), place(space, arrival.node), arrival.heading, side, &edges[count])) {
        arrival = edges[count++];
    }
    return count;
}

static void add_joint(Lead *lead, Point end, Cell cell) {
    if (rect_contains(lead->floor, cell) &&
        sight_clearance(lead->body, end, point_of(cell)) >= fmax(lead->clearance - POINT_EPSILON, 0) &&
        (lead->kind == LEAD_OUT || terrain_is_clear(lead->body, cell))) {
        const double cells = point_distance(end, point_of(cell)) * terrain_weight(lead->body, cell) / WEIGHT_PLAIN;
        lead->end.joints[lead->end.joint_count++] =
            (Terminal){grid_space_node(&lead->cells, cell), (Cost)(cells * COST_UNIT)};
    }
}

static bool begin_search(Lead *lead, Point end) {
    add_joint(lead, end, lead->own_cell);
    for (uint32_t heading = 0; !point_equal(end, point_of(lead->own_cell)) && heading < HEADING_COUNT; heading++) {
        add_joint(lead, end, cell_step(lead->own_cell, heading, 1));
    }
    if (!lead->end.joint_count) {
        return true;
    }
    /* The last node is no cell's, so the search spreads until it is aimed. */
    const Terminal nowhere = {lead->space.last_node, 0};
    lead->search = search_new(&lead->space, lead->kind == LEAD_OUT ? SEARCH_FORWARD : SEARCH_BACKWARD, lead->end.joints,
                              lead->end.joint_count);
    return lead->search && search_aim(lead->search, &lead->space, &nowhere, 1);
}

Lead *lead_new(Terrain *terrain, uint32_t moves, Point end, LeadKind kind) {
    Profile profile = terrain->profile;
    profile.margin = 0;
    Lead *lead = calloc(1, sizeof *lead);
    Terrain *body = lead ? terrain_new(terrain->budget, terrain->grid, &profile) : NULL;
    if (!body) {
        free(lead);
        return NULL;
    }
    lead->cells = grid_space(body, moves, 0);
    lead->space =
        (Space){lead->cells.space.last_node, HEADING_COUNT, list_edges, straight_on, no_estimate, place, false};
    lead->self = lead;
    lead->terrain = terrain;
    lead->body = body;
    lead->kind = kind;
    lead->own_cell = cell_at(end);
    lead->floor = frame_floor_around(terrain_frame(terrain), lead->own_cell);
    lead->bounds = rect_of(lead->own_cell);
    lead->ceiling = COST_INFINITE;
    body->obstacles.caught_at = kind == LEAD_OUT ? &lead->own_cell : NULL;
    lead->clearance = sight_clearance(body, end, end);
    if (!pages_init(&lead->clearances, lead->space.last_node) || (!lead_is_barred(lead) && !begin_search(lead, end))) {
        lead_free(lead);
        return NULL;
    }
    return lead;
}

void lead_free(Lead *lead) {
    if (lead) {
        search_free(lead->search);
        pages_free(&lead->clearances);
        terrain_release(lead->body);
        free(lead);
    }
}

bool lead_is_tight(const Lead *lead) {
    return lead->clearance < terrain_radius(lead->body) - 2 * POINT_EPSILON;
}

bool lead_is_barred(const Lead *lead) {
    return lead->clearance < 0 || (lead->kind == LEAD_IN && lead_is_tight(lead));
}

static void observe(const void *context, const SearchStep *step) {
    Lead *lead = lead_of(context);
    lead->bounds = rect_union(lead->bounds, rect_of(step->place));
    if (lead->seeks_goal || step->rhs >= lead->ceiling) {
        return;
    }
    lead->end.reached = step->rhs;
    if (lead->exit_count < LEAD_MOST_EXITS && terrain_is_clear(lead->terrain, step->place)) {
        lead->exits[lead->exit_count++] = step->place;
        lead->ceiling = step->rhs + 1;
    }
}

static bool aim(Lead *lead, const LeadEnd *end) {
    lead->aim = *end;
    return !lead->search || !end->joint_count || search_aim(lead->search, &lead->space, end->joints, end->joint_count);
}

SearchResult lead_run(Lead *lead, int64_t *work) {
    SearchResult result = lead->search && lead->ceiling ? SEARCH_PAUSED : SEARCH_NO_BETTER;
    while (result == SEARCH_PAUSED && *work > 0) {
        const unsigned derived = lead->body->derived;
        int64_t steps = STEPS_AT_ONCE;
        result =
            search_run(lead->search, &lead->space, &(SearchOptions){lead->ceiling, 0, observe, &lead->space}, &steps);
        *work -= (STEPS_AT_ONCE - steps) * WORK_PER_STEP + lead->extra_work +
                 (lead->body->derived - derived) * terrain_tile_work(lead->body);
        lead->extra_work = 0;
    }
    if (lead->failed || lead->body->failures) {
        return SEARCH_NO_MEMORY;
    }
    return result == SEARCH_NO_BETTER && !lead->seeks_goal && lead->exit_count ? SEARCH_FOUND : result;
}

size_t lead_way_count(const Lead *lead) {
    return lead->seeks_goal ? 1 : lead->exit_count;
}

/* The search has settled every exit, so all that is left is the walk back from one. */
bool lead_choose(Lead *lead, size_t index) {
    int64_t work = INT64_MAX;
    return lead->seeks_goal ||
           (aim(lead,
                &(LeadEnd){.joints = {{grid_space_node(&lead->cells, lead->exits[index]), 0}}, .joint_count = 1}) &&
            search_run(lead->search, &lead->space, &(SearchOptions){.ceiling = COST_INFINITE}, &work) == SEARCH_FOUND);
}

const LeadEnd *lead_end(const Lead *lead) {
    return &lead->end;
}

bool lead_aim_at(Lead *out, const LeadEnd *in) {
    out->ceiling = in->joint_count ? out->end.reached + in->reached + COST_UNIT : 0;
    out->seeks_goal = true;
    return aim(out, in);
}

size_t lead_cell_count(const Lead *lead) {
    size_t count = 0;
    search_legs(lead->search, &count);
    return count;
}

Cell lead_cell(const Lead *lead, size_t index) {
    size_t count = 0;
    const Edge *legs = search_legs(lead->search, &count);
    return place(&lead->space, legs[lead->kind == LEAD_OUT ? count - 1 - index : index].node);
}

Cost lead_cost(const Lead *lead) {
    size_t count = 0;
    const Edge *legs = search_legs(lead->search, &count);
    Cost cost = 0;
    for (size_t i = 1; i < count; i++) {
        cost += legs[i].cost;
    }
    return cost;
}

static Cost link_cost(const Lead *lead, const LeadEnd *end, Cell cell) {
    for (size_t i = 0; i < end->joint_count; i++) {
        if (end->joints[i].node == grid_space_node(&lead->cells, cell)) {
            return end->joints[i].entry;
        }
    }
    return COST_INFINITE;
}

Cost lead_match(Lead *lead, const Stretch *other) {
    const Cost best = search_cost(lead->search);
    Cost steps = 0;
    Cell at = other->from;
    for (const Cell *to = other->points; to < other->points + other->count; to++) {
        for (const uint32_t heading = cell_heading(at, *to); !cell_equal(at, *to); at = cell_step(at, heading, 1)) {
            steps += step_cost(lead, at, heading);
            if (steps > best || heading >= lead->cells.moves || !rect_contains(lead->floor, *to)) {
                return COST_INFINITE;
            }
        }
    }
    const Cell near = lead->kind == LEAD_OUT ? other->from : at;
    const Cell far = lead->kind == LEAD_OUT ? at : other->from;
    return link_cost(lead, &lead->end, near) + steps + link_cost(lead, &lead->aim, far) == best ? steps : COST_INFINITE;
}

Rect lead_bounds(const Lead *lead) {
    return rect_grow(lead->bounds, 2);
}

size_t lead_bytes(const Lead *lead) {
    return !lead ? 0 : sizeof *lead + lead->clearances.bytes + (lead->search ? search_bytes(lead->search) : 0);
}
