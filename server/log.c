#include "server/log.h"

#include "api/problem.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

enum { LONGEST_MESSAGE = 2048 };

static LogLevel configured_level = LOG_INFO;
static LogFormat configured_format = LOG_AS_TEXT;

void log_configure(LogLevel level, LogFormat format) {
    configured_level = level;
    configured_format = format;
}

bool log_enabled(LogLevel level) {
    return level <= configured_level;
}

LogExcerpt log_excerpt(const char *text, size_t size) {
    LogExcerpt excerpt = {""};
    for (size_t i = 0, used = 0; i < size && used + sizeof "%FF" <= sizeof excerpt.text; i++) {
        const unsigned char letter = (unsigned char)text[i];
        used += (size_t)snprintf(excerpt.text + used, sizeof "%FF", isgraph(letter) ? "%c" : "%%%02X", letter);
    }
    return excerpt;
}

static void format_time(char *out, size_t size) {
    struct timespec now;
    struct tm calendar;
    clock_gettime(CLOCK_REALTIME, &now);
    const size_t used = strftime(out, size, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &calendar));
    snprintf(out + used, size - used, ".%03ldZ", now.tv_nsec / 1000000);
}

static void add_printable(Buffer *line, const char *text) {
    for (; *text; text++) {
        const unsigned char letter = (unsigned char)*text;
        if (letter < ' ' || letter == 0x7f) {
            buffer_add_format(line, "\\x%02x", letter);
        } else {
            buffer_add(line, text, 1);
        }
    }
}

void log_write(LogLevel level, const char *request, const char *format, ...) {
    static const char *const NAMES[] = {"error", "warn", "info", "debug", "trace"};
    if (!log_enabled(level)) {
        return;
    }
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    char time[48];
    format_time(time, sizeof time);
    Buffer line = {0};
    if (configured_format == LOG_AS_JSON) {
        buffer_add_json(&line, json_pack("{s:s, s:s, s:s*, s:o}", "time", time, "level", NAMES[level], "request",
                                         request, "message", json_of_any_text(message)));
    } else {
        buffer_add_format(&line, "%s %-5s ", time, NAMES[level]);
        if (request) {
            buffer_add_format(&line, "[%s] ", request);
        }
        add_printable(&line, message);
    }
    buffer_add_text(&line, "\n");
    if (!line.failed) {
        fwrite(line.data, 1, line.size, stderr);
    }
    buffer_free(&line);
}
