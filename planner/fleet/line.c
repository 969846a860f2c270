#include "planner/fleet/line.h"

#include "planner/fleet/trace.h"
#include "planner/search/sight.h"

typedef struct {
    Terrain *terrain;
    Vertex *items;
    size_t count, capacity;
    bool failed;
} Vertices;

static void push(Vertices *list, Vertex vertex) {
    Vertex *items = array_grow(list->items, list->count, &list->capacity, sizeof *items);
    list->failed |= !items;
    if (items) {
        list->items = items;
        items[list->count++] = vertex;
    }
}

static void take_cell(void *context, const Vertex *vertex) {
    Vertices *list = context;
    Vertex weighed = *vertex;
    weighed.weight = (uint16_t)terrain_weight(list->terrain, cell_at(vertex->point));
    push(list, weighed);
}

static bool sees(Terrain *terrain, Point from, const Vertex *to) {
    return sight_is_clear(terrain, from, to->point, &(SightLimits){to->weight, to->pace});
}

/* The leg that could replace the stretch between two vertices, if one can. */
static bool find_shortcut(const Vertices *list, size_t first, size_t last, Vertex *leg) {
    *leg = list->items[last];
    if (last == first + 1) {
        return true;
    }
    leg->shortcut = true;
    for (size_t i = first + 1; i <= last; i++) {
        const Vertex *vertex = &list->items[i];
        if (vertex->by_lift || !pace_equal(vertex->pace, leg->pace)) {
            return false;
        }
        leg->weight = vertex->weight < leg->weight ? vertex->weight : leg->weight;
    }
    return sees(list->terrain, list->items[first].point, leg);
}

/* How many vertices on, or back, the furthest is that one leg can reach. It doubles its stride, and then halves it. */
static size_t farthest_reach(const Vertices *list, size_t from, bool backwards, Vertex *leg) {
    const size_t most = backwards ? from : list->count - 1 - from;
    size_t reach = 0;
    bool growing = true;
    for (size_t stride = 1; stride && reach < most; stride = growing ? stride * 2 : stride / 2) {
        const size_t tried = reach + stride < most ? reach + stride : most;
        Vertex candidate;
        if (find_shortcut(list, backwards ? from - tried : from, backwards ? from : from + tried, &candidate)) {
            reach = tried;
            *leg = candidate;
        } else {
            growing = false;
        }
    }
    return reach;
}

/* The first pass leaves a vertex at each cell's length along its shortcuts, for the second to choose among. */
static void pull_forwards(const Vertices *cells, Vertices *pulled) {
    push(pulled, cells->items[0]);
    for (size_t at = 0; at + 1 < cells->count;) {
        Vertex leg = {0};
        const Point from = cells->items[at].point;
        at += farthest_reach(cells, at, false, &leg);
        const size_t pieces = leg.shortcut ? (size_t)point_distance(from, leg.point) : 1;
        for (size_t i = 1; i < pieces; i++) {
            Vertex piece = leg;
            piece.point = point_between(from, leg.point, (double)i / (double)pieces);
            push(pulled, piece);
        }
        push(pulled, leg);
    }
}

/* Leaves the vertices from the goal back to the start. */
static void pull_backwards(const Vertices *pulled, Vertices *reversed) {
    for (size_t at = pulled->count - 1; at > 0;) {
        Vertex leg = {0};
        at -= farthest_reach(pulled, at, true, &leg);
        push(reversed, leg);
    }
    push(reversed, pulled->items[0]);
}

static Line *smooth(const Way *way, Terrain *terrain) {
    Vertices cells = {.terrain = terrain};
    Vertices pulled = {.terrain = terrain};
    way_trace(way, TRACE_CELLS, take_cell, &cells);
    if (!cells.failed && cells.count) {
        pull_forwards(&cells, &pulled);
    }
    cells.count = 0;
    if (!pulled.failed && pulled.count) {
        pull_backwards(&pulled, &cells);
    }
    Line *line = cells.count && !cells.failed ? malloc(sizeof *line + cells.count * sizeof(Vertex)) : NULL;
    if (line) {
        atomic_init(&line->refs, 1);
        line->count = (uint32_t)cells.count;
        for (size_t i = 0; i < cells.count; i++) {
            line->vertices[i] = cells.items[cells.count - 1 - i];
        }
    }
    free(cells.items);
    free(pulled.items);
    return line;
}

/* The vertex that ends the leg which is nearest to the way's start, or 0 if none is within `*offset`. */
static uint32_t nearest_leg(const Way *way, const Way *old, double *offset) {
    const Vertex *vertices = old->line->vertices;
    uint32_t next = 0;
    for (uint32_t i = old->line_next; i < old->line->count; i++) {
        const double distance = segment_distance(vertices[i - 1].point, vertices[i].point, way->start);
        if (distance <= *offset && !vertices[i].by_lift &&
            frame_same_floor(way->frame, way->at, cell_at(vertices[i].point))) {
            *offset = distance;
            next = i;
        }
    }
    return next;
}

bool line_keep(Way *way, const Way *old, const LineQuestion *question) {
    Terrain *terrain = question->terrain;
    const Vertex *vertices = old->line->vertices;
    const uint32_t count = old->line->count;
    double offset = question->same_path ? INFINITY : fmax(question->tolerance, 1);
    const uint32_t next = point_equal(vertices[count - 1].point, way->goal) ? nearest_leg(way, old, &offset) : 0;
    /* A leg that is no shortcut is a step of the path that the line was drawn along, and may be part of a lead. */
    const bool steps_hold = question->unchanged || old->line_is_own;
    bool holds = next && (sees(terrain, way->start, &vertices[next]) ||
                          (!vertices[next].shortcut && steps_hold && offset <= question->tolerance &&
                           sight_keeps_radius(terrain, way->start, vertices[next].point)));
    for (const Vertex *to = vertices + next + 1; holds && !question->unchanged && to < vertices + count; to++) {
        holds = to->shortcut ? sees(terrain, to[-1].point, to)
                             : steps_hold && (to->by_lift || sight_keeps_radius(terrain, to[-1].point, to->point));
    }
    if (holds) {
        refcount_retain(&old->line->refs);
        line_release(way->line);
        way->line = old->line;
        way->line_next = next;
    }
    return holds;
}

void line_draw(Way *way, Terrain *terrain) {
    line_release(way->line);
    way->line = smooth(way, terrain);
    way->line_next = 1;
    way->line_is_own = true;
}

bool line_goes_on(const Way *way, const Way *old) {
    const uint32_t ahead = way->line ? way->line->count - way->line_next : 0;
    bool same = way->line && old->line && ahead <= old->line->count - old->line_next;
    for (uint32_t back = 1; same && way->line != old->line && back <= ahead; back++) {
        const Vertex *one = &way->line->vertices[way->line->count - back];
        const Vertex *other = &old->line->vertices[old->line->count - back];
        same = point_equal(one->point, other->point) && pace_equal(one->pace, other->pace);
    }
    return same;
}

bool line_touches(const Way *way, Rect area) {
    const Vertex *vertices = way->line->vertices;
    const double reach = way->reach + 1;
    for (uint32_t i = way->line_next; i < way->line->count; i++) {
        if (segment_meets(vertices[i - 1].point, vertices[i].point, area, reach) ||
            (i == way->line_next && segment_meets(way->start, vertices[i].point, area, reach))) {
            return true;
        }
    }
    return false;
}
