#include "planner/map/delta.h"

#include "planner/map/graph/area.h"
#include "planner/map/graph/nearby.h"
#include "planner/map/source.h"

/* Finding a polygon's cells looks at each corner for each row, which takes a fraction of the work of a cell. */
enum { CORNER_ROWS_PER_CELL = 16 };

uint64_t delta_weight(const Delta *delta, const Grid *grid) {
    uint64_t cells = delta->lifts_all ? roster_count(grid->rosters[ROSTER_SOURCES]) * TILE_SIDE : 0;
    for (size_t i = 0; i < delta->count && cells <= delta->max_cells; i++) {
        cells += where_weight(&delta->changes[i].where, grid);
    }
    return cells;
}

void delta_free(Delta *delta) {
    for (size_t i = 0; i < delta->count; i++) {
        where_free(&delta->changes[i].where);
    }
    free(delta->changes);
    *delta = (Delta){0};
}

typedef struct {
    const Delta *delta;
    const DeltaContext *context;
    Grid *grid;
    Source *source;    /* NULL if only plain blocks can be concerned */
    uint16_t term;     /* 0 for plain blocks */
    Layer *under_body; /* NULL until a block meets the box of a body */
    Layer *kept_walls; /* marks the walls counted, so that overlapping changes count each once */
    uint64_t walls_kept, cells;
    Areas areas;
} Editor;

static bool set_cell(Layer **layer, Cell cell, uint16_t value) {
    return value == layer_at(*layer, cell) || layer_set(layer, cell, value);
}

static bool mark(const Editor *editor, Layer **marks, Cell cell) {
    const Grid *grid = editor->grid;
    *marks = *marks ? *marks : layer_new(grid_budget(grid), grid->width, grid->height);
    return *marks && set_cell(marks, cell, 1);
}

static bool count_kept_wall(Editor *editor, Cell cell) {
    editor->walls_kept += !editor->kept_walls || !layer_at(editor->kept_walls, cell);
    return mark(editor, &editor->kept_walls, cell);
}

static bool mark_body(Editor *editor, const Body *body, Rect within) {
    const Cell middle = cell_at(body->centre);
    const Rect box = rect_intersection(rect_grow(rect_of(middle), (int32_t)body->radius + 1),
                                       rect_intersection(within, frame_floor_around(editor->grid->frame, middle)));
    for (Cell cell = {box.x0, box.y0}; !rect_is_empty(box) && cell.y <= box.y1; cell.y++) {
        for (cell.x = box.x0; cell.x <= box.x1; cell.x++) {
            const Point nearest = {clamp(body->centre.x, cell.x - 0.5, cell.x + 0.5),
                                   clamp(body->centre.y, cell.y - 0.5, cell.y + 0.5)};
            const bool under =
                cell_equal(cell, middle) || point_distance(nearest, body->centre) < body->radius - POINT_EPSILON;
            if (under && !mark(editor, &editor->under_body, cell)) {
                return false;
            }
        }
    }
    return true;
}

static bool mark_body_on_graph(Editor *editor, const Body *body) {
    const Place centre = {body->centre.x, body->centre.y, .floor = (uint8_t)body->floor};
    const uint32_t node =
        graph_nearest_node(editor->grid->frame->graph, &centre, body->radius + POINT_EPSILON, GRAPH_ALL);
    return node == GRAPH_NONE || mark(editor, &editor->under_body, element_cell(node));
}

static bool mark_bodies(Editor *editor) {
    Rect within = RECT_EMPTY;
    for (size_t i = 0; editor->context->body_count && i < editor->areas.count; i++) {
        within = rect_union(within, editor->areas.areas[i]);
    }
    editor->cells += editor->context->body_count / TILE_SIDE;
    for (size_t i = 0; i < editor->context->body_count; i++) {
        const Body *body = &editor->context->bodies[i];
        if (!(editor->grid->frame->graph ? mark_body_on_graph(editor, body) : mark_body(editor, body, within))) {
            return false;
        }
    }
    return true;
}

static bool edit_block(Editor *editor, Cell cell, bool blocked) {
    Layer **blocks = &editor->grid->layers[GRID_BLOCKS];
    if (editor->delta->lifts_all) {
        return set_cell(blocks, cell, 0);
    }
    if (blocked && editor->under_body && layer_at(editor->under_body, cell)) {
        return true;
    }
    if (editor->source && !source_mark(editor->source, editor->grid, cell, blocked ? editor->term : 0)) {
        return false;
    }
    const uint16_t of_sources = layer_at(*blocks, cell) & (uint16_t)~BLOCK_PLAIN;
    return *editor->delta->source.text || set_cell(blocks, cell, of_sources | (blocked && !editor->term));
}

static bool edit_cell(Editor *editor, const Change *change, Cell cell) {
    Layer **layers = editor->grid->layers;
    uint16_t layout = layer_at(layers[GRID_LAYOUT], cell);
    if (change->wall != SWITCH_KEEP) {
        layout =
            (uint16_t)(change->wall == SWITCH_ON ? (layout & LAYOUT_SURCHARGE) | LAYOUT_WALL : layout & ~LAYOUT_WALL);
        if (!set_cell(&layers[GRID_LAYOUT], cell, layout)) {
            return false;
        }
    }
    const uint16_t cost =
        change->weight && change->weight == grid_uploaded_weight(editor->grid, cell) ? 0 : change->weight;
    return (!change->weight || set_cell(&layers[GRID_COSTS], cell, cost)) &&
           (change->blocked == SWITCH_KEEP || edit_block(editor, cell, change->blocked == SWITCH_ON)) &&
           (change->blocked != SWITCH_OFF || !(layout & LAYOUT_WALL) || count_kept_wall(editor, cell));
}

static bool edit_area(Editor *editor, const Change *change, Rect area) {
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            if (!edit_cell(editor, change, cell)) {
                return false;
            }
        }
    }
    return true;
}

static bool edit_areas(Editor *editor, const Change *change) {
    bool whole = true;
    for (size_t i = 0; whole && i < editor->areas.count; i++) {
        whole = edit_area(editor, change, editor->areas.areas[i]);
    }
    return whole;
}

/* A shape on a graph sets areas. What it undoes, it undoes for the elements that lie wholly in it too. */
static Status apply_shapes(Editor *editor, const Change *change, size_t *fault) {
    const Change undoing = {.blocked = change->blocked == SWITCH_OFF ? SWITCH_OFF : SWITCH_KEEP,
                            .wall = change->wall == SWITCH_OFF ? SWITCH_OFF : SWITCH_KEEP,
                            .weight = change->weight == WEIGHT_PLAIN ? WEIGHT_PLAIN : 0};
    Where where = {0};
    Status status = where_expand(&change->where, editor->grid, false, &where, fault);
    if (status == STATUS_OK) {
        status = areas_apply(change, &where, editor->delta, editor->context, editor->grid, &editor->cells);
    }
    editor->areas.count = 0;
    if (status == STATUS_OK && (undoing.blocked || undoing.wall || undoing.weight) &&
        !(areas_find_held(&where, editor->grid->frame->graph, &editor->areas) && edit_areas(editor, &undoing))) {
        status = STATUS_NO_MEMORY;
    }
    editor->cells += editor->areas.count;
    where_free(&where);
    return status;
}

static Status apply_change(Editor *editor, const Change *change, size_t *fault) {
    Areas *areas = &editor->areas;
    areas->count = 0;
    const Status status = where_cover(&change->where, editor->grid, editor->context->cells_meant, areas, fault);
    if (status != STATUS_OK) {
        return status;
    }
    editor->cells += areas_cells(areas);
    if (change->where.shape == SHAPE_POLYGON) {
        editor->cells += areas->count * (change->where.count / CORNER_ROWS_PER_CELL);
    }
    if (editor->cells > editor->delta->max_cells) {
        return STATUS_TOO_MANY_CELLS;
    }
    if ((change->blocked == SWITCH_ON && !mark_bodies(editor)) || !edit_areas(editor, change)) {
        return STATUS_NO_MEMORY;
    }
    return editor->grid->frame->graph && change->where.shape < SHAPE_NODE ? apply_shapes(editor, change, fault)
                                                                          : STATUS_OK;
}

static bool open_source(Editor *editor) {
    const Delta *delta = editor->delta;
    const int64_t now_ms = editor->context->now_ms;
    const bool plain = !*delta->source.text && !delta->life_ms;
    if (delta->lifts_all || (plain && !roster_find(editor->grid->rosters[ROSTER_SOURCES], &delta->source))) {
        return true;
    }
    editor->source = source_draft(editor->grid, &delta->source);
    if (editor->source && !plain) {
        editor->term = source_term(editor->source, now_ms, delta->life_ms ? now_ms + delta->life_ms : 0);
    }
    return editor->source && (plain || editor->term);
}

Status delta_apply(const Delta *delta, const DeltaContext *context, Grid *grid, uint64_t *walls_kept, Fault *fault) {
    Editor editor = {.delta = delta, .context = context, .grid = grid};
    Grid *base = delta->lifts_all ? grid_fork(grid) : NULL;
    Status status = (base || !delta->lifts_all) && open_source(&editor) ? STATUS_OK : STATUS_NO_MEMORY;
    for (size_t i = 0; status == STATUS_OK && i < delta->count; i++) {
        fault->change = i;
        status = apply_change(&editor, &delta->changes[i], &fault->place);
    }
    const Status committed = source_commit(editor.source, grid, status == STATUS_OK);
    status = status == STATUS_OK ? committed : status;
    if (status == STATUS_OK && base) {
        status = sources_forget_cleared(grid, base);
    }
    *walls_kept = editor.walls_kept;
    grid_release(base);
    layer_release(editor.kept_walls);
    layer_release(editor.under_body);
    free(editor.areas.areas);
    return status;
}
