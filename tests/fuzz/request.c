/* A run of requests on one site, each as two lines: its method and target, and its body. */
#include "tests/fuzz/target.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Desk desk;
    desk_open_small(&desk);
    for (Text rest = {(const char *)data, size}; rest.size;) {
        const Text head = text_split(&rest, '\n');
        char line[256];
        snprintf(line, sizeof line, "%.*s", (int)head.size, head.data);
        require_well_formed(desk_send(&desk, line, text_split(&rest, '\n')));
    }
    desk_close(&desk);
    require(!host_bytes(&desk.host));
    return 0;
}
