/* Says why a site refused a command. */
#include "api/delta_json.h"
#include "api/entry_json.h"
#include "api/handlers.h"
#include "api/traffic_json.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char text[sizeof(Id) + 32];
} Phrase;

static Phrase name_part(const Fault *fault) {
    static const char *const PARTS[] = {[PART_SESSION] = "session", [PART_ZONE] = "zone",   [PART_STATION] = "station",
                                        [PART_BLOCK] = "a block",   [PART_COST] = "a cost", [PART_MASK] = "a mask"};
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, *fault->name.text ? "%s%s \"%s\"" : "%s%s%s", PARTS[fault->part],
             fault->part == PART_BLOCK && *fault->name.text ? " of source" : "", fault->name.text);
    return phrase;
}

static Phrase name_frame(const Frame *frame) {
    const Storey *floor = frame->floors;
    Phrase phrase = {"a graph"};
    if (frame->graph) {
        return phrase;
    }
    const size_t size = (size_t)snprintf(phrase.text, sizeof phrase.text,
                                         frame->floor_count > 1 ? "%d x %d on the first of %u floors" : "%d x %d%.0u",
                                         floor->width, floor->height, frame->floor_count > 1 ? frame->floor_count : 0);
    if (frame->resolution > 0) {
        snprintf(phrase.text + size, sizeof phrase.text - size, " at %g m from (%g, %g, %g)", frame->resolution,
                 floor->x, floor->y, floor->yaw);
    }
    return phrase;
}

static void explain_survey(Call *call) {
    const Effects *effects = &call->effects;
    const Frame *upload = call->command.survey.grid->frame;
    const Frame *map = effects->grid->frame;
    if (effects->status == STATUS_OTHER_FRAME) {
        problem_set(&call->problem, PROBLEM_MAP_CONFLICT,
                    "The upload is %s and the map %s, so %s would mean another place. %s the map first, or use "
                    "another id.",
                    name_frame(upload).text, name_frame(map).text, name_part(&effects->fault).text,
                    upload->resolution > 0 && map->resolution > 0
                        ? "If the metres are the same, add ?same_frame=true. Otherwise delete"
                        : "Delete");
    } else if (effects->status == STATUS_WOULD_LOSE && map->graph) {
        problem_set(&call->problem, PROBLEM_MAP_CONFLICT,
                    "The new graph would lose %s, since it lacks a node, an edge, a level or a choice that this relies "
                    "on. Move or delete that first.",
                    name_part(&effects->fault).text);
    } else if (effects->status == STATUS_WOULD_LOSE) {
        problem_set(&call->problem, PROBLEM_MAP_CONFLICT,
                    "The new map would lose %s, which does not fit on it. Move or delete that first.",
                    name_part(&effects->fault).text);
    } else if (effects->status == STATUS_NEEDS_RESOLUTION) {
        problem_set(&call->problem, PROBLEM_MAP_CONFLICT,
                    "?same_frame keeps places in metres, but the %s has no resolution. Delete the map first, or use "
                    "another id.",
                    map->resolution > 0 ? "upload" : "map");
    } else {
        problem_no_memory(&call->problem);
    }
}

void explain_effects(Call *call) {
    const Effects *effects = &call->effects;
    const Command *command = &call->command;
    const Status status = effects->status;
    Problem *problem = &call->problem;
    const Field root = field_root(NULL, problem);
    if (status == STATUS_STALE_VERSION) {
        problem_set(problem, PROBLEM_STALE,
                    "The map is at version %" PRIu64 ", which If-Match does not name. Read it again.",
                    effects->version);
        call->reply.etag = effects->version;
    } else if (status == STATUS_CLOSED) {
        call_fail_no_map(call);
    } else if (status == STATUS_IS_RELEASED) {
        problem_set(problem, PROBLEM_RELEASED,
                    "Steps are released to %s. Hold the traffic, and wait until each vehicle has driven its release or "
                    "reported stopped%s.",
                    name_part(&effects->fault).text, command->kind == COMMAND_REPLACE ? "" : "; or add ?force=true");
    } else if (status == STATUS_NEEDS_RADIUS) {
        problem_set(problem, PROBLEM_TRAFFIC_CONFLICT,
                    "Traffic on a graph needs each vehicle's radius, and %s has none. Report that first.",
                    name_part(&effects->fault).text);
    } else if (traffic_explain(status, (command->survey.grid ? command->survey.grid : effects->grid)->frame, problem)) {
        return;
    } else if (status == STATUS_NO_ENTRY && command->entry) {
        field_fail(&root, PROBLEM_MISSING_KEY, "must say where, since there is no gate \"%s\" yet.",
                   command->name.text);
    } else if (status == STATUS_NO_ENTRY) {
        call_fail_no_entry(call);
    } else if (status == STATUS_STATION_IN_USE) {
        problem_set(problem, PROBLEM_IN_USE, "The station is the goal of %s. Give that another goal first.",
                    name_part(&effects->fault).text);
    } else if (status == STATUS_TOO_MANY_ENTRIES) {
        problem_set(problem, PROBLEM_TOO_MANY,
                    "A map may have %d each of zones, stations, sources and areas. Delete those that are not in use.",
                    GRID_MAX_ENTRIES);
    } else if (command->kind == COMMAND_DELTA) {
        delta_explain(&command->delta, status, &effects->fault, effects->grid->frame, problem);
    } else if (command->entry) {
        entry_explain(&root, command->roster, command->entry, status, effects->fault.place, effects->grid->frame);
    } else if (command->kind == COMMAND_REPLACE) {
        explain_survey(call);
    } else {
        problem_no_memory(problem);
    }
}
