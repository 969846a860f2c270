#include "tests/unit/lottery.h"

#include "tests/support/yard.h"

static const Id TYPES[] = {{"tug"}, {"forklift"}};

double roll_share(Dice *dice) {
    return dice_roll(dice, 0, 1000002) / 1000003.0;
}

static double roll_between(Dice *dice, double least, double most) {
    return least + (most - least) * roll_share(dice);
}

Spot roll_spot(Dice *dice, const Layout *layout) {
    Spot spot = {.level = dice_roll(dice, 0, layout->level_count - 1)};
    spot.x = dice_roll(dice, 0, layout->floors[spot.level].width - 1);
    spot.y = dice_roll(dice, 0, layout->floors[spot.level].height - 1);
    return spot;
}

static Spot roll_spot_near(Dice *dice, const Layout *layout, Spot spot, int32_t reach) {
    const Floor *floor = &layout->floors[spot.level];
    spot.x = dice_roll(dice, max_i32(spot.x - reach, 0), min_i32(spot.x + reach, floor->width - 1));
    spot.y = dice_roll(dice, max_i32(spot.y - reach, 0), min_i32(spot.y + reach, floor->height - 1));
    return spot;
}

/* Kinds up to 3 are walls; then come unknown space, a cost, a keepout, and speed limits. */
static void paint_square(Square *square, int32_t kind, int32_t amount) {
    if (kind <= 5) {
        *square = (Square){.wall = kind <= 3, .unknown = kind == 4, .cost = kind == 5 ? amount : 1};
    } else if (kind == 6) {
        square->keepout = (uint8_t)(amount < 5 ? KEEPOUT_FORBIDDEN : 5 * amount);
    } else {
        square->speed_percent = (uint8_t)(10 * amount);
    }
}

/* The first three kinds paint only one edge of their patch. */
static void paint_patch(Dice *dice, const Layout *layout, bool with_masks) {
    const Spot corner = roll_spot(dice, layout);
    const Spot other = roll_spot_near(dice, layout, corner, 7);
    const int32_t kind = dice_roll(dice, 0, with_masks ? 8 : 5);
    const int32_t amount = dice_roll(dice, 2, 9);
    const Rect area = rect_between((Cell){corner.x, corner.y}, (Cell){other.x, other.y});
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            const bool on_edge = kind == 0 ? cell.x == corner.x : cell.y == corner.y;
            if (kind > 2 || on_edge) {
                paint_square(floor_at(&layout->floors[corner.level], cell), kind, amount);
            }
        }
    }
}

static void furnish(Dice *dice, Layout *layout, bool with_masks) {
    const Floor *ground = layout->floors;
    const int32_t cells_a_patch = dice_roll(dice, 70, 300);
    for (int32_t i = ground->width * ground->height * layout->level_count / cells_a_patch; i > 0; i--) {
        paint_patch(dice, layout, with_masks);
    }
    layout->lift_count = layout->level_count > 1 ? dice_roll(dice, 1, WORLD_LIFTS) : 0;
    const int32_t drift = dice_percent(dice, 50) ? 0 : 9;
    for (Lift *lift = layout->lifts; lift < layout->lifts + layout->lift_count; lift++) {
        const Spot shaft = roll_spot_near(dice, layout, (Spot){11, 10, 0}, 6);
        lift->cost = layout->resolution * dice_roll(dice, 1, 30);
        for (int32_t level = 0; level < layout->level_count; level++) {
            lift->stops[level] = roll_spot_near(dice, layout, (Spot){shaft.x, shaft.y, level}, drift);
        }
    }
}

Layout roll_layout(Dice *dice) {
    static const double RESOLUTIONS[] = {0.05, 0.1, 0.25, 1};
    Layout layout = {.resolution = RESOLUTIONS[dice_roll(dice, 0, 3)]};
    layout.yaw = dice_percent(dice, 40) ? 0 : roll_between(dice, -M_PI, M_PI);
    layout.level_count = dice_percent(dice, 65) ? 1 : dice_roll(dice, 2, WORLD_LEVELS);
    const int32_t most = layout.level_count > 1 ? 34 : 44;
    for (int32_t level = 0; level < layout.level_count; level++) {
        const int32_t width = dice_roll(dice, 20, most);
        layout.floors[level] = floor_new(width, dice_roll(dice, 18, most));
        layout.origins[level].x = roll_between(dice, -20, 20);
        layout.origins[level].y = roll_between(dice, -20, 20);
    }
    furnish(dice, &layout, dice_percent(dice, 60));
    return layout;
}

Grid *grid_of_layout(Budget *budget, const Layout *layout) {
    Frame *frame = frame_new(budget, (size_t)WORLD_LIFTS * WORLD_LEVELS);
    frame->resolution = layout->resolution;
    frame->floor_count = (uint32_t)layout->level_count;
    for (int32_t level = 0; level < layout->level_count; level++) {
        const Floor *floor = &layout->floors[level];
        frame->floors[level] = (Storey){floor->width, floor->height, layout->origins[level].x, layout->origins[level].y,
                                        .yaw = layout->yaw};
    }
    frame_stack(frame);
    for (int32_t i = 0; i < layout->lift_count * layout->level_count; i++) {
        const int32_t lift = i / layout->level_count;
        const Spot stop = layout->lifts[lift].stops[i % layout->level_count];
        frame_add_landing(
            frame, (Landing){{stop.x, stop.y + stop.level * frame->stride}, (uint32_t)lift, layout->lifts[lift].cost});
    }
    return grid_from_floors(budget, frame, layout->floors);
}

Layout roll_survey(Dice *dice, const Layout *old, bool aligned, bool with_masks) {
    Layout layout = *old;
    const double turn = aligned || dice_percent(dice, 40) ? 0 : roll_between(dice, -0.15, 0.15);
    int32_t side = 0;
    for (int32_t level = 0; level < old->level_count; level++) {
        side = max_i32(side, max_i32(old->floors[level].width, old->floors[level].height));
    }
    const double rim = 1 + side * fabs(turn);
    const double scale = aligned ? 1 : fmax(roll_between(dice, 0.8, 1.4), (side + 2 * rim + 2) / (WORLD_SIDE - 1));
    layout.resolution *= scale;
    layout.yaw += turn;
    for (int32_t level = 0; level < old->level_count; level++) {
        const Floor *floor = &old->floors[level];
        if (aligned) {
            layout.floors[level] = floor_new(floor->width, floor->height);
            continue;
        }
        const double before = (rim + roll_share(dice)) / scale;
        const Place origin = layout_pose(&layout, (Dot){-before - 0.5, -before - 0.5, level});
        layout.origins[level] = (Dot){origin.x, origin.y, level};
        layout.floors[level] = floor_new(max_i32((int32_t)((floor->width + 2 * rim + 2) / scale), 20),
                                         max_i32((int32_t)((floor->height + 2 * rim + 2) / scale), 18));
    }
    furnish(dice, &layout, with_masks);
    return layout;
}

static Place roll_pose_in(Dice *dice, const Layout *layout, Spot spot) {
    Dot dot = dot_of(spot);
    dot.x += roll_between(dice, -0.49, 0.49);
    dot.y += roll_between(dice, -0.49, 0.49);
    return layout_pose(layout, dot);
}

Place roll_place(Dice *dice, const Layout *layout, Spot spot, bool in_metres) {
    if (!in_metres) {
        return (Place){spot.x, spot.y, .form = PLACE_CELL, .floor = (uint8_t)spot.level, .has_floor = true};
    }
    Place pose = dice_percent(dice, 40) ? layout_pose(layout, dot_of(spot)) : roll_pose_in(dice, layout, spot);
    pose.has_yaw = dice_percent(dice, 50);
    pose.yaw = pose.has_yaw ? roll_between(dice, -7, 7) : 0;
    return pose;
}

Where roll_where(Dice *dice, const Layout *layout, Spot near, int32_t reach, Place *places) {
    Where where = {.places = places, .shape = (Shape)dice_roll(dice, SHAPE_CELL, SHAPE_POLYGON)};
    where.count = where.shape == SHAPE_CELL   ? 1
                  : where.shape == SHAPE_RECT ? 2
                                              : (size_t)dice_roll(dice, 3, WORLD_PLACES);
    const bool in_metres = dice_percent(dice, 50);
    for (size_t i = 0; i < where.count; i++) {
        const Spot spot = roll_spot_near(dice, layout, near, i ? reach : 0);
        places[i] = in_metres ? roll_pose_in(dice, layout, spot) : roll_place(dice, layout, spot, false);
    }
    return where;
}

ZoneRules roll_rules(Dice *dice) {
    ZoneRules rules = {.blocked = dice_percent(dice, 35)};
    rules.allow_exit = dice_percent(dice, 40);
    rules.weight = dice_percent(dice, 30) ? (uint16_t)dice_roll(dice, 100, 900) : 0;
    rules.max_speed = dice_percent(dice, 30) ? dice_roll(dice, 1, 8) / 4.0 : 0;
    if (dice_percent(dice, 40)) {
        rules.one_way.x = dice_roll(dice, -2, 2);
        rules.one_way.y = dice_roll(dice, -1, 1);
    }
    rules.loaded = dice_percent(dice, 25) ? (Load)dice_roll(dice, LOAD_LOADED, LOAD_EMPTY) : LOAD_UNSAID;
    rules.type_count = dice_percent(dice, 25);
    rules.types[0] = TYPES[dice_roll(dice, 0, 1)];
    return rules;
}

Vehicle roll_vehicle(Dice *dice, double resolution) {
    const struct {
        VehicleKey key;
        int32_t percent, least, most;
        double unit;
    } KEYS[] = {
        {VEHICLE_MOVES, 25, 1, 1, 4},
        {VEHICLE_RADIUS, 85, 0, 24, resolution / 10},
        {VEHICLE_MARGIN, 50, 0, 6, resolution / 4},
        {VEHICLE_TOLERANCE, 70, 0, 7, resolution * 0.37},
        {VEHICLE_TURN_COST, 35, 1, 12, resolution / 2},
        {VEHICLE_UNKNOWN, 40, 1, 5, 1},
        {VEHICLE_SPEED, 70, 1, 4, 0.5},
        {VEHICLE_SWITCH_MARGIN, 20, 1, 4, 0.05},
        {VEHICLE_LOADED, 60, LOAD_LOADED, LOAD_EMPTY, 1},
    };
    Vehicle vehicle = {0};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        if (dice_percent(dice, KEYS[i].percent)) {
            vehicle_set(&vehicle, KEYS[i].key, dice_roll(dice, KEYS[i].least, KEYS[i].most) * KEYS[i].unit);
        }
    }
    if (dice_percent(dice, 60)) {
        vehicle.type = TYPES[dice_roll(dice, 0, 1)];
        vehicle.given |= 1U << VEHICLE_TYPE;
    }
    return vehicle;
}
