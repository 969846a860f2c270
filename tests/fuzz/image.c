/* Any bytes as the image of a ROS map, and as its keepout mask. */
#include "api/formats/form.h"
#include "tests/fuzz/target.h"

#define RULES "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\nmode: scale\n"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Text image = {(const char *)data, size};
    Buffer form = {0};
    form_add(&form, "yaml", LITERAL("resolution: 0.05\norigin: [0, 0, 0]\n" RULES));
    form_add(&form, "image", image);
    form_add(&form, "keepout_yaml", LITERAL("resolution: 0.03\norigin: [0.1, -0.1, 0.5]\n" RULES));
    form_add(&form, "keepout_image", image);
    form_close(&form);
    Desk desk;
    desk_open_small(&desk);
    require_well_formed(desk_send(&desk, "PUT /v1/maps/m", text_in(&form)));
    require(!desk.site || desk_call(&desk, "GET /v1/maps/m/picture.png?scale=0.7", "")->status == 200);
    desk_close(&desk);
    require(!host_bytes(&desk.host));
    buffer_free(&form);
    return 0;
}
