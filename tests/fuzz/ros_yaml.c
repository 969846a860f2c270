/* Any bytes as the YAML of a ROS map, and as that of a mask over another map. */
#include "api/formats/form.h"
#include "tests/fuzz/target.h"

#define IMAGE LITERAL("P2 3 2 255 0 50 100 205 254 255")

static void upload(Buffer form) {
    Desk desk;
    desk_open_small(&desk);
    require_well_formed(desk_send(&desk, "PUT /v1/maps/m", text_in(&form)));
    require_well_formed(desk_call(&desk, "GET /v1/maps/m/export", ""));
    desk_close(&desk);
    require(!host_bytes(&desk.host));
    buffer_free(&form);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Text yaml = {(const char *)data, size};
    upload(form_of_map(yaml, IMAGE));
    Buffer form = {0};
    form_add(&form, "yaml",
             LITERAL("{resolution: 1, origin: [0, 0, 0], negate: 0, occupied_thresh: 1, free_thresh: 0}"));
    form_add(&form, "image", IMAGE);
    form_add(&form, "speed_yaml", yaml);
    form_add(&form, "speed_image", IMAGE);
    form_close(&form);
    upload(form);
    return 0;
}
