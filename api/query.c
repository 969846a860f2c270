#include "api/query.h"

#include "api/field.h"
#include "planner/array.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

enum { LONGEST_PART = NAME_MAX_LENGTH + 1, MOST_RECT_COORDINATE = 100000000 };

/* In a query, + is a space. */
static bool decode(Text text, char plus, char *out, size_t capacity, Text *decoded) {
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++, size++) {
        if (size + 1 >= capacity) {
            return false;
        }
        out[size] = (char)(text.data[i] == '+' ? plus : text.data[i]);
        if (text.data[i] == '%') {
            if (text.size - i < 3 || !isxdigit((unsigned char)text.data[i + 1]) ||
                !isxdigit((unsigned char)text.data[i + 2])) {
                return false;
            }
            const char digits[3] = {text.data[i + 1], text.data[i + 2], '\0'};
            out[size] = (char)strtol(digits, NULL, 16);
            i += 2;
        }
    }
    out[size] = '\0';
    *decoded = (Text){out, size};
    return true;
}

bool percent_decode(Text text, char *out, size_t capacity, Text *decoded) {
    return decode(text, '+', out, capacity, decoded);
}

static bool read_path(Text value, Query *query) {
    query->style.no_path = text_equals(value, "none");
    query->style.form = text_equals(value, "cells")    ? TRACE_CELLS
                        : text_equals(value, "smooth") ? TRACE_SMOOTH
                                                       : TRACE_WAYPOINTS;
    return words_include("waypoints, cells, smooth, none", value);
}

static bool read_flag(Text value, bool *flag) {
    *flag = words_include("true, True, 1", value);
    return *flag || words_include("false, False, 0", value);
}

static bool read_stats(Text value, Query *query) {
    return read_flag(value, &query->style.stats);
}

static bool read_same_frame(Text value, Query *query) {
    return read_flag(value, &query->same_frame);
}

static bool read_dry_run(Text value, Query *query) {
    return read_flag(value, &query->dry_run);
}

static bool read_force(Text value, Query *query) {
    return read_flag(value, &query->force);
}

static bool read_trace(Text value, Query *query) {
    return read_flag(value, &query->trace);
}

static bool read_vehicle(Text value, Query *query) {
    return read_flag(value, &query->style.vehicle);
}

static bool read_units(Text value, Query *query) {
    query->cells_meant = true;
    return text_equals(value, "cells");
}

static bool read_as(Text value, Query *query) {
    query->format = text_equals(value, "ros_path") ? AS_ROS_PATH : AS_ORDER;
    return words_include("ros_path, vda5050", value);
}

/* An order names all three parts of its version. */
static bool read_version(Text value, Query *query) {
    const size_t stem = strlen("2.1");
    uint64_t patch = 0;
    if (!(text_starts_with(value, "2.1") || text_starts_with(value, "3.0")) ||
        (value.size > stem && (value.data[stem] != '.' || !text_to_number(text_after(value, stem + 1), &patch)))) {
        return false;
    }
    snprintf(query->order.version.text, sizeof query->order.version.text, "%.3s.%" PRIu64, value.data, patch);
    return true;
}

static bool read_header_id(Text value, Query *query) {
    query->order.has_header_id = true;
    return text_to_number(value, &query->order.header_id) && query->order.header_id <= UINT32_MAX;
}

static bool read_update_id(Text value, Query *query) {
    query->order.has_update_id = true;
    return text_to_number(value, &query->order.update_id) && query->order.update_id <= UINT32_MAX;
}

static bool read_from_step(Text value, Query *query) {
    query->order.has_from_step = true;
    return text_to_number(value, &query->order.from_step);
}

static bool read_manufacturer(Text value, Query *query) {
    return name_from_text(value, &query->order.manufacturer);
}

static bool read_serial_number(Text value, Query *query) {
    return name_from_text(value, &query->order.serial_number);
}

static bool read_order_id(Text value, Query *query) {
    return name_from_text(value, &query->order.order_id);
}

static bool read_map_id(Text value, Query *query) {
    return name_from_text(value, &query->order.map_id);
}

static bool read_floor(Text value, Query *query) {
    return text_to_number(value, &query->floor);
}

static bool read_search(Text value, Query *query) {
    return id_from_text(value, &query->search);
}

static bool read_since(Text value, Query *query) {
    return text_to_number(value, &query->since);
}

static bool read_rect(Text value, Query *query) {
    if (text_starts_with(value, "[") && value.data[value.size - 1] == ']') {
        value = (Text){value.data + 1, value.size - 2};
    }
    int32_t corners[4];
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        uint64_t number = 0;
        const Text part = text_trim(text_split(&value, ','));
        const bool is_negative = text_starts_with(part, "-");
        if (!text_to_number(text_after(part, is_negative), &number) || number > MOST_RECT_COORDINATE) {
            return false;
        }
        corners[i] = is_negative ? -(int32_t)number : (int32_t)number;
    }
    query->has_rect = true;
    query->rect = rect_between((Cell){corners[0], corners[1]}, (Cell){corners[2], corners[3]});
    return !value.size;
}

static bool read_scale(Text value, Query *query) {
    char *end = NULL;
    query->scale = strtod(value.data, &end);
    return end == value.data + value.size && query->scale >= 1e-5 && query->scale <= 64;
}

static const struct {
    const char *name;
    bool (*read)(Text value, Query *query);
    const char *form;
} PARAMETERS[] = {
    {"path", read_path, "waypoints, cells, smooth or none"},
    {"units", read_units, "cells"},
    {"as", read_as, "ros_path or vda5050"},
    {"version", read_version, "2.1.0 or 3.0.0"},
    {"header_id", read_header_id, "a whole number from 0 to 4294967295"},
    {"manufacturer", read_manufacturer, NAME_RULE},
    {"serial_number", read_serial_number, NAME_RULE},
    {"order_id", read_order_id, NAME_RULE},
    {"map_id", read_map_id, NAME_RULE},
    {"update_id", read_update_id, "a whole number from 0 to 4294967295"},
    {"from_step", read_from_step, "the step at which the order's base ended"},
    {"force", read_force, "true or false"},
    {"same_frame", read_same_frame, "true or false"},
    {"dry_run", read_dry_run, "true or false"},
    {"floor", read_floor, "a floor's number, from 0"},
    {"search", read_search, "a session's id"},
    {"stats", read_stats, "true or false"},
    {"trace", read_trace, "true or false"},
    {"vehicle", read_vehicle, "true or false"},
    {"since", read_since, "a version of the map"},
    {"rect", read_rect, "four whole numbers of cells, or of metres on a graph: x0,y0,x1,y1"},
    {"scale", read_scale, "a number from 0.00001 to 64"},
};

static bool read_parameter(Text name, Text encoded, const char *allowed, Query *query, Problem *problem) {
    for (size_t i = 0; i < COUNT_OF(PARAMETERS); i++) {
        if (text_equals(name, PARAMETERS[i].name) && words_include(allowed, name)) {
            char storage[LONGEST_PART];
            Text value;
            return (decode(encoded, ' ', storage, sizeof storage, &value) && PARAMETERS[i].read(value, query)) ||
                   problem_set(problem, PROBLEM_BAD_VALUE, "?%s is \"%.*s\", but must be %s.", PARAMETERS[i].name,
                               excerpt_length(encoded.size), encoded.data, PARAMETERS[i].form);
        }
    }
    return problem_set(problem, PROBLEM_UNKNOWN_KEY, "?%.*s is not known here. This call takes %s.",
                       excerpt_length(name.size), name.data, *allowed ? allowed : "no parameters");
}

static bool check_order(const Query *query, Problem *problem) {
    const OrderHeader *order = &query->order;
    const struct {
        const char *name;
        bool given;
    } parts[] = {{"version", *order->version.text},           {"header_id", order->has_header_id},
                 {"manufacturer", *order->manufacturer.text}, {"serial_number", *order->serial_number.text},
                 {"order_id", *order->order_id.text},         {"map_id", *order->map_id.text},
                 {"update_id", order->has_update_id},         {"from_step", order->has_from_step}};
    enum { REQUIRED = 5 };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].given && query->format != AS_ORDER) {
            return problem_set(problem, PROBLEM_UNKNOWN_KEY, "?%s is only for an order. Add as=vda5050.",
                               parts[i].name);
        }
        if (!parts[i].given && query->format == AS_ORDER && i < REQUIRED) {
            return problem_set(
                problem, PROBLEM_MISSING_KEY,
                "?%s is missing. An order needs version, header_id, manufacturer, serial_number and order_id.",
                parts[i].name);
        }
    }
    return (order->has_from_step ? order->has_update_id : !order->update_id) ||
           problem_set(problem, PROBLEM_MISSING_KEY,
                       "?%s is missing. An update of an order needs update_id and from_step.",
                       order->has_from_step ? "update_id" : "from_step");
}

bool query_read(Text text, const char *allowed, Query *query, Problem *problem) {
    while (text.size) {
        Text value = text_split(&text, '&');
        const bool blank = !value.size;
        const Text name = text_split(&value, '=');
        if (!blank && !read_parameter(name, value, allowed, query, problem)) {
            return false;
        }
    }
    return check_order(query, problem);
}
