/* The referee must catch each kind of breach, and pass its nearest lawful twin. The daemon here is a script. */
#include "tests/unit/simulation/referee.h"
#include "tests/unit/suites.h"

/* JSON is written with ' for ". A line is a method, a path, a body or nothing, " = " and the reply. */
#define ROUTE(name, status, released, more)                                                                            \
    "{'session':'" name "','status':'" status "','released':[" released "]" more "}"
#define OK(name, released) ROUTE(name, "ok", released, "")
#define STOP(name, released) ROUTE(name, "stop", released, "")
#define WAITS(name, place, other) ROUTE(name, "ok", place, ",'waiting_for':['" other "']")
#define STUCK(name, place, other) ROUTE(name, "stuck", place, ",'reason':'no_room','waiting_for':['" other "']")
#define ROUTES(routes) " = {'routes':[" routes "]}\n"
#define READ(routes) "GET /sessions?path=none " ROUTES(routes)
#define OPEN_SIZED(name, place, radius)                                                                                \
    "PUT /sessions/" name " {'start':" place ",'vehicle':{'radius':" #radius "}} = " OK(name, place) "\n"
#define OPEN(name, place) OPEN_SIZED(name, place, 0)
#define REPORT(name, seq, place, more, routes)                                                                         \
    "POST /positions {'reports':[{'session':'" name "','seq':" #seq ",'position':" place more "}]}" ROUTES(routes)
#define STOPPED ",'stopped':true"
#define BLOCK(where, routes) "POST /deltas {'changes':[{" where ",'blocked':true}]}" ROUTES(routes)
#define GATE(id, sessions, routes) "PUT /zones/" id " {'open_for':[" sessions "]}" ROUTES(routes)
#define POSE(x, y) "{'x':" #x ",'y':" #y "}"

#define HALL                                                                                                           \
    "{'rows':['......','.#....','......'],'zones':[{'zone':'door','gate':true,'rect':[4,2,4,2]},"                      \
    "{'zone':'aisle','one_way':[0,1],'rect':[5,0,5,1]}]}"
#define A_DRIVES OPEN("a", "[0,0]") OPEN("b", "[3,0]") READ(OK("a", "[0,0],[1,0],[2,0]"))
#define A_STOPS A_DRIVES BLOCK("'cell':[1,0]", STOP("a", "[0,0]"))
#define AT_DOOR OPEN("a", "[3,2]")
#define THROUGH_DOOR AT_DOOR GATE("door", "'a'", OK("a", "[3,2],[4,2],[5,2]"))

/* Cells of 1 m, driven in metres. */
#define YARD                                                                                                           \
    "{'rows':['......','......','......','...#..'],'resolution':1,'origin':[-0.5,-0.5,0],'traffic':{'pitch':1}}"
#define SIDE_BY_SIDE(radius) OPEN_SIZED("a", POSE(1, 1), 0.25) OPEN_SIZED("b", POSE(3, 2), radius)

/* Two lanes that cross, and two apart that share a group. */
#define PLANT                                                                                                          \
    "{'nodes':[{'id':'w','x':0,'y':4},{'id':'e','x':8,'y':4},{'id':'s','x':4,'y':0},{'id':'n','x':4,'y':8},"           \
    "{'id':'x','x':20,'y':4},{'id':'y','x':4,'y':20}],'edges':[{'from':'w','to':'e'},{'from':'s','to':'n'},"           \
    "{'from':'e','to':'x','mutex':['m']},{'from':'n','to':'y','mutex':['m']},{'from':'x','to':'y','door':'d'}]}"
#define A_CROSSES OPEN("a", "'w'") OPEN("b", "'s'") READ(OK("a", "'w','e'"))
#define ON_LANE(x) "{'x':" #x ",'y':4,'last_node':'w'}"

typedef struct {
    const char *map, *past;
    const char *lawful, *unlawful; /* either may follow the past */
    const char *breach;
} Trial;

// clang-format off
static const Trial TRIALS[] = {
    {HALL, A_DRIVES, READ(OK("b", "[3,0],[3,1]")), READ(OK("b", "[3,0],[2,0]")), "b is released into what a holds"},
    {HALL, A_DRIVES, READ(OK("a", "[0,0],[1,0],[2,0],[2,1]")), READ(OK("a", "[0,0],[1,0],[2,0],[3,0]")), "what b holds"},
    {HALL, A_DRIVES, REPORT("a", 1, "[1,0]", "", OK("a", "[1,0],[2,0]")), READ(OK("a", "[1,0],[2,0]")), "does not begin"},
    {HALL, A_DRIVES REPORT("a", 2, "[1,0]", "", OK("a", "[1,0],[2,0]")), REPORT("a", 3, "[2,0]", "", OK("a", "[2,0]")),
     REPORT("a", 1, "[2,0]", "", OK("a", "[2,0]")), "does not begin"},
    {HALL, A_DRIVES, REPORT("a", 1, "[0,0]", STOPPED, OK("a", "[0,0]")), READ(OK("a", "[0,0],[1,0]")), "shrunk"},
    {HALL, A_DRIVES, REPORT("a", 1, "[0,0]", STOPPED, OK("a", "[0,0],[0,1],[0,2]")), READ(OK("a", "[0,0],[0,1],[0,2]")),
     "not at its far end"},
    {HALL, A_DRIVES, READ(OK("a", "[0,0],[1,0],[2,0]")), READ(OK("a", "[0,0],[1,0],[2,0],[1,0]")), "twice"},
    {HALL, A_DRIVES, REPORT("a", 1, "[0,2]", STOPPED, OK("a", "[0,2]")), REPORT("a", 1, "[0,2]", "", ""), "has left"},
    {HALL, OPEN("a", "[1,0]"), READ(OK("a", "[1,0],[2,0]")), READ(OK("a", "[1,0],[1,1]")), "wall"},
    {HALL, OPEN("a", "[1,0]"), READ(OK("a", "[1,0],[2,0],[2,1]")), READ(OK("a", "[1,0],[2,1]")), "no step"},
    {HALL, OPEN("a", "[5,1]"), READ(OK("a", "[5,1],[5,2]")), READ(OK("a", "[5,1],[5,0]")), "one-way"},
    {HALL, OPEN("a", "[1,0]") BLOCK("'cell':[2,0]", ""), READ(OK("a", "[1,0],[0,0]")), READ(OK("a", "[1,0],[2,0]")), "blocked"},
    {HALL, A_DRIVES, BLOCK("'cell':[2,0]", STOP("a", "[0,0],[1,0]")), BLOCK("'cell':[2,0]", ""), "leaves out"},
    {HALL, A_DRIVES, BLOCK("'cell':[2,1]", OK("a", "[0,0],[1,0],[2,0]")), BLOCK("'cell':[2,0]", OK("a", "[0,0],[1,0],[2,0]")),
     "should have the status stop"},
    {HALL, A_DRIVES, BLOCK("'cell':[2,0]", STOP("a", "[0,0],[1,0]")), BLOCK("'cell':[2,0]", STOP("a", "[0,0],[1,0],[2,0]")),
     "not cut short"},
    {HALL, A_DRIVES, BLOCK("'cell':[2,1]", ""), BLOCK("'cell':[2,1]", STOP("a", "[0,0]")), "no reason"},
    {HALL, A_STOPS, REPORT("a", 1, "[0,0]", STOPPED, OK("a", "[0,0]") "," OK("b", "[3,0],[2,0]")), READ(OK("b", "[3,0],[2,0]")),
     "what a holds"},
    {HALL, A_DRIVES, REPORT("b", 1, "[2,0]", STOPPED, STOP("a", "[0,0],[1,0]")), REPORT("b", 1, "[2,0]", STOPPED, ""), "leaves out"},
    {HALL, OPEN("a", "[0,0]") READ(ROUTE("a", "ok", "[0,0]", ",'hold':true")), READ(OK("a", "[0,0],[1,0]")),
     READ(ROUTE("a", "ok", "[0,0],[1,0]", ",'hold':true")), "while it is held"},
    {HALL, OPEN("a", "[0,0]") READ(ROUTE("a", "parked", "[0,0]", "")), READ(OK("a", "[0,0],[1,0]")),
     READ(ROUTE("a", "parked", "[0,0],[1,0]", "")), "while it is parked"},
    {HALL, OPEN("a", "[0,0]") READ(ROUTE("a", "ok", "[0,0]", ",'revision':50")), READ(ROUTE("a", "ok", "[0,0],[1,0]", ",'revision':51")),
     READ(ROUTE("a", "ok", "[0,0],[1,0]", ",'revision':50")), "same revision"},
    {HALL, OPEN("a", "[0,0]") READ(ROUTE("a", "ok", "[0,0]", ",'revision':50")), READ(ROUTE("a", "ok", "[0,0]", ",'revision':50")),
     READ(ROUTE("a", "ok", "[0,0]", ",'revision':49")), "has fallen"},
    {HALL, AT_DOOR, GATE("door", "'*'", OK("a", "[3,2],[4,2],[5,2]")), GATE("door", "'b'", OK("a", "[3,2],[4,2],[5,2]")), "shut gate door"},
    {HALL, AT_DOOR, GATE("door", "'a'", OK("a", "[3,2],[4,2],[4,1]")), GATE("door", "'a'", OK("a", "[3,2],[4,2]")), "ends in a gate"},
    {HALL, THROUGH_DOOR, GATE("door", "", STOP("a", "[3,2]")), GATE("door", "", ""), "leaves out"},
    {HALL, OPEN("a", "[0,0]") OPEN("b", "[1,0]"), READ(STUCK("a", "[0,0]", "b") "," STUCK("b", "[1,0]", "a")),
     READ(STUCK("a", "[0,0]", "b") "," WAITS("b", "[1,0]", "a")), "b waits in a circle"},
    {HALL, OPEN("a", "[0,0]") OPEN("b", "[1,0]") OPEN("c", "[2,0]"),
     READ(WAITS("a", "[0,0]", "b") "," WAITS("b", "[1,0]", "c") "," OK("c", "[2,0]")),
     READ(WAITS("a", "[0,0]", "b") "," WAITS("b", "[1,0]", "c") "," WAITS("c", "[2,0]", "a")), "a waits in a circle"},
    {HALL, OPEN("a", "[0,0]"), READ(OK("a", "[0,0]")), READ(ROUTE("a", "stuck", "[0,0]", "")), "does not say why"},
    {HALL, OPEN("a", "[0,0]"), READ(OK("a", "[0,0]")), READ(WAITS("a", "[0,0]", "z")), "nobody that is there"},
    {HALL, A_DRIVES, READ(OK("a", "[0,0],[1,0],[2,0]") "," WAITS("b", "[3,0]", "a")),
     READ(WAITS("a", "[0,0],[1,0],[2,0]", "b") "," OK("b", "[3,0]")), "although it has steps"},
    {YARD, "", SIDE_BY_SIDE(0.25) READ(OK("a", POSE(1, 1) "," POSE(2, 1) "," POSE(3, 1))),
     SIDE_BY_SIDE(0.26) READ(OK("a", POSE(1, 1) "," POSE(2, 1) "," POSE(3, 1))), "what b holds"},
    {YARD, OPEN_SIZED("a", POSE(1, 1), 0.4) OPEN_SIZED("b", POSE(2, 1), 0.4), READ(OK("b", POSE(2, 1) "," POSE(3, 1))),
     READ(OK("b", POSE(2, 1) "," POSE(1.5, 1))), "what a holds"},
    {YARD, "", OPEN_SIZED("a", POSE(2, 2), 0.5) READ(OK("a", POSE(2, 2) "," POSE(3, 2))),
     OPEN_SIZED("a", POSE(2, 2), 0.6) READ(OK("a", POSE(2, 2) "," POSE(3, 2))), "wall"},
    {YARD, OPEN("a", POSE(1, 1)) READ(OK("a", POSE(1, 1) "," POSE(2, 1) "," POSE(3, 1))),
     REPORT("a", 1, POSE(1.8, 1.1), "", OK("a", POSE(1.8, 1.1) "," POSE(3, 1))),
     REPORT("a", 1, POSE(1.5, 1.1), "", OK("a", POSE(1.5, 1.1) "," POSE(3, 1))), "not at its far end"},
    {PLANT, A_CROSSES, REPORT("a", 1, ON_LANE(4.6), "", OK("a", ON_LANE(4.6) ",'e'") "," OK("b", "'s','n'")),
     REPORT("a", 1, ON_LANE(4.4), "", OK("a", ON_LANE(4.4) ",'e'") "," OK("b", "'s','n'")), "what a holds"},
    {YARD, OPEN("a", POSE(1, 1)) READ(OK("a", POSE(1, 1) "," POSE(2, 1))) REPORT("a", 1, POSE(1.3, 1), "", OK("a", POSE(1.3, 1) "," POSE(2, 1) "," POSE(1, 1))),
     REPORT("a", 2, POSE(1, 1), "", OK("a", POSE(1, 1))), REPORT("a", 2, POSE(1.6, 1), "", OK("a", POSE(1.6, 1) "," POSE(1, 1))), "not at its far end"},
    {PLANT, A_CROSSES, READ(OK("b", "'s'")), READ(OK("b", "'s','n'")), "what a holds"},
    {PLANT, OPEN("a", "'e'"), READ(OK("a", "'e','x'")), READ(OK("a", "'e','w'")), "no edge"},
    {PLANT, OPEN("a", "'e'") OPEN("b", "'n'") READ(OK("a", "'e','x'")), REPORT("a", 1, "'x'", "", OK("a", "'x'") "," OK("b", "'n','y'")),
     READ(OK("b", "'n','y'")), "a group that a is in"},
    {PLANT, OPEN("a", "'x'"), GATE("door:d", "'a'", OK("a", "'x','y'")), READ(OK("a", "'x','y'")), "shut gate door:d"},
};
// clang-format on

static json_t *parse(Text text) {
    json_t *json = json_loadb(text.data, text.size, 0, NULL);
    REQUIRE(json, "%.*s is not JSON", (int)text.size, text.data);
    return json;
}

/* A route that names no revision gets a new one. */
static void number_routes(json_t *reply, json_int_t revision) {
    for (size_t i = 0; i < member_count(reply, "routes"); i++) {
        json_t *numbered = json_pack("{sI}", "revision", revision);
        json_object_update_missing(json_array_get(json_object_get(reply, "routes"), i), numbered);
        json_decref(numbered);
    }
}

static void play(Referee *referee, Text script, json_int_t *revision) {
    while (script.size) {
        Text line = text_split(&script, '\n');
        char method[8];
        char path[64];
        const Text first = text_split(&line, ' ');
        const Text second = text_split(&line, ' ');
        snprintf(method, sizeof method, "%.*s", (int)first.size, first.data);
        snprintf(path, sizeof path, "%.*s", (int)second.size, second.data);
        const Text body = text_split(&line, '=');
        json_t *reply = parse(line);
        number_routes(reply, ++*revision);
        referee_hear(referee, &(Request){method, path, body}, reply);
        json_decref(reply);
    }
}

/* Answers as a daemon would whose map is this export. */
typedef struct {
    Channel channel;
    json_t *export;
} Stand;

static json_t *answer_with_export(Channel *channel, const Request *request) {
    json_t *export = CONTAINER_OF(channel, Stand, channel)->export;
    return *request->path ? json_incref(export)
                          : json_pack("{ss}", "kind", json_object_get(export, "nodes") ? "graph" : "grid");
}

static Text with_real_quotes(const char *text, char copy[static 2048]) {
    const size_t size = (size_t)snprintf(copy, 2048, "%s", text);
    for (char *quote = strchr(copy, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return (Text){copy, size};
}

/* `breach` is NULL if there must be none. */
static void hold_trial(const Trial *trial, const char *ending, const char *breach) {
    char copy[2048];
    Stand stand = {{.send = answer_with_export}, parse(with_real_quotes(trial->map, copy))};
    Chart chart;
    ck_assert(chart_open(&chart, &stand.channel, (Text){"", 0}, json_object()));
    Referee referee = referee_new(&chart);
    json_int_t revision = 0;
    play(&referee, with_real_quotes(trial->past, copy), &revision);
    ck_assert_str_eq(referee.breach, "");
    play(&referee, with_real_quotes(ending, copy), &revision);
    ck_assert_msg(breach ? strstr(referee.breach, breach) != NULL : !*referee.breach, "%s gives '%s'", ending,
                  referee.breach);
    referee_free(&referee);
    chart_free(&chart);
    json_decref(stand.export);
}

START_TEST(it_tells_a_breach_from_its_lawful_twin) {
    hold_trial(&TRIALS[_i], TRIALS[_i].lawful, NULL);
    hold_trial(&TRIALS[_i], TRIALS[_i].unlawful, TRIALS[_i].breach);
}

START_TEST(it_sees_bodies_touch) {
    const Chart chart = {.form = CHART_POSES};
    const Range range = {.radius = 0.5};
    Agv agvs[] = {{.name = "a", .range = &range}, {.name = "b", .range = &range, .at.x = 1}};
    const Crew crew = {.agvs = agvs, .count = COUNT_OF(agvs)};
    Referee referee = referee_new(&chart);
    ck_assert(referee_watch(&referee, &crew));
    agvs[1].at.x = 0.99;
    ck_assert(!referee_watch(&referee, &crew));
    ck_assert_str_eq(referee.breach, "b has hit a");
    referee_free(&referee);
}

void add_referee_tests(TCase *tests) {
    tcase_add_loop_test(tests, it_tells_a_breach_from_its_lawful_twin, 0, (int)COUNT_OF(TRIALS));
    tcase_add_test(tests, it_sees_bodies_touch);
}
