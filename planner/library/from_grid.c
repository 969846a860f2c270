#include "planner/library/handle.h"

#include "planner/ranges.h"

static bool check_grid(const FleetpathGrid *source, FleetpathError *error) {
    const FleetpathPose *origin = &source->origin;
    if (!argument_within(source->width, 1, GRID_MAX_SIDE, "width", error) ||
        !argument_within(source->height, 1, GRID_MAX_SIDE, "height", error) ||
        !argument_within((double)source->width * source->height, 1, GRID_MAX_CELLS, "width times height", error) ||
        !argument_pose(origin, "origin", error)) {
        return false;
    }
    if (source->resolution != 0) {
        return argument_within(source->resolution, LEAST_RESOLUTION, MOST_RESOLUTION, "resolution", error);
    }
    return (origin->x == 0 && origin->y == 0 && !origin->has_yaw) ||
           error_set(error, FLEETPATH_ERROR_ARGUMENT, "origin needs a resolution");
}

static Frame *build_frame(const FleetpathGrid *source, Budget *budget) {
    const FleetpathPose *origin = &source->origin;
    Frame *frame = frame_new(budget, 0);
    if (frame) {
        frame->resolution = source->resolution;
        frame->floors[frame->floor_count++] =
            (Storey){source->width, source->height, origin->x, origin->y, .yaw = origin->has_yaw ? origin->yaw : 0};
        frame_stack(frame);
    }
    return frame;
}

static bool write_tile(const FleetpathGrid *source, TileIndex index, Grid *grid, FleetpathError *error) {
    const Rect area = rect_intersection(tile_rect(index), grid_bounds(grid));
    uint16_t layout[TILE_CELLS];
    uint16_t costs[TILE_CELLS];
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell.y++) {
        for (cell.x = area.x0; cell.x <= area.x1; cell.x++) {
            const size_t at = (size_t)cell.y * (size_t)source->width + (size_t)cell.x;
            uint16_t weight = WEIGHT_PLAIN;
            if (source->costs && !argument_weight(source->costs[at], &weight, error)) {
                return error_in_item(error, "costs", at);
            }
            layout[tile_offset_of(cell)] = source->walls && source->walls[at] ? LAYOUT_WALL : 0;
            costs[tile_offset_of(cell)] = weight == WEIGHT_PLAIN ? 0 : weight;
        }
    }
    return (layer_write_area(&grid->layers[GRID_LAYOUT], area, layout, TILE_SIDE) &&
            layer_write_area(&grid->layers[GRID_COSTS], area, costs, TILE_SIDE)) ||
           error_no_memory(error);
}

static Grid *build_grid(const void *context, Budget *budget, FleetpathError *error) {
    const FleetpathGrid *source = context;
    Grid *grid = grid_taking_frame(budget, build_frame(source, budget), error);
    for (TileIndex index = {0, 0}; grid && index.row * TILE_SIDE < source->height; index.row++) {
        for (index.column = 0; index.column * TILE_SIDE < source->width; index.column++) {
            if (!write_tile(source, index, grid, error)) {
                grid_release(grid);
                return NULL;
            }
        }
    }
    return grid;
}

FleetpathMap *fleetpath_map_from_grid(const FleetpathGrid *grid, FleetpathError *error) {
    return argument_given(grid, "grid", error) && check_grid(grid, error)
               ? handle_new(build_grid, grid, grid->memory_bytes, error)
               : NULL;
}
