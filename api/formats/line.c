#include "api/formats/line.h"

#include <stdarg.h>
#include <stdio.h>

bool line_fail(const Line *line, ProblemCode code, const char *format, ...) {
    char complaint[sizeof line->problem->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    problem_set(line->problem, code, "Line %u: %s", line->number, complaint);
    line->problem->line = line->number;
    return false;
}
