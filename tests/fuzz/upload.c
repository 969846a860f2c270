/* Any bytes as a map. What is accepted must come back from its own export unchanged. */
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Desk first;
    Desk second;
    desk_open_small(&first);
    desk_open_small(&second);
    require_well_formed(desk_send(&first, "PUT /v1/maps/m", (Text){(const char *)data, size}));
    if (first.site) {
        const char *exported = desk_call(&first, "GET /v1/maps/m/export", "")->body.data;
        require(desk_call(&second, "PUT /v1/maps/m", exported)->status == 201);
        require(strcmp(exported, desk_call(&second, "GET /v1/maps/m/export", "")->body.data) == 0);
    }
    desk_close(&first);
    desk_close(&second);
    return 0;
}
