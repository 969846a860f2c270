#include "api/formats/graph/graph_json.h"

#include "api/formats/furnish.h"
#include "api/formats/graph/edge_json.h"
#include "api/formats/graph/graph_export.h"
#include "api/formats/graph/node_json.h"
#include "planner/map/graph/reach.h"

#include <stdio.h>

bool graph_json_recognises(const json_t *root) {
    return json_object_get(root, "nodes") || json_object_get(root, "edges");
}

Frame *graph_json_read_frame(const Field *root, const Reader *reader) {
    const Field nodes = field_member(root, "nodes");
    const Field edges = field_member(root, "edges");
    size_t node_count = 0;
    size_t edge_count = 0;
    if (!field_array(&nodes, &node_count) || !field_array(&edges, &edge_count)) {
        return NULL;
    }
    if (!node_count) {
        problem_set(reader->problem, PROBLEM_BAD_VALUE, "The graph has no nodes. It needs at least one.");
        field_blame(&nodes);
        return NULL;
    }
    if (node_count + edge_count > GRAPH_MAX_ELEMENTS) {
        problem_set(reader->problem, PROBLEM_TOO_LARGE,
                    "The graph has %zu nodes and edges, over the limit of %d. Split the site.", node_count + edge_count,
                    GRAPH_MAX_ELEMENTS);
        return NULL;
    }
    Assembly assembly;
    const bool read = assembly_begin(&assembly, reader, (uint32_t)node_count, (uint32_t)edge_count) &&
                      nodes_read(&assembly, &nodes) && edges_read(&assembly, &edges);
    Graph *graph = assembly_end(&assembly, read);
    Frame *frame = graph ? frame_of_graph(reader->budget, graph) : NULL;
    if (graph && !frame) {
        problem_no_memory(reader->problem);
    }
    return frame;
}

/* A delta may open a wall, so the grid holds it and not the graph. */
static bool read_walls(const Field *root, const char *key, uint32_t first_element, Grid *grid) {
    const Field list = field_member(root, key);
    for (uint32_t i = 0; i < json_array_size(list.value); i++) {
        const Field item = field_item(&list, i);
        const Field wall = field_member(&item, "wall");
        bool is_wall = false;
        if (field_is_given(&wall) && !field_boolean(&wall, &is_wall)) {
            return false;
        }
        if (is_wall && !layer_set(&grid->layers[GRID_LAYOUT], element_cell(first_element + i), LAYOUT_WALL)) {
            return problem_no_memory(root->problem);
        }
    }
    return true;
}

static bool check_numbering(const Field *root, const Graph *graph) {
    const Field numbering = field_member(root, "numbering");
    const bool counts_elements = json_object_size(field_member(root, "layers").value) ||
                                 json_array_size(field_member(root, "sources").value) ||
                                 json_object_size(field_member(root, "sources").value);
    return !counts_elements ||
           (json_is_number(numbering.value) && json_number_value(numbering.value) == graph_export_numbering(graph)) ||
           field_fail(&numbering, PROBLEM_BAD_VALUE,
                      "does not fit these nodes and edges, so layers and sources would mean other ones. Leave both out "
                      "of an edited export: a map that is replaced keeps its blocks and costs.");
}

typedef struct {
    char text[2 * sizeof(Id)];
} Phrase;

static Phrase name_strays(const Graph *graph, Strays strays) {
    Phrase names = {""};
    for (size_t i = 0, size = 0; i < strays.count && i <= STRAYS_NAMED; i++) {
        char *end = names.text + size;
        const size_t room = sizeof names.text - size;
        size += (size_t)(i == STRAYS_NAMED ? snprintf(end, room, " and others")
                                           : snprintf(end, room, "%s\"%.60s\"", i ? ", " : "",
                                                      graph_words(graph, graph->nodes[strays.first[i]].name)));
    }
    return names;
}

/* `whose` names the type, or is empty. */
static void warn_of_reach(Tally *tally, const Graph *graph, const Reach *reach, const char *whose) {
    const char *hub = graph_words(graph, graph->nodes[reach->hub].name);
    const Strays unreached = reach->unreached;
    const Strays trapped = reach->trapped;
    if (unreached.count) {
        tally_warn(tally, "types with nodes that cannot be reached",
                   "A part of %u node%s cannot be reached%s: no way leads from \"%s\" to %s.", unreached.count,
                   unreached.count == 1 ? "" : "s", whose, hub, name_strays(graph, unreached).text);
    }
    if (trapped.count) {
        tally_warn(tally, "types with nodes that cannot be left",
                   "A part of %u node%s cannot be left%s: no way leads to \"%s\" from %s.", trapped.count,
                   trapped.count == 1 ? "" : "s", whose, hub, name_strays(graph, trapped).text);
    }
}

static bool warn_of_parts(const Graph *graph, const Reader *reader) {
    const bool by_type = graph->types.count > 1;
    Tally tally = {.reader = reader};
    for (uint32_t i = 0; i < (by_type ? graph->types.count : 1); i++) {
        Reach reach;
        if (!graph_find_reach(graph, by_type ? UINT64_C(1) << i : GRAPH_ALL, &reach)) {
            return problem_no_memory(reader->problem);
        }
        Phrase whose = {""};
        if (by_type) {
            snprintf(whose.text, sizeof whose.text, " by type \"%s\"", graph_words(graph, graph->types.names[i]));
        }
        warn_of_reach(&tally, graph, &reach, whose.text);
    }
    tally_end(&tally);
    return true;
}

bool graph_json_read(json_t *body, const Reader *reader, Survey *survey) {
    static const char KEYS[] =
        "nodes, edges, stations, zones, changes, areas, sources, layers, numbering, resolution, origin, traffic";
    const Field root = field_root(body, reader->problem);
    const Field layers = field_member(&root, "layers");
    Frame *frame = field_object(&root, KEYS) ? graph_json_read_frame(&root, reader) : NULL;
    if (!frame) {
        return false;
    }
    Grid *grid = survey->grid = grid_new(reader->budget, frame);
    frame_release(frame);
    if (!grid) {
        return problem_no_memory(reader->problem);
    }
    if (json_object_get(body, "resolution") || json_object_get(body, "origin")) {
        reader_warn(reader,
                    "A graph's coordinates are metres in the map's frame, so resolution and origin have no effect.");
    }
    const Graph *graph = grid->frame->graph;
    const bool read = read_walls(&root, "nodes", 0, grid) && read_walls(&root, "edges", graph->node_count, grid) &&
                      check_numbering(&root, graph) && (!layers.value || furnish_layers(&layers, survey, 0)) &&
                      warn_of_parts(graph, reader);
    survey->grid = read ? furnish(&root, reader, grid) : layout_end(grid, false);
    return survey->grid != NULL;
}

bool graph_json_blame_by_name(json_t *body, Problem *problem) {
    const Problem old = *problem;
    problem->has_pointer = false;
    if (!old.has_pointer || *old.detail != '/') {
        return false;
    }
    Text rest = {old.pointer + 1, strlen(old.pointer + 1)};
    const Text list = text_split(&rest, '/');
    uint64_t index = 0;
    if (!text_to_number(text_split(&rest, '/'), &index)) {
        return false;
    }
    const json_t *item = json_array_get(json_object_getn(body, list.data, list.size), index);
    const char *name = json_string_value(json_object_get(item, text_equals(list, "stations") ? "station" : "id"));
    const char *complaint = old.detail + strlen(old.pointer);
    const int noun = (int)list.size - 1;
    if (!name) {
        return problem_set(problem, old.code, "In the %.*s from \"%.80s\", %.*s%s", noun, list.data,
                           json_string_value(json_object_get(item, "from")), (int)rest.size, rest.data, complaint);
    }
    return problem_set(problem, old.code, "%s %.*s \"%.80s\"%s%.*s%s", rest.size ? "In" : "The", noun, list.data, name,
                       rest.size ? ", " : "", (int)rest.size, rest.data, complaint);
}
