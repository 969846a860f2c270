/* The search alone, on random one-way graphs with several roots and targets, against Floyd and Warshall. */
#include "planner/search/search.h"
#include "tests/unit/suites.h"

#include <string.h>

enum { NODES = 24, TERMINALS = 3, ROUNDS = 60 };

/* Nodes stand on a line, and no edge is cheaper than the gap that it spans. */
static Cost costs[NODES][NODES];

static Cost gap(Node from, Node to) {
    return COST_UNIT * (from > to ? from - to : to - from);
}

static Cost estimate(const Space *space, const Beacon *beacon, EdgeSide side, Node node) {
    (void)space, (void)side;
    return gap(beacon->node, node);
}

static Cell place(const Space *space, Node node) {
    (void)space;
    return (Cell){(int32_t)node, 0};
}

static uint32_t list_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    (void)space;
    uint32_t count = 0;
    for (Node other = 0; other < NODES; other++) {
        const Cost cost = side == EDGES_OUT ? costs[node][other] : costs[other][node];
        if (cost < COST_INFINITE) {
            edges[count++] = (Edge){other, 0, cost};
        }
    }
    return count;
}

static const Space GRAPH = {.last_node = NODES - 1,
                            .max_degree = NODES,
                            .edges = list_edges,
                            .straight_on = never_straight,
                            .estimate = estimate,
                            .place = place};

static Node roll_node(Dice *dice) {
    return (Node)dice_roll(dice, 0, NODES - 1);
}

static void roll_edge(Dice *dice, Node from, Node to, int32_t percent) {
    const bool exists = from != to && dice_percent(dice, percent);
    costs[from][to] = exists ? gap(from, to) * (Cost)dice_roll(dice, 1, 3) : COST_INFINITE;
}

static size_t roll_terminals(Dice *dice, Terminal *terminals) {
    for (size_t i = 0; i < TERMINALS; i++) {
        terminals[i].node = roll_node(dice);
        terminals[i].entry = COST_UNIT * (Cost)dice_roll(dice, 0, 6);
    }
    return (size_t)dice_roll(dice, 1, TERMINALS);
}

static Cost cheapest(const Terminal *starts, size_t start_count, const Terminal *goals, size_t goal_count) {
    Cost between[NODES][NODES];
    memcpy(between, costs, sizeof between);
    for (size_t via = 0; via < NODES; via++) {
        between[via][via] = 0;
        for (size_t i = 0; i < (size_t)NODES * NODES; i++) {
            Cost *known = &between[i / NODES][i % NODES];
            *known = cost_min(*known, between[i / NODES][via] + between[via][i % NODES]);
        }
    }
    Cost least = COST_INFINITE;
    for (size_t i = 0; i < start_count * goal_count; i++) {
        const Terminal start = starts[i / goal_count];
        const Terminal goal = goals[i % goal_count];
        least = cost_min(least, start.entry + between[start.node][goal.node] + goal.entry);
    }
    return least;
}

static Cost walk_legs(const Search *search, bool backward, const Terminal *roots, size_t root_count) {
    size_t count = 0;
    const Edge *legs = search_legs(search, &count);
    Cost total = COST_INFINITE;
    for (size_t i = 0; i < root_count; i++) {
        total = roots[i].node == legs[count - 1].node ? cost_min(total, roots[i].entry) : total;
    }
    for (size_t i = 1; i < count; i++) {
        total += backward ? costs[legs[i - 1].node][legs[i].node] : costs[legs[i].node][legs[i - 1].node];
    }
    return total + legs[0].cost;
}

static void change_edges(Search *search, Dice *dice) {
    for (int32_t changes = dice_roll(dice, 0, 40); changes > 0; changes--) {
        const Node from = roll_node(dice);
        const Node to = roll_node(dice);
        const Cost before = costs[from][to];
        roll_edge(dice, from, to, 9);
        REQUIRE(costs[from][to] >= before || (search_lower(search, &GRAPH, from) && search_lower(search, &GRAPH, to)),
                "no memory");
    }
}

START_TEST(finds_the_cheapest_way_as_edges_and_targets_change) {
    Dice dice = {(uint64_t)_i};
    const bool backward = _i % 2;
    for (Node i = 0; i < NODES * NODES; i++) {
        roll_edge(&dice, i / NODES, i % NODES, 9);
    }
    Terminal roots[TERMINALS];
    Terminal targets[TERMINALS];
    const size_t root_count = roll_terminals(&dice, roots);
    Search *search = search_new(&GRAPH, backward ? SEARCH_BACKWARD : SEARCH_FORWARD, roots, root_count);
    for (int round = 0; round < ROUNDS; round++) {
        const size_t target_count = roll_terminals(&dice, targets);
        REQUIRE(search_aim(search, &GRAPH, targets, target_count), "no memory");
        SearchResult result = SEARCH_PAUSED;
        while (result == SEARCH_PAUSED) {
            int64_t work = dice_roll(&dice, 1, 9);
            result = search_run(search, &GRAPH, &(SearchOptions){.ceiling = COST_INFINITE}, &work);
        }
        const Cost least = backward ? cheapest(targets, target_count, roots, root_count)
                                    : cheapest(roots, root_count, targets, target_count);
        REQUIRE(result == (least < COST_INFINITE ? SEARCH_FOUND : SEARCH_NO_BETTER), "round %d", round);
        REQUIRE(result != SEARCH_FOUND ||
                    (search_cost(search) == least && walk_legs(search, backward, roots, root_count) == least),
                "round %d", round);
        change_edges(search, &dice);
    }
    search_free(search);
}

void add_search_tests(TCase *tests) {
    tcase_add_loop_test(tests, finds_the_cheapest_way_as_edges_and_targets_change, 0, seed_count(20));
}
