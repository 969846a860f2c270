/* The sampling planners, held against the judge's geometry on random sites and on drawn maps. */
#include "planner/sampling/chance.h"
#include "planner/sampling/neighbours.h"
#include "planner/sampling/sampler.h"
#include "tests/unit/inspector.h"
#include "tests/unit/lottery.h"
#include "tests/unit/suites.h"

enum { SITES = 8, TRIPS = 8, SEEDS = 16, SAMPLES = 200, ALGORITHMS = SAMPLING_A_STAR_THEN_RRT_STAR + 1 };

static const Id AGV = {"agv"};
static Yard yard;
static Terrain *terrain;

static void close_yard(void) {
    terrain_release(terrain);
    terrain = NULL;
    yard_close(&yard);
    ck_assert_uint_eq(host_bytes(&yard.host), 0);
}

static void take_profile(Profile profile) {
    Grid *grid = site_map(yard.site)->grid;
    terrain_release(terrain);
    terrain = terrain_new(grid_budget(grid), grid, &profile);
}

static void open_map(Floor floor, double radius, double margin) {
    yard_open_in_metres(&yard, &floor, 1);
    floor_free(&floor);
    take_profile((Profile){.radius = radius, .margin = margin});
}

static void put_zone(Zone *zone) {
    const Command command = {
        .kind = COMMAND_ENTRY, .roster = ROSTER_ZONES, .name = zone->entry.name, .entry = &zone->entry};
    REQUIRE(yard_execute(&yard, command)->status == STATUS_OK, "a zone was refused");
    entry_release(&zone->entry);
}

/* With dice, it pauses at random and is asked for its answer at some of the pauses. */
static SamplerAnswer answer_of(const SamplerQuestion *question, Dice *dice) {
    Sampler *sampler = sampler_new(question);
    SamplerAnswer answer = {0};
    for (SearchResult result = SEARCH_PAUSED; result == SEARCH_PAUSED;) {
        int64_t work = dice ? dice_roll(dice, 1, 300) : INT64_MAX;
        result = sampler_run(sampler, &work);
        line_release(answer.line);
        REQUIRE(result != SEARCH_NO_MEMORY && sampler_answer(sampler, &answer), "memory ran out");
        REQUIRE(answer.cost <= answer.first_cost, "it is dearer than its first path");
    }
    sampler_free(sampler);
    return answer;
}

static bool answers_equal(const SamplerAnswer *a, const SamplerAnswer *b) {
    bool same = a->status == b->status && a->cost == b->cost && a->first_cost == b->first_cost &&
                a->samples == b->samples && a->nodes == b->nodes && (!a->line || a->line->count == b->line->count);
    for (uint32_t i = 0; same && a->line && i < a->line->count; i++) {
        same = point_equal(a->line->vertices[i].point, b->line->vertices[i].point);
    }
    return same;
}

static double length_of(const Track *track) {
    double length = 0;
    for (const Dot *dot = track->dots + 1; dot < track->dots + track->count; dot++) {
        length += dot->level == dot[-1].level ? dot_distance(dot[-1], *dot) : 0;
    }
    return length;
}

/* The length of its path, or INFINITY. */
static double judge(Outlook *outlook, const SamplerQuestion *question, const SamplerAnswer *answer) {
    static Track track;
    const WayStatus exact = question->guide->status;
    if (exact == WAY_START_BLOCKED || exact == WAY_GOAL_BLOCKED || answer->status != WAY_OK) {
        const bool is_blocked = exact == WAY_START_BLOCKED || exact == WAY_GOAL_BLOCKED;
        REQUIRE(answer->status == (is_blocked ? exact : WAY_UNPLANNED), "its status is not a session's");
        return INFINITY;
    }
    const bool is_guide = question->algorithm == SAMPLING_A_STAR_THEN_RRT_STAR && answer->cost == answer->first_cost;
    track_read_line(&track, answer->line, terrain_frame(terrain));
    const char *complaint =
        inspect_sampled(outlook, outlook->trip->goal, &track, is_guide ? NAN : cost_in_cells(answer->cost));
    REQUIRE(!complaint, "algorithm %d, seed %d: %s", question->algorithm, (int)question->seed, complaint);
    return length_of(&track);
}

/* Returns how many found a path. */
static int try_each_algorithm(Outlook *outlook, SamplerQuestion question, Dice *dice) {
    static Track guide;
    double lengths[ALGORITHMS] = {0};
    int found = 0;
    for (int i = 0; i < (question.guide->path ? ALGORITHMS : ALGORITHMS - 1); i++) {
        question.algorithm = (Sampling)i;
        const SamplerAnswer answer = answer_of(&question, NULL);
        lengths[i] = judge(outlook, &question, &answer);
        found += answer.status == WAY_OK;
        if (dice) {
            const SamplerAnswer paused = answer_of(&question, dice);
            REQUIRE(answers_equal(&answer, &paused), "pauses change the answer");
            line_release(paused.line);
        }
        line_release(answer.line);
    }
    track_read(&guide, question.guide, TRACE_WAYPOINTS);
    REQUIRE(lengths[SAMPLING_RRT_THEN_A_STAR] <= lengths[SAMPLING_RRT] + HAIRLINE, "a repair made it longer");
    REQUIRE(lengths[SAMPLING_A_STAR_THEN_RRT_STAR] <= length_of(&guide) + HAIRLINE, "it is longer than its guide");
    return found;
}

static Place roll_end(Dice *dice, const World *world, const Trip *trip, Outlook *outlook) {
    Spot spot = roll_spot(dice, &world->layout);
    for (int tries = dice_percent(dice, 85) ? 9 : 0;
         tries && (spot.level || outlook_gap(outlook, HEED_ALL, dot_of(spot), dot_of(spot)) < outlook->radius);
         tries--) {
        spot = roll_spot(dice, &world->layout);
    }
    return roll_place(dice, &world->layout, spot, trip->in_metres);
}

static int try_trip(World *world, Dice *dice) {
    Trip *trip = world->trips;
    *trip = (Trip){.has_goal = true, .in_metres = dice_percent(dice, 50)};
    trip->vehicle = roll_vehicle(dice, world->layout.resolution);
    vehicle_set(&trip->vehicle, VEHICLE_MOVES, HEADING_COUNT);
    trip->position = roll_place(dice, &world->layout, (Spot){0, 0, 0}, trip->in_metres);
    Outlook *outlook = outlook_new(world, trip);
    trip->goal = roll_end(dice, world, trip, outlook);
    trip->position = roll_end(dice, world, trip, outlook);
    free(outlook);
    outlook = outlook_new(world, trip);
    const Report report = {REPORT_OPEN,
                           .session = AGV,
                           .has_position = true,
                           .position = trip->position,
                           .goal_change = GOAL_SET,
                           .goal = trip->goal,
                           .vehicle = trip->vehicle,
                           .vehicle_keys = (1U << VEHICLE_KEYS) - 1};
    yard_report(&yard, (Report){.kind = REPORT_CLOSE, .session = AGV});
    const Way *way = &yard_report(&yard, report)->route.way;
    take_profile(vehicle_profile(&trip->vehicle));
    int found = 0;
    for (int i = 0; i < SEEDS; i++) {
        const uint64_t seed = (uint64_t)dice_roll(dice, 0, INT32_MAX);
        found += try_each_algorithm(
            outlook, (SamplerQuestion){SAMPLING_RRT, terrain, way->start, &way->goal, 1, way, seed, SAMPLES},
            i ? NULL : dice);
    }
    free(outlook);
    return found;
}

START_TEST(every_sampled_path_can_be_driven_and_costs_what_it_says) {
    Dice dice = {(uint64_t)_i};
    int found = 0;
    for (int site = 0; site < SITES; site++) {
        World *world = must_allocate(1, sizeof *world);
        if (site) {
            close_yard();
        }
        world->layout = roll_layout(&dice);
        yard_take_grid(&yard, grid_of_layout(yard_begin(&yard), &world->layout));
        for (size_t i = (size_t)dice_roll(&dice, 0, WORLD_ZONES); i < WORLD_ZONES; i++) {
            const Id name = vehicle_id(i);
            const Spot near = roll_spot(&dice, &world->layout);
            Zone *zone = zone_new(&name);
            zone->rules = roll_rules(&dice);
            zone->where = roll_where(&dice, &world->layout, near, zone->rules.blocked ? 4 : 10,
                                     must_allocate(WORLD_PLACES, sizeof(Place)));
            world_put_zone(world, i, zone);
            put_zone(zone);
        }
        for (int i = 0; i < TRIPS; i++) {
            found += try_trip(world, &dice);
        }
        layout_free(&world->layout);
        free(world);
    }
    ck_assert_int_gt(found, SITES * TRIPS * SEEDS / 2);
}

static SamplerQuestion question_of(Sampling algorithm, Point start, const Point *goal, uint64_t samples) {
    return (SamplerQuestion){algorithm, terrain, start, goal, 1, .seed = 1, .max_samples = samples};
}

/* In cells, or NO_WAY. */
static double cost_of(SamplerQuestion question) {
    const SamplerAnswer answer = answer_of(&question, NULL);
    line_release(answer.line);
    return answer.status == WAY_OK ? cost_in_cells(answer.cost) : NO_WAY;
}

static Floor floor_with_wall(int32_t first_open, int32_t last_open) {
    const Floor floor = floor_new(21, 21);
    for (Cell cell = {10, 0}; cell.y < floor.height; cell.y++) {
        floor_at(&floor, cell)->wall = cell.y < first_open || cell.y > last_open;
    }
    return floor;
}

START_TEST(a_body_finds_a_door_of_exactly_its_own_width) {
    open_map(floor_with_wall(14, 16), 1.5, 0);
    const Point goal = {17, 3};
    ck_assert_double_gt(cost_of(question_of(SAMPLING_RRT, (Point){3, 3}, &goal, 20000)), 24);
    take_profile((Profile){.radius = 1.501});
    ck_assert_double_eq(cost_of(question_of(SAMPLING_RRT, (Point){3, 3}, &goal, 2000)), NO_WAY);
}

START_TEST(no_path_slips_between_two_corners) {
    open_map(floor_from_text("..#\n.#.\n#..\n"), 0, 0);
    ck_assert_double_eq(cost_of(question_of(SAMPLING_RRT, (Point){0, 0}, &(Point){2, 2}, 5000)), NO_WAY);
}

START_TEST(each_refinement_comes_near_the_taut_line) {
    open_map(floor_with_wall(15, 20), 0, 0);
    const Way *guide = &yard_report(&yard, report_open(AGV, (Cell){2, 2}, (Cell){18, 2}, HEADING_COUNT))->route.way;
    const double taut = 2 * hypot(7.5, 12.5) + 1;
    SamplerQuestion question = question_of((Sampling)_i, guide->start, &guide->goal, 4000);
    question.guide = guide;
    const double cost = cost_of(question);
    ck_assert_double_gt(cost, taut);
    ck_assert_double_lt(cost, taut * (_i == SAMPLING_RRT_THEN_A_STAR ? 1.08 : 1.01));
}

START_TEST(of_several_goals_the_best_open_one_is_taken) {
    open_map(floor_with_wall(20, 20), 0, 0);
    const Point goals[] = {{10, 5}, {12, 2}, {2, 14}};
    const SamplerQuestion question = {SAMPLING_RRT_STAR, terrain, {8, 2}, goals, COUNT_OF(goals), .max_samples = 4000};
    const SamplerAnswer answer = answer_of(&question, NULL);
    ck_assert_uint_eq(answer.goal, 2);
    ck_assert_double_eq_tol(cost_in_cells(answer.cost), hypot(6, 12), 0.01);
    line_release(answer.line);
}

START_TEST(a_step_on_the_largest_map_is_short) {
    enum { SIDE = 10000, MOST_OVERDRAWN = 25000 };
    Budget *budget = yard_begin(&yard);
    Frame *frame = frame_of_floor(budget, SIDE, SIDE, 1);
    Grid *grid = grid_new(budget, frame);
    frame_release(frame);
    grid_finish(grid);
    yard_take_grid(&yard, grid);
    yard_block(&yard, (Rect){SIDE / 2, 0, SIDE / 2, SIDE / 2}, true);
    take_profile((Profile){.radius = 12});
    const Point goal = {SIDE - 100, 100};
    const SamplerQuestion question = question_of(SAMPLING_RRT_STAR, (Point){100, 100}, &goal, 1000);
    Sampler *sampler = sampler_new(&question);
    int64_t spent = 0;
    for (SearchResult result = SEARCH_PAUSED; result == SEARCH_PAUSED;) {
        int64_t work = 1;
        result = sampler_run(sampler, &work);
        spent += 1 - work;
        REQUIRE(work > -MOST_OVERDRAWN, "a step took %ld", (long)-work);
    }
    ck_assert_int_gt(spent, terrain->derived * terrain_tile_work(terrain));
    sampler_free(sampler);
}

START_TEST(without_memory_it_gives_no_other_answer) {
    open_map(floor_with_wall(12, 20), 1, 1);
    const Way *guide = &yard_report(&yard, report_open(AGV, (Cell){2, 2}, (Cell){18, 2}, HEADING_COUNT))->route.way;
    SamplerQuestion question = question_of((Sampling)_i, (Point){1, 2}, &(Point){19, 2}, 150);
    question.guide = guide;
    const SamplerAnswer right = answer_of(&question, NULL);
    ck_assert_int_eq(right.status, WAY_OK);
    for (long failing = 0, left = -1; left < 0; failing++) {
        SamplerAnswer answer = {0};
        int64_t work = INT64_MAX;
        take_profile(terrain->profile);
        question.terrain = terrain;
        fail_allocation_after(failing);
        Sampler *sampler = sampler_new(&question);
        const bool answers = sampler && sampler_run(sampler, &work) == SEARCH_FOUND && sampler_answer(sampler, &answer);
        left = fail_allocation_after(-1);
        REQUIRE(answers ? answers_equal(&answer, &right) : left < 0, "allocation %ld", failing);
        line_release(answer.line);
        sampler_free(sampler);
    }
    line_release(right.line);
}

START_TEST(the_index_finds_the_nearest_points) {
    enum { POINTS = 600, WANTED = 9 };
    static Point points[POINTS];
    Neighbours neighbours = {.bounds = {0, 0, 99, 29}};
    Chance chance = {1};
    int64_t work = 0;
    for (size_t count = 1; count <= POINTS; count++) {
        points[count - 1] = chance_in_rect(&chance, count % 2 ? neighbours.bounds : (Rect){7, 7, 7, 7});
        REQUIRE(neighbours_add(&neighbours, points[count - 1], &points[count - 1]), "memory ran out");
        const Point probe = chance_in_rect(&chance, neighbours.bounds);
        Neighbour found[WANTED];
        const size_t got = neighbours_find(&neighbours, probe, found, WANTED, &work);
        const double furthest = point_distance(probe, *(const Point *)found[got - 1].item);
        size_t within = 0;
        for (size_t i = 0; i < count; i++) {
            within += point_distance(probe, points[i]) <= furthest;
        }
        REQUIRE(within == got && got == (count < WANTED ? count : WANTED), "it missed one of %zu points", count);
    }
    neighbours_free(&neighbours);
    yard_begin(&yard);
}

void add_sampling_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, close_yard);
    tcase_add_loop_test(tests, every_sampled_path_can_be_driven_and_costs_what_it_says, 0, seed_count(2));
    tcase_add_test(tests, a_body_finds_a_door_of_exactly_its_own_width);
    tcase_add_test(tests, no_path_slips_between_two_corners);
    tcase_add_loop_test(tests, each_refinement_comes_near_the_taut_line, SAMPLING_RRT_STAR, ALGORITHMS);
    tcase_add_test(tests, of_several_goals_the_best_open_one_is_taken);
    tcase_add_test(tests, a_step_on_the_largest_map_is_short);
    tcase_add_loop_test(tests, without_memory_it_gives_no_other_answer, 0, ALGORITHMS);
    tcase_add_test(tests, the_index_finds_the_nearest_points);
}
