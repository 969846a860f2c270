#include "tests/unit/simulation/referee.h"

#include "tests/unit/simulation/waiting.h"

#include <stdarg.h>

Referee referee_new(const Chart *chart) {
    return (Referee){.ground = ground_new(chart), .numbers = json_object(), .open_for = json_object()};
}

static void account_free(Account *account) {
    free(account->claim.places.items);
    json_decref(account->route);
}

void referee_free(Referee *referee) {
    for (size_t i = 0; i < referee->count; i++) {
        account_free(&referee->accounts[i]);
    }
    free(referee->accounts);
    json_decref(referee->numbers);
    json_decref(referee->open_for);
    ground_free(&referee->ground);
}

static void describe(Buffer *words, const Referee *referee, const Account *account) {
    buffer_add_format(words, "\n%s holds", account->name);
    for (size_t i = 0; i < account->claim.places.count; i++) {
        buffer_add_text(words, i == account->claim.released ? " | " : " ");
        buffer_add_json(words, chart_write(referee->ground.chart, account->claim.places.items[i]));
    }
    buffer_add_text(words, "; its last route is ");
    buffer_add_json(words, account->route ? json_incref(account->route) : json_null());
}

/* Either account may be NULL. Returns false. */
__attribute__((format(printf, 4, 5))) static bool object(Referee *referee, const Account *account, const Account *other,
                                                         const char *format, ...) {
    if (*referee->breach) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(referee->breach, sizeof referee->breach / 2, format, arguments);
    va_end(arguments);
    Buffer words = {0};
    for (const Account *next = account; next; next = next == other ? NULL : other) {
        describe(&words, referee, next);
    }
    snprintf(referee->breach + length, sizeof referee->breach / 2, "%.*s", (int)words.size,
             words.data ? words.data : "");
    buffer_free(&words);
    return false;
}

static Account *find(const Referee *referee, const char *name) {
    const json_t *number = json_object_get(referee->numbers, name);
    return number ? &referee->accounts[json_integer_value(number)] : NULL;
}

static bool is_within(double gap, double reach) {
    return gap < reach - LOCATION_EPSILON || gap < LOCATION_EPSILON;
}

/* Something has appeared at a place. It must stop a vehicle whose steps end within `hit` of it, and may stop one whose
 * body passes within `near`. */
static void disturb(Account *account, Location place, double hit, double near) {
    const Claim *claim = &account->claim;
    for (size_t i = 0; i < claim->places.count; i++) {
        const Location end = claim->places.items[i];
        const Leg leg = {claim->places.items[i ? i - 1 : 0], end};
        account->must_stop |=
            i && i < claim->released && !claim_is_near(claim, end) && is_within(location_distance(place, end), hit);
        account->may_stop |= is_within(leg_gap(leg_at(place), leg), near + claim->radius + claim->tolerance);
    }
}

static void disturb_others(Referee *referee, const Account *account) {
    const Claim *claim = &account->claim;
    for (Account *other = referee->accounts; other < referee->accounts + referee->count; other++) {
        if (other != account) {
            disturb(other, claim->at, claim->radius + other->claim.radius, claim->radius + claim->tolerance);
            other->may_stop |= (other->groups & account->groups) != 0;
        }
    }
}

static void put_down(Referee *referee, Account *account, Location place) {
    claim_reset(&account->claim, place, false);
    account->groups = claim_groups(&account->claim, &referee->ground);
    disturb_others(referee, account);
}

static void hear_opening(Referee *referee, const char *name, const json_t *body) {
    const Chart *chart = referee->ground.chart;
    Account *account = find(referee, name);
    if (!account) {
        referee->accounts =
            must_have(array_grow(referee->accounts, referee->count, &referee->capacity, sizeof(Account)));
        json_object_set_new(referee->numbers, name, json_integer((json_int_t)referee->count));
        account = &referee->accounts[referee->count++];
        *account =
            (Account){.claim = {member_number(json_object_get(body, "vehicle"), "radius"), chart_tolerance(chart)}};
        snprintf(account->name, sizeof account->name, "%s", name);
        put_down(referee, account, chart_read(chart, json_object_get(body, "start")));
    }
    account->seq = member_whole(body, "seq");
    account->may_yield = member_flag(body, "may_yield");
}

static void hear_deletion(Referee *referee, Account *account) {
    account_free(account);
    const Account *last = &referee->accounts[--referee->count];
    json_object_set_new(referee->numbers, last->name, json_integer(account - referee->accounts));
    json_object_del(referee->numbers, account->name);
    *account = *last;
}

static void hear_report(Referee *referee, Account *account, const json_t *report) {
    if (member_whole(report, "seq") <= account->seq) {
        return;
    }
    account->seq = member_whole(report, "seq");
    Claim *claim = &account->claim;
    const Location place = chart_read(referee->ground.chart, json_object_get(report, "position"));
    const bool is_on_claim = claim_advance(claim, place);
    if (claim->is_behind) {
        account->may_stop = true;
        disturb_others(referee, account);
    }
    if (member_flag(report, "stopped")) {
        account->must_stop = account->may_stop = account->was_told_to_stop = false;
        if (is_on_claim) {
            claim_reset(claim, place, claim->is_loose);
        } else {
            put_down(referee, account, place);
        }
    } else if (!is_on_claim) {
        object(referee, account, NULL, "%s has left its release", account->name);
    }
    account->groups = claim_groups(claim, &referee->ground);
}

static void hear_change(Referee *referee, const json_t *change) {
    const Chart *chart = referee->ground.chart;
    const Location place = chart_read(chart, json_object_get(change, chart->form == CHART_NODES ? "node" : "cell"));
    const bool blocked = member_flag(change, "blocked");
    ground_set_blocked(&referee->ground, place, blocked);
    for (size_t i = 0; blocked && i < referee->count; i++) {
        disturb(&referee->accounts[i], place, 0, chart->cell_size * chart->stride * M_SQRT1_2);
    }
}

/* The first of the gates that is shut for it, or NULL. A vehicle may leave a gate that it is in. */
static const char *find_shut_gate(const Referee *referee, const Account *account, Leg leg) {
    const Claim *claim = &account->claim;
    const bool is_on_lane = claim->at.is_pose && claim->places.count > 1 &&
                            referee->ground.chart->form == CHART_NODES &&
                            !location_equal(claim->at, referee->ground.chart->nodes.items[claim->at.node]);
    const uint64_t inside = ground_gates(&referee->ground, claim_leg(claim, is_on_lane));
    const uint64_t gates = ground_gates(&referee->ground, leg) & ~inside;
    for (size_t i = 0; i < json_array_size(referee->ground.gate_names); i++) {
        const char *gate = text_or_empty(json_array_get(referee->ground.gate_names, i));
        const json_t *admitted = json_object_get(referee->open_for, gate);
        if (gates >> i & 1U && !list_has(admitted, account->name) && !list_has(admitted, "*")) {
            return gate;
        }
    }
    return NULL;
}

static void hear_gate(Referee *referee, const char *gate, const json_t *body) {
    json_t *before = json_incref(json_object_get(referee->open_for, gate));
    json_t *after = json_object_get(body, "open_for");
    json_object_set(referee->open_for, gate, after);
    for (Account *account = referee->accounts; account < referee->accounts + referee->count; account++) {
        const bool is_shut_out = (list_has(before, account->name) || list_has(before, "*")) &&
                                 !list_has(after, account->name) && !list_has(after, "*");
        account->may_stop |= is_shut_out;
        for (size_t i = 1; is_shut_out && i < account->claim.released; i++) {
            const Leg leg = claim_leg(&account->claim, i);
            account->must_stop |= !claim_is_near(&account->claim, leg.to) && find_shut_gate(referee, account, leg);
        }
    }
    json_decref(before);
}

/* Bodies that overlap already may be led apart. */
static bool collides(Leg leg, double reach, const Claim *other) {
    const double length = location_distance(leg.from, leg.to);
    for (size_t i = 0; i < other->places.count; i++) {
        const Leg held = claim_leg(other, i);
        const double both = reach + claim_reach(other, i);
        if (location_distance(leg.to, held.to) > length + location_distance(held.from, held.to) + both + 1) {
            continue;
        }
        const double gap = leg_gap(leg, held);
        const double before = leg_gap(leg_at(leg.from), held);
        const bool parts = is_within(before, both) && gap > before - LOCATION_EPSILON &&
                           leg_gap(leg_at(leg.to), held) > before + LOCATION_EPSILON;
        if (is_within(gap, both) && !parts) {
            return true;
        }
    }
    return false;
}

static void judge_step(Referee *referee, Account *account, Location place) {
    Claim *claim = &account->claim;
    locations_add(&claim->places, place);
    const size_t index = claim->released++;
    const Leg leg = claim_leg(claim, index);
    /* The same without the noise of a pose, which can seem to lead a vehicle towards what it leaves. */
    const Leg line = {claim->places.items[index - 1], place};
    const double reach = claim_reach(claim, index);
    const char *obstacle = ground_forbids(&referee->ground, line, claim->radius);
    const char *gate = find_shut_gate(referee, account, line);
    const uint64_t new_groups = ground_groups(&referee->ground, line) & ~account->groups;
    referee->steps_judged++;
    account->groups |= new_groups;
    if (obstacle) {
        object(referee, account, NULL, "%s is released a step that it cannot drive: %s", account->name, obstacle);
    }
    if (gate) {
        object(referee, account, NULL, "%s is released into the shut gate %s", account->name, gate);
    }
    for (const Account *other = referee->accounts; other < referee->accounts + referee->count; other++) {
        if (other != account && collides(leg, reach, &other->claim) && collides(line, reach, &other->claim)) {
            object(referee, account, other, "%s is released into what %s holds", account->name, other->name);
        } else if (other != account && other->groups & new_groups) {
            object(referee, account, other, "%s is released into a group that %s is in", account->name, other->name);
        }
    }
}

/* Returns how much of the release was known. Places that the pose counts as on may be listed or left out. */
static size_t match_release(Referee *referee, Account *account, const Locations *released, bool stops) {
    Claim *claim = &account->claim;
    const Location first = released->items[0];
    if (claim->places.count == 1 && location_is_node(first) && claim->places.items[0].is_pose) {
        claim->places.items[0] = first;
    }
    size_t next = 1;
    while (next < claim->places.count && claim_is_near(claim, claim->places.items[next])) {
        next++;
    }
    size_t known = 1;
    while (known < released->count && locations_find(&claim->places, 0, released->items[known]) < next &&
           (claim_is_near(claim, released->items[known]) || (claim->is_behind && known == 1))) {
        known++;
    }
    for (; next < claim->places.count && known < released->count; next++, known++) {
        if (!location_equal(claim->places.items[next], released->items[known])) {
            object(referee, account, NULL, "the release of %s has changed, and not at its far end", account->name);
        }
    }
    if (next < claim->places.count && !stops) {
        object(referee, account, NULL, "the release of %s has shrunk without a stop", account->name);
    }
    claim->released = next;
    return known;
}

static bool begins_well(Referee *referee, const Account *account, const Locations *released) {
    for (size_t i = 1; i < released->count; i++) {
        if (locations_find(released, 1, released->items[i]) < i) {
            return object(referee, account, NULL, "the release of %s names a place twice", account->name);
        }
    }
    return (released->count && (location_equal(released->items[0], account->claim.at) ||
                                claim_is_near(&account->claim, released->items[0]))) ||
           object(referee, account, NULL, "the release of %s does not begin at its position", account->name);
}

static void judge_stop(Referee *referee, Account *account, bool stops) {
    if (stops && !account->may_stop && !account->must_stop) {
        object(referee, account, NULL, "%s is stopped for no reason", account->name);
    } else if (!stops && (account->must_stop || account->was_told_to_stop)) {
        object(referee, account, NULL, "%s should have the status stop", account->name);
    } else if (account->must_stop && !account->was_told_to_stop &&
               account->claim.released == account->claim.places.count) {
        object(referee, account, NULL, "the release of %s is not cut short", account->name);
    }
    referee->stops += stops && !account->was_told_to_stop;
    account->was_told_to_stop |= stops;
}

/* Why it may not be given new steps, or NULL. Steps may have been added unseen before the first route that says so. */
static const char *find_bar(const Account *account, const json_t *before, const json_t *route) {
    if (account->was_told_to_stop) {
        return "stopped";
    }
    if (member_flag(before, "hold") && member_flag(route, "hold")) {
        return "held";
    }
    const bool is_parked = member_is(route, "status", "parked") && (!before || member_is(before, "status", "parked"));
    return is_parked && !account->may_yield ? "parked" : NULL;
}

static void hear_route(Referee *referee, Account *account, json_t *route) {
    const bool stops = member_is(route, "status", "stop");
    const char *bar = find_bar(account, account->route, route);
    const bool has_fallen = member_whole(route, "revision") < member_whole(account->route, "revision");
    const bool is_same_revision = member_whole(route, "revision") == member_whole(account->route, "revision");
    referee->silences += member_flag(route, "silent") && !member_flag(account->route, "silent");
    json_decref(account->route);
    account->route = json_incref(route);
    if (has_fallen) {
        object(referee, account, NULL, "the revision of %s has fallen", account->name);
    }
    Locations released = {0};
    chart_read_all(referee->ground.chart, json_object_get(route, "released"), &released);
    const size_t known =
        begins_well(referee, account, &released) ? match_release(referee, account, &released, stops) : released.count;
    judge_stop(referee, account, stops);
    for (size_t i = known; i < released.count && !*referee->breach; i++) {
        judge_step(referee, account, released.items[i]);
    }
    if (known < released.count) {
        if (bar) {
            object(referee, account, NULL, "%s is released further while it is %s", account->name, bar);
        } else if (is_same_revision) {
            object(referee, account, NULL, "the release of %s has grown under the same revision", account->name);
        } else if (!stops && ground_is_doorway(&referee->ground, released.items[released.count - 1])) {
            object(referee, account, NULL, "the release of %s ends in a gate", account->name);
        }
    }
    free(released.items);
}

static bool is_call(const Request *request, const char *method, const char *start) {
    return strcmp(request->method, method) == 0 && strncmp(request->path, start, strlen(start)) == 0;
}

static void hear_request(Referee *referee, const Request *request) {
    json_t *body = json_loadb(request->body.data, request->body.size, 0, NULL);
    char member[72] = "";
    char verb[16] = "";
    sscanf(request->path, "/%*[a-z]/%71[^/?]/%15[a-z]", member, verb);
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(body, "reports"), i, item) {
        hear_report(referee, find(referee, member_text(item, "session")), item);
    }
    json_array_foreach (json_object_get(body, "changes"), i, item) {
        hear_change(referee, item);
    }
    if (strcmp(verb, "position") == 0) {
        hear_report(referee, find(referee, member), body);
    } else if (is_call(request, "PUT", "/sessions/")) {
        hear_opening(referee, member, body);
    } else if (is_call(request, "DELETE", "/sessions/")) {
        hear_deletion(referee, find(referee, member));
    } else if (is_call(request, "PUT", "/zones/")) {
        hear_gate(referee, member, body);
    }
    json_decref(body);
}

bool referee_hear(Referee *referee, const Request *request, json_t *reply) {
    hear_request(referee, request);
    json_t *routes = json_object_get(reply, "routes");
    for (size_t i = 0; i < json_array_size(routes); i++) {
        json_t *route = json_array_get(routes, i);
        hear_route(referee, find(referee, member_text(route, "session")), route);
    }
    if (json_object_get(reply, "session")) {
        hear_route(referee, find(referee, member_text(reply, "session")), reply);
    }
    for (const Account *account = referee->accounts; routes && account < referee->accounts + referee->count;
         account++) {
        if (account->must_stop && !account->was_told_to_stop) {
            object(referee, account, NULL, "the reply leaves out that %s must stop", account->name);
        }
    }
    const json_t *culprit = NULL;
    const char *fault = is_call(request, "GET", "/sessions?") ? waiting_find_fault(routes, &culprit) : NULL;
    if (fault) {
        const char *name = member_text(culprit, "session");
        object(referee, find(referee, name), NULL, "%s %s", name, fault);
    }
    return !*referee->breach;
}

bool referee_watch(Referee *referee, const Crew *crew) {
    for (const Agv *one = crew->agvs; one < crew->agvs + crew->count; one++) {
        for (const Agv *other = crew->agvs; other < one; other++) {
            if (is_within(location_distance(one->at, other->at), one->range->radius + other->range->radius)) {
                return object(referee, find(referee, one->name), find(referee, other->name), "%s has hit %s", one->name,
                              other->name);
            }
        }
    }
    return !*referee->breach;
}
