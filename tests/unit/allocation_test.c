/* Fails each allocation of each request in turn, in our code and in jansson. The linker sends them here. */
#include "api/desk.h"
#include "planner/array.h"
#include "tests/unit/suites.h"

#include <errno.h>

static long allocations_left = -1;

long fail_allocation_after(long count) {
    const long left = allocations_left;
    allocations_left = count;
    return left;
}

static bool fails_now(void) {
    const bool fails = allocations_left >= 0 && allocations_left-- == 0;
    errno = fails ? ENOMEM : errno;
    return fails;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size) {
    return fails_now() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails_now() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    return fails_now() ? NULL : __real_realloc(memory, size);
}
// NOLINTEND(bugprone-reserved-identifier)

typedef struct {
    const char *line, *body;
} Step;

/* No two ways of one trip cost the same, so a search that starts afresh gives the same answer. */
static const Step GRID_SCRIPT[] = {
    {"PUT /v1/maps/m", "{\"rows\": [\"......\", \".####.\", \".####.\", \"...2..\"], \"walls\": [[1, 1]],"
                       "\"changes\": [{\"cell\": [4, 3], \"cost\": 2}]}"},
    {"PUT /v1/maps/m/sessions/a", "{\"start\": [0, 1], \"goal\": [5, 1]}"},
    {"PUT /v1/maps/m/sessions/b", "{\"start\": [0, 3], \"goal\": [2, 3], \"vehicle\": {\"moves\": 4}}"},
    {"POST /v1/maps/m/deltas", "{\"changes\": [{\"cells\": [[2, 0], [3, 0]], \"blocked\": true}]}"},
    {"POST /v1/maps/m/sessions/a/position", "{\"position\": [1, 0], \"seq\": 4}"},
    {"POST /v1/maps/m/deltas", "{\"changes\": [{\"rect\": [0, 0, 5, 1], \"blocked\": false}]}"},
    {"POST /v1/maps/m/sessions/b/goal", "{\"goal\": [5, 2]}"},
    {"POST /v1/maps/m/positions", "{\"reports\": [{\"session\": \"a\", \"position\": [0, 2]}, {\"session\": 5}]}"},
    {"POST /v1/maps/m/plan",
     "{\"start\": [0, 1], \"goal\": [5, 1], \"algorithm\": \"lpa_star\", \"heuristic\": \"landmarks\","
     "\"changes\": [{\"cell\": [2, 0], \"blocked\": true}]}"},
    {"POST /v1/maps/m/plan", "{\"start\": [0, 1], \"goal\": [5, 1], \"window\": 2, \"queue_cap\": 2}"},
    {"POST /v1/maps/m/plan",
     "{\"start\": [0, 1], \"goal\": [5, 1], \"algorithm\": \"astar_then_rrt_star\", \"max_samples\": 20}"},
    {"POST /v1/maps/m/matrix", "{\"sources\": [[0, 1], [1, 1]], \"targets\": [[5, 1], [0, 3]]}"},
    {"GET /v1/maps/m/picture.txt", ""},
    {"GET /v1/maps/m/export", ""},
    {"PUT /v1/maps/m", "type octile\nheight 4\nwidth 6\nmap\n..@...\n.@@@@.\n.@@@@.\n......\n"},
    {"GET /v1/maps/m/sessions", ""},
    {"DELETE /v1/maps/m/sessions/b", ""},
    {"DELETE /v1/maps/m/sessions/a", ""},
    {"POST /v1/maps/m/deltas", "{\"changes\": [{\"rect\": [0, 0, 5, 3], \"cost\": 1}]}"},
    {"PUT /v1/maps/m",
     "{\"floors\": [[\"......\", \".####.\", \".####.\", \"......\"], [\"...\"]], \"resolution\": 1,"
     "\"lifts\": [{\"places\": [[0, 0, 0], [0, 0, 1]], \"cost\": 2}], \"stations\": {\"s\": [[2, 0, 1]]},"
     "\"zones\": {\"z\": {\"cell\": \"s\", \"max_speed\": 0.5}},"
     "\"sources\": [{\"source\": \"x\", \"ttls_s\": [5], \"cells\": \"BFC\"}]}"},
    {"PUT /v1/maps/m/sessions/c?path=smooth",
     "{\"start\": {\"x\": 4.2, \"y\": 3.1}, \"goal\": \"s\", \"vehicle\": {\"radius\": 0.3, \"turn_cost\": 1}}"},
    {"PUT /v1/maps/m/zones/y", "{\"polygon\": [[0, 1], [1, 1], [0, 2]], \"cost\": 2, \"ttl_s\": 9}"},
    {"POST /v1/maps/m/deltas",
     "{\"source\": \"c\", \"ttl_s\": 3, \"changes\": [{\"rect\": [4, 3, 5, 3], \"blocked\": true}]}"},
    {"POST /v1/maps/m/deltas", "{\"source\": \"*\", \"changes\": [{\"cell\": [5, 0], \"blocked\": false}]}"},
    {"PUT /v1/maps/m/stations/s", "{\"places\": [[1, 0, 1]]}"},
    {"GET /v1/maps/m/sessions/c?as=ros_path", ""},
    {"DELETE /v1/maps/m/zones/z?dry_run=true", ""},
    {"PUT /v1/maps/m?same_frame=true",
     "{\"floors\": [[\"......\", \".####.\", \".####.\", \"......\", \"......\"], [\"...\"]], \"resolution\": 1,"
     "\"lifts\": [{\"places\": [[0, 0, 0], [0, 0, 1]], \"cost\": 2}]}"},
};

#define NODES                                                                                                          \
    "{\"id\": \"a\", \"x\": 0, \"y\": 0, \"yaw\": 0, \"level\": \"L\"}, {\"id\": \"b\", \"x\": 4, \"y\": 4, "          \
    "\"level\": \"L\", \"mutex\": [\"m\"], \"actions\": [{\"action\": \"pick\"}]}"
#define EDGES                                                                                                          \
    "{\"from\": \"b\", \"to\": \"a\", \"wall\": true, \"types\": [\"t\"]}, {\"id\": \"e\", \"from\": \"a\", \"to\": "  \
    "\"b\", \"trajectory\": {\"knotVector\": [0, 0, 0.5, 1, 1],"                                                       \
    "\"controlPoints\": [{\"x\": 0, \"y\": 0}, {\"x\": 4, \"y\": 0}, {\"x\": 4, \"y\": 4}]}}"

static const Step GRAPH_SCRIPT[] = {
    {"PUT /v1/maps/m", "{\"nodes\": [" NODES "], \"edges\": [" EDGES "], \"stations\": {\"s\": [\"b\"]},"
                       "\"changes\": [{\"edge\": \"e\", \"cost\": 2}]}"},
    {"PUT /v1/maps/m/sessions/v", "{\"start\": \"a\", \"vehicle\": {\"turn_cost\": 1},"
                                  "\"goal\": {\"station\": \"s\", \"action\": \"pick\", \"parameters\": {\"h\": 1}}}"},
    {"POST /v1/maps/m/sessions/v/position", "{\"position\": {\"x\": 2, \"y\": 0.1, \"last_node\": \"a\"}}"},
    {"GET /v1/maps/m/sessions/v?as=vda5050&version=3.0&header_id=1&manufacturer=m&serial_number=s&order_id=o", ""},
    {"POST /v1/maps/m/sessions/v/goal", "{\"goal\": \"b\"}"},
    {"POST /v1/maps/m/deltas", "{\"source\": \"x\", \"changes\": [{\"lane\": [\"a\", \"b\"], \"blocked\": true},"
                               "{\"cell\": {\"x\": 2, \"y\": 1}, \"blocked\": true}]}"},
    {"PUT /v1/maps/m/zones/z", "{\"edge\": \"e\", \"max_speed\": 1}"},
    {"PUT /v1/maps/m/zones/y", "{\"rect\": [\"a\", \"s\"], \"cost\": 3}"},
    {"PUT /v1/maps/m/stations/t", "{\"places\": [\"a\", {\"x\": 4, \"y\": 4.5}]}"},
    {"GET /v1/maps/m/picture.txt", ""},
    {"GET /v1/maps/m/export", ""},
    {"PUT /v1/maps/m", "{\"nodes\": [{\"id\": \"c\", \"x\": 9, \"y\": 0}, " NODES "], \"edges\": [" EDGES "]}"},
    {"POST /v1/maps/m/deltas", "{\"source\": \"*\", \"changes\": [{\"rect\": [\"a\", \"b\"], \"blocked\": false}]}"},
    {"DELETE /v1/maps/m/zones/z", ""},
    {"PUT /v1/maps/m", "levels:\n  L:\n    vertices: [[0, 0, {name: a}], [0, 3, {name: b}]]\n    lanes: [[0, 1]]\n"},
};

static void play(Desk *desk, const Step *script, size_t steps) {
    desk_open(desk);
    for (size_t i = 0; i < steps; i++) {
        const Reply *reply = desk_call(desk, script[i].line, script[i].body);
        REQUIRE(reply->status < 300, "%s: %s", script[i].line, reply->body.data);
    }
}

/* The map and its routes. A change of the map, even an empty one, plans those that memory left unplanned. */
static json_t *state_of(Desk *desk) {
    desk_call(desk, "POST /v1/maps/m/deltas", "{\"changes\": []}");
    json_t *state = json_loads(desk_call(desk, "GET /v1/maps/m/sessions", "")->body.data, 0, NULL);
    const json_t *routes = json_object_get(state, "routes");
    for (size_t i = 0; i < json_array_size(routes); i++) {
        json_object_del(json_array_get(routes, i), "revision");
    }
    json_object_set_new(state, "map", json_string(desk_call(desk, "GET /v1/maps/m/export", "")->body.data));
    return state;
}

static json_t *state_after(const Step *script, size_t steps) {
    Desk desk;
    play(&desk, script, steps);
    json_t *state = state_of(&desk);
    desk_close(&desk);
    return state;
}

static void fail_each_allocation(const Step *script, size_t step) {
    json_t *before = state_after(script, step);
    json_t *after = state_after(script, step + 1);
    long failing = 0;
    for (bool failed = true; failed; failing++) {
        Desk desk;
        play(&desk, script, step);
        allocations_left = failing;
        const Reply *reply = desk_call(&desk, script[step].line, script[step].body);
        failed = allocations_left < 0;
        allocations_left = -1;
        const char *text = reply->body.data ? reply->body.data : "";
        const bool refused = strstr(text, "\"code\":\"out_of_memory\"") && !strstr(text, "took effect");
        REQUIRE(reply->status < 300 || reply->status == 503, "allocation %ld: %s", failing, text);
        json_t *state = state_of(&desk);
        REQUIRE(json_equal(state, refused ? before : after), "allocation %ld left %s", failing, json_dumps(state, 0));
        json_decref(state);
        desk_close(&desk);
        REQUIRE(!host_bytes(&desk.host), "allocation %ld", failing);
    }
    ck_assert_int_gt(failing, 1);
    json_decref(before);
    json_decref(after);
}

START_TEST(a_request_without_memory_takes_effect_whole_or_not_at_all) {
    fail_each_allocation(GRID_SCRIPT, (size_t)_i);
}

START_TEST(so_does_one_on_a_graph) {
    fail_each_allocation(GRAPH_SCRIPT, (size_t)_i);
}

START_TEST(so_does_one_whose_tree_is_cut_from_a_slab) {
    Buffer body = {0};
    buffer_add_text(&body, "{\"width\": 30, \"height\": 30, \"walls\": [[0, 0]");
    for (int i = 0; i < 300; i++) {
        buffer_add_format(&body, ", [%d, %d]", i % 30, i / 30);
    }
    buffer_add(&body, "]}", sizeof "]}");
    const Step script[] = {{"PUT /v1/maps/m", "{\"width\": 30, \"height\": 30}"}, {"PUT /v1/maps/m", body.data}};
    fail_each_allocation(script, 1);
    buffer_free(&body);
}

void add_allocation_tests(TCase *tests) {
    tcase_add_test(tests, so_does_one_whose_tree_is_cut_from_a_slab);
    tcase_add_loop_test(tests, a_request_without_memory_takes_effect_whole_or_not_at_all, 0, COUNT_OF(GRID_SCRIPT));
    tcase_add_loop_test(tests, so_does_one_on_a_graph, 0, COUNT_OF(GRAPH_SCRIPT));
}
