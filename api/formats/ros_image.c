#include "api/formats/ros_image.h"

#include "api/formats/image.h"
#include "api/formats/occupancy.h"

#include <inttypes.h>

/* What map savers write for unknown space. */
enum { SHADE_UNMAPPED = 205 };

/* In float, as Nav2 has it, since that settles a grey which lies right on a threshold. */
static int32_t occupancy_of(Shade shade, const RosYaml *yaml, int32_t least_between) {
    if (shade == SHADE_TRANSPARENT) {
        return OCCUPANCY_UNKNOWN;
    }
    if (yaml->mode == MODE_RAW) {
        return shade <= OCCUPANCY_FULL ? shade : OCCUPANCY_UNKNOWN;
    }
    const float lightness = (float)shade / (float)SHADE_WHITE;
    const float share = yaml->negate ? lightness : 1.0F - lightness;
    const float free_up_to = (float)yaml->free_thresh;
    const float full_from = (float)yaml->occupied_thresh;
    if (share <= free_up_to) {
        return OCCUPANCY_FREE;
    }
    if (share >= full_from) {
        return OCCUPANCY_FULL;
    }
    const int32_t between = (int32_t)lroundf((share - free_up_to) / (full_from - free_up_to) * (float)OCCUPANCY_FULL);
    return yaml->mode == MODE_SCALE ? max_i32(least_between, min_i32(between, OCCUPANCY_FULL - 1)) : OCCUPANCY_UNKNOWN;
}

/* Nav2's speed masks have a background of 254 with a free_thresh of 0, and rely on its rounding to no limit. */
static uint16_t value_of(Shade shade, const RosYaml *yaml, GridLayer layer) {
    const int32_t occupancy = occupancy_of(shade, yaml, layer == GRID_SPEEDS ? OCCUPANCY_FREE : 1);
    if (layer == GRID_LAYOUT) {
        return layout_of_occupancy(occupancy, OCCUPANCY_FULL);
    }
    if (occupancy <= OCCUPANCY_FREE) {
        return 0;
    }
    return (uint16_t)(layer == GRID_SPEEDS ? OCCUPANCY_FULL - occupancy : occupancy);
}

Grid *ros_image_read(Text file, const RosYaml *yaml, GridLayer layer, const Reader *reader) {
    Raster raster = {.reader = reader, .plan = yaml->plan, .layer = layer, .watched = SHADE_UNMAPPED};
    for (size_t shade = 0; shade < SHADES; shade++) {
        raster.values[shade] = value_of((Shade)shade, yaml, layer);
    }
    const bool frees_unmapped =
        layer == GRID_LAYOUT && yaml->mode == MODE_TRINARY && !yaml->negate && !raster.values[SHADE_UNMAPPED];
    if (frees_unmapped) {
        raster.values[SHADE_UNMAPPED] = LAYOUT_UNKNOWN;
    }
    Grid *grid = image_read(file, &raster);
    if (grid && frees_unmapped && raster.watched_count) {
        reader_warn(reader,
                    "%" PRIu64 " cells of grey 205 were read as unknown, which is what map savers mean by it, though "
                    "free_thresh %g would make them free. Write free_thresh: 0.196 to say so, or paint them white if "
                    "they are floor.",
                    raster.watched_count, yaml->free_thresh);
    }
    return grid;
}
