#include "scripts/simulator/shift.h"

enum { STALL_LEAST = 5, STALL_MOST = 30, OBSTACLE_LEAST = 20, OBSTACLE_MOST = 60 };
enum { PATIENCE_LEAST = 200, PATIENCE_CROSSINGS = 10 };

bool shift_begin(Shift *shift, Channel *channel, const Chart *chart, const ShiftPlan *plan) {
    *shift = (Shift){.plan = *plan,
                     .chance = {plan->seed},
                     .duties = must_allocate(plan->crew.working + plan->crew.parked, sizeof(Duty)),
                     .gatekeeper = gatekeeper_new(),
                     .score = score_new()};
    return crew_place(&shift->crew, channel, chart, &plan->crew, &shift->chance);
}

void shift_free(Shift *shift) {
    crew_free(&shift->crew);
    gatekeeper_free(&shift->gatekeeper);
    score_free(&shift->score);
    free(shift->duties);
}

static bool strikes(Shift *shift, double rate) {
    return !shift->is_winding_down && chance_share(&shift->chance) < rate;
}

static uint64_t step_after(Shift *shift, uint32_t least, uint32_t most) {
    return shift->now + least + chance_below(&shift->chance, most - least + 1);
}

static bool set_blocked(Crew *crew, Location place, bool blocked) {
    json_t *body = json_pack("{s[{sosb}]}", "changes", location_is_node(place) ? "node" : "cell",
                             chart_write(crew->chart, place), "blocked", blocked);
    return crew_hear(crew, channel_call(crew->channel, "POST", body, "/deltas?path=none"));
}

static bool lift_obstacles(Shift *shift) {
    for (size_t i = shift->obstacle_count; i-- > 0;) {
        const Obstacle obstacle = shift->obstacles[i];
        shift->clear_since = shift->now + 1;
        if (obstacle.ends_at <= shift->now || shift->is_winding_down) {
            shift->obstacles[i] = shift->obstacles[--shift->obstacle_count];
            if (!set_blocked(&shift->crew, obstacle.place, false)) {
                return false;
            }
        }
    }
    return true;
}

static bool drop_obstacle(Shift *shift) {
    const Locations *ahead = &shift->crew.agvs[chance_below(&shift->chance, shift->crew.count)].ahead;
    if (!ahead->count || shift->obstacle_count == COUNT_OF(shift->obstacles)) {
        return true;
    }
    const Location place = ahead->items[ahead->count - 1];
    if (!crew_has_room(&shift->crew, place, 0)) {
        return true;
    }
    shift->obstacles[shift->obstacle_count++] = (Obstacle){place, step_after(shift, OBSTACLE_LEAST, OBSTACLE_MOST)};
    shift->clear_since = shift->now + 1;
    shift->score.obstacles++;
    return set_blocked(&shift->crew, place, true);
}

/* A goal is given up only if no obstacle can be the reason: it is then in a gate, or off the lattice. */
static bool has_no_way(const Shift *shift, const Agv *agv) {
    return agv_is_understood(agv) && agv_status_is(agv, "no_path") && shift->now > shift->clear_since;
}

static void dispatch(Shift *shift, Agv *agv, Duty *duty) {
    const bool arrived = agv_has_arrived(agv);
    if (agv->is_parked || (agv->has_goal && !arrived && !has_no_way(shift, agv))) {
        return;
    }
    if (shift->is_winding_down) {
        shift->late_count -= arrived && duty->is_late;
        duty->is_late &= !arrived;
    } else if (agv->has_goal) {
        *(arrived ? &shift->score.goals : &shift->score.goals_given_up) += 1;
    }
    Location goal = range_draw(agv->range, &shift->chance);
    while (location_equal(goal, agv->at)) {
        goal = range_draw(agv->range, &shift->chance);
    }
    agv_set_goal(agv, goal);
}

/* One that has broken down says so until it is understood, and then falls silent. */
static Activity act(Shift *shift, Agv *agv, Duty *duty) {
    if (shift->now < duty->resumes_at) {
        return agv->holds ? ACTIVITY_BROKEN_DOWN : ACTIVITY_STALLED;
    }
    if (agv->holds) {
        agv_set_hold(agv, false);
    } else if (!agv->is_parked && strikes(shift, shift->plan.breakdowns)) {
        duty->resumes_at = shift->now + shift->plan.repair_steps;
        agv_stop(agv);
        agv_set_hold(agv, true);
        return ACTIVITY_BROKEN_DOWN;
    } else if (strikes(shift, shift->plan.stalls)) {
        duty->resumes_at = step_after(shift, STALL_LEAST, STALL_MOST);
        return ACTIVITY_STALLED;
    }
    const bool drove = agv_drive(agv, shift->crew.chart, shift->plan.speed);
    const Activity standing = agv_status_is(agv, "stuck") ? ACTIVITY_STUCK : ACTIVITY_WAITING;
    dispatch(shift, agv, duty);
    return drove ? ACTIVITY_DRIVING : standing;
}

static json_t *gather_reports(Shift *shift) {
    const Crew *crew = &shift->crew;
    json_t *reports = json_array();
    for (size_t i = 0; i < crew->count; i++) {
        Agv *agv = &crew->agvs[i];
        const Activity activity = act(shift, agv, &shift->duties[i]);
        if (!shift->is_winding_down && !agv->is_parked) {
            score_count(&shift->score, crew->chart, agv, activity);
        }
        if (activity != ACTIVITY_STALLED && (activity != ACTIVITY_BROKEN_DOWN || !agv_is_understood(agv))) {
            json_array_append_new(reports, agv_report(agv, crew->chart, shift->plan.noise, &shift->chance));
        }
    }
    return reports;
}

bool shift_step(Shift *shift) {
    Crew *crew = &shift->crew;
    if (crew->channel->wait) {
        crew->channel->wait(crew->channel, SHIFT_STEP_MS);
    }
    if (!lift_obstacles(shift) || (strikes(shift, shift->plan.deltas) && !drop_obstacle(shift)) ||
        !gatekeeper_work(&shift->gatekeeper, crew)) {
        return false;
    }
    json_t *reports = gather_reports(shift);
    shift->now++;
    shift->score.steps += !shift->is_winding_down;
    if (!json_array_size(reports)) {
        return reply_discard(reports);
    }
    return crew_hear(
        crew, channel_call(crew->channel, "POST", json_pack("{so}", "reports", reports), "/positions?path=none"));
}

/* About as many as a trip across the whole map takes. */
static double steps_across(const Chart *chart, double speed) {
    double places = (double)chart->nodes.count;
    double length = 0;
    for (uint32_t floor = 0; chart->form != CHART_NODES && floor < chart->floor_count; floor++) {
        const json_t *rows = json_object_get(chart_floor(chart, floor), "rows");
        const double cells = (double)(json_array_size(rows) + json_string_length(json_array_get(rows, 0)));
        places += cells / chart->stride;
        length += cells * chart->cell_size;
    }
    for (size_t i = 1; i < chart->nodes.count; i++) {
        const double distance = location_distance(chart->nodes.items[i - 1], chart->nodes.items[i]);
        length += isinf(distance) ? 0 : distance;
    }
    return places + (speed > 0 && chart->form != CHART_CELLS ? length / speed : 0);
}

uint64_t shift_wind_down(Shift *shift) {
    shift->is_winding_down = true;
    shift->late_count = shift->plan.crew.working;
    for (size_t i = 0; i < shift->crew.count; i++) {
        shift->duties[i] = (Duty){.is_late = !shift->crew.agvs[i].is_parked};
    }
    return shift->now + PATIENCE_LEAST +
           (uint64_t)(PATIENCE_CROSSINGS * steps_across(shift->crew.chart, shift->plan.speed));
}
