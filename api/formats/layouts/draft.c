#include "api/formats/layouts/draft.h"

/* Roughly what jansson allocates for a value and its place in a container. */
enum { CONTAINER_BYTES = 280, SCALAR_BYTES = 120, BUDGET_STEP_BYTES = 16384 };

Draft draft_begin(const Reader *reader) {
    Draft draft = {.reader = reader, .graph = json_object(), .scratch = json_array(), .tally.reader = reader};
    draft.failed = !draft.scratch;
    draft.nodes = draft_put(&draft, draft.graph, "nodes", json_array());
    draft.edges = draft_put(&draft, draft.graph, "edges", json_array());
    return draft;
}

json_t *draft_end(Draft *draft, bool whole) {
    json_decref(draft->scratch);
    budget_adjust(draft->reader->budget, draft->taken_bytes, 0);
    if (draft->failed) {
        problem_no_memory(draft->reader->problem);
    }
    if (draft->failed || !whole) {
        json_decref(draft->graph);
        return NULL;
    }
    tally_end(&draft->tally);
    return draft->graph;
}

bool draft_charge(Draft *draft, size_t bytes) {
    draft->used_bytes += bytes;
    if (!draft->failed && draft->used_bytes > draft->taken_bytes) {
        const size_t more = draft->used_bytes - draft->taken_bytes + BUDGET_STEP_BYTES;
        draft->failed = !budget_take(draft->reader->budget, more);
        draft->taken_bytes += draft->failed ? 0 : more;
    }
    return !draft->failed;
}

/* Releases a value that the budget has no room for. */
static json_t *afford(Draft *draft, json_t *value) {
    const bool is_container = json_is_object(value) || json_is_array(value);
    if (draft_charge(draft, is_container ? CONTAINER_BYTES : SCALAR_BYTES + json_string_length(value))) {
        return value;
    }
    json_decref(value);
    return NULL;
}

json_t *draft_put(Draft *draft, json_t *object, const char *key, json_t *value) {
    draft->failed |= json_object_set_new_nocheck(object, key, afford(draft, value)) != 0;
    return draft->failed ? NULL : value;
}

json_t *draft_add(Draft *draft, json_t *array, json_t *value) {
    draft->failed |= json_array_append_new(array, afford(draft, value)) != 0;
    return draft->failed ? NULL : value;
}

json_t *draft_add_under(Draft *draft, json_t *object, const char *key, json_t *value) {
    json_t *array = json_object_get(object, key);
    return draft_add(draft, array ? array : draft_put(draft, object, key, json_array()), value);
}

json_t *draft_table(Draft *draft) {
    return draft_add(draft, draft->scratch, json_object());
}

json_t *draft_node(Draft *draft, json_t *id, double x, double y, json_t *level) {
    json_t *node = draft_add(draft, draft->nodes, json_object());
    draft_put(draft, node, "id", json_incref(id));
    draft_put(draft, node, "x", json_real(x));
    draft_put(draft, node, "y", json_real(y));
    if (level) {
        draft_put(draft, node, "level", json_incref(level));
    }
    return node;
}

json_t *draft_edge(Draft *draft, json_t *id, json_t *from, json_t *to) {
    json_t *edge = draft_add(draft, draft->edges, json_object());
    if (id) {
        draft_put(draft, edge, "id", json_incref(id));
    }
    draft_put(draft, edge, "from", json_incref(from));
    draft_put(draft, edge, "to", json_incref(to));
    return edge;
}

json_t *draft_action(Draft *draft, json_t *element, json_t *name, bool required) {
    json_t *action = draft_add_under(draft, element, "actions", json_object());
    draft_put(draft, action, "action", json_incref(name));
    if (required) {
        draft_put(draft, action, "required", json_true());
    }
    return action;
}

json_t *draft_station(Draft *draft, json_t *name) {
    json_t *station = draft_add_under(draft, draft->graph, "stations", json_object());
    draft_put(draft, station, "station", json_incref(name));
    return station;
}

void draft_forbid(Draft *draft, json_t *element) {
    draft_put(draft, element, "types", json_array());
}
