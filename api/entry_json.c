#include "api/entry_json.h"

#include "api/source_json.h"
#include "api/zone_json.h"

enum { ENTRY_BYTES = 128, PLACE_BYTES = 32 };

const char *const ROSTER_NOUNS[GRID_ROSTERS] = {
    [ROSTER_ZONES] = "zone", [ROSTER_STATIONS] = "station", [ROSTER_SOURCES] = "source", [ROSTER_AREAS] = "area"};
const char *const ROSTER_LISTS[GRID_ROSTERS] = {
    [ROSTER_ZONES] = "zones", [ROSTER_STATIONS] = "stations", [ROSTER_SOURCES] = "sources", [ROSTER_AREAS] = "areas"};

/* In an upload that lists stations by name, the list of places may stand alone. */
static Field places_of(const Field *object) {
    return json_is_array(object->value) ? *object : field_member(object, "places");
}

static bool read_station_place(const Field *field, Station *station, size_t index) {
    Place *place = &station->places[index];
    Id node;
    if (!field_place(field, place, &node) ||
        !field_expect(field, !place->is_station, "a cell, a pose or a node, not a station")) {
        return false;
    }
    if (place->form == PLACE_STATION) {
        station->nodes = station->nodes ? station->nodes : calloc(station->count, sizeof(Id));
        if (!station->nodes) {
            return problem_no_memory(field->problem);
        }
        station->nodes[index] = node;
    }
    return true;
}

static Entry *read_station(const Field *object, const Id *name) {
    const Field list = places_of(object);
    size_t count = 0;
    if ((list.value != object->value && !field_object(object, "station, id, places")) || !field_array(&list, &count)) {
        return NULL;
    }
    if (!count || count > STATION_MAX_PLACES) {
        field_fail(&list, PROBLEM_BAD_VALUE, "must hold 1 to %d places.", STATION_MAX_PLACES);
        return NULL;
    }
    Station *station = station_new(name, count);
    if (!station) {
        problem_no_memory(object->problem);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const Field place = field_item(&list, i);
        if (!read_station_place(&place, station, i)) {
            entry_release(&station->entry);
            return NULL;
        }
    }
    return &station->entry;
}

static Entry *read_zone(const Field *object, GridRoster roster, const Id *name, int64_t now_ms) {
    Zone *zone = zone_new(name);
    if (!zone) {
        problem_no_memory(object->problem);
        return NULL;
    }
    if (!(roster == ROSTER_AREAS ? area_read : zone_read)(object, now_ms, zone)) {
        entry_release(&zone->entry);
        return NULL;
    }
    return &zone->entry;
}

static Field name_of(const Field *object, GridRoster roster) {
    const Field id = field_member(object, "id");
    return id.value && roster == ROSTER_STATIONS ? id : field_member(object, ROSTER_NOUNS[roster]);
}

/* A layout file may call its stations anything. */
static bool read_name(const Field *field, GridRoster roster, Id *name) {
    return roster == ROSTER_STATIONS ? field_name(field, name) : field_id(field, name);
}

Entry *entry_read(const Field *object, GridRoster roster, const Id *name, int64_t now_ms) {
    const Field named = name_of(object, roster);
    Id own = *name;
    if (named.value && !read_name(&named, roster, &own)) {
        return NULL;
    }
    if (!id_equal(&own, name)) {
        field_fail(&named, PROBLEM_BAD_VALUE, "must be \"%s\", or be left out.", name->text);
        return NULL;
    }
    return roster_holds_zones(roster) ? read_zone(object, roster, name, now_ms) : read_station(object, name);
}

bool entry_explain(const Field *object, GridRoster roster, const Entry *entry, Status status, size_t place,
                   const Frame *frame) {
    if (status == STATUS_TOO_MANY_ENTRIES) {
        return problem_set(object->problem, PROBLEM_TOO_MANY, "A map may have %d %s. Delete those that are not in use.",
                           GRID_MAX_ENTRIES, ROSTER_LISTS[roster]);
    }
    if (status == STATUS_NO_MEMORY) {
        return problem_no_memory(object->problem);
    }
    if (roster_holds_zones(roster)) {
        return where_explain(object, &((const Zone *)entry)->where, status, place, frame);
    }
    const Field list = places_of(object);
    const Field item = field_item(&list, place);
    const Station *station = (const Station *)entry;
    return field_fail_place(&item, status, &station->places[place], station->nodes ? &station->nodes[place] : NULL,
                            frame);
}

static bool load_named(const Field *object, GridRoster roster, const Id *name, int64_t now_ms, Grid *grid) {
    if (roster_find(grid->rosters[roster], name)) {
        return field_fail(object, PROBLEM_BAD_VALUE, "repeats the %s \"%s\". Give each its own id.",
                          ROSTER_NOUNS[roster], name->text);
    }
    if (roster == ROSTER_SOURCES) {
        return source_load(object, name, now_ms, grid);
    }
    Entry *entry = entry_read(object, roster, name, now_ms);
    if (!entry) {
        return false;
    }
    size_t place = 0;
    const Status status = grid_add_entry(grid, roster, entry, true, &place);
    const bool added = status == STATUS_OK || entry_explain(object, roster, entry, status, place, grid->frame);
    entry_release(entry);
    return added;
}

bool entry_load(const Field *object, GridRoster roster, int64_t now_ms, Grid *grid) {
    const Field named = name_of(object, roster);
    Id name = {""};
    return field_expect(object, json_is_object(object->value), "an object") &&
           ((roster == ROSTER_SOURCES && !field_is_given(&named)) || read_name(&named, roster, &name)) &&
           load_named(object, roster, &name, now_ms, grid);
}

bool roster_load(const Field *list, GridRoster roster, int64_t now_ms, Grid *grid) {
    size_t count = 0;
    bool read = json_is_object(list->value) || field_array(list, &count);
    for (size_t i = 0; read && i < count; i++) {
        const Field object = field_item(list, i);
        read = entry_load(&object, roster, now_ms, grid);
    }
    for (void *at = json_object_iter(list->value); read && at; at = json_object_iter_next(list->value, at)) {
        const Field object = field_member(list, json_object_iter_key(at));
        const bool is_station = roster == ROSTER_STATIONS;
        Id name;
        read = (is_station ? name_from_text : id_from_text)((Text){object.key, json_object_iter_key_len(at)}, &name)
                   ? load_named(&object, roster, &name, now_ms, grid)
                   : field_fail(&object, PROBLEM_BAD_ID, "must be named with %s", is_station ? NAME_RULE : ID_RULE);
    }
    return read;
}

static void write_station(Buffer *out, const Station *station, const Frame *frame) {
    for (size_t i = 0; i < station->count; i++) {
        buffer_add_text(out, i ? "," : ",\"places\":[");
        place_write_on(out, frame, &station->places[i], NULL);
    }
    buffer_add_text(out, "]");
}

void entry_write(Buffer *out, const Grid *grid, GridRoster roster, const Entry *entry, int64_t now_ms) {
    buffer_add_format(out, "{\"%s\":%s", ROSTER_NOUNS[roster], *entry->name.text ? "" : "null");
    if (*entry->name.text) {
        buffer_add_string(out, entry->name.text);
    }
    if (roster_holds_zones(roster)) {
        zone_write(out, (const Zone *)entry, grid->frame, now_ms);
    } else if (roster == ROSTER_STATIONS) {
        write_station(out, (const Station *)entry, grid->frame);
    } else {
        source_write(out, (const Source *)entry, grid, now_ms);
    }
    buffer_add_text(out, "}");
}

void roster_write(Buffer *out, const Grid *grid, GridRoster roster, int64_t now_ms) {
    buffer_add_format(out, "\"%s\":[", ROSTER_LISTS[roster]);
    for (size_t i = 0; i < roster_count(grid->rosters[roster]); i++) {
        buffer_add_text(out, i ? ",\n" : "");
        entry_write(out, grid, roster, grid->rosters[roster]->entries[i], now_ms);
    }
    buffer_add_text(out, "]");
}

size_t entry_json_size(GridRoster roster, const Entry *entry) {
    if (roster == ROSTER_SOURCES) {
        return ENTRY_BYTES + ((const Source *)entry)->layer->tiles_in_use * TILE_CELLS;
    }
    const size_t places =
        roster_holds_zones(roster) ? ((const Zone *)entry)->where.count : ((const Station *)entry)->count;
    return ENTRY_BYTES + places * PLACE_BYTES +
           (roster == ROSTER_ZONES ? ((const Zone *)entry)->open_count * ID_MAX_LENGTH : 0);
}

size_t roster_json_size(const Grid *grid, GridRoster roster) {
    size_t size = 0;
    for (size_t i = 0; i < roster_count(grid->rosters[roster]); i++) {
        size += entry_json_size(roster, grid->rosters[roster]->entries[i]);
    }
    return size;
}
