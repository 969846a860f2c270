#include "tests/unit/simulation/layouts.h"

#include "scripts/simulator/map_files.h"
#include "tests/support/floor.h"

static void set_walls(const Floor *floor, Rect area, bool wall) {
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            floor_at(floor, cell)->wall = wall;
        }
    }
}

/* Frees the floor. */
static json_t *map_of(Floor floor) {
    json_t *rows = json_array();
    char *letters = must_allocate((size_t)floor.width + 1, 1);
    for (Cell cell = {0, 0}; cell.y < floor.height; cell.y++) {
        for (cell.x = 0; cell.x < floor.width; cell.x++) {
            letters[cell.x] = floor_at(&floor, cell)->wall ? '#' : '.';
        }
        json_array_append_new(rows, json_string(letters));
    }
    free(letters);
    floor_free(&floor);
    return json_pack("{so}", "rows", rows);
}

static json_t *with(json_t *map, const char *members) {
    json_object_update_new(map, must_have(json_loads(members, 0, NULL)));
    return map;
}

/* Three racks across and four down, with a hall to each side. */
static Floor racks(Cell rack, int32_t aisle, int32_t hall) {
    const Cell period = {rack.x + aisle, rack.y + aisle};
    const Floor floor = floor_new(3 * period.x - aisle + 2 * hall, 4 * period.y + aisle);
    for (int32_t i = 0; i < 12; i++) {
        const Cell corner = {hall + i % 3 * period.x, aisle + i / 3 * period.y};
        set_walls(&floor, (Rect){corner.x, corner.y, corner.x + rack.x - 1, corner.y + rack.y - 1}, true);
    }
    return floor;
}

static json_t *warehouse(Dice *dice) {
    return map_of(racks((Cell){dice_roll(dice, 4, 8), 2}, 1, 4));
}

static json_t *even_racks(Dice *dice) {
    const int32_t length = 2 * dice_roll(dice, 2, 3) + 1;
    return map_of(racks((Cell){length, 2 * dice_roll(dice, 0, 1) + 1}, 1, 1));
}

static json_t *one_way_aisles(Dice *dice) {
    return with(map_of(racks((Cell){6, 2}, 1, dice_roll(dice, 2, 3))),
                "{\"zones\": [{\"zone\": \"east\", \"rect\": [3, 3, 21, 3], \"one_way\": [1, 0]},"
                "{\"zone\": \"west\", \"rect\": [3, 6, 21, 6], \"one_way\": [-1, 0]},"
                "{\"zone\": \"also-west\", \"rect\": [3, 9, 21, 9], \"one_way\": [-1, 0]}]}");
}

/* Three by three, with a door of one cell in each wall. */
static json_t *rooms(Dice *dice) {
    enum { PERIOD = 6, SIDE = 3 * PERIOD - 1 };
    const Floor floor = floor_new(SIDE, SIDE);
    for (int32_t line = PERIOD - 1; line < SIDE; line += PERIOD) {
        set_walls(&floor, (Rect){line, 0, line, SIDE - 1}, true);
        set_walls(&floor, (Rect){0, line, SIDE - 1, line}, true);
    }
    for (int32_t line = PERIOD - 1; line < SIDE; line += PERIOD) {
        for (int32_t room = 0; room < SIDE; room += PERIOD) {
            floor_at(&floor, (Cell){line, room + dice_roll(dice, 0, PERIOD - 2)})->wall = false;
            floor_at(&floor, (Cell){room + dice_roll(dice, 0, PERIOD - 2), line})->wall = false;
        }
    }
    return map_of(floor);
}

static json_t *gated_halls(Dice *dice) {
    const Floor floor = floor_new(dice_roll(dice, 14, 18), 9);
    set_walls(&floor, (Rect){6, 0, 7, 8}, true);
    set_walls(&floor, (Rect){6, 1, 7, 1}, false);
    set_walls(&floor, (Rect){6, 6, 7, 7}, false);
    return with(map_of(floor), "{\"zones\": [{\"zone\": \"narrow\", \"rect\": [6, 1, 7, 1], \"gate\": true},"
                               "{\"zone\": \"wide\", \"rect\": [6, 6, 7, 7], \"gate\": true}]}");
}

static json_t *clutter(Dice *dice) {
    return map_of(floor_cluttered(20, 20, 20, dice));
}

static json_t *comb(Dice *dice) {
    const int32_t spine = dice_roll(dice, 1, 2);
    const Floor floor = floor_new(21, spine + dice_roll(dice, 3, 5));
    for (int32_t x = 1; x < floor.width; x += 2) {
        set_walls(&floor, (Rect){x, spine, x, floor.height - 1}, true);
    }
    return map_of(floor);
}

static json_t *open_square(Dice *dice) {
    return map_of(floor_new(dice_roll(dice, 7, 8), 7));
}

/* A maze with no loop: each junction opens to the left or upwards. */
static json_t *tree(Dice *dice) {
    const Floor floor = floor_new(9, 9);
    set_walls(&floor, (Rect){0, 0, 8, 8}, true);
    for (int32_t i = 1; i < 25; i++) {
        const Cell cell = {i % 5 * 2, i / 5 * 2};
        const bool left = !cell.y || (cell.x && dice_percent(dice, 50));
        set_walls(&floor, (Rect){cell.x - 2 * left, cell.y - 2 * !left, cell.x, cell.y}, false);
    }
    return map_of(floor);
}

/* In cells of 0.1 m, and askew. */
static json_t *fine_racks(Dice *dice) {
    const int32_t length = dice_roll(dice, 20, 30);
    return with(map_of(racks((Cell){length, 8}, dice_roll(dice, 18, 24), 30)),
                "{\"resolution\": 0.1, \"origin\": [-3, 2, 0.3]}");
}

static json_t *two_floors(Dice *dice) {
    json_t *ground = map_of(floor_new(dice_roll(dice, 7, 9), 6));
    json_t *upper = map_of(racks((Cell){2, 1}, 1, 2));
    return with(json_pack("{s[oo]}", "floors", ground, upper),
                "{\"lifts\": [{\"places\": [[0, 0, 0], [0, 0, 1]], \"cost\": 3}]}");
}

enum { MESH_SIDE = 5, MESH_NODES = MESH_SIDE * MESH_SIDE };
#define MESH_SPACING 3.0

static json_t *node_at(const json_t *graph, int32_t number) {
    return json_array_get(json_object_get(graph, "nodes"), (size_t)number);
}

/* Nodes in rows, each up to `scatter` decimetres off its place. */
static json_t *mesh_nodes(int32_t count, int32_t scatter, Dice *dice) {
    json_t *nodes = json_array();
    for (int32_t i = 0; i < count; i++) {
        const int32_t row = i % MESH_NODES / MESH_SIDE;
        const double x = i % MESH_SIDE * MESH_SPACING + dice_roll(dice, -scatter, scatter) / 10.0;
        const double y = row * MESH_SPACING + dice_roll(dice, -scatter, scatter) / 10.0;
        json_array_append_new(nodes, json_pack("{sosfsf}", "id", json_sprintf("n%d", i), "x", x, "y", y));
    }
    return json_pack("{sos[]}", "nodes", nodes, "edges");
}

/* `members` is JSON, or NULL. */
static void add_edge(json_t *graph, int32_t from, int32_t to, const char *members) {
    json_t *edge = json_pack("{sOsO}", "from", json_object_get(node_at(graph, from), "id"), "to",
                             json_object_get(node_at(graph, to), "id"));
    json_array_append_new(json_object_get(graph, "edges"), members ? with(edge, members) : edge);
}

static void add_lane(json_t *graph, int32_t one, int32_t other, const char *members) {
    add_edge(graph, one, other, members);
    add_edge(graph, other, one, members);
}

/* Joins the mesh whose first node is `first`. Lanes out of its middle column, to the right, get `members`. */
static void add_mesh_lanes(json_t *graph, int32_t first, const char *members) {
    for (int32_t i = 0; i < MESH_NODES; i++) {
        if (i % MESH_SIDE + 1 < MESH_SIDE) {
            add_lane(graph, first + i, first + i + 1, i % MESH_SIDE == MESH_SIDE / 2 ? members : NULL);
        }
        if (i + MESH_SIDE < MESH_NODES) {
            add_lane(graph, first + i, first + i + MESH_SIDE, NULL);
        }
    }
}

/* Diagonals cross with no node there, and pass near scattered nodes. */
static json_t *crossing_lanes(Dice *dice) {
    json_t *graph = mesh_nodes(MESH_NODES, 7, dice);
    add_mesh_lanes(graph, 0, NULL);
    for (int32_t i = 0; i + MESH_SIDE < MESH_NODES; i++) {
        if (i % MESH_SIDE + 1 < MESH_SIDE && dice_percent(dice, 40)) {
            add_lane(graph, i, i + MESH_SIDE + 1, NULL);
            add_lane(graph, i + 1, i + MESH_SIDE, NULL);
        }
    }
    return graph;
}

/* A ring round the edge, and streets inside it that each run one way. */
static json_t *one_way_lanes(Dice *dice) {
    json_t *graph = mesh_nodes(MESH_NODES, 3, dice);
    for (int32_t street = 0; street < MESH_SIDE; street++) {
        const bool back = street == MESH_SIDE - 1 || (street && dice_percent(dice, 50));
        for (int32_t i = 0; i + 1 < MESH_SIDE; i++) {
            add_edge(graph, street * MESH_SIDE + i + back, street * MESH_SIDE + i + !back, NULL);
            add_edge(graph, (i + !back) * MESH_SIDE + street, (i + back) * MESH_SIDE + street, NULL);
        }
    }
    return graph;
}

static json_t *mutex_groups(Dice *dice) {
    json_t *graph = mesh_nodes(MESH_NODES, 3, dice);
    add_mesh_lanes(graph, 0, "{\"mutex\": [\"bridges\"]}");
    for (int32_t i = 0; i < 3; i++) {
        with(node_at(graph, MESH_SIDE * (i + 1) + dice_roll(dice, 0, 1)), "{\"mutex\": [\"corner\"]}");
    }
    return graph;
}

/* Two levels, with a row of doors on the lower, and a lift's car off a corner of each. */
static json_t *doors_and_lift(Dice *dice) {
    json_t *graph = mesh_nodes(2 * MESH_NODES + 2, 3, dice);
    for (int32_t level = 0; level < 2; level++) {
        const int32_t car = 2 * MESH_NODES + level;
        const char *name = level ? "{\"level\": \"upper\"}" : "{\"level\": \"lower\"}";
        for (int32_t i = 0; i < MESH_NODES; i++) {
            with(node_at(graph, level * MESH_NODES + i), name);
        }
        with(with(node_at(graph, car), name), "{\"x\": -3, \"y\": 0, \"lift\": \"hoist\"}");
        add_mesh_lanes(graph, level * MESH_NODES, level ? NULL : "{\"door\": \"doors\"}");
        add_lane(graph, level * MESH_NODES, car, NULL);
    }
    add_lane(graph, 2 * MESH_NODES, 2 * MESH_NODES + 1, "{\"lift\": \"hoist\", \"fixed_cost\": 10}");
    return graph;
}

#define SIZES(small, large) .radii = {small, large}, .size_count = 2

const Layout DRAWN_LAYOUTS[] = {
    {"warehouse", warehouse, .crew = {30, 4}, .is_plain = true},
    {"even_racks", even_racks, .crew = {20, 3}, .is_plain = true},
    {"one_way_aisles", one_way_aisles, .crew = {20, 3}},
    {"rooms", rooms, .crew = {24, 4}, .is_plain = true},
    {"gated_halls", gated_halls, .crew = {12, 2}},
    {"clutter", clutter, .crew = {28, 4}, .is_plain = true},
    {"comb", comb, .crew = {10, 2}},
    {"crowd", open_square, .crew = {28, 6}},
    {"tree", tree, .crew = {4, 1}},
    {"fine_racks", fine_racks, .crew = {8, 2, SIZES(0.2, 0.45)}, .pitch = 0.6},
    {"two_floors", two_floors, .crew = {8, 2}},
    {"crossing_lanes", crossing_lanes, .crew = {6, 1, SIZES(0.3, 0.5)}},
    {"one_way_lanes", one_way_lanes, .crew = {8, 2}},
    {"mutex_groups", mutex_groups, .crew = {7, 1}},
    {"doors_and_lift", doors_and_lift, .crew = {8, 1}},
};
const size_t DRAWN_LAYOUT_COUNT = COUNT_OF(DRAWN_LAYOUTS);

const Layout PUBLIC_LAYOUTS[] = {
    {"opentcs_demo", .files = {"opentcs/Demo-01.v7.xml"}, .crew = {8, 2}},
    {"nav2_warehouse", .files = {"geojson/warehouse_graph.geojson"}, .crew = {12, 2}},
    {"nav2_depot", .files = {"ros/nav2_depot/depot.yaml", "ros/nav2_depot/depot.pgm"},
     .crew = {10, 2, SIZES(0.2, 0.45)}, .pitch = 0.5},
    {"rmf_hotel", .files = {"rmf/hotel_nav_graph.yaml"}, .crew = {4, 1}},
};
const size_t PUBLIC_LAYOUT_COUNT = COUNT_OF(PUBLIC_LAYOUTS);

bool layout_write(const Layout *layout, Dice *dice, Buffer *upload) {
    if (layout->draw) {
        buffer_add_json(upload, layout->draw(dice));
        return true;
    }
    char paths[COUNT_OF(layout->files)][1024];
    size_t count = 0;
    for (; count < COUNT_OF(paths) && layout->files[count]; count++) {
        snprintf(paths[count], sizeof paths[count], "%s/%s", getenv("FLEETPATH_TEST_MAPS"), layout->files[count]);
    }
    return !map_files_read((const char *const[]){paths[0], paths[1]}, count, upload);
}
