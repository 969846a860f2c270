/* A network of one-way lanes. Immutable once finished.
 *
 * Its elements are its nodes and then its edges, in the order of the upload. */
#pragma once

#include "planner/budget.h"
#include "planner/id.h"
#include "planner/map/areas.h"
#include "planner/map/bearing.h"
#include "planner/map/place.h"
#include "planner/status.h"

enum { GRAPH_WIDTH = 32, GRAPH_MAX_ELEMENTS = 3200000, GRAPH_MAX_NAMES = 64, GRAPH_MAX_ORIENTATIONS = 4 };

/* An edge costs its micrometres times a sum of two weights, as a step does. */
#define GRAPH_MICROMETRES 1e6
#define GRAPH_COST_UNIT (GRAPH_MICROMETRES * 2 * WEIGHT_PLAIN)

/* Of all edges together, in metres, so that no route's cost can overflow. */
#define GRAPH_MAX_LENGTH 5e7

/* Lengths are rounded, so an edge is no shortcut while it has this share of the straight line. */
#define GRAPH_NEARLY_STRAIGHT 0.99995

#define GRAPH_NONE UINT32_MAX
#define GRAPH_ALL UINT64_MAX

typedef enum { LOAD_UNSAID, LOAD_LOADED, LOAD_EMPTY } Load;

/* Where some text begins in the graph's own. 0 is empty. */
typedef uint32_t Words;

/* A part of one of the graph's arrays. */
typedef struct {
    uint32_t first, count;
} Span;

static inline uint32_t span_end(Span span) {
    return span.first + span.count;
}

/* In a mask, each has the bit of its index. */
typedef struct {
    uint32_t count;
    Words names[GRAPH_MAX_NAMES];
} Names;

/* An action of a node or an edge, or else how a vehicle must face on a node. */
typedef struct {
    uint64_t types;
    Words action, station;
    Words json;
    Bearing facing;
    bool required;
} Rule;

typedef enum { FIXTURE_DOOR, FIXTURE_LIFT, FIXTURE_PERIPHERAL, FIXTURE_MUTEX } FixtureKind;

/* Says that an element belongs to the fixture of that kind and name. */
typedef struct {
    FixtureKind kind;
    Words name;
    uint32_t element;
} Tag;

/* The JSON here and in an edge is the protocol's, which the planner only keeps. */
typedef struct {
    Place place;
    uint64_t types;
    Span rules;
    uint32_t rank;
    Words name;
    Words json, name_json, point_json, segment_json;
    uint16_t name_json_size, point_json_size;
} GraphNode;

enum { BARS_CLOCKWISE = 1, BARS_ANTICLOCKWISE = 2, BARS_TURNING = 3 };

typedef struct {
    uint32_t from, to;
    uint64_t micrometres; /* what its cost is counted from */
    uint64_t types, load_sets;
    double length, max_speed;
    double orientations[GRAPH_MAX_ORIENTATIONS];
    Bearing entry, exit; /* of its line at each end; BEARING_ANY if that has no length */
    Span curve;          /* from node to node; none if it is straight */
    Span rules, stances;
    Words name;
    Words json, segment_json;
    Load loaded;
    uint16_t weight;
    uint8_t speed_percent, orientation_count;
    uint8_t bars_at_start, bars_at_end;
    bool is_global, rotates, is_variant, has_news; /* the last: its segment says more than a made-up id */
} GraphEdge;

/* One way to face along an edge. */
typedef struct {
    uint32_t edge;
    Bearing entry, exit;
    uint32_t choice; /* of its orientations; without any, 1 is backwards */
    uint32_t end_rank;
    uint32_t aisle, step;
} Stance;

/* An edge as one of its nodes has it. */
typedef struct {
    uint32_t rank; /* of the other node */
    uint32_t edge;
    uint64_t micrometres;
} Link;

/* The links of each rank, one after another. */
typedef struct {
    uint32_t *firsts;
    Link *links;
} Adjacency;

/* A stance as part of its aisle. It repeats what each route reads of its edge, which so lies in the order of driving.
 */
typedef struct {
    uint64_t micrometres;
    double length;
    float max_speed;
    uint32_t stance, edge, to;
    uint32_t bend; /* the angle of the turn onto it from the step before, if that is of the same aisle */
    uint8_t speed_percent;
    bool is_ride, has_news;
} AisleStep;

typedef struct {
    uint32_t from, to; /* junctions */
    Span steps;
} Aisle;

/* An aisle as the junction at its end has it. */
typedef struct {
    uint32_t from, aisle;
} Inlet;

/* See aisles.h. Junctions are numbered in the order of their ranks, and aisles in that of the junctions they leave. */
typedef struct {
    uint32_t count, junction_count;
    Aisle *all;
    AisleStep *steps;
    uint32_t *junctions; /* by rank; GRAPH_NONE inside an aisle */
    uint32_t *ranks;     /* by junction, like the next two, which have one more at their end */
    uint32_t *first_out, *first_in;
    Inlet *inlets;
    uint64_t district_scale;
} Aisles;

typedef struct {
    double x0, y0, x1, y1;
} Box;

enum { GRAPH_POTENTIALS = 16 };

/* See landmarks.h. */
typedef struct {
    int32_t of[GRAPH_POTENTIALS];
} Potentials;

typedef struct {
    uint32_t node_count, edge_count;
    GraphNode *nodes;
    GraphEdge *edges;
    Names levels, types, load_sets;

    /* From malloc. */
    char *text;
    Rule *rules;
    Point *curves;
    Tag *tags; /* by fixture, and then by element */
    size_t text_size, rule_count, curve_size, tag_count;

    uint32_t *by_name;  /* the nodes and then the edges, each sorted */
    uint32_t *by_place; /* all elements, those that lie close together next to each other */
    Box *boxes;         /* a binary tree over those, from index 1 */
    uint32_t leaf_count;
    uint32_t *ranked; /* the nodes in that order, which is how searches number them */
    Adjacency out, in;
    Stance *stances;
    uint32_t stance_count;
    Aisles aisles;
    uint32_t most_links, most_stances; /* at one node */
    uint32_t variant_count;
    uint64_t types_by_load, types_by_load_set; /* whose edges depend on those */
    bool bars_turns;
    bool has_shortcuts;              /* some edge counts as shorter than the straight line */
    bool admits_all;                 /* some edge is for every type, named in the graph or not */
    Potentials *potentials;          /* by rank */
    Potentials *junction_potentials; /* the same, closer together */
    Cost potential_unit;

    Budget *budget;
    size_t charged_bytes;
} Graph;

void graph_free(Graph *graph);
bool graphs_equal(const Graph *a, const Graph *b);

/* GRAPH_NONE if there is none. */
uint32_t graph_find_node(const Graph *graph, const char *name);
uint32_t names_find(const Graph *graph, const Names *names, const char *name);

/* The part of `by_name` that holds the edges with this id. */
Span graph_find_edges(const Graph *graph, const char *name);

/* The bit of a vehicle's type, or 0. A vehicle that names none has the graph's only one. */
uint64_t graph_type_bit(const Graph *graph, const Id *type);

/* Whether an edge admits a vehicle with that load. One that does not say enough is not admitted. */
bool edge_takes_load(const GraphEdge *edge, Load loaded, uint64_t load_set);

/* NULL if the node does not offer that action, as part of that station or of any. */
const Rule *graph_find_action(const Graph *graph, uint32_t node, const Id *action, const Id *station, uint64_t type);

/* How a vehicle must face on the node, or BEARING_ANY. */
Bearing graph_node_facing(const Graph *graph, uint32_t node, uint64_t type);

/* Restates a node or a pose for another graph. False if that lacks the node or the level. */
bool graph_carry_place(const Graph *from, const Graph *to, Place *place);

/* Adds the cells of a node's edges; of an edge, nothing. False without memory. */
bool graph_add_edges_at(const Graph *graph, uint32_t element, Areas *areas);

/* The points of an edge's line. `ends` is room for those of a straight one. */
const Point *graph_edge_line(const Graph *graph, const GraphEdge *edge, Point ends[2], size_t *count);

/* A mask of all is open even to a vehicle that has no bit. */
static inline bool mask_admits(uint64_t mask, uint64_t bit) {
    return mask == GRAPH_ALL || (mask & bit);
}

/* Whether it is an action that a vehicle of that type must do as it passes. */
static inline bool rule_binds(const Rule *rule, uint64_t type) {
    return rule->required && mask_admits(rule->types, type);
}

static inline const char *graph_words(const Graph *graph, Words words) {
    return graph->text + words;
}

/* 0 if they are of one fixture. */
static inline int tags_compare(const Graph *graph, const Tag *a, const Tag *b) {
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : strcmp(graph_words(graph, a->name), graph_words(graph, b->name));
}

static inline uint32_t graph_element_count(const Graph *graph) {
    return graph->node_count + graph->edge_count;
}

/* NULL if the element is a node, or beyond the last. */
static inline const GraphEdge *element_edge(const Graph *graph, uint32_t element) {
    return element - graph->node_count < graph->edge_count ? &graph->edges[element - graph->node_count] : NULL;
}

static inline bool graph_counts_element(const Graph *graph, uint32_t element) {
    return element < graph->node_count || !graph->edges[element - graph->node_count].is_variant;
}

static inline Cell element_cell(uint32_t element) {
    return (Cell){(int32_t)(element % GRAPH_WIDTH), (int32_t)(element / GRAPH_WIDTH)};
}

static inline uint32_t cell_element(Cell cell) {
    return (uint32_t)cell.y * GRAPH_WIDTH + (uint32_t)cell.x;
}

/* Those of an area of one row; of a taller one, all from its first to its last. */
static inline Span area_elements(Rect area) {
    const uint32_t first = cell_element((Cell){area.x0, area.y0});
    return (Span){first, cell_element((Cell){area.x1, area.y1}) + 1 - first};
}

static inline Cell edge_cell(const Graph *graph, uint32_t edge) {
    return element_cell(graph->node_count + edge);
}

static inline const Link *links_begin(const Adjacency *side, uint32_t rank) {
    return side->links + side->firsts[rank];
}

static inline const Link *links_end(const Adjacency *side, uint32_t rank) {
    return side->links + side->firsts[rank + 1];
}

static inline bool edge_is_on_level(const Graph *graph, const GraphEdge *edge, uint32_t level) {
    return graph->nodes[edge->from].place.floor == level || graph->nodes[edge->to].place.floor == level;
}

static inline bool edge_changes_level(const Graph *graph, const GraphEdge *edge) {
    return graph->nodes[edge->from].place.floor != graph->nodes[edge->to].place.floor;
}

/* In a lift, and not up a ramp. */
static inline bool edge_is_ride(const Graph *graph, const GraphEdge *edge) {
    return edge->length == 0 && edge_changes_level(graph, edge);
}

/* Whether they join the same two nodes, either way round. */
static inline bool edges_share_lane(const GraphEdge *a, const GraphEdge *b) {
    return (a->from == b->from && a->to == b->to) || (a->from == b->to && a->to == b->from);
}
