#include "api/order/draft.h"

#include "api/json_body.h"

#include <time.h>

static bool is_third(const OrderDraft *draft) {
    return *draft->header->version.text == '3';
}

static void put(OrderDraft *draft, json_t *object, const char *key, json_t *value) {
    draft->failed |= json_object_set_new(object, key, value) != 0;
}

static void append(OrderDraft *draft, json_t *list, json_t *value) {
    draft->failed |= json_array_append_new(list, value) != 0;
}

static json_t *last_of(const json_t *list) {
    return json_array_get(list, json_array_size(list) - 1);
}

static json_t *json_angle(double angle) {
    return json_real(remainder(angle, 2 * M_PI));
}

/* For what was worked out. */
static json_t *json_rounded(double number) {
    return json_real(round(number * 1e6) / 1e6);
}

OrderDraft order_draft(const OrderHeader *header) {
    return (OrderDraft){header, json_array(), json_array(), 0, INT64_MAX, false};
}

static json_int_t parts_of(const OrderDraft *draft) {
    return (json_int_t)json_array_size(draft->nodes) + (json_int_t)json_array_size(draft->edges);
}

static json_t *add_part(OrderDraft *draft, json_t *list, const char *key, const char *id) {
    append(draft, list,
           json_pack("{s:s, s:I, s:b, s:[]}", key, id, "sequenceId", draft->first_sequence + parts_of(draft),
                     "released", parts_of(draft) < draft->base_parts, "actions"));
    return draft->failed ? NULL : last_of(list);
}

json_t *order_add_node(OrderDraft *draft, const OrderNode *node) {
    json_t *position = json_pack("{s:f, s:f, s:s}", "x", node->point.x, "y", node->point.y, "mapId", node->map_id);
    if (node->has_yaw) {
        put(draft, position, "theta", json_angle(node->yaw));
    }
    if (node->deviation > 0) {
        put(draft, position, "allowedDeviationXY",
            is_third(draft) ? json_pack("{s:f, s:f, s:i}", "a", node->deviation, "b", node->deviation, "theta", 0)
                            : json_real(node->deviation));
    }
    if (json_array_size(draft->edges) && !is_third(draft)) {
        put(draft, last_of(draft->edges), "endNodeId", json_string(node->id));
    }
    json_t *part = add_part(draft, draft->nodes, "nodeId", node->id);
    put(draft, part, "nodePosition", position);
    return json_object_get(part, "actions");
}

/* An order's knots run from 0 to 1. */
static void put_trajectory(OrderDraft *draft, json_t *part, const json_t *trajectory) {
    const json_t *knots = json_object_get(trajectory, "knotVector");
    const double first = json_number_value(json_array_get(knots, 0));
    const double range = json_number_value(last_of(knots)) - first;
    json_t *scaled = json_array();
    for (size_t i = 0; i < json_array_size(knots); i++) {
        append(draft, scaled, json_real((json_number_value(json_array_get(knots, i)) - first) / range));
    }
    put(draft, part, "trajectory",
        json_pack("{s:O, s:o, s:O}", "degree", json_object_get(trajectory, "degree"), "knotVector", scaled,
                  "controlPoints", json_object_get(trajectory, "controlPoints")));
}

static void put_segment(OrderDraft *draft, json_t *part, const json_t *segment) {
    /* The text of version 3.0 and its schema name the last limit differently, and no vehicle may miss it. */
    static const char *const NAMES[][3] = {{"max_height", "maxHeight", "maximumMobileRobotHeight"},
                                           {"min_height", "minHeight", "minimumLoadHandlingDeviceHeight"},
                                           {"max_rotation_speed", "maxRotationSpeed", "maxRotationSpeed"},
                                           {"max_rotation_speed", "maxRotationSpeed", "maximumRotationSpeed"}};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        json_t *value = json_object_get(segment, NAMES[i][0]);
        if (value) {
            put(draft, part, NAMES[i][1 + is_third(draft)], json_incref(value));
        }
    }
    if (json_object_get(segment, "trajectory")) {
        put_trajectory(draft, part, json_object_get(segment, "trajectory"));
    }
}

json_t *order_add_edge(OrderDraft *draft, const OrderEdge *edge) {
    json_t *part = add_part(draft, draft->edges, "edgeId", edge->id);
    if (!is_third(draft)) {
        put(draft, part, "startNodeId", json_incref(json_object_get(last_of(draft->nodes), "nodeId")));
    }
    put(draft, part, "length", json_rounded(edge->length));
    if (edge->max_speed > 0) {
        put(draft, part, is_third(draft) ? "maximumSpeed" : "maxSpeed", json_rounded(edge->max_speed));
    }
    const json_t *rotates = json_object_get(edge->segment, "rotation_allowed");
    if (edge->has_orientation) {
        const char *type = json_string_value(json_object_get(edge->segment, "orientation_type"));
        put(draft, part, "orientation", json_angle(edge->orientation));
        put(draft, part, "orientationType", json_string(type && strcmp(type, "global") == 0 ? "GLOBAL" : "TANGENTIAL"));
    }
    if (edge->has_orientation || rotates) {
        put(draft, part, is_third(draft) ? "reachOrientationBeforeEntering" : "rotationAllowed",
            json_boolean(json_is_true(rotates) != is_third(draft)));
    }
    put_segment(draft, part, edge->segment);
    return json_object_get(part, "actions");
}

static json_t *parse(OrderDraft *draft, const char *text) {
    json_t *value = json_read_own(text && *text ? text : "{}");
    draft->failed |= !value;
    return value;
}

/* A null, which an order cannot hold, takes a parameter away. */
static void add_parameters(OrderDraft *draft, json_t *list, json_t *parameters, const json_t *overriding) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (parameters, key, value) {
        if (!json_is_null(value) && !json_object_get(overriding, key)) {
            append(draft, list, json_pack("{s:s, s:O}", "key", key, "value", value));
        }
    }
}

void order_add_action(OrderDraft *draft, json_t *actions, const char *offered, const Errand *errand) {
    json_t *offer = parse(draft, offered);
    json_t *wishes = parse(draft, errand ? errand->parameters : NULL);
    json_t *parameters = json_array();
    add_parameters(draft, parameters, json_object_get(offer, "parameters"), wishes);
    add_parameters(draft, parameters, wishes, NULL);
    const char *blocking = json_string_value(json_object_get(offer, "blocking"));
    /* Version 2.1 has no SINGLE, and HARD is the one that forbids all that it does. */
    if (!blocking || (!is_third(draft) && strcmp(blocking, "SINGLE") == 0)) {
        blocking = "HARD";
    }
    json_t *id = json_sprintf("%s-%" JSON_INTEGER_FORMAT "-%zu", draft->header->order_id.text,
                              draft->first_sequence + parts_of(draft) - 1, json_array_size(actions));
    append(draft, actions,
           json_pack("{s:o, s:s, s:s, s:o}", "actionId", id, "actionType",
                     errand ? errand->action.text : json_string_value(json_object_get(offer, "action")), "blockingType",
                     blocking, "actionParameters", parameters));
    json_decref(offer);
    json_decref(wishes);
}

json_t *order_finish(OrderDraft *draft, int64_t now_ms) {
    const OrderHeader *header = draft->header;
    const time_t seconds = now_ms / 1000;
    struct tm parts;
    char time[32];
    strftime(time, sizeof time, "%FT%T", gmtime_r(&seconds, &parts));
    json_t *order = json_pack(
        "{s:I, s:o, s:s, s:s, s:s, s:s, s:I, s:o, s:o}", "headerId", (json_int_t)header->header_id, "timestamp",
        json_sprintf("%s.%03dZ", time, (int)(now_ms % 1000)), "version", header->version.text, "manufacturer",
        header->manufacturer.text, "serialNumber", header->serial_number.text, "orderId", header->order_id.text,
        "orderUpdateId", (json_int_t)header->update_id, "nodes", draft->nodes, "edges", draft->edges);
    if (draft->failed) {
        json_decref(order);
        return NULL;
    }
    return order;
}
