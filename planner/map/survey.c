#include "planner/map/survey.h"

#include "planner/map/edit.h"
#include "planner/map/polygon.h"
#include "planner/map/source.h"

/* Brings the things of one grid into another that is being built. */
typedef struct {
    const Grid *from;
    Grid *to;
    bool aligned; /* then `from` is the upload, and wins; otherwise it is the old map */
    Fault *fault;
    Areas areas; /* where the run in hand lies in `to` */
    Source *draft;
    const Source *source;
} Move;

static Status lose(const Move *move, MapPart part, const Id *name) {
    *move->fault = (Fault){.part = part, .name = name ? *name : (Id){""}};
    return STATUS_WOULD_LOSE;
}

/* The edges between the same nodes that have the same id, or else all of those. */
static bool cover_edge(Move *move, const GraphEdge *edge) {
    const Graph *from = move->from->frame->graph;
    const Graph *to = move->to->frame->graph;
    Place ends[] = {from->nodes[edge->from].place, from->nodes[edge->to].place};
    if (!graph_carry_place(from, to, &ends[0]) || !graph_carry_place(from, to, &ends[1])) {
        return true;
    }
    const uint32_t rank = to->nodes[ends[0].node].rank;
    for (int any_id = 0; any_id <= 1 && !move->areas.count; any_id++) {
        for (const Link *link = links_begin(&to->out, rank); link < links_end(&to->out, rank); link++) {
            const GraphEdge *twin = &to->edges[link->edge];
            if (twin->to == ends[1].node &&
                (any_id || strcmp(graph_words(from, edge->name), graph_words(to, twin->name)) == 0) &&
                !areas_add(&move->areas, rect_of(edge_cell(to, link->edge)))) {
                return false;
            }
        }
    }
    return true;
}

static bool cover_element(Move *move, uint32_t element) {
    const Graph *from = move->from->frame->graph;
    if (element >= from->node_count) {
        return cover_edge(move, &from->edges[element - from->node_count]);
    }
    Place node = from->nodes[element].place;
    return !graph_carry_place(from, move->to->frame->graph, &node) ||
           areas_add(&move->areas, rect_of(element_cell(node.node)));
}

static bool stays_on_map(const Move *move, Cell cell) {
    const Place pose = frame_place(move->from->frame, point_of(cell), PLACE_POSE);
    return frame_check(move->to->frame, &pose, true) == STATUS_OK;
}

/* Adds every new cell that the old ones overlap. */
static bool cover_run(Move *move, Rect run) {
    if (move->aligned) {
        return areas_add(&move->areas, run);
    }
    if (move->from->frame->graph) {
        return cover_element(move, cell_element((Cell){run.x0, run.y0}));
    }
    Place outline[4];
    Point corners[4];
    area_outline(move->from->frame, run, outline);
    if (outline->floor >= move->to->frame->floor_count) {
        return true;
    }
    for (size_t i = 0; i < 4; i++) {
        corners[i] = frame_point(move->to->frame, &outline[i]);
    }
    return polygon_cover(corners, 4, frame_floor_rect(move->to->frame, outline->floor), &move->areas);
}

/* Of two values for one cell, the stricter. */
static uint16_t merged(const Move *move, GridLayer layer, uint16_t old, uint16_t value) {
    if (layer == GRID_BLOCKS) {
        return old | value;
    }
    return move->aligned || !old || (layer == GRID_SPEEDS ? value < old : value > old) ? value : old;
}

static bool put_value(Move *move, GridLayer layer, Cell cell, uint16_t value) {
    if (!move->draft) {
        Layer **slot = &move->to->layers[layer];
        return layer_set(slot, cell, merged(move, layer, layer_at(*slot, cell), value));
    }
    const uint16_t old = layer_at(move->draft->layer, cell);
    const int64_t own_ms = move->draft->terms[value - 1].expires_ms;
    const bool outlasted = old && expiry_first(move->draft->terms[old - 1].expires_ms, own_ms) == own_ms;
    return outlasted || source_mark(move->draft, move->to, cell, value);
}

static Status move_run(Move *move, GridLayer layer, Rect run, uint16_t value) {
    const bool may_fall_off = move->aligned || layer == GRID_KEEPOUT || layer == GRID_SPEEDS;
    move->areas.count = 0;
    if (!cover_run(move, run)) {
        return STATUS_NO_MEMORY;
    }
    const bool stays = move->areas.count &&
                       (move->from->frame->graph || may_fall_off ||
                        (stays_on_map(move, (Cell){run.x0, run.y0}) && stays_on_map(move, (Cell){run.x1, run.y1})));
    if (!may_fall_off && !stays) {
        return lose(move, layer == GRID_BLOCKS ? PART_BLOCK : PART_COST, move->draft ? &move->draft->entry.name : NULL);
    }
    if (move->draft) {
        const int64_t expires_ms = move->source->terms[value - 1].expires_ms;
        value = source_term(move->draft, expires_ms, expires_ms);
    }
    bool whole = value != 0;
    for (size_t i = 0; whole && i < move->areas.count; i++) {
        const Rect area = move->areas.areas[i];
        for (Cell cell = {area.x0, area.y0}; whole && cell.x <= area.x1; cell.x++) {
            whole = put_value(move, layer, cell, value);
        }
    }
    return whole ? STATUS_OK : STATUS_NO_MEMORY;
}

static Status move_layer(Move *move, const Layer *from, GridLayer layer) {
    const uint16_t kept_bits = layer == GRID_BLOCKS && !move->draft ? BLOCK_PLAIN : UINT16_MAX;
    Status status = STATUS_OK;
    for (LayerRun run = {0}; status == STATUS_OK && layer_next_run(from, kept_bits, &run);) {
        const int32_t step = move->from->frame->graph ? 1 : TILE_SIDE;
        for (Rect part = run.area; status == STATUS_OK && part.x0 <= run.area.x1; part.x0 += step) {
            part.x1 = min_i32(part.x0 + step - 1, run.area.x1);
            status = move_run(move, layer, part, run.value);
        }
    }
    return status;
}

static Status move_source(Move *move, const Source *source) {
    move->source = source;
    move->draft = source_draft(move->to, &source->entry.name);
    const Status status = move->draft ? move_layer(move, source->layer, GRID_BLOCKS) : STATUS_NO_MEMORY;
    const Status committed = source_commit(move->draft, move->to, status == STATUS_OK);
    move->draft = NULL;
    return status == STATUS_OK ? committed : status;
}

/* A list of cells has no outline, so it becomes the new cells that it overlaps. */
static bool pin_cells(Move *move, const Zone *zone, Where *where) {
    bool whole = true;
    move->areas.count = 0;
    for (size_t i = 0; whole && i < zone->areas.count; i++) {
        whole = cover_run(move, zone->areas.areas[i]);
    }
    *where = (Where){.shape = SHAPE_CELLS, .places = malloc((areas_cells(&move->areas) + 1) * sizeof(Place))};
    for (size_t i = 0; where->places && i < move->areas.count; i++) {
        const Rect area = move->areas.areas[i];
        for (Cell cell = {area.x0, area.y0}; cell.x <= area.x1; cell.x++) {
            where->places[where->count++] = frame_place(move->to->frame, point_of(cell), PLACE_POSE);
        }
    }
    return whole && where->places;
}

/* The zone's shape in metres. */
static bool pin_where(Move *move, const Zone *zone, Where *where) {
    const Frame *frame = move->from->frame;
    const Where *old = &zone->where;
    if (frame->graph) {
        return where_copy(old, where);
    }
    if (old->shape == SHAPE_CELL || old->shape == SHAPE_CELLS) {
        return pin_cells(move, zone, where);
    }
    const bool of_cells =
        old->shape == SHAPE_RECT && (old->places[0].form == PLACE_CELL || old->places[1].form == PLACE_CELL);
    *where = (Where){.shape = of_cells ? SHAPE_POLYGON : old->shape, .count = of_cells ? 4 : old->count};
    where->places = malloc(where->count * sizeof(Place));
    if (where->places && of_cells) {
        area_outline(frame, zone->bounds, where->places);
    }
    for (size_t i = 0; where->places && !of_cells && i < old->count; i++) {
        where->places[i] = frame_pin(frame, &old->places[i]);
    }
    return where->places != NULL;
}

static Entry *pinned_zone(Move *move, const Zone *old) {
    Zone *zone = zone_new(&old->entry.name);
    if (!zone) {
        return NULL;
    }
    const Place *first = old->where.places;
    zone->entry.expires_ms = old->entry.expires_ms;
    zone->rules = old->rules;
    if (first->form == PLACE_CELL) {
        zone->rules.one_way = frame_direction(move->from->frame, first->floor, old->rules.one_way, PLACE_POSE);
    }
    if (!pin_where(move, old, &zone->where) || !zone_reserve_sessions(zone, old->open_count)) {
        entry_release(&zone->entry);
        return NULL;
    }
    for (size_t i = 0; i < old->open_count; i++) {
        zone->open_for[i] = old->open_for[i];
    }
    return &zone->entry;
}

static Entry *pinned_station(const Move *move, const Station *old) {
    Station *station = station_new(&old->entry.name, old->count);
    for (size_t i = 0; station && i < old->count; i++) {
        station->places[i] = frame_pin(move->from->frame, &old->places[i]);
    }
    return station ? &station->entry : NULL;
}

static bool carry_places(const Move *move, GridRoster roster, Entry *entry) {
    const Graph *from = move->from->frame->graph;
    const bool is_zone = roster_holds_zones(roster);
    Place *places = is_zone ? ((Zone *)entry)->where.places : ((Station *)entry)->places;
    const size_t count = is_zone ? ((Zone *)entry)->where.count : ((Station *)entry)->count;
    bool carried = true;
    for (size_t i = 0; from && carried && i < count; i++) {
        carried = places[i].form == PLACE_STATION || graph_carry_place(from, move->to->frame->graph, &places[i]);
    }
    return carried;
}

static bool is_wall_area(GridRoster roster, const Entry *entry) {
    return roster == ROSTER_AREAS && ((const Zone *)entry)->rules.is_wall;
}

static Status move_entry(Move *move, GridRoster roster, Entry *entry) {
    const Entry *rival = roster_find(move->to->rosters[roster], &entry->name);
    if (roster == ROSTER_SOURCES) {
        return move_source(move, (const Source *)entry);
    }
    if (move->aligned) {
        const bool same =
            rival && roster == ROSTER_STATIONS && station_equal((const Station *)rival, (const Station *)entry);
        return same ? STATUS_OK : grid_put(move->to, roster, &entry->name, entry);
    }
    if ((rival && roster != ROSTER_AREAS) || is_wall_area(roster, entry)) {
        return STATUS_OK;
    }
    Entry *pinned = roster_holds_zones(roster) ? pinned_zone(move, (const Zone *)entry)
                                               : pinned_station(move, (const Station *)entry);
    size_t place = 0;
    const Status status = !pinned                              ? STATUS_NO_MEMORY
                          : carry_places(move, roster, pinned) ? grid_add_entry(move->to, roster, pinned, true, &place)
                                                               : STATUS_OFF_MAP;
    entry_release(pinned);
    if (roster == ROSTER_AREAS && status == STATUS_OFF_MAP) {
        return lose(move, PART_BLOCK, NULL);
    }
    return status == STATUS_OFF_MAP || status == STATUS_NO_EDGE
               ? lose(move, roster == ROSTER_ZONES ? PART_ZONE : PART_STATION, &entry->name)
               : status;
}

/* Which of the old map's layers the new one keeps. */
static bool keeps_layer(const Survey *survey, GridLayer layer) {
    return layer == GRID_KEEPOUT  ? !survey->brings_keepout
           : layer == GRID_SPEEDS ? !survey->brings_speeds
                                  : layer != GRID_LAYOUT;
}

static Status move_all(Move move, const Survey *survey) {
    Status status = STATUS_OK;
    for (GridLayer layer = GRID_LAYOUT; status == STATUS_OK && layer < GRID_LAYERS; layer++) {
        status = keeps_layer(survey, layer) ? move_layer(&move, move.from->layers[layer], layer) : STATUS_OK;
    }
    for (GridRoster roster = ROSTER_ZONES; roster < GRID_ROSTERS; roster++) {
        for (size_t i = 0; status == STATUS_OK && i < roster_count(move.from->rosters[roster]); i++) {
            status = move_entry(&move, roster, move.from->rosters[roster]->entries[i]);
        }
    }
    free(move.areas.areas);
    return status;
}

static Status replace_aligned(const Grid *base, const Survey *survey, Grid *grid, Fault *fault) {
    const Grid *upload = survey->grid;
    for (GridLayer layer = GRID_LAYOUT; layer < GRID_LAYERS; layer++) {
        if (!keeps_layer(survey, layer)) {
            layer_release(grid->layers[layer]);
            grid->layers[layer] = layer_retain(upload->layers[layer]);
        }
    }
    for (size_t i = 0; i < roster_count(base->rosters[ROSTER_AREAS]); i++) {
        const Entry *area = base->rosters[ROSTER_AREAS]->entries[i];
        if (is_wall_area(ROSTER_AREAS, area) && grid_put(grid, ROSTER_AREAS, &area->name, NULL) != STATUS_OK) {
            return STATUS_NO_MEMORY;
        }
    }
    grid->layout_has_costs = upload->layout_has_costs;
    if (!frames_equal(base->frame, upload->frame)) {
        frame_release(grid->frame);
        grid->frame = frame_retain(upload->frame);
    }
    return move_all((Move){.from = upload, .to = grid, .aligned = true, .fault = fault}, survey);
}

/* Whether the old map holds anything that the new one would keep. */
static bool find_kept(const Grid *base, const Survey *survey, Fault *fault) {
    if (roster_count(base->rosters[ROSTER_AREAS])) {
        *fault = (Fault){.part = PART_BLOCK};
        return true;
    }
    for (GridLayer layer = GRID_LAYOUT; layer < GRID_LAYERS; layer++) {
        if (keeps_layer(survey, layer) && base->layers[layer]->tiles_in_use) {
            *fault = (Fault){.part = layer == GRID_BLOCKS ? PART_BLOCK : layer == GRID_COSTS ? PART_COST : PART_MASK};
            return true;
        }
    }
    for (GridRoster roster = ROSTER_ZONES; roster <= ROSTER_STATIONS; roster++) {
        for (size_t i = 0; i < roster_count(base->rosters[roster]); i++) {
            const Id *name = &base->rosters[roster]->entries[i]->name;
            if (!roster_find(survey->grid->rosters[roster], name)) {
                *fault = (Fault){.part = roster == ROSTER_ZONES ? PART_ZONE : PART_STATION, .name = *name};
                return true;
            }
        }
    }
    return false;
}

Status grid_replace(const Grid *base, const Survey *survey, GridUpdate *update, Fault *fault) {
    const bool aligned = frames_align(base->frame, survey->grid->frame);
    const bool carries = survey_carries(survey, base->frame);
    if (!aligned && carries && !base->frame->graph &&
        (base->frame->resolution == 0 || survey->grid->frame->resolution == 0)) {
        return STATUS_NEEDS_RESOLUTION;
    }
    if (!aligned && !carries && find_kept(base, survey, fault)) {
        return STATUS_OTHER_FRAME;
    }
    Grid *grid = grid_fork(aligned ? base : survey->grid);
    if (!grid) {
        return STATUS_NO_MEMORY;
    }
    grid->traffic = survey->grid->traffic.is_given ? survey->grid->traffic : base->traffic;
    if (aligned) {
        return grid_update_conclude(base, grid, replace_aligned(base, survey, grid, fault), update);
    }
    update->grid = grid;
    const Status status = move_all((Move){.from = base, .to = grid, .fault = fault}, survey);
    grid_finish(grid);
    return status;
}
