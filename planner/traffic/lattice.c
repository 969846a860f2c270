#include "planner/traffic/lattice.h"

#include "planner/map/graph/nearby.h"
#include "planner/traffic/floor_ground.h"

/* A pitch that is a hair above a whole number of cells is meant as that. */
#define PITCH_SLACK 1e-3

/* Costs are made so many bits coarser still, so that a step with a heavy surcharge stays in the ring of a search's
 * queue. */
enum { QUEUE_FIT = 2 };

static int32_t cells_apart(const Frame *frame, double pitch) {
    return (int32_t)clamp(ceil(pitch / frame_cell_size(frame) - PITCH_SLACK), 1, GRID_MAX_SIDE);
}

static uint64_t most_lines(const Frame *frame, int32_t side, int32_t apart, uint32_t parts) {
    return (uint64_t)min_i32(side, side / apart + (int32_t)parts + (int32_t)frame->landing_count);
}

uint64_t lattice_most_spots(const Frame *frame, double pitch) {
    const int32_t apart = cells_apart(frame, pitch);
    return most_lines(frame, frame->width, apart, 1) * most_lines(frame, frame->height, apart, frame->floor_count);
}

static bool is_line(int32_t offset, int32_t side, int32_t apart) {
    return offset < side && offset % apart == min_i32(apart / 2, side - 1);
}

static bool has_landing_on(const Frame *frame, int32_t line, bool is_row) {
    for (const Landing *landing = frame->landings; landing < frame->landings + frame->landing_count; landing++) {
        if ((is_row ? landing->cell.y : landing->cell.x) == line) {
            return true;
        }
    }
    return false;
}

static void choose_lines(Network *network, int32_t apart) {
    const Frame *frame = network->frame;
    for (int32_t x = 0; x < frame->width; x++) {
        if (is_line(x, frame->width, apart) || has_landing_on(frame, x, false)) {
            network->xs[network->columns++] = x;
        }
    }
    for (int32_t y = 0; y < frame->height; y++) {
        const Rect floor = frame_floor_around(frame, (Cell){0, y});
        if (is_line(y - floor.y0, floor.y1 + 1 - floor.y0, apart) || has_landing_on(frame, y, true)) {
            network->ys[network->rows++] = y;
        }
    }
}

static void link_spot(Network *network, Cell line) {
    const Rect lines = {0, 0, (int32_t)network->columns - 1, (int32_t)network->rows - 1};
    const Node node = lattice_node(network, (uint32_t)line.x, (uint32_t)line.y);
    const Cell cell = network->cells[node] = (Cell){network->xs[line.x], network->ys[line.y]};
    const Rect floor = frame_floor_around(network->frame, cell);
    for (uint32_t heading = 0; rect_contains(floor, cell) && heading < HEADING_STRAIGHT_COUNT; heading++) {
        const Cell next = cell_step(line, heading, 1);
        if (rect_contains(lines, next) && rect_contains(floor, (Cell){network->xs[next.x], network->ys[next.y]})) {
            const Node head = lattice_node(network, (uint32_t)next.x, (uint32_t)next.y);
            network->heads[lattice_link(node, heading)] = head;
            network->reverses[lattice_link(node, heading)] = lattice_link(head, heading_opposite(heading));
        }
    }
}

bool lattice_lay(Network *network, double pitch) {
    const Frame *frame = network->frame;
    const int32_t apart = cells_apart(frame, pitch);
    network->ground = &FLOOR_GROUND;
    network->spacing = apart;
    network->cost_shift = QUEUE_FIT + 31U - (uint32_t)__builtin_clz((uint32_t)apart);
    network->stride = COST_UNIT * (Cost)apart >> network->cost_shift;
    network->xs = budget_allocate_zeros(network->budget, (size_t)frame->width, sizeof(int32_t));
    network->ys = budget_allocate_zeros(network->budget, (size_t)frame->height, sizeof(int32_t));
    if (!network->xs || !network->ys) {
        return false;
    }
    choose_lines(network, apart);
    network->spot_count = network->node_count = lattice_node(network, 0, (network->rows + 7) / 8 * 8);
    network->link_count = lattice_ride(network, (uint32_t)frame->landing_count);
    const size_t link_bytes = network->link_count * sizeof(uint32_t);
    network->cells = budget_allocate_zeros(network->budget, network->spot_count, sizeof(Cell));
    network->heads = budget_allocate(network->budget, link_bytes);
    network->reverses = budget_allocate(network->budget, link_bytes);
    if (!network->cells || !network->heads || !network->reverses) {
        return false;
    }
    memset(network->heads, UINT8_MAX, link_bytes);
    memset(network->reverses, UINT8_MAX, link_bytes);
    for (Cell line = {0, 0}; line.y < (int32_t)network->rows; line.y++) {
        for (line.x = 0; line.x < (int32_t)network->columns; line.x++) {
            link_spot(network, line);
        }
    }
    for (uint32_t i = 0; i < frame->landing_count; i++) {
        network->heads[lattice_ride(network, i)] = lattice_node_at(network, point_of(frame->landings[i].cell));
    }
    return true;
}

static int32_t lines_before(const int32_t *lines, uint32_t count, double value) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (lines[middle] < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (int32_t)low;
}

Rect lattice_lines_in(const Network *network, Box box, int32_t more) {
    const Rect inside = {lines_before(network->xs, network->columns, box.x0),
                         lines_before(network->ys, network->rows, box.y0),
                         lines_before(network->xs, network->columns, box.x1 + POINT_EPSILON) - 1,
                         lines_before(network->ys, network->rows, box.y1 + POINT_EPSILON) - 1};
    return rect_intersection(rect_grow(inside, more),
                             (Rect){0, 0, (int32_t)network->columns - 1, (int32_t)network->rows - 1});
}

Node lattice_node_at(const Network *network, Point point) {
    const Rect lines = lattice_lines_in(network, box_around(point, 0), 0);
    return rect_is_empty(lines) ? STOP_NONE : lattice_node(network, (uint32_t)lines.x0, (uint32_t)lines.y0);
}
