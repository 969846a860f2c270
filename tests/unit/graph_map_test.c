/* Graphs as maps: reading, areas, exports, replacing and pictures. JSON is written here with ' for ". */
#include "planner/map/zone.h"
#include "tests/support/dice.h"
#include "tests/unit/round_trip.h"
#include "tests/unit/suites.h"

#include <stdio.h>

#define MAP "/v1/maps/m"
#define GRAPH(nodes, edges) "{'nodes':[" nodes "],'edges':[" edges "]}"
#define NODE(id, x, y) "{'id':'" #id "','x':" #x ",'y':" #y "}"
#define NODE_WITH(id, x, y, more) "{'id':'" #id "','x':" #x ",'y':" #y "," more "}"
#define EDGE(from, to) "{'from':'" #from "','to':'" #to "'}"
#define LANE(a, b) EDGE(a, b) "," EDGE(b, a)
#define A_TO_B(more) "{'from':'a','to':'b'," more "}"
#define ONE_EDGE(more) GRAPH(NODE(a, 0, 0) "," NODE(b, 4, 4), A_TO_B(more))
#define CURVE(degree, knots, points)                                                                                   \
    ONE_EDGE("'trajectory':{'degree':" #degree ",'knotVector':[" knots "],'controlPoints':[" points "]}")
#define CORNER(weight) "{'x':0,'y':0},{'x':4,'y':0,'weight':" #weight "},{'x':4,'y':4}"
#define RECT(x0, y0, x1, y1) "'rect':[{'x':" #x0 ",'y':" #y0 "},{'x':" #x1 ",'y':" #y1 "}]"
#define SQUARE_NODES NODE(a, 0, 0) "," NODE(b, 4, 0) "," NODE(c, 4, 2) "," NODE(d, 0, 2)
#define SQUARE GRAPH(SQUARE_NODES, LANE(a, b) "," EDGE(b, c) "," EDGE(c, d) "," EDGE(d, a))

static Desk desk;

static void open_desk(void) {
    desk_open(&desk);
}

static void close_desk(void) {
    desk_close(&desk);
    REQUIRE(!host_bytes(&desk.host), "the budget did not come back");
}

static const Reply *send_text(const char *line, const char *body) {
    Buffer json = {0};
    for (; *body; body++) {
        buffer_add(&json, *body == '\'' ? "\"" : body, 1);
    }
    const Reply *reply = desk_send(&desk, line, (Text){json.data ? json.data : "", json.size});
    buffer_free(&json);
    return reply;
}

static const char *given(const char *line, const char *body) {
    const Reply *reply = send_text(line, body);
    REQUIRE(reply->status < 300, "%s: %s", line, reply->body.data);
    return reply->body.data;
}

static const char *change(const char *source, const char *changes) {
    char body[512];
    snprintf(body, sizeof body, "{'source':'%s','changes':[%s]}", source, changes);
    return given("POST " MAP "/deltas", body);
}

/* A ' in the part stands for a quote, escaped or not. */
static bool holds(const char *text, const char *part) {
    for (; *text; text++) {
        const char *at = text;
        const char *wanted = part;
        for (; *wanted; wanted++, at++) {
            at += *wanted == '\'' && *at == '\\';
            if (*at != (*wanted == '\'' ? '"' : *wanted)) {
                break;
            }
        }
        if (!*wanted) {
            return true;
        }
    }
    return false;
}

static void assert_holds(const char *text, const char *part) {
    ck_assert_msg(holds(text, part), "%s lacks %s", text, part);
}

static const Grid *map_grid(void) {
    return site_map(desk.site)->grid;
}

static const Graph *map_graph(void) {
    return map_grid()->frame->graph;
}

static const char *words(Words text) {
    return graph_words(map_graph(), text);
}

static size_t area_count(void) {
    return roster_count(map_grid()->rosters[ROSTER_AREAS]);
}

static const struct {
    const char *body, *code, *words;
} BAD[] = {
    {GRAPH("", ""), "bad_value", "no nodes"},
    {"{'nodes':[" NODE(a, 0, 0) "]}", "missing_key", "/edges is missing"},
    {GRAPH("{'id':'a','x':0}", ""), "missing_key", "/nodes/0/y is missing"},
    {GRAPH("{'id':1.5,'x':0,'y':0}", ""), "bad_value", "/nodes/0/id must be a name"},
    {GRAPH("{'id':'','x':0,'y':0}", ""), "bad_id", "1 to 127 bytes"},
    {GRAPH(NODE(1, 0, 0) ",{'id':1,'x':1,'y':1}", ""), "bad_value", "Several nodes have the id '1'"},
    {GRAPH(NODE_WITH(a, 0, 0, "'z':0"), ""), "unknown_key", "/nodes/0/z"},
    {GRAPH(NODE_WITH(a, 0, 0, "'wall':1"), ""), "bad_value", "/nodes/0/wall must be true or false"},
    {GRAPH(NODE_WITH(a, 0, 0, "'actions':[{'action':'x','blocking':'hard'}]"), ""), "bad_value", "NONE, SOFT"},
    {GRAPH(NODE(b, 0, 0), EDGE(a, b)), "unknown_node", "Edge 'a-b' starts at node 'a'"},
    {GRAPH(NODE(a, 0, 0), "{'from':'a'}"), "missing_key", "/edges/0/to is missing"},
    {GRAPH(NODE(a, 0, 0) "," NODE(b, 4e7, 0), LANE(a, b)), "too_large", "Are the coordinates in metres?"},
    {ONE_EDGE("'length':-1"), "bad_value", "/edges/0/length"},
    {ONE_EDGE("'cost':0.5"), "bad_value", "/edges/0/cost"},
    {ONE_EDGE("'max_speed':0"), "bad_value", "/edges/0/max_speed"},
    {ONE_EDGE("'orientation':[0,1,2,3,4]"), "bad_value", "1 to 4"},
    {ONE_EDGE("'rotation_at_end':'left'"), "bad_value", "none, cw, ccw, both"},
    {ONE_EDGE("'variant':true"), "bad_value", "must follow an edge"},
    {ONE_EDGE("'maxspeed':1"), "unknown_key", "max_speed"},
    {"{'nodes':[" NODE(a, 0, 0) "],'edges':[],'stations':{'s':['x']}}", "unknown_node", "/stations/s/0 names 'x'"},
    {"{'nodes':[" NODE(a, 0, 0) "],'edges':[],'areas':[{'area':'x','cell':'a','blocked':true}]}", "bad_value",
     "a shape"},
    {"{'nodes':[" NODE(a, 0, 0) "],'edges':[],'layers':{'blocks':'C'}}", "bad_value", "/numbering does not fit"},
    {"{'layouts':[{'nodes':[{'nodeId':'a','nodePosition':{'x':0,'y':0}}],'edges':[{'edgeId':'e','startNodeId':'a','"
     "endNodeId':'x'}]}]}",
     "unknown_node", "'Edge 'e' ends at node 'x', which the graph lacks. Add that node, or remove the edge.'}"},
    {"{'layouts':[{'nodes':[{'nodeId':'a','nodePosition':{'x':0,'y':0}}],'stations':[{'stationId':'s','"
     "interactionNodeIds':['x']}]}]}",
     "unknown_node", "'In station 's', places/0 names 'x'"},
    {"levels:\n  L:\n    vertices: [[0, 0, {name: a}]]\n    lanes: [[0, 0, {speed_limit: 0.00001}]]\n", "bad_value",
     "'In the edge from 'a', max_speed must be"},
};

START_TEST(a_wrong_graph_is_refused_with_its_cause) {
    const Reply *reply = send_text("PUT " MAP, BAD[_i].body);
    assert_holds(reply->body.data, BAD[_i].code);
    assert_holds(reply->body.data, BAD[_i].words);
    ck_assert(!desk.site);
}

START_TEST(the_limits_of_names_and_memory_hold) {
    Buffer body = {0};
    for (int i = 0; i <= GRAPH_MAX_NAMES; i++) {
        buffer_add_format(&body, "%s{'id':%d,'x':0,'y':0,'level':%d}", i ? "," : "{'edges':[],'nodes':[", i, i);
    }
    buffer_add(&body, "]}", sizeof "]}");
    assert_holds(send_text("PUT " MAP, body.data)->body.data, "/nodes/64 adds '64', but a graph may have only 64");
    buffer_free(&body);
    size_t refusals = 0;
    for (Budget *budget = &desk.host.searches.budget; !desk.site; refusals++) {
        budget->limit_bytes = refusals * 256;
        const Reply *reply = send_text("PUT " MAP, CURVE(2, "0,0,0,1,1,1", CORNER(1)));
        REQUIRE(reply->status == (desk.site ? 201 : 503), "%s", reply->body.data);
    }
    ck_assert_uint_gt(refusals, 10);
}

START_TEST(nodes_and_edges_have_their_text_for_routes) {
    given("PUT " MAP,
          GRAPH("{'id':'a','x':0.5,'y':0,'level':'L1','yaw':[{'types':['u'],'yaw':3.141592653589793}]},"
                "{'id':'\\\\\\n','x':3,'y':-4,'level':2,'lift':'up','mutex':[5],'actions':[{'action':'pick','"
                "parameters':{'h':0.1}}]}",
                EDGE(a, a) ",{'from':'a','to':'\\\\\\n','id':9,'door':'d','max_speed':2,'types':['t'],'orientation':7,"
                           "'rotation_at_start':'cw','fixed_cost':0,'length':2,'peripherals':[{'operation':'o','"
                           "location':1}]}"));
    const GraphNode *nodes = map_graph()->nodes;
    const GraphEdge *edges = map_graph()->edges;
    ck_assert_str_eq(words(nodes[1].name_json), "\"\\\\\\u000a\"");
    ck_assert_str_eq(words(nodes[1].point_json), "{\"x\":3,\"y\":-4,\"floor\":1}");
    ck_assert_str_eq(words(nodes[0].segment_json), "");
    ck_assert_str_eq(words(nodes[1].segment_json), ",\"node_lift\":\"up\",\"node_mutex\":[\"5\"]");
    ck_assert_str_eq(words(map_graph()->rules[nodes[1].rules.first].json),
                     "{\"action\":\"pick\",\"blocking\":\"HARD\",\"parameters\":{\"h\":0.1}}");
    ck_assert_str_eq(words(edges[0].segment_json), "\"edge\":\"a-a\"");
    ck_assert_str_eq(words(edges[1].segment_json),
                     "\"edge\":\"9\",\"door\":\"d\",\"rotation_at_start\":\"cw\",\"peripherals\":[{\"location\":\"1\","
                     "\"operation\":\"o\",\"must_complete\":false}]");
    ck_assert(!edges[0].has_news && edges[0].entry == BEARING_ANY && edges[0].micrometres == 0);
    ck_assert(edges[1].has_news && edges[1].length == 2 && edges[1].micrometres == 0 && edges[1].types == 2);
    ck_assert_uint_eq(edges[1].bars_at_start, BARS_ANTICLOCKWISE);
    ck_assert_double_eq_tol(edges[1].orientations[0], 7 - 2 * M_PI, 1e-12);
    ck_assert_uint_eq(graph_node_facing(map_graph(), 0, 1), BEARING_TURN / 2);
    ck_assert_uint_eq(graph_node_facing(map_graph(), 0, 2), BEARING_ANY);
    assert_holds(given("GET " MAP, ""), "'levels':['L1','2'],'types':['u','t']");
    desk_assert_export_loads(&desk);
}

#define STRAIGHT (4 * M_SQRT2)

static const struct {
    const char *body;
    double length;
    const char *warning;
} CURVES[] = {
    {CURVE(2, "0,0,0,1,1,1", CORNER(0.7071067811865476)), 2 * M_PI, NULL},
    {CURVE(2, "2,2,2,9,9,9", CORNER(0.7071067811865476)), 2 * M_PI, NULL},
    {CURVE(1, "0,0,0.1,1,1", CORNER(3)), 8, NULL},
    {CURVE(2, "0,0,0,0.5,0.5,1,1,1", "{'x':0,'y':0},{'x':0,'y':0},{'x':4,'y':0},{'x':4,'y':4},{'x':4,'y':4}"), 8, NULL},
    {CURVE(2, "0,0,1,1", CORNER(1)), STRAIGHT, "has 4 knots, but must have 6"},
    {CURVE(3, "0,0,0,0,1,1,1", CORNER(1)), STRAIGHT, "more points than the degree"},
    {CURVE(2, "0,0,1,0,1,1", CORNER(1)), STRAIGHT, "must never fall"},
    {CURVE(2, "0,0,0,0,0,0", CORNER(1)), STRAIGHT, "no span"},
    {CURVE(1, "0,0,0.5,0.5,1,1", CORNER(1) ",{'x':4,'y':4}"), STRAIGHT, "the curve breaks"},
    {CURVE(2, "0,0,0,1,1,1", CORNER(0)), STRAIGHT, "controlPoints/1/weight"},
    {CURVE(1, "0,0,1,1", "{'x':0,'y':0},{'x':4,'y':5}"), STRAIGHT, "misses a node by 1 m"},
    {ONE_EDGE("'trajectory':7"), STRAIGHT, "trajectory must be an object"},
};

START_TEST(a_trajectory_gives_the_length_or_is_dropped) {
    const char *warning = CURVES[_i].warning;
    const char *summary = given("PUT " MAP, CURVES[_i].body);
    ck_assert_msg(warning ? holds(summary, warning) : !holds(summary, "straight line"), "%s", summary);
    const GraphEdge *edge = map_graph()->edges;
    ck_assert_double_eq_tol(edge->length, CURVES[_i].length, 1e-6);
    ck_assert(holds(words(edge->segment_json), "'knotVector':[0,") == !warning && !edge->curve.count == !!warning);
    ck_assert_uint_lt(bearing_between(edge->entry, warning ? BEARING_EIGHTH : 0), 20);
    ck_assert_uint_lt(bearing_between(edge->exit, warning ? BEARING_EIGHTH : 2 * BEARING_EIGHTH), 20);
    desk_assert_export_loads(&desk);
}

static const struct {
    const char *body, *warnings;
} PARTS[] = {
    {SQUARE, "'warnings':[]"},
    {GRAPH(SQUARE_NODES, EDGE(a, b) "," LANE(b, c) "," EDGE(c, d)),
     "['A part of 1 node cannot be reached: no way leads from 'c' to 'a'.','A part of 1 node cannot be left: no way "
     "leads to 'c' from 'd'.']"},
    {GRAPH(SQUARE_NODES "," NODE(e, 9, 9), ""),
     "4 nodes cannot be reached: no way leads from 'a' to 'b', 'c', 'd' and others."},
    {GRAPH(NODE(a, 0, 0) "," NODE_WITH(b, 1, 0, "'types':['t','u']") "," NODE_WITH(c, 2, 0, "'types':[]"),
           A_TO_B("'types':['t']") "," EDGE(b, a)),
     "['A part of 1 node cannot be left by type 'u': no way leads to 'b' from 'a'.']"},
};

START_TEST(stray_parts_earn_a_warning) {
    assert_holds(given("PUT " MAP, PARTS[_i].body), PARTS[_i].warnings);
}

#define ROUND EDGE(a, b) "," EDGE(b, c) "," EDGE(c, d) "," EDGE(d, a)
#define LINE LANE(a, b) "," LANE(b, c) "," LANE(c, d)

static const struct {
    const char *body;
    uint32_t junctions, aisles;
} CHAINS[] = {
    {GRAPH(SQUARE_NODES, ROUND), 1, 1},
    {GRAPH(SQUARE_NODES, LINE "," LANE(d, a)), 1, 2},
    {GRAPH(SQUARE_NODES, LANE(a, b) "," LANE(c, d)), 2, 2},
    {GRAPH(SQUARE_NODES, EDGE(a, b) "," EDGE(b, c) "," EDGE(c, d)), 2, 1},
    {GRAPH(SQUARE_NODES, ROUND "," EDGE(a, b)), 2, 3},
    {GRAPH(SQUARE_NODES, ROUND "," EDGE(c, c)), 1, 3},
    {GRAPH(SQUARE_NODES, LINE "," LANE(b, d)), 1, 3},
    {SQUARE, 2, 3},
    {GRAPH(SQUARE_NODES, A_TO_B("'orientation':[0,3]") "," EDGE(b, c) "," EDGE(c, d) "," EDGE(d, a)), 2, 3},
    {GRAPH(NODE(a, 0, 0) "," NODE_WITH(b, 1, 0, "'yaw':1") "," NODE(c, 2, 0), EDGE(a, b) "," EDGE(b, c)), 3, 2},
};

START_TEST(only_nodes_with_a_choice_are_junctions) {
    given("PUT " MAP, CHAINS[_i].body);
    const Aisles *aisles = &map_graph()->aisles;
    ck_assert_uint_eq(aisles->junction_count, CHAINS[_i].junctions);
    ck_assert_uint_eq(aisles->count, CHAINS[_i].aisles);
    uint32_t stances = 0;
    for (uint32_t i = 0; i < map_graph()->edge_count; i++) {
        stances += map_graph()->edges[i].stances.count;
    }
    ck_assert_uint_eq(span_end(aisles->all[aisles->count - 1].steps), stances);
}

START_TEST(line_ends_and_a_mark_give_the_same_graph) {
    given("PUT " MAP, "levels:\n  Étage:\n    vertices:\n    - [0, 0, {name: Süd}]\n    lanes: [[0, 0]]\n");
    Frame *plain = frame_retain(map_grid()->frame);
    given("PUT " MAP,
          "\xef\xbb\xbflevels:\r\n  Étage:\r\n    vertices:\r\n    - [0, 0, {name: Süd}]\r\n    lanes: [[0, 0]]\r\n");
    given("PUT " MAP, "\xef\xbb\xbf{'nodes':[{'id':'S\\u00fcd','x':0,'y':0.0,'level':'Étage'}],\r\n'edges':[{'from':'"
                      "Süd','to':'Süd'}]}");
    ck_assert_ptr_eq(map_grid()->frame, plain);
    frame_release(plain);
}

START_TEST(an_area_goes_when_its_source_clears_all_of_it) {
    given("PUT " MAP, SQUARE);
    assert_holds(change("s", "{" RECT(1, -1, 2, 1) ",'blocked':true}"), "'version':2,'changed':2");
    assert_holds(change("s", "{" RECT(1, -1, 2, 1) ",'blocked':true}"), "'version':2,'changed':0");
    change("s", "{" RECT(1.5, -2, 3, 2) ",'blocked':false}");
    change("other", "{" RECT(0, -2, 3, 2) ",'blocked':false}");
    ck_assert_uint_eq(area_count(), 1);
    assert_holds(given("GET " MAP "/export", ""), RECT(1, -1, 2, 1) ",'blocked':true,'source':'s'}");
    desk_assert_export_loads(&desk);
    change("s", "{" RECT(0, -2, 3, 2) ",'blocked':false}");
    ck_assert_uint_eq(area_count(), 0);
}

START_TEST(a_replacement_keeps_shapes_by_their_level_and_drops_walls) {
    given("PUT " MAP, GRAPH(NODE_WITH(a, 0, 0, "'level':'L1'") "," NODE_WITH(b, 0, 0, "'level':'L2'"), ""));
    change("s", "{'cell':{'x':1,'y':1,'floor':1},'blocked':true,'wall':true},{'node':'b','blocked':true}");
    ck_assert_uint_eq(area_count(), 2);
    assert_holds(send_text("PUT " MAP, GRAPH(NODE_WITH(b, 0, 0, "'level':'L1'"), ""))->body.data, "map_conflict");
    given("PUT " MAP, GRAPH(NODE_WITH(b, 0, 0, "'level':'L2'") "," NODE_WITH(a, 0, 0, "'level':'L1'"), ""));
    ck_assert_uint_eq(area_count(), 1);
    ck_assert_uint_eq(((const Zone *)map_grid()->rosters[ROSTER_AREAS]->entries[0])->where.places->floor, 0);
    ck_assert(grid_state(map_grid(), element_cell(0)).block && !grid_state(map_grid(), element_cell(1)).block);
    assert_holds(change("s", "{'cell':{'x':1,'y':1},'blocked':true}"), "'changed':0");
    change("s", "{'cell':{'x':1,'y':1,'floor':1},'blocked':true}");
    ck_assert_uint_eq(area_count(), 2);
}

START_TEST(parallel_edges_that_no_name_tells_apart_are_exported_as_layers) {
    given("PUT " MAP, GRAPH(SQUARE_NODES, A_TO_B("'id':'p'") "," A_TO_B("'id':'q'") ",{'id':'p','from':'b','to':'a'}"));
    change("s", "{'edge':'p','cost':2}");
    assert_holds(given("GET " MAP "/export", ""), "{'edge':'p','cost':2}");
    change("s", "{'edge':['b','a'],'cost':3}");
    char *export = strdup(given("GET " MAP "/export", ""));
    assert_holds(export, "'layers':");
    desk_assert_export_loads(&desk);
    *strchr(export, 'q') = 'r';
    assert_holds(desk_call(&desk, "PUT " MAP, export)->body.data, "/numbering does not fit");
    free(export);
}

START_TEST(any_run_of_changes_comes_back_from_its_export) {
    static const char *const WHERES[] = {"'node':'a'",       "'edge':'p'",       "'edge':'q'",
                                         "'edge':['a','b']", "'lane':['a','b']", "'cells':['c',{'x':1,'y':0}]",
                                         RECT(-1, -1, 5, 1), RECT(3, -1, 5, 3),  "'polygon':['a','b','c']"};
    static const char *const WHATS[] = {"'blocked':true", "'blocked':false", "'wall':true",
                                        "'wall':false",   "'cost':1",        "'cost':2"};
    static const char *const WHOSE[] = {"", "", "'source':'s',", "'source':'t',"};
    Dice dice = {(uint64_t)_i + 1};
    given("PUT " MAP, GRAPH(SQUARE_NODES, A_TO_B("'id':'p'") "," A_TO_B(
                                              "'id':'q','cost':2") ",{'id':'p','from':'b','to':'a'}," LANE(b, c)));
    for (int step = 0; step < 30; step++) {
        char body[256];
        const char *whose = WHOSE[dice_roll(&dice, 0, COUNT_OF(WHOSE) - 1)];
        const char *where = WHERES[dice_roll(&dice, 0, COUNT_OF(WHERES) - 1)];
        snprintf(body, sizeof body, "{%s'changes':[{%s,%s}]}", whose, where,
                 WHATS[dice_roll(&dice, 0, COUNT_OF(WHATS) - 1)]);
        given("POST " MAP "/deltas", body);
        desk_assert_export_loads(&desk);
    }
}

START_TEST(a_picture_shows_lanes_and_what_is_on_them) {
    given("PUT " MAP, SQUARE);
    ck_assert_str_eq(given("GET " MAP "/picture.txt", ""), "O--<----O\n|.......|\nv.......^\n|.......|\nO-------O\n");
    given("PUT " MAP "/stations/s", "{'places':['d']}");
    given("PUT " MAP "/sessions/v?path=none", "{'start':{'x':2,'y':0},'goal':'c'}");
    change("s", "{'edge':['d','a'],'blocked':true},{'edge':['c','d'],'cost':3}");
    given("PUT " MAP "/zones/z", "{" RECT(1, 1, 2, 1) ",'blocked':true}");
    ck_assert_str_eq(given("GET " MAP "/picture.txt", ""), "T33<3333G\nX.......*\nX.ZZZ...*\nX.......*\nX---S****\n");
    ck_assert_str_eq(given("GET " MAP "/picture.txt?rect=3,0,5,1&scale=1", ""), ".*.\n**.\n");
    ck_assert_str_eq(given("GET " MAP "/picture.txt?rect=3,-1,5,1&scale=1", ""), ".*.\n**.\n...\n");
    ck_assert(strncmp(given("GET " MAP "/picture.png", ""), "\x89PNG", 4) == 0);
    assert_holds(send_text("GET " MAP "/picture.txt?rect=0,0,9999,9999&scale=64", "")->body.data, "too_large");
}

START_TEST(a_picture_shows_one_level) {
    given("PUT " MAP,
          GRAPH(NODE(a, 0, 0) "," NODE(b, 2, 0) "," NODE_WITH(c, 2, 0, "'level':1") "," NODE_WITH(d, 4, 0, "'level':1"),
                LANE(a, b) "," LANE(b, c) "," LANE(c, d)));
    ck_assert_str_eq(given("GET " MAP "/picture.txt", ""), "O---L....\n");
    ck_assert_str_eq(given("GET " MAP "/picture.txt?floor=1", ""), "....L---O\n");
    assert_holds(send_text("GET " MAP "/picture.txt?floor=2", "")->body.data, "off_map");
}

void add_graph_map_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, open_desk, close_desk);
    tcase_add_loop_test(tests, a_wrong_graph_is_refused_with_its_cause, 0, COUNT_OF(BAD));
    tcase_add_test(tests, the_limits_of_names_and_memory_hold);
    tcase_add_test(tests, nodes_and_edges_have_their_text_for_routes);
    tcase_add_loop_test(tests, a_trajectory_gives_the_length_or_is_dropped, 0, COUNT_OF(CURVES));
    tcase_add_loop_test(tests, stray_parts_earn_a_warning, 0, COUNT_OF(PARTS));
    tcase_add_loop_test(tests, only_nodes_with_a_choice_are_junctions, 0, COUNT_OF(CHAINS));
    tcase_add_test(tests, line_ends_and_a_mark_give_the_same_graph);
    tcase_add_test(tests, an_area_goes_when_its_source_clears_all_of_it);
    tcase_add_test(tests, a_replacement_keeps_shapes_by_their_level_and_drops_walls);
    tcase_add_test(tests, parallel_edges_that_no_name_tells_apart_are_exported_as_layers);
    tcase_add_loop_test(tests, any_run_of_changes_comes_back_from_its_export, 0, seed_count(10));
    tcase_add_test(tests, a_picture_shows_lanes_and_what_is_on_them);
    tcase_add_test(tests, a_picture_shows_one_level);
}
