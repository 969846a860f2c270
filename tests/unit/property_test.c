/* Random fleets under random changes. The seed is the test's number. Jobs run in a random order and in slices of a
 * random length, as threads would run them, and a second site that runs them plainly must give the same answers. */
#include "tests/unit/judge.h"

#include <stdio.h>
#include <string.h>

enum { VEHICLES = 6, ROUNDS = 120, CHANGES = 3, PALLETS = 4 };

typedef struct {
    Dice dice;
    Floor floor;
    Yard plain, shuffled;
    Route held[VEHICLES]; /* what a client that reads only its own replies holds */
    Rect pallets[PALLETS];
    bool evicts;
} Trial;

static bool same_way(const Route *a, const Route *b) {
    char first[1024];
    snprintf(first, sizeof first, "%s", waypoints_of(a));
    return a->way.status == b->way.status && a->way.cost == b->way.cost && strcmp(first, waypoints_of(b)) == 0;
}

static void execute(Trial *trial, Command command) {
    yard_execute_shuffled(&trial->shuffled, command, &trial->dice);
    const Batch *answers = &trial->shuffled.effects.batch;
    const Batch *plain = &yard_execute(&trial->plain, command)->batch;
    REQUIRE(trial->shuffled.effects.status == STATUS_OK, "the command failed");
    for (size_t i = 0; i < answers->count; i++) {
        const Answer *answer = &answers->tasks[i].answer;
        Route *held = &trial->held[answer->route.session.text[0] - '0'];
        REQUIRE(answer->status == STATUS_OK, "a report failed");
        REQUIRE(trial->evicts || same_way(&answer->route, &plain->tasks[i].answer.route), "the order of jobs matters");
        if (command.kind == COMMAND_DELTA) {
            REQUIRE(answer->news == !same_way(held, &answer->route), "news is not exactly what changed");
            REQUIRE((answer->route.revision > held->revision) == answer->news, "the revision is not the news");
        }
        route_free(held);
        *held = route_copy(&answer->route);
    }
}

static Cell roll_cell(Trial *trial) {
    const int32_t x = dice_roll(&trial->dice, 0, trial->floor.width - 1);
    return (Cell){x, dice_roll(&trial->dice, 0, trial->floor.height - 1)};
}

/* A cell of the route, or any if there is none. */
static Cell roll_cell_ahead(Trial *trial, const Route *route) {
    const Path *path = route->way.path;
    if (route->way.status != WAY_OK) {
        return roll_cell(trial);
    }
    const uint32_t leg = (uint32_t)dice_roll(&trial->dice, (int32_t)route->way.next, (int32_t)path->count - 1);
    const Cell from = leg == route->way.next ? cell_of_place(route->trip.position) : path->points[leg - 1];
    const Cell to = path->points[leg];
    return cell_step(from, cell_heading(from, to), dice_roll(&trial->dice, 0, cell_steps_between(from, to)));
}

static void change_floor(const Floor *floor, const Change *change, Rect area) {
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            Square *square = floor_at(floor, cell);
            square->blocked = change->blocked == SWITCH_KEEP ? square->blocked : change->blocked == SWITCH_ON;
            square->wall = change->wall == SWITCH_KEEP ? square->wall : change->wall == SWITCH_ON;
            square->cost = change->weight ? change->weight / 100.0 : square->cost;
        }
    }
}

static void send_delta(Trial *trial, bool with_costs) {
    /* The first three make obstacles, and are kept small. A weight is the most that is rolled. */
    static const Change KINDS[] = {
        {.blocked = SWITCH_ON},  {.blocked = SWITCH_ON},  {.wall = SWITCH_ON},     {.wall = SWITCH_OFF},
        {.blocked = SWITCH_OFF}, {.blocked = SWITCH_OFF}, {.blocked = SWITCH_OFF}, {.weight = 100},
        {.weight = 300},         {.weight = 25500},
    };
    Dice *dice = &trial->dice;
    Change changes[CHANGES];
    Place corners[CHANGES][2];
    const size_t count = (size_t)dice_roll(dice, 1, CHANGES);
    for (size_t i = 0; i < count; i++) {
        const int32_t kind = dice_roll(dice, 0, with_costs ? 9 : 6);
        const Route *route = &trial->held[dice_roll(dice, 0, VEHICLES - 1)];
        const Cell corner = dice_percent(dice, 50) ? roll_cell_ahead(trial, route) : roll_cell(trial);
        const int32_t reach = kind < 3 ? 2 : 9;
        const int32_t x1 = min_i32(corner.x + dice_roll(dice, 0, reach), trial->floor.width - 1);
        const Rect area = {corner.x, corner.y, x1,
                           min_i32(corner.y + dice_roll(dice, 0, reach), trial->floor.height - 1)};
        changes[i] = KINDS[kind];
        changes[i].where = where_rect(area, corners[i]);
        changes[i].weight = (uint16_t)(KINDS[kind].weight ? dice_roll(dice, 100, KINDS[kind].weight) : 0);
        change_floor(&trial->floor, &changes[i], area);
    }
    execute(trial, (Command){.kind = COMMAND_DELTA, .delta = {changes, count, .max_cells = UINT64_MAX}});
}

/* Lands a pallet beside a route, or lifts the one that it landed some rounds ago. */
static void move_pallet(Trial *trial) {
    Dice *dice = &trial->dice;
    Rect *pallet = &trial->pallets[dice_roll(dice, 0, PALLETS - 1)];
    const bool lands = !floor_at(&trial->floor, (Cell){pallet->x0, pallet->y0})->blocked;
    if (lands) {
        const Cell ahead = roll_cell_ahead(trial, &trial->held[dice_roll(dice, 0, VEHICLES - 1)]);
        *pallet = rect_intersection(rect_grow(rect_of(ahead), dice_roll(dice, 0, 1)),
                                    (Rect){0, 0, trial->floor.width - 1, trial->floor.height - 1});
    }
    Place corners[2];
    Change change = {where_rect(*pallet, corners), .blocked = lands ? SWITCH_ON : SWITCH_OFF};
    change_floor(&trial->floor, &change, *pallet);
    execute(trial, (Command){.kind = COMMAND_DELTA, .delta = {&change, 1, .max_cells = UINT64_MAX}});
}

static void send_reports(Trial *trial, bool opening) {
    Dice *dice = &trial->dice;
    Report reports[VEHICLES];
    for (size_t i = 0; i < VEHICLES; i++) {
        const int32_t kind = opening ? 0 : dice_roll(dice, 0, 19);
        const Route *route = &trial->held[i];
        const Cell position = kind < 3   ? roll_cell(trial)
                              : kind < 9 ? roll_cell_ahead(trial, route)
                                         : cell_of_place(route->trip.position);
        const uint32_t moves = dice_percent(dice, 70) ? 8 : 4;
        reports[i] = kind ? report_position(vehicle_id(i), position)
                          : report_open(vehicle_id(i), position, roll_cell(trial), moves);
        if (kind == 9) {
            report_set(&reports[i], VEHICLE_MOVES, moves);
        }
    }
    execute(trial, (Command){.kind = COMMAND_REPORT, .reports = reports, .report_count = VEHICLES});
}

START_TEST(every_route_is_a_cheapest_one_after_every_change) {
    Trial *trial = must_allocate(1, sizeof *trial);
    Dice *dice = &trial->dice;
    *dice = (Dice){(uint64_t)_i};
    const int32_t width = dice_roll(dice, 5, 80);
    const int32_t height = dice_roll(dice, 3, 70);
    trial->floor = _i % 5 == 4 ? floor_warehouse(2, 6, 1 + _i % 2) : floor_cluttered(width, height, _i % 5 * 10, dice);
    /* Uneven costs keep sessions to searches on cells, which they repair. */
    for (int32_t i = 0; _i % 3 == 1 && i < trial->floor.width * trial->floor.height; i++) {
        trial->floor.squares[i].cost = dice_roll(dice, 1, 3);
    }
    yard_open(&trial->plain, &trial->floor);
    yard_open(&trial->shuffled, &trial->floor);
    const SearchPool *pool = &trial->shuffled.host.searches;
    trial->evicts = _i % 4 == 3;
    send_reports(trial, true);
    for (int round = 0; round < ROUNDS; round++) {
        if (trial->evicts && round % 8 == 0) {
            yard_evict(&trial->shuffled);
        }
        if (_i % 2 == 0 && dice_percent(dice, 70)) {
            move_pallet(trial);
        } else if (dice_percent(dice, 65)) {
            send_delta(trial, _i % 3 == 0);
        } else {
            send_reports(trial, false);
        }
        for (size_t i = 0; i < VEHICLES; i++) {
            judge_route(&trial->floor, &trial->held[i]);
        }
    }
    ck_assert_int_eq(pool->counters.evictions > 0, trial->evicts);
    for (size_t i = 0; i < VEHICLES; i++) {
        route_free(&trial->held[i]);
    }
    yard_close(&trial->plain);
    yard_close(&trial->shuffled);
    ck_assert_uint_eq(host_bytes(&trial->shuffled.host), 0);
    floor_free(&trial->floor);
    free(trial);
}

void add_property_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_route_is_a_cheapest_one_after_every_change, 0, seed_count(36));
}
