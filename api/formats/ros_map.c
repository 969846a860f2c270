#include "api/formats/ros_map.h"

#include "api/formats/image.h"
#include "api/formats/mask.h"
#include "api/formats/ros_image.h"

#include <ctype.h>

enum { MOST_FILE_NAME = 255 };
typedef enum { SHEET_MAP, SHEET_KEEPOUT, SHEET_SPEED, SHEETS } Sheet;
typedef enum { FILE_YAML, FILE_IMAGE, FILES } SheetFile;

static const struct {
    const char *parts[FILES];
    GridLayer layer;
    const char *blank; /* the warning for a mask that does nothing */
} SHEET_TABLE[SHEETS] = {
    [SHEET_MAP] = {{"yaml", "image"}, GRID_LAYOUT, NULL},
    [SHEET_KEEPOUT] = {{"keepout_yaml", "keepout_image"}, GRID_KEEPOUT, "The keepout mask marks no cell of the map."},
    [SHEET_SPEED] = {{"speed_yaml", "speed_image"},
                     GRID_SPEEDS,
                     "The speed mask limits no cell of the map. Only values from 1 to 99 do, which need the mode scale "
                     "or raw."},
};

/* A file that was not sent has no data. */
typedef struct {
    Text files[SHEETS][FILES];
} Upload;

static bool looks_like_file_name(const FormPart *part) {
    const Text text = part->content;
    bool looks = !part->is_file && text.size <= MOST_FILE_NAME && !image_kind(text) && !text_starts_with(text, "{");
    for (size_t i = 0; looks && i < text.size; i++) {
        looks = !iscntrl((unsigned char)text.data[i]);
    }
    return looks;
}

static bool check_part(const FormPart *part, Sheet sheet, SheetFile file, Problem *problem) {
    const char *name = SHEET_TABLE[sheet].parts[file];
    const Text content = part->content;
    if (!content.size) {
        return problem_set(problem, PROBLEM_BAD_MAP, "The part \"%s\" is empty. Send the file: -F %s=@FILE.", name,
                           name);
    }
    if (looks_like_file_name(part)) {
        const int length = excerpt_length(content.size);
        return problem_set(problem, PROBLEM_BAD_MAP,
                           "The part \"%s\" holds the text \"%.*s\" and not a file. With curl, put an @ before the "
                           "file's name: -F %s=@%.*s",
                           name, length, content.data, name, length, content.data);
    }
    const char *kind = image_kind(content);
    const bool misplaced = file == FILE_YAML ? kind != NULL : !kind && ros_yaml_recognises(content);
    return !misplaced ||
           problem_set(problem, PROBLEM_BAD_MAP,
                       "The part \"%s\" holds %s. Are the parts swapped? The YAML file goes in \"%s\" and the image in "
                       "\"%s\".",
                       name, kind ? kind : "YAML", SHEET_TABLE[sheet].parts[FILE_YAML],
                       SHEET_TABLE[sheet].parts[FILE_IMAGE]);
}

static bool take_part(Upload *upload, const FormPart *part, Problem *problem) {
    for (Sheet sheet = 0; sheet < SHEETS; sheet++) {
        for (SheetFile file = 0; file < FILES; file++) {
            const char *name = SHEET_TABLE[sheet].parts[file];
            if (!text_equals(part->name, name)) {
                continue;
            }
            if (upload->files[sheet][file].data) {
                return problem_set(problem, PROBLEM_BAD_VALUE, "The part \"%s\" comes twice. Send it once.", name);
            }
            upload->files[sheet][file] = part->content;
            return check_part(part, sheet, file, problem);
        }
    }
    return problem_set(problem, PROBLEM_UNKNOWN_KEY,
                       "The part \"%.*s\" is not known. A ROS map has the parts yaml and image, and may have "
                       "keepout_yaml, keepout_image, speed_yaml and speed_image. Send a map of any other format as the "
                       "whole body, with --data-binary @FILE.",
                       excerpt_length(part->name.size), part->name.data);
}

static bool brings(const Upload *upload, Sheet sheet) {
    return sheet == SHEET_MAP || upload->files[sheet][FILE_YAML].data || upload->files[sheet][FILE_IMAGE].data;
}

static bool read_form(Multipart *form, Upload *upload, Problem *problem) {
    while (!multipart_is_over(form)) {
        FormPart part;
        if (!multipart_next(form, &part, problem) || !take_part(upload, &part, problem)) {
            return false;
        }
    }
    for (Sheet sheet = 0; sheet < SHEETS; sheet++) {
        const char *const *names = SHEET_TABLE[sheet].parts;
        for (SheetFile file = 0; file < FILES; file++) {
            if (brings(upload, sheet) && !upload->files[sheet][file].data) {
                return problem_set(problem, PROBLEM_MISSING_KEY,
                                   "The part \"%s\" is missing. Send both files: -F %s=@FILE.yaml -F %s=@FILE.pgm",
                                   names[file], names[FILE_YAML], names[FILE_IMAGE]);
            }
        }
    }
    return true;
}

static void blame_part(Sheet sheet, SheetFile file, Problem *problem) {
    const Problem cause = *problem;
    if (cause.code != PROBLEM_NO_MEMORY) {
        problem_set(problem, cause.code, "In the part \"%s\": %s", SHEET_TABLE[sheet].parts[file], cause.detail);
        problem->line = cause.line;
    }
}

static Grid *read_sheet(const Upload *upload, Sheet sheet, const Reader *reader) {
    RosYaml yaml;
    if (!ros_yaml_read(upload->files[sheet][FILE_YAML], &yaml, reader->problem)) {
        blame_part(sheet, FILE_YAML, reader->problem);
        return NULL;
    }
    Grid *grid = ros_image_read(upload->files[sheet][FILE_IMAGE], &yaml, SHEET_TABLE[sheet].layer, reader);
    if (!grid) {
        blame_part(sheet, FILE_IMAGE, reader->problem);
    }
    return grid;
}

static bool add_mask(const Upload *upload, Sheet sheet, Grid *map, const Reader *reader) {
    const GridLayer layer = SHEET_TABLE[sheet].layer;
    Grid *mask = read_sheet(upload, sheet, reader);
    bool overlaps = false;
    const bool laid = mask && (mask_lay(mask, layer, map, &overlaps) || problem_no_memory(reader->problem));
    grid_release(mask);
    if (laid && !overlaps) {
        reader_warn(reader,
                    "The mask in \"%s\" does not overlap the map, so it has no effect. Check the origin in \"%s\".",
                    SHEET_TABLE[sheet].parts[FILE_IMAGE], SHEET_TABLE[sheet].parts[FILE_YAML]);
    } else if (laid && !map->layers[layer]->tiles_in_use) {
        reader_warn(reader, "%s", SHEET_TABLE[sheet].blank);
    }
    return laid;
}

bool ros_map_read(Multipart *form, const Reader *reader, Survey *survey) {
    Upload upload = {0};
    Grid *map = read_form(form, &upload, reader->problem) ? read_sheet(&upload, SHEET_MAP, reader) : NULL;
    bool whole = map != NULL;
    for (Sheet sheet = SHEET_KEEPOUT; whole && sheet < SHEETS; sheet++) {
        whole = !brings(&upload, sheet) || add_mask(&upload, sheet, map, reader);
    }
    survey->grid = layout_end(map, whole);
    survey->brings_keepout = brings(&upload, SHEET_KEEPOUT);
    survey->brings_speeds = brings(&upload, SHEET_SPEED);
    return whole;
}
