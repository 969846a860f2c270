#include "tests/bench/survey.h"

#include "api/desk.h"
#include "api/formats/form.h"
#include "scripts/simulator/whole_file.h"

#include <stdio.h>

static void fail(const char *path, const char *reason) {
    fprintf(stderr, "%s: %s\n", path, reason);
    exit(EXIT_FAILURE);
}

/* With a terminator after its size. */
static Buffer read_file(const char *path) {
    Buffer content = {0};
    if (!buffer_add_file(&content, path)) {
        fail(path, "it cannot be read");
    }
    return content;
}

static Buffer read_image(const char *yaml_path, const char *yaml) {
    char name[256];
    char path[4096];
    const char *key = strstr(yaml, "image:");
    const char *folder_end = strrchr(yaml_path, '/');
    if (!key || sscanf(key, "image: %255s", name) != 1) {
        fail(yaml_path, "it names no image");
    }
    snprintf(path, sizeof path, "%.*s%s", folder_end && *name != '/' ? (int)(folder_end + 1 - yaml_path) : 0, yaml_path,
             name);
    return read_file(path);
}

Floor floor_read_ros(const char *yaml_path, double *resolution) {
    Buffer yaml = read_file(yaml_path);
    Buffer image = read_image(yaml_path, yaml.data);
    Buffer form = form_of_map(text_in(&yaml), text_in(&image));
    Desk desk;
    desk_open(&desk);
    const Reply *reply = desk_send(&desk, "PUT /v1/maps/site", text_in(&form));
    if (!desk.site) {
        fail(yaml_path, reply->body.data);
    }
    const Grid *grid = site_map(desk.site)->grid;
    const Floor floor = floor_new(grid->width, grid->height);
    for (Cell cell = {0, 0}; cell.y < floor.height; cell.y++) {
        for (cell.x = 0; cell.x < floor.width; cell.x++) {
            floor_at(&floor, cell)->wall = cell_is_blocked(grid_state(grid, cell));
            floor_at(&floor, cell)->unknown = cell_is_unknown(grid_state(grid, cell));
        }
    }
    *resolution = grid->frame->resolution;
    desk_close(&desk);
    buffer_free(&yaml);
    buffer_free(&image);
    buffer_free(&form);
    return floor;
}
