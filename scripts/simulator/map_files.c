#include "scripts/simulator/map_files.h"

#include "api/formats/form.h"
#include "scripts/simulator/whole_file.h"

const char *map_files_read(const char *const *paths, size_t count, Buffer *body) {
    static const char *const PARTS[MAP_MOST_FILES] = {"yaml", "image", "keepout_yaml", "keepout_image"};
    if (count == 1) {
        return buffer_add_file(body, paths[0]) ? NULL : paths[0];
    }
    for (size_t i = 0; i < count; i++) {
        Buffer content = {0};
        const bool read = buffer_add_file(&content, paths[i]);
        if (read) {
            form_add(body, PARTS[i], text_in(&content));
        }
        buffer_free(&content);
        if (!read) {
            return paths[i];
        }
    }
    form_close(body);
    return NULL;
}
