/* Calls about zones and stations. */
#include "api/entry_json.h"
#include "api/handlers.h"
#include "planner/map/fixture.h"

static GridRoster roster_of(const Call *call) {
    return strstr(call->endpoint->pattern, ROSTER_LISTS[ROSTER_ZONES]) ? ROSTER_ZONES : ROSTER_STATIONS;
}

bool read_entry(Call *call, json_t *body) {
    const Field root = field_root(body, &call->problem);
    Command *command = &call->command;
    command->roster = roster_of(call);
    command->name = call->member;
    command->entry = body ? entry_read(&root, command->roster, &command->name, command->now_ms) : NULL;
    return command->entry || !body;
}

bool call_fail_no_entry(Call *call) {
    const GridRoster roster = roster_of(call);
    return problem_set(&call->problem, roster == ROSTER_ZONES ? PROBLEM_NO_ZONE : PROBLEM_NO_STATION,
                       "There is no %s \"%s\" on map \"%s\". GET /v1/maps/%s/%s lists them.", ROSTER_NOUNS[roster],
                       call->member.text, call->map.text, call->map.text, ROSTER_LISTS[roster]);
}

static const Entry *find_entry(const Call *call) {
    return roster_find(call->effects.grid->rosters[roster_of(call)], &call->member);
}

/* A layout's own gates are zones to a reader. False, with a problem, without memory. */
static bool show_gates(Call *call) {
    Grid *gated = grid_with_gates(call->effects.grid);
    if (gated) {
        grid_release(call->effects.grid);
        call->effects.grid = gated;
    }
    return gated || problem_no_memory(&call->problem);
}

void write_entry(Call *call) {
    if (!show_gates(call)) {
        return;
    }
    const Entry *entry = find_entry(call);
    if (!entry) {
        call_fail_no_entry(call);
        return;
    }
    call->reply.etag = call->effects.version;
    entry_write(&call->reply.body, call->effects.grid, roster_of(call), entry, call->command.now_ms);
    buffer_add_text(&call->reply.body, "\n");
}

size_t size_of_entry(const Call *call) {
    const Entry *entry = find_entry(call);
    return entry ? entry_json_size(roster_of(call), entry) : 0;
}

void write_entries(Call *call) {
    if (!show_gates(call)) {
        return;
    }
    call->reply.etag = call->effects.version;
    write_version(call);
    roster_write(&call->reply.body, call->effects.grid, roster_of(call), call->command.now_ms);
    buffer_add_text(&call->reply.body, "}\n");
}

size_t size_of_entries(const Call *call) {
    return roster_json_size(call->effects.grid, roster_of(call));
}
