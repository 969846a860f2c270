#include "planner/map/graph/lanes.h"

#include "planner/map/graph/outline.h"

_Static_assert((int)GRAPH_WIDTH == (int)TILE_SIDE, "a tile holds elements that follow each other");

typedef struct {
    const Grid *grid;
    const Graph *graph;
    const Profile *profile;
    uint64_t type, load_set;
    uint32_t first, count;
    uint16_t moves[TILE_CELLS], surcharges[TILE_CELLS];
    float max_speeds[TILE_CELLS];
} Draft;

static uint16_t weight_of(const Grid *grid, uint32_t element) {
    const uint16_t set = layer_at(grid->layers[GRID_COSTS], element_cell(element));
    return set ? set : grid_uploaded_weight(grid, element_cell(element));
}

static uint32_t closure_of(const Draft *draft, uint32_t element, uint64_t types) {
    if (!mask_admits(types, draft->type)) {
        return LANE_FOREIGN | MOVES_CLOSED | MOVES_BARRED;
    }
    const Cell cell = element_cell(element);
    Layer *const *layers = draft->grid->layers;
    return layer_at(layers[GRID_LAYOUT], cell) | layer_at(layers[GRID_BLOCKS], cell) ? MOVES_CLOSED | MOVES_BARRED : 0;
}

static void read_element(Draft *draft, uint32_t offset) {
    const Graph *graph = draft->graph;
    const uint32_t element = draft->first + offset;
    const GraphEdge *edge = element_edge(graph, element);
    uint32_t moves = closure_of(draft, element, edge ? edge->types : graph->nodes[element].types);
    if (edge) {
        const uint32_t ends = closure_of(draft, edge->from, graph->nodes[edge->from].types) |
                              closure_of(draft, edge->to, graph->nodes[edge->to].types);
        moves |= ends & (MOVES_BARRED | LANE_FOREIGN);
        moves |= edge_takes_load(edge, draft->profile->loaded, draft->load_set) ? 0 : MOVES_CLOSED | MOVES_BARRED;
        const int32_t sum = max_i32(2 * weight_of(draft->grid, element),
                                    weight_of(draft->grid, edge->from) + weight_of(draft->grid, edge->to));
        draft->surcharges[offset] = (uint16_t)(sum - 2 * WEIGHT_PLAIN);
    }
    draft->moves[offset] = (uint16_t)moves;
}

static bool names(const Zone *zone, uint32_t element) {
    size_t cursor = 0;
    Rect part;
    return zone_next_part(zone, rect_of(element_cell(element)), &cursor, &part);
}

static bool binds(const Draft *draft, const Zone *zone, uint32_t element) {
    const double radius = draft->profile->radius;
    return names(zone, element) || (boxes_meet(box_grow(zone->box, radius), element_box(draft->graph, element)) &&
                                    outline_binds(&zone->where, draft->graph, element, radius));
}

static bool lies_ahead(const Zone *zone, const Graph *graph, const GraphEdge *edge, const Place *pose, double radius) {
    const LanePoint at = edge_nearest_point(graph, edge, place_metres(pose));
    Point ends[2];
    size_t count = 0;
    const Point *line = graph_edge_line(graph, edge, ends, &count);
    bool ahead = names(zone, edge->to);
    for (size_t i = at.next; !ahead && i < count; i++) {
        const Point from = i > at.next ? line[i - 1] : at.point;
        ahead = outline_touches(&zone->where, pose->floor, from, line[i], radius) ||
                outline_touches(&zone->where, graph->nodes[edge->to].place.floor, from, line[i], radius);
    }
    return ahead && !outline_touches(&zone->where, pose->floor, at.point, place_metres(pose), radius);
}

bool lanes_let_on(const Obstacles *obstacles, uint32_t edge, const Place *pose) {
    const Grid *grid = obstacles->grid;
    const Graph *graph = grid->frame->graph;
    const Profile *profile = obstacles->profile;
    for (size_t i = 0; i < roster_count(grid->rosters[ROSTER_ZONES]); i++) {
        const Zone *zone = grid_zone_at(grid, i);
        if (zone->rules.blocked && zone_binds(zone, &profile->type, profile->loaded) &&
            lies_ahead(zone, graph, &graph->edges[edge], pose, profile->radius)) {
            return false;
        }
    }
    return true;
}

static bool goes_against(const Graph *graph, const GraphEdge *edge, Point way) {
    const Place *from = &graph->nodes[edge->from].place;
    const Place *to = &graph->nodes[edge->to].place;
    return (to->x - from->x) * way.x + (to->y - from->y) * way.y < -1e-3 * hypot(way.x, way.y) * edge->length;
}

/* An edge that begins in a zone with an exit stays open: no vehicle gets there but one that the zone has caught. */
static void close_by_zone(Draft *draft, const Zone *zone, const GraphEdge *edge, uint32_t offset) {
    uint16_t *moves = &draft->moves[offset];
    if (zone->rules.allow_exit && edge && binds(draft, zone, edge->from)) {
        return;
    }
    const bool has_exit = zone->rules.allow_exit && (!(*moves & MOVES_BARRED) || *moves & LANE_HAS_EXIT);
    *moves = (uint16_t)((*moves & ~LANE_HAS_EXIT) | MOVES_CLOSED | MOVES_BARRED | (has_exit ? LANE_HAS_EXIT : 0));
}

static void apply_zone(Draft *draft, const Zone *zone, uint32_t offset) {
    const ZoneRules *rules = &zone->rules;
    const GraphEdge *edge = element_edge(draft->graph, draft->first + offset);
    if (rules->blocked) {
        close_by_zone(draft, zone, edge, offset);
    }
    if (edge && goes_against(draft->graph, edge, rules->one_way)) {
        draft->moves[offset] = (uint16_t)((draft->moves[offset] & ~LANE_HAS_EXIT) | MOVES_CLOSED | MOVES_BARRED);
    }
    draft->surcharges[offset] = (uint16_t)max_i32(draft->surcharges[offset], 2 * (rules->weight - WEIGHT_PLAIN));
    float *limit = &draft->max_speeds[offset];
    *limit = rules->max_speed > 0 && (*limit == 0 || rules->max_speed < *limit) ? (float)rules->max_speed : *limit;
}

static void read_zones(Draft *draft, const Roster *roster, Rect tile) {
    Box box = BOX_EMPTY;
    for (uint32_t offset = 0; roster_count(roster) && offset < draft->count; offset++) {
        box = box_union(box, element_box(draft->graph, draft->first + offset));
    }
    for (size_t i = 0; i < roster_count(roster); i++) {
        const Zone *zone = (const Zone *)roster->entries[i];
        size_t cursor = 0;
        Rect part;
        if ((zone_next_part(zone, tile, &cursor, &part) ||
             boxes_meet(box_grow(zone->box, draft->profile->radius), box)) &&
            zone_binds(zone, &draft->profile->type, draft->profile->loaded)) {
            for (uint32_t offset = 0; offset < draft->count; offset++) {
                if (binds(draft, zone, draft->first + offset)) {
                    apply_zone(draft, zone, offset);
                }
            }
        }
    }
}

TerrainTile *lanes_derive_tile(const Obstacles *obstacles, TileIndex index, Budget *budget) {
    const Grid *grid = obstacles->grid;
    const Graph *graph = grid->frame->graph;
    const uint32_t load_set = names_find(graph, &graph->load_sets, obstacles->profile->load_set.text);
    Draft draft = {.grid = grid,
                   .graph = graph,
                   .profile = obstacles->profile,
                   .type = graph_type_bit(graph, &obstacles->profile->type),
                   .load_set = load_set == GRAPH_NONE ? 0 : UINT64_C(1) << load_set,
                   .first = (uint32_t)index.row * TILE_CELLS};
    draft.count = (uint32_t)min_i32(TILE_CELLS, (int32_t)(graph_element_count(graph) - draft.first));
    for (uint32_t offset = 0; offset < draft.count; offset++) {
        read_element(&draft, offset);
    }
    read_zones(&draft, grid->rosters[ROSTER_ZONES], tile_rect(index));
    read_zones(&draft, grid->rosters[ROSTER_AREAS], tile_rect(index));
    return terrain_tile_new(budget, draft.moves, draft.surcharges, draft.max_speeds);
}
