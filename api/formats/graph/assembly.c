#include "api/formats/graph/assembly.h"

#include "planner/map/graph/build.h"
#include "planner/search/landmarks.h"

enum { BUDGET_STEP_BYTES = 16384 };

bool assembly_begin(Assembly *assembly, const Reader *reader, uint32_t node_count, uint32_t edge_count) {
    *assembly = (Assembly){
        .graph = graph_new(reader->budget, node_count, edge_count), .problem = reader->problem, .tally.reader = reader};
    if (!assembly->graph) {
        return problem_no_memory(reader->problem);
    }
    assembly_seal(assembly, 0);
    return assembly_charge(assembly);
}

/* Arrays grow in large steps, but the budget is charged only for what they hold. */
static void *trimmed(void *memory, size_t bytes) {
    void *smaller = bytes ? realloc(memory, bytes) : NULL;
    return smaller ? smaller : memory;
}

Graph *assembly_end(Assembly *assembly, bool whole) {
    Graph *graph = assembly->graph;
    buffer_free(&assembly->json);
    buffer_free(&assembly->segment);
    if (!graph) {
        return NULL;
    }
    budget_adjust(graph->budget, assembly->taken_bytes, 0);
    graph->text_size = assembly->text.size;
    graph->text = trimmed(assembly->text.data, graph->text_size);
    graph->rules = trimmed(graph->rules, graph->rule_count * sizeof(Rule));
    graph->curves = trimmed(graph->curves, graph->curve_size * sizeof(Point));
    if (!whole || !((graph_finish(graph) && landmarks_build(graph)) || problem_no_memory(assembly->problem))) {
        graph_free(graph);
        return NULL;
    }
    tally_end(&assembly->tally);
    return graph;
}

Words assembly_seal(Assembly *assembly, size_t start) {
    buffer_add(&assembly->text, "", 1);
    assembly->graph->text = assembly->text.data;
    return assembly->text.failed ? 0 : (Words)start;
}

Words assembly_keep(Assembly *assembly, Text text) {
    const size_t start = assembly->text.size;
    if (!text.size) {
        return 0;
    }
    buffer_add(&assembly->text, text.data, text.size);
    return assembly_seal(assembly, start);
}

bool assembly_charge(Assembly *assembly) {
    if (assembly->text.size > UINT32_MAX || assembly->curve_capacity > UINT32_MAX) {
        return problem_set(assembly->problem, PROBLEM_TOO_LARGE, "The graph would take over 4 GB. Split the site.");
    }
    const size_t bytes = assembly->text.size + assembly->rule_capacity * sizeof(Rule) +
                         assembly->curve_capacity * sizeof(Point) + assembly->tag_capacity * sizeof(Tag);
    const size_t more = bytes > assembly->taken_bytes ? bytes - assembly->taken_bytes + BUDGET_STEP_BYTES : 0;
    if (assembly->text.failed || assembly->json.failed || assembly->segment.failed ||
        (more && !budget_take(assembly->graph->budget, more))) {
        return problem_no_memory(assembly->problem);
    }
    assembly->taken_bytes += more;
    return true;
}

bool assembly_add_rule(Assembly *assembly, Span *rules, Rule rule) {
    Graph *graph = assembly->graph;
    Rule *all = array_grow(graph->rules, graph->rule_count, &assembly->rule_capacity, sizeof rule);
    if (!all) {
        return problem_no_memory(assembly->problem);
    }
    rules->first = (uint32_t)graph->rule_count - rules->count++;
    graph->rules = all;
    all[graph->rule_count++] = rule;
    return assembly_charge(assembly);
}

bool assembly_add_tag(Assembly *assembly, FixtureKind kind, const Id *name) {
    Graph *graph = assembly->graph;
    Tag *tags = array_grow(graph->tags, graph->tag_count, &assembly->tag_capacity, sizeof *tags);
    if (!tags) {
        return problem_no_memory(assembly->problem);
    }
    graph->tags = tags;
    tags[graph->tag_count++] =
        (Tag){kind, assembly_keep(assembly, (Text){name->text, strlen(name->text)}), assembly->element};
    return assembly_charge(assembly);
}

Point *assembly_reserve_curve(Assembly *assembly, size_t count) {
    Graph *graph = assembly->graph;
    if (graph->curve_size + count > assembly->curve_capacity) {
        assembly->curve_capacity = graph->curve_size + graph->curve_size / 4 + count;
        if (!assembly_charge(assembly)) {
            return NULL;
        }
        Point *curves = realloc(graph->curves, assembly->curve_capacity * sizeof(Point));
        if (!curves) {
            problem_no_memory(assembly->problem);
            return NULL;
        }
        graph->curves = curves;
    }
    return graph->curves + graph->curve_size;
}

bool assembly_list_name(Assembly *assembly, const Field *field, const char *name, Names *names, uint32_t *index) {
    if (!assembly_charge(assembly)) {
        return false;
    }
    const uint32_t found = names_find(assembly->graph, names, name);
    if (found != GRAPH_NONE) {
        *index = found;
        return true;
    }
    if (names->count == GRAPH_MAX_NAMES) {
        return field_fail(field, PROBLEM_TOO_LARGE,
                          "adds \"%s\", but a graph may have only %d each of levels, vehicle types and load sets.",
                          name, GRAPH_MAX_NAMES);
    }
    *index = names->count++;
    names->names[*index] = assembly_keep(assembly, (Text){name, strlen(name)});
    return true;
}

bool assembly_read_mask(Assembly *assembly, const Field *list, Names *names, uint64_t *mask) {
    size_t count = 0;
    bool read = field_array(list, &count);
    *mask = 0;
    for (size_t i = 0; read && i < count; i++) {
        const Field item = field_item(list, i);
        Id name;
        uint32_t index = 0;
        read = field_name(&item, &name) && assembly_list_name(assembly, &item, name.text, names, &index);
        *mask |= read ? UINT64_C(1) << index : 0;
    }
    return read;
}

static void write_key(Buffer *out, const char *key) {
    buffer_add_text(out, ",\"");
    buffer_add_text(out, key);
    buffer_add_text(out, "\":");
}

static bool read_member(Assembly *assembly, const Field *field, const Member *member, void *element) {
    Buffer *json = &assembly->json;
    write_key(json, member->key);
    const size_t start = json->size;
    if (!member->read(assembly, field, element)) {
        return false;
    }
    if (member->in_segment && !json->failed) {
        write_key(&assembly->segment, member->in_segment);
        buffer_add(&assembly->segment, json->data + start, json->size - start);
    }
    return true;
}

bool assembly_read_members(Assembly *assembly, const Field *object, const Member *members, const char *keys,
                           void *element) {
    assembly->json.size = assembly->segment.size = 0;
    bool read = field_expect(object, json_is_object(object->value), "an object");
    for (void *at = json_object_iter(object->value); read && at; at = json_object_iter_next(object->value, at)) {
        const Field field = {json_object_iter_value(at), object, json_object_iter_key(at), 0, object->problem};
        const Member *member = members;
        while (member->key && strcmp(member->key, field.key) != 0) {
            member++;
        }
        if (!member->key) {
            return field_fail(&field, PROBLEM_UNKNOWN_KEY, "is not a known key. The keys here are: %s.", keys);
        }
        read = !member->read || !field_is_given(&field) || read_member(assembly, &field, member, element);
    }
    return read;
}

Words assembly_keep_json(Assembly *assembly) {
    Buffer *json = &assembly->json;
    buffer_add_text(json, "}");
    if (!json->failed) {
        json->data[0] = '{';
    }
    return assembly_keep(assembly, (Text){json->data, json->size});
}
