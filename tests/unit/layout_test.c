/* The translators of other programs' layout files. JSON is written here with ' for ". */
#include "api/formats/form.h"
#include "api/formats/layouts/rmf_graph.h"
#include "api/formats/layouts/translate.h"
#include "api/formats/text_file.h"
#include "planner/array.h"
#include "tests/unit/round_trip.h"
#include "tests/unit/suites.h"

#include <glob.h>
#include <stdio.h>

#define PI "3.141592653589793"
#define AT_0 "'x':0.0,'y':0.0"

#define LIF(nodes, edges) "{'layouts':[{'nodes':[" nodes "],'edges':[" edges "]}]}"
#define LIF_NODE(entries) "{'nodeId':'b','nodePosition':{'x':0,'y':0},'vehicleTypeNodeProperties':[" entries "]}"
#define LIF_EDGE(entries) "{'edgeId':'e','startNodeId':'a','endNodeId':'b','vehicleTypeEdgeProperties':[" entries "]}"
#define LIF_RULES(rules) LIF("", LIF_EDGE("{'vehicleTypeId':'t'," rules "}"))
#define LOADS(unloaded, loaded, sets)                                                                                  \
    "'loadRestriction':{'unloaded':" #unloaded ",'loaded':" #loaded ",'loadSetNames':[" sets "]}"
#define EDGE(rules) "{'id':'e','from':'a','to':'b'," rules "}"
#define ONLY_EDGES(edges) "{'nodes':[],'edges':[" edges "]}"
#define CLOSED ONLY_EDGES(EDGE("'types':[]"))

#define NAV2_EDGE(rules)                                                                                               \
    "{'features':[{'geometry':{'type':'MultiLineString'},'properties':{'id':'e','startid':'a','endid':'b'," rules "}}" \
    "]}"
#define NAV2_NODE(properties) "{'geometry':{'type':'Point','coordinates':[0,0]},'properties':{" properties "}}"

#define RMF(lanes) "levels:\n  L:\n    vertices: [[0, 0, {name: a}], [0, 0, {name: b}]]\n    lanes: [" lanes "]\n"
#define RMF_GRAPH(edges)                                                                                               \
    "{'nodes':[{'id':'a'," AT_0 ",'level':'L'},{'id':'b'," AT_0 ",'level':'L'}],'edges':[" edges "]}"
#define RIDE(from, to) "{'from':'" from "','to':'" to "','lift':'up','length':0,'fixed_cost':10}"

#define MODEL(elements) "<model>\n" elements "</model>"
#define POINT(name) "<point name='" name "' positionX='0' positionY='0' vehicleOrientationAngle='NaN'/>"
#define PATH(attributes, children)                                                                                     \
    "<path name='e' sourcePoint='a' destinationPoint='b' maxVelocity='1000' " attributes ">" children "</path>"
#define FORWARD "'max_speed':1.0,'orientation':0.0"

static const struct {
    const char *file, *graph, *warning;
} GOOD[] = {
    {LIF("",
         LIF_EDGE("{'vehicleTypeId':'t','maxSpeed':1},{'vehicleTypeId':'u'},{'vehicleTypeId':'v','maxSpeed':'1.0'}")),
     ONLY_EDGES(EDGE("'types':['t','v'],'max_speed':1.0") "," EDGE("'types':['u'],'variant':true")), NULL},
    {LIF_RULES(
         "'vehicleOrientation':1,'orientationType':'GLOBAL','rotationAllowed':false,'maxHeight':2,'minHeight':null,"
         "'rotationAtStartNodeAllowed':'NONE','rotationAtEndNodeAllowed':'ccw','maxRotationSpeed':0.5,'colour':1"),
     ONLY_EDGES(
         EDGE("'types':['t'],'orientation':1.0,'orientation_type':'global','rotation_allowed':false,'max_height':2.0,"
              "'rotation_at_start':'none','rotation_at_end':'ccw','max_rotation_speed':0.5")),
     NULL},
    {LIF_RULES(LOADS(false, true, "'p'")), ONLY_EDGES(EDGE("'types':['t'],'loaded':true,'load_sets':['p']")), NULL},
    {LIF_RULES(LOADS(true, false, "'p'")), ONLY_EDGES(EDGE("'types':['t'],'loaded':false")), NULL},
    {LIF_RULES(LOADS(true, true, "'p'")), ONLY_EDGES(EDGE("'types':['t'],'load_sets':['p']")), NULL},
    {LIF_RULES(LOADS(false, false, "")), CLOSED, NULL},
    {LIF_RULES("'rotationAtEndNodeAllowed':'LEFT'"), CLOSED, "rotationAtEndNodeAllowed LEFT"},
    {LIF_RULES("'actions':[{'actionType':'beep','requirementType':'MUST'}]"), CLOSED, "requirementType MUST"},
    {LIF_RULES("'maxSpeed':0"), CLOSED, "speed limit of 0"},
    {LIF_RULES("'trajectory':{'knotVector':[0,'1'],'controlPoints':[{'x':'1','y':2,'z':3,'weight':null}]}"),
     ONLY_EDGES(EDGE("'types':['t'],'trajectory':{'degree':1,'knotVector':[0,1.0],'controlPoints':[{'x':1.0,'y':2}]}")),
     NULL},
    {LIF(LIF_NODE("{'vehicleTypeId':'t','theta':1,'actions':[{'actionType':'pick','requirementType':'REQUIRED',"
                  "'blockingType':'SOFT','actionParameters':[{'key':'k','value':[1]}]}]},{'vehicleTypeId':'u'}"),
         LIF_EDGE("")),
     "{'nodes':[{'id':'b'," AT_0 ",'types':['t','u'],'yaw':[{'types':['t'],'yaw':1.0}],'actions':[{'action':'pick',"
     "'types':['t'],'required':true,'blocking':'SOFT','parameters':{'k':[1]}}]}],'edges':[" EDGE("'types':[]") "]}",
     NULL},
    {LIF(LIF_NODE(""), LIF_EDGE("{'vehicleTypeId':'t'}")),
     "{'nodes':[{'id':'b'," AT_0 ",'types':[]}],'edges':[" EDGE("'types':['t']") "]}", NULL},
    {LIF(LIF_NODE(""), LIF_EDGE("") "," LIF_EDGE("{'vehicleTypeId':'','maxSpeed':1}")),
     "{'nodes':[{'id':'b'," AT_0 "}],'edges':[{'id':'e','from':'a','to':'b'}," EDGE("'max_speed':1.0") "]}",
     "open to every type"},
    {LIF(LIF_NODE("{'vehicleTypeId':'t'," LOADS(false, true, "'p','q'") "}"),
         LIF_EDGE("{'vehicleTypeId':'t'," LOADS(true, true, "'q','r'") "}")),
     "{'nodes':[{'id':'b'," AT_0
     ",'types':['t']}],'edges':[" EDGE("'types':['t'],'loaded':true,'load_sets':['q']") "]}",
     NULL},
    {LIF(LIF_NODE("{'vehicleTypeId':'t'," LOADS(false, true, "'p'") "}"),
         LIF_EDGE("{'vehicleTypeId':'t'," LOADS(true, true, "'r'") "}")),
     "{'nodes':[{'id':'b'," AT_0 ",'types':['t']}],'edges':[" EDGE("'types':[]") "]}", NULL},
    {"{'layouts':[{'layoutLevelId':'L','nodes':[{'nodeId':7,'nodePosition':{'x':0,'y':0}},{'nodeId':'b','mapId':'m',"
     "'nodePosition':{'x':0,'y':0}}],'stations':[{'stationId':'s','interactionNodeIds':[7,'b']},{'stationId':'z'}]}]}",
     "{'nodes':[{'id':'7'," AT_0 ",'level':'L'},{'id':'b'," AT_0
     ",'level':'m'}],'edges':[],'stations':[{'station':'s','places':['7','b']}]}",
     "has no interactionNodeIds"},
    {"{'origins':[{'layouts':[{'edges':[{'edgeId':'e','startNodeId':'a','endNodeId':'b','mobileRobotTypeEdgeProperties'"
     ":["
     "{'mobileRobotTypes':[{'manufacturer':'m','seriesName':'s'},{'manufacturer':'n','seriesName':'s'}],'maximumSpeed':"
     "2,"
     "'mobileRobotOrientations':[0,3],'reachOrientationBeforeEntering':false,'maximumMobileRobotHeight':3}]}]}]}]}",
     ONLY_EDGES(EDGE(
         "'types':['m.s','n.s'],'max_speed':2.0,'orientation':[0.0,3.0],'rotation_allowed':true,'max_height':3.0")),
     NULL},

    {NAV2_EDGE("'overridable':false,'cost':4,'metadata':{'speed_limit':50,'abs_speed_limit':0.5}"),
     ONLY_EDGES(EDGE("'fixed_cost':4.0,'speed_percent':50.0,'max_speed':0.5")), NULL},
    {NAV2_EDGE("'cost':4,'metadata':{'speed_limit':0.5,'abs_speed_limit':0}"), ONLY_EDGES(EDGE("'speed_percent':0.5")),
     "write 50"},
    {"{'features':[" NAV2_NODE("'id':3.0,'operations':{'o':{'type':'stop','metadata':{'s':5}}}") ",{},{},{},{},{}]}",
     "{'nodes':[{'id':'3'," AT_0 ",'actions':[{'action':'stop','required':true,'parameters':{'s':5}}]}],'edges':[]}",
     "There are 2 more features"},

    {RMF("[0, 1, &o {door_name: d, mutex: m, speed_limit: 0.5, orientation_constraint: backward}], [1, 0, *o]"),
     RMF_GRAPH("{'from':'a','to':'b','door':'d','mutex':['m'],'max_speed':0.5,'orientation':" PI "},"
               "{'from':'b','to':'a','door':'d','mutex':['m'],'max_speed':0.5,'orientation':" PI "}"),
     NULL},
    {RMF("[0, 1, {speed_limit: 0, mutex: '', dock_name: k}]"),
     RMF_GRAPH("{'from':'a','to':'b','actions':[{'action':'dock','required':true,'parameters':{'dock_name':'k'}}]}"),
     NULL},
    {RMF("[0, 1, {orientation_constraint: sideways}]"), RMF_GRAPH("{'from':'a','to':'b','types':[]}"),
     "neither forward nor backward"},
    {"{'levels':{'L':{'vertices':[[0,0,{'name':'a'}],[0,0,{'name':'b','dock_name':'k'}]],'lanes':[[0,1,{}],[1,0]]}}}",
     RMF_GRAPH("{'from':'a','to':'b','actions':[{'action':'dock','required':true,'parameters':{'dock_name':'k'}}]},{'"
               "from':'b','to':'a'}"),
     NULL},
    {"levels: {A: {vertices: [[0, 0, {name: x, lift: up}]]}, B: {vertices: [[0, 0, {mutex: m}], [0, 0, {name: x, lift: "
     "up}]]}}",
     "{'nodes':[{'id':'A:0'," AT_0 ",'level':'A','lift':'up'},{'id':'B:0'," AT_0 ",'level':'B','mutex':['m']},"
     "{'id':'B:1'," AT_0 ",'level':'B','lift':'up'}],'edges':[" RIDE("A:0", "B:1") "," RIDE("B:1", "A:0") "]}",
     "Several vertices"},

    {MODEL("<point name='\xc3\xa9' xPosition='1500' yPosition='-500' vehicleOrientationAngle='180'><property "
           "name='vda5050:mapId' value='m'/></point>"),
     "{'nodes':[{'id':'\xc3\xa9','x':1.5,'y':-0.5,'yaw':" PI ",'level':'m'}],'edges':[]}", NULL},
    {MODEL(PATH("maxReverseVelocity='500' length='2500' locked='true'", "")),
     ONLY_EDGES(
         EDGE(FORWARD ",'length':2.5,'wall':true") ",{'id':'e','from':'b','to':'a','max_speed':0.5,'orientation':" PI
                                                   ",'length':2.5,'wall':true}"),
     NULL},
    {MODEL(PATH("maxReverseVelocity='0'",
                "<peripheralOperation name='open' locationName='door' completionRequired='true'/>")),
     ONLY_EDGES(EDGE(FORWARD ",'peripherals':[{'location':'door','operation':'open','must_complete':true}]")), NULL},
    {MODEL(PATH("", "<property name='vda5050:orientationForward' value='180'/><property "
                    "name='vda5050:rotationAllowedForward' value='true'/>")),
     ONLY_EDGES(EDGE("'max_speed':1.0,'orientation':" PI ",'rotation_allowed':true")), NULL},
    {MODEL(PATH("", "<property name='tcs:routingCostForwardHeavy' value='Infinity'/>")),
     ONLY_EDGES(EDGE(FORWARD ",'types':[]")), "routing group"},
    {MODEL("<block name='k' type='SAME_DIRECTION_ONLY'><member name='e'/></block>" PATH("", "")),
     ONLY_EDGES(EDGE(FORWARD ",'mutex':['k']")), "SAME_DIRECTION_ONLY"},
    {MODEL("<block name='k' type='ODD'><member name='e'/></block>" PATH("", "")),
     ONLY_EDGES(EDGE(FORWARD ",'types':[]")), "unknown type ODD"},
    {MODEL(POINT("a") POINT("b") "<location name='l' type='t'><link point='a'/><link point='b'><allowedOperation "
                                 "name='drop'/></link></location>"
                                 "<locationType name='t'><allowedOperation name='pick'/></locationType>"),
     "{'nodes':[{'id':'a'," AT_0 ",'actions':[{'action':'pick','station':'l'}]},{'id':'b'," AT_0
     ",'actions':[{'action':'drop','station':'l'}]}],'edges':[],'stations':[{'station':'l','places':['a','b']}]}",
     NULL},
    {MODEL(POINT("a") "<location name='l' locked='true'><link point='a'/></location>"
                      "<block name='k' type='SINGLE_VEHICLE_ONLY'><member name='l'/><member name='a'/></block>"),
     "{'nodes':[{'id':'a'," AT_0 ",'mutex':['k']}],'edges':[]}", "is locked"},
};

#define EIGHT(text) text text text text text text text text

static const struct {
    const char *file;
    ProblemCode code;
    const char *words;
} BAD[] = {
    {LIF_RULES("'maxSpeed':'1,5'"), PROBLEM_BAD_VALUE, "/layouts/0/edges/0/vehicleTypeEdgeProperties/0/maxSpeed"},
    {LIF_RULES("'maxSpeed':1,'maximumSpeed':2"), PROBLEM_BAD_VALUE, "contradicts maxSpeed"},
    {LIF_RULES("'loadRestriction':{'loaded':true}"), PROBLEM_MISSING_KEY, "loadRestriction/unloaded"},
    {LIF("", LIF_EDGE("{'vehicleType':'t'}")), PROBLEM_MISSING_KEY, "vehicleTypeId"},
    {LIF("{'nodeId':'a'}", ""), PROBLEM_MISSING_KEY, "/layouts/0/nodes/0/nodePosition"},
    {"{'metaInformation':{}}", PROBLEM_MISSING_KEY, "/layouts"},
    {NAV2_EDGE("'metadata':{'speed_limit':-1}"), PROBLEM_BAD_VALUE, "/features/0/properties/metadata/speed_limit"},
    {"{'features':[" NAV2_NODE("'id':1") "," NAV2_NODE("'id':2,'frame':'odom'") "]}", PROBLEM_BAD_VALUE, "one frame"},
    {RMF("[0, 2, {}]"), PROBLEM_BAD_VALUE, "/levels/L/lanes/0/1 names vertex 2"},
    {RMF("[0, 1, {speed_limit: 1, speed_limit: 2}]"), PROBLEM_BAD_VALUE, "Line 4: the key \"speed_limit\" repeats"},
    {RMF("[0, 1, {<<: {speed_limit: 1}}]"), PROBLEM_BAD_VALUE, "Write each key out"},
    {RMF("[0, 1, {speed_limit:\xc2\xa0"
         "1}]"),
     PROBLEM_BAD_MAP, "no-break space"},
    {RMF("[0, 1"), PROBLEM_BAD_MAP, "not YAML"},
    {RMF(EIGHT("[[") EIGHT("]]")), PROBLEM_BAD_MAP, "nests"},
    {RMF("&a [" EIGHT("0, ") "], &b [" EIGHT("*a, ") "], *b"), PROBLEM_BAD_MAP, "alias *b"},
    {RMF("&a [*a]"), PROBLEM_BAD_MAP, "alias *a"},
    {"levels: {L: {vertices: [[80, 1024, 0, '']]}}", PROBLEM_BAD_MAP, "Upload a nav graph"},
    {MODEL("<point name='a' positionX='1'/>"), PROBLEM_MISSING_KEY, "Line 2: /point/positionY"},
    {MODEL(PATH("locked='maybe'", "")), PROBLEM_BAD_VALUE, "/path/locked"},
    {MODEL("<block name='k'><member name='x'/></block>"), PROBLEM_BAD_VALUE,
     "Line 2: /block/member/0/name names \"x\""},
    {MODEL("<point>"), PROBLEM_BAD_MAP, "Line 2: this is not XML"},
    {MODEL(EIGHT("<a><a>")), PROBLEM_BAD_MAP, "nests"},
    {"<!DOCTYPE model [<!ENTITY e 'x'>]><model name='&e;'/>", PROBLEM_BAD_MAP, "DOCTYPE"},
    {"<svg/>", PROBLEM_BAD_MAP, "must be <model>"},
};

static Budget budget;
static Problem problem;
static Buffer warnings;
static const Reader READER = {.budget = &budget, .problem = &problem, .warnings = &warnings};

static long allocations_left = -1;

static void *scarce_malloc(size_t size) {
    return allocations_left >= 0 && allocations_left-- == 0 ? NULL : malloc(size);
}

/* Fails jansson's allocation of this number, unless it is negative. `warnings` is terminated afterwards. */
static json_t *translate_failing(Text text, long failing) {
    const Text plain = text_without_bom(text);
    json_t *root = json_loadb(plain.data, plain.size, 0, NULL);
    budget.limit_bytes = budget.limit_bytes ? budget.limit_bytes : (size_t)1 << 30;
    problem = (Problem){0};
    buffer_free(&warnings);
    REQUIRE(layout_file_recognises(root, text), "not recognised: %.60s", text.data);
    allocations_left = failing;
    json_t *graph = layout_file_translate(root, text, &READER);
    json_decref(root);
    buffer_add(&warnings, "", 1);
    REQUIRE(!budget_reserved(&budget), "the budget was not given back");
    return graph;
}

static json_t *translate(Text text) {
    return translate_failing(text, -1);
}

static Buffer spelt(const char *start, const char *text, const char *line_end) {
    Buffer file = {0};
    buffer_add_text(&file, start);
    for (; *text; text++) {
        const char letter[] = {(char)(*text == '\'' ? '"' : *text), '\0'};
        buffer_add_text(&file, *text == '\n' ? line_end : letter);
    }
    return file;
}

/* Takes over `graph`. */
static void assert_graph(json_t *graph, const char *expected) {
    Buffer text = spelt("", expected, "\n");
    json_t *wanted = json_loadb(text.data, text.size, 0, NULL);
    REQUIRE(json_equal(graph, wanted), "%s", graph ? json_dumps(graph, 0) : problem.detail);
    json_decref(wanted);
    json_decref(graph);
    buffer_free(&text);
}

START_TEST(a_layout_gives_its_graph_with_either_line_end_and_a_mark) {
    Buffer files[] = {spelt("", GOOD[_i].file, "\n"), spelt("\xef\xbb\xbf", GOOD[_i].file, "\r\n")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_graph(translate(text_in(&files[i])), GOOD[_i].graph);
        ck_assert_msg(GOOD[_i].warning ? strstr(warnings.data, GOOD[_i].warning) != NULL : !*warnings.data,
                      "warnings: %s", warnings.data);
        buffer_free(&files[i]);
    }
}

START_TEST(a_failed_allocation_never_gives_part_of_a_layout) {
    Buffer file = spelt("", GOOD[_i].file, "\n");
    json_set_alloc_funcs(scarce_malloc, free);
    long failing = 0;
    for (bool failed = true; failed; failing++) {
        json_t *graph = translate_failing(text_in(&file), failing);
        failed = allocations_left < 0;
        allocations_left = -1;
        if (graph) {
            assert_graph(graph, GOOD[_i].graph);
        }
        REQUIRE(graph || (failed && problem.code == PROBLEM_NO_MEMORY), "allocation %ld: %s", failing, problem.detail);
    }
    json_set_alloc_funcs(malloc, free);
    ck_assert_int_gt(failing, 5);
    buffer_free(&file);
}

START_TEST(a_wrong_layout_is_refused_with_its_place) {
    Buffer file = spelt("", BAD[_i].file, "\n");
    ck_assert_ptr_null(translate(text_in(&file)));
    ck_assert_msg(problem.code == BAD[_i].code && strstr(problem.detail, BAD[_i].words), "%s", problem.detail);
    buffer_free(&file);
}

START_TEST(a_layout_over_the_budget_is_refused) {
    Buffer file = {0};
    buffer_add_text(&file, "levels: {L: {vertices: [");
    for (int i = 0; i < 1000; i++) {
        buffer_add_text(&file, "[0, 0], ");
    }
    buffer_add_text(&file, "]}}");
    budget.limit_bytes = 100000;
    ck_assert_ptr_null(translate(text_in(&file)));
    ck_assert_int_eq(problem.code, PROBLEM_NO_MEMORY);
    budget.limit_bytes = 0;
    buffer_free(&file);
}

START_TEST(a_plant_model_may_be_in_latin_1_or_utf_16) {
    const char *graph = "{'nodes':[{'id':'\xc3\xa9'," AT_0 "}],'edges':[]}";
    assert_graph(translate(LITERAL("<?xml version='1.0' encoding='ISO-8859-1'?>" MODEL(POINT("\xe9")))), graph);
    Buffer wide = spelt("\xff\xfe", "", "");
    for (const char *letter = MODEL(POINT("\xe9")); *letter; letter++) {
        buffer_add(&wide, (const char[]){*letter, '\0'}, 2);
    }
    assert_graph(translate(text_in(&wide)), graph);
    buffer_free(&wide);
}

START_TEST(a_nav_graph_in_json_is_read_as_yaml_too) {
    budget.limit_bytes = (size_t)1 << 30;
    assert_graph(
        rmf_graph_translate(
            LITERAL(
                "{\"levels\":{\"L\":{\"vertices\":[[0,0,{\"name\":\"a\"}],[0,0,{\"name\":\"b\"}]],\"lanes\":null}}}"),
            &READER),
        RMF_GRAPH(""));
}

static glob_t find_real_layouts(void) {
    glob_t found = {0};
    const char *folder = getenv("FLEETPATH_TEST_MAPS");
    if (folder) {
        char pattern[1024];
        snprintf(pattern, sizeof pattern, "%s/{lif,geojson,rmf,opentcs}/*.{json,geojson,yaml,xml}", folder);
        glob(pattern, GLOB_BRACE, NULL, &found);
    }
    return found;
}

static void check_real_layout(const char *path) {
    char *content = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "rb");
    REQUIRE(file, "%s cannot be opened", path);
    const ssize_t size = getdelim(&content, &capacity, '\0', file);
    fclose(file);
    REQUIRE(size > 0, "%s is empty", path);
    Desk desk;
    desk_open(&desk);
    const Reply *reply = desk_send(&desk, "PUT /v1/maps/m", (Text){content, (size_t)size});
    if (strstr(path, ".building.")) {
        ck_assert_msg(reply->status == 400 && strstr(reply->body.data, "Upload a nav graph"), "%s: %s", path,
                      reply->body.data);
    } else {
        ck_assert_msg(reply->status == 201 && !strstr(reply->body.data, "closed") &&
                          !strstr(reply->body.data, "\"edges\":0"),
                      "%s: %s", path, reply->body.data);
        desk_assert_export_loads(&desk);
    }
    desk_close(&desk);
    free(content);
}

START_TEST(real_layouts_load) {
    glob_t found = find_real_layouts();
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (!strstr(found.gl_pathv[i], ".schema.")) {
            check_real_layout(found.gl_pathv[i]);
        }
    }
    globfree(&found);
}

void add_layout_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_layout_gives_its_graph_with_either_line_end_and_a_mark, 0, COUNT_OF(GOOD));
    tcase_add_loop_test(tests, a_failed_allocation_never_gives_part_of_a_layout, 0, COUNT_OF(GOOD));
    tcase_add_loop_test(tests, a_wrong_layout_is_refused_with_its_place, 0, COUNT_OF(BAD));
    tcase_add_test(tests, a_layout_over_the_budget_is_refused);
    tcase_add_test(tests, a_plant_model_may_be_in_latin_1_or_utf_16);
    tcase_add_test(tests, a_nav_graph_in_json_is_read_as_yaml_too);
    glob_t found = find_real_layouts();
    if (found.gl_pathc) {
        tcase_add_test(tests, real_layouts_load);
    } else {
        puts("skipped: real layout files, since FLEETPATH_TEST_MAPS has none");
        fflush(stdout);
    }
    globfree(&found);
}
