#include "tests/support/world.h"

/* Outlines of cells lie just inside them. */
#define HALF_OUTLINE (0.5 - 1e-4)

size_t spot_index(Spot spot) {
    return ((size_t)spot.level * WORLD_SIDE + (size_t)spot.y) * WORLD_SIDE + (size_t)spot.x;
}

Spot spot_at_index(size_t index) {
    const int32_t at = (int32_t)index;
    return (Spot){at % WORLD_SIDE, at / WORLD_SIDE % WORLD_SIDE, at / WORLD_SIDE / WORLD_SIDE};
}

Square *layout_square(const Layout *layout, Spot spot) {
    const Floor *floor = &layout->floors[spot.level];
    const bool inside = spot.x >= 0 && spot.y >= 0 && spot.x < floor->width && spot.y < floor->height;
    return inside ? floor_at(floor, (Cell){spot.x, spot.y}) : NULL;
}

bool layout_next_spot(const Layout *layout, Spot *spot) {
    const Floor *floor = &layout->floors[spot->level];
    if (++spot->x == floor->width) {
        *spot = spot->y + 1 < floor->height ? (Spot){0, spot->y + 1, spot->level} : (Spot){0, 0, spot->level + 1};
    }
    return spot->level < layout->level_count;
}

Dot layout_dot(const Layout *layout, Place place) {
    if (place.form == PLACE_CELL) {
        return (Dot){place.x, place.y, place.floor};
    }
    const double x = (place.x - layout->origins[place.floor].x) / layout->resolution;
    const double y = (place.y - layout->origins[place.floor].y) / layout->resolution;
    const double yaw = layout->yaw;
    const Dot dot = {x * cos(yaw) + y * sin(yaw) - 0.5, y * cos(yaw) - x * sin(yaw) - 0.5, place.floor};
    return dot_is_centre(dot) ? dot_of(spot_of(dot)) : dot;
}

Place layout_pose(const Layout *layout, Dot dot) {
    const double x = (dot.x + 0.5) * layout->resolution;
    const double y = (dot.y + 0.5) * layout->resolution;
    const Dot origin = layout->origins[dot.level];
    const double yaw = layout->yaw;
    return (Place){origin.x + x * cos(yaw) - y * sin(yaw), origin.y + x * sin(yaw) + y * cos(yaw), .form = PLACE_POSE,
                   .floor = (uint8_t)dot.level, .has_floor = true};
}

void layout_free(Layout *layout) {
    for (int32_t level = 0; level < layout->level_count; level++) {
        floor_free(&layout->floors[level]);
    }
}

Dot world_trip_dot(const World *world, const Trip *trip, Place place) {
    const Dot dot = layout_dot(&world->layout, place);
    return trip->in_metres ? dot : dot_of(spot_of(dot));
}

bool world_is_blocked(const World *world, Spot spot) {
    bool blocked = false;
    for (size_t source = 0; source < WORLD_SOURCES; source++) {
        blocked |= world->block_ends_ms[source][spot_index(spot)] != 0;
    }
    return blocked;
}

static int64_t sooner(int64_t first_ms, int64_t ends_ms) {
    return ends_ms && ends_ms < first_ms ? ends_ms : first_ms;
}

int64_t world_next_end(const World *world) {
    int64_t first_ms = FOR_EVER;
    for (Spot spot = {.x = -1}; layout_next_spot(&world->layout, &spot);) {
        for (size_t source = 0; source < WORLD_SOURCES; source++) {
            first_ms = sooner(first_ms, world->block_ends_ms[source][spot_index(spot)]);
        }
    }
    for (size_t i = 0; i < WORLD_ZONES; i++) {
        first_ms = sooner(first_ms, world->zones[i].ends_ms);
    }
    return first_ms == FOR_EVER ? 0 : first_ms;
}

static Place in_metres(const Layout *layout, Place place) {
    return place.form == PLACE_CELL ? layout_pose(layout, layout_dot(layout, place)) : place;
}

static void outline_cells(const Layout *layout, Dot a, Dot b, Place corners[4]) {
    const double xs[] = {fmin(a.x, b.x) - HALF_OUTLINE, fmax(a.x, b.x) + HALF_OUTLINE};
    const double ys[] = {fmin(a.y, b.y) - HALF_OUTLINE, fmax(a.y, b.y) + HALF_OUTLINE};
    for (size_t i = 0; i < 4; i++) {
        corners[i] = layout_pose(layout, (Dot){xs[(i + 1) / 2 % 2], ys[i / 2], a.level});
    }
}

static void fill_outline(const Layout *layout, Patch *patch) {
    Dot corners[WORLD_PLACES];
    for (size_t i = 0; i < patch->corner_count; i++) {
        corners[i] = layout_dot(layout, patch->outline[i]);
    }
    memset(patch->covers, 0, sizeof patch->covers);
    for (Spot spot = {.x = -1}; layout_next_spot(layout, &spot);) {
        patch->covers[spot_index(spot)] = polygon_touches(corners, patch->corner_count, spot);
    }
}

static void find_patch(const Layout *layout, const Where *where, Patch *patch) {
    const Place *places = where->places;
    *patch = (Patch){.corner_count = where->shape == SHAPE_RECT ? 4 : where->shape == SHAPE_POLYGON ? where->count : 0};
    for (size_t i = 0; where->shape != SHAPE_RECT && i < where->count; i++) {
        patch->outline[i] = in_metres(layout, places[i]);
        patch->covers[spot_index(spot_of(layout_dot(layout, places[i])))] = true;
    }
    if (where->shape == SHAPE_RECT && places->form == PLACE_CELL) {
        outline_cells(layout, layout_dot(layout, places[0]), layout_dot(layout, places[1]), patch->outline);
    } else if (where->shape == SHAPE_RECT) {
        for (size_t i = 0; i < 4; i++) {
            patch->outline[i] = places[i / 2];
            patch->outline[i].x = places[(i + 1) / 2 % 2].x;
        }
    }
    if (patch->corner_count) {
        fill_outline(layout, patch);
    }
}

static bool is_under_a_vehicle(const World *world, Spot spot) {
    bool under = false;
    for (const Trip *trip = world->trips; trip < world->trips + WORLD_VEHICLES; trip++) {
        const Dot centre = world_trip_dot(world, trip, trip->position);
        const double radius = trip->vehicle.numbers[VEHICLE_RADIUS] / world->layout.resolution;
        under |= centre.level == spot.level && gap_to_spot(centre, centre, spot) < radius - 1e-9;
    }
    return under;
}

static void change_blocks(World *world, const Delta *delta, Spot spot, int64_t ends_ms) {
    for (size_t source = 0; source < WORLD_SOURCES; source++) {
        const bool own = strcmp(delta->source.text, WORLD_SOURCE_NAMES[source].text) == 0;
        const bool spared = ends_ms && source == WORLD_SOURCES - 1 && is_under_a_vehicle(world, spot);
        if (delta->lifts_all || (own && !spared)) {
            world->block_ends_ms[source][spot_index(spot)] = ends_ms;
        }
    }
}

static void change_ground(World *world, const Change *change, Spot spot) {
    Square *square = layout_square(&world->layout, spot);
    const double cost = change->weight / 100.0;
    square->wall = change->wall == SWITCH_KEEP ? square->wall : change->wall == SWITCH_ON;
    square->unknown &= !square->wall;
    if (change->weight) {
        world->costs[spot_index(spot)] = cost == square->cost ? 0 : cost;
    }
}

void world_change(World *world, const Delta *delta, int64_t now_ms) {
    const int64_t ends_ms = delta->life_ms ? now_ms + delta->life_ms : FOR_EVER;
    Patch patch;
    for (const Change *change = delta->changes; change < delta->changes + delta->count; change++) {
        find_patch(&world->layout, &change->where, &patch);
        for (Spot spot = {.x = -1}; layout_next_spot(&world->layout, &spot);) {
            if (!patch.covers[spot_index(spot)]) {
                continue;
            }
            change_ground(world, change, spot);
            if (change->blocked != SWITCH_KEEP) {
                change_blocks(world, delta, spot, change->blocked == SWITCH_ON ? ends_ms : 0);
            }
        }
    }
}

void world_put_zone(World *world, size_t index, const Zone *zone) {
    WorldZone *own = &world->zones[index];
    own->ends_ms = !zone ? 0 : zone->entry.expires_ms ? zone->entry.expires_ms : FOR_EVER;
    if (zone) {
        const double yaw = zone->where.places->form == PLACE_CELL ? world->layout.yaw : 0;
        const Point way = zone->rules.one_way;
        own->rules = zone->rules;
        own->rules.one_way = (Point){way.x * cos(yaw) - way.y * sin(yaw), way.x * sin(yaw) + way.y * cos(yaw)};
        find_patch(&world->layout, &zone->where, &own->patch);
    }
}

static void expire(int64_t *ends_ms, int64_t now_ms) {
    *ends_ms = *ends_ms <= now_ms ? 0 : *ends_ms;
}

void world_expire(World *world, int64_t now_ms) {
    for (size_t i = 0; i < (size_t)WORLD_SOURCES * WORLD_SPOTS; i++) {
        expire(&world->block_ends_ms[i / WORLD_SPOTS][i % WORLD_SPOTS], now_ms);
    }
    for (size_t i = 0; i < WORLD_ZONES; i++) {
        expire(&world->zones[i].ends_ms, now_ms);
    }
}

/* Where several old cells overlap a new one, the strictest wins. */
static void inherit(World *world, Spot to, const World *old, Spot from, bool keeps_masks) {
    const size_t at = spot_index(to);
    world->costs[at] = fmax(world->costs[at], old->costs[spot_index(from)]);
    for (size_t source = 0; source < WORLD_SOURCES; source++) {
        const int64_t ends_ms = old->block_ends_ms[source][spot_index(from)];
        int64_t *own_ms = &world->block_ends_ms[source][at];
        *own_ms = ends_ms > *own_ms ? ends_ms : *own_ms;
    }
    for (size_t i = 0; i < WORLD_ZONES; i++) {
        world->zones[i].patch.covers[at] |= old->zones[i].patch.covers[spot_index(from)];
    }
    Square *square = layout_square(&world->layout, to);
    const Square *was = layout_square(&old->layout, from);
    if (keeps_masks && was->keepout > square->keepout) {
        square->keepout = was->keepout;
    }
    if (keeps_masks && was->speed_percent && (!square->speed_percent || was->speed_percent < square->speed_percent)) {
        square->speed_percent = was->speed_percent;
    }
}

static void move_spot(World *world, const World *old, Spot from, bool keeps_masks) {
    enum { REACH = 2 };
    Place outline[4];
    Dot corners[4];
    outline_cells(&old->layout, dot_of(from), dot_of(from), outline);
    for (size_t i = 0; i < 4; i++) {
        corners[i] = layout_dot(&world->layout, outline[i]);
    }
    const Spot middle = spot_of(layout_dot(&world->layout, layout_pose(&old->layout, dot_of(from))));
    for (Spot to = {0, middle.y - REACH, from.level}; to.y <= middle.y + REACH; to.y++) {
        for (to.x = middle.x - REACH; to.x <= middle.x + REACH; to.x++) {
            if (layout_square(&world->layout, to) && polygon_touches(corners, 4, to)) {
                inherit(world, to, old, from, keeps_masks);
            }
        }
    }
}

void world_survey(World *world, Layout layout, bool keeps_masks) {
    World *old = must_allocate(1, sizeof *old);
    *old = *world;
    world->layout = layout;
    memset(world->costs, 0, sizeof world->costs);
    memset(world->block_ends_ms, 0, sizeof world->block_ends_ms);
    for (size_t i = 0; i < WORLD_ZONES; i++) {
        memset(world->zones[i].patch.covers, 0, sizeof world->zones[i].patch.covers);
    }
    for (Spot spot = {.x = -1}; layout_next_spot(&old->layout, &spot);) {
        move_spot(world, old, spot, keeps_masks);
    }
    for (size_t i = 0; i < WORLD_ZONES; i++) {
        if (world->zones[i].patch.corner_count) {
            fill_outline(&layout, &world->zones[i].patch);
        }
    }
    for (size_t i = 0; i < world->station_size; i++) {
        world->station[i] = in_metres(&old->layout, world->station[i]);
    }
    for (Trip *trip = world->trips; trip < world->trips + WORLD_VEHICLES; trip++) {
        trip->position = in_metres(&old->layout, trip->position);
        trip->goal = in_metres(&old->layout, trip->goal);
    }
    layout_free(&old->layout);
    free(old);
}
