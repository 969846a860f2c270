#include "tests/unit/simulation/waiting.h"

#include "api/field.h"
#include "scripts/simulator/members.h"

#define STUCK_REASONS "parked_vehicle, held_vehicle, silent_vehicle, no_room"

/* Whether following `waiting_for` leads from a route back to it. */
static bool is_on_circle(const json_t *route, const json_t *by_name) {
    json_t *reached = json_copy(json_object_get(route, "waiting_for"));
    for (size_t i = 0; i < json_array_size(reached); i++) {
        const json_t *next = json_object_get(by_name, text_or_empty(json_array_get(reached, i)));
        size_t k = 0;
        json_t *name = NULL;
        json_array_foreach (json_object_get(next, "waiting_for"), k, name) {
            if (!list_has(reached, text_or_empty(name))) {
                json_array_append(reached, name);
            }
        }
    }
    const bool returns = list_has(reached, member_text(route, "session"));
    json_decref(reached);
    return returns;
}

static const char *find_fault(const json_t *route, const json_t *by_name) {
    const json_t *awaited = json_object_get(route, "waiting_for");
    for (size_t i = 0; i < json_array_size(awaited); i++) {
        const json_t *other = json_object_get(by_name, text_or_empty(json_array_get(awaited, i)));
        if (!other || other == route) {
            return "waits for itself, or for nobody that is there";
        }
    }
    if (json_array_size(awaited) && member_count(route, "released") > 1) {
        return "waits although it has steps";
    }
    if (!member_is(route, "status", "stuck")) {
        return json_array_size(awaited) && is_on_circle(route, by_name) ? "waits in a circle" : NULL;
    }
    const char *reason = member_text(route, "reason");
    const bool explains = json_array_size(awaited) && words_include(STUCK_REASONS, (Text){reason, strlen(reason)});
    return explains ? NULL : "is stuck, but does not say why and by whom";
}

const char *waiting_find_fault(const json_t *routes, const json_t **culprit) {
    json_t *by_name = json_object();
    size_t i = 0;
    json_t *route = NULL;
    json_array_foreach (routes, i, route) {
        json_object_set(by_name, member_text(route, "session"), route);
    }
    const char *fault = NULL;
    for (i = 0; !fault && i < json_array_size(routes); i++) {
        *culprit = json_array_get(routes, i);
        fault = find_fault(*culprit, by_name);
    }
    json_decref(by_name);
    return fault;
}
