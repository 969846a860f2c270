#include "planner/search/landmarks.h"

/* The distance of what is not connected. A difference of two fits in 32 bits. */
enum { FAR = 1 << 30, UNIT_STEP = 10, UNCOVERED_SHARE = 4 };

/* Edges must cost something, so each has a little added that no sum of them can make a unit of. */
enum { UNIT_SHIFT = 22 };
_Static_assert(GRAPH_MAX_ELEMENTS < 1 << UNIT_SHIFT, "a way's edges add less than one unit");

/* The ground in whole units. No edge leads to its last node, so a search for that floods it. */
typedef struct {
    Space space;
    const LandmarkSurvey *survey;
} RoundedSpace;

static uint32_t rounded_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const LandmarkSurvey *survey = ((const RoundedSpace *)space)->survey;
    const uint32_t count = survey->ground->edges(survey->ground, node, side, edges);
    for (uint32_t i = 0; i < count; i++) {
        edges[i].cost = (cost_min(edges[i].cost / survey->unit, FAR) << UNIT_SHIFT) + 1;
    }
    return count;
}

static Cell no_place(const Space *space, Node node) {
    (void)space, (void)node;
    return (Cell){0, 0};
}

/* Even columns hold the distance to a landmark, and odd ones that from it, negated. So no potential falls along an edge
 * by more than its length. */
static SearchResult flood(LandmarkSurvey *survey, int64_t *work) {
    const Node beyond = survey->ground->last_node + 1;
    const RoundedSpace rounded = {{.last_node = beyond,
                                   .max_degree = survey->ground->max_degree,
                                   .edges = rounded_edges,
                                   .estimate = no_estimate,
                                   .place = no_place},
                                  survey};
    const Space *space = &rounded.space;
    if (!survey->search) {
        survey->search = search_new(space, survey->columns % 2 ? SEARCH_FORWARD : SEARCH_BACKWARD,
                                    &(Terminal){survey->landmark, 0}, 1);
        if (!survey->search || !search_aim(survey->search, space, &(Terminal){beyond, 0}, 1)) {
            return SEARCH_NO_MEMORY;
        }
    }
    const SearchResult result = search_run(survey->search, space, &(SearchOptions){.ceiling = COST_INFINITE}, work);
    survey->flooded = result == SEARCH_NO_BETTER;
    return survey->flooded ? SEARCH_PAUSED : result;
}

/* How far a node is from the nearest landmark that it is connected to, or FAR. */
static int32_t remoteness(const Potentials *potentials, size_t columns) {
    int32_t least = FAR;
    for (size_t i = 0; i < columns; i += 2) {
        const int32_t to = potentials->of[i];
        const int32_t from = -potentials->of[i + 1];
        least = min_i32(least, to == FAR || from == FAR ? min_i32(to, from) : max_i32(to, from));
    }
    return least;
}

static void weigh_as_landmark(LandmarkSurvey *survey, Node node, size_t columns) {
    const int32_t distance = remoteness(&survey->potentials[node], columns);
    const bool counts = distance < FAR || survey->has_edges(survey->ground, node);
    survey->node_count += counts;
    if (distance < FAR && distance >= survey->remoteness) {
        survey->remoteness = distance;
        survey->remotest = node;
    } else if (distance == FAR && counts) {
        /* The last that doubles their number lies well inside them. */
        survey->uncovered = survey->uncovered_count & (survey->uncovered_count - 1) ? survey->uncovered : node;
        survey->uncovered_count++;
    }
}

/* The next landmark is the most remote node; or, while much of the space has none, one there. */
static void note_column(LandmarkSurvey *survey, int64_t *work) {
    const bool is_odd = survey->columns % 2;
    const bool chooses = is_odd || !survey->search;
    for (; survey->noted <= survey->ground->last_node && *work > 0; survey->noted++, --*work) {
        if (survey->search) {
            const int32_t units = (int32_t)cost_min(search_value(survey->search, survey->noted) >> UNIT_SHIFT, FAR);
            survey->potentials[survey->noted].of[survey->columns] = is_odd ? -units : units;
        }
        if (chooses) {
            weigh_as_landmark(survey, survey->noted, survey->columns + is_odd);
        }
    }
    if (survey->noted > survey->ground->last_node) {
        const Node next =
            survey->uncovered_count > survey->node_count / UNCOVERED_SHARE ? survey->uncovered : survey->remotest;
        const uint32_t columns = survey->columns + (survey->search != NULL);
        search_free(survey->search);
        *survey = (LandmarkSurvey){survey->ground,
                                   survey->has_edges,
                                   survey->unit,
                                   survey->potentials,
                                   .columns = columns,
                                   .has_landmark = true,
                                   .landmark = chooses ? next : survey->landmark};
    }
}

SearchResult landmarks_survey(LandmarkSurvey *survey, int64_t *work) {
    SearchResult result = SEARCH_PAUSED;
    while (result == SEARCH_PAUSED && *work > 0 && survey->columns < GRAPH_POTENTIALS) {
        if (survey->has_landmark && !survey->flooded) {
            result = flood(survey, work);
        } else {
            note_column(survey, work);
        }
    }
    return survey->columns == GRAPH_POTENTIALS ? SEARCH_FOUND : result;
}

/* Every edge of a graph, open or not, at its least cost. */
typedef struct {
    Space space;
    const Graph *graph;
} BareGraph;

static uint32_t bare_edges(const Space *space, Node node, EdgeSide side, Edge *edges) {
    const Graph *graph = ((const BareGraph *)space)->graph;
    const Adjacency *links = side == EDGES_OUT ? &graph->out : &graph->in;
    uint32_t count = 0;
    for (const Link *link = links_begin(links, node); link < links_end(links, node); link++) {
        edges[count++] = (Edge){link->rank, 0, link->micrometres * 2 * WEIGHT_PLAIN};
    }
    return count;
}

static bool has_links(const Space *space, Node node) {
    const Graph *graph = ((const BareGraph *)space)->graph;
    return links_begin(&graph->out, node) < links_end(&graph->out, node);
}

bool landmarks_build(Graph *graph) {
    Cost total = 0;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        total += graph->out.links[i].micrometres * 2 * WEIGHT_PLAIN;
    }
    /* A power of ten of micrometres, so that round lengths lose nothing. */
    for (graph->potential_unit = (Cost)2 * WEIGHT_PLAIN; total / graph->potential_unit >= FAR;) {
        graph->potential_unit *= UNIT_STEP;
    }
    graph->potentials = budget_allocate_zeros(graph->budget, graph->node_count, sizeof(Potentials));
    const BareGraph bare = {{.last_node = graph->node_count - 1, .max_degree = graph->most_links, .edges = bare_edges},
                            graph};
    LandmarkSurvey survey = {&bare.space, has_links, graph->potential_unit, graph->potentials, .search = NULL};
    int64_t work = INT64_MAX;
    const bool whole = graph->potentials && (!graph->node_count || landmarks_survey(&survey, &work) == SEARCH_FOUND);
    search_free(survey.search);
    return whole;
}
