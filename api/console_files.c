/* The console's files, which are compiled in. All are text. */
#include "api/handlers.h"

#include <zlib.h>

/* Each file's name and then its text, both terminated. An empty name ends them. The Makefile lists CONSOLE_FILES. */
__asm__(".pushsection .rodata\n"
        "console_files:\n"
        ".irp name" CONSOLE_FILES "\n"
        ".asciz \"\\name\"\n"
        ".incbin \"api/console/\\name\"\n"
        ".byte 0\n"
        ".endr\n"
        ".byte 0\n"
        ".popsection\n");
extern const char console_files[] __attribute__((visibility("hidden")));

static const char POLICY[] = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                             "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                             "require-trusted-types-for 'script'; trusted-types 'none'";

static const struct {
    const char *ending, *type;
} CONTENT_TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static const char *content_type_of(const char *name) {
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(CONTENT_TYPES); i++) {
        if (strcmp(ending, CONTENT_TYPES[i].ending) == 0) {
            return CONTENT_TYPES[i].type;
        }
    }
    return "text/plain; charset=utf-8";
}

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

static const char *find_text(const char *wanted) {
    for (const char *name = console_files; *name; name = after(after(name))) {
        if (strcmp(name, wanted) == 0) {
            return after(name);
        }
    }
    return NULL;
}

static bool client_holds(const Call *call, uint64_t etag) {
    char quoted[24] = "\"";
    *format_number(quoted + 1, etag) = '"';
    return call->if_none_match && strstr(call->if_none_match, quoted);
}

void write_console_file(Call *call) {
    const char *name = *call->member.text ? call->member.text : "index.html";
    const char *text = find_text(name);
    Reply *reply = &call->reply;
    if (!text) {
        problem_set(&call->problem, PROBLEM_NO_PATH, "The console has no file \"%s\".", name);
        return;
    }
    reply->content_type = content_type_of(name);
    reply->page_policy = POLICY;
    reply->etag = 1 + crc32_z(0, (const Bytef *)text, strlen(text));
    if (client_holds(call, reply->etag)) {
        reply->status = 304;
    }
    /* A 304 is sent without it, but states its length. */
    buffer_add_text(&reply->body, text);
}
