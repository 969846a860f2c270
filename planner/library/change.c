#include "planner/library/handle.h"
#include "planner/library/session_id.h"

#include <stdio.h>

/* What a change's `where` points to. */
typedef struct {
    Place places[2];
    Id name;
} Target;

typedef struct {
    FleetpathRerouted list;
    FleetpathSession sessions[];
} Rerouted;

static bool read_action(const FleetpathChange *given, Change *change, FleetpathError *error) {
    switch (given->action) {
    case FLEETPATH_BLOCK:
    case FLEETPATH_UNBLOCK:
        change->blocked = given->action == FLEETPATH_BLOCK ? SWITCH_ON : SWITCH_OFF;
        return true;
    case FLEETPATH_ADD_WALL:
    case FLEETPATH_REMOVE_WALL:
        change->wall = given->action == FLEETPATH_ADD_WALL ? SWITCH_ON : SWITCH_OFF;
        return true;
    case FLEETPATH_SET_COST:
        return argument_weight(given->cost, &change->weight, error);
    }
    return error_set(error, FLEETPATH_ERROR_ARGUMENT, "action is not a FleetpathAction");
}

static bool read_corner(FleetpathPoint corner, const Frame *frame, const char *name, Place *place,
                        FleetpathError *error) {
    return argument_place(&(FleetpathPose){.x = corner.x, .y = corner.y}, frame, name, place, error);
}

static bool read_target(const FleetpathChange *given, const Frame *frame, Target *target, Where *where,
                        FleetpathError *error) {
    switch (given->target) {
    case FLEETPATH_RECT:
        *where = (Where){.places = target->places, .count = 2, .shape = SHAPE_RECT};
        return read_corner(given->from, frame, "from", &target->places[0], error) &&
               read_corner(given->to, frame, "to", &target->places[1], error);
    case FLEETPATH_NODE:
    case FLEETPATH_LANE:
        *where =
            (Where){target->places, &target->name, 1, given->target == FLEETPATH_NODE ? SHAPE_NODE : SHAPE_EDGE_ID};
        target->places[0].form = PLACE_STATION;
        snprintf(target->name.text, sizeof target->name.text, "%u", given->index);
        return true;
    }
    return error_set(error, FLEETPATH_ERROR_ARGUMENT, "target is not a FleetpathTarget");
}

static bool explain(const Effects *effects, FleetpathError *error) {
    switch (effects->status) {
    case STATUS_OFF_MAP:
        error_set(error, FLEETPATH_ERROR_OFF_MAP, "the rect is off the map");
        break;
    case STATUS_NO_NODE:
    case STATUS_NO_EDGE:
        error_set(error, FLEETPATH_ERROR_OFF_MAP, "the graph has no such %s",
                  effects->status == STATUS_NO_NODE ? "node" : "lane");
        break;
    case STATUS_NEEDS_GRAPH:
        error_set(error, FLEETPATH_ERROR_ARGUMENT, "a grid has no nodes or lanes");
        break;
    case STATUS_TOO_MANY_ENTRIES:
        error_set(error, FLEETPATH_ERROR_ARGUMENT, "a graph holds at most %d rects", GRID_MAX_ENTRIES);
        break;
    default:
        return error_no_memory(error);
    }
    return error_in_item(error, "changes", effects->fault.change);
}

/* The list is allocated first, since nothing may fail once the map has changed. */
static FleetpathRerouted *apply(FleetpathMap *map, const Command *command, FleetpathError *error) {
    Rerouted *rerouted = malloc(sizeof *rerouted + map->host.session_count * sizeof(FleetpathSession));
    if (!rerouted) {
        error_no_memory(error);
        return NULL;
    }
    rerouted->list = (FleetpathRerouted){rerouted->sessions, 0};
    Effects effects;
    site_execute(map->site, command, &effects);
    const bool applied = effects.status == STATUS_OK || explain(&effects, error);
    for (size_t i = 0; applied && i < effects.batch.count; i++) {
        const Answer *answer = &effects.batch.tasks[i].answer;
        if (answer->news) {
            rerouted->sessions[rerouted->list.count++] = session_of_id(&answer->route.session);
        }
    }
    effects_free(&effects);
    if (!applied) {
        free(rerouted);
        return NULL;
    }
    return &rerouted->list;
}

FleetpathRerouted *fleetpath_map_change(FleetpathMap *map, const FleetpathChange *changes, size_t count,
                                        FleetpathError *error) {
    if (!argument_given(map, "map", error) || (count && !argument_given(changes, "changes", error)) ||
        !argument_within((double)count, 0, GRID_MAX_CELLS, "count", error)) {
        return NULL;
    }
    Change *read = calloc(count + 1, sizeof *read);
    Target *targets = calloc(count + 1, sizeof *targets);
    bool valid = read && targets;
    if (!valid) {
        error_no_memory(error);
    }
    for (size_t i = 0; valid && i < count; i++) {
        valid = (read_action(&changes[i], &read[i], error) &&
                 read_target(&changes[i], handle_frame(map), &targets[i], &read[i].where, error)) ||
                error_in_item(error, "changes", i);
    }
    const Command command = {.kind = COMMAND_DELTA, .delta = {read, count, .max_cells = UINT64_MAX}};
    FleetpathRerouted *rerouted = valid ? apply(map, &command, error) : NULL;
    free(targets);
    free(read);
    return rerouted;
}

void fleetpath_rerouted_free(FleetpathRerouted *rerouted) {
    free(rerouted);
}
