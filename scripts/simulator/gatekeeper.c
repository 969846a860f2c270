#include "scripts/simulator/gatekeeper.h"

Gatekeeper gatekeeper_new(void) {
    return (Gatekeeper){.open_for = must_have(json_object())};
}

void gatekeeper_free(Gatekeeper *keeper) {
    json_decref(keeper->open_for);
}

/* Takes over `sessions`. */
static bool set_gate(Gatekeeper *keeper, Crew *crew, const char *gate, json_t *sessions) {
    if (json_equal(sessions, json_object_get(keeper->open_for, gate))) {
        return reply_discard(sessions);
    }
    json_object_set_new(keeper->open_for, gate, sessions);
    json_t *body = json_pack("{sbsO}", "gate", true, "open_for", sessions);
    return crew_hear(crew, channel_call(crew->channel, "PUT", body, "/zones/%s?path=none", gate));
}

static json_t *list_passers(Gatekeeper *keeper, const Crew *crew, const char *gate) {
    const json_t *admitted = json_object_get(keeper->open_for, gate);
    json_t *passers = json_array();
    for (const Agv *agv = crew->agvs; agv < crew->agvs + crew->count; agv++) {
        const bool waits = member_is(agv->route, "waiting_at", gate);
        const bool was_admitted = list_has(admitted, agv->name);
        if (waits || (was_admitted && list_has(json_object_get(agv->route, "gates"), gate))) {
            json_array_append_new(passers, json_string(agv->name));
            keeper->openings += !was_admitted;
        }
    }
    return passers;
}

bool gatekeeper_work(Gatekeeper *keeper, Crew *crew) {
    for (const Agv *agv = crew->agvs; agv < crew->agvs + crew->count; agv++) {
        const char *gate = member_text(agv->route, "waiting_at");
        if (*gate && !json_object_get(keeper->open_for, gate)) {
            json_object_set_new(keeper->open_for, gate, json_array());
        }
    }
    const char *gate = NULL;
    json_t *admitted = NULL;
    json_object_foreach (keeper->open_for, gate, admitted) {
        if (!set_gate(keeper, crew, gate, list_passers(keeper, crew, gate))) {
            return false;
        }
    }
    return true;
}

bool gatekeeper_shut_all(Gatekeeper *keeper, Crew *crew) {
    const char *gate = NULL;
    json_t *admitted = NULL;
    json_object_foreach (keeper->open_for, gate, admitted) {
        if (!set_gate(keeper, crew, gate, json_array())) {
            return false;
        }
    }
    return true;
}
