/* Any bytes as a compressed body. What can be measured must inflate to just that size. */
#include "api/inflate.h"
#include "tests/fuzz/target.h"

enum { MOST_BYTES = 100000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer body = {0};
    buffer_add(&body, (const char *)data, size);
    Problem problem = {0};
    size_t plain_size = 0;
    if (!inflate_measure((Text){body.data, body.size}, MOST_BYTES, &plain_size, &problem)) {
        require(problem.code == PROBLEM_BAD_REQUEST);
    } else if (plain_size <= MOST_BYTES) {
        require(inflate_body(&body, plain_size, &problem) && body.size == plain_size);
    }
    buffer_free(&body);
    return 0;
}
