#include "tests/unit/simulation/radio.h"

#include "planner/array.h"
#include "scripts/simulator/members.h"

enum { MOST_DELAY_STEPS = 8 };

/* Each copy goes to a random place in the queue. */
static void post(Radio *radio, json_t *queue, json_t *message) {
    const Weather *weather = &radio->weather;
    Dice *dice = &radio->dice;
    for (int32_t copies = 1 + dice_percent(dice, weather->repeated); copies > 0; copies--) {
        const int64_t delay = dice_percent(dice, weather->late) ? dice_roll(dice, 1, MOST_DELAY_STEPS) : 0;
        if (!dice_percent(dice, weather->lost)) {
            json_array_insert_new(queue, (size_t)dice_roll(dice, 0, (int32_t)json_array_size(queue)),
                                  json_pack("[IO]", (json_int_t)radio->now + delay, message));
        }
    }
}

static void post_all(Radio *radio, json_t *queue, const json_t *messages) {
    for (size_t i = 0; i < json_array_size(messages); i++) {
        post(radio, queue, json_array_get(messages, i));
    }
}

static json_t *take_due(const Radio *radio, json_t *queue) {
    json_t *due = json_array();
    for (size_t i = json_array_size(queue); i-- > 0;) {
        const json_t *pair = json_array_get(queue, i);
        if (json_integer_value(json_array_get(pair, 0)) <= radio->now) {
            json_array_append(due, json_array_get(pair, 1));
            json_array_remove(queue, i);
        }
    }
    return due;
}

static bool pass_on_single(Radio *radio, json_t *report) {
    json_t *body = json_copy(report);
    json_object_del(body, "session");
    json_t *route =
        channel_call(radio->daemon, "POST", body, "/sessions/%s/position?path=none", member_text(report, "session"));
    if (route) {
        post(radio, radio->routes, route);
    }
    return reply_discard(route);
}

/* Takes over the reports. */
static bool pass_on_batch(Radio *radio, json_t *reports, json_t *errors) {
    if (!json_array_size(reports)) {
        return reply_discard(reports);
    }
    json_t *reply = channel_call(radio->daemon, "POST", json_pack("{so}", "reports", reports), "/positions?path=none");
    post_all(radio, radio->routes, json_object_get(reply, "routes"));
    json_array_extend(errors, json_object_get(reply, "errors"));
    return reply_discard(reply);
}

/* A batch holds one report of a vehicle, so that the referee sees the route after each. */
static bool pass_on_due(Radio *radio, json_t *errors) {
    json_t *due = take_due(radio, radio->reports);
    json_t *batch = json_array();
    json_t *batched = json_object();
    bool passed = true;
    for (size_t i = 0; passed && i < json_array_size(due); i++) {
        json_t *report = json_array_get(due, i);
        const char *name = member_text(report, "session");
        if (dice_percent(&radio->dice, radio->weather.single) || json_object_get(batched, name)) {
            passed = pass_on_single(radio, report);
        } else {
            json_object_set_new(batched, name, json_true());
            json_array_append(batch, report);
        }
    }
    passed = passed && pass_on_batch(radio, json_incref(batch), errors);
    json_decref(due);
    json_decref(batch);
    json_decref(batched);
    return passed;
}

static json_t *relay_reports(Radio *radio, Text body) {
    json_t *batch = json_loadb(body.data, body.size, 0, NULL);
    post_all(radio, radio->reports, json_object_get(batch, "reports"));
    json_decref(batch);
    json_t *errors = json_array();
    json_t *reply = pass_on_due(radio, errors) ? json_pack("{sOs[]}", "errors", errors, "routes") : NULL;
    json_decref(errors);
    return reply;
}

/* Other calls are the fleet manager's and get through, but the routes in their replies must still reach the vehicles.
 */
static json_t *relay(Channel *channel, const Request *request) {
    Radio *radio = CONTAINER_OF(channel, Radio, channel);
    const bool reports = strncmp(request->path, "/positions", strlen("/positions")) == 0;
    json_t *reply = reports ? relay_reports(radio, request->body) : radio->daemon->send(radio->daemon, request);
    if (!reply) {
        channel_fail(channel, "%s", radio->daemon->error);
    } else if (json_object_get(reply, "routes")) {
        post_all(radio, radio->routes, json_object_get(reply, "routes"));
        json_object_set_new(reply, "routes", take_due(radio, radio->routes));
    }
    return reply;
}

static void pass_time(Channel *channel, int64_t duration_ms) {
    Radio *radio = CONTAINER_OF(channel, Radio, channel);
    radio->now++;
    radio->daemon->wait(radio->daemon, duration_ms);
}

Radio radio_new(Channel *daemon, Weather weather, uint64_t seed) {
    return (Radio){{.send = relay, .wait = pass_time}, daemon, weather, {seed}, 0, json_array(), json_array()};
}

void radio_free(Radio *radio) {
    json_decref(radio->reports);
    json_decref(radio->routes);
}
