#include "scripts/simulator/crew.h"

#define NAME_PREFIX "agv-"
#define DEFAULT_RADIUS_M 0.3

enum { TRIAL_GOALS = 3 };

static json_t *describe_vehicle(const Chart *chart, const CrewPlan *plan, size_t size) {
    const double usual_radius = chart->form == CHART_CELLS ? 0 : DEFAULT_RADIUS_M;
    json_t *vehicle = json_pack("{sfsO*so*}", "radius", plan->size_count ? plan->radii[size] : usual_radius, "type",
                                json_array_get(json_object_get(chart->summary, "types"), 0), "loaded",
                                chart->form == CHART_NODES ? json_false() : NULL);
    json_object_update(vehicle, plan->vehicle);
    return vehicle;
}

bool crew_has_room(const Crew *crew, Location place, double radius) {
    for (const Agv *agv = crew->agvs; agv < crew->agvs + crew->count; agv++) {
        const double bodies = radius + agv->range->radius + 2 * chart_tolerance(crew->chart);
        if (location_distance(place, agv->at) < bodies + LOCATION_EPSILON) {
            return false;
        }
    }
    return true;
}

/* `goal` may be NULL. */
static bool open_session(const Crew *crew, Agv *agv, const Location *goal) {
    json_t *body = json_pack("{soso*sOsbsi}", "start", chart_write(crew->chart, agv->at), "goal",
                             goal ? chart_write(crew->chart, *goal) : NULL, "vehicle", agv->range->vehicle, "may_yield",
                             agv->is_parked, "seq", 0);
    json_decref(agv->route);
    agv->route = channel_call(crew->channel, "PUT", body, "/sessions/%s?path=none", agv->name);
    return agv->route != NULL;
}

/* The matrix knows neither gates nor the lattice, so a place is tried out: as a goal, and as the start of a trip. */
static bool try_place(const Crew *crew, Agv *agv, Chance *chance, bool *suits) {
    *suits = true;
    if (json_object_get(crew->chart->export, "zones")) {
        if (!open_session(crew, agv, &agv->at)) {
            return false;
        }
        *suits = !agv_status_is(agv, "no_path");
    }
    for (size_t i = 1; *suits && crew->chart->form == CHART_POSES; i++) {
        const Location goal = range_draw(agv->range, chance);
        if (!open_session(crew, agv, &goal)) {
            return false;
        }
        if (!agv_status_is(agv, "no_path")) {
            break;
        }
        *suits = i < TRIAL_GOALS;
    }
    return *suits ? open_session(crew, agv, NULL)
                  : reply_discard(channel_call(crew->channel, "DELETE", NULL, "/sessions/%s", agv->name));
}

/* `*next` is the first of its range's places that has not been tried. */
static bool place_one(const Crew *crew, Agv *agv, size_t *next, Chance *chance) {
    for (bool suits = false; !suits;) {
        if (*next == agv->range->places.count) {
            return channel_fail(crew->channel, "the map has room for only %zu vehicles, placed at random.",
                                crew->count);
        }
        agv->at = agv->range->places.items[(*next)++];
        const bool is_shared = json_object_get(chart_node(crew->chart, agv->at.node), "mutex") != NULL;
        if (!is_shared && crew_has_room(crew, agv->at, agv->range->radius) && !try_place(crew, agv, chance, &suits)) {
            return false;
        }
    }
    return true;
}

bool crew_place(Crew *crew, Channel *channel, const Chart *chart, const CrewPlan *plan, Chance *chance) {
    const size_t total = plan->working + plan->parked;
    const size_t sizes = plan->size_count ? plan->size_count : 1;
    *crew = (Crew){.channel = channel, .chart = chart, .agvs = must_allocate(total, sizeof(Agv))};
    for (size_t i = 0; i < sizes; i++) {
        if (!range_survey(&crew->ranges[i], channel, chart, describe_vehicle(chart, plan, i), chance)) {
            return false;
        }
    }
    size_t tried[CREW_MOST_SIZES] = {0};
    for (size_t i = 0; i < total; i++) {
        Agv *agv = &crew->agvs[i];
        *agv = (Agv){.range = &crew->ranges[i % sizes], .is_parked = i >= plan->working};
        snprintf(agv->name, sizeof agv->name, NAME_PREFIX "%u", (unsigned)i + 1);
        const bool placed = place_one(crew, agv, &tried[i % sizes], chance);
        crew->count++;
        if (!placed) {
            return false;
        }
    }
    json_t *traffic = json_copy(chart->traffic);
    json_object_set_new(traffic, "hold", json_false());
    return crew_hear(crew, channel_call(channel, "PUT", traffic, "/traffic"));
}

void crew_free(Crew *crew) {
    for (size_t i = 0; i < crew->count; i++) {
        agv_free(&crew->agvs[i]);
    }
    for (size_t i = 0; i < CREW_MOST_SIZES; i++) {
        range_free(&crew->ranges[i]);
    }
    free(crew->agvs);
}

/* NULL for a session that someone else has opened on the map. */
static Agv *find(const Crew *crew, const char *name) {
    const bool has_prefix = strncmp(name, NAME_PREFIX, strlen(NAME_PREFIX)) == 0;
    const size_t index = (has_prefix ? strtoul(name + strlen(NAME_PREFIX), NULL, 10) : 0) - 1;
    return index < crew->count && strcmp(crew->agvs[index].name, name) == 0 ? &crew->agvs[index] : NULL;
}

bool crew_hear(Crew *crew, json_t *reply) {
    size_t i = 0;
    json_t *route = NULL;
    json_array_foreach (json_object_get(reply, "routes"), i, route) {
        Agv *agv = find(crew, member_text(route, "session"));
        if (agv) {
            agv_hear(agv, crew->chart, route);
        }
    }
    const json_t *refusal = json_array_get(json_object_get(reply, "errors"), 0);
    const bool accepted = !refusal || channel_fail(crew->channel, "the report of %s was refused: %s",
                                                   member_text(refusal, "session"), member_text(refusal, "detail"));
    return reply_discard(reply) && accepted;
}
