/* Says why a map refused a place. */
#include "api/place_json.h"

#include "planner/map/graph/nearby.h"

#include <stdio.h>

static bool fail_off_map(const Field *field, const Place *place, const Frame *frame) {
    if (place->floor >= frame_levels(frame)) {
        return field_fail(field, PROBLEM_OFF_MAP, "is on floor %u, but the map's floors are 0 to %u.", place->floor,
                          frame_levels(frame) - 1);
    }
    if (frame->graph) {
        return field_fail(
            field, PROBLEM_OFF_MAP,
            "is at x %g and y %g, with no node that can be used within %g m. Name a node, or move nearer to one.",
            place->x, place->y, GRAPH_CATCH_M);
    }
    const Storey *floor = &frame->floors[place->floor];
    if (place->form == PLACE_CELL) {
        return field_fail(field, PROBLEM_OFF_MAP,
                          "names [%.0f, %.0f], which is off the map. Its cells run from [0, 0] to [%d, %d], as "
                          "[column, row].",
                          place->x, place->y, floor->width - 1, floor->height - 1);
    }
    const Point size = {floor->width * frame->resolution, floor->height * frame->resolution};
    const Point far = frame_direction(frame, place->floor, size, PLACE_POSE);
    return field_fail(field, PROBLEM_OFF_MAP,
                      "is off the map, at x %g and y %g. The map has opposite corners at (%g, %g) and (%g, %g).",
                      place->x, place->y, floor->x, floor->y, floor->x + far.x, floor->y + far.y);
}

static bool fail_no_station(const Field *field, const Place *place, const Id *name, const Frame *frame) {
    if (frame->graph && !place->is_station) {
        return field_fail(field, PROBLEM_UNKNOWN_NODE,
                          "names \"%s\", which is no node or station of this map. GET .../export lists them.",
                          name->text);
    }
    uint64_t number = 0;
    if (!frame->graph && text_to_number((Text){name->text, strlen(name->text)}, &number)) {
        return field_fail(field, PROBLEM_BAD_VALUE, "is %s, which is no station of this map. A cell is written [x, y].",
                          name->text);
    }
    return field_fail(field, PROBLEM_UNKNOWN_STATION,
                      "names \"%s\", which is no station of this map. Add it with PUT .../stations/%s.", name->text,
                      name->text);
}

/* `names` are the values that the layout knows, or NULL. */
static bool fail_vehicle(const Field *place, const char *key, const char *cause, const Graph *graph,
                         const Names *names) {
    const Field vehicle = field_member(place->parent, "vehicle");
    const Field field = field_member(&vehicle, key);
    char choices[sizeof field.problem->detail / 2] = "true or false";
    for (size_t i = 0, size = 0; names && i < names->count && size < sizeof choices; i++) {
        size += (size_t)snprintf(choices + size, sizeof choices - size, "%s\"%s\"", i ? ", " : "one of ",
                                 graph_words(graph, names->names[i]));
    }
    return field_fail(&field, PROBLEM_MISSING_KEY, "is absent or unknown, and this layout has %s. Give %s.", cause,
                      choices);
}

bool field_fail_place(const Field *field, Status status, const Place *place, const Id *name, const Frame *frame) {
    const Graph *graph = frame->graph;
    switch (status) {
    case STATUS_OFF_MAP:
        return fail_off_map(field, place, frame);
    case STATUS_NEEDS_UNITS:
        return field_fail(field, PROBLEM_WRONG_UNITS,
                          "is written as a cell, but this is a ROS map. For metres write {\"x\": %.0f, \"y\": %.0f}; "
                          "for cells add ?units=cells.",
                          place->x, place->y);
    case STATUS_NEEDS_RESOLUTION:
        return field_fail(field, PROBLEM_WRONG_UNITS,
                          "is in metres, but the map has no resolution. Write a cell, [x, y], or upload the map with "
                          "a resolution.");
    case STATUS_NEEDS_FLOOR:
        return field_fail(field, PROBLEM_MISSING_KEY, "must name its floor, since the vehicle is not on floor 0.");
    case STATUS_OTHER_FLOOR:
        return field_fail(field, PROBLEM_BAD_VALUE, "has corners on different floors. Keep a shape to one floor.");
    case STATUS_NO_STATION:
        return fail_no_station(field, place, name, frame);
    case STATUS_MANY_PLACES:
        return field_fail(field, PROBLEM_BAD_VALUE, "must be one place, but station \"%s\" has several.", name->text);
    case STATUS_NEEDS_GRAPH:
        return field_fail(field, PROBLEM_NEEDS_GRAPH,
                          "names a node or an edge, but this map is a grid. Use cells or poses, with no last_node.");
    case STATUS_NEEDS_METRES:
        return field_fail(field, PROBLEM_WRONG_UNITS,
                          "is written in cells, but this map is a graph. Name a node, or write metres as " POSE_FORM
                          ".");
    case STATUS_NO_NODE:
        return field_fail(field, PROBLEM_UNKNOWN_NODE,
                          "names \"%s\"%s, which is no node of this map. GET .../export lists them.", name->text,
                          place->has_last_node ? " as its last_node" : "");
    case STATUS_NO_ACTION:
        return field_fail(field, PROBLEM_UNKNOWN_ACTION,
                          "asks for an action that no node of \"%s\" offers to this vehicle. GET .../export lists the "
                          "actions of each node, and the types that they are for.",
                          name->text);
    case STATUS_NEEDS_TYPE:
        return fail_vehicle(field, "type", "rules for each type of vehicle", graph, &graph->types);
    case STATUS_NEEDS_LOAD:
        return fail_vehicle(field, "loaded", "edges that depend on the load", graph, NULL);
    case STATUS_NEEDS_LOAD_SET:
        return fail_vehicle(field, "load_set", "edges that admit only some loads", graph, &graph->load_sets);
    default:
        return problem_no_memory(field->problem);
    }
}
