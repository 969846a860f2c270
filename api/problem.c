#include "api/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    unsigned status;
    const char *code, *title;
} KINDS[] = {{200, "", ""},
#define AS_ROW(name, status, code, title) {status, code, title},
             PROBLEMS(AS_ROW)
#undef AS_ROW
};

bool problem_set(Problem *problem, ProblemCode code, const char *format, ...) {
    problem->code = code;
    problem->line = 0;
    problem->has_pointer = false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->detail, sizeof problem->detail, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_no_memory(Problem *problem) {
    return problem_set(
        problem, PROBLEM_NO_MEMORY,
        "There is not enough memory for this now. Try again, delete maps that are not in use, or raise memory_mb.");
}

void problem_point_at(Problem *problem, const char *format, ...) {
    problem->has_pointer = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->pointer, sizeof problem->pointer, format, arguments);
    va_end(arguments);
}

unsigned problem_status(const Problem *problem) {
    return KINDS[problem->code].status;
}

const char *problem_name(const Problem *problem) {
    return KINDS[problem->code].code;
}

json_t *json_of_any_text(const char *text) {
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (ascii) {
        for (char *letter = ascii; *letter; letter++) {
            *letter = (char)((unsigned char)*letter < 0x80 ? *letter : '?');
        }
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

json_t *problem_to_json(const Problem *problem) {
    json_t *document = json_pack("{s:s+, s:s, s:i, s:s, s:o}", "type", "urn:fleetpath:problem:", problem_name(problem),
                                 "title", KINDS[problem->code].title, "status", (int)problem_status(problem), "code",
                                 problem_name(problem), "detail", json_of_any_text(problem->detail));
    if (document &&
        ((problem->has_pointer && json_object_set_new(document, "pointer", json_of_any_text(problem->pointer)) != 0) ||
         (problem->line && json_object_set_new(document, "line", json_integer(problem->line)) != 0))) {
        json_decref(document);
        return NULL;
    }
    return document;
}
