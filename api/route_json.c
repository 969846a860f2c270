#include "api/route_json.h"

enum { CELL_BYTES = 16, ROUTE_BYTES = 256, DECIMALS = 6, MILLION = 1000000 };

static const struct {
    const char *status, *reason;
} STATUS_NAMES[] = {
    [WAY_UNPLANNED] = {"unplanned", "out_of_memory"},
    [WAY_OK] = {"ok", NULL},
    [WAY_ARRIVED] = {"arrived", NULL},
    [WAY_PARKED] = {"parked", NULL},
    [WAY_START_BLOCKED] = {"no_path", "start_blocked"},
    [WAY_GOAL_BLOCKED] = {"no_path", "goal_blocked"},
    [WAY_UNREACHABLE] = {"no_path", "unreachable"},
};

void cell_write(Buffer *out, Cell cell) {
    if (buffer_reserve(out, CELL_BYTES)) {
        char *at = out->data + out->size;
        *at++ = '[';
        at = format_number(at, (uint32_t)cell.x);
        *at++ = ',';
        at = format_number(at, (uint32_t)cell.y);
        *at++ = ']';
        out->size = (size_t)(at - out->data);
    }
}

static void write_cost(Buffer *out, Cost cost) {
    const uint64_t millionths = cost / COST_UNIT * MILLION + (cost % COST_UNIT * MILLION + COST_UNIT / 2) / COST_UNIT;
    buffer_add_number(out, millionths / MILLION);
    if (millionths % MILLION) {
        /* The leading 1 keeps the zeros after it, and then becomes the point. */
        char fraction[DECIMALS + 1];
        size_t size = (size_t)(format_number(fraction, MILLION + millionths % MILLION) - fraction);
        fraction[0] = '.';
        while (fraction[size - 1] == '0') {
            size--;
        }
        buffer_add(out, fraction, size);
    }
}

static bool has_way(const Route *route) {
    return route->way.status == WAY_OK || route->way.status == WAY_ARRIVED;
}

static void write_path(Buffer *out, const Route *route, PathForm form) {
    const Path *path = route->way.path;
    Cell at = route->trip.position;
    buffer_add_text(out, ",\"path\":[");
    if (has_way(route)) {
        cell_write(out, at);
    }
    for (uint32_t i = route->way.next; path && i < path->count; i++) {
        const Cell waypoint = path->points[i];
        const uint32_t heading = cell_heading(at, waypoint);
        while (!cell_equal(at, waypoint)) {
            at = form == PATH_CELLS ? cell_step(at, heading, 1) : waypoint;
            buffer_add_text(out, ",");
            cell_write(out, at);
        }
    }
    buffer_add_text(out, "]");
}

static void write_head(Buffer *out, const Route *route) {
    buffer_add_text(out, "{\"session\":\"");
    buffer_add_text(out, route->session.text);
    buffer_add_text(out, "\",\"revision\":");
    buffer_add_number(out, route->revision);
    buffer_add_text(out, ",\"map_version\":");
    buffer_add_number(out, route->map_version);
    if (route->trip.has_seq) {
        buffer_add_text(out, ",\"seq\":");
        buffer_add_number(out, (uint64_t)route->trip.seq);
    }
}

static void write_position(Buffer *out, const Route *route) {
    buffer_add_text(out, ",\"position\":");
    cell_write(out, route->trip.position);
}

static void write_costs(Buffer *out, const Route *route) {
    if (!has_way(route)) {
        buffer_add_text(out, ",\"cost\":null,\"length\":null");
        return;
    }
    buffer_add_text(out, ",\"cost\":");
    write_cost(out, route->way.cost);
    buffer_add_text(out, ",\"length\":");
    write_cost(out, way_length(&route->way, route->trip.position));
}

static void write_stats(Buffer *out, const RouteStats *stats) {
    buffer_add_text(out, ",\"stats\":{\"expanded\":");
    buffer_add_number(out, stats->expanded);
    buffer_add_text(out, ",\"time_us\":");
    buffer_add_number(out, (stats->time_ns + 999) / 1000);
    buffer_add_text(out, ",\"memory_bytes\":");
    buffer_add_number(out, stats->memory_bytes);
    buffer_add_text(out, "}");
}

void route_write(Buffer *out, const Route *route, RouteStyle style, bool ignored) {
    write_head(out, route);
    buffer_add_text(out, ",\"status\":\"");
    buffer_add_text(out, STATUS_NAMES[route->way.status].status);
    if (STATUS_NAMES[route->way.status].reason) {
        buffer_add_text(out, "\",\"reason\":\"");
        buffer_add_text(out, STATUS_NAMES[route->way.status].reason);
    }
    buffer_add_text(out, "\"");
    write_position(out, route);
    buffer_add_text(out, ",\"goal\":");
    if (route->trip.has_goal) {
        cell_write(out, route->trip.goal);
    } else {
        buffer_add_text(out, "null");
    }
    write_costs(out, route);
    if (style.path != PATH_NONE) {
        write_path(out, route, style.path);
    }
    if (style.stats) {
        write_stats(out, &route->stats);
    }
    buffer_add_text(out, ignored ? ",\"ignored\":true}" : "}");
}

void route_write_position(Buffer *out, const Route *route) {
    write_head(out, route);
    write_position(out, route);
    write_costs(out, route);
    buffer_add_text(out, "}");
}

size_t route_json_size(const Route *route, RouteStyle style) {
    if (!route->way.path || style.path == PATH_NONE) {
        return ROUTE_BYTES;
    }
    const size_t places = style.path == PATH_CELLS ? way_length(&route->way, route->trip.position) / COST_UNIT
                                                   : route->way.path->count - route->way.next;
    return ROUTE_BYTES + places * CELL_BYTES;
}
