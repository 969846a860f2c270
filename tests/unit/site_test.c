/* Vehicles with bodies on random sites, under every kind of command. The seed is the test's number. After each command
 * every route is held against the judge's world, and against the route before it. */
#include "planner/fleet/line.h"
#include "tests/unit/inspector.h"
#include "tests/unit/lottery.h"
#include "tests/unit/suites.h"
#include "tests/unit/track.h"

enum { ROUNDS = 50, CHANGES = 3, PALLETS = 3 };

static const Id STATION = {"dock"};

typedef struct {
    Dice dice;
    World world;
    Yard yard;
    int round;
    int64_t now_ms;
    Place pallets[PALLETS][2];         /* in metres while they stand */
    Route routes[WORLD_VEHICLES];      /* as last inspected */
    double line_tolls[WORLD_VEHICLES]; /* likewise */
    bool smooths[WORLD_VEHICLES];
    bool superseded[WORLD_VEHICLES]; /* an expiry changed it, and no reply has held it since */
} Trial;

static size_t number_of(const Route *route) {
    return (size_t)(route->session.text[0] - '0');
}

static void require(const Trial *trial, size_t vehicle, const char *complaint) {
    REQUIRE(!complaint, "round %d, vehicle %zu: %s", trial->round, vehicle, complaint);
}

static void inspect_map(const Trial *trial) {
    const Grid *grid = site_map(trial->yard.site)->grid;
    int64_t blocked = 0;
    for (Spot spot = {.x = -1}; layout_next_spot(&trial->world.layout, &spot);) {
        const CellState state = grid_state(grid, (Cell){spot.x, spot.y + spot.level * grid->frame->stride});
        REQUIRE((state.block != 0) == world_is_blocked(&trial->world, spot), "round %d: the block at %d, %d is wrong",
                trial->round, spot.x, spot.y);
        blocked += state.block || layout_square(&trial->world.layout, spot)->wall;
    }
    REQUIRE(grid->counts.blocked == blocked, "round %d: the count of blocked cells is wrong", trial->round);
    REQUIRE(site_next_expiry(trial->yard.site) == world_next_end(&trial->world), "round %d: the next expiry is wrong",
            trial->round);
}

static bool keeps_its_cells(const Way *before, const Way *after) {
    static Track whole;
    static Track rest;
    track_read_cells(&whole, before);
    track_read_cells(&rest, after);
    return rest.count && track_ends_with(&whole, &rest);
}

/* What must hold across a change of the map, for a vehicle that stands still. */
static const char *inspect_change(const Trial *trial, Outlook *outlook, const Route *route) {
    const Route *old = &trial->routes[number_of(route)];
    const bool alike = ways_look_alike(&old->way, &route->way);
    if (old->way.frame != route->way.frame) {
        return route->revision > old->revision ? NULL : "its revision outlasts a new frame";
    }
    if (route->revision != old->revision + !alike) {
        return alike ? "its revision rose without a change" : "it changed without a revision";
    }
    if (alike && route->way.line && line_toll(outlook, &route->way) > trial->line_tolls[number_of(route)] + 1e-6 &&
        trial->world.trips[number_of(route)].in_metres == false) {
        return "its line is kept through cells that got dearer";
    }
    return keeps_its_cells(&old->way, &route->way) || !way_is_still_right(outlook, &old->way)
               ? NULL
               : "it gave up a route that is as good as any";
}

static void inspect_routes(Trial *trial, bool only_map_changed) {
    inspect_map(trial);
    const Batch *all = &yard_execute(&trial->yard, (Command){.kind = COMMAND_READ_ROUTES})->batch;
    for (size_t i = 0; i < all->count; i++) {
        const Route *route = &all->tasks[i].answer.route;
        const size_t vehicle = number_of(route);
        Outlook *outlook = outlook_new(&trial->world, &trial->world.trips[vehicle]);
        require(trial, vehicle, inspect_choice(outlook, &route->way));
        require(trial, vehicle, inspect_traces(outlook, &route->way));
        require(trial, vehicle,
                trial->smooths[vehicle] && route->way.path && !route->way.line ? "it has no line" : NULL);
        require(trial, vehicle, only_map_changed ? inspect_change(trial, outlook, route) : NULL);
        trial->line_tolls[vehicle] = line_toll(outlook, &route->way);
        route_free(&trial->routes[vehicle]);
        trial->routes[vehicle] = route_copy(route);
        free(outlook);
    }
}

/* The routes that a reply holds, by vehicle. */
typedef struct {
    bool holds[WORLD_VEHICLES];
    WayStatus statuses[WORLD_VEHICLES];
    Cost costs[WORLD_VEHICLES];
    uint64_t revisions[WORLD_VEHICLES];
    uint64_t changed, version;
} News;

static News news_of(const Trial *trial, const Effects *effects) {
    News news = {.changed = effects->changed, .version = effects->version};
    REQUIRE(effects->status == STATUS_OK, "round %d: a command failed with %d", trial->round, effects->status);
    for (size_t i = 0; i < effects->batch.count; i++) {
        const Answer *answer = &effects->batch.tasks[i].answer;
        const size_t vehicle = number_of(&answer->route);
        if (answer->news) {
            news.holds[vehicle] = true;
            news.statuses[vehicle] = answer->route.way.status;
            news.costs[vehicle] = answer->route.way.path ? answer->route.way.cost + answer->route.way.turning : 0;
            news.revisions[vehicle] = answer->route.revision;
        }
    }
    return news;
}

static void require_same_news(const Trial *trial, const News *dry, const News *real) {
    REQUIRE(dry->changed == real->changed && dry->version == real->version, "round %d: a dry run miscounts",
            trial->round);
    for (size_t i = 0; i < WORLD_VEHICLES; i++) {
        const bool same = dry->holds[i] == real->holds[i] && dry->statuses[i] == real->statuses[i] &&
                          dry->costs[i] == real->costs[i] && dry->revisions[i] == real->revisions[i];
        require(trial, i, same ? NULL : "a dry run answers otherwise");
    }
}

/* The world has been changed already. An entry can be put only once, so it gets no dry run. */
static void change_map(Trial *trial, Command command) {
    const bool rehearses = !command.entry && command.kind != COMMAND_EXPIRE && dice_percent(&trial->dice, 30);
    const Map *map = site_map(trial->yard.site);
    const uint64_t version = map->version;
    const Grid *grid = map->grid;
    command.now_ms = trial->now_ms;
    command.dry_run = true;
    const News dry = rehearses ? news_of(trial, yard_execute(&trial->yard, command)) : (News){0};
    REQUIRE(map->version == version && map->grid == grid, "round %d: a dry run changed the map", trial->round);
    command.dry_run = false;
    const News news = news_of(trial, yard_execute_shuffled(&trial->yard, command, &trial->dice));
    if (rehearses) {
        require_same_news(trial, &dry, &news);
    }
    uint64_t revisions[WORLD_VEHICLES];
    for (size_t i = 0; i < WORLD_VEHICLES; i++) {
        revisions[i] = trial->routes[i].revision;
    }
    inspect_routes(trial, true);
    for (size_t i = 0; i < WORLD_VEHICLES; i++) {
        const bool changed = trial->routes[i].revision != revisions[i];
        require(trial, i,
                news.holds[i] == changed || (news.holds[i] && trial->superseded[i])
                    ? NULL
                    : "the news is not exactly what changed");
        trial->superseded[i] =
            command.kind == COMMAND_EXPIRE ? trial->superseded[i] || changed : trial->superseded[i] && !news.holds[i];
    }
}

/* Most often on a route or at one of its ends, where a change matters. */
static Spot roll_busy_spot(Trial *trial) {
    static Track track;
    Dice *dice = &trial->dice;
    const size_t vehicle = (size_t)dice_roll(dice, 0, WORLD_VEHICLES - 1);
    const Trip *trip = &trial->world.trips[vehicle];
    track_read(&track, &trial->routes[vehicle].way, dice_percent(dice, 50) ? TRACE_CELLS : TRACE_SMOOTH);
    if (dice_percent(dice, 10)) {
        return spot_of(layout_dot(&trial->world.layout,
                                  dice_percent(dice, 50) ? trip->position : trial->routes[vehicle].way.goal_place));
    }
    return track.count && dice_percent(dice, 40) ? spot_of(track.dots[dice_roll(dice, 0, (int32_t)track.count - 1)])
                                                 : roll_spot(dice, &trial->world.layout);
}

typedef struct {
    Change changes[CHANGES];
    Place places[CHANGES][WORLD_PLACES];
} DeltaRoom;

static Command roll_delta(Trial *trial, DeltaRoom *room) {
    /* The first three make obstacles, and are kept small. A weight is the most that is rolled. */
    static const Change KINDS[] = {{.blocked = SWITCH_ON}, {.blocked = SWITCH_ON}, {.wall = SWITCH_ON},
                                   {.wall = SWITCH_OFF},   {.weight = 100},        {.weight = 900},
                                   {.blocked = SWITCH_OFF}};
    const int32_t last = (int32_t)COUNT_OF(KINDS) - 1;
    Dice *dice = &trial->dice;
    Delta delta = {room->changes, (size_t)dice_roll(dice, 1, CHANGES), .max_cells = UINT64_MAX};
    delta.lifts_all = dice_percent(dice, 10);
    if (!delta.lifts_all) {
        delta.source = WORLD_SOURCE_NAMES[dice_roll(dice, 0, WORLD_SOURCES - 1)];
        delta.life_ms = dice_percent(dice, 60) ? dice_roll(dice, 1, 12) : 0;
    }
    for (size_t i = 0; i < delta.count; i++) {
        const int32_t kind = delta.lifts_all ? last : dice_roll(dice, 0, last);
        const Spot near = roll_busy_spot(trial);
        room->changes[i] = KINDS[kind];
        room->changes[i].where = roll_where(dice, &trial->world.layout, near, kind < 3 ? 2 : 12, room->places[i]);
        room->changes[i].weight = (uint16_t)(KINDS[kind].weight ? dice_roll(dice, 100, KINDS[kind].weight) : 0);
    }
    world_change(&trial->world, &delta, trial->now_ms);
    return (Command){.kind = COMMAND_DELTA, .now_ms = trial->now_ms, .delta = delta};
}

static void send_delta(Trial *trial) {
    DeltaRoom room;
    change_map(trial, roll_delta(trial, &room));
}

/* Lands a pallet, or lifts the one that it landed some rounds ago. */
static void move_pallet(Trial *trial) {
    Place *corners = trial->pallets[dice_roll(&trial->dice, 0, PALLETS - 1)];
    const bool lands = corners->form != PLACE_POSE;
    for (size_t i = 0; lands && i < 2; i++) {
        const Spot near = i ? spot_of(layout_dot(&trial->world.layout, *corners)) : roll_busy_spot(trial);
        corners[i] =
            layout_pose(&trial->world.layout, (Dot){near.x + 1.3 * (double)i, near.y + 0.9 * (double)i, near.level});
    }
    Change change = {{corners, NULL, 2, SHAPE_RECT}, .blocked = lands ? SWITCH_ON : SWITCH_OFF};
    const Delta delta = {&change, 1, .max_cells = UINT64_MAX};
    world_change(&trial->world, &delta, trial->now_ms);
    change_map(trial, (Command){.kind = COMMAND_DELTA, .delta = delta});
    corners->form = lands ? PLACE_POSE : PLACE_CELL;
}

static void send_zone(Trial *trial) {
    Dice *dice = &trial->dice;
    const size_t index = (size_t)dice_roll(dice, 0, WORLD_ZONES - 1);
    Command command = {.kind = COMMAND_ENTRY, .roster = ROSTER_ZONES, .name = vehicle_id(index)};
    Zone *zone = trial->world.zones[index].ends_ms && dice_percent(dice, 50) ? NULL : zone_new(&command.name);
    if (zone) {
        const Spot near = roll_busy_spot(trial);
        zone->rules = roll_rules(dice);
        zone->where = roll_where(dice, &trial->world.layout, near, zone->rules.blocked ? 4 : 10,
                                 must_allocate(WORLD_PLACES, sizeof(Place)));
        zone->entry.expires_ms = dice_percent(dice, 40) ? trial->now_ms + dice_roll(dice, 1, 12) : 0;
        command.entry = &zone->entry;
    }
    world_put_zone(&trial->world, index, zone);
    change_map(trial, command);
    entry_release(command.entry);
}

static Command roll_station(Trial *trial) {
    World *world = &trial->world;
    Dice *dice = &trial->dice;
    const size_t kept = world->station_size ? (size_t)dice_roll(dice, 0, 1) : 0;
    world->station_size = kept + (size_t)dice_roll(dice, 1, 3);
    Station *station = station_new(&STATION, world->station_size);
    for (size_t i = 0; i < world->station_size; i++) {
        const Spot spot = roll_spot(dice, &world->layout);
        world->station[i] = i < kept ? world->station[i] : roll_place(dice, &world->layout, spot, true);
        station->places[i] = world->station[i];
    }
    return (Command){.kind = COMMAND_ENTRY, .roster = ROSTER_STATIONS, .name = STATION, .entry = &station->entry};
}

static void send_station(Trial *trial) {
    const Command command = roll_station(trial);
    change_map(trial, command);
    entry_release(command.entry);
}

static void send_expiry(Trial *trial) {
    world_expire(&trial->world, trial->now_ms);
    change_map(trial, (Command){.kind = COMMAND_EXPIRE});
}

static void send_survey(Trial *trial) {
    Dice *dice = &trial->dice;
    const bool aligned = dice_percent(dice, 40);
    const bool with_masks = dice_percent(dice, 50);
    const Layout layout = roll_survey(dice, &trial->world.layout, aligned, with_masks);
    const Survey survey = {grid_of_layout(&trial->yard.host.searches.budget, &layout), with_masks, with_masks,
                           !aligned};
    world_survey(&trial->world, layout, !with_masks);
    change_map(trial, (Command){.kind = COMMAND_REPLACE, .survey = survey});
    grid_release(survey.grid);
}

/* Mostly where the vehicle has room, and otherwise anywhere. */
static Place roll_end(Trial *trial, const Trip *trip) {
    Outlook *outlook = outlook_new(&trial->world, trip);
    Spot spot = roll_spot(&trial->dice, &trial->world.layout);
    const double wanted = dice_percent(&trial->dice, 80) ? outlook->radius : 0;
    for (int tries = 0; tries < 9 && outlook_gap(outlook, HEED_ALL, dot_of(spot), dot_of(spot)) < wanted; tries++) {
        spot = roll_spot(&trial->dice, &trial->world.layout);
    }
    free(outlook);
    return roll_place(&trial->dice, &trial->world.layout, spot, trip->in_metres);
}

static void roll_goal(Trial *trial, Trip *trip) {
    const int32_t kind = dice_roll(&trial->dice, 0, 19);
    trip->has_goal = kind > 0;
    trip->goal = kind < 5 ? (Place){.form = PLACE_STATION} : roll_end(trial, trip);
}

static Report report_of(const Trial *trial, size_t vehicle, ReportKind kind) {
    const Trip *trip = &trial->world.trips[vehicle];
    const bool seeks_station = trip->has_goal && trip->goal.form == PLACE_STATION;
    return (Report){.kind = kind,
                    .session = vehicle_id(vehicle),
                    .has_position = true,
                    .position = trip->position,
                    .goal_change = trip->has_goal ? GOAL_SET : GOAL_NONE,
                    .goal = trip->has_goal ? trip->goal : (Place){0},
                    .goal_station = seeks_station ? STATION : (Id){""},
                    .vehicle = trip->vehicle,
                    .vehicle_keys = (1U << VEHICLE_KEYS) - 1};
}

static void send_report(Trial *trial, size_t vehicle, Report report) {
    const Command command = {
        .kind = COMMAND_REPORT, .wishes.smooth = trial->smooths[vehicle], .reports = &report, .report_count = 1};
    const Effects *effects = yard_execute_shuffled(&trial->yard, command, &trial->dice);
    require(trial, vehicle, effects->batch.tasks->answer.status == STATUS_OK ? NULL : "its report failed");
    trial->superseded[vehicle] = false;
    inspect_routes(trial, false);
}

static void open_vehicle(Trial *trial, size_t vehicle) {
    Trip *trip = &trial->world.trips[vehicle];
    trip->in_metres = dice_percent(&trial->dice, 65);
    trip->vehicle = roll_vehicle(&trial->dice, trial->world.layout.resolution);
    trip->position = roll_end(trial, trip);
    roll_goal(trial, trip);
    trial->smooths[vehicle] |= dice_percent(&trial->dice, 35);
    send_report(trial, vehicle, report_of(trial, vehicle, REPORT_OPEN));
}

static void change_trip(Trial *trial, size_t vehicle) {
    Trip *trip = &trial->world.trips[vehicle];
    const int32_t kind = dice_roll(&trial->dice, 0, 2);
    if (kind == 0) {
        trip->position = roll_end(trial, trip);
    } else if (kind == 1) {
        roll_goal(trial, trip);
    } else {
        trip->vehicle = roll_vehicle(&trial->dice, trial->world.layout.resolution);
    }
    Report report = report_of(trial, vehicle, REPORT_UPDATE);
    report.goal_change = kind == 1 ? report.goal_change : GOAL_KEEP;
    send_report(trial, vehicle, report);
}

/* Whether nothing but its progress can bear on the route of a vehicle that reports itself beside these cells. */
static bool merely_drives_on(const Trial *trial, size_t vehicle, const Track *cells) {
    const Trip *trip = &trial->world.trips[vehicle];
    Outlook *outlook = outlook_new(&trial->world, trip);
    const Dot *nearest = cells->dots;
    for (const Dot *dot = cells->dots; dot < cells->dots + cells->count; dot++) {
        nearest = dot_distance(*dot, outlook->start) < dot_distance(*nearest, outlook->start) ? dot : nearest;
    }
    const Spot own = spot_of(outlook->start);
    bool beside = dot_distance(*nearest, outlook->start) < outlook->tolerance;
    for (int32_t around = 0; around < 9; around++) {
        beside &= !outlook_is_wrong_way(outlook, own, around % 3 - 1, floor(around / 3.0) - 1);
    }
    const bool merely = (beside || spot_equal(spot_of(*nearest), own)) && outlook->turn_cost == 0 &&
                        trip->vehicle.numbers[VEHICLE_SWITCH_MARGIN] == 0 && !trial->smooths[vehicle] &&
                        outlook_allows(outlook, HEED_UNLESS_CAUGHT, outlook->start, *nearest);
    free(outlook);
    return merely;
}

/* To a cell ahead, or in metres to anywhere near that. A vehicle with a line follows that half the time. */
static void drive_on(Trial *trial, size_t vehicle) {
    static Track ahead;
    Dice *dice = &trial->dice;
    const Layout *layout = &trial->world.layout;
    Trip *trip = &trial->world.trips[vehicle];
    Route old = route_copy(&trial->routes[vehicle]);
    const bool on_line = old.way.line && trip->in_metres && dice_percent(dice, 50);
    track_read_cells(&ahead, &old.way);
    const int32_t last = (int32_t)ahead.count - 1;
    const int32_t steps = dice_percent(dice, 15) ? last - dice_roll(dice, 0, 3) : dice_roll(dice, 0, 5);
    Dot dot = ahead.dots[max_i32(0, min_i32(steps, last))];
    if (on_line) {
        track_read(&ahead, &old.way, TRACE_SMOOTH);
        const Dot to = ahead.dots[ahead.count > 1 && ahead.dots[1].level == ahead.dots[0].level];
        const double share = roll_share(dice);
        dot = (Dot){to.x + (ahead.dots->x - to.x) * share, to.y + (ahead.dots->y - to.y) * share, to.level};
    } else if (trip->in_metres && dice_percent(dice, 60)) {
        const Dot noisy = {dot.x + 2.4 * roll_share(dice) - 1.2, dot.y + 2.4 * roll_share(dice) - 1.2, dot.level};
        dot = layout_square(layout, spot_of(noisy)) ? noisy : dot;
    }
    trip->position = roll_place(dice, layout, spot_of(dot), trip->in_metres);
    if (trip->in_metres) {
        trip->position.x = layout_pose(layout, dot).x;
        trip->position.y = layout_pose(layout, dot).y;
    }
    const bool merely = merely_drives_on(trial, vehicle, &ahead);
    send_report(
        trial, vehicle,
        (Report){.kind = REPORT_UPDATE, .session = old.session, .has_position = true, .position = trip->position});
    const Route *route = &trial->routes[vehicle];
    const bool rose = route->revision != old.revision;
    const bool same_line = line_goes_on(&route->way, &old.way);
    if ((merely || same_line) && rose != (route->way.status != old.way.status)) {
        require(trial, vehicle, "driving on changed its revision");
    }
    /* One straight leg to the same goal is the same way ahead, whichever cell it begins in. */
    track_read(&ahead, &route->way, TRACE_WAYPOINTS);
    const bool same_leg =
        ahead.count == 2 && route->way.cost == old.way.cost && point_equal(route->way.goal, old.way.goal);
    require(trial, vehicle,
            rose || same_line || same_leg || keeps_its_cells(&old.way, &route->way)
                ? NULL
                : "it was rerouted without a revision");
    route_free(&old);
}

/* A new goal is planned for ahead, and the map changes meanwhile. */
static void overtake_a_plan(Trial *trial, size_t vehicle) {
    Host *host = &trial->yard.host;
    roll_goal(trial, &trial->world.trips[vehicle]);
    Report report = report_of(trial, vehicle, REPORT_UPDATE);
    const Command command = {.kind = COMMAND_REPORT, .reports = &report, .report_count = 1};
    Effects effects;
    site_apply(trial->yard.site, &command, &effects, NULL);
    Job *plan = job_queue_pop(&host->jobs);
    int64_t work = dice_roll(&trial->dice, 1, 400);
    const bool done = plan && plan->run(plan, &work);
    DeltaRoom room;
    const Command change = dice_percent(&trial->dice, 80) ? roll_delta(trial, &room) : roll_station(trial);
    Effects changed;
    site_apply(trial->yard.site, &change, &changed, NULL);
    job_queue_drain(&host->jobs);
    if (plan) {
        job_after_run(&host->jobs, plan, done);
    }
    job_queue_drain(&host->jobs);
    while (host_deliver(host)) {
    }
    require(trial, vehicle, effects.batch.tasks->answer.status == STATUS_OK ? NULL : "its report failed");
    effects_free(&effects);
    effects_free(&changed);
    entry_release(change.entry);
    inspect_routes(trial, false);
}

static void play_round(Trial *trial) {
    const size_t vehicle = (size_t)dice_roll(&trial->dice, 0, WORLD_VEHICLES - 1);
    const int32_t kind = dice_roll(&trial->dice, 0, 99);
    if (dice_percent(&trial->dice, 4)) {
        yard_evict(&trial->yard);
    }
    if (kind < 24) {
        send_delta(trial);
    } else if (kind < 42) {
        send_zone(trial);
    } else if (kind < 52) {
        send_expiry(trial);
    } else if (kind < 55) {
        send_station(trial);
    } else if (kind < 57) {
        send_survey(trial);
    } else if (kind < 61) {
        open_vehicle(trial, vehicle);
    } else if (kind < 65) {
        overtake_a_plan(trial, vehicle);
    } else if (kind < 73 || !trial->routes[vehicle].way.path) {
        change_trip(trial, vehicle);
    } else {
        drive_on(trial, vehicle);
    }
}

START_TEST(every_route_keeps_its_radius_and_is_a_cheapest_one) {
    Trial *trial = must_allocate(1, sizeof *trial);
    trial->dice = (Dice){(uint64_t)_i};
    trial->world.layout = roll_layout(&trial->dice);
    yard_take_grid(&trial->yard, grid_of_layout(yard_begin(&trial->yard), &trial->world.layout));
    send_station(trial);
    for (size_t i = 0; i < WORLD_VEHICLES; i++) {
        open_vehicle(trial, i);
    }
    for (trial->round = 1; trial->round <= ROUNDS; trial->round++) {
        trial->now_ms = trial->round;
        if (_i % 3 == 0 && dice_percent(&trial->dice, 50)) {
            move_pallet(trial);
        } else {
            play_round(trial);
        }
    }
    for (size_t i = 0; i < WORLD_VEHICLES; i++) {
        route_free(&trial->routes[i]);
    }
    yard_close(&trial->yard);
    ck_assert_uint_eq(host_bytes(&trial->yard.host), 0);
    layout_free(&trial->world.layout);
    free(trial);
}

void add_site_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_route_keeps_its_radius_and_is_a_cheapest_one, 0, seed_count(15));
}
