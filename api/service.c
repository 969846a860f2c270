/* Calls about the daemon itself. */
#include "api/handlers.h"
#include "api/yaml_json.h"

#include <inttypes.h>

enum { PARSING_WORK_PER_BYTE = 8 };

__asm__(".pushsection .rodata\n"
        "openapi_yaml:\n"
        ".incbin \"api/openapi.yaml\"\n"
        ".byte 0\n"
        ".popsection\n");
extern const char openapi_yaml[] __attribute__((visibility("hidden")));

void write_openapi(Call *call) {
    call->reply.content_type = "application/yaml";
    buffer_add_text(&call->reply.body, openapi_yaml);
}

void write_openapi_json(Call *call) {
    yaml_write_as_json(&call->reply.body, openapi_yaml);
}

size_t size_of_openapi_json(const Call *call) {
    (void)call;
    return strlen(openapi_yaml) * PARSING_WORK_PER_BYTE;
}

void write_metrics_type(Call *call) {
    call->reply.content_type = "text/plain; version=0.0.4; charset=utf-8";
}

void write_ok(Call *call) {
    buffer_add_text(&call->reply.body, "{\"status\":\"ok\"}\n");
}

void write_about(Call *call) {
    Buffer *out = &call->reply.body;
    buffer_add_format(out,
                      "{\"name\":\"fleetpathd\",\"version\":\"%s\",\"may_write\":%s,\"limits\":{\"max_map_side\":%d",
                      FLEETPATH_VERSION, call->may_write ? "true" : "false", GRID_MAX_SIDE);
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        if (setting_is_limit(&SETTINGS[i])) {
            buffer_add_format(out, ",\"%s\":%" PRIu64, SETTINGS[i].name, setting_number(call->settings, &SETTINGS[i]));
        }
    }
    buffer_add_text(out, "}}\n");
}
