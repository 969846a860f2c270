/* Lower bounds on distances, from those to and from a few far nodes (Goldberg and Harrelson, 2005). They rest on a
 * map's own lengths, so they hold where those are shorter than the straight line, and whatever is blocked or made
 * dearer. */
#pragma once

#include "planner/map/graph/graph.h"
#include "planner/search/search.h"

/* Works out the potentials of every node of a space. Set the first four, and zero the rest. */
typedef struct {
    const Space *ground;
    bool (*has_edges)(const Space *ground, Node node);
    Cost unit;               /* of the potentials; every edge is rounded down to it */
    Potentials *potentials;  /* for each node */
    Search *search;          /* in hand; free it if the survey is given up */
    uint32_t columns, noted; /* how many are done, and the nodes of the next that are */
    bool has_landmark, flooded;
    Node landmark, remotest, uncovered;
    int32_t remoteness;
    uint32_t node_count, uncovered_count;
} LandmarkSurvey;

/* As search_run. SEARCH_FOUND when it is done. */
SearchResult landmarks_survey(LandmarkSurvey *survey, int64_t *work);

/* Every finished graph needs this before it is searched. False without memory. */
bool landmarks_build(Graph *graph);

/* No way between two nodes with these potentials costs fewer units. */
static inline Cost potentials_gap(const Potentials *from, const Potentials *to) {
    int32_t most = 0;
    for (size_t i = 0; i < GRAPH_POTENTIALS; i++) {
        most = max_i32(most, from->of[i] - to->of[i]);
    }
    return (Cost)most;
}

static inline Cost landmarks_bound(const Graph *graph, const Potentials *from, const Potentials *to) {
    return potentials_gap(from, to) * graph->potential_unit;
}
