#include "planner/map/frame.h"

#include "planner/map/layer.h"

/* A survey's numbers may have been through a float. */
#define SAME_METRES 1e-5
#define SAME_SHARE 1e-6

/* A pose this near a cell's centre, in cells, is meant to be on it. */
#define ON_CENTRE 1e-6

Frame *frame_new(Budget *budget, size_t most_landings) {
    Frame *frame = budget_allocate(budget, sizeof *frame + most_landings * sizeof(Landing));
    if (frame) {
        *frame = (Frame){.least_fare = COST_INFINITE};
        atomic_init(&frame->refs, 1);
    }
    return frame;
}

void frame_stack(Frame *frame) {
    int32_t tallest = 0;
    for (uint32_t i = 0; i < frame->floor_count; i++) {
        Storey *floor = &frame->floors[i];
        floor->cos_yaw = cos(floor->yaw);
        floor->sin_yaw = sin(floor->yaw);
        frame->width = max_i32(frame->width, floor->width);
        tallest = max_i32(tallest, floor->height);
    }
    frame->stride = (tallest + TILE_MASK) / TILE_SIDE * TILE_SIDE;
    frame->height = frame_floor_rect(frame, frame->floor_count - 1).y1 + 1;
}

/* In the unit that every plain step is a multiple of, so that landmarks can hold distances exactly. */
static Cost fare_of(const Frame *frame, double amount) {
    const Cost unit = (Cost)2 * WEIGHT_PLAIN;
    return (frame_cost(frame, amount) + unit - 1) / unit * unit;
}

void frame_add_landing(Frame *frame, Landing landing) {
    size_t at = frame->landing_count++;
    for (; at && frame->landings[at - 1].cell.y > landing.cell.y; at--) {
        frame->landings[at] = frame->landings[at - 1];
    }
    frame->landings[at] = landing;
    uint32_t sharing = 0;
    for (size_t i = 0; i < frame->landing_count; i++) {
        const Landing *other = &frame->landings[i];
        sharing += cell_equal(other->cell, landing.cell);
        frame->lifts_move_sideways |=
            other->lift == landing.lift &&
            !cell_equal(frame_on_own_floor(frame, other->cell), frame_on_own_floor(frame, landing.cell));
    }
    const uint32_t rides = sharing * (frame->floor_count - 1);
    frame->most_rides = rides > frame->most_rides ? rides : frame->most_rides;
    frame->least_fare = cost_min(frame->least_fare, fare_of(frame, landing.cost));
}

Frame *frame_of_graph(Budget *budget, Graph *graph) {
    Frame *frame = frame_new(budget, 0);
    if (!frame) {
        graph_free(graph);
        return NULL;
    }
    frame->graph = graph;
    frame->floors[frame->floor_count++] =
        (Storey){.width = GRAPH_WIDTH, .height = element_cell(graph_element_count(graph) - 1).y + 1};
    frame_stack(frame);
    return frame;
}

Frame *frame_retain(Frame *frame) {
    if (frame) {
        refcount_retain(&frame->refs);
    }
    return frame;
}

void frame_release(Frame *frame) {
    if (frame && refcount_release(&frame->refs)) {
        graph_free(frame->graph);
        budget_free(frame);
    }
}

bool frames_align(const Frame *a, const Frame *b) {
    if (a->graph || b->graph) {
        return a->graph && b->graph && graphs_equal(a->graph, b->graph);
    }
    bool same = a->floor_count == b->floor_count && fabs(a->resolution - b->resolution) <= SAME_SHARE * a->resolution;
    for (uint32_t i = 0; same && i < a->floor_count; i++) {
        const Storey *one = &a->floors[i];
        const Storey *other = &b->floors[i];
        same = one->width == other->width && one->height == other->height &&
               hypot(one->x - other->x, one->y - other->y) <= SAME_METRES &&
               hypot(one->cos_yaw - other->cos_yaw, one->sin_yaw - other->sin_yaw) <= SAME_SHARE;
    }
    return same;
}

bool frames_equal(const Frame *a, const Frame *b) {
    bool same = frames_align(a, b) && a->from_ros == b->from_ros && a->landing_count == b->landing_count;
    for (size_t i = 0; same && i < a->landing_count; i++) {
        const Landing *one = &a->landings[i];
        const Landing *other = &b->landings[i];
        same = cell_equal(one->cell, other->cell) && one->lift == other->lift && one->cost == other->cost;
    }
    return same;
}

Status frame_check_form(const Frame *frame, const Place *place, bool cells_meant) {
    if (place->form == PLACE_CELL && frame->graph) {
        return STATUS_NEEDS_METRES;
    }
    if (place->has_last_node && !frame->graph) {
        return STATUS_NEEDS_GRAPH;
    }
    if (place->form == PLACE_CELL && frame->from_ros && !cells_meant) {
        return STATUS_NEEDS_UNITS;
    }
    if (place->form == PLACE_POSE && !frame_has_metres(frame)) {
        return STATUS_NEEDS_RESOLUTION;
    }
    return place->floor < frame_levels(frame) ? STATUS_OK : STATUS_OFF_MAP;
}

Status frame_check(const Frame *frame, const Place *place, bool cells_meant) {
    const Status status = frame_check_form(frame, place, cells_meant);
    if (status != STATUS_OK || frame->graph) {
        return status;
    }
    const Point point = frame_point(frame, place);
    const bool near = fabs(point.x) < INT32_MAX / 2.0 && fabs(point.y) < INT32_MAX / 2.0;
    return near && rect_contains(frame_floor_rect(frame, place->floor), cell_at(point)) ? STATUS_OK : STATUS_OFF_MAP;
}

Point frame_direction(const Frame *frame, uint32_t floor, Point direction, PlaceForm into) {
    const double cosine = frame->floors[floor].cos_yaw;
    const double sine = into == PLACE_POSE ? frame->floors[floor].sin_yaw : -frame->floors[floor].sin_yaw;
    return (Point){cosine * direction.x - sine * direction.y, sine * direction.x + cosine * direction.y};
}

static double snapped(double cells) {
    const double whole = floor(cells + 0.5);
    return fabs(cells - whole) < ON_CENTRE ? whole : cells;
}

Point frame_point(const Frame *frame, const Place *place) {
    if (frame->graph) {
        return place_metres(place);
    }
    const double top = place->floor * frame->stride;
    if (place->form == PLACE_CELL) {
        return (Point){place->x, place->y + top};
    }
    const Storey *floor = &frame->floors[place->floor];
    const Point metres =
        frame_direction(frame, place->floor, (Point){place->x - floor->x, place->y - floor->y}, PLACE_CELL);
    return (Point){snapped(metres.x / frame->resolution - 0.5), snapped(metres.y / frame->resolution - 0.5) + top};
}

Place frame_place(const Frame *frame, Point point, PlaceForm form) {
    const Cell cell = cell_at(point);
    const uint32_t floor = frame_floor_of(frame, cell.y);
    const int32_t top = (int32_t)floor * frame->stride;
    Place place = {cell.x, cell.y - top, .form = form, .floor = (uint8_t)floor, .has_floor = frame->floor_count > 1};
    if (form == PLACE_POSE) {
        const Point cells = frame_direction(frame, floor, (Point){point.x + 0.5, point.y - top + 0.5}, PLACE_POSE);
        place.x = frame->floors[floor].x + cells.x * frame->resolution;
        place.y = frame->floors[floor].y + cells.y * frame->resolution;
    }
    return place;
}

Place frame_pin(const Frame *frame, const Place *place) {
    return place->form == PLACE_CELL ? frame_place(frame, frame_point(frame, place), PLACE_POSE) : *place;
}

size_t frame_first_landing(const Frame *frame, int32_t y) {
    size_t low = 0;
    for (size_t high = frame->landing_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (frame->landings[middle].cell.y < y) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t frame_landing_at(const Frame *frame, Cell cell) {
    for (size_t i = frame_first_landing(frame, cell.y); i < frame->landing_count && frame->landings[i].cell.y == cell.y;
         i++) {
        if (frame->landings[i].cell.x == cell.x) {
            return (uint32_t)i;
        }
    }
    return GRAPH_NONE;
}

bool frame_next_ride(const Frame *frame, Cell from, Ride *ride) {
    const Landing *landings = frame->landings;
    const size_t count = frame->landing_count;
    ride->boarding = ride->next ? ride->boarding : frame_first_landing(frame, from.y);
    for (; ride->boarding < count && landings[ride->boarding].cell.y == from.y; ride->boarding++, ride->next = 0) {
        const Landing *boarding = &landings[ride->boarding];
        while (boarding->cell.x == from.x && ride->next < count) {
            const Landing *other = &landings[ride->next++];
            if (other->lift == boarding->lift && other != boarding) {
                ride->to = other->cell;
                ride->fare = fare_of(frame, boarding->cost);
                return true;
            }
        }
    }
    return false;
}

Cost frame_fare(const Frame *frame, Cell from, Cell to) {
    Cost least = COST_INFINITE;
    for (Ride ride = {0}; frame_next_ride(frame, from, &ride);) {
        least = cell_equal(ride.to, to) ? cost_min(least, ride.fare) : least;
    }
    return least;
}

static Cost cost_to_a_lift(const Frame *frame, Cell cell, uint32_t moves) {
    const Rect floor = frame_floor_around(frame, cell);
    Cost least = COST_INFINITE / 4;
    for (size_t i = frame_first_landing(frame, floor.y0);
         i < frame->landing_count && frame->landings[i].cell.y <= floor.y1; i++) {
        least = cost_min(least, cost_on_open_floor(cell, frame->landings[i].cell, moves));
    }
    return least;
}

/* The distance on open floors if every landing were one ride from every other. Where lifts only go up and down, the
 * distance as seen from above holds too, and the larger of two metrics is one. */
Cost frame_estimate(const Frame *frame, Cell a, Cell b, uint32_t moves) {
    const bool same_floor = frame_same_floor(frame, a, b);
    const Cost from_above = cost_on_open_floor(frame_on_own_floor(frame, a), frame_on_own_floor(frame, b), moves);
    if (!frame->landing_count || (same_floor && !frame->lifts_move_sideways)) {
        return from_above;
    }
    const Cost by_lift = cost_to_a_lift(frame, a, moves) + frame->least_fare + cost_to_a_lift(frame, b, moves);
    if (frame->lifts_move_sideways) {
        return same_floor ? cost_min(from_above, by_lift) : by_lift;
    }
    return by_lift > from_above + frame->least_fare ? by_lift : from_above + frame->least_fare;
}
