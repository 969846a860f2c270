/* Lines on standard error, from any thread. Whatever a message holds, it stays on its one line. */
#pragma once

#include "config/settings.h"

/* Before any other thread starts. */
void log_configure(LogLevel level, LogFormat format);

bool log_enabled(LogLevel level);

typedef struct {
    char text[256];
} LogExcerpt;

/* The start of a client's text, percent-encoded beyond visible ASCII: Unicode has line breaks and controls too. */
LogExcerpt log_excerpt(const char *text, size_t size);

/* `request` is a request's id, or NULL. */
__attribute__((format(printf, 3, 4))) void log_write(LogLevel level, const char *request, const char *format, ...);
