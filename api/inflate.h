/* Compressed request bodies: gzip with any number of members, zlib, or raw deflate, told apart by their content. */
#pragma once

#include "api/problem.h"

/* `content_encoding` is the header's value, or NULL. Fails for an encoding that cannot be read. */
bool encoding_is_compressed(const char *content_encoding, bool *compressed, Problem *problem);

bool body_is_gzip(Text body);

/* Finds the size without keeping the data. Stops once `*size` is over `most`, which is no failure. */
bool inflate_measure(Text body, uint64_t most, size_t *size, Problem *problem);

/* `size` is what inflate_measure found. After a failure the body is as it was. */
bool inflate_body(Buffer *body, size_t size, Problem *problem);
