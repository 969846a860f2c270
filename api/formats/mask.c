#include "api/formats/mask.h"

/* A step along the map's rows, and one along its columns, in the mask's cells. */
typedef struct {
    const Grid *mask, *map;
    Point across, up;
} Lookup;

static Point direction_on_mask(const Grid *mask, const Grid *map, Point direction) {
    const double ratio = map->frame->resolution / mask->frame->resolution;
    const Point in_world = frame_direction(map->frame, 0, direction, PLACE_POSE);
    return frame_direction(mask->frame, 0, (Point){in_world.x * ratio, in_world.y * ratio}, PLACE_CELL);
}

/* A centre this near the border of two mask cells, in cells, is on it, whichever way the arithmetic has rounded. */
#define ON_BORDER 1e-6

/* Returns whether any of the area is on the mask. The rows of `values` are TILE_SIDE apart. */
static bool look_up(const Lookup *lookup, GridLayer layer, Rect area, uint16_t *values) {
    const Grid *mask = lookup->mask;
    const Place pose = frame_place(lookup->map->frame, point_of((Cell){area.x0, area.y0}), PLACE_POSE);
    const Point first = frame_point(mask->frame, &pose);
    bool overlaps = false;
    for (int32_t y = 0; y <= area.y1 - area.y0; y++) {
        for (int32_t x = 0; x <= area.x1 - area.x0; x++) {
            const double column = first.x + 0.5 + ON_BORDER + x * lookup->across.x + y * lookup->up.x;
            const double row = first.y + 0.5 + ON_BORDER + x * lookup->across.y + y * lookup->up.y;
            const bool inside = column >= 0 && column < mask->width && row >= 0 && row < mask->height;
            values[y * TILE_SIDE + x] =
                inside ? layer_at(mask->layers[layer], (Cell){(int32_t)column, (int32_t)row}) : 0;
            overlaps |= inside;
        }
    }
    return overlaps;
}

bool mask_lay(const Grid *mask, GridLayer layer, Grid *map, bool *overlaps) {
    *overlaps = frames_align(mask->frame, map->frame);
    if (*overlaps) {
        layer_release(map->layers[layer]);
        map->layers[layer] = layer_retain(mask->layers[layer]);
        return true;
    }
    const Lookup lookup = {mask, map, direction_on_mask(mask, map, (Point){1, 0}),
                           direction_on_mask(mask, map, (Point){0, 1})};
    for (TileIndex index = {0, 0}; index.row * TILE_SIDE < map->height; index.row++) {
        for (index.column = 0; index.column * TILE_SIDE < map->width; index.column++) {
            const Rect area = rect_intersection(tile_rect(index), grid_bounds(map));
            uint16_t values[TILE_CELLS];
            *overlaps |= look_up(&lookup, layer, area, values);
            if (!layer_write_area(&map->layers[layer], area, values, TILE_SIDE)) {
                return false;
            }
        }
    }
    return true;
}
