#include "tests/support/outlook.h"

#include "tests/support/frontier.h"

static const int32_t AROUND[FACINGS][2] = {{1, 0},   {1, 1},  {0, 1},  {-1, 1}, {-1, 0},
                                           {-1, -1}, {0, -1}, {1, -1}, {0, 0}};

static Spot beside(Spot spot, size_t eighth) {
    return (Spot){spot.x + AROUND[eighth][0], spot.y + AROUND[eighth][1], spot.level};
}

static bool binds(const WorldZone *zone, const Vehicle *vehicle) {
    const ZoneRules *rules = &zone->rules;
    const Load loaded = (Load)vehicle->numbers[VEHICLE_LOADED];
    bool of_type = !rules->type_count || !*vehicle->type.text;
    for (size_t i = 0; i < rules->type_count; i++) {
        of_type |= strcmp(rules->types[i].text, vehicle->type.text) == 0;
    }
    return zone->ends_ms && of_type && (!loaded || !rules->loaded || loaded == rules->loaded);
}

/* NULL unless that zone binds the vehicle there. */
static const ZoneRules *rules_at(const Outlook *outlook, size_t zone, Spot spot) {
    const WorldZone *own = &outlook->world->zones[zone];
    return outlook->binds[zone] && own->patch.covers[spot_index(spot)] ? &own->rules : NULL;
}

static void look_at(Outlook *outlook, Spot spot) {
    const World *world = outlook->world;
    const Square *square = layout_square(&world->layout, spot);
    const double unknown = square->unknown ? outlook->trip->vehicle.numbers[VEHICLE_UNKNOWN] : 1;
    const size_t at = spot_index(spot);
    const bool solid = square->wall || square->keepout == 100 || unknown == 0 || world_is_blocked(world, spot);
    bool closed[HEEDS] = {solid, solid, solid};
    double weight =
        fmax(world->costs[at] > 0 ? world->costs[at] : square->cost, fmax(unknown, 1 + square->keepout / 10.0));
    for (size_t i = 0; i < WORLD_ZONES; i++) {
        const ZoneRules *rules = rules_at(outlook, i, spot);
        weight = fmax(weight, rules ? rules->weight / 100.0 : 1);
        if (rules && rules->blocked) {
            closed[HEED_ALL] = true;
            closed[HEED_UNLESS_CAUGHT] |= !rules->allow_exit || !rules_at(outlook, i, spot_of(outlook->start));
            closed[HEED_NO_EXITS] |= !rules->allow_exit;
        }
    }
    outlook->weights[at] = weight;
    for (Heed heed = HEED_ALL; heed < HEEDS; heed++) {
        outlook->closed[at] |= (uint8_t)(closed[heed] << heed);
    }
}

Outlook *outlook_new(const World *world, const Trip *trip) {
    Outlook *outlook = must_allocate(1, sizeof *outlook);
    const double *numbers = trip->vehicle.numbers;
    const double size = world->layout.resolution;
    const double margin =
        trip->vehicle.given >> VEHICLE_MARGIN & 1U ? numbers[VEHICLE_MARGIN] : numbers[VEHICLE_RADIUS] / 5;
    const double tolerance = trip->vehicle.given >> VEHICLE_TOLERANCE & 1U ? numbers[VEHICLE_TOLERANCE] : 0.25;
    outlook->world = world;
    outlook->trip = trip;
    outlook->start = world_trip_dot(world, trip, trip->position);
    outlook->radius = numbers[VEHICLE_RADIUS] / size;
    outlook->clearance = outlook->radius + margin / size;
    outlook->tolerance = trip->in_metres ? tolerance / size : 0;
    outlook->turn_cost = numbers[VEHICLE_TURN_COST] / size / M_PI_2;
    for (size_t i = 0; i < WORLD_ZONES; i++) {
        outlook->binds[i] = binds(&world->zones[i], &trip->vehicle);
    }
    for (Spot spot = {.x = -1}; layout_next_spot(&world->layout, &spot);) {
        look_at(outlook, spot);
    }
    return outlook;
}

static bool is_closed(const Outlook *outlook, Heed heed, Spot spot) {
    return !layout_square(&outlook->world->layout, spot) || outlook->closed[spot_index(spot)] & 1U << heed;
}

double outlook_gap(const Outlook *outlook, Heed heed, Dot a, Dot b) {
    double least = outlook->clearance + 0.01;
    const Spot low = spot_of((Dot){fmin(a.x, b.x) - least, fmin(a.y, b.y) - least, a.level});
    const Spot high = spot_of((Dot){fmax(a.x, b.x) + least, fmax(a.y, b.y) + least, a.level});
    for (Spot spot = low; spot.y <= high.y; spot.y++) {
        for (spot.x = low.x; spot.x <= high.x; spot.x++) {
            least = is_closed(outlook, heed, spot) ? fmin(least, gap_to_spot(a, b, spot)) : least;
        }
    }
    return least;
}

bool outlook_allows(const Outlook *outlook, Heed heed, Dot a, Dot b) {
    const double gap = outlook_gap(outlook, heed, a, b);
    return gap > HAIRLINE && gap > fmin(outlook->radius, outlook_gap(outlook, heed, a, a)) - HAIRLINE;
}

static double gap_at(Outlook *outlook, Heed heed, Spot spot) {
    if (is_closed(outlook, heed, spot)) {
        return -1;
    }
    double *gap = &outlook->gaps[heed][spot_index(spot)];
    *gap = *gap > 0 ? *gap : outlook_gap(outlook, heed, dot_of(spot), dot_of(spot));
    return *gap;
}

bool outlook_is_clear(Outlook *outlook, Spot spot) {
    return gap_at(outlook, HEED_ALL, spot) > outlook->clearance - HAIRLINE;
}

bool outlook_is_near_exit(const Outlook *outlook, Spot spot, double more) {
    bool near = false;
    for (Spot other = {.x = -1}; !near && layout_next_spot(&outlook->world->layout, &other);) {
        for (size_t i = 0; other.level == spot.level && i < WORLD_ZONES; i++) {
            const ZoneRules *rules = rules_at(outlook, i, other);
            near |= rules && rules->blocked && rules->allow_exit &&
                    gap_to_spot(dot_of(spot), dot_of(spot), other) < outlook->clearance + more;
        }
    }
    return near;
}

bool outlook_is_wrong_way(const Outlook *outlook, Spot spot, double dx, double dy) {
    const double yaw = outlook->world->layout.yaw;
    bool wrong = false;
    for (size_t i = 0; i < WORLD_ZONES; i++) {
        const ZoneRules *rules = rules_at(outlook, i, spot);
        wrong |= rules && (dx * cos(yaw) - dy * sin(yaw)) * rules->one_way.x +
                                  (dx * sin(yaw) + dy * cos(yaw)) * rules->one_way.y <
                              -HAIRLINE;
    }
    return wrong;
}

double outlook_speed_limit(const Outlook *outlook, Spot spot) {
    const double masked = outlook->trip->vehicle.numbers[VEHICLE_SPEED] *
                          layout_square(&outlook->world->layout, spot)->speed_percent / 100;
    double limit = masked > 0 ? masked : INFINITY;
    for (size_t i = 0; i < WORLD_ZONES; i++) {
        const ZoneRules *rules = rules_at(outlook, i, spot);
        limit = rules && rules->max_speed > 0 ? fmin(limit, rules->max_speed) : limit;
    }
    return limit;
}

double outlook_facing(const Outlook *outlook, Place place) {
    return place.has_yaw ? place.yaw - outlook->world->layout.yaw : NAN;
}

double outlook_turn(const Outlook *outlook, double from, double to) {
    return isnan(from) || isnan(to) ? 0 : fabs(remainder(to - from, 2 * M_PI)) * outlook->turn_cost;
}

static double fare(Outlook *outlook, Spot from, Spot to) {
    const Layout *layout = &outlook->world->layout;
    double least = INFINITY;
    for (const Lift *lift = layout->lifts; lift < layout->lifts + layout->lift_count; lift++) {
        if (spot_equal(lift->stops[from.level], from) && spot_equal(lift->stops[to.level], to) &&
            outlook_is_clear(outlook, from) && outlook_is_clear(outlook, to)) {
            least = fmin(least, lift->cost / layout->resolution);
        }
    }
    return least;
}

double outlook_step(Outlook *outlook, Ground ground, Spot from, Spot to) {
    if (from.level != to.level) {
        return ground == GROUND_CLEAR ? fare(outlook, from, to) : INFINITY;
    }
    const bool diagonal = from.x != to.x && from.y != to.y;
    const bool leaves = ground == GROUND_LEAD_OUT || ground == GROUND_DIRECT;
    const Heed heed = leaves ? HEED_UNLESS_CAUGHT : HEED_ALL;
    const double own = gap_at(outlook, heed, from);
    const double needed = ground == GROUND_CLEAR ? outlook->clearance
                          : leaves               ? fmin(outlook->radius, own)
                                                 : outlook->radius;
    const double least =
        fmin(fmin(own, gap_at(outlook, heed, to)), fmin(gap_at(outlook, heed, (Spot){from.x, to.y, from.level}),
                                                        gap_at(outlook, heed, (Spot){to.x, from.y, from.level})));
    if (least < 0 || least < needed - HAIRLINE || (diagonal && outlook->trip->vehicle.numbers[VEHICLE_MOVES] == 4) ||
        outlook_is_wrong_way(outlook, from, to.x - from.x, to.y - from.y) ||
        outlook_is_wrong_way(outlook, to, to.x - from.x, to.y - from.y)) {
        return INFINITY;
    }
    return (diagonal ? M_SQRT2 : 1) * (outlook->weights[spot_index(from)] + outlook->weights[spot_index(to)]) / 2;
}

typedef struct {
    Outlook *outlook;
    Ground ground;
    Spread *spread;
    Frontier frontier;
    double steps[][FACINGS - 1]; /* 0 until priced */
} Flood;

static double angle_of(const Spread *spread, size_t facing) {
    return facing == FACINGS - 1 ? spread->facing : (double)facing * M_PI_4;
}

static void reach(Flood *flood, Spot spot, size_t facing, double cost) {
    double *known = isinf(cost) ? NULL : &flood->spread->costs[spot_index(spot)][facing];
    if (known && (*known == 0 || cost + 1 < *known)) {
        *known = cost + 1;
        frontier_add(&flood->frontier, (Visit){cost, spot_index(spot) * FACINGS + facing});
    }
}

/* A point goes straight to its own cell if that is clear, and otherwise to any beside it. */
static void begin(Flood *flood, Dot from) {
    Outlook *outlook = flood->outlook;
    const Spot own = spot_of(from);
    const Heed heed = flood->ground == GROUND_LEAD_IN ? HEED_ALL : HEED_UNLESS_CAUGHT;
    if (dot_is_centre(from) || (outlook_is_clear(outlook, own) && outlook_allows(outlook, heed, from, dot_of(own)))) {
        reach(flood, own, FACINGS - 1, 0);
        return;
    }
    for (size_t eighth = 0; eighth < FACINGS; eighth++) {
        const Spot joint = beside(own, eighth);
        if (outlook_allows(outlook, heed, from, dot_of(joint))) {
            reach(flood, joint, FACINGS - 1, dot_distance(from, dot_of(joint)) * outlook->weights[spot_index(joint)]);
        }
    }
}

static void go_on(Flood *flood, Spot spot, size_t facing, double cost) {
    Outlook *outlook = flood->outlook;
    const Layout *layout = &outlook->world->layout;
    const bool turns = flood->ground == GROUND_CLEAR && outlook->turn_cost > 0;
    for (size_t eighth = 0; eighth < FACINGS - 1; eighth++) {
        const Spot next = beside(spot, eighth);
        double *step = &flood->steps[spot_index(spot)][eighth];
        if (*step == 0) {
            *step = flood->ground == GROUND_LEAD_IN ? outlook_step(outlook, flood->ground, next, spot)
                                                    : outlook_step(outlook, flood->ground, spot, next);
        }
        const double turn =
            turns ? outlook_turn(outlook, angle_of(flood->spread, facing), angle_of(flood->spread, eighth)) : 0;
        reach(flood, next, turns ? eighth : facing, cost + *step + turn);
    }
    for (int32_t i = 0; i < layout->lift_count * layout->level_count; i++) {
        const Spot stop = layout->lifts[i / layout->level_count].stops[i % layout->level_count];
        if (stop.level != spot.level) {
            reach(flood, stop, facing, cost + outlook_step(outlook, flood->ground, spot, stop));
        }
    }
}

Spread *outlook_spread(Outlook *outlook, Ground ground, Dot from, double facing) {
    const Layout *layout = &outlook->world->layout;
    const int32_t top = layout->level_count - 1;
    const size_t spots = spot_index((Spot){0, layout->floors[top].height, top});
    Spread *spread = must_allocate(1, sizeof *spread + spots * sizeof *spread->costs);
    Flood *flood = must_allocate(1, sizeof *flood + spots * sizeof *flood->steps);
    spread->facing = facing;
    flood->outlook = outlook;
    flood->ground = ground;
    flood->spread = spread;
    begin(flood, from);
    while (flood->frontier.count) {
        const Visit visit = frontier_take(&flood->frontier);
        const Spot spot = spot_at_index(visit.node / FACINGS);
        const bool ends = (ground == GROUND_LEAD_OUT || ground == GROUND_LEAD_IN) && outlook_is_clear(outlook, spot);
        if (!ends && visit.cost + 1 == spread->costs[visit.node / FACINGS][visit.node % FACINGS]) {
            go_on(flood, spot, visit.node % FACINGS, visit.cost);
        }
    }
    free(flood->frontier.visits);
    free(flood);
    return spread;
}

double spread_cost(const Outlook *outlook, const Spread *spread, Spot to, double facing) {
    double least = INFINITY;
    for (size_t i = 0; i < FACINGS; i++) {
        const double cost = spread->costs[spot_index(to)][i];
        least = cost > 0 ? fmin(least, cost - 1 + outlook_turn(outlook, angle_of(spread, i), facing)) : least;
    }
    return least;
}

double spread_nearest_clear(Outlook *outlook, const Spread *spread) {
    double least = INFINITY;
    for (Spot spot = {.x = -1}; layout_next_spot(&outlook->world->layout, &spot);) {
        const double cost = spread_cost(outlook, spread, spot, NAN);
        least = cost < least && outlook_is_clear(outlook, spot) ? cost : least;
    }
    return least;
}
