#include "api/inflate.h"

#include "api/formats/text_file.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

enum { SCRATCH_BYTES = 32768, GZIP_WRAPPER = 16 };

bool encoding_is_compressed(const char *content_encoding, bool *compressed, Problem *problem) {
    const Text name = content_encoding ? text_trim((Text){content_encoding, strlen(content_encoding)}) : (Text){"", 0};
    *compressed = text_equals_in_any_case(name, "gzip") || text_equals_in_any_case(name, "x-gzip") ||
                  text_equals_in_any_case(name, "deflate");
    return *compressed || !name.size || text_equals_in_any_case(name, "identity") ||
           problem_set(problem, PROBLEM_UNSUPPORTED,
                       "The Content-Encoding \"%.*s\" cannot be read. Use gzip or deflate, or send the body as it is.",
                       excerpt_length(name.size), name.data);
}

bool body_is_gzip(Text body) {
    return text_starts_with(body, "\x1f\x8b");
}

static bool has_zlib_header(Text body) {
    const uint32_t header = body.size < 2 ? 0 : (uint32_t)(uint8_t)body.data[0] << 8U | (uint8_t)body.data[1];
    return (header & 0x8f00U) == (uint32_t)Z_DEFLATED << 8U && header % 31 == 0;
}

static uInt at_most_uint(size_t count) {
    return count < UINT_MAX ? (uInt)count : UINT_MAX;
}

/* Returns zlib's last status. `out`, if there is one, has room for `most` + 1 bytes. */
static int pump(z_stream *stream, Text *rest, uint64_t most, char *out, size_t *size) {
    const bool has_members = body_is_gzip(*rest);
    Bytef scratch[SCRATCH_BYTES];
    int status = Z_OK;
    while (status == Z_OK && *size <= most) {
        const uInt room = out ? at_most_uint(most + 1 - *size) : SCRATCH_BYTES;
        stream->next_in = (const Bytef *)rest->data;
        stream->avail_in = at_most_uint(rest->size);
        stream->next_out = out ? (Bytef *)out + *size : scratch;
        stream->avail_out = room;
        status = inflate(stream, Z_NO_FLUSH);
        *rest = text_after(*rest, (size_t)((const char *)stream->next_in - rest->data));
        *size += room - stream->avail_out;
        if (status == Z_STREAM_END && has_members && body_is_gzip(*rest)) {
            status = inflateReset(stream);
        }
    }
    stream->next_out = NULL;
    return status;
}

static bool expand(Text body, uint64_t most, char *out, size_t *size, Problem *problem) {
    const int window = body_is_gzip(body) ? MAX_WBITS + GZIP_WRAPPER : has_zlib_header(body) ? MAX_WBITS : -MAX_WBITS;
    z_stream stream = {0};
    *size = 0;
    if (inflateInit2(&stream, window) != Z_OK) {
        return problem_no_memory(problem);
    }
    const int status = pump(&stream, &body, most, out, size);
    const char *fault = status == Z_STREAM_END  ? "other bytes follow its end"
                        : status == Z_BUF_ERROR ? "it is cut short"
                        : stream.msg            ? stream.msg
                                                : "it needs a dictionary";
    inflateEnd(&stream);
    if (*size > most || (status == Z_STREAM_END && !body.size)) {
        return true;
    }
    return status == Z_MEM_ERROR
               ? problem_no_memory(problem)
               : problem_set(problem, PROBLEM_BAD_REQUEST,
                             "The compressed body cannot be read: %s. Send gzip or deflate data, with curl as "
                             "--data-binary @FILE, or leave out Content-Encoding if it is not compressed.",
                             fault);
}

bool inflate_measure(Text body, uint64_t most, size_t *size, Problem *problem) {
    return expand(body, most, NULL, size, problem);
}

bool inflate_body(Buffer *body, size_t size, Problem *problem) {
    Buffer plain = {0};
    if (!buffer_reserve(&plain, size)) {
        return problem_no_memory(problem);
    }
    if (!expand((Text){body->data, body->size}, size, plain.data, &plain.size, problem)) {
        buffer_free(&plain);
        return false;
    }
    buffer_free(body);
    *body = plain;
    return true;
}
