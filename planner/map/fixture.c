#include "planner/map/fixture.h"

#include "planner/map/edit.h"

#include <ctype.h>
#include <stdio.h>

enum { HASH_LETTERS = 9 };

/* A name that an id cannot hold gets a hash, so that two stay apart. */
static Id gate_id(FixtureKind kind, const char *name) {
    static const char *const PREFIXES[] = {
        [FIXTURE_DOOR] = "door:", [FIXTURE_LIFT] = "lift:", [FIXTURE_PERIPHERAL] = "peripheral:"};
    Id id = {""};
    size_t size = (size_t)(stpcpy(id.text, PREFIXES[kind]) - id.text);
    uint32_t hash = 2166136261U;
    bool is_altered = false;
    for (const char *letter = name; *letter; letter++) {
        const bool fits = isalnum((unsigned char)*letter) || strchr("._:-", *letter);
        hash = (hash ^ (unsigned char)*letter) * 16777619U;
        is_altered |= !fits || size == ID_MAX_LENGTH;
        if (size < ID_MAX_LENGTH) {
            id.text[size++] = (char)(fits ? *letter : '_');
        }
    }
    if (is_altered) {
        snprintf(id.text + min_i32((int32_t)size, ID_MAX_LENGTH - HASH_LETTERS), HASH_LETTERS + 1, "-%08x", hash);
    }
    return id;
}

static void begin_fixture(Fixtures *fixtures, FixtureKind kind, const char *name) {
    fixtures->items[fixtures->count++] =
        (Fixture){kind, kind == FIXTURE_MUTEX ? (Id){""} : gate_id(kind, name), {fixtures->member_count, 0}};
}

static void add_member(Fixtures *fixtures, uint32_t element) {
    fixtures->members[fixtures->member_count++] = element;
    fixtures->items[fixtures->count - 1].members.count++;
}

static bool begins_fixture(const Graph *graph, size_t index) {
    return !index || tags_compare(graph, &graph->tags[index - 1], &graph->tags[index]) != 0;
}

static void find_lifts(const Frame *frame, Fixtures *fixtures) {
    for (uint32_t lift = 0; fixtures->member_count < frame->landing_count; lift++) {
        char name[16];
        snprintf(name, sizeof name, "%u", lift);
        begin_fixture(fixtures, FIXTURE_LIFT, name);
        for (size_t i = 0; i < frame->landing_count; i++) {
            if (frame->landings[i].lift == lift) {
                add_member(fixtures, frame_landing_at(frame, frame->landings[i].cell));
            }
        }
    }
}

bool fixtures_find(const Frame *frame, Fixtures *fixtures) {
    const Graph *graph = frame->graph;
    const size_t members = graph ? graph->tag_count : frame->landing_count;
    size_t most = frame->landing_count;
    for (size_t i = 0; graph && i < members; i++) {
        most += begins_fixture(graph, i);
    }
    *fixtures = (Fixtures){malloc((most + 1) * sizeof(Fixture)), malloc((members + 1) * sizeof(uint32_t)), 0, 0};
    if (!fixtures->items || !fixtures->members) {
        return false;
    }
    find_lifts(frame, fixtures);
    for (size_t i = 0; graph && i < members; i++) {
        if (begins_fixture(graph, i)) {
            begin_fixture(fixtures, graph->tags[i].kind, graph_words(graph, graph->tags[i].name));
        }
        add_member(fixtures, graph->tags[i].element);
    }
    return true;
}

void fixtures_free(Fixtures *fixtures) {
    free(fixtures->items);
    free(fixtures->members);
    *fixtures = (Fixtures){0};
}

/* Its landings, its nodes, or else its first edge: a zone can name no more. */
static void describe(const Frame *frame, const uint32_t *members, uint32_t count, Where *where) {
    const Graph *graph = frame->graph;
    const GraphEdge *edge = graph ? element_edge(graph, *members) : NULL;
    where->shape = edge ? SHAPE_EDGE : SHAPE_CELLS;
    if (edge) {
        where->places[where->count++] = graph->nodes[edge->from].place;
        where->places[where->count++] = graph->nodes[edge->to].place;
    }
    for (const uint32_t *member = members; member < members + count; member++) {
        const GraphEdge *other = graph ? element_edge(graph, *member) : NULL;
        if (edge && other && other->from == edge->to && other->to == edge->from) {
            where->shape = SHAPE_LANE;
        } else if (!other) {
            where->places[where->count++] = graph ? graph->nodes[*member].place
                                                  : frame_place(frame, point_of(frame->landings[*member].cell),
                                                                frame->from_ros ? PLACE_POSE : PLACE_CELL);
        }
    }
}

static bool add_gate(Grid *grid, const Fixtures *fixtures, const Fixture *fixture) {
    Zone *zone = zone_new(&fixture->gate);
    if (!zone) {
        return false;
    }
    zone->rules.is_gate = true;
    zone->where.places = malloc((fixture->members.count + 1) * sizeof(Place));
    size_t fault = 0;
    if (zone->where.places) {
        describe(grid->frame, fixtures->members + fixture->members.first, fixture->members.count, &zone->where);
    }
    const bool added = zone->where.places && zone_place(zone, grid, true, &fault) == STATUS_OK &&
                       roster_put(&grid->rosters[ROSTER_ZONES], grid_budget(grid), &fixture->gate, &zone->entry);
    entry_release(&zone->entry);
    return added;
}

Grid *grid_with_gates(const Grid *grid) {
    Fixtures fixtures;
    Grid *fork = fixtures_find(grid->frame, &fixtures) ? grid_fork(grid) : NULL;
    for (const Fixture *fixture = fixtures.items; fork && fixture < fixtures.items + fixtures.count; fixture++) {
        const Zone *own = (const Zone *)roster_find(grid->rosters[ROSTER_ZONES], &fixture->gate);
        if (*fixture->gate.text && !(own && own->rules.is_gate) && !add_gate(fork, &fixtures, fixture)) {
            grid_release(fork);
            fork = NULL;
        }
    }
    fixtures_free(&fixtures);
    return fork;
}
