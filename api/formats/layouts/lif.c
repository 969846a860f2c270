#include "api/formats/layouts/lif.h"

#include "api/formats/layouts/lif_rules.h"

typedef struct {
    Draft draft;
    Field root;
    bool has_types;
    json_t *node_loads; /* node id, then type, to its loadRestriction */
    json_t *level;      /* of the layout at hand; may be NULL */
} Lif;

typedef bool Visitor(Lif *lif, const Field *element);

/* Stands for every vehicle in a file that lists no type. */
#define ANY_TYPE ""

bool lif_recognises(const json_t *root) {
    return json_object_get(root, "layouts") || json_object_get(root, "origins") ||
           json_object_get(root, "metaInformation");
}

static bool visit_items(Lif *lif, const Field *list, Visitor *visit) {
    size_t count = 0;
    bool read = loose_list(list, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field item = field_item(list, i);
        read = loose_object(&item) && visit(lif, &item) && !lif->draft.failed;
    }
    return read;
}

static bool visit_layouts(Lif *lif, const Field *holder, const char *key, Visitor *visit) {
    const Field layouts = field_member(holder, "layouts");
    size_t count = 0;
    bool read = loose_object(holder) && field_array(&layouts, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field layout = field_item(&layouts, i);
        const Field level = field_member(&layout, "layoutLevelId");
        const Field elements = field_member(&layout, key);
        lif->level = NULL;
        read = loose_object(&layout) && loose_optional_name(&lif->draft, &level, &lif->level) &&
               visit_items(lif, &elements, visit);
    }
    return read;
}

/* Visits what every layout has under `key`. Version 2.0 groups its layouts by origin. */
static bool visit_all(Lif *lif, const char *key, Visitor *visit) {
    const Field origins = field_member(&lif->root, "origins");
    const Field layouts = field_member(&lif->root, "layouts");
    size_t count = 0;
    bool read = loose_list(&origins, &count) &&
                ((count && !field_is_given(&layouts)) || visit_layouts(lif, &lif->root, key, visit));
    for (size_t i = 0; read && i < count; i++) {
        const Field origin = field_item(&origins, i);
        read = visit_layouts(lif, &origin, key, visit);
    }
    return read;
}

static bool node_entries(const Field *node, Field *entries) {
    return loose_either(node, "vehicleTypeNodeProperties", "mobileRobotTypeNodeProperties", entries);
}

static bool edge_entries(const Field *edge, Field *entries) {
    return loose_either(edge, "vehicleTypeEdgeProperties", "mobileRobotTypeEdgeProperties", entries);
}

static bool note_entry(Lif *lif, const Field *entry) {
    json_t *types = NULL;
    const bool read = lif->has_types || lif_read_types(&lif->draft, entry, &types);
    lif->has_types |= json_array_size(types) > 0;
    return read;
}

static bool note_node(Lif *lif, const Field *node) {
    Field entries;
    return lif->has_types || (node_entries(node, &entries) && visit_items(lif, &entries, note_entry));
}

static bool note_edge(Lif *lif, const Field *edge) {
    Field entries;
    return lif->has_types || (edge_entries(edge, &entries) && visit_items(lif, &entries, note_entry));
}

static LifEntry begin_entry(Lif *lif, const Field *field, const json_t *owner) {
    return (LifEntry){
        .draft = &lif->draft, .field = field, .owner = json_string_value(owner), .rules = draft_table(&lif->draft)};
}

static bool read_types(Lif *lif, const Field *entry, json_t **types) {
    return lif_read_types(&lif->draft, entry, types) &&
           (lif->has_types || draft_add(&lif->draft, *types, json_string(ANY_TYPE)));
}

static void put_types(Lif *lif, json_t *object, json_t *types) {
    if (lif->has_types) {
        draft_put(&lif->draft, object, "types", json_incref(types));
    }
}

static void admit(Lif *lif, json_t *element, json_t *type) {
    if (lif->has_types) {
        draft_add_under(&lif->draft, element, "types", json_incref(type));
    }
}

static bool admits_a_load(LifLoads loads) {
    return loads.loaded || loads.unloaded;
}

/* Our nodes know nothing of loads, so the edges that enter one take on its restriction. */
static bool keep_node_loads(Lif *lif, const LifEntry *entry, const json_t *type) {
    const Field restriction = field_member(entry->field, "loadRestriction");
    if (!json_object_size(restriction.value)) {
        return true;
    }
    json_t *by_type = json_object_get(lif->node_loads, entry->owner);
    by_type = by_type ? by_type : draft_put(&lif->draft, lif->node_loads, entry->owner, json_object());
    const json_t *earlier = json_object_get(by_type, json_string_value(type));
    if (earlier && !json_equal(earlier, restriction.value)) {
        return field_fail(&restriction, PROBLEM_BAD_VALUE, "contradicts an earlier one for the same vehicle type.");
    }
    return draft_put(&lif->draft, by_type, json_string_value(type), json_incref(restriction.value));
}

static bool add_node_entry(Lif *lif, json_t *node, const LifEntry *entry, json_t *types) {
    Draft *draft = &lif->draft;
    json_t *yaw = json_object_get(entry->rules, "yaw");
    const json_t *actions = json_object_get(entry->rules, "actions");
    if (yaw) {
        json_t *choice = draft_add_under(draft, node, "yaw", json_object());
        put_types(lif, choice, types);
        draft_put(draft, choice, "yaw", json_incref(yaw));
    }
    for (size_t i = 0; i < json_array_size(actions); i++) {
        put_types(lif, draft_add_under(draft, node, "actions", json_incref(json_array_get(actions, i))), types);
    }
    bool read = true;
    for (size_t i = 0; read && i < json_array_size(types); i++) {
        admit(lif, node, json_array_get(types, i));
        read = keep_node_loads(lif, entry, json_array_get(types, i));
    }
    return read;
}

static bool read_node(Lif *lif, const Field *field) {
    Draft *draft = &lif->draft;
    const Field id_field = field_member(field, "nodeId");
    const Field map = field_member(field, "mapId");
    const Field position = field_member(field, "nodePosition");
    json_t *id = NULL;
    json_t *level = lif->level;
    double x = 0;
    double y = 0;
    Field entries;
    size_t count = 0;
    if (!loose_name(draft, &id_field, &id) || !loose_optional_name(draft, &map, &level) || !loose_object(&position) ||
        !loose_point(field_member(&position, "x"), field_member(&position, "y"), &x, &y) ||
        !node_entries(field, &entries) || !loose_list(&entries, &count)) {
        return false;
    }
    json_t *node = draft_node(draft, id, x, y, level);
    bool open = !lif->has_types && !count;
    for (size_t i = 0; i < count; i++) {
        const Field item = field_item(&entries, i);
        LifEntry entry = begin_entry(lif, &item, id);
        json_t *types = NULL;
        if (!read_types(lif, &item, &types) || !lif_read_node_entry(&entry)) {
            return false;
        }
        const bool usable = !entry.closed && admits_a_load(entry.loads) && json_array_size(types);
        if (usable && !add_node_entry(lif, node, &entry, types)) {
            return false;
        }
        open |= usable;
    }
    if (!open) {
        draft_forbid(draft, node);
    }
    return true;
}

/* One edge of the file, and those of ours that state it. */
typedef struct {
    json_t *id, *from, *to;
    size_t first, count;
    const json_t *rules[LIF_MOST_NAMES]; /* of the first ones */
} Variants;

static json_t *variant_with(Draft *draft, Variants *variants, json_t *rules) {
    for (size_t i = 0; i < variants->count && i < LIF_MOST_NAMES; i++) {
        if (json_equal(variants->rules[i], rules)) {
            return json_array_get(draft->edges, variants->first + i);
        }
    }
    json_t *edge = draft_edge(draft, variants->id, variants->from, variants->to);
    for (void *at = json_object_iter(rules); at; at = json_object_iter_next(rules, at)) {
        draft_put(draft, edge, json_object_iter_key(at), json_incref(json_object_iter_value(at)));
    }
    if (variants->count) {
        draft_put(draft, edge, "variant", json_true());
    }
    if (variants->count < LIF_MOST_NAMES) {
        variants->rules[variants->count] = rules;
    }
    variants->count++;
    return edge;
}

static json_t *rules_with_loads(Draft *draft, json_t *rules, LifLoads loads) {
    if (loads.loaded == loads.unloaded && !loads.sets) {
        return rules;
    }
    json_t *all = draft_table(draft);
    draft->failed |= json_object_update(all, rules) != 0;
    if (loads.loaded != loads.unloaded) {
        draft_put(draft, all, "loaded", json_boolean(loads.loaded));
    }
    if (loads.sets) {
        draft_put(draft, all, "load_sets", json_incref(loads.sets));
    }
    return all;
}

static bool read_edge_entry(Lif *lif, const Field *field, Variants *variants) {
    Draft *draft = &lif->draft;
    const json_t *end_loads = json_object_get(lif->node_loads, json_string_value(variants->to));
    LifEntry entry = begin_entry(lif, field, variants->id);
    json_t *types = NULL;
    if (!read_types(lif, field, &types) || !lif_read_edge_entry(&entry)) {
        return false;
    }
    for (size_t i = 0; !entry.closed && i < json_array_size(types); i++) {
        json_t *type = json_array_get(types, i);
        const Field at_end = field_root(json_object_get(end_loads, json_string_value(type)), field->problem);
        LifLoads loads;
        if (!lif_read_loads(draft, &at_end, &loads)) {
            return false;
        }
        loads = lif_common_loads(draft, entry.loads, loads);
        if (admits_a_load(loads)) {
            admit(lif, variant_with(draft, variants, rules_with_loads(draft, entry.rules, loads)), type);
        }
    }
    return true;
}

static bool read_edge(Lif *lif, const Field *field) {
    Draft *draft = &lif->draft;
    const Field id = field_member(field, "edgeId");
    const Field from = field_member(field, "startNodeId");
    const Field to = field_member(field, "endNodeId");
    Variants variants = {.first = json_array_size(draft->edges)};
    Field entries;
    size_t count = 0;
    bool read = loose_name(draft, &id, &variants.id) && loose_name(draft, &from, &variants.from) &&
                loose_name(draft, &to, &variants.to) && edge_entries(field, &entries) && loose_list(&entries, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field entry = field_item(&entries, i);
        read = read_edge_entry(lif, &entry, &variants);
    }
    if (read && !count && !lif->has_types) {
        const Field bare = field_root(draft_table(draft), field->problem);
        draft_put(draft, bare.value, "vehicleTypeId", json_null());
        read = read_edge_entry(lif, &bare, &variants);
    }
    if (read && !variants.count) {
        draft_forbid(draft, draft_edge(draft, variants.id, variants.from, variants.to));
    }
    return read;
}

static bool read_station(Lif *lif, const Field *field) {
    Draft *draft = &lif->draft;
    const Field id_field = field_member(field, "stationId");
    const Field nodes = field_member(field, "interactionNodeIds");
    json_t *id = NULL;
    size_t count = 0;
    if (!loose_name(draft, &id_field, &id) || !loose_list(&nodes, &count)) {
        return false;
    }
    if (!count) {
        draft_warn(draft, "stations without nodes", "Station \"%s\" has no interactionNodeIds, and is left out.",
                   json_string_value(id));
        return true;
    }
    json_t *station = draft_station(draft, id);
    bool read = true;
    for (size_t i = 0; read && i < count; i++) {
        const Field node = field_item(&nodes, i);
        json_t *name = NULL;
        read = loose_name(draft, &node, &name) && draft_add_under(draft, station, "places", json_incref(name));
    }
    return read;
}

json_t *lif_translate(json_t *root, const Reader *reader) {
    Lif lif = {.draft = draft_begin(reader), .root = field_root(root, reader->problem)};
    lif.node_loads = draft_table(&lif.draft);
    const bool read = visit_all(&lif, "nodes", note_node) && visit_all(&lif, "edges", note_edge) &&
                      visit_all(&lif, "nodes", read_node) && visit_all(&lif, "edges", read_edge) &&
                      visit_all(&lif, "stations", read_station);
    if (read && !lif.has_types) {
        reader_warn(reader, "No node or edge lists a vehicle type, so the layout is open to every type.");
    }
    if (read && json_array_size(json_object_get(root, "origins")) > 1) {
        reader_warn(reader, "The file has several origins. Nodes with the same mapId are taken to share one frame.");
    }
    return draft_end(&lif.draft, read);
}
